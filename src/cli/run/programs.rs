//! The options that enter outside programs in a run.

use std::ffi::OsString;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use crate::check::{Failure, Verdict};
use crate::cli::{Context, options};
use crate::dataset::{Format, LINES};
use crate::program::Program;
use crate::puzzle::Promise;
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
    /// What all programs, or the one named, are held to: smallest, shortest, a factor such as 1.5, or legal
    /// [default: shortest, or a judge's own rule]
    #[arg(long = "promise", value_name = "[NAME=]P", requires = "programs")]
    promises: Vec<NamedPromise>,
}

#[derive(Clone)]
struct NamedCommand {
    name: String,
    command: String,
}

impl FromStr for NamedCommand {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, command) = text.split_once('=').context("write --program NAME=COMMAND")?;
        Ok(Self { name: name.to_owned(), command: command.to_owned() })
    }
}

#[derive(Clone)]
struct NamedPromise {
    name: Option<String>,
    promise: Promise,
}

impl FromStr for NamedPromise {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, promise) =
            text.split_once('=').map_or((None, text), |(name, promise)| (Some(name), promise));
        Ok(Self { name: name.map(str::to_owned), promise: promise.parse()? })
    }
}

impl ProgramOptions {
    pub fn has(&self, name: &str) -> bool {
        self.programs.iter().any(|program| program.name == name)
    }

    /// The promise that was given for a program, or else for all.
    fn promise(&self, name: &str) -> Option<Promise> {
        let given_for = |name| self.promises.iter().rfind(|given| given.name.as_deref() == name);
        given_for(Some(name)).or(given_for(None)).map(|given| given.promise)
    }

    /// What a failed program was given, if that is one line.
    pub fn input_line(&self, failure: &Failure) -> Option<String> {
        let is_its_line = self.has(&failure.source.name) && self.format().is_lines();
        is_its_line.then(|| {
            format!("  its input: {}", String::from_utf8_lossy(&LINES.input(&[failure.record.instance])))
        })
    }

    /// For whoever may have entered a greedy search without a word on its promise.
    pub fn advice(&self, Failure { source, verdict, .. }: &Failure) -> Option<String> {
        let name = &source.name;
        (*verdict == Verdict::NotShortest && self.has(name) && self.promise(name).is_none())
            .then(|| format!("  if it is not meant to find shortest paths: add --promise {name}=legal\n"))
    }

    fn format(&self) -> Format {
        self.program_format.unwrap_or(LINES)
    }

    pub fn entrants(&self, limits: Limits, context: &Context) -> Result<Vec<Entrant>> {
        for name in self.promises.iter().filter_map(|given| given.name.as_deref()) {
            ensure!(
                self.has(name),
                "--promise names `{name}`, which is no --program; an algorithm has its own promise"
            );
        }
        let format = self.format();
        let entrant = |NamedCommand { name, command }: &NamedCommand| {
            context.registry.check_new_name(name)?;
            let words = shlex::split(command).with_context(|| {
                format!("`{command}` is no command: it ends in a \\, or a quote is not closed")
            })?;
            ensure!(!words.is_empty(), "the program `{name}` has no command");
            let program = Program {
                command: words.into_iter().map(OsString::from).collect(),
                time_limit: limits.time().unwrap_or(TIME_LIMIT),
                memory_limit: limits.memory_bytes.unwrap_or(options::PROGRAM_MEMORY),
                stop: context.stop.clone(),
            };
            let promise = self.promise(name).unwrap_or(format.promise);
            if format.is_lines() {
                Ok(Entrant::lines(name, promise, program))
            } else {
                Entrant::batches(name, promise, program, format, &context.setup)
            }
        };
        self.programs.iter().map(entrant).collect()
    }

    /// The options that enter some of the programs again.
    pub fn words_for(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
        let mut words = Vec::new();
        for NamedCommand { name, command } in self.programs.iter().filter(|program| is_wanted(&program.name))
        {
            words.push(["--program".to_owned(), format!("{name}={command}")]);
            words.extend(
                self.promise(name).map(|promise| ["--promise".to_owned(), format!("{name}={promise}")]),
            );
        }
        let format = self.program_format.filter(|_| !words.is_empty());
        words
            .into_iter()
            .chain(format.map(|format| ["--program-format".to_owned(), format.name.to_owned()]))
            .flatten()
    }
}
