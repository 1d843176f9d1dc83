//! The `lines` format: a program keeps running, and answers each line before it gets the next.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::child::Child;
use super::{Allowance, End, Ended, Program, Usage};
use crate::check::{Attempt, Outcome, Verdict};
use crate::dataset::{LINES, printable};
use crate::puzzle::{Claim, Instance, Path};
use crate::search::{Counters, Limit};

/// The least that a program gets for starting up.
const START_UP: Allowance = Allowance { cpu: Duration::from_secs(10), sleep: Duration::from_secs(5) };
/// How long it gets to exit at the end of its input.
const EXIT: Duration = Duration::from_secs(1);

/// One process. It is ended by the first thing that goes wrong.
pub struct Conversation {
    program: Program,
    child: Option<Child>,
    answered: usize,
    /// Its latest answer, as it printed it.
    pub said: Vec<u8>,
    /// What that answer cost, with the peak of memory so far.
    pub usage: Usage,
}

impl Conversation {
    pub fn start(program: &Program) -> Result<Self> {
        Ok(Self {
            child: Some(program.start()?),
            program: program.clone(),
            answered: 0,
            said: Vec::new(),
            usage: Usage::default(),
        })
    }

    pub fn is_over(&self) -> bool {
        self.child.is_none()
    }

    /// Asks one instance, with more time if that `is_set_up`. The error is [`Limit::Interrupted`] if all work is to stop.
    pub fn ask(&mut self, instance: Instance, is_set_up: bool) -> Result<Attempt> {
        let mut child = self.child.take().expect("the conversation is not over");
        let usual = Allowance::of(self.program.time_limit);
        let generous =
            Allowance { cpu: (10 * usual.cpu).max(START_UP.cpu), sleep: usual.sleep.max(START_UP.sleep) };
        self.said.clear();
        let is_answered =
            child.ask(&LINES.cases([instance]), if is_set_up { generous } else { usual }, |output| {
                take_lines(output, &mut self.said);
                !self.said.is_empty()
            })?;
        self.usage = child.usage;
        let time_ns = self.usage.wall.as_nanos() as u64;
        let (outcome, counters) = if is_answered {
            let reply = parse(&String::from_utf8_lossy(&self.said));
            let (outcome, counters) = reply.unwrap_or_else(|fault| (fault, Counters::ZERO));
            self.child = Some(child);
            if outcome.is_cut_off() {
                self.end()?;
            }
            (outcome, counters)
        } else {
            let ended = child.finish(&[])?;
            self.usage.peak_bytes = ended.usage.peak_bytes;
            (self.why_unanswered(ended), Counters::ZERO)
        };
        ensure!(!self.program.stop.is_raised(), Limit::Interrupted);
        self.answered += 1;
        Ok(Attempt { outcome, counters, time_ns })
    }

