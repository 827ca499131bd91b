//! The Predict section.

use super::toolbar::SelectOptions;
use crate::core::data::Column;
use crate::core::numeric::{Axis, Interval, PerAxis};
use crate::core::text::EstimateInput;
use crate::state::display::{Computed, FormattedEstimate, FormattedValue, NumberPair};
use crate::state::document::MAX_PREDICTION_INPUTS;
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::{FitAnalysis, FitGroup};
use crate::state::fit::prediction::Prediction;

const MAX_LISTED_ROOTS: usize = 6;

/// An input on one axis, and the prediction on the other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PredictRow {
    pub column: Column,
    pub input_text: String,
    /// Whether the input has several values. The result is then that of the first.
    pub is_list: bool,
    /// The largest magnitude in the data on the input axis.
    data_magnitude: f64,
    /// The name of the predicted column.
    pub output_name: String,
    pub result: Option<FormattedValue>,
    /// The standard error of an inverse prediction.
    pub error: Option<FormattedValue>,
    /// The 95% intervals of a y: for one new point, then for the mean.
    pub intervals: Vec<(&'static str, [FormattedValue; 2])>,
    pub note: String,
    /// Whether the result lies outside the x range of the data.
    pub is_extrapolated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PredictCard {
    pub curve_select: Option<SelectOptions>,
    pub error_message: Option<&'static str>,
    /// Indexed by the input axis.
    pub rows: PerAxis<PredictRow>,
}

fn get_extent(analysis: &FitAnalysis, axis: Axis) -> Option<Interval> {
    let observations = analysis.problem.observations();
    PerAxis::new(&observations.x, &observations.y)[axis].extent
}

/// Formats a predicted `value` on `axis`, as a number or date according to the axis's column.
fn format_prediction(
    analysis: &FitAnalysis,
    axis: Axis,
    value: Option<f64>,
    standard_error: Option<f64>,
    intervals: Vec<Interval>,
) -> FormattedEstimate {
    let Some(value) = value else {
        let value = FormattedValue::new("", Computed::Undefined, "");
        return FormattedEstimate { value, ..FormattedEstimate::default() };
    };
    let column = analysis.column(axis);
    let input = EstimateInput {
        value,
        standard_error,
        intervals,
        column_type: column.column_type,
        data_range: get_extent(analysis, axis),
    };
    FormattedEstimate::new(&input, column.effective_unit())
}

/// Returns `id`, after the group's prefix if `analysis` is of one group. `None` if `id` is empty.
fn format_id(analysis: &FitAnalysis, id: &str) -> Option<String> {
    (analysis.has_ids && !id.is_empty()).then(|| match &analysis.selected_group {
        Some(group) => format!("group-{}-{id}", group.index + 1),
        None => id.into(),
    })
}

fn describe_extrapolation(prediction: &Prediction, x: f64) -> &'static str {
    match prediction.is_within_data(x) {
        true => "Within the data.",
        false => "Outside the data, where the pattern may not hold.",
    }
}

impl PredictRow {
    /// Returns the action that makes the value or list in `text` the input on `axis`.
    pub fn parse_input(&self, axis: Axis, text: &str) -> Result<FitAction, String> {
        let format = self.column.input_format();
        let values = format.parse_list(text, self.data_magnitude, MAX_PREDICTION_INPUTS)?;
        Ok(FitAction::SetPredictionList(axis, values))
    }

    /// The first value of `input_text`.
    pub fn first_input(&self) -> &str {
        self.input_text.split(';').next().unwrap_or_default()
    }

    /// Formats the result for the plot and the report: `6.74 ± 0.12 mg/L`.
    pub fn format_result(&self) -> Option<String> {
        let result = self.result.as_ref().filter(|result| result.value.is_some())?;
        Some(NumberPair::from_estimate(result, self.error.as_ref()).to_string())
    }

    fn set_predicted_y(&mut self, analysis: &FitAnalysis, prediction: &Prediction, x: f64) {
        let predicted = prediction.y.as_ref();
        let id = |id: &str| format_id(analysis, id);
        let (targets, intervals): (Vec<_>, Vec<_>) = [
            (
                ("prediction interval (one new point)", ["predicted-y-low", "predicted-y-high"]),
                predicted.and_then(|estimate| estimate.prediction_interval),
            ),
            (
                ("confidence interval (the mean)", ["", ""]),
                predicted.and_then(|estimate| estimate.confidence_interval),
            ),
        ]
        .into_iter()
        .filter_map(|(target, interval)| Some((target, interval?)))
        .unzip();
        let y = predicted.map(|estimate| estimate.y);
        let formatted = format_prediction(analysis, Axis::Y, y, None, intervals);
        self.result = Some(formatted.value.with_id(id("predicted-y")));
        for ((name, ids), [low, high]) in targets.into_iter().zip(formatted.intervals) {
            self.intervals.push((name, [low.with_id(id(ids[0])), high.with_id(id(ids[1]))]));
        }
        self.is_extrapolated = predicted.is_some() && !prediction.is_within_data(x);
        self.note = match predicted {
            Some(_) => describe_extrapolation(prediction, x).into(),
            None => format!(
                "The {} is undefined there, or too large to compute.",
                analysis.curve_noun()
            ),
        };
    }

