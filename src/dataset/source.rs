//! A dataset that has been read, checked and copied before any work starts. What then happens to its file
//! cannot reach a run.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use xxhash_rust::xxh3::Xxh3;

use super::read::{self, Hints};
use super::spool::Spool;
use super::{Generator, Label, Recipe, Record};
use crate::puzzle::{Board, Instance, NamedGoal, Size};
use crate::search::{Goals, Setup};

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
    /// The first goal for each size and cell of the blank.
    pub goals: Vec<Board>,
    /// Named goals that suit the starts, where the goal that was given plainly does not.
    likelier_goals: Vec<NamedGoal>,
    spool: Spool,
}

impl Dataset {
    /// 200 uniform pairs of the 8-puzzle.
    pub fn built_in() -> Result<Self> {
        let generator = Generator::new(Recipe::uniform(Size::EIGHT, 1, 200), &Setup::default())?;
        Self::new("default", generator.into_records().map(Ok), false)
    }

    /// Reads and checks a file; `-` is standard input.
    pub fn open(path: &Path, options: &Hints) -> Result<Self> {
        let doubt_goal = options.goal().is_some();
        if path == Path::new("-") {
            return Self::new(
                "stdin",
                read::records(Box::new(io::stdin()), Path::new("stdin"), options)?,
                doubt_goal,
            );
        }
        ensure!(!path.is_dir(), "{} is a folder, not a dataset", path.display());
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        Self::new(&name, read::records(Box::new(file), path, options)?, doubt_goal)
    }

    fn new(name: &str, records: impl Iterator<Item = Result<Record>>, doubt_goal: bool) -> Result<Self> {
        let (mut digests, mut spool) = (Digests::default(), Spool::default());
        let (mut goals, mut canonical_goals) = (Vec::new(), Vec::new());
        // By named goal: the instances that cannot reach their own goal, but could reach that one.
        let mut would_suit = [0; NamedGoal::VARIANTS.len()];
        for record in records {
            let record = record?;
            let instance = record.instance;
            if Goals::note(&mut canonical_goals, instance.goal()) {
                goals.push(instance.goal());
            }
            if doubt_goal && !instance.is_solvable() {
                for (count, goal) in would_suit.iter_mut().zip(NamedGoal::VARIANTS) {
                    let other = Instance::towards(goal.board(instance.size()), instance.start().packed());
                    *count += u64::from(other.is_solvable());
                }
            }
            digests.add(&record);
            spool.push(record)?;
        }
        let suits_nearly_all = |&(_, count): &(_, u64)| 10 * count >= 9 * digests.instances;
        let likelier_goals = NamedGoal::VARIANTS
            .iter()
            .zip(would_suit)
            .filter(suits_nearly_all)
            .map(|(&goal, _)| goal)
            .collect();
        Ok(Self { fingerprint: digests.fingerprint(name), goals, likelier_goals, spool })
    }

    pub fn records(&self) -> impl Iterator<Item = Result<Record>> + Send {
        self.spool.records()
    }

    pub fn warning(&self) -> Option<String> {
        let goals: Vec<_> = self.likelier_goals.iter().map(|goal| format!("--goal {goal}")).collect();
        let (name, goals) = (&self.fingerprint.name, goals.join(" or "));
        (!goals.is_empty()).then(|| {
            format!("nearly every instance of {name} is unsolvable for this goal, but solvable with {goals}")
        })
    }
}

#[derive(Default)]
struct Digests {
    instances: u64,
    boards: Xxh3,
    answers: Xxh3,
}

impl Digests {
    #[inline]
    fn add(&mut self, record: &Record) {
        self.instances += 1;
        self.boards.update(record.id.as_str().as_bytes());
        self.boards.update(&record.instance.to_bytes());
        if let Some(expected) = &record.expected {
            let path = expected.path().map_or(&[][..], |path| path.words());
            for word in [self.instances, expected.length().unwrap_or(u64::MAX)].iter().chain(path) {
                self.answers.update(&word.to_le_bytes());
            }
        }
    }

    fn fingerprint(&self, name: &str) -> Fingerprint {
        let [digest, answers_digest] =
            [&self.boards, &self.answers].map(|hash| format!("{:032x}", hash.digest128()));
        Fingerprint { name: Label::new(name), instances: self.instances, digest, answers_digest }
    }
}
