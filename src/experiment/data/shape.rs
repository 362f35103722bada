//! Names the columns whose values a Gaussian model suits badly.

use super::recording::Recording;
use crate::{figure::Note, math::parallel::in_parallel};

/// A normal variable has a skewness of 0 and a kurtosis of 3. A uniform one has 1.8, and is let pass.
const MAX_SKEWNESS: f64 = 2.0;
const KURTOSIS: std::ops::Range<f64> = 1.5..10.0;
/// Fewer rows than this have no shape to speak of.
const MIN_ROWS: usize = 50;

/// The columns that have at most two values in each condition.
pub(super) fn binary(recording: &Recording) -> Vec<usize> {
    let conditions = recording.by_condition();
    let is_binary = |&column: &usize| {
        let values = recording.values.col_as_slice(column);
        conditions.iter().all(|runs| {
            let mut values = runs.iter().flat_map(|rows| &values[rows.clone()]);
            let first = values.next();
            let second = values.find(|&value| Some(value) != first);
            values.all(|value| Some(value) == first || Some(value) == second)
        })
    };
    (0..recording.values.ncols()).filter(is_binary).collect()
}

/// Those, and the ones with a long tail or two humps; and a note that names them.
pub(super) fn non_gaussian(recording: &Recording, binary: &[usize]) -> (Vec<usize>, Option<Note>) {
    let rows = recording.kept.iter().filter(|&&is_kept| is_kept).count();
    let is_odd = |&column: &usize| {
        let add = |[a, b, c]: [f64; 3], x: &f64| [a + x * x, b + x * x * x, c + (x * x) * (x * x)];
        let sums = recording.values.col_as_slice(column).iter().fold([0.0; 3], add);
        let [variance, third, fourth] = sums.map(|sum| sum / rows as f64);
        let is_skewed = third.abs() > MAX_SKEWNESS * variance * variance.sqrt();
        rows >= MIN_ROWS && (is_skewed || !KURTOSIS.contains(&(fourth / (variance * variance))))
    };
    let others = (0..recording.values.ncols()).filter(|column| !binary.contains(column));
    let others = in_parallel(others, |column| is_odd(&column).then_some(column));
    let others = Vec::from_iter(others.into_iter().flatten());
    let say = |columns: &[usize], what: &str| {
        (!columns.is_empty()).then(|| format!("{what}: {}. ", recording.describe(columns)))
    };
    let named = [say(binary, "Binary"), say(&others, "Far from Gaussian")];
    let named = String::from_iter(named.into_iter().flatten());
    let why = "These measures see only linear influence, so they may miss a real one: a network of \
               noisy XOR gates scores 0.";
    let mut all = [binary, &others].concat();
    all.sort_unstable();
    (all, (!named.is_empty()).then(|| Note::new("data", named + why)))
}
