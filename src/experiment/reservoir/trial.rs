//! A short trial of a job on each back end, by which `auto` chooses between them.

use std::sync::Arc;

use web_time::Instant;

use super::runner::Runner;
use crate::{
    Result,
    control::Part,
    experiment::Context,
    math::simd::LANES,
    readout::task::Job,
    reservoir::{Segmentation, Span, Weights, gpu::Gpu},
};

/// A trial's segments are this many times shorter than the job's, and so are their warm-ups.
const SHORTENING: usize = 24;

/// A job that sums moments over a whole text.
pub(super) struct Trial<'a> {
    pub weights: &'a Arc<Weights>,
    pub text: &'a [u8],
    pub warm_up: usize,
    pub job: Job,
}

impl Trial<'_> {
    pub(super) async fn is_faster_on(&self, gpu: &Gpu, context: Context<'_>) -> Result<bool> {
        let stage = "trying the CPU and the GPU";
        let control = &Part { whole: context.control, stage, shares: 0.0..0.0 };
        let context = Context { control, ..context };
        Ok(self.seconds(Some(gpu), context).await? < self.seconds(None, context).await?)
    }

    /// How long the whole job would take. The trial has as many segments side by side as the job,
    /// since a back end's speed depends on that.
    async fn seconds(&self, gpu: Option<&Gpu>, context: Context<'_>) -> Result<f64> {
        let runner = |warm_up| Runner::new(context, self.weights.clone(), warm_up, gpu.cloned());
        let whole = Segmentation::new(self.text, 0..self.text.len(), self.warm_up);
        let segments = whole.count().min(runner(self.warm_up).groups_side_by_side(&whole) * LANES);
        let time = async |warm_up: usize, length: usize| {
            let span = |index| Span { positions: index * length..(index + 1) * length, trial: 0 };
            let slice =
                Segmentation::of(self.text.into(), (0..segments).map(span).collect(), warm_up);
            let start = Instant::now();
            let summed = runner(warm_up).sum_over(slice, self.job.clone()).await;
            summed.map(|_| start.elapsed().as_secs_f64())
        };
        // The first run starts workers or compiles kernels, which happens only once.
        time(1, 1).await?;
        let setting_up = time(1, 1).await?;
        let length = (whole.steps() - self.warm_up).div_ceil(SHORTENING);
        let stepping = time(self.warm_up.div_ceil(SHORTENING), length).await? - setting_up;
        let turns = whole.count() as f64 / segments as f64;
        Ok(turns * (setting_up + stepping.max(0.0) * SHORTENING as f64))
    }
}
