//! Reading a program's output by words, as lenient judges do.

use std::iter::Peekable;
use std::str::SplitAsciiWhitespace;

use crate::check::{Outcome, Verdict, replay};
use crate::dataset::{Format, Reply, printable};
use crate::puzzle::{Claim, Instance, Move, Path};

#[derive(Default)]
pub struct Replies<'a> {
    /// For as many cases as the output has any for.
    pub replies: Vec<CaseReply<'a>>,
    /// The fault, if there is more after them.
    pub extra: Option<Outcome>,
}

pub struct CaseReply<'a> {
    pub outcome: Outcome,
    /// The part of the output that it was read from.
    pub text: &'a str,
}

/// An empty path is no word, so at the end of the output it counts only if the output `is_whole`.
pub fn read<'a>(format: &Format, instances: &[Instance], output: &'a str, is_whole: bool) -> Replies<'a> {
    let words = output.trim_start_matches('\u{feff}').split_ascii_whitespace().peekable();
    let mut reader = Reader { format, words, is_whole };
    let mut replies = Vec::new();
    for case in 0..instances.len() {
        let start = reader.offset_in(output);
        let Some(outcome) = reader.outcome(case + 1, &instances[case..]) else { break };
        replies.push(CaseReply { outcome, text: &output[start..reader.offset_in(output)] });
    }
    let extra = reader.words.next().map(|word| {
        Outcome::fault(Verdict::ExtraOutput, format!("extra output after the last answer: `{}`", shown(word)))
    });
    Replies { replies, extra }
}

fn shown(word: &str) -> String {
    format!("{:.60}", printable(word))
}

fn garbled(word: &str, due: &str) -> Outcome {
    Outcome::fault(Verdict::NoAnswer, format!("printed `{}` where {due} should be", shown(word)))
}

fn is_solved(instance: Instance) -> bool {
    instance.start() == instance.goal()
}

struct Reader<'a> {
    format: &'a Format,
    words: Peekable<SplitAsciiWhitespace<'a>>,
    is_whole: bool,
}

