//! Auto-Φ of a whole window at once, with its slope in every row.

use faer::{Col, Mat, Side};
use ndarray::{Array2, ArrayView2, Axis};

use super::of_eigenvalues;
use crate::{Error, Result, memory};

/// Auto-Φ of a window with a row for each moment, and its slope in each of the window's values.
///
/// ```
/// use phiscope::{ndarray::array, phi::auto};
///
/// // Four corners of a rectangle: variances of 4 and 1, of which rank 1 leaves the second.
/// let window = array![[2.0, 1.0], [2.0, -1.0], [-2.0, 1.0], [-2.0, -1.0]];
/// let (phi, gradient) = auto::of_window(window.view(), 1)?;
/// assert!((phi - 1.0 / 17f64.sqrt()).abs() < 1e-9);
/// assert!(gradient[[0, 0]] < 0.0 && gradient[[0, 1]] > 0.0);
/// # Ok::<(), phiscope::Error>(())
/// ```
pub fn of_window(window: ArrayView2<f64>, rank: usize) -> Result<(f64, Array2<f64>)> {
    let (rows, width) = window.dim();
    if rows < 2 || width == 0 {
        return Err(Error::Input(format!(
            "a window needs at least 2 rows and a column, and its shape is [{rows}, {width}]"
        )));
    }
    if let Some(((row, column), value)) =
        window.indexed_iter().find(|(_, value)| !(**value as f32).is_finite())
    {
        let cell = format!("row {}, column {}", row + 1, column + 1);
        return Err(Error::Input(format!("{cell} has {value:e}, which is not a usable number")));
    }
    let side = rows.min(width);
    memory::check(32.0 * (rows * width + side * side) as f64, "its Auto-Φ", "use fewer rows")?;

    // XᵀX and XXᵀ have the same eigenvalues but for zeros, so the smaller serves.
    let mean = window.mean_axis(Axis(0)).expect("it has rows");
    let centred = Mat::from_fn(rows, width, |row, column| window[[row, column]] - mean[column]);
    let tall = if width <= rows { centred.as_ref() } else { centred.transpose() };
    let eigen = (tall.transpose() * tall / rows as f64).self_adjoint_eigen(Side::Lower);
    let eigen = eigen.map_err(|_| Error::Failed("its eigenvalues could not be found".into()))?;
    let values = Vec::from_iter(eigen.S().column_vector().iter().rev().copied());
    let (phi, slopes) = of_eigenvalues(&values, rank);

    // ∂Φ̂/∂Σ has Σ's eigenvectors, and these slopes for eigenvalues.
    let gains = Col::from_fn(side, |place| 2.0 * slopes[side - 1 - place] / rows as f64);
    let gradient = tall * (eigen.U() * gains.as_diagonal() * eigen.U().transpose());
    let gradient = if width <= rows { gradient.as_ref() } else { gradient.transpose() };
    Ok((phi, Array2::from_shape_fn((rows, width), |place| gradient[place])))
}
