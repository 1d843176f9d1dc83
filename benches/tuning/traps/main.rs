//! Chooses the 3x3 traps of `judge`, in a few minutes on one thread, and says on stderr what they catch:
//!
//!     cargo run --release --example traps > traps.new && mv traps.new src/jobs/judge/traps.txt
//!
//! The candidates are shallow boards on which some wrong search fails. Every search is tried on all of them, and
//! the traps are then picked greedily. Nothing is timed, so the result is the same on every machine.

#[path = "../../../tests/faults/mistakes.rs"]
mod mistakes;
mod space;

use std::collections::BTreeSet;
use std::io::{Write, stderr, stdout};

use anyhow::{Context, Result};
use mistakes::{MISTAKES, REPORTED, Search, Tie, Variant};
use space::{Solver, Space};
use tilebench::internals::Random;
use tilebench::{Board, Move};

/// The goals with the blank in a corner, on an edge and in the middle. Those of a list share their searching, by
/// symmetry. The middle has two usual goals, whose names for the tiles differ. The first is the one written.
const GOALS: [&[&str]; 3] = [
    &["12345678X", "X12345678", "12X345678", "123456X78"],
    &["1X2345678", "123X45678", "12345X678", "1234567X8"],
    &["1238X4765", "1234X5678"],
];
const MOST_TRAPS: usize = 40;
/// A program that takes any goal meets only so many traps of each goal at first.
const LEADING: usize = 4;
/// Candidates are added until each solver fails on so many.
const CANDIDATES_EACH: usize = 8;
/// Each further catch of a solver is worth this share of the last. It buys margin for unmodelled solvers.
const WORTH_AGAIN: f64 = 0.2;
/// Each move of depth scales a board's worth by this, since slow programs have to solve it.
const WORTH_DEEPER: f64 = 0.9;

/// A solver that can go wrong, and the candidates on which it does.
struct Failures {
    solver: Solver,
    boards: BTreeSet<usize>,
}

impl Failures {
    fn is_caught(&self, traps: &[usize]) -> bool {
        traps.iter().any(|trap| self.boards.contains(trap))
    }
}

fn main() -> Result<()> {
    writeln!(
        stdout(),
        "# Written by benches/tuning/traps. Each line has a start, its goal and their distance."
    )?;
    for goals in GOALS {
        let mut space = Space::new(goals.iter().map(|goal| goal.parse()).collect::<Result<_, _>>()?);
        let reported = (0..goals.len()).map(|goal| reported(&space, goal)).collect::<Result<Vec<_>>>()?;
        let mut candidates: BTreeSet<_> = reported.iter().flatten().copied().collect();

        // A mirror turns each order of moves into another, so one goal stands for all unless boards are compared.
        let mut solvers = Vec::new();
        for variant in Variant::all() {
            let distinct = if variant.tie == Tie::Board { goals.len() } else { 1 };
            solvers.extend((0..distinct).map(|goal| Solver { variant, goal }));
        }
        let modelled = survey(&mut space, &solvers, &mut candidates, CANDIDATES_EACH);

        // These have no say in the choice. They measure how well the traps catch programs that are not modelled.
        let held_out = Variant::of_astar(&(0..10).map(Tie::Random).collect::<Vec<_>>(), &[Move::ALL]);
        let held_out: Vec<_> = held_out.into_iter().map(|variant| Solver { variant, goal: 0 }).collect();
        let held_out = survey(&mut space, &held_out, &mut candidates.clone(), 1);

        for (goal, name) in goals.iter().enumerate() {
            let same_blank = |other: usize| space.goals[other].blank() == space.goals[goal].blank();
            if (0..goal).any(same_blank) {
                continue;
            }
            let applies = |solver: &Solver| solver.variant.tie != Tie::Board || same_blank(solver.goal);
            let targets: Vec<_> = modelled.iter().filter(|failures| applies(&failures.solver)).collect();
            let traps = choose(&targets, &reported[goal], &space.depths);
            writeln!(stdout())?;
            for &trap in &traps {
                writeln!(stdout(), "{} {name} {}", space.board(goal, trap), space.depths[trap])?;
            }

            let count = solvers.iter().filter(|solver| applies(solver)).count();
            writeln!(stderr(), "{name}: {count} variants, {} candidates", candidates.len())?;
            for mistake in MISTAKES {
                let makers = targets.iter().filter(|target| target.solver.variant.mistake() == Some(mistake));
                report(&format!("{mistake:?}"), makers.copied(), &traps)?;
            }
            report("held out, random ties", held_out.iter(), &traps)?;
            for tie in [Tie::FirstIn, Tie::LastIn, Tie::CppHeap, Tie::JavaHeap, Tie::Path, Tie::Board] {
                let has_tie = |variant: Variant| variant.search != Search::IdaStar && variant.tie == tie;
                let (left_out, rest): (Vec<_>, Vec<_>) =
                    targets.iter().partition(|target| has_tie(target.solver.variant));
                let traps = choose(&rest, &reported[goal], &space.depths);
                report(&format!("{tie:?}, had it been left out"), left_out.into_iter(), &traps)?;
            }
        }
    }
    Ok(())
}

