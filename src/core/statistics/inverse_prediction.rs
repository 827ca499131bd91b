//! Inverse prediction (calibration): solves f(x) = y for x.
//!
//! ```text
//! linearisable model:  u = origin + (v − intercept) / slope
//! other models:        bisection on sign changes of f(x) − y and f′(x) over a grid
//! ```

use crate::core::formula::Output;
use crate::core::models::Curve;
use crate::core::numeric::Interval;

/// Number of grid intervals over the data range. Each may contain one extremum.
const INNER_INTERVALS: u32 = 2_048;
/// Outside the data range, `OUTER_INTERVALS` intervals per side grow by this factor, which covers
/// about 1,000 range widths.
const INTERVAL_GROWTH_FACTOR: f64 = 1.01;
const OUTER_INTERVALS: u32 = 1_000;
const MAX_INNER_ROOTS: usize = 50;
/// With more roots than this outside the data range, only the nearest on each side is returned.
const MAX_OUTER_ROOTS: usize = 6;
const MAX_NEWTON_STEPS: usize = 60;
/// Newton's method ends with a step below this fraction of the distance from its start.
const NEWTON_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct InversePrediction {
    /// The roots in ascending order. Empty if there are none, or if `is_everywhere` is true.
    pub x: Vec<f64>,
    /// Whether the list of roots is truncated.
    pub has_more: bool,
    /// Whether the curve is constant at the target y, so that every x is a root.
    pub is_everywhere: bool,
}

/// The curve's residual and derivative at one x.
#[derive(Clone, Copy)]
struct CurveSample {
    x: f64,
    /// f(x) minus the target y.
    residual: f64,
    slope: f64,
}

struct RootFinder<'a> {
    curve: &'a Curve,
    y: f64,
}

