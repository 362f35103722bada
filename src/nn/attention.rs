//! Causal self-attention over one sequence.
//!
//! The queries are taken a vector at a time, each with the keys up to its last. So the softmax runs
//! down the lanes, what it works on stays in the first-level cache, and the masked half of the
//! scores is never computed.

use fearless_simd::{Level, dispatch, prelude::*};

use super::outer::Outer;
use super::product::{Part, Product};
use super::{Buffer, Real};

/// The layer has no weights: this is what its backward pass needs of its forward pass.
///
/// Its input is `[query, key, value][head][channel][position]`, and its output
/// `[head][channel][position]`.
#[derive(Debug, Clone)]
pub(crate) struct CausalAttention<T> {
    sizes: Sizes,
    /// For each head, `[key][query]`: exp(score − the query's largest), not yet divided by their sum.
    odds: Vec<Buffer<T>>,
    /// `[head][query]`: one over that sum.
    scales: Buffer<T>,
    d_scores: Buffer<T>,
}

#[derive(Debug, Clone, Copy)]
struct Sizes {
    channels: usize,
    span: usize,
    /// From one key's scores to the next's. With a power of two they would share few cache sets.
    stride: usize,
}

/// One head's queries, keys and values, or their gradients.
type Triple<Slice> = [Slice; 3];

impl<T: Real> CausalAttention<T> {
    /// # Panics
    /// If the positions do not fill whole vectors, as any multiple of 16 does.
    pub(crate) fn new(width: usize, heads: usize, span: usize) -> Self {
        assert!(span.is_multiple_of(T::WIDE));
        let sizes = Sizes { channels: width / heads, span, stride: span | T::WIDE };
        let square = Buffer::zeros(span * sizes.stride);
        let scales = Buffer::zeros(heads * span);
        Self { sizes, odds: vec![square.clone(); heads], scales, d_scores: square }
    }

    pub(crate) fn forward(&mut self, input: &[T], output: &mut [T]) {
        let (level, sizes, width) = (Level::new(), self.sizes, output.len());
        let Sizes { channels, span, .. } = sizes;
        for (head, output) in output.chunks_exact_mut(channels * span).enumerate() {
            let [queries, keys, values] = sizes.head(input, width, head);
            let (odds, scales) = (&mut self.odds[head][..], &mut self.scales[head * span..]);
            for first in (0..span).step_by(T::WIDE) {
                sizes.score(level, first, keys, queries, odds);
                dispatch!(level, simd => sizes.exponentiate(simd, first, odds, scales));
                sizes.mix(level, first, values, odds, output);
            }
            dispatch!(level, _ => scale_rows(output, &scales[..span]));
        }
    }

    /// Sets `d_input`, and uses up `d_output`.
    pub(crate) fn backward(
        &mut self,
        input: &[T],
        output: &[T],
        d_output: &mut [T],
        d_input: &mut [T],
    ) {
        let (level, sizes, width) = (Level::new(), self.sizes, output.len());
        let (span, size, d_scores) = (sizes.span, sizes.channels * sizes.span, &mut self.d_scores);
        d_input[width..].fill(T::ZERO);
        for (head, d_mix) in d_output.chunks_exact_mut(size).enumerate() {
            let [queries, keys, values] = sizes.head(input, width, head);
            let places = [0, 1, 2].map(|part| part * width + head * size).map(|at| at..at + size);
            let [d_queries, d_keys, d_values] =
                d_input.get_disjoint_mut(places).expect("the three lie apart");
            let (odds, output) = (&self.odds[head][..], &output[head * size..][..size]);
            dispatch!(level, _ => scale_rows(d_mix, &self.scales[head * span..][..span]));
            for first in (0..span).step_by(T::WIDE) {
                sizes.score(level, first, values, d_mix, d_scores);
                dispatch!(level, simd => sizes.through_softmax(simd, first, odds, output, d_mix, d_scores));
                sizes.mix(level, first, keys, d_scores, d_queries);
            }
            for first in (0..span).step_by(T::WIDE) {
                sizes.gather(level, first, queries, d_scores, d_keys);
                sizes.gather(level, first, d_mix, odds, d_values);
            }
        }
    }
}

impl Sizes {
    fn head<T>(self, input: &[T], width: usize, head: usize) -> Triple<&[T]> {
        let size = self.channels * self.span;
        [0, 1, 2].map(|part| &input[part * width + head * size..][..size])
    }

    fn sharpness<T: Real>(self) -> T {
        T::of(1.0 / (self.channels as f64).sqrt())
    }

    /// `scores[key][query] = Σ keys[channel][key] · queries[channel][query]`, for the vector of
    /// queries from `first` on.
    fn score<T: Real>(
        self,
        level: Level,
        first: usize,
        keys: &[T],
        queries: &[T],
        scores: &mut [T],
    ) {
        let strides = [self.span, self.span, self.stride];
        let part = Part { rows: first + T::WIDE, depth: self.channels, strides };
        one_vector::<T, true>(keys, &queries[first..]).write_part(
            level,
            part,
            &mut scores[first..],
        );
    }

    /// `mix[channel][query] = Σ values[channel][key] · odds[key][query]`, for the same queries.
    fn mix<T: Real>(self, level: Level, first: usize, values: &[T], odds: &[T], mix: &mut [T]) {
        let strides = [self.span, self.stride, self.span];
        let part = Part { rows: self.channels, depth: first + T::WIDE, strides };
        one_vector::<T, false>(values, &odds[first..]).write_part(level, part, &mut mix[first..]);
    }

