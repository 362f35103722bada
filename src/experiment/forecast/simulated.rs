//! The built-in signals. They use only arithmetic that rounds alike everywhere, since in a chaotic
//! one any difference would grow.

use std::{array::from_fn, collections::VecDeque, iter};

use crate::{Result, math::random::Stream, settings::Simulation, table::Series};

const LORENZ_STEP: f64 = 0.02;
/// The Lorenz system's largest Lyapunov exponent, for one of those steps.
pub(super) const LORENZ_EXPONENT: f64 = 0.906 * LORENZ_STEP;
/// Steps that are thrown away while a signal settles on its attractor.
const SETTLING: usize = 1000;
/// Steps of Mackey and Glass's equation in one row, which is one unit of its time.
const SUBSTEPS: usize = 10;
const DELAY: usize = 17;
/// Past this, NARMA-10 is on its way to infinity.
const NARMA_RUNAWAY: f64 = 2.0;
/// It is drawn so many steps at a time, and a stretch that runs away is drawn again.
const NARMA_STRETCH: usize = 500;

/// So many rows of a built-in signal, from a start that the seed gives.
pub fn simulate(simulation: Simulation, rows: usize, seed: u32) -> Result<Series> {
    let stream = Stream::new(seed, simulation.name());
    let (names, all): (&[&str], Box<dyn Iterator<Item = Vec<f64>>>) = match simulation {
        Simulation::Lorenz => (&["x", "y", "z"], Box::new(lorenz(stream))),
        Simulation::MackeyGlass => (&["x"], Box::new(mackey_glass(stream))),
        Simulation::Narma10 => (&["u", "y"], Box::new(narma(stream))),
    };
    let mut series = Series::of_rows(names, all.skip(SETTLING).take(rows))?;
    // The settings alone say what these data are.
    series.hash.clear();
    Ok(series)
}

/// The columns that are read and those that are forecast, unless the settings name others. With
/// none named, it is all of them.
pub(super) fn usual_columns(simulation: Option<Simulation>) -> [&'static str; 2] {
    if simulation == Some(Simulation::Narma10) { ["u", "y"] } else { ["", ""] }
}

/// σ = 10, r = 28 and b = 8/3, by the fourth-order Runge-Kutta method.
fn lorenz(mut stream: Stream) -> impl Iterator<Item = Vec<f64>> {
    let slope = |[x, y, z]: [f64; 3]| [10.0 * (y - x), x * (28.0 - z) - y, x * y - 8.0 / 3.0 * z];
    let step = move |&now: &[f64; 3]| {
        let along =
            |slope: [f64; 3], share: f64| from_fn(|i| now[i] + share * LORENZ_STEP * slope[i]);
        let a = slope(now);
        let b = slope(along(a, 0.5));
        let c = slope(along(b, 0.5));
        let d = slope(along(c, 1.0));
        Some(along(from_fn(|i| (a[i] + 2.0 * (b[i] + c[i]) + d[i]) / 6.0), 1.0))
    };
    iter::successors(Some(from_fn(|_| 1.0 + stream.unit())), step).map(Vec::from)
}

/// x′ = 0.2 x(t − 17) / (1 + x(t − 17)¹⁰) − 0.1 x, by Heun's method.
fn mackey_glass(mut stream: Stream) -> impl Iterator<Item = Vec<f64>> {
    let slope = |x: f64, delayed: f64| {
        0.2 * delayed / (1.0 + iter::repeat_n(delayed, 10).product::<f64>()) - 0.1 * x
    };
    let mut past = VecDeque::from(vec![1.0 + 0.2 * stream.unit(); DELAY * SUBSTEPS + 1]);
    let step = 1.0 / SUBSTEPS as f64;
    let next = move || {
        let x = past[DELAY * SUBSTEPS];
        let first = slope(x, past[0]);
        past.push_back(x + step * (first + slope(x + step * first, past[1])) / 2.0);
        past.pop_front();
        x
    };
    iter::repeat_with(next).step_by(SUBSTEPS).map(|x| vec![x])
}

/// u ~ U(0, 0.5), and y(t + 1) = 0.3 y(t) + 0.05 y(t) Σ y(t − 9 … t) + 1.5 u(t − 9) u(t) + 0.1.
fn narma(mut stream: Stream) -> impl Iterator<Item = Vec<f64>> {
    let mut latest = vec![[0.0; 2]; 10];
    let stretch = move || loop {
        let mut rows = latest.clone();
        // It goes on past its end, so that the next stretch does not begin doomed.
        while rows.len() < 2 * NARMA_STRETCH && rows[rows.len() - 1][1] < NARMA_RUNAWAY {
            let recent = &rows[rows.len() - 10..];
            let ([u, y], sum) = (recent[9], recent.iter().map(|[_, y]| y).sum::<f64>());
            rows.push([
                0.5 * stream.unit(),
                0.3 * y + 0.05 * y * sum + 1.5 * recent[0][0] * u + 0.1,
            ]);
        }
        if rows.len() == 2 * NARMA_STRETCH {
            latest = rows[NARMA_STRETCH..][..10].to_vec();
            break rows.into_iter().take(NARMA_STRETCH);
        }
    };
    iter::repeat_with(stretch).flatten().map(Vec::from)
}
