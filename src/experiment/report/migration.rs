//! Reads stored results. The first release wrote no `figures`, so theirs are rebuilt here from its
//! conventions for names and statuses. Nothing else may go by those conventions.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Report;
use crate::{
    Error, Result, Undefined,
    figure::{Bound, Censored, Figure, Unit, Value},
};

const HEADLINES: [&str; 10] = [
    "phi_bits",
    "ridge_valid_bpc",
    "logistic_valid_bpc",
    "retrieval_valid_bpc",
    "decode_depth",
    "valid_bpc",
    "return_final",
    "repair_episodes",
    "auto_phi_mean",
    "geometric_spearman",
];

impl Report {
    /// A result as any release has stored it.
    pub fn from_json(mut json: Json) -> Result<Self> {
        let is_first_release = json.is_object() && json.get("figures").is_none();
        if is_first_release {
            json["figures"] = json!({});
        }
        let mut report =
            Self::deserialize(json).map_err(|error| Error::Input(error.to_string()))?;
        if is_first_release {
            let in_series = report.series.iter().flat_map(|(name, values)| {
                let values = (1..).zip(values.as_array().into_iter().flatten());
                let wanted = values
                    .filter(move |(_, value)| value.is_null() || name == "condition_phi_bits");
                wanted.map(move |(place, _)| (name, format!("[{place}]")))
            });
            let metrics = report.metrics.keys().map(|name| (name, String::new()));
            let rebuilt = |(name, place): (&String, String)| {
                Some((format!("{name}{place}"), rebuild(&report, name, &place)?))
            };
            report.figures = metrics.chain(in_series).filter_map(rebuilt).collect();
        }
        Ok(report)
    }
}

/// `place` is empty for a metric, and `[n]` for the n-th value of a series.
fn rebuild(report: &Report, name: &str, place: &str) -> Option<Figure> {
    let get = |name: &str| match place.trim_matches(['[', ']']).parse::<usize>() {
        Ok(place) => report.series.get(name)?.get(place - 1),
        Err(_) => report.metrics.get(name),
    };
    // A status is named after as much of its metric's name as it speaks for.
    let stems = name.rmatch_indices('_').map(|(end, _)| &name[..=end]).chain([""]);
    let mut statuses =
        [format!("{name}_status")].into_iter().chain(stems.map(|stem| format!("{stem}status")));
    let censored =
        |bound, words: &str| Value::Censored(Censored { bound, words: words.into(), reason: None });
    let value = match (get(name)?, statuses.find_map(|status| get(&status)?.as_str())) {
        (Json::Number(number), _) => number.as_f64()?.into(),
        (Json::Null, Some(words @ "not recovered")) => censored(Bound::Never, words),
        (Json::Null, Some(words @ "20 or more")) => censored(Bound::AtLeast(20.0), words),
        (Json::Null, Some(words @ "under 1")) => censored(Bound::Under(1.0), words),
        (Json::Null, status) => {
            Value::Undefined(match status.and_then(|text| text.split_once(": ")) {
                Some((words, reason)) => Undefined { words: words.into(), reason: reason.into() },
                None => Undefined::new("the stored result has no number"),
            })
        }
        _ => return None,
    };
    let ends = |stem: &str| {
        let [low, high] = ["low", "high"].map(|end| get(&format!("{stem}_{end}_bits"))?.as_f64());
        Some([low?.into(), high?.into()])
    };
    let interval = match name {
        "phi_bits" => ends("phi"),
        "condition_phi_bits" => ends("condition"),
        _ => None,
    };
    let is_headline = place.is_empty() && HEADLINES.contains(&name);
    Some(Figure {
        interval,
        is_headline,
        ..Figure::new(format!("{name}{place}"), Unit::None, value)
    })
}
