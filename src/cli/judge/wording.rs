//! What `judge` has found, in words.

use std::time::Duration;

use bytesize::ByteSize;

use crate::check::Outcome;
use crate::dataset::{Format, JudgeLimits};
use crate::jobs::judge::{Amount, Counterexample, Reach, Score, Shrinking, Survey};
use crate::puzzle::Promise;
use crate::report::Grid;
use crate::runner::Usage;
use crate::search::Limit;
use crate::units::{count, counted, figures, time};

pub fn explain(example: &Counterexample, tried: u64) -> String {
    let Counterexample { cases, failing, failure, shrinking, .. } = example;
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
    if example.is_too_slow {
        lines.extend(failure.printed.iter().map(|printed| printed.to_string().trim_start().to_owned()));
    } else {
        let company = cases.iter().enumerate().filter(|(place, _)| place != failing && cases.len() <= 10);
        lines.push(String::new());
        lines.extend(company.map(|(place, case)| format!("case {}: {case}", place + 1)));
        lines.push(format!("case {} fails:\n{failure}", failing + 1));
    }
    lines.join("\n")
}

pub fn acceptance(
    score: &Score,
    format: &Format,
    promise: Promise,
    reach: Option<&Reach>,
    amount: Amount,
) -> Vec<String> {
    let mut lines = vec![format!("Accepted: {} of {format}.", counted(score.cases, "case"))];
    if let Some(reach) = reach {
        lines.push(describe(reach));
    } else if amount != Amount::All {
        lines.push(format!(
            "That is next to none of the {} cases, which are too many for --all.",
            format.size
        ));
    }
    if !promise.is_optimal() {
        lines.push(format!(
            "Not shortest: {} of them. That is allowed, but not with --shortest.",
            count(score.longer)
        ));
    }
    if score.gave_up > 0 {
        lines.push(format!("Gave up: {} of them, as the promise `legal` allows.", count(score.gave_up)));
    }
    let unit = if format.is_lines() { "case" } else { "process" };
    lines.push(spent(score.usage, unit));
    if let Some(JudgeLimits { time, memory }) = format.limits {
        // In the unit that the judge states it in.
        let memory = if memory.as_u64().is_multiple_of(1 << 20) {
            memory.display().iec()
        } else {
            memory.display().si()
        };
        lines.push(format!(
            "{format}'s own limits are {} s and {memory:.0}, on its machines and its cases, with more for slower languages.",
            time.as_secs()
        ));
    }
    lines.extend(score.remarks.iter().map(|remark| format!("The program {}.", remark.detail)));
    lines
}

fn describe(Reach { distinct, all, time_for_all }: &Reach) -> String {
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

fn spent(usage: Usage, unit: &str) -> String {
    let shown = |duration: Duration| time(duration.as_nanos() as f64);
    let mut sentences = vec![format!("The slowest {unit} took {}.", shown(usage.wall))];
    // A quick answer is over before its CPU time can be read.
    if !usage.cpu.is_zero() {
        sentences.push(format!("The most CPU time was {}.", shown(usage.cpu)));
    }
    sentences.push(match usage.peak_bytes {
        Some(bytes) => format!("The peak of memory was {}.", ByteSize(bytes)),
        None => "No process lived long enough for its memory to be seen.".to_owned(),
    });
    sentences.join(" ")
}
