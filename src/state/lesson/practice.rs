//! Generates the lesson's practice problems and grades the reader's answers.

use crate::core::data::datasets::load_six_points;
use crate::core::numeric::Line;
use crate::core::text::cell::Interpretation;
use crate::core::text::format_score;
use crate::core::text::{InputFormat, Notation};
use crate::state::document::{Preset, UserCurveId};

pub(crate) const POINT_COUNT: usize = 6;
/// A square for each point, then their sum and their mean.
pub(crate) const FIELDS: [&str; POINT_COUNT + 2] =
    ["square1", "square2", "square3", "square4", "square5", "square6", "sum", "mean"];
const SUM_INDEX: usize = POINT_COUNT;
/// Tolerance for matching a known mistake, which allows rounding to two decimal places.
const MISTAKE_TOLERANCE: f64 = 0.0051;

#[derive(Clone, Debug, PartialEq)]
pub enum Grade {
    Blank,
    Correct,
    /// The name of a hint in the lesson.
    Incorrect(&'static str),
    /// The parser's error message.
    ParseError(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct PracticeProblem {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub line: Line,
}

impl PracticeProblem {
    /// Problem 0 is the six-point preset with the green line. The others use `number` as a seed.
    pub fn new(number: u32) -> Self {
        let table = load_six_points();
        let mut exercise = Self {
            x: table.columns[0].values.to_vec(),
            y: table.columns[1].values.to_vec(),
            line: get_preset_line(Preset::SixPoints, UserCurveId::Green),
        };
        let mut seed = number.wrapping_mul(0x9e37_79b9);
        let mut next_random = |bound: u32| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 16) % bound
        };
        let mut is_valid = number == 0;
        while !is_valid {
            let (slope, intercept) = [(1.0, 2.0), (2.0, 1.0), (-1.0, 8.0)][number as usize % 3];
            exercise.line = Line::new(slope, intercept + f64::from(next_random(3)));
            for (y, &x) in exercise.y.iter_mut().zip(&exercise.x) {
                *y = exercise.line.evaluate(x) + f64::from(next_random(7)) - 3.0;
            }
            // A multiple of three makes the mean a whole number or a half.
            let sum = exercise.compute_answer(SUM_INDEX);
            is_valid = sum % 3.0 == 0.0 && sum > 6.0 && exercise.y.iter().all(|&y| y > 0.0);
        }
        exercise
    }

    fn compute_error(&self, line: Line, point: usize) -> f64 {
        self.y[point] - line.evaluate(self.x[point])
    }

    /// Returns the value of `field` when `loss` is applied to each error of `line`.
    fn compute_field(&self, field: usize, line: Line, loss: fn(f64) -> f64) -> f64 {
        let loss = |point| loss(self.compute_error(line, point));
        match field {
            ..POINT_COUNT => loss(field),
            SUM_INDEX => (0..POINT_COUNT).map(loss).sum(),
            _ => (0..POINT_COUNT).map(loss).sum::<f64>() / POINT_COUNT as f64,
        }
    }

    pub fn compute_answer(&self, field: usize) -> f64 {
        self.compute_field(field, self.line, square_error)
    }

    /// Returns the worked solution for `field`, such as `(2 − 3)² = (−1)² = 1`.
    pub fn format_solution(&self, field: usize) -> String {
        let steps = match field {
            ..POINT_COUNT => format!(
                "({} − {})² = ({})²",
                format_score(self.y[field]),
                format_score(self.line.evaluate(self.x[field])),
                format_score(self.compute_error(self.line, field))
            ),
            SUM_INDEX => {
                let squares: Vec<_> = (0..POINT_COUNT)
                    .map(|index| format_score(self.compute_answer(index)))
                    .collect();
                squares.join(" + ")
            }
            _ => format!("{} ÷ {POINT_COUNT}", format_score(self.compute_answer(SUM_INDEX))),
        };
        format!("{steps} = {}", format_score(self.compute_answer(field)))
    }

    pub fn grade_answer(&self, field: usize, input: &str) -> Grade {
        if input.trim().is_empty() {
            return Grade::Blank;
        }
        // Every answer is below 1000, so neither a point nor a comma is a group separator.
        let separator =
            if input.contains(',') { Interpretation::Second } else { Interpretation::First };
        let notation = Notation { decimal_separator: Some(separator), ..Notation::default() };
        let value = match InputFormat::from_unit("", notation).parse(input) {
            Ok(value) => value,
            Err(reason) => return Grade::ParseError(reason.to_string()),
        };
        if (value - self.compute_answer(field)).abs() < 1e-9 {
            return Grade::Correct;
        }
        Grade::Incorrect(self.diagnose_mistake(field, value))
    }

    fn diagnose_mistake(&self, field: usize, value: f64) -> &'static str {
        let (answer, sum) = (self.compute_answer(field), self.compute_answer(SUM_INDEX));
        let compute = |loss| self.compute_field(field, self.line, loss);
        let is_near = |expected: f64| (value - expected).abs() < MISTAKE_TOLERANCE;
        let red = get_preset_line(Preset::SixPoints, UserCurveId::Red);
        let is_first_problem = self.line == get_preset_line(Preset::SixPoints, UserCurveId::Green);
        let is_mean = field > SUM_INDEX;
        match field {
            _ if is_near(answer) => "nearly",
            _ if is_near(-answer) => "negative",
            _ if is_mean && is_near(sum) => "sum-for-mean",
            _ if is_mean && is_near(sum / (POINT_COUNT - 1) as f64) => "one-fewer",
            _ if is_near(compute(|error| error)) || is_near(compute(f64::abs)) => "not-squared",
            ..POINT_COUNT if is_near(compute(|error| -error)) => "not-squared",
            _ if value < 0.0 || is_near(compute(|error| error * error.abs())) => "negative",
            _ if is_first_problem && is_near(self.compute_field(field, red, square_error)) => {
                "other-line"
            }
            ..POINT_COUNT => "square",
            SUM_INDEX => "sum",
            _ => "mean",
        }
    }
}

pub(super) fn get_preset_line(preset: Preset, user_curve_id: UserCurveId) -> Line {
    preset.metadata().initial_lines.unwrap_or_default()[user_curve_id as usize]
}

fn square_error(error: f64) -> f64 {
    error * error
}
