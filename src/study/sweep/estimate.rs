//! Means and medians over seeds, with intervals that leave no seed out.

use super::column::{Column, Range};
use crate::{
    math::statistics::{Sorted, mean, mean_interval},
    study::{Estimate, Gap, GapKind},
};

pub(super) const UNBOUNDED: Range = [f64::NEG_INFINITY, f64::INFINITY];

/// What stands for a column's seeds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Statistic {
    /// With Student's interval. One seed with no number leaves it with none.
    Mean,
    /// Of the defined values, with the sign test's interval. Each end of that takes the undefined
    /// values to lie beyond it.
    Median,
}

impl Statistic {
    /// The least and the most that it could be, whatever the undefined values were.
    pub(super) fn range(self, column: &Column) -> Range {
        [0, 1].map(|end| {
            let values = column.values().map(|value| value[end]);
            match self {
                Self::Mean => mean(values),
                Self::Median => ranked(values, end).map(|sorted| sorted.median()),
            }
            .unwrap_or(f64::NAN)
        })
    }

    /// The 95 % interval, or NaN if there is none.
    pub(super) fn interval(self, column: &Column) -> Range {
        if !column.is_redrawn {
            return column.samples[0].doubt;
        }
        let ends = [0, 1].map(|end| {
            let values = column.samples.iter().map(|sample| sample.doubt[end]);
            let interval = match self {
                Self::Mean => mean_interval(&Vec::from_iter(values)),
                Self::Median => ranked(values, end).and_then(|sorted| sorted.median_interval()),
            };
            interval.map_or(f64::NAN, |interval| interval[end])
        });
        if ends.iter().any(|end| end.is_nan()) { [f64::NAN; 2] } else { ends }
    }

    pub(super) fn estimate(self, column: &Column) -> Estimate {
        let (centre, [low, high]) = (self.centre(column), self.interval(column));
        let count = |is: fn(Range) -> bool, word: &str| {
            let count = column.values().filter(|&value| is(value)).count();
            (count > 0).then(|| format!("{count} {word}"))
        };
        let odd = [
            count(|[low, high]| low == high && low.is_infinite(), "infinite"),
            count(|[low, high]| low < high, "only bounded"),
            count(|[low, _]| low.is_nan(), "undefined"),
        ];
        let odd = Vec::from_iter(odd.into_iter().flatten());
        let mut summary = in_words(centre);
        if low < high || column.is_redrawn && low == high {
            summary += &format!(" ({} to {})", shown(low), shown(high));
        }
        if !column.is_redrawn && !column.seeds.is_empty() {
            summary += match low.is_nan() {
                true => ", with no interval: the seeds all measure the same data",
                false => ", with its own interval: the seeds all measure the same data",
            };
        } else if column.samples.len() > 1 {
            summary += &format!(", {} of {}", self.name(), column.samples.len());
            summary.extend(odd.iter().map(|count| format!(", {count}")));
        }
        let by_seed = column
            .seeds
            .iter()
            .zip(column.values())
            .map(|(seed, value)| format!("{seed}: {}", in_words(value)));
        let number = |[low, high]: Range| (low == high && low.is_finite()).then_some(low);
        Estimate {
            seeds: column.seeds.clone(),
            values: column.values().map(number).collect(),
            centre: number(centre),
            low: number([low; 2]),
            high: number([high; 2]),
            summary,
            by_seed: Vec::from_iter(by_seed).join(", "),
            unplotted: odd.join(", "),
        }
    }

    /// Why the estimate's centre is not a number, if it is not.
    pub(super) fn gap(self, column: &Column) -> Option<Gap> {
        let centre @ [low, high] = self.centre(column);
        let kind = match centre {
            _ if low == high && low.is_finite() => return None,
            _ if low.is_nan() && !column.is_whole => GapKind::NoResult,
            _ if low.is_nan() || high.is_nan() || centre == UNBOUNDED => GapKind::Undefined,
            [f64::INFINITY, _] => GapKind::Infinite,
            [f64::NEG_INFINITY, _] => GapKind::Below,
            _ => GapKind::Above,
        };
        let is_bound = [GapKind::Above, GapKind::Below].contains(&kind);
        Some(Gap { kind, words: if is_bound { in_words(centre) } else { kind.words().into() } })
    }

