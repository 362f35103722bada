//! `phiscope agent`.

use super::{
    command::{Context, Experiment},
    output::progress_bar,
};
use crate::{
    Result,
    error::grouped,
    experiment::{Report, agent},
    settings::{AgentSettings, Cell, text_of},
};

/// A curve is drawn in at most this many characters.
const CURVE_WIDTH: usize = 50;

pub struct Agent;

impl Experiment for Agent {
    type Settings = AgentSettings;
    const ABOUT: &'static str = "Train an RIIU agent, break an actuator, and time its recovery";

    fn run(settings: &AgentSettings, _: &Context) -> Result<Report> {
        let bar = progress_bar();
        agent::measure(settings, |share| bar("training", share))
    }

    fn rows(report: &Report) -> Vec<(String, String)> {
        let settings: AgentSettings = serde_json::from_value(report.settings.clone().into())
            .expect("a report holds the settings it was made with");
        let part = |&cell| Part { report, cell, prefix: agent::prefix(settings.cell, cell) }.rows();
        let mut rows: Vec<_> = settings.cells().iter().flat_map(part).collect();
        if let Some(last) = settings.all_seeds().skip(1).last() {
            let interval = match settings.seeds {
                ..6 => "intervals need 6 seeds",
                _ => "in brackets, their 95 % intervals",
            };
            rows.push((
                "Seeds".into(),
                format!("{} to {last}: medians; {interval}", settings.seed),
            ));
        }
        rows
    }
}

/// One cell's part of a report.
struct Part<'a> {
    report: &'a Report,
    cell: Cell,
    prefix: String,
}

impl Part<'_> {
    fn rows(&self) -> Vec<(String, String)> {
        let mean_return = |name| self.figure(name, |value| format!("{value:.2}"));
        let counts = || {
            let [recovered, not, undefined] = ["recovered", "not_recovered", "undefined"]
                .map(|s| self.number(&format!("seeds_{s}")));
            Some(format!(
                "{} recovered, {} not recovered, {} undefined",
                recovered?, not?, undefined?
            ))
        };
        let percent = |name| self.figure(name, |phi| format!("{:.2} %", 100.0 * phi));
        let size = |count: f64| format!("{} parameters", grouped(count as usize));
        let rows = [
            (self.cell.label(), self.number("parameters").map(size)),
            ("  Return by episode", self.curve()),
            ("  Before the damage", mean_return("return_before_damage")),
            ("  Just after it", mean_return("return_after_damage")),
            ("  At the end", mean_return("return_final")),
            ("  Repair latency", self.latency()),
            ("  Outcomes", counts()),
            ("  Auto-Φ, mean", percent("auto_phi_mean")),
            ("  Auto-Φ, peak", percent("auto_phi_peak")),
        ];
        rows.into_iter().filter_map(|(label, value)| Some((label.into(), value?))).collect()
    }

    fn number(&self, name: &str) -> Option<f64> {
        self.report.number(&format!("{}{name}", self.prefix))
    }

    fn text(&self, name: &str) -> Option<String> {
        self.report.metrics.get(&format!("{}{name}", self.prefix)).map(text_of)
    }

    /// A figure, with its interval if it has one. Only a latency can lack an upper end.
    fn figure(&self, name: &str, show: fn(f64) -> String) -> Option<String> {
        let [low, high] =
            ["low", "high"].map(|end| self.number(&format!("{name}_{end}")).map(show));
        let high = high.unwrap_or("not recovered".into());
        let interval = low.map_or(String::new(), |low| format!(" [{low} to {high}]"));
        Some(show(self.number(name)?) + &interval)
    }

    fn latency(&self) -> Option<String> {
        let [episodes, steps] =
            ["repair_episodes", "repair_steps"].map(|n| self.figure(n, |v| v.to_string()));
        let latency = match episodes.zip(steps) {
            Some((episodes, steps)) => format!("{episodes} episodes, {steps} steps"),
            None => self.text("repair_status")?,
        };
        Some(
            self.text("repair_reason")
                .map_or(latency.clone(), |reason| format!("{latency}: {reason}")),
        )
    }

    /// The return from −0.2 to 1, as bars.
    fn curve(&self) -> Option<String> {
        const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        let returns = self.report.series.get(&format!("{}return", self.prefix))?.as_array()?;
        let bar = |stretch: &[serde_json::Value]| {
            let mean =
                stretch.iter().filter_map(|r| r.as_f64()).sum::<f64>() / stretch.len() as f64;
            BARS[((mean + 0.2) / 1.2 * BARS.len() as f64) as usize]
        };
        (!returns.is_empty())
            .then(|| returns.chunks(returns.len().div_ceil(CURVE_WIDTH)).map(bar).collect())
    }
}
