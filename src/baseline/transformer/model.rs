//! The network with its parameters, as it scores a text.

use std::f64::consts::LN_2;

use super::network::{Network, Pass, Shape};
use crate::{
    corpus::SYMBOLS,
    math::{parallel::in_parallel, random::Stream},
    nn::{Parameters, Pool},
    settings::TransformerSettings,
};

/// Windows scored in one piece of work.
const WINDOWS_AT_A_TIME: usize = 32;

#[derive(Debug)]
pub(crate) struct Transformer {
    pub network: Network,
    pub parameters: Parameters<f32>,
    passes: Pool<Pass<f32>>,
}

impl Shape {
    /// With `match_units` set, the width is the one whose parameters are nearest in number to those
    /// of that reservoir's readout.
    pub(crate) fn of(settings: &TransformerSettings) -> Self {
        let TransformerSettings { width, layers, heads, context, match_units, .. } = *settings;
        let [layers, heads, context] = [layers, heads, context].map(|size| size as usize);
        let shape = |width| Self { width, layers, heads, context };
        if match_units == 0 {
            return shape(width as usize);
        }
        let readout = SYMBOLS * (match_units as usize + 1);
        let widths = (heads..=TransformerSettings::MAX_WIDTH as usize).step_by(heads);
        let nearest = widths.map(shape).min_by_key(|shape| shape.parameters().abs_diff(readout));
        nearest.expect("there are fewer heads than the largest width")
    }
}

impl Transformer {
    /// An untrained transformer.
    pub(crate) fn new(shape: Shape, seed: u32) -> Self {
        let mut parameters = Parameters::new(Stream::new(seed, "transformer"));
        Self { network: Network::new(shape, &mut parameters), parameters, passes: Pool::default() }
    }

    /// Bits per character of all but the first of two symbols or more, read in back-to-back windows.
    pub(crate) fn bpc(&self, text: &[u8]) -> f64 {
        let (context, scored) = (self.network.shape.context, text.len() - 1);
        let stride = context * WINDOWS_AT_A_TIME;
        let losses = in_parallel((0..scored).step_by(stride), |first| {
            let starts = (first..scored.min(first + stride)).step_by(context);
            let windows = starts.map(|start| &text[start..=scored.min(start + context)]);
            self.with_pass(|pass| {
                windows.map(|window| self.network.loss(&self.parameters, window, pass)).sum::<f64>()
            })
        });
        losses.iter().sum::<f64>() / scored as f64 / LN_2
    }

    /// The scores for the symbol after one or more, of which the last context's worth are read.
    pub(crate) fn logits_after(&self, text: &[u8]) -> [f32; SYMBOLS] {
        let seen = &text[text.len().saturating_sub(self.network.shape.context)..];
        self.with_pass(|pass| {
            self.network.forward(&self.parameters, seen, pass);
            pass.logits_at(seen.len() - 1)
        })
    }

    pub(super) fn with_pass<R>(&self, work: impl FnOnce(&mut Pass<f32>) -> R) -> R {
        self.passes.with(|| Pass::new(self.network.shape), work)
    }
}
