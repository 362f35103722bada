//! Training as if the states were uncorrelated and of equal size.
//!
//! With LLᵀ their second moments, weights V on the whitened states L⁻¹h are weights L⁻ᵀV on h. So it
//! is the 27 columns of weights that are mapped at each step, and never the states.

use std::ops::Range;

use faer::{Mat, Par, Side, linalg::triangular_solve::solve_lower_triangular_in_place};
use fearless_simd::Level;

use super::block::CLASSES;
use crate::{
    math::{moments::Moments, parallel::in_parallel, ridge::mean_diagonal},
    nn::product::Product,
};

/// Directions weaker than this share of the mean are not stretched any further.
const FLOOR: f64 = 1e-6;
/// Rows of a triangle that are stored and multiplied together.
const STRIPE: usize = 40;

pub(crate) struct Whitening {
    /// L⁻¹ and L⁻ᵀ.
    lower: Vec<Stripe>,
    upper: Vec<Stripe>,
}

/// Some rows of a triangular matrix, less the columns in which all of them are 0.
struct Stripe {
    columns: Range<usize>,
    entries: Vec<f32>,
}

impl Whitening {
    /// The characters whose states are enough to find the map from.
    pub(crate) fn characters_wanted(units: usize) -> usize {
        (32 * units).max(64_000)
    }

    /// From the moments of [h; 1].
    pub(crate) fn new(moments: &Moments) -> Self {
        let size = moments.features();
        let (samples, floor) = (moments.get(size - 1, size - 1), FLOOR * mean_diagonal(moments));
        let second = |a, b| (moments.get(a, b) + if a == b { floor } else { 0.0 }) / samples;
        let factor = Mat::from_fn(size, size, second).llt(Side::Lower);
        let factor = factor.expect("the floor keeps the moments positive definite");
        let mut inverse = Mat::<f64>::identity(size, size);
        solve_lower_triangular_in_place(factor.L(), inverse.as_mut(), Par::Seq);

        let stripes = |is_upper: bool| {
            let matrix = if is_upper { inverse.transpose() } else { inverse.as_ref() };
            let stripe = |first: usize| {
                let rows = first..size.min(first + STRIPE);
                let columns = if is_upper { first..size } else { 0..rows.end };
                let entries =
                    rows.flat_map(|row| columns.clone().map(move |k| matrix[(row, k)] as f32));
                Stripe { entries: entries.collect(), columns }
            };
            (0..size).step_by(STRIPE).map(stripe).collect()
        };
        Self { lower: stripes(false), upper: stripes(true) }
    }

    /// The weights on h that do what `whitened` does on the whitened states.
    pub(super) fn readout(&self, whitened: &[f32], readout: &mut [f32]) {
        apply(&self.upper, whitened, readout);
    }

    pub(super) fn gradient(&self, d_readout: &[f32], d_whitened: &mut [f32]) {
        apply(&self.lower, d_readout, d_whitened);
    }
}

fn apply(stripes: &[Stripe], input: &[f32], output: &mut [f32]) {
    in_parallel(stripes.iter().zip(output.chunks_mut(STRIPE * CLASSES)), |(stripe, output)| {
        let input = &input[stripe.columns.start * CLASSES..stripe.columns.end * CLASSES];
        Product::<_, false> {
            matrix: &stripe.entries,
            input,
            samples: CLASSES,
            bias: None,
            accumulate: false,
        }
        .write(Level::new(), output);
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        math::{
            moments::{Accumulator, Precision},
            random::Stream,
            simd::Lanes,
        },
        nn::check::{assert_close, random},
    };

    /// L⁻¹ (LLᵀ) L⁻ᵀ is the identity.
    #[test]
    fn undoes_the_second_moments() {
        const SIZE: usize = 91;
        let (mut stream, mut sums) =
            (Stream::new(5, "test"), Accumulator::new(SIZE, 0, 0, Precision::Double));
        for _ in 0..50 {
            let shared = [0; 16].map(|_| stream.symmetric() / 2.0);
            let states =
                (1..SIZE).map(|_| Lanes(shared.map(|x| (x + stream.symmetric() / 2.0) as f32)));
            sums.push(&states.chain([Lanes::ONE]).collect::<Vec<_>>(), [], &Lanes::ONE);
        }
        let moments = sums.finish();
        let (whitening, whitened) = (Whitening::new(&moments), random::<f32>(SIZE * CLASSES));
        let [mut readout, mut back] = [(); 2].map(|()| vec![0.0; SIZE * CLASSES]);
        whitening.readout(&whitened, &mut readout);
        let moved = |at: usize| {
            let terms = (0..SIZE).map(|k| {
                moments.get(at / CLASSES, k) * f64::from(readout[k * CLASSES + at % CLASSES])
            });
            (terms.sum::<f64>() / 800.0) as f32
        };
        whitening.gradient(&(0..SIZE * CLASSES).map(moved).collect::<Vec<_>>(), &mut back);
        assert_close(&back, &whitened, 1e-3);
    }
}
