//! The small documents that the lesson's figures show.

use super::practice::{PracticeProblem, get_preset_line};
use super::progress::LessonProgress;
use super::sampling::draw_sample;
use crate::core::data::datasets::load_anscombe;
use crate::core::data::{Column, Table};
use crate::core::models::{Curve, Model};
use crate::core::numeric::{Axis, Interval, Line, PerAxis, Point, Shared};
use crate::state::document::UserCurveId::{self, Green, Red};
use crate::state::document::{
    Dataset, DisplayToggle, Document, ExerciseRules, GroupBy, HoldOut, Preset, Section,
    ViewSettings,
};
use crate::state::fit::{CurveOverlay, FitAction, GroupAction};
use crate::state::saved::{LinkPayload, encode_link};
use crate::state::session::Memo;

/// A lesson figure, identified by its `data-scene` attribute.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scene<'a>(pub &'a str);

/// Row index of the outlier in Anscombe's third dataset.
const OUTLIER_ROW: usize = 2;
const OUTLIER_X: f64 = 13.0;
/// Index of the species column in the penguin bills.
const SPECIES_COLUMN: usize = 2;
const RESIDUAL_DEMO_X: [f64; 4] = [3.0, 6.0, 9.0, 12.0];
const RESIDUAL_DEMO_LINE: Line = Line::new(0.25, 1.0);

/// A Fit document under construction.
struct SceneBuilder<'a>(Document, &'a Memo);

impl<'a> SceneBuilder<'a> {
    fn from_preset(preset: Preset, memo: &'a Memo) -> Self {
        Self(Document::from_preset(preset, memo), memo)
    }

    fn from_points(title: &str, x: &[f64], y: &[f64], memo: &'a Memo) -> Self {
        let column = |name, values: &[f64]| Column::new(name, "", values.to_vec());
        let dataset =
            Dataset::from_user_table(title, Table::new(vec![column("x", x), column("y", y)]));
        Self(Document::new_manual_fit(dataset, memo), memo)
    }

    /// Creates points at `x` whose residuals from the red `line` are `errors`.
    fn from_residuals(title: &str, line: Line, x: &[f64], errors: &[f64], memo: &'a Memo) -> Self {
        let y = x.iter().zip(errors).map(|(&x, error)| line.evaluate(x) + error);
        let builder = Self::from_points(title, x, &y.collect::<Vec<_>>(), memo);
        builder.with_line(Red, Model::Line, line).hide_curves(&[Green])
    }

    fn apply_action(mut self, action: FitAction) -> Self {
        self.0 = self.0.apply_action(action.into(), self.1);
        self
    }

    fn with_line(self, curve_id: UserCurveId, model: Model, line: Line) -> Self {
        self.apply_action(FitAction::SetCurve(curve_id, Curve::from_line(model, line)))
    }

    fn hide_curves(self, curve_ids: &[UserCurveId]) -> Self {
        let hide =
            |builder: Self, &curve_id| builder.apply_action(FitAction::SetHidden(curve_id, true));
        curve_ids.iter().fold(self, hide)
    }

    /// Sets the viewport to 0..`x` by 0..`y`.
    fn with_axis_limits(self, x: f64, y: f64) -> Self {
        self.apply_action(FitAction::Zoom(
            PerAxis::new(x, y).map(|high| Some(Interval::new(0.0, high))),
        ))
    }

    fn enable(self, toggle: DisplayToggle) -> Self {
        self.apply_action(FitAction::SetToggle(toggle, true))
    }

    fn disable(self, toggle: DisplayToggle) -> Self {
        self.apply_action(FitAction::SetToggle(toggle, false))
    }

    fn show_best_fit_only(self) -> Self {
        self.hide_curves(&UserCurveId::ALL)
            .enable(DisplayToggle::BestFit)
            .disable(DisplayToggle::Squares)
    }

    fn build_locked(self) -> Document {
        self.0.with_rules(ExerciseRules { lock_data: true, ..ExerciseRules::default() })
    }
}

