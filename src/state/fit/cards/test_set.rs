//! The choice of a test set, and each curve's scores on it.

use super::toolbar::SelectOptions;
use crate::core::text::{format_count_with_noun, parse_number};
use crate::state::display::FormattedValue;
use crate::state::document::{CurveId, HoldOut, RandomSplit};
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::{FitAnalysis, VisibleCurve};

/// Each curve's MSE on the training points and on the test points.
#[derive(Clone, Debug, PartialEq)]
pub struct TestScores {
    pub headings: [String; 3],
    /// Each curve with its name. Empty when the test set is empty.
    pub rows: Vec<(CurveId, String, [FormattedValue; 2])>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TestSetCard {
    pub hold_out: SelectOptions,
    pub random_split: Option<RandomSplit>,
    pub scores: Option<TestScores>,
}

impl TestScores {
    pub(crate) fn new(analysis: &FitAnalysis) -> Option<Self> {
        let has_hold_out = analysis.settings.data.hold_out != HoldOut::None;
        let points = has_hold_out.then_some(&analysis.problem.points)?;
        let row = |visible: &VisibleCurve| {
            let test = FormattedValue::new("", visible.scores.test.map(|scores| scores.mse), "");
            (
                visible.curve_id,
                analysis.format_curve_name(visible.curve_id),
                [
                    FormattedValue::new("", visible.scores.mse, ""),
                    test.with_id(analysis.format_dom_id(visible.curve_id, "test-mse")),
                ],
            )
        };
        Some(Self {
            headings: [
                format!("{} {}", analysis.format_measure_name("MSE"), analysis.mse_unit()),
                format!("● Training, {}", format_count_with_noun(points.training.len(), "point")),
                format!("◆ Test, {}", format_count_with_noun(points.test.len(), "point")),
            ],
            rows: analysis.curves.iter().filter(|_| !points.test.is_empty()).map(row).collect(),
        })
    }
}

fn build_hold_out_select(analysis: &FitAnalysis) -> SelectOptions {
    let option = |hold_out: HoldOut| {
        Some((
            hold_out.format_label(&analysis.dataset, "Reveal ")?,
            FitAction::SetHoldOut(hold_out),
            hold_out == analysis.settings.data.hold_out,
        ))
    };
    let is_offered = |&hold_out: &HoldOut| {
        let is_hidden = hold_out == HoldOut::PresetTestSet && analysis.rules.hide_preset_test_set;
        !is_hidden || hold_out == analysis.settings.data.hold_out
    };
    let options = analysis.settings.data.hold_out.list_options();
    SelectOptions::from_options(options.into_iter().filter(is_offered).filter_map(option))
}

impl TestSetCard {
    pub fn new(analysis: &FitAnalysis) -> Self {
        Self {
            hold_out: build_hold_out_select(analysis),
            random_split: analysis.settings.data.hold_out.random_split(),
            scores: TestScores::new(analysis),
        }
    }

    /// Parses `text` as the size of `split`: a percentage, or a fraction such as 0.25.
    pub fn parse_size(split: RandomSplit, text: &str) -> Result<FitAction, String> {
        let percent = match text.trim().strip_suffix('%') {
            Some(number) => parse_number(number).ok(),
            None => {
                parse_number(text).ok().map(|size| if size < 1.0 { 100.0 * size } else { size })
            }
        };
        let whole = percent.filter(|percent| (percent - percent.round()).abs() < 1e-9);
        let split = whole.map(|percent| RandomSplit { percent: percent.round() as u32, ..split });
        let action = split.map(HoldOut::Random).filter(|hold_out| hold_out.is_valid());
        action.map(FitAction::SetHoldOut).ok_or_else(|| {
            format!("The size must be a whole percentage from 1% to {}%.", RandomSplit::MAX_PERCENT)
        })
    }

    pub fn parse_seed(split: RandomSplit, text: &str) -> Result<FitAction, String> {
        let seed = (text.trim().parse())
            .map_err(|_| format!("The seed must be a whole number from 0 to {}.", u32::MAX))?;
        Ok(FitAction::SetHoldOut(HoldOut::Random(RandomSplit { seed, ..split })))
    }
}
