//! Several recordings of the same variables, as the conditions of one.

use super::series::{Series, Stretch};
use crate::{Error, Result, wording::quoted};

/// Two clocks that differ by less than this share are the same.
const SAME_STEP: f64 = 1e-3;

impl Series {
    /// Each recording becomes the condition of its name, and keeps its own breaks.
    pub(crate) fn of_conditions<'a>(
        all: impl IntoIterator<Item = (&'a str, Self)>,
    ) -> Result<Self> {
        let mut joined: Option<Self> = None;
        for (name, own) in all {
            let whole = joined
                .get_or_insert_with(|| Self { step: own.step, ..Self::new(own.roles.clone()) });
            let place_of = |name| own.names.iter().position(|other| other == name);
            let order = match own.names == whole.names {
                true => Some((0..own.names.len()).collect()),
                false => Option::<Vec<usize>>::from_iter(whole.names.iter().map(place_of)),
            };
            let differs = |what| {
                let first = quoted(&whole.conditions[0]);
                Error::Input(format!(
                    "the recordings of {first} and {} have different {what}",
                    quoted(name)
                ))
            };
            let order = order
                .filter(|order| order.len() == own.names.len())
                .ok_or_else(|| differs("columns"))?;
            if whole.step.zip(own.step).is_some_and(|(a, b)| (a / b - 1.0).abs() > SAME_STEP) {
                return Err(differs("sampling rates"));
            }

            let (start, condition) = (whole.rows(), whole.conditions.len());
            let moved = |rows: std::ops::Range<usize>| Stretch {
                rows: start + rows.start..start + rows.end,
                condition,
            };
            whole.stretches.extend(own.unbroken().map(moved));
            for (column, place) in whole.columns.iter_mut().zip(order) {
                own.columns[place].iter().for_each(|value| column.push(value));
            }
            whole.conditions.push(name.into());
            whole.notes.extend(own.notes);
        }
        joined.ok_or(Error::Input("there is no recording".into()))
    }
}
