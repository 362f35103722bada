//! CSV that a spreadsheet shows as it was written.

use serde_json::{Value, json};

use super::Report;
use crate::settings::text_of;

/// Rows of values, all of one length, as a file's contents.
pub(crate) fn write(rows: impl IntoIterator<Item = Vec<Value>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(field)).expect("the rows are of one length");
    }
    String::from_utf8(writer.into_inner().expect("memory takes any write")).expect("it was text")
}

fn field(value: &Value) -> String {
    let text = in_one_field(value);
    // A spreadsheet would run it as a formula.
    let is_formula = !value.is_number() && text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    if is_formula { format!("'{text}") } else { text }
}

/// Any value as one piece of text, from which it can be told again.
pub(crate) fn in_one_field(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Array(items) if !is_plain_list(items) => value.to_string(),
        _ => text_of(value),
    }
}

/// Whether `a,b` or `a,b;c,d` says all there is to a list. Any other is written as JSON.
fn is_plain_list(items: &[Value]) -> bool {
    let is_word = |item: &Value| item.as_str().is_some_and(|text| !text.contains([',', ';']));
    let is_list = |item: &Value| item.as_array().is_some_and(|inner| inner.iter().all(is_word));
    items.iter().all(is_word) || items.iter().all(is_list)
}

impl Report {
    /// One value a row: the settings, the metrics, each series point by point, why each missing
    /// number is missing, and the notes. A `pinned` run's rows follow, each kind marked as such.
    pub fn to_csv(&self, pinned: Option<&Self>) -> String {
        let header = ["kind", "name", "position", "value"].map(Value::from).to_vec();
        let pinned = pinned.into_iter().flat_map(|report| report.rows("pinned "));
        write([header].into_iter().chain(self.rows("")).chain(pinned))
    }

    fn rows(&self, mark: &str) -> Vec<Vec<Value>> {
        let mut rows = Vec::new();
        let mut add = |kind: &str, name: &str, position: Option<usize>, value: Value| {
            rows.push(vec![format!("{mark}{kind}").into(), name.into(), json!(position), value]);
        };
        for (kind, values) in [("setting", &self.settings), ("metric", &self.metrics)] {
            values.iter().for_each(|(name, value)| add(kind, name, None, value.clone()));
        }
        for (name, values) in &self.series {
            for (position, value) in (1..).zip(values.as_array().into_iter().flatten()) {
                add("series", name, Some(position), value.clone());
            }
        }
        for (name, figure) in self.figures.iter().filter(|(_, figure)| figure.number().is_none()) {
            add("reason", name, None, figure.value.to_string().into());
        }
        self.notes.iter().for_each(|note| add("note", &note.topic, None, note.text.clone().into()));
        rows
    }
}
