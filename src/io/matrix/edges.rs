//! Weights as a list of edges: a source, a target and perhaps a weight on each line.

use indexmap::IndexSet;

use super::{
    Entries, Matrix, refuse,
    text::{Line, number},
};
use crate::{Result, settings::MAX_UNITS};

/// In a matrix's own terms, a column sends and a row receives.
const SOURCE: [&str; 7] = ["source", "from", "src", "pre", "sender", "col", "column"];
const TARGET: [&str; 6] = ["target", "to", "dst", "post", "receiver", "row"];

/// Where the source, the target and the weight stand, if the line names the first two.
fn named_places(line: &Line) -> Option<[usize; 3]> {
    let place = |names: &[&str]| {
        line.fields.iter().position(|field| names.contains(&&*field.to_lowercase()))
    };
    let (source, target) = (place(&SOURCE)?, place(&TARGET)?);
    Some([source, target, 3 - source - target])
}

/// Whether a file of at most three columns is a list, from its first five lines. Where small
/// matrices are expected, one that could be either is a matrix.
pub(super) fn is_list(top: &[Line], expects_small: bool) -> Result<bool> {
    let is_unit =
        |field: &String| number(field).is_none_or(|number| number >= 0.0 && number.fract() == 0.0);
    let is_edge = |line: &Line| {
        line.fields.len() >= 2
            && line.fields[..2].iter().all(|field| !field.is_empty() && is_unit(field))
    };
    if named_places(&top[0]).is_some() || !top.iter().all(is_edge) {
        return Ok(named_places(&top[0]).is_some());
    }
    let is_numbers = |line: &Line| line.fields.iter().all(|field| number(field).is_some());
    let rows = top.iter().skip_while(|line| !is_numbers(line)).count();
    let is_square = rows == top[0].fields.len();
    if is_square && !expects_small {
        return refuse(
            "it is so small that it could be a square matrix or a list of edges. Put the line \
             source,target,weight above a list, or save a matrix as .npy",
        );
    }
    Ok(!is_square)
}

/// Units are numbered from 0 or 1, or have names, and then stand in the order in which they come.
pub(super) fn read<Lines: Iterator<Item = Line>>(lines: impl Fn() -> Lines) -> Result<Matrix> {
    let top = Vec::from_iter(lines().take(2));
    let numbers = |line: &Line| line.fields.iter().filter(|field| number(field).is_some()).count();
    let has_header = named_places(&top[0]).is_some()
        || numbers(&top[0]) == 0 && top.get(1).is_some_and(|next| numbers(next) > 0);
    let [source, target, weight] = named_places(&top[0]).unwrap_or([0, 1, 2]);
    let (width, edges) = (top[0].fields.len(), || lines().skip(has_header.into()));

    let mut labels = IndexSet::new();
    for line in edges() {
        if line.fields.len() != width
            || [source, target].iter().any(|&place| line.fields[place].is_empty())
        {
            return refuse(format!(
                "line {} is not an edge of {width} fields, as the first line is",
                line.number
            ));
        }
        labels.extend([source, target].map(|place| line.fields[place].clone()));
    }
    let whole = |label: &String| {
        number(label)
            .filter(|n| n.fract() == 0.0 && (0.0..=MAX_UNITS.into()).contains(n))
            .map(|n| n as usize)
    };
    let numbered: Option<Vec<usize>> = labels.iter().map(whole).collect();
    let first = numbered
        .as_ref()
        .and_then(|numbers| numbers.iter().copied().min())
        .filter(|&first| first <= 1);
    let (places, names) = match numbered.zip(first) {
        Some((numbers, first)) => {
            (Vec::from_iter(numbers.iter().map(|number| number - first)), Vec::new())
        }
        None => (Vec::from_iter(0..labels.len()), Vec::from_iter(labels.iter().cloned())),
    };

    let mut entries = Entries::default();
    for line in edges() {
        let [source, target] = [source, target]
            .map(|place| places[labels.get_index_of(&line.fields[place]).expect("it was listed")]);
        let weight = if width == 3 { line.weight(weight)? } else { 1.0 };
        entries
            .add(target, source, weight)
            .map_err(|error| error.within(format_args!("in line {}, ", line.number)))?;
    }
    entries.finish(places.iter().max().map_or(0, |last| last + 1), names)
}
