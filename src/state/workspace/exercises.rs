//! Operations on the teacher's exercises in "My work": showing a link, and collecting answers.

use super::listing::ListItem;
use super::tab::{ReadPurpose, Workspace};
use crate::core::text::format_count_with_noun;
use crate::state::class::{AnswerRouting, CollectionReport, Delivery};
use crate::state::document::{ClassAction, Document, ExerciseRole, Submission, View};
use crate::state::saved::ItemId;

const NO_CODE_MESSAGE: &str =
    "There is no answer in that. Each has a code, such as MSE-4F7KQ-0A9XD-2M3TB-7HC5R.";

impl Workspace {
    /// Returns the exercises that the user has set, the most recently modified first.
    pub fn list_exercises(&self) -> Vec<ListItem> {
        let items = self.items();
        items.iter().filter(|item| item.summary.is_teacher_role == Some(true)).cloned().collect()
    }

    /// Opens the exercise `id`, with the dialog that shows its link and QR code.
    pub fn show_exercise_link(&mut self, id: ItemId) {
        self.request_document(id, ReadPurpose::ShowLink);
    }

    pub(super) fn open_with_exercise_dialog(&mut self, document: Document) {
        let view = document.view();
        self.open(document);
        self.session(view).inspect(|session| session.borrow_mut().publish_exercise());
    }

    /// Adds each of `submissions` to the exercise that it answers. `collection_report` has the
    /// outcome once the exercises have been read.
    pub fn collect_answers(&mut self, submissions: Vec<Submission>) {
        self.sync_documents();
        if submissions.is_empty() {
            return self.set_collection_report(Err(NO_CODE_MESSAGE.into()));
        }
        self.collection = None;
        let open = self.document().filter(|open| open.classroom().is_some());
        let open_id = open.as_ref().and_then(|open| self.find_item_id(open));
        let candidate_ids = (self.list_exercises().iter())
            .filter(|item| item.summary.view == View::Fit && Some(item.id) != open_id)
            .map(|item| item.id)
            .collect();
        self.continue_routing(AnswerRouting::new(open, submissions, candidate_ids), None);
    }

    /// Returns the outcome of `collect_answers`, until the visible submissions change.
    pub fn collection_report(&self) -> Option<Result<CollectionReport, String>> {
        let (document, report) = self.collection.as_ref()?;
        let open = self.document()?;
        let [before, after] = [document, &open].map(|d| d.classroom().map(|c| &c.submissions));
        (document.id == open.id && before == after).then(|| report.clone())
    }

    fn set_collection_report(&mut self, report: Result<CollectionReport, String>) {
        self.collection = self.document().map(|document| (document, report));
        // The UI observes the item list.
        self.item_cache.take();
    }

    /// `candidate` is the item that `routing` last requested, if it could be read.
    pub(super) fn continue_routing(
        &mut self,
        mut routing: AnswerRouting,
        candidate: Option<Document>,
    ) {
        candidate.into_iter().for_each(|document| routing.offer(document));
        if let Some(id) = routing.take_next_candidate() {
            return self.request_document(id, ReadPurpose::Route(Box::new(routing)));
        }
        let report = routing.finish().and_then(|(visible, others)| self.deliver(visible, &others));
        self.set_collection_report(report);
    }

    fn deliver(
        &mut self,
        visible: Delivery,
        others: &[Delivery],
    ) -> Result<CollectionReport, String> {
        let mut report = visible.describe()?;
        others.iter().try_for_each(|other| other.describe().map(drop))?;
        if self.document().is_none_or(|open| open.id != visible.document.id) {
            report.message = format!("Opened “{}”. {}", visible.document.title(), report.message);
            self.open(visible.document);
        }
        for other in others {
            self.add_off_screen(other);
            report.message += &format!(
                " {} went to your other exercise “{}”, in My work.",
                format_count_with_noun(other.submissions.len(), "code"),
                other.document.title()
            );
        }
        if let Some(session) = self.session(View::Fit) {
            for action in [ClassAction::SetOpen(true), ClassAction::Add(visible.submissions)] {
                session.borrow_mut().apply(action.into(), None);
            }
        }
        self.sync_documents();
        Ok(CollectionReport { message: report.message.trim().into(), ..report })
    }

    fn add_off_screen(&mut self, Delivery { document, submissions }: &Delivery) {
        let add = |revision: &mut Document| {
            let role = revision.exercise.as_mut().map(|exercise| &mut exercise.role);
            if let Some(ExerciseRole::Teacher(classroom)) = role
                && revision.id == document.id
            {
                classroom.apply(ClassAction::Add(submissions.clone()));
            }
        };
        // Undo may return to this exercise, and must not bring back a revision without them.
        self.session(View::Fit).inspect(|session| session.borrow_mut().history.update_all(&add));
        let mut updated = document.clone();
        add(&mut updated);
        self.save_change(Some(document), &updated);
    }
}
