//! Runs of different entrants on the same instances, as one run. Their answers check each other as if they had
//! been given together. Their times stay those of different runs, and the run says so.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};

use super::row::RESULTS;
use super::shards::Shards;
use super::{Manifest, Profile, Row};
use crate::check::{Evidence, Outcome, Source, Statement, Verdict, Witness};
use crate::dataset::{Label, Record};

pub struct Join {
    pub manifest: Manifest,
    /// By run, then entrant: whether its rows are taken. Of two with one name, the later is.
    taken: Vec<Vec<bool>>,
    sources: Vec<Source>,
}

impl Join {
    pub fn new(runs: &[Shards]) -> Result<Self> {
        let manifests: Vec<_> = runs.iter().map(Shards::manifest).collect();
        let (mut taken, mut origins) = (Vec::new(), Vec::new());
        for (place, (shards, run)) in runs.iter().zip(&manifests).enumerate() {
            let later = || runs.iter().zip(&manifests).skip(place + 1);
            for (other_shards, other) in later() {
                let [a, b] = [shards, other_shards].map(|shards| shards.folder().display());
                check_fit(run, other).with_context(|| format!("{a} and {b} cannot be joined"))?;
            }
            let is_taken = |name: &Label| later().all(|(_, other)| other.entrant(name.as_str()).is_none());
            taken.push(run.entrants.iter().map(|entrant| is_taken(&entrant.name)).collect());
            for mut origin in run.origins().iter().cloned() {
                let replaced = origin.entrants.extract_if(.., |entrant| !is_taken(&entrant.name));
                for entrant in replaced.collect::<Vec<_>>() {
                    origin.warn(&format!(
                        "{} was in several runs, and its rows are those of the last that was named",
                        entrant.name
                    ));
                }
                origins.push(origin);
            }
            let adds_any = run.entrants.iter().any(|entrant| is_taken(&entrant.name));
            ensure!(
                adds_any,
                "{} adds nothing: the folders after it have all its algorithms",
                shards.folder().display()
            );
        }
        origins.retain(|origin| !origin.entrants.is_empty());
        let entrants: Vec<_> = origins.iter().flat_map(|origin| origin.entrants.clone()).collect();
        let source = |entrant: &Profile| Source {
            witness: entrant.built_in.then_some(Witness::Algorithm),
            ..Source::under_test(entrant.name.as_str(), entrant.promise)
        };
        let sources = entrants.iter().map(source).collect();
        let manifest = match &manifests[..] {
            [only] => only.clone(),
            _ => Manifest { entrants, warnings: Vec::new(), joined: origins, ..manifests[0].clone() },
        };
        Ok(Self { manifest, taken, sources })
    }

    /// One instance's rows, from its rows in each run.
    pub fn rows<'a>(&self, groups: &[&'a [Row]]) -> Result<Cow<'a, [Row]>> {
        if let &[only] = groups {
            return Ok(only.into());
        }
        let mut rows = Vec::new();
        for (group, taken) in groups.iter().zip(&self.taken) {
            // It may rest on an entrant that is gone. What the table and the dataset say is in the last run too.
            let optimal = group[0].optimal.filter(|_| !taken.contains(&false));
            let kept = group.iter().zip(taken).filter(|&(_, &is_taken)| is_taken);
            rows.extend(kept.map(|(row, _)| Row { optimal, ..row.clone() }));
        }
        self.end_old_disputes(&mut rows);
        self.cross_check(&mut rows).with_context(|| {
            format!("a {RESULTS} is not as its run wrote it, at id {}", groups[0][0].id())
        })?;
        Ok(rows.into())
    }

    /// Before format 3, a program could dispute a length. One that stands undisputed in another run is not
    /// disputed by the dataset, so the cross-check can settle it.
    fn end_old_disputes(&self, rows: &mut [Row]) {
        for place in 0..rows.len() {
            let upholds = |(other, source): (&Row, &Source)| {
                source.promise.is_optimal() && !other.verdict.fails() && other.length == rows[place].length
            };
            if rows[place].verdict == Verdict::Disputed && rows.iter().zip(&self.sources).any(upholds) {
                rows[place].verdict = Verdict::Unchecked;
            }
        }
    }

    /// Each row has been held against the table and the dataset already. Now it meets the other runs' answers.
    fn cross_check(&self, rows: &mut [Row]) -> Result<()> {
        let instance = rows[0].instance().context("its boards cannot be read")?;
        let record = Record { id: Label::default(), instance, expected: None };
        let claims = rows.iter().map(|row| if row.is_right() { row.claim() } else { Ok(None) });
        let claims = claims.collect::<Result<Vec<_>>>()?;
        let statements = self.sources.iter().zip(&claims);
        let statements =
            statements.filter_map(|(source, claim)| Some(Statement { source, claim: claim.as_ref()? }));
        let evidence = Evidence::new(&record, statements);
        for ((row, source), claim) in rows.iter_mut().zip(&self.sources).zip(claims.clone()) {
            if let Some(claim) = claim {
                row.verdict = row.verdict.and(evidence.verdict(source, &Outcome::Answer(claim)));
            }
        }
        let stands = |&optimal: &u64| {
            let refutes = |row: &Row| row.is_solved() && row.length < Some(optimal);
            !rows.iter().any(|row| refutes(row) || row.verdict == Verdict::Disputed)
        };
        let optimal =
            rows.iter().filter_map(|row| row.optimal).chain(evidence.optimal()).min().filter(stands);
        rows.iter_mut().for_each(|row| row.optimal = optimal);
        Ok(())
    }
}

fn check_fit(run: &Manifest, other: &Manifest) -> Result<()> {
    let pairs = || run.datasets.iter().zip(&other.datasets);
    ensure!(
        run.datasets.len() == other.datasets.len() && pairs().all(|(a, b)| a.digest == b.digest),
        "they are on different datasets"
    );
    ensure!(
        pairs().all(|(a, b)| a.answers_digest == b.answers_digest),
        "their datasets have different expected answers"
    );
    for entrant in &run.entrants {
        let is_another =
            other.entrant(entrant.name.as_str()).is_some_and(|twin| twin.program != entrant.program);
        ensure!(!is_another, "each has another command under the name {}", entrant.name);
    }
    Ok(())
}

/// What to keep in mind when the times of these runs are compared, and then their own warnings.
pub fn warnings(runs: &[Manifest]) -> Vec<Label> {
    let differ = |by: fn(&Manifest, &Manifest) -> bool| runs.iter().any(|run| by(run, &runs[0]));
    let differences = [
        (differ(|a, b| a.machine.cpu != b.machine.cpu), "processors"),
        (differ(|a, b| a.threads != b.threads), "numbers of threads"),
        (differ(|a, b| a.repeats != b.repeats), "repeats"),
        (differ(|a, b| a.limits != b.limits), "limits"),
        (differ(|a, b| !a.is_same_version(b)), "versions of tilebench"),
    ];
    let each: Vec<_> = runs.iter().map(|run| format!("{} at {}", run.names(), run.started)).collect();
    let apart = format!(
        "the times are from different runs, between which the machine's speed may have changed: {}",
        each.join("; ")
    );
    let unlike = differences.into_iter().filter(|&(differs, _)| differs);
    let mut warnings = vec![Label::from(apart)];
    warnings.extend(unlike.map(|(_, what)| Label::from(format!("those runs had different {what}"))));
    for warning in runs.iter().flat_map(Manifest::all_warnings) {
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    warnings
}
