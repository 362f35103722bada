//! `phiscope reservoir`.

use futures::executor::block_on;

use super::{
    baseline::logistic_rows,
    command::{Context, Experiment},
    model::Saver,
    output::row,
    phi::measure_rows,
};
use crate::{
    Result,
    experiment::{
        Report,
        reservoir::{self, Quality},
    },
    settings::{ReservoirSettings, text_of},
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
        let phi = [
            row(report, "Φ (Gaussian proxy)", "phi_bits", "phi_status", |bits| {
                let [measure, cut] =
                    ["phi-measure", "cut"].map(|name| text_of(&report.settings[name]));
                let noise = number("phi_noise_floor_bits");
                format!("{bits:.2} bits ({measure}, {cut} cut; independent noise: {noise:.2})")
            }),
            report.metrics.get("partition").map(|parts| ("  units cut".into(), text_of(parts))),
        ];
        let rows = [
            row(report, "Ridge, validation", "ridge_valid_bpc", "ridge_status", bpc),
            row(report, "Ridge, test", "ridge_test_bpc", "", bpc),
            row(report, "Retrieval, validation", "retrieval_valid_bpc", "retrieval_status", bpc),
            row(report, "Retrieval, test", "retrieval_test_bpc", "", bpc),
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
        phi.into_iter()
            .chain(measure_rows(report))
            .chain(rows)
            .chain(logistic_rows(report))
            .flatten()
            .collect()
    }
}
