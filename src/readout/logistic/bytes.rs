//! The loss and its gradient on states rounded to bytes.
//!
//! Both products use the instruction that multiplies pairs of 16-bit integers and adds each pair up.
//! The forward product needs pairs of features, and the backward one pairs of samples. A stored line
//! is `[pair of features][sample][feature of the pair]`, which gives the first by widening its bytes
//! and the second by shifting its 16-bit words.

use bytemuck::{cast, cast_mut, cast_ref};
use fearless_simd::{Level, dispatch, f32x16, i8x32, i16x16, i16x32, i32x16, prelude::*};

use super::{CLASSES, states::Block};
use crate::{
    corpus::SYMBOLS,
    math::simd::{LANES, Lanes, has_many_registers},
    nn::{Real, softmax::cross_entropy},
};

/// The integers that stand for 1 in a state, and in a logit's gradient.
const STATE_SCALE: f32 = 127.0;
const GRADIENT_SCALE: f32 = i16::MAX as f32;
/// Blocks whose gradient is summed in integers: few enough to stay in the second-level cache, and
/// half as many as could overflow.
pub const BLOCKS_AT_A_TIME: usize = 16;
/// The most variance that rounding the states may add to a logit. It costs half as many bits.
const MOST_NOISE: f32 = 0.002;
/// States that vary by less than this (RMS) take so few values that their rounding is not noise, but a
/// distortion that the readout learns.
pub const LEAST_SPREAD: f32 = 0.2;

/// Features in a stored line, and rows in a tile of either product.
const ROWS: usize = 4;
/// Pairs of samples in a block.
const PAIRS: usize = LANES / 2;

/// Sixteen pairs of 16-bit integers, one for each column of a product.
type Columns = Lanes;
/// The logits' gradients of some blocks: `[half of the classes][block][pair of samples]`.
type Errors = [[[Columns; PAIRS]; BLOCKS_AT_A_TIME]; CLASSES / LANES];

/// Rounds `features`, which lie in [−1, 1], into `lines`.
pub fn pack(features: &[Lanes], lines: &mut Vec<Lanes>) {
    lines.reserve_exact(features.len().div_ceil(ROWS) - lines.len());
    lines.resize(features.len().div_ceil(ROWS), Lanes::default());
    let words: &mut [[i16; LANES]] = bytemuck::cast_slice_mut(lines);
    dispatch!(Level::new(), simd => for (pair, words) in features.chunks(2).zip(words) {
        let low = round(pair[0].load(simd) * STATE_SCALE);
        let high = round(pair[pair.len() - 1].load(simd) * STATE_SCALE);
        ((high << 8) | (low & 0xff)).store_array(words);
    });
}

#[inline(always)]
fn round<S: Simd>(values: f32x16<S>) -> i16x16<S> {
    let (low, high) = values.round_ties_even().to_int::<i32x16<S>>().split();
    low.saturating_narrow(high)
}

/// A readout in 16-bit integers.
pub struct Readout {
    /// `[class][pair of features]`
    pairs: Vec<[i16; 2]>,
    /// What an integer product is as a logit.
    unit: f32,
    /// Whether the weights are so large that the states' rounding shows in the loss.
    pub shows_rounding: bool,
}

impl Readout {
    pub fn new(weights: &[f32]) -> Self {
        let features = weights.as_chunks::<CLASSES>().0;
        let [mut largest, mut sizes, mut squares] = [[0.0f32; CLASSES]; 3];
        for weights in features {
            for (class, size) in weights.iter().map(|weight| weight.abs()).enumerate() {
                largest[class] = if size > largest[class] { size } else { largest[class] };
                sizes[class] += size;
                squares[class] += size * size;
            }
        }
        // As fine as 16 bits allow, and as leaves no sum able to overflow.
        let top = |values: [f32; CLASSES]| values.into_iter().fold(1e-20, f32::max);
        let scale = (f32::from(i16::MAX) / top(largest)).min(2e9 / STATE_SCALE / top(sizes));

        let width = features.len().next_multiple_of(2);
        let mut pairs = vec![[0; 2]; CLASSES * width / 2];
        let rounded = pairs.as_flattened_mut();
        dispatch!(Level::new(), simd => for (at, weights) in weights.chunks_exact(LANES).enumerate() {
            let (feature, first) = (at * LANES / CLASSES, at * LANES % CLASSES);
            for (class, weight) in (first..).zip(round(f32::load(simd, weights, 0) * scale).to_array()) {
                rounded[class * width + feature] = weight;
            }
        });
        let noise =
            squares.iter().sum::<f32>() / SYMBOLS as f32 / (12.0 * STATE_SCALE * STATE_SCALE);
        Self { pairs, unit: 1.0 / (scale * STATE_SCALE), shows_rounding: noise > MOST_NOISE }
    }

