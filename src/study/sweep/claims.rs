//! Judges a claim twice: by the rule that it states, and by a confidence interval.

use super::{
    column::{Column, Operation},
    estimate::Statistic,
    file::{Best, Claim, Detailed, Rule, Term, Test},
    plan::refusal,
    results::Results,
};
use crate::{
    Result,
    study::{Comparison, JudgedClaim, Verdict},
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
    pub(super) fn judge(&self, claim: &Claim) -> Result<JudgedClaim> {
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
                (pair(&columns(a)?, &columns(b)?, Operation::Minus)?, Some(0.0))
            }
            (Some(a), None, Some(b), None, None) => {
                (pair(&columns(a)?, &columns(b)?, Operation::Over)?, Some(1.0))
            }
            (None, None, None, Some(ladder), None) | (None, None, None, None, Some(ladder)) => {
                let end = if test.rises.is_some() { &mut band.above } else { &mut band.below };
                end.get_or_insert(0.0);
                let rungs = columns(ladder)?;
                if rungs.len() < 2 {
                    return Err(refusal("a ladder needs two cells or more"));
                }
                (pair(&rungs[1..], &rungs[..rungs.len() - 1], Operation::Minus)?, Some(0.0))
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
            in_words: Some(format!(
                "{}: {}",
                test.label.clone().unwrap_or_else(|| self.label(&test.metric)),
                column.words
            )),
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
                let cost = |index: &usize| match (best, Statistic::Median.range(&trials[*index])) {
                    (Best::Lowest, [_, max]) => max,
                    (Best::Highest, [min, _]) => -min,
                };
                let chosen = (0..trials.len()).min_by(|a, b| cost(a).total_cmp(&cost(b)));
                columns = vec![columns.swap_remove(chosen.expect("a selection is not empty"))];
                columns[0].is_whole &= trials.iter().all(|trial| trial.is_whole);
            }
        }
        if let Some(own) = &term.metric {
            let label = self.label(own);
            for column in &mut columns {
                column.name += &format!(" ({own})");
                column.words += &format!(" [{label}]");
            }
        }
        Ok(columns)
    }
}

/// Cell with cell, or one cell with each of the others.
fn pair(left: &[Column], right: &[Column], operation: Operation) -> Result<Vec<Column>> {
    let (count, fewer) = (left.len().max(right.len()), left.len().min(right.len()));
    if ![1, count].contains(&fewer) {
        return Err(refusal(&format!("{count} cells cannot be paired with {fewer}")));
    }
    let (sign, word) =
        if operation == Operation::Minus { ('−', "minus") } else { ('÷', "divided by") };
    let joined = |(a, b): (&Column, &Column)| {
        let (name, words) = (
            format!("{} {sign} {}", a.name, b.name),
            format!("{} {word} {}", operand(a), operand(b)),
        );
        Ok(Column { name, words, ..a.join(operation, b)? })
    };
    left.iter().cycle().zip(right.iter().cycle()).take(count).map(joined).collect()
}

fn best_by_seed(columns: &[Column], best: Best, cells: &str) -> Result<Column> {
    let (word, operation) = match best {
        Best::Lowest => ("lowest", Operation::Min),
        Best::Highest => ("highest", Operation::Max),
    };
    let chosen = columns.iter().try_fold(columns[0].clone(), |a, b| a.join(operation, b))?;
    let all = Vec::from_iter(columns.iter().map(|column| &*column.words)).join("; ");
    Ok(Column {
        name: format!("{word} of ({cells})"),
        words: format!("each seed's {word} of ({all})"),
        ..chosen
    })
}

fn comparison(column: &Column, test: &Test, band: Band, level: Option<f64>) -> Comparison {
    let statistic = if test.rule == Rule::Median { Statistic::Median } else { Statistic::Mean };
    let count = |needed: usize, among: usize| {
        // A value that is undefined is in no band. One that is only bounded may yet be.
        let verdict =
            |value: [f64; 2]| if value[0].is_nan() { Verdict::Fails } else { band.judge(value) };
        let reaching =
            |floor| column.values().take(among).filter(|&value| verdict(value) >= floor).count();
        let best = [Verdict::Holds, Verdict::Undecided]
            .into_iter()
            .find(|&floor| reaching(floor) >= needed);
        if column.samples.len() < among {
            Verdict::Undecided
        } else {
            best.unwrap_or(Verdict::Fails)
        }
    };
    let (by_rule, rule) = match test.rule {
        Rule::EverySeed => {
            (count(column.samples.len(), column.samples.len()), "in every seed".into())
        }
        Rule::AtLeast(k, n) => (count(k, n), format!("in {k} of the first {n} seeds")),
        Rule::Mean => (band.judge(statistic.range(column)), "in the mean".into()),
        Rule::Median => (band.judge(statistic.range(column)), "in the median".into()),
    };
    let ends = [("above", band.above), ("below", band.below)].into_iter();
    let ends: Vec<_> = ends.filter_map(|(side, end)| Some(format!("{side} {}", end?))).collect();
    let if_whole = |verdict| if column.is_whole { verdict } else { Verdict::Undecided };
    Comparison {
        what: format!("{}: {}", test.metric, column.name),
        wanted: format!("{} {rule}", ends.join(" and ").replace('-', "−")),
        in_words: None,
        paper: None,
        tally: level.map(|level| tally(column, level, test.tie, band.below.is_none())),
        by_rule: if_whole(by_rule),
        by_interval: if_whole(band.judge(statistic.interval(column))),
        estimate: statistic.estimate(column),
    }
}

fn tally(column: &Column, level: f64, tie: f64, higher_wins: bool) -> String {
    let (sign, side) = if higher_wins { (1.0, "higher") } else { (-1.0, "lower") };
    let count = |is: &dyn Fn(f64) -> bool| {
        column.values().filter(|ends| ends.iter().all(|end| is(sign * (end - level)))).count()
    };
    let (wins, losses) = (count(&|lead| lead > tie), count(&|lead| lead < -tie));
    let ties = count(&|lead| lead.abs() <= tie);
    format!("won {wins}, tied {ties}, lost {losses} ({side} wins; a tie is ±{tie})")
}

/// A column's words as one side of a difference or a ratio.
fn operand(column: &Column) -> String {
    if column.words.contains(',') { format!("({})", column.words) } else { column.words.clone() }
}
