//! A network with its units' names, from whichever setting gives it.

use std::sync::Arc;

use ndarray::{Array2, s};
use serde::Serialize;

use super::{
    IitSettings,
    formulas::{Gate, definitions, weighted_sum},
};
use crate::{
    Control, Error, Result,
    experiment::{Hashes, Input, Sheet, input::read_pinned},
    io::{Matrix, Sources, transition_table},
    phi::exact::{Network, bits},
    settings::Settings,
    wording::quoted,
};

/// A network with its units' names.
#[derive(Debug, Clone)]
pub struct Substrate {
    /// What each unit does.
    pub network: Network,
    /// What each is called.
    pub names: Vec<String>,
    /// `[from][to]`, and then a row of biases, if it has weights.
    weights: Option<Array2<f64>>,
    /// Each unit's formula, if it has gates.
    gates: Option<Vec<String>>,
    /// The hash of its file, after the setting that holds that.
    hash: Option<(&'static str, String)>,
}

/// What it takes to draw a network, and to change it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Diagram {
    /// What each unit is called.
    pub names: Vec<String>,
    /// Whether each is on. Where every state is asked for, this is the first.
    pub state: Vec<bool>,
    /// Each one's chance of being on next.
    pub next: Vec<f64>,
    /// The units of the system.
    pub system: Vec<usize>,
    /// Each wire's source and target, and its weight if the network has weights.
    #[cfg_attr(target_family = "wasm", tsify(type = "[number, number, number | null][]"))]
    pub wires: Vec<(usize, usize, Option<f64>)>,
    /// Each unit's bias, if the network has weights.
    pub biases: Option<Vec<f64>>,
    /// Each unit's formula, if the network has gates.
    pub gates: Option<Vec<String>>,
}

impl From<Network> for Substrate {
    /// With units named A, B, C and so on.
    fn from(network: Network) -> Self {
        let names = ('A'..).take(network.units()).map(String::from).collect();
        Self { network, names, weights: None, gates: None, hash: None }
    }
}

impl Substrate {
    /// The network that the settings give.
    pub fn new(settings: &IitSettings, sources: &dyn Sources) -> Result<Self> {
        let file = |setting, name: &str, wanted: &str, read: &dyn Fn(&[u8]) -> Result<Self>| {
            let read = || {
                let (bytes, hash) = read_pinned(sources, name, wanted)?;
                Ok(Self { hash: Some((setting, hash)), ..read(&bytes)? })
            };
            read().map_err(|error: Error| {
                error.within(format_args!("{} cannot be used: ", quoted(name)))
            })
        };
        match settings.given().first() {
            Some(&"gates") => Self::of_gates(&settings.gates, settings.noise),
            Some(&"wires") => Self::of_sums(&settings.wires, settings.slope),
            Some(&"weights") => {
                file("weights-hash", &settings.weights, &settings.weights_hash, &|bytes| {
                    Self::of_matrix(&Matrix::read_small(bytes)?, settings.slope)
                })
            }
            Some(_) => file("tpm-hash", &settings.tpm, &settings.tpm_hash, &|bytes| {
                let (table, names) = transition_table(bytes)?;
                Ok(Self::from(Network::from_table(&table)?).named(names))
            }),
            None => Self::of_sums(&figure_1().wires, settings.slope),
        }
    }

    fn named(self, names: Vec<String>) -> Self {
        if names.len() == self.names.len() { Self { names, ..self } } else { self }
    }

    fn of_gates(text: &str, noise: f64) -> Result<Self> {
        let (names, formulas) = definitions(text)?;
        let gates: Vec<Gate> =
            formulas.iter().map(|formula| Gate::parse(formula, &names)).collect::<Result<_>>()?;
        let on = |unit: usize, state| if gates[unit].is_on(state) { 1.0 - noise } else { noise };
        Ok(Self {
            gates: Some(formulas),
            ..Self::from(Network::from_fn(names.len(), on)?).named(names)
        })
    }

    fn of_sums(text: &str, slope: f64) -> Result<Self> {
        let (names, formulas) = definitions(text)?;
        let sums: Vec<_> =
            formulas.iter().map(|formula| weighted_sum(formula, &names)).collect::<Result<_>>()?;
        let weights =
            Array2::from_shape_fn((names.len() + 1, names.len()), |(from, to)| sums[to][from]);
        Ok(Self::of_weights(weights, slope)?.named(names))
    }

    fn of_matrix(matrix: &Matrix, slope: f64) -> Result<Self> {
        Network::check_size(matrix.units())?;
        // A reservoir's matrix has the weights into a unit as a row, and PyPhi's those out of it.
        let read =
            if matrix.is_edge_list { matrix.to_array().reversed_axes() } else { matrix.to_array() };
        let mut weights = Array2::zeros((read.nrows() + 1, read.ncols()));
        weights.slice_mut(s![..-1, ..]).assign(&read);
        Ok(Self::of_weights(weights, slope)?.named(matrix.names.clone()))
    }

