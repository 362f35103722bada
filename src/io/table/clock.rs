//! Follows the time column, and tells a jump in time from a clock that is only uneven.

use super::{column::Column, dates::DAY, steps::Steps, values::Values};
use crate::math::statistics::{Sorted, mean};

/// A step may be off by this share of the pace and still be even.
const EVEN: f64 = 0.5;
/// The longest that a weekend and holidays stop a table of working days.
const MAX_DAYS_OFF: f64 = 10.0;

/// What the time column says of the rows.
#[derive(Default)]
pub(super) struct Timeline {
    pub is_newest_first: bool,
    /// Whether too many rows go against the others for there to be any order.
    pub is_shuffled: bool,
    /// The rows that do not go on from the row before.
    pub jumps: Vec<usize>,
    /// The step that a jump is held against.
    pub pace: f64,
    /// The mean time between rows.
    pub step: Option<f64>,
    /// How many steps are uneven, though no time is lost.
    pub uneven: usize,
    /// Whether some days of the week have no rows.
    pub is_working_days: bool,
}

impl Timeline {
    /// No step is taken to a row in `breaks`. If it `is_strict`, every uneven step is a jump.
    pub(super) fn new(column: &Column, breaks: &[usize], is_strict: bool) -> Self {
        let Some(steps) = Steps::of(&column.values, breaks, is_strict) else {
            return Self::default();
        };
        let clock = Clock::new(&column.values, breaks, &steps, is_strict);
        let mut timeline = Self {
            is_newest_first: steps.is_falling,
            is_shuffled: !is_strict && steps.forward() < 0.6,
            is_working_days: !is_strict && is_working_days(column, &steps),
            pace: clock.pace,
            ..Self::default()
        };
        let (mut elapsed, mut last) =
            (Elapsed::new(steps.share(|step| step == 0.0) > 0.25), f64::NAN);
        let mut breaks = breaks.iter().peekable();
        for (row, time) in column.values.iter().enumerate() {
            let step = clock.sign * (time - std::mem::replace(&mut last, time));
            let is_day_off =
                timeline.is_working_days && (1.5..=MAX_DAYS_OFF).contains(&(step / steps.usual));
            if breaks.next_if_eq(&&row).is_some() || step.is_nan() || is_day_off {
                continue;
            } else if (step / clock.pace - 1.0).abs() > EVEN {
                if is_strict || clock.jumps(row, step) {
                    timeline.jumps.push(row);
                    continue;
                }
                timeline.uneven += 1;
            }
            elapsed.add(step);
        }
        Self { step: (elapsed.time > 0.0).then(|| elapsed.time / elapsed.rows), ..timeline }
    }
}

/// Time and rows, from tick to tick: a coarse clock shows its first and last times for only a
/// part of their rows.
struct Elapsed {
    time: f64,
    rows: f64,
    rows_since_tick: f64,
    awaits_first_tick: bool,
}

impl Elapsed {
    fn new(is_coarse: bool) -> Self {
        Self { time: 0.0, rows: 0.0, rows_since_tick: 0.0, awaits_first_tick: is_coarse }
    }

    fn add(&mut self, step: f64) {
        self.rows_since_tick += 1.0;
        if step != 0.0 {
            let rows = std::mem::take(&mut self.rows_since_tick);
            if !std::mem::take(&mut self.awaits_first_tick) {
                (self.time, self.rows) = (self.time + step, self.rows + rows);
            }
        }
    }
}

fn is_working_days(column: &Column, steps: &Steps) -> bool {
    // A spreadsheet may show its dates as counts of days.
    let day = if column.dates.count > 0 { DAY } else { 1.0 };
    if steps.usual != day || steps.count() < 20.0 || steps.share(|days| days > 1.5) < 0.1 {
        return false;
    }
    let mut rows_by_weekday = [0; 7];
    for time in column.values.iter().filter(|time| !time.is_nan()) {
        rows_by_weekday[((time / day).floor() as i64).rem_euclid(7) as usize] += 1;
    }
    rows_by_weekday.iter().any(|&rows| 50 * rows < column.summary.count)
}

struct Clock<'a> {
    times: &'a Values,
    breaks: &'a [usize],
    sign: f64,
    pace: f64,
    /// How much time may be lost for good.
    tolerance: f64,
}

impl<'a> Clock<'a> {
    fn new(times: &'a Values, breaks: &'a [usize], steps: &Steps, is_strict: bool) -> Self {
        let sign = if steps.is_falling { -1.0 } else { 1.0 };
        let overall = steps.pace();
        // A clock that is late by jitter or in bursts is as often early. One that skips is never.
        let early = 0.49_f64.max(overall / steps.usual / 100.0);
        let is_jittered = steps.share(|step| (-4.0..early).contains(&step)) > 0.01;
        // Rounded, steps of 1.4 come as 1 and 2 in a pattern that never strays from the pace.
        let is_rounded = steps.share(|step| step > 1.0 + EVEN) > 0.05
            && steps.share(|step| step > 2.01) < 0.01
            && steps.steadiness(0.0) > 0.9;
        let (pace, tolerance) = if is_strict {
            (steps.usual, EVEN * steps.usual)
        } else if is_jittered && overall > 0.0 {
            // Where bursts come late, one may follow a pause twice as long as the usual long one.
            let long = Sorted::new(steps.all().map(f64::abs)).map_or(0.0, |all| all.quantile(0.99));
            (overall, 2.0 * long.max(steps.usual))
        } else {
            let ordinary = 0.49..if is_rounded { 2.01 } else { 1.51 };
            let even = steps.all().filter(|step| ordinary.contains(&(step / steps.usual)));
            let pace = mean(even).unwrap_or(steps.usual);
            (pace, EVEN * pace)
        };
        Self { times, breaks, sign, pace, tolerance }
    }

    /// Whether an uneven step shifts the clock for good: every row just after it is later than
    /// every row just before it, by more than the pace explains. Going back, likewise earlier.
    fn jumps(&self, row: usize, step: f64) -> bool {
        if (0.0..self.pace).contains(&step) {
            return false;
        }
        let reach = (8.0 + 4.0 * step.abs() / self.pace) as usize;
        let next_break = self.breaks.partition_point(|&first| first <= row);
        let start = self.breaks[..next_break].last().copied().unwrap_or(0);
        let end = self.breaks.get(next_break).copied().unwrap_or(self.times.len());
        let after = self.lateness(row..end, step).take(reach).fold(f64::INFINITY, f64::min);
        let before = self.lateness((start..row).rev(), step).take(reach).fold(f64::MIN, f64::max);
        after - before > self.tolerance
    }

    /// How far each row is off the pace in the direction of `step`, until a like step comes.
    fn lateness(&self, rows: impl Iterator<Item = usize>, step: f64) -> impl Iterator<Item = f64> {
        let like = (step.abs() / 2.0).max((1.0 + EVEN) * self.pace);
        let mut last = None;
        rows.map_while(move |row| {
            let time = self.sign * self.times.get(row);
            let is_near = (time - last.replace(time).unwrap_or(time)).abs() <= like;
            is_near.then(|| step.signum() * (time - row as f64 * self.pace))
        })
    }
}
