//! Infers the default x and y columns for the Fit view.

use super::{PlotSuitability, classify_suitability, split_name_words};
use crate::core::data::table::{Column, Table};
use crate::core::numeric::{Moments, sort_by_f64_key};
use crate::core::text::calendar::{DAY, DatePart, MINUTE};
use crate::core::text::cell::{is_listed, is_year};
use crate::core::text::{ColumnType, TimeOrigin, TimeUnit};

/// Rows are sampled in contiguous runs, since a fixed stride could alias a cycle.
const ROWS_PER_RUN: usize = 300;
const RUN_COUNT: usize = 4;
const TIME_WORDS: &str = "t time elapsed date year week day hour epoch step iteration zeit temps";
const DATE_PART_WORDS: &str = "month mo mon quarter qtr week day dd mm hour minute second";
const TEMPERATURE_UNITS: &str = "°C ℃ C degC °F F degF K";
/// Upper bound, in degrees, on the range of a temperature that a thermostat controls.
const MAX_CONTROLLED_DEGREES: f64 = 1.0;
/// Upper bound on the range of any other controlled quantity, relative to its magnitude.
const MAX_CONTROLLED_FRACTION: f64 = 0.01;
const MIN_CONTROLLED_ROWS: usize = 5;
const ROWS_PER_OUTLIER: usize = 40;

/// Returns the (x, y) column indices. Prefers a time axis, then measurements with common rows.
pub fn infer_fit_columns(table: &Table) -> (usize, usize) {
    let (numeric, has_row_labels) =
        (table.list_numeric_columns(), table.find_label_column().is_some());
    let (x, y) = select_axis_columns(&table.with_columns(&numeric), has_row_labels);
    numeric.get(x).copied().zip(numeric.get(y).copied()).unwrap_or_default()
}

/// `table` has only numeric columns.
fn select_axis_columns(table: &Table, has_row_labels: bool) -> (usize, usize) {
    let columns = &table.columns;
    let suitability: Vec<PlotSuitability> = columns.iter().map(classify_suitability).collect();
    let date_parts = find_date_part_columns(table);
    let mut ranked: Vec<usize> = (0..columns.len()).collect();
    let controlled = find_controlled_columns(table, &suitability);
    let is_named = |index: usize, name| columns[index].name.eq_ignore_ascii_case(name);
    // In `y1, y2, x` the responses precede their predictor.
    let starts_with_response = columns.first().is_some_and(|column| {
        column.name.trim_end_matches(char::is_numeric).eq_ignore_ascii_case("y")
    });
    ranked.sort_by_key(|&index| {
        let is_predictor = starts_with_response && is_named(index, "x");
        (date_parts.contains(&index), suitability[index], controlled[index], !is_predictor)
    });
    let is_temporal = |index: usize| columns[index].column_type != ColumnType::Number;
    let is_measurement = |&index: &usize| {
        suitability[index] == PlotSuitability::Measurement
            && !is_temporal(index)
            && !date_parts.contains(&index)
    };
    let measurements: Vec<usize> = ranked.iter().copied().filter(is_measurement).collect();
    if let [first, _, ..] = measurements[..] {
        let is_timestamp = |column| is_entry_timestamp(table, column, &columns[first]);
        if columns.iter().any(is_timestamp) {
            ranked.retain(|&index| !is_temporal(index));
        }
    }
    let Some(&first) = ranked.first() else {
        return (0, 0);
    };
    let is_time_candidate = |&index: &usize| {
        let is_usable =
            suitability[index] <= PlotSuitability::Counter && !date_parts.contains(&index);
        is_usable
            && is_time_axis(table, &columns[index], &columns[first], index <= first, has_row_labels)
    };
    let times = (0..columns.len()).filter(|index| ranked.contains(index));
    let time = times
        .filter(is_time_candidate)
        .min_by_key(|&index| is_mostly_repeated(table, &columns[index]));
    let time = time.filter(|&time| !(is_named(first, "x") && first < time));
    let anchor = time.unwrap_or(first);
    let others = || ranked.iter().copied().filter(|&index| index != anchor);
    // A date and its time of day or year form one timestamp, not an (x, y) pair.
    let is_same_timestamp = |other: usize| {
        (is_temporal(anchor) && is_temporal(other))
            || (time.is_some() && is_time_candidate(&other))
            || is_same_clock(table, &columns[anchor], &columns[other])
    };
    let shares_rows = |other: usize| {
        let is_complete =
            |&row: &usize| !(columns[anchor].values[row] + columns[other].values[row]).is_nan();
        sample_row_runs(table).filter(is_complete).take(2).count() == table.row_count().min(2)
    };
    let partner = others()
        .find(|&other| {
            shares_rows(other)
                && !is_same_timestamp(other)
                && suitability[other] <= PlotSuitability::Counter
        })
        .or_else(|| others().find(|&other| shares_rows(other)))
        .or_else(|| others().next())
        .unwrap_or(anchor);
    let sort_key = |index: usize| {
        let is_counter = suitability[index] == PlotSuitability::Counter;
        (
            Some(index) != time,
            !is_temporal(index),
            !is_counter,
            is_named(index, "y"),
            !is_named(index, "x"),
            index,
        )
    };
    match sort_key(anchor) <= sort_key(partner) {
        true => (anchor, partner),
        false => (partner, anchor),
    }
}

