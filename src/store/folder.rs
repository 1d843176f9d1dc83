//! A run's folder, which has one writer at a time and is never overwritten.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};

use super::manifest::MANIFEST;
use super::rows::{HEADER, RESULTS};

/// The files that a run replaces without asking, once it has the folder.
const REPORTS: [&str; 4] = ["summary.csv", "by_depth.csv", "summary.md", "report.html"];

pub struct Folder {
    pub path: PathBuf,
    /// Locked for as long as this lives. The system lets go of the lock however the process ends.
    results: File,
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

    /// Takes a folder for a new run or, if `resume`, for the run that may be in it.
    pub fn claim(path: &Path, resume: bool) -> Result<Self> {
        let shown = path.display();
        let has = |name: &&str| path.join(name).symlink_metadata().is_ok();
        if !has(&RESULTS)
            && let Some(name) = REPORTS.into_iter().chain([MANIFEST]).find(has)
        {
            bail!("{shown} already holds a {name}, which would be overwritten: choose another --out");
        }
        let open = || {
            fs::create_dir_all(path)?;
            File::options().read(true).write(true).create(true).truncate(false).open(path.join(RESULTS))
        };
        let results = open().with_context(|| format!("cannot write to {shown}"))?;
        match results.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another run is writing to {shown}"),
            result => result.with_context(|| format!("cannot lock {shown}"))?,
        }
        let is_new = results.metadata()?.len() == 0 && !has(&MANIFEST);
        ensure!(
            is_new || resume,
            "{shown} already holds a run: choose another --out, or finish that run with --resume"
        );
        ensure!(is_new || has(&MANIFEST), "{shown} has no {MANIFEST}, so its run cannot be resumed");
        Ok(Self { path: path.to_owned(), results })
    }

    /// Takes back a claim on which no run was begun. A folder with anything else in it stays.
    pub fn remove_if_unused(path: &Path) {
        let results = path.join(RESULTS);
        if !path.join(MANIFEST).exists() && results.metadata().is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(results).and_then(|()| fs::remove_dir(path));
        }
    }

    /// The rows so far. Where locks are mandatory, no other handle could read them.
    pub fn results(&self) -> Result<File> {
        let mut file = self.results.try_clone()?;
        file.rewind()?;
        Ok(file)
    }

    /// Cuts the rows off after `len` bytes, and goes on from there.
    pub fn keep(&mut self, len: u64) -> Result<()> {
        self.results.set_len(len)?;
        self.results.seek(SeekFrom::Start(len))?;
        if len == 0 { self.append(format!("{}\n", HEADER.join(",")).as_bytes()) } else { Ok(()) }
    }

    pub fn append(&mut self, rows: &[u8]) -> Result<()> {
        self.results
            .write_all(rows)
            .with_context(|| format!("cannot write {}", self.path.join(RESULTS).display()))
    }
}

/// Replaces a file so that a reader, or a crash, finds the old one or the new one whole.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    let written = fs::write(&partial, contents).and_then(|()| fs::rename(&partial, path));
    written
        .inspect_err(|_| drop(fs::remove_file(&partial)))
        .with_context(|| format!("cannot write {}", path.display()))
}
