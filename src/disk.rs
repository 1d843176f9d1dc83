//! Replacing files so that nobody ever finds half of one.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};

use crate::sync::lock;

/// The extension of a file that is still being written.
pub const PARTIAL: &str = "partial";

/// File systems allow a name 255 bytes, and some more are added to this many.
pub const LONGEST_NAME: usize = 200;

static PARTIAL_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Has `write` fill a new file, which then takes the place of `path`. Until then the old file stays whole.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let replace = || {
        // Opening it shows whether the old file may be written, and what it is.
        let old = match File::options().write(true).open(path) {
            Ok(mut device) if !device.metadata()?.is_file() => return write(&mut device),
            Ok(old) => Some(old.metadata()?.permissions()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let path = if old.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let prefix = format!(".{}.", &name[..name.floor_char_boundary(LONGEST_NAME)]);
        let mut new = tempfile::Builder::new()
            .prefix(&prefix)
            .suffix(&format!(".{PARTIAL}"))
            .make_in(path.parent().unwrap_or(&path), |partial| File::create_new(partial))?;
        {
            let mut partial_files = lock(&PARTIAL_FILES);
            partial_files.retain(|file| file.exists());
            partial_files.push(new.path().to_owned());
        }
        write(new.as_file_mut())?;
        // Some file systems have no permissions to keep.
        let _ = old.map(|permissions| new.as_file().set_permissions(permissions));
        new.as_file().sync_all()?;
        new.persist(path).map(drop).map_err(|error| error.error)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    replace(path, |file| file.write_all(contents))
}

/// For a process that must exit while it may be writing.
pub fn remove_partial_files() {
    for file in lock(&PARTIAL_FILES).drain(..) {
        let _ = fs::remove_file(file);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        write(&path, b"old").unwrap();
        let halfway = |file: &mut File| file.write_all(b"ne").and(Err(ErrorKind::StorageFull.into()));
        assert!(replace(&path, halfway).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_devices_and_permissions_stay_what_they_are() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        write(Path::new("/dev/null"), b"gone").unwrap();
        assert!(!Path::new("/dev/null").is_file());
    }
}
