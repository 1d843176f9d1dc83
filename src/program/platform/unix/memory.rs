//! The memory of a program's processes together, with the pages that they share counted once.

use std::time::Instant;

use super::procfs;
use super::tree::Member;

/// Finding out which pages are shared is slow, so it gets one part in this many of the time.
const TIME_SHARE: u32 = 20;

#[derive(Default)]
pub struct MemoryWatch {
    peak: Option<u64>,
    next_count: Option<Instant>,
}

impl MemoryWatch {
    /// The most that they have been seen to hold at once.
    pub fn peak(&mut self, members: &[Member]) -> Option<u64> {
        let mut owners = Vec::new();
        for &member in members {
            if let Some(peak) = own_peak(member) {
                self.peak = self.peak.max(Some(peak));
                owners.push(member);
            }
        }
        let is_due = self.next_count.is_none_or(|due| Instant::now() >= due);
        if owners.len() > 1 && is_due && Some(owners.iter().copied().filter_map(resident).sum()) > self.peak {
            let started = Instant::now();
            // A process that ends during a count leaves its share to the others, so a single count can be too high.
            let together = together(&owners).min(together(&owners));
            self.peak = self.peak.max(Some(together));
            self.next_count = Some(started + TIME_SHARE * started.elapsed());
        }
        self.peak
    }
}

/// Nothing in the moment after a spawn, when the child still has its parent's memory.
fn own_peak(member: Member) -> Option<u64> {
    let peak = |pid| procfs::bytes(pid, "status", "VmHWM");
    let (before, own, after) = (peak(member.parent), peak(member.pid), peak(member.parent));
    own.filter(|_| !(before..=after).contains(&own))
}

fn resident(member: Member) -> Option<u64> {
    procfs::bytes(member.pid, "status", "VmRSS")
}

/// In `Pss`, a page that N processes share counts 1/N for each. A process that hides it is charged in full.
fn together(members: &[Member]) -> u64 {
    let share =
        |&member: &Member| procfs::bytes(member.pid, "smaps_rollup", "Pss").or_else(|| resident(member));
    members.iter().filter_map(share).sum()
}
