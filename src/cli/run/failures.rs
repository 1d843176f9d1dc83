//! A run's first failures, each explained in its folder with a command that repeats it.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context as _, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::Arguments;
use crate::check::{Failure, Incident, Outcome, Source, Verdict};
use crate::cli::Context;
use crate::cli::repeat::Repeat;
use crate::cli::report::FAILURES;
use crate::dataset::read::HintUse;
use crate::dataset::{Columns, LINES, printable};
use crate::disk;
use crate::jobs::measure::{Explainer, Finding};
use crate::puzzle::{Instance, Notation};
use crate::sync::lock;

/// How many failures are printed; the run's folder has the rest.
const MOST_PRINTED: usize = 5;

pub struct Explanations<'a> {
    pub arguments: &'a Arguments,
    pub context: &'a Context<'a>,
    pub folder: &'a Path,
    pub files: Vec<FileOptions>,
    pub to_print: Mutex<Vec<Explanation>>,
}

/// How a file of answers was read, which a command that repeats its failure must say again.
pub struct FileOptions {
    pub entrant: String,
    /// One instance alone might lead to another.
    pub notation: Notation,
    pub hints: HintUse,
}

pub struct Explanation {
    entrant: String,
    is_of_row: bool,
    text: String,
}

impl Explainer for Explanations<'_> {
    fn failure(&self, finding: &Finding) -> Result<()> {
        let Finding { dataset, failure, .. } = finding;
        let (headline, id) = (failure.headline(), &failure.record.id);
        let heading = if failure.verdict.fails() { "FAILED" } else { "STOPPED by the" };
        let mut text = format!("{heading} {headline}: {dataset}, id {id}\n{failure}\n");
        text += &self.input_line(&failure.source.name, failure.record.instance);
        // A row that a file lacks, or that cannot be read, is not made plainer by reading it again.
        if !(self.arguments.answers.has(&failure.source.name) && matches!(failure.outcome, Outcome::Fault(_)))
        {
            text.extend(["  to repeat it: ", &self.repeat(finding)?, "\n"]);
        }

        let doubts_dataset = failure.verdict.fails() && !failure.verdict.blames_solver();
        self.append(if doubts_dataset { &Source::DATASET.name } else { &failure.source.name }, &text)?;
        if failure.verdict.fails() {
            let (entrant, text) = (failure.source.name.to_string(), text + &self.advice(failure));
            lock(&self.to_print).push(Explanation { entrant, is_of_row: true, text });
        }
        Ok(())
    }

    fn incident(&self, entrant: &str, incident: &Incident) -> Result<()> {
        // The run's verdict says all that there is to say of the others.
        if incident.printed.is_none() && !incident.note.kind.fails() {
            return Ok(());
        }
        let verdict = incident.note.kind.verdict();
        let heading = verdict.map_or("NOTE".to_owned(), |verdict| format!("FAILED {verdict}, in no row"));
        let printed = incident.printed.as_ref().map(ToString::to_string).unwrap_or_default();
        let input = self.input_line(entrant, incident.instance);
        let text = format!("{heading}: {entrant} {}{printed}\n{input}", incident.note.detail);
        self.append(entrant, &text)?;
        if verdict.is_some() {
            lock(&self.to_print).push(Explanation { entrant: entrant.to_owned(), is_of_row: false, text });
        }
        Ok(())
    }
}

