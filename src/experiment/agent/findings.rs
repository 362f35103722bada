//! All that can be said of some runs, finished or not.

use super::{Band, Claim, Tally, claims::claims, seed::Seed};
use crate::{
    Undefined,
    agent::Run,
    experiment::{Outcome, Sheet},
    figure::{Figure, Unit},
    math::statistics::binned,
    settings::{AgentSettings, Cell},
    wording::grouped,
};

/// A curve is drawn in at most this many characters.
const CURVE_WIDTH: usize = 50;

/// All that can be said of some runs, finished or not.
#[derive(Debug, Clone, PartialEq)]
pub struct Findings {
    /// One for each of the settings' cells that has a run.
    pub tallies: Vec<Tally>,
    /// The paper's figures beside these.
    pub claims: Vec<Claim>,
    /// The records that they are made from.
    pub runs: Vec<Run>,
    settings: AgentSettings,
}

impl Findings {
    /// Of runs that were made with these settings.
    pub fn new(settings: &AgentSettings, runs: Vec<Run>) -> Self {
        let groups =
            settings.cells().iter().map(|&cell| of_cell(&runs, cell)).filter(|own| !own.is_empty());
        let tallies = Vec::from_iter(groups.map(|own| Tally::new(settings, &own)));
        Self { claims: claims(settings, &tallies), tallies, runs, settings: settings.clone() }
    }
}

fn of_cell(runs: &[Run], cell: Cell) -> Vec<&Run> {
    runs.iter().filter(|run| run.cell == cell).collect()
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        for tally in &self.tallies {
            let is_race = self.settings.cells().len() > 1;
            let prefix = if is_race { tally.cell.prefix() } else { String::new() };
            sheet.line(tally.label, format!("{} parameters", grouped(tally.parameters)));
            sheet.section(&prefix, tally.label, |sheet| {
                describe_figures(tally, sheet);
                match &of_cell(&self.runs, tally.cell)[..] {
                    [run] => describe_run(run, tally, sheet),
                    runs => self.describe_seeds(runs, tally, sheet),
                }
            });
            tally.notes.iter().for_each(|note| sheet.note(note.clone()));
        }
        if let Some(last) = self.settings.all_seeds().skip(1).last() {
            let intervals = match self.settings.seeds {
                ..6 => "intervals need 6 seeds",
                _ => "in brackets, their 95 % intervals",
            };
            sheet.line("Seeds", format!("{} to {last}: medians; {intervals}", self.settings.seed));
        }
    }
}

fn describe_figures(tally: &Tally, sheet: &mut Sheet) {
    sheet.line("Return by episode", bars(&tally.returns.median));
    let of_return = [
        ("return_before_damage", &tally.before),
        ("return_after_damage", &tally.after),
        ("return_final", &tally.last),
        ("repair_episodes", &tally.episodes),
        ("repair_steps", &tally.steps),
    ];
    let of_phi = [("auto_phi_mean", &tally.phi), ("auto_phi_peak", &tally.peak_phi)];
    for (name, figure) in of_return.into_iter().chain(of_phi.into_iter().filter(|_| tally.has_phi))
    {
        sheet.record(name, figure);
        // The latency's first line gives the reason for every missing number.
        if figure.number().is_some() || figure.unit == Unit::Episodes {
            let label = if figure.unit == Unit::Steps { "  in steps" } else { &figure.label };
            sheet.line(label, figure.to_string());
        }
        if tally.seeds > 1 {
            let [low, high] = figure
                .ends(Some(&Undefined::new("an interval needs six seeds that have the figure")));
            sheet.record(&format!("{name}_low"), &low);
            sheet.record(&format!("{name}_high"), &high);
        }
    }
    sheet.fact("repair_status", tally.status.to_string());
    tally.reason.iter().for_each(|reason| sheet.fact("repair_reason", &**reason));
    sheet.fact("parameters", tally.parameters);

    let curves = [("return", &tally.returns)]
        .into_iter()
        .chain(tally.has_phi.then_some(("auto_phi", &tally.phis)));
    for (name, Band { low, median, high }) in curves {
        sheet.series(name, median.iter().copied());
        if tally.seeds > 1 {
            sheet.series(&format!("{name}_low"), low.iter().copied());
            sheet.series(&format!("{name}_high"), high.iter().copied());
        }
    }
}

fn describe_run(run: &Run, Tally { repairs, .. }: &Tally, sheet: &mut Sheet) {
    run.diverged_at.iter().for_each(|&step| sheet.fact("diverged_at_step", step));
    if let Some(rise) = run.phi_rise() {
        sheet.record(
            "auto_phi_rise",
            &Figure::new("Rise of Auto-Φ after the damage", Unit::Share, rise),
        );
    }
    sheet.series("entropy", run.episodes.iter().map(|episode| episode.entropy));
    sheet.series("steps", run.episodes.iter().map(|episode| episode.steps));
    sheet.series("damage_episodes", repairs.iter().map(|repair| repair.damage.episodes));
    sheet.figures("damage_repair_episodes", repairs.iter().map(|repair| repair.episodes.clone()));
    sheet.series("damage_repair_status", repairs.iter().map(|repair| repair.status.to_string()));
}

impl Findings {
    fn describe_seeds(&self, runs: &[&Run], tally: &Tally, sheet: &mut Sheet) {
        let Tally { recovered, not_recovered, cut_short, undefined, .. } = *tally;
        sheet.fact("seeds_recovered", recovered);
        sheet.fact("seeds_not_recovered", not_recovered);
        sheet.fact("seeds_cut_short", cut_short);
        sheet.fact("seeds_undefined", undefined);
        sheet.fact("seeds_diverged", runs.iter().filter_map(|run| run.diverged_at).count());
        let cut_short =
            if cut_short > 0 { format!(", {cut_short} cut short") } else { String::new() };
        sheet.line("Outcomes", format!("{recovered} recovered, {not_recovered} not recovered{cut_short}, {undefined} undefined"));

        let seeds = Vec::from_iter(runs.iter().map(|run| Seed::of(&self.settings, run)));
        sheet.series("seed", runs.iter().map(|run| run.seed));
        sheet.series("seed_repair_status", seeds.iter().map(|seed| seed.status.to_string()));
        let mut column = |name: &str, of: fn(&Seed) -> &Figure| {
            sheet.figures(&format!("seed_{name}"), seeds.iter().map(of).cloned());
        };
        column("return_before_damage", |seed| &seed.before);
        column("return_after_damage", |seed| &seed.after);
        column("return_final", |seed| &seed.last);
        column("repair_episodes", |seed| &seed.episodes);
        column("repair_steps", |seed| &seed.steps);
        if tally.has_phi {
            column("auto_phi_mean", |seed| &seed.phi);
        }
    }
}

/// The return from −0.2 to 1, as bars.
fn bars(returns: &[f64]) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let means = binned(returns, CURVE_WIDTH);
    means.map(|mean| BARS[((mean + 0.2) / 1.2 * BARS.len() as f64) as usize]).collect()
}
