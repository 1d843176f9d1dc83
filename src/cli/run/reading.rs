//! The options that say how a run's datasets are read.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::cli::Context;
use crate::cli::options::{self, Dialect};
use crate::dataset::{Dataset, Label, read};
use crate::puzzle::{Goal, Size};

#[derive(Args)]
#[command(next_help_heading = "Reading datasets")]
#[group(requires = "datasets")]
pub struct ReadOptions {
    /// The goal, for files without goals: a board, blank-last, blank-first or snail
    #[arg(long, value_name = "G")]
    goal: Option<Goal>,
    /// The size, where the boards do not show it
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// Read a judge's input
    #[arg(long, value_name = "F", value_parser = options::dialect())]
    format: Option<Dialect>,
    /// Boards take turns as start and goal
    #[arg(long, conflicts_with_all = ["goal", "format"])]
    pairs: bool,
    /// The column of starts, if several hold boards
    #[arg(long, value_name = "NAME")]
    start_column: Option<String>,
    /// The column of goals, if it is not called `goal`
    #[arg(long, value_name = "NAME")]
    goal_column: Option<String>,
    /// The column of expected lengths, if it is not called `length`
    #[arg(long, value_name = "NAME")]
    length_column: Option<String>,
}

impl ReadOptions {
    pub fn datasets(&self, paths: &[PathBuf], context: &Context) -> Result<Vec<Dataset>> {
        if paths.is_empty() {
            return Ok(vec![Dataset::built_in()?]);
        }
        let Self { goal, size, format, pairs, start_column, goal_column, length_column } = self;
        let format = format.and_then(|format| format.0);
        format.map(|format| options::check_format(&format, *size, goal.as_ref())).transpose()?;
        let [start_column, goal_column, length_column] =
            [start_column, goal_column, length_column].map(Clone::clone);
        let hints = read::Hints {
            size: *size,
            goal: goal.clone(),
            format,
            pairs: *pairs,
            start_column,
            goal_column,
            length_column,
        };

        context.setup.progress.begin("reading", 0);
        let mut datasets: Vec<Dataset> = Vec::new();
        for path in paths {
            let mut dataset = Dataset::open(path, &hints)?;
            if datasets.iter().any(|other| other.fingerprint.name == dataset.fingerprint.name) {
                dataset.fingerprint.name =
                    Label::new(&format!("{} ({})", dataset.fingerprint.name, datasets.len() + 1));
            }
            dataset.description().inspect(|line| context.console.note(line.as_str()));
            if let Some(warning) = dataset.warning() {
                context.console.note(&format!("warning: {warning}"));
            }
            datasets.push(dataset);
        }
        Ok(datasets)
    }
}
