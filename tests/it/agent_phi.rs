//! Auto-Φ against its definition, and the RIIU paper's three propositions.

use faer::{Col, Mat, Side};
use phiscope::{
    math::random::Stream,
    nn::check::{assert_close, assert_gradient},
    phi::auto::{AutoPhi, Reading},
};

type Rows = Vec<Vec<f64>>;

/// Auto-Φ and its gradient in the last row, from the matrices Σ and R themselves.
pub fn plain(rows: &[Vec<f64>], rank: usize) -> (f64, Vec<f64>) {
    let (count, width) = (rows.len(), rows[0].len());
    let mean = |i: usize| rows.iter().map(|row| row[i]).sum::<f64>() / count as f64;
    let centred = Mat::from_fn(width, count, |i, row| rows[row][i] - mean(i));
    let sigma = &centred * centred.transpose() / count as f64;
    let eigen = sigma.self_adjoint_eigen(Side::Lower).unwrap();
    let top = eigen.U().subcols(width.saturating_sub(rank), rank.min(width));
    let residual = &sigma - top * top.transpose() * &sigma;
    let (left, whole) = (residual.norm_l2(), sigma.norm_l2());
    if left <= 1e-12 * whole {
        return (0.0, vec![0.0; width]);
    }
    let guarded = whole + 1e-9;
    let slope = residual / (left * guarded) - sigma * (left / (whole * guarded * guarded));
    let gradient: Col<f64> = slope * centred.col(count - 1) * (2.0 / count as f64);
    (left / guarded, gradient.iter().copied().collect())
}

fn normal_rows(seed: u32, count: usize, width: usize) -> Rows {
    let mut stream = Stream::new(seed, "test");
    (0..count).map(|_| (0..width).map(|_| stream.normal()).collect()).collect()
}

fn scaled(rows: &Rows, scale: impl Fn(usize, usize) -> f64) -> Rows {
    let row = |(t, row): (usize, &Vec<f64>)| {
        row.iter().enumerate().map(|(i, value)| value * scale(t, i)).collect()
    };
    rows.iter().enumerate().map(row).collect()
}

/// A window with room for one more than these rows.
fn window_of(rows: &[Vec<f64>], rank: usize) -> AutoPhi {
    let mut window = AutoPhi::new(rows[0].len(), rows.len() + 1, rank);
    rows.iter().for_each(|row| drop(window.push(row)));
    window
}

fn read(rows: &[Vec<f64>], rank: usize) -> Reading {
    let (newest, older) = rows.split_last().unwrap();
    window_of(older, rank).probe(newest)
}

fn norm<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    values.into_iter().map(|value| value * value).sum::<f64>().sqrt()
}

#[test]
fn the_running_spectrum_follows_the_definition() {
    for (seed, (width, length, rank)) in
        (0..).zip([(48, 64, 16), (48, 32, 16), (13, 100, 3), (5, 4, 1), (1, 2, 0), (7, 9, 0)])
    {
        let noise = normal_rows(seed, 280, width);
        let streams = [
            ("noise", noise.clone()),
            ("a steep spectrum", scaled(&noise, |_, i| 0.8f64.powi(i as i32))),
            ("dead units", scaled(&noise, |_, i| f64::from(i % 3 != 1))),
            ("a burst", scaled(&noise, |t, _| if t % 130 < 20 { 300.0 } else { 0.1 })),
            ("fading", scaled(&noise, |t, _| 0.98f64.powi(t as i32))),
            ("a cycle", (0..280).map(|t| noise[t % 23].clone()).collect()),
            ("twin units", noise.iter().map(|r| (0..width).map(|i| r[i / 2]).collect()).collect()),
        ];
        for (name, rows) in streams {
            let mut window = AutoPhi::new(width, length, rank);
            for (t, row) in rows.iter().enumerate() {
                let probed = window.probe(row);
                let reading = window.push(row);
                assert_eq!(probed, reading);
                if t % 3 == 0 {
                    let (phi, gradient) = plain(&rows[(t + 1).saturating_sub(length)..=t], rank);
                    let errors = reading.gradient.iter().zip(&gradient).map(|(a, b)| a - b);
                    let error = norm(&errors.collect::<Vec<_>>());
                    assert!(
                        (reading.phi - phi).abs() < 1e-10
                            && error <= 1e-6 * norm(&gradient) + 1e-11,
                        "{name}, {width} wide, row {t}: {} for {phi}, gradient off by {error}",
                        reading.phi
                    );
                }
            }
        }
    }
}

