//! The attention channel: the newest state's query over the last states' keys and values.

use fearless_simd::{f32x16, prelude::*};

use crate::{
    math::{
        moments::Precision,
        pairs::Pairs,
        simd::{Lanes, exp},
    },
    reservoir::{ATTENTION_WIDTH as WIDTH, ATTENTION_WINDOW as WINDOW, Attention},
};

/// The query, key and value of each state in the window, as a ring.
#[derive(Clone, Default)]
pub(super) struct Memory {
    slots: Vec<[[Lanes; WIDTH]; 3]>,
    steps: usize,
    scratch: Vec<Pairs>,
}

impl Memory {
    /// All that it remembers, which is linear in the past states.
    pub(super) fn contents(&self) -> &[Lanes] {
        self.slots.as_flattened().as_flattened()
    }

    pub(super) fn contents_mut(&mut self) -> &mut [Lanes] {
        self.slots.as_flattened_mut().as_flattened_mut()
    }

    /// Remembers `h`, and writes what it attends to into `term`.
    #[inline(always)]
    pub(super) fn attend<S: Simd>(
        &mut self,
        simd: S,
        weights: &Attention,
        h: &[Lanes],
        term: &mut [Lanes],
        precision: Precision,
    ) {
        if self.slots.len() < WINDOW {
            self.slots.push([[Lanes::default(); WIDTH]; 3]);
        }
        let newest = self.steps % WINDOW;
        self.steps += 1;
        let slot = self.slots[newest].as_flattened_mut();
        weights.project.apply(simd, h, slot, precision, &mut self.scratch);

        let zero = f32x16::splat(simd, 0.0);
        let mut scores = [zero; WINDOW];
        let mut top = f32x16::splat(simd, f32::MIN);
        for (score, [_, key, _]) in scores.iter_mut().zip(&self.slots) {
            for (query, key) in self.slots[newest][0].iter().zip(key) {
                *score = query.load(simd).mul_add(key.load(simd), *score);
            }
            *score /= (WIDTH as f32).sqrt();
            top = top.max(*score);
        }

        let shares = &mut scores[..self.slots.len()];
        let mut total = zero;
        for share in shares.iter_mut() {
            *share = exp(simd, *share - top);
            total += *share;
        }

        let mut mix = [Lanes::default(); WIDTH];
        for (dimension, mix) in mix.iter_mut().enumerate() {
            let mut sum = zero;
            for (share, [_, _, value]) in shares.iter().zip(&self.slots) {
                sum = share.mul_add(value[dimension].load(simd), sum);
            }
            mix.store(sum / total);
        }
        weights.back.apply(simd, &mix, term, precision, &mut self.scratch);
    }
}
