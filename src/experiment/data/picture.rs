//! What the page draws of a series beside its figures.

use serde::Serialize;

use crate::{
    phi::{Lagged, Partition},
    table::Series,
};

const SHOWN_ROWS: usize = 300;

/// A series as the page draws it. The variables stand in the partition's order.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Picture {
    /// Of the variables.
    pub names: Vec<String>,
    /// Each variable's part.
    pub parts: Vec<usize>,
    /// Each variable's first values.
    pub traces: Vec<Vec<f64>>,
    /// The rows among those at which a stretch begins, after the first.
    pub breaks: Vec<usize>,
    /// For each variable's present, its correlation with each one's past.
    pub correlations: Vec<Vec<f64>>,
}

impl Picture {
    pub(super) fn new(series: &Series, lagged: &Lagged, partition: &Partition) -> Self {
        let (order, labels) = (partition.parts().concat(), partition.labels());
        let row = |row: usize| {
            let mut values = vec![0.0; order.len()];
            series.row(row, &mut values);
            values
        };
        let rows = Vec::from_iter((0..series.rows().min(SHOWN_ROWS)).map(row));
        let correlation = lagged.standardized();
        let with_pasts = |&present: &usize| {
            order.iter().map(|&past| correlation.across()[(past, present)]).collect()
        };
        let starts = series.stretches.iter().skip(1).map(|stretch| stretch.rows.start);
        Self {
            names: order.iter().map(|&v| series.names[v].clone()).collect(),
            parts: order.iter().map(|&v| labels[v]).collect(),
            traces: order.iter().map(|&v| rows.iter().map(|row| row[v]).collect()).collect(),
            breaks: starts.take_while(|&start| start < rows.len()).collect(),
            correlations: order.iter().map(with_pasts).collect(),
        }
    }
}
