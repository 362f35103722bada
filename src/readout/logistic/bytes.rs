//! The loss and its gradient on states rounded to bytes.
//!
//! Both products use the instruction that multiplies pairs of 16-bit integers and adds each pair up.
//! The forward product needs pairs of features, and the backward one pairs of samples. A stored line
//! is `[pair of features][sample][feature of the pair]`, which gives the first by widening its bytes
//! and the second by shifting its 16-bit words and a transposition.

use bytemuck::{cast, cast_mut};
use fearless_simd::{Level, dispatch, f32x16, i8x32, i16x16, i16x32, i32x16, prelude::*};

use super::block::{Block, CLASSES};
use crate::{
    corpus::SYMBOLS,
    math::{
        pairs::{self, Factor, Pairs},
        simd::{LANES, Lanes},
    },
    nn::{Real, softmax::cross_entropy},
};

/// The integers that stand for 1 in a state, and in a logit's gradient.
const STATE_SCALE: f32 = 127.0;
const GRADIENT_SCALE: f32 = i16::MAX as f32;
/// Blocks whose gradient is summed in integers: few enough to stay in the second-level cache, and
/// half as many as could overflow.
pub(super) const BLOCKS_AT_A_TIME: usize = 16;
/// The most variance that rounding the states may add to a logit. It costs half as many bits.
const MAX_NOISE: f32 = 0.002;
/// States that vary by less than this (RMS) take so few values that their rounding is not noise, but a
/// distortion that the readout learns.
pub(super) const MIN_SPREAD: f32 = 0.2;

/// Features in a stored line.
const ROWS: usize = 4;
/// Pairs of samples in a block.
const PAIRS: usize = LANES / 2;

/// The logits' gradients of some blocks: `[half of the classes][block][pair of samples]`.
type Errors = [[[Pairs; PAIRS]; BLOCKS_AT_A_TIME]; CLASSES / LANES];