/// The numbers of the reported boards of a goal.
fn reported(space: &Space, goal: usize) -> Result<Vec<usize>> {
    let mut numbers = Vec::new();
    for (start, its_goal, _) in REPORTED {
        let start: Board = start.parse()?;
        if space.goals[goal] == its_goal.parse()? {
            let number = (0..space.depths.len()).find(|&number| space.board(goal, number) == start);
            numbers.push(number.context("a reported board is unsolvable")?);
        }
    }
    Ok(numbers)
}

/// Adds candidates for each solver that fails on fewer than `wanted`. Solvers that never fail are left out.
fn survey(
    space: &mut Space,
    solvers: &[Solver],
    candidates: &mut BTreeSet<usize>,
    wanted: usize,
) -> Vec<Failures> {
    let mut random = Random::new(1, 0);
    let mut known: Vec<_> = candidates.iter().copied().collect();
    let mut all = Vec::new();
    for &solver in solvers {
        let mut boards: BTreeSet<_> =
            known.iter().copied().filter(|&board| space.fails(solver, board)).collect();
        if boards.len() < wanted {
            for board in space.scan(solver, wanted, &mut random) {
                boards.insert(board);
                if candidates.insert(board) {
                    known.push(board);
                }
            }
        }
        all.push((Failures { solver, boards }, known.len()));
    }
    // Each solver has yet to meet the candidates that were found after its turn.
    for (Failures { solver, boards }, tried) in &mut all {
        boards.extend(known[*tried..].iter().filter(|&&board| space.fails(*solver, board)));
    }
    all.into_iter().map(|(failures, _)| failures).filter(|failures| !failures.boards.is_empty()).collect()
}

/// The leading traps, the reported ones, those that catch the remaining solvers, and then those that add margin.
fn choose(targets: &[&Failures], reported: &[usize], depths: &[usize]) -> Vec<usize> {
    let mut traps = leading(targets);
    for board in reported {
        if !traps.contains(board) {
            traps.push(*board);
        }
    }
    for worth_again in [0.0, WORTH_AGAIN] {
        while traps.len() < MOST_TRAPS {
            let mut gains = vec![0.0; depths.len()];
            for target in targets {
                let catches = traps.iter().filter(|trap| target.boards.contains(trap));
                let worth: f64 = catches.map(|_| worth_again).product();
                target.boards.iter().for_each(|&board| gains[board] += worth);
            }
            let score = |board: usize| (0..depths[board]).fold(gains[board], |score, _| score * WORTH_DEEPER);
            let useful = (0..depths.len()).filter(|board| gains[*board] > 0.0 && !traps.contains(board));
            let Some(best) = useful.max_by(|&a, &b| score(a).total_cmp(&score(b))) else { break };
            traps.push(best);
        }
    }
    traps
}

/// The few traps that between them show every mistake, and then catch the most solvers. Each in turn is replaced
/// by the best for its place, until nothing changes.
fn leading(targets: &[&Failures]) -> Vec<usize> {
    let merit = |traps: &[usize]| {
        let caught: Vec<_> = targets.iter().filter(|target| target.is_caught(traps)).collect();
        let is_shown =
            |&mistake: &_| caught.iter().any(|target| target.solver.variant.mistake() == Some(mistake));
        (MISTAKES.into_iter().filter(is_shown).count(), caught.len())
    };
    let candidates: BTreeSet<_> = targets.iter().flat_map(|target| &target.boards).copied().collect();
    // The solved board catches nothing, so it is soon replaced.
    let mut traps = vec![0; LEADING];
    loop {
        let before = traps.clone();
        for place in 0..LEADING {
            let mut best = merit(&traps);
            for &board in &candidates {
                let mut others = traps.clone();
                others[place] = board;
                let merit = merit(&others);
                if merit > best {
                    (best, traps) = (merit, others);
                }
            }
        }
        if traps == before {
            return traps;
        }
    }
}

fn report<'a>(title: &str, targets: impl Iterator<Item = &'a Failures>, traps: &[usize]) -> Result<()> {
    let targets: Vec<_> = targets.collect();
    let caught = |traps| targets.iter().filter(|target| target.is_caught(traps)).count();
    let (by_all, early) = (caught(traps), caught(&traps[..LEADING]));
    Ok(writeln!(
        stderr(),
        "  {title}: {} go wrong, {by_all} caught, {early} by the first {LEADING}",
        targets.len()
    )?)
}
