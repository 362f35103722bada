//! A study as a tidy table: a row for each run, and a column for each setting and metric.

use std::io::{self, Write};

use serde_json::{Map, Value};

use crate::{
    settings::{Link, text_of},
    study::Study,
};

pub fn write(study: &Study, file: &mut dyn Write) -> io::Result<()> {
    let mut rows: Vec<Map<String, Value>> = Vec::new();
    for cell in &study.cells {
        let Link { command, pairs, .. } = Link::parse(&cell.link);
        for run in 0..cell.seeds.len().max(1) {
            let mut row = Map::new();
            row.insert("name".into(), cell.name.clone().into());
            row.insert("command".into(), command.clone().into());
            row.insert("seed".into(), cell.seeds.get(run).copied().into());
            row.extend(pairs.iter().map(|(name, text)| (name.clone(), text.clone().into())));
            // A metric may have a setting's name, and then holds the value that was chosen.
            row.extend(cell.metrics.iter().map(|(name, runs)| (name.clone(), runs[run].clone())));
            rows.push(row);
        }
    }
    let columns: Map<_, _> =
        rows.iter().flat_map(Map::keys).map(|name| (name.clone(), Value::Null)).collect();

    let mut writer = csv::Writer::from_writer(file);
    writer.write_record(columns.keys())?;
    for row in &rows {
        writer.write_record(columns.keys().map(|name| field(row.get(name))))?;
    }
    writer.flush()
}

fn field(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        // A spreadsheet would run it as a formula.
        Some(Value::String(text)) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => {
            format!("'{text}")
        }
        Some(value) => text_of(value),
    }
}
