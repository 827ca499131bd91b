//! Detects a mark book's row of highest possible scores.

use super::SearchInput;
use super::labels::LabelScorer;

/// The number of rows searched at each end of the table.
const SEARCHED_ROWS: usize = 4;
const PHRASES: [&str; 18] = [
    "out of",
    "possible",
    "marks available",
    "full mark",
    "max mark",
    "max point",
    "max score",
    "maximum mark",
    "maximum point",
    "maximum score",
    "total marks",
    "barème",
    "noté sur",
    "höchstpunkt",
    "max punkt",
    "maximale punkt",
    "erreichbar",
    "puntuación máxima",
];
/// Labels that may also be a name or a statistic.
const AMBIGUOUS_LABELS: [&str; 7] =
    ["max", "maximum", "maximal", "máximo", "massimo", "sur", "von"];

/// Returns the row whose label denotes the highest possible scores and whose values bound most
/// of the others.
pub(super) fn find_max_score_row(table: &SearchInput) -> Option<usize> {
    let (labels, row_count) = (LabelScorer::new(table), table.rows.count());
    let is_max_score = |&row: &usize| {
        let label = labels
            .get_label(row)
            .to_lowercase()
            .replace(['.', ':'], "")
            .replace(char::is_whitespace, " ");
        let filled = || table.columns.iter().filter(move |values| !values[row].is_nan());
        let is_round = || filled().all(|values| values[row] % 5.0 == 0.0);
        let is_labelled = PHRASES.iter().any(|phrase| label.contains(phrase))
            || (row == 0 && AMBIGUOUS_LABELS.contains(&label.as_str()) && is_round());
        // A total or a bonus may exceed it.
        let is_upper_bound = |values: &&[f64]| {
            values.iter().filter(|&&value| value > values[row]).count() <= 1 + row_count / 10
        };
        let is_unique = || {
            let neighbours = row.saturating_sub(SEARCHED_ROWS)..row_count.min(row + SEARCHED_ROWS);
            neighbours.filter(|&other| labels.get_label(other) == labels.get_label(row)).count()
                == 1
        };
        is_labelled && filled().count() > 0 && filled().all(is_upper_bound) && is_unique()
    };
    let rows = (0..SEARCHED_ROWS).chain(row_count.saturating_sub(SEARCHED_ROWS)..row_count);
    rows.filter(|_| row_count >= SEARCHED_ROWS).find(is_max_score)
}