impl Explanations<'_> {
    pub fn print(&self) -> Result<()> {
        let (console, failures) = (&self.context.console, self.folder.join(FAILURES));
        // A failed row says more than an incident, which mostly has the same cause.
        let all = lock(&self.to_print);
        let has_failed_row =
            |entrant: &str| all.iter().any(|other| other.is_of_row && other.entrant == entrant);
        for explanation in
            all.iter().filter(|one| one.is_of_row || !has_failed_row(&one.entrant)).take(MOST_PRINTED)
        {
            console.say(&explanation.text)?;
        }
        if failures.exists() {
            let failures = failures.to_string_lossy();
            console
                .say(&format!("Each entrant's first failures are explained in {}\n", printable(&failures)))?;
        }
        Ok(())
    }

    fn is_outsider(&self, entrant: &str) -> bool {
        self.arguments.programs.has(entrant) || self.arguments.answers.has(entrant)
    }

    /// Adds to an entrant's file.
    fn append(&self, entrant: &str, text: &str) -> Result<()> {
        let folder = self.folder.join(FAILURES);
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let file = folder.join(file_name(entrant));
        let earlier = fs::read_to_string(&file).map(|earlier| earlier + "\n").unwrap_or_default();
        disk::write(&file, (earlier + text).as_bytes())
    }

    /// What a program was last given, if that is one line.
    fn input_line(&self, entrant: &str, instance: Instance) -> String {
        let programs = &self.arguments.programs;
        if programs.has(entrant) && programs.format().is_lines() {
            format!("  its input: {}", String::from_utf8_lossy(&LINES.input(&[instance])))
        } else {
            String::new()
        }
    }

    /// For whoever may have entered a greedy search without a word on its promise.
    fn advice(&self, Failure { source, verdict, .. }: &Failure) -> String {
        let (name, promises) = (&source.name, &self.arguments.promises);
        if *verdict == Verdict::NotShortest && promises.given_for(name, self.is_outsider(name)).is_none() {
            format!("  if it is not meant to find shortest paths: add --promise {name}=legal\n")
        } else {
            String::new()
        }
    }

    /// Saves a failed instance as a dataset of its own, and returns the command that checks it again.
    fn repeat(&self, Finding { failure, batch, .. }: &Finding) -> Result<String> {
        let mut files = (1..u32::MAX).map(|number| self.folder.join(format!("failure-{number}.csv")));
        let file = files.find(|file| !file.exists()).unwrap_or_default();
        let columns = Columns { answers: batch.iter().any(|record| record.expected.is_some()) };
        disk::write(&file, &[columns.header().as_bytes(), &columns.rows(batch.iter().cloned())].concat())?;

        let against = failure.against.as_ref().map(|other| other.name.as_str());
        let involved: Vec<_> = std::iter::once(&*failure.source.name).chain(against).collect();
        let has_program = involved.iter().any(|name| self.arguments.programs.has(name));
        let files: Vec<_> = self.files.iter().filter(|file| involved.contains(&&*file.entrant)).collect();
        let has_file = !files.is_empty();
        let is_algorithm =
            |name: &&str| !self.is_outsider(name) && self.context.registry.resolve(name).is_ok();
        let algorithms: Vec<_> = involved.iter().copied().filter(is_algorithm).collect();
        // The table or the reference solver checks an outsider by itself. A dataset needs some entrant to be checked.
        let stand_in = if has_program || has_file { "none" } else { "greedy" };
        let algorithms = if algorithms.is_empty() { stand_in.to_owned() } else { algorithms.join(",") };

        let names_involved = |parts: Option<(&str, &str)>| parts.map(|(name, _)| involved.contains(&name));
        let is_kept = |option: &str, value: &str| match option {
            "program" | "answers" => names_involved(value.split_once('=')) == Some(true),
            "promise" => names_involved(value.rsplit_once('=')).unwrap_or(has_program || has_file),
            "notation" => {
                has_program
                    && self.arguments.programs.format().is_lines()
                    && names_involved(value.rsplit_once('=')) != Some(false)
            }
            "program-format" => has_program,
            _ if option.ends_with("-column") => files.iter().any(|file| file.hints.has_used(option)),
            _ => option.ends_with("-limit"),
        };
        let mut command =
            Repeat::new(self.context, "run").words([file.as_os_str(), "-a".as_ref(), algorithms.as_ref()]);
        for FileOptions { entrant, notation, .. } in &files {
            command = command.option("notation", &format!("{entrant}={notation}"));
        }
        Ok(command.given_options(is_kept).line())
    }
}

/// A name that is too long for a file is cut, and its hash keeps it apart from others that begin alike.
fn file_name(entrant: &str) -> String {
    let name = entrant.replace([':', '*', '/'], "_");
    if name.len() <= disk::LONGEST_NAME {
        return name + ".txt";
    }
    format!("{}-{:016x}.txt", &name[..name.floor_char_boundary(disk::LONGEST_NAME)], xxh3_64(name.as_bytes()))
}
