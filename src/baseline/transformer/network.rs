//! The network: embeddings, pre-norm blocks, a final norm and a head.
//!
//! It works on one sequence at a time, laid out `[feature][position]`, which keeps a whole pass
//! close to the core that runs it.

use crate::{
    corpus::SYMBOLS,
    math::simd::LANES,
    nn::{
        Buffer, CausalAttention, Init, LayerNorm, Linear, Normalized, Parameters, Real, Slot, gelu,
        softmax,
    },
};

const EMBEDDING: Init = Init::Normal(0.02);
/// The feed-forward layer is this many times the width.
const EXPANSION: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Shape {
    pub width: usize,
    pub layers: usize,
    pub heads: usize,
    pub context: usize,
}

impl Shape {
    pub(crate) fn parameters(self) -> usize {
        let Self { width: d, layers, context, .. } = self;
        let block = (4 + 2 * EXPANSION) * d * d + (9 + EXPANSION) * d;
        (SYMBOLS + context) * d + layers * block + 2 * d + SYMBOLS * (d + 1)
    }

    /// About how many numbers a [`Pass`] holds.
    pub(crate) fn activations(self) -> usize {
        let (d, span) = (self.width, self.span());
        let block = (9 + 2 * EXPANSION) * d + self.heads * span;
        (self.layers * block + (4 + EXPANSION) * d + 2 * SYMBOLS) * span
    }

