//! Tells a file's format by its first bytes, since a pipe has no name, and reads it into a frame.

mod array;
mod choice;
mod edf;
pub(super) mod in_memory;
mod matlab;
mod npy;
mod packed;
mod text;
mod workbook;

use std::io::{BufReader, Chain, Cursor, Read};

pub(crate) use self::npy::array_of_npy;
use self::packed::Zip;
use super::{
    frame::Frame,
    loading::{Loading, unreadable},
};
use crate::{Error, Result};

/// Enough to tell any format.
const START_BYTES: u64 = 512;
const ZIP: &[u8] = b"PK\x03\x04";
const GZIP: &[u8] = b"\x1f\x8b";

/// Formats that are not read, by their first bytes, and the way out.
const UNREAD: [(&[u8], &str); 8] = [
    (
        b"MATLAB 7.3",
        "a MATLAB file of version 7.3, which is not read. Save it again with save(…, '-v7')",
    ),
    (b"\x89HDF", "an HDF5 file, which is not read. Save its array as .npy"),
    (b"\xd0\xcf\x11\xe0", "an .xls file, or has a password. Save it as .xlsx with none, or as CSV"),
    (b"PAR1\x15", "a Parquet file, which is not read. Save it as CSV"),
    (b"\0\0\0\x64\0\0\0\x1f", "a FIF file, which is not read. Export it as EDF"),
    (b"\xfd7zXZ", "packed with xz. Unpack it first"),
    (b"BZh91AY", "packed with bzip2. Unpack it first"),
    (b"\x28\xb5\x2f\xfd", "packed with Zstandard. Unpack it first"),
];

pub(super) async fn load(file: &mut dyn Read, loading: &Loading<'_>) -> Result<Frame> {
    let mut file = peek(file)?;
    if start(&file).starts_with(GZIP) {
        load_unpacked(&mut packed::gunzip(file), loading).await
    } else {
        load_unpacked(&mut file, loading).await
    }
}

async fn load_unpacked(file: &mut dyn Read, loading: &Loading<'_>) -> Result<Frame> {
    let file = peek(file)?;
    if !start(&file).starts_with(ZIP) {
        return load_plain(file, loading).await;
    }
    let bytes = whole(file)?;
    let mut zip = Zip::open(&bytes, loading).await?;
    if zip.has("xl/workbook.xml") {
        workbook::load(&bytes, loading).await
    } else if zip.has("content.xml") || zip.has("xl/workbook.bin") {
        Err(Error::Input(
            "it is an .ods or .xlsb file, which is not read. Save it as .xlsx or CSV".into(),
        ))
    } else if zip.files.iter().all(|file| file.name.ends_with(".npy")) {
        array::load(npy::archive(&mut zip)?, loading).await
    } else {
        let sizes = Vec::from_iter(zip.files.iter().map(|file| (&*file.name, file.size)));
        let (chosen, note) = choice::choose("file", &sizes, loading.settings)?;
        let mut frame = load_plain(peek(&mut zip.reader(chosen)?)?, loading).await?;
        frame.notes.extend(note);
        Ok(frame)
    }
}

async fn load_plain(file: Peeked<'_>, loading: &Loading<'_>) -> Result<Frame> {
    let start = start(&file);
    if let Some((_, what)) = UNREAD.iter().find(|(magic, _)| start.starts_with(magic)) {
        Err(Error::Input(format!("it is {what}")))
    } else if npy::begins(start) {
        array::load(npy::single(buffered(file))?, loading).await
    } else if matlab::begins(start) {
        let bytes = whole(file)?;
        array::load(matlab::Variables::unpack(&bytes)?.contents()?, loading).await
    } else if edf::begins(start) {
        edf::load(buffered(file), loading).await
    } else {
        text::load(buffered(file), loading).await
    }
}

/// A file whose first bytes can be looked at.
type Peeked<'a> = Chain<Cursor<Vec<u8>>, &'a mut dyn Read>;

fn peek(file: &mut dyn Read) -> Result<Peeked<'_>> {
    Ok(Cursor::new(whole(file.take(START_BYTES))?).chain(file))
}

fn start<'a>(file: &'a Peeked) -> &'a [u8] {
    file.get_ref().0.get_ref()
}

fn buffered<R: Read>(file: R) -> BufReader<R> {
    BufReader::with_capacity(1 << 16, file)
}

fn whole(mut file: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map(|_| bytes).map_err(unreadable)
}
