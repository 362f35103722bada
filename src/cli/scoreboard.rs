//! `phiscope scoreboard`.

use futures::executor::block_on;

use super::{
    command::{Context, Experiment},
    output::{row, tell},
};
use crate::{
    Result,
    error::grouped,
    experiment::{
        Report,
        scoreboard::{self, Entry},
    },
    settings::ScoreboardSettings,
};

pub struct Scoreboard;

impl Experiment for Scoreboard {
    type Settings = ScoreboardSettings;
    const ABOUT: &'static str = "Compare n-grams, reservoirs and transformers of matched size";

    fn run(settings: &ScoreboardSettings, context: &Context) -> Result<Report> {
        let corpus = context.corpus(&settings.text)?;
        block_on(scoreboard::run(&context.host, settings, &corpus, |entry, report| {
            entry_row(entry, report)
                .inspect(|(label, figures)| tell(&format!("{label}: {figures}")));
        }))
    }

    fn rows(report: &Report) -> Vec<(String, String)> {
        let settings = serde_json::from_value(report.settings.clone().into());
        let entries = scoreboard::entries(&settings.expect("they are the run's own"));
        entries.iter().filter_map(|entry| entry_row(entry, report)).collect()
    }
}

fn entry_row(entry: &Entry, report: &Report) -> Option<(String, String)> {
    let [valid, test, status] =
        ["valid_bpc", "test_bpc", "status"].map(|name| format!("{}_{name}", entry.id));
    row(report, &entry.label, &valid, &status, |valid| {
        let test = report.number(&test).map(|test| format!(", {test:.4} on test"));
        let size = entry.parameters.map(|count| format!(", {} parameters", grouped(count)));
        format!("{valid:.4} bpc{}{}", test.unwrap_or_default(), size.unwrap_or_default())
    })
}
