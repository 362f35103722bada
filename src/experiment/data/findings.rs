//! All that was found of one series.

use super::{
    Complex, Condition, Decomposition, Estimate, Noise, Picture, Profile, Removed, Verdict, Window,
};
use crate::{
    Measured, Undefined,
    experiment::{Anatomy, Outcome, Sheet},
    figure::{Figure, Note, Unit, Value},
    phi::{
        Partition,
        search::{Found, Method},
    },
    settings::Switch,
    wording::{grouped, quoted},
};

/// What was measured of a time series.
#[derive(Debug, Clone)]
pub struct Findings {
    /// Φ of all its transitions.
    pub whole: Estimate,
    /// Its most integrated subset.
    pub complex: Complex,
    /// Every measure across the same cut.
    pub anatomy: Anatomy,
    /// Every measure against the lag in rows, if that was asked for.
    pub lags: Option<Profile<usize>>,
    /// Each condition, if it has any.
    pub conditions: Vec<Condition>,
    /// Each place of the sliding window, if one was asked for.
    pub windows: Vec<Window>,
    /// For the simulated pair, the true values along three of its settings.
    pub exact: Vec<(&'static str, Profile<f64>)>,
    /// Every pair's information atoms, if they were asked for.
    pub atoms: Option<Decomposition>,
    /// What the page draws of it.
    pub picture: Picture,
    /// Of the variables, which partitions know by their places here.
    pub names: Vec<String>,
    /// How many were measured.
    pub rows: usize,
    /// In rows.
    pub lag: usize,
    /// How many rows the past holds.
    pub order: usize,
    /// The chance that white residuals would show as much memory as the model's do.
    pub whiteness: Measured<f64>,
    /// What was taken out before measuring.
    pub removed: Removed,
    /// The names of the columns that are binary, or otherwise far from Gaussian.
    pub non_gaussian: Vec<String>,
    /// The time between the measured rows, if it is known.
    pub time_step: Option<f64>,
    /// The same before any downsampling.
    pub(super) original_step: Option<f64>,
    pub(super) normalize: Switch,
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        self.describe_phi(sheet);
        self.describe_cut(sheet);
        self.anatomy.show(sheet);
        self.describe_complex(sheet);
        self.lags.iter().for_each(|lags| lags.record("lag", sheet));
        self.describe_conditions(sheet);
        self.describe_windows(sheet);
        self.atoms.iter().for_each(|atoms| atoms.describe(sheet));
        self.exact.iter().for_each(|(name, profile)| profile.record(name, sheet));

        let counts = [
            ("variables", self.names.len()),
            ("rows", self.rows),
            ("transitions", self.whole.transitions),
            ("lag_rows", self.lag),
            ("order", self.order),
        ];
        counts.iter().for_each(|&(name, count)| sheet.fact(name, count));
        self.time_step.iter().for_each(|&step| sheet.fact("time_step", step));
        let [variables, rows, transitions, lag, order] = counts.map(|(_, count)| grouped(count));
        sheet.line(
            "Data",
            format!(
                "{variables} variables, {rows} rows, {transitions} transitions at a lag of {lag} and order {order}"
            ),
        );
        sheet.record(
            "whiteness_p_value",
            &p_value("The residuals' whiteness", self.whiteness.clone()),
        );
        sheet.fact("non_gaussian", self.non_gaussian.clone());
        self.removed.describe(self.original_step, sheet);
    }
}

