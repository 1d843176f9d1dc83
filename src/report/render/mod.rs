//! The files that show a run to people and to spreadsheets.

mod axis;
mod chart;
mod charts;
mod csv_files;
mod html;
mod markdown;
mod pen;
mod ranking;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Summary;
use crate::disk;

const FILES: [&str; 4] = ["summary.csv", "by_depth.csv", "summary.md", "report.html"];
const CHARTS: &str = "charts";

/// The files in a folder that writing reports there could replace.
pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let pictures = folder.join(CHARTS).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_chart = |path: &PathBuf| {
        charts::NAMES.iter().any(|name| path.to_string_lossy().ends_with(&format!("{name}.svg")))
    };
    let files = FILES.map(|name| folder.join(name));
    files.into_iter().filter(|path| path.symlink_metadata().is_ok()).chain(pictures.filter(is_chart))
}

/// Writes every report of a run into a folder.
pub fn write(summary: &Summary, folder: &Path) -> Result<()> {
    let charts: Vec<_> =
        summary.datasets.iter().map(|dataset| charts::of(dataset, summary.time_limit())).collect();
    let texts = [
        csv_files::summary(summary)?,
        csv_files::by_depth(summary)?,
        markdown::render(summary).into(),
        html::render(summary, &charts).into(),
    ];
    FILES.iter().zip(texts).try_for_each(|(name, text)| disk::write(&folder.join(name), &text))?;
    let pictures = folder.join(CHARTS);
    std::fs::create_dir_all(&pictures).with_context(|| format!("cannot make {}", pictures.display()))?;
    for (number, charts) in (1..).zip(&charts) {
        let prefix = if summary.datasets.len() > 1 { format!("{number}-") } else { String::new() };
        for chart in charts {
            disk::write(&pictures.join(format!("{prefix}{}.svg", chart.name)), chart.file().as_bytes())?;
        }
    }
    Ok(())
}
