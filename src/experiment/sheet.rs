//! Where an outcome is written down: once, for its report and for a reader alike.

use serde_json::Value as Json;

use super::Report;
use crate::{
    Measured,
    corpus::CorpusSummary,
    figure::{Figure, Note, Unit, Value},
};

/// One line of a result as a person reads it.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    /// What it is about. Spaces at its start put it under the line before.
    pub label: String,
    /// What was found.
    pub text: String,
}

/// A [`Report`] and its [`Line`]s in the making. A figure's caveats always become the report's notes.
#[derive(Debug)]
pub struct Sheet {
    report: Report,
    lines: Vec<Line>,
    /// What names begin with, and whose figures they are.
    section: Option<(String, String)>,
}

impl Sheet {
    pub(super) fn new(report: Report) -> Self {
        Self { report, lines: Vec::new(), section: None }
    }

    pub(super) fn finish(self) -> (Report, Vec<Line>) {
        (self.report, self.lines)
    }

    /// Records a figure, and gives it a line.
    pub fn show(&mut self, name: &str, figure: &Figure) {
        self.record(name, figure);
        self.line(&figure.label, figure.to_string());
    }

    /// Records a figure.
    pub fn record(&mut self, name: &str, figure: &Figure) {
        self.fact(name, figure.number());
        self.keep(self.named(name), figure.clone());
    }

    /// Records, as a metric of its own, why a figure has no number. One that has a number gets none.
    pub fn status(&mut self, name: &str, figure: &Figure) {
        if figure.number().is_none() {
            self.fact(name, figure.value.to_string());
        }
    }

    /// Records something that is known exactly, such as a count or a list of names.
    pub fn fact(&mut self, name: &str, value: impl Into<Json>) {
        self.report.metrics.insert(self.named(name), value.into());
    }

    /// Records a finding that is put in words, or else the reason that there is none.
    pub fn word(&mut self, name: &str, label: &str, word: Measured<&str>) {
        match word {
            Ok(word) => self.fact(name, word),
            Err(why) => self.record(name, &Figure::new(label, Unit::None, Value::Undefined(why))),
        }
    }

    /// Records a list of plain values. A missing one is null, with no reason kept.
    pub fn series(&mut self, name: &str, values: impl IntoIterator<Item = impl Into<Json>>) {
        self.report.series.insert(self.named(name), values.into_iter().collect());
    }

    /// Records a list of figures. Those that are more than a number are kept in full too.
    pub fn figures(&mut self, name: &str, figures: impl IntoIterator<Item = Figure>) {
        let mut numbers = Vec::new();
        for figure in figures {
            numbers.push(figure.number());
            if !matches!(figure, Figure { value: Value::Number { .. }, interval: None, ref caveats, .. } if caveats.is_empty())
            {
                let figure = Figure { is_headline: false, ..figure };
                self.keep(format!("{}[{}]", self.named(name), numbers.len()), figure);
            }
        }
        self.series(name, numbers);
    }

    /// Adds a line that only people are shown.
    pub fn line(&mut self, label: &str, text: impl Into<String>) {
        let indent = if self.section.is_some() { "  " } else { "" };
        self.lines.push(Line { label: format!("{indent}{label}"), text: text.into() });
    }

    /// Adds a note, unless the same is there.
    pub fn note(&mut self, note: Note) {
        if !self.report.notes.contains(&note) {
            self.report.notes.push(note);
        }
    }

    /// Whatever `write` records is of `owner`, and has a name that begins with `prefix`.
    pub fn section(&mut self, prefix: &str, owner: &str, write: impl FnOnce(&mut Self)) {
        self.section = Some((prefix.into(), owner.into()));
        write(self);
        self.section = None;
    }

    /// Replaces a setting by the value that was really used.
    pub fn setting(&mut self, name: &str, value: impl Into<Json>) {
        self.report.settings.insert(name.into(), value.into());
    }

    /// Says where the run was computed, and why there.
    pub fn backend(&mut self, is_gpu: bool, reason: &str) {
        self.report.backend = if is_gpu { "gpu" } else { "cpu" }.into();
        self.note(Note::new(Note::BACKEND, reason));
    }

    pub(super) fn corpus(&mut self, summary: CorpusSummary) {
        self.report.corpus = Some(summary);
    }

    fn named(&self, name: &str) -> String {
        self.section.as_ref().map_or(name.into(), |(prefix, _)| format!("{prefix}{name}"))
    }

    fn keep(&mut self, name: String, mut figure: Figure) {
        if let Some((_, owner)) = self.section.as_ref().filter(|(prefix, _)| !prefix.is_empty()) {
            figure.label = format!("{} ({owner})", figure.label);
            figure
                .caveats
                .iter_mut()
                .for_each(|note| note.text = format!("{owner}: {}", note.text));
        }
        figure.caveats.iter().for_each(|note| self.note(note.clone()));
        self.report.figures.insert(name, figure);
    }
}
