//! Aggregate results of the class, limited to what the reveal stage shows.

use super::ranking::rank_answers;
use crate::core::measures::compare_scores;
use crate::core::text::{format_count, format_count_with_noun};
use crate::state::class::results::{AnswerScores, ClassResults};
use crate::state::display::FormattedValue;
use crate::state::document::{CurveId, RevealStage};
use crate::state::fit::cards::{Equations, decompose_mse, describe_main_error};
use crate::state::fit::{FitAnalysis, FitStatus};

const MAX_EQUATION_CHARS: usize = 30;

#[derive(Clone, Debug, PartialEq)]
pub struct ClassSummary {
    pub count: FormattedValue,
    pub headline: String,
    /// Training MSE of the class average.
    pub mse: FormattedValue,
    pub shows_mse: bool,
    pub messages: Vec<String>,
    pub best: Option<(Equations, FormattedValue)>,
    /// Whether the best fit's equation is too long for its row, and so is shown on request.
    pub has_long_equation: bool,
    /// Test MSE of the class average and of the best fit, once the test set is revealed.
    pub test_mse: [Option<FormattedValue>; 2],
}

fn format_headline(results: &ClassResults, noun: &str, stage: RevealStage) -> String {
    let answers = &results.answers;
    let count_worse = |average: f64| {
        let is_worse =
            |loss: Option<f64>| loss.is_none_or(|loss| compare_scores(average, loss).is_lt());
        format_count(answers.iter().filter(|answer| is_worse(answer.scores.loss(stage))).count())
    };
    let total = format_count_with_noun(answers.len(), noun);
    match (stage, results.average.loss(stage)) {
        _ if answers.is_empty() => "No answers yet.".into(),
        (RevealStage::Lines, _) => format!("Which {noun} fits best?"),
        (_, None) => {
            format!("The class average has no score: a {noun} is undefined at one of the points.")
        }
        (RevealStage::TestSet, Some(average)) => {
            format!(
                "On the kept-back points, the class average beats {} of {total}.",
                count_worse(average)
            )
        }
        (RevealStage::Scores | RevealStage::BestFit, Some(average)) => {
            format!("The class average beats {} of {total}.", count_worse(average))
        }
    }
}

/// Names the most common error component. Only linear or linearised fits can be decomposed.
fn describe_most_common_error(results: &ClassResults, analysis: &FitAnalysis) -> Option<String> {
    let lines =
        results.scored_answers().filter(|answer| answer.curve.model == analysis.settings.model);
    let decompositions = lines.filter_map(|answer| decompose_mse(analysis, &answer.curve));
    let suboptimal = decompositions.filter(|decomposition| {
        compare_scores(decomposition.total(), decomposition.irreducible).is_gt()
    });
    let mut causes: Vec<&str> =
        suboptimal.filter_map(|decomposition| describe_main_error(&decomposition)).collect();
    causes.sort_unstable();
    let max_count = causes.chunk_by(PartialEq::eq).map(<[_]>::len).max()?;
    let verb = if max_count == 1 { "is" } else { "are" };
    let modes = causes.chunk_by(PartialEq::eq).filter(|group| group.len() == max_count);
    let modes: Vec<String> =
        modes.map(|group| format!("{} {verb} {}", format_count(max_count), group[0])).collect();
    let plural = if modes.len() == 1 { "" } else { "es" };
    Some(format!("The commonest miss{plural}: {}.", modes.join(", ")))
}

fn describe_leader_test_rank(results: &ClassResults, noun: &str) -> Option<String> {
    let leader =
        rank_answers(results, RevealStage::Scores).iter().position(|&rank| rank == Some(1))?;
    Some(match rank_answers(results, RevealStage::TestSet)[leader]? {
        1 => format!("The {noun} that led still leads."),
        rank => format!("The {noun} that led falls to rank {rank}."),
    })
}

impl ClassSummary {
    /// `analysis` is of the results document for `stage`.
    pub fn new(results: &ClassResults, analysis: &FitAnalysis, stage: RevealStage) -> Self {
        let mse = |label: &str, mse: Option<f64>| {
            FormattedValue::new(
                &analysis.format_measure_name(label),
                mse.into(),
                &analysis.mse_unit(),
            )
        };
        let (AnswerScores { training, test }, total, noun) =
            (results.average, results.answers.len(), analysis.curve_noun());
        let best = analysis.find_curve(CurveId::BEST).filter(|_| stage >= RevealStage::BestFit);
        let test_mse = [test, best.and_then(|best| best.scores.test.ready())].map(|scores| {
            let scores = scores.filter(|_| stage == RevealStage::TestSet)?;
            Some(mse("Kept-back MSE", Some(scores.mse)))
        });
        let mut messages = Vec::from_iter(match stage {
            RevealStage::Lines if total == 0 => {
                Some("Paste what the students handed in, or open a form’s file.".into())
            }
            RevealStage::Lines => Some("Take a vote, then reveal the scores.".into()),
            RevealStage::Scores | RevealStage::BestFit => {
                describe_most_common_error(results, analysis)
            }
            RevealStage::TestSet => describe_leader_test_rank(results, noun),
        });
        messages.extend(match &analysis.best {
            _ if stage < RevealStage::BestFit => None,
            FitStatus::Pending => Some("The best fit is being found…".into()),
            FitStatus::Infeasible(reason) => Some((*reason).into()),
            FitStatus::Stopped(reason) => Some(reason.clone()),
            FitStatus::Solved(_) => None,
        });
        let best = best.map(|best| {
            let readout = mse("MSE", best.scores.mse.ready());
            (
                Equations::new(analysis, best),
                readout.with_id(analysis.format_dom_id(CurveId::BEST, "mse")),
            )
        });
        Self {
            count: FormattedValue {
                id: Some("answer-count".into()),
                value: Some(total as f64),
                text: format_count_with_noun(total, "answer"),
                ..FormattedValue::default()
            },
            headline: format_headline(results, noun, stage),
            mse: mse("MSE", training.map(|scores| scores.mse)).with_id(Some("class-mse".into())),
            shows_mse: stage >= RevealStage::Scores && training.is_some(),
            messages,
            test_mse,
            has_long_equation: best.as_ref().is_some_and(|(equations, _)| {
                equations.primary.to_string().chars().count() > MAX_EQUATION_CHARS
            }),
            best,
        }
    }
}