impl Findings {
    fn describe_phi(&self, sheet: &mut Sheet) {
        let Estimate { corrected, bits, bias, partition, noise, .. } = &self.whole;
        sheet.show("phi_corrected_bits", corrected);
        sheet.record("phi_bits", bits);
        sheet.fact("phi_estimator", "plug-in");
        sheet.record("phi_bias_bits", &Figure::new("The estimator's bias", Unit::Bits, *bias));
        let plug_in = Figure { interval: None, ..bits.clone() };
        sheet.line(
            "  before correction",
            format!("{plug_in}, of which chance adds about {bias:.4}"),
        );
        if let Some(bits) = bits.number().filter(|_| self.normalize == Switch::On) {
            let figure =
                Figure::new("Φ for each variable", Unit::Bits, bits / partition.min_size() as f64);
            sheet.record("phi_normalized_bits", &figure);
            sheet.line("  normalized", format!("{figure} for each variable in the smaller part"));
        }
        let [low, high] = corrected.ends(noise.as_ref().err());
        sheet.record("phi_low_bits", &low);
        sheet.status("phi_interval_status", &low);
        sheet.record("phi_high_bits", &high);

        let of_noise = |part: fn(Noise) -> f64| noise.clone().map(part);
        let surrogate = Figure::new("Φ of surrogates", Unit::Bits, of_noise(|own| own.surrogate));
        sheet.record("phi_surrogate_bits", &surrogate);
        sheet.record("phi_p_value", &p_value("Coupling", of_noise(|own| own.p_value)));
        sheet.record("mixing_p_value", &p_value("Mixing", of_noise(|own| own.mixing_p_value)));
        let null = |own: Noise| if own.is_large_sample { "large-sample" } else { "resampled" };
        sheet.word("phi_null", "Kind of surrogates", noise.clone().map(null));
        let verdict = noise.clone().map(|own| own.verdict());
        sheet.word("verdict", "Verdict", verdict.clone().map(Verdict::name));
        sheet.word("verdict_sentence", "Verdict", verdict.map(Verdict::sentence));
        match noise {
            Ok(own @ Noise { p_value, mixing_p_value, .. }) => {
                sheet.line(
                    "  surrogates",
                    format!("{surrogate} on average, in artificial data with no coupling"),
                );
                sheet.line(
                    "Verdict",
                    format!("{}. {}", own.verdict().name(), own.verdict().sentence()),
                );
                let chances = format!(
                    "{p_value:.3} if nothing is coupled, {mixing_p_value:.3} if sensors only mix sources"
                );
                sheet.line("  p-values", chances);
            }
            Err(why) => sheet.line("Verdict", why.to_string()),
        }
    }

    fn describe_complex(&self, sheet: &mut Sheet) {
        let Complex { variables, is_exact, estimate, p_value: chance } = &self.complex;
        let named = |places: &[usize]| Vec::from_iter(places.iter().map(|&v| &*self.names[v]));
        let in_whole =
            |part: &Vec<usize>| named(&Vec::from_iter(part.iter().map(|&v| variables[v])));
        sheet.fact("complex", named(variables));
        sheet.fact("complex_exact", *is_exact);
        sheet.fact(
            "complex_partition",
            Vec::from_iter(estimate.partition.parts().iter().map(in_whole)),
        );

        // Its estimate's caveats go by a p-value that does not allow for the search.
        let caveat = (!is_exact).then(|| {
            let text = "There are too many variables to try every subset, so another may be more \
                        integrated than the main complex.";
            Note::new("complex", text)
        });
        let [corrected, bits] = [&estimate.corrected, &estimate.bits].map(|own| Figure {
            label: format!("The main complex's {}", own.label),
            caveats: Vec::from_iter(caveat.clone()),
            ..own.clone()
        });
        sheet.record("complex_phi_corrected_bits", &corrected);
        sheet.record("complex_phi_bits", &bits);
        sheet.record("complex_p_value", &p_value("The main complex's coupling", chance.clone()));
        let mixing = estimate.noise.clone().map(|own| own.mixing_p_value);
        sheet.record("complex_mixing_p_value", &p_value("The main complex's mixing", mixing));
        let verdict = self.complex.verdict().map(Verdict::name);
        sheet.word("complex_verdict", "The main complex's verdict", verdict.clone());

        let is_whole = variables.len() == self.names.len();
        let members =
            if is_whole { "all the variables".into() } else { named(variables).join(",") };
        sheet.line("Main complex", format!("{members} (the most integrated subset)"));
        let judged =
            chance.iter().zip(verdict).map(|(p, verdict)| format!("; p = {p:.3}, {verdict}"));
        sheet.line("  its Φ", format!("{corrected}{}", String::from_iter(judged)));
    }

    fn describe_cut(&self, sheet: &mut Sheet) {
        let Estimate { partition, search, .. } = &self.whole;
        sheet.fact("partition", self.names_in(partition));
        sheet.fact("partition_search", search.as_ref().map_or("none", |found| found.method.name()));
        sheet.fact("partition_exact", search.as_ref().map(|found| found.is_exact));
        let how = match search {
            None => "as given",
            Some(Found { method: Method::Exhaustive, .. }) => "the weakest of all cuts",
            Some(Found { is_exact: true, .. }) => {
                "the weakest of all cuts, by Queyranne's algorithm"
            }
            Some(_) => "the weakest cut that a search found, without trying them all",
        };
        sheet.line("Partition", format!("{} ({how})", self.in_words(partition)));
    }