#[test]
fn a_constant_window_reads_zero_and_a_bad_row_is_not_taken() {
    let constant = read(&vec![vec![0.3, -2.0, 7.0]; 10], 1);
    assert_eq!((constant.phi, constant.gradient.to_vec()), (0.0, vec![0.0; 3]));

    let rows = normal_rows(0, 8, 3);
    let mut window = window_of(&rows[..7], 1);
    for bad in [f64::NAN, f64::INFINITY, 1e300] {
        assert!(window.push(&[0.0, bad, 0.0]).phi.is_nan());
    }
    assert_eq!(window.push(&rows[7]), read(&rows, 1));
}

#[test]
fn a_window_of_at_most_rank_plus_one_rows_reads_zero() {
    for (length, is_zero) in [(8, true), (17, true), (18, false)] {
        let mut window = AutoPhi::new(48, length, 16);
        let readings: Vec<_> = normal_rows(1, 200, 48).iter().map(|row| window.push(row)).collect();
        for Reading { phi, gradient, .. } in &readings[length..] {
            assert_eq!((*phi == 0.0, norm(gradient) == 0.0), (is_zero, is_zero), "{length}");
        }
    }
}

/// Two units side by side. Each row of one meets each row of the other, so they are uncorrelated.
fn side_by_side(first: &Rows, second: &Rows) -> Rows {
    first.iter().flat_map(|a| second.iter().map(move |b| [&a[..], b].concat())).collect()
}

/// The four corners of a rectangle with these half sides.
fn rectangle(a: f64, b: f64) -> Rows {
    vec![vec![a, b], vec![a, -b], vec![-a, b], vec![-a, -b]]
}

#[test]
fn proposition_1_is_false_since_two_copies_of_a_unit_score_what_one_does() {
    let unit = rectangle(2.0, 1.0);
    let [one, two] = [read(&unit, 1).phi, read(&side_by_side(&unit, &unit), 2).phi];
    assert_close(&[one, two], &[1.0 / 17f64.sqrt(); 2], 1e-9);
}

#[test]
fn proposition_1_holds_for_squared_norms_if_the_top_directions_are_each_units_own() {
    let squared_residual = |Reading { phi, eigenvalues, .. }| (phi * norm(&eigenvalues)).powi(2);
    for seed in 0..20 {
        let unit = |seed, width, rank| {
            scaled(&normal_rows(seed, 12, width), |_, i| if i < rank { 10.0 } else { 1.0 })
        };
        let (first, second) = (unit(seed, 5, 2), unit(seed + 100, 4, 1));
        let parts = squared_residual(read(&first, 2)) + squared_residual(read(&second, 1));
        let whole = squared_residual(read(&side_by_side(&first, &second), 3));
        assert_close(&[whole / parts], &[1.0], 1e-8);
    }
    // Here both top directions are the first unit's: 4² + 1² is left, not 9² + 1².
    let lopsided = side_by_side(&rectangle(4.0, 3.0), &rectangle(2.0, 1.0));
    assert_close(&[squared_residual(read(&lopsided, 2))], &[17.0], 1e-7);
}

#[test]
fn proposition_2_holds_except_where_two_eigenvalues_meet_at_the_cut() {
    for (seed, (width, count, rank)) in (0..).zip([(48, 64, 16), (48, 24, 16), (6, 30, 2)]) {
        let rows = normal_rows(seed, count, width);
        let (newest, window) = (&rows[0], window_of(&rows[1..], rank));
        assert_gradient(newest, &window.probe(newest).gradient.to_vec(), |row| {
            window.probe(row).phi
        });
    }
    // A square's two variances are equal, and Auto-Φ falls on both sides of it: a kink.
    let square = rectangle(1.0, 1.0);
    let window = window_of(&square[1..], 1);
    let slope = |step: f64| (window.probe(&[1.0 + step, 1.0]).phi - read(&square, 1).phi) / step;
    assert!(slope(1e-6) < -0.1 && slope(-1e-6) > 0.1);
}

/// How much Auto-Φ gains from a step of η times its gradient. `eta` is given the paper's 2 / L.
fn gain(rows: &Rows, eta: impl Fn(f64) -> f64) -> f64 {
    let (newest, window) = (&rows[0], window_of(&rows[1..], 2));
    let Reading { phi, gradient, eigenvalues } = window.probe(newest);
    let eta = eta(norm(&eigenvalues) / eigenvalues[0]);
    let moved: Vec<f64> = newest.iter().zip(gradient).map(|(z, slope)| z + eta * slope).collect();
    window.probe(&moved).phi - phi
}

#[test]
fn proposition_3_holds_for_a_small_step_but_not_up_to_its_bound() {
    for seed in 0..50 {
        let rows = normal_rows(seed, 20, 6);
        assert!(gain(&rows, |_| 0.01) > 0.0, "seed {seed}");
        // The bound ignores the states' scale, while the gradient grows as they shrink.
        assert!(gain(&scaled(&rows, |_, _| 0.003), |bound| bound / 2.0) < 0.0, "seed {seed}");
    }
}
