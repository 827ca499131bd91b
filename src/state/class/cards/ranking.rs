//! Ranks the answers, for display and for spreadsheet export.

use crate::core::formula::TypesetText;
use crate::core::measures::{compute_ranks, order_by_rank};
use crate::core::models::ReportedCurve;
use crate::core::text::{UNDEFINED_PLACEHOLDER, format_score};
use crate::state::class::code::DecodeError;
use crate::state::class::results::{AnswerScores, ClassResults};
use crate::state::document::RevealStage;
use crate::state::export::{SheetCell, find_labelled_value, list_distinct_labels};
use crate::state::fit::FitAnalysis;

/// The characters of name and equation that fit in one row, by the number of score columns.
const MAX_ROW_CHARS: [usize; 3] = [38, 32, 22];

#[derive(Clone, Debug, PartialEq)]
pub struct RankedAnswer {
    /// Index into `ClassResults::answers`.
    pub answer_index: usize,
    /// The rank, or the submission order before the scores are revealed.
    pub rank: String,
    /// Training rank minus test rank. Positive if the answer ranks better on the test set.
    pub rank_change: isize,
    pub name: Option<String>,
    /// The curve's label on the plot.
    pub label: String,
    pub equation: TypesetText,
    /// Replaces `equation` in a compact row. `None` if it adds nothing to `name`.
    pub model_name: Option<String>,
    pub scores: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClassRanking {
    pub rank_heading: &'static str,
    pub score_headings: Vec<String>,
    pub rows: Vec<RankedAnswer>,
    /// Whether some row is too long for one line, so that equations are shown only on request.
    pub has_long_equations: bool,
}

impl AnswerScores {
    /// Returns the loss by which `stage` ranks answers.
    pub(super) fn loss(self, stage: RevealStage) -> Option<f64> {
        let scores = match stage {
            RevealStage::TestSet => self.test,
            RevealStage::Lines | RevealStage::Scores | RevealStage::BestFit => self.training,
        };
        scores.map(|scores| scores.loss())
    }
}

/// Each answer's rank, from 1. Equal scores share one, and an undefined score has none.
pub(super) fn rank_answers(results: &ClassResults, stage: RevealStage) -> Vec<Option<usize>> {
    let losses = results.answers.iter().map(|answer| answer.scores.loss(stage));
    compute_ranks(&losses.collect::<Vec<_>>())
}

/// Returns the score columns visible at `stage`, as (stage, heading) pairs.
fn list_score_columns(analysis: &FitAnalysis, stage: RevealStage) -> Vec<(RevealStage, String)> {
    let training = (RevealStage::Scores, analysis.loss_name());
    match stage {
        RevealStage::Lines => Vec::new(),
        RevealStage::Scores | RevealStage::BestFit => vec![training],
        RevealStage::TestSet => {
            vec![training, (stage, analysis.format_measure_name("Kept-back MSE"))]
        }
    }
}

impl ClassRanking {
    pub fn new(
        results: &ClassResults,
        analysis: &FitAnalysis,
        stage: RevealStage,
        shows_names: bool,
    ) -> Self {
        let (columns, previous) =
            (list_score_columns(analysis, stage), rank_answers(results, RevealStage::Scores));
        let (rank_heading, current) = match stage {
            RevealStage::Lines => ("Answer", (1..=results.answers.len()).map(Some).collect()),
            RevealStage::Scores | RevealStage::BestFit | RevealStage::TestSet => {
                ("Rank", rank_answers(results, stage))
            }
        };
        let has_one_model =
            results.answers.iter().all(|answer| answer.curve.model == analysis.settings.model);
        let row = |answer: usize| {
            let scored = &results.answers[answer];
            let rank =
                current[answer].map_or(UNDEFINED_PLACEHOLDER.into(), |rank| rank.to_string());
            let name = shows_names.then(|| scored.name.clone());
            let rank_pair =
                previous[answer].zip(current[answer]).filter(|_| stage == RevealStage::TestSet);
            let score = |(stage, _): &(RevealStage, String)| {
                scored.scores.loss(*stage).map_or("undefined".into(), format_score)
            };
            RankedAnswer {
                answer_index: answer,
                rank_change: rank_pair
                    .map_or(0, |(previous, current)| previous as isize - current as isize),
                label: name.clone().unwrap_or_else(|| format!("{rank_heading} {rank}")),
                equation: analysis.mark_radians(scored.curve.format_equation()),
                model_name: (!shows_names || !has_one_model)
                    .then(|| scored.curve.model.format_full_name()),
                scores: columns.iter().map(score).collect(),
                rank,
                name,
            }
        };
        let rows: Vec<_> = order_by_rank(&current).into_iter().map(row).collect();
        let count_chars = |row: &RankedAnswer| {
            row.name.iter().flat_map(|name| name.chars()).count()
                + row.equation.to_string().chars().count()
        };
        Self {
            rank_heading,
            has_long_equations: rows.iter().any(|r| count_chars(r) > MAX_ROW_CHARS[columns.len()]),
            rows,
            score_headings: columns.into_iter().map(|(_, heading)| heading).collect(),
        }
    }
}

/// Returns `(column heading, value)` for each parameter of the exported equation.
fn list_parameters(reported: &ReportedCurve) -> Vec<(String, f64)> {
    let parameters = reported.form.parameters.iter();
    parameters
        .map(|parameter| match reported.curve.model.linearising_transform() {
            Some(_) => (parameter.label.to_ascii_lowercase(), parameter.value),
            None => (parameter.label.clone(), parameter.value),
        })
        .collect()
}

/// Returns a row for each answer, with its name and scores, then one for each rejected code.
pub fn build_results_sheet(results: &ClassResults, analysis: &FitAnalysis) -> Vec<Vec<SheetCell>> {
    let last = if results.has_test_set { RevealStage::TestSet } else { RevealStage::Scores };
    let (columns, model) = (list_score_columns(analysis, last), &analysis.settings.model);
    let ranks: Vec<_> = columns.iter().map(|(stage, _)| rank_answers(results, *stage)).collect();
    let curves = || results.answers.iter().map(|answer| &answer.curve);
    let has_other_models = curves().any(|curve| curve.model != *model);
    let reported: Vec<_> = curves().map(|curve| analysis.problem.report_curve(curve)).collect();
    let parameters: Vec<_> = reported.iter().map(list_parameters).collect();
    let labels = list_distinct_labels(&parameters);
    let mut headings = vec!["Name".to_owned()];
    headings.extend(has_other_models.then(|| "Model".into()));
    headings.push("Equation".into());
    headings.extend(labels.iter().copied().map(String::from));
    for (_, heading) in &columns {
        headings.extend([heading.clone(), format!("Rank by {heading}")]);
    }
    headings.push("Note".into());
    let width = headings.len();
    let mut rows = vec![headings.into_iter().map(SheetCell::Text).collect()];
    let mut add_row = |name: &str, mut cells: Vec<SheetCell>, note: String| {
        cells.insert(0, SheetCell::Text(name.into()));
        cells.resize(width - 1, None.into());
        cells.push(SheetCell::Text(note));
        rows.push(cells);
    };
    for index in order_by_rank(&ranks[0]) {
        let (answer, curve) = (&results.answers[index], &results.answers[index].curve);
        let values = labels.iter().map(|label| find_labelled_value(&parameters[index], label));
        let scores = (columns.iter().zip(&ranks)).flat_map(|((stage, _), ranks)| {
            [answer.scores.loss(*stage), ranks[index].map(|rank| rank as f64)]
        });
        let texts = has_other_models.then(|| curve.model.format_full_name()).into_iter();
        let texts =
            texts.chain([analysis.mark_radians(reported[index].equation.clone()).to_string()]);
        let mut cells: Vec<_> = texts.map(SheetCell::Text).collect();
        cells.extend(values.chain(scores).map(SheetCell::from));
        let note = match answer.version_indices.len() {
            1 => String::new(),
            count => format!("the last of {count} answers with this name"),
        };
        add_row(&answer.name, cells, note);
    }
    for (_, submission, error) in &results.rejected {
        let reason = match error {
            DecodeError::Mistyped => "mistyped",
            DecodeError::WrongExercise => "of another exercise",
        };
        add_row(&submission.name, Vec::new(), format!("{reason}: {}", submission.code));
    }
    rows
}