impl Scene<'_> {
    /// Returns the reader's edited document or the default. `None` for an unknown scene name.
    pub fn build_document(self, progress: &LessonProgress, memo: &Memo) -> Option<Document> {
        match LinkPayload::parse(progress.get(&self.figure_key())) {
            Ok(LinkPayload::Inline(changed, _)) => Some(*changed),
            _ => self.build_default_document(progress, memo),
        }
    }

    fn build_default_document(self, progress: &LessonProgress, memo: &Memo) -> Option<Document> {
        let preset = |preset| SceneBuilder::from_preset(preset, memo);
        let six = || preset(Preset::SixPoints);
        let quartet = |set| preset(set).with_axis_limits(20.0, 14.0).show_best_fit_only().0;
        let from_residuals = |title, errors: [f64; 4]| {
            SceneBuilder::from_residuals(title, RESIDUAL_DEMO_LINE, &RESIDUAL_DEMO_X, &errors, memo)
                .with_axis_limits(14.0, 14.0)
        };
        let moore =
            || preset(Preset::Moore).with_line(Green, Model::Exponential, progress.moore_line());
        Some(match self.0 {
            "guess" => six().disable(DisplayToggle::Squares).0,
            "worked" | "original" => six().hide_curves(&[Green]).0,
            "exercise" if progress.problem_number() == 0 => six().hide_curves(&[Red]).0,
            "exercise" => {
                let PracticeProblem { x, y, line } =
                    PracticeProblem::new(progress.problem_number());
                let top =
                    y.iter().fold(line.evaluate(0.0).max(line.evaluate(6.0)), |a, &b| b.max(a));
                let builder = SceneBuilder::from_points("Practice problem", &x, &y, memo)
                    .with_axis_limits(8.0, top + 1.0);
                builder.with_line(Green, Model::Line, line).hide_curves(&[Red]).0
            }
            "mirrored" => {
                let PracticeProblem { x, y, .. } = PracticeProblem::new(0);
                let red = get_preset_line(Preset::SixPoints, Red);
                let errors: Vec<f64> = x.iter().zip(y).map(|(&x, y)| red.evaluate(x) - y).collect();
                SceneBuilder::from_residuals("Mirrored points", red, &x, &errors, memo)
                    .with_axis_limits(7.0, 10.0)
                    .0
            }
            "even" => from_residuals("Four small misses", [2.0; 4]).0,
            "uneven" => from_residuals("One big miss", [0.0, 0.0, 0.0, 8.0]).0,
            "outlier" => {
                preset(Preset::Anscombe3)
                    .with_axis_limits(16.0, 21.0)
                    .show_best_fit_only()
                    .enable(DisplayToggle::LeastAbsolute)
                    .0
            }
            "houses" => build_houses_document(progress.is_in_thousands(), memo),
            "landscape" => {
                six().hide_curves(&[Green]).enable(DisplayToggle::BestFit).build_locked()
            }
            "chips" => {
                preset(Preset::Moore).hide_curves(&UserCurveId::ALL).disable(DisplayToggle::LogY).0
            }
            "challenge" => moore().hide_curves(&[Red]).build_locked(),
            "rivals" => preset(Preset::Moore).show_best_fit_only().0,
            "later" => {
                moore()
                    .apply_action(FitAction::SetHoldOut(HoldOut::PresetTestSet))
                    .enable(DisplayToggle::BestFit)
                    .0
            }
            "overfit" => {
                let builder = preset(Preset::Parabola)
                    .apply_action(FitAction::SetModel(Model::Polynomial(progress.degree())));
                builder
                    .apply_action(FitAction::SetHoldOut(HoldOut::PresetTestSet))
                    .with_axis_limits(9.0, 10.0)
                    .0
            }
            "sampling" => {
                let (state, title) = (progress.sampling(), "A sample of a known curve");
                let [points, _] = draw_sample(state.sample_number);
                SceneBuilder::from_points(title, &points.x.values, &points.y.values, memo)
                    .apply_action(FitAction::SetModel(Model::Polynomial(state.degree)))
                    .show_best_fit_only()
                    .with_axis_limits(13.0, 12.0)
                    .0
            }
            "calibration" => {
                preset(Preset::Calibration)
                    .apply_action(FitAction::SetPredictionInput(Axis::Y, Some(0.35)))
                    .0
            }
            "tea" => {
                let builder =
                    preset(Preset::Cooling).apply_action(FitAction::SetModel(Model::Line));
                builder.apply_action(FitAction::SetPredictionInput(Axis::X, Some(20.0))).0
            }
            "bills" if progress.is_by_species() => {
                let by_species = GroupAction::SetGroupBy(GroupBy::Column(SPECIES_COLUMN));
                preset(Preset::PenguinBills)
                    .apply_action(FitAction::Group(by_species))
                    .build_locked()
            }
            "bills" => preset(Preset::PenguinBills).build_locked(),
            "anscombe1" => quartet(Preset::Anscombe1),
            "anscombe2" => quartet(Preset::Anscombe2),
            "anscombe3" => quartet(Preset::Anscombe3),
            "anscombe4" => quartet(Preset::Anscombe4),
            _ => return None,
        })
    }

    fn figure_key(self) -> String {
        format!("figure.{}", self.0)
    }

    /// Returns the curves that are drawn behind the document's own.
    pub fn build_overlays(self, progress: &LessonProgress) -> Vec<Shared<CurveOverlay>> {
        if self.0 == "sampling" { progress.sampling().build_overlays() } else { Vec::new() }
    }

    /// Returns the space-separated progress keys that the figure depends on.
    pub(crate) fn source_keys(self) -> String {
        match self.0 {
            "sampling" => "sampling-degree sampling-number".into(),
            "exercise" => "problem".into(),
            "houses" => "unit".into(),
            "bills" => "penguins".into(),
            "overfit" => "degree".into(),
            "challenge" | "later" => "moore".into(),
            _ => self.figure_key(),
        }
    }

    /// Saves the reader's changes to `figure` in `progress`.
    pub fn record_changes(self, figure: &Document, progress: &mut LessonProgress) {
        if let ("challenge", ViewSettings::Fit(settings)) = (self.0, &figure.settings) {
            settings.curve(Green).line().into_iter().for_each(|line| progress.set_moore_line(line));
        } else if self.source_keys() == self.figure_key() {
            let default_link = self
                .build_default_document(progress, &Memo::default())
                .as_ref()
                .and_then(encode_link);
            let changed = encode_link(figure).filter(|link| Some(link) != default_link.as_ref());
            progress.handle_input(&self.figure_key(), &changed.unwrap_or_default());
        }
    }

    /// Returns the action that sets the outlier's y value to `y`, and restores it if it was removed.
    pub fn move_outlier(document: &Document, y: f64) -> Option<FitAction> {
        let table = &document.dataset.table;
        let row = find_outlier_row(table).unwrap_or(table.row_count());
        let x = table.columns.first()?.values.get(row).copied().unwrap_or(OUTLIER_X);
        Some(FitAction::SetPoint { row, point: Point::new(x, y) })
    }
}

