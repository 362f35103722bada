//! Judges a claim twice: by the rule that it states, and by a confidence interval.

use super::{
    estimate::median_range,
    file::{Best, Claim, Detailed, Rule, Term, Test},
    plan::refusal,
    results::{Column, Results},
};
use crate::{
    Result,
    study::{Comparison, Estimate, JudgedClaim, Verdict},
};

/// Where a value must lie. The ends are left out.
#[derive(Clone, Copy)]
struct Band {
    above: Option<f64>,
    below: Option<f64>,
}

impl Band {
    /// The verdict on a value that is known to lie from `low` to `high`.
    fn judge(self, [low, high]: [f64; 2]) -> Verdict {
        let Self { above, below } = self;
        if above.is_some_and(|end| high <= end) || below.is_some_and(|end| low >= end) {
            Verdict::Fails
        } else if above.is_none_or(|end| low > end) && below.is_none_or(|end| high < end) {
            Verdict::Holds
        } else {
            Verdict::Undecided
        }
    }
}

impl Results<'_> {
    pub fn judge(&self, claim: &Claim) -> Result<JudgedClaim> {
        let in_claim = |error| refusal(&format!("in the claim {:?}, {error}", claim.id));
        let tests = claim.tests.iter().map(|test| self.compare(test));
        let comparisons = tests.collect::<Result<Vec<_>>>().map_err(in_claim)?.concat();
        if claim.try_it.as_ref().is_some_and(|link| !link.starts_with('#')) {
            return Err(in_claim(refusal("`try` must be a link like \"#reservoir?rho=0.5\"")));
        }
        let worst = |verdict: fn(&Comparison) -> Verdict| {
            comparisons
                .iter()
                .map(verdict)
                .min()
                .ok_or_else(|| in_claim(refusal("there is no test")))
        };
        Ok(JudgedClaim {
            id: claim.id.clone(),
            says: claim.says.clone(),
            paper: claim.paper.clone(),
            not_comparable: claim.not_comparable.clone(),
            try_it: claim.try_it.clone(),
            by_rule: worst(|comparison| comparison.by_rule)?,
            by_interval: worst(|comparison| comparison.by_interval)?,
            comparisons,
        })
    }

    fn compare(&self, test: &Test) -> Result<Vec<Comparison>> {
        let columns = |term| self.columns(term, &test.metric);
        let mut band = Band { above: test.above, below: test.below };
        // Each column, and the value at which its two sides would be level.
        let (columns, level) = match (&test.of, &test.minus, &test.over, &test.rises, &test.falls) {
            (Some(a), None, None, None, None) => (columns(a)?, None),
            (Some(a), Some(b), None, None, None) => {
                (pair(&columns(a)?, &columns(b)?, '−')?, Some(0.0))
            }
            (Some(a), None, Some(b), None, None) => {
                (pair(&columns(a)?, &columns(b)?, '÷')?, Some(1.0))
            }
            (None, None, None, Some(ladder), None) | (None, None, None, None, Some(ladder)) => {
                let end = if test.rises.is_some() { &mut band.above } else { &mut band.below };
                end.get_or_insert(0.0);
                let rungs = columns(ladder)?;
                if rungs.len() < 2 {
                    return Err(refusal("a ladder needs two cells or more"));
                }
                (pair(&rungs[1..], &rungs[..rungs.len() - 1], '−')?, Some(0.0))
            }
            _ => {
                return Err(refusal(
                    "a test has one of: rises; falls; of; of and minus; of and over",
                ));
            }
        };
        if (band.above, band.below) == (None, None) {
            return Err(refusal("a test needs `above` or `below`, or both"));
        }
        if ![0, columns.len()].contains(&test.paper.len()) {
            let count = columns.len();
            return Err(refusal(&format!("`paper` needs a value for each of {count} comparisons")));
        }
        let judged = columns.iter().enumerate().map(|(index, column)| Comparison {
            paper: test.paper.get(index).cloned(),
            ..comparison(column, test, band, level)
        });
        Ok(judged.collect())
    }

    fn columns(&self, term: &Term, metric: &str) -> Result<Vec<Column>> {
        let term = match term {
            Term::Cells(cells) => &Detailed { cells: cells.clone(), ..Default::default() },
            Term::Detailed(detailed) => detailed,
        };
        let select = |selector: &str| -> Result<Vec<Column>> {
            let column = |cell| self.column(cell, term.metric.as_deref().unwrap_or(metric));
            self.plan.select(selector)?.into_iter().map(column).collect()
        };
        let mut columns = select(&term.cells)?;
        match (term.best, &term.chosen_on) {
            (None, None) => {}
            (None, Some(_)) => return Err(refusal("`chosen-on` needs `best`")),
            (Some(best), None) => columns = vec![best_by_seed(&columns, best, &term.cells)?],
            (Some(best), Some(trials)) => {
                let trials = select(trials)?;
                if trials.len() != columns.len() {
                    return Err(refusal("`chosen-on` must name as many cells as `cells`"));
                }
                // A trial's undefined seeds count against it. The first wins a tie.
                let cost = |index: &usize| match (best, median_range(&trials[*index])) {
                    (Best::Lowest, [_, most]) => most,
                    (Best::Highest, [least, _]) => -least,
                };
                let chosen = (0..trials.len()).min_by(|a, b| cost(a).total_cmp(&cost(b)));
                columns = vec![columns.swap_remove(chosen.expect("a selection is not empty"))];
                columns[0].is_whole &= trials.iter().all(|trial| trial.is_whole);
            }
        }
        if let Some(own) = &term.metric {
            columns.iter_mut().for_each(|column| column.name += &format!(" ({own})"));
        }
        Ok(columns)
    }
}

