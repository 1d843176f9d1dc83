//! Commands that repeat a failure, ready to be pasted into a shell.

use std::ffi::OsString;

use clap::CommandFactory;
use clap::parser::ValueSource;

use super::{Arguments, Context};
use crate::program::command_line;

pub struct Repeat<'a> {
    context: &'a Context<'a>,
    words: Vec<OsString>,
}

impl<'a> Repeat<'a> {
    pub fn new(context: &'a Context, subcommand: &str) -> Self {
        let program = context.words.first().cloned();
        Self { context, words: program.into_iter().chain([subcommand.into()]).collect() }
    }

    pub fn words<W: Into<OsString>>(mut self, words: impl IntoIterator<Item = W>) -> Self {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    pub fn option(self, name: &str, value: &impl ToString) -> Self {
        self.words([format!("--{name}"), value.to_string()])
    }

    /// Adds the options of this command as the user typed them, as far as `is_kept` says so of a name and a value.
    /// So a new option is repeated without a word about it here.
    pub fn given_options(mut self, is_kept: impl Fn(&str, &str) -> bool) -> Self {
        let (subcommand, given) = self.context.given.subcommand().expect("a subcommand is required");
        let command = Arguments::command();
        for option in command.find_subcommand(subcommand).expect("it was parsed").get_arguments() {
            let id = option.get_id().as_str();
            let Some(name) =
                option.get_long().filter(|_| given.value_source(id) == Some(ValueSource::CommandLine))
            else {
                continue;
            };
            for value in given.get_raw(id).into_iter().flatten() {
                if is_kept(name, &value.to_string_lossy()) {
                    self.words.push(format!("--{name}").into());
                    if option.get_action().takes_values() {
                        self.words.push(value.to_owned());
                    }
                }
            }
        }
        self
    }

    pub fn line(self) -> String {
        command_line(self.words)
    }
}
