//! The numbers along an axis, and how they are written.

use super::plot::extent;
use crate::wording::grouped;

/// Round numbers that enclose a range in at most `steps` equal steps, or in two.
pub(super) fn round([min, max]: [f64; 2], steps: usize) -> Vec<f64> {
    // Nothing that is drawn is this large, but a count of relations may be.
    let [min, max] = [min, max].map(|end| end.clamp(-1e307, 1e307));
    let size = min.abs().max(max.abs());
    let margin = match size {
        _ if max - min > 1e-9 * size && max - min > 1e-300 => 0.0,
        ..1e-290 => 1.0,
        _ => size / 10.0,
    };
    let (min, max, steps) = (min - margin, max + margin, steps.max(2));
    let least = ((max - min) / steps as f64).log10().floor() as i32;
    let enclosing = |(digit, power): (i64, i32)| {
        // Through text, so that a tick is 0.3 and not 0.30000000000000004.
        let tick = |index: i64| format!("{}e{power}", index * digit).parse().expect("a number");
        let step: f64 = tick(1);
        let (first, last) = ((min / step + 1e-9).floor() as i64, (max / step - 1e-9).ceil() as i64);
        (last - first <= steps as i64).then(|| (first..=last).map(tick).collect())
    };
    let mut sizes = (least..).flat_map(|power| [1, 2, 5].map(|digit| (digit, power)));
    sizes.find_map(enclosing).expect("a step as long as the range encloses it in two")
}

/// Evenly spaced ticks, each with as many decimals as their step has.
pub(super) fn aligned(ticks: &[f64]) -> Vec<String> {
    ticks.iter().map(|&tick| written(tick, ticks, Some(decimals(ticks)))).collect()
}

/// A value on an axis of evenly spaced ticks, with one digit more than they have.
pub(super) fn finer(value: f64, ticks: &[f64]) -> String {
    let places = decimals(ticks) + 1;
    let rounded = match needs_powers(ticks) {
        true => format!("{value:.2e}").parse().expect("a number"),
        false => value,
    };
    written(rounded, ticks, Some(if ticks[1] - ticks[0] >= 100.0 { 0 } else { places }))
}

/// Any numbers of one axis, each in full.
pub(super) fn exact(values: &[f64]) -> Vec<String> {
    values.iter().map(|&value| written(value, values, None)).collect()
}

fn decimals(ticks: &[f64]) -> usize {
    (-((ticks[1] - ticks[0]) * 1.001).log10().floor()).max(0.0) as usize
}

/// Whether any would have too many zeros to count at a glance.
fn needs_powers(axis: &[f64]) -> bool {
    let sizes = extent(axis.iter().map(|value| value.abs()).filter(|&size| size > 0.0));
    sizes.is_some_and(|[least, greatest]| least < 1e-4 || greatest >= 1e7)
}

fn written(value: f64, axis: &[f64], decimals: Option<usize>) -> String {
    let size = value.abs();
    let digits = match decimals {
        _ if needs_powers(axis) => with_power(size),
        None | Some(0) if size >= 1000.0 && (decimals.is_some() || size.fract() == 0.0) => {
            grouped(size.round() as usize)
        }
        Some(decimals) => format!("{size:.decimals$}"),
        None => size.to_string(),
    };
    let is_zero = digits.chars().all(|digit| "0.".contains(digit));
    if value < 0.0 && !is_zero { format!("−{digits}") } else { digits }
}

/// `2×10⁻⁵`.
fn with_power(size: f64) -> String {
    let raised = |power: &str| {
        let raise = |sign: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(sign.to_digit(10)? as usize);
        String::from_iter(power.chars().map(|sign| raise(sign).unwrap_or('⁻')))
    };
    match format!("{size:e}").split_once('e') {
        None | Some((_, "0")) => size.to_string(),
        Some(("1", power)) => format!("10{}", raised(power)),
        Some((digits, power)) => format!("{digits}×10{}", raised(power)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_enclose_the_range() {
        assert_eq!(round([8.04, 52.99], 6), [0.0, 10.0, 20.0, 30.0, 40.0, 50.0, 60.0]);
        assert_eq!(round([-0.012, 0.007], 6), [-0.015, -0.01, -0.005, 0.0, 0.005, 0.01]);
        assert_eq!(round([0.3, 0.7], 4), [0.3, 0.4, 0.5, 0.6, 0.7]);
        assert_eq!(round([3.0, 3.0], 4), [2.6, 2.8, 3.0, 3.2, 3.4]);
        for range in [[0.0, 0.0], [-1e300, 1e300], [1e300, 1e300], [0.0, 5e-324], [-1.0, 1e-6]] {
            let ticks = round(range, 2);
            assert!((2..=3).contains(&ticks.len()), "{ticks:?}");
            assert!(ticks[0] <= range[0] && range[1] <= ticks[ticks.len() - 1], "{ticks:?}");
        }
    }

    #[test]
    fn an_axis_writes_its_numbers_alike() {
        assert_eq!(aligned(&[-0.1, -0.05, 0.0]), ["−0.10", "−0.05", "0.00"]);
        assert_eq!(aligned(&[0.2, 0.3, 0.4]), ["0.2", "0.3", "0.4"]);
        assert_eq!(exact(&[0.5, 512.0, 2048.0]), ["0.5", "512", "2,048"]);
        assert_eq!(exact(&[0.0, 1e-6, 2.5e-3, 1.0]), ["0", "10⁻⁶", "2.5×10⁻³", "1"]);
        assert_eq!([3.2549, -0.001].map(|value| finer(value, &[0.0, 0.5])), ["3.25", "0.00"]);
    }
}
