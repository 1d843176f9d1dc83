//! One search on all threads, with the result that one thread would have got.

use crate::search::meter::{Limit, Meter, Teamwork};

/// The result of the first part whose search finds something or meets a limit.
///
/// Threads take the parts in order, each with buffers of its own. When a part ends so, those after it are
/// interrupted, and those before it are searched to their end.
pub fn first_of<Part: Sync, Buffers: Default, Found: Send>(
    parts: &[Part],
    meter: &mut Meter,
    search: impl Fn(&Part, &mut Buffers, &mut Meter) -> Result<Option<Found>, Limit> + Sync,
) -> Result<Option<Found>, Limit> {
    let team = Teamwork::new(parts.len(), meter.counters().expanded);
    let (helpers, ends): (Vec<_>, Vec<_>) = rayon::broadcast(|_| {
        let (mut helper, mut buffers) = (meter.helper(team.clone()), Buffers::default());
        while let Some(number) = team.take_part() {
            helper.begin_part(number);
            if let Some(end) = search(&parts[number], &mut buffers, &mut helper).transpose() {
                team.end_at(number);
                return (helper, Some((number, end)));
            }
        }
        (helper, None)
    })
    .into_iter()
    .unzip();
    helpers.into_iter().for_each(|helper| meter.absorb(helper));
    ends.into_iter().flatten().min_by_key(|&(number, _)| number).map(|(_, end)| end).transpose()
}
