//! A study as the terminal shows it.

use crate::{
    cli::terminal::one_line,
    study::{DotRow, Study},
    wording::grouped,
};

/// Notes that quote a figure differ from run to run, and would bury the verdicts.
const MAX_NOTES: usize = 20;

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
        lines.extend([String::new(), figure.title.clone()]);
        let line = |row: &DotRow| format!("  {:<width$}  {}", row.label, row.estimate.summary);
        lines.extend(figure.rows.iter().map(line));
    }

    let mut notes = Vec::from_iter(&study.notes);
    notes.sort_by_key(|note| std::cmp::Reverse(note.runs));
    lines.extend(notes.first().map(|_| String::new()));
    lines.extend(notes.iter().take(MAX_NOTES).map(|note| format!("Note: {note}")));
    if notes.len() > MAX_NOTES {
        lines.push(format!("The report has {} more notes.", grouped(notes.len() - MAX_NOTES)));
    }
    lines.iter().map(|line| one_line(line) + "\n").collect()
}
