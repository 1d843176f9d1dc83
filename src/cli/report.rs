use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::{Context, Exit};
use crate::dataset::printable;
use crate::report::{self, Grade, Summary};
use crate::store::{self, Folder, Manifest};

/// Write a run's reports again from its rows, merge its shards, or join runs of different algorithms.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilebench report reports/mine --baseline astar
  tilebench report shard-1 shard-2 --out whole
  tilebench report all-others newcomer --out together")]
pub struct Arguments {
    /// A run's folder, the folders of all its shards, or those of several runs on one dataset
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// A new folder for the merged run [default: the reports go beside the rows]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The algorithm that speeds are relative to [default: the slowest]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
}

pub fn execute(arguments: Arguments, context: &Context) -> Result<Exit> {
    let Arguments { folders, out, baseline } = arguments;
    if let Some(out) = &out {
        check_no_reports_in(out)?;
        let runs = folders.iter().map(|folder| Manifest::load(folder)).collect::<Result<Vec<_>>>()?;
        let entrants = runs.iter().flat_map(|run| &run.entrants);
        report::check_baseline(baseline.as_deref(), entrants.map(|entrant| entrant.name.as_str()))?;
        context.setup.progress.begin("merging", 0);
        store::merge(&folders, out)?;
    }
    ensure!(
        out.is_some() || folders.len() == 1,
        "several folders are merged into a new one: name it with --out"
    );
    let folder = out.as_ref().unwrap_or(&folders[0]);
    show(&write(folder, baseline, context)?, folder, context)
}

/// The folder of a run in which failures are explained.
pub const FAILURES: &str = "failures";

/// Refuses a folder for a new run if its reports would replace someone's files.
pub fn check_no_reports_in(folder: &Path) -> Result<()> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let failures = entries.filter(|path| {
        path.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"failure-") || name == FAILURES)
    });
    if let Some(file) = report::files_in(folder).chain(failures).next().filter(|_| !Folder::holds_run(folder))
    {
        let name = file.strip_prefix(folder).unwrap_or(&file).display();
        bail!(
            "{} already holds a {name}, which would be overwritten: choose another --out",
            folder.display()
        );
    }
    Ok(())
}

pub fn write(folder: &Path, baseline: Option<String>, context: &Context) -> Result<Summary> {
    context.setup.progress.begin("writing reports", 0);
    let summary = Summary::read(folder, baseline)?;
    report::write(&summary, folder)?;
    Ok(summary)
}

/// Prints a run's ranking and its verdict.
pub fn show(summary: &Summary, folder: &Path, context: &Context) -> Result<Exit> {
    let console = &context.console;
    for dataset in &summary.datasets {
        console.say(&dataset.title())?;
        console.table(&dataset.ranking_grid(summary.baseline.as_deref()), 1)?;
        console.say("")?;
    }
    console.say(&summary.verdict().join("\n"))?;
    for warning in summary.warnings() {
        console.note(&format!("warning: {warning}"));
    }
    console.note(&format!("reports are in {}", printable(&folder.to_string_lossy())));
    Ok(Exit::checked(summary.grade() != Grade::Failed))
}
