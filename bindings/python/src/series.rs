//! A report's long lists of numbers cross as bytes, since to spell them out and read them again can
//! take longer than the run did.

use bytemuck::cast_slice;
use serde_json::{Map, Value};

/// A series' name, its numbers as f64 with NaN for a missing one, and its shape.
pub type Packed = (String, Vec<u8>, Vec<usize>);

/// Takes out each list or matrix of real numbers, and leaves null in its place.
pub fn pack(series: &mut Map<String, Value>) -> Vec<Packed> {
    let packed = |(name, values): (&String, &mut Value)| {
        let (numbers, shape) = numbers_of(values.as_array()?)?;
        *values = Value::Null;
        Some((name.clone(), cast_slice(&numbers).to_vec(), shape))
    };
    series.iter_mut().filter_map(packed).collect()
}

/// A table's columns, by the names in its first row.
pub fn by_columns(mut rows: Vec<Vec<Value>>) -> Map<String, Value> {
    let Some((header, rows)) = rows.split_first_mut() else { return Map::new() };
    let column = |(place, name): (usize, &str)| {
        (name.into(), rows.iter_mut().map(|row| row[place].take()).collect())
    };
    header.iter().filter_map(Value::as_str).enumerate().map(column).collect()
}

fn numbers_of(items: &[Value]) -> Option<(Vec<f64>, Vec<usize>)> {
    let number = |cell: &Value| match cell {
        Value::Null => Some(f64::NAN),
        _ => cell.as_f64().filter(|_| cell.is_f64()),
    };
    let Some(width) = items.first()?.as_array().map(Vec::len) else {
        return Some((items.iter().map(number).collect::<Option<_>>()?, vec![items.len()]));
    };
    let rows = items.iter().map(|row| row.as_array().filter(|row| row.len() == width));
    let cells = rows.collect::<Option<Vec<_>>>()?.into_iter().flatten();
    Some((cells.map(number).collect::<Option<_>>()?, vec![items.len(), width]))
}
