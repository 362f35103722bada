//! A reservoir's Φ is measured on a random projection of its state. Here are that projection, the
//! text that it is taken over, and the sums of its transitions.

use std::ops::Range;

use crate::{
    Measured, Undefined,
    math::{dense::Dense, random::Stream, simd::Lanes},
    phi::gaussian::transitions::{TransitionSums, Transitions},
    reservoir::{Segments, Step, Tape},
    settings::{NetworkSettings, ReservoirCut},
    wording::grouped,
};

pub(crate) const MIN_CHARACTERS: usize = 2000;
/// A searched cut falls between this many runs of units.
pub(crate) const SEARCHED_GROUPS: usize = 8;
const MAX_CHARACTERS: usize = 100_000;
const PAPER_DIMENSIONS: usize = 100;

/// The random map from the state to the dimensions that are cut. Unless the cut is the paper's, it
/// maps runs of units apart, each to as many dimensions.
pub(crate) fn projection(settings: &NetworkSettings) -> Measured<Dense> {
    let units = settings.units as usize;
    let dimensions = match settings.phi_dimensions as usize {
        0 => PAPER_DIMENSIONS.min(units / 2),
        asked => asked.min(units),
    };
    let groups = match settings.cut {
        ReservoirCut::Projected => 1,
        ReservoirCut::Units => 2,
        ReservoirCut::Searched => SEARCHED_GROUPS,
    };
    if dimensions < groups.max(2) {
        return Err(Undefined::new(format!(
            "too few units. This cut needs {} dimensions, and {units} units give \
             {dimensions}",
            groups.max(2)
        )));
    }
    let (width, scale) = (dimensions / groups, (groups as f64 / units as f64).sqrt());
    let mut stream = Stream::new(settings.seed, "phi projection");
    Ok(Dense::from_fn(groups * width, units, |row, unit| {
        f64::from(row / width == unit * groups / units) * scale * stream.normal()
    }))
}

/// The stretches of a tape to fit on and to hold out.
pub(crate) fn stretches(
    tape: Tape,
    Range { start, end }: Range<usize>,
) -> Measured<[Range<usize>; 2]> {
    let count = tape.count(start..end);
    if count < MIN_CHARACTERS {
        let [needed, found] = [MIN_CHARACTERS, count].map(grouped);
        let what = if matches!(tape, Tape::Text(_)) {
            "validation characters"
        } else {
            "rows outside the test part"
        };
        return Err(Undefined::new(format!(
            "too few samples. Φ needs {needed} {what} and has {found}"
        )));
    }
    let length = (end - start).min(MAX_CHARACTERS);
    let cut = start + length * 4 / 5;
    let stretches = [start..cut, cut..start + length];
    let is_usable =
        stretches.iter().all(|stretch| tape.count(stretch.clone()) >= MIN_CHARACTERS / 10);
    is_usable
        .then_some(stretches)
        .ok_or(Undefined::new("too few samples. Most of the trials are too short"))
}

/// Sums the transitions between each segment's consecutive projected states.
pub(crate) struct Projected {
    sums: Transitions,
    /// Each group's latest state.
    latest: Vec<Vec<Lanes>>,
}

impl Projected {
    pub(crate) fn new(dimensions: usize, segments: &Segments) -> Self {
        let latest = vec![Lanes::zeros(dimensions); segments.groups()];
        Self { sums: Transitions::new(dimensions), latest }
    }

    pub(crate) fn add(&mut self, segments: &Segments, step: &Step) {
        let latest = &mut self.latest[step.group];
        if step.index > 0 {
            let rows = self.sums.add(segments.filled(step.group, step.index));
            for (rows, state) in rows.into_iter().zip([latest, step.rows]) {
                for (column, lanes) in rows.col_iter_mut().zip(state) {
                    column.iter_mut().zip(lanes.0).for_each(|(slot, value)| *slot = value.into());
                }
            }
        }
        latest.copy_from_slice(step.rows);
    }

    pub(crate) fn finish(self) -> TransitionSums {
        self.sums.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::phi::{Partition, gaussian::held_out::noise_floor};

    #[test]
    fn the_noise_floor_falls_with_size() {
        for (units, expected) in [(256, 9.1), (1024, 1.8)] {
            let map = projection(&NetworkSettings { units, ..Default::default() }).unwrap();
            let floor = noise_floor(&map, &Partition::halves(100)).unwrap();
            assert!((floor / expected - 1.0).abs() < 0.1, "{floor} at {units} units");
        }
    }
}
