//! Weights as delimited text: which kind of file it is, and the dense kind.

use std::{borrow::Cow, iter::Peekable};

use csv::{ReaderBuilder, StringRecord, Trim};
use ndarray::Array2;

use super::{Entries, Matrix, check_square, edges, refuse};
use crate::{Error, Result, io::unicode, wording::quoted};

/// The rarer first: a file with semicolons may well have commas too.
const DELIMITERS: [char; 4] = ['\t', ';', ',', ' '];

/// A line that is neither empty nor a comment.
pub(super) struct Line {
    pub number: usize,
    pub fields: Vec<String>,
}

fn decode(file: &[u8]) -> Result<Cow<'_, str>> {
    let flaw = "it is neither a .npy file nor text in UTF-8 or UTF-16. Save it as CSV in UTF-8";
    unicode::decode(file).filter(|text| !text.contains('\0')).ok_or(Error::Input(flaw.into()))
}

pub(super) fn read(file: &[u8], expects_small: bool) -> Result<Matrix> {
    let text = decode(file)?;
    if text.starts_with("%%MatrixMarket") {
        return refuse(
            "it is in the Matrix Market format. Save it as a dense matrix, or as a list of edges",
        );
    }
    let top = Vec::from_iter(lines(&text).take(5));
    let Some(widest) = top.iter().map(|line| line.fields.len()).max() else {
        return refuse("it has no rows");
    };
    if widest <= 3 && edges::is_list(&top, expects_small)? {
        Ok(Matrix { is_edge_list: true, ..edges::read(|| lines(&text))? })
    } else {
        dense(lines(&text))
    }
}

/// The text is gone through as often as need be, since its fields would take many times its room.
fn lines(text: &str) -> impl Iterator<Item = Line> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let is_blank = |line: &str| {
        line.trim_matches(|c: char| c.is_whitespace() || DELIMITERS.contains(&c)).is_empty()
    };
    // A spreadsheet's errors begin like comments.
    let is_comment = |line: &str| {
        line.starts_with(['#', '%'])
            && !["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"]
                .iter()
                .any(|error| line.starts_with(error))
    };
    let is_content = move |(_, line): &(usize, &str)| {
        !is_blank(line) && !is_comment(line) && !line.starts_with("sep=")
    };
    let content = (1..).zip(text.split(line_end)).filter(is_content);
    let first = content.clone().next().map_or("", |(_, line)| line);
    let is_outside_quotes =
        |mark: &char| first.split('"').step_by(2).any(|piece| piece.contains(*mark));
    let delimiter = DELIMITERS.into_iter().find(is_outside_quotes).unwrap_or(' ');
    content.map(move |(number, line)| {
        let mut fields = Vec::new();
        if line.contains('"') {
            let mut reader = ReaderBuilder::new()
                .delimiter(delimiter as u8)
                .has_headers(false)
                .trim(Trim::All)
                .from_reader(line.as_bytes());
            fields.extend(
                reader
                    .records()
                    .flatten()
                    .next()
                    .iter()
                    .flat_map(StringRecord::iter)
                    .map(String::from),
            );
        } else {
            fields.extend(line.split(delimiter).map(|field| field.trim().to_owned()));
        }
        if delimiter == ' ' {
            fields.retain(|field| !field.is_empty());
        }
        // A delimiter may end each line.
        fields.pop_if(|last| last.is_empty());
        Line { number, fields }
    })
}

/// A comma that is left in a field is its decimal mark.
pub(super) fn number(field: &str) -> Option<f64> {
    field.parse().or_else(|_| field.replace(',', ".").replace('−', "-").parse()).ok()
}

impl Line {
    pub(super) fn weight(&self, place: usize) -> Result<f64> {
        let field = self.fields.get(place).map_or("", String::as_str);
        let flaw = || {
            format!(
                "line {}, field {} has {}, which is not a number. Where there is no wire, it must be 0",
                self.number,
                place + 1,
                quoted(field)
            )
        };
        number(field).ok_or_else(|| Error::Input(flaw()))
    }
}

/// Numbers may have names above their columns and before their rows, as pandas and R write them.
struct Frame {
    names: Vec<String>,
    /// The fields of a line that come before its numbers, and how many those are.
    skipped: usize,
    width: usize,
}

impl Frame {
    fn read(lines: &mut Peekable<impl Iterator<Item = Line>>) -> Result<Self> {
        let is_name = |field: &String| number(field).is_none();
        let is_header = |line: &Line| {
            line.fields.iter().all(is_name) || line.fields.first().is_some_and(String::is_empty)
        };
        let mut names = lines.next_if(is_header).map_or(Vec::new(), |line| line.fields);
        let Some(first) = lines.peek() else { return refuse("it has no rows of numbers") };
        let has_row_names = names.first().is_some_and(String::is_empty)
            || first.fields.first().is_some_and(|field| {
                // Under a header that has a name for it, text is more likely a spoilt number.
                is_name(field) && (first.fields.len() != names.len() || names.contains(field))
            });
        let skipped = usize::from(has_row_names);
        let width = first.fields.len().saturating_sub(skipped);
        names.drain(..names.len().saturating_sub(width));
        Ok(Self { names, skipped, width })
    }
}

/// Numbers in rows of one length, and the columns' names if they have any.
pub(super) fn rectangle(file: &[u8]) -> Result<(Array2<f64>, Vec<String>)> {
    let text = decode(file)?;
    let mut lines = lines(&text).peekable();
    let Frame { mut names, skipped, width } = Frame::read(&mut lines)?;
    let (mut values, mut rows) = (Vec::new(), 0);
    for Line { number: line, fields } in lines {
        let row = fields.iter().skip(skipped).map(|field| number(field).ok_or(field));
        match row.collect::<Result<Vec<_>, _>>() {
            Ok(row) if row.len() == width => values.extend(row),
            Ok(row) => {
                return refuse(format!(
                    "line {line} has {} numbers, and the first row has {width}",
                    row.len()
                ));
            }
            Err(field) => {
                return refuse(format!("line {line} has {}, which is not a number", quoted(field)));
            }
        }
        rows += 1;
    }
    names.retain(|name| number(name).is_none());
    Ok((Array2::from_shape_vec((rows, width), values).expect("each row was counted"), names))
}

fn dense(lines: impl Iterator<Item = Line>) -> Result<Matrix> {
    let mut lines = lines.peekable();
    let Frame { names, skipped, width } = Frame::read(&mut lines)?;
    let (mut entries, mut rows) = (Entries::default(), 0);
    for line in lines {
        if line.fields.len() != width + skipped {
            let found = line.fields.len().saturating_sub(skipped);
            return refuse(format!(
                "it is not square: line {} has {found} numbers, and the first row has {width}",
                line.number
            ));
        }
        if let Some(name) = names.get(rows).filter(|&name| skipped > 0 && *name != line.fields[0]) {
            let [row, column] = [&line.fields[0], name].map(|name| quoted(name));
            return refuse(format!(
                "row {0} is named {row}, and column {0} is named {column}. Put both in one order",
                rows + 1
            ));
        }
        (0..width).try_for_each(|column| {
            entries.add_cell(rows, column, line.weight(skipped + column)?)
        })?;
        rows += 1;
    }
    check_square(rows, width)?;
    let is_numbering = names.iter().all(|name| number(name).is_some());
    entries.finish(rows, if is_numbering || names.len() != rows { Vec::new() } else { names })
}
