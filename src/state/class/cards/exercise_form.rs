//! View model for the "Set an exercise" form.

use crate::core::text::format_count_with_noun;
use crate::state::class::code::{AnswerCodec, format_point_limit_error};
use crate::state::document::{
    Document, ExerciseRules, ExerciseSpec, HoldOut, InitialState, ViewSettings,
};
use crate::state::saved::ShareScope;
use crate::state::saved::share::ShareOutput;

/// One of the rules, as a checkbox.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleCheckbox {
    pub label: &'static str,
    pub is_checked: bool,
    /// The exercise spec with this rule toggled.
    pub toggled_spec: ExerciseSpec,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HoldOutSelector {
    pub options: Vec<(String, HoldOut)>,
    pub selected_index: usize,
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExerciseForm {
    pub spec: ExerciseSpec,
    pub rules: Vec<RuleCheckbox>,
    /// `None` in the Score view.
    pub hold_out: Option<HoldOutSelector>,
    /// The reason why students cannot submit answers, if any.
    pub warning: Option<String>,
    pub sharing: ShareOutput,
}

type RuleAccessor = fn(&mut ExerciseRules) -> &mut bool;

/// Checkbox labels and accessors. Only the first rule applies in the Score view.
const RULES: [(&str, RuleAccessor); 7] = [
    ("Lock the data", |rules| &mut rules.lock_data),
    ("Lock the model", |rules| &mut rules.lock_model),
    ("One line only", |rules| &mut rules.hide_second_line),
    ("Hide Best fit", |rules| &mut rules.hide_best_fit),
    ("Hide the other tools", |rules| &mut rules.hide_tools),
    ("Hide the hints", |rules| &mut rules.hide_hints),
    ("Hide the MSE", |rules| &mut rules.hide_mse),
];

impl HoldOutSelector {
    fn new(start: &InitialState) -> Option<Self> {
        let (dataset, ViewSettings::Fit(settings)) = (&start.dataset, &start.settings) else {
            return None;
        };
        let to_option = |hold_out: HoldOut| Some((hold_out.format_label(dataset, "")?, hold_out));
        let options: Vec<_> =
            settings.data.hold_out.list_options().into_iter().filter_map(to_option).collect();
        let test_count = settings.partition_points(dataset).test.len();
        Some(Self {
            selected_index: options
                .iter()
                .position(|(_, option)| *option == settings.data.hold_out)
                .unwrap_or(0),
            note: (test_count > 0).then(|| {
                format!(
                    "{} kept back: in no link, and off your own page until the reveal.",
                    format_count_with_noun(test_count, "point")
                )
            }),
            options,
        })
    }
}

impl ExerciseForm {
    /// Returns `None` unless the user has set an exercise. `page_url` is the site's URL.
    pub fn from_document(document: &Document, page_url: &str) -> Option<Self> {
        let exercise = document.teacher_exercise()?;
        let (spec, hold_out) = (&exercise.spec, HoldOutSelector::new(&exercise.initial_state));
        let rules = RULES.iter().take(if hold_out.is_some() { RULES.len() } else { 1 });
        let to_checkbox = |&(label, rule): &(&'static str, RuleAccessor)| {
            let mut toggled_spec = spec.clone();
            let is_checked = *rule(&mut toggled_spec.rules);
            *rule(&mut toggled_spec.rules) = !is_checked;
            RuleCheckbox { label, is_checked, toggled_spec }
        };
        let rejects_submissions = hold_out.is_some() && AnswerCodec::new(exercise).is_none();
        Some(Self {
            spec: spec.clone(),
            rules: rules.map(to_checkbox).collect(),
            warning: rejects_submissions.then(format_point_limit_error),
            hold_out,
            sharing: ShareOutput::new(
                &document.to_student_document()?,
                ShareScope::UsedColumns,
                page_url,
            ),
        })
    }
}