    /// What it is of some columns, for a plot's key.
    pub(super) fn in_words(self, columns: &[Column]) -> String {
        let counts =
            || columns.iter().map(|column| column.samples.len()).filter(|&count| count > 1);
        let seeds = match counts().min().zip(counts().max()) {
            None => return "one run".into(),
            Some((least, most)) if least == most => least.to_string(),
            Some((least, most)) => format!("{least} to {most}"),
        };
        let data =
            if columns.iter().any(|column| column.is_redrawn) { "" } else { " on the same data" };
        format!("{} of {seeds} seeds{data}", self.name())
    }

    fn name(self) -> &'static str {
        if self == Self::Mean { "mean" } else { "median" }
    }

    fn centre(self, column: &Column) -> Range {
        let defined = |end: usize| {
            column.values().map(move |value| value[end]).filter(|value| !value.is_nan())
        };
        match self {
            Self::Mean => self.range(column),
            Self::Median => [0, 1]
                .map(|end| Sorted::new(defined(end)).map_or(f64::NAN, |sorted| sorted.median())),
        }
    }
}

/// With the undefined values beyond all others, at the lower or the upper `end`.
fn ranked(values: impl Iterator<Item = f64>, end: usize) -> Option<Sorted> {
    Sorted::new(values.map(|value| if value.is_nan() { UNBOUNDED[end] } else { value }))
}

fn in_words(range: Range) -> String {
    match range {
        [low, high] if low.is_nan() || high.is_nan() || range == UNBOUNDED => shown(f64::NAN),
        [low, high] if low == high => shown(low),
        [low, f64::INFINITY] => format!("{} or more", shown(low)),
        [f64::NEG_INFINITY, high] => format!("under {}", shown(high)),
        [low, high] => format!("from {} to {}", shown(low), shown(high)),
    }
}

/// Four decimals, which bpc needs, or fewer for a larger number.
fn shown(value: f64) -> String {
    let size = value.abs();
    let digits = match size {
        _ if value.is_nan() => return "undefined".into(),
        f64::INFINITY => "∞".into(),
        _ if size.fract() == 0.0 || size >= 1000.0 => format!("{size:.0}"),
        10.0.. => format!("{size:.2}"),
        0.0005.. => format!("{size:.4}"),
        _ => format!("{size:.1e}"),
    };
    if value < 0.0 { format!("−{digits}") } else { digits }
}

#[cfg(test)]
mod tests {
    use super::{
        Statistic::{Mean, Median},
        *,
    };
    use crate::study::sweep::column::{Operation, Sample};

    const NEVER: f64 = f64::INFINITY;

    fn of_ranges(values: impl IntoIterator<Item = Range>) -> Column {
        let samples =
            Vec::from_iter(values.into_iter().map(|value| Sample { value, doubt: value }));
        let (name, words, seeds) =
            (String::new(), String::new(), (0..samples.len() as u32).collect());
        Column { name, words, seeds, samples, is_redrawn: true, is_whole: true }
    }

    fn column(values: &[f64]) -> Column {
        of_ranges(values.iter().map(|&value| [value; 2]))
    }

    #[test]
    fn a_mean_is_said_with_its_interval() {
        let gains = column(&[1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]);
        assert_eq!(Mean.estimate(&gains).summary, "1.5800 (0.7001 to 2.4599), mean of 10");
        assert_eq!(Mean.estimate(&column(&[-3.0])).summary, "−3");
    }

    #[test]
    fn no_seed_is_dropped() {
        let mixed = column(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, NEVER, f64::NAN]);
        assert_eq!(
            Median.estimate(&mixed).summary,
            "5 (1 to ∞), median of 10, 1 infinite, 1 undefined"
        );
        assert_eq!(Median.range(&mixed), [4.5, 5.5]);
        assert_eq!(Mean.estimate(&mixed).centre, None);
        assert_eq!(Median.interval(&column(&[NEVER; 6]))[0], NEVER);
    }

    #[test]
    fn a_bound_ranks_where_it_lies_and_passes_for_no_number() {
        let [deep, shallow] = [[20.0, NEVER], [7.0; 2]];
        let mostly_deep = of_ranges([deep, shallow, deep]);
        assert_eq!(
            Median.estimate(&mostly_deep).summary,
            "20 or more, median of 3, 2 only bounded"
        );
        assert_eq!(Median.range(&of_ranges([deep, shallow, shallow])), shallow);
        let lead = mostly_deep.join(Operation::Minus, &column(&[2.0; 3])).unwrap();
        assert_eq!(Mean.range(&lead), [41.0 / 3.0, NEVER]);
    }
}
