//! MATLAB's .mat files of versions 5 to 7, after MathWorks' "MAT-File Format".
//!
//! It is read here because recordings are mostly saved inside structs and cells, and because what
//! a file unpacks to must be bounded. No crate does both.

use std::{borrow::Cow, io::Read};

use flate2::read::ZlibDecoder;

use super::{
    array::{Array, Contents, Numbers},
    packed::Unpacking,
};
use crate::{
    Error, Result,
    io::table::loading::{MAX_COLUMNS, damaged, unreadable},
};

const HEADER_BYTES: usize = 128;
const MAX_DEPTH: usize = 6;
const MAX_NAME_BYTES: usize = 64;
const MAX_TEXT_BYTES: usize = 1 << 20;

// The types of data elements.
const MATRIX: usize = 14;
const COMPRESSED: usize = 15;
const UTF8: usize = 16;
// The classes of matrices.
const CELL: usize = 1;
const STRUCT: usize = 2;
const CHAR: usize = 4;
const DOUBLE: usize = 6;
const UINT64: usize = 15;
const COMPLEX_FLAG: usize = 0x800;

pub(super) fn begins(start: &[u8]) -> bool {
    matches!(start.get(HEADER_BYTES - 4..HEADER_BYTES), Some(b"\0\x01IM" | b"\x01\0MI"))
}

/// A file's variables, each one element.
pub(super) struct Variables<'a> {
    elements: Vec<Cow<'a, [u8]>>,
    is_big_endian: bool,
}

impl<'a> Variables<'a> {
    pub(super) fn unpack(file: &'a [u8]) -> Result<Self> {
        let is_big_endian = file[HEADER_BYTES - 1] == b'I';
        let mut rest = Elements { bytes: &file[HEADER_BYTES..], is_big_endian };
        let (mut elements, mut total) = (Vec::new(), 0);
        while rest.bytes.len() >= 8 && elements.len() < MAX_COLUMNS {
            let before = rest.bytes;
            let element = rest.next()?;
            elements.push(if element.kind == COMPRESSED {
                let mut bytes = Vec::new();
                let mut decoder = Unpacking::new(ZlibDecoder::new(element.bytes), ".mat", total);
                total += decoder.read_to_end(&mut bytes).map_err(unreadable)? as u64;
                bytes.into()
            } else {
                before[..before.len() - rest.bytes.len()].into()
            });
        }
        Ok(Self { elements, is_big_endian })
    }

    pub(super) fn contents(&self) -> Result<Contents<'_>> {
        let mut all = Contents { has_trials_last: true, ..Contents::default() };
        for bytes in &self.elements {
            let element = Elements { bytes, is_big_endian: self.is_big_endian }.next()?;
            append(&mut all, matrix(element, None, 0)?);
        }
        // The workings of objects such as tables are saved as bytes with no name.
        all.arrays.retain(|array| !array.name.is_empty());
        if all.arrays.is_empty() {
            let advice =
                "Save a table, a timetable or a sparse matrix as a plain matrix, or as CSV";
            return Err(Error::Input(format!("it has no array of real numbers. {advice}")));
        }
        Ok(all)
    }
}

/// What a matrix of any class holds. One inside another has no name but its `path`.
fn matrix<'a>(element: Element<'a>, path: Option<&str>, depth: usize) -> Result<Contents<'a>> {
    let mut contents = Contents::default();
    if element.kind != MATRIX || element.bytes.is_empty() || depth > MAX_DEPTH {
        return Ok(contents);
    }
    let mut parts = Elements { bytes: element.bytes, is_big_endian: element.is_big_endian };
    let flags = parts.next()?.counts()?.first().copied().unwrap_or(0);
    let class = flags & 0xff;
    if !matches!(class, CELL | STRUCT | CHAR | DOUBLE..=UINT64) || flags & COMPLEX_FLAG != 0 {
        return Ok(contents);
    }
    let shape = parts.next()?.counts()?;
    let own_name = name(parts.next()?.bytes);
    let name = path.map_or(own_name, Into::into);
    let count = shape.iter().fold(1, |count: usize, &length| count.saturating_mul(length));
    match class {
        CELL | STRUCT if count > MAX_COLUMNS => {}
        CELL => {
            let cells = (0..count).map(|_| parts.next()).collect::<Result<Vec<_>>>()?;
            contents = gather(&cells, &name, depth)?;
        }
        STRUCT => {
            let length = parts.next()?.counts()?.first().copied().unwrap_or(0).max(1);
            let fields = parts.next()?.bytes.chunks(length);
            let values = (0..count.saturating_mul(fields.len())).map(|_| parts.next());
            let values = values.collect::<Result<Vec<_>>>()?;
            for (place, field) in fields.clone().enumerate().take(values.len()) {
                let own = Vec::from_iter(values[place..].iter().step_by(fields.len()).copied());
                append(
                    &mut contents,
                    gather(&own, &format!("{name}.{}", self::name(field)), depth)?,
                );
            }
        }
        CHAR => contents.texts.extend(parts.next()?.lines(shape.first().copied().unwrap_or(0))),
        _ => contents.arrays.push(Array {
            name,
            shape,
            is_column_major: true,
            numbers: parts.next()?.numbers()?,
        }),
    }
    Ok(contents)
}

