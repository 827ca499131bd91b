//! The table of per-row residuals and squares from which each MSE is computed.

use crate::core::data::ResponseScale;
use crate::core::measures::Scores;
use crate::core::numeric::{Axis, Shared};
use crate::core::text::{
    UNDEFINED_PLACEHOLDER, format_count, format_percent, format_score, format_with_resolution,
};
use crate::state::document::PointId;
use crate::state::fit::analysis::FitAnalysis;
use crate::state::fit::curve_set::CurveSet;
use crate::state::table::ComputedCell;

/// Rows are computed on demand, as they become visible.
#[derive(Clone, PartialEq)]
pub struct ResidualTable(pub Shared<FitAnalysis>);

impl ResidualTable {
    pub(crate) fn legend(&self) -> &'static str {
        match self.0.settings.model.response_scale() {
            _ if self.0.dataset.table.row_count() == 0 => {
                "Type your points here, or paste two columns."
            }
            _ if self.list_curve_sets().is_empty() => "",
            ResponseScale::Y => {
                "ŷ is the prediction, and y − ŷ the residual. MSE is the mean squared error."
            }
            ResponseScale::LnY => {
                "ŷ is the prediction, and the residual is ln y − ln ŷ. MSE is the mean squared error."
            }
        }
    }

    fn list_curve_sets(&self) -> Vec<CurveSet<'_>> {
        CurveSet::list(&self.0, self.0.residual_curves().filter(|_| !self.0.rules.hide_mse))
    }

    /// Only the active curve has a column of error fractions, to limit the table's width.
    fn has_fraction_column(&self, set: &CurveSet) -> bool {
        self.0.problem.points.y_columns.is_empty()
            && self
                .0
                .active_curve()
                .is_some_and(|active| active.curve_id.id() == set.curve_id().id())
    }

    /// The axes that have a column of logarithms. Several y columns have none.
    fn list_log_axes(&self) -> Vec<Axis> {
        let has_one_y = self.0.problem.points.y_columns.is_empty();
        self.0.log_transformed_axes().filter(|&axis| axis == Axis::X || has_one_y).collect()
    }

    /// Returns each heading with its CSS class.
    pub(crate) fn build_header(&self) -> Vec<(String, &'static str)> {
        let [predicted, error, square] = match self.0.settings.model.response_scale() {
            ResponseScale::Y => ["ŷ", "y\u{a0}−\u{a0}ŷ", "(y\u{a0}−\u{a0}ŷ)²"],
            ResponseScale::LnY => ["ln\u{a0}ŷ", "residual", "residual²"],
        };
        let mut cells: Vec<_> = self
            .list_log_axes()
            .into_iter()
            .map(|axis| (format!("ln {}", axis.name()), ""))
            .collect();
        for set in self.list_curve_sets() {
            for id in self.0.problem.points.list_point_ids(0) {
                let name = match id {
                    PointId::Cell { column, .. } => {
                        format!(
                            "{}, {}",
                            set.curve_id().name(),
                            self.0.dataset.table.columns[column].name
                        )
                    }
                    PointId::Row(_) | PointId::PresetTestRow(_) => set.curve_id().name().into(),
                };
                let predicted = format!("{name} {predicted}");
                let headings = [predicted.as_str(), error, square]
                    .into_iter()
                    .chain(self.has_fraction_column(&set).then_some("share"));
                cells.extend(headings.map(|heading| (heading.into(), set.curve_id().id())));
            }
        }
        cells
    }

    pub fn build_row(&self, row: usize) -> Vec<ComputedCell> {
        let (analysis, mut ids) = (&self.0, self.0.problem.points.list_point_ids(row));
        let Some(point) =
            ids.find_map(|id| analysis.point(id)).filter(|_| analysis.problem.can_score())
        else {
            return Vec::new();
        };
        let log_axes = self.list_log_axes().into_iter();
        let mut cells: Vec<_> =
            log_axes.map(|axis| ComputedCell::Number(point[axis].ln())).collect();
        for set in self.list_curve_sets() {
            for id in analysis.problem.points.list_point_ids(row) {
                self.append_error_cells(&mut cells, &set, id, row);
            }
        }
        cells
    }

    /// Appends the prediction and the residual of `set` at the point `id`, which is in `row`.
    fn append_error_cells(
        &self,
        cells: &mut Vec<ComputedCell>,
        set: &CurveSet,
        id: PointId,
        row: usize,
    ) {
        let (analysis, points) = (&self.0, &self.0.problem.points);
        let is_scored = points.training.rows.find_row_index(row).is_some();
        let is_test =
            points.is_test_from_dataset() && points.test.rows.find_row_index(row).is_some();
        let target = set.find_curve(points.find_group_index(id)).zip(analysis.point(id));
        let error =
            target.and_then(|(visible, point)| analysis.compute_point_error(visible, point));
        cells.extend(match error {
            Some(error) => [
                ComputedCell::Prediction { value: error.predicted, error: error.error },
                ComputedCell::Number(error.error),
                if is_scored {
                    ComputedCell::Number(error.squared_error)
                } else {
                    ComputedCell::Unscored(error.squared_error)
                },
            ],
            None => [UNDEFINED_PLACEHOLDER; 3].map(|text| ComputedCell::Text(text.into())),
        });
        let total = set.compute_scores().training.ready().map(|scores| scores.sum_of_squares);
        let fraction = error.zip(total.filter(|&total| total > 0.0));
        let fraction = match fraction.map(|(error, total)| (error.squared_error / total).min(1.0)) {
            _ if is_test => "test".into(),
            _ if !is_scored => "out".into(),
            Some(fraction) if fraction > 0.0 && fraction < 0.001 => "<0.1%".into(),
            fraction => fraction.map_or(UNDEFINED_PLACEHOLDER.into(), format_percent),
        };
        cells.extend(self.has_fraction_column(set).then_some(ComputedCell::Text(fraction)));
    }

    /// Rows of totals, each with its heading. A total covers all groups and y columns.
    pub fn build_footer(&self) -> Vec<(String, Vec<String>)> {
        let (sets, problem) = (self.list_curve_sets(), &self.0.problem);
        let y_count = problem.points.list_point_ids(0).count();
        let get_scores = |set: &CurveSet| set.compute_scores().training.ready();
        let totals = |formatter: fn(Scores) -> String| {
            let mut cells = vec![String::new(); self.list_log_axes().len()];
            for set in &sets {
                cells.resize(cells.len() + (3 * y_count).saturating_sub(1), String::new());
                cells.push(get_scores(set).map_or(UNDEFINED_PLACEHOLDER.into(), formatter));
                cells.extend(self.has_fraction_column(set).then(String::new));
            }
            cells
        };
        let format_sum = |scores: Scores| {
            format_with_resolution(
                scores.sum_of_squares,
                scores.mse.min(scores.sum_of_squares / 10.0),
            )
        };
        // The fits omit a group that has too few points.
        let counts = || sets.iter().filter_map(get_scores).map(|scores| scores.count);
        let divisor = match counts().next().unwrap_or(problem.point_count()) {
            first if counts().all(|count| count == first) => format_count(first),
            _ => "n".into(),
        };
        let sum_heading = if y_count > 1 { "Sum of all columns" } else { "Sum" };
        match sets.is_empty() || y_count == 0 {
            false => vec![
                (sum_heading.into(), totals(format_sum)),
                (format!("÷ {divisor} = MSE"), totals(|scores| format_score(scores.mse))),
            ],
            true => Vec::new(),
        }
    }
}
