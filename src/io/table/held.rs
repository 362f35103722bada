//! A table that a program already has in memory, such as NumPy's arrays or a data frame.

use sha2::{Digest, Sha256};

/// An array as the two parts of a .npy file, so that its numbers can stay where they are.
#[derive(Debug, Clone, Copy)]
pub struct Npy<'a> {
    /// It gives the type, the shape and the order.
    pub header: &'a [u8],
    /// The numbers.
    pub data: &'a [u8],
}

/// One column of a data frame.
#[derive(Debug, Clone, Copy)]
pub enum Cells<'a> {
    /// An array with one axis.
    Numbers(Npy<'a>),
    /// Labels, dates or anything else, as a CSV file would spell them.
    Texts(&'a [String]),
}

/// A table in memory. It is read by the same rules as a file, except that no axis is guessed: unless
/// the setting `layout` says otherwise, an array is time × channels or trials × channels × time.
#[derive(Debug, Clone)]
pub enum Held<'a> {
    /// An array, and its channels' names if they have any.
    Array(Npy<'a>, &'a [String]),
    /// The same with an array for each condition, after that condition's name.
    Conditions(Vec<(&'a str, Npy<'a>)>, &'a [String]),
    /// Columns after their names.
    Columns(Vec<(&'a str, Cells<'a>)>),
}

impl Held<'_> {
    /// One array's is that of its .npy file, so a link that was made with one takes the other.
    pub(super) fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        let mut add = |name: &str, cells: Cells| {
            hasher.update(name);
            match cells {
                Cells::Numbers(Npy { header, data }) => {
                    [header, data].iter().for_each(|part| hasher.update(part));
                }
                Cells::Texts(texts) => hasher.update(texts.join("\n")),
            }
        };
        match self {
            Self::Array(array, _) => add("", Cells::Numbers(*array)),
            Self::Conditions(arrays, _) => {
                arrays.iter().for_each(|&(name, array)| add(name, Cells::Numbers(array)));
            }
            Self::Columns(columns) => columns.iter().for_each(|&(name, cells)| add(name, cells)),
        }
        hex::encode(hasher.finalize())
    }
}
