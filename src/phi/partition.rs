//! A division of a system's variables into parts.

/// Each variable is in exactly one part, and no part is empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Partition(Vec<Vec<usize>>);

impl Partition {
    /// From each variable's label. Parts stand in the order of their first variables.
    pub fn by_label<T: PartialEq>(labels: impl IntoIterator<Item = T>) -> Self {
        let (mut seen, mut parts) = (Vec::new(), Vec::<Vec<usize>>::new());
        for (variable, label) in labels.into_iter().enumerate() {
            match seen.iter().position(|other| *other == label) {
                Some(part) => parts[part].push(variable),
                None => {
                    seen.push(label);
                    parts.push(vec![variable]);
                }
            }
        }
        Self(parts)
    }

    /// The first half of the variables, rounded down, and the rest.
    pub fn halves(variables: usize) -> Self {
        Self::by_label((0..variables).map(|variable| variable < variables / 2))
    }

    /// How many variables it divides.
    pub fn variables(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// Each part's variables.
    pub fn parts(&self) -> &[Vec<usize>] {
        &self.0
    }

    /// Each variable's part.
    pub fn labels(&self) -> Vec<usize> {
        let mut labels = vec![0; self.variables()];
        for (label, part) in self.0.iter().enumerate() {
            part.iter().for_each(|&variable| labels[variable] = label);
        }
        labels
    }

    /// How many pairs of variables it puts in different parts.
    pub(crate) fn pairs(&self) -> usize {
        (self.variables().pow(2) - self.0.iter().map(|part| part.len().pow(2)).sum::<usize>()) / 2
    }

    /// How many variables the smallest part has. A normalized Φ is divided by this, and not by that
    /// part's entropy, which depends on the data's units and may be negative.
    pub fn min_size(&self) -> usize {
        self.0.iter().map(Vec::len).min().unwrap_or(0)
    }
}
