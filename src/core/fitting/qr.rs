//! Householder QR factorisation, updated by row blocks B so that the full matrix A is never stored:
//!
//! ```text
//! [R; B] = Q [R′; 0],   H = I − τvvᵀ,   RᵀR = AᵀA
//! ```
//!
//! Only R is kept. See Golub and Van Loan, "Matrix Computations", chapter 5.

use crate::core::numeric::{LANE_COUNT, compute_norm, f64x4, is_in_safe_range, splat};

/// Column j is linearly dependent on the preceding ones if |Rⱼⱼ| ≤ this fraction of its norm.
const RANK_TOLERANCE: f64 = 1e-12;
/// The reciprocal of a smaller norm could overflow.
const MIN_NORM: f64 = 1e-300;

#[derive(Clone, Debug)]
pub struct RFactor {
    column_count: usize,
    /// Column-major.
    entries: Vec<f64>,
}

// Each loop is a separate function, because browsers tier up wasm only between calls.
#[inline(never)]
fn compute_dot_product(left: &[f64x4], right: &[f64x4]) -> f64 {
    let mut sum = f64x4::ZERO;
    for (left, right) in left.iter().zip(right) {
        sum += *left * *right;
    }
    sum.reduce_add()
}

#[inline(never)]
fn scale_in_place(values: &mut [f64x4], factor: f64) {
    for value in values {
        *value *= splat(factor);
    }
}

#[inline(never)]
pub(crate) fn subtract_scaled(target: &mut [f64x4], multiplier: f64, values: &[f64x4]) {
    for (target, value) in target.iter_mut().zip(values) {
        *target -= splat(multiplier) * *value;
    }
}

impl RFactor {
    /// Creates the factor of a matrix with no rows.
    pub fn new(column_count: usize) -> Self {
        Self { column_count, entries: vec![0.0; column_count * column_count] }
    }

    pub fn from_columns(columns: &[&[f64]]) -> Self {
        let vector_count = columns[0].len().div_ceil(LANE_COUNT);
        let mut block = vec![f64x4::ZERO; columns.len() * vector_count];
        for (slot, column) in block.chunks_mut(vector_count).zip(columns) {
            bytemuck::cast_slice_mut(slot)[..column.len()].copy_from_slice(column);
        }
        let mut factor = Self::new(columns.len());
        factor.append_rows(&mut block);
        factor
    }

    /// Updates R with the rows of `block` by Householder reflections. `block` is column-major, with
    /// each column zero-padded to whole SIMD vectors, and is overwritten.
    pub(crate) fn append_rows(&mut self, block: &mut [f64x4]) {
        let vector_count = block.len() / self.column_count;
        for pivot in 0..self.column_count {
            let (column, trailing) = block[pivot * vector_count..].split_at_mut(vector_count);
            let squares = compute_dot_product(column, column);
            let block_norm = match is_in_safe_range(squares) {
                true => squares.sqrt(),
                false => compute_norm(bytemuck::cast_slice(column)),
            };
            if block_norm < MIN_NORM {
                continue;
            }
            let old_diagonal = self.entries[pivot * self.column_count + pivot];
            let new_diagonal = -compute_norm(&[old_diagonal, block_norm]).copysign(old_diagonal);
            self.entries[pivot * self.column_count + pivot] = new_diagonal;
            if trailing.is_empty() {
                return;
            }
            scale_in_place(column, (old_diagonal - new_diagonal).recip());
            for (other, index) in trailing.chunks_mut(vector_count).zip(pivot + 1..) {
                let entry = &mut self.entries[index * self.column_count + pivot];
                let multiplier = (new_diagonal - old_diagonal) / new_diagonal
                    * (*entry + compute_dot_product(column, other));
                *entry -= multiplier;
                subtract_scaled(other, multiplier, column);
            }
        }
    }

    pub fn column_count(&self) -> usize {
        self.column_count
    }

    pub fn column(&self, index: usize) -> &[f64] {
        &self.entries[index * self.column_count..][..self.column_count]
    }

    pub fn last_column(&self) -> &[f64] {
        self.column(self.column_count - 1)
    }

    pub fn is_finite(&self) -> bool {
        self.entries.iter().all(|entry| entry.is_finite())
    }

    /// Returns the R factor of the submatrix with the given `columns`.
    pub(crate) fn select_columns(&self, columns: &[usize]) -> Self {
        if columns.iter().copied().eq(0..self.column_count) {
            return self.clone();
        }
        Self::from_columns(&columns.iter().map(|&index| self.column(index)).collect::<Vec<_>>())
    }

    /// Index of the first of the leading `count` columns that depends linearly on earlier ones.
    fn find_dependent_column(&self, count: usize) -> Option<usize> {
        (0..count).find(|&index| {
            let column = self.column(index);
            column[index].abs() <= RANK_TOLERANCE * compute_norm(column)
        })
    }

    /// Removes linearly dependent columns from `candidates`. Returns the remaining indices, and the
    /// R factor of those columns followed by `others`.
    pub(crate) fn select_independent_columns(
        &self,
        mut candidates: Vec<usize>,
        others: &[usize],
    ) -> (Vec<usize>, Self) {
        loop {
            let factor = self.select_columns(&[&candidates, others].concat());
            match factor.find_dependent_column(candidates.len()) {
                Some(index) => candidates.remove(index),
                None => return (candidates, factor),
            };
        }
    }

    /// Solves Rx = `rhs` by back substitution, using the leading `rhs.len()` columns.
    pub(crate) fn back_substitute(&self, rhs: &[f64]) -> Vec<f64> {
        let mut solution = rhs.to_vec();
        for index in (0..solution.len()).rev() {
            let column = self.column(index);
            solution[index] /= column[index];
            for row in 0..index {
                solution[row] -= solution[index] * column[row];
            }
        }
        solution
    }
}
