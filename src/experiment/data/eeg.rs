//! A simulated EEG, with the faults of a real one and a coupling that is known.

use std::f64::consts::TAU;

use crate::{
    Result,
    math::random::Stream,
    table::{Series, Stretch},
};

const CHANNELS: [&str; 8] = ["F3", "F4", "C3", "C4", "P3", "P4", "O1", "O2"];
/// Each channel's own rhythm, in hertz, and how much of it outlasts a row.
const RHYTHMS: [f64; 8] = [11.0, 12.0, 12.0, 13.0, 10.0, 11.0, 10.0, 9.0];
const DAMPING: f64 = 0.85;
/// These channels stand in a ring, each driven by the one before.
const RING: [usize; 8] = [6, 4, 2, 0, 1, 3, 5, 7];
/// Each condition, with the weight of the ring's links in it.
const CONDITIONS: [(&str, f64); 2] = [("rest", 0.02), ("task", 0.05)];
/// In rows a second, and in rows.
const RATE: f64 = 125.0;
const CONDITION_ROWS: usize = 5000;
const BURN_IN: usize = 500;
/// The share of each channel's noise that all have in common.
const SHARED_NOISE: f64 = 0.3;
const MAINS_HERTZ: f64 = 50.0;
/// An electrode pops in this row of this channel.
const POP: (usize, usize) = (1234, 1);

/// Forty seconds of each condition, with mains hum, a drift and one electrode's pop.
pub(super) fn eeg(seed: u32) -> Result<Series> {
    let mut stream = Stream::new(seed, "eeg");
    let mut rows = Vec::new();
    for (_, weight) in CONDITIONS {
        let mut past = [[0.0; CHANNELS.len()]; 2];
        let step = || {
            let shared = SHARED_NOISE.sqrt() * stream.normal();
            let mut next: [f64; CHANNELS.len()] = std::array::from_fn(|channel| {
                let turn = 2.0 * DAMPING * libm::cos(TAU * RHYTHMS[channel] / RATE);
                let noise = shared + (1.0 - SHARED_NOISE).sqrt() * stream.normal();
                turn * past[0][channel] - DAMPING * DAMPING * past[1][channel] + noise
            });
            for (place, &from) in RING.iter().enumerate() {
                next[RING[(place + 1) % RING.len()]] += weight * past[0][from];
            }
            past = [next, past[0]];
            next
        };
        rows.extend(std::iter::repeat_with(step).skip(BURN_IN).take(CONDITION_ROWS));
    }
    rows[POP.0][POP.1] += 400.0;
    let recorded = rows.iter().enumerate().map(|(row, values)| {
        let seconds = row as f64 / RATE;
        let with_faults = |(channel, value): (usize, &f64)| {
            let hum = 3.0 * libm::sin(TAU * MAINS_HERTZ * seconds + 0.1 * channel as f64);
            value + hum + 0.05 * (channel as f64 - 3.5) * seconds
        };
        values.iter().enumerate().map(with_faults).collect()
    });

    let mut series = Series::of_rows(&CHANNELS, recorded)?;
    let rows = |condition: usize| condition * CONDITION_ROWS..(condition + 1) * CONDITION_ROWS;
    let stretch = |condition| Stretch { rows: rows(condition), condition };
    series.stretches = (0..CONDITIONS.len()).map(stretch).collect();
    series.conditions = CONDITIONS.iter().map(|&(name, _)| name.into()).collect();
    series.step = Some(RATE.recip());
    Ok(series)
}
