//! A run's first failures, each explained in its folder with a command that repeats it.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;

use super::Arguments;
use crate::cli::Context;
use crate::cli::report::FAILURES;
use crate::dataset::{Columns, printable};
use crate::disk;
use crate::jobs::measure::Finding;
use crate::sync::lock;

/// How many failures are printed; the run's folder has the rest.
const MOST_PRINTED: usize = 5;

pub struct Explanations<'a> {
    pub arguments: &'a Arguments,
    pub context: &'a Context<'a>,
    pub folder: &'a Path,
    pub to_print: Mutex<Vec<String>>,
}

impl Explanations<'_> {
    pub fn print(&self) -> Result<()> {
        let (console, failures) = (&self.context.console, self.folder.join(FAILURES));
        lock(&self.to_print).iter().take(MOST_PRINTED).try_for_each(|text| console.say(text))?;
        if failures.exists() {
            let failures = failures.to_string_lossy();
            console
                .say(&format!("Each entrant's first failures are explained in {}\n", printable(&failures)))?;
        }
        Ok(())
    }

    /// Adds a failure to its entrant's file.
    pub fn add(&self, finding: &Finding) -> Result<()> {
        let Finding { dataset, failure, .. } = finding;
        let mut datasets = (1..u32::MAX).map(|number| self.folder.join(format!("failure-{number}.csv")));
        let again = self.repeat(finding, &datasets.find(|file| !file.exists()).unwrap_or_default())?;
        let (headline, id) = (failure.headline(), &failure.record.id);
        let heading = if failure.verdict.fails() { "FAILED" } else { "STOPPED by the" };
        let input = self.arguments.programs.input_line(failure).unwrap_or_default();
        let text =
            format!("{heading} {headline}: {dataset}, id {id}\n{failure}\n{input}  to repeat it: {again}\n");

        let name = if failure.verdict.fails() && !failure.verdict.blames_solver() {
            "the dataset"
        } else {
            &failure.source.name
        };
        let file = self.folder.join(FAILURES).join(name.replace([':', '*', '/'], "_") + ".txt");
        fs::create_dir_all(self.folder.join(FAILURES))?;
        let earlier = fs::read_to_string(&file).map(|earlier| earlier + "\n").unwrap_or_default();
        disk::write(&file, (earlier + &text).as_bytes())?;
        let advice = self.arguments.programs.advice(failure).unwrap_or_default();
        lock(&self.to_print).extend(failure.verdict.fails().then(|| text + &advice));
        Ok(())
    }

    /// Saves a failed instance as a dataset of its own, and returns the command that checks it again.
    fn repeat(&self, Finding { failure, batch, .. }: &Finding, file: &Path) -> Result<String> {
        let (Arguments { programs, limits, .. }, context) = (self.arguments, self.context);
        let columns = Columns { answers: batch.iter().any(|record| record.expected.is_some()) };
        disk::write(file, &[columns.header().as_bytes(), &columns.rows(batch.iter().cloned())].concat())?;
        let involved = || {
            std::iter::once(&*failure.source.name)
                .chain(failure.against.as_ref().map(|(name, _)| name.as_str()))
        };
        let is_algorithm = |name: &&str| !programs.has(name) && context.registry.resolve(name).is_ok();
        let algorithms: Vec<_> = involved().filter(is_algorithm).collect();
        let stand_in = if failure.record.instance.size().is_large() { "greedy" } else { "idastar-pdb" };
        let algorithms = if algorithms.is_empty() { stand_in.to_owned() } else { algorithms.join(",") };
        let mut words: Vec<OsString> = vec!["run".into(), file.into(), "-a".into(), algorithms.into()];
        words.extend(programs.words_for(|name| involved().any(|other| other == name)).map(OsString::from));
        words.extend(limits.words().map(OsString::from));
        Ok(context.command(words))
    }
}