/// Returns R² between the sampled values of `column` and `predictor`, a function of the row.
fn compute_r_squared(
    table: &Table,
    column: &Column,
    predictor: &dyn Fn(usize) -> f64,
) -> Option<f64> {
    let pairs = sample_row_runs(table).map(|row| (predictor(row), column.values[row]));
    let (xs, ys): (Vec<f64>, Vec<f64>) = pairs.filter(|(x, y)| !(x + y).is_nan()).unzip();
    let moments = Moments::new(&xs, &ys).filter(|moments| moments.variance_y > 0.0)?;
    Some(1.0 - moments.min_mse / moments.variance_y)
}

/// Whether two time columns differ only in unit or origin.
fn is_same_clock(table: &Table, first: &Column, second: &Column) -> bool {
    let is_time = |column: &Column| {
        let is_time_word = |word: &String| {
            is_listed(word, TIME_WORDS)
                || is_listed(word, "ms millis timestamp")
                || TimeUnit::from_name(word).is_some()
        };
        let mut words = split_name_words(&column.name);
        words.retain(|word| word.len() > 1 || (word == "t" && column.name != "T"));
        column.column_type != ColumnType::Number
            || words.iter().any(is_time_word)
            || column.unit == "ms"
            || TimeUnit::from_name(&column.unit).is_some()
    };
    is_time(first)
        && is_time(second)
        && compute_r_squared(table, second, &|row| first.values[row])
            .is_some_and(|r_squared| r_squared > 0.999)
}

/// Marks each nearly constant measurement without a trend, such as an incubator's temperature,
/// if a later measurement varies far more.
fn find_controlled_columns(table: &Table, suitability: &[PlotSuitability]) -> Vec<bool> {
    // The range without outliers such as a logger's final zeros, and its ratio to the magnitude.
    let compute_range = |(column, suitability): (&Column, &PlotSuitability)| {
        let values = sample_row_runs(table).map(|row| column.values[row]);
        let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
        sort_by_f64_key(&mut values, |&value| value);
        let outlier_count = values.len() / ROWS_PER_OUTLIER;
        let (low, high) = (*values.get(outlier_count)?, values[values.len() - 1 - outlier_count]);
        let is_measurement = *suitability == PlotSuitability::Measurement
            && column.column_type == ColumnType::Number;
        is_measurement.then(|| (high - low, (high - low) / low.abs().max(high.abs())))
    };
    let ranges: Vec<_> = table.columns.iter().zip(suitability).map(compute_range).collect();
    let is_controlled = |(index, column): (usize, &Column)| {
        let Some((range, fraction)) = ranges[index] else { return false };
        let name = column.name.to_lowercase();
        let is_temperature = name.starts_with("t°")
            || name.contains("temp")
            || is_listed(&column.unit, TEMPERATURE_UNITS);
        let has_r_squared_below = |limit: f64| {
            compute_r_squared(table, column, &|row| row as f64)
                .is_some_and(|r_squared| r_squared < limit)
        };
        table.row_count() >= MIN_CONTROLLED_ROWS
            && ranges[index + 1..]
                .iter()
                .flatten()
                .any(|&(_, other)| other > (10.0 * fraction).max(0.2))
            && match is_temperature {
                true => range <= MAX_CONTROLLED_DEGREES && has_r_squared_below(0.9),
                false => {
                    fraction <= MAX_CONTROLLED_FRACTION
                        && !collect_leading_values(table, column).into_iter().all(is_year)
                        && has_r_squared_below(0.3)
                }
            }
    };
    table.columns.iter().enumerate().map(is_controlled).collect()
}

