//! Ending our programs when we are killed outright, and can do nothing ourselves.
//!
//! One small process is told which groups are running whenever that changes. Its input ends when we do, however
//! that comes about, and it then kills the groups on the last line.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};

use rustix::process::Pid;

use crate::sync::lock;

const SCRIPT: &str = r#"while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done"#;

static GUARD: LazyLock<Mutex<Guard>> = LazyLock::new(|| Mutex::new(Guard::start()));

struct Guard {
    /// Programs still run where it cannot be started.
    process: Option<Child>,
    groups: Vec<Pid>,
}

impl Guard {
    fn start() -> Self {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT]).env_clear().current_dir("/");
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own, it outlives a signal to ours.
        Self { process: command.process_group(0).spawn().ok(), groups: Vec::new() }
    }

    fn tell(&mut self) {
        if let Some(input) = self.process.as_mut().and_then(|process| process.stdin.as_mut()) {
            let groups: Vec<_> = self.groups.iter().map(Pid::to_string).collect();
            let _ = input.write_all((groups.join(" ") + "\n").as_bytes());
        }
    }
}

/// Starts the guard, so that no program's time includes that.
pub fn start() {
    LazyLock::force(&GUARD);
}

pub fn watch(group: Pid) {
    let mut guard = lock(&GUARD);
    guard.groups.push(group);
    guard.tell();
}

pub fn forget(group: Pid) {
    let mut guard = lock(&GUARD);
    guard.groups.retain(|&other| other != group);
    guard.tell();
}
