//! Where an RIIU's Auto-Φ comes from: one window that all its lives share, or one for each.

use ndarray::Array1;

use crate::{
    math::statistics::mean,
    nn::Real,
    phi::auto::{AutoPhi, Reading, Readings, SideBySide},
};

/// What a cell asks of its window. [`AutoPhi`] is the paper's; another measure can take its place.
pub trait Gauge {
    /// Reads the window as if `row` were its newest.
    fn probe(&self, row: &[f64]) -> Reading;
    /// Makes `row` the newest, and reads the window.
    fn push(&mut self, row: &[f64]) -> Reading;
}

impl Gauge for AutoPhi {
    fn probe(&self, row: &[f64]) -> Reading {
        self.probe(row)
    }

    fn push(&mut self, row: &[f64]) -> Reading {
        self.push(row)
    }
}

/// A layer's windows. States are `[feature][life]`.
pub(in crate::agent) trait Windows<T> {
    /// Reads them as if `state` were their newest.
    fn probe(&self, state: &[T], lives: usize) -> Measurement<T>;
    /// Makes `state` their newest, and reads them.
    fn push(&mut self, state: &[T], lives: usize) -> Measurement<T>;
    /// Is told that new lives begin.
    fn begin(&mut self) {}
}

/// Auto-Φ of a layer's lives, and its slope in their newest state.
#[derive(Debug, Clone)]
pub(in crate::agent) enum Measurement<T> {
    Shared(Reading),
    Own(Readings<T>),
}

/// The paper's window. It sees the mean over the lives, and outlasts them.
#[derive(Clone)]
pub(in crate::agent) struct Shared<G>(pub G);

impl<G: Gauge + ?Sized> Gauge for &mut G {
    fn probe(&self, row: &[f64]) -> Reading {
        G::probe(self, row)
    }

    fn push(&mut self, row: &[f64]) -> Reading {
        G::push(self, row)
    }
}

impl<T: Real, G: Gauge> Windows<T> for Shared<G> {
    fn probe(&self, state: &[T], lives: usize) -> Measurement<T> {
        Measurement::Shared(self.0.probe(&mean_row(state, lives)))
    }

    fn push(&mut self, state: &[T], lives: usize) -> Measurement<T> {
        Measurement::Shared(self.0.push(&mean_row(state, lives)))
    }
}

fn mean_row<T: Real>(values: &[T], lives: usize) -> Vec<f64> {
    let mean = |row: &[T]| row.iter().map(|value| value.to_f64()).sum::<f64>() / lives as f64;
    values.chunks(lives).map(mean).collect()
}

/// With a window of its own, a life is the same alone as in a batch.
impl<T: Real> Windows<T> for SideBySide<T> {
    fn probe(&self, state: &[T], lives: usize) -> Measurement<T> {
        Measurement::Own(self.probe(state, lives))
    }

    fn push(&mut self, state: &[T], lives: usize) -> Measurement<T> {
        Measurement::Own(self.push(state, lives))
    }

    fn begin(&mut self) {
        self.clear();
    }
}

/// Windows that are read, and never slide on.
pub(super) struct Held<'a, W>(pub &'a W);

impl<T, W: Windows<T>> Windows<T> for Held<'_, W> {
    fn probe(&self, state: &[T], lives: usize) -> Measurement<T> {
        self.0.probe(state, lives)
    }

    fn push(&mut self, state: &[T], lives: usize) -> Measurement<T> {
        self.0.probe(state, lives)
    }
}

impl<T: Real> Measurement<T> {
    /// Of all the lives together. Windows of their own have only their mean Φ̂ in common.
    pub(super) fn reading(&self) -> Reading {
        match self {
            Self::Shared(reading) => reading.clone(),
            Self::Own(own) => Reading {
                phi: mean(own.phi.iter().copied()).expect("there is a life"),
                gradient: Array1::zeros(0),
                eigenvalues: Array1::zeros(0),
            },
        }
    }

    pub(super) fn phi(&self, life: usize) -> f64 {
        match self {
            Self::Shared(reading) => reading.phi,
            Self::Own(own) => own.phi[life],
        }
    }

    /// Writes the slopes in the first features, as many as there is room for.
    pub(super) fn write_slopes(&self, slopes: &mut [T], lives: usize) {
        match self {
            Self::Shared(Reading { gradient, .. }) => {
                slopes.chunks_mut(lives).zip(gradient).for_each(|(row, &d)| row.fill(T::of(d)));
            }
            Self::Own(own) => slopes.copy_from_slice(&own.gradient[..slopes.len()]),
        }
    }

    /// Adds to the state's gradient, given the loss's slope in the mean Φ̂ and in each life's copy.
    pub(super) fn backward(&self, d_mean: f64, d_copies: &[T], d_state: &mut [T]) {
        let lives = d_copies.len();
        match self {
            Self::Shared(reading) => {
                let d_phi = d_mean + d_copies.iter().map(|d| d.to_f64()).sum::<f64>();
                for (row, slope) in d_state.chunks_mut(lives).zip(&reading.gradient) {
                    let share = T::of(d_phi * slope / lives as f64);
                    row.iter_mut().for_each(|d| *d += share);
                }
            }
            Self::Own(own) => {
                let d_own = T::of(d_mean / lives as f64);
                for (row, slopes) in d_state.chunks_mut(lives).zip(own.gradient.chunks(lives)) {
                    for ((d, &slope), &d_copy) in row.iter_mut().zip(slopes).zip(d_copies) {
                        *d += (d_own + d_copy) * slope;
                    }
                }
            }
        }
    }
}
