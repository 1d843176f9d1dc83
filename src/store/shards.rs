//! The folders of all the shards of a run, read as one. A run without shards is its only shard.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{Manifest, Row, Rows, Shard};

struct Stored<'a> {
    folder: &'a Path,
    run: Manifest,
}

impl Stored<'_> {
    fn shard(&self) -> Shard {
        self.run.shard.unwrap_or(Shard::WHOLE)
    }
}

/// In the order of their numbers.
pub struct Shards<'a>(Vec<Stored<'a>>);

impl<'a> Shards<'a> {
    /// The runs that some folders hold, in the order in which they are first named. Each must be whole.
    pub fn of(folders: &'a [PathBuf]) -> Result<Vec<Self>> {
        let mut runs: Vec<Self> = Vec::new();
        for folder in folders {
            let stored = Stored { folder, run: Manifest::load(folder)? };
            ensure!(stored.run.finished, "{} is unfinished: {}", folder.display(), stored.run.remedy());
            match runs.iter_mut().find(|shards| shards.0[0].run.names() == stored.run.names()) {
                Some(shards) => shards.0.push(stored),
                None => runs.push(Self(vec![stored])),
            }
        }
        runs.iter_mut().for_each(|shards| shards.0.sort_by_key(|stored| stored.shard().number));
        runs.iter().try_for_each(Self::check_whole)?;
        Ok(runs)
    }

    fn check_whole(&self) -> Result<()> {
        let (first, count) = (&self.0[0], self.0[0].shard().count);
        for other in &self.0 {
            let other_count = (other.shard().count != count).then_some("the numbers of shards");
            if let Some(what) = first.run.mismatch(&other.run).or(other_count) {
                let [first, other] = [first, other].map(|stored| stored.folder.display());
                bail!(
                    "{first} and {other} have the same algorithms, but are not shards of one run: {what} differ"
                );
            }
        }
        if let Some([a, b]) = self.0.array_windows().find(|[a, b]| a.shard() == b.shard()) {
            let (shard, [a, b]) = (a.shard(), [a, b].map(|stored| stored.folder.display()));
            ensure!(
                count > 1,
                "{a} and {b} have the same algorithms: `compare` shows what differs between them"
            );
            bail!("shard {shard} is repeated: it is in {a} and in {b}");
        }
        let has = |number: u64| {
            self.0.get(number as usize - 1).is_some_and(|stored| stored.shard().number == number)
        };
        if let Some(number) = (1..=count).find(|&number| !has(number)) {
            bail!("shard {} is missing from the run of {}", Shard { number, count }, first.run.names());
        }
        Ok(())
    }

    /// The folder to call the run by.
    pub fn folder(&self) -> &Path {
        self.0[0].folder
    }

    /// That of the whole run.
    pub fn manifest(&self) -> Manifest {
        let mut whole = Manifest { shard: None, ..self.0[0].run.clone() };
        self.0[1..].iter().for_each(|stored| whole.absorb(&stored.run));
        whole.merged_shards = whole.merged_shards.or((self.0.len() > 1).then_some(self.0.len() as u64));
        whole
    }

    pub fn rows(&self) -> Result<DealtBack<'_>> {
        let rows = self.0.iter().map(|stored| Rows::open(stored.folder, Some(&stored.run)));
        Ok(DealtBack { shards: &self.0, rows: rows.collect::<Result<_>>()?, turn: 0 })
    }
}

/// Takes an instance from each shard in turn, as they were dealt out.
pub struct DealtBack<'a> {
    shards: &'a [Stored<'a>],
    rows: Vec<Rows<'a>>,
    turn: usize,
}

impl DealtBack<'_> {
    /// The rows of the next instance, in the order of the entrants.
    pub fn next(&mut self) -> Result<&[Row]> {
        let (turn, stored) = (self.turn, &self.shards[self.turn]);
        self.turn = (turn + 1) % self.shards.len();
        let names = stored.run.entrants.iter().map(|entrant| entrant.name.as_str());
        let group = self.rows[turn].next()?.filter(|group| group.iter().map(Row::entrant).eq(names));
        group.ok_or_else(|| not_as_said(stored))
    }

    pub fn check_ended(&mut self) -> Result<()> {
        for (rows, stored) in self.rows.iter_mut().zip(self.shards) {
            ensure!(rows.next()?.is_none(), not_as_said(stored));
        }
        Ok(())
    }
}

fn not_as_said(stored: &Stored) -> anyhow::Error {
    anyhow::anyhow!("{} does not have the rows that its run.json says", stored.folder.display())
}
