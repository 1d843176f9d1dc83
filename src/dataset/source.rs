//! A dataset that has been read through once, so that bad input is refused before any work starts.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use xxhash_rust::xxh3::Xxh3;

use super::read::{self, Options};
use super::{Columns, Generator, Label, Recipe, Record};
use crate::puzzle::{Instance, NamedGoal, Size};
use crate::search::{Goals, Setup};

pub type Records = Box<dyn Iterator<Item = Result<Record>> + Send>;

/// What a dataset holds, however its file spells it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub name: Label,
    pub instances: u64,
    /// Of the ids and the boards.
    pub digest: String,
    /// Of the expected answers.
    pub answers_digest: String,
}

pub struct Dataset {
    pub fingerprint: Fingerprint,
    pub goals: Vec<Goals>,
    /// Named goals that suit the starts, where the goal that was given plainly does not.
    pub likelier_goals: Vec<NamedGoal>,
    origin: Origin,
}

enum Origin {
    BuiltIn,
    File(PathBuf, Options),
    /// A copy of input that can be read only once.
    Spool(File),
}

impl Dataset {
    /// 200 uniform pairs of the 8-puzzle.
    pub fn built_in() -> Result<Self> {
        let mut survey = Survey::default();
        for record in Origin::BuiltIn.records()? {
            survey.add(&record?, false);
        }
        Ok(survey.into_dataset(Label::new("default"), Origin::BuiltIn))
    }

    /// Reads and checks a file; `-` is standard input.
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        let from_stdin = path == Path::new("-");
        let name = if from_stdin {
            "stdin".into()
        } else {
            path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()
        };
        let (input, shown): (Box<dyn Read + Send>, _) = if from_stdin {
            (Box::new(io::stdin()), Path::new("stdin"))
        } else {
            (Box::new(open(path)?), path)
        };
        let mut spool = (from_stdin || !path.is_file()).then(Spool::new).transpose()?;

        let mut survey = Survey::default();
        for record in read::records(input, shown, options)? {
            let record = record?;
            survey.add(&record, options.goal().is_some());
            if let Some(spool) = &mut spool {
                spool.push(record)?;
            }
        }
        let origin = match spool {
            Some(spool) => Origin::Spool(spool.finish()?),
            None => Origin::File(path.to_owned(), options.clone()),
        };
        Ok(survey.into_dataset(Label::new(&name), origin))
    }

    /// Reads the records again. The last item is an error if they are no longer those that were checked.
    pub fn records(&self) -> Result<Records> {
        let (mut records, known) = (self.origin.records()?, self.fingerprint.clone());
        let (goals, mut survey) = (self.goals.clone(), Some(Survey::default()));
        Ok(Box::new(std::iter::from_fn(move || {
            let changed = || Err(anyhow::anyhow!("{} changed while it was being run", known.name));
            let Some(record) = records.next() else {
                return (survey.take()?.fingerprint(known.name.clone()) != known).then(changed);
            };
            let record = match record {
                Ok(record) if goals.iter().any(|goals| goals.contains(record.instance.goal())) => record,
                Ok(_) => return Some(changed()),
                error => return Some(error),
            };
            survey.as_mut()?.add(&record, false);
            Some(Ok(record))
        })))
    }
}

fn open(path: &Path) -> Result<File> {
    ensure!(!path.is_dir(), "{} is a folder, not a dataset", path.display());
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

impl Origin {
    fn records(&self) -> Result<Records> {
        match self {
            Self::BuiltIn => {
                let generator = Generator::new(Recipe::uniform(Size::EIGHT, 1, 200), &Setup::default())?;
                Ok(Box::new(generator.into_records().map(Ok)))
            }
            Self::File(path, options) => read::records(Box::new(open(path)?), path, options),
            Self::Spool(file) => {
                let mut file = file.try_clone()?;
                file.rewind()?;
                read::records(Box::new(file), Path::new("stdin"), &Options::default())
            }
        }
    }
}

struct Spool {
    file: File,
    waiting: Vec<Record>,
}

impl Spool {
    const COLUMNS: Columns = Columns { answers: true };
    const FAILED: &str = "cannot keep a copy of the input in the temporary folder";

    fn new() -> Result<Self> {
        let mut file = tempfile::tempfile().context(Self::FAILED)?;
        file.write_all(Self::COLUMNS.header().as_bytes()).context(Self::FAILED)?;
        Ok(Self { file, waiting: Vec::new() })
    }

    fn push(&mut self, record: Record) -> Result<()> {
        self.waiting.push(record);
        if self.waiting.len() < 1024 { Ok(()) } else { self.write() }
    }

    fn write(&mut self) -> Result<()> {
        self.file.write_all(&Self::COLUMNS.rows(self.waiting.drain(..))).context(Self::FAILED)
    }

    fn finish(mut self) -> Result<File> {
        self.write()?;
        Ok(self.file)
    }
}

#[derive(Default)]
struct Survey {
    instances: u64,
    digest: Xxh3,
    answers_digest: Xxh3,
    goals: Vec<Goals>,
    /// By named goal: the instances that cannot reach their own goal, but could reach that one.
    would_suit: [u64; NamedGoal::VARIANTS.len()],
}

impl Survey {
    #[inline]
    fn add(&mut self, record: &Record, doubt_goal: bool) {
        let instance = record.instance;
        self.instances += 1;
        self.digest.update(record.id.as_str().as_bytes());
        self.digest.update(&instance.to_bytes());
        if let Some(expected) = &record.expected {
            self.answers_digest.update(&self.instances.to_le_bytes());
            self.answers_digest.update(&expected.length().unwrap_or(u64::MAX).to_le_bytes());
            expected
                .path()
                .into_iter()
                .flat_map(crate::puzzle::Path::words)
                .for_each(|word| self.answers_digest.update(&word.to_le_bytes()));
        }
        Goals::note(&mut self.goals, instance.goal());
        if doubt_goal && !instance.is_solvable() {
            for (count, goal) in self.would_suit.iter_mut().zip(NamedGoal::VARIANTS) {
                *count += u64::from(
                    Instance::towards(goal.board(instance.size()), instance.start().packed()).is_solvable(),
                );
            }
        }
    }

    fn fingerprint(&self, name: Label) -> Fingerprint {
        let hex = |digest: &Xxh3| format!("{:032x}", digest.digest128());
        Fingerprint {
            name,
            instances: self.instances,
            digest: hex(&self.digest),
            answers_digest: hex(&self.answers_digest),
        }
    }

    fn into_dataset(self, name: Label, origin: Origin) -> Dataset {
        let nearly_all = |count: u64| 10 * count >= 9 * self.instances;
        let suiting = NamedGoal::VARIANTS.iter().zip(self.would_suit).filter(|&(_, count)| nearly_all(count));
        let likelier_goals = suiting.map(|(&goal, _)| goal).collect();
        Dataset { fingerprint: self.fingerprint(name), goals: self.goals, likelier_goals, origin }
    }
}
