//! A judge's way of asking: one process gets some cases at once.

use anyhow::{Context, Result, ensure};

use super::child::Child;
use super::{End, Program, Usage, reply};
use crate::check::{Outcome, Verdict};
use crate::dataset::Format;
use crate::puzzle::Instance;
use crate::search::Limit;

/// What one process made of its cases.
pub struct Batch {
    /// A crash or a limit falls on the cases without an answer, or else on the last.
    pub outcomes: Vec<Outcome>,
    /// How many cases it printed something for.
    pub answered: usize,
    pub output: Vec<u8>,
    pub usage: Usage,
}

impl Batch {
    /// The format must allow the instances. The error is [`Limit::Interrupted`] if all work is to stop.
    pub fn run(program: &Program, format: &Format, instances: &[Instance]) -> Result<Self> {
        let input = format.input(instances);
        let child = Child::spawn(program)
            .with_context(|| format!("cannot start `{}`", program.command[0].display()))?;
        let ended = child.finish(&input)?;
        // The signal that stops us may have hit it too, so whatever it did is not its fault.
        ensure!(!program.stop.is_raised(), Limit::Interrupted);

        let text = String::from_utf8_lossy(&ended.output);
        let (mut outcomes, extra) = match ended.end {
            End::Success | End::LeftChildren => reply::outcomes(format, instances, &text, true),
            End::Flood => (Vec::new(), None),
            // It may have been cut off in mid-answer.
            _ => reply::outcomes(format, instances, &text[..text.rfind('\n').unwrap_or(0)], false),
        };
        let (answered, interruption) = (outcomes.len(), ended.interruption());
        if let Some(last @ Outcome::Answer(_)) = outcomes.get_mut(instances.len() - 1)
            && let Some(fault) = interruption.clone().or(extra)
        {
            *last = fault;
        }
        let missing = || Outcome::fault(Verdict::NoAnswer, "missing output: it ended without an answer");
        outcomes.resize(instances.len(), interruption.unwrap_or_else(missing));
        Ok(Self { outcomes, answered, output: ended.output, usage: ended.usage })
    }
}
