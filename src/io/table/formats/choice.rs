//! Which of a file's several arrays, sheets or files is read.

use crate::{Error, Result, io::table::frame::some_of, settings::ReadingSettings, wording::quoted};

/// The one that the settings name, or else the largest, with a note that says so. Each of the
/// `offered` has a name and a size, and `noun` says what they are.
pub(super) fn choose(
    noun: &str,
    offered: &[(&str, u64)],
    settings: &ReadingSettings,
) -> Result<(usize, Option<String>)> {
    let names = |places: &[usize]| some_of(places.iter().map(|&place| quoted(offered[place].0)));
    let (all, wanted) = (Vec::from_iter(0..offered.len()), settings.dataset.trim());
    let most = offered.iter().map(|(_, size)| *size).max().filter(|&size| size > 0);
    let most = most.ok_or_else(|| Error::Input(format!("it has no {noun} of numbers")))?;
    if !wanted.is_empty() {
        let missing =
            || format!("in dataset, {} is not among its {noun}s: {}", quoted(wanted), names(&all));
        let place = offered.iter().position(|(name, _)| name.trim() == wanted);
        return place.map(|place| (place, None)).ok_or_else(|| Error::Input(missing()));
    }
    let (largest, others): (Vec<usize>, Vec<usize>) =
        all.iter().partition(|&&place| offered[place].1 == most);
    let first = quoted(offered[largest[0]].0);
    if largest.len() > 1 {
        let names = names(&largest);
        return Err(Error::Input(format!(
            "its {noun}s {names} are of one size. To read the first, set dataset to {first}"
        )));
    }
    let note = format!(
        "Read the largest {noun}, {first}, and not {}. The setting dataset names another.",
        names(&others)
    );
    Ok((largest[0], (!others.is_empty()).then_some(note)))
}
