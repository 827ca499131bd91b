//! Writes the Fit view's per-row calculations for each visible curve. A row has one line per point,
//! and each kind of fit has one set of columns for all groups.

use super::labelled_values::{find_labelled_value, list_distinct_labels};
use super::rows::{TOTALS, TableWriter, describe_skipped_row};
use super::unknowns::UnknownColumns;
use crate::core::measures::Scores;
use crate::core::numeric::Axis;
use crate::core::statistics::{FTest, compute_form_estimate};
use crate::state::document::{CurveId, FitKind, PointId};
use crate::state::fit::{
    CurveScores, CurveSet, DerivedResult, FitAnalysis, FitSolution, VisibleCurve,
};

fn write_header(
    writer: &mut TableWriter,
    analysis: &FitAnalysis,
    columns: &[usize],
    sets: &[CurveSet],
) {
    for &column in columns {
        writer.write_text(&analysis.dataset.table.columns[column].label());
    }
    if !analysis.problem.points.y_columns.is_empty() {
        writer.write_text("Column");
        writer.write_text(&analysis.column(Axis::Y).label());
    }
    for axis in analysis.log_transformed_axes() {
        writer.write_text(&format!("ln {}", axis.name()));
    }
    for name in sets.iter().map(|set| set.curve_id().name()) {
        writer.write_text(&format!(
            "{name} predicted {}",
            analysis.settings.model.response_scale().name()
        ));
        writer.write_text(&format!("{name} residual"));
        writer.write_text(&format!("{name} squared error"));
    }
    writer.write_text("Note");
}

fn describe_unscored_row(analysis: &FitAnalysis, id: PointId, row: usize) -> &'static str {
    let (table, points) = (&analysis.dataset.table, &analysis.problem.points);
    match analysis.point(id) {
        None if id != PointId::Row(row) => describe_skipped_row(table, row),
        _ if points.training.rows.find_row_index(row).is_some() => {
            "not scored: some rows must be mended or left out first"
        }
        _ if points.is_filtered_out(row) => "filtered out",
        _ if points.out_of_range.rows.find_row_index(row).is_some() => "outside the fitted range",
        Some(_)
            if points.is_test_from_dataset() && points.test.rows.find_row_index(row).is_some() =>
        {
            "in the test set"
        }
        Some(_) if !table.is_excluded(row) => "in a hidden group",
        Some(_) | None => describe_skipped_row(table, row),
    }
}

/// Writes the header, data rows and totals. Parameters and errors have full precision.
pub(crate) fn write_calculations(writer: &mut TableWriter, analysis: &FitAnalysis) {
    let points = &analysis.problem.points;
    let sets =
        CurveSet::list(analysis, analysis.curves.iter().filter(|_| !analysis.rules.hide_mse));
    let mut columns = analysis.list_table_columns();
    columns.retain(|column| !points.y_columns.contains(column));
    write_header(writer, analysis, &columns, &sets);
    let unknowns = UnknownColumns::write_header(writer, analysis);
    write_points(writer, analysis, &columns, &sets, &unknowns);
    if !sets.is_empty() {
        write_summaries(writer, analysis, columns.len(), &sets);
    }
    unknowns.write_typed_values(writer);
}

