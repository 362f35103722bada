//! Networks that are written out: a formula for each unit, as logic gates or as a weighted sum.

use crate::{Error, Result, phi::exact::Network, wording::quoted};

/// Brackets and negations may be nested this deep.
const MAX_DEPTH: usize = 32;

/// Each unit's name and its formula, from a text such as `A=B|C; B=A; C=B`.
pub(super) fn definitions(text: &str) -> Result<(Vec<String>, Vec<String>)> {
    let lines =
        Vec::from_iter(text.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty()));
    Network::check_size(lines.len())?;
    let (mut names, mut formulas) = (Vec::new(), Vec::new());
    for line in lines {
        let is_name =
            |name: &&str| name.starts_with(char::is_alphabetic) && name.chars().all(is_in_name);
        let parts = line.split_once('=').map(|(name, formula)| (name.trim(), formula.trim()));
        let Some((name, formula)) =
            parts.filter(|(name, formula)| is_name(name) && !formula.contains('='))
        else {
            return Err(Error::Input(format!(
                "{} is not a unit's name, an equals sign and a formula. Put a semicolon between two units",
                quoted(line)
            )));
        };
        if names.iter().any(|known| known == name) {
            return Err(Error::Input(format!("the unit {} has two formulas", quoted(name))));
        }
        names.push(name.into());
        formulas.push(formula.into());
    }
    Ok((names, formulas))
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(super) enum Gate {
    Constant(bool),
    Unit(usize),
    Not(Box<Gate>),
    /// It is on if the function allows that many inputs to be on, out of so many.
    Count(fn(usize, usize) -> bool, Vec<Gate>),
}

impl Gate {
    pub(super) fn parse(formula: &str, names: &[String]) -> Result<Self> {
        let mut reader = Reader { rest: formula, formula, names };
        let gate = reader.chain(0, 0)?;
        reader.end().map(|()| gate)
    }

    pub(super) fn is_on(&self, state: u32) -> bool {
        match self {
            Self::Constant(is_on) => *is_on,
            Self::Unit(unit) => state >> unit & 1 == 1,
            Self::Not(gate) => !gate.is_on(state),
            Self::Count(rule, inputs) => {
                rule(inputs.iter().filter(|gate| gate.is_on(state)).count(), inputs.len())
            }
        }
    }
}

/// The weight from each unit, and then the bias.
pub(super) fn weighted_sum(formula: &str, names: &[String]) -> Result<Vec<f64>> {
    let (mut reader, mut weights) =
        (Reader { rest: formula, formula, names }, vec![0.0; names.len() + 1]);
    let mut sign = reader.sign().or(Some(1.0));
    while let Some(own) = sign {
        let digits = reader.run(|letter| letter.is_ascii_digit() || letter == '.');
        let size = if digits.is_empty() {
            Some(1.0)
        } else {
            digits.parse().ok().filter(|size: &f64| size.is_finite())
        };
        let is_product = reader.take(&["*"])
            || digits.is_empty()
            || reader.rest.starts_with(char::is_alphabetic);
        let place = if is_product { reader.unit()? } else { names.len() };
        weights[place] +=
            own * size.ok_or_else(|| reader.flaw(format!("{} is not a number", quoted(digits))))?;
        sign = reader.sign();
    }
    reader.end().map(|()| weights)
}

/// Each operator's spellings and its rule, from the one that binds least.
type Operator = (&'static [&'static str], fn(usize, usize) -> bool);
const OPERATORS: [Operator; 3] = [
    (&["||", "|", "or"], |on, _| on > 0),
    (&["^", "xor"], |on, _| on % 2 == 1),
    (&["&&", "&", "and"], |on, all| on == all),
];

struct Reader<'a> {
    rest: &'a str,
    formula: &'a str,
    names: &'a [String],
}

impl<'a> Reader<'a> {
    fn flaw(&self, flaw: String) -> Error {
        Error::Input(format!("in the formula {}, {flaw}", quoted(self.formula)))
    }

