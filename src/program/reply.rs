//! Reading a program's output by words, as lenient judges do.

use std::iter::Peekable;
use std::str::SplitAsciiWhitespace;

use crate::check::{Outcome, Verdict, replay};
use crate::dataset::{Format, Reply, printable};
use crate::puzzle::{Claim, Instance, Move, Path};

/// An outcome for each instance. A `mishap` falls on the cases without an answer, or else on the last.
pub fn outcomes(
    format: &Format,
    instances: &[Instance],
    stdout: &[u8],
    mishap: Option<Outcome>,
) -> Vec<Outcome> {
    let mut text = String::from_utf8_lossy(stdout);
    if let Some(mishap) = &mishap {
        // Nothing in a flood is worth reading, and a process that was cut off may have stopped in mid-answer.
        let flooded = matches!(mishap, Outcome::Fault(fault) if fault.verdict == Verdict::ExtraOutput);
        let whole_lines = text.rfind('\n').filter(|_| !flooded).unwrap_or(0);
        text.to_mut().truncate(whole_lines);
    }
    let mut reader =
        Reader { format, words: text.trim_start_matches('\u{feff}').split_ascii_whitespace().peekable() };
    let missing = || {
        mishap.clone().unwrap_or_else(|| {
            Outcome::fault(Verdict::NoAnswer, "missing output: it ended without an answer")
        })
    };
    let mut outcomes: Vec<_> = (1..)
        .zip(instances)
        .map(|(case, &instance)| reader.outcome(case, instance).unwrap_or_else(missing))
        .collect();

    let extra = reader.words.next().map(|word| {
        Outcome::fault(Verdict::ExtraOutput, format!("extra output after the last answer: `{}`", shown(word)))
    });
    if let Some(last @ Outcome::Answer(_)) = outcomes.last_mut()
        && let Some(fault) = mishap.or(extra)
    {
        *last = fault;
    }
    outcomes
}

fn shown(word: &str) -> String {
    format!("{:.60}", printable(word))
}

struct Reader<'a> {
    format: &'a Format,
    words: Peekable<SplitAsciiWhitespace<'a>>,
}

impl Reader<'_> {
    /// Nothing if the output has ended.
    fn outcome(&mut self, case: u64, instance: Instance) -> Option<Outcome> {
        let garbled = |word, due: &str| {
            Outcome::fault(Verdict::NoAnswer, format!("printed `{}` where {due} should be", shown(word)))
        };
        if self.format.reply == Reply::NumberedLengthAndPath {
            for due in ["Case".to_owned(), format!("{case}:")] {
                let word = self.words.next()?;
                if word != due {
                    return Some(garbled(word, &format!("`{due}`")));
                }
            }
        }
        if self.skip(self.format.unsolvable.unwrap_or(Claim::UNSOLVABLE)) {
            return Some(Outcome::Answer(Claim::Unsolvable));
        }
        if let Reply::Path { upper_case } = self.format.reply {
            // An empty path is no word. A word that leads from the goal back to it solves no other case.
            let returns =
                |word: &&str| path(word, upper_case).is_ok_and(|path| replay(instance, &path).is_ok());
            let word = if instance.start() == instance.goal() {
                self.words.next_if(returns).unwrap_or("")
            } else {
                self.words.next()?
            };
            return Some(
                path(word, upper_case).map_or_else(|fault| fault, |path| Outcome::Answer(Claim::Path(path))),
            );
        }
        let word = self.words.next()?;
        let Ok(length) = word.parse() else { return Some(garbled(word, "a length")) };
        if self.format.reply == Reply::Length {
            return Some(Outcome::Answer(Claim::Length(length)));
        }
        if length > 0 {
            self.words.peek()?;
        }
        let word = self
            .words
            .next_if(|&word| word != "Case" && (length > 0 || path(word, false).is_ok()))
            .unwrap_or("");
        Some(
            path(word, false)
                .map_or_else(|fault| fault, |path| Outcome::Answer(Claim::counted(length, path))),
        )
    }

    /// Passes over a phrase if it comes next.
    fn skip(&mut self, phrase: &str) -> bool {
        let mut ahead = self.words.clone();
        let found = phrase.split(' ').all(|word| ahead.next() == Some(word));
        if found {
            self.words = ahead;
        }
        found
    }
}

fn path(word: &str, upper_case: bool) -> Result<Path, Outcome> {
    let direction = |letter: char| {
        Move::from_letter(letter.to_ascii_lowercase()).filter(|_| letter.is_ascii_uppercase() == upper_case)
    };
    let letters = if upper_case { "DLRU" } else { "dlru" };
    let fault = || {
        Outcome::fault(
            Verdict::IllegalMove,
            format!("printed `{}`, which is no path in the letters {letters}", shown(word)),
        )
    };
    word.chars().map(direction).collect::<Option<Path>>().ok_or_else(fault)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Limit;

    fn read(format: &str, starts: &[&str], output: &str, mishap: Option<Outcome>) -> Vec<String> {
        let instance =
            |start: &&str| Instance::new(start.parse().unwrap(), "12345678X".parse().unwrap()).unwrap();
        let instances: Vec<_> = starts.iter().map(instance).collect();
        outcomes(Format::named(format).unwrap(), &instances, output.as_bytes(), mishap)
            .iter()
            .map(Outcome::to_string)
            .collect()
    }

    #[test]
    fn spacing_and_line_ends_do_not_matter() {
        let starts = ["12345678X", "12X453786"];
        for output in ["Case 1: 0\n\nCase 2: 2\ndd\n", "Case 1: 0\r\nCase  2: 2 dd"] {
            assert_eq!(read("hdu3567", &starts, output, None), ["0", "2 dd"]);
        }
        assert_eq!(read("hdu1043", &starts, "dd", None), ["0", "2 dd"]);
        assert_eq!(read("hdu1043", &starts, "ud\ndd", None), ["2 ud", "2 dd"]);
        assert_eq!(read("uva10181", &starts[1..], "This puzzle is\nnot solvable.", None), ["unsolvable"]);
    }

    #[test]
    fn what_is_no_answer_is_described() {
        let starts = ["12X453786"];
        let first = |format, output| read(format, &starts, output, None).remove(0);
        assert_eq!(first("hdu3567", "Case 2: 2\ndd"), "printed `2:` where `1:` should be");
        assert_eq!(first("hdu3567", "Case 1: 2"), "missing output: it ended without an answer");
        assert_eq!(first("hdu1043", "DD"), "printed `DD`, which is no path in the letters dlru");
        assert_eq!(first("p1379", "2 \x1b[2J"), "extra output after the last answer: `\\u{1b}[2J`");
    }

    #[test]
    fn a_cut_off_answer_is_not_taken_for_a_wrong_one() {
        let outcomes = read("hdu1043", &["12X453786"; 2], "dd\nd", Some(Outcome::Limit(Limit::Time)));
        assert_eq!(outcomes, ["2 dd", "no answer within the time limit"]);
    }
}
