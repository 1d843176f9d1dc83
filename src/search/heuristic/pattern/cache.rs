//! Large tables on disk. A file is the table's bytes, then a checksum that also covers its name.
//!
//! It is read whole, so nothing that happens to it later can reach a search. The folder may be one that holds
//! the user's own files, so tilebench knows its own by their names, and touches no others.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::Xxh3;

use super::table::Pattern;
use crate::disk;
use crate::progress::Progress;
use crate::puzzle::Size;
use crate::search::kernel::memory::zeroed;

pub const CACHE_VARIABLE: &str = "TILEBENCH_CACHE";
/// Raise this when the layout or the meaning of a table changes.
const VERSION: u32 = 2;
/// Whoever builds a table holds a lock on this file.
const LOCK_FILE: &str = "tilebench.lock";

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

    /// The tables, in the order of their names.
    pub fn files(&self) -> Vec<CachedFile> {
        self.files_named(is_table)
    }

    fn files_named(&self, is_wanted: fn(&str) -> bool) -> Vec<CachedFile> {
        let Ok(entries) = fs::read_dir(&self.folder) else { return Vec::new() };
        let mut files = Vec::new();
        for entry in entries.flatten() {
            if let (Ok(name), Ok(metadata)) = (entry.file_name().into_string(), entry.metadata())
                && is_wanted(&name)
            {
                files.push(CachedFile { name, bytes: metadata.len() });
            }
        }
        files.sort_by(|a, b| a.name.cmp(&b.name));
        files
    }

    pub(super) fn has(&self, pattern: Pattern) -> bool {
        self.folder.join(name(pattern)).is_file()
    }

    pub(super) fn load_or_build(
        &self,
        pattern: Pattern,
        bytes: usize,
        build: impl FnOnce() -> Result<Box<[u8]>>,
        progress: &dyn Progress,
    ) -> Result<Box<[u8]>> {
        let (name, cannot) = (name(pattern), || format!("cannot store a table in {}", self.folder.display()));
        let path = self.folder.join(&name);
        if let Ok(table) = load(&path, &name, bytes) {
            return Ok(table);
        }
        // A second process waits here, and then finds the table that the first has built. Where the
        // file system has no locks both build it, and either file will do.
        let lock = self.open_lock_file().with_context(cannot)?;
        progress.begin("waiting for another process to build a table", 0);
        if lock.lock().is_ok() {
            self.remove_partial_tables();
        }
        load(&path, &name, bytes).or_else(|_| {
            let table = build()?;
            // What a link leads to is someone else's file.
            if path.is_symlink() {
                fs::remove_file(&path).with_context(cannot)?;
            }
            let write = disk::replace(&path, |file| {
                file.write_all(&table)?;
                file.write_all(&checksum(&name, &table))
            });
            write.with_context(cannot).map(|()| table)
        })
    }

    fn open_lock_file(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        File::options().write(true).create(true).truncate(false).open(self.folder.join(LOCK_FILE))
    }

    /// Removes what a killed process has left. Only the holder of the lock knows that nobody is still writing.
    fn remove_partial_tables(&self) {
        for file in self.files_named(is_partial_table) {
            let _ = fs::remove_file(self.folder.join(file.name));
        }
    }
}

/// Such as `v2-4x4-00ff-ff00.pdb`: the version, the size, the group's homes and the blank's region.
fn name(Pattern { size, homes, blank_region }: Pattern) -> String {
    format!("v{VERSION}-{size}-{homes:04x}-{blank_region:04x}.pdb")
}

/// Whether a name is one that [`name`] gives, in this version or another.
fn is_table(name: &str) -> bool {
    let Some(fields) = name.strip_prefix('v').and_then(|rest| rest.strip_suffix(".pdb")) else {
        return false;
    };
    let [version, size, homes, region] = fields.split('-').collect::<Vec<_>>()[..] else { return false };
    let is_cells = |hex| u32::from_str_radix(hex, 16).is_ok();
    version.parse::<u32>().is_ok() && size.parse::<Size>().is_ok() && is_cells(homes) && is_cells(region)
}

/// Whether a name is `.{table}.{random}.partial`, under which [`disk::replace`] writes a table.
fn is_partial_table(name: &str) -> bool {
    let Some(unhidden) = name.strip_prefix('.') else { return false };
    let [extension, _random, table] = unhidden.rsplitn(3, '.').collect::<Vec<_>>()[..] else { return false };
    extension == disk::PARTIAL && is_table(table)
}