impl Reader<'_> {
    /// Where the next word begins.
    fn offset_in(&mut self, output: &str) -> usize {
        self.words.peek().map_or(output.len(), |word| word.as_ptr().addr() - output.as_ptr().addr())
    }

    /// The outcome of the first of the cases that are `left`; nothing if the output has ended.
    fn outcome(&mut self, number: usize, left: &[Instance]) -> Option<Outcome> {
        match self.format.reply {
            Reply::Path { upper_case } => self.bare_path(left, upper_case),
            Reply::Line(_) => unreachable!("lines are read as they come"),
            Reply::Length => self.length(|_, length| Some(Outcome::Answer(Claim::Length(length)))),
            Reply::NumberedLengthAndPath => {
                for due in ["Case".to_owned(), format!("{number}:")] {
                    let word = self.words.next()?;
                    if word != due {
                        return Some(garbled(word, &format!("`{due}`")));
                    }
                }
                self.length(Self::path_of_numbered_case)
            }
        }
    }

    fn bare_path(&mut self, left: &[Instance], upper_case: bool) -> Option<Outcome> {
        // A solved case may have an empty path, and the next word is then a later case's. It is this one's
        // only if it cannot be right for that case: a path from the goal back to it solves no other.
        let next_with_word = left.iter().find(|&&instance| !is_solved(instance));
        let is_for_later = is_solved(left[0]) && next_with_word.is_some_and(|next| !next.is_solvable());
        if !is_for_later && self.skip_unsolvable() {
            return Some(Outcome::Answer(Claim::Unsolvable));
        }
        let word = if is_solved(left[0]) && (self.is_whole || self.words.peek().is_some()) {
            let returns =
                |word: &&str| path(word, upper_case).is_ok_and(|path| replay(left[0], &path).is_ok());
            self.words.next_if(returns).unwrap_or("")
        } else {
            self.words.next()?
        };
        Some(path(word, upper_case).map_or_else(|fault| fault, |path| Outcome::Answer(Claim::Path(path))))
    }

    /// Reads a length, and leaves the rest of the answer to `rest`.
    fn length(&mut self, rest: fn(&mut Self, u64) -> Option<Outcome>) -> Option<Outcome> {
        if self.skip_unsolvable() {
            return Some(Outcome::Answer(Claim::Unsolvable));
        }
        let word = self.words.next()?;
        word.parse().map_or_else(|_| Some(garbled(word, "a length")), |length| rest(self, length))
    }

    fn path_of_numbered_case(&mut self, length: u64) -> Option<Outcome> {
        if length > 0 {
            self.words.peek()?;
        }
        let is_path = |&word: &&str| word != "Case" && (length > 0 || path(word, false).is_ok());
        let path = path(self.words.next_if(is_path).unwrap_or(""), false);
        Some(path.map_or_else(|fault| fault, |path| Outcome::Answer(Claim::counted(length, path))))
    }

    /// Passes over the reply to an unsolvable case, if it comes next.
    fn skip_unsolvable(&mut self) -> bool {
        let mut ahead = self.words.clone();
        let phrase = self.format.unsolvable.unwrap_or(Claim::UNSOLVABLE);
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
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::check::{Attempt, Evidence, Source, Statement};
    use crate::dataset::{FORMATS, Label, Random, Record};
    use crate::puzzle::{Answer, Promise};
    use crate::search::Registry;

    fn outcomes(
        format: &Format,
        cases: &[Instance],
        output: &str,
        is_whole: bool,
    ) -> (Vec<Outcome>, Option<Outcome>) {
        let Replies { replies, extra } = super::read(format, cases, output, is_whole);
        (replies.into_iter().map(|reply| reply.outcome).collect(), extra)
    }

    fn read(format: &str, starts: &[&str], output: &str, is_whole: bool) -> Vec<String> {
        let instance =
            |start: &&str| Instance::new(start.parse().unwrap(), "12345678X".parse().unwrap()).unwrap();
        let instances: Vec<_> = starts.iter().map(instance).collect();
        let (outcomes, extra) = outcomes(&Format::named(format).unwrap(), &instances, output, is_whole);
        outcomes.iter().chain(&extra).map(Outcome::to_string).collect()
    }

    #[test]
    fn an_empty_path_takes_no_word_from_a_later_case() {
        let (solved, unsolvable) = ("12345678X", "21345678X");
        assert_eq!(
            read("hdu1043", &[solved, solved, unsolvable], "unsolvable", true),
            ["0", "0", "unsolvable"]
        );
        assert_eq!(read("hdu1043", &[solved, "12X453786"], "unsolvable dd", true), ["unsolvable", "2 dd"]);
        assert_eq!(read("hdu1043", &[solved, "12X453786"], "ud\ndd", true), ["2 ud", "2 dd"]);
        assert_eq!(read("hdu1043", &[solved], "", false), [""; 0], "silence is no answer");
    }

    #[test]
    fn what_is_no_answer_is_described() {
        let read = |format, output| read(format, &["12X453786"], output, true);
        assert_eq!(read("hdu3567", "Case 2: 2\ndd")[0], "printed `2:` where `1:` should be");
        assert_eq!(read("hdu3567", "Case 1: 2"), [""; 0]);
        assert_eq!(read("hdu1043", "DD"), ["printed `DD`, which is no path in the letters dlru"]);
        assert_eq!(read("p1379", "2 \x1b[2J"), ["2", "extra output after the last answer: `\\u{1b}[2J`"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_right_output_is_accepted_however_it_is_spaced(seed: u64, gaps in proptest::collection::vec("[ \t\r\n]{1,3}", 1..9)) {
            let random = &mut Random::new(seed, 0);
            for format in FORMATS {
                // Mostly solved and nearly solved cases, whose replies are the easiest to confuse.
                let case = |random: &mut Random| {
                    let (goal, moves) = (format.goal_board().unwrap_or_else(|| random.board(format.size)), random.below(3));
                    let start = random.walk(goal, moves * moves);
                    let is_unsolvable = format.unsolvable.is_some() && random.below(3) == 0;
                    Instance::new(if is_unsolvable { start.with_other_parity() } else { start }, goal).unwrap()
                };
                let cases: Vec<_> = (0..=random.below(format.batch.min(8))).map(|_| case(random)).collect();
                let mut session = Registry::builtin().get("idastar").unwrap().session(&cases).unwrap();
                let exact: Vec<_> = cases.iter().map(|&case| session.solve(case).unwrap()).collect();

                let mut output = Vec::new();
                for (number, (case, answer)) in (1..).zip(cases.iter().zip(&exact)) {
                    let (first, _) = case.start().successors().next().unwrap();
                    let answer = match answer {
                        Answer::Path(path) if format.promise == Promise::Legal && random.below(3) == 0 => {
                            Answer::Path([first, first.opposite()].into_iter().chain(path.moves()).collect())
                        }
                        answer => answer.clone(),
                    };
                    format.write_reply(number, &answer, &mut output);
                }
                let words = str::from_utf8(&output).unwrap().split_whitespace();
                let spaced: String = gaps.iter().cycle().zip(words).flat_map(|(gap, word)| [gap, word]).collect();

                let (outcomes, extra) = outcomes(format, &cases, &spaced, true);
                prop_assert_eq!((outcomes.len(), extra), (cases.len(), None), "{}: {:?}", format, spaced);
                for ((&instance, exact), outcome) in cases.iter().zip(exact).zip(&outcomes) {
                    let (record, claim) = (Record { id: Label::default(), instance, expected: None }, &exact.into());
                    let evidence = Evidence::new(&record, std::iter::once(Statement { source: Source::TABLE, claim }));
                    let source = Source::under_test("it", format.promise);
                    let failure = evidence.strict_failure(&source, &Attempt::unasked(outcome.clone()));
                    prop_assert!(failure.is_none(), "{}: {:?}", format, spaced);
                }
            }
        }
    }
}
