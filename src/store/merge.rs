//! Putting the shards of a run together.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{FORMAT, Folder, Manifest, RowWriter, Rows, Shard};

/// Writes into `out` the run that `folders` are the shards of, with its rows in the dataset's order.
pub fn merge(folders: &[PathBuf], out: &Path) -> Result<()> {
    let shards = whole_set(folders)?;
    let mut merged = Manifest { shard: None, finished: false, ..shards[0].1.clone() };
    shards[1..].iter().for_each(|(_, shard)| merged.absorb(shard));
    merged.format_version = FORMAT;
    merged.merged_shards = merged.merged_shards.or((shards.len() > 1).then_some(shards.len() as u64));

    // Checked before anything is written, so that a refusal leaves no half of a run behind.
    deal_back(&shards, &merged, |_| Ok(()))?;
    let mut folder = Folder::claim(out, false)?;
    folder.continue_rows(&merged, &mut std::iter::empty())?;
    folder.save(&merged)?;
    deal_back(&shards, &merged, |rows| folder.append(&rows.into_bytes()))?;
    folder.save(&Manifest { finished: true, ..merged })
}

/// The shards in order, if each is there once and all belong together.
fn whole_set(folders: &[PathBuf]) -> Result<Vec<(&Path, Manifest)>> {
    let mut shards = folders
        .iter()
        .map(|folder| Ok((folder.as_path(), Manifest::load(folder)?)))
        .collect::<Result<Vec<_>>>()?;
    let place = |manifest: &Manifest| manifest.shard.unwrap_or(Shard::WHOLE);
    shards.sort_by_key(|(_, manifest)| place(manifest).number);
    let (first, count) = (&shards[0], place(&shards[0].1).count);
    for (folder, manifest) in &shards {
        let other_count = (place(manifest).count != count).then_some("the numbers of shards");
        if let Some(what) = first.1.mismatch(manifest).or(other_count) {
            bail!("{} and {} are not shards of one run: {what} differ", first.0.display(), folder.display());
        }
        ensure!(manifest.finished, "{} is unfinished: finish it with --resume", folder.display());
    }
    if let Some([a, b]) = shards.array_windows().find(|[a, b]| place(&a.1) == place(&b.1)) {
        bail!("shard {} is repeated: it is in {} and in {}", place(&a.1), a.0.display(), b.0.display());
    }
    if let Some(number) = (1..=count)
        .find(|&number| shards.get(number as usize - 1).is_none_or(|shard| place(&shard.1).number != number))
    {
        bail!("shard {} is missing", Shard { number, count });
    }
    Ok(shards)
}

/// Takes an instance from each shard in turn, as they were dealt out.
fn deal_back(
    shards: &[(&Path, Manifest)],
    run: &Manifest,
    mut sink: impl FnMut(RowWriter) -> Result<()>,
) -> Result<()> {
    let mut readers =
        shards.iter().map(|(folder, shard)| Rows::open(folder, Some(shard))).collect::<Result<Vec<_>>>()?;
    let mut block = RowWriter::new(FORMAT);
    // One more round, in which every shard must have ended.
    for (instance, turn) in (0..run.instances() + shards.len() as u64).zip((0..shards.len()).cycle()) {
        let group = readers[turn].next()?.unwrap_or_default();
        let due = if instance < run.instances() { run.entrants.len() } else { 0 };
        ensure!(
            group.len() == due,
            "{} does not have the rows that its run.json says",
            shards[turn].0.display()
        );
        group.iter().for_each(|row| block.copy(row));
        if instance % 1024 == 0 {
            sink(std::mem::replace(&mut block, RowWriter::new(FORMAT)))?;
        }
    }
    sink(block)
}
