//! The eigenproblem of a diagonal matrix plus one outer product, `diag(poles) + zzᵀ`.
//!
//! Its eigenvalues are the roots of the secular function `1 + Σ z_j² / (pole_j − x)`, one above
//! each pole. They are found by Li's "middle way", and the eigenvectors by Gu and Eisenstat's
//! formula, which keeps them orthogonal however close the roots lie.

use faer::Mat;
use fearless_simd::{Level, dispatch, f64x4, prelude::*};

/// Convergence is quadratic, so a step this small beside the offset leaves only rounding.
const LAST_STEP: f64 = 1e-8;
/// About four passes are usual. Only a root that rounding keeps from settling uses them all.
const MAX_PASSES: usize = 80;

/// The eigenvalues, rising, and the eigenvectors as columns. The poles must rise strictly, and no
/// entry of `z` may be zero.
pub(super) fn solve(poles: &[f64], z: &[f64]) -> (Vec<f64>, Mat<f64>) {
    dispatch!(Level::new(), simd => {
        let roots = find_roots(simd, poles, z);
        let values = roots.iter().map(|root| root.origin + root.offset).collect();
        (values, eigenvectors(simd, poles, z, &roots))
    })
}

/// A root is held as an offset from its nearer pole: their difference is needed to full precision.
#[derive(Debug, Clone, Copy)]
struct Root {
    origin: f64,
    offset: f64,
    /// The offset of the pole on the root's other side.
    far: f64,
    /// Offsets known to lie under and over the root.
    bracket: [f64; 2],
}

/// The secular function at one point, and the slopes due to the poles under and over it.
struct Sample {
    value: f64,
    slopes: [f64; 2],
}

impl Root {
    /// Moves to the root of a function with the two neighbouring poles alone, fitted to the
    /// sample. Returns whether it has settled.
    #[inline(always)]
    fn refine(&mut self, Sample { value, slopes }: Sample) -> bool {
        let Self { offset, far, .. } = *self;
        self.bracket[usize::from(value > 0.0)] = offset;
        let [near_slope, far_slope] = if far > 0.0 { slopes } else { [slopes[1], slopes[0]] };
        let (near_weight, far_weight) =
            (near_slope * offset * offset, far_slope * (far - offset) * (far - offset));
        let constant = value + near_slope * offset - far_slope * (far - offset);

        let linear = constant * far + near_weight + far_weight;
        let skew = constant * far - near_weight + far_weight;
        let radical = (skew * skew + 4.0 * near_weight * far_weight).sqrt();
        let next = if linear > 0.0 {
            2.0 * near_weight * far / (linear + radical)
        } else {
            (linear - radical) / (2.0 * constant)
        };

        let settled = (next - offset).abs() <= LAST_STEP * offset.abs();
        let [low, high] = self.bracket;
        self.offset =
            if settled || (low < next && next < high) { next } else { (low + high) / 2.0 };
        settled
    }
}

#[inline(always)]
fn find_roots<S: Simd>(simd: S, poles: &[f64], z: &[f64]) -> Vec<Root> {
    let weights: Vec<f64> = z.iter().map(|z| z * z).collect();
    let total: f64 = weights.iter().sum();
    let terms = [padded(poles, f64::INFINITY), padded(&weights, 0.0)];

    let mut roots = Vec::with_capacity(poles.len());
    let mut open = Vec::with_capacity(poles.len());
    for (index, &pole) in poles.iter().enumerate() {
        let next = poles.get(index + 1);
        // The last root is at most the total weight above its pole.
        let gap = next.map_or(2.0 * total, |next| next - pole);
        let middle = sample(simd, &terms, pole, gap / 2.0);
        let mut root = match next {
            Some(&origin) if middle.value < 0.0 => {
                Root { origin, offset: -gap / 2.0, far: -gap, bracket: [-gap, 0.0] }
            }
            _ => Root { origin: pole, offset: gap / 2.0, far: gap, bracket: [0.0, gap] },
        };
        if !root.refine(middle) {
            open.push(index);
        }
        roots.push(root);
    }
    // A pass over all the roots, not a root at a time, lets the processor overlap their divisions.
    for _ in 0..MAX_PASSES {
        let mut still_open = 0;
        for place in 0..open.len() {
            let root = &mut roots[open[place]];
            let settled = root.refine(sample(simd, &terms, root.origin, root.offset));
            open[still_open] = open[place];
            still_open += usize::from(!settled);
        }
        open.truncate(still_open);
    }
    roots
}

fn padded(values: &[f64], filler: f64) -> Vec<[f64; 4]> {
    let mut fours = vec![[filler; 4]; values.len().div_ceil(4)];
    fours.as_flattened_mut()[..values.len()].copy_from_slice(values);
    fours
}

#[inline(always)]
fn sample<S: Simd>(simd: S, terms: &[Vec<[f64; 4]>; 2], origin: f64, offset: f64) -> Sample {
    let zero = f64x4::splat(simd, 0.0);
    let (mut sum, mut under, mut over) = (zero, zero, zero);
    for (poles, weights) in terms[0].iter().zip(&terms[1]) {
        let distance = f64x4::load_array_ref(simd, poles) - origin - offset;
        let inverse = f64x4::splat(simd, 1.0) / distance;
        let term = f64x4::load_array_ref(simd, weights) * inverse;
        let slope = term * inverse;
        let from_under = distance.simd_lt(0.0).select(slope, zero);
        sum += term;
        under += from_under;
        over += slope - from_under;
    }
    Sample { value: 1.0 + sum.reduce_sum(), slopes: [under.reduce_sum(), over.reduce_sum()] }
}

#[inline(always)]
fn eigenvectors<S: Simd>(simd: S, poles: &[f64], z: &[f64], roots: &[Root]) -> Mat<f64> {
    // The z for which the roots as rounded are exact. Using it is what keeps the vectors orthogonal.
    let mut exact = vec![1.0; poles.len()];
    for (root, &own_pole) in roots.iter().zip(poles) {
        for (product, &pole) in exact.iter_mut().zip(poles) {
            let apart = if pole == own_pole { 1.0 } else { pole - own_pole };
            *product *= (pole - root.origin - root.offset) / apart;
        }
    }
    exact.iter_mut().zip(z).for_each(|(exact, &z)| *exact = exact.abs().sqrt().copysign(z));

    let mut vectors = Mat::zeros(poles.len(), poles.len());
    for (column, root) in roots.iter().enumerate() {
        let vector = vectors.col_as_slice_mut(column);
        for ((entry, &pole), &z) in vector.iter_mut().zip(poles).zip(&exact) {
            *entry = z / (pole - root.origin - root.offset);
        }
        let (fours, rest) = vector.as_chunks::<4>();
        let mut squares = f64x4::splat(simd, 0.0);
        for four in fours {
            let four = f64x4::load_array_ref(simd, four);
            squares += four * four;
        }
        let scale = (squares.reduce_sum() + rest.iter().map(|x| x * x).sum::<f64>()).sqrt().recip();
        vector.iter_mut().for_each(|entry| *entry *= scale);
    }
    vectors
}