    fn set_predicted_x(&mut self, analysis: &FitAnalysis, prediction: &Prediction) -> Option<()> {
        let (crossings, noun) = (prediction.crossings.as_ref()?, analysis.curve_noun());
        let (first, error) = (crossings.x.first().copied(), prediction.x_error);
        let id = |id: &str| format_id(analysis, id);
        let formatted = format_prediction(analysis, Axis::X, first, error, Vec::new());
        self.result = Some(formatted.value.with_id(id("found-x")));
        self.error = formatted.error.map(|error| error.with_id(id("found-x-se")));
        let Some(x) = first else {
            self.note = match crossings.is_everywhere {
                true => format!("The {noun} is flat at that height, so any x will do."),
                false => format!("There is no answer: the {noun} does not reach that height."),
            };
            return None;
        };
        self.is_extrapolated = !prediction.is_within_data(x);
        let mut notes = vec![describe_extrapolation(prediction, x).to_owned()];
        notes.extend(error.map(|_| "The ± is one standard error, for one reading.".into()));
        if let [_, others @ ..] = &crossings.x[..]
            && !others.is_empty()
        {
            let roots: Vec<String> = others
                .iter()
                .take(MAX_LISTED_ROOTS)
                .map(|&x| {
                    format_prediction(analysis, Axis::X, Some(x), None, Vec::new()).format_value()
                })
                .collect();
            let more = if crossings.has_more || others.len() > MAX_LISTED_ROOTS {
                " and more"
            } else {
                ""
            };
            notes.push(format!("There are several answers: also {}{more}.", roots.join("; ")));
        }
        self.note = notes.join(" ");
        Some(())
    }
}

impl PredictCard {
    pub fn new(analysis: &FitAnalysis) -> Self {
        let mut rows = PerAxis::new((Axis::X, Axis::Y), (Axis::Y, Axis::X)).map(
            |(input_axis, output_axis)| PredictRow {
                column: analysis.column(input_axis).clone(),
                input_text: (analysis.column(input_axis).input_format())
                    .format_list(&analysis.settings.list_prediction_inputs(input_axis)),
                is_list: !analysis.settings.further_prediction_inputs[input_axis].is_empty(),
                data_magnitude: get_extent(analysis, input_axis)
                    .map_or(f64::INFINITY, Interval::max_magnitude),
                output_name: analysis.column(output_axis).name.clone(),
                ..PredictRow::default()
            },
        );
        if let Some(prediction) = &analysis.prediction {
            if let Some(x) = prediction.inputs.x {
                rows.x.set_predicted_y(analysis, prediction, x);
            }
            rows.y.set_predicted_x(analysis, prediction);
        }
        Self {
            curve_select: SelectOptions::from_curves(
                analysis,
                analysis.predictor(),
                FitAction::SetPredictor,
            ),
            error_message: (analysis.curves.is_empty()
                && analysis.pending_fit_kinds().next().is_none())
            .then_some("There is no curve on the plot to predict with."),
            rows,
        }
    }

    /// Returns each visible group's index, name and rows. Empty unless a fit to one of several
    /// groups is the predictor, and there is an input.
    pub fn list_group_rows(analysis: &FitAnalysis) -> Vec<(usize, String, PerAxis<PredictRow>)> {
        let is_by_group = analysis.visible_groups().count() > 1
            && (analysis.prediction.as_ref())
                .is_some_and(|prediction| prediction.curve_id.fit_kind().is_some());
        let predict = |group: &FitGroup| {
            (group.index, group.name.clone(), Self::new(&analysis.select_group(group)).rows)
        };
        analysis.visible_groups().filter(|_| is_by_group).map(predict).collect()
    }

    /// Returns one sentence per single prediction, for a report or an exported image.
    pub fn format_summaries(&self) -> Vec<String> {
        let format_row = |row: &PredictRow| {
            let interval = row.intervals.first().map(|(name, bounds)| {
                format!("; 95% {name}: {}", NumberPair::from_interval(bounds))
            });
            let (result, interval) = (row.format_result()?, interval.unwrap_or_default());
            Some(format!(
                "At {} = {}, {} is {result}{interval}. {}",
                row.column.name, row.input_text, row.output_name, row.note
            ))
        };
        [&self.rows.x, &self.rows.y]
            .into_iter()
            .filter(|row| !row.is_list)
            .filter_map(format_row)
            .collect()
    }
}
