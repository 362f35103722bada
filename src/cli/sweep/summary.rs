//! A study as the terminal shows it.

use indexmap::IndexMap;

use crate::{
    cli::terminal::one_line,
    study::{PlotRow, RunNote, Study},
    wording::grouped,
};

/// The claims, or with none, the figures. The runs' notes follow.
pub(super) fn text(study: &Study) -> String {
    let mut lines = vec![study.title.clone()];
    lines.extend(study.caveats.iter().cloned());
    for claim in &study.claims {
        let (rule, interval) = (claim.by_rule, claim.by_interval);
        lines.extend([String::new(), format!("{}: {}", claim.id, claim.says)]);
        lines.push(format!("  By its rule: {rule}. By the 95 % interval: {interval}."));
        lines.extend(claim.paper.iter().map(|found| format!("  In the paper: {found}.")));
        lines.extend(claim.not_comparable.iter().map(|why| format!("  Not comparable: {why}")));
        for comparison in &claim.comparisons {
            let paper = comparison.paper.as_ref().map(|value| format!("; paper {value}"));
            let (what, ours) = (&comparison.what, &comparison.estimate.summary);
            lines.push(format!("    {what} = {ours}{}", paper.unwrap_or_default()));
        }
    }
    for figure in study.figures.iter().filter(|_| study.claims.is_empty()) {
        let width = figure.rows.iter().map(|row| row.label.chars().count()).max().unwrap_or(0);
        let metric = figure.metric.iter().map(|metric| format!(" ({metric})"));
        lines.extend([String::new(), figure.title.clone() + &String::from_iter(metric)]);
        let line = |row: &PlotRow| format!("  {:<width$}  {}", row.label, row.estimate.summary);
        lines.extend(figure.rows.iter().map(line));
    }

    let notes = notes(study);
    lines.extend(notes.first().map(|_| String::new()));
    lines.extend(notes);
    lines.iter().map(|line| one_line(line) + "\n").collect()
}

/// Notes that quote a figure differ from run to run. One stands for all that are worded like it.
fn notes(study: &Study) -> Vec<String> {
    let mut alike = IndexMap::<String, Vec<&RunNote>>::new();
    for own in &study.notes {
        let wording = own.note.text.chars().filter(|letter| letter.is_alphabetic());
        alike.entry(wording.collect()).or_default().push(own);
    }
    let line = |notes: &Vec<&RunNote>| match notes[1..].iter().map(|note| note.runs).sum() {
        0 => format!("Note: {}", notes[0]),
        others => format!(
            "Note: {} It is there with other numbers in {} more.",
            notes[0],
            grouped(others)
        ),
    };
    alike.values().map(line).collect()
}