/// Cell with cell, or one cell with each of the others.
fn pair(left: &[Column], right: &[Column], sign: char) -> Result<Vec<Column>> {
    let (count, fewer) = (left.len().max(right.len()), left.len().min(right.len()));
    if ![1, count].contains(&fewer) {
        return Err(refusal(&format!("{count} cells cannot be paired with {fewer}")));
    }
    let pairs = left.iter().cycle().zip(right.iter().cycle()).take(count);
    let operation = |a, b| if sign == '−' { a - b } else { a / b };
    pairs.map(|(a, b)| by_seed(format!("{} {sign} {}", a.name, b.name), a, b, operation)).collect()
}

fn best_by_seed(columns: &[Column], best: Best, cells: &str) -> Result<Column> {
    let name = format!("{} of ({cells})", if best == Best::Lowest { "lowest" } else { "highest" });
    let better = |a: f64, b: f64| match best {
        _ if a.is_nan() || b.is_nan() => f64::NAN,
        Best::Lowest => a.min(b),
        Best::Highest => a.max(b),
    };
    columns.iter().try_fold(columns[0].clone(), |a, b| by_seed(name.clone(), &a, b, better))
}

/// Over the seeds that both have.
fn by_seed(name: String, a: &Column, b: &Column, join: impl Fn(f64, f64) -> f64) -> Result<Column> {
    let seeds = if a.seeds.is_empty() { &b.seeds } else { &a.seeds };
    let (in_a, in_b) = (a.by_seed(), b.by_seed());
    let shared = seeds.iter().filter_map(|&seed| Some((seed, join(in_a(seed)?, in_b(seed)?))));
    let (shared, mut values): (Vec<u32>, Vec<f64>) = shared.unzip();
    if seeds.is_empty() {
        values.push(join(a.values[0], b.values[0]));
    } else if shared.is_empty() {
        return Err(refusal(&format!("{:?} and {:?} have no seed in common", a.name, b.name)));
    }
    Ok(Column { name, seeds: shared, values, is_whole: a.is_whole && b.is_whole })
}

fn comparison(column: &Column, test: &Test, band: Band, level: Option<f64>) -> Comparison {
    let estimate =
        if test.rule == Rule::Median { Estimate::median(column) } else { Estimate::mean(column) };
    let count = |least: usize, among: usize| {
        let inside = |&&value: &&f64| band.judge([value; 2]) == Verdict::Holds;
        match column.values.get(..among) {
            Some(values) if values.iter().filter(inside).count() >= least => Verdict::Holds,
            Some(_) => Verdict::Fails,
            None => Verdict::Undecided,
        }
    };
    let (by_rule, rule) = match test.rule {
        Rule::EverySeed => {
            (count(column.values.len(), column.values.len()), "in every seed".into())
        }
        Rule::AtLeast(k, n) => (count(k, n), format!("in {k} of the first {n} seeds")),
        Rule::Mean => (band.judge([estimate.centre; 2]), "in the mean".into()),
        Rule::Median => (band.judge(median_range(column)), "in the median".into()),
    };
    let ends = [("above", band.above), ("below", band.below)].into_iter();
    let ends: Vec<_> = ends.filter_map(|(side, end)| Some(format!("{side} {}", end?))).collect();
    let if_whole = |verdict| if column.is_whole { verdict } else { Verdict::Undecided };
    Comparison {
        what: format!("{}: {}", test.metric, column.name),
        wanted: format!("{} {rule}", ends.join(" and ").replace('-', "−")),
        paper: None,
        tally: level.map(|level| tally(&column.values, level, test.tie, band.below.is_none())),
        by_rule: if_whole(by_rule),
        by_interval: if_whole(band.judge([estimate.low, estimate.high])),
        estimate,
    }
}

fn tally(values: &[f64], level: f64, tie: f64, higher_wins: bool) -> String {
    let (sign, side) = if higher_wins { (1.0, "higher") } else { (-1.0, "lower") };
    let count =
        |is: &dyn Fn(f64) -> bool| values.iter().filter(|&v| is(sign * (v - level))).count();
    let (wins, losses) = (count(&|lead| lead > tie), count(&|lead| lead < -tie));
    let ties = count(&|lead| lead.abs() <= tie);
    format!("won {wins}, tied {ties}, lost {losses} ({side} wins; a tie is ±{tie})")
}
