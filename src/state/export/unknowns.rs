//! Writes the estimates of the unknowns, in columns after the other calculations.

use super::rows::TableWriter;
use crate::core::numeric::Axis;
use crate::state::fit::cards::format_coordinate;
use crate::state::fit::{FitAnalysis, UnknownResult};

const RESULT_TITLES: [&str; 4] = [
    "Standard error of the estimate",
    "95% prediction interval from",
    "95% prediction interval to",
    "Note on the estimate",
];
/// The estimates of x and y, then `RESULT_TITLES`.
const BLOCK_WIDTH: usize = 2 + RESULT_TITLES.len();

pub(super) struct UnknownColumns<'a> {
    analysis: &'a FitAnalysis,
    typed: Vec<UnknownResult>,
    /// In order of row, and then of group.
    from_rows: Vec<UnknownResult>,
    first_column: usize,
}

impl<'a> UnknownColumns<'a> {
    /// Estimates the unknowns, and appends the titles of their columns to the header, if any exist.
    pub(super) fn write_header(writer: &mut TableWriter, analysis: &'a FitAnalysis) -> Self {
        let columns = Self {
            analysis,
            typed: analysis.estimate_typed_unknowns(),
            from_rows: analysis.estimate_row_unknowns(usize::MAX).0,
            first_column: writer.cell_count(),
        };
        let results = columns.typed.iter().chain(&columns.from_rows);
        let block_count = results.map(|result| columns.find_block(result) + 1).max().unwrap_or(0);
        for block in 0..block_count {
            let estimates =
                Axis::BOTH.map(|axis| format!("Estimated {}", analysis.column(axis).label()));
            for title in
                [estimates.x, estimates.y].into_iter().chain(RESULT_TITLES.map(String::from))
            {
                writer.write_text(&match columns.has_group_blocks() {
                    false => title,
                    true => format!("{}: {title}", analysis.groups[block].name),
                });
            }
        }
        columns
    }

    /// With several y columns, a row has an unknown for each, and so each has its own columns.
    fn has_group_blocks(&self) -> bool {
        self.analysis.is_grouped() && !self.analysis.problem.points.y_columns.is_empty()
    }

    fn find_block(&self, result: &UnknownResult) -> usize {
        result.curve_id.group_index().filter(|_| self.has_group_blocks()).unwrap_or(0)
    }

    fn write_result(&self, writer: &mut TableWriter, result: &UnknownResult) {
        writer.write_blanks(
            self.first_column + BLOCK_WIDTH * self.find_block(result) - writer.cell_count(),
        );
        let estimate = result.estimate;
        let get_value = |axis| {
            estimate.filter(|_| result.unknown.output_axis() == axis).map(|estimate| estimate.value)
        };
        let interval = estimate.and_then(|estimate| estimate.interval);
        for number in [
            get_value(Axis::X),
            get_value(Axis::Y),
            estimate.and_then(|estimate| estimate.standard_error),
            interval.map(|interval| interval.low),
            interval.map(|interval| interval.high),
        ] {
            writer.write_number(number.unwrap_or(f64::NAN));
        }
        writer.write_text(result.describe_caveat());
    }

    /// Completes the current line, which is that of the table row `row`.
    pub(super) fn write_row(&self, writer: &mut TableWriter, row: usize) {
        let start = self.from_rows.partition_point(|result| result.row < Some(row));
        for result in self.from_rows[start..].iter().take_while(|result| result.row == Some(row)) {
            self.write_result(writer, result);
        }
    }

    /// Writes a line for each value that is typed in Predict.
    pub(super) fn write_typed_values(&self, writer: &mut TableWriter) {
        for result in &self.typed {
            let known = self.analysis.column(result.unknown.known_axis);
            writer.start_summary_row(&format!(
                "{}: {} at {} = {}",
                self.analysis.format_curve_name(result.curve_id),
                self.analysis.column(result.unknown.output_axis()).label(),
                known.title(),
                format_coordinate(Some(result.unknown.known_value), known),
            ));
            self.write_result(writer, result);
        }
    }
}