/// Writes the totals and equations over all points, then those of each group, then the F test.
fn write_summaries(
    writer: &mut TableWriter,
    analysis: &FitAnalysis,
    column_count: usize,
    sets: &[CurveSet],
) {
    let stacked_count = if analysis.problem.points.y_columns.is_empty() { 0 } else { 2 };
    let indent = column_count + stacked_count + analysis.log_transformed_axes().count();
    let scores: Vec<_> = sets.iter().map(|set| Some(set.compute_scores())).collect();
    let curves: Vec<_> = sets.iter().map(|set| set.find_curve(None)).collect();
    write_totals(writer, indent, "", &scores);
    write_equations(writer, indent, "", analysis, &curves);
    for group in analysis.visible_groups().filter(|_| analysis.is_grouped()) {
        let (selected, prefix) = (analysis.select_group(group), format!("{}: ", group.name));
        let find_fit =
            |set: &CurveSet| selected.find_curve(CurveId::Fit(set.curve_id().fit_kind()?, 0));
        let curves: Vec<_> = sets.iter().map(find_fit).collect();
        let scores: Vec<_> = curves.iter().map(|visible| Some((*visible)?.scores)).collect();
        if curves.iter().any(Option::is_some) {
            write_totals(writer, indent, &prefix, &scores);
            write_equations(writer, indent, &prefix, &selected, &curves);
        }
    }
    if let Some(index) =
        sets.iter().position(|set| set.curve_id().fit_kind() == Some(FitKind::Best))
    {
        write_f_test(writer, indent + 3 * index, analysis);
    }
}

fn write_points(
    writer: &mut TableWriter,
    analysis: &FitAnalysis,
    columns: &[usize],
    sets: &[CurveSet],
    unknowns: &UnknownColumns,
) {
    let (table, points) = (&analysis.dataset.table, &analysis.problem.points);
    let (training, log_axes) = (&points.training, Vec::from_iter(analysis.log_transformed_axes()));
    let mut errors: Vec<Vec<_>> = Vec::new();
    for set in sets {
        let mut iterators = Vec::new();
        for &visible in &set.curves {
            let observations = analysis.get_curve_problem(visible.curve_id).observations();
            iterators.push(visible.curve.iter_point_errors(observations));
        }
        errors.push(iterators);
    }
    // The training points are in the order of the lines, so this is the index of the next one.
    let mut index = 0;
    for row in 0..table.row_count() {
        for (line, id) in points.list_point_ids(row).enumerate() {
            writer.start_data_row(row);
            columns.iter().for_each(|&column| writer.write_cell(&table.columns[column], row));
            let mut plotted = analysis.settings.data.columns;
            if let PointId::Cell { column, .. } = id {
                plotted.y = column;
                writer.write_text(&table.columns[column].name);
                writer.write_cell(&table.columns[column], row);
            }
            for &axis in &log_axes {
                writer.write_number(table.columns[plotted[axis]].values[row].ln());
            }
            let is_training = index < training.len() && points.point_id(training, index) == id;
            if is_training && analysis.problem.can_score() {
                let group =
                    training.group_indices.as_ref().map(|groups| usize::from(groups[index]));
                let mut is_complete = true;
                for (set, errors) in sets.iter().zip(&mut errors) {
                    let error = set.find_curve_index(group).and_then(|curve| errors[curve].next());
                    is_complete &= error.is_some();
                    writer.write_numbers(error.map_or([f64::NAN; 3], |error| {
                        [error.predicted, error.error, error.squared_error]
                    }));
                }
                writer.write_text(if is_complete { "" } else { "its group has no fit" });
            } else {
                // Empty cells keep a spreadsheet's column sums equal to the exported totals.
                writer.write_blanks(3 * sets.len());
                writer.write_text(describe_unscored_row(analysis, id, row));
            }
            if line == 0 {
                unknowns.write_row(writer, row);
            }
            index += usize::from(is_training);
        }
    }
}

/// `scores` has one entry per set of columns. Each row's label begins with `prefix`.
fn write_totals(
    writer: &mut TableWriter,
    indent: usize,
    prefix: &str,
    scores: &[Option<CurveScores>],
) {
    let scores: Vec<Option<Scores>> =
        scores.iter().map(|scores| (*scores)?.training.ready()).collect();
    let mut write_total = |label: &str, total: &dyn Fn(&Scores) -> Option<f64>| {
        writer.start_summary_row(&format!("{prefix}{label}"));
        writer.write_blanks(indent);
        for scores in &scores {
            writer.write_blanks(2);
            writer.write_number(scores.as_ref().and_then(total).unwrap_or(f64::NAN));
        }
    };
    for (label, total) in TOTALS {
        write_total(label, &|scores| Some(total(scores)));
    }
    if scores.iter().flatten().any(|scores| scores.chi_squared.is_some()) {
        write_total("χ²", &|scores| scores.chi_squared);
    }
}

