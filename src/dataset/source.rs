//! A dataset that has been read, checked and copied before any work starts. What then happens to its file
//! cannot reach a run.

use std::fs::{DirEntry, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use xxhash_rust::xxh3::Xxh3;

use super::filter::InstanceFilter;
use super::read::{self, Account, Hints};
use super::spool::Spool;
use super::{Generator, Label, Recipe, Record};
use crate::puzzle::{Board, Instance, NamedGoal, Size};
use crate::search::{Goals, Setup};
use crate::units::counted;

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
    /// Nothing for the built-in one.
    pub account: Option<Account>,
    pub filter: InstanceFilter,
    spool: Spool<Record>,
}

impl Dataset {
    /// 200 uniform pairs of the 8-puzzle.
    pub fn built_in() -> Result<Self> {
        let generator = Generator::new(Recipe::uniform(Size::EIGHT, 1, 200), &Setup::default())?;
        let mut intake = Intake::default();
        generator.into_records().try_for_each(|record| intake.add(record))?;
        Ok(intake.into_dataset("default", None))
    }

    /// Reads and checks a file, or all the files of a folder; `-` is standard input.
    pub fn open(path: &Path, hints: &Hints) -> Result<Self> {
        let mut intake = Intake { doubts_goal: hints.goal().is_some(), ..Intake::default() };
        let (mut account, is_stdin) = (Account::default(), path == Path::new("-"));
        let shown = if is_stdin { "stdin".to_owned() } else { path.display().to_string() };
        if path.is_dir() {
            for file in files_in(path, &mut account)? {
                read_in_folder(&file, hints, &mut account, &mut intake)?;
            }
        } else {
            read::records(open(path)?, &shown, hints, &mut account, &mut |record| intake.add(record))?;
        }
        account.check_not_pairs().context(shown.clone())?;
        let name = path.file_name().filter(|_| !is_stdin).map_or(shown.into(), |name| name.to_string_lossy());
        Ok(intake.into_dataset(&name, Some(account)))
    }

    pub fn records(&self) -> impl Iterator<Item = Result<Record>> + Send {
        self.spool.iter()
    }

    /// What was read, in one line.
    pub fn description(&self) -> Option<Label> {
        let account @ Account { layouts, instances, own_goals, passed_over, .. } = self.account.as_ref()?;
        let sizes: Vec<_> =
            Goals::by_size(self.goals.iter().copied()).iter().map(|goals| goals.size().to_string()).collect();
        let goals = match own_goals {
            0 => "the goal that was given",
            own if own == instances => "goals from the file",
            _ => "goals from the file, or else the one that was given",
        };
        Some(Label::new(&format!(
            "read {} as {}: {} of {}, with {goals}; {} passed over{}",
            self.fingerprint.name,
            layouts.join(", and as "),
            counted(*instances, "instance"),
            sizes.join(" and "),
            counted(*passed_over, "line"),
            account.remarks(),
        )))
    }

    pub fn warning(&self) -> Option<String> {
        let goals: Vec<_> = self.likelier_goals.iter().map(|goal| format!("--goal {goal}")).collect();
        let (name, goals) = (&self.fingerprint.name, goals.join(" or "));
        (!goals.is_empty()).then(|| {
            format!("nearly every instance of {name} is unsolvable for this goal, but solvable with {goals}")
        })
    }
}

/// `-` is standard input.
pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?))
}

/// An instance is called after its file and, if the file has others, after its own id too.
fn read_in_folder(file: &Path, hints: &Hints, account: &mut Account, intake: &mut Intake) -> Result<()> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let named = |record: Record, has_others: bool| {
        let id = if has_others { format!("{stem}/{}", record.id) } else { stem.to_string() };
        Record { id: Label::new(&id), ..record }
    };
    let (mut held, mut has_others) = (None, false);
    read::records(open(file)?, &file.display().to_string(), hints, account, &mut |record| {
        has_others |= held.is_some();
        held.replace(record).map_or(Ok(()), |earlier| intake.add(named(earlier, true)))
    })?;
    held.map_or(Ok(()), |last| intake.add(named(last, has_others)))
}

/// A folder's files, with `2` before `10`. Whatever else is in it is named in the account.
fn files_in(folder: &Path, account: &mut Account) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    let is_left_out = |entry: &mut DirEntry| {
        let name = entry.file_name().to_string_lossy().to_uppercase();
        [".", "README", "LICENSE", "LICENCE"].iter().any(|start| name.starts_with(start))
            || entry.path().is_dir()
    };
    let mut left_out: Vec<_> = entries.extract_if(.., is_left_out).map(|entry| entry.path()).collect();
    left_out.sort();
    for path in &left_out {
        let name = path.file_name().unwrap_or_default().display();
        account.ignore(if path.is_dir() {
            format!("the folder {name}, which is read only if it is named itself")
        } else {
            format!("the file {name}")
        });
    }
    ensure!(!entries.is_empty(), "{} is a folder with no files in it{}", folder.display(), account.remarks());
    entries.sort_by_cached_key(|entry| {
        let name = entry.file_name().into_encoded_bytes();
        let parts = name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        parts
            .map(|part| (if part[0].is_ascii_digit() { part.len() } else { usize::MAX }, part.to_vec()))
            .collect::<Vec<_>>()
    });
    Ok(entries.iter().map(DirEntry::path).collect())
}

/// A dataset while it is read.
#[derive(Default)]
struct Intake {
    instances: u64,
    digest: Xxh3,
    answers_digest: Xxh3,
    goals: Vec<Board>,
    canonical_goals: Vec<Goals>,
    doubts_goal: bool,
    /// By named goal: the instances that cannot reach their own goal, but could reach that one.
    would_suit: [u64; NamedGoal::VARIANTS.len()],
    filter: InstanceFilter,
    spool: Spool<Record>,
}

impl Intake {
    #[inline]
    fn add(&mut self, record: Record) -> Result<()> {
        let instance = record.instance;
        self.instances += 1;
        self.digest.update(record.id.as_str().as_bytes());
        self.digest.update(&instance.to_bytes());
        if let Some(expected) = &record.expected {
            let path = expected.path().map_or(&[][..], |path| path.words());
            for word in [self.instances, expected.length().unwrap_or(u64::MAX)].iter().chain(path) {
                self.answers_digest.update(&word.to_le_bytes());
            }
        }
        if Goals::note(&mut self.canonical_goals, instance.goal()) {
            self.goals.push(instance.goal());
        }
        if self.doubts_goal && !instance.is_solvable() {
            for (count, goal) in self.would_suit.iter_mut().zip(NamedGoal::VARIANTS) {
                *count +=
                    u64::from(Instance::towards(goal.board(instance.size()), instance.start()).is_solvable());
            }
        }
        self.filter.insert(instance);
        self.spool.push(record)
    }

    fn into_dataset(self, name: &str, account: Option<Account>) -> Dataset {
        let [digest, answers_digest] =
            [&self.digest, &self.answers_digest].map(|hash| format!("{:032x}", hash.digest128()));
        let suiting = NamedGoal::VARIANTS
            .iter()
            .zip(self.would_suit)
            .filter(|&(_, count)| 10 * count >= 9 * self.instances);
        Dataset {
            fingerprint: Fingerprint {
                name: Label::new(name),
                instances: self.instances,
                digest,
                answers_digest,
            },
            likelier_goals: suiting.map(|(&goal, _)| goal).collect(),
            goals: self.goals,
            account,
            filter: self.filter,
            spool: self.spool,
        }
    }
}
