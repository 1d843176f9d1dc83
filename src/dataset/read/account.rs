//! The rule that nothing vanishes: every board is used or named as ignored, and every option is used or refused.
//!
//! Readers may drop text only through an [`Account`], which refuses if there is a board in it.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use strum::Display;

use super::Hints;
use crate::puzzle::Notation;
use crate::puzzle::notation::{self, Written};

/// An option that only some files have a use for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Hint {
    Pairs,
    StartColumn,
    GoalColumn,
    LengthColumn,
    PathColumn,
    Notation,
}

/// What has come of the options, over any number of files.
#[derive(Clone, Debug, Default)]
pub struct HintUse {
    used: Vec<Hint>,
    /// Why the first file that had no use for one had none.
    reasons: BTreeMap<Hint, String>,
}

impl HintUse {
    pub fn note(&mut self, hint: Hint) {
        add_once(&mut self.used, hint);
    }

    pub fn note_unused(&mut self, hint: Hint, reason: String) {
        self.reasons.entry(hint).or_insert(reason);
    }

    /// By its name, such as `path-column`.
    pub fn has_used(&self, option: &str) -> bool {
        self.used.iter().any(|hint| hint.to_string() == option)
    }

    pub fn absorb(&mut self, other: &Self) {
        other.used.iter().for_each(|&hint| self.note(hint));
        other.reasons.iter().for_each(|(&hint, reason)| self.note_unused(hint, reason.clone()));
    }

    /// Refuses an option that no file has used.
    pub fn check(&self, hints: &Hints) -> Result<()> {
        const NO_TABLE: &str = "no file is a table or JSON";
        for (hint, is_given, usual_reason) in [
            (Hint::Pairs, hints.pairs, "it is for plain text in which boards take turns as start and goal"),
            (Hint::StartColumn, hints.start_column.is_some(), NO_TABLE),
            (Hint::GoalColumn, hints.goal_column.is_some(), NO_TABLE),
            (Hint::LengthColumn, hints.length_column.is_some(), NO_TABLE),
            (Hint::PathColumn, hints.path_column.is_some(), NO_TABLE),
            (Hint::Notation, hints.notation.is_some(), "no file has paths; --path-column names their column"),
        ] {
            if is_given && !self.used.contains(&hint) {
                bail!(
                    "--{hint} is not used: {}",
                    self.reasons.get(&hint).map_or(usual_reason, String::as_str)
                );
            }
        }
        Ok(())
    }
}

/// How the files of a dataset, or a file of answers, were read.
#[derive(Debug, Default)]
pub struct Account {
    pub layouts: Vec<String>,
    pub notations: Vec<Notation>,
    pub instances: u64,
    pub own_goals: u64,
    /// Not counting empty lines.
    pub passed_over: u64,
    /// What was ignored though it might matter, each with the way to use it.
    pub ignored: Vec<String>,
    pub hints: HintUse,
    /// Of the boards that stand in a bare list: how many there are, and how many of those in odd and in even
    /// places are the goal that was given.
    listed: u64,
    goals_among_listed: [u64; 2],
}

impl Account {
    /// Drops a comment, which means nothing whatever is in it.
    pub fn pass_over_comments(&mut self, lines: u64) {
        self.passed_over += lines;
    }

    /// Drops a title, a ruler or a note.
    pub fn pass_over(&mut self, text: &str) -> Result<()> {
        ensure!(
            !has_board(text),
            "`{:.80}` has a board that would be lost: put # before the line, and give a goal with --goal",
            text.trim()
        );
        self.passed_over += u64::from(!text.trim().is_empty());
        Ok(())
    }

    pub fn ignore(&mut self, what: String) {
        add_once(&mut self.ignored, what);
    }

    pub fn add_listed(&mut self, is_given_goal: bool) {
        self.goals_among_listed[(self.listed % 2) as usize] += u64::from(is_given_goal);
        self.listed += 1;
    }

    /// Refuses a list whose goals have been taken for instances.
    pub fn check_not_pairs(&self) -> Result<()> {
        let [first, second] = self.goals_among_listed;
        ensure!(
            self.listed != self.instances || 2 * second != self.listed || first == second,
            "every second board is the goal that was given. If boards take turns as start and goal, give --pairs in \
             place of --goal; if all are starts, put them in a table with the header id,start"
        );
        Ok(())
    }

    /// The end of a line that says how it was read.
    pub fn remarks(&self) -> String {
        const MOST_NAMED: usize = 12;
        let notations =
            self.notations.iter().map(|notation| format!("; paths as {}", notation.description()));
        let ignored = self.ignored.iter().take(MOST_NAMED).map(|what| format!("; ignored {what}"));
        let more = (self.ignored.len() > MOST_NAMED)
            .then(|| format!("; and {} more", self.ignored.len() - MOST_NAMED));
        notations.chain(ignored).chain(more).collect()
    }
}

pub fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// Whether a board stands anywhere in a text. One of under eight cells is too often an ordinary number.
pub fn has_board(text: &str) -> bool {
    const FEWEST_CELLS: usize = 8;
    /// A board is one word, a word for each row, or a word for each cell.
    const WORDS: [usize; 12] = [1, 2, 3, 4, 5, 8, 9, 10, 12, 15, 16, 25];
    if text.bytes().filter(u8::is_ascii_digit).count() < FEWEST_CELLS - 1 {
        return false;
    }
    let text = text.replace([':', '=', '>'], " ");
    let spans: Vec<_> = notation::words(&text).map(|word| word.span).collect();
    let is_board = |words: &[std::ops::Range<usize>]| {
        let written = Written::board_tiles(&text[words[0].start..words[words.len() - 1].end]);
        written.is_ok_and(|written| written.tiles().len() >= FEWEST_CELLS)
    };
    WORDS.iter().any(|&words| spans.windows(words).any(is_board))
}
