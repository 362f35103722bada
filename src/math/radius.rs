//! The spectral radius of a matrix known by its action on vectors.
//!
//! A random matrix has many eigenvalues of nearly the largest modulus, and a Krylov solver applied
//! to it directly may settle on the wrong one. So Arnoldi's method is run on a power of the matrix,
//! which pulls the moduli apart, and restarted on twice the power until several leading values
//! have small residuals. A relative error in the power's radius is divided by the power.

use faer::{Col, Mat, c64};

use super::random::Stream;
use crate::{Error, Result};

/// Up to this size, all eigenvalues are computed directly.
const DENSE_UP_TO: usize = 48;
const KRYLOV_SIZE: usize = 30;
/// How many leading eigenvalues must converge. A conjugate pair counts as two.
const WANTED: usize = 4;
const RESIDUAL: f64 = 1e-9;
const STEADY: f64 = 1e-5;
const FIRST_POWER: u32 = 16;
const LAST_POWER: u32 = 1 << 16;

/// The largest modulus of an eigenvalue of the square matrix for which `apply(x, y)` sets
/// `y` to the product with `x`.
pub(crate) fn spectral_radius(size: usize, apply: impl Fn(&[f64], &mut [f64])) -> Result<f64> {
    search(size, apply, 0.0)
}

/// The same for a matrix that may have any number of eigenvalues of the largest modulus, as an
/// orthogonal one has. No Ritz value converges then, and the rate at which a vector grows must do.
pub(crate) fn any_spectral_radius(size: usize, apply: impl Fn(&[f64], &mut [f64])) -> Result<f64> {
    search(size, apply, STEADY)
}

/// Three rates of growth in a row that agree within `steady` end the search too.
fn search(size: usize, apply: impl Fn(&[f64], &mut [f64]), steady: f64) -> Result<f64> {
    if size <= DENSE_UP_TO {
        return dense_radius(size, apply);
    }
    let mut stream = Stream::new(0, "krylov start");
    let mut start = Col::from_fn(size, |_| stream.normal());
    // The matrix is divided by the latest estimate, so that its powers neither overflow nor vanish.
    let mut radius = growth_rate(&apply, &start);
    let (mut power, mut rates) = (FIRST_POWER, [0.0; 3]);
    while radius > 0.0 && power <= LAST_POWER {
        let krylov = Krylov::build(&start, |x| apply_power(&apply, x, power, radius));
        let (modulus, residual) = krylov.leading_ritz_values()?;
        let (next, growth) = krylov.last_power();
        rates = [rates[1], rates[2], radius * libm::pow(growth, 1.0 / f64::from(power))];
        radius *= libm::pow(modulus, 1.0 / f64::from(power));
        if residual <= RESIDUAL * modulus {
            return Ok(radius);
        }
        if rates.iter().all(|rate| (rate / rates[2] - 1.0).abs() < steady) {
            return Ok(rates[2]);
        }
        start = next;
        power *= 2;
    }
    if radius == 0.0 { Ok(0.0) } else { Err(no_convergence()) }
}

fn dense_radius(size: usize, apply: impl Fn(&[f64], &mut [f64])) -> Result<f64> {
    let identity = Mat::<f64>::identity(size, size);
    let mut matrix = Mat::zeros(size, size);
    (0..size).for_each(|j| apply(identity.col_as_slice(j), matrix.col_as_slice_mut(j)));
    let eigenvalues = matrix.eigenvalues().map_err(|_| no_convergence())?;
    Ok(eigenvalues.iter().map(|value| modulus(*value)).fold(0.0, f64::max))
}

fn no_convergence() -> Error {
    Error::Failed(
        "the weights' spectral radius could not be found exactly; try another seed".into(),
    )
}

fn modulus(value: c64) -> f64 {
    libm::hypot(value.re, value.im)
}

