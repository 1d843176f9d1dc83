//! The table of a dataset's ranking, which the terminal, Markdown and HTML all show.

use bytesize::ByteSize;

use crate::report::Grid;
use crate::report::stats::paired::Ratio;
use crate::report::stats::ranking::Standing;
use crate::report::stats::summary::{DatasetSummary, EntrantSummary};
use crate::store::Profile;
use crate::units::{count, counted, figures, time};

/// A column's name, and how to fill it.
type Field<'a> = (&'static str, &'a dyn Fn(&Standing) -> Option<String>);

impl DatasetSummary {
    pub fn title(&self) -> String {
        let unsolvable = if self.unsolvable > 0 {
            format!(", {} of them unsolvable", count(self.unsolvable))
        } else {
            String::new()
        };
        format!("{}: {}{unsolvable}", self.name, counted(self.instances, "instance"))
    }

    /// Whether some entrant's paths may be longer than they need be, or are.
    pub fn has_quality(&self) -> bool {
        self.entrants.iter().any(|entrant| {
            entrant.promise().is_some_and(|promise| !promise.is_optimal())
                || entrant.tally.quality.worst > Some(1.0)
        })
    }

    pub fn ranking_grid(&self, baseline: Option<&str>) -> Grid {
        let ranking = self.ranking(baseline);
        let share = |some, all| Some(format!("{}/{}", count(some), count(all)));
        let means = |standing: &Standing| standing.entrant.tally.means();
        let speed: [Field; 8] = [
            ("algorithm", &|standing| Some(standing.entrant.name.to_string())),
            ("solved", &|standing| share(standing.entrant.tally.solved, self.instances)),
            ("mean", &|standing| Some(time(standing.entrant.tally.mean_ns()?))),
            ("speed", &|standing| Some(format!("{}x", figures(standing.speed?.value)))),
            ("95% interval", &interval),
            ("median", &|Standing { entrant, .. }| {
                Some(time(entrant.tally.median_ns().filter(|_| entrant.has_own_times())? as f64))
            }),
            ("set-up", &|standing| Some(time(standing.entrant.setup_ns()? as f64))),
            ("expanded", &|standing| {
                let means = means(standing).filter(|means| means.expanded + means.stored > 0.0)?;
                Some(count(means.expanded.round() as u64))
            }),
        ];
        let quality: [Field; 4] = [
            ("promise", &|standing| Some(standing.entrant.promise()?.to_string())),
            ("length", &|standing| Some(figures(standing.entrant.tally.quality.mean_length()?))),
            ("shortest", &|standing| {
                let quality = &standing.entrant.tally.quality;
                share(quality.shortest, quality.rated).filter(|_| quality.rated > 0)
            }),
            ("quality", &|standing| Some(format!("{:.3}", standing.entrant.tally.quality.mean()?))),
        ];
        let peak = |entrant: &EntrantSummary| entrant.profile.as_ref()?.peak_bytes;
        let memory: Field = ("memory", &|standing| Some(ByteSize(peak(standing.entrant)?).to_string()));
        let memory = self.entrants.iter().find_map(peak).map(|_| &memory);
        let checks: Field = ("checks", &|standing| checks(standing.entrant));
        let fields: Vec<_> = speed
            .iter()
            .chain(memory)
            .chain(quality.iter().filter(|_| self.has_quality()))
            .chain([&checks])
            .collect();
        Grid {
            header: fields.iter().map(|&&(name, _)| name.to_owned()).collect(),
            rows: ranking
                .iter()
                .map(|standing| Grid::row(fields.iter().map(|(_, cell)| cell(standing))))
                .collect(),
            notes: self.notes(&ranking),
        }
    }

    fn notes(&self, ranking: &[Standing]) -> Vec<String> {
        let names = |test: fn(&EntrantSummary) -> bool| {
            let names: Vec<_> = self
                .entrants
                .iter()
                .filter(|entrant| test(entrant))
                .map(|entrant| entrant.name.as_str())
                .collect();
            (!names.is_empty()).then(|| names.join(", "))
        };
        let some_unsolved =
            self.entrants.iter().any(|entrant| (1..self.instances).contains(&entrant.tally.solved));
        let unrated = self.entrants.iter().map(|entrant| entrant.tally.quality.unrated()).max().unwrap_or(0);
        let close: Vec<_> = ranking
            .iter()
            .filter(|standing| standing.is_close_to_above)
            .map(|standing| standing.entrant.name.as_str())
            .collect();
        let close = (!close.is_empty())
            .then(|| format!("Not clearly slower than the row above: {}.", close.join(", ")));
        let notes = [
            some_unsolved.then(|| {
                "An algorithm's times and nodes are of the instances that it solved. Its speed is on those that the baseline solved too.".to_owned()
            }),
            (self.unsolvable > 0).then(|| "Unsolvable instances are left out of the times and nodes; by_depth.csv has theirs.".to_owned()),
            self.has_quality().then(|| "Quality is the mean of length over optimal length.".to_owned()),
            (self.has_quality() && unrated > 0).then(|| {
                let unrated = counted(unrated, "solved instance");
                format!("No optimal length is known for {unrated}: add an algorithm that finds shortest paths, or give the dataset a `length` column.")
            }),
            (self.unknown_depths > 0 && unrated == 0).then(|| {
                let unknown = counted(self.unknown_depths, "instance");
                format!("Figures by depth leave out {unknown} whose optimal length is not known, which flatters the greatest depths. `generate --answers` writes the lengths.")
            }),
            names(|entrant| entrant.is_reported && entrant.tally.has_times()).map(|names| {
                format!("Times as their files report them, which are not ranked against measured ones: {names}.")
            }),
            names(|entrant| !entrant.is_reported && entrant.tally.times.count() < entrant.tally.compared).map(|names| {
                format!("Some answers have no time, because start-up could not be kept out of it: {names}.")
            }),
            names(|entrant| entrant.is_timed_by_batch).map(|names| {
                format!("Timed by the process, start-up included, with the time shared equally among its cases: {names}.")
            }),
        ];
        notes.into_iter().chain([close]).flatten().collect()
    }
}

fn interval(standing: &Standing) -> Option<String> {
    match standing.speed? {
        _ if standing.is_baseline => Some("baseline".to_owned()),
        // A large ratio with a very wide interval is better shown than called no difference.
        speed if speed.is_close() && (0.5..2.0).contains(&speed.value) => {
            Some("no clear difference".to_owned())
        }
        speed => Ratio::interval_text(speed),
    }
}

fn checks(entrant: &EntrantSummary) -> Option<String> {
    let tally = &entrant.tally;
    let counts = [
        (tally.failed - tally.blameless, "WRONG"),
        (tally.blameless - tally.disputed, "AT ODDS WITH THE DATASET"),
        (tally.disputed, "DISPUTED"),
        (entrant.profile.iter().flat_map(Profile::faults).count() as u64, "FAILED OUTSIDE THE ROWS"),
        (tally.ok(), "ok"),
        (tally.unconfirmed, "unchecked"),
        (tally.limit, "limit"),
        (tally.gave_up, "gave up"),
        (tally.unsupported, "unsupported"),
    ];
    let parts: Vec<_> = counts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|&(number, what)| format!("{} {what}", count(number)))
        .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
