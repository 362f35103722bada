//! `phiscope ngram` and `phiscope transformer`, and the rows of any model that learns by steps.

use clap::Arg;
use futures::executor::block_on;

use super::{
    command::{Context, Experiment},
    model::{
        Saver,
        checkpoint::{self, Checkpoint},
    },
    output::{row, tell},
};
use crate::{
    Result,
    error::grouped,
    experiment::{Report, Trained, ngram, transformer},
    settings::{NgramSettings, TransformerSettings, text_of},
};

/// A longer curve is thinned to about this many points in the table.
const SHOWN_POINTS: usize = 8;

pub struct Ngram;

impl Experiment for Ngram {
    type Settings = NgramSettings;
    const ABOUT: &'static str = "Count a text's n-grams, and measure how well they predict";

    fn flags() -> Vec<Arg> {
        // Every experiment takes a seed, so that a script can give them all the same flags.
        let seed = Arg::new("seed")
            .long("seed")
            .value_name("N")
            .help("Has no effect: counting draws nothing");
        vec![Saver::flag(), seed]
    }

    fn run(settings: &NgramSettings, context: &Context) -> Result<Report> {
        let saver = Saver::new(context.flags, &settings.text)?;
        let Trained { report, model } = ngram::run(settings, &context.corpus(&settings.text)?)?;
        saver.save(report, &[("", model)])
    }

    fn rows(report: &Report) -> Vec<(String, String)> {
        let order = text_of(&report.settings["order"]);
        let own = [
            row(report, "Counted", "parameters", "", |count| {
                format!("{} different {order}-grams", whole(count))
            }),
            row(report, "α", "alpha", "", |alpha| alpha.to_string()),
        ];
        bpc_rows(report, "", ["Validation", "Test"]).into_iter().chain(own).flatten().collect()
    }
}

pub struct Transformer;

impl Experiment for Transformer {
    type Settings = TransformerSettings;
    const ABOUT: &'static str = "Train a small transformer, and measure how well it predicts";

    fn flags() -> Vec<Arg> {
        [Saver::flag()].into_iter().chain(checkpoint::flags()).collect()
    }

    fn run(settings: &TransformerSettings, context: &Context) -> Result<Report> {
        let saver = Saver::new(context.flags, &settings.text)?;
        let corpus = context.corpus(&settings.text)?;
        let mut training = transformer::begin(settings, &corpus)?;
        let mut checkpoint = Checkpoint::new(context.flags, settings, &corpus)?;
        checkpoint.restore(&mut training)?;

        let run = transformer::train(&context.host, training, &corpus, |training| {
            let curve = &training.curve;
            if let Some(point) = curve.points.last().filter(|point| point.step == curve.steps) {
                let (step, train, valid) =
                    (grouped(point.step as usize), point.train_bpc, point.valid_bpc);
                tell(&format!(
                    "step {step}: training {train:.4}, validation {valid:.4} bits per character"
                ));
            }
            checkpoint.keep_if_due(training);
        });
        let Trained { report, model } = block_on(run)?;
        saver.save(report, &[("", model)]).inspect(|_| checkpoint.remove())
    }

    fn rows(report: &Report) -> Vec<(String, String)> {
        let width = text_of(&report.settings["width"]);
        let own = [
            row(report, "Parameters", "parameters", "", |count| {
                format!("{} at width {width}", whole(count))
            }),
            row(report, "Matched readout", "readout_parameters", "", |count| {
                format!("{} parameters", whole(count))
            }),
            curve_row(report, "", "Curve"),
        ];
        bpc_rows(report, "", ["Validation", "Test"]).into_iter().chain(own).flatten().collect()
    }
}

/// The logistic readout's rows in a reservoir's table.
pub fn logistic_rows(report: &Report) -> impl Iterator<Item = Option<(String, String)>> {
    let rows = bpc_rows(report, "logistic_", ["Logistic, validation", "Logistic, test"]);
    rows.into_iter().chain([curve_row(report, "logistic_", "Logistic curve")])
}

fn bpc_rows(
    report: &Report,
    prefix: &str,
    [valid, test]: [&str; 2],
) -> [Option<(String, String)>; 2] {
    let show = |value| format!("{value:.4} bits per character");
    [
        row(report, valid, &format!("{prefix}valid_bpc"), &format!("{prefix}status"), show),
        row(report, test, &format!("{prefix}test_bpc"), "", show),
    ]
}

fn curve_row(report: &Report, prefix: &str, label: &str) -> Option<(String, String)> {
    let series = |name| report.series.get(&format!("{prefix}{name}"))?.as_array();
    let (steps, bits) = (series("step")?, series("valid_bpc")?);
    let from_last = steps.iter().zip(bits).rev().step_by(steps.len().div_ceil(SHOWN_POINTS).max(1));
    let points = from_last.filter_map(|(step, bits)| {
        Some(format!("{:.3} ({})", bits.as_f64()?, whole(step.as_f64()?)))
    });
    let points: Vec<String> = points.rev().collect();
    (!points.is_empty())
        .then(|| (label.into(), format!("validation (step): {}", points.join(", "))))
}

fn whole(count: f64) -> String {
    grouped(count as usize)
}
