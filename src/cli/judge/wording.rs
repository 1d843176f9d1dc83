//! What `judge` has found, in words.

use std::time::Duration;

use bytesize::ByteSize;

use crate::check::Outcome;
use crate::jobs::judge::{Counterexample, Reach, Shrinking, Survey};
use crate::program::Usage;
use crate::report::Grid;
use crate::search::Limit;
use crate::units::{count, counted, figures, time};

pub fn explain(example: &Counterexample, tried: u64) -> String {
    let Counterexample { cases, failing, failure, shrinking, process, .. } = example;
    let len = counted(cases.len() as u64, "case");
    let shrunk = match shrinking {
        Shrinking::Finished { .. } if example.is_too_slow => {
            format!(
                "It needs too long for these {len} together, but not for either half of them: no one case is to blame."
            )
        }
        Shrinking::Finished { passes_alone: true } => format!(
            "The smallest failing input has {len}. Case {} passes alone: look for state that one case leaves for the next.",
            failing + 1
        ),
        Shrinking::Finished { passes_alone: false } => format!("The smallest failing input has {len}."),
        Shrinking::OutOfTime => format!("Shrinking ran out of time at {len}; --shrink-time gives it more."),
        Shrinking::Interrupted => format!("Shrinking was interrupted at {len}."),
        Shrinking::NotRepeatable if failure.outcome == Outcome::Limit(Limit::Time) => {
            format!("The same {len} passed when given again: the program is close to the limit.")
        }
        Shrinking::NotRepeatable => {
            format!(
                "The same {len} passed when given again, as actual.txt shows: the program is not deterministic."
            )
        }
    };
    let mut lines =
        vec![format!("FAILED {}, within the first {}", failure.headline(), counted(tried, "case")), shrunk];
    if failure.outcome == Outcome::Limit(Limit::Time) && *shrinking != Shrinking::NotRepeatable {
        let answered = process.as_ref().map_or(*failing, |process| process.answered);
        let usage =
            process.as_ref().map(|process| format!(", after {}", spent(process.usage))).unwrap_or_default();
        lines.push(format!("It had printed answers to {answered} of {len} when it was stopped{usage}."));
    }
    if !example.is_too_slow {
        let company = cases.iter().enumerate().filter(|(place, _)| place != failing && cases.len() <= 10);
        lines.push(String::new());
        lines.extend(company.map(|(place, case)| format!("case {}: {case}", place + 1)));
        lines.push(format!("case {} fails:\n{failure}", failing + 1));
    }
    lines.join("\n")
}

pub fn describe(Reach { distinct, all, time_for_all }: &Reach) -> String {
    let (share, seconds) = (figures(100.0 * *distinct as f64 / *all as f64), time_for_all.as_secs().max(1));
    // Two figures are all that such a forecast is good for.
    let unit = [3600, 60].into_iter().find(|unit| seconds >= 5 * unit).unwrap_or(1);
    let wait = humantime::format_duration(Duration::from_secs(seconds.next_multiple_of(unit)));
    format!("That is {share}% of all {} cases, and --all would take about {wait}.", count(*all))
}

pub fn failures_by_kind(survey: &Survey) -> Grid {
    let rows = survey.kinds.iter().map(|(headline, kind)| {
        vec![headline.clone(), count(kind.count), kind.shallowest.record.instance.to_string()]
    });
    let failed = survey.kinds.values().map(|kind| kind.count).sum();
    let notes = vec![format!("{} of {} failed.", count(failed), counted(survey.cases, "case"))];
    Grid { notes, ..Grid::new(["failure", "cases", "the shallowest"], rows) }
}

pub fn spent(usage: Usage) -> String {
    let [wall, cpu] = [usage.wall, usage.cpu].map(|duration| time(duration.as_nanos() as f64));
    let memory = if usage.peak_bytes > 0 {
        format!(" and {} of memory", ByteSize(usage.peak_bytes))
    } else {
        String::new()
    };
    format!("{wall}, with {cpu} of CPU time{memory}")
}
