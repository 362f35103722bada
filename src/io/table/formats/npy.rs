//! NumPy's .npy files, and the .npz archives of them.

use std::io::{self, BufRead, Cursor, Read};

use half::f16;
use ndarray::{ArrayD, ShapeBuilder};
use npyz::{Deserialize, NpyFile, Order};

use super::{
    array::{Array, Contents, Numbers},
    packed::Zip,
};
use crate::{
    Error, Result,
    io::table::loading::{damaged, unreadable},
    wording::quoted,
};

const MAGIC: &[u8] = b"\x93NUMPY";
/// More than any list of channels' names takes.
const MAX_TEXT_BYTES: u64 = 1 << 20;

pub(super) fn begins(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

pub(super) fn single<'a>(file: impl BufRead + 'a) -> Result<Contents<'a>> {
    let array = array(String::new(), open(file)?).map_err(|file| {
        let kind = quoted(&file.dtype().descr());
        Error::Input(format!("its type is {kind}. Save it as a plain array of floats or integers"))
    })?;
    Ok(Contents { arrays: vec![array], ..Contents::default() })
}

/// The array as it stands.
pub(crate) fn array_of_npy(file: &[u8]) -> Result<ArrayD<f64>> {
    let Array { shape, is_column_major, numbers, .. } = single(file)?.arrays.remove(0);
    let values = numbers.collect::<Result<_>>()?;
    ArrayD::from_shape_vec(shape.set_f(is_column_major), values).map_err(|why| damaged(".npy", why))
}

pub(super) fn archive(zip: &mut Zip) -> Result<Contents<'static>> {
    let mut contents = Contents::default();
    for place in 0..zip.files.len() {
        let mut bytes = Vec::with_capacity(zip.files[place].size as usize);
        zip.reader(place)?.read_to_end(&mut bytes).map_err(unreadable)?;
        let name = zip.files[place].name.trim_end_matches(".npy").into();
        match array(name, open(Cursor::new(bytes))?) {
            Ok(array) => contents.arrays.push(array),
            Err(file) => contents.texts.extend(texts(*file)),
        }
    }
    Ok(contents)
}

fn open<R: BufRead>(mut file: R) -> Result<NpyFile<R>> {
    match file.fill_buf().map_err(unreadable)?.strip_prefix(MAGIC) {
        // From version 2 the header's length has four bytes, and npyz allocates whatever they say.
        Some(&[2..=u8::MAX, _, _, _, high, higher, ..]) if [high, higher] != [0, 0] => {
            Err(damaged(".npy", "its header is too long"))
        }
        _ => NpyFile::new(file).map_err(broken),
    }
}

/// Gives the file back if it does not hold plain numbers.
fn array<'a, R: Read + 'a>(name: String, file: NpyFile<R>) -> Result<Array<'a>, Box<NpyFile<R>>> {
    fn widened<'a, T: Deserialize + 'a, R: Read + 'a>(
        file: NpyFile<R>,
        widen: fn(T) -> f64,
    ) -> Result<Numbers<'a>, Box<NpyFile<R>>> {
        Ok(Box::new(file.try_data()?.map(move |value| value.map(widen).map_err(broken))))
    }
    let shape =
        file.shape().iter().map(|&length| length.try_into().unwrap_or(usize::MAX)).collect();
    let is_column_major = file.order() == Order::Fortran;
    let numbers = widened::<f64, _>(file, f64::from)
        .or_else(|file| widened::<f32, _>(*file, f64::from))
        .or_else(|file| halves(*file))
        .or_else(|file| widened::<i64, _>(*file, |value| value as f64))
        .or_else(|file| widened::<u64, _>(*file, |value| value as f64))
        .or_else(|file| widened::<i32, _>(*file, f64::from))
        .or_else(|file| widened::<u32, _>(*file, f64::from))
        .or_else(|file| widened::<i16, _>(*file, f64::from))
        .or_else(|file| widened::<u16, _>(*file, f64::from))
        .or_else(|file| widened::<i8, _>(*file, f64::from))
        .or_else(|file| widened::<u8, _>(*file, f64::from))
        .or_else(|file| widened::<bool, _>(*file, f64::from))?;
    Ok(Array { name, shape, is_column_major, numbers })
}

/// npyz's own feature for these would change how `half` is built for faer and wgpu too.
fn halves<'a, R: Read + 'a>(file: NpyFile<R>) -> Result<Numbers<'a>, Box<NpyFile<R>>> {
    let from_bytes = match &*file.dtype().descr() {
        "'<f2'" => f16::from_le_bytes,
        "'>f2'" => f16::from_be_bytes,
        _ => return Err(file.into()),
    };
    let (count, mut data) = (file.len(), file.into_inner());
    Ok(Box::new((0..count).map(move |_| {
        let mut bytes = [0; 2];
        data.read_exact(&mut bytes).map(|()| from_bytes(bytes).into()).map_err(broken)
    })))
}

fn texts(file: NpyFile<impl Read>) -> Option<Vec<String>> {
    let bytes = (file.dtype().num_bytes()?.max(1) as u64).saturating_mul(file.len());
    (bytes <= MAX_TEXT_BYTES).then(|| file.into_vec().ok())?
}

fn broken(why: io::Error) -> Error {
    // An error of our own, such as the limit on size, passes through the reader as it is.
    why.downcast().unwrap_or_else(|why| damaged(".npy", why))
}
