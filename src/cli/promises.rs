//! The option that holds entrants to other promises than their own.

use std::str::FromStr;

use anyhow::{Result, ensure};
use clap::Args;

use crate::puzzle::Promise;
use crate::search::Algorithm;

#[derive(Args)]
pub struct PromiseOptions {
    /// What the algorithm or program NAME is held to, or else all programs: smallest, shortest, a factor such as 1.5,
    /// or legal [default: an algorithm's own promise; for a program shortest, or its judge's rule]
    #[arg(long = "promise", value_name = "[NAME=]P")]
    promises: Vec<NamedPromise>,
}

#[derive(Clone)]
pub struct NamedPromise {
    pub name: Option<String>,
    promise: Promise,
}

impl FromStr for NamedPromise {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        // An algorithm's name may have a `=` of its own, as in `astar:h=mine=legal`.
        let (name, promise) = match text.rsplit_once('=') {
            Some((name, promise)) => (Some(name.to_owned()), promise),
            None => (None, text),
        };
        Ok(Self { name, promise: promise.parse()? })
    }
}

impl PromiseOptions {
    /// Refuses a promise that would hold for nobody.
    pub fn check(&self, names: &[&str], has_programs: bool) -> Result<()> {
        for NamedPromise { name, promise } in &self.promises {
            match name {
                Some(name) => ensure!(
                    names.contains(&name.as_str()),
                    "--promise names `{name}`, which is none of {}",
                    names.join(", ")
                ),
                None => ensure!(
                    has_programs,
                    "--promise {promise} is for every program, and there is none: for an algorithm, write NAME={promise}"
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

    pub fn given_for(&self, name: &str, is_program: bool) -> Option<Promise> {
        let last = |name| self.promises.iter().rfind(|given| given.name.as_deref() == name);
        last(Some(name)).or(last(None).filter(|_| is_program)).map(|given| given.promise)
    }
}
