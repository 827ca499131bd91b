//! The reader's saved inputs, and the values derived from them.

use super::named_values::NamedValues;
use super::practice::{FIELDS, Grade, POINT_COUNT, PracticeProblem, get_preset_line};
use super::sampling::{MAX_SAMPLING_DEGREE, SamplingState};
use crate::core::models::{Curve, Model};
use crate::core::numeric::Line;
use crate::core::text::{format_count, format_for_input};
use crate::state::document::{Preset, UserCurveId};

/// First line of the stored text. One `name=value` line per entry follows it.
const FORMAT_HEADER: &str = "mse-lab lesson 1";
/// With the overfitting figure's eight points, this degree passes through them all.
pub const MAX_LESSON_DEGREE: u8 = 7;
/// Steps of the worked example: one per point, and one for the division.
const STEP_COUNT: usize = POINT_COUNT + 1;

/// The value of each of the lesson's controls, by its `name` in the HTML.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LessonProgress(NamedValues);

impl LessonProgress {
    /// Parses `stored`. Returns empty progress unless it starts with `FORMAT_HEADER`.
    pub fn parse(stored: &str) -> Self {
        let mut lines = stored.lines();
        let mut entries = NamedValues::default();
        if lines.next() == Some(FORMAT_HEADER) {
            for (name, value) in lines.filter_map(|line| line.split_once('=')) {
                entries.set(name, value);
            }
        }
        Self(entries)
    }

    pub fn serialise(&self) -> String {
        let mut stored = String::from(FORMAT_HEADER);
        for (name, value) in self.0.entries() {
            stored += &format!("\n{name}={value}");
        }
        stored
    }

    pub fn get(&self, name: &str) -> &str {
        self.0.get(name)
    }

    fn get_integer(&self, name: &str) -> u32 {
        self.get(name).parse().unwrap_or(0)
    }

    /// Returns the worked example's current step, from 1 to `STEP_COUNT`.
    pub fn step(&self) -> usize {
        (self.get_integer("step") as usize).clamp(1, STEP_COUNT)
    }

    pub fn degree(&self) -> u8 {
        self.get_integer("degree").clamp(1, MAX_LESSON_DEGREE.into()) as u8
    }

    pub(super) fn sampling(&self) -> SamplingState {
        SamplingState {
            degree: self.get_integer("sampling-degree").clamp(1, MAX_SAMPLING_DEGREE.into()) as u8,
            sample_number: self.get_integer("sampling-number").max(1),
        }
    }

    pub fn problem_number(&self) -> u32 {
        self.get_integer("problem")
    }

    pub fn is_in_thousands(&self) -> bool {
        self.get("unit") == "thousands"
    }

    pub fn is_by_species(&self) -> bool {
        self.get("penguins") == "by-species"
    }

    /// The reader's line for Moore's Law. It starts as the preset's green one.
    pub fn moore_line(&self) -> Line {
        let saved = self.parse_moore_line();
        saved.unwrap_or_else(|| get_preset_line(Preset::Moore, UserCurveId::Green))
    }

    fn parse_moore_line(&self) -> Option<Line> {
        let (slope, intercept) = self.get("moore").split_once(' ')?;
        Some(Line::new(slope.parse().ok()?, intercept.parse().ok()?))
    }

    pub fn set_moore_line(&mut self, line: Line) {
        if line == self.moore_line() {
            return;
        }
        let (slope, intercept) = (format_for_input(line.slope), format_for_input(line.intercept));
        self.0.set("moore", &format!("{slope} {intercept}"));
    }

    /// Applies `value` from the input or button called `name`.
    pub fn handle_input(&mut self, name: &str, value: &str) {
        match (name, value) {
            ("clear", _) => *self = Self::default(),
            ("step", "back") => self.0.set(name, &format_count(self.step() - 1)),
            ("step", "next") => self.0.set(name, &format_count(self.step() + 1)),
            ("problem", "next") => self.go_to_problem(self.problem_number().wrapping_add(1)),
            ("problem", "back") => self.go_to_problem(self.problem_number().saturating_sub(1)),
            ("problem", _) => self.go_to_problem(0),
            ("sampling-number", count) => {
                let number =
                    self.sampling().sample_number.saturating_add(count.parse().unwrap_or(1));
                self.0.set(name, &number.to_string());
            }
            ("restart", figure) => self.0.set(&format!("figure.{figure}"), ""),
            ("reveal", _) => {
                if let Some(field) = FIELDS.iter().position(|&field| field == value) {
                    let answer = PracticeProblem::new(self.problem_number()).compute_answer(field);
                    self.0.set(value, &format_for_input(answer));
                }
            }
            _ if self.get(name) == value => {}
            _ => self.0.set(name, value),
        }
        if self.problem_number() == 0
            && PracticeProblem::new(0).grade_answer(POINT_COUNT + 1, self.get("mean"))
                == Grade::Correct
        {
            self.0.set("verdict", "shown");
        }
    }

    /// Returns the progress that Undo restores after `self` is cleared. Clearing empty progress
    /// keeps `cleared`, the progress that the previous clearing removed.
    pub fn select_undo_state(&self, cleared: Option<Self>) -> Self {
        let is_empty = self.0.entries().all(|(_, value)| value.is_empty());
        cleared.filter(|_| is_empty).unwrap_or_else(|| self.clone())
    }

    /// Saves the current problem's answers and restores those of problem `number`.
    fn go_to_problem(&mut self, number: u32) {
        for field in FIELDS {
            let answer = self.get(field).to_owned();
            self.0.set(&format!("problem{}.{field}", self.problem_number()), &answer);
            let saved = self.get(&format!("problem{number}.{field}")).to_owned();
            self.0.set(field, &saved);
        }
        self.0.set("problem", &number.to_string());
    }

    /// Clears this progress's entries in `values`, so that stale ones do not persist.
    pub(crate) fn clear_values(&self, values: &mut NamedValues) {
        self.0.entries().for_each(|(name, _)| values.set(name, ""));
    }

    /// Writes the entries and grades to `values`. Errors in `focused_field` are not reported.
    pub fn write_values(&self, focused_field: &str, values: &mut NamedValues) {
        for (name, value) in self.0.entries() {
            values.set(name, value);
        }
        values.set("step", &format_count(self.step()));
        values.set("degree", &self.degree().to_string());
        self.sampling().write_values(values);
        values.set("problem", &self.problem_number().to_string());
        values.set("problem.has-previous", if self.problem_number() > 1 { "yes" } else { "" });
        if !self.is_in_thousands() {
            values.set("unit", "dollars");
        }
        if !self.is_by_species() {
            values.set("penguins", "pooled");
        }
        let exercise = PracticeProblem::new(self.problem_number());
        values.set(
            "problem.equation",
            &Curve::from_line(Model::Line, exercise.line).format_equation().to_string(),
        );
        for (field, name) in FIELDS.into_iter().enumerate() {
            let (invalid, hint, note) = match exercise.grade_answer(field, self.get(name)) {
                Grade::Correct => {
                    ("false", "", format!("Right: {}", exercise.format_solution(field)))
                }
                Grade::Incorrect(hint) if name != focused_field => ("true", hint, String::new()),
                Grade::ParseError(reason) if name != focused_field => ("true", "", reason),
                _ => ("", "", String::new()),
            };
            values.set_field(name, "invalid", invalid);
            values.set_field(name, "hint", hint);
            values.set_field(name, "note", &note);
            if field < POINT_COUNT {
                values.set_number(name, "x", exercise.x[field]);
                values.set_number(name, "y", exercise.y[field]);
            }
        }
    }
}