/// A first estimate of the radius: how fast a vector grows.
fn growth_rate(apply: &impl Fn(&[f64], &mut [f64]), start: &Col<f64>) -> f64 {
    let grown = apply_power(apply, start.iter().copied().collect(), FIRST_POWER, 1.0);
    libm::pow(grown.norm_l2() / start.norm_l2(), 1.0 / f64::from(FIRST_POWER))
}

fn apply_power(
    apply: &impl Fn(&[f64], &mut [f64]),
    mut x: Vec<f64>,
    power: u32,
    scale: f64,
) -> Col<f64> {
    let mut y = vec![0.0; x.len()];
    for _ in 0..power {
        apply(&x, &mut y);
        // Parts that have died away are dropped before they turn subnormal, which is slow.
        x.iter_mut().zip(&y).for_each(|(x, y)| *x = if y.abs() > 1e-200 { y / scale } else { 0.0 });
    }
    Col::from_iter(x)
}

/// An orthonormal basis V and a Hessenberg matrix H with A·V = V·H + `remainder`·v·eₘᵀ.
struct Krylov {
    basis: Mat<f64>,
    hessenberg: Mat<f64>,
    remainder: f64,
}

impl Krylov {
    fn build(start: &Col<f64>, apply: impl Fn(Vec<f64>) -> Col<f64>) -> Self {
        let mut basis = Mat::zeros(start.nrows(), KRYLOV_SIZE);
        let mut hessenberg = Mat::<f64>::zeros(KRYLOV_SIZE + 1, KRYLOV_SIZE);
        let (mut next, mut remainder, mut size) = (start.clone(), start.norm_l2(), 0);
        while size < KRYLOV_SIZE && remainder > 0.0 {
            basis.col_mut(size).copy_from(&next / remainder);
            next = apply(basis.col_as_slice(size).to_vec());
            size += 1;
            let (known, length) = (basis.subcols(0, size), next.norm_l2());
            // Gram-Schmidt twice over keeps the basis orthogonal to rounding.
            for _ in 0..2 {
                let overlap = known.transpose() * &next;
                next -= known * &overlap;
                (0..size).for_each(|i| hessenberg[(i, size - 1)] += overlap[i]);
            }
            // Nothing left but rounding: the basis spans an invariant subspace.
            remainder = if next.norm_l2() > 1e-13 * length { next.norm_l2() } else { 0.0 };
            hessenberg[(size, size - 1)] = remainder;
        }
        basis.truncate(start.nrows(), size);
        hessenberg.truncate(size, size);
        Self { basis, hessenberg, remainder }
    }

    /// The largest modulus of a Ritz value, and the largest residual among the wanted ones.
    fn leading_ritz_values(&self) -> Result<(f64, f64)> {
        let eigen = self.hessenberg.eigen().map_err(|_| no_convergence())?;
        let size = self.hessenberg.nrows();
        let mut pairs: Vec<(f64, f64)> = (0..size)
            .map(|i| {
                let vector = eigen.U().col(i);
                (
                    modulus(eigen.S()[i]),
                    self.remainder * modulus(vector[size - 1]) / vector.norm_l2(),
                )
            })
            .collect();
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok((pairs[0].0, pairs.iter().take(WANTED).map(|pair| pair.1).fold(0.0, f64::max)))
    }

    /// The direction of the highest power applied to the start, and the mean growth on the way there.
    /// Unlike a restart from Ritz vectors, it cannot lose the leading eigenvector.
    fn last_power(&self) -> (Col<f64>, f64) {
        let (steps, mut log_growth) = (self.hessenberg.nrows() - 1, 0.0);
        let mut coordinates = Col::from_fn(self.hessenberg.nrows(), |i| f64::from(i == 0));
        for _ in 0..steps {
            coordinates = &self.hessenberg * &coordinates;
            log_growth += libm::log(coordinates.norm_l2());
            coordinates /= coordinates.norm_l2();
        }
        (&self.basis * coordinates, libm::exp(log_growth / steps as f64))
    }
}
