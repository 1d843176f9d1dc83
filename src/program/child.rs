//! Running one process under limits, and leaving nothing of it behind.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{self as unix, Pid, Signal, WaitOptions};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
use wait4::{ResUse, Wait4};

use super::{End, Execution, MOST_OUTPUT, Program, Usage};
use crate::search::Limit;

/// How often the limits are looked at.
const TICK: Duration = Duration::from_millis(5);
/// How long children may outlive their parent before they count as left behind.
const GRACE: Duration = Duration::from_millis(100);
const STDERR_KEPT: usize = 1000;

pub(super) fn execute(program: &Program, input: &[u8]) -> io::Result<Execution> {
    // Orphans then become our children, so that they can be found and reaped.
    #[cfg(target_os = "linux")]
    unix::set_child_subreaper(Some(unix::getpid()))?;

    let mut command = Command::new(&program.command[0]);
    command.args(&program.command[1..]).process_group(0);
    let started = Instant::now();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let group = Group(Pid::from_child(&child));
    let mut pipes = Pipes::new(&mut child, input)?;
    let mut memory = Memory::of(&child);

    let mut pause = Duration::from_micros(20);
    let (stopped, exit) = loop {
        if !pipes.serve(TICK)? {
            // With its pipes closed, a process is nearly always about to exit.
            std::thread::sleep(pause);
            pause = TICK.min(2 * pause);
        }
        memory.sample(pipes.stdout.len());
        if let Some(exit) = child.try_wait4()? {
            break (None, exit);
        }
        let stopped = [
            (program.stop.is_raised(), End::Limit(Limit::Interrupted)),
            (pipes.stdout.len() > MOST_OUTPUT, End::Flood),
            (memory.sampled > program.memory_limit, End::Limit(Limit::Memory)),
            (started.elapsed() > program.time_limit, End::Limit(Limit::Time)),
        ];
        if let Some((_, end)) = stopped.into_iter().find(|(reached, _)| *reached) {
            group.kill();
            // The leader may have moved to another group.
            child.kill()?;
            break (Some(end), child.wait4()?);
        }
    };
    let usage = Usage {
        wall: started.elapsed(),
        cpu: exit.rusage.utime + exit.rusage.stime,
        peak_bytes: memory.peak(&exit),
    };

    let left_children = !group.ends_within(GRACE);
    drop(group);
    while pipes.stdout.len() <= MOST_OUTPUT && pipes.read_stdout()? {}
    pipes.read_stderr()?;
    let end = stopped.unwrap_or_else(|| match exit.status {
        _ if pipes.stdout.len() > MOST_OUTPUT => End::Flood,
        _ if usage.peak_bytes > program.memory_limit => End::Limit(Limit::Memory),
        status if !status.success() => End::Crash(status.to_string()),
        _ if left_children => End::LeftChildren,
        _ => End::Success,
    });
    pipes.stdout.truncate(MOST_OUTPUT);
    Ok(Execution { end, stdout: pipes.stdout, stderr_tail: pipes.stderr_tail, usage })
}

/// A process group, which is killed when this is dropped, even if its leader has gone.
struct Group(Pid);

impl Group {
    fn kill(&self) {
        // The only failure is that it has gone already.
        let _ = unix::kill_process_group(self.0, Signal::KILL);
    }

