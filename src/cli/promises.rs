//! The option that holds entrants to other promises than their own.

use anyhow::{Result, ensure};
use clap::Args;

use super::options::ForEntrant;
use crate::puzzle::Promise;
use crate::search::Algorithm;

#[derive(Args)]
pub struct PromiseOptions {
    /// What the entrant NAME is held to, or else all programs and files of answers: smallest, shortest, a factor such as 1.5,
    /// or legal [default: an algorithm's own promise; else shortest, or a judge's rule]
    #[arg(long = "promise", value_name = "[NAME=]P")]
    promises: Vec<ForEntrant<Promise>>,
}

impl PromiseOptions {
    /// Refuses a promise that would hold for nobody.
    pub fn check(&self, names: &[&str], has_outsiders: bool) -> Result<()> {
        for ForEntrant { name, value: promise } in &self.promises {
            match name {
                Some(name) => ensure!(
                    names.contains(&name.as_str()),
                    "--promise names `{name}`, which is none of {}",
                    names.join(", ")
                ),
                None => ensure!(
                    has_outsiders,
                    "--promise {promise} is for programs and files of answers, and there are none: for an algorithm, write NAME={promise}"
                ),
            }
        }
        Ok(())
    }

    /// The algorithms, each held to the promise that was given for it.
    pub fn applied_to(&self, algorithms: Vec<Algorithm>) -> Vec<Algorithm> {
        let held = |algorithm: Algorithm| match self.given_for(algorithm.name(), false) {
            Some(promise) => algorithm.promising(promise),
            None => algorithm,
        };
        algorithms.into_iter().map(held).collect()
    }

    /// An outsider is a program or a file of answers.
    pub fn given_for(&self, name: &str, is_outsider: bool) -> Option<Promise> {
        ForEntrant::named(&self.promises, name)
            .or(ForEntrant::for_all(&self.promises).filter(|_| is_outsider))
    }
}
