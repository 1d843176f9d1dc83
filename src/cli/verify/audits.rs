//! `verify`'s table of heuristics.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::check::{Audit, Known, Specimens, audit};
use crate::cli::{Context, Exit};
use crate::dataset::Cases;
use crate::puzzle::Size;
use crate::report::Grid;
use crate::search::{Algorithm, Built, Goals, NamedHeuristic};
use crate::units::{count, counted};

/// A heuristic that is to be audited.
pub struct Subject<'a> {
    heuristic: &'a NamedHeuristic,
    /// Whether a promise rests on that. If none does, an overestimate is shown, and fails nothing.
    must_be_admissible: bool,
}

/// The heuristics of `algorithms`, each once, after `others`. Those are held to what a search for shortest paths needs.
pub fn subjects<'a>(others: Vec<&'a NamedHeuristic>, algorithms: &'a [Algorithm]) -> Vec<Subject<'a>> {
    let mut subjects: Vec<_> =
        others.into_iter().map(|heuristic| Subject { heuristic, must_be_admissible: true }).collect();
    for algorithm in algorithms {
        let Some(heuristic) = algorithm.heuristic() else { continue };
        let must_be_admissible = algorithm.needs_admissibility();
        match subjects.iter_mut().find(|known| known.heuristic.entry.name == heuristic.entry.name) {
            Some(known) => known.must_be_admissible |= must_be_admissible,
            None => subjects.push(Subject { heuristic, must_be_admissible }),
        }
    }
    subjects
}

struct Finding {
    audit: Audit,
    /// On uniform boards: the mean estimate, and its mean ratio to the distance if their distances are known.
    mean: f64,
    ratio: Option<f64>,
}

/// Audits on every case of a small size, and returns whether all passed.
pub fn audit_every_case(subjects: &[Subject], size: Size, cases: &Cases, context: &Context) -> Result<bool> {
    audit_each(subjects, size, context, |heuristic, consistent| {
        let audit = audit(heuristic, consistent, Known::all(cases));
        Finding { audit, mean: audit.mean(), ratio: Some(audit.mean_ratio()) }
    })
}

/// All that can be done above 10 cells.
pub fn audit_sample(subjects: &[Subject], size: Size, context: &Context) -> Result<Exit> {
    ensure!(
        !subjects.is_empty(),
        "{size} has too many boards to prove an algorithm: the limit is 10 cells. Above it only heuristics are \
         audited, and these algorithms have none"
    );
    let specimens = Specimens::new(size, &context.setup)?;
    context.console.say(&describe(&specimens, size))?;
    let Specimens { near, on_paths, uniform, uniform_solved, .. } = &specimens;
    let passed = audit_each(subjects, size, context, |heuristic, consistent| {
        let [near, on_paths, solved] = [near, on_paths, uniform_solved]
            .map(|boards| audit(heuristic, consistent, boards.par_iter().copied()));
        let sum: u64 = uniform.par_iter().map(|&instance| u64::from(heuristic.estimate(instance))).sum();
        Finding {
            audit: near.and(on_paths).and(solved),
            mean: sum as f64 / uniform.len() as f64,
            ratio: (solved.boards > 0).then(|| solved.mean_ratio()),
        }
    })?;
    context.console.say(if passed {
        "No check failed. That proves nothing of other boards, or of any search."
    } else {
        "Verification failed."
    })?;
    Ok(Exit::checked(passed))
}

fn describe(specimens: &Specimens, size: Size) -> String {
    let Specimens { near, radius, on_paths, uniform, uniform_solved } = specimens;
    let deepest = on_paths.iter().map(|known| known.depth).max().unwrap_or(0);
    let ratio = match uniform_solved.len() {
        0 => "They are too hard to solve, so there is no ratio to the distance".to_owned(),
        solved => format!("The ratio to the distance is of the first {solved}, which were all solved"),
    };
    format!(
        "{size} has too many boards for a proof, so heuristics are audited on a sample:\n  \
         the {} boards nearest to a canonical goal, which include all within {radius} moves, and\n  \
         {} boards along shortest paths of up to {deepest} moves.\n\
         The mean is of {} uniform boards with the goal blank-last.\n{ratio}.\n",
        count(near.len() as u64),
        count(on_paths.len() as u64),
        count(uniform.len() as u64),
    )
}

/// Shows the table, and returns whether all passed. `examine` is told whether a heuristic declares consistency.
fn audit_each(
    subjects: &[Subject],
    size: Size,
    context: &Context,
    examine: impl Fn(&dyn Built, bool) -> Finding,
) -> Result<bool> {
    if subjects.is_empty() {
        return Ok(true);
    }
    let mut grid =
        Grid::new(["heuristic", "admissible", "consistent", "mean", "mean h/distance"], std::iter::empty());
    let mut passed = true;
    for subject @ Subject { heuristic, must_be_admissible } in subjects {
        let built = heuristic.build(Goals::all(size), &context.setup)?;
        context.setup.progress.begin(&format!("auditing {}", heuristic.short_name()), 0);
        let finding = examine(&*built, heuristic.is_consistent);
        passed &= if *must_be_admissible { finding.audit.passed() } else { finding.audit.keeps_its_word() };
        grid.rows.push(cells(heuristic, &finding));
        grid.notes.extend(counterexamples(subject, &finding.audit));
    }
    context.console.table(&grid, 3)?;
    context.console.say("")?;
    Ok(passed)
}

fn cells(heuristic: &NamedHeuristic, Finding { audit, mean, ratio }: &Finding) -> Vec<String> {
    let answer = |boards: usize| {
        if boards == 0 { "yes".to_owned() } else { format!("NO, on {}", counted(boards as u64, "board")) }
    };
    let consistent = if heuristic.is_consistent {
        answer(audit.inconsistencies.boards)
    } else {
        "not declared".to_owned()
    };
    Grid::row([
        Some(heuristic.short_name().to_owned()),
        Some(answer(audit.overestimates.boards)),
        Some(consistent),
        Some(format!("{mean:.3}")),
        ratio.map(|ratio| format!("{ratio:.3}")),
    ])
}

fn counterexamples(subject: &Subject, audit: &Audit) -> Vec<String> {
    let (name, mut lines) = (subject.heuristic.short_name(), Vec::new());
    if let Some(case) = audit.overestimates.shallowest {
        lines.push(if subject.must_be_admissible {
            format!("FAILED: {name} is not admissible: {case}")
        } else {
            format!("{name} is not admissible, but no promise here rests on that: {case}")
        });
    }
    if let Some(case) = audit.inconsistencies.shallowest {
        lines.push(format!("FAILED: {name} is not consistent: {case}"));
    }
    if let Some(case) = audit.wrong_updates.shallowest {
        lines.push(format!("FAILED: {name} is updated wrongly: {case}"));
    }
    lines
}
