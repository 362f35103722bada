//! Reads a file of any kind as a stream, and hashes it on the way.

use std::{
    cell::Cell,
    io::{self, Read},
};

use sha2::{Digest, Sha256};

use super::{
    assemble, formats,
    loading::{Loading, check_size, unreadable},
    series::Series,
};
use crate::{
    Control, Error, Result, Unattended,
    control::at_once,
    io::{Opened, Sources},
    memory,
    settings::{ReadingSettings, TableSettings},
};

impl Series {
    /// Reads a text table, an .xlsx, EDF, BDF, .npy, .npz or .mat file, or any of these in gzip.
    pub fn read(file: impl Read, settings: &TableSettings) -> Result<Self> {
        let file = Opened { reader: Box::new(file), size: None };
        let series = at_once(Self::read_under(file, &settings.reading, &Unattended))?;
        check_hash(&series.hash, &settings.data_hash).map(|()| series)
    }

    /// The same with progress, and a way to stop it.
    pub async fn read_under(
        file: Opened<'_>,
        settings: &ReadingSettings,
        control: &dyn Control,
    ) -> Result<Self> {
        Self::read_with(file, Hash::Taking(Sha256::new()), settings, control).await
    }

    /// The same for a caller that has the file's SHA-256 already, in hexadecimal. A browser takes it
    /// several times faster than wasm can.
    pub async fn read_hashed(
        file: Opened<'_>,
        hash: String,
        settings: &ReadingSettings,
        control: &dyn Control,
    ) -> Result<Self> {
        Self::read_with(file, Hash::Known(hash), settings, control).await
    }

    async fn read_with(
        Opened { reader, size }: Opened<'_>,
        hash: Hash,
        settings: &ReadingSettings,
        control: &dyn Control,
    ) -> Result<Self> {
        Self::check_size(size.unwrap_or(0))?;
        memory::check(size.unwrap_or(0) as f64, "reading it", "measure a part of it")?;
        let mut loading = Loading::new(settings, control);
        loading.size = size;
        let mut file = Hashing { reader, hash, bytes: &loading.bytes_read };
        let frame = formats::load(&mut file, &loading).await?;
        let series = assemble::series(frame, settings, control).await?;
        Ok(Self { hash: file.finish()?, ..series })
    }

    /// The table that a setting names, from a file or from memory.
    pub(crate) async fn named(
        name: &str,
        sources: &dyn Sources,
        settings: &ReadingSettings,
        control: &dyn Control,
    ) -> Result<Self> {
        let Some(held) = sources.held(name) else {
            return Self::read_under(sources.open(name)?, settings, control).await;
        };
        let loading = Loading::new(settings, control);
        let frame = formats::in_memory::load(&held, &loading).await?;
        let series = assemble::series(frame, settings, control).await?;
        Ok(Self { hash: held.hash(), ..series })
    }

    /// Refuses a file past the limit. Call it before reading one.
    pub fn check_size(bytes: u64) -> Result<()> {
        check_size(bytes, "")
    }
}

/// What a result's `data-hash` would be for this file.
pub fn hash(file: impl Read) -> Result<String> {
    Hashing { reader: file, hash: Hash::Taking(Sha256::new()), bytes: &Cell::new(0) }.finish()
}

/// Refuses to stand in for the data that the settings were made with.
pub(crate) fn check_hash(hash: &str, wanted: &str) -> Result<()> {
    let refusal =
        || format!("it is not the data that these settings were made with: its hash is {hash}");
    let is_same = hash.starts_with(&wanted.to_lowercase());
    is_same.then_some(()).ok_or_else(|| Error::Input(refusal()))
}

/// Every column's name, from the start of a file whose rows may yet be refused. There are none if
/// the start does not tell them, as that of a large spreadsheet does not.
/// [`Survey`](super::Survey) reads the whole file, and says more.
pub fn column_names(start: &[u8], settings: &ReadingSettings) -> Result<Vec<String>> {
    let mut loading = Loading::new(settings, &Unattended);
    loading.keeps_all = true;
    Ok(at_once(formats::load(&mut { start }, &loading)).map_or(Vec::new(), |frame| frame.names))
}

/// Hashes and counts the bytes as they pass, since a pipe can be read only once.
struct Hashing<'a, R> {
    reader: R,
    hash: Hash,
    bytes: &'a Cell<u64>,
}

enum Hash {
    Taking(Sha256),
    Known(String),
}

impl<R: Read> Hashing<'_, R> {
    /// Reads whatever is left.
    fn finish(mut self) -> Result<String> {
        io::copy(&mut self, &mut io::sink()).map_err(unreadable)?;
        Ok(match self.hash {
            Hash::Taking(hasher) => hex::encode(hasher.finalize()),
            Hash::Known(hash) => hash,
        })
    }
}

impl<R: Read> Read for Hashing<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        if let Hash::Taking(hasher) = &mut self.hash {
            hasher.update(&buffer[..count]);
        }
        self.bytes.update(|bytes| bytes + count as u64);
        Series::check_size(self.bytes.get()).map(|()| count).map_err(io::Error::other)
    }
}
