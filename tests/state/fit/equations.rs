use mse_lab::core::formula::TextSegment;
use mse_lab::core::models::Model;
use mse_lab::core::numeric::Point;
use mse_lab::core::text::format_score;
use mse_lab::state::document::{DisplayToggle, Preset};
use mse_lab::state::fit::cards::Equations;
use mse_lab::state::fit::{FitAction, Problem};
use proptest::prelude::*;

use super::support::{FitFixture, create_seeded_config};

/// Evaluates displayed equation text, independently of the product's formula parser.
struct ExpressionEvaluator {
    remaining: Vec<char>,
    x: f64,
}

impl ExpressionEvaluator {
    fn evaluate(text: &str, x: f64) -> f64 {
        let is_superscript = |character: char| "⁻⁰¹²³⁴⁵⁶⁷⁸⁹".contains(character);
        let powers = text.split('x').enumerate().map(|(index, suffix)| {
            match suffix.find(|character| !is_superscript(character)).unwrap_or(suffix.len()) {
                end if index > 0 && end > 0 => format!("^({}){}", &suffix[..end], &suffix[end..]),
                _ => suffix.into(),
            }
        });
        let mut text = powers
            .collect::<Vec<_>>()
            .join("x")
            .replace(" × 10", "E")
            .replace("ln x", "l")
            .replace(['−', '⁻'], "-");
        for (digit, superscript) in "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().enumerate() {
            text = text.replace(superscript, &digit.to_string());
        }
        let remaining = text.chars().rev().filter(|c| !matches!(c, ' ' | '·')).collect();
        let mut evaluator = Self { remaining, x };
        let value = evaluator.parse_sum();
        assert!(evaluator.remaining.is_empty(), "could not read {text}");
        value
    }

    fn consume_char(&mut self, expected: char) -> bool {
        self.remaining.pop_if(|next| *next == expected).is_some()
    }

    fn parse_sum(&mut self) -> f64 {
        let mut total = 0.0;
        while self.remaining.last().is_some_and(|&next| next != ')') {
            self.consume_char('+');
            let mut product = if self.consume_char('-') { -1.0 } else { 1.0 };
            while self.remaining.last().is_some_and(|next| !"+-)".contains(*next)) {
                let (is_divisor, base) = (self.consume_char('/'), self.parse_atom());
                let factor =
                    if self.consume_char('^') { base.powf(self.parse_atom()) } else { base };
                product = if is_divisor { product / factor } else { product * factor };
            }
            total += product;
        }
        total
    }

    fn parse_atom(&mut self) -> f64 {
        match self.remaining.pop().unwrap() {
            'x' => self.x,
            'l' => self.x.ln(),
            'e' => std::f64::consts::E,
            '(' => (self.parse_sum(), assert!(self.consume_char(')'))).0,
            first => {
                let mut number = String::from(first);
                while let Some(next) = self
                    .remaining
                    .pop_if(|c| c.is_ascii_digit() || ".E".contains(*c) || number.ends_with('E'))
                {
                    number.push(next);
                }
                number.parse().unwrap()
            }
        }
    }
}

/// Computes the MSE, on the model's response scale, by evaluating the text of `equation`.
fn compute_equation_mse(equation: &str, problem: &Problem) -> f64 {
    let (left, right) = equation.split_once(" = ").unwrap();
    let (response_scale, points) = (problem.model.response_scale(), &problem.points.training);
    let squares = (0..points.rows.len()).map(|index| {
        let Point { x, y } = points.point(index);
        let value = ExpressionEvaluator::evaluate(right, x);
        (response_scale.transform_y(y)
            - if left == "y" { response_scale.transform_y(value) } else { value })
        .powi(2)
    });
    squares.sum::<f64>() / points.rows.len() as f64
}

fn assert_equations_match_mse(lab: &mut FitFixture) {
    let analysis = lab
        .show_user_curves()
        .show(DisplayToggle::AlternativeForms)
        .show(DisplayToggle::BestForY)
        .show(DisplayToggle::LeastAbsolute)
        .analyse_with_best_fit();
    for curve in &analysis.curves {
        let (Equations { primary: main, alternatives: others, .. }, mse) =
            (Equations::new(&analysis, curve), curve.scores.mse.ready().unwrap());
        for form in [main].into_iter().chain(others) {
            let format_segment = |format_segment: &TextSegment| {
                if format_segment.is_superscript {
                    format!("^({})", format_segment.text)
                } else {
                    format_segment.text.clone()
                }
            };
            let recomputed = compute_equation_mse(
                &form.segments.iter().map(format_segment).collect::<String>(),
                analysis.get_curve_problem(curve.curve_id),
            );
            // An MSE on a rounding boundary may round either way, depending on its last bit.
            let candidates =
                [1.0 - 1e-11, 1.0 + 1e-11].map(|factor| format_score(recomputed * factor));
            assert!(
                candidates.contains(&format_score(mse)),
                "{form} gives {recomputed}, not {mse}"
            );
        }
    }
}

#[test]
fn preset_equations_reproduce_the_displayed_mse() {
    for preset in Preset::FIT_PRESETS {
        assert_equations_match_mse(&mut FitFixture::from_preset(preset));
    }
}

proptest! {
    #![proptest_config(create_seeded_config(200))]

    #[test]
    fn the_displayed_equation_reproduces_the_displayed_mse(
        noise in prop::collection::vec((0.1..10.0_f64, 0.0..1.0_f64), 4..30),
        shift in prop::sample::select(vec![0.0, 200.0, 1990.0]),
        scale in -12..12,
        noise_exponent in 0..5_i32,
        model in prop::sample::select(vec![Model::Line, Model::Exponential, Model::Power, Model::Logarithmic]),
    ) {
        let y = |x: f64, noise: f64| (2.0 + x + noise * 10_f64.powi(-noise_exponent)) * 10_f64.powi(scale);
        let points: Vec<_> = noise.iter().map(|&(x, noise)| (x + shift, y(x, noise))).collect();
        let mut lab = FitFixture::from_points(&points);
        assert_equations_match_mse(lab.apply(FitAction::SetModel(model)));
    }
}

#[test]
fn the_moore_equation_is_under_30_characters() {
    let equation = FitFixture::from_preset(Preset::Moore)
        .show(DisplayToggle::BestFit)
        .build_best_card()
        .card
        .equations
        .unwrap()
        .primary;
    assert!(equation.to_string().chars().count() < 30, "{equation}");
}
