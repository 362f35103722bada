//! The largest Lyapunov exponent: under 0 a small difference in the state dies away, and over 0 it
//! grows, which is chaos.

use std::ops::Range;

use super::{Quality, runner::Runner};
use crate::{
    Result,
    figure::{Bound, Censored, Figure, Unit, Value},
    math::statistics::mean_interval,
    readout::task::{Job, Sums},
    reservoir::{Segmentation, Tape},
};

pub(super) async fn exponent(
    runner: &Runner<'_>,
    (tape, range): (Tape<'_>, Range<usize>),
    quality: Quality,
) -> Result<Figure> {
    let segments =
        Segmentation::spread(tape, range, runner.warm_up, quality.probing_steps()).whole();
    let Sums::Growth(growth) = runner.look_inside(segments, Job::Nudge).await? else {
        unreachable!("each job has one kind of sums")
    };
    let mean = growth.exponents.iter().sum::<f64>() / growth.exponents.len() as f64;
    let figure =
        |value: Value| Figure::new("Lyapunov exponent", Unit::NatsPerStep, value).headline();
    if !growth.is_upper_bound {
        return Ok(figure(mean.into()).with_interval(mean_interval(&growth.exponents)));
    }
    let bound = (mean * 10.0).ceil() / 10.0;
    Ok(figure(Value::Censored(Censored {
        bound: Bound::Under(bound),
        words: format!("under {bound:.1}"),
        reason: Some("a small difference can vanish within one step".into()),
    })))
}
