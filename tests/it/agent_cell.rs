//! The RIIU, used as a library, against its equations written out plainly.

use phiscope::{
    agent::{Riiu, RiiuInputs, RiiuShape},
    math::random::Stream,
    nn::{
        Init, Parameters,
        check::{assert_close, random},
    },
    phi::auto::AutoPhi,
};

use crate::agent_phi::plain;

const SAMPLES: usize = 3;
const WINDOW: usize = 6;
const RANK: usize = 2;

/// `[sample][feature]`, the other way round from the cell's.
type Batch = Vec<Vec<f64>>;

fn batch(flat: &[f64]) -> Batch {
    (0..SAMPLES).map(|s| flat.iter().skip(s).step_by(SAMPLES).copied().collect()).collect()
}

fn joined(parts: &[&Batch]) -> Batch {
    (0..SAMPLES).map(|s| parts.iter().flat_map(|part| part[s].clone()).collect()).collect()
}

fn gelu(batch: Batch) -> Batch {
    let gelu = |x: &f64| x * (1.0 + libm::erf(x / 2f64.sqrt())) / 2.0;
    batch.iter().map(|sample| sample.iter().map(gelu).collect()).collect()
}

/// Applies the next map in `weights`, and moves past it.
fn map(weights: &mut &[f64], input: &Batch, outputs: usize, has_bias: bool) -> Batch {
    let matrix = weights.split_off(..outputs * input[0].len()).unwrap();
    let bias = weights.split_off(..if has_bias { outputs } else { 0 }).unwrap();
    let apply = |x: &Vec<f64>| {
        let dot = |row: &[f64]| row.iter().zip(x).map(|(w, x)| w * x).sum::<f64>();
        let rows = matrix.chunks(x.len()).enumerate();
        rows.map(|(i, row)| dot(row) + bias.get(i).unwrap_or(&0.0)).collect()
    };
    input.iter().map(apply).collect()
}

/// Auto-Φ with the samples' mean as the newest row, and that row.
fn measure(history: &[Vec<f64>], state: &Batch) -> (f64, Vec<f64>, Vec<f64>) {
    let mean = |i: usize| state.iter().map(|sample| sample[i]).sum::<f64>() / SAMPLES as f64;
    let row: Vec<f64> = (0..state[0].len()).map(mean).collect();
    let older = &history[history.len().saturating_sub(WINDOW - 1)..];
    let (phi, gradient) = plain(&[older, std::slice::from_ref(&row)].concat(), RANK);
    (phi, gradient, row)
}

fn follows_the_equations(shape: RiiuShape) {
    let RiiuShape { input, hidden, meta, broadcast } = shape;
    let mut parameters = Parameters::<f64>::new(Stream::new(0, "test"));
    let cell = Riiu::new(&mut parameters, shape, Init::he(input));
    assert_eq!(parameters.len(), shape.parameters());
    // Biases start at zero, which would hide a missing one.
    let noise = random::<f64>(parameters.len());
    parameters.iter_mut().zip(noise).for_each(|(weight, noise)| *weight += noise / 10.0);

    let mut window = AutoPhi::new(shape.state(), WINDOW, RANK);
    let (mut state, mut history) = (vec![0.0; shape.state() * SAMPLES], vec![]);
    let (mut h, mut mu) = (vec![vec![0.0; hidden]; SAMPLES], vec![vec![0.0; meta]; SAMPLES]);
    for drive in
        random::<f64>(12 * (input + broadcast) * SAMPLES).chunks((input + broadcast) * SAMPLES)
    {
        let (x, workspace) = drive.split_at(input * SAMPLES);
        let weights = &mut &parameters[..];
        let [a, b, c] = [&batch(x), &h, &batch(workspace)].map(|v| map(weights, v, hidden, false));
        let sum = |s: usize| (0..hidden).map(|i| a[s][i] + b[s][i] + c[s][i]).collect();
        h = gelu((0..SAMPLES).map(sum).collect());
        if meta > 0 {
            let uphill = vec![measure(&history, &joined(&[&h, &mu])).1[..hidden].to_vec(); SAMPLES];
            let inner = gelu(map(weights, &joined(&[&h, &mu, &uphill]), 2 * meta, true));
            mu = map(weights, &inner, meta, true);
        }
        let (phi, _, row) = measure(&history, &joined(&[&h, &mu]));
        history.push(row);
        let said = map(weights, &joined(&[&h, &mu, &vec![vec![phi]; SAMPLES]]), broadcast, true);

        let inputs = RiiuInputs { input: x, state: &state, workspace };
        let step = cell.forward(&parameters, &mut window, inputs);
        assert_close(&batch(step.state()).concat(), &joined(&[&h, &mu]).concat(), 1e-8);
        assert_close(&batch(&step.broadcast).concat(), &said.concat(), 1e-8);
        assert_eq!(step.reading.phi > 0.0, history.len() > RANK + 1);
        state = step.state().to_vec();
    }
}

#[test]
fn the_cell_follows_its_equations() {
    follows_the_equations(RiiuShape { input: 4, hidden: 7, meta: 3, broadcast: 5 });
}

/// The paper calls it a GRU, but all that is left of the state's update is h' = GELU(Wx + Wh + Ww).
#[test]
fn without_a_meta_state_it_is_an_elman_cell_with_no_gate() {
    follows_the_equations(RiiuShape { input: 4, hidden: 7, meta: 0, broadcast: 5 });
}