    fn ends_within(&self, patience: Duration) -> bool {
        let started = Instant::now();
        loop {
            while let Ok(Some(_)) = unix::waitpgid(self.0, WaitOptions::NOHANG) {}
            let ended = unix::test_kill_process_group(self.0).is_err();
            if ended || started.elapsed() >= patience {
                return ended;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.ends_within(Duration::ZERO) {
            self.kill();
            self.ends_within(GRACE);
        }
    }
}

/// Kills descendants that left their process group. Call it only when no program is running.
pub fn kill_orphans() {
    let (Ok(mut system), Ok(us)) = (System::new(), sysinfo::get_current_pid()) else { return };
    // Each round makes the children of those killed ours.
    for _ in 0..100 {
        system.refresh_processes_specifics(
            ProcessesToUpdate::All,
            true,
            ProcessRefreshKind::nothing().without_tasks(),
        );
        let ours = system
            .processes()
            .values()
            .filter(|process| process.parent() == Some(us) && process.thread_kind().is_none());
        if ours.filter(|process| process.kill_and_wait().is_ok()).count() == 0 {
            return;
        }
    }
}

/// The three pipes, served together so that neither side ever waits on the other.
struct Pipes<'a> {
    child: (
        Option<std::process::ChildStdin>,
        Option<std::process::ChildStdout>,
        Option<std::process::ChildStderr>,
    ),
    input: &'a [u8],
    stdout: Vec<u8>,
    stderr_tail: Vec<u8>,
}

impl<'a> Pipes<'a> {
    fn new(child: &mut Child, input: &'a [u8]) -> io::Result<Self> {
        let child = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let pipes = Self { child, input, stdout: Vec::new(), stderr_tail: Vec::new() };
        pipes.open().iter().try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true))?;
        Ok(pipes)
    }

    fn open(&self) -> Vec<PollFd<'_>> {
        let (stdin, stdout, stderr) = &self.child;
        let pipes = [
            (stdin.as_ref().map(AsFd::as_fd), PollFlags::OUT),
            (stdout.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (stderr.as_ref().map(AsFd::as_fd), PollFlags::IN),
        ];
        pipes.into_iter().filter_map(|(pipe, event)| Some(PollFd::from_borrowed_fd(pipe?, event))).collect()
    }

    /// Waits until a pipe is ready and moves what can be moved. Returns whether any pipe was open.
    fn serve(&mut self, patience: Duration) -> io::Result<bool> {
        let mut open = self.open();
        if open.is_empty() {
            return Ok(false);
        }
        let patience = Timespec::try_from(patience).map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| rustix::event::poll(&mut open, Some(&patience)))?;
        if let Some(stdin) = &mut self.child.0 {
            match stdin.write(self.input) {
                Ok(written) => self.input = &self.input[written..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                // A program need not read its input.
                Err(_) => self.input = &[],
            }
            self.child.0.take_if(|_| self.input.is_empty());
        }
        self.read_stdout()?;
        self.read_stderr()?;
        Ok(true)
    }

    fn read_stdout(&mut self) -> io::Result<bool> {
        read_some(&mut self.child.1, &mut self.stdout)
    }

    fn read_stderr(&mut self) -> io::Result<()> {
        read_some(&mut self.child.2, &mut self.stderr_tail)?;
        self.stderr_tail.drain(..self.stderr_tail.len().saturating_sub(STDERR_KEPT));
        Ok(())
    }
}

/// Reads what is waiting, up to a bound, and closes the pipe at its end. Returns whether there may be more now.
fn read_some(pipe: &mut Option<impl Read>, bytes: &mut Vec<u8>) -> io::Result<bool> {
    const MOST: usize = 1 << 20;
    match pipe.as_mut().map(|pipe| pipe.take(MOST as u64).read_to_end(bytes)) {
        Some(Ok(MOST)) => return Ok(true),
        Some(Ok(_)) => *pipe = None,
        Some(Err(error)) if error.kind() != ErrorKind::WouldBlock => return Err(error),
        Some(Err(_)) | None => {}
    }
    Ok(false)
}

/// The peak memory of one child.
///
/// The figure that Linux gives at a child's exit is never below its parent's own peak at the time of
/// the spawn. So it is believed only where it is higher, and the child is sampled while it runs.
struct Memory {
    pid: u32,
    sampled: u64,
    latest: Instant,
    any_output: bool,
}

impl Memory {
    fn of(child: &Child) -> Self {
        Self { pid: child.id(), sampled: 0, latest: Instant::now(), any_output: false }
    }

    /// The first output is worth a look of its own: a short program is then at its largest.
    fn sample(&mut self, output_len: usize) {
        let first_output = !std::mem::replace(&mut self.any_output, output_len > 0) && output_len > 0;
        if first_output || self.latest.elapsed() >= TICK {
            // For a moment after the spawn has returned, the child still has our memory.
            let us = std::process::id();
            let [before, child, after] = [us, self.pid, us].map(|pid| high_water_mark(pid).unwrap_or(0));
            self.sampled = self.sampled.max(if (before..=after).contains(&child) { 0 } else { child });
            self.latest = Instant::now();
        }
    }

    fn peak(&self, exit: &ResUse) -> u64 {
        // The kernel's counters lag a little, so a figure close to ours may be ours.
        let ours = high_water_mark(std::process::id()).map_or(0, |bytes| bytes + bytes / 8 + (2 << 20));
        if exit.rusage.maxrss > ours { exit.rusage.maxrss } else { self.sampled }
    }
}

fn high_water_mark(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}
