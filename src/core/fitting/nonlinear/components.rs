//! Finds the location and width parameters of a formula from its structure, and computes values
//! that put a feature at x₀ with half-width h. Each value balances the parameter's junction:
//!
//! ```text
//!            sum u(x) − g(θ)                product t(x; θ)
//! location   g(θ) = u(x₀)                   |t(x₀)| = 1
//! width      |g(θ)| = |u(x₀ + h) − u(x₀)|   |t(x₀ + h) − t(x₀)| = 1
//! ```
//!
//! For example, e^(−(x − m)²/(2s²)) gets m = x₀ and s = h/√2.

use crate::core::fitting::objective::Objective;
use crate::core::formula::{Junction, JunctionKind, Output};
use crate::core::numeric::sort_by_f64_key;

/// A peak, step, corner or pole of the curve.
pub struct Component {
    pub location: usize,
    pub widths: Vec<usize>,
}

pub struct ComponentModel<'a> {
    objective: &'a Objective,
    /// The nonlinear parameters that occur outside angles and have a junction, innermost first.
    pub junctions: Vec<(usize, Junction)>,
    pub components: Vec<Component>,
}

/// Solves g(θ) = `target`, assuming g = a + cθᵏ or g = a + c ln θ, from `probes` g(1), g(2), g(4).
fn invert_power_law([at_one, at_two, at_four]: [f64; 3], target: f64) -> f64 {
    let power = (12.0 * ((at_four - at_two) / (at_two - at_one)).log2()).round() / 12.0;
    if power == 0.0 {
        return ((target - at_one) / (at_two - at_one)).exp2();
    }
    let factor = (at_two - at_one) / (power.exp2() - 1.0);
    // A constant term that is only rounding error would swamp a small target.
    let constant = Some(at_one - factor).filter(|constant| constant.abs() > 1e-9 * factor.abs());
    let base = (target - constant.unwrap_or(0.0)) / factor;
    base.abs().powf(power.recip()) * if power.abs() % 2.0 == 1.0 { base.signum() } else { 1.0 }
}

impl<'a> ComponentModel<'a> {
    pub fn new(objective: &'a Objective) -> Self {
        let program = objective.formula.program();
        let mut junctions: Vec<(usize, Junction)> = (objective.nonlinear.iter())
            .filter(|&&parameter| !program.is_only_in_angles(parameter))
            .filter_map(|&parameter| Some((parameter, program.find_junction(parameter)?)))
            .collect();
        sort_by_f64_key(&mut junctions, |(_, junction)| junction.step_index as f64);
        let ones = vec![1.0; objective.fixed_values.len()];
        let mut components: Vec<Component> = Vec::new();
        for &(parameter, junction) in &junctions {
            let inner = junctions.iter().map(|&(other, _)| other);
            let inner: Vec<usize> =
                inner.filter(|&other| program.depends_on(junction.x_term, other)).collect();
            let is_zero_at_one =
                || objective.formula.evaluate(&[junction.x_term], &ones, 0.0, &[1.0]) == [[0.0]];
            let is_location = |other: &usize| components.iter().any(|c| c.location == *other);
            let has_only_locations = inner.iter().all(is_location);
            let continues_sum = |(_, other): &(usize, Junction)| {
                other.result == junction.x_term
                    && other.kind != JunctionKind::Product
                    && junction.kind != JunctionKind::Product
            };
            let enclosed = components.iter_mut().rfind(|other| inner.contains(&other.location));
            match (enclosed, &inner[..]) {
                // d in x − m − d.
                (Some(_), _) if junctions.iter().any(continues_sum) => {
                    components.push(Component { location: parameter, widths: Vec::new() });
                }
                // s in (x − m)/s.
                (Some(component), _) if has_only_locations => component.widths.push(parameter),
                (Some(_), _) => {}
                // k in kx.
                (None, []) if junction.kind == JunctionKind::Product => {}
                // s in ln(x/m)/s.
                (None, &[location]) if is_zero_at_one() => {
                    components.push(Component { location, widths: vec![parameter] });
                }
                // m in x − m, or a in a + kx and a·e^(kx).
                (None, _) => components.push(Component { location: parameter, widths: inner }),
            }
        }
        Self { objective, junctions, components }
    }

    /// Returns the widths of the component whose location is `parameter`, if there is one.
    pub(crate) fn get_widths(&self, parameter: usize) -> &[usize] {
        let component = self.components.iter().find(|component| component.location == parameter);
        component.map_or(&[], |component| &component.widths)
    }

    /// Returns the value of `parameter` that balances `junction` at one `x`, or between two.
    pub(crate) fn balance_junction(
        &self,
        (parameter, junction): (usize, Junction),
        values: &[f64],
        x: &[f64],
    ) -> Option<f64> {
        let mut values = values.to_vec();
        let mut evaluate = |output: Output, value: f64, x: &[f64]| {
            values[parameter] = value;
            let column =
                &self.objective.formula.evaluate(&[output], &values, self.objective.origin, x)[0];
            column[0] - column.get(1).unwrap_or(&0.0)
        };
        let probes = [1.0, 2.0, 4.0];
        let value = match junction.kind {
            JunctionKind::Sum { root_sign } => invert_power_law(
                probes.map(|value| evaluate(junction.parameter_term, value, &x[..1])),
                root_sign * evaluate(junction.x_term, 1.0, x),
            ),
            JunctionKind::Product => {
                invert_power_law(probes.map(|value| evaluate(junction.result, value, x).abs()), 1.0)
            }
        };
        value.is_finite().then_some(value)
    }

    /// Moves `component` to `x`. Sets its widths from `half_width`, if given, and keeps their signs.
    pub(crate) fn move_component(
        &self,
        component: &Component,
        values: &mut [f64],
        x: f64,
        half_width: Option<f64>,
    ) {
        for &entry @ (parameter, _) in &self.junctions {
            let value = if parameter == component.location {
                self.balance_junction(entry, values, &[x])
            } else {
                let half_width = half_width.filter(|_| component.widths.contains(&parameter));
                half_width
                    .and_then(|half_width| {
                        self.balance_junction(entry, values, &[x + half_width, x])
                    })
                    .map(|width| width.copysign(values[parameter]))
            };
            values[parameter] = value.unwrap_or(values[parameter]);
        }
    }
}
