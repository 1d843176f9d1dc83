//! summary.md, for a pull request or a paper's draft.

use crate::report::{Grid, Summary};
use crate::store::Manifest;

pub fn render(summary: &Summary) -> String {
    let mut blocks = vec!["# tilebench run".to_owned(), escape(&summary.verdict().join(" "))];
    for dataset in &summary.datasets {
        let grid = dataset.ranking_grid(summary.baseline.as_deref());
        blocks.extend([format!("## {}", escape(&dataset.title())), table(&grid)]);
        blocks.extend(grid.notes.iter().map(|note| escape(note)));
    }
    blocks.extend(summary.warnings().iter().map(|warning| format!("Warning: {}.", escape(warning.as_str()))));
    for run in summary.manifest.iter().flat_map(Manifest::origins) {
        let (machine, threads, repeats) = (&run.machine, run.threads, run.repeats);
        blocks.push(escape(&format!(
            "{}; threads: {threads}; repeats: {repeats}; {}.",
            machine.cpu, machine.compiler
        )));
    }
    blocks.join("\n\n") + "\n"
}

fn table(grid: &Grid) -> String {
    let line = |cells: &Vec<String>| {
        format!("| {} |", cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | "))
    };
    let rule = format!("|---|{}", "--:|".repeat(grid.header.len() - 1));
    [line(&grid.header), rule].into_iter().chain(grid.rows.iter().map(line)).collect::<Vec<_>>().join("\n")
}

fn escape(text: &str) -> String {
    text.chars().flat_map(|c| ["\\`*_[]<>|&#~$".contains(c).then_some('\\'), Some(c)]).flatten().collect()
}
