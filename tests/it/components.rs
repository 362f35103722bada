//! Φ of principal components, for states that are wide or have no noise of their own.

use phiscope::{
    Result,
    experiment::{Report, data},
    ndarray::{Array2, Axis, concatenate},
    table::Series,
};
use serde_json::json;

use crate::{data::noise, support::settings};

/// The states of a noiseless recurrent network that reads three inputs.
fn states(units: usize, seed: u32) -> Array2<f64> {
    let weights = noise(units, units, 0.0, seed) * (0.8 / (units as f64).sqrt());
    let mut states = noise(2500, 3, 0.0, seed + 1).dot(&noise(3, units, 0.0, seed + 2)) * 0.3;
    for row in 1..states.nrows() {
        let next = (weights.dot(&states.row(row - 1)) + states.row(row)).mapv(f64::tanh);
        states.row_mut(row).assign(&next);
    }
    states
}

fn measure(states: &Array2<f64>, changes: &str) -> Result<Report> {
    let names = Vec::from_iter((1..=states.ncols()).map(|unit| format!("h{unit}")));
    let series = Series::from_array(&Vec::from_iter(names.iter().map(String::as_str)), states)?;
    Ok(data::measure(&settings(&format!("lags=0&{changes}")), &series)?.report)
}

#[test]
fn wide_states_are_refused_with_the_way_out_and_dead_units_and_scales_do_not_matter() {
    let wide = states(300, 0);
    assert!(measure(&wide, "").unwrap_err().to_string().contains("components"));
    let plain = measure(&wide, "components=6&order=2").unwrap();
    assert_eq!(
        (&plain.metrics["variables"], &plain.metrics["verdict"]),
        (&json!(6), &json!("coupled"))
    );
    assert!(plain.notes.iter().any(|note| note.text.contains("6 principal components")));

    let mut changed = concatenate![Axis(1), Array2::zeros((2500, 1)), wide];
    changed.column_mut(5).mapv_inplace(|value| 1e6 * value + 3.0);
    let changed = measure(&changed, "components=6&order=2").unwrap();
    assert!((changed.number("phi_bits").unwrap() - plain.number("phi_bits").unwrap()).abs() < 1e-6);
}

#[test]
fn a_given_cut_still_lies_between_the_units() {
    let apart = concatenate![Axis(1), states(40, 10), states(40, 20)];
    let [apart, one] =
        [apart, states(80, 30)].map(|own| measure(&own, "components=8&cut=halves").unwrap());
    assert_eq!(
        apart.metrics["partition"][1],
        json!(["part 2 PC1", "part 2 PC2", "part 2 PC3", "part 2 PC4"])
    );
    assert_eq!(
        (&apart.metrics["verdict"], &one.metrics["verdict"]),
        (&json!("none"), &json!("coupled"))
    );
}

#[test]
fn no_more_components_are_kept_than_the_columns_have_directions() {
    let flat = noise(1000, 3, 0.0, 0).dot(&noise(3, 20, 0.0, 1));
    assert_eq!(measure(&flat, "components=10").unwrap().metrics["variables"], 3);
    let line = noise(1000, 1, 0.0, 0).dot(&noise(1, 20, 0.0, 1));
    assert!(
        measure(&line, "components=10").unwrap_err().to_string().contains("one direction only")
    );
}
