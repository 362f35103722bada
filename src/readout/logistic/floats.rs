//! The loss and its gradient on states in f32.

use fearless_simd::Level;

use super::block::{Block, CLASSES};
use crate::{
    corpus::SYMBOLS,
    math::simd::{LANES, Lanes},
    nn::{
        product::{Part, Product},
        softmax::cross_entropy,
    },
};

/// The blocks' summed loss in nats. Its gradient is added to `gradient`, if there is one.
pub(super) fn loss(readout: &[f32], blocks: &[&Block], mut gradient: Option<&mut [f32]>) -> f64 {
    let (level, mut nats) = (Level::new(), 0.0);
    let [mut logits, mut d_logits] = [[0.0; SYMBOLS * LANES]; 2];
    let mut d_by_sample = [Lanes::default(); CLASSES];
    for block in blocks {
        let states: &[f32] = bytemuck::cast_slice(&block.lines);
        let part =
            Part { rows: SYMBOLS, depth: block.lines.len(), strides: [CLASSES, LANES, LANES] };
        Product::<_, true> {
            matrix: readout,
            input: states,
            samples: LANES,
            bias: None,
            accumulate: false,
        }
        .write_part(level, part, &mut logits);
        nats += cross_entropy(&logits, LANES, block.next(), &mut d_logits);

        if let Some(gradient) = &mut gradient {
            let input: &mut [f32] = bytemuck::cast_slice_mut(&mut d_by_sample);
            for (at, &d) in d_logits.iter().enumerate() {
                input[at % LANES * CLASSES + at / LANES] = d;
            }
            Product::<_, false> {
                matrix: states,
                input,
                samples: CLASSES,
                bias: None,
                accumulate: true,
            }
            .write(level, gradient);
        }
    }
    nats
}
