//! Dimensional analysis: infers each parameter's unit as powers of the units of x and y. Terms of
//! a sum have equal units and function arguments are dimensionless. The resulting linear equations
//! in the exponents are solved by Gauss–Jordan elimination.

use super::expression::{Expression, Function, MAX_PARAMETERS, Operator};

/// The exponents of the units of x and y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dimension {
    pub x: f64,
    pub y: f64,
}

const X: usize = MAX_PARAMETERS;
const Y: usize = X + 1;
/// Exponents are small rationals, so smaller differences are rounding error.
const EXPONENT_TOLERANCE: f64 = 1e-9;

/// The exponent of each parameter's unit, followed by those of x and y.
type Exponents = [f64; Y + 1];
const DIMENSIONLESS: Exponents = [0.0; Y + 1];

fn create_basis_vector(index: usize) -> Exponents {
    let mut exponents = DIMENSIONLESS;
    exponents[index] = 1.0;
    exponents
}

fn add_scaled(mut exponents: Exponents, factor: f64, other: &Exponents) -> Exponents {
    for (power, other) in exponents.iter_mut().zip(other) {
        *power += factor * other;
    }
    exponents
}

/// Each parameter's unit in terms of the uneliminated units. Initially the identity.
struct DimensionSolver([Exponents; MAX_PARAMETERS]);

impl DimensionSolver {
    /// Adds the constraint `left` = `right`. Returns false if it is inconsistent, as for `ln x`.
    fn equate(&mut self, left: &Exponents, right: &Exponents) -> bool {
        let difference = add_scaled(*left, -1.0, right);
        let mut reduced = add_scaled(
            add_scaled(DIMENSIONLESS, difference[X], &create_basis_vector(X)),
            difference[Y],
            &create_basis_vector(Y),
        );
        for (factor, solution) in difference.iter().zip(&self.0) {
            reduced = add_scaled(reduced, *factor, solution);
        }
        match reduced.iter().position(|power| power.abs() > EXPONENT_TOLERANCE) {
            None => true,
            Some(X | Y) => false,
            Some(parameter) => {
                for solution in &mut self.0 {
                    *solution =
                        add_scaled(*solution, -solution[parameter] / reduced[parameter], &reduced);
                }
                true
            }
        }
    }

    fn require_dimensionless(&mut self, expression: &Expression) -> bool {
        self.infer_dimension(expression).is_some_and(|unit| self.equate(&unit, &DIMENSIONLESS))
    }

    /// Constrains each term of a sum to the unit `common`, set from the first term if `None`.
    fn unify_terms(&mut self, expression: &Expression, common: &mut Option<Exponents>) {
        match expression {
            Expression::Binary(Operator::Add | Operator::Subtract, left, right) => {
                self.unify_terms(left, common);
                self.unify_terms(right, common);
            }
            Expression::Negate(inner) => self.unify_terms(inner, common),
            // A literal may have any unit (x + 273), except that 1 is dimensionless (1 + kx).
            Expression::Number(value) if *value != 1.0 => {}
            term => {
                if let Some(unit) = self.infer_dimension(term) {
                    self.equate(&unit, common.get_or_insert(unit));
                }
            }
        }
    }

    /// `None` where the unit depends on a parameter's value, as that of x^b does.
    fn infer_dimension(&mut self, expression: &Expression) -> Option<Exponents> {
        match expression {
            Expression::Number(_) | Expression::Pi | Expression::E => Some(DIMENSIONLESS),
            Expression::Input(_) => Some(create_basis_vector(X)),
            Expression::Parameter(index) => Some(create_basis_vector(*index)),
            Expression::Negate(inner) | Expression::Call(Function::Abs, inner) => {
                self.infer_dimension(inner)
            }
            Expression::Call(Function::Sqrt, inner) => {
                Some(add_scaled(DIMENSIONLESS, 0.5, &self.infer_dimension(inner)?))
            }
            Expression::Call(Function::Cbrt, inner) => {
                Some(add_scaled(DIMENSIONLESS, 1.0 / 3.0, &self.infer_dimension(inner)?))
            }
            Expression::Call(Function::Ln | Function::Log10 | Function::Log2, inner) => {
                self.require_dimensionless(inner);
                Some(DIMENSIONLESS)
            }
            // The terms of a converted angle share a unit, as x and p do in (x − p)°.
            Expression::Call(Function::DegreeMark | Function::ToRadians, inner) => {
                self.unify_terms(inner, &mut None);
                Some(DIMENSIONLESS)
            }
            // Per term: 2π in sin(2πx + f) has an implicit unit, which must not propagate to f.
            Expression::Call(_, inner) => {
                self.unify_terms(inner, &mut Some(DIMENSIONLESS));
                Some(DIMENSIONLESS)
            }
            Expression::Binary(Operator::Add | Operator::Subtract, ..) => {
                let mut common = None;
                self.unify_terms(expression, &mut common);
                common
            }
            Expression::Binary(operator @ (Operator::Multiply | Operator::Divide), left, right) => {
                let (left, right) = (self.infer_dimension(left), self.infer_dimension(right));
                let factor = if *operator == Operator::Divide { -1.0 } else { 1.0 };
                Some(add_scaled(left?, factor, &right?))
            }
            Expression::Binary(Operator::Power, base, exponent) => match exponent.as_literal() {
                Some(power) => Some(add_scaled(DIMENSIONLESS, power, &self.infer_dimension(base)?)),
                None => {
                    self.unify_terms(exponent, &mut Some(DIMENSIONLESS));
                    self.require_dimensionless(base).then_some(DIMENSIONLESS)
                }
            },
        }
    }
}

/// Returns each parameter's dimension, or `None` where the formula does not determine it.
pub(crate) fn infer_dimensions(
    expression: &Expression,
    parameter_count: usize,
) -> Vec<Option<Dimension>> {
    let mut solver = DimensionSolver(std::array::from_fn(create_basis_vector));
    solver.unify_terms(expression, &mut Some(create_basis_vector(Y)));
    let to_dimension = |exponents: &Exponents| {
        let is_determined = exponents[..X].iter().all(|power| power.abs() <= EXPONENT_TOLERANCE);
        // Snap to multiples of 1/12, which include halves, thirds and quarters.
        let snap = |power: f64| match (12.0 * power).round() / 12.0 {
            rounded if (rounded - power).abs() <= EXPONENT_TOLERANCE => rounded + 0.0,
            _ => power,
        };
        let (x, y) = (snap(exponents[X]), snap(exponents[Y]));
        (is_determined && (x + y).is_finite()).then_some(Dimension { x, y })
    };
    solver.0[..parameter_count].iter().map(to_dimension).collect()
}
