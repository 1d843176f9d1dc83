//! Reading instances from files as people write them. docs/datasets.md states the rules.

mod cells;
mod header;
mod line;
mod lines;
mod looks;
mod scanner;
mod table;
mod text;

use std::io::Read;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use lines::Lines;
pub use lines::decoded;

use super::{FORMATS, Format, Record};
use crate::puzzle::{Board, Goal, Instance, Size};

/// What a file does not say itself.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub size: Option<Size>,
    pub goal: Option<Goal>,
    pub format: Option<Format>,
    pub start_column: Option<String>,
    pub goal_column: Option<String>,
    pub length_column: Option<String>,
}

impl Hints {
    fn size(&self) -> Option<Size> {
        self.size.or(self.format.map(|format| format.size)).or_else(|| self.goal.as_ref()?.size().ok()?)
    }

    pub fn goal(&self) -> Option<Goal> {
        self.goal.clone().or(self.format.and_then(|format| format.goal).map(Goal::Named))
    }
}

/// The options that hold for every record, worked out once.
struct Given {
    size: Option<Size>,
    goal: Option<Goal>,
}

impl Given {
    /// Pairs a start with the goal that the file has for it, or else with the one that was given.
    #[inline]
    fn instance(&self, start: Board, in_file: Option<Board>) -> Result<Instance> {
        let given = self.goal.as_ref().map(|goal| goal.board(start.size())).transpose();
        let goal = match (in_file, given.map_err(|error| anyhow!("the goal does not fit {start}: {error}"))?)
        {
            (Some(own), Some(given)) if own != given => {
                bail!("the goal here is {own}, but {given} was given; --goal is for files without goals")
            }
            (Some(goal), _) | (None, Some(goal)) => goal,
            (None, None) => {
                let fixed = FORMATS.iter().filter(|format| format.goal.is_some());
                let formats: Vec<_> = fixed.map(|format| format.name).collect();
                bail!(
                    "there is no goal for {start}: give --goal blank-last, --goal blank-first, --goal snail or \
                     --goal BOARD, a --format that fixes it ({}), or a table's --goal-column",
                    formats.join(", ")
                )
            }
        };
        Ok(Instance::new(start, goal)?)
    }
}

/// A way to find records in lines.
trait Parser: Send {
    fn next(&mut self, lines: &mut Lines) -> Result<Option<Record>>;
}

/// The records of a file. Errors name `path` and the line, and end the records.
pub fn records(
    input: Box<dyn Read + Send>,
    path: &Path,
    options: &Hints,
) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
    let path = path.display().to_string();
    let mut lines = Lines::new(input).map_err(|error| anyhow!("cannot read {path}: {error}"))?;
    let given = Given { size: options.size(), goal: options.goal() };
    let mut parser = parser(&lines, options, given).map_err(|error| anyhow!("{path}: {error}"))?;
    let (mut any, mut ended) = (false, false);
    Ok(std::iter::from_fn(move || {
        if ended {
            return None;
        }
        let record = match parser.next(&mut lines) {
            Ok(None) if !any => Some(Err(anyhow!("{path}: there are no instances in it"))),
            Ok(record) => record.map(Ok),
            Err(error) => Some(Err(anyhow!("{path}, line {}: {error}", lines.blamed))),
        };
        (any, ended) = (true, !matches!(record, Some(Ok(_))));
        record
    }))
}

fn parser(lines: &Lines, options: &Hints, given: Given) -> Result<Box<dyn Parser>> {
    if options.format.is_none()
        && let Some(header) = header::find(&lines.head(), options)?
    {
        return Ok(Box::new(table::TableParser::new(header, given)));
    }
    let column = options.start_column.iter().chain(&options.goal_column).chain(&options.length_column).next();
    ensure!(column.is_none(), "it is no table with a column `{}`", column.map_or("", String::as_str));
    Ok(Box::new(text::Text::new(given, options.format)))
}

#[cfg(test)]
mod tests;