fn sample_row_runs(table: &Table) -> impl Iterator<Item = usize> + Clone {
    let rows = table.row_count();
    let stride = rows.div_ceil(RUN_COUNT).max(ROWS_PER_RUN);
    let starts = (0..rows).step_by(stride);
    let runs = starts.flat_map(move |start| start..rows.min(start + ROWS_PER_RUN));
    runs.filter(|&row| !table.is_excluded(row))
}

/// The non-missing values of `column` in the first `ROWS_PER_RUN` sampled rows.
fn collect_leading_values(table: &Table, column: &Column) -> Vec<f64> {
    let values = sample_row_runs(table).take(ROWS_PER_RUN).map(|row| column.values[row]);
    values.filter(|value| !value.is_nan()).collect()
}

fn compute_differences(table: &Table, column: &Column) -> Vec<f64> {
    let values = collect_leading_values(table, column);
    values.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// Whether over two thirds of the values equal their predecessor, as years do in monthly data.
fn is_mostly_repeated(table: &Table, column: &Column) -> bool {
    let steps = compute_differences(table, column);
    3 * steps.iter().filter(|&&step| step == 0.0).count() > 2 * steps.len()
}

/// Whether at least three quarters of the non-zero differences are within 15% of a typical one.
fn is_evenly_spaced(table: &Table, column: &Column) -> bool {
    let mut steps = compute_differences(table, column);
    steps.retain(|&step| step != 0.0);
    let is_typical = |typical: f64| {
        let similar = steps.iter().filter(|&&step| (step - typical).abs() <= 0.15 * typical.abs());
        4 * similar.count() >= 3 * steps.len()
    };
    steps.len() > 1 && steps.iter().take(3).any(|&typical| is_typical(typical))
}

/// Whether `column` is the time variable that orders the table's rows.
fn is_time_axis(
    table: &Table,
    column: &Column,
    first: &Column,
    comes_first: bool,
    has_row_labels: bool,
) -> bool {
    let words = split_name_words(&column.name);
    let is_named = words.first().is_some_and(|word| is_listed(word, TIME_WORDS))
        || words.last().is_some_and(|word| is_listed(word, "time date"));
    match column.column_type {
        ColumnType::Date | ColumnType::YearsSince(_) | ColumnType::Elapsed(_) => {
            let steps = compute_differences(table, column);
            let forwards = steps.iter().filter(|&&step| step >= 0.0).count();
            let is_in_order = 5 * forwards >= 4 * steps.len() || 5 * forwards <= steps.len();
            // Labelled rows are cross-sectional records, not a time series.
            comes_first || (is_in_order && !has_row_labels)
        }
        ColumnType::TimeOfDay => false,
        ColumnType::Number if !is_named => false,
        // `t` beside `x` is time, but `T` may be a temperature or a pendulum's period.
        ColumnType::Number if column.name == "T" && !comes_first => false,
        ColumnType::Number if comes_first => true,
        // Irregular times at evenly spaced `first` values are the response, not the time axis.
        ColumnType::Number => {
            let is_single_word = words.len() == 1;
            is_single_word && is_evenly_spaced(table, column) && !is_evenly_spaced(table, first)
                || is_listed(&column.name, "epoch step iteration")
                    && collect_leading_values(table, column).is_sorted()
                || column.name.to_lowercase().ends_with("date") && is_evenly_spaced(table, column)
        }
    }
}

/// Whether `column` only records when each row was entered, as a form's timestamp does.
fn is_entry_timestamp(table: &Table, column: &Column, measurement: &Column) -> bool {
    const MIN_LOG_ROWS: usize = 20;
    let ColumnType::Elapsed(timeline) = column.column_type else {
        return false;
    };
    let has_times = timeline.start % DAY != 0.0 || timeline.unit < TimeUnit::Days;
    // Von Neumann ratio: small for an autocorrelated log, about 2 for independent responses.
    let values = collect_leading_values(table, measurement);
    let squared_steps =
        compute_differences(table, measurement).iter().map(|step| step * step).sum::<f64>();
    let sum_of_squares = super::compute_variance(&values).unwrap_or_default() * values.len() as f64;
    let is_uncorrelated = squared_steps > 1.4 * sum_of_squares;
    let is_form = match is_evenly_spaced(table, column) {
        // Logged and hand-timed series usually start on a whole minute.
        true => is_uncorrelated && values.len() < MIN_LOG_ROWS && timeline.start % MINUTE != 0.0,
        false => is_uncorrelated || is_listed(&column.name, "timestamp"),
    };
    timeline.origin == TimeOrigin::Date && has_times && is_form
}

/// Indices of date-component columns (month, day, …) adjacent to a year or to each other.
fn find_date_part_columns(table: &Table) -> Vec<usize> {
    // The importer has combined named parts into a date column.
    let get_part = |index: usize| DatePart::from_name(&table.columns[index].name);
    let is_date = |column: &Column| {
        matches!(column.column_type, ColumnType::Date | ColumnType::Elapsed(_))
            && column.name == "Date"
    };
    if let Some(date) = table.columns.iter().position(is_date)
        && (0..date).any(|index| get_part(index) == Some(DatePart::Year))
    {
        return (0..date).filter(|&index| get_part(index).is_some()).collect();
    }
    let all_integers = |index: usize, predicate: &dyn Fn(f64) -> bool| {
        let (column, values) =
            (&table.columns[index], collect_leading_values(table, &table.columns[index]));
        column.column_type == ColumnType::Number
            && values.into_iter().all(|value| value.fract() == 0.0 && predicate(value))
    };
    let is_named = |index: usize| is_listed(&table.columns[index].name, DATE_PART_WORDS);
    let is_small = |index: usize| all_integers(index, &|value| (0.0..=60.0).contains(&value));
    // Detects an unnamed component: it increments by 0 or 1 while the previous column is constant.
    let counts_within = |index: usize| {
        let [outer, inner] =
            [index - 1, index].map(|index| compute_differences(table, &table.columns[index]));
        let within = outer.iter().zip(&inner).filter(|(outer, _)| **outer == 0.0);
        within.clone().count() > 1
            && within.into_iter().all(|(_, &step)| step == 0.0 || step == 1.0)
    };
    let mut date_parts = Vec::new();
    for index in 1..table.columns.len() {
        let before = index - 1;
        let follows_year = || all_integers(before, &is_year) && !is_constant(table, before);
        let follows_part =
            date_parts.last() == Some(&before) || (is_named(before) && is_small(before));
        if (follows_part || follows_year())
            && is_small(index)
            && (is_named(index) || counts_within(index))
        {
            let is_finer_than_constant = follows_part && is_constant(table, before);
            date_parts.extend((!is_finer_than_constant).then_some(index));
        } else if is_named(before)
            && is_small(before)
            && all_integers(index, &is_year)
            && !is_constant(table, index)
        {
            // Day, month, year.
            date_parts.extend((0..index).rev().take_while(|&part| is_named(part)));
        }
    }
    date_parts
}

fn is_constant(table: &Table, index: usize) -> bool {
    classify_suitability(&table.columns[index]) == PlotSuitability::Constant
}
