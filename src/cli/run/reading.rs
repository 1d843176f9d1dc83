//! The options that say how a run's datasets and files of answers are read.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::answers::{AnswerOptions, NamedFile};
use crate::cli::Context;
use crate::cli::options::{self, Dialect, ForEntrant};
use crate::dataset::read::{Hint, HintUse, Hints};
use crate::dataset::{Answers, Dataset, Label};
use crate::puzzle::{Goal, Notation, Size};

#[derive(Args)]
#[command(next_help_heading = "Reading files")]
pub struct ReadOptions {
    /// The goal, for files without goals: a board, blank-last, blank-first or snail
    #[arg(long, value_name = "G", requires = "datasets")]
    goal: Option<Goal>,
    /// The size, where the boards do not show it
    #[arg(long, value_name = "RxC", requires = "datasets")]
    size: Option<Size>,
    /// Read a judge's input
    #[arg(long, value_name = "F", value_parser = options::dialect(), requires = "datasets")]
    format: Option<Dialect>,
    /// Boards take turns as start and goal
    #[arg(long, conflicts_with_all = ["goal", "format"], requires = "datasets")]
    pairs: bool,
    /// The column of starts, if several hold boards
    #[arg(long, value_name = "NAME")]
    start_column: Option<String>,
    /// The column of goals, if it is not called `goal`
    #[arg(long, value_name = "NAME")]
    goal_column: Option<String>,
    /// The column of lengths, if it is not called `length`
    #[arg(long, value_name = "NAME")]
    length_column: Option<String>,
    /// The column of paths, if it is not called `path`
    #[arg(long, value_name = "NAME")]
    path_column: Option<String>,
    /// How paths are written, by the program or the file of answers NAME or else everywhere: blank, tile, numbers,
    /// boards or length [default: in a file, the one in which most paths replay; for a program, blank]
    #[arg(long = "notation", value_name = "[NAME=]N")]
    pub notations: Vec<ForEntrant<Notation>>,
}

pub struct Files {
    pub datasets: Vec<Dataset>,
    /// In the order of their options.
    pub answers: Vec<Answers>,
}

impl ReadOptions {
    /// `has_lines_programs` says whether a notation has a use outside the files.
    pub fn read(
        &self,
        paths: &[PathBuf],
        answers: &AnswerOptions,
        has_lines_programs: bool,
        context: &Context,
    ) -> Result<Files> {
        let format = self.format.and_then(|format| format.0);
        format.map(|format| options::check_format(&format, self.size, self.goal.as_ref())).transpose()?;
        let hints = Hints {
            size: self.size,
            goal: self.goal.clone(),
            format,
            pairs: self.pairs,
            start_column: self.start_column.clone(),
            goal_column: self.goal_column.clone(),
            length_column: self.length_column.clone(),
            path_column: self.path_column.clone(),
            notation: ForEntrant::for_all(&self.notations),
            is_entered: false,
        };
        let inputs = paths.iter().chain(answers.files.iter().map(|file| &file.path));
        ensure!(
            inputs.filter(|&path| path == Path::new("-")).count() < 2,
            "standard input can be read only once: save it to a file"
        );

        context.setup.progress.begin("reading", 0);
        let (mut files, mut hint_use) =
            (Files { datasets: Vec::new(), answers: Vec::new() }, HintUse::default());
        for path in paths {
            let mut dataset =
                Dataset::open(path, &Hints { is_entered: answers.include(path), ..hints.clone() })?;
            if files.datasets.iter().any(|other| other.fingerprint.name == dataset.fingerprint.name) {
                let name = format!("{} ({})", dataset.fingerprint.name, files.datasets.len() + 1);
                dataset.fingerprint.name = Label::new(&name);
            }
            dataset.account.iter().for_each(|account| hint_use.absorb(&account.hints));
            tell(dataset.description(), dataset.warning(), context);
            files.datasets.push(dataset);
        }
        if paths.is_empty() {
            files.datasets.push(Dataset::built_in()?);
        }
        for NamedFile { name, path } in &answers.files {
            let notation = ForEntrant::named(&self.notations, name).or(hints.notation);
            let file = Answers::open(path, &Hints { notation, ..hints.clone() }, &files.datasets)?;
            hint_use.absorb(&file.account.hints);
            tell(Some(file.description()), file.warnings(), context);
            files.answers.push(file);
        }
        if has_lines_programs {
            hint_use.note(Hint::Notation);
        }
        hint_use.check(&hints).map(|()| files)
    }
}

fn tell(description: Option<Label>, warnings: impl IntoIterator<Item = String>, context: &Context) {
    if let Some(description) = description {
        context.console.note(description.as_str());
    }
    for warning in warnings {
        context.console.note(&format!("warning: {warning}"));
    }
}