/// Returns the row of the outlier figure's outlier, or `None` if the reader has removed it.
/// Removing a point changes the row indices, so the outlier is identified by its x if possible.
pub(super) fn find_outlier_row(table: &Table) -> Option<usize> {
    let (x, original) = (&table.columns.first()?.values, load_anscombe(2));
    let original_x = &original.columns[0].values;
    let was_dragged_sideways =
        || x.len() >= original_x.len() && x.get(OUTLIER_ROW + 1) == original_x.get(OUTLIER_ROW + 1);
    let row = x.iter().position(|x| (x - OUTLIER_X).abs() < 0.5);
    row.or_else(|| was_dragged_sideways().then_some(OUTLIER_ROW))
}

fn build_houses_document(in_thousands: bool, memo: &Memo) -> Document {
    let mut document = Document::from_preset(Preset::FiveHouses, memo);
    if in_thousands {
        let mut table = Table::clone(&document.dataset.table);
        for column in table.columns.iter_mut().filter(|column| !column.is_categorical()) {
            column.unit = "thousand $".into();
            for price in column.values.make_mut() {
                *price /= 1000.0;
            }
        }
        document.dataset = Dataset::from_user_table("Five houses, in thousands", table);
    }
    document
}

/// Converts `figure` for the Fit or Score view: unlocks it, makes at least one curve visible,
/// and opens the sections for the features that it uses.
pub fn to_standalone_document(scene: Scene, figure: Document) -> Document {
    let mut document = Document::new(figure.dataset, figure.settings);
    if let ViewSettings::Fit(settings) = &mut document.settings {
        let is_empty = settings.visible_curve_ids().next().is_none()
            && !settings.display.is_on(DisplayToggle::BestFit);
        settings.curves[Red as usize].is_hidden &= !is_empty;
        let has_least_absolute = settings.display.is_on(DisplayToggle::LeastAbsolute);
        settings.display.set_open(Section::Residuals, has_least_absolute);
        settings.display.set_open(Section::Landscape, scene == Scene("landscape"));
        settings.display.set_open(Section::CompareModels, settings.data.hold_out != HoldOut::None);
        settings
            .display
            .set_open(Section::Predict, settings.prediction_inputs != PerAxis::default());
    }
    document
}