/// Writes the test that compares the groups' best fits, if there is one.
fn write_f_test(writer: &mut TableWriter, indent: usize, analysis: &FitAnalysis) {
    let Some(Ok(test)) = analysis.problem.nested_sums().map(FTest::new) else {
        return;
    };
    let f_label = match analysis.problem.shared_parameters.is_empty() {
        true => "F of one curve against separate fits",
        false => "F of shared parameters against separate fits",
    };
    for (label, value) in [
        (f_label, test.f),
        ("Numerator degrees of freedom", test.degrees_of_freedom[0] as f64),
        ("Denominator degrees of freedom", test.degrees_of_freedom[1] as f64),
        ("p", test.p),
    ] {
        writer.start_summary_row(label);
        writer.write_blanks(indent);
        writer.write_number(value);
    }
}

/// Returns `(label, value)` for each parameter and derived quantity, and its standard error.
fn list_fitted_values(analysis: &FitAnalysis, solution: &FitSolution) -> Vec<(String, f64)> {
    let mut values = Vec::new();
    for parameter in &solution.reported_curve(&analysis.problem).form.parameters {
        let fit = solution.reported_fit(&analysis.problem);
        let estimate = fit.map(|fit| compute_form_estimate(fit, parameter.source));
        let label = &parameter.label;
        values.push((label.clone(), estimate.map_or(parameter.value, |estimate| estimate.value)));
        let error = estimate.and_then(|estimate| estimate.standard_error);
        values.extend(error.map(|error| (format!("Standard error of {label}"), error)));
    }
    let fit = solution.reported_fit(&analysis.problem);
    for result in fit.into_iter().flat_map(|fit| DerivedResult::list(analysis, fit)) {
        let label = match result.unit() {
            "" => result.format_label(),
            unit => format!("{} ({unit})", result.format_label()),
        };
        let error = result.estimate.and_then(|estimate| estimate.standard_error);
        values.extend(result.estimate.map(|estimate| (label.clone(), estimate.value)));
        values.extend(error.map(|error| (format!("Standard error of {label}"), error)));
    }
    values
}

/// Writes each curve's equation in its reported form, then the fitted curves' parameters.
/// `curves` has one entry per set of columns. Each row's label begins with `prefix`.
fn write_equations(
    writer: &mut TableWriter,
    indent: usize,
    prefix: &str,
    analysis: &FitAnalysis,
    curves: &[Option<&VisibleCurve>],
) {
    if curves.iter().all(Option::is_none) {
        return;
    }
    let (problem, mut parameters) = (&analysis.problem, Vec::new());
    writer.start_summary_row(&format!("{prefix}Equation"));
    writer.write_blanks(indent);
    for visible in curves {
        let Some(visible) = visible else {
            writer.write_blanks(3);
            parameters.push(Vec::new());
            continue;
        };
        let solution = analysis.find_solution(visible.curve_id);
        let equation = match solution {
            Some(solution) => solution.reported_curve(problem).equation.clone(),
            None => problem.report_curve(&visible.curve).equation,
        };
        writer.write_text(&analysis.mark_radians(equation).to_string());
        writer.write_blanks(2);
        parameters.push(
            solution.map(|solution| list_fitted_values(analysis, solution)).unwrap_or_default(),
        );
    }
    for label in list_distinct_labels(&parameters) {
        writer.start_summary_row(&format!("{prefix}{label}"));
        writer.write_blanks(indent);
        for values in &parameters {
            writer.write_number(find_labelled_value(values, label).unwrap_or(f64::NAN));
            writer.write_blanks(2);
        }
    }
}
