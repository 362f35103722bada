//! All that was found of one series.

use super::{Condition, Estimate, Noise, Picture, Profile, Window};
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
    /// Every measure across the same cut.
    pub anatomy: Anatomy,
    /// Every measure against the lag in rows, if that was asked for.
    pub lags: Option<Profile<usize>>,
    /// Each condition, if it has any.
    pub conditions: Vec<Condition>,
    /// Each place of the sliding window, if one was asked for.
    pub windows: Vec<Window>,
    /// For the simulated pair, the true values along each of its two settings.
    pub exact: Vec<(&'static str, Profile<f64>)>,
    /// What the page draws of it.
    pub picture: Picture,
    /// Of the variables, which partitions know by their places here.
    pub names: Vec<String>,
    /// How many were measured.
    pub rows: usize,
    /// In rows.
    pub lag: usize,
    /// The time between rows, if it is known.
    pub time_step: Option<f64>,
    pub(super) normalize: Switch,
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        self.describe_phi(sheet);
        self.describe_cut(sheet);
        self.anatomy.show(sheet);
        self.lags.iter().for_each(|lags| lags.record("lag", sheet));
        self.describe_conditions(sheet);
        self.describe_windows(sheet);
        self.exact.iter().for_each(|(name, profile)| profile.record(name, sheet));

        let counts = [
            ("variables", self.names.len()),
            ("rows", self.rows),
            ("transitions", self.whole.transitions),
            ("lag_rows", self.lag),
        ];
        counts.iter().for_each(|&(name, count)| sheet.fact(name, count));
        self.time_step.iter().for_each(|&step| sheet.fact("time_step", step));
        let [variables, rows, transitions, lag] = counts.map(|(_, count)| grouped(count));
        sheet.line(
            "Data",
            format!(
                "{variables} variables, {rows} rows, {transitions} transitions at a lag of {lag}"
            ),
        );
    }
}

impl Findings {
    fn describe_phi(&self, sheet: &mut Sheet) {
        let Estimate { bits, partition, noise, .. } = &self.whole;
        sheet.record("phi_bits", bits);
        sheet.line(&bits.label, Figure { interval: None, ..bits.clone() }.to_string());
        sheet.fact("phi_estimator", "plug-in");
        if let Some(bits) = bits.number().filter(|_| self.normalize == Switch::On) {
            let figure =
                Figure::new("Φ for each variable", Unit::Bits, bits / partition.min_size() as f64);
            sheet.record("phi_normalized_bits", &figure);
            sheet.line("  normalized", format!("{figure} a variable"));
        }

        let [low, high] = bits.ends(noise.as_ref().err());
        let [bias, surrogate, p_value] = [
            of_noise("The estimator's bias", Unit::Bits, noise, |noise| noise.bias),
            of_noise("Φ of surrogates", Unit::Bits, noise, |noise| noise.surrogate),
            p_value(noise),
        ];
        sheet.record("phi_low_bits", &low);
        sheet.status("phi_interval_status", &low);
        sheet.record("phi_high_bits", &high);
        sheet.record("phi_bias_bits", &bias);
        sheet.record("phi_surrogate_bits", &surrogate);
        sheet.record("phi_p_value", &p_value);
        match (low.number(), noise) {
            (Some(low), Ok(Noise { bias, p_value, .. })) => {
                sheet.line(
                    "  95 % interval",
                    format!("{low:.4} to {high}, less a bias of {bias:.4}"),
                );
                sheet.line("  surrogates", format!("{surrogate} on average; p = {p_value:.3}"));
            }
            _ => sheet.line("  95 % interval", low.to_string()),
        }
    }

    fn describe_cut(&self, sheet: &mut Sheet) {
        let Estimate { partition, search, .. } = &self.whole;
        sheet.fact("partition", self.names_in(partition));
        sheet.fact("partition_search", search.as_ref().map_or("none", |found| found.method.name()));
        sheet.fact("partition_exact", search.as_ref().map(|found| found.is_exact));
        let how = match search {
            None => "as given",
            Some(Found { method: Method::Exhaustive, .. }) => "the least of all cuts",
            Some(Found { is_exact: true, .. }) => "the least of all cuts, by Queyranne's algorithm",
            Some(_) => "the least that Queyranne's algorithm and small moves found",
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
        sheet.figures("condition_phi_bits", each().map(bits_in));
        let noise = |own: &Condition| own.estimate.as_ref().map_err(Clone::clone)?.noise.clone();
        sheet.figures("condition_p_value", each().map(|own| p_value(&noise(own))));
        sheet.figures("condition_difference_bits", each().map(|own| own.difference.clone()));
        for (end, name) in ["low", "high"].into_iter().enumerate() {
            sheet.figures(
                &format!("condition_{name}_bits"),
                each().map(|own| bits_in(own).ends(noise(own).as_ref().err())[end].clone()),
            );
            let of_difference = |own: &Condition| own.difference.ends(None)[end].clone();
            sheet.figures(&format!("condition_difference_{name}_bits"), each().map(of_difference));
        }

        for Condition { name, estimate, difference } in each() {
            let mut text = estimate.as_ref().map_or_else(Undefined::to_string, |own| {
                format!("{} at {}", own.bits, self.in_words(&own.partition))
            });
            text.extend(difference.number().map(|_| format!("; less the first, {difference}")));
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
                format!("{count}, from {min:.4} to {max:.4} bits; --json lists them"),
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

/// A condition's Φ, with caveats that say which condition they are about.
fn bits_in(Condition { name, estimate, .. }: &Condition) -> Figure {
    let mut figure = match estimate {
        Ok(own) => own.bits.clone(),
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

fn of_noise(label: &str, unit: Unit, noise: &Measured<Noise>, part: fn(Noise) -> f64) -> Figure {
    Figure::new(label, unit, noise.clone().map(part))
}

fn p_value(noise: &Measured<Noise>) -> Figure {
    of_noise("p-value", Unit::None, noise, |noise| noise.p_value)
}