    fn of_weights(weights: Array2<f64>, slope: f64) -> Result<Self> {
        let network = Network::from_weights(
            weights.slice(s![..-1, ..]),
            &weights.row(weights.ncols()).to_vec(),
            slope,
        )?;
        Ok(Self { weights: Some(weights), ..network.into() })
    }

    /// The state that the settings name, or `None` if they ask for all.
    fn named_state(&self, settings: &IitSettings) -> Result<Option<usize>> {
        let usual = if settings.given().is_empty() { figure_1().state } else { String::new() };
        let text = Some(settings.state.trim()).filter(|text| !text.is_empty()).unwrap_or(&usual);
        let digits = text.replace([',', ' ', '(', ')', '[', ']'], "");
        match &*digits.to_lowercase() {
            "all" => Ok(None),
            "" => Ok(Some(self.network.reachable()[0])),
            _ if digits.len() == self.names.len()
                && digits.bytes().all(|digit| b"01".contains(&digit)) =>
            {
                Ok(Some(
                    digits
                        .bytes()
                        .rev()
                        .fold(0, |state, digit| 2 * state + usize::from(digit - b'0')),
                ))
            }
            _ => Err(Error::Input(format!(
                "state must be all, or a 0 or a 1 for each of the {} units, not {}",
                self.names.len(),
                quoted(text)
            ))),
        }
    }

    /// The states to measure, and whether all were asked for.
    pub(super) fn states(&self, settings: &IitSettings) -> Result<(Vec<usize>, bool)> {
        match self.named_state(settings)? {
            None => Ok((self.network.reachable(), true)),
            Some(state) if self.network.can_reach(state) => Ok((vec![state], false)),
            Some(state) => {
                let nearest = self
                    .network
                    .reachable()
                    .into_iter()
                    .min_by_key(|other| (other ^ state).count_ones());
                let [state, nearest] = [state, nearest.expect("every state leads somewhere")]
                    .map(|state| self.spelled(state));
                Err(Error::Input(format!(
                    "the state {state} cannot be reached: no state leads to it, so it has no causes. The nearest that can be is {nearest}"
                )))
            }
        }
    }

    /// The units of the system, as a set.
    pub(super) fn system(&self, settings: &IitSettings) -> Result<usize> {
        let unit = |word: &str| {
            let numbered = || {
                word.parse::<usize>().ok()?.checked_sub(1).filter(|&unit| unit < self.names.len())
            };
            let unknown = || {
                format!(
                    "units names {}, and the network's are {}",
                    quoted(word),
                    self.names.join(", ")
                )
            };
            self.names
                .iter()
                .position(|name| name == word)
                .or_else(numbered)
                .ok_or_else(|| Error::Input(unknown()))
        };
        let mut words = settings.units.split(',').map(str::trim).filter(|word| !word.is_empty());
        let set = words.try_fold(0, |set, word| unit(word).map(|unit| set | 1 << unit))?;
        Ok(if set == 0 { (1 << self.names.len()) - 1 } else { set })
    }

    /// A state of all the units, first unit first.
    pub(super) fn spelled(&self, state: usize) -> String {
        (0..self.names.len()).map(|unit| if state >> unit & 1 == 1 { '1' } else { '0' }).collect()
    }

    /// What it takes to draw it in the settings' state, even one that cannot be reached.
    pub fn diagram(&self, settings: &IitSettings) -> Result<Diagram> {
        let state = self.named_state(settings)?.unwrap_or_else(|| self.network.reachable()[0]);
        let units = 0..self.names.len();
        let wire = |(from, to)| match &self.weights {
            Some(weights) => {
                (weights[(from, to)] != 0.0).then_some((from, to, Some(weights[(from, to)])))
            }
            None => self.network.has_wire(from, to).then_some((from, to, None)),
        };
        Ok(Diagram {
            names: self.names.clone(),
            state: units.clone().map(|unit| state >> unit & 1 == 1).collect(),
            next: units.clone().map(|unit| self.network.on(unit, state)).collect(),
            system: bits(self.system(settings)?).collect(),
            wires: units
                .clone()
                .flat_map(|to| units.clone().map(move |from| (from, to)))
                .filter_map(wire)
                .collect(),
            biases: self.weights.as_ref().map(|weights| weights.row(units.end).to_vec()),
            gates: self.gates.clone(),
        })
    }
}

fn figure_1() -> IitSettings {
    let mut settings = IitSettings::default();
    settings.apply_preset("figure-1").expect("it is a preset");
    settings
}

impl Input<IitSettings> for Substrate {
    async fn load(
        settings: &IitSettings,
        sources: &dyn Sources,
        _: &dyn Control,
    ) -> Result<Arc<Self>> {
        Self::new(settings, sources).map(Arc::new)
    }

    fn hashes(settings: &IitSettings, sources: &dyn Sources, _: &dyn Control) -> Result<Hashes> {
        Ok(Self::new(settings, sources)?.hash.into_iter().collect())
    }

    fn describe(&self, settings: &IitSettings, sheet: &mut Sheet) {
        self.hash.iter().for_each(|(setting, hash)| sheet.setting(setting, &**hash));
        if settings.given().is_empty() {
            sheet.line("Network", "Figure 1 of the IIT 4.0 paper");
        }
    }
}
