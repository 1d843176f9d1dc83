//! Large tables on disk. A file is the table's bytes, then a checksum that also covers its name.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memmap2::Mmap;
use xxhash_rust::xxh3::Xxh3;

use super::build;
use super::layout::Pattern;
use crate::disk;
use crate::progress::Progress;

pub const CACHE_VARIABLE: &str = "TILEBENCH_CACHE";
/// Raise this when the layout or the meaning of a table changes.
const VERSION: u32 = 1;
const EXTENSION: &str = "pdb";

pub struct Cache {
    pub folder: PathBuf,
}

pub struct CachedFile {
    pub name: String,
    pub bytes: u64,
}

impl Cache {
    /// The cache in `folder`, or else in the user's cache folder.
    pub fn new(folder: Option<PathBuf>) -> Result<Self> {
        let folder = folder.or_else(|| Some(dirs::cache_dir()?.join("tilebench")));
        Ok(Self { folder: folder.context("this user has no cache folder: give one with --cache-dir")? })
    }

    fn entries(&self, extension: &str) -> impl Iterator<Item = fs::DirEntry> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.filter(move |entry| entry.path().extension().is_some_and(|end| end == extension))
    }

    pub fn files(&self) -> Vec<CachedFile> {
        let describe = |entry: fs::DirEntry| {
            Some(CachedFile {
                name: entry.file_name().display().to_string(),
                bytes: entry.metadata().ok()?.len(),
            })
        };
        let mut files: Vec<_> = self.entries(EXTENSION).filter_map(describe).collect();
        files.sort_by(|a, b| a.name.cmp(&b.name));
        files
    }

    pub(super) fn load_or_build(&self, pattern: Pattern, progress: &dyn Progress) -> Result<Mmap> {
        let Pattern { size, homes, blank_region } = pattern;
        let name = format!("v{VERSION}-{size}-{homes:04x}-{blank_region:04x}.{EXTENSION}");
        let path = self.folder.join(&name);
        let load = || load(&path, &name, pattern.entries());
        let build = || -> Result<_> {
            // A second process waits here, and then finds the table that the first has built. Where the
            // file system has no locks both build it, and either file will do.
            fs::create_dir_all(&self.folder)?;
            let lock = File::create(self.folder.join("lock"))?;
            progress.begin("waiting for another process to build a table", 0);
            if lock.lock().is_ok() {
                // Left by a process that was killed.
                self.entries(disk::PARTIAL).for_each(|entry| drop(fs::remove_file(entry.path())));
            }
            if let Ok(table) = load() {
                return Ok(table);
            }
            let table = build::table(pattern, progress)?;
            disk::replace(&path, |file| {
                file.write_all(&table)?;
                file.write_all(&checksum(&name, &table))
            })?;
            Ok(load()?)
        };
        load()
            .or_else(|_| build())
            .with_context(|| format!("cannot store a table in {}", self.folder.display()))
    }
}

fn checksum(name: &str, table: &[u8]) -> [u8; 16] {
    let mut checksum = Xxh3::new();
    checksum.update(name.as_bytes());
    checksum.update(table);
    checksum.digest128().to_le_bytes()
}

#[expect(unsafe_code, reason = "docs/performance.md measures what it gains")]
fn load(path: &Path, name: &str, entries: usize) -> io::Result<Mmap> {
    // SAFETY: a mapped file must not change. Tilebench never writes to a table's file: it renames a
    // new one over it, which leaves the old one whole for those who have it mapped.
    let file = unsafe { Mmap::map(&File::open(path)?)? };
    match file.split_at_checked(entries) {
        Some((table, stored)) if stored == checksum(name, table) => Ok(file),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::progress::Silent;
    use crate::puzzle::Size;

    fn pattern(homes: u16) -> Pattern {
        Pattern::new(Size::EIGHT, homes, 0)
    }

    #[test]
    fn a_damaged_file_is_rebuilt() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().join("new") };
        cache.load_or_build(pattern(0b11110), &Silent).unwrap();
        let path = cache.folder.join(&cache.files()[0].name);
        let whole = fs::read(&path).unwrap();
        assert_eq!(whole.len(), 9 * 8 * 7 * 6 + 16);

        cache.load_or_build(pattern(0b11_1100), &Silent).unwrap();
        let of_another_pattern = fs::read(cache.folder.join(&cache.files()[1].name)).unwrap();
        let mut altered = whole.clone();
        altered[100] ^= 1;
        for damaged in [&whole[..1000], &altered, &[&whole[..], b"\n"].concat(), &[], &of_another_pattern] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(cache.load_or_build(pattern(0b11110), &Silent).unwrap()[..], whole);
            assert_eq!(fs::read(&path).unwrap(), whole);
        }
    }

    #[test]
    fn of_two_that_start_at_once_only_one_builds() {
        struct Builds(std::sync::atomic::AtomicUsize);
        impl Progress for Builds {
            fn begin(&self, task: &str, _total: u64) {
                self.0.fetch_add(task.starts_with("building").into(), std::sync::atomic::Ordering::Relaxed);
            }
            fn advance(&self, _steps: u64) {}
        }
        let (folder, builds) = (tempfile::tempdir().unwrap(), Builds(0.into()));
        let get =
            || Cache { folder: folder.path().into() }.load_or_build(pattern(0b111_1110), &builds).unwrap();
        std::thread::scope(|scope| {
            let other = scope.spawn(get);
            assert_eq!(get()[..], other.join().unwrap()[..]);
        });
        assert_eq!(builds.0.into_inner(), 1);
    }
}
