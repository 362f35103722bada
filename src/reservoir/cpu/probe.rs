//! A short run that looks inside the recurrence: how large each term of the drive is, and whether
//! the reservoir forgets where it started.

use serde::{Deserialize, Serialize};

use super::{State, rollout::STEPS_BETWEEN_PAUSES};
use crate::{
    Result,
    math::{
        random::Stream,
        simd::{LANES, Lanes},
    },
    reservoir::{Rollout, Segmentation, Segments},
};

/// Two starts that differ by more than this after the warm-up have not been forgotten.
const FORGOTTEN: f64 = 1e-3;
/// The drive is measured on every fourth step of the warm-up's second half.
const SAMPLING: isize = 4;
const PAIRS: usize = LANES / 2;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Probe {
    /// Standard deviations over units and steps, gains included.
    pub base_std: f64,
    pub attention_std: f64,
    pub quadratic_std: f64,
    /// RMS difference between states from two starts, after the warm-up.
    pub start_difference: f64,
}

impl Probe {
    pub(crate) fn forgets(&self) -> bool {
        self.start_difference <= FORGOTTEN
    }
}

/// The segments for a probe: every second one of the first group, twice over.
pub(crate) fn twinned(segmentation: Segmentation) -> Segments {
    segmentation.picked(|lane| lane % PAIRS * 2).whole()
}

/// Runs the warm-ups of [`twinned`] segments: from h = 0, and from a random h.
pub(crate) async fn probe(rollout: Rollout<'_>) -> Result<Probe> {
    let Rollout { weights, segments, precision, control } = rollout;
    let mut state = State::new(weights).with_precision(precision);
    state.base = Lanes::zeros(weights.units());
    let mut stream = Stream::new(0, "second start");
    for unit in state.h_mut() {
        unit.0[PAIRS..].fill_with(|| stream.symmetric() as f32);
    }

    let [mut base, mut attention, mut quadratic] = [Spread::default(); 3];
    let warm_up = segments.warm_up as isize;
    for step in -warm_up..0 {
        if step % STEPS_BETWEEN_PAUSES == 0 {
            control.pause().await?;
        }
        state.follow(segments, 0, step);
        if step >= -warm_up / 2 && step % SAMPLING == 0 {
            let coupling = values(&state.coupling).chain(std::iter::repeat(0.0));
            base.extend(
                values(&state.base).zip(coupling).map(|(sparse, coupled)| sparse + coupled),
            );
            attention.extend(values(&state.attention));
            quadratic.extend(values(&state.quadratic));
        }
    }

    let h = state.h();
    let differences = h.iter().flat_map(|h| (0..PAIRS).map(|lane| h.0[lane] - h.0[lane + PAIRS]));
    let squares: f64 = differences.map(|difference| f64::from(difference).powi(2)).sum();
    Ok(Probe {
        base_std: base.std(),
        attention_std: attention.std(),
        quadratic_std: quadratic.std(),
        start_difference: (squares / (PAIRS * h.len()) as f64).sqrt(),
    })
}

fn values(term: &[Lanes]) -> impl Iterator<Item = f64> {
    term.iter().flat_map(|lanes| lanes.0).map(f64::from)
}

#[derive(Clone, Copy, Default)]
struct Spread {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Spread {
    fn extend(&mut self, values: impl Iterator<Item = f64>) {
        for value in values {
            self.count += 1.0;
            self.sum += value;
            self.squares += value * value;
        }
    }

    /// 0 for a term that is absent.
    fn std(&self) -> f64 {
        let count = self.count.max(1.0);
        (self.squares / count - (self.sum / count).powi(2)).max(0.0).sqrt()
    }
}
