//! Means and medians over seeds, with intervals that leave no seed out.

use super::results::Column;
use crate::{agent::median::Median, study::Estimate};

/// Stands in for infinity where only ranks matter.
const HUGE: f64 = f64::MAX / 4.0;

impl Estimate {
    /// The mean, with Student's interval. One seed with no number leaves it with none.
    pub(super) fn mean(column: &Column) -> Self {
        let (values, count) = (&column.values, column.values.len() as f64);
        let centre = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
        let reach = if column.seeds.is_empty() {
            0.0
        } else if count > 1.0 {
            distrs::StudentsT::ppf(0.975, count - 1.0) * (squares / (count - 1.0) / count).sqrt()
        } else {
            f64::NAN
        };
        Self::new(column, "mean", [centre - reach, centre, centre + reach])
    }

    /// The median of the defined values, with the sign test's interval. Each end of that takes the
    /// undefined values to lie beyond it.
    pub(super) fn median(column: &Column) -> Self {
        let defined = column.values.iter().copied().filter(|value| !value.is_nan());
        let low = ranked(column, -HUGE).low;
        let high = ranked(column, HUGE).high;
        let centre = Median::of(defined.map(|value| value.clamp(-HUGE, HUGE))).value;
        Self::new(column, "median", [low, centre, high].map(unranked))
    }

    fn new(column: &Column, statistic: &str, [low, centre, high]: [f64; 3]) -> Self {
        let Column { seeds, values, .. } = column;
        let count = |is: fn(f64) -> bool, word: &str| {
            let count = values.iter().filter(|&&value| is(value)).count();
            (count > 0).then(|| format!("{count} {word}"))
        };
        let odd = [count(f64::is_infinite, "infinite"), count(f64::is_nan, "undefined")];
        let odd: Vec<String> = odd.into_iter().flatten().collect();
        let mut summary = shown(centre);
        if values.len() > 1 {
            if !(low.is_nan() || high.is_nan()) {
                summary += &format!(" ({} to {})", shown(low), shown(high));
            }
            summary += &format!(", {statistic} of {}", values.len());
            summary.extend(odd.iter().map(|count| format!(", {count}")));
        }
        let unplotted = odd.join(", ");
        let by_seed = seeds.iter().zip(values).map(|(seed, &v)| format!("{seed}: {}", shown(v)));
        let by_seed = by_seed.collect::<Vec<_>>().join(", ");
        Self {
            seeds: seeds.clone(),
            values: values.clone(),
            centre,
            low,
            high,
            summary,
            by_seed,
            unplotted,
        }
    }
}

/// The least and the most that the median could be, whatever the undefined values were.
pub fn median_range(column: &Column) -> [f64; 2] {
    [-HUGE, HUGE].map(|undefined| unranked(ranked(column, undefined).value))
}

fn ranked(column: &Column, undefined: f64) -> Median {
    let rank = |&value: &f64| if value.is_nan() { undefined } else { value.clamp(-HUGE, HUGE) };
    Median::of(column.values.iter().map(rank))
}

fn unranked(rank: Option<f64>) -> f64 {
    let rank = rank.unwrap_or(f64::NAN);
    if rank.abs() > HUGE / 4.0 { rank * f64::INFINITY } else { rank }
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
    use super::*;

    fn column(values: &[f64]) -> Column {
        let seeds = (0..values.len() as u32).collect();
        Column { name: String::new(), seeds, values: values.into(), is_whole: true }
    }

    #[test]
    fn the_mean_has_the_interval_of_students_own_data() {
        // The extra hours of sleep in his paper of 1908; the interval is 0.7001 to 2.4599.
        let gains = column(&[1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]);
        assert_eq!(Estimate::mean(&gains).summary, "1.5800 (0.7001 to 2.4599), mean of 10");
        // With one degree of freedom, the quantile is tan(0.475 π).
        let two = Estimate::mean(&column(&[-1.0, 1.0]));
        assert!((two.high - (0.475 * std::f64::consts::PI).tan()).abs() < 1e-6);
        assert_eq!(Estimate::mean(&column(&[-3.0])).summary, "−3");
    }

    #[test]
    fn no_seed_is_dropped() {
        let (never, undefined) = (f64::INFINITY, f64::NAN);
        let mixed = column(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, never, undefined]);
        assert_eq!(
            Estimate::median(&mixed).summary,
            "5 (1 to ∞), median of 10, 1 infinite, 1 undefined"
        );
        assert_eq!(median_range(&mixed), [4.5, 5.5]);
        assert!(Estimate::mean(&mixed).centre.is_nan());
        assert_eq!(Estimate::median(&column(&[never; 6])).low, never);
    }
}
