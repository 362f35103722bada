//! How work is handed to the GPU: in how many pieces, shared by whom, and after what trial.

use std::{collections::HashMap, sync::Arc, thread::sleep, time::Duration};

use futures::{
    executor::block_on,
    future::{LocalBoxFuture, join, join3, join4},
};

use super::{
    backends::{GPU, measure, open_gpu, small},
    plain::text_weights,
};
use crate::{
    Control, Result, Unattended,
    corpus::{Corpus, SYMBOLS},
    experiment::{
        Answer, Context, Gpu, Host, Task, Threads,
        reservoir::{Placement, Runner, trial::Trial},
    },
    math::{
        dense::Dense,
        moments::{Accumulator, Moments, Precision},
    },
    phi::gaussian::transitions::TransitionSums,
    readout::{
        depth::{self, Hits},
        prediction::{Losses, USUAL_RUNGS},
        projection,
        task::Job,
    },
    reservoir::{
        Backend, Rollout, Segmentation, Span, Step,
        cpu::Cpu,
        gpu::{Counts, MAX_WORK, Meter, SharedGpu},
    },
    settings::{NetworkSettings, ReservoirSettings, Settings},
    testing::settings,
};

fn moments(offsets: Vec<isize>) -> Job {
    Job::Moments { offsets, precision: Precision::Fixed }
}

/// A run's fits and Φ's two stretches go together, and then all that is scored.
#[test]
fn a_run_s_seven_passes_share_two_rollouts() {
    let meter = Meter::default();
    measure(&small("backend=gpu"), Ok(GPU.clone().with_meter(&meter)));
    assert_eq!(meter.counts().rollouts, [4, 3]);
}

/// Asks for those seven passes at the papers' size, of a device that only counts.
fn counts_for_the_paper(changes: &str) -> Counts {
    let mut settings: ReservoirSettings = settings(changes);
    settings.apply_preset("paper").unwrap();
    let (meter, host) = (Meter::dry(), Threads::default());
    let runner = Runner::new(
        Context::new(&Unattended, &host),
        text_weights(&settings).into(),
        Segmentation::warm_up_for(settings.leak),
        Some(GPU.clone().with_meter(&meter)),
    );
    let texts = settings.text.budget().map(|characters| vec![0_u8; characters]);
    let [train, valid, test] = texts.each_ref().map(Vec::as_slice);
    let (fitted, precision) = (depth::fitted_length(valid.len()), Precision::Fixed);
    let map = |rows| Arc::new(Dense::from_fn(rows, settings.units as usize + 1, |_, _| 0.0));

    let projection = Arc::new(projection::projection(&NetworkSettings::of(&settings)).unwrap());
    let [watched, held_out] =
        projection::stretches(valid.into(), 0..valid.len()).unwrap().map(|range| {
            let job = Job::Transitions { projection: projection.clone() };
            runner.sum::<TransitionSums>(valid, range, job)
        });
    let fits = block_on(join4(
        runner.sum::<Moments>(train, 0..train.len() - 1, moments(vec![1])),
        runner.sum::<Moments>(valid, 0..fitted, moments(depth::offsets())),
        watched,
        held_out,
    ));
    assert!(fits.0.is_err_and(|error| error.to_string().contains("incomplete")) && fits.2.is_ok());

    let [on_valid, on_test] = [valid, test].map(|text| {
        let job = Job::Losses { readout: map(SYMBOLS), rungs: USUAL_RUNGS, precision };
        runner.sum::<Losses>(text, 0..text.len() - 1, job)
    });
    let job = Job::Hits { decoder: map(SYMBOLS * depth::LAGS), precision };
    let hits = runner.sum::<Hits>(valid, fitted..valid.len(), job);
    block_on(join3(on_valid, on_test, hits)).2.unwrap();
    meter.counts()
}

#[test]
fn the_paper_s_run_takes_few_dispatches_and_readbacks_and_no_long_submission() {
    for (changes, most) in [("", 1000), ("attention-gain=1&quadratic-gain=1", 15_000)] {
        let counts = counts_for_the_paper(changes);
        println!("{changes}: {counts:?}");
        assert_eq!(counts.rollouts, [4, 3]);
        assert!(counts.dispatches <= most && counts.readbacks <= 40, "{changes}: {counts:?}");
        assert!(counts.longest <= MAX_WORK, "{changes}: {counts:?}");
    }
}

