//! Assigns added submissions to the teacher's exercises, and reports the outcome.

use super::base32::is_valid_code;
use super::code::AnswerCodec;
use crate::core::text::{format_count, format_count_with_noun};
use crate::state::document::{Document, MAX_ANSWERS, Submission, format_answer_limit_error};
use crate::state::saved::ItemId;

const NO_EXERCISE_MESSAGE: &str = "None of these codes answers an exercise in My work. If you set \
    it on another computer, open its backup or paste the students’ link.";

/// A teacher's document and the submissions to add to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Delivery {
    pub document: Document,
    pub submissions: Vec<Submission>,
}

/// The state of a search for the exercises that some submissions answer.
#[derive(Clone, Debug, PartialEq)]
pub struct AnswerRouting {
    /// The teacher's exercise that is on screen, if any.
    open: Option<Delivery>,
    others: Vec<Delivery>,
    /// Submissions that no exercise has accepted so far, including mistyped ones.
    unclaimed: Vec<Submission>,
    /// The items still to be offered the unclaimed submissions, the next one last.
    candidate_ids: Vec<ItemId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CollectionReport {
    pub message: String,
    /// Indices of the visible exercise's removed submissions that were added again.
    pub removed_indices: Vec<usize>,
}

impl Delivery {
    /// Moves the submissions that the exercise of `document` accepts out of `unclaimed`.
    fn claim(document: Document, unclaimed: &mut Vec<Submission>) -> Self {
        let codec = document.teacher_exercise().and_then(AnswerCodec::new);
        let is_accepted = |submission: &mut Submission| {
            codec.as_ref().is_some_and(|codec| codec.decode(&submission.code).is_ok())
        };
        Self { submissions: unclaimed.extract_if(.., is_accepted).collect(), document }
    }

    /// Returns the report of adding the submissions, or the error that prevents it.
    pub(in crate::state) fn describe(&self) -> Result<CollectionReport, String> {
        let classroom = self.document.classroom().cloned().unwrap_or_default();
        let (merged, indices) = classroom.merge(&self.submissions);
        if merged.len() > MAX_ANSWERS {
            return Err(format_answer_limit_error());
        }
        let new_count = merged.len() - classroom.submissions.len();
        let removed: Vec<_> = indices.iter().filter(|&&index| merged[index].is_removed).collect();
        let mut message = match indices.len() - new_count - removed.len() {
            _ if indices.is_empty() => String::new(),
            0 if removed.is_empty() => {
                format!("Found {}.", format_count_with_noun(new_count, "code"))
            }
            0 => format!("Found {}.", format_count_with_noun(new_count, "new code")),
            duplicate_count => format!(
                "Found {}, and {} that you had already.",
                format_count_with_noun(new_count, "new code"),
                format_count(duplicate_count)
            ),
        };
        if !removed.is_empty() {
            let count = format_count_with_noun(removed.len(), "code");
            message += &format!(" Left out {count} that you removed.");
        }
        // A copy of the code under no name or another column's name would keep the answer removed.
        let code_keys: Vec<_> = removed.iter().map(|&&index| merged[index].code_key()).collect();
        let is_restorable = |index: &usize| {
            let other = &merged[*index];
            let is_copy = other.is_removed && (other.name.is_empty() || other.is_name_from_column);
            removed.contains(&index) || (is_copy && code_keys.contains(&other.code_key()))
        };
        let removed_indices = (0..merged.len()).filter(is_restorable).collect();
        Ok(CollectionReport { message, removed_indices })
    }
}

impl AnswerRouting {
    /// `candidate_ids` are the teacher's other exercises, the most recently modified first.
    pub(in crate::state) fn new(
        open: Option<Document>,
        mut submissions: Vec<Submission>,
        mut candidate_ids: Vec<ItemId>,
    ) -> Self {
        candidate_ids.reverse();
        let open = open.map(|document| Delivery::claim(document, &mut submissions));
        Self { open, others: Vec::new(), unclaimed: submissions, candidate_ids }
    }

    /// Returns the next item to pass to `offer`, or `None` if the search is complete.
    pub(in crate::state) fn take_next_candidate(&mut self) -> Option<ItemId> {
        let has_valid_code = self.unclaimed.iter().any(|other| is_valid_code(&other.code));
        self.candidate_ids.pop().filter(|_| has_valid_code)
    }

    pub(in crate::state) fn offer(&mut self, document: Document) {
        let delivery = Delivery::claim(document, &mut self.unclaimed);
        self.others.extend(Some(delivery).filter(|delivery| !delivery.submissions.is_empty()));
    }

    /// Returns the delivery to display, which lists the unclaimed submissions, and the others.
    /// The open exercise stays on screen unless it would have no submission.
    pub(in crate::state) fn finish(mut self) -> Result<(Delivery, Vec<Delivery>), String> {
        let is_in_use = |open: &Delivery| {
            let stored = open.document.classroom().map(|classroom| &classroom.submissions);
            !open.submissions.is_empty() || stored.is_some_and(|stored| !stored.is_empty())
        };
        let largest =
            (0..self.others.len()).rev().max_by_key(|&index| self.others[index].submissions.len());
        let mut visible = match (self.open, largest) {
            (Some(open), None) => open,
            (Some(open), Some(_)) if is_in_use(&open) => open,
            (_, Some(index)) => self.others.remove(index),
            (None, None) => return Err(NO_EXERCISE_MESSAGE.into()),
        };
        visible.submissions.extend(self.unclaimed);
        Ok((visible, self.others))
    }
}
