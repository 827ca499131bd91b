//! The weighted periodogram of unevenly spaced points, by gridding and a fast Fourier transform.
//! With the angle u scaled to 0..1, a sinusoid of f cycles reduces the sum of squares by about
//!
//! ```text
//! 2 |Σ wᵢ (yᵢ − ȳ) e^(−2πi f uᵢ)|² / Σwᵢ
//! ```
//!
//! See Press and Rybicki (1989), Astrophysical Journal 338.

use std::f64::consts::PI;

use nalgebra::Complex;

use super::binning::WeightedPoint;
use crate::core::fitting::objective::Objective;
use crate::core::numeric::{Interval, find_min_max, sort_by_f64_key};

const MAX_PEAKS: usize = 5;
/// The points fill this fraction of the transform, which gives as many frequencies per cycle.
const PADDING_FACTOR: usize = 4;
/// Minimum grid cells per cycle of the highest frequency.
const CELLS_PER_CYCLE: f64 = 3.0;

pub struct SpectralPeak {
    /// The number of cycles over the range of the points.
    pub cycles: f64,
    /// The approximate reduction in the sum of squares.
    pub reduction: f64,
}

/// The radix-2 Cooley–Tukey transform. The length of `values` must be a power of two, at least 2.
fn transform_in_place(values: &mut [Complex<f64>]) {
    let shift = usize::BITS - values.len().ilog2();
    for index in 0..values.len() {
        values.swap(index, index.max(index.reverse_bits() >> shift));
    }
    for half in (0..values.len().ilog2()).map(|level| 1 << level) {
        let (sine, cosine) = (-PI / half as f64).sin_cos();
        for block in values.chunks_mut(2 * half) {
            let (evens, odds) = block.split_at_mut(half);
            let mut twiddle = Complex::new(1.0, 0.0);
            for (even, odd) in evens.iter_mut().zip(odds) {
                (*even, *odd) = (*even + twiddle * *odd, *even - twiddle * *odd);
                twiddle *= Complex::new(cosine, sine);
            }
        }
    }
}

/// Returns the strongest oscillations of `points` up to `max_cycles`, the strongest first, as a
/// function of the angle that `parameter` scales. Empty if it scales none.
pub(crate) fn find_spectral_peaks(
    objective: &Objective,
    parameter: usize,
    values: &[f64],
    points: &[WeightedPoint],
    max_cycles: f64,
) -> Vec<SpectralPeak> {
    let Some(angle) = objective.formula.program().find_angle(parameter) else {
        return Vec::new();
    };
    let x: Vec<f64> = points.iter().map(|point| point.x).collect();
    let mut doubled = values.to_vec();
    doubled[parameter] *= 2.0;
    let [angles, others] = [values, &doubled].map(|values| {
        objective.formula.evaluate(&[angle.output], values, objective.origin, &x).remove(0)
    });
    let u: Vec<f64> = others.iter().zip(angles).map(|(other, angle)| other - angle).collect();
    let range = find_min_max(&u).map(|(low, high)| Interval::new(low, high));
    let Some(range) = range.filter(|range| range.width() > 1e-9 * range.max_magnitude()) else {
        return Vec::new();
    };
    let total_weight: f64 = points.iter().map(|point| point.weight).sum();
    let mean = points.iter().map(|point| point.weight * point.y).sum::<f64>() / total_weight;
    let cell_count = ((CELLS_PER_CYCLE * max_cycles) as usize).next_power_of_two();
    let mut grid = vec![Complex::new(0.0, 0.0); PADDING_FACTOR * cell_count];
    for (point, u) in points.iter().zip(u) {
        let position = (u - range.low) / range.width() * cell_count as f64;
        let (cell, value) = ((position as usize).min(cell_count), point.weight * (point.y - mean));
        grid[cell].re += value * (1.0 - position.fract());
        grid[cell + 1].re += value * position.fract();
    }
    transform_in_place(&mut grid);
    let compute_reduction = |index: usize| {
        // Linear gridding multiplies the amplitude by sinc² of this argument.
        let argument = PI * (index as f64).max(0.5) / grid.len() as f64;
        2.0 * grid[index].norm_sqr() / total_weight * (argument / argument.sin()).powi(4)
    };
    let reductions: Vec<f64> =
        (0..=(max_cycles * PADDING_FACTOR as f64) as usize).map(compute_reduction).collect();
    let mut peaks = Vec::new();
    for (index, window) in (1..).zip(reductions.windows(3)) {
        if window[1] > window[0] && window[1] >= window[2] {
            let cycles = f64::from(index) / PADDING_FACTOR as f64;
            peaks.push(SpectralPeak { cycles, reduction: window[1] });
        }
    }
    sort_by_f64_key(&mut peaks, |peak| -peak.reduction);
    peaks.truncate(MAX_PEAKS);
    peaks
}