    fn why_unanswered(&mut self, mut ended: Ended) -> Outcome {
        let was_silent = self.said.is_empty();
        ended.output.extend(ended.output.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
        take_lines(&mut ended.output, &mut self.said);
        let was_held_back = was_silent && !self.said.is_empty();
        let detail = match ended.end {
            End::Stalled if was_held_back => HELD_BACK,
            End::Limit(Limit::Time) if was_held_back && ended.usage.cpu < self.program.time_limit / 2 => {
                HELD_BACK
            }
            End::Success if was_held_back => "ended in mid-line: end each answer with a line break",
            End::Success if self.answered > 0 => {
                "ended after its answers so far: it must read line after line, until its input ends"
            }
            _ => {
                return ended
                    .interruption()
                    .unwrap_or_else(|| Outcome::fault(Verdict::NoAnswer, "ended without an answer"));
            }
        };
        Outcome::fault(Verdict::NoAnswer, detail)
    }

    /// Looks at its memory, which quick answers leave no time for.
    pub fn peak_bytes(&mut self) -> u64 {
        self.child.as_mut().map_or(self.usage.peak_bytes, |child| {
            child.sample();
            child.usage.peak_bytes
        })
    }

    /// Ends its input, and returns what is wrong with how it takes that.
    pub fn end(&mut self) -> Result<Option<Outcome>> {
        let Some(mut child) = self.child.take() else { return Ok(None) };
        child.allow(Allowance { cpu: EXIT, sleep: EXIT });
        let ended = child.finish(&[])?;
        Ok(match ended.end {
            End::Limit(Limit::Time) => {
                Some(Outcome::fault(Verdict::StrayProcess, "did not exit at the end of its input"))
            }
            _ => ended.interruption(),
        })
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

const HELD_BACK: &str = "answered only once its input had ended: read one line at a time, and end and flush each answer, \
                         as print(path, flush=True) and std::endl do";

/// Moves the whole lines of `output` to `lines`, but for those that begin with `#`.
fn take_lines(output: &mut Vec<u8>, lines: &mut Vec<u8>) {
    let whole = output.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let kept = output[..whole]
        .split_inclusive(|&byte| byte == b'\n')
        .filter(|line| !line.trim_ascii_start().starts_with(b"#"));
    kept.for_each(|line| lines.extend_from_slice(line));
    output.drain(..whole);
}

/// Reads all that a program printed for one instance.
fn parse(text: &str) -> Result<(Outcome, Counters), Outcome> {
    const DEBUGGING: &str = "other text goes to stderr, or on a line that begins with #";
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    let line = lines.next().unwrap_or_default();
    let fault = |verdict, line: &str, what: &str| {
        Outcome::fault(verdict, format!("printed `{:.80}`, {what}", printable(line)))
    };
    let mut words = line.split_whitespace();
    let outcome = match words.next().map(str::to_ascii_lowercase).as_deref() {
        None => {
            return Err(Outcome::fault(
                Verdict::NoAnswer,
                format!("printed an empty line: the empty path is -, and {DEBUGGING}"),
            ));
        }
        Some(Claim::UNSOLVABLE) => Outcome::Answer(Claim::Unsolvable),
        Some("gave-up") => Outcome::Limit(Limit::GaveUp),
        Some("-") => Outcome::Answer(Claim::Path(Path::new())),
        Some(word) => Outcome::Answer(Claim::Path(word.parse().map_err(|_| {
            fault(
                Verdict::NoAnswer,
                line,
                &format!("but an answer is the letters d, l, r and u, or `-`, `unsolvable` or `gave-up`: {DEBUGGING}"),
            )
        })?)),
    };
    let mut counters = Counters::ZERO;
    for word in words {
        match word.split_once('=').and_then(|(name, number)| Some((name, number.parse().ok()?))) {
            Some(("expanded", number)) => counters.expanded = number,
            Some(("generated", number)) => counters.generated = number,
            Some(("stored", number)) => counters.stored = number,
            _ => {
                return Err(fault(
                    Verdict::NoAnswer,
                    line,
                    "but a path is one word, and only expanded=N, generated=N and stored=N may follow it",
                ));
            }
        }
    }
    match lines.next() {
        Some(extra) => Err(fault(Verdict::ExtraOutput, extra, &format!("after its answer: {DEBUGGING}"))),
        None => Ok((outcome, counters)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(output: &str) -> String {
        let mut lines = Vec::new();
        take_lines(&mut output.into(), &mut lines);
        parse(str::from_utf8(&lines).unwrap()).map_or_else(
            |fault| fault.to_string(),
            |(outcome, counters)| format!("{outcome} {}", counters.stored),
        )
    }

    #[test]
    fn an_answer_is_one_line_among_comments() {
        assert_eq!(read("# thinking\nDd  stored=5 expanded=2\r\n # done\nhalf a li"), "2 dd 5");
        assert_eq!(
            ["-\n", "Unsolvable\n", "gave-up stored=1\n"].map(read),
            ["0 0", "unsolvable 0", "gave up 1"]
        );
    }

    #[test]
    fn anything_else_gets_its_remedy() {
        for (output, remedy) in [
            ("\n", "the empty path is -"),
            ("solving...\ndd\n", "other text goes to stderr"),
            ("dd\ntook 3 ms\n", "printed `took 3 ms`, after its answer"),
            ("d d\n", "a path is one word"),
            ("dd nodes=3\n", "only expanded=N"),
            ("dd expanded=-1\n", "only expanded=N"),
        ] {
            assert!(read(output).contains(remedy), "{}", read(output));
        }
    }
}
