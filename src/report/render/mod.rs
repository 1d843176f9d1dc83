//! The files that show a run to people and to spreadsheets.

mod chart;
mod charts;
mod csv_files;
mod html;
mod markdown;

use std::path::Path;

use anyhow::{Context, Result};

use super::Summary;
use crate::store::write_atomically;

/// Writes every report of a run into a folder.
pub fn write(summary: &Summary, folder: &Path) -> Result<()> {
    let charts: Vec<_> = summary.datasets.iter().map(charts::of).collect();
    write_atomically(&folder.join("summary.csv"), &csv_files::summary(summary)?)?;
    write_atomically(&folder.join("by_depth.csv"), &csv_files::by_depth(summary)?)?;
    write_atomically(&folder.join("summary.md"), markdown::render(summary).as_bytes())?;
    write_atomically(&folder.join("report.html"), html::render(summary, &charts).as_bytes())?;
    let pictures = folder.join("charts");
    std::fs::create_dir_all(&pictures).with_context(|| format!("cannot make {}", pictures.display()))?;
    for (number, charts) in (1..).zip(&charts) {
        let prefix = if summary.datasets.len() > 1 { format!("{number}-") } else { String::new() };
        for chart in charts {
            write_atomically(&pictures.join(format!("{prefix}{}.svg", chart.name)), chart.file().as_bytes())?;
        }
    }
    Ok(())
}
