//! The damped normal equations (AᵀA + λ diag(AᵀA)) δ = Aᵀr, solved by LDLᵀ factorisation.

/// A column of A is dependent if its pivot is below this fraction of its squared norm.
const RANK_TOLERANCE: f64 = 1e-10;

/// The lower triangle of [A r]ᵀ[A r].
#[derive(Clone)]
pub struct NormalEquations {
    /// The number of columns of A, which is also the index of r.
    pub unknown_count: usize,
    /// Row-major.
    entries: Vec<f64>,
    /// Workspace of `solve_step`.
    factor: Vec<f64>,
}

impl NormalEquations {
    pub fn new(unknown_count: usize) -> Self {
        let entries = vec![0.0; (unknown_count + 1) * (unknown_count + 1)];
        Self { unknown_count, factor: entries.clone(), entries }
    }

    pub fn clear(&mut self) {
        self.entries.fill(0.0);
    }

    /// `row` must be at least `column`.
    pub fn add_product(&mut self, row: usize, column: usize, product: f64) {
        self.entries[row * (self.unknown_count + 1) + column] += product;
    }

    pub fn get_squared_norm(&self, column: usize) -> f64 {
        self.entries[column * (self.unknown_count + 2)]
    }

    /// rᵀr.
    pub fn sum_of_squares(&self) -> f64 {
        self.get_squared_norm(self.unknown_count)
    }

    /// Writes δ for λ = `damping` to `step`. Returns false if A is rank deficient or not finite. A
    /// column's squared norm counts as at least `min_squared_norm`.
    pub fn solve_step(&mut self, damping: f64, min_squared_norm: f64, step: &mut [f64]) -> bool {
        let (last, stride) = (self.unknown_count, self.unknown_count + 1);
        let factor = &mut self.factor;
        factor.copy_from_slice(&self.entries);
        for column in 0..last {
            let squared_norm = self.entries[column * stride + column];
            let pivot = factor[column * stride + column] + damping * squared_norm;
            if !pivot.is_finite() || pivot <= RANK_TOLERANCE * squared_norm.max(min_squared_norm) {
                return false;
            }
            factor[column * stride + column] = pivot;
            for row in column + 1..=last {
                let multiplier = factor[row * stride + column] / pivot;
                // Groups couple only through their shared parameters, so most entries are zero.
                if multiplier != 0.0 {
                    for other in column + 1..=row {
                        factor[row * stride + other] -=
                            multiplier * factor[other * stride + column];
                    }
                }
            }
        }
        for column in (0..last).rev() {
            let mut rhs = factor[last * stride + column];
            for row in column + 1..last {
                rhs -= factor[row * stride + column] * step[row];
            }
            step[column] = rhs / factor[column * stride + column];
        }
        step.iter().all(|entry| entry.is_finite())
    }
}
