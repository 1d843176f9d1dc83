//! All the processes that come of starting a program: found, measured and killed together.
//!
//! They share a process group, unless they leave it. On Linux those that do are found too: through their
//! parents or, once they are orphans and have become our children, by a mark in their environment. Other
//! children of ours, such as the `tee` of a shell's redirection, have neither and are left alone.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rustix::process::{self as unix, Pid, Signal, WaitOptions};

use super::procfs::{self, Stat};

const MARK: &str = "TILEBENCH_PROCESS";
/// How long processes get to end.
const GRACE: Duration = Duration::from_millis(100);

/// The children that we had before we got ready to start any.
static INHERITED: LazyLock<Vec<Pid>> = LazyLock::new(|| {
    // Each thread may keep three pipes open for each of many programs.
    let files = unix::getrlimit(unix::Resource::Nofile);
    let _ = unix::setrlimit(
        unix::Resource::Nofile,
        unix::Rlimit { current: files.maximum.map(|most| most.min(1 << 16)).max(files.current), ..files },
    );
    // Orphans then become children of our first thread, which starts no program itself.
    #[cfg(target_os = "linux")]
    let _ = unix::set_child_subreaper(Some(unix::getpid()));
    procfs::children(unix::getpid())
});

/// Killed when it is dropped, even if its leader has gone.
pub struct ProcessTree {
    leader: Pid,
    mark: String,
    /// The CPU time of the orphans that have ended.
    pub orphans_cpu: Duration,
}

#[derive(Clone, Copy)]
struct Member {
    pid: Pid,
    parent: Pid,
}

/// A tree at one moment.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    pub bytes: u64,
    pub is_awake: bool,
    pub reads_pipe: bool,
}

impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        LazyLock::force(&INHERITED);
        let value = format!("{}-{}", std::process::id(), STARTED.fetch_add(1, Relaxed));
        let child = command.env(MARK, &value).process_group(0).spawn()?;
        let (leader, mark) = (Pid::from_child(&child), format!("{MARK}={value}"));
        Ok((child, Self { leader, mark, orphans_cpu: Duration::ZERO }))
    }

    fn owns(&self, orphan: Pid) -> bool {
        Stat::of(orphan).is_some_and(|stat| stat.group == Some(self.leader))
            || procfs::environment(orphan).split(|&byte| byte == 0).any(|entry| entry == self.mark.as_bytes())
    }

    /// Parents come before their children.
    fn members(&self, leader: Option<Pid>) -> Vec<Member> {
        let roots = leader.into_iter().chain(orphans().filter(|&orphan| self.owns(orphan)));
        let mut members: Vec<_> = roots.map(|pid| Member { pid, parent: unix::getpid() }).collect();
        let mut searched = 0;
        while let Some(&Member { pid: parent, .. }) = members.get(searched) {
            let children = procfs::threads(parent).into_iter().flat_map(procfs::children);
            members.extend(children.map(|pid| Member { pid, parent }));
            searched += 1;
        }
        members
    }

    /// Call it only while the leader has not been waited for.
    pub fn sample(&self, memory_limit: u64) -> Sample {
        let mut members = self.members(Some(self.leader));
        let cpu = members.iter().filter_map(|member| Stat::of(member.pid)).map(|stat| stat.cpu).sum();
        let threads: Vec<_> = members.iter().flat_map(|member| procfs::threads(member.pid)).collect();
        let is_awake =
            threads.iter().copied().any(|thread| Stat::of(thread).is_some_and(|stat| stat.is_awake()));
        let reads_pipe = !is_awake && threads.into_iter().any(procfs::reads_pipe);

        let mut highest = 0;
        members.retain(|member| {
            // For a moment after a spawn, the child still has its parent's memory.
            let [before, own, after] =
                [member.parent, member.pid, member.parent].map(|pid| procfs::bytes(pid, "status", "VmHWM"));
            let is_own = !(before..=after).contains(&own);
            highest = highest.max(if is_own { own } else { 0 });
            is_own
        });
        let sum = |file, name| members.iter().map(|member| procfs::bytes(member.pid, file, name)).sum();
        // Pages that processes share count once, but that is too slow to find out until it matters.
        let resident: u64 = sum("status", "VmRSS");
        let together = if resident > memory_limit { sum("smaps_rollup", "Pss") } else { resident };
        Sample { cpu, bytes: together.max(highest), is_awake, reads_pipe }
    }

    /// Once its leader has been waited for: whether the rest of the tree ends by itself in a moment.
    pub fn ends(&mut self) -> bool {
        within_grace(|| self.reap() && !orphans().any(is_starting)) || self.reap()
    }

    /// Waits for the members that have ended, and returns whether that was all of them.
    fn reap(&mut self) -> bool {
        for orphan in orphans().filter(|&orphan| Stat::of(orphan).is_some_and(|stat| stat.is_zombie())) {
            let is_ours = self.owns(orphan);
            if let Ok(Some(exit)) = wait4::try_wait4_pid(orphan.as_raw_pid() as u32)
                && is_ours
            {
                self.orphans_cpu += exit.rusage.utime + exit.rusage.stime;
            }
        }
        unix::test_kill_process_group(self.leader).is_err() && self.members(None).is_empty()
    }

    pub fn kill(&self) {
        // The only failure is that it has gone already.
        let _ = unix::kill_process_group(self.leader, Signal::KILL);
        self.members(None).iter().for_each(|member| _ = unix::kill_process(member.pid, Signal::KILL));
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // Each round makes orphans of the children of those that it kills.
        within_grace(|| {
            let has_ended = self.reap();
            if !has_ended {
                self.kill();
            }
            has_ended
        });
    }
}

fn orphans() -> impl Iterator<Item = Pid> {
    procfs::children(unix::getpid()).into_iter().filter(|child| !INHERITED.contains(child))
}

/// A process shows no environment while it loads another program.
fn is_starting(orphan: Pid) -> bool {
    procfs::environment(orphan).is_empty() && Stat::of(orphan).is_some_and(|stat| stat.is_awake())
}

fn within_grace(mut condition: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !condition() {
        if started.elapsed() >= GRACE {
            return false;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    true
}

/// Kills orphans that have shed both their group and their mark, unless they may be someone else's. Call it
/// once no program is running.
pub fn kill_orphans() {
    within_grace(|| {
        let ours: Vec<_> = orphans().filter(|_| INHERITED.is_empty()).collect();
        for &orphan in &ours {
            let _ = unix::kill_process(orphan, Signal::KILL);
            let _ = unix::waitpid(Some(orphan), WaitOptions::NOHANG);
        }
        ours.is_empty()
    });
}