    /// `sums[channel][key] += Σ terms[channel][query] · odds[key][query]`, for the vector of keys
    /// from `first` on, over the queries that see them.
    fn gather<T: Real>(self, level: Level, first: usize, terms: &[T], odds: &[T], sums: &mut [T]) {
        let strides = [self.span, self.stride, self.span];
        let part = Part { rows: self.channels, depth: T::WIDE, strides };
        let (left, right) = (&terms[first..], &odds[first * self.stride + first..]);
        Outer { left, right, samples: self.span - first, part }.add(level, &mut sums[first..]);
    }

    /// Turns a vector of queries' scores into odds.
    #[inline(always)]
    fn exponentiate<S: Simd, T: Real>(
        self,
        simd: S,
        first: usize,
        odds: &mut [T],
        scales: &mut [T],
    ) {
        let place = |key: usize| key * self.stride + first;
        let lane = T::Wide::<S>::from_fn(simd, |lane| T::of(lane as f64));
        let mut top = T::load(simd, odds, place(0));
        for key in 0..first {
            top = top.max(T::load(simd, odds, place(key)));
        }
        for key in 0..T::WIDE {
            let score = T::load(simd, odds, place(first + key));
            top = lane.simd_ge(T::of(key as f64)).select(top.max(score), top);
        }

        let (zero, sharpness) = (T::splat(simd, 0.0), self.sharpness::<T>());
        let mut total = zero;
        for key in 0..first + T::WIDE {
            let mut odd = T::exp(simd, (T::load(simd, odds, place(key)) - top) * sharpness);
            if key > first {
                odd = lane.simd_ge(T::of((key - first) as f64)).select(odd, zero);
            }
            T::store(odd, odds, place(key));
            total += odd;
        }
        T::store(total.recip(), scales, first);
    }

    /// Turns the gradient of a vector of queries' odds into that of their scores.
    #[inline(always)]
    fn through_softmax<S: Simd, T: Real>(
        self,
        simd: S,
        first: usize,
        odds: &[T],
        output: &[T],
        d_mix: &[T],
        d_scores: &mut [T],
    ) {
        // The gradient's mean under the softmax is also the output's product with its own gradient,
        // which is a shorter sum.
        let mut mean = T::splat(simd, 0.0);
        for at in (0..self.channels).map(|channel| channel * self.span + first) {
            mean = T::load(simd, d_mix, at).mul_add(T::load(simd, output, at), mean);
        }
        let sharpness = self.sharpness::<T>();
        let mean = mean * sharpness;
        for at in (0..first + T::WIDE).map(|key| key * self.stride + first) {
            let d = T::load(simd, d_scores, at).mul_sub(sharpness, mean);
            T::store(d * T::load(simd, odds, at), d_scores, at);
        }
    }
}

fn one_vector<'a, T: Real, const TRANSPOSED: bool>(
    matrix: &'a [T],
    input: &'a [T],
) -> Product<'a, T, TRANSPOSED> {
    Product { matrix, input, samples: T::WIDE, bias: None, accumulate: false }
}

#[inline(always)]
fn scale_rows<T: Real>(rows: &mut [T], scales: &[T]) {
    for row in rows.chunks_exact_mut(scales.len()) {
        row.iter_mut().zip(scales).for_each(|(value, &scale)| *value *= scale);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::check::{assert_close, assert_gradient, dot, random};

    const WIDTH: usize = 6;
    const SPAN: usize = 32;

    /// Two heads of three channels, straight from the definition.
    fn plain(input: &[f64]) -> Vec<f64> {
        let get = |part: usize, row: usize, at: usize| input[(part * WIDTH + row) * SPAN + at];
        let value = |at: usize| {
            let (row, query) = (at / SPAN, at % SPAN);
            let odds = (0..=query).map(|key| {
                let head = row / 3 * 3..row / 3 * 3 + 3;
                (head.map(|c| get(0, c, query) * get(1, c, key)).sum::<f64>() / 3f64.sqrt()).exp()
            });
            let mix: f64 = odds.clone().enumerate().map(|(key, odd)| odd * get(2, row, key)).sum();
            mix / odds.sum::<f64>()
        };
        (0..WIDTH * SPAN).map(value).collect()
    }

    fn both_passes<T: Real>() -> (Vec<T>, Vec<T>) {
        let (input, mut d_output) = (random(3 * WIDTH * SPAN), random(WIDTH * SPAN));
        let (mut output, mut d_input) = (d_output.clone(), input.clone());
        let mut attention = CausalAttention::new(WIDTH, 2, SPAN);
        attention.forward(&input, &mut output);
        attention.backward(&input, &output, &mut d_output, &mut d_input);
        (output, d_input)
    }

    #[test]
    fn matches_its_definition_and_finite_differences() {
        let (input, d_output) = (random(3 * WIDTH * SPAN), random(WIDTH * SPAN));
        let (output, d_input) = both_passes::<f64>();
        assert_close(&output, &plain(&input), 1e-12);
        assert_gradient(&input, &d_input, |input| dot(&plain(input), &d_output));

        let (fast_output, fast_d_input) = both_passes::<f32>();
        assert_close(&fast_output, &output, 1e-5);
        assert_close(&fast_d_input, &d_input, 1e-5);
    }
}