    /// The blocks' summed loss in nats. Its gradient is added to `gradient`, if there is one.
    pub fn loss(&self, blocks: &[&Block], gradient: Option<&mut [f32]>) -> f64 {
        self.loss_at(Level::new(), blocks, gradient)
    }

    fn loss_at(&self, level: Level, blocks: &[&Block], mut gradient: Option<&mut [f32]>) -> f64 {
        let mut states = vec![Columns::default(); self.pairs.len() / CLASSES];
        let [mut logits, mut d_logits] = [[0.0; SYMBOLS * LANES]; 2];
        let mut errors = Errors::default();
        let mut nats = 0.0;
        for blocks in blocks.chunks(BLOCKS_AT_A_TIME) {
            for (index, block) in blocks.iter().enumerate() {
                dispatch!(level, simd => self.forward(simd, block, &mut states, &mut logits));
                nats += cross_entropy(&logits, LANES, block.next(), &mut d_logits);
                if gradient.is_some() {
                    dispatch!(level, simd => round_errors(simd, &d_logits, index, &mut errors));
                }
            }
            if let Some(gradient) = &mut gradient {
                dispatch!(level, simd => backward(simd, blocks, &errors, gradient));
            }
        }
        nats
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, block: &Block, states: &mut [Columns], logits: &mut [f32]) {
        let pairs: &[[i8; 2 * LANES]] = bytemuck::cast_slice(&block.lines);
        for (pair, wide) in pairs.iter().zip(&mut *states) {
            let (low, high) = i8x32::load_array_ref(simd, pair).widen();
            low.combine(high).store_array(cast_mut(wide));
        }
        for (tile, logits) in
            self.pairs.chunks(ROWS * states.len()).zip(logits.chunks_mut(ROWS * LANES))
        {
            for (sum, logits) in
                multiply(simd, tile, states).iter().zip(logits.chunks_exact_mut(LANES))
            {
                (sum.to_float::<f32x16<S>>() * self.unit).store_slice(logits);
            }
        }
    }
}

#[inline(always)]
fn round_errors<S: Simd>(simd: S, d_logits: &[f32], block: usize, errors: &mut Errors) {
    for class in 0..SYMBOLS {
        let rounded = round(f32::load(simd, d_logits, class * LANES) * GRADIENT_SCALE);
        let pairs: [i32; PAIRS] = cast(rounded.to_array());
        for (columns, pair) in errors[class / LANES][block].iter_mut().zip(pairs) {
            cast_mut::<_, [i32; LANES]>(columns)[class % LANES] = pair;
        }
    }
}

#[inline(always)]
fn backward<S: Simd>(simd: S, blocks: &[&Block], errors: &Errors, gradient: &mut [f32]) {
    let mut rows = vec![[0; LANES]; ROWS * blocks.len()];
    for (line, gradient) in gradient.chunks_mut(ROWS * CLASSES).enumerate() {
        for (index, block) in blocks.iter().enumerate() {
            let pairs: &[[i16; LANES]; 2] = cast_ref(&block.lines[line]);
            for (pair, words) in pairs.iter().enumerate() {
                let words = i16x16::load_array_ref(simd, words);
                ((words << 8) >> 8).store_array(&mut rows[2 * pair * blocks.len() + index]);
                (words >> 8).store_array(&mut rows[(2 * pair + 1) * blocks.len() + index]);
            }
        }
        for (half, errors) in errors.iter().enumerate() {
            let sums =
                multiply(simd, bytemuck::cast_slice(&rows), errors[..blocks.len()].as_flattened());
            for (sum, gradient) in sums.iter().zip(gradient.chunks_exact_mut(CLASSES)) {
                let before = f32::load(simd, gradient, half * LANES);
                let after = sum
                    .to_float::<f32x16<S>>()
                    .mul_add(1.0 / (STATE_SCALE * GRADIENT_SCALE), before);
                f32::store(after, gradient, half * LANES);
            }
        }
    }
}

