//! The Predict section's table of unknowns.

use super::data_summary::{CALCULATED_DIGITS, format_column_value};
use crate::core::numeric::{Axis, PerAxis, round_to_digits};
use crate::core::text::{EstimateInput, format_count_with_noun};
use crate::state::display::FormattedEstimate;
use crate::state::fit::analysis::FitAnalysis;
use crate::state::fit::unknowns::UnknownResult;

/// The export has all of them.
const MAX_LISTED_ROWS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct UnknownRow {
    /// The row's name or number. Empty for a typed value.
    pub name: String,
    /// The index and name of the group. `None` for ungrouped data.
    pub group: Option<(usize, String)>,
    pub known_text: String,
    /// `None` if there is no answer.
    pub estimate: Option<FormattedEstimate>,
    pub caveat: &'static str,
}

/// The unknowns that have the same known axis.
#[derive(Clone, Debug, PartialEq)]
pub struct UnknownTable {
    pub known_title: String,
    pub output_title: String,
    pub rows: Vec<UnknownRow>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnknownsCard {
    /// Those that estimate y come first. None is empty.
    pub tables: Vec<UnknownTable>,
    pub note: String,
    /// The number of rows beyond `MAX_LISTED_ROWS`.
    omitted_count: usize,
}

fn describe_omitted_unknowns(count: usize) -> Option<String> {
    (count > 0).then(|| {
        format!("The exported table has {}.", format_count_with_noun(count, "more unknown"))
    })
}

fn build_row(analysis: &FitAnalysis, result: &UnknownResult) -> UnknownRow {
    let (unknown, output_axis) = (result.unknown, result.unknown.output_axis());
    let observations = analysis.get_curve_problem(result.curve_id).observations();
    let column = analysis.column(output_axis);
    let estimate = result.estimate.map(|estimate| {
        let input = EstimateInput {
            value: estimate.value,
            standard_error: estimate.standard_error,
            intervals: Vec::new(),
            column_type: column.column_type,
            data_range: PerAxis::new(&observations.x, &observations.y)[output_axis].extent,
        };
        FormattedEstimate::new(&input, column.effective_unit())
    });
    let known_value = match unknown.reading_count {
        1 => unknown.known_value,
        _ => round_to_digits(unknown.known_value, CALCULATED_DIGITS),
    };
    let group_index = result.curve_id.group_index().filter(|_| analysis.is_grouped());
    let group = group_index.map(|index| (index, analysis.groups[index].name.clone()));
    let format_name = |row: usize| {
        let label = analysis.dataset.table.get_row_label(row);
        let is_group_name = group.as_ref().is_some_and(|(_, name)| name == label);
        if label.is_empty() || is_group_name { format!("Row {}", row + 1) } else { label.into() }
    };
    UnknownRow {
        name: result.row.map(format_name).unwrap_or_default(),
        group,
        known_text: format_column_value(analysis, unknown.known_axis, known_value),
        estimate,
        caveat: result.describe_caveat(),
    }
}

impl UnknownsCard {
    /// Has the typed lists, and the rows that have one coordinate. A single typed value is
    /// `PredictCard`'s.
    pub fn new(analysis: &FitAnalysis) -> Self {
        let is_list = |axis| analysis.settings.list_prediction_inputs(axis).len() > 1;
        let mut results = match Axis::BOTH.into_iter().any(is_list) {
            true => analysis.estimate_typed_unknowns(),
            false => Vec::new(),
        };
        results.retain(|result| is_list(result.unknown.known_axis));
        let (from_rows, row_count) = analysis.estimate_row_unknowns(MAX_LISTED_ROWS);
        let mut notes: Vec<String> = Vec::new();
        if !from_rows.is_empty() {
            notes.push("Rows that have only one of the two values are filled in.".into());
        }
        let omitted_count = row_count - from_rows.len();
        notes.extend(describe_omitted_unknowns(omitted_count));
        results.extend(from_rows);
        if results
            .iter()
            .any(|result| result.estimate.and_then(|estimate| estimate.standard_error).is_some())
        {
            let has_means = results.iter().any(|result| result.unknown.reading_count > 1);
            let subject = if has_means { "the mean of a row’s readings" } else { "one reading" };
            notes.push(format!("Each ± is one standard error, for {subject}."));
        }
        let build_table = |(known_axis, output_axis): (Axis, Axis)| {
            let matching = results.iter().filter(|result| result.unknown.known_axis == known_axis);
            UnknownTable {
                known_title: analysis.column(known_axis).title(),
                output_title: analysis.column(output_axis).name.clone(),
                rows: matching.map(|result| build_row(analysis, result)).collect(),
            }
        };
        let tables = [(Axis::X, Axis::Y), (Axis::Y, Axis::X)].map(build_table).into_iter();
        Self {
            tables: tables.filter(|table| !table.rows.is_empty()).collect(),
            note: notes.join(" "),
            omitted_count,
        }
    }

    /// Returns a sentence for each of the first `max_count` unknowns, and one that counts the rest.
    pub fn format_summaries(&self, max_count: usize) -> Vec<String> {
        let format_row = |table: &UnknownTable, row: &UnknownRow| {
            let names = [Some(&row.name), row.group.as_ref().map(|(_, name)| name)];
            let prefix: String = (names.into_iter().flatten())
                .filter(|name| !name.is_empty())
                .map(|name| format!("{name}: "))
                .collect();
            let result = row
                .estimate
                .as_ref()
                .map_or("unknown".into(), FormattedEstimate::format_with_error);
            let caveat =
                if row.caveat.is_empty() { String::new() } else { format!(" ({})", row.caveat) };
            format!(
                "{prefix}At {} = {}, {} is {result}{caveat}.",
                table.known_title, row.known_text, table.output_title
            )
        };
        let mut sentences: Vec<String> = (self.tables.iter())
            .flat_map(|table| table.rows.iter().map(move |row| format_row(table, row)))
            .collect();
        let omitted_count = self.omitted_count + sentences.len().saturating_sub(max_count);
        sentences.truncate(max_count);
        sentences.extend(describe_omitted_unknowns(omitted_count));
        sentences
    }
}
