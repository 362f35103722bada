//! The Reflexive Integrated Information Unit.
//!
//! ```text
//! h' = GELU(W_x x + W_h h + W_b w)       integrate
//! μ' = g([h'; μ; ∇_h Φ̂(h', μ)])          reflect
//! Φ̂  = Auto-Φ with [h'; μ'] as newest    measure
//! B  = W_o [h'; μ'; Φ̂]                   broadcast
//! ```

use super::windows::{Gauge, Measurement, Shared, Windows};
use crate::{
    nn::{Buffer, Init, Linear, Parameters, Real, add_to, gelu},
    phi::auto::Reading,
    settings::Lesion,
};

/// The widths of a cell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RiiuShape {
    /// Of x.
    pub input: usize,
    /// Of h.
    pub hidden: usize,
    /// Of μ. With 0 there is no g, and the cell is an Elman cell that broadcasts its Auto-Φ.
    pub meta: usize,
    /// Of B, and of the workspace w.
    pub broadcast: usize,
}

impl RiiuShape {
    /// The width of `[h; μ]`, and so of the cell's window.
    pub fn state(&self) -> usize {
        self.hidden + self.meta
    }

    /// How many weights a cell of this shape has.
    pub fn parameters(&self) -> usize {
        let Self { input, hidden, meta, broadcast } = *self;
        let reflect = (2 * hidden + meta + 1) * 2 * meta + (2 * meta + 1) * meta;
        (input + hidden + broadcast) * hidden + reflect + (hidden + meta + 2) * broadcast
    }
}

/// One RIIU layer. Like every layer in [`crate::nn`] it owns no numbers, and its slices are
/// `[feature][sample]`. The window sees the mean over the samples.
///
/// Only the window's newest row carries gradient, and `∇_h Φ̂` enters g as a constant.
///
/// Two steps of a cell, trained to raise its own Auto-Φ:
///
/// ```
/// use phiscope::agent::{Riiu, RiiuGradients, RiiuInputs, RiiuShape};
/// use phiscope::math::random::Stream;
/// use phiscope::nn::{Adam, Init, Parameters};
/// use phiscope::phi::auto::AutoPhi;
///
/// let shape = RiiuShape { input: 2, hidden: 6, meta: 3, broadcast: 4 };
/// let mut parameters = Parameters::<f32>::new(Stream::new(0, "example"));
/// let cell = Riiu::new(&mut parameters, shape, Init::he(2));
/// let mut window = AutoPhi::new(shape.state(), 16, 1);
/// window.push(&[0.0; 9]);
///
/// let (workspace, state) = (&[0.0; 4], &[0.0; 9]);
/// let inputs = RiiuInputs { input: &[1.0, 0.0], state, workspace };
/// let first = cell.forward(&parameters, &mut window, inputs);
/// let inputs = RiiuInputs { input: &[0.0, 1.0], state: first.state(), workspace };
/// let second = cell.forward(&parameters, &mut window, inputs);
/// assert!(second.reading.phi > 0.0);
///
/// // The loss is −Φ̂ of the second step. Nothing uses the broadcasts here.
/// let (mut gradients, mut flow) = (parameters.zeros(), RiiuGradients::zeros(shape, 1));
/// cell.backward(&parameters, &mut gradients, &second, &[0.0; 4], -1.0, &mut flow);
/// cell.backward(&parameters, &mut gradients, &first, &[0.0; 4], 0.0, &mut flow);
/// assert!(Adam::new(parameters.len(), 1e-3).step(&mut parameters, &mut gradients) > 0.0);
/// ```
#[derive(Debug, Clone)]
pub struct Riiu {
    /// Its widths.
    pub shape: RiiuShape,
    from_input: Linear,
    from_hidden: Linear,
    from_workspace: Linear,
    /// g's two maps.
    reflect: Option<[Linear; 2]>,
    broadcast: Linear,
}

/// What one step reads.
#[derive(Debug, Clone, Copy)]
pub struct RiiuInputs<'a, T> {
    /// x.
    pub input: &'a [T],
    /// `[h; μ]` of the step before: zeros at the start.
    pub state: &'a [T],
    /// w.
    pub workspace: &'a [T],
}

