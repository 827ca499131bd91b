//! Tail probabilities for the F, Student's t, z and χ² tests, where I and P are the regularised
//! incomplete beta and gamma functions, and ν is the residual degrees of freedom:
//!
//! ```text
//! F test of k extra terms:  p = I(RSS₁/RSS₀; ν/2, k/2)
//! two-sided t test:         p = I(ν / (ν + t²); ν/2, 1/2)
//! two-sided z test:         p = erfc(|z| / √2)
//! χ² test, lower tail:      p = P(ν/2, χ²/2)
//! ```
//!
//! See Abramowitz and Stegun, "Handbook of Mathematical Functions", sections 26.4 to 26.7.

use std::f64::consts::SQRT_2;

use statrs::function::beta::checked_beta_reg;
use statrs::function::erf::erfc;
use statrs::function::gamma::checked_gamma_lr;

/// The sampling distribution of an estimate's error divided by its standard error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distribution {
    /// The payload is the degrees of freedom, at least 1.
    StudentsT(usize),
    /// For standard errors from stated uncertainties instead of the residual variance.
    Normal,
}

/// The p-value of the nested-model F test. `rss_ratio` is the residual sum of squares with
/// `extra_terms` over that without; `degrees` is the larger model's residual degrees of freedom.
pub fn compute_f_test_p_value(rss_ratio: f64, extra_terms: usize, degrees: usize) -> f64 {
    checked_beta_reg(degrees as f64 / 2.0, extra_terms as f64 / 2.0, rss_ratio).unwrap_or(1.0)
}

/// The probability that a χ² variable with `degrees` of freedom is at most `chi_squared`.
pub fn compute_chi_squared_cdf(chi_squared: f64, degrees: usize) -> f64 {
    checked_gamma_lr(degrees as f64 / 2.0, chi_squared / 2.0).unwrap_or(chi_squared.min(1.0))
}

impl Distribution {
    /// The two-sided p-value of the statistic `t`.
    pub fn compute_p_value(self, t: f64) -> f64 {
        match self {
            Self::StudentsT(degrees) => {
                compute_f_test_p_value(degrees as f64 / (degrees as f64 + t * t), 1, degrees)
            }
            Self::Normal => erfc(t.abs() / SQRT_2),
        }
    }

    /// The two-sided 95% critical value. Uses bisection, which is smaller than the library's
    /// inverse CDF and works for any degrees of freedom.
    pub fn compute_critical_value_95(self) -> f64 {
        // It is 1.96 for the normal distribution, and 12.7 for one degree of freedom.
        let (mut low, mut high) = (1.0_f64, 17.0);
        for _ in 0..52 {
            match low.midpoint(high) {
                middle if self.compute_p_value(middle) > 0.05 => low = middle,
                middle => high = middle,
            }
        }
        high
    }
}
