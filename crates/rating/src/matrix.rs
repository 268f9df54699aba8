//! The little linear algebra that a fit needs.

use std::ops::{Index, IndexMut};

/// In eight sums side by side, which the processor can add at once.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a, b) = (&a[..a.len().min(b.len())], &b[..a.len().min(b.len())]);
    let ((a_blocks, a_rest), (b_blocks, b_rest), mut sums) = (a.as_chunks::<8>(), b.as_chunks::<8>(), [0.0; 8]);
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// `from + distance * direction`
pub(crate) fn moved(from: &[f64], direction: &[f64], distance: f64) -> Vec<f64> {
    from.iter().zip(direction).map(|(from, direction)| from + distance * direction).collect()
}

/// A square matrix, indexed as `matrix[row][column]`.
#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

impl Matrix {
    pub(crate) fn zeros(size: usize) -> Self {
        Self { size, cells: vec![0.0; size * size] }
    }

    /// `vᵀ M v`
    pub(crate) fn quadratic_form(&self, v: &[f64]) -> f64 {
        (0..self.size).map(|row| v[row] * dot(&self[row], v)).sum()
    }

    /// Factors `M` with `ridge` added along its diagonal, which must be symmetric and positive definite.
    pub(crate) fn cholesky(&self, ridge: &[f64]) -> Cholesky {
        let mut lower = Self::zeros(self.size);
        for row in 0..self.size {
            for column in 0..=row {
                let rest = self[row][column] - dot(&lower[row][..column], &lower[column][..column]);
                lower[row][column] =
                    if row == column { (rest + ridge[row]).sqrt() } else { rest / lower[column][column] };
            }
        }
        Cholesky(lower)
    }
}

impl Index<usize> for Matrix {
    type Output = [f64];

    fn index(&self, row: usize) -> &[f64] {
        &self.cells[row * self.size..][..self.size]
    }
}

impl IndexMut<usize> for Matrix {
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.cells[row * self.size..][..self.size]
    }
}

/// The lower triangle `L` of a matrix `L Lᵀ`.
#[derive(Clone, Debug)]
pub(crate) struct Cholesky(Matrix);

impl Cholesky {
    /// The `x` for which `L Lᵀ x = b`.
    pub(crate) fn solve(&self, b: &[f64]) -> Vec<f64> {
        let Self(lower) = self;
        let mut x = b.to_vec();
        for row in 0..lower.size {
            x[row] = (x[row] - dot(&lower[row][..row], &x)) / lower[row][row];
        }
        for row in (0..lower.size).rev() {
            x[row] /= lower[row][row];
            let solved = x[row];
            x[..row].iter_mut().zip(&lower[row]).for_each(|(x, factor)| *x -= factor * solved);
        }
        x
    }
}
