//! The command line: arguments, printing and exit status. One file a subcommand.

mod compare;
mod console;
mod generate;
mod judge;
mod list;
mod options;
mod promises;
mod repeat;
mod report;
mod run;
mod solve;
mod verify;
mod watch;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use console::Console;

use crate::dataset::printable;
use crate::disk;
use crate::program;
use crate::search::{Registry, Setup, StopFlag};

/// Benchmark, cross-check and judge sliding-tile puzzle solvers.
#[derive(Parser)]
#[command(
    name = "tilebench",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  tilebench run                                   compare the algorithms on 200 pairs
  tilebench solve 8672543X1                       solve one board
  tilebench generate --count 1000 -o pairs.csv    make a dataset
  tilebench judge --format hdu3567 -- ./a.out     find the bug in a program

Exit status: 0 if all is well, 1 if a check failed, 2 for bad usage or input."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    machine: options::MachineOptions,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Arguments>),
    Generate(generate::Arguments),
    Solve(solve::Arguments),
    Verify(verify::Arguments),
    Judge(judge::Arguments),
    Compare(compare::Arguments),
    Report(report::Arguments),
    /// Show the algorithms and their options, the heuristics, the promises, the judges' formats and the cached tables.
    List,
    /// Print a completion script for a shell.
    #[command(
        after_help = "Example:\n  tilebench completions bash > ~/.local/share/bash-completion/completions/tilebench"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// How a command ended, apart from errors.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Success = 0,
    CheckFailed = 1,
    Error = 2,
    Interrupted = 130,
}

impl Exit {
    fn checked(passed: bool) -> Self {
        if passed { Self::Success } else { Self::CheckFailed }
    }

    /// Says why the work was stopped, unless the user did it.
    fn stopped(stop: &StopFlag, console: &Console) -> Self {
        console.end_task();
        let Some(cause) = stop.cause() else { return Self::Interrupted };
        console.note(&format!("FAILED: {cause}"));
        Self::CheckFailed
    }
}

/// What every subcommand has at hand.
struct Context<'a> {
    registry: &'a Registry,
    setup: Setup,
    console: Arc<Console>,
    stop: StopFlag,
    /// The name that this program was called by, and its arguments.
    words: Vec<OsString>,
    given: ArgMatches,
}

impl Context<'_> {
    /// From now on Ctrl-C and its like ask the work to stop.
    fn stop_on_signals(&self) -> Result<()> {
        for signal in program::ending_signals() {
            signal_hook::flag::register(signal, self.stop.raised.clone())?;
        }
        self.exit_when_stopped();
        Ok(())
    }

    /// Ends the process if the work has not ended within a second of being asked to stop.
    fn exit_when_stopped(&self) {
        let (stop, console) = (self.stop.clone(), self.console.clone());
        std::thread::spawn(move || {
            while !stop.is_raised() {
                std::thread::sleep(Duration::from_millis(50));
            }
            std::thread::sleep(Duration::from_millis(850));
            disk::remove_partial_files();
            std::process::exit(Exit::stopped(&stop, &console) as i32);
        });
    }
}

/// Runs the whole command line with these algorithms, and returns the exit status.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     tilebench::main(tilebench::Registry::builtin())
/// }
/// ```
#[expect(clippy::needless_pass_by_value, reason = "callers build a registry just for this")]
pub fn main(registry: Registry) -> ExitCode {
    let given = Arguments::command().get_matches();
    let arguments = Arguments::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    let console = Arc::new(Console::new());
    let context = Context {
        registry: &registry,
        setup: Setup::new(arguments.machine.cache_dir.clone(), console.clone()),
        console,
        stop: StopFlag::default(),
        words: std::env::args_os().collect(),
        given,
    };
    let result =
        arguments.machine.pool().and_then(|pool| pool.install(|| execute(arguments.command, &context)));
    context.console.end_task();
    let is_closed_pipe = |error: &anyhow::Error| {
        error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    };
    let exit = match result {
        Ok(Exit::Interrupted) => Exit::stopped(&context.stop, &context.console),
        Ok(exit) => exit,
        Err(_) if context.stop.is_raised() => Exit::stopped(&context.stop, &context.console),
        Err(error) if is_closed_pipe(&error) => Exit::Success,
        Err(error) => {
            context.console.note(&format!("error: {}", printable(&format!("{error:#}"))));
            Exit::Error
        }
    };
    ExitCode::from(exit as u8)
}

fn execute(command: Command, context: &Context) -> Result<Exit> {
    match command {
        Command::Run(arguments) => run::execute(&arguments, context),
        Command::Generate(arguments) => generate::execute(&arguments, context),
        Command::Solve(arguments) => solve::execute(&arguments, context),
        Command::Verify(arguments) => verify::execute(&arguments, context),
        Command::Judge(arguments) => judge::execute(&arguments, context),
        Command::Compare(arguments) => compare::execute(&arguments, context),
        Command::Report(arguments) => report::execute(arguments, context),
        Command::List => list::execute(context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tilebench", &mut script);
            std::io::stdout().write_all(&script)?;
            Ok(Exit::Success)
        }
    }
}
