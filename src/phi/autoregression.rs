//! Linear systems whose covariances are known exactly.

use faer::{Col, Mat, mat};

use super::Lagged;
use crate::math::random::Stream;

/// The weight of each of the pair's nodes on its own past.
const PAIR_MEMORY: f64 = 0.4;
/// Steps that a simulation takes before its first sample.
const BURN_IN: usize = 1000;

/// `x′ = weights · x + mixing · ε`, with ε independent and standard normal. The weights' spectral
/// radius must be under 1.
#[derive(Debug, Clone)]
pub struct Autoregression {
    pub weights: Mat<f64>,
    pub mixing: Mat<f64>,
}

impl Autoregression {
    /// Two nodes, each driven by the other's past, whose noises have the correlation `shared`.
    pub fn pair(coupling: f64, shared: f64) -> Self {
        Self {
            weights: mat![[PAIR_MEMORY, coupling], [coupling, PAIR_MEMORY]],
            mixing: mat![[1.0, 0.0], [shared, (1.0 - shared * shared).sqrt()]],
        }
    }

    /// The stationary covariance of the state and the state `lag` steps later.
    pub fn lagged(&self, lag: usize) -> Lagged {
        // Σ = Σₖ Aᵏ Σₑ Aᵏᵀ. Each round doubles the number of terms.
        let (mut state, mut power) = (&self.mixing * self.mixing.transpose(), self.weights.clone());
        for _ in 0..24 {
            state = &state + &power * &state * power.transpose();
            power = &power * &power;
        }
        let across = (0..lag).fold(state.clone(), |across, _| across * self.weights.transpose());
        Lagged::new(state.as_ref(), across.as_ref(), state.as_ref())
    }

    /// One state after another, for ever.
    pub fn simulate(&self, mut stream: Stream) -> impl Iterator<Item = Vec<f64>> + '_ {
        let mut state = Col::<f64>::zeros(self.weights.nrows());
        let step = move || {
            let noise = Col::from_fn(self.mixing.ncols(), |_| stream.normal());
            state = &self.weights * &state + &self.mixing * noise;
            state.iter().copied().collect()
        };
        std::iter::repeat_with(step).skip(BURN_IN)
    }
}