/// What one step gave, and what its backward pass needs.
#[derive(Debug, Clone)]
pub struct RiiuStep<T> {
    /// B.
    pub broadcast: Buffer<T>,
    /// Φ̂ after this step, and its gradient.
    pub reading: Reading,
    measurement: Measurement<T>,
    samples: usize,
    /// `[h'; μ'; Φ̂]`.
    summary: Buffer<T>,
    /// `[x; h; w]`.
    inputs: Buffer<T>,
    slopes: Buffer<T>,
    reflection: Option<Reflection<T>>,
}

#[derive(Debug, Clone)]
struct Reflection<T> {
    /// `[h'; μ; ∇_h Φ̂]`.
    input: Buffer<T>,
    inner: Buffer<T>,
    slopes: Buffer<T>,
}

impl<T: Real> RiiuStep<T> {
    /// `[h'; μ']`.
    pub fn state(&self) -> &[T] {
        &self.summary[..self.summary.len() - self.samples]
    }

    pub(super) fn phi(&self, life: usize) -> f64 {
        self.measurement.phi(life)
    }
}

/// The gradients of a step's inputs. One value serves all of a cell's steps, last to first.
#[derive(Debug, Clone)]
pub struct RiiuGradients<T> {
    /// That of x.
    pub input: Buffer<T>,
    /// Read as the gradient of the step's own state, and left as that of the state before.
    pub state: Buffer<T>,
    /// That of w.
    pub workspace: Buffer<T>,
}

impl<T: Real> RiiuGradients<T> {
    /// For the last step, after which nothing flows back.
    pub fn zeros(shape: RiiuShape, samples: usize) -> Self {
        let [input, state, workspace] = [shape.input, shape.state(), shape.broadcast]
            .map(|width| Buffer::zeros(width * samples));
        Self { input, state, workspace }
    }
}

impl Riiu {
    /// `input_init` starts W_x: [`Init::he`] for a dense input, N(0, 1) for a one-hot one.
    pub fn new<T: Real>(
        parameters: &mut Parameters<T>,
        shape: RiiuShape,
        input_init: Init,
    ) -> Self {
        let RiiuShape { input, hidden, meta, broadcast } = shape;
        let mut map = |from, to, init, bias| Linear::new(parameters, from, to, init, bias);
        let summary = shape.state() + 1;
        Self {
            shape,
            from_input: map(input, hidden, input_init, None),
            from_hidden: map(hidden, hidden, Init::uniform(hidden), None),
            from_workspace: map(broadcast, hidden, Init::uniform(broadcast), None),
            reflect: (meta > 0).then(|| {
                [(2 * hidden + meta, 2 * meta), (2 * meta, meta)]
                    .map(|(from, to)| map(from, to, Init::he(from), Some(Init::ZERO)))
            }),
            broadcast: map(summary, broadcast, Init::he(summary), Some(Init::ZERO)),
        }
    }

    /// Takes one step, and slides the window on.
    pub fn forward<T: Real>(
        &self,
        parameters: &[T],
        window: &mut impl Gauge,
        inputs: RiiuInputs<T>,
    ) -> RiiuStep<T> {
        self.step(parameters, &mut Shared(window), inputs)
    }