/// These take several units to an invocation, several tiles of units, and several of segments.
#[test]
fn larger_reservoirs_have_the_cpu_s_states() {
    let corpus = Corpus::sample();
    let text = corpus.splits([usize::MAX; 3]).train;
    for (changes, count) in [
        ("units=1024", 16),
        ("units=1030&leak=0.5", 16),
        ("units=70&attention-gain=1&quadratic-gain=1&blocks=2&variant=mean-field", 70),
    ] {
        let (weights, precision) = (&text_weights(&settings(changes)), Precision::Double);
        let spans = (0..count).map(|index| Span { positions: 9 * index..9 * index + 3, trial: 0 });
        let segments = &Segmentation::of(text.into(), spans.collect(), 4).whole();
        let rollout = Rollout { weights, segments, precision, control: &Unattended };
        let mut expected = HashMap::new();
        let keep = |step: Step| _ = expected.insert((step.group, step.index), step.rows.to_vec());
        block_on(Cpu.states(rollout, keep)).unwrap();
        block_on(SharedGpu::new(GPU.clone()).states(rollout, |Step { group, index, rows }| {
            for (found, expected) in rows.iter().zip(expected.remove(&(group, index)).unwrap()) {
                let mut lanes = found.0.iter().zip(expected.0).take(segments.filled(group, index));
                assert!(lanes.all(|(a, b)| (a - b).abs() < 1e-4), "{changes}: step {index}");
            }
        }))
        .unwrap();
        assert!(expected.is_empty());
    }
}

/// The GPU's sums against the CPU's integer sums of the very same states. The second reservoir
/// saturates, which gives the largest products.
#[test]
fn the_moments_are_exact_whatever_runs_beside_them() {
    let corpus = Corpus::sample();
    let text = corpus.splits([usize::MAX; 3]).train;
    for (changes, characters) in [("units=150", 1500), ("units=20&input-scale=1000", 700)] {
        let (weights, gpu) = (text_weights(&settings(changes)), SharedGpu::new(GPU.clone()));
        let [segments, others] =
            [0..characters, 9..99].map(|range| Segmentation::new(text, range, 5).whole());
        let (precision, offsets) = (Precision::Fixed, [1, -3]);
        let rollout =
            Rollout { weights: &weights, segments: &segments, precision, control: &Unattended };

        let mut expected = Accumulator::new(weights.units() + 1, 2, SYMBOLS, precision);
        block_on(gpu.states(rollout, |Step { group, index, rows }| {
            let labels = offsets.map(|at| segments.symbols_at(group, index as isize + at));
            expected.push(rows, labels, &segments.mask(group, index));
        }))
        .unwrap();
        let beside = gpu.states(Rollout { segments: &others, ..rollout }, |_| {});
        let found = block_on(join(beside, gpu.moments(rollout, &offsets))).1.unwrap();
        let expected = expected.finish();
        assert!(found.gram() == expected.gram() && found.cross() == expected.cross(), "{changes}");
    }
}

/// A CPU that takes this much longer over each character, and heeds no control.
struct Slowed(Duration);

impl Host for Slowed {
    fn threads(&self) -> usize {
        1
    }

    fn spawn<'a>(&'a self, task: Task, _: &'a dyn Control) -> LocalBoxFuture<'a, Result<Answer>> {
        sleep(self.0 * task.segments.samples() as u32);
        Box::pin(async move { task.run(&Unattended).await })
    }

    fn gpu(&self) -> LocalBoxFuture<'_, Result<Gpu>> {
        unreachable!("a trial is given its GPU")
    }
}

/// Keeps each of the GPU's submissions waiting.
struct Dawdling;

impl Control for Dawdling {
    fn check(&self) -> Result<()> {
        sleep(Duration::from_millis(250));
        Ok(())
    }
}

#[test]
fn a_trial_takes_the_faster_back_end() {
    let (corpus, weights) = (Corpus::sample(), &text_weights(&settings("units=16")).into());
    let [fast, slow] = [0, 3].map(Duration::from_millis).map(Slowed);
    let tried = |gpu: Gpu, context| {
        let text = corpus.splits([30_000; 3]).train;
        let trial = Trial { weights, text, warm_up: 200, job: moments(vec![1]) };
        block_on(Placement { gpu: Some(gpu), reason: String::new() }.tried(trial, context)).unwrap()
    };
    // The other tests keep the shared device busy.
    let gpu = open_gpu();
    let on_gpu = tried(gpu.clone(), Context::new(&Unattended, &slow));
    assert!(on_gpu.gpu.is_some() && on_gpu.reason.contains("beat the CPU"), "{on_gpu:?}");
    let on_cpu = tried(gpu.clone(), Context::new(&Dawdling, &fast));
    assert!(on_cpu.gpu.is_none() && on_cpu.reason.contains("beat the GPU"), "{on_cpu:?}");
    let failed = tried(gpu.with_buffer_limit(100), Context::new(&Unattended, &fast));
    assert!(failed.gpu.is_none() && failed.reason.contains("limit"), "{failed:?}");
}
