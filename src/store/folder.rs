//! A run's folder, which has one writer at a time and is never overwritten.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::manifest::MANIFEST;
use super::row::{RESULTS, columns, header};
use super::{FORMAT, Manifest, Row, RowWriter, Rows};
use crate::dataset::Record;
use crate::disk;

/// Attempts that have no row yet. It is there only while a run is unfinished.
const CHECKPOINT: &str = "checkpoint.json";

pub struct Folder {
    pub path: PathBuf,
    /// Locked for as long as this lives. The system lets go of the lock however the process ends.
    results: File,
    /// What the claim has made, and so may take back.
    made_directory: bool,
    is_new: bool,
}

impl Folder {
    /// Makes a folder under `parent` whose name is the time, and that nobody else has.
    pub fn fresh(parent: &Path, prefix: &str) -> Result<PathBuf> {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let name = format!("{prefix}{}", now.replace([':', 'Z'], "").replace('T', "-"));
        let create = || {
            fs::create_dir_all(parent)?;
            let mut path = parent.join(&name);
            for number in 2.. {
                match fs::create_dir(&path) {
                    Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                        path = parent.join(format!("{name}-{number}"));
                    }
                    result => return result.map(|()| path),
                }
            }
            unreachable!("some number is free")
        };
        create().with_context(|| format!("cannot make a folder in {}", parent.display()))
    }

    pub fn holds_run(path: &Path) -> bool {
        path.join(MANIFEST).exists() || path.join(RESULTS).metadata().is_ok_and(|file| file.len() > 0)
    }

    /// Takes a folder for a new run or, if `resume`, for the run that may be in it.
    pub fn claim(path: &Path, resume: bool) -> Result<Self> {
        let shown = path.display();
        let has = |name: &&str| path.join(name).symlink_metadata().is_ok();
        let (made_directory, had_results) = (!path.exists(), has(&RESULTS));
        if !had_results && let Some(name) = [MANIFEST, CHECKPOINT].into_iter().find(has) {
            bail!("{shown} already holds a {name}, which would be overwritten: choose another --out");
        }
        let open = || {
            fs::create_dir_all(path)?;
            File::options().read(true).write(true).create(true).truncate(false).open(path.join(RESULTS))
        };
        let results = open().with_context(|| format!("cannot write to {shown}"))?;
        let is_unused = match results.try_lock() {
            Ok(()) => results.metadata()?.len() == 0,
            Err(TryLockError::WouldBlock) => bail!("another run is writing to {shown}"),
            // Some clusters' file systems have no locks. There an empty file may be a run that has just begun.
            Err(TryLockError::Error(_)) => !had_results || (resume && results.metadata()?.len() == 0),
        };
        let is_new = is_unused && !has(&MANIFEST);
        if !is_new && !resume {
            let unfinished = Manifest::load(path).ok().filter(|run| !run.finished);
            let remedy = unfinished.map_or("remove it", |run| run.remedy());
            bail!("{shown} already holds a run: choose another --out, or {remedy}");
        }
        ensure!(is_new || has(&MANIFEST), "{shown} has no {MANIFEST}, so its run cannot be resumed");
        Ok(Self { path: path.to_owned(), results, made_directory, is_new })
    }

    /// Takes back a claim that has come to nothing.
    pub fn remove_if_unused(self) {
        let has_rows =
            self.results.metadata().map_or(true, |file| file.len() > header(columns(FORMAT)).len() as u64);
        if !has_rows && !self.path.join(CHECKPOINT).exists() {
            self.discard();
        }
    }

    /// Removes the run, if it was begun with this claim. A folder that was there before stays.
    pub fn discard(self) {
        let Self { path, results, made_directory, is_new } = self;
        drop(results);
        if is_new {
            [MANIFEST, RESULTS].into_iter().for_each(|name| drop(fs::remove_file(path.join(name))));
        }
        if made_directory {
            let _ = fs::remove_dir(path);
        }
    }

    /// The rows so far. Where locks are mandatory, no other handle could read them.
    fn reopen(&self) -> Result<File> {
        let mut file = self.results.try_clone()?;
        file.rewind()?;
        Ok(file)
    }

    /// Goes on after the last instance that has all its rows, and returns how many there are. They must be
    /// the first of `records`, which is left at the next. `keep` hears of the rows of each.
    pub fn continue_rows(
        &mut self,
        run: &Manifest,
        records: &mut impl Iterator<Item = Result<Record>>,
        mut keep: impl FnMut(&[Row]),
    ) -> Result<u64> {
        let shown = self.path.join(RESULTS);
        // A resume that was cut short may have brought the rows to today's format, and not yet the manifest.
        let headers = [FORMAT, run.format_version].map(|version| header(columns(version)));
        let mut file = BufReader::with_capacity(1 << 16, self.reopen()?);
        let (mut line, mut lines, mut bytes, mut kept) = (Vec::new(), 0, 0, 0);
        // No cell holds a line end. After a crash, a file may end in half a line, or in zeros.
        while file.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") && !line.contains(&0) {
            let is_as_written = lines > 0
                || headers.iter().any(|header| line.trim_ascii_end().ends_with(header.trim_end().as_bytes()));
            ensure!(is_as_written, "cannot resume, because the columns of {} have changed", shown.display());
            bytes += line.len() as u64;
            kept = if lines % run.entrants.len() == 0 { bytes } else { kept };
            lines += 1;
            line.clear();
        }

        let mut done = 0;
        if kept > 0 {
            let input = crate::dataset::read::decoded(self.reopen()?.take(kept));
            let mut rows = Rows::new(Box::new(input), &self.path, Some(run))?;
            while let Some(group) = rows.next()? {
                let is_its = |record: Record| {
                    record.id.as_str() == group[0].id() && Some(record.instance) == group[0].instance()
                };
                ensure!(
                    group.len() == run.entrants.len() && records.next().transpose()?.is_some_and(is_its),
                    "cannot resume, because line {} of {} is not the dataset's instance: remove the lines from there on",
                    group[0].line(),
                    shown.display()
                );
                keep(group);
                done += 1;
            }
        }
        self.results.set_len(kept)?;
        self.results.seek(SeekFrom::Start(kept))?;
        self.append(if kept == 0 { headers[0].as_bytes() } else { &[] })?;
        Ok(done)
    }

    /// Writes the rows again with today's columns, if the run's format has others.
    pub fn migrate_rows(&mut self, run: &Manifest) -> Result<()> {
        if columns(run.format_version) == columns(FORMAT) {
            return Ok(());
        }
        let input = crate::dataset::read::decoded(self.reopen()?);
        let mut rows = Rows::new(Box::new(input), &self.path, Some(run))?;
        disk::replace(&self.path.join(RESULTS), |file| {
            let mut file = BufWriter::new(file);
            file.write_all(header(columns(FORMAT)).as_bytes())?;
            while let Some(group) = rows.next().map_err(io::Error::other)? {
                let mut block = RowWriter::new();
                group.iter().for_each(|row| block.copy(row.dataset(), row));
                file.write_all(&block.into_bytes())?;
            }
            file.flush()
        })?;
        // The lock was on the old file.
        *self = Self::claim(&self.path, true)?;
        self.results.seek(SeekFrom::End(0))?;
        Ok(())
    }

    pub fn append(&mut self, rows: &[u8]) -> Result<()> {
        self.results.write_all(rows).with_context(|| self.cannot_write())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.join(RESULTS).display())
    }

    /// Saves the manifest, once the rows that it speaks of are safe.
    pub fn save(&self, run: &Manifest) -> Result<()> {
        self.results.sync_data().with_context(|| self.cannot_write())?;
        run.save(&self.path)?;
        if run.finished {
            let _ = fs::remove_file(self.path.join(CHECKPOINT));
        }
        Ok(())
    }

    pub fn save_checkpoint(&self, attempts: &impl Serialize) -> Result<()> {
        self.results.sync_data().with_context(|| self.cannot_write())?;
        disk::write(&self.path.join(CHECKPOINT), &serde_json::to_vec(attempts)?)
    }

    /// A checkpoint that cannot be read costs only the time to attempt its instances again.
    pub fn checkpoint<T: DeserializeOwned + Default>(&self) -> T {
        fs::read(self.path.join(CHECKPOINT))
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok())
            .unwrap_or_default()
    }
}
