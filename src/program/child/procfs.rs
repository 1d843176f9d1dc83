//! What Linux says of a process in /proc. Other systems say nothing, and the answers are then empty.

use std::fs;
use std::time::Duration;

use rustix::process::Pid;

/// A process, or one of its threads.
pub struct Stat {
    state: char,
    pub group: Option<Pid>,
    /// Its own, and that of the children that it has waited for.
    pub cpu: Duration,
}

impl Stat {
    pub fn of(pid: Pid) -> Option<Self> {
        let text = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        // Its name comes first, and may hold anything.
        let fields: Vec<_> = text.rsplit_once(") ")?.1.split(' ').collect();
        let ticks: u32 = fields.get(11..15)?.iter().filter_map(|field| field.parse::<u32>().ok()).sum();
        Some(Self {
            state: fields[0].parse().ok()?,
            group: Pid::from_raw(fields[2].parse().ok()?),
            cpu: Duration::from_secs(ticks.into()) / rustix::param::clock_ticks_per_second() as u32,
        })
    }

    /// Whether it has a processor, or waits for one.
    pub fn is_awake(&self) -> bool {
        self.state == 'R'
    }

    pub fn is_zombie(&self) -> bool {
        self.state == 'Z'
    }
}

fn pid(number: &str) -> Option<Pid> {
    Pid::from_raw(number.parse().ok()?)
}

pub fn threads(process: Pid) -> Vec<Pid> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| pid(entry.file_name().to_str()?)).collect()
}

pub fn children(thread: Pid) -> Vec<Pid> {
    let list = fs::read_to_string(format!("/proc/{thread}/task/{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(pid).collect()
}

/// Whether a thread is blocked in reading a pipe.
pub fn reads_pipe(thread: Pid) -> bool {
    fs::read_to_string(format!("/proc/{thread}/wchan")).is_ok_and(|function| function.contains("pipe_read"))
}

/// `NAME=VALUE`, with a NUL after each.
pub fn environment(process: Pid) -> Vec<u8> {
    fs::read(format!("/proc/{process}/environ")).unwrap_or_default()
}

/// The value of a line of a file such as `status`.
pub fn field(process: Pid, file: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(format!("/proc/{process}/{file}")).ok()?;
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    value.split_whitespace().next().map(str::to_owned)
}

pub fn bytes(process: Pid, file: &str, name: &str) -> u64 {
    field(process, file, name).and_then(|kibibytes| kibibytes.parse::<u64>().ok()).unwrap_or(0) * 1024
}
