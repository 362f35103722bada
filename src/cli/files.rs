//! Reading, and writing that never leaves half a file.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
    sync::RwLock,
};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// Shared by everything that has a temporary file open.
static WRITING: RwLock<()> = RwLock::new(());

/// Makes Ctrl-C end the process at once, or as soon as the file being written is whole.
pub fn finish_writing_on_interrupt() {
    let handler = || {
        let _no_more_writes = WRITING.write();
        eprintln!("\ninterrupted");
        std::process::exit(130);
    };
    ctrlc::set_handler(handler).expect("it is the only handler");
}

/// At most the first `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit).read_to_end(&mut bytes))
        .map_err(|error| Error::Input(format!("{path:?} could not be read: {error}")))?;
    Ok(bytes)
}

/// UTF-8, or UTF-16 after a byte-order mark.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read(path, limit)?).0.into_owned())
}

/// Refuses, before any work is done, a place that cannot be written or that is one of the `inputs`.
pub fn check_destination(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let refuse = |why: String| Err(Error::Input(format!("{path:?} cannot be written: {why}")));
    let target = resolved(path);
    if target.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        refuse("it is a folder".into())
    } else if inputs.iter().any(|input| input.is_file() && resolved(input) == target) {
        refuse("it is this run's input".into())
    } else if is_device(&target) {
        Ok(())
    } else {
        let _writing = WRITING.read();
        temporary_beside(&target).map(drop).or_else(|error| refuse(error.kind().to_string()))
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// Writes a temporary file, and gives it its name once it is whole.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::new(file);
        fill(&mut buffered)?;
        buffered.flush()
    };
    let target = resolved(path);
    let written = if is_device(&target) {
        File::create(&target).and_then(|file| fill(&file))
    } else {
        let _writing = WRITING.read();
        temporary_beside(&target).and_then(|file| {
            fill(file.as_file())?;
            file.as_file().sync_all()?;
            Ok(file.persist(&target).map(drop)?)
        })
    };
    written.map_err(|error| Error::Failed(format!("{path:?} could not be written: {error}")))
}

/// Through any symbolic link, which a rename would replace.
fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// A pipe or a device, which must be written to and not replaced.
fn is_device(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder =
        target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // Made with an ordinary file's permissions, or those of the file that it will replace.
    let file = tempfile::Builder::new()
        .prefix(".phiscope")
        .make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = target.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}
