//! Seeded random streams that are the same on every platform.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::{Error, Result};

/// A seed from the system's own randomness. It has at most six digits, so that people can copy it.
pub fn fresh_seed() -> Result<u32> {
    let failure = |error| Error::Failed(format!("no random seed could be drawn: {error}"));
    Ok(getrandom::u32().map_err(failure)? % 1_000_000)
}

/// One named stream of a seed. Each random part of a model draws from its own, so that changing
/// one part leaves the others as they were.
#[derive(Debug, Clone)]
pub struct Stream(ChaCha8Rng);

impl Stream {
    /// The stream of this name.
    ///
    /// # Panics
    /// If the name is longer than 28 bytes.
    pub fn new(seed: u32, name: &str) -> Self {
        let mut key = [0; 32];
        key[..4].copy_from_slice(&seed.to_le_bytes());
        key[4..][..name.len()].copy_from_slice(name.as_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// U(0, 1).
    pub fn unit(&mut self) -> f64 {
        self.0.random()
    }

    /// U(−1, 1).
    pub fn symmetric(&mut self) -> f64 {
        2.0 * self.unit() - 1.0
    }

    /// A stream of its own for one of several tasks, which may then run in any order.
    pub(crate) fn fork(&mut self) -> Self {
        Self(ChaCha8Rng::from_seed(self.0.random()))
    }

    /// −1 or 1.
    pub(crate) fn sign(&mut self) -> f64 {
        if self.0.random() { 1.0 } else { -1.0 }
    }

    /// N(0, 1).
    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    /// A whole number under `bound`. Never a `usize`, whose width differs between targets.
    pub fn below(&mut self, bound: u32) -> u32 {
        self.0.random_range(0..bound)
    }

    /// `count` different whole numbers under `bound`, in rising order (Floyd's algorithm).
    pub fn distinct(&mut self, count: u32, bound: u32) -> Vec<u32> {
        let mut chosen = Vec::with_capacity(count as usize);
        for top in bound - count..bound {
            let pick = self.below(top + 1);
            chosen.push(if chosen.contains(&pick) { top } else { pick });
        }
        chosen.sort_unstable();
        chosen
    }
}
