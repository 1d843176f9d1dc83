//! Showing that the checks can fail. This program runs itself as a tilebench with wrong solvers, and as
//! wrong programs for the judge.

#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod endings;
#[cfg(unix)]
mod judging;
#[cfg(unix)]
mod lines;
#[cfg(unix)]
mod mistakes;
#[cfg(target_os = "linux")]
mod processes;
#[cfg(unix)]
mod programs;
mod solvers;
#[cfg(unix)]
mod students;
mod timing;
mod verdicts;
mod verify;
mod witnesses;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args().skip(1).collect();
    match words.first().map(String::as_str) {
        Some("run" | "solve" | "generate") => return tilebench::main(solvers::registry()),
        Some("verify") => return tilebench::main(verify::registry()),
        #[cfg(unix)]
        Some("program") if words[1] == "lines" => return students::main(&words[2]),
        #[cfg(unix)]
        Some("program") => return programs::main(&words[1], &words[2]),
        _ => {}
    }
    let tests =
        verdicts::tests().into_iter().chain(timing::tests()).chain(witnesses::tests()).chain(verify::tests());
    #[cfg(unix)]
    let tests = tests.chain(judging::tests()).chain(lines::tests()).chain(endings::tests());
    #[cfg(target_os = "linux")]
    let tests = tests.chain(processes::tests());
    libtest_mimic::run(&Arguments::from_args(), tests.collect()).exit_code()
}

fn test(name: &str, body: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        body();
        Ok(())
    })
}
