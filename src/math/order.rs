//! One sort for every ranking by a number, since each further one adds kilobytes to the wasm.

/// The indices of the keys from least to greatest, ties in their own order.
pub fn argsort(keys: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
    order
}
