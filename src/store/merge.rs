//! Making one run of several folders: the shards of a run, or runs of different entrants on the same instances.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::join::Join;
use super::shards::{DealtBack, Shards};
use super::{FORMAT, Folder, Manifest, RowWriter};

pub fn merge(folders: &[PathBuf], out: &Path) -> Result<()> {
    let runs = Shards::of(folders)?;
    let join = Join::new(&runs)?;
    let merged = Manifest { format_version: FORMAT, finished: false, ..join.manifest.clone() };
    let mut folder = Folder::claim(out, false)?;
    let write = || {
        folder.continue_rows(&merged, &mut std::iter::empty(), |_| ())?;
        folder.save(&merged)?;
        copy_rows(&runs, &join, &mut folder)?;
        folder.save(&Manifest { finished: true, ..merged })
    };
    write().inspect_err(|_| folder.discard())
}

fn copy_rows(runs: &[Shards], join: &Join, folder: &mut Folder) -> Result<()> {
    let mut readers = runs.iter().map(Shards::rows).collect::<Result<Vec<_>>>()?;
    let mut block = RowWriter::new();
    for instance in 0..join.manifest.instances() {
        let groups = readers.iter_mut().map(DealtBack::next).collect::<Result<Vec<_>>>()?;
        for (run, group) in runs.iter().zip(&groups) {
            let [first, other] = [&runs[0], run].map(|run| run.folder().display());
            ensure!(
                group[0].key() == groups[0][0].key(),
                "the rows of {first} and {other} are not in the same order"
            );
        }
        join.rows(&groups)?.iter().for_each(|row| block.copy(groups[0][0].dataset(), row));
        if instance % 1024 == 0 {
            folder.append(&std::mem::replace(&mut block, RowWriter::new()).into_bytes())?;
        }
    }
    readers.iter_mut().try_for_each(DealtBack::check_ended)?;
    folder.append(&block.into_bytes())
}
