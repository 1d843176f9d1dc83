//! A program's lines: finding the next, and reading it as an answer.

use std::collections::VecDeque;

use crate::check::{Outcome, Verdict, flaw};
use crate::dataset::printable;
use crate::puzzle::{Claim, Instance, Notation};
use crate::search::{Counters, Limit};

const OTHER_TEXT: &str = "other text goes to stderr, or on a line that begins with #";

/// A place in a program's stdout, which goes on growing.
pub struct LineReader {
    /// How many bytes have been read.
    pub read: usize,
    /// What is still to come of the lines that it is known to begin with.
    greeting: VecDeque<String>,
}

impl LineReader {
    pub fn new(greeting: Vec<String>) -> Self {
        Self { read: 0, greeting: greeting.into() }
    }

    /// The next whole line that is no comment.
    pub fn next(&mut self, stdout: &[u8]) -> Option<String> {
        loop {
            let rest = stdout.get(self.read..)?;
            let len = rest.iter().position(|&byte| byte == b'\n')?;
            self.read += len + 1;
            let line = String::from_utf8_lossy(&rest[..len]);
            let line = line.trim_start_matches('\u{feff}').trim();
            if !line.starts_with('#') && self.greeting.pop_front_if(|greeting| greeting == line).is_none() {
                self.greeting.clear();
                return Some(line.to_owned());
            }
        }
    }
}

/// A line, read as an answer.
pub struct ParsedLine {
    pub outcome: Outcome,
    pub counters: Counters,
    /// The first `NAME=VALUE` that is no counter of ours.
    pub ignored: Option<String>,
}

impl ParsedLine {
    pub fn parse(line: &str, instance: Instance, notation: Notation) -> Self {
        let (counters, answer): (Vec<_>, Vec<_>) =
            line.split_whitespace().partition(|word| word.contains('='));
        let answer = answer.join(" ");
        let fault = |what: String| {
            Outcome::fault(Verdict::NoAnswer, format!("printed {}, but {what}: {OTHER_TEXT}", shown(line)))
        };
        let outcome = match answer.to_ascii_lowercase().as_str() {
            Claim::UNSOLVABLE => Outcome::Answer(Claim::Unsolvable),
            Claim::GAVE_UP => Outcome::Limit(Limit::GaveUp),
            "-" | "[]" => Outcome::Answer(Claim::of_length(0)),
            _ if !answer.contains(char::is_alphanumeric) => fault("the empty path is -".to_owned()),
            _ => notation.read(&answer, instance).map_or_else(
                |error| {
                    fault(format!(
                        "{error}, and an answer is {}, `-`, `unsolvable` or `gave-up`",
                        notation.description()
                    ))
                },
                Outcome::Answer,
            ),
        };
        let mut reply = Self { outcome, counters: Counters::ZERO, ignored: None };
        for word in counters {
            match word.split_once('=').map(|(name, number)| (name, number.parse())) {
                Some(("expanded", Ok(number))) => reply.counters.expanded = number,
                Some(("generated", Ok(number))) => reply.counters.generated = number,
                Some(("stored", Ok(number))) => reply.counters.stored = number,
                _ => reply.ignored = reply.ignored.or_else(|| Some(shown(word))),
            }
        }
        reply
    }

    pub fn is_readable(&self) -> bool {
        !matches!(self.outcome, Outcome::Fault(_))
    }

    /// Whether it could be a right answer to this instance, whatever the promise.
    pub fn fits(&self, instance: Instance) -> bool {
        self.is_readable() && self.outcome.claim().is_none_or(|claim| flaw(instance, claim).is_none())
    }
}

/// A line that is no answer to anything. `when` says where it came.
pub fn stray(line: &str, when: &str) -> String {
    format!("printed {} {when}: {OTHER_TEXT}", shown(line))
}

fn shown(text: &str) -> String {
    if text.is_empty() { "an empty line".to_owned() } else { format!("`{:.80}`", printable(text)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> ParsedLine {
        let instance = Instance::new("12X453786".parse().unwrap(), "12345678X".parse().unwrap()).unwrap();
        ParsedLine::parse(line, instance, Notation::Blank)
    }

    #[test]
    fn comments_a_known_greeting_and_half_a_line_are_no_lines() {
        let lines = |greeting: &[&str], stdout: &str| {
            let mut reader = LineReader::new(greeting.iter().map(ToString::to_string).collect());
            std::iter::from_fn(|| reader.next(stdout.as_bytes())).collect::<Vec<_>>()
        };
        assert_eq!(lines(&[], "\u{feff}# thinking\nDd\r\n # done\n\nhalf a li"), ["Dd", ""]);
        assert_eq!(lines(&["-"], "-\n-\n"), ["-"]);
        assert_eq!(lines(&["bye"], "dd\nbye\n"), ["dd", "bye"]);
    }

    #[test]
    fn a_counter_never_makes_an_answer_wrong() {
        let reply = parse("Dd  stored=5 evaluations=3 expanded=-1");
        assert_eq!(reply.outcome.to_string(), "2 dd");
        assert_eq!(reply.counters, Counters { stored: 5, ..Counters::ZERO });
        assert_eq!(reply.ignored.unwrap(), "`evaluations=3`");
        let outcomes =
            ["-", "Unsolvable", "gave-up stored=1", "Down, Down"].map(|line| parse(line).outcome.to_string());
        assert_eq!(outcomes, ["0", "unsolvable", "gave up", "2 dd"]);
    }

    #[test]
    fn anything_else_gets_its_remedy() {
        for (line, remedy) in [
            ("", "the empty path is -"),
            ("solving the board", "other text goes to stderr"),
            ("dd 2", "`2` is not a move"),
        ] {
            assert!(parse(line).outcome.to_string().contains(remedy), "{line}");
        }
    }
}
