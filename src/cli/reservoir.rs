//! `phiscope reservoir`.

use futures::executor::block_on;

use super::{
    baseline::logistic_rows,
    command::{Context, Experiment},
    model::Saver,
    output::row,
};
use crate::{
    Result,
    experiment::{
        Report,
        reservoir::{self, Quality},
    },
    settings::ReservoirSettings,
};

pub struct Reservoir;

impl Experiment for Reservoir {
    type Settings = ReservoirSettings;
    const ABOUT: &'static str = "Measure a reservoir's Φ, prediction and memory on a text";

    fn flags() -> Vec<clap::Arg> {
        vec![Saver::flag()]
    }

    fn run(settings: &ReservoirSettings, context: &Context) -> Result<Report> {
        let saver = Saver::for_reservoir(context.flags, settings)?;
        let corpus = context.corpus(&settings.text)?;
        let run = reservoir::run(&context.host, settings, &corpus, Quality::Settled, None);
        saver.save_reservoir(block_on(run)?)
    }

    fn rows(report: &Report) -> Vec<(String, String)> {
        let number = |name: &str| report.number(name).unwrap_or_default();
        let bpc = |value| format!("{value:.4} bits per character");
        let rows = [
            row(report, "Φ (Gaussian proxy)", "phi_bits", "phi_status", |bits| {
                format!("{bits:.2} bits (independent noise: {:.2})", number("phi_noise_floor_bits"))
            }),
            row(report, "Ridge, validation", "ridge_valid_bpc", "ridge_status", bpc),
            row(report, "Ridge, test", "ridge_test_bpc", "", bpc),
            row(report, "Decode depth", "decode_depth", "decode_depth_status", |depth| {
                format!("{depth:.2} characters")
            }),
            row(report, "Spectral radius", "spectral_radius", "", |radius| format!("{radius:.6}")),
            row(report, "Drive, std. dev.", "base_drive_std", "", |base| {
                let [attention, quadratic] =
                    ["attention_drive_std", "quadratic_drive_std"].map(number);
                format!("base {base:.2}, attention {attention:.2}, quadratic {quadratic:.2}")
            }),
        ];
        rows.into_iter().chain(logistic_rows(report)).flatten().collect()
    }
}
