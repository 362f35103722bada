//! A ridge readout, fitted on the training part and chosen on the validation part.

use std::sync::Arc;

use super::problem::Problem;
use crate::{
    Result, Undefined,
    experiment::reservoir::Runner,
    math::{moments::Moments, parallel::in_stage, ridge::solve_from, statistics::argsort},
    readout::{
        regression::{Agreement, Errors, Features, Readout},
        task::Job,
    },
};

/// The powers of ten from which a penalty is chosen. Under the least, f64's own rounding takes over.
const POWERS: std::ops::RangeInclusive<i32> = -10..=4;

/// One readout to try.
#[derive(Debug, Clone, Copy)]
pub(super) struct Candidate {
    /// It sees the features from this one on.
    pub first: usize,
    pub penalty: f64,
}

#[derive(Debug, Clone)]
pub(super) struct Fitted {
    pub readout: Arc<Readout>,
    pub chosen: Candidate,
    /// Of each target, on the validation part.
    pub errors: Vec<Agreement>,
}

/// Every `stride`-th power of ten.
pub(super) fn penalties(stride: usize) -> impl Iterator<Item = f64> + Clone {
    POWERS.step_by(stride).map(|power| format!("1e{power}").parse().expect("it is a number"))
}

/// The candidate with the least squared error on the validation part.
pub(super) async fn fit(
    runner: &Runner<'_>,
    problem: &Problem,
    features: Features,
    candidates: Vec<Candidate>,
) -> Result<Fitted> {
    let regression = problem.regression(features, problem.horizon);
    let moments: Moments = runner
        .sum(problem.tape(), problem.read_for(&problem.train), Job::Fit(regression.clone()))
        .await?;
    let solve = |candidate: Candidate| {
        Some((candidate, solve_from(&moments, candidate.first, candidate.penalty)?))
    };
    let solved =
        in_stage(runner.context.control, "solving for a readout", candidates, solve).await?;
    let solved = Vec::from_iter(solved.into_iter().flatten());
    if solved.is_empty() {
        Err(Undefined::new(
            "singular. The ridge penalty (lambda) is too small for these states: raise it, or set it to 0 to have it chosen",
        ))?;
    }

    let readout = Readout::stacked(solved.iter().map(|(_, map)| map.as_ref())).into();
    let job = Job::Errors { regression, readout, keeps: false };
    let errors: Errors = runner.sum(problem.tape(), problem.read_for(&problem.valid), job).await?;
    let errors = Vec::from_iter(errors.outputs.chunks(problem.columns.targets.len()));
    let best = argsort(&Vec::from_iter(
        errors.iter().map(|targets| targets.iter().map(Agreement::mean_square).sum()),
    ))[0];
    let (chosen, map) = &solved[best];
    Ok(Fitted {
        readout: Readout::stacked([map.as_ref()]).into(),
        chosen: *chosen,
        errors: errors[best].to_vec(),
    })
}
