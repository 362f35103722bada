//! Linear readouts of a signal's columns, fitted and applied in f64.

use faer::{Accum, Mat, MatRef, Par, linalg::matmul::matmul};
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    math::{
        moments::{Accumulator, Moments},
        simd::{LANES, Lanes},
    },
    reservoir::{Backend, Rollout, Segments, Step, cpu::STEPS_BETWEEN_PAUSES},
};

/// What is read out, and from what.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Regression {
    pub features: Features,
    pub targets: Vec<Target>,
}

/// What a readout sees. A constant 1 comes last.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Features {
    /// The reservoir's state.
    State,
    /// No reservoir at all, but so many of the latest rows of its inputs, oldest first.
    Window(usize),
}

/// A column, so many rows after the one just read.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Target {
    pub column: usize,
    pub offset: isize,
}

/// One readout or several side by side, each with a column of weights for every target.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Readout {
    features: usize,
    /// Column by column.
    weights: Vec<f64>,
}

impl Readout {
    /// From matrices of features × targets.
    pub(crate) fn stacked<'a>(maps: impl IntoIterator<Item = MatRef<'a, f64>>) -> Self {
        let mut readout = Self { features: 1, weights: Vec::new() };
        for map in maps {
            readout.features = map.nrows();
            readout.weights.extend(map.col_iter().flat_map(|column| column.iter()));
        }
        readout
    }

    pub(crate) fn outputs(&self) -> usize {
        self.weights.len() / self.features
    }

    /// Output by output.
    pub(crate) fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Lanes × outputs.
    pub(crate) fn apply(&self, features: &[Lanes]) -> Mat<f64> {
        let features = Vec::from_iter(
            bytemuck::cast_slice::<_, f32>(features).iter().map(|&value| f64::from(value)),
        );
        let features = MatRef::from_column_major_slice(&features, LANES, self.features);
        let weights = MatRef::from_column_major_slice(&self.weights, self.features, self.outputs());
        let mut outputs = Mat::zeros(LANES, self.outputs());
        matmul(&mut outputs, Accum::Replace, features, weights, 1.0, Par::Seq);
        outputs
    }
}

/// How some outputs compare with their targets.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Errors {
    pub outputs: Vec<Agreement>,
    /// If they were to be kept, each position that was read, and all the outputs there.
    pub positions: Vec<usize>,
    pub values: Vec<f64>,
}

/// Sums over pairs of an output and its target.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Agreement([f64; 6]);

impl Agreement {
    pub(crate) fn add(&mut self, output: f64, target: f64) {
        self.merge(&Self([
            1.0,
            output,
            target,
            output * output,
            target * target,
            (output - target).powi(2),
        ]));
    }

    fn merge(&mut self, other: &Self) {
        self.0 = std::array::from_fn(|place| self.0[place] + other.0[place]);
    }

    fn means(&self) -> [f64; 6] {
        self.0.map(|sum| sum / self.0[0])
    }

    pub(crate) fn mean_square(&self) -> f64 {
        self.means()[5]
    }

    pub(crate) fn target_mean_square(&self) -> f64 {
        self.means()[4]
    }

    pub(crate) fn target_variance(&self) -> f64 {
        let [_, _, mean, _, square, _] = self.means();
        square - mean * mean
    }

    /// It is 0 for an output that never changes.
    pub(crate) fn squared_correlation(&self) -> f64 {
        let [_, output, target, output_square, target_square, error] = self.means();
        let covariance = (output_square + target_square - error) / 2.0 - output * target;
        let variance = output_square - output * output;
        if variance > 1e-12 {
            covariance * covariance / (variance * self.target_variance())
        } else {
            0.0
        }
    }
}

impl Errors {
    pub(crate) fn merge(&mut self, other: &Self) {
        self.outputs.iter_mut().zip(&other.outputs).for_each(|(own, other)| own.merge(other));
        self.positions.extend(&other.positions);
        self.values.extend(&other.values);
    }
}

impl Regression {
    pub(crate) fn feature_count(&self, units: usize, inputs: usize) -> usize {
        1 + match self.features {
            Features::State => units,
            Features::Window(rows) => rows * inputs,
        }
    }

    pub(crate) async fn moments(
        &self,
        backend: &impl Backend,
        rollout: Rollout<'_>,
    ) -> Result<Moments> {
        let Rollout { weights, segments, .. } = rollout;
        let mut sums = Accumulator::numeric(
            self.feature_count(weights.units(), weights.inputs()),
            self.targets.len(),
        );
        let mut sample = Vec::new();
        let add = |step: Step| {
            step.rows.clone_into(&mut sample);
            sample.extend(self.targets_at(segments, &step));
            sums.push(&sample, [], &segments.mask(step.group, step.index));
        };
        self.visit(backend, rollout, add).await.map(|()| sums.finish())
    }

    pub(crate) async fn errors(
        &self,
        backend: &impl Backend,
        rollout: Rollout<'_>,
        readout: &Readout,
        keeps: bool,
    ) -> Result<Errors> {
        let segments = rollout.segments;
        let mut errors =
            Errors { outputs: vec![Agreement::default(); readout.outputs()], ..Default::default() };
        let add = |step: Step| {
            let (outputs, filled) =
                (readout.apply(step.rows), segments.filled(step.group, step.index));
            let targets = Vec::from_iter(self.targets_at(segments, &step));
            for ((sums, output), target) in
                errors.outputs.iter_mut().zip(outputs.col_iter()).zip(targets.iter().cycle())
            {
                (0..filled).for_each(|lane| sums.add(output[lane], target.0[lane].into()));
            }
            for lane in (0..filled).filter(|_| keeps) {
                errors.positions.push(segments.position(step.group, lane, step.index));
                errors.values.extend(outputs.row(lane).iter());
            }
        };
        self.visit(backend, rollout, add).await.map(|()| errors)
    }

    fn targets_at(&self, segments: &Segments, step: &Step) -> impl Iterator<Item = Lanes> {
        let (group, index) = (step.group, step.index as isize);
        self.targets
            .iter()
            .map(move |target| segments.numbers_at(group, index + target.offset, target.column))
    }

    /// Hands the features to `sink` at every step.
    async fn visit(
        &self,
        backend: &impl Backend,
        rollout: Rollout<'_>,
        mut sink: impl FnMut(Step),
    ) -> Result<()> {
        let Features::Window(length) = self.features else {
            return backend.states(rollout, sink).await;
        };
        let (segments, inputs) = (rollout.segments, rollout.weights.inputs());
        let mut window = vec![Lanes::ONE; length * inputs + 1];
        for group in 0..segments.groups() {
            for step in 1 - length as isize..segments.steps().end {
                if step % STEPS_BETWEEN_PAUSES == 0 {
                    rollout.control.pause().await?;
                }
                window.copy_within(inputs..length * inputs, 0);
                let newest = window[(length - 1) * inputs..][..inputs].iter_mut().enumerate();
                newest.for_each(|(column, slot)| *slot = segments.numbers_at(group, step, column));
                if let Ok(index) = usize::try_from(step) {
                    sink(Step { group, index, rows: &window });
                }
            }
        }
        Ok(())
    }
}
