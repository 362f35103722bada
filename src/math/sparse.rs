//! A square matrix that keeps only its entries, and the graph that they make.

use std::ops::Range;

use petgraph::{algo::kosaraju_scc, graph::DiGraph, unionfind::UnionFind};
use serde::{Deserialize, Serialize};

use super::radius::any_spectral_radius;
use crate::Result;

/// Compressed rows. Entries in the same place add up.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sparse<T> {
    /// Where each row's entries begin, and where the last row's end.
    pub starts: Vec<u32>,
    pub columns: Vec<u32>,
    pub values: Vec<T>,
}

impl<T: Copy> Sparse<T> {
    /// From each row's columns and values.
    pub(crate) fn from_rows<R: IntoIterator<Item = (u32, T)>>(
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        let mut matrix = Self { starts: vec![0], columns: Vec::new(), values: Vec::new() };
        for row in rows {
            for (column, value) in row {
                matrix.columns.push(column);
                matrix.values.push(value);
            }
            matrix.starts.push(matrix.columns.len() as u32);
        }
        matrix
    }

    /// From rows, columns and values in any order.
    pub(crate) fn from_entries(
        size: usize,
        entries: impl IntoIterator<Item = (u32, u32, T)>,
    ) -> Self {
        let mut rows = vec![Vec::new(); size];
        entries
            .into_iter()
            .for_each(|(row, column, value)| rows[row as usize].push((column, value)));
        Self::from_rows(rows)
    }

    pub(crate) fn size(&self) -> usize {
        self.starts.len() - 1
    }

    /// Each row's columns and values.
    #[inline(always)]
    pub(crate) fn rows(&self) -> impl Iterator<Item = (&[u32], &[T])> {
        self.starts.windows(2).map(|ends| {
            let entries = ends[0] as usize..ends[1] as usize;
            (&self.columns[entries.clone()], &self.values[entries])
        })
    }

    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = (u32, T)> {
        let entries = self.starts[row] as usize..self.starts[row + 1] as usize;
        entries.map(|entry| (self.columns[entry], self.values[entry]))
    }

    /// Each entry's row, column and value.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (usize, usize, T)> {
        (0..self.size())
            .flat_map(|row| self.row(row).map(move |(column, value)| (row, column as usize, value)))
    }

    /// The square on the diagonal that these rows and columns make.
    pub(crate) fn block(&self, Range { start, end }: Range<usize>) -> Self {
        let inside = |&(column, _): &(u32, T)| (start..end).contains(&(column as usize));
        let shifted = |(column, value)| (column - start as u32, value);
        Self::from_rows((start..end).map(|row| self.row(row).filter(inside).map(shifted)))
    }

    pub(crate) fn map<U>(self, change: impl FnMut(T) -> U) -> Sparse<U> {
        let Self { starts, columns, values } = self;
        Sparse { starts, columns, values: values.into_iter().map(change).collect() }
    }
}

impl Sparse<f32> {
    /// For each row, a label that it shares with just those rows to which entries other than 0 join it.
    pub(crate) fn components(&self) -> Vec<usize> {
        let mut joined = UnionFind::new(self.size());
        for (row, column, _) in self.entries().filter(|entry| entry.2 != 0.0) {
            joined.union(row, column);
        }
        joined.into_labeling()
    }
}

impl Sparse<f64> {
    pub(crate) fn apply(&self, x: &[f64], y: &mut [f64]) {
        for (y, (columns, values)) in y.iter_mut().zip(self.rows()) {
            *y =
                columns.iter().zip(values).map(|(&column, value)| value * x[column as usize]).sum();
        }
    }

    /// The spectral radius, or `None` if the entries make no cycle. Only entries on cycles bear on
    /// it, and the chains that hang from those would mislead an eigenvalue solver.
    pub(crate) fn radius(&self) -> Result<Option<f64>> {
        let edges = self.entries().map(|(row, column, _)| (row as u32, column as u32));
        let components = kosaraju_scc(&DiGraph::<(), ()>::from_edges(edges));
        // Each row's component, and its place in that.
        let mut homes = vec![(usize::MAX, 0); self.size()];
        for (component, members) in components.iter().enumerate() {
            (0..).zip(members).for_each(|(place, row)| homes[row.index()] = (component, place));
        }
        let mut radius = None;
        for (component, members) in components.iter().enumerate() {
            let inside = |(column, value): (u32, f64)| {
                let (home, place) = homes[column as usize];
                (home == component).then_some((place, value))
            };
            let part =
                Self::from_rows(members.iter().map(|row| self.row(row.index()).filter_map(inside)));
            let own = match part.values.len() {
                0 => continue,
                // A single cycle: the geometric mean of its weights.
                count if count == part.size() => libm::exp(
                    part.values.iter().map(|value| libm::log(value.abs())).sum::<f64>()
                        / count as f64,
                ),
                _ => any_spectral_radius(part.size(), |x, y| part.apply(x, y))?,
            };
            radius = Some(own.max(radius.unwrap_or(0.0)));
        }
        Ok(radius)
    }
}

#[cfg(test)]
mod tests {
    use faer::Mat;

    use super::*;
    use crate::math::random::Stream;

    fn radius(size: usize, entry: impl Fn(usize, usize) -> f64) -> Option<f64> {
        let places = (0..size * size).map(|place| (place / size, place % size));
        let entries = places.map(|(row, column)| (row as u32, column as u32, entry(row, column)));
        Sparse::from_entries(size, entries.filter(|entry| entry.2 != 0.0)).radius().unwrap()
    }

    #[test]
    fn the_radius_is_found_where_solvers_struggle() {
        assert_eq!(radius(200, |row, column| f64::from(row > column)), None);
        // A long chain that hangs from a cycle of two.
        let chained = radius(300, |row, column| match (row, column) {
            (0, 1) => 0.125,
            _ => 2.0 * f64::from(row == column + 1),
        });
        assert!((chained.unwrap() - 0.5).abs() < 1e-12);

        // Every eigenvalue of an orthogonal matrix has the same modulus.
        let mut stream = Stream::new(0, "test");
        let orthogonal = Mat::from_fn(120, 120, |_, _| stream.normal()).qr().compute_Q();
        assert!(
            (radius(120, |row, column| 3.0 * orthogonal[(row, column)]).unwrap() - 3.0).abs()
                < 1e-9
        );

        // So have 50 of those of a ring of 50 layers. With two positive weights into each unit
        // that sum to 1, that modulus is 1.
        let layered = radius(100, |row, column| {
            let share = 0.1 + 0.8 * row as f64 / 100.0;
            f64::from(row / 2 == (column / 2 + 1) % 50)
                * if column % 2 == 0 { share } else { 1.0 - share }
        });
        assert!((layered.unwrap() - 1.0).abs() < 1e-4, "{layered:?}");
    }
}
