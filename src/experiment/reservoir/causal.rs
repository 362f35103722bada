//! A reservoir's causal integration, at the weakest of its likely cuts.

use std::ops::Range;

use super::{Network, Quality, runner::Runner};
use crate::{
    Measured, Result, Undefined,
    experiment::Sheet,
    figure::{Figure, Unit},
    phi::{Partition, causal::Causal},
    readout::task::{Job, Sums},
    reservoir::{Cut, Segmentation, Tape, cuts},
    settings::Topology,
    wording::grouped,
};

const MIN_MOMENTS: usize = 1000;
/// A cut with more runs of units than this is told by its parts' sizes.
const MAX_LISTED: usize = 8;

/// How much each part of a reservoir acts on the other, where that is least.
#[derive(Debug, Clone)]
pub struct Integration {
    /// In per cent, with its interval.
    pub percent: Figure,
    /// The weakest cut, if there is a figure.
    pub partition: Option<Partition>,
    /// Where that cut falls, in words.
    pub place: &'static str,
    /// Each part's runs of units, or their names.
    listed: Vec<Vec<String>>,
}

impl Integration {
    pub(super) async fn measure(
        runner: &Runner<'_>,
        network: &Network,
        tape: (Tape<'_>, Range<usize>),
        quality: Quality,
    ) -> Result<Self> {
        let settings = &network.settings;
        let is_random = settings.topology == Topology::Random && !settings.has_own_weights();
        let cuts = cuts(&network.weights.recurrence, is_random);
        // Where nothing can be swapped, the wiring alone may still give the answer.
        let severed = cuts.iter().position(|cut| cut.is_unwired && !settings.has_channels());
        let zero = severed.map(|cut| Causal { percent: 0.0, interval: [0.0; 2], cut });
        let found = intervene(runner, &cuts, tape, quality).await?.or_else(|why| zero.ok_or(why));

        let percent = Figure::new(
            "Causal integration",
            Unit::Percent,
            found.clone().map(|found| found.percent),
        );
        let found = found.ok();
        let cut = found.map(|found| &cuts[found.cut]);
        let parts = cut.map_or(&[][..], |cut| cut.partition.parts());
        Ok(Self {
            percent: percent.with_interval(found.map(|found| found.interval)).headline(),
            partition: cut.map(|cut| cut.partition.clone()),
            place: cut.map_or("", |cut| cut.place),
            listed: parts.iter().map(|part| listed(part, &network.names)).collect(),
        })
    }

    pub(super) fn describe(&self, sheet: &mut Sheet) {
        sheet.show("causal_percent", &self.percent);
        sheet.status("causal_status", &self.percent);
        let Some(partition) = &self.partition else { return };
        for (name, end) in
            ["causal_low_percent", "causal_high_percent"].into_iter().zip(self.percent.ends(None))
        {
            sheet.record(name, &end);
        }
        sheet.fact("causal_partition", self.listed.clone());
        sheet.fact("causal_cut", self.place);
        let sides =
            self.listed.iter().zip(partition.parts()).map(|(runs, units)| match runs.len() {
                ..=MAX_LISTED => runs.join(","),
                _ => format!("{} units", grouped(units.len())),
            });
        sheet.line(
            "  weakest cut",
            format!("{} ({})", Vec::from_iter(sides).join(" | "), self.place),
        );
    }
}

async fn intervene(
    runner: &Runner<'_>,
    cuts: &[Cut],
    (tape, range): (Tape<'_>, Range<usize>),
    quality: Quality,
) -> Result<Measured<Causal>> {
    let moments = tape.count(range.clone());
    if cuts.is_empty() {
        return Ok(Err(Undefined::new("one unit cannot be cut in two")));
    }
    if moments < MIN_MOMENTS {
        let ([needed, found], noun) = ([MIN_MOMENTS, moments].map(grouped), tape.noun());
        return Ok(Err(Undefined::new(format!(
            "too few samples. It needs {needed} training {noun} and has {found}"
        ))));
    }
    let segments =
        Segmentation::spread(tape, range, runner.warm_up, quality.probing_steps()).whole();
    let job = Job::Intervene { cuts: cuts.iter().map(|cut| cut.partition.labels()).collect() };
    let Sums::Causal(found) = runner.look_inside(segments, job).await? else {
        unreachable!("each job has one kind of sums")
    };
    Ok(found)
}

/// Units by their names, or as runs such as `1-128`.
fn listed(units: &[usize], names: &[String]) -> Vec<String> {
    if !names.is_empty() {
        return units.iter().map(|&unit| names[unit].clone()).collect();
    }
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{}-{}", first + 1, last + 1),
        _ => (run[0] + 1).to_string(),
    };
    units.chunk_by(|a, b| a + 1 == *b).map(run).collect()
}
