//! The Fiedler vector of a graph: the smoothest way to number its nodes, other than all alike. Its
//! low and its high values lie on the two sides of a weak cut.

use faer::{Col, Mat, Side};

use super::{random::Stream, sparse::Sparse};

const MAX_ITERATIONS: usize = 3000;
/// The residual at which to stop, as a share of the eigenvalue. Only the values' order is used.
const TOLERANCE: f64 = 1e-3;

/// The second eigenvector of the Laplacian of |W| + |W|ᵀ, for a graph that is in one piece. It is
/// found by LOBPCG: each iteration takes the best vector in the span of the last one, its residual
/// and the last change.
pub(crate) fn fiedler_vector(weights: &Sparse<f32>) -> Vec<f64> {
    let size = weights.size();
    let laplacian = |x: &Col<f64>| {
        let mut y = Col::zeros(size);
        for (row, (columns, values)) in weights.rows().enumerate() {
            for (&column, value) in columns.iter().zip(values) {
                let flow = f64::from(value.abs()) * (x[row] - x[column as usize]);
                y[row] += flow;
                y[column as usize] -= flow;
            }
        }
        y
    };
    let constant = Col::full(size, (size as f64).sqrt().recip());
    let mut stream = Stream::new(0, "fiedler start");
    let mut directions = vec![Col::from_fn(size, |_| stream.normal())];
    for _ in 0..MAX_ITERATIONS {
        let basis = orthonormal(&constant, directions);
        let images = Vec::from_iter(basis.iter().map(laplacian));
        let small =
            Mat::from_fn(basis.len(), basis.len(), |i, j| basis[i].transpose() * &images[j]);
        let eigen = small.self_adjoint_eigen(Side::Lower).expect("the weights are finite");
        let (value, shares) = (eigen.S()[0], eigen.U().col(0));
        let mixed = |columns: &[Col<f64>], from: usize| {
            (from..columns.len())
                .fold(Col::<f64>::zeros(size), |sum, i| sum + &columns[i] * shares[i])
        };
        let vector = mixed(&basis, 0);
        let residual = mixed(&images, 0) - &vector * value;
        let has_converged = residual.norm_l2() <= TOLERANCE * value;
        directions = vec![vector, residual, mixed(&basis, 1)];
        if has_converged {
            break;
        }
    }
    directions[0].iter().copied().collect()
}

/// An orthonormal basis of what the directions add to a unit vector.
fn orthonormal(unit: &Col<f64>, directions: Vec<Col<f64>>) -> Vec<Col<f64>> {
    let mut basis: Vec<Col<f64>> = Vec::new();
    for mut direction in directions {
        let length = direction.norm_l2();
        for known in [unit].into_iter().chain(&basis) {
            let overlap: f64 = known.transpose() * &direction;
            direction -= known * overlap;
        }
        let left = direction.norm_l2();
        basis.extend((left > 1e-6 * length).then(|| direction / left));
    }
    basis
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_a_dense_solver() {
        for (size, reach) in [(2, 2), (3, 3), (40, 40), (150, 6)] {
            let mut stream = Stream::new(size, "test");
            // A path, and other entries up to some distance from it.
            let rows = (0..size).map(|row| {
                let near = (row + stream.below(reach)).min(size - 1);
                [row.saturating_sub(1), near].map(|column| (column, stream.symmetric() as f32))
            });
            let weights = Sparse::from_rows(rows);
            let mut laplacian = Mat::<f64>::zeros(size as usize, size as usize);
            for (a, b, value) in weights.entries() {
                for (place, sign) in [((a, a), 1.0), ((b, b), 1.0), ((a, b), -1.0), ((b, a), -1.0)]
                {
                    laplacian[place] += sign * f64::from(value.abs());
                }
            }
            let eigen = laplacian.self_adjoint_eigen(Side::Lower).unwrap();
            let overlap: f64 =
                eigen.U().col(1).transpose() * Col::from_iter(fiedler_vector(&weights));
            assert!(overlap.abs() > 0.999, "{size}: {overlap}");
        }
    }
}
