//! `phiscope phi` and `phiscope proxies`.

use std::{fs::File, path::Path, time::Instant};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{
    command::{Context, Experiment},
    files,
    output::row,
};
use crate::{
    Error, Result,
    error::grouped,
    experiment::{Report, data, proxies},
    settings::{PhiMeasure, PhiSettings, ProxiesSettings, TableSettings, text_of},
    table::Series,
};

type Row = Option<(String, String)>;

pub struct Phi;

impl Experiment for Phi {
    type Settings = PhiSettings;
    const ABOUT: &'static str = "Measure the Φ of your own time series, at its weakest cut";
    const ARGUMENT: Option<&'static str> = Some("data");

    fn run(settings: &PhiSettings, _: &Context) -> Result<Report> {
        let start = Instant::now();
        let outcome = load(&settings.table).and_then(|series| data::measure(settings, &series));
        let refusal =
            |why| Error::Input(format!("{:?} cannot be measured: {why}", settings.table.data));
        Ok(Report { seconds: start.elapsed().as_secs_f64(), ..outcome.map_err(refusal)?.report })
    }

    fn rows(report: &Report) -> Vec<(String, String)> {
        let number = |name: &str| report.number(name).unwrap_or_default();
        let count = |name: &str| grouped(number(name) as usize);
        let label = format!("Φ, {}", text_of(&report.settings["phi-measure"]));
        let how = match (
            &*text_of(&report.metrics["partition_search"]),
            &report.metrics["partition_exact"],
        ) {
            ("none", _) => "as given",
            ("exhaustive", _) => "the least of all cuts",
            (_, Value::Bool(true)) => "the least of all cuts, by Queyranne's algorithm",
            _ => "the least that Queyranne's algorithm and small moves found",
        };
        let [variables, length, transitions, lag] =
            ["variables", "rows", "transitions", "lag_rows"].map(count);
        let rows = [
            row(report, &label, "phi_bits", "", bits),
            row(report, "  normalized", "phi_normalized_bits", "", |value| {
                bits(value) + " a variable"
            }),
            row(report, "  95 % interval", "phi_low_bits", "phi_interval_status", |low| {
                let [high, bias] = ["phi_high_bits", "phi_bias_bits"].map(number);
                format!("{low:.4} to {high:.4}, less a bias of {bias:.4}")
            }),
            row(report, "  surrogates", "phi_surrogate_bits", "", |mean| {
                format!("{} on average; p = {:.3}", bits(mean), number("phi_p_value"))
            }),
            Some(("Partition".into(), format!("{} ({how})", parts(&report.metrics["partition"])))),
        ];
        let data = format!(
            "{variables} variables, {length} rows, {transitions} transitions at a lag of {lag}"
        );
        let rows = rows.into_iter().chain(measure_rows(report)).chain(condition_rows(report));
        rows.chain([window_row(report), Some(("Data".into(), data))]).flatten().collect()
    }
}

/// What a result's `data-hash` would be.
pub fn hash(name: &str) -> Result<String> {
    if name == TableSettings::PAIR {
        return Ok(String::new());
    }
    Ok(hex::encode(Sha256::digest(files::read(Path::new(name), Series::MAX_BYTES)?)))
}

fn load(settings: &TableSettings) -> Result<Series> {
    if settings.data == TableSettings::PAIR {
        return data::pair(settings);
    }
    let unreadable = |error: std::io::Error| Error::Input(error.to_string());
    let file = File::open(&settings.data).map_err(unreadable)?;
    Series::check_size(file.metadata().map_err(unreadable)?.len())?;
    Series::read(file, settings)
}

/// Every measure across the partition, if the report has them.
pub fn measure_rows(report: &Report) -> [Row; 5] {
    PhiMeasure::ALL.map(|measure| {
        let metric = measure.metric();
        row(
            report,
            &format!("  {}", measure.name()),
            &metric,
            &metric.replace("_bits", "_status"),
            bits,
        )
    })
}

fn condition_rows(report: &Report) -> Vec<Row> {
    let names = report.metrics.get("conditions").and_then(Value::as_array).into_iter().flatten();
    let row = |(place, name): (usize, &Value)| {
        let at = |name: &str| report.series[&format!("condition_{name}_bits")][place].as_f64();
        let ends = |prefix: &str| {
            let ends = at(&format!("{prefix}low")).zip(at(&format!("{prefix}high")));
            ends.map_or(String::new(), |(low, high)| format!(" [{low:.4}, {high:.4}]"))
        };
        let mut text = at("phi").map_or("undefined".into(), |phi| {
            let cut = parts(&report.metrics["condition_partitions"][place]);
            format!("{}{} at {cut}", bits(phi), ends(""))
        });
        text.extend(
            at("difference").map(|by| format!("; {by:+.4}{} on the first", ends("difference_"))),
        );
        Some((format!("Condition {}", text_of(name)), text))
    };
    names.enumerate().map(row).collect()
}

fn window_row(report: &Report) -> Row {
    let figures = report.series.get("window_phi_bits")?.as_array()?;
    let known = || figures.iter().filter_map(Value::as_f64);
    let (least, most) = (known().reduce(f64::min)?, known().reduce(f64::max)?);
    Some((
        "Windows".into(),
        format!("{}, from {least:.4} to {}; --json lists them", figures.len(), bits(most)),
    ))
}

fn parts(partition: &Value) -> String {
    let parts = partition.as_array().into_iter().flatten();
    Vec::from_iter(parts.map(text_of)).join(" | ")
}

fn bits(value: f64) -> String {
    format!("{value:.4} bits")
}

pub struct Proxies;

impl Experiment for Proxies {
    type Settings = ProxiesSettings;
    const ABOUT: &'static str =
        "Set Auto-Φ against Gaussian Φ at its weakest cut, on random small systems";

    fn run(settings: &ProxiesSettings, _: &Context) -> Result<Report> {
        proxies::run(settings)
    }

    fn rows(report: &Report) -> Vec<(String, String)> {
        let row = |measure: PhiMeasure| {
            let label = format!("Auto-Φ and {}", measure.name());
            let show = |correlation| format!("{correlation:+.3} (Spearman)");
            row(report, &label, &proxies::correlation_metric(measure), "", show)
        };
        PhiMeasure::ALL.into_iter().filter_map(row).collect()
    }
}
