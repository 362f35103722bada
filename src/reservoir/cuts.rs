//! The cuts in two at which a reservoir's causal integration is tried.

use super::Recurrence;
use crate::{
    math::{fiedler::fiedler_vector, statistics::argsort},
    phi::Partition,
};

#[derive(Debug, Clone)]
pub(crate) struct Cut {
    pub partition: Partition,
    /// Where it falls, in words.
    pub place: &'static str,
    /// Whether no recurrent weight crosses it.
    pub is_unwired: bool,
}

/// Every cut to try, each once. A reservoir of one unit has none. `is_random` says that the wiring is
/// a plain random draw, in which no cut of halves is much weaker than another.
pub(crate) fn cuts(recurrence: &Recurrence, is_random: bool) -> Vec<Cut> {
    let (units, wires) = (recurrence.units(), &recurrence.wires);
    let pieces = Partition::by_label(wires.components());
    let blocks = Partition::by_label((0..units).map(|unit| unit / recurrence.block_width));
    let mut found = vec![
        (nearest_the_middle(&blocks), "between blocks"),
        (nearest_the_middle(&pieces), "between pieces that no wire joins"),
        (Partition::halves(units), "between the halves of the units"),
    ];
    if !is_random && pieces.parts().len() == 1 && units > 2 {
        let mut is_low = vec![false; units];
        argsort(&fiedler_vector(wires))[..units / 2].iter().for_each(|&unit| is_low[unit] = true);
        found.push((Partition::by_label(is_low), "where the wiring is weakest"));
    }

    let mut cuts: Vec<Cut> = Vec::new();
    for (partition, place) in found {
        if partition.parts().len() == 2 && cuts.iter().all(|known| known.partition != partition) {
            let sides = partition.labels();
            let is_unwired = recurrence.coupling.is_none()
                && wires
                    .entries()
                    .all(|(unit, source, weight)| weight == 0.0 || sides[unit] == sides[source]);
            cuts.push(Cut { partition, place, is_unwired });
        }
    }
    cuts
}

/// The first few parts against the rest, as evenly as they allow. One part stays one.
fn nearest_the_middle(pieces: &Partition) -> Partition {
    let (units, parts) = (pieces.variables(), pieces.parts());
    let ends = parts[..parts.len() - 1].iter().scan(0, |end, part| {
        *end += part.len();
        Some(*end)
    });
    let last = ends
        .enumerate()
        .min_by_key(|(_, end)| (2 * end).abs_diff(units))
        .map_or(0, |(last, _)| last);
    Partition::by_label(pieces.labels().into_iter().map(|piece| piece <= last))
}
