//! Prints an `Expression`, with brackets wherever it would otherwise be ambiguous.

use super::expression::{Expression, Function, Operator};
use super::identifiers::match_greek_name;
use super::typeset::{MathLayout, MathNode};
use crate::core::text::format_superscript;

/// Operator precedence, in ascending order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Sum,
    Negative,
    Quotient,
    Product,
    Power,
    Atom,
}

/// Whether the first operand in `expression` is 0, which a sign would turn into "−0".
fn starts_with_zero(expression: &Expression) -> bool {
    match expression {
        Expression::Binary(_, first, _) | Expression::Call(Function::DegreeMark, first) => {
            starts_with_zero(first)
        }
        _ => *expression == Expression::Number(0.0),
    }
}

pub struct Printer<'a> {
    pub inputs: &'a [String],
    pub parameters: &'a [String],
    pub format_number: fn(f64) -> String,
    /// Euler's number where it has no exponent: `e¹` in a model, in which `e` is a parameter.
    pub euler_number: &'static str,
}

impl Printer<'_> {
    /// Prints `expression` after `prefix`.
    pub fn print(&self, prefix: &str, expression: &Expression) -> MathLayout {
        let mut out = MathLayout::default();
        out.push(prefix);
        self.write(expression, true, &mut out);
        out
    }

    fn get_name(&self, expression: &Expression) -> Option<&str> {
        match expression {
            Expression::Pi => Some("π"),
            Expression::E => Some(self.euler_number),
            Expression::Input(index) => Some(&self.inputs[*index]),
            Expression::Parameter(index) => Some(&self.parameters[*index]),
            _ => None,
        }
    }

    fn get_precedence(&self, expression: &Expression) -> Precedence {
        match expression {
            Expression::Number(value) if (self.format_number)(*value).contains('×') => {
                Precedence::Quotient
            }
            Expression::Number(_) | Expression::Pi | Expression::E | Expression::Input(_) => {
                Precedence::Atom
            }
            // Before an exponent, a short word such as `ab` could be read as a product.
            Expression::Parameter(index) => {
                let name = &self.parameters[*index];
                let mut stem_suffix = name.chars().skip(1).take_while(|&c| c != '_');
                let is_word = stem_suffix.any(char::is_alphabetic) || name.ends_with('e');
                let is_greek = match_greek_name(&Vec::from_iter(name.chars())) == Some(name.len());
                match is_word && !is_greek {
                    true => Precedence::Power,
                    false => Precedence::Atom,
                }
            }
            Expression::Negate(_) => Precedence::Negative,
            Expression::Binary(Operator::Add | Operator::Subtract, ..) => Precedence::Sum,
            Expression::Binary(Operator::Divide, ..) => Precedence::Quotient,
            Expression::Binary(Operator::Multiply, ..) => Precedence::Product,
            Expression::Binary(Operator::Power, ..) | Expression::Call(..) => Precedence::Power,
        }
    }

    fn write_operand(
        &self,
        expression: &Expression,
        min_precedence: Precedence,
        ends_term: bool,
        out: &mut MathLayout,
    ) {
        if self.get_precedence(expression) >= min_precedence {
            self.write(expression, ends_term, out);
        } else {
            self.write_bracketed(expression, out);
        }
    }

    fn write_bracketed(&self, expression: &Expression, out: &mut MathLayout) {
        out.push("(");
        self.write(expression, true, out);
        out.push(")");
    }

    /// Writes an operand whose brackets, if it needs any, appear only in the inline form.
    fn write_stacked_operand(
        &self,
        expression: &Expression,
        min_precedence: Precedence,
        ends_term: bool,
        out: &mut MathLayout,
    ) {
        let is_bracketed = self.get_precedence(expression) < min_precedence;
        out.nodes.extend(is_bracketed.then_some(MathNode::InlineOnly("(")));
        self.write(expression, ends_term || is_bracketed, out);
        out.nodes.extend(is_bracketed.then_some(MathNode::InlineOnly(")")));
    }

    /// The separator between a number and `factor`: `2x`, `2(x + 1)`, `2 ln x`, `2·e`.
    fn select_product_separator(&self, factor: &Expression) -> &'static str {
        let (first, min_precedence) = match factor {
            Expression::Binary(Operator::Power, base, _)
            | Expression::Call(Function::DegreeMark, base) => (&**base, Precedence::Atom),
            _ => (factor, Precedence::Power),
        };
        let is_short = |name: &str| name.chars().count() == 1 && !name.eq_ignore_ascii_case("e");
        match (first, self.get_name(first)) {
            (Expression::Number(_), _) => "·",
            _ if self.get_precedence(first) < min_precedence => "",
            (_, Some(name)) if is_short(name) || name.starts_with('(') => "",
            (_, Some(_)) => "·",
            (Expression::Call(Function::Sqrt, _), None) => "",
            (_, None) => " ",
        }
    }

    /// `ends_term` is true if no factor follows, in which case `ln x` needs no brackets.
    fn write(&self, expression: &Expression, ends_term: bool, out: &mut MathLayout) {
        match expression {
            Expression::Number(value) => out.push(&(self.format_number)(*value)),
            Expression::Pi | Expression::E | Expression::Input(_) | Expression::Parameter(_) => {
                out.push(self.get_name(expression).unwrap_or_default());
            }
            Expression::Negate(inner) => {
                out.push("−");
                match starts_with_zero(inner) {
                    true => self.write_bracketed(inner, out),
                    false => self.write_operand(inner, Precedence::Quotient, ends_term, out),
                }
            }
            Expression::Call(Function::Ln, inner)
                if ends_term && self.get_name(inner) == Some("x") =>
            {
                out.push("ln x");
            }
            Expression::Call(Function::DegreeMark, inner) => {
                self.write_operand(inner, Precedence::Atom, false, out);
                out.push("°");
            }
            Expression::Call(Function::RadianMark, inner) => {
                self.write(inner, false, out);
                out.push(" rad");
            }
            Expression::Call(function, inner) => {
                out.push(function.name());
                self.write_bracketed(inner, out);
            }
            Expression::Binary(operator @ (Operator::Add | Operator::Subtract), left, right) => {
                self.write(left, true, out);
                out.push(if *operator == Operator::Add { " + " } else { " − " });
                self.write_operand(right, Precedence::Quotient, true, out);
            }
            Expression::Binary(Operator::Divide, left, right) => {
                let (mut numerator, mut denominator) =
                    (MathLayout::default(), MathLayout::default());
                self.write_stacked_operand(left, Precedence::Product, false, &mut numerator);
                self.write_stacked_operand(right, Precedence::Power, ends_term, &mut denominator);
                out.nodes.push(MathNode::Fraction { numerator, denominator });
            }
            Expression::Binary(Operator::Multiply, left, right) => {
                match **left {
                    Expression::Binary(Operator::Divide, ..) => {
                        self.write_stacked_operand(left, Precedence::Product, false, out)
                    }
                    _ => self.write_operand(left, Precedence::Product, false, out),
                }
                out.push(match **left {
                    Expression::Number(_) => self.select_product_separator(right),
                    _ => "·",
                });
                self.write_operand(right, Precedence::Power, ends_term, out);
            }
            Expression::Binary(Operator::Power, base, exponent) => {
                // Beside a parameter e, `e²` is that parameter's square.
                let is_shadowed = exponent.as_literal().is_some()
                    && self.parameters.iter().any(|name| name == "e");
                match **base {
                    Expression::E if is_shadowed => self.write_bracketed(base, out),
                    Expression::E => out.push("e"),
                    _ => self.write_operand(base, Precedence::Atom, false, out),
                }
                self.write_exponent(exponent, out);
            }
        }
    }

    fn write_exponent(&self, exponent: &Expression, out: &mut MathLayout) {
        let (sign, magnitude) = match exponent {
            Expression::Negate(magnitude) => (-1, &**magnitude),
            magnitude => (1, magnitude),
        };
        if let Expression::Number(magnitude @ 1.0..100.0) = *magnitude
            && magnitude.fract() == 0.0
        {
            return out.push(&format_superscript(sign * magnitude as i32));
        }
        out.nodes.push(MathNode::Superscript(self.print("", exponent)));
    }
}
