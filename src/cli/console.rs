//! Results go to stdout; messages and the progress bar to stderr.

use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::progress::Progress;
use crate::report::Grid;

pub struct Console {
    bar: ProgressBar,
}

impl Console {
    pub fn new() -> Self {
        // This target draws only on a terminal, and a cleared bar stays out of sight until a task begins.
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
        bar.finish_and_clear();
        Self { bar }
    }

    /// Prints a result. A closed pipe is no error here, so that `| head` cannot hide a failed check's status.
    pub fn say(&self, text: &str) -> Result<()> {
        self.end_task();
        match writeln!(io::stdout(), "{text}") {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(anyhow::anyhow!("cannot write the output: {error}"))
            }
            _ => Ok(()),
        }
    }

    pub fn note(&self, text: &str) {
        // If stderr is gone, there is nowhere to say so.
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{text}"));
    }

    /// Prints a table, with the columns after the first `left` aligned as numbers.
    pub fn table(&self, grid: &Grid, left: usize) -> Result<()> {
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_header(&grid.header).add_rows(&grid.rows);
        for (number, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2)).set_cell_alignment(if number < left {
                CellAlignment::Left
            } else {
                CellAlignment::Right
            });
        }
        std::iter::once(&table.trim_fmt()).chain(&grid.notes).try_for_each(|text| self.say(text))
    }

    /// Adds to the task's line, and returns whether anyone can see that.
    pub fn detail(&self, text: &str) -> bool {
        self.bar.set_prefix(format!("  {text}"));
        !self.bar.is_hidden()
    }

    pub fn end_task(&self) {
        self.bar.disable_steady_tick();
        self.bar.finish_and_clear();
    }
}

impl Progress for Console {
    fn begin(&self, task: &str, total: u64) {
        let template = if total > 0 {
            "{msg} {wide_bar} {percent:>3}%  {eta} left{prefix}"
        } else {
            "{spinner} {msg}  {elapsed}{prefix}"
        };
        self.bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
        self.bar.set_message(task.to_owned());
        self.bar.set_prefix("");
        self.bar.reset();
        self.bar.set_length(total);
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(200));
        }
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
    }
}
