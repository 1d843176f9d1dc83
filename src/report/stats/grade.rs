//! What a run's checks come to.

use super::summary::Summary;
use super::tally::Tally;
use crate::check::Witness;
use crate::store::Profile;
use crate::units::{count, counted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Passed,
    Incomplete,
    Failed,
}

impl Summary {
    fn total(&self, field: impl Fn(&Tally) -> u64) -> u64 {
        self.entrants().map(|entrant| field(&entrant.tally)).sum()
    }

    fn is_unfinished(&self) -> bool {
        self.manifest.as_ref().is_some_and(|run| !run.finished)
    }

    /// Rows and incidents.
    fn failed_checks(&self) -> u64 {
        self.total(|tally| tally.failed) + self.profiles().flat_map(Profile::faults).count() as u64
    }

    pub fn grade(&self) -> Grade {
        let (rows, ok) = (self.total(|tally| tally.instances), self.total(Tally::ok));
        if self.failed_checks() > 0 || (rows > 0 && self.total(|tally| tally.answered) == 0) {
            Grade::Failed
        } else if self.is_unfinished() || ok == 0 || ok + self.total(|tally| tally.gave_up) < rows {
            Grade::Incomplete
        } else {
            Grade::Passed
        }
    }

    /// The outcome of the checks, in sentences.
    pub fn verdict(&self) -> Vec<String> {
        let headline = match (self.grade(), self.failed_checks()) {
            (Grade::Passed, _) => "All checks passed.".to_owned(),
            (Grade::Incomplete, _)
                if self.total(|tally| tally.unconfirmed) == 0 && !self.datasets.is_empty() =>
            {
                "No check failed, but not everything was solved.".to_owned()
            }
            (Grade::Incomplete, _) => "No check failed, but not everything was checked.".to_owned(),
            (Grade::Failed, 0) => "Nothing was answered.".to_owned(),
            (Grade::Failed, failed) => format!("{} failed.", counted(failed, "check")),
        };
        let line = |field: fn(&Tally) -> u64, noun, rest: &str| {
            Some(self.total(field))
                .filter(|&number| number > 0)
                .map(|number| format!("{} {rest}.", counted(number, noun)))
        };
        let silent = self.silent_entrants().join(", ");
        let details = [
            self.is_unfinished().then(|| "The run is unfinished.".to_owned()),
            (!silent.is_empty()).then(|| format!("{silent} answered nothing.")),
            line(Tally::ok, "answer", &format!("confirmed: {}", self.witnesses().join(", "))),
            line(
                |tally| tally.unconfirmed,
                "answer",
                "unchecked: legal, but with nothing to compare with; add an optimal algorithm or expected answers",
            ),
            line(|tally| tally.limit, "solve", "stopped by a limit"),
            line(|tally| tally.gave_up, "solve", "gave up, as a promise of `legal` allows"),
            line(
                |tally| tally.unsupported,
                "row",
                "unsupported: the size, or the judge's format, rules the instance out",
            ),
        ];
        std::iter::once(headline).chain(details.into_iter().flatten()).chain(self.incidents()).collect()
    }

    fn incidents(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        for Profile { name, incidents, .. } in self.profiles() {
            for incident in incidents {
                let weight = if incident.kind.fails() { " That fails the run, and no row." } else { "" };
                sentences.push(format!("{name} {}.{weight}", incident.detail));
            }
        }
        sentences
    }

    /// Those that answered nothing in any dataset.
    fn silent_entrants(&self) -> Vec<&str> {
        let entrants = self.datasets.iter().take(1).flat_map(|dataset| &dataset.entrants);
        let is_silent = |name: &&str| {
            self.entrants().all(|other| other.name.as_str() != *name || other.tally.answered == 0)
        };
        entrants.map(|entrant| entrant.name.as_str()).filter(is_silent).collect()
    }

    fn witnesses(&self) -> Vec<String> {
        let witnesses = [
            (Witness::Table, "the table"),
            (Witness::Algorithm, "another algorithm"),
            (Witness::Dataset, "the dataset"),
            (Witness::Replay, "replay alone (legal, but not shown to be shortest)"),
        ];
        let numbers =
            witnesses.map(|(witness, name)| (self.total(|tally| tally.confirmed_by(witness)), name));
        numbers
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|&(number, name)| format!("{} by {name}", count(number)))
            .collect()
    }
}
