//! Gzip and zip. What they unpack to is held to the same limit as a plain file.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use crate::{
    Result,
    io::table::loading::{Loading, check_size, damaged, unreadable},
    memory,
};

/// Refuses what is unpacked so far if it is past the limit.
pub(super) fn check_unpacked(bytes: u64) -> Result<()> {
    check_size(bytes, " when unpacked")
}

pub(super) fn gunzip(file: impl Read) -> impl Read {
    Unpacking::new(MultiGzDecoder::new(file), "gzip", 0)
}

/// Counts the bytes that come out of a decoder, since what a file says of its size may be false.
pub(super) struct Unpacking<R> {
    decoder: R,
    kind: &'static str,
    bytes: u64,
}

impl<R> Unpacking<R> {
    /// `bytes` were unpacked from the same file before.
    pub(super) fn new(decoder: R, kind: &'static str, bytes: u64) -> Self {
        Self { decoder, kind, bytes }
    }
}

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count =
            self.decoder.read(buffer).map_err(|why| io::Error::other(damaged(self.kind, why)))?;
        self.bytes += count as u64;
        check_unpacked(self.bytes).map(|()| count).map_err(io::Error::other)
    }
}

/// A zip archive that is known to unpack within the limit.
pub(super) struct Zip<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    pub files: Vec<Packed>,
}

pub(super) struct Packed {
    pub name: String,
    /// In bytes, unpacked.
    pub size: u64,
    index: usize,
}

impl<'a> Zip<'a> {
    pub(super) async fn open(bytes: &'a [u8], loading: &Loading<'_>) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))
            .map_err(|why| damaged("zip, .xlsx or .npz", why))?;
        let (mut files, mut total) = (Vec::new(), 0);
        for index in 0..archive.len() {
            let file = archive.by_index(index).map_err(|why| damaged("zip", why))?;
            let name = String::from_utf8_lossy(file.name_raw()).into_owned();
            let (mut file, before) = (Unpacking::new(file, "zip", total), total);
            while io::copy(&mut file.by_ref().take(1 << 20), &mut io::sink()).map_err(unreadable)?
                > 0
            {
                loading.after(1 << 14).await?;
            }
            total = file.bytes;
            // Folders are listed too, and macOS adds a file about each file.
            if total > before && !name.starts_with("__MACOSX/") {
                files.push(Packed { name, size: total - before, index });
            }
        }
        memory::check(2.0 * total as f64, "unpacking it", "measure a part of it")?;
        Ok(Self { archive, files })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.name == name)
    }

    /// `place` is among its `files`.
    pub(super) fn reader(&mut self, place: usize) -> Result<impl Read> {
        self.archive.by_index(self.files[place].index).map_err(|why| damaged("zip", why))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::corpus::Corpus;

    #[test]
    fn unpacking_stops_at_the_limit() {
        let unpack = |decoder: &mut dyn Read| {
            io::copy(&mut Unpacking::new(decoder, "zip", Corpus::MAX_BYTES - 9), &mut io::sink())
        };
        assert_eq!(unpack(&mut io::repeat(0).take(9)).unwrap(), 9);
        assert!(unpack(&mut io::repeat(0)).unwrap_err().to_string().contains("MB when unpacked"));
    }
}
