//! Reading a file, or standard input.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use crate::{
    Error, Result,
    io::{Archive, Opened},
};

/// The name that stands for standard input.
pub(crate) const STANDARD_INPUT: &str = "-";
const MAX_ARCHIVE_BYTES: u64 = 16 << 30;

pub(crate) fn open(path: &Path) -> io::Result<Opened<'static>> {
    if path == STANDARD_INPUT {
        return Ok(Opened { reader: Box::new(io::stdin().lock()), size: None });
    }
    let file = File::open(path)?;
    let size = Some(file.metadata()?).filter(|file| file.is_file()).map(|file| file.len());
    Ok(Opened { reader: Box::new(file), size })
}

/// At most the first `limit` bytes.
pub(crate) fn bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = |Opened { reader, size }| {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size.unwrap_or(0).min(limit) as usize)?;
        reader.take(limit).read_to_end(&mut bytes).map(|_| bytes)
    };
    let unreadable = |error| Error::Input(format!("{path:?} could not be read: {error}"));
    open(path).and_then(read).map_err(unreadable)
}

/// UTF-8, or UTF-16 after a byte-order mark.
pub(crate) fn text(path: &Path, limit: u64) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&bytes(path, limit)?).0.into_owned())
}

/// Says of what is wrong with a model's file which file it is.
pub(crate) fn blame(path: &Path) -> impl Fn(Error) -> Error {
    move |error| error.within(format_args!("{path:?} cannot be used: "))
}

impl Archive {
    /// Reads a model's file, or a checkpoint's. The path `-` is standard input.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        // Its size on disk, so that a device that never ends is not read for ever.
        let limit = match path.metadata() {
            _ if path == STANDARD_INPUT => MAX_ARCHIVE_BYTES,
            size => size.map_or(0, |file| file.len()),
        };
        if limit > MAX_ARCHIVE_BYTES {
            return Err(blame(path)(Error::Input("it is larger than any phiscope model".into())));
        }
        Self::from_bytes(&bytes(path, limit)?).map_err(blame(path))
    }
}
