//! Linear systems whose covariances are known exactly.

use faer::{Col, Mat, mat};
use ndarray::{Array2, ArrayView2, AsArray, Ix2};

use super::lagged::Lagged;
use crate::{
    Error, Result,
    math::{radius::spectral_radius, random::Stream},
};

/// The weight of each of the pair's nodes on its own past.
const PAIR_MEMORY: f64 = 0.4;
/// Steps that a simulation takes before its first sample.
const BURN_IN: usize = 1000;

/// `x′ = weights · x + mixing · ε`, with ε independent and standard normal.
#[derive(Debug, Clone)]
pub struct Autoregression {
    pub(crate) weights: Mat<f64>,
    pub(crate) mixing: Mat<f64>,
}

impl Autoregression {
    /// The weights must be square, with a spectral radius under 1. The mixing has a row for each
    /// variable, and a column for each source of noise.
    pub fn new<'a>(
        weights: impl AsArray<'a, f64, Ix2>,
        mixing: impl AsArray<'a, f64, Ix2>,
    ) -> Result<Self> {
        let (weights, mixing): (ArrayView2<f64>, ArrayView2<f64>) = (weights.into(), mixing.into());
        let refuse = |why: String| Err(Error::Input(why));
        if !weights.is_square() || weights.is_empty() || mixing.nrows() != weights.nrows() {
            let shapes = format!("{:?} and {:?}", weights.shape(), mixing.shape());
            return refuse(format!(
                "the weights must be n by n and the mixing n by m, not {shapes}"
            ));
        }
        if !weights.iter().chain(&mixing).all(|value| value.is_finite()) {
            return refuse("the weights and the mixing must be finite".into());
        }
        let matrix = |array: ArrayView2<f64>| {
            Mat::from_fn(array.nrows(), array.ncols(), |a, b| array[(a, b)])
        };
        let system = Self { weights: matrix(weights), mixing: matrix(mixing) };
        match system.radius()? {
            ..1.0 => Ok(system),
            radius => refuse(format!("the weights' spectral radius must be under 1, not {radius}")),
        }
    }

    /// Two nodes, each driven by the other's past, whose noises have the correlation `shared`.
    pub fn pair(coupling: f64, shared: f64) -> Self {
        Self {
            weights: mat![[PAIR_MEMORY, coupling], [coupling, PAIR_MEMORY]],
            mixing: mat![[1.0, 0.0], [shared, (1.0 - shared * shared).sqrt()]],
        }
    }

    /// The stationary covariance of the state and the state `lag` steps later.
    pub fn lagged(&self, lag: usize) -> Lagged {
        self.lagged_at_order(lag, 1)
    }

    /// The same with a past of `order` consecutive states, the latest `lag` steps before the present.
    pub fn lagged_at_order(&self, lag: usize, order: usize) -> Lagged {
        // Σ = Σₖ Aᵏ Σₑ Aᵏᵀ. Each round doubles the number of terms.
        let (mut state, mut power) = (&self.mixing * self.mixing.transpose(), self.weights.clone());
        for _ in 0..24 {
            state = &state + &power * &state * power.transpose();
            power = &power * &power;
        }
        // Of a state with each that comes later.
        let later = |across: &Mat<f64>| Some(across * self.weights.transpose());
        let from =
            |steps| std::iter::successors(Some(state.clone()), later).skip(steps).take(order);
        let (near, far, n) = (Vec::from_iter(from(0)), Vec::from_iter(from(lag)), state.nrows());
        let past = Mat::from_fn(order * n, order * n, |a, b| match a / n >= b / n {
            true => near[a / n - b / n][(a % n, b % n)],
            false => near[b / n - a / n][(b % n, a % n)],
        });
        let across = Mat::from_fn(order * n, n, |a, b| far[a / n][(a % n, b)]);
        Lagged::new(past.as_ref(), across.as_ref(), state.as_ref())
    }

    /// A row for each of so many steps, and a column for each variable.
    pub fn simulate(&self, steps: usize, stream: Stream) -> Array2<f64> {
        let values = self.states(stream).take(steps).flatten().collect();
        Array2::from_shape_vec((steps, self.weights.nrows()), values).expect("each state is a row")
    }

    pub(crate) fn radius(&self) -> Result<f64> {
        spectral_radius(self.weights.nrows(), |x, y| {
            for (y, row) in y.iter_mut().zip(self.weights.row_iter()) {
                *y = row.iter().zip(x).map(|(weight, x)| weight * x).sum();
            }
        })
    }

    /// One state after another, for ever.
    fn states(&self, mut stream: Stream) -> impl Iterator<Item = Vec<f64>> + '_ {
        let mut state = Col::<f64>::zeros(self.weights.nrows());
        let step = move || {
            let noise = Col::from_fn(self.mixing.ncols(), |_| stream.normal());
            state = &self.weights * &state + &self.mixing * noise;
            state.iter().copied().collect()
        };
        std::iter::repeat_with(step).skip(BURN_IN)
    }
}
