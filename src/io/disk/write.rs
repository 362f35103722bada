//! Writing that never leaves half a file, nor the temporary file that it goes through.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use tempfile::NamedTempFile;

use crate::{Error, Result, io::Archive};

const TEMPORARY_PREFIX: &str = ".phiscope-";
const TEMPORARY_SUFFIX: &str = ".partial";

/// This process's temporary files.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

impl Archive {
    /// Writes it to a file, whole or not at all.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        bytes(path.as_ref(), &self.to_bytes())
    }
}

pub(crate) fn bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    with(path, |file| file.write_all(bytes))
}

/// Writes a temporary file, and gives it its name once it is whole.
pub(crate) fn with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::new(file);
        fill(&mut buffered)?;
        buffered.flush()
    };
    let target = resolved(path);
    let written = if is_device(&target) {
        File::create(&target).and_then(|file| fill(&file))
    } else {
        with_temporary(&target, |file| {
            fill(file.as_file())?;
            file.as_file().sync_all()?;
            Ok(file.persist(&target).map(drop)?)
        })
    };
    written.map_err(|error| Error::Failed(format!("{path:?} could not be written: {error}")))
}

/// Where a write to this path lands, whether or not the file is there yet. It goes through any
/// symbolic link, which a rename would replace.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let in_folder = || Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(in_folder).unwrap_or(path.into())
}

/// A pipe or a device, which must be written to and not replaced.
pub(crate) fn is_device(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Makes a temporary file beside the target. It is removed again unless `work` keeps it.
pub(crate) fn with_temporary(
    target: &Path,
    work: impl FnOnce(NamedTempFile) -> io::Result<()>,
) -> io::Result<()> {
    let mut known = unfinished();
    let file = locked_temporary(folder_of(target))?;
    let path = known.push_mut(file.path().to_owned()).clone();
    drop(known);
    let permitted =
        target.metadata().map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()));
    let result = permitted.and_then(|()| work(file));
    unfinished().retain(|other| *other != path);
    result
}

/// Its lock tells [`clear_leftovers`] that its writer lives.
fn locked_temporary(folder: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX);
    loop {
        // Made so, it has an ordinary file's permissions.
        let file = builder.make_in(folder, |path| File::create_new(path))?;
        // Where locks fail, nothing is cleared either. Another process may have cleared this file
        // just before it was locked.
        if file.as_file().lock().is_err() || file.path().exists() {
            return Ok(file);
        }
    }
}

/// Removes the temporary files that killed runs left in a folder.
pub(crate) fn clear_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(TEMPORARY_PREFIX)
            && name.ends_with(TEMPORARY_SUFFIX)
            && let Ok(file) = File::options().write(true).read(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            drop(fs::remove_file(entry.path()));
        }
    }
}

/// Removes what this process has half written, and ends it.
#[cfg(feature = "cli")]
pub(crate) fn abandon_and_exit(code: i32) -> ! {
    // It is held to the end, so that no other write can begin.
    let paths = unfinished();
    paths.iter().for_each(|path| drop(fs::remove_file(path)));
    std::process::exit(code)
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}
