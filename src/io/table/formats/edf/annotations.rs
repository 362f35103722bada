//! The annotations of EDF+ and BDF+. Those that last are conditions, and the others are events.

use std::{collections::BTreeSet, ops::Range};

use super::header::number;
use crate::{
    io::table::{
        column::{Column, Run},
        frame::Frame,
    },
    wording::grouped,
};

const DURATION_FOLLOWS: u8 = 0x15;
const TEXT_FOLLOWS: u8 = 0x14;

pub(super) struct Annotations {
    record_seconds: f64,
    record_rows: usize,
    /// When each record begins.
    starts: Vec<f64>,
    /// Whether the present record has yet to say when it begins.
    awaits_start: bool,
    /// Each with its span in seconds.
    texts: Vec<(Range<f64>, Vec<u8>)>,
}

impl Annotations {
    pub(super) fn new(record_seconds: f64, record_rows: usize) -> Self {
        Self {
            record_seconds,
            record_rows,
            starts: Vec::new(),
            awaits_start: false,
            texts: Vec::new(),
        }
    }

    pub(super) fn begin_record(&mut self) {
        self.starts.push(self.starts.last().map_or(0.0, |last| last + self.record_seconds));
        self.awaits_start = true;
    }

    /// A record's lists, each of an onset, perhaps a duration, and texts.
    pub(super) fn read(&mut self, bytes: &[u8]) {
        for list in bytes.split(|&byte| byte == 0).filter(|list| !list.is_empty()) {
            let mut parts = list.split(|&byte| byte == TEXT_FOLLOWS).peekable();
            let mut times = parts
                .next()
                .unwrap_or_default()
                .split(|&byte| byte == DURATION_FOLLOWS)
                .map(number);
            let Some(onset) = times.next().flatten() else { continue };
            let span = onset..onset + times.next().flatten().unwrap_or(0.0);
            if std::mem::take(&mut self.awaits_start)
                && parts.peek().is_some_and(|text| text.is_empty())
            {
                self.starts.pop();
                self.starts.push(onset);
            }
            let texts = parts.map(<[u8]>::trim_ascii).filter(|text| !text.is_empty());
            self.texts.extend(texts.map(|text| (span.clone(), text.into())));
        }
    }

    pub(super) fn add_to(self, frame: &mut Frame) {
        let (rows, step) =
            (self.starts.len() * self.record_rows, self.record_seconds / self.record_rows as f64);
        // Starts are rounded in the file, so a pause shorter than a sample is none.
        let is_paused = |&record: &usize| {
            (self.starts[record] - self.starts[record - 1] - self.record_seconds).abs() > step
        };
        frame.breaks = (1..self.starts.len())
            .filter(is_paused)
            .map(|record| record * self.record_rows)
            .collect();
        if !frame.breaks.is_empty() {
            frame.notes.push(format!(
                "Pauses in the recording, taken as breaks: {}.",
                grouped(frame.breaks.len())
            ));
        }

        let mut spans = Vec::from_iter(
            self.texts
                .iter()
                .map(|(span, text)| (self.row(span.start)..self.row(span.end), &**text)),
        );
        spans.sort_by_key(|(rows, _)| rows.start);
        let (lasting, events): (Vec<_>, Vec<_>) =
            spans.into_iter().partition(|(rows, _)| rows.len() > 1);
        // MNE marks what is not to be used so, and the padding that fills its last record.
        let is_bad =
            |text: &[u8]| text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(b"bad"));
        let (bad, lasting): (Vec<_>, Vec<_>) =
            lasting.into_iter().partition(|(_, text)| is_bad(text));
        for (span, _) in bad {
            let covered = frame.omitted.last().map_or(0, |last| last.end);
            frame.omitted.extend((span.end > covered).then(|| span.start.max(covered)..span.end));
        }
        if !frame.omitted.is_empty() {
            let count = grouped(frame.omitted.iter().map(Range::len).sum());
            frame.notes.push(format!(
                "Samples left out because their annotation begins with \"bad\": {count}."
            ));
        }

        if !lasting.is_empty() {
            frame.condition = Some(frame.columns.len());
            frame.add("Annotations", Column::of_labels(runs(&lasting, b"unannotated", rows), rows));
        }
        if !events.is_empty() {
            let until_the_next =
                Vec::from_iter(events.iter().map(|(span, text)| (span.start..rows, *text)));
            frame.add(
                "Events",
                Column::of_labels(runs(&until_the_next, b"before any event", rows), rows),
            );
        }
    }

    /// The row that is nearest to a time.
    fn row(&self, time: f64) -> usize {
        let record = self.starts.partition_point(|&start| start <= time).saturating_sub(1);
        let share = ((time - self.starts[record]) / self.record_seconds).clamp(0.0, 1.0);
        record * self.record_rows + (share * self.record_rows as f64).round() as usize
    }
}

/// Where `spans` overlap, the one that began last holds. They are in order.
fn runs(spans: &[(Range<usize>, &[u8])], otherwise: &[u8], rows: usize) -> Vec<Run> {
    let edges = spans
        .iter()
        .enumerate()
        .flat_map(|(place, (span, _))| [(span.start, place), (span.end, place)]);
    let mut edges = Vec::from_iter(edges.filter(|(row, _)| *row < rows));
    edges.sort_unstable();
    let (mut runs, mut open) = (Vec::new(), BTreeSet::new());
    Run::extend(&mut runs, 0, otherwise);
    for (row, place) in edges {
        if !open.remove(&place) {
            open.insert(place);
        }
        Run::extend(&mut runs, row, open.last().map_or(otherwise, |&place| spans[place].1));
    }
    runs
}
