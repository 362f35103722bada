//! Runs as a [`Report`].

use super::{
    Band, Tally,
    tally::{of_cell, outcome},
};
use crate::{
    agent::{Run, median::Median},
    experiment::Report,
    settings::{AgentSettings, Cell, CellChoice},
};

/// What the names of a cell's metrics and series begin with: nothing, unless several cells race.
pub fn prefix(choice: CellChoice, cell: Cell) -> String {
    if choice == CellChoice::All { format!("{cell}_").replace('-', "_") } else { String::new() }
}

/// Over several seeds a metric is their median, and a curve their median with its quartiles.
pub(super) fn report(settings: &AgentSettings, runs: &[Run], tallies: &[Tally]) -> Report {
    let mut report = Report::new(settings);
    report.note("backend", "A network this small has nothing to gain from a GPU.");
    for tally in tallies {
        let (runs, prefix) = (of_cell(runs, tally.cell), prefix(settings.cell, tally.cell));
        let mut part = Report::new(settings);
        write_figures(&mut part, tally);
        match runs[..] {
            [run] => write_run(&mut part, run),
            _ => write_seeds(&mut part, settings, &runs, tally),
        }
        report.absorb(&prefix, Report { notes: tally.notes.clone(), ..part });
    }
    report
}

fn write_figures(report: &mut Report, tally: &Tally) {
    let has_phi = tally.has_phi;
    let figures = [
        ("return_before_damage", tally.before),
        ("return_after_damage", tally.after),
        ("return_final", tally.last),
        ("repair_episodes", tally.episodes),
        ("repair_steps", tally.steps),
    ];
    let of_phi = [("auto_phi_mean", tally.phi), ("auto_phi_peak", tally.peak_phi)];
    for (name, Median { value, low, high }) in
        figures.into_iter().chain(of_phi.into_iter().filter(|_| has_phi))
    {
        report.metric(name, value);
        if tally.seeds > 1 {
            report.metric(&format!("{name}_low"), low);
            report.metric(&format!("{name}_high"), high);
        }
    }
    report.metric("repair_status", tally.status);
    if let Some(reason) = &tally.reason {
        report.metric("repair_reason", reason);
    }
    report.metric("parameters", tally.parameters);

    let curves = [("return", &tally.returns)]
        .into_iter()
        .chain(has_phi.then_some(("auto_phi", &tally.phis)));
    for (name, Band { low, median, high }) in curves {
        report.series(name, median);
        if tally.seeds > 1 {
            report.series(&format!("{name}_low"), low);
            report.series(&format!("{name}_high"), high);
        }
    }
}

fn write_run(report: &mut Report, run: &Run) {
    if let Some(step) = run.diverged_at {
        report.metric("diverged_at_step", step);
    }
    report.series("entropy", Vec::from_iter(run.episodes.iter().map(|episode| episode.entropy)));
    report.series("steps", Vec::from_iter(run.episodes.iter().map(|episode| episode.steps)));
    let repairs: Vec<_> = run.repairs().collect();
    report.series("damage_episodes", Vec::from_iter(repairs.iter().map(|r| r.damage.episodes)));
    report.series("damage_repair_episodes", Vec::from_iter(repairs.iter().map(|r| r.episodes)));
    report.series("damage_repair_status", Vec::from_iter(repairs.iter().map(|r| r.status)));
}

fn write_seeds(report: &mut Report, settings: &AgentSettings, runs: &[&Run], tally: &Tally) {
    report.metric("seeds_recovered", tally.recovered);
    report.metric("seeds_not_recovered", tally.not_recovered);
    report.metric("seeds_undefined", tally.undefined);
    report.metric("seeds_diverged", runs.iter().filter_map(|run| run.diverged_at).count());

    report.series("seed", Vec::from_iter(runs.iter().map(|run| run.seed)));
    let mut column = |name: &str, figure: fn(&Run) -> Option<f64>| {
        report.series(&format!("seed_{name}"), Vec::from_iter(runs.iter().map(|run| figure(run))));
    };
    column("return_before_damage", |run| run.repairs().next()?.before);
    column("return_after_damage", |run| run.repairs().next()?.after);
    column("return_final", Run::final_return);
    column("repair_episodes", |run| run.repairs().next()?.episodes.map(f64::from));
    column("repair_steps", |run| run.repairs().next()?.steps.map(f64::from));
    if tally.phi.value.is_some() {
        column("auto_phi_mean", Run::mean_phi);
    }
    let statuses = runs.iter().map(|run| outcome(settings, run).0);
    report.series("seed_repair_status", Vec::from_iter(statuses));
}
