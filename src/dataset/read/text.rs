//! Plain text in a known layout: which of its boards are starts, and which are their goals.

use anyhow::{Result, bail, ensure};

use super::entry::Take;
use super::layout::Layout;
use super::lines::Lines;
use super::scan::{At, Found, Scanner, is_one_word};
use super::{Account, Hint, Hints};

pub fn read(
    lines: &mut Lines,
    layout: Layout,
    hints: &Hints,
    account: &mut Account,
    take: &mut Take,
) -> Result<()> {
    pair_up(&mut Scanner::new(lines, layout, account), hints, take)
}

pub fn pair_up(text: &mut Scanner, hints: &Hints, take: &mut Take) -> Result<()> {
    text.advance()?;
    let (mut next, mut instances) = (text.next_board()?, 0);
    // With no goal given, a count above one-word boards is hdu3567's input.
    let mut alternates = hints.pairs
        || hints.format.is_some_and(|format| format.goal.is_none())
        || (hints.goal().is_none() && text.layout.is_counted && is_one_word(&text.current.value));
    let common_goal = next.take_if(|first| first.is_goal).map(|goal| goal.entry.start);
    if common_goal.is_some() {
        (next, alternates) = (text.next_board()?, false);
    }
    while let Some(Found { line, mut entry, is_goal, unclear_label }) = next {
        ensure!(!is_goal, "this goal follows no start");
        (entry.goal, next) = (entry.goal.or(common_goal), text.next_board()?);
        let is_its_goal =
            |next: &mut Found| (next.is_goal || alternates) && entry.goal.or(next.entry.goal).is_none();
        let goal = next.take_if(is_its_goal);
        if alternates && (goal.is_some() || text.layout.has_pairs) {
            text.account.hints.note(Hint::Pairs);
        }
        if let Some(goal) = goal {
            (entry.goal, next) = (Some(goal.entry.start), text.next_board()?);
        }
        text.lines.blamed = line;
        ensure!(
            entry.goal.is_some() || !alternates,
            "this start has no goal after it; for starts alone, give --goal"
        );
        if let Some(label) = unclear_label.filter(|_| entry.goal.is_none()) {
            bail!(
                "`{label}` may say that this board is a goal. If so, write `Goal:` or give --pairs; if not, reword it"
            );
        }
        take(entry, text.account)?;
        (instances, text.lines.blamed) = (instances + 1, text.current.line);
    }
    if let Some(At { line, value: count }) = text.count.filter(|count| count.value != instances) {
        text.lines.blamed = line;
        let hint = match (alternates, hints.format) {
            (false, None) if 2 * count == instances => "; if starts and goals take turns, give --pairs",
            (true, None) if count == 2 * instances => "; if these are all starts, give --goal",
            _ => "",
        };
        bail!("the count is {count}, but the number of cases is {instances}{hint}");
    }
    Ok(())
}