/// Rounds `features`, which lie in [−1, 1], into `lines`.
pub(super) fn pack(features: &[Lanes], lines: &mut Vec<Lanes>) {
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
pub(super) struct Readout {
    /// `[half of the classes][pair of features]`
    panels: [Vec<Pairs>; CLASSES / LANES],
    /// What an integer product is as a logit.
    unit: f32,
    /// Whether the weights are so large that the states' rounding shows in the loss.
    pub shows_rounding: bool,
}

impl Readout {
    pub(super) fn new(weights: &[f32]) -> Self {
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

        let mut panels =
            [(); CLASSES / LANES].map(|()| vec![Pairs::default(); features.len().div_ceil(2)]);
        dispatch!(Level::new(), simd => for (half, panel) in panels.iter_mut().enumerate() {
            for (pairs, features) in panel.iter_mut().zip(features.chunks(2)) {
                let mut both = [i32x16::splat(simd, 0); 2];
                for (rounded, weights) in both.iter_mut().zip(features) {
                    *rounded = pairs::round(f32::load(simd, weights, half * LANES) * scale);
                }
                pairs.0 = pairs::join(both[0], both[1]).into();
            }
        });
        let noise =
            squares.iter().sum::<f32>() / SYMBOLS as f32 / (12.0 * STATE_SCALE * STATE_SCALE);
        Self { panels, unit: 1.0 / (scale * STATE_SCALE), shows_rounding: noise > MAX_NOISE }
    }

    /// The blocks' summed loss in nats. Its gradient is added to `gradient`, if there is one.
    pub(super) fn loss(&self, blocks: &[&Block], gradient: Option<&mut [f32]>) -> f64 {
        self.loss_at(Level::new(), blocks, gradient)
    }

    fn loss_at(&self, level: Level, blocks: &[&Block], mut gradient: Option<&mut [f32]>) -> f64 {
        let mut states = vec![Pairs::default(); self.panels[0].len()];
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
    fn forward<S: Simd>(&self, simd: S, block: &Block, states: &mut [Pairs], logits: &mut [f32]) {
        let bytes: &[[i8; 2 * LANES]] = bytemuck::cast_slice(&block.lines);
        for (bytes, pairs) in bytes.iter().zip(&mut *states) {
            let (low, high) = i8x32::load_array_ref(simd, bytes).widen();
            low.combine(high).store_array(cast_mut(&mut pairs.0));
        }
        let halves = logits.as_chunks_mut::<LANES>().0.chunks_mut(LANES);
        for (panel, logits) in self.panels.iter().zip(halves) {
            pairs::multiply(
                simd,
                &Factor::new(panel),
                &Factor::new(states),
                logits,
                #[inline(always)]
                |logits, sums| (sums.to_float::<f32x16<S>>() * self.unit).store_array(logits),
            );
        }
    }
}

#[inline(always)]
fn round_errors<S: Simd>(simd: S, d_logits: &[f32], block: usize, errors: &mut Errors) {
    for class in 0..SYMBOLS {
        let rounded = round(f32::load(simd, d_logits, class * LANES) * GRADIENT_SCALE);
        let pairs: [i32; PAIRS] = cast(rounded.to_array());
        for (columns, pair) in errors[class / LANES][block].iter_mut().zip(pairs) {
            columns.0[class % LANES] = pair;
        }
    }
}

/// With the features in the lanes, no work goes on the classes that only pad.
#[inline(always)]
fn backward<S: Simd>(simd: S, blocks: &[&Block], errors: &Errors, gradient: &mut [f32]) {
    let mut states = vec![Pairs::default(); PAIRS * blocks.len()];
    let panels = gradient.as_chunks_mut::<LANES>().0.chunks_mut(SYMBOLS);
    for (panel, gradient) in panels.enumerate() {
        for (block, states) in blocks.iter().zip(states.as_chunks_mut().0) {
            by_sample(simd, &block.lines[panel * LANES / ROWS..], states);
        }
        for (errors, gradient) in errors.iter().zip(gradient.chunks_mut(LANES)) {
            pairs::multiply(
                simd,
                &Factor::new(errors.as_flattened()),
                &Factor::new(&states),
                gradient,
                #[inline(always)]
                |gradient, sums| {
                    let before = f32x16::load_array_ref(simd, gradient);
                    let unit = 1.0 / (STATE_SCALE * GRADIENT_SCALE);
                    sums.to_float::<f32x16<S>>().mul_add(unit, before).store_array(gradient);
                },
            );
        }
    }
}

/// The length of a gradient as the kernels lay it out: `[panel of 16 features][class][feature]`.
pub(super) fn gradient_length(features: usize) -> usize {
    features.next_multiple_of(LANES) * SYMBOLS
}

/// Such a gradient, laid out as the weights are.
pub(super) fn by_feature(panels: &[f32], gradient: &mut [f32]) {
    for (feature, classes) in gradient.chunks_mut(CLASSES).enumerate() {
        let panel = &panels[feature / LANES * LANES * SYMBOLS..][..LANES * SYMBOLS];
        for (sum, features) in classes.iter_mut().zip(panel.as_chunks::<LANES>().0) {
            *sum = features[feature % LANES];
        }
    }
}

/// Up to four stored lines, as their 16 features for each pair of samples.
#[inline(always)]
fn by_sample<S: Simd>(simd: S, lines: &[Lanes], states: &mut [Pairs; PAIRS]) {
    // A lane holds two features of two samples. Each round moves one bit of its place from the
    // pair of samples to the pair of features.
    let mut vectors = [i32x16::splat(simd, 0); 4];
    for (vector, line) in vectors.iter_mut().zip(lines) {
        *vector = line.load(simd).bitcast();
    }
    for _ in 0..3 {
        let [a, b, c, d] = vectors;
        let ((a, c), (b, d)) = (a.interleave(c), b.interleave(d));
        vectors = [a, c, b, d];
    }
    for (vector, states) in vectors.into_iter().zip(states.as_chunks_mut::<2>().0) {
        let words: i16x32<S> = vector.bitcast();
        let [first, second]: [i32x16<S>; 2] =
            [((words << 8) >> 8).bitcast(), (words >> 8).bitcast()];
        let (low, high) = first.interleave(second);
        *states = [Pairs(low.into()), Pairs(high.into())];
    }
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
                    (vec![0.0; gradient_length(features)], packed.iter().collect::<Vec<_>>());
                let rounded = Readout::new(&weights).loss_at(level, &blocks, Some(&mut gradient));
                assert_close(&[rounded], &[nats], 2e-3);
                let mut turned = vec![0.0; weights.len()];
                by_feature(&gradient, &mut turned);
                assert_close(&turned, &expected, 1e-3);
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
