//! All the processes that come of starting a program: found and killed together.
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

use super::guard;
use super::procfs::{self, Stat};

const MARK: &str = "TILEBENCH_PROCESS";
/// How long killed processes get to go.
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
    guard::start();
    procfs::children(unix::getpid())
});

/// Killed when it is dropped, even if its leader has gone.
pub struct ProcessTree {
    leader: Pid,
    mark: String,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub pid: Pid,
    pub parent: Pid,
}

impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        LazyLock::force(&INHERITED);
        let value = format!("{}-{}", std::process::id(), STARTED.fetch_add(1, Relaxed));
        let child = command.env(MARK, &value).process_group(0).spawn()?;
        let leader = Pid::from_child(&child);
        guard::watch(leader);
        Ok((child, Self { leader, mark: format!("{MARK}={value}") }))
    }

    /// The leader, its orphans and all their descendants. Call it only while the leader has not been waited for.
    pub fn members(&self) -> Vec<Member> {
        with_descendants(std::iter::once(self.leader).chain(self.orphans()))
    }

    fn orphans(&self) -> impl Iterator<Item = Pid> {
        orphans().filter(|&orphan| {
            Stat::of(orphan).is_some_and(|stat| stat.group == Some(self.leader))
                || procfs::environment(orphan).split('\0').any(|entry| entry == self.mark)
        })
    }

    /// Once the leader has been waited for: whether any of the rest is still running.
    pub fn has_orphans(&self) -> bool {
        within_grace(|| !orphans().any(is_starting));
        !self.is_gone()
    }

    fn is_gone(&self) -> bool {
        // An orphan that has ended stays in its group until it is waited for.
        for orphan in orphans().filter(|&orphan| Stat::of(orphan).is_some_and(|stat| stat.is_zombie())) {
            let _ = unix::waitpid(Some(orphan), WaitOptions::NOHANG);
        }
        unix::test_kill_process_group(self.leader).is_err() && self.orphans().next().is_none()
    }

    pub fn kill(&self) {
        // The only failure is that it has gone already.
        let _ = unix::kill_process_group(self.leader, Signal::KILL);
        for member in with_descendants(self.orphans()) {
            let _ = unix::kill_process(member.pid, Signal::KILL);
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // Each round makes orphans of the children of those that it kills.
        within_grace(|| {
            let is_gone = self.is_gone();
            if !is_gone {
                self.kill();
            }
            is_gone
        });
        guard::forget(self.leader);
    }
}

/// `roots` are children of ours.
fn with_descendants(roots: impl Iterator<Item = Pid>) -> Vec<Member> {
    let mut members: Vec<_> = roots.map(|pid| Member { pid, parent: unix::getpid() }).collect();
    let mut searched = 0;
    while let Some(&Member { pid: parent, .. }) = members.get(searched) {
        let children = procfs::threads(parent).into_iter().flat_map(procfs::children);
        members.extend(children.map(|pid| Member { pid, parent }));
        searched += 1;
    }
    members
}

fn orphans() -> impl Iterator<Item = Pid> {
    procfs::children(unix::getpid()).into_iter().filter(|child| !INHERITED.contains(child))
}

/// A process shows no environment while it loads another program.
fn is_starting(orphan: Pid) -> bool {
    procfs::environment(orphan).is_empty() && Stat::of(orphan).is_some_and(|stat| stat.is_awake())
}

/// Tries until `condition` holds, for a moment.
fn within_grace(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() && started.elapsed() < GRACE {
        std::thread::sleep(Duration::from_millis(1));
    }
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