    /// The context, padded to whole vectors. Attention is causal, so the padding changes nothing.
    fn span(self) -> usize {
        self.context.next_multiple_of(LANES)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Network {
    pub shape: Shape,
    /// `[symbol][feature]`
    symbols: Slot,
    /// `[position][feature]`
    positions: Slot,
    blocks: Vec<Block>,
    norm: LayerNorm,
    head: Linear,
}

/// x += project(attention(qkv(norm(x)))), then x += down(gelu(up(norm(x)))).
#[derive(Debug, Clone)]
struct Block {
    attention_norm: LayerNorm,
    qkv: Linear,
    project: Linear,
    mlp_norm: LayerNorm,
    up: Linear,
    down: Linear,
}

/// The activations of one sequence.
#[derive(Debug)]
pub(crate) struct Pass<T> {
    /// The residual stream on the way up, and its gradient on the way down.
    stream: Buffer<T>,
    blocks: Vec<BlockPass<T>>,
    normalized: Normalized<T>,
    logits: Buffer<T>,
    d_logits: Buffer<T>,
    /// Gradients in passing: one as wide as the stream, and one as the feed-forward layer.
    d_narrow: Buffer<T>,
    d_wide: Buffer<T>,
}

#[derive(Debug)]
struct BlockPass<T> {
    for_attention: Normalized<T>,
    qkv: Buffer<T>,
    attention: CausalAttention<T>,
    mix: Buffer<T>,
    for_mlp: Normalized<T>,
    hidden: Buffer<T>,
    slopes: Buffer<T>,
}

impl<T: Real> Pass<T> {
    pub(crate) fn new(shape: Shape) -> Self {
        let (d, span) = (shape.width, shape.span());
        let rows = |count: usize| Buffer::zeros(count * span);
        let block = |_| BlockPass {
            for_attention: Normalized::new(d, span),
            qkv: rows(3 * d),
            attention: CausalAttention::new(d, shape.heads, span),
            mix: rows(d),
            for_mlp: Normalized::new(d, span),
            hidden: rows(EXPANSION * d),
            slopes: rows(EXPANSION * d),
        };
        Self {
            stream: rows(d),
            blocks: (0..shape.layers).map(block).collect(),
            normalized: Normalized::new(d, span),
            logits: rows(SYMBOLS),
            d_logits: rows(SYMBOLS),
            d_narrow: rows(d),
            d_wide: rows(EXPANSION * d),
        }
    }

    /// The scores for the symbol after `position`.
    pub(crate) fn logits_at(&self, position: usize) -> [T; SYMBOLS] {
        std::array::from_fn(|symbol| self.logits[symbol * self.logits.len() / SYMBOLS + position])
    }
}

impl Network {
    pub(crate) fn new<T: Real>(shape: Shape, parameters: &mut Parameters<T>) -> Self {
        let d = shape.width;
        let linear = |parameters: &mut Parameters<T>, inputs, outputs| {
            let init = Init::uniform(inputs);
            Linear::new(parameters, inputs, outputs, init, Some(init))
        };
        let symbols = parameters.add(SYMBOLS * d, EMBEDDING);
        let positions = parameters.add(shape.context * d, EMBEDDING);
        let block = |_| Block {
            attention_norm: LayerNorm::new(parameters, d),
            qkv: linear(parameters, d, 3 * d),
            project: linear(parameters, d, d),
            mlp_norm: LayerNorm::new(parameters, d),
            up: linear(parameters, d, EXPANSION * d),
            down: linear(parameters, EXPANSION * d, d),
        };
        let blocks = (0..shape.layers).map(block).collect();
        let (norm, head) = (LayerNorm::new(parameters, d), linear(parameters, d, SYMBOLS));
        Self { shape, symbols, positions, blocks, norm, head }
    }

    /// Reads at most a context of symbols, and leaves each position's logits in `pass`.
    pub(crate) fn forward<T: Real>(&self, parameters: &[T], symbols: &[u8], pass: &mut Pass<T>) {
        let (d, span) = (self.shape.width, self.shape.span());
        let x = &mut pass.stream[..];
        x.fill(T::ZERO);
        for (position, &symbol) in symbols.iter().enumerate() {
            let what = &self.symbols.of(parameters)[usize::from(symbol) * d..][..d];
            let place = &self.positions.of(parameters)[position * d..][..d];
            for (feature, (&what, &place)) in what.iter().zip(place).enumerate() {
                x[feature * span + position] = what + place;
            }
        }
        for (block, pass) in self.blocks.iter().zip(&mut pass.blocks) {
            block.attention_norm.forward(parameters, x, &mut pass.for_attention);
            block.qkv.forward(parameters, &pass.for_attention.output, &mut pass.qkv);
            pass.attention.forward(&pass.qkv, &mut pass.mix);
            block.project.forward_add(parameters, &pass.mix, x);

            block.mlp_norm.forward(parameters, x, &mut pass.for_mlp);
            block.up.forward(parameters, &pass.for_mlp.output, &mut pass.hidden);
            gelu::forward(&mut pass.hidden, &mut pass.slopes);
            block.down.forward_add(parameters, &pass.hidden, x);
        }
        self.norm.forward(parameters, x, &mut pass.normalized);
        self.head.forward(parameters, &pass.normalized.output, &mut pass.logits);
    }

    /// The summed loss, in nats, of each symbol of `window` after its first.
    pub(crate) fn loss<T: Real>(&self, parameters: &[T], window: &[u8], pass: &mut Pass<T>) -> f64 {
        self.forward(parameters, &window[..window.len() - 1], pass);
        softmax::cross_entropy(&pass.logits, self.shape.span(), &window[1..], &mut pass.d_logits)
    }

    /// Adds the gradient of the [`Self::loss`] just taken on the same `window`.
    pub(crate) fn backward<T: Real>(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        window: &[u8],
        pass: &mut Pass<T>,
    ) {
        let (d, span) = (self.shape.width, self.shape.span());
        let Pass { stream: dx, d_narrow: narrow, d_wide: wide, normalized, .. } = pass;
        dx.fill(T::ZERO);
        self.head.backward(parameters, gradients, &normalized.output, &pass.d_logits, narrow);
        self.norm.backward_add(parameters, gradients, normalized, narrow, dx);
        for (block, pass) in self.blocks.iter().zip(&mut pass.blocks).rev() {
            block.down.backward(parameters, gradients, &pass.hidden, dx, wide);
            gelu::backward(&pass.slopes, wide);
            block.up.backward(parameters, gradients, &pass.for_mlp.output, wide, narrow);
            block.mlp_norm.backward_add(parameters, gradients, &pass.for_mlp, narrow, dx);

            let d_qkv = &mut wide[..3 * d * span];
            block.project.backward(parameters, gradients, &pass.mix, dx, narrow);
            pass.attention.backward(&pass.qkv, &pass.mix, narrow, d_qkv);
            block.qkv.backward(parameters, gradients, &pass.for_attention.output, d_qkv, narrow);
            block.attention_norm.backward_add(
                parameters,
                gradients,
                &pass.for_attention,
                narrow,
                dx,
            );
        }
        let dx = &dx[..];
        for (position, &symbol) in window[..window.len() - 1].iter().enumerate() {
            for (table, row) in [(self.symbols, usize::from(symbol)), (self.positions, position)] {
                for (feature, sum) in table.of_mut(gradients)[row * d..][..d].iter_mut().enumerate()
                {
                    *sum += dx[feature * span + position];
                }
            }
        }
    }

    /// Each tensor's name, shape and place, laid out as PyTorch lays out the same layers.
    pub(crate) fn tensors(&self) -> Vec<(String, Vec<usize>, Slot)> {
        let Shape { width: d, context, .. } = self.shape;
        let mut tensors = vec![
            ("symbols.weight".into(), vec![SYMBOLS, d], self.symbols),
            ("positions.weight".into(), vec![context, d], self.positions),
        ];
        let mut norms = vec![("norm".to_owned(), self.norm)];
        let mut maps = vec![("head".to_owned(), self.head)];
        for (index, block) in self.blocks.iter().enumerate() {
            let name = |name| format!("blocks.{index}.{name}");
            let Block { attention_norm, qkv, project, mlp_norm, up, down } = *block;
            norms.extend([(name("attention_norm"), attention_norm), (name("mlp_norm"), mlp_norm)]);
            maps.extend([(name("qkv"), qkv), (name("project"), project)]);
            maps.extend([(name("up"), up), (name("down"), down)]);
        }
        for (name, norm) in norms {
            tensors.push((format!("{name}.weight"), vec![d], norm.gain));
            tensors.push((format!("{name}.bias"), vec![d], norm.bias));
        }
        for (name, map) in maps {
            tensors.push((format!("{name}.weight"), vec![map.outputs, map.inputs], map.weights));
            tensors.extend(map.bias.map(|bias| (format!("{name}.bias"), vec![map.outputs], bias)));
        }
        tensors
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{math::random::Stream, nn::check::assert_gradient};

    const SMALL: Shape = Shape { width: 4, layers: 2, heads: 2, context: 19 };

    fn network<T: Real>(shape: Shape) -> (Network, Parameters<T>) {
        let mut parameters = Parameters::new(Stream::new(1, "test"));
        (Network::new(shape, &mut parameters), parameters)
    }

    fn text(length: usize) -> Vec<u8> {
        let mut stream = Stream::new(2, "test");
        (0..length).map(|_| stream.below(SYMBOLS as u32) as u8).collect()
    }

    #[test]
    fn the_papers_widths_have_the_papers_parameter_counts() {
        for (width, count) in [(20, 13_827), (30, 27_927), (44, 55_731)] {
            let shape = Shape { width, layers: 2, heads: 2, context: 128 };
            let (network, parameters) = network::<f32>(shape);
            let named: usize =
                network.tensors().iter().map(|(_, s, _)| s.iter().product::<usize>()).sum();
            assert_eq!([shape.parameters(), parameters.len(), named], [count; 3]);
        }
    }

    #[test]
    fn gradients_match_finite_differences() {
        for window in [text(20), text(7)] {
            let (network, parameters) = network::<f64>(SMALL);
            let (mut pass, mut gradients) = (Pass::new(SMALL), parameters.zeros());
            network.loss(&parameters, &window, &mut pass);
            network.backward(&parameters, &mut gradients, &window, &mut pass);
            assert_gradient(&parameters, &gradients, |moved| {
                network.loss(moved, &window, &mut pass)
            });
        }
    }

    #[test]
    fn no_position_sees_a_later_one() {
        let shape = Shape { context: 40, ..SMALL };
        let ((network, parameters), mut pass) = (network::<f32>(shape), Pass::new(shape));
        let mut logits = |symbols: &[u8]| -> Vec<_> {
            network.forward(&parameters, symbols, &mut pass);
            (0..40).map(|position| pass.logits_at(position)).collect()
        };
        let before = logits(&text(40));
        for changed in 0..40 {
            let mut symbols = text(40);
            symbols[changed] = (symbols[changed] + 1) % SYMBOLS as u8;
            for (position, (before, after)) in before.iter().zip(logits(&symbols)).enumerate() {
                assert_eq!(*before == after, position < changed, "{position} and {changed}");
            }
        }
    }
}