/// Four rows of pairs times sixteen columns.
#[inline(always)]
fn multiply<S: Simd>(simd: S, rows: &[[i16; 2]], columns: &[Columns]) -> [i32x16<S>; ROWS] {
    let [a, b, c, d] = [0, 1, 2, 3].map(|row| &rows[row * columns.len()..][..columns.len()]);
    // As many rows at a time as keep their sums in registers.
    if S::f32s::LEN >= 8 || has_many_registers::<S>() {
        multiply_some(simd, [a, b, c, d], columns)
    } else {
        let ([a, b], [c, d]) =
            (multiply_some(simd, [a, b], columns), multiply_some(simd, [c, d], columns));
        [a, b, c, d]
    }
}

#[inline(always)]
fn multiply_some<S: Simd, const COUNT: usize>(
    simd: S,
    mut rows: [&[[i16; 2]]; COUNT],
    columns: &[Columns],
) -> [i32x16<S>; COUNT] {
    // With the lengths known to be equal, the loop needs no bounds checks.
    rows.iter_mut().for_each(|row| *row = &row[..columns.len()]);
    let mut sums = [i32x16::splat(simd, 0); COUNT];
    for (pair, columns) in columns.iter().enumerate() {
        let columns = i16x32::load_array_ref(simd, cast_ref(columns));
        for (sum, row) in sums.iter_mut().zip(rows) {
            let both: i16x32<S> = i32x16::splat(simd, cast(row[pair])).bitcast();
            *sum += columns.pairwise_dot_product(both);
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        math::{random::Stream, simd::levels},
        nn::check::{assert_close, assert_gradient},
        readout::logistic::floats,
    };

    /// Softmax regression in f64, one sample at a time.
    fn plain(weights: &[f64], blocks: &[Block]) -> f64 {
        let samples =
            blocks.iter().flat_map(|block| (0..block.next().len()).map(move |lane| (block, lane)));
        let loss = |(block, lane): (&Block, usize)| {
            let logit = |class: usize| -> f64 {
                let terms = block.lines.iter().zip(weights[class..].iter().step_by(CLASSES));
                terms.map(|(h, weight)| f64::from(h.0[lane]) * weight).sum()
            };
            (0..SYMBOLS).map(|class| logit(class).exp()).sum::<f64>().ln()
                - logit(block.next()[lane].into())
        };
        samples.map(loss).sum()
    }

    #[test]
    fn both_formats_match_plain_regression_at_ragged_sizes() {
        let mut stream = Stream::new(4, "test");
        for (features, count) in [(2, 1), (7, 3), (35, 19)] {
            let mut state =
                || Lanes([0; LANES].map(|_| (stream.below(255) as f32 - 127.0) / 127.0));
            let block = |index: u8| {
                Block::for_test((0..features).map(|_| state()).collect(), 16 - index % 3)
            };
            let exact: Vec<Block> = (0..count).map(block).collect();
            let weight =
                |at| if at % CLASSES < SYMBOLS { stream.symmetric() as f32 / 2.0 } else { 0.0 };
            let weights: Vec<f32> = (0..features * CLASSES).map(weight).collect();
            let wide: Vec<f64> = weights.iter().map(|&weight| weight.into()).collect();

            let mut expected = vec![0.0; weights.len()];
            let nats =
                floats::loss(&weights, &exact.iter().collect::<Vec<_>>(), Some(&mut expected));
            assert_close(&[nats], &[plain(&wide, &exact)], 1e-3);
            if features < 10 {
                let gradient: Vec<f64> = expected.iter().map(|&d| d.into()).collect();
                assert_gradient(&wide, &gradient, |moved| plain(moved, &exact));
            }

            let mut packed = exact.clone();
            for (packed, exact) in packed.iter_mut().zip(&exact) {
                packed.lines.clear();
                pack(&exact.lines, &mut packed.lines);
            }
            for level in levels() {
                let (mut gradient, blocks) =
                    (vec![0.0; weights.len()], packed.iter().collect::<Vec<_>>());
                let rounded = Readout::new(&weights).loss_at(level, &blocks, Some(&mut gradient));
                assert_close(&[rounded], &[nats], 2e-3);
                assert_close(&gradient, &expected, 1e-3);
            }
        }
    }

    #[test]
    fn saturated_states_and_equal_weights_do_not_overflow() {
        let mut block = Block::for_test(vec![], 16);
        pack(&vec![Lanes::ONE; 4097], &mut block.lines);
        let weights: Vec<f32> =
            (0..4097 * CLASSES).map(|at| f32::from(at % CLASSES == 26) / 128.0).collect();
        // Class 26 leads by 4097 / 128 nats, and is never the one that comes.
        assert_close(
            &[Readout::new(&weights).loss(&[&block], None) / 16.0],
            &[4097.0 / 128.0],
            0.01,
        );
    }
}