    fn expected(&self, what: &str) -> Error {
        let found = if self.rest.is_empty() {
            "it ends".into()
        } else {
            format!("there is {}", quoted(self.rest))
        };
        self.flaw(format!("{found} where {what} should be"))
    }

    /// Passes over one of these signs or words, if it comes next.
    fn take(&mut self, spellings: &[&str]) -> bool {
        let after = |spelling: &&str| {
            let (start, rest) = self.rest.split_at_checked(spelling.len())?;
            let runs_on = spelling.ends_with(is_in_name) && rest.starts_with(is_in_name);
            (start.eq_ignore_ascii_case(spelling) && !runs_on).then_some(rest.trim_start())
        };
        spellings.iter().find_map(after).map(|rest| self.rest = rest).is_some()
    }

    fn run(&mut self, belongs: fn(char) -> bool) -> &'a str {
        let (run, rest) = self
            .rest
            .split_at(self.rest.find(|letter| !belongs(letter)).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        run
    }

    fn sign(&mut self) -> Option<f64> {
        self.take(&["+"]).then_some(1.0).or_else(|| self.take(&["-", "−"]).then_some(-1.0))
    }

    fn unit(&mut self) -> Result<usize> {
        match self.run(is_in_name) {
            "" => Err(self.expected("a unit's name")),
            name => self.names.iter().position(|known| known == name).ok_or_else(|| {
                self.flaw(format!(
                    "{} is not a unit. The units are those with a formula: {}",
                    quoted(name),
                    self.names.join(", ")
                ))
            }),
        }
    }

    fn end(&self) -> Result<()> {
        self.rest.is_empty().then_some(()).ok_or_else(|| self.expected("an operator or the end"))
    }

    fn chain(&mut self, level: usize, depth: usize) -> Result<Gate> {
        let Some(&(spellings, rule)) = OPERATORS.get(level) else { return self.operand(depth) };
        let mut inputs = vec![self.chain(level + 1, depth)?];
        while self.take(spellings) {
            inputs.push(self.chain(level + 1, depth)?);
        }
        Ok(if inputs.len() == 1 { inputs.remove(0) } else { Gate::Count(rule, inputs) })
    }

    fn operand(&mut self, depth: usize) -> Result<Gate> {
        if depth > MAX_DEPTH {
            return Err(self.flaw(format!("gates are nested more than {MAX_DEPTH} deep")));
        }
        if self.take(&["!", "~", "not"]) {
            return Ok(Gate::Not(self.operand(depth + 1)?.into()));
        }
        if let Some(digit) = ["0", "1"].into_iter().find(|digit| self.take(&[digit])) {
            return Ok(Gate::Constant(digit == "1"));
        }
        let is_majority = self.take(&["majority", "maj"]);
        if !self.take(&["("]) {
            return if is_majority {
                Err(self.expected("an opening bracket"))
            } else {
                self.unit().map(Gate::Unit)
            };
        }
        let mut inputs = vec![self.chain(0, depth + 1)?];
        while is_majority && self.take(&[","]) {
            inputs.push(self.chain(0, depth + 1)?);
        }
        // One input in brackets is its own majority.
        let gate = Gate::Count(|on, all| 2 * on > all, inputs);
        self.take(&[")"]).then_some(gate).ok_or_else(|| self.expected("a closing bracket"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_mean_what_they_do_in_python() {
        let names = ["A", "B", "note"].map(String::from);
        let table = |formula| {
            let gate = Gate::parse(formula, &names).unwrap();
            String::from_iter((0..8).map(|state| if gate.is_on(state) { '1' } else { '0' }))
        };
        assert_eq!(table("A | B & note"), "01010111");
        assert_eq!(table("(A OR B) and not note"), "01110000");
        assert_eq!(table("A^B^note^1"), "10010110");
        assert_eq!(table("majority(A, B, !note)"), "01110001");
        assert_eq!(
            weighted_sum("-A + 0.5*B − .25note + 2 + 0.5 B", &names),
            Ok(vec![-1.0, 1.0, -0.25, 2.0])
        );
    }
}