    pub(super) fn step<T: Real>(
        &self,
        parameters: &[T],
        windows: &mut impl Windows<T>,
        RiiuInputs { input, state, workspace }: RiiuInputs<T>,
    ) -> RiiuStep<T> {
        let samples = input.len() / self.shape.input;
        let (old_hidden, old_meta) = state.split_at(self.shape.hidden * samples);
        let mut summary = Buffer::zeros(state.len() + samples);
        let (new_state, phi) = summary.split_at_mut(state.len());
        let (hidden, meta) = new_state.split_at_mut(old_hidden.len());

        let mut slopes = Buffer::zeros(hidden.len());
        self.from_input.forward(parameters, input, hidden);
        self.from_hidden.forward_add(parameters, old_hidden, hidden);
        self.from_workspace.forward_add(parameters, workspace, hidden);
        gelu::forward(hidden, &mut slopes);

        let reflection = self.reflect.map(|[first, second]| {
            let mut input = Buffer::stacked(&[hidden, old_meta, hidden]);
            let (half_new, uphill) = input.split_at_mut(state.len());
            windows.probe(half_new, samples).write_slopes(uphill, samples);
            let [mut inner, mut slopes] = [(); 2].map(|()| Buffer::zeros(first.outputs * samples));
            first.forward(parameters, &input, &mut inner);
            gelu::forward(&mut inner, &mut slopes);
            second.forward(parameters, &inner, meta);
            Reflection { input, inner, slopes }
        });

        let measurement = windows.push(new_state, samples);
        phi.iter_mut().enumerate().for_each(|(life, phi)| *phi = T::of(measurement.phi(life)));

        let mut broadcast = Buffer::zeros(workspace.len());
        self.broadcast.forward(parameters, &summary, &mut broadcast);
        let inputs = Buffer::stacked(&[input, old_hidden, workspace]);
        let reading = measurement.reading();
        RiiuStep { broadcast, reading, measurement, samples, summary, inputs, slopes, reflection }
    }

    /// Sets to 0 the weights that carry a part's signal.
    pub(super) fn silence<T: Real>(&self, parameters: &mut [T], lesion: Lesion) {
        let mut clear = |map: Linear, first_input: usize| {
            let rows = map.weights.of_mut(parameters).chunks_mut(map.inputs);
            rows.for_each(|row| row[first_input..].fill(T::ZERO));
        };
        match (lesion, self.reflect) {
            (Lesion::Recurrence, _) => clear(self.from_hidden, 0),
            (Lesion::Workspace, _) => clear(self.from_workspace, 0),
            (Lesion::Gradient, Some([first, _])) => clear(first, self.shape.state()),
            (Lesion::Meta, Some([_, second])) => {
                clear(second, 0);
                second.bias.expect("g has biases").of_mut(parameters).fill(T::ZERO);
            }
            (Lesion::None, _) | (_, None) => {}
        }
    }

    /// Adds to the parameters' gradients, and moves `flow` one step back. `d_phi` is the loss's
    /// slope in this step's Φ̂, apart from what passes through the broadcast.
    pub fn backward<T: Real>(
        &self,
        parameters: &[T],
        gradients: &mut [T],
        step: &RiiuStep<T>,
        d_broadcast: &[T],
        d_phi: f64,
        flow: &mut RiiuGradients<T>,
    ) {
        let hidden_len = step.slopes.len();
        let mut d_summary = Buffer::zeros(step.summary.len());
        self.broadcast.backward(parameters, gradients, &step.summary, d_broadcast, &mut d_summary);
        let (d_state, d_phi_copies) = d_summary.split_at_mut(flow.state.len());
        add_to(d_state, &flow.state);

        step.measurement.backward(d_phi, d_phi_copies, d_state);

        let (d_hidden, d_meta) = d_state.split_at_mut(hidden_len);
        let (d_old_hidden, d_old_meta) = flow.state.split_at_mut(hidden_len);
        if let (Some([first, second]), Some(kept)) = (self.reflect, &step.reflection) {
            let [mut d_inner, mut d_input] =
                [&kept.inner, &kept.input].map(|b| Buffer::zeros(b.len()));
            second.backward(parameters, gradients, &kept.inner, d_meta, &mut d_inner);
            gelu::backward(&kept.slopes, &mut d_inner);
            first.backward(parameters, gradients, &kept.input, &d_inner, &mut d_input);
            add_to(d_hidden, &d_input[..hidden_len]);
            d_old_meta.copy_from_slice(&d_input[hidden_len..][..d_meta.len()]);
        }

        gelu::backward(&step.slopes, d_hidden);
        let (input, rest) = step.inputs.split_at(flow.input.len());
        let (old_hidden, workspace) = rest.split_at(hidden_len);
        self.from_input.backward(parameters, gradients, input, d_hidden, &mut flow.input);
        self.from_hidden.backward(parameters, gradients, old_hidden, d_hidden, d_old_hidden);
        self.from_workspace.backward(
            parameters,
            gradients,
            workspace,
            d_hidden,
            &mut flow.workspace,
        );
    }
}
