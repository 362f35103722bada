//! The times that were taken, and how they are written down.

use crate::{
    Measured,
    experiment::{Outcome, Sheet},
    figure::{Figure, Note, Unit},
    wording::grouped,
};

/// Two back ends' losses may differ by this many bits per character.
const TOLERANCE: f64 = 0.002;

/// How fast each back end was.
#[derive(Debug, Clone)]
pub struct Findings {
    /// One for each reservoir.
    pub comparisons: Vec<Comparison>,
    /// The GPU's name, or why none was timed.
    pub gpu: Measured<String>,
    /// How many threads the CPU's runs had.
    pub threads: usize,
    pub(super) characters: usize,
}

/// One reservoir on both back ends.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// What its figures' names begin with.
    pub name: &'static str,
    /// The reservoir, in words.
    pub label: String,
    /// Its run on the CPU.
    pub cpu: Measured<Timing>,
    /// Its run on the GPU.
    pub gpu: Measured<Timing>,
}

/// One run: a ridge readout is fitted, and then scored.
#[derive(Debug, Clone, Copy)]
pub struct Timing {
    /// It leaves out drawing the weights, and opening the device.
    pub seconds: f64,
    /// The readout's loss, in bits per character.
    pub bpc: f64,
}

impl Comparison {
    fn describe(&self, sheet: &mut Sheet) {
        let (cpu, gpu) = (self.cpu.clone(), self.gpu.clone());
        let both = cpu.clone().and_then(|cpu| Ok((cpu, gpu.clone()?)));
        let speedup = both.clone().map(|(cpu, gpu)| cpu.seconds / gpu.seconds);
        let difference = both.map(|(cpu, gpu)| (cpu.bpc - gpu.bpc).abs());
        let [cpu, gpu] = [cpu, gpu].map(|run| run.map(|run| run.seconds));
        for (name, label, unit, value) in [
            ("cpu_seconds", "Seconds on the CPU", Unit::None, &cpu),
            ("gpu_seconds", "Seconds on the GPU", Unit::None, &gpu),
            ("speedup", "The GPU's speed over the CPU's", Unit::Ratio, &speedup),
            ("difference_bpc", "Difference in their losses", Unit::BitsPerCharacter, &difference),
        ] {
            let figure = Figure::new(format!("{label} ({})", self.label), unit, value.clone());
            let is_headline = name == "speedup";
            sheet.record(&format!("{}_{name}", self.name), &Figure { is_headline, ..figure });
        }

        let agrees = difference.clone().ok().map(|difference| difference < TOLERANCE);
        let cell = |value: &Measured<f64>, unit| {
            value.as_ref().map_or("–".into(), |value| format!("{value:.2}{unit}"))
        };
        let verdict = agrees.map_or("–", |agrees| if agrees { "yes" } else { "NO" });
        sheet.fact(&format!("{}_agrees", self.name), agrees);
        sheet.fact(&format!("{}_reservoir", self.name), self.label.as_str());
        let cells = [&cell(&cpu, " s"), &cell(&gpu, " s"), &cell(&speedup, "×"), verdict];
        sheet.line(&self.label, row(cells));
        if let (Some(false), Ok(difference)) = (agrees, difference) {
            let text = format!(
                "With {}, the GPU's loss is {difference:.4} bits per character from the CPU's, and \
                 {TOLERANCE} is allowed. Do not use this GPU: set backend to cpu.",
                self.label
            );
            sheet.note(Note::new("speed", text));
        }
    }
}

fn row([cpu, gpu, speedup, agrees]: [&str; 4]) -> String {
    format!("{cpu:>8} {gpu:>9} {speedup:>10} {agrees:>12}")
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        let heading = format!("Ridge run on {} characters", grouped(self.characters));
        sheet.line(&heading, row(["CPU", "GPU", "Speed-up", "They agree"]));
        for comparison in &self.comparisons {
            comparison.describe(sheet);
            for why in
                [&comparison.cpu, &comparison.gpu].into_iter().filter_map(|run| run.as_ref().err())
            {
                sheet.note(Note::new(
                    "speed",
                    format!("A dash is a run with no time: {}.", why.reason),
                ));
            }
        }
        sheet.fact("threads", self.threads);
        sheet.fact("gpu", self.gpu.clone().ok());
        let threads =
            format!("{} thread{}", self.threads, if self.threads == 1 { "" } else { "s" });
        let and_gpu =
            self.gpu.as_ref().map_or(String::new(), |name| format!(" and the GPU ({name})"));
        sheet.backend(self.gpu.is_ok(), &format!("On the CPU ({threads}){and_gpu}."));
    }
}
