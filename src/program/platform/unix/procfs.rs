//! What Linux says of a process in /proc. Other systems say nothing, and every answer is then empty.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::{Pid, Signal};

/// A process's name is in some files, cut off after 15 bytes, so they need not be UTF-8.
fn read(pid: Pid, file: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file}")).ok()?).into_owned())
}

/// A process, or one of its threads.
pub struct Stat {
    state: char,
    pub group: Option<Pid>,
    /// Its own, and that of the children that it has waited for.
    pub cpu: Duration,
}

impl Stat {
    pub fn of(process: Pid) -> Option<Self> {
        Self::parse(&read(process, "stat")?)
    }

    fn parse(text: &str) -> Option<Self> {
        // Its name comes first, and may hold anything.
        let fields: Vec<_> = text.rsplit_once(") ")?.1.split(' ').collect();
        let ticks = fields.get(11..15)?.iter().map(|field| field.parse::<u64>().ok()).sum::<Option<u64>>()?;
        Some(Self {
            state: fields[0].parse().ok()?,
            group: pid(fields[2]),
            cpu: Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32,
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

/// A system call that has no time-out, in which a thread is asleep.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux says so"))]
pub enum Blocked {
    /// With the name of the file, such as `pipe:[4711]`.
    Reading(PathBuf),
    OnChild,
}

impl Blocked {
    #[cfg(target_os = "linux")]
    pub fn of(thread: Pid) -> Option<Self> {
        // The call's number, and then its arguments in hex.
        let call =
            read(thread, "syscall").filter(|_| Stat::of(thread).is_some_and(|stat| stat.state == 'S'))?;
        let mut words = call.split(' ');
        match words.next()?.parse().ok()? {
            libc::SYS_read | libc::SYS_readv => {
                let descriptor = i32::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok()?;
                file_name(thread, descriptor).map(Self::Reading)
            }
            libc::SYS_wait4 | libc::SYS_waitid => Some(Self::OnChild),
            _ => None,
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn of(_thread: Pid) -> Option<Self> {
        None
    }
}

pub fn file_name(process: Pid, descriptor: i32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{process}/fd/{descriptor}")).ok()
}

/// The group of a process that is just going is -1.
fn pid(number: &str) -> Option<Pid> {
    Pid::from_raw(number.parse().ok().filter(|&number| number > 0)?)
}

pub fn threads(process: Pid) -> Vec<Pid> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    entries.filter_map(|entry| pid(entry.file_name().to_str()?)).collect()
}

pub fn children(thread: Pid) -> Vec<Pid> {
    let list = read(thread, &format!("task/{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(pid).collect()
}

/// `NAME=VALUE`, with a NUL after each.
pub fn environment(process: Pid) -> String {
    read(process, "environ").unwrap_or_default()
}

/// The value of a line of a file such as `status`.
fn field(process: Pid, file: &str, name: &str) -> Option<String> {
    let text = read(process, file)?;
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    value.split_whitespace().next().map(str::to_owned)
}

pub fn bytes(process: Pid, file: &str, name: &str) -> Option<u64> {
    Some(field(process, file, name)?.parse::<u64>().ok()? * 1024)
}

/// Whether a signal is in a set such as `SigIgn`, whose lowest bit is signal 1.
pub fn has_signal(process: Pid, set: &str, signal: Signal) -> Option<bool> {
    let bits = u64::from_str_radix(&field(process, "status", set)?, 16).ok()?;
    Some(bits >> (signal.as_raw() - 1) & 1 == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_that_is_just_going_has_no_group() {
        let stat = Stat::parse("7 (a) b) X 0 -1 -1 0 -1 0 0 0 0 0 0 0 0 0 20").unwrap();
        assert_eq!((stat.state, stat.group), ('X', None));
    }
}
