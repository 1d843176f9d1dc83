//! Finding the rows of two runs that are about the same instance and entrant.

use std::collections::{HashMap, VecDeque};

use anyhow::{Result, ensure};

use crate::dataset::Label;
use crate::store::{Manifest, Row, Rows};

/// Each dataset's name in the old run and in the new. Datasets are known by their contents, so files may be renamed.
pub fn datasets(old: &Manifest, new: &Manifest) -> Result<Vec<[Label; 2]>> {
    let mut unmatched: Vec<_> = new.datasets.iter().collect();
    let mut names = Vec::new();
    for dataset in &old.datasets {
        if let Some(twin) = unmatched.iter().position(|other| other.digest == dataset.digest) {
            names.push([dataset.name.clone(), unmatched.remove(twin).name.clone()]);
        }
    }
    let list = |run: &Manifest| {
        let described = run.datasets.iter().map(|dataset| {
            format!("{} ({} instances, digest {:.8})", dataset.name, dataset.instances, dataset.digest)
        });
        described.collect::<Vec<_>>().join(", ")
    };
    ensure!(
        unmatched.is_empty() && names.len() == old.datasets.len(),
        "the runs are on different datasets: {} and {}",
        list(old),
        list(new)
    );
    Ok(names)
}

/// Calls `visit` with the old and the new row of each instance and entrant, either of which may be missing.
///
/// Both files are read side by side. Memory is used only for rows that are out of step.
pub fn rows(
    [mut old_rows, mut new_rows]: [Rows; 2],
    datasets: &[[Label; 2]],
    mut visit: impl FnMut(Option<&Row>, Option<&Row>),
) -> Result<()> {
    let mut pair = |old: &[Row], new: &[Row]| {
        let twin = |row: &Row, rows: &[Row]| rows.iter().position(|other| other.entrant() == row.entrant());
        old.iter().for_each(|row| visit(Some(row), twin(row, new).map(|place| &new[place])));
        new.iter().filter(|row| twin(row, old).is_none()).for_each(|row| visit(None, Some(row)));
    };
    let dataset =
        |side: usize, row: &Row| datasets.iter().position(|names| names[side].as_str() == row.dataset());
    let mut waiting: [HashMap<_, VecDeque<Vec<Row>>>; 2] = Default::default();
    loop {
        let groups = match [old_rows.next()?, new_rows.next()?] {
            [None, None] => break,
            [Some(old), Some(new)]
                if old[0].key() == new[0].key() && dataset(0, &old[0]) == dataset(1, &new[0]) =>
            {
                pair(old, new);
                continue;
            }
            groups => groups,
        };
        for (side, group) in groups.into_iter().enumerate().filter_map(|(side, group)| Some((side, group?))) {
            let key = (dataset(side, &group[0]), group[0].key().map(str::to_owned));
            match waiting[1 - side].get_mut(&key).and_then(VecDeque::pop_front) {
                Some(new) if side == 0 => pair(group, &new),
                Some(old) => pair(&old, group),
                None => waiting[side].entry(key.clone()).or_default().push_back(group.to_vec()),
            }
            if waiting[1 - side].get(&key).is_some_and(VecDeque::is_empty) {
                waiting[1 - side].remove(&key);
            }
        }
    }
    let [old, new] = waiting.map(|waiting| {
        let mut groups: Vec<_> = waiting.into_values().flatten().collect();
        groups.sort_by_key(|group| group[0].line());
        groups
    });
    old.iter().for_each(|group| pair(group, &[]));
    new.iter().for_each(|group| pair(&[], group));
    Ok(())
}
