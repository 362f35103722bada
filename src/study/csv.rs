//! A study as a tidy table: a row for each run, and a column for each setting and metric.

use serde_json::{Map, Value};

use super::Study;
use crate::{experiment::csv, settings::Link};

impl Study {
    /// How its CSV begins.
    pub const CSV_START: &str = "name,command,seed,";

    /// A row for each run, with its settings, its metrics, its conditions' figures and its notes.
    pub fn to_csv(&self) -> String {
        let mut rows: Vec<(Map<String, Value>, String)> = Vec::new();
        for cell in &self.cells {
            let Link { command, pairs, .. } = Link::parse(&cell.link);
            for run in 0..cell.seeds.len().max(1) {
                let mut row = Map::new();
                row.insert("name".into(), cell.name.clone().into());
                row.insert("command".into(), command.clone().into());
                row.insert("seed".into(), cell.seeds.get(run).copied().into());
                row.extend(pairs.iter().map(|(name, text)| (name.clone(), text.clone().into())));
                // A metric may have a setting's name, and then holds the value that was chosen.
                row.extend(
                    cell.metrics.iter().map(|(name, runs)| (name.clone(), runs[run].clone())),
                );
                for (condition, figures) in cell.conditions.get(run).into_iter().flatten() {
                    row.extend(
                        figures
                            .iter()
                            .map(|(name, value)| (format!("{name}[{condition}]"), value.clone())),
                    );
                }
                let notes = cell
                    .notes
                    .get(run)
                    .into_iter()
                    .flatten()
                    .filter_map(|&place| self.notes.get(place));
                rows.push((row, Vec::from_iter(notes.map(|own| &*own.note.text)).join(" ")));
            }
        }
        let names = rows.iter().flat_map(|(row, _)| row.keys());
        let columns = Map::from_iter(names.map(|name| (name.clone(), name.clone().into())));
        let header = columns.values().cloned().chain(["notes".into()]).collect();
        let filled = rows.into_iter().map(|(mut row, notes)| {
            let values =
                columns.keys().map(|name| row.get_mut(name).map(Value::take).unwrap_or_default());
            values.chain([notes.into()]).collect()
        });
        csv::write([header].into_iter().chain(filled))
    }
}