/// The cells of a cell array, or one field of a struct array. Texts become one list, and arrays of
/// one shape, such as FieldTrip's trials, one array with another axis.
fn gather<'a>(cells: &[Element<'a>], name: &str, depth: usize) -> Result<Contents<'a>> {
    let mut all = Contents::default();
    for (number, &cell) in (1..).zip(cells) {
        let path = if cells.len() == 1 { name.into() } else { format!("{name}{{{number}}}") };
        append(&mut all, matrix(cell, Some(&path), depth + 1)?);
    }
    if cells.len() > 1 && all.texts.len() == cells.len() {
        all.texts = vec![all.texts.concat()];
    }
    let is_alike = all.arrays.windows(2).all(|pair| pair[0].shape == pair[1].shape);
    if cells.len() > 1 && all.arrays.len() == cells.len() && is_alike {
        let shape = [&all.arrays[0].shape[..], &[cells.len()]].concat();
        let numbers = Box::new(all.arrays.into_iter().flat_map(|array| array.numbers));
        all.arrays = vec![Array { name: name.into(), shape, is_column_major: true, numbers }];
    }
    Ok(all)
}

fn append<'a>(all: &mut Contents<'a>, more: Contents<'a>) {
    all.arrays.extend(more.arrays);
    all.texts.extend(more.texts);
}

fn name(bytes: &[u8]) -> String {
    bytes
        .iter()
        .take(MAX_NAME_BYTES)
        .take_while(|&&byte| byte != 0)
        .map(|&byte| char::from(byte))
        .collect()
}

/// Data elements, one after another.
struct Elements<'a> {
    bytes: &'a [u8],
    is_big_endian: bool,
}

#[derive(Clone, Copy)]
struct Element<'a> {
    kind: usize,
    bytes: &'a [u8],
    is_big_endian: bool,
}

impl<'a> Elements<'a> {
    fn next(&mut self) -> Result<Element<'a>> {
        let (is_big_endian, cut_short) =
            (self.is_big_endian, || damaged(".mat", "it ends too soon"));
        let tag = self.bytes.get(..8).ok_or_else(cut_short)?;
        let [first, second] =
            [0, 4].map(|at| u32::from_le_bytes(ordered(&tag[at..], is_big_endian)) as usize);
        // Up to four bytes of data may share the tag.
        let (kind, start, length) =
            if first >> 16 == 0 { (first, 8, second) } else { (first & 0xffff, 4, first >> 16) };
        let bytes = self.bytes[start..].get(..length).ok_or_else(cut_short)?;
        let end =
            if kind == COMPRESSED { start + length } else { (start + length).next_multiple_of(8) };
        self.bytes = self.bytes.get(end..).unwrap_or_default();
        Ok(Element { kind, bytes, is_big_endian })
    }
}

impl<'a> Element<'a> {
    fn numbers(self) -> Result<Numbers<'a>> {
        Ok(match self.kind {
            1 => self.each(|bytes| i8::from_le_bytes(bytes).into()),
            2 => self.each(|bytes| u8::from_le_bytes(bytes).into()),
            3 => self.each(|bytes| i16::from_le_bytes(bytes).into()),
            4 | 17 => self.each(|bytes| u16::from_le_bytes(bytes).into()),
            5 => self.each(|bytes| i32::from_le_bytes(bytes).into()),
            6 | 18 => self.each(|bytes| u32::from_le_bytes(bytes).into()),
            7 => self.each(|bytes| f32::from_le_bytes(bytes).into()),
            9 => self.each(f64::from_le_bytes),
            12 => self.each(|bytes| i64::from_le_bytes(bytes) as f64),
            13 => self.each(|bytes| u64::from_le_bytes(bytes) as f64),
            kind => return Err(damaged(".mat", format!("it has numbers of type {kind}"))),
        })
    }

    fn each<const N: usize>(self, read: fn([u8; N]) -> f64) -> Numbers<'a> {
        Box::new(
            self.bytes
                .as_chunks::<N>()
                .0
                .iter()
                .map(move |bytes| Ok(read(ordered(bytes, self.is_big_endian)))),
        )
    }

    /// A shape, or the like.
    fn counts(self) -> Result<Vec<usize>> {
        self.numbers()?.take(32).map(|number| Ok(number? as usize)).collect()
    }

    /// The `rows` of a matrix of characters.
    fn lines(self, rows: usize) -> Option<Vec<String>> {
        (self.bytes.len() <= MAX_TEXT_BYTES).then_some(())?;
        let letters: Vec<char> = match self.kind {
            UTF8 => String::from_utf8_lossy(self.bytes).chars().collect(),
            _ => self
                .numbers()
                .ok()?
                .flatten()
                .map(|code| char::from_u32(code as u32).unwrap_or('?'))
                .collect(),
        };
        let line = |row| String::from_iter(letters[row..].iter().step_by(rows)).trim().into();
        (rows <= letters.len()).then(|| (0..rows).map(line).collect())
    }
}

/// The first bytes, least significant first.
fn ordered<const N: usize>(bytes: &[u8], is_big_endian: bool) -> [u8; N] {
    std::array::from_fn(|place| bytes[if is_big_endian { N - 1 - place } else { place }])
}