impl RootFinder<'_> {
    fn sample_curve(&self, x: &[f64]) -> Vec<CurveSample> {
        let columns = self.curve.evaluate(&[Output::Value, Output::XDerivative], x);
        let sample = |row: usize| CurveSample {
            x: x[row],
            residual: columns[0][row] - self.y,
            slope: columns[1][row],
        };
        (0..x.len()).map(sample).collect()
    }

    /// Bisects `bracket` to adjacent floats, keeping `predicate` different at its two ends.
    fn bisect(
        &self,
        mut bracket: [CurveSample; 2],
        predicate: &dyn Fn(&CurveSample) -> bool,
    ) -> [CurveSample; 2] {
        // 120 iterations give full precision for a root of 10⁻²⁰ times the bracket width.
        for _ in 0..120 {
            let (low, high) = (bracket[0].x, bracket[1].x);
            let x = if low < 0.0 && high > 0.0 { 0.0 } else { low.midpoint(high) };
            if x == low || x == high {
                break;
            }
            let middle = self.sample_curve(&[x])[0];
            bracket[usize::from(predicate(&middle) != predicate(&bracket[0]))] = middle;
        }
        bracket
    }

    /// The root in `bracket`. `None` if there is no sign change, or it is a discontinuity.
    fn find_bracketed_root(&self, bracket: [CurveSample; 2]) -> Option<f64> {
        let has_sign = |sample: &CurveSample| sample.residual.abs() > 0.0;
        if !bracket.iter().all(has_sign)
            || (bracket[0].residual > 0.0) == (bracket[1].residual > 0.0)
        {
            return None;
        }
        let [low, high] = self.bisect(bracket, &|sample| sample.residual > 0.0);
        let nearer = if low.residual.abs() <= high.residual.abs() { low } else { high };
        let initial_residual = bracket[0].residual.abs().min(bracket[1].residual.abs());
        let is_rounding = nearer.residual.abs() <= 1e-12 * (self.y.abs() + initial_residual);
        // At a pole the residual grows under bisection, and at a jump it does not shrink.
        let spacing = (high.x - low.x) / (bracket[1].x - bracket[0].x);
        let has_shrunk = nearer.residual.abs() <= spacing.sqrt() * initial_residual;
        (is_rounding || has_shrunk).then_some(nearer.x)
    }

    /// Appends to `roots` the roots strictly between two adjacent samples.
    fn search_interval(&self, mut bracket: [CurveSample; 2], roots: &mut Vec<f64>) {
        let is_defined = |sample: &CurveSample| !sample.residual.is_nan();
        if is_defined(&bracket[0]) != is_defined(&bracket[1]) {
            let undefined = usize::from(is_defined(&bracket[0]));
            let edge = self.bisect(bracket, &is_defined)[1 - undefined];
            if edge.residual == 0.0 && bracket[1 - undefined].residual != 0.0 {
                roots.push(edge.x);
            }
            bracket[undefined] = edge;
        }
        let [low, high] = bracket;
        // A net change opposite in sign to both end derivatives indicates a pole.
        let rise = (high.residual - low.residual).signum();
        if low.residual != high.residual && rise * low.slope < 0.0 && rise * high.slope < 0.0 {
            let [before, after] =
                self.bisect(bracket, &|sample| rise * (sample.residual - low.residual) > 0.0);
            roots.extend(self.find_bracketed_root([low, before]));
            return roots.extend(self.find_bracketed_root([after, high]));
        }
        let has_approaching_extremum = low.slope * high.slope.signum() < 0.0
            && (low.residual > 0.0) == (high.residual > 0.0)
            && (low.residual > 0.0) == (low.slope < 0.0);
        if !has_approaching_extremum {
            return roots.extend(self.find_bracketed_root(bracket));
        }
        let [extremum, _] = self.bisect(bracket, &|sample| sample.slope > 0.0);
        if extremum.residual.abs() > self.estimate_rounding_error(extremum.x) {
            roots.extend(self.find_bracketed_root([low, extremum]));
            roots.extend(self.find_bracketed_root([extremum, high]));
        } else if low.residual != 0.0 && high.residual != 0.0 {
            roots.push(extremum.x);
        }
    }

    /// The estimated rounding error of f(x) − y at `x`.
    fn estimate_rounding_error(&self, x: f64) -> f64 {
        let outputs: Vec<Output> =
            (0..self.curve.values.len()).map(Output::ParameterDerivative).collect();
        let derivatives = self.curve.evaluate(&outputs, &[x]);
        let terms = derivatives.iter().zip(&self.curve.values);
        let magnitude: f64 = terms.map(|(slope, value)| (slope[0] * value).abs()).sum();
        4.0 * f64::EPSILON * (self.y.abs() + if magnitude.is_finite() { magnitude } else { 0.0 })
    }

    /// Finds roots on the ascending grid `x`, stopping once it has `max_count`. Scans from the end
    /// if `backwards` is true.
    fn scan_grid(&self, x: &[f64], backwards: bool, max_count: usize) -> Vec<f64> {
        let samples = self.sample_curve(x);
        let mut roots = Vec::new();
        for step in 1..samples.len() - 1 {
            let index = if backwards { samples.len() - 1 - step } else { step };
            let [before, current, after] = [samples[index - 1], samples[index], samples[index + 1]];
            // Consecutive exact zeros indicate an asymptote, not a root.
            if current.residual == 0.0 && before.residual != 0.0 && after.residual != 0.0 {
                roots.push(current.x);
            }
            self.search_interval([current, after], &mut roots);
            if roots.len() >= max_count {
                break;
            }
        }
        roots
    }
}

/// Returns a grid, uniform in `data_range` and geometric outside, and the range's end indices.
fn build_grid(data_range: Interval) -> (Vec<f64>, [usize; 2]) {
    let width = match data_range.width() {
        0.0 => data_range.high.abs().max(1.0),
        width => width,
    };
    let mut step = width / f64::from(INNER_INTERVALS);
    let mut x: Vec<f64> =
        (0..=INNER_INTERVALS).map(|index| data_range.low + f64::from(index) * step).collect();
    let (mut low, mut high) = (data_range.low, data_range.low + width);
    for _ in 0..OUTER_INTERVALS {
        step *= INTERVAL_GROWTH_FACTOR;
        (low, high) = (low - step, high + step);
        x.extend([low, high]);
    }
    x.sort_unstable_by(f64::total_cmp);
    x.dedup();
    let data_indices = [data_range.low, data_range.high].map(|end| x.partition_point(|&x| x < end));
    (x, data_indices)
}

