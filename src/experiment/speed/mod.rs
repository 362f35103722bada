//! Times the CPU beside the GPU on this machine, and checks that they give the same figure.

mod findings;

pub use findings::{Comparison, Findings, Timing};
use web_time::Instant;

use super::{
    Context, Experiment, Gpu,
    reservoir::{Network, Quality, Ridge, Runner},
};
use crate::{
    Error, Measured, Result, Undefined,
    control::Part,
    corpus::{SYMBOLS, Splits},
    math::random::Stream,
    reservoir::{InputKind, Segmentation},
    settings::{Conflict, NetworkSettings, ReservoirSettings, Setting, Settings, Switch},
    wording::grouped,
};

/// On fewer characters than this for each unit, a fit may need f64.
const CHARACTERS_A_UNIT: u32 = 16;

settings! {
    /// The size of the ridge runs that are timed.
    pub struct SpeedSettings {
        /// Units of the larger reservoirs. The smaller one has a quarter as many.
        units: u32 = 1024 => Setting::whole("Units", 16..=4096);
        /// Characters to fit on. A quarter as many are then scored.
        train_chars: u32 = 300_000 => Setting::whole("Training characters", 1000..=20_000_000);
        /// Whether to time a GPU that is only a program on the CPU, which is very slow.
        software: Switch = Switch::Off => Setting::one_of("Time a software GPU");
    }
}

impl Settings for SpeedSettings {
    const COMMAND: &'static str = "speed";

    fn conflict(&self) -> Option<Conflict> {
        let needed = CHARACTERS_A_UNIT * self.units;
        (self.train_chars < needed).then(|| {
            let [needed, units, asked] =
                [needed, self.units, self.train_chars].map(|count| grouped(count as usize));
            Conflict::must("train-chars", &format!("at least {needed} for {units} units"), &asked)
        })
    }
}

/// Times the same ridge runs on the CPU and on the GPU.
#[derive(Debug)]
pub struct Speed;

impl Experiment for Speed {
    type Settings = SpeedSettings;
    type Input = ();
    type Outcome = Findings;
    const ABOUT: &'static str = "Time this machine's CPU beside its GPU, and check that they agree";

    async fn run(settings: &SpeedSettings, _: &(), context: Context<'_>) -> Result<Findings> {
        let gpu = match context.host.gpu().await {
            Ok(gpu) if gpu.is_software() && settings.software == Switch::Off => {
                Err(Undefined::new("the only GPU adapter is a software one"))
            }
            opened => opened.map_err(|error| Undefined::new(error.to_string())),
        };
        let (units, characters) = (settings.units, settings.train_chars as usize);
        let text = echoing_text(characters);
        let reservoirs =
            [("small", units / 4, 0.0), ("plain", units, 0.0), ("channels", units, 1.0)];

        let (mut comparisons, runs) = (Vec::new(), 2.0 * reservoirs.len() as f64);
        for (index, (name, units, gain)) in reservoirs.into_iter().enumerate() {
            let drawn = NetworkSettings {
                units,
                attention_gain: gain,
                quadratic_gain: gain,
                ..Default::default()
            };
            let network = Network::new(drawn, None, InputKind::Symbol, None)?;
            let on = async |gpu: Option<Gpu>| {
                let done = (2 * index + usize::from(gpu.is_some())) as f64;
                let shares = done / runs..(done + 1.0) / runs;
                time(&network, &text, gpu, context, shares).await
            };
            let channels = if gain > 0.0 { ", both channels" } else { "" };
            comparisons.push(Comparison {
                name,
                label: format!("{} units{channels}", grouped(units as usize)),
                cpu: on(None).await?,
                gpu: match gpu.clone() {
                    Ok(gpu) => on(Some(gpu)).await?,
                    Err(why) => Err(why),
                },
            });
        }
        let name = |gpu: Gpu| match gpu.is_software() {
            true => format!("{}, a program on the CPU", gpu.name()),
            false => gpu.name().into(),
        };
        Ok(Findings {
            comparisons,
            gpu: gpu.map(name),
            threads: context.host.threads(),
            characters,
        })
    }
}

