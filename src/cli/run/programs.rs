//! The options that enter outside programs in a run.

use std::ffi::OsString;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use crate::cli::options::ForEntrant;
use crate::cli::promises::PromiseOptions;
use crate::cli::{Context, options};
use crate::dataset::{Format, LINES, Label, Reply};
use crate::program::{Program, split_command};
use crate::puzzle::Notation;
use crate::run::Entrant;
use crate::search::Limits;

/// The CPU time for one instance, or for one process of a judge's format, unless a limit is given.
const TIME_LIMIT: Duration = Duration::from_mins(1);

#[derive(Args)]
#[command(next_help_heading = "Outside programs")]
pub struct ProgramOptions {
    /// A program to compare; may be repeated. The command is split at spaces that are not in quotes, and no shell runs it
    #[arg(long = "program", value_name = "NAME=COMMAND")]
    programs: Vec<NamedCommand>,
    /// The format that the programs speak [default: lines]
    #[arg(long, value_name = "F", requires = "programs", value_parser = options::format())]
    program_format: Option<Format>,
}

#[derive(Clone)]
pub struct NamedCommand {
    pub name: String,
    command: String,
}

impl FromStr for NamedCommand {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, command) = text.split_once('=').context("write --program NAME=COMMAND")?;
        Ok(Self { name: name.to_owned(), command: command.to_owned() })
    }
}

impl ProgramOptions {
    pub fn has(&self, name: &str) -> bool {
        self.programs.iter().any(|program| program.name == name)
    }

    pub fn format(&self) -> Format {
        self.program_format.unwrap_or(LINES)
    }

    pub fn entrants(
        &self,
        promises: &PromiseOptions,
        notations: &[ForEntrant<Notation>],
        limits: Limits,
        context: &Context,
    ) -> Result<Vec<Entrant>> {
        let entrant = |NamedCommand { name, command }: &NamedCommand| {
            check_name(name)?;
            let words = split_command(command).with_context(|| format!("`{command}` is no command"))?;
            ensure!(!words.is_empty(), "the program `{name}` has no command");
            let program = Program {
                command: words.into_iter().map(OsString::from).collect(),
                time_limit: limits.time().unwrap_or(TIME_LIMIT),
                memory_limit: limits.memory_bytes.unwrap_or(options::PROGRAM_MEMORY),
                stop: context.stop.clone(),
            };
            let mut format = self.format();
            format.promise = promises.given_for(name, true).unwrap_or(format.promise);
            if format.is_lines() {
                let given = ForEntrant::named(notations, name).or(ForEntrant::for_all(notations));
                format.reply = Reply::Line(given.unwrap_or(Notation::Blank));
            }
            Entrant::program(name, program, format, &context.setup)
        };
        self.programs.iter().map(entrant).collect()
    }
}

/// Names go into CSV cells and file names as they are. No character beyond ASCII means anything there.
pub fn check_name(name: &str) -> Result<()> {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || !c.is_ascii();
    let is_plain = name.starts_with(is_letter) && name.chars().all(|c| is_letter(c) || "-_.+*".contains(c));
    ensure!(
        is_plain && Label::new(name).as_str() == name,
        "`{name}` cannot be a name: use letters, digits and -_.+*, with a letter or digit first"
    );
    Ok(())
}
