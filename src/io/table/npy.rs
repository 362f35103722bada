//! NumPy's .npy files, as rows of cells.

use std::io::{self, Read};

use npyz::{Deserialize, NpyFile, Order};

use super::{
    cell::Cell,
    rows::{Row, Source, check_width, unreadable},
    values::Values,
};
use crate::{Error, Result};

type Numbers<'a> = Box<dyn Iterator<Item = io::Result<f64>> + 'a>;

/// Whether these are the first bytes of a .npy file.
pub(super) fn begins(start: &[u8]) -> Result<bool> {
    match start.strip_prefix(b"\x93NUMPY") {
        // From version 2 the header's length has four bytes, and npyz allocates whatever they say.
        Some(&[2..=u8::MAX, _, _, _, high, higher, ..]) if [high, higher] != [0, 0] => {
            Err(damaged(io::Error::other("its header is too long")))
        }
        header => Ok(header.is_some()),
    }
}

pub(super) fn open<'a>(file: impl Read + 'a) -> Result<Source<'a>> {
    let file = NpyFile::new(file).map_err(damaged)?;
    let shape = if let &[rows] = file.shape() { &[rows, 1] } else { file.shape() };
    let &[first, second] = shape else {
        return Err(Error::Input(format!(
            "its shape is {:?}, and it must have two axes: time and variables. Stack any trials \
             along time, with a column that numbers them",
            file.shape()
        )));
    };
    // There are always more moments than variables, so the longer axis is time.
    let is_turned = second > first;
    let [rows, width] = [first.max(second), first.min(second)].map(|count| count as usize);
    check_width(width)?;
    let note = "The array is wider than it is long, so its second axis was taken as time.";
    let notes = Vec::from_iter(is_turned.then(|| note.into()));

    let is_by_rows = (file.order() == Order::C) != is_turned;
    let mut numbers = numbers(file)?;
    let next = move |row: &mut Row| {
        if row.number == 0 && !is_by_rows {
            numbers = by_rows(&mut numbers, rows, width)?;
        }
        row.number += 1;
        row.cells.clear();
        for value in numbers.by_ref().take(width) {
            row.cells.push(Cell::of(value.map_err(damaged)?));
        }
        Ok(!row.cells.is_empty())
    };
    Ok(Source { names: vec![String::new(); width], notes, next: Box::new(next) })
}

/// An array that is stored column by column must be held whole to be read row by row.
fn by_rows(by_columns: &mut Numbers, rows: usize, width: usize) -> Result<Numbers<'static>> {
    let mut values = Values::default();
    by_columns.try_for_each(|value| value.map(|value| values.push(value))).map_err(damaged)?;
    Ok(Box::new((0..values.len()).map(move |place| {
        let mut value = [0.0];
        values.copy(place % width * rows + place / width, &mut value);
        Ok(value[0])
    })))
}

fn numbers<'a>(file: NpyFile<impl Read + 'a>) -> Result<Numbers<'a>> {
    fn widened<'a, T: Deserialize + 'a, R: Read + 'a>(
        file: NpyFile<R>,
        widen: fn(T) -> f64,
    ) -> Result<Numbers<'a>, Box<NpyFile<R>>> {
        Ok(Box::new(file.try_data()?.map(move |value| value.map(widen))))
    }
    widened::<f64, _>(file, f64::from)
        .or_else(|file| widened::<f32, _>(*file, f64::from))
        .or_else(|file| widened::<i64, _>(*file, |value| value as f64))
        .or_else(|file| widened::<u64, _>(*file, |value| value as f64))
        .or_else(|file| widened::<i32, _>(*file, f64::from))
        .or_else(|file| widened::<u32, _>(*file, f64::from))
        .or_else(|file| widened::<i16, _>(*file, f64::from))
        .or_else(|file| widened::<u16, _>(*file, f64::from))
        .or_else(|file| widened::<i8, _>(*file, f64::from))
        .or_else(|file| widened::<u8, _>(*file, f64::from))
        .or_else(|file| widened::<bool, _>(*file, f64::from))
        .map_err(|file| {
            let kind = crate::wording::quoted(&file.dtype().descr());
            unreadable(format!("its type is {kind}. Save it as float32, float64 or integers"))
        })
}

fn damaged(error: io::Error) -> Error {
    unreadable(format!("it is a damaged or incomplete .npy file ({error})"))
}