fn checksum(name: &str, table: &[u8]) -> [u8; 16] {
    let mut checksum = Xxh3::new();
    checksum.update(name.as_bytes());
    checksum.update(table);
    checksum.digest128().to_le_bytes()
}

fn load(path: &Path, name: &str, bytes: usize) -> io::Result<Box<[u8]>> {
    let (mut file, mut table, mut stored) = (File::open(path)?, zeroed(bytes), Vec::new());
    file.read_exact(&mut table)?;
    file.take(100).read_to_end(&mut stored)?;
    if stored == checksum(name, &table) { Ok(table) } else { Err(io::ErrorKind::InvalidData.into()) }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::super::TableStore;
    use super::*;
    use crate::progress::Silent;

    fn get(folder: &Path, homes: u32, progress: &dyn Progress) -> Box<[u8]> {
        let mut store = TableStore::with_cache(Cache { folder: folder.into() });
        store.table(Pattern::canonical(Size::EIGHT, homes, 0).0, progress).unwrap().entries.bits.clone()
    }

    #[test]
    fn a_damaged_file_is_rebuilt() {
        let folder = tempfile::tempdir().unwrap();
        let [cache, other] = ["new", "other"].map(|name| Cache { folder: folder.path().join(name) });
        let (table, _) = (get(&cache.folder, 0b11110, &Silent), get(&other.folder, 0b11_1100, &Silent));
        let [path, of_another_pattern] =
            [&cache, &other].map(|cache| cache.folder.join(&cache.files()[0].name));
        let (whole, of_another_pattern) = (fs::read(&path).unwrap(), fs::read(of_another_pattern).unwrap());
        assert_eq!(whole[..whole.len() - 16], table[..]);

        let mut altered = whole.clone();
        altered[100] ^= 1;
        for damaged in [&whole[..1000], &altered, &[&whole[..], b"\n"].concat(), &[], &of_another_pattern] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(get(&cache.folder, 0b11110, &Silent), table);
            assert_eq!(fs::read(&path).unwrap(), whole);
        }
    }

    #[test]
    fn only_its_own_files_are_listed_or_removed() {
        let folder = tempfile::tempdir().unwrap();
        let users = ["lock", "thesis.pdf.partial", ".thesis.pdf.a1B2c3.partial", "solver.pdb", "v1-x.pdb"];
        let left_by_a_kill = ".v2-3x3-001e-0001.pdb.a1B2c3.partial";
        for name in users.into_iter().chain([left_by_a_kill]) {
            fs::write(folder.path().join(name), "data").unwrap();
        }
        get(folder.path(), 0b11110, &Silent);
        for name in users {
            assert_eq!(fs::read(folder.path().join(name)).unwrap(), b"data", "{name}");
        }
        assert!(!folder.path().join(left_by_a_kill).exists());
        assert_eq!(Cache { folder: folder.path().into() }.files().len(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_with_a_tables_name_is_not_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, theirs) = (Cache { folder: folder.path().join("cache") }, folder.path().join("theirs"));
        let table = get(&cache.folder, 0b11110, &Silent);
        let path = cache.folder.join(&cache.files()[0].name);
        fs::write(&theirs, "precious").unwrap();
        fs::remove_file(&path).unwrap();
        std::os::unix::fs::symlink(&theirs, &path).unwrap();
        assert_eq!(get(&cache.folder, 0b11110, &Silent), table);
        assert_eq!(fs::read(&theirs).unwrap(), b"precious");
    }

    #[test]
    fn of_two_that_start_at_once_only_one_builds() {
        struct Builds(AtomicUsize);
        impl Progress for Builds {
            fn begin(&self, task: &str, _total: u64) {
                self.0.fetch_add(task.starts_with("building").into(), Ordering::Relaxed);
            }
            fn advance(&self, _steps: u64) {}
        }
        let (folder, builds) = (tempfile::tempdir().unwrap(), Builds(0.into()));
        let get = || get(folder.path(), 0b111_1110, &builds);
        std::thread::scope(|scope| {
            let other = scope.spawn(get);
            assert_eq!(get(), other.join().unwrap());
        });
        assert_eq!(builds.0.into_inner(), 1);
    }
}
