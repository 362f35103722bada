//! Ridge regression from summed moments, with a check that the sums were precise enough for it.

use faer::{
    Mat, Par,
    dyn_stack::{MemBuffer, MemStack},
    linalg::{
        cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch},
        triangular_solve::{solve_lower_triangular_in_place, solve_upper_triangular_in_place},
    },
};

use super::{
    moments::{FIXED_SCALE, Moments, Precision},
    random::Stream,
};

/// Rounding to fixed point acts as a further ridge penalty. This is the most that it may shrink
/// the fit, averaged over directions. A loss in bits then moves by about a third as much.
const MAX_SHRINKAGE: f64 = 0.001;
/// Rounding also adds noise to the fit, which shows on few samples: it moves that loss by up to 60 times
/// the square root of shrinkage × features / (samples × samples scored).
const MAX_SCATTER: f64 = 2.5e-10;
/// An eigenvalue this small beside the mean one is f64 rounding.
const SINGULAR: f64 = 1e-13;
const PROBES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Unsolved {
    /// Rounding would show in the fit: sum again with [`Precision::Double`].
    TooCoarse,
    /// The features are linearly dependent, and the penalty is too small to make up for it.
    Singular,
}

/// The mean of the Gram matrix's diagonal: the scale against which a penalty is large or small.
pub(crate) fn mean_diagonal(moments: &Moments) -> f64 {
    (0..moments.features()).map(|i| moments.get(i, i)).sum::<f64>() / moments.features() as f64
}

/// The weights, features × targets, that minimize the squared error over `samples` samples plus
/// `penalty` times their squared norm. They are to be judged on `scored` other samples.
pub(crate) fn solve(
    moments: &Moments,
    samples: usize,
    scored: usize,
    penalty: f64,
) -> Result<Mat<f64>, Unsolved> {
    let size = moments.features();
    let failure = match moments.precision() {
        Precision::Fixed => Unsolved::TooCoarse,
        Precision::Double => Unsolved::Singular,
    };

    let divide = divider(moments.gram(), penalty).ok_or(failure)?;

    let mut stream = Stream::new(0, "ridge probes");
    let probes = Mat::from_fn(size, PROBES, |_, _| stream.normal());
    let divided = divide(probes.clone());
    let sound = match moments.precision() {
        Precision::Fixed => {
            // Hutchinson's estimate of the mean of 1/eigenvalue.
            let trace: f64 = (0..PROBES).map(|p| probes.col(p).transpose() * divided.col(p)).sum();
            let rounding = samples as f64 / (12.0 * f64::from(FIXED_SCALE).powi(2));
            let shrinkage = rounding * trace / (PROBES * size) as f64;
            let scatter = shrinkage * size as f64 / (samples as f64 * scored as f64);
            shrinkage < MAX_SHRINKAGE && scatter < MAX_SCATTER
        }
        Precision::Double => {
            // One step of inverse iteration finds the smallest eigenvalue well enough.
            let smallest = divided.norm_l2() / divide(divided).norm_l2();
            smallest > SINGULAR * mean_diagonal(moments)
        }
    };
    if sound { Ok(divide(moments.cross())) } else { Err(failure) }
}

/// The same from f64 sums and with no check of their rounding, for a fit that held-out samples will
/// judge. Only the features from `first` on are used, and the others' weights are 0.
pub(crate) fn solve_from(moments: &Moments, first: usize, penalty: f64) -> Option<Mat<f64>> {
    let size = moments.features() - first;
    let divide =
        divider(Mat::from_fn(size, size, |a, b| moments.get(first + a, first + b)), penalty)?;
    let mut weights = moments.cross();
    let solved = divide(weights.subrows(first, size).to_owned());
    weights.subrows_mut(0, first).fill(0.0);
    weights.subrows_mut(first, size).copy_from(solved);
    Some(weights)
}

/// What multiplies by the inverse of a Gram matrix with a penalty on its diagonal, if it has one.
fn divider(mut factor: Mat<f64>, penalty: f64) -> Option<impl Fn(Mat<f64>) -> Mat<f64>> {
    let size = factor.nrows();
    // Factored in place: at the largest size a second copy would be 2 GB.
    (0..size).for_each(|i| factor[(i, i)] += penalty);
    let mut scratch =
        MemBuffer::new(cholesky_in_place_scratch::<f64>(size, Par::Seq, Default::default()));
    let stack = MemStack::new(&mut scratch);
    cholesky_in_place(factor.as_mut(), Default::default(), Par::Seq, stack, Default::default())
        .ok()?;
    Some(move |mut columns: Mat<f64>| {
        solve_lower_triangular_in_place(factor.as_ref(), columns.as_mut(), Par::Seq);
        solve_upper_triangular_in_place(factor.transpose(), columns.as_mut(), Par::Seq);
        columns
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{moments::Accumulator, simd::Lanes};

    /// Two features that differ by noise of size `gap`. The first is ½ for symbol 1, and else 0.
    fn fit(gap: f32, penalty: f64, precision: Precision) -> Result<[f64; 2], Unsolved> {
        let mut stream = Stream::new(3, "test");
        let mut sums = Accumulator::new(2, 1, 2, precision);
        for _ in 0..100 {
            let symbols = [0; 16].map(|_| stream.below(2) as u8);
            let a = symbols.map(|symbol| f32::from(symbol) / 2.0);
            let b = a.map(|a| a + gap * stream.symmetric() as f32);
            sums.push(&[a, b].map(Lanes), [symbols], &Lanes::ONE);
        }
        solve(&sums.finish(), 1600, 1600, penalty).map(|weights| [weights[(0, 1)], weights[(1, 1)]])
    }

    #[test]
    fn recovers_planted_weights() {
        for (gap, precision) in [(0.5, Precision::Fixed), (1e-4, Precision::Double)] {
            let [a, b] = fit(gap, 0.0, precision).unwrap();
            assert!((a - 2.0).abs() < 1e-6 && b.abs() < 1e-6);
        }
    }

    #[test]
    fn detail_under_the_rounding_asks_for_f64() {
        assert_eq!(fit(1e-4, 0.0, Precision::Fixed), Err(Unsolved::TooCoarse));
    }

    #[test]
    fn a_duplicated_variable_needs_a_penalty() {
        assert_eq!(fit(0.0, 0.0, Precision::Double), Err(Unsolved::Singular));
        let [a, b] = fit(0.0, 1e-6, Precision::Double).unwrap();
        assert!((a - 1.0).abs() < 1e-6 && (b - 1.0).abs() < 1e-6);
    }
}
