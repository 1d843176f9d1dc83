mod audits;

use std::time::Duration;

use anyhow::{Result, ensure};
use audits::{audit_heuristics, audit_sample};
use clap::Args;

use super::{Context, Exit, options};
use crate::check::foundations::{self, Coverage};
use crate::check::{Failure, Known, audit};
use crate::dataset::Cases;
use crate::jobs::verify::{Verified, Verifier};
use crate::puzzle::Size;
use crate::report::Grid;
use crate::search::NamedHeuristic;
use crate::search::{Algorithm, Budget, Goals, Limits, has_table};
use crate::units::{count, counted, time};

/// Prove algorithms right on every case of a small size, and audit their heuristics.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilebench verify
  tilebench verify -a astar,idastar --full
  tilebench verify --size 4x4 -a idastar:h=walking")]
pub struct Arguments {
    /// The size; above 10 cells only heuristics are audited, on a sample
    #[arg(long, value_name = "RxC", default_value = "3x3")]
    size: Size,
    /// The algorithms, as `list` names them [default: one of every kind that suits the size]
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
    let registry = context.registry;
    let (algorithms, mut heuristics) = if arguments.algorithms.is_empty() {
        let all = registry.heuristics().iter();
        (
            registry.every_kind(size)?,
            all.filter(|heuristic| heuristic.supports(size) && !heuristic.is_on_disk).cloned().collect(),
        )
    } else {
        (registry.select(&arguments.algorithms, &[size])?, Vec::new())
    };
    for algorithm in &algorithms {
        ensure!(algorithm.supports(size), "{} does not work on {size} boards", algorithm.name());
        let is_new = |audited: &&NamedHeuristic| {
            heuristics.iter().all(|known: &NamedHeuristic| known.entry.name != audited.entry.name)
        };
        heuristics.extend(
            algorithm.heuristic().filter(|_| algorithm.needs_admissibility()).filter(is_new).cloned(),
        );
    }
    if !has_table(size) {
        return audit_sample(&heuristics, size, context);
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
    let audited = audit_heuristics(&heuristics, size, context, |heuristic, consistent| {
        [audit(heuristic, consistent, Known::all(&cases)); 2].into()
    })?;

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
        &Grid::new(
            ["algorithm", "promise", "result", "coverage", "cases", "time"],
            algorithms.iter().zip(&results).map(cells),
        ),
        4,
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
        (true, true) => "\nEvery algorithm keeps its promise on every case.",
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

fn cells((algorithm, result): (&Algorithm, &Verified)) -> Vec<String> {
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
        algorithm.name().to_owned(),
        algorithm.promise().to_string(),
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
