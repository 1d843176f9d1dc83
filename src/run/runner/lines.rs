//! A program in the `lines` format, with a process for each thread.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{PerThread, Runner, Work};
use crate::check::{Attempt, Outcome};
use crate::dataset::LINES;
use crate::program::{CannotStart, Conversation, Program, Usage, command_line};
use crate::puzzle::Instance;
use crate::sync::lock;

/// A process is replaced after this many instances, which keeps memory flat.
const MOST_SEEN: usize = 1 << 18;
/// A program that fails this often without ever answering, its easy warm-ups included, is not started again.
const MOST_FAILURES: usize = 4;

pub struct Dialogues {
    program: Program,
    running: PerThread<Option<Dialogue>>,
    history: Mutex<History>,
}

struct Dialogue {
    conversation: Conversation,
    /// No process is timed on an instance that it has had before, since it may remember the answer.
    seen: HashSet<Instance>,
}

enum History {
    Answered,
    /// How each of its instances so far has failed.
    Failed(Vec<Outcome>),
}

impl Dialogues {
    pub fn new(program: Program) -> Self {
        Self { program, running: PerThread::new(|| None), history: Mutex::new(History::Failed(Vec::new())) }
    }

    /// The outcome of every instance, if the program is not worth starting again.
    fn hopeless(&self) -> Option<Outcome> {
        let History::Failed(outcomes) = &*lock(&self.history) else { return None };
        outcomes.get(MOST_FAILURES - 1).cloned()
    }

    /// Asks this thread's process, which is started if there is none. Nothing if all work is to stop.
    fn ask(
        &self,
        slot: &mut Option<Dialogue>,
        instance: Instance,
        is_set_up: bool,
    ) -> Result<Option<(Attempt, Usage)>> {
        let unasked = |outcome| Ok(Some((Attempt { outcome, ..Attempt::UNSUPPORTED }, Usage::default())));
        let mut dialogue = match (slot.take(), self.hopeless()) {
            (Some(dialogue), _) => dialogue,
            (None, Some(outcome)) => return unasked(outcome),
            (None, None) => match Conversation::start(&self.program) {
                Ok(conversation) => Dialogue { conversation, seen: HashSet::new() },
                Err(error) => return unasked(error.downcast::<CannotStart>()?.into()),
            },
        };
        let attempt = match dialogue.conversation.ask(instance, is_set_up) {
            Err(_) if self.program.stop.is_raised() => return Ok(None),
            attempt => attempt?,
        };
        match &mut *lock(&self.history) {
            History::Failed(outcomes) if attempt.outcome.is_cut_off() => {
                outcomes.push(attempt.outcome.clone());
            }
            history => *history = History::Answered,
        }
        let usage = dialogue.conversation.usage;
        dialogue.seen.insert(instance);
        *slot = Some(dialogue).filter(|dialogue| !dialogue.conversation.is_over());
        Ok(Some((attempt, usage)))
    }
}

impl Runner for Dialogues {
    fn admits(&self, _instance: Instance) -> bool {
        true
    }

    fn scope(&self) -> String {
        "there are none".to_owned()
    }

    fn program(&self) -> Option<String> {
        Some(format!("{LINES}: {}", command_line(&self.program.command)))
    }

    fn needs_set_up(&self, next: Instance) -> bool {
        let mut slot = self.running.get();
        slot.take_if(|dialogue| dialogue.seen.contains(&next) || dialogue.seen.len() >= MOST_SEEN);
        slot.is_none()
    }

    fn practise(&self, instances: &[Instance], time: Duration) -> Result<()> {
        let (mut slot, started) = (self.running.get(), Instant::now());
        for &instance in instances {
            // Only a set-up has all the time that it needs.
            self.ask(&mut slot, instance, time == Duration::MAX)?;
            if slot.is_none() || started.elapsed() >= time {
                break;
            }
        }
        Ok(())
    }

    fn attempt(&self, instances: &[Instance], time: Duration) -> Result<Work> {
        let (mut slot, mut work) = (self.running.get(), Work::default());
        for &instance in instances {
            let is_fresh = |dialogue: &Dialogue| !dialogue.seen.contains(&instance);
            if !work.attempts.is_empty() && (work.usage.wall >= time || !slot.as_ref().is_some_and(is_fresh))
            {
                break;
            }
            let Some((attempt, usage)) = self.ask(&mut slot, instance, false)? else { break };
            work.attempts.push(attempt);
            work.usage = work.usage.then(usage.with_doubt());
        }
        let peak_bytes = slot.as_mut().map_or(0, |dialogue| dialogue.conversation.peak_bytes());
        work.usage.peak_bytes = work.usage.peak_bytes.max(peak_bytes);
        Ok(work)
    }
}
