//! Messages for the teacher about rejected and superseded submissions.

use std::collections::BTreeMap;

use crate::core::text::format_count_with_noun;
use crate::state::class::base32::repair_code;
use crate::state::class::code::DecodeError;
use crate::state::class::results::{ClassResults, NO_NAME, ScoredAnswer};
use crate::state::class::submission_parser::LINE_BREAK_MARK;
use crate::state::document::{ClassAction, Submission};

const MAX_DISPLAYED_CODE_CHARS: usize = 33;

#[derive(Clone, Debug, PartialEq)]
pub struct SubmissionIssue {
    pub message: String,
    /// The label and action of the button that resolves the issue.
    pub fix: Option<(&'static str, ClassAction)>,
}

fn describe_rejection(
    (index, submission, error): &(usize, Submission, DecodeError),
    shows_names: bool,
) -> SubmissionIssue {
    let mut code: String = submission.code.chars().take(MAX_DISPLAYED_CODE_CHARS).collect();
    code.extend((code.len() < submission.code.len()).then_some('…'));
    let sender = match shows_names && !submission.name.is_empty() {
        true => format!(", from “{}”,", submission.name),
        false => String::new(),
    };
    let removal = ("Remove", ClassAction::Remove(vec![*index]));
    let (reason, fix) = match (error, repair_code(&submission.code)) {
        (DecodeError::WrongExercise, _) => ("answers another exercise", removal),
        (DecodeError::Mistyped, None) => ("is mistyped", removal),
        (DecodeError::Mistyped, Some(repaired)) => (
            match submission.code.contains(LINE_BREAK_MARK) {
                true => "has a line break inside",
                false => "is mistyped: it should begin with MSE",
            },
            ("Correct it", ClassAction::Correct(*index, repaired)),
        ),
    };
    SubmissionIssue { message: format!("{code}{sender} {reason}."), fix: Some(fix) }
}

fn describe_versions(answer: &ScoredAnswer, shows_names: bool) -> SubmissionIssue {
    let subject = match (answer.name == NO_NAME, shows_names) {
        (true, _) => "One browser’s code".into(),
        (false, true) => format!("“{}”", answer.name),
        (false, false) => "One name".into(),
    };
    let (frequency, which, label) = match answer.version_indices.len() {
        2 => ("twice".into(), "later", "Count both"),
        times => (format!("{times} times"), "last", "Count all"),
    };
    SubmissionIssue {
        message: format!("{subject} came {frequency}. The {which} answer counts."),
        fix: Some((label, ClassAction::MarkDistinct(answer.version_indices.clone()))),
    }
}

/// Returns a message for each name that several answers have: one student may have two devices.
fn describe_namesakes(results: &ClassResults, shows_names: bool) -> Vec<String> {
    let mut by_name: BTreeMap<String, (&str, usize)> = BTreeMap::new();
    for answer in results.answers.iter().filter(|answer| answer.name != NO_NAME) {
        by_name.entry(answer.name.to_lowercase()).or_insert((&answer.name, 0)).1 += 1;
    }
    let describe = |(name, count): (&str, usize)| {
        let name =
            if shows_names { format!("the name “{name}”") } else { "the same name".into() };
        format!("{count} answers have {name}. Each counts as another student’s.")
    };
    by_name.into_values().filter(|&(_, count)| count > 1).map(describe).collect()
}

pub fn list_submission_issues(results: &ClassResults, shows_names: bool) -> Vec<SubmissionIssue> {
    let rejected = results.rejected.iter().map(|entry| describe_rejection(entry, shows_names));
    let repeated = results.answers.iter().filter(|answer| answer.version_indices.len() > 1);
    let mut notes = describe_namesakes(results, shows_names);
    let draft_count = results.answers.iter().filter(|answer| answer.is_from_draft).count();
    notes.extend((draft_count > 0).then(|| {
        format!(
            "{} came from the link as it was before you changed Keep back, which had other points.",
            format_count_with_noun(draft_count, "answer")
        )
    }));
    rejected
        .chain(repeated.map(|answer| describe_versions(answer, shows_names)))
        .chain(notes.into_iter().map(|message| SubmissionIssue { message, fix: None }))
        .collect()
}
