use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;

use super::{Context, Exit, options};
use crate::check::foundations::{self, Coverage};
use crate::check::{Audit, Failure, audit};
use crate::dataset::Cases;
use crate::jobs::verify::{Verified, Verifier};
use crate::puzzle::Size;
use crate::report::Grid;
use crate::report::units::{count, counted, time};
use crate::search::heuristic::NamedHeuristic;
use crate::search::{Algorithm, Budget, Goals, Limits, has_table};

/// Prove algorithms right on every case of a small size, and audit their heuristics.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilebench verify
  tilebench verify -a astar,idastar --full
  tilebench verify --size 2x4")]
pub struct Arguments {
    /// The size, up to 10 cells
    #[arg(long, value_name = "RxC", default_value = "3x3")]
    size: Size,
    /// The algorithms, as `list` names them [default: all that suit the size]
    #[arg(short, long, value_name = "A,B", value_delimiter = ',')]
    algorithms: Vec<String>,
    /// Check every case, however long it takes [default: slow algorithms are checked on a sample of every depth]
    #[arg(long)]
    full: bool,
    /// The most time for one solve; a solver that needs more fails
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = options::duration)]
    time_limit: Duration,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<Exit> {
    let (size, console) = (arguments.size, &context.console);
    ensure!(has_table(size), "{size} has too many boards to verify: the limit is 10 cells");
    let algorithms = context.registry.select(&arguments.algorithms, &[size])?;
    for algorithm in &algorithms {
        ensure!(algorithm.supports(size), "{} does not work on {size} boards", algorithm.name());
    }
    context.setup.progress.begin("checking the table", 0);
    let cases = Cases::new(size, None);
    let pairs = crate::puzzle::factorial(size.cells()).pow(2) / 2;
    let sound = check_foundations(size, &cases, context)?;
    console.say(&format!(
        "\n{} canonical cases stand for all {} solvable {size} pairs.\n",
        count(cases.count() as u64),
        count(pairs)
    ))?;
    let audited = audit_heuristics(&algorithms, size, &cases, context)?;

    let limits = Limits { time_ns: Some(arguments.time_limit.as_nanos() as u64), ..Limits::default() };
    let verifier = Verifier {
        size,
        cases: &cases,
        setup: &context.setup,
        budget: Budget::new(limits, context.stop.clone()),
        full: arguments.full,
    };
    context.stop_on_signals()?;
    let results =
        algorithms.iter().map(|algorithm| verifier.verify(algorithm)).collect::<Result<Vec<_>>>()?;
    console.table(
        &Grid::new(["algorithm", "result", "coverage", "cases", "time"], results.iter().map(cells)),
        3,
    )?;
    for failure in results.iter().filter_map(|result| result.shallowest_failure.as_ref()) {
        console.say(&format!(
            "\nFAILED {}: the shallowest case that was found\n{failure}\n  to repeat it: {}",
            failure.headline(),
            repeat(failure, context)
        ))?;
    }

    let passed = sound && audited && results.iter().all(|result| result.failures == 0 && !result.cut_short);
    console.say(match (passed, results.iter().all(|result| result.sample.is_none())) {
        (false, _) => "\nVerification failed.",
        (true, true) => "\nEvery algorithm is right on every case.",
        (true, false) => {
            "\nNo check failed. The sampled algorithms are not proved: --full checks them on every case."
        }
    })?;
    Ok(Exit::checked(passed))
}

fn check_foundations(size: Size, cases: &Cases, context: &Context) -> Result<bool> {
    let table = context.setup.table(Goals::all(size));
    let findings = [
        (foundations::parity(cases), "the parity rule agrees with reachability on", "pair"),
        (
            foundations::table(|instance| table.answer(instance), cases),
            "the table is right by induction on",
            "case",
        ),
        (foundations::counts(&table, cases), "the table has the published counts by distance for", "goal"),
    ];
    for (Coverage { checked, error }, claim, noun) in
        findings.iter().filter(|(finding, ..)| finding.checked > 0)
    {
        let line = error.as_ref().map_or_else(
            || format!("ok: {claim} {}", counted(*checked as u64, noun)),
            |error| format!("FAILED: {error}"),
        );
        context.console.say(&line)?;
    }
    Ok(findings.iter().all(|(finding, ..)| finding.error.is_none()))
}

fn audit_heuristics(algorithms: &[&Algorithm], size: Size, cases: &Cases, context: &Context) -> Result<bool> {
    let mut audits: Vec<(&NamedHeuristic, Audit)> = Vec::new();
    for heuristic in algorithms.iter().filter_map(|algorithm| algorithm.heuristic.as_ref()) {
        if audits.iter().all(|(done, _)| done.name != heuristic.name) {
            let built = heuristic.build(Goals::all(size), &context.setup)?;
            context
                .setup
                .progress
                .begin(&format!("auditing {}", heuristic.short_name()), cases.count() as u64);
            audits.push((heuristic, audit(&*built, heuristic.consistent, cases, &*context.setup.progress)));
        }
    }
    if audits.is_empty() {
        return Ok(true);
    }
    let answer = |boards: usize| {
        if boards == 0 { "yes".to_owned() } else { format!("NO, on {}", counted(boards as u64, "board")) }
    };
    let rows = audits.iter().map(|(heuristic, audit)| {
        let consistent = if heuristic.consistent {
            answer(audit.inconsistencies.boards)
        } else {
            "not declared".to_owned()
        };
        vec![
            heuristic.short_name().to_owned(),
            answer(audit.overestimates.boards),
            consistent,
            format!("{:.3}", audit.mean()),
        ]
    });
    let mut grid = Grid::new(["heuristic", "admissible", "consistent", "mean"], rows);
    for (heuristic, audit) in &audits {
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
    Ok(audits.iter().all(|(_, audit)| audit.passed()))
}

fn cells(result: &Verified) -> Vec<String> {
    let verdict = match (result.failures, result.sample) {
        (0, None) if !result.cut_short => "proved".to_owned(),
        (0, _) => "no failure".to_owned(),
        (failures, _) => format!("FAILED {}", count(failures as u64)),
    };
    let coverage = match result.sample {
        _ if result.cut_short => "stopped at a solve without an answer".to_owned(),
        None => "complete".to_owned(),
        Some(each) => format!("sampled: up to {} a depth", count(each as u64)),
    };
    let renamed = if result.renamed { ", also with tiles renamed" } else { "" };
    vec![
        result.name.clone(),
        verdict,
        coverage + renamed,
        count(result.cases as u64),
        time(result.elapsed.as_nanos() as f64),
    ]
}

fn repeat(failure: &Failure, context: &Context) -> String {
    let instance = failure.record.instance;
    let [start, goal, size] =
        [instance.start().to_string(), instance.goal().to_string(), instance.size().to_string()];
    context.command(["solve", &start, &goal, "--size", &size, "-a", &failure.source.name])
}
