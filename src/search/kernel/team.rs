//! One search on all threads, with the result that one thread would have got.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::search::{Limit, Meter};

/// The result of the first part whose search finds something or meets a limit.
///
/// Threads take the parts in order, each with buffers of its own. When a part ends so, those after it are
/// given up, and those before it are searched to their end.
pub fn first_of<Part: Sync, Buffers: Default, Found: Send>(
    parts: &[Part],
    meter: &mut Meter,
    search: impl Fn(&Part, &mut Buffers, &mut Meter) -> Result<Option<Found>, Limit> + Sync,
) -> Result<Option<Found>, Limit> {
    let (next, first_end) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(parts.len())));
    let (helpers, ends): (Vec<_>, Vec<_>) = rayon::broadcast(|_| {
        let (mut helper, mut buffers) = (meter.helper(), Buffers::default());
        loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= first_end.load(Relaxed) {
                return (helper, None);
            }
            helper.begin_part(number, &first_end);
            if let Some(end) = search(&parts[number], &mut buffers, &mut helper).transpose() {
                first_end.fetch_min(number, Relaxed);
                return (helper, Some((number, end)));
            }
        }
    })
    .into_iter()
    .unzip();
    helpers.into_iter().for_each(|helper| meter.absorb(helper));
    ends.into_iter().flatten().min_by_key(|&(number, _)| number).map(|(_, end)| end).transpose()
}
