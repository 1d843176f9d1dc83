use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::{Context, Exit};
use crate::report::compare::{Comparison, Gate};

/// Fail if a run has other answers, or needs more nodes, than an earlier one.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilebench compare reports/reference reports/mine
  tilebench compare before after --max-slowdown 10")]
pub struct Arguments {
    /// The folder of the run to compare with
    old_dir: PathBuf,
    /// The folder of the run to check
    new_dir: PathBuf,
    /// Also fail if an algorithm is clearly slower by more than this
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    max_slowdown: Option<f64>,
}

fn percent(text: &str) -> Result<f64> {
    let percent: f64 = text.trim_end_matches('%').parse()?;
    ensure!(percent.is_finite() && percent >= 0.0, "it must be a number from 0 up");
    Ok(percent)
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<Exit> {
    let console = &context.console;
    context.setup.progress.begin("comparing", 0);
    let comparison = Comparison::read(&arguments.old_dir, &arguments.new_dir)?;
    let (mut regressions, mut remarks) = (comparison.regressions(), comparison.remarks());
    let mut undecided = false;
    for slowdown in arguments.max_slowdown.iter().flat_map(|&percent| comparison.slowdowns(percent)) {
        match slowdown.gate {
            Gate::Slower(_) => regressions.push(slowdown.to_string()),
            Gate::CannotTell(_) => {
                undecided = true;
                remarks.push(slowdown.to_string());
            }
            Gate::Within => {}
        }
    }

    console.table(&comparison.grid(), 1)?;
    console.say("")?;
    remarks.iter().try_for_each(|remark| console.say(&format!("note: {remark}")))?;
    regressions.iter().try_for_each(|regression| console.say(&format!("FAILED: {regression}")))?;
    if regressions.is_empty() {
        console.say(match arguments.max_slowdown {
            None => "No regression in answers or nodes. Times were not checked.",
            Some(_) if undecided => {
                "No regression in answers or nodes, and none shown in time, though some times are undecided."
            }
            Some(_) => "No regression in answers, nodes or time.",
        })?;
    }
    Ok(Exit::checked(regressions.is_empty()))
}