/// Solves `curve`(x) = `y`: in closed form for a linearisable model, otherwise by a grid search
/// over `data_range` and about 1,000 range widths on each side.
pub fn find_x(curve: &Curve, y: f64, data_range: Interval) -> InversePrediction {
    if let Some((transform, line)) = curve.model.linearising_transform().zip(curve.line()) {
        let rise = transform.v_from_y(y) - line.intercept;
        let x = transform.x_from_u(line.origin + rise / line.slope) + 0.0;
        let has_root = x.is_finite() && transform.u_from_x(x).is_finite();
        return InversePrediction {
            x: has_root.then_some(x).into_iter().collect(),
            has_more: false,
            is_everywhere: line.slope == 0.0 && rise == 0.0,
        };
    }
    let finder = RootFinder { curve, y };
    let (grid, [first, last]) = build_grid(data_range);
    let samples = finder.sample_curve(&grid);
    let mut defined = samples.iter().filter(|sample| !sample.residual.is_nan()).peekable();
    if defined.peek().is_some() && defined.all(|sample| sample.residual == 0.0) {
        return InversePrediction { is_everywhere: true, ..InversePrediction::default() };
    }
    // Each section includes one extra grid point at each end, used only as a neighbour.
    let grid_section =
        |start: usize, end: usize| &grid[start.saturating_sub(1)..grid.len().min(end + 1)];
    let mut x = finder.scan_grid(grid_section(0, first), true, MAX_OUTER_ROOTS + 1);
    x.extend(finder.scan_grid(grid_section(first, last + 1), false, MAX_INNER_ROOTS + 1));
    x.extend(finder.scan_grid(grid_section(last + 1, grid.len()), false, MAX_OUTER_ROOTS + 1));
    x.sort_unstable_by(f64::total_cmp);
    x.dedup();

    let inside =
        x.partition_point(|&x| x < data_range.low)..x.partition_point(|&x| x <= data_range.high);
    let reported = if inside.len() > MAX_INNER_ROOTS {
        inside.start..inside.start + MAX_INNER_ROOTS
    } else if x.len() - inside.len() > MAX_OUTER_ROOTS {
        inside.start.saturating_sub(1)..x.len().min(inside.end + 1)
    } else {
        0..x.len()
    };
    InversePrediction {
        has_more: reported.len() < x.len(),
        x: x[reported].iter().map(|x| x + 0.0).collect(),
        is_everywhere: false,
    }
}

/// Solves `curve`(x) = `y` by Newton's method from `start`, such as the root of a similar curve.
/// A step that does not reduce the residual is halved. `None` if that finds no root.
pub fn find_nearby_x(curve: &Curve, y: f64, start: f64) -> Option<f64> {
    let finder = RootFinder { curve, y: curve.model.response_scale().transform_y(y) };
    let mut current = finder.sample_curve(&[start])[0];
    let mut step_length = 1.0;
    for _ in 0..MAX_NEWTON_STEPS {
        let step = Some(-current.residual / current.slope).filter(|step| step.is_finite())?;
        let tolerance = NEWTON_TOLERANCE * (current.x - start).abs() + 1e-14 * start.abs();
        if step.abs() <= tolerance {
            return Some(current.x + step);
        }
        let next = finder.sample_curve(&[current.x + step_length * step])[0];
        match next.residual.abs() < current.residual.abs() {
            true => (current, step_length) = (next, 1.0),
            false => step_length /= 2.0,
        }
    }
    None
}
