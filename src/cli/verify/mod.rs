//! `verify`: the proofs of the table and of the algorithms, and the audit of the heuristics.

mod audits;

use std::time::Duration;

use anyhow::{Result, ensure};
use audits::{audit_every_case, audit_sample, subjects};
use clap::Args;

use super::promises::PromiseOptions;
use super::repeat::Repeat;
use super::{Context, Exit, options};
use crate::check::Failure;
use crate::check::foundations::{self, Coverage};
use crate::dataset::Cases;
use crate::jobs::verify::{Verified, Verifier};
use crate::puzzle::{Size, factorial};
use crate::report::Grid;
use crate::search::{Algorithm, Budget, Goals, Limits, Registry, has_table};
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
    #[command(flatten)]
    promises: PromiseOptions,
    /// Check every case, however long it takes [default: slow algorithms are checked on a sample of every depth]
    #[arg(long)]
    full: bool,
    /// The most time for one solve; a solver that needs more fails
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = options::duration)]
    time_limit: Duration,
}

impl Arguments {
    /// The algorithms to verify, each with the promise that it is held to.
    fn algorithms(&self, registry: &Registry) -> Result<Vec<Algorithm>> {
        let algorithms = if self.algorithms.is_empty() {
            registry.every_kind(self.size)?
        } else {
            registry.select(&self.algorithms, &[self.size])?
        };
        for algorithm in &algorithms {
            ensure!(
                algorithm.supports(self.size),
                "{} does not work on {} boards",
                algorithm.name(),
                self.size
            );
        }
        self.promises.check(&algorithms.iter().map(Algorithm::name).collect::<Vec<_>>(), false)?;
        Ok(self.promises.applied_to(algorithms))
    }
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<Exit> {
    let (size, console) = (arguments.size, &context.console);
    let algorithms = arguments.algorithms(context.registry)?;
    let mut others = Vec::new();
    if arguments.algorithms.is_empty() {
        let all = context.registry.heuristics().iter();
        others.extend(all.filter(|heuristic| heuristic.supports(size) && !heuristic.is_on_disk));
    }
    let subjects = subjects(others, &algorithms);
    if !has_table(size) {
        return audit_sample(&subjects, size, context);
    }

    context.setup.progress.begin("checking the table", 0);
    let cases = Cases::new(size, None);
    let sound = check_foundations(size, &cases, context)?;
    console.say(&format!(
        "\n{} canonical cases stand for all {} solvable {size} pairs.\n",
        count(cases.count() as u64),
        count(factorial(size.cells()).pow(2) / 2)
    ))?;
    let audited = audit_every_case(&subjects, size, &cases, context)?;
    let results = check_algorithms(&algorithms, &cases, arguments, context)?;

    let passed = sound && audited && results.iter().all(Verified::passed);
    console.say(if !passed {
        "\nVerification failed."
    } else if results.iter().any(|result| result.sample.is_some()) {
        "\nNo check failed. The sampled algorithms are not proved: --full checks them on every case."
    } else {
        "\nEvery algorithm keeps its promise on every case."
    })?;
    Ok(Exit::checked(passed))
}

fn check_algorithms(
    algorithms: &[Algorithm],
    cases: &Cases,
    arguments: &Arguments,
    context: &Context,
) -> Result<Vec<Verified>> {
    let limits = Limits { time_ns: Some(arguments.time_limit.as_nanos() as u64), ..Limits::default() };
    let verifier = Verifier {
        size: arguments.size,
        cases,
        setup: &context.setup,
        budget: Budget::new(limits, context.stop.clone()),
        full: arguments.full,
    };
    context.stop_on_signals()?;
    let results =
        algorithms.iter().map(|algorithm| verifier.verify(algorithm)).collect::<Result<Vec<_>>>()?;

    let header = ["algorithm", "promise", "result", "coverage", "cases", "gave up", "time"];
    context.console.table(&Grid::new(header, algorithms.iter().zip(&results).map(cells)), 4)?;
    for (algorithm, result) in algorithms.iter().zip(&results) {
        if let Some(failure) = &result.shallowest_failure {
            context.console.say(&format!(
                "\nFAILED {}: the shallowest case that was found\n{failure}\n  to repeat it: {}",
                failure.headline(),
                repeat(failure, context)
            ))?;
        } else if result.only_gave_up() {
            let name = algorithm.name();
            context.console.say(&format!("\nFAILED: {name} gave up on every case that needs moves"))?;
        }
    }
    Ok(results)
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
        context.console.say(&match error {
            None => format!("ok: {claim} {}", counted(*checked as u64, noun)),
            Some(error) => format!("FAILED: {error}"),
        })?;
    }
    Ok(findings.iter().all(|(finding, ..)| finding.error.is_none()))
}

fn cells((algorithm, result): (&Algorithm, &Verified)) -> Vec<String> {
    let verdict = match (result.failures, result.sample) {
        (0, _) if result.only_gave_up() => "FAILED: no path".to_owned(),
        (0, None) if !result.cut_short && result.gave_up == 0 => "proved".to_owned(),
        (0, _) => "no failure".to_owned(),
        (failures, _) => format!("FAILED {}", count(failures as u64)),
    };
    let coverage = match result.sample {
        _ if result.cut_short => "stopped at a solve without an answer".to_owned(),
        None => "complete".to_owned(),
        Some(each) => format!("sampled: up to {} a depth", count(each as u64)),
    };
    let gave_up = match result.gave_up {
        0 => "never".to_owned(),
        times => format!("{} of {}", count(times as u64), count(result.solves as u64)),
    };
    let renamed = if result.renamed { ", also with tiles renamed" } else { "" };
    vec![
        algorithm.name().to_owned(),
        algorithm.promise().to_string(),
        verdict,
        coverage + renamed,
        count(result.cases as u64),
        gave_up,
        time(result.elapsed.as_nanos() as f64),
    ]
}

fn repeat(failure: &Failure, context: &Context) -> String {
    let instance = failure.record.instance;
    let boards = [instance.start(), instance.goal()].map(|board| board.to_string());
    let solve = Repeat::new(context, "solve").words(boards).option("size", &instance.size());
    solve.words(["-a", &failure.source.name]).given_options(|option, _| option == "time-limit").line()
}
