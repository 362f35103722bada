//! A finished run as a table for people.

use super::terminal::one_line;
use crate::experiment::{Line, Note, Report};

/// The experiment's own lines, then the text, the time and the notes.
pub(super) fn table(report: &Report, mut lines: Vec<Line>) -> String {
    if let Some(corpus) = &report.corpus {
        lines.push(Line { label: "Text".into(), text: corpus.to_string() });
    }
    let (places, notes): (Vec<_>, Vec<_>) =
        report.notes.iter().partition(|note| note.topic == Note::BACKEND);
    let places = String::from_iter(places.iter().map(|note| format!(" {}", note.text)));
    lines.push(Line { label: "Time".into(), text: format!("{:.2} s.{places}", report.seconds) });

    let width = lines.iter().map(|line| line.label.chars().count()).max().unwrap_or(0);
    let lines = lines
        .iter()
        .map(|Line { label, text }| one_line(&format!("{label:<width$}  {text}")) + "\n");
    lines.chain(notes.iter().map(|note| format!("\nNote: {}\n", one_line(&note.text)))).collect()
}
