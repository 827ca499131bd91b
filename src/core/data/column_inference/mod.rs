//! Infers a table's default columns from their names and a sample of their values.

mod column_role;
mod fit_columns;
mod id_columns;
mod scale;
mod score_columns;

pub use column_role::{ColumnRole, NameHint, infer_column_roles, is_integer_column, is_unnamed};
pub use fit_columns::infer_fit_columns;
pub use id_columns::infer_id_columns;
pub use scale::is_on_same_scale;
pub use score_columns::{ScoreColumns, find_model_columns, infer_score_columns};

use crate::core::data::observations::sample_stratified_indices;
use crate::core::data::table::Column;
use crate::core::measures::compute_variance;

const SAMPLE_ROWS: usize = 500;
const ID_WORDS: [&str; 9] = ["id", "row", "rownames", "unnamed", "idx", "no", "nr", "zip", "fold"];
const AXIS_NAMES: [&str; 10] =
    ["x", "y", "t", "time", "hour", "day", "week", "month", "year", "age"];

/// A column's suitability for plotting, in descending order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PlotSuitability {
    Measurement,
    Counter,
    Sparse,
    Constant,
}

fn sample_column(column: &Column) -> impl Iterator<Item = (usize, f64)> + Clone {
    sample_stratified_indices(column.values.len(), SAMPLE_ROWS).map(|row| (row, column.values[row]))
}

fn classify_suitability(column: &Column) -> PlotSuitability {
    let sample = sample_column(column);
    let present: Vec<_> = sample.clone().filter(|(_, value)| !value.is_nan()).collect();
    // A sample can miss rare values, so check the leading rows too.
    let is_constant = |first: f64| {
        let mut leading_values =
            column.values.iter().take(SAMPLE_ROWS).filter(|value| !value.is_nan());
        present.iter().all(|&(_, value)| value == first)
            && leading_values.all(|&value| value == first)
    };
    match present.first() {
        _ if 4 * present.len() < sample.count() => PlotSuitability::Sparse,
        Some(&(_, first)) if present.len() > 1 && is_constant(first) => PlotSuitability::Constant,
        _ if has_id_name(column) => PlotSuitability::Counter,
        // The values 1, 2, 3 are measurements if the column has a unit or a name in `AXIS_NAMES`.
        _ if has_axis_name(column)
            || !column.unit.is_empty()
            || (present.len() < 3 && !is_unnamed(column)) =>
        {
            PlotSuitability::Measurement
        }
        _ if is_row_counter(column) => PlotSuitability::Counter,
        _ => PlotSuitability::Measurement,
    }
}

fn has_axis_name(column: &Column) -> bool {
    AXIS_NAMES.iter().any(|name| column.name.eq_ignore_ascii_case(name))
}

/// Whether the sampled values equal their 0-based or 1-based row numbers.
pub(crate) fn is_row_counter(column: &Column) -> bool {
    let counts_from = |start: f64| {
        sample_column(column).all(|(row, value)| value.is_nan() || value == start + row as f64)
    };
    counts_from(0.0) || counts_from(1.0)
}

fn has_id_name(column: &Column) -> bool {
    let words = split_name_words(&column.name);
    let is_id_word =
        |word: Option<&String>| word.is_some_and(|word| ID_WORDS.contains(&word.as_str()));
    column.name == "#"
        || words == ["index"]
        || column.name.starts_with("Unnamed:")
        || (is_id_word(words.last()) && column.unit.is_empty())
}

/// Splits a name such as `y_pred`, `PassengerId` or `Model 2` into lower-case words.
fn split_name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in name.chars() {
        if previous.is_lowercase() && (character.is_uppercase() || character.is_numeric()) {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase());
        previous = character;
    }
    let words = spaced.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}
