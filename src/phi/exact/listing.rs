//! φ_s by listing every partition, as the definition has it. It shares no search with the fast code,
//! which it is there to check.

use super::{
    Candidate, SIDES, ZERO,
    masks::{bits, size, subsets},
    slack,
};

/// Every way to split a set into parts.
pub(super) fn splits(set: usize) -> Vec<Vec<usize>> {
    let Some(first) = bits(set).next().map(|unit| 1 << unit) else { return vec![Vec::new()] };
    let with_part =
        |part: usize| splits(set ^ part).into_iter().map(move |rest| [vec![part], rest].concat());
    subsets(set ^ first).flat_map(|others| with_part(first | others)).collect()
}

/// The loss of the partition with the least loss for each pair cut, and of those the greatest.
pub(super) fn weakest(partitions: impl Iterator<Item = (f64, usize)>) -> f64 {
    let (mut least, mut phi) = (f64::INFINITY, 0.0f64);
    for (loss, pairs) in partitions {
        let loss = if loss > ZERO { loss } else { 0.0 };
        let ratio = loss / pairs as f64;
        if (ratio - least).abs() <= slack(ratio) {
            phi = phi.max(loss);
        } else if ratio < least {
            (least, phi) = (ratio, loss);
        }
    }
    phi
}

/// φ_s in bits.
pub(crate) fn list_partitions(candidate: &Candidate) -> f64 {
    let (units, all) = (candidate.units(), candidate.all());
    let [causes, effects] = SIDES.map(|side| {
        Vec::from_iter(candidate.specified(side).into_iter().map(|own| candidate.losses(side, own)))
    });
    let splits = splits(all);
    // Each part has its inputs cut, its outputs, or both. That leaves each unit a set of inputs.
    let directed = splits.iter().filter(|parts| parts.len() > 1).flat_map(|parts| {
        (0..3usize.pow(parts.len() as u32)).map(move |ways| {
            let way = |place: usize| ways / 3usize.pow(place as u32) % 3;
            let heard: usize =
                (0..parts.len()).filter(|&place| way(place) == 0).map(|place| parts[place]).sum();
            let mut kept = vec![0; units];
            for (place, &part) in parts.iter().enumerate() {
                bits(part).for_each(|unit| {
                    kept[unit] = if way(place) == 1 { part | heard } else { part }
                });
            }
            kept
        })
    });
    let partitions = directed.chain((units == 1).then(|| vec![0]));
    let phi = |sides: [&Vec<Vec<f64>>; 2]| {
        weakest(partitions.clone().map(|kept| {
            let [cause, effect] = sides
                .map(|losses| losses.iter().zip(&kept).map(|(own, &kept)| own[kept]).sum::<f64>());
            (cause.min(effect), kept.iter().map(|&kept| units - size(kept)).sum())
        }))
    };
    causes
        .iter()
        .flat_map(|cause| effects.iter().map(move |effect| [cause, effect]))
        .map(phi)
        .fold(0.0, f64::max)
}