    fn describe_conditions(&self, sheet: &mut Sheet) {
        if self.conditions.is_empty() {
            return;
        }
        let each = || self.conditions.iter();
        let cut =
            |own: &Condition| own.estimate.as_ref().ok().map(|own| self.names_in(&own.partition));
        sheet.fact("conditions", Vec::from_iter(each().map(|own| &*own.name)));
        sheet.fact("condition_partitions", Vec::from_iter(each().map(cut)));
        sheet.figures("condition_phi_corrected_bits", each().map(corrected_in));
        sheet.figures("condition_phi_bits", each().map(|own| figure_in(own, |own| &own.bits)));
        let noise = |own: &Condition| own.estimate.as_ref().map_err(Clone::clone)?.noise.clone();
        let of_coupling = |own| p_value("Coupling", noise(own).map(|own| own.p_value));
        let of_mixing = |own| p_value("Mixing", noise(own).map(|own| own.mixing_p_value));
        sheet.figures("condition_p_value", each().map(of_coupling));
        sheet.figures("condition_mixing_p_value", each().map(of_mixing));
        let verdict = |own| noise(own).ok().map(|own| own.verdict().name());
        sheet.fact("condition_verdicts", Vec::from_iter(each().map(verdict)));
        sheet.figures("condition_difference_bits", each().map(|own| own.difference.clone()));
        for (end, name) in ["low", "high"].into_iter().enumerate() {
            sheet.figures(
                &format!("condition_{name}_bits"),
                each().map(|own| corrected_in(own).ends(noise(own).as_ref().err())[end].clone()),
            );
            let of_difference = |own: &Condition| own.difference.ends(None)[end].clone();
            sheet.figures(&format!("condition_difference_{name}_bits"), each().map(of_difference));
        }

        for Condition { name, estimate, difference } in each() {
            let mut text = estimate.as_ref().map_or_else(Undefined::to_string, |own| {
                let verdict = own.noise.as_ref().map_or("no verdict", |own| own.verdict().name());
                format!(
                    "{} across the cut {}, {verdict}",
                    own.corrected,
                    self.in_words(&own.partition)
                )
            });
            text.extend(
                difference.number().map(|_| format!("; minus the first condition: {difference}")),
            );
            sheet.line(&format!("Condition {name}"), text);
        }
    }

    fn describe_windows(&self, sheet: &mut Sheet) {
        if self.windows.is_empty() {
            return;
        }
        sheet.series("window_first_row", self.windows.iter().map(|window| window.rows.start + 1));
        let figure =
            |window: &Window| Figure::new("Φ in a window", Unit::Bits, window.bits.clone());
        sheet.figures("window_phi_bits", self.windows.iter().map(figure));
        let known = || self.windows.iter().filter_map(|window| window.bits.as_ref().ok().copied());
        let (count, undefined) = (self.windows.len(), self.windows.len() - known().count());
        if let Some((min, max)) = known().reduce(f64::min).zip(known().reduce(f64::max)) {
            sheet.line(
                "Windows",
                format!("{count}, with Φ from {min:.4} to {max:.4} bits; --json lists them"),
            );
        }
        if undefined > 0 {
            let why = "too few transitions, or a column that is constant there";
            sheet.note(Note::new(
                "data",
                format!("Windows with no figure: {undefined}. They have {why}."),
            ));
        }
    }

    fn names_in(&self, partition: &Partition) -> Vec<Vec<&str>> {
        let names = |part: &Vec<usize>| part.iter().map(|&v| &*self.names[v]).collect();
        partition.parts().iter().map(names).collect()
    }

    fn in_words(&self, partition: &Partition) -> String {
        Vec::from_iter(self.names_in(partition).iter().map(|part| part.join(","))).join(" | ")
    }
}

fn corrected_in(condition: &Condition) -> Figure {
    figure_in(condition, |own| &own.corrected)
}

/// One of a condition's figures, with caveats that say which condition they are about.
fn figure_in(Condition { name, estimate, .. }: &Condition, of: fn(&Estimate) -> &Figure) -> Figure {
    let mut figure = match estimate {
        Ok(own) => of(own).clone(),
        Err(why) => {
            let caveat = Note::new("data", format!("There is no figure: {}.", why.reason));
            Figure::new("Φ", Unit::Bits, Value::Undefined(why.clone())).with_caveats([caveat])
        }
    };
    figure
        .caveats
        .iter_mut()
        .for_each(|note| note.text = format!("Condition {}: {}", quoted(name), note.text));
    figure
}

pub(super) fn p_value(test: &str, chance: Measured<f64>) -> Figure {
    Figure::new(format!("{test}, p-value"), Unit::None, chance)
}
