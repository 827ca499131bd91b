//! An exercise's link resumes the answer in this browser, which may be another student's.

use super::listing::format_age;
use super::tab::Workspace;
use crate::state::document::Document;

impl Document {
    /// Whether this is a student's document that differs from its exercise's initial state.
    pub(super) fn is_answered(&self) -> bool {
        self.assignment().map(|exercise| &exercise.initial_state).is_some_and(|start| {
            !self.dataset.is_same_data(&start.dataset)
                || !self.settings.has_same_content(&start.settings)
        })
    }
}

impl Workspace {
    /// Returns a notice if the visible answer was made on an earlier visit.
    pub fn describe_resumed_answer(&self) -> Option<String> {
        let (id, modified_ms) = self.resumed.as_ref()?;
        self.document().filter(|document| document.id == *id)?;
        // An embedded view has no item, and so no modification time.
        let age = match modified_ms {
            0 => "earlier".into(),
            _ => format_age(*modified_ms, self.now_ms()),
        };
        Some(format!("This continues work done on this computer {age}. Not yours?"))
    }

    /// Dismisses the notice of `describe_resumed_answer`.
    pub fn keep_resumed_answer(&mut self) {
        self.resumed = None;
    }

    /// Opens the exercise's initial state as a new document. The resumed answer stays in "My work".
    pub fn start_afresh(&mut self) {
        if let Some(initial) = self.document().and_then(|answer| answer.to_student_document()) {
            self.open_as_baseline(initial);
        }
    }
}
