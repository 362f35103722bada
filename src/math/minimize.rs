//! L-BFGS over matrices, with a preconditioner.

use std::collections::VecDeque;

use faer::Mat;

const REMEMBERED_STEPS: usize = 12;
const MAX_STEPS: usize = 5000;
/// It stops when the next step promises less than this.
const TOLERANCE: f64 = 1e-10;
/// If rounding stops it sooner, it is near enough where the step promised less than this.
const STALLED: f64 = 1e-6;

/// Steps after which the preconditioner is made afresh.
const REFRESH: usize = 15;

pub(crate) trait Objective {
    /// The value and the gradient, where there are any.
    fn at(&self, point: &Mat<f64>) -> Option<(f64, Mat<f64>)>;

    /// A function that roughly divides a gradient by the curvature near this point.
    fn preconditioner(&self, point: &Mat<f64>) -> Option<impl Fn(&Mat<f64>) -> Mat<f64>>;
}

/// The least value downhill of `point` and its place, or `None` if that was not reached. It stops
/// early once a step promises less than the share `slack` of the value.
pub(crate) fn minimize(
    objective: &impl Objective,
    mut point: Mat<f64>,
    slack: f64,
) -> Option<(f64, Mat<f64>)> {
    let (mut value, mut gradient) = objective.at(&point)?;
    let mut history = VecDeque::<Step>::new();
    for _ in 0..MAX_STEPS / REFRESH {
        let anchor = point.clone();
        let precondition = objective.preconditioner(&anchor)?;
        for _ in 0..REFRESH {
            let uphill = direction(&gradient, &history, &precondition);
            let promise = dot(&uphill, &gradient);
            if promise < TOLERANCE.max(slack * value) {
                return Some((value, point));
            }
            let attempt = |halvings: i32| {
                let length = 0.5_f64.powi(halvings);
                let next = &point - &uphill * length;
                let (lower, slope) = objective.at(&next)?;
                (lower < value - 1e-4 * length * promise).then_some((next, lower, slope))
            };
            let Some((next, lower, slope)) = (0..30).find_map(attempt) else {
                return (promise < STALLED).then_some((value, point));
            };
            let (moved, bent) = (&next - &point, &slope - &gradient);
            let curvature = dot(&moved, &bent);
            if curvature > 0.0 {
                history.truncate(REMEMBERED_STEPS - 1);
                history.push_front(Step { moved, bent, curvature });
            } else {
                history.clear();
            }
            (point, value, gradient) = (next, lower, slope);
        }
    }
    None
}

/// How the point and the gradient changed, and the product of the two.
struct Step {
    moved: Mat<f64>,
    bent: Mat<f64>,
    curvature: f64,
}

/// The two-loop recursion. `history` has the newest step first.
fn direction(
    gradient: &Mat<f64>,
    history: &VecDeque<Step>,
    precondition: &dyn Fn(&Mat<f64>) -> Mat<f64>,
) -> Mat<f64> {
    let mut rest = gradient.clone();
    let mut shares = Vec::with_capacity(history.len());
    for step in history {
        let share = dot(&step.moved, &rest) / step.curvature;
        add_scaled(&mut rest, -share, &step.bent);
        shares.push(share);
    }
    let mut direction = precondition(&rest);
    if let Some(newest) = history.front() {
        direction *= newest.curvature / dot(&newest.bent, &precondition(&newest.bent));
    }
    for (step, share) in history.iter().zip(shares).rev() {
        let back = dot(&step.bent, &direction) / step.curvature;
        add_scaled(&mut direction, share - back, &step.moved);
    }
    direction
}

fn dot(a: &Mat<f64>, b: &Mat<f64>) -> f64 {
    a.col_iter().zip(b.col_iter()).map(|(a, b)| a.transpose() * b).sum()
}

fn add_scaled(sum: &mut Mat<f64>, scale: f64, term: &Mat<f64>) {
    for column in 0..sum.ncols() {
        let pairs = sum.col_as_slice_mut(column).iter_mut().zip(term.col_as_slice(column));
        pairs.for_each(|(sum, term)| *sum += scale * term);
    }
}

#[cfg(test)]
mod tests {
    use faer::mat;

    use super::*;

    struct Rosenbrock;

    impl Objective for Rosenbrock {
        fn at(&self, point: &Mat<f64>) -> Option<(f64, Mat<f64>)> {
            let (x, off) = (point[(0, 0)], point[(1, 0)] - point[(0, 0)].powi(2));
            let gradient = mat![[2.0 * (x - 1.0) - 400.0 * x * off], [200.0 * off]];
            Some((3.0 + (1.0 - x).powi(2) + 100.0 * off * off, gradient))
        }

        fn preconditioner(&self, _: &Mat<f64>) -> Option<impl Fn(&Mat<f64>) -> Mat<f64>> {
            Some(Mat::clone)
        }
    }

    #[test]
    fn follows_a_curved_valley_to_its_floor() {
        let least = minimize(&Rosenbrock, mat![[-1.2], [1.0]], 0.0).unwrap().0;
        assert!((least - 3.0).abs() < 1e-7, "{least}");
    }
}
