//! `verify`'s table of heuristics.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::check::{Audit, Specimens, audit};
use crate::cli::{Context, Exit};
use crate::puzzle::Size;
use crate::report::Grid;
use crate::search::{Built, Goals, NamedHeuristic};
use crate::units::{count, counted};

/// All that can be done above 10 cells.
pub fn audit_sample(heuristics: &[NamedHeuristic], size: Size, context: &Context) -> Result<Exit> {
    ensure!(
        !heuristics.is_empty(),
        "{size} has too many boards to prove an algorithm: the limit is 10 cells. Above it only heuristics are \
         audited, and no promise of these algorithms rests on one"
    );
    let Specimens { near, radius, on_paths } = Specimens::new(size, &context.setup)?;
    let deepest = on_paths.iter().map(|known| known.depth).max().unwrap_or(0);
    context.console.say(&format!(
        "{size} has too many boards for a proof, so heuristics are audited on a sample:\n  \
         the {} boards nearest to a canonical goal, which include all within {radius} moves, and\n  \
         {} boards along shortest paths of up to {deepest} moves, which the means are of.\n",
        count(near.len() as u64),
        count(on_paths.len() as u64)
    ))?;
    let passed = audit_heuristics(heuristics, size, context, |heuristic, consistent| {
        let [near, on_paths] =
            [&near, &on_paths].map(|boards| audit(heuristic, consistent, boards.par_iter().copied()));
        (near.and(on_paths), on_paths)
    })?;
    context.console.say(if passed {
        "No check failed. That proves nothing of other boards, or of any search."
    } else {
        "Verification failed."
    })?;
    Ok(Exit::checked(passed))
}

/// `examine` returns an audit of all its boards, and one of those that the means are to be of.
pub fn audit_heuristics(
    heuristics: &[NamedHeuristic],
    size: Size,
    context: &Context,
    examine: impl Fn(&dyn Built, bool) -> (Audit, Audit),
) -> Result<bool> {
    let mut audits = Vec::new();
    for heuristic in heuristics {
        let built = heuristic.build(Goals::all(size), &context.setup)?;
        context.setup.progress.begin(&format!("auditing {}", heuristic.short_name()), 0);
        let (audit, typical) = examine(&*built, heuristic.is_consistent);
        audits.push((heuristic, audit, typical));
    }
    if audits.is_empty() {
        return Ok(true);
    }
    let answer = |boards: usize| {
        if boards == 0 { "yes".to_owned() } else { format!("NO, on {}", counted(boards as u64, "board")) }
    };
    let rows = audits.iter().map(|(heuristic, audit, typical)| {
        let consistent = if heuristic.is_consistent {
            answer(audit.inconsistencies.boards)
        } else {
            "not declared".to_owned()
        };
        vec![
            heuristic.short_name().to_owned(),
            answer(audit.overestimates.boards),
            consistent,
            format!("{:.3}", typical.mean()),
            format!("{:.3}", typical.mean_share()),
        ]
    });
    let mut grid = Grid::new(["heuristic", "admissible", "consistent", "mean", "mean h/distance"], rows);
    for (heuristic, audit, _) in &audits {
        let kinds = [
            (audit.overestimates, "is not admissible"),
            (audit.inconsistencies, "is not consistent"),
            (audit.wrong_updates, "is updated wrongly"),
        ];
        grid.notes.extend(kinds.iter().filter_map(|(found, what)| {
            Some(format!("FAILED: {} {what}: {}", heuristic.short_name(), found.shallowest?))
        }));
    }
    context.console.table(&grid, 3)?;
    context.console.say("")?;
    Ok(audits.iter().all(|(_, audit, _)| audit.passed()))
}