/// Times a run, after a short one that starts the workers or compiles the kernels. Its progress is
/// told as these `shares` of the whole.
async fn time(
    network: &Network,
    text: &[u8],
    gpu: Option<Gpu>,
    context: Context<'_>,
    shares: std::ops::Range<f64>,
) -> Result<Measured<Timing>> {
    let run = async |train: &[u8], shares| {
        let control = &Part { whole: context.control, stage: "timing", shares };
        let warm_up = Segmentation::warm_up_for(network.settings.leak);
        let runner = Runner::new(
            Context { control, ..context },
            network.weights.clone(),
            warm_up,
            gpu.clone(),
        );
        let text = Splits { train, valid: &train[..train.len() / 4], test: &[] };
        let (lambda, start) = (ReservoirSettings::default().lambda, Instant::now());
        // An estimate's fit does not turn to f64 on account of a short text.
        let ridge = Ridge::measure(&runner, text, lambda, Quality::Estimate).await?;
        let bpc = ridge.scores.valid.number().ok_or(Undefined::new("no readout could be fitted"));
        Ok(bpc.map(|bpc| Timing { seconds: start.elapsed().as_secs_f64(), bpc }))
    };
    let short = &text[..(CHARACTERS_A_UNIT * network.settings.units) as usize];
    let timed = async {
        _ = run(short, shares.start..shares.start).await?;
        run(text, shares).await
    };
    match timed.await {
        Err(Error::Device(cause)) => Ok(Err(Undefined::new(cause))),
        timed => timed,
    }
}

/// Random letters, most of which repeat the one three before. Only a reservoir that works can predict
/// them, and the time that it takes is the same on any text.
fn echoing_text(characters: usize) -> Vec<u8> {
    let (mut stream, mut text) = (Stream::new(0, "echoing text"), Vec::new());
    for place in 0..characters {
        let echo = place.checked_sub(3).filter(|_| stream.unit() < 0.7).map(|back| text[back]);
        text.push(echo.unwrap_or_else(|| stream.below(SYMBOLS as u32) as u8));
    }
    text
}

#[cfg(all(test, feature = "gpu"))]
mod tests {
    use futures::executor::block_on;

    use super::*;
    use crate::{
        Unattended,
        experiment::{Completed, Threads, complete, reservoir::tests::backends::GPU},
        figure::Note,
        testing::settings,
    };

    fn speed(gpu: Result<Gpu>) -> Completed<Findings> {
        let (settings, host) =
            (settings("units=16&train-chars=1000&software=on"), Threads::with_gpu(gpu));
        block_on(complete::<Speed>(&settings, &(), Context::new(&Unattended, &host))).unwrap()
    }

    #[test]
    fn both_back_ends_are_timed_and_a_disagreement_is_told() {
        let Completed { report, mut outcome, .. } = speed(Ok(GPU.clone()));
        for name in ["small", "plain", "channels"] {
            assert_eq!(report.metrics[&format!("{name}_agrees")], true, "{report:?}");
            assert!(report.number(&format!("{name}_speedup")).unwrap() > 0.0);
        }
        assert!(report.notes.iter().all(|note| note.topic == Note::BACKEND), "{report:?}");

        outcome.comparisons[1].gpu.as_mut().unwrap().bpc += 0.003;
        let report = Completed::new(&SpeedSettings::default(), &(), outcome, 0.0).report;
        assert_eq!(report.metrics["plain_agrees"], false);
        assert!(report.notes[0].text.contains("Do not use this GPU"), "{report:?}");
    }

    #[test]
    fn without_a_working_gpu_the_cpu_is_timed_alone() {
        let absent = Err(Error::Device("there is none".into()));
        for (gpu, why) in [(absent, "none"), (Ok(GPU.clone().with_buffer_limit(100)), "limit")] {
            let report = speed(gpu).report;
            assert!(report.number("plain_cpu_seconds").unwrap() > 0.0);
            assert!(
                report.metrics["plain_speedup"].is_null() && report.notes[0].text.contains(why)
            );
        }
    }
}
