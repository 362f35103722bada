//! One figure of one cell, seed by seed, and arithmetic on such figures that loses no doubt.

use std::collections::HashMap;

use super::plan::refusal;
use crate::{
    Result,
    figure::{Figure, Value},
};

/// The least and the greatest that a value could be. "Never" is infinite at both ends, and what is
/// undefined is NaN.
pub(super) type Range = [f64; 2];

const UNDEFINED: Range = [f64::NAN; 2];

/// What is known of one seed's value.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sample {
    /// What was measured.
    pub value: Range,
    /// The same, widened by any uncertainty that the spread over seeds cannot show.
    pub doubt: Range,
}

#[derive(Debug, Clone)]
pub(super) struct Column {
    /// As a sweep file would name it.
    pub name: String,
    /// Whose figure it is, as a person would say.
    pub words: String,
    /// Empty if one value stands for every seed.
    pub seeds: Vec<u32>,
    pub samples: Vec<Sample>,
    /// False if the seeds all measure one thing, so that their spread means nothing.
    pub is_redrawn: bool,
    /// False if a run has failed or is yet to be made.
    pub is_whole: bool,
}

/// A way to join two values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Operation {
    Minus,
    Over,
    Min,
    Max,
}

impl Sample {
    pub(super) fn of(figure: Option<&Figure>) -> Self {
        let value = figure.and_then(|figure| figure.value.range()).unwrap_or(UNDEFINED);
        Self { value, doubt: value }
    }

    /// Its doubt is this figure's own interval, and is not known if that has none.
    pub(super) fn doubted_as(self, figure: Option<&Figure>) -> Self {
        let ends = |[low, high]: &[Value; 2]| Some([low.range()?[0], high.range()?[1]]);
        Self {
            doubt: figure.and_then(|figure| ends(figure.interval.as_ref()?)).unwrap_or(UNDEFINED),
            ..self
        }
    }
}

impl Operation {
    fn apply(self, a: Range, b: Range) -> Range {
        let range = match self {
            _ if a[0].is_nan() || b[0].is_nan() => UNDEFINED,
            Self::Minus => [a[0] - b[1], a[1] - b[0]],
            Self::Min => [a[0].min(b[0]), a[1].min(b[1])],
            Self::Max => [a[0].max(b[0]), a[1].max(b[1])],
            // A divisor that may be 0 leaves the ratio anywhere.
            Self::Over if b[0] < b[1] && (b[0]..=b[1]).contains(&0.0) => UNDEFINED,
            Self::Over => {
                let corners = [a[0] / b[0], a[0] / b[1], a[1] / b[0], a[1] / b[1]];
                [f64::min, f64::max].map(|pick| corners.into_iter().fold(f64::NAN, pick))
            }
        };
        if range.iter().any(|end| end.is_nan()) { UNDEFINED } else { range }
    }
}

impl Column {
    /// Over the seeds that both have. It keeps this column's names.
    pub(super) fn join(&self, operation: Operation, other: &Self) -> Result<Self> {
        let join = |a: Sample, b: Sample| Sample {
            value: operation.apply(a.value, b.value),
            doubt: operation.apply(a.doubt, b.doubt),
        };
        let seeds = if self.seeds.is_empty() { &other.seeds } else { &self.seeds };
        let (own, others) = (self.by_seed(), other.by_seed());
        let shared = seeds.iter().filter_map(|&seed| Some((seed, join(own(seed)?, others(seed)?))));
        let (shared, mut samples): (Vec<u32>, Vec<Sample>) = shared.unzip();
        if seeds.is_empty() {
            samples.push(join(self.samples[0], other.samples[0]));
        } else if shared.is_empty() {
            return Err(refusal(&format!(
                "{:?} and {:?} have no seed in common",
                self.name, other.name
            )));
        }
        Ok(Self {
            name: self.name.clone(),
            words: self.words.clone(),
            seeds: shared,
            samples,
            is_redrawn: self.is_redrawn || other.is_redrawn,
            is_whole: self.is_whole && other.is_whole,
        })
    }

    pub(super) fn values(&self) -> impl Iterator<Item = Range> + Clone {
        self.samples.iter().map(|sample| sample.value)
    }

    fn by_seed(&self) -> impl Fn(u32) -> Option<Sample> {
        let samples: HashMap<u32, Sample> =
            self.seeds.iter().copied().zip(self.samples.clone()).collect();
        let for_all = self.seeds.is_empty().then(|| self.samples[0]);
        move |seed| samples.get(&seed).copied().or(for_all)
    }
}
