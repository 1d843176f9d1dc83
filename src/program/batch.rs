//! Giving one process some cases, and reading all its answers.

use anyhow::{Result, ensure};

use super::{Conversation, End, Program, Usage, reply};
use crate::check::{Outcome, Verdict};
use crate::dataset::{FORMATS, Format};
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
        if format.is_lines() {
            return Self::converse(program, instances);
        }
        let input = format.input(instances);
        let ended = program.start()?.finish(&input)?;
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
        outcomes.resize(
            instances.len(),
            interruption.unwrap_or_else(|| missing(format, answered, instances.len())),
        );
        Ok(Self { outcomes, answered, output: ended.output, usage: ended.usage })
    }

    /// Each case has limits of its own here, and the usage is the most that one took.
    fn converse(program: &Program, instances: &[Instance]) -> Result<Self> {
        let mut conversation = Conversation::start(program)?;
        let mut batch =
            Self { outcomes: Vec::new(), answered: 0, output: Vec::new(), usage: Usage::default() };
        for &instance in instances {
            if conversation.is_over() {
                batch.outcomes.push(Outcome::fault(Verdict::NoAnswer, "it was stopped at an earlier case"));
                continue;
            }
            batch.outcomes.push(conversation.ask(instance, batch.outcomes.is_empty())?.outcome);
            batch.answered += usize::from(!conversation.said.is_empty());
            batch.output.extend(&conversation.said);
            batch.usage = batch.usage.max(conversation.usage);
        }
        batch.usage.peak_bytes = batch.usage.peak_bytes.max(conversation.peak_bytes());
        if let Some(fault) = conversation.end()? {
            ensure!(!program.stop.is_raised(), Limit::Interrupted);
            batch.outcomes[instances.len() - 1] = fault;
        }
        Ok(batch)
    }
}

fn missing(format: &Format, answered: usize, cases: usize) -> Outcome {
    let is_twin = |other: &&Format| {
        other.batch == 1 && (other.reply, other.size) == (format.reply, format.size) && !format.counted
    };
    let twin = FORMATS
        .iter()
        .find(is_twin)
        .map(|twin| format!(", or be judged as {twin}, which gives one"))
        .unwrap_or_default();
    let detail = match answered {
        0 => "it ended without an answer".to_owned(),
        _ => format!(
            "it ended after {answered} of {cases} answers. {format} gives a process many cases, so a program must read them all{twin}"
        ),
    };
    Outcome::fault(Verdict::NoAnswer, format!("missing output: {detail}"))
}
