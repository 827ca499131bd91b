//! An editing session: a document's undo history, interaction state and cached analysis.

mod carry_over;
mod import_controller;
mod initial_document;
mod job_controller;
mod memo;
mod opened_files;
mod preparation;
mod reducer;
mod solver_controller;

pub use import_controller::{ImportController, ImportEvent, ImportHost, ImportJob, JobStatus};
pub use job_controller::JobController;
pub use memo::Memo;
pub use opened_files::{ENCODINGS, OpenedFiles, SourceFile, format_table_size};
pub use reducer::DocumentAction;
pub use solver_controller::SolverController;

use std::rc::Rc;

use super::document::Document;
use super::fit::{CurveOverlay, FitAction, FitAnalysis, UpdateRate};
use crate::core::numeric::Shared;
use crate::state::document::{
    DatasetEdit, DisplayToggle, ExerciseRules, ExerciseSource, Gesture, History, PointId,
    RevealStage, Section, UserCurveId, ViewSettings,
};
use crate::state::memo_cell::MemoCell;

/// Hover, selection and drag state. Not part of the document.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct InteractionState {
    pub hovered: Option<PointId>,
    pub selected: Option<PointId>,
    /// The curve that is being moved.
    pub dragged_curve: Option<UserCurveId>,
}

/// What a drag on the plot does, besides moving lines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum DragTool {
    #[default]
    Pan,
    MovePoints,
    SelectRange,
}

/// Full-screen display of the Fit view, for a projector.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PresentationMode {
    /// Hides the scores, for a class vote.
    pub hides_scores: bool,
}

/// The mode of the open exercise dialog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExerciseDialogMode {
    /// The exercise has just been created and its link is not out, so it can be edited.
    Draft,
    Published,
}

impl InteractionState {
    pub(crate) fn active_point(self) -> Option<PointId> {
        self.hovered.or(self.selected)
    }
}

pub struct Session {
    /// On a first visit, the actions that wait for `resume_actions`.
    deferred_actions: Option<Vec<(DocumentAction, Option<Gesture>)>>,
    pub history: History,
    pub memo: Rc<Memo>,
    /// Whether the last action changed the points of a large dataset, and left the sliders as they were.
    needs_reconciliation: bool,
    pub interaction: InteractionState,
    pub tool: DragTool,
    pub presentation: Option<PresentationMode>,
    /// A side effect of the last action, until it is shown.
    pub notice: Option<String>,
    /// The model that is hovered or focused in "Compare models".
    model_preview: Option<Shared<CurveOverlay>>,
    /// Not saved, so a reload also publishes a draft.
    exercise_dialog: Option<ExerciseDialogMode>,
    /// Cached, since hover and notifications also re-render the page and must not redraw the plot.
    analysis: MemoCell<(Document, ExerciseRules, UpdateRate), Option<Shared<FitAnalysis>>>,
}

impl Session {
    pub fn new(create_document: impl FnOnce(&Memo) -> Document) -> Self {
        let memo = Memo::default();
        Self {
            deferred_actions: None,
            history: History::new(create_document(&memo)),
            memo: memo.into(),
            needs_reconciliation: false,
            interaction: InteractionState::default(),
            tool: DragTool::default(),
            presentation: None,
            notice: None,
            model_preview: None,
            exercise_dialog: None,
            analysis: MemoCell::default(),
        }
    }

    /// Creates a session that moves curves at once, and defers other actions until
    /// `resume_actions`, because the reducer is not in the first load.
    pub fn for_first_visit() -> Self {
        Self { deferred_actions: Some(Vec::new()), ..Self::new(Document::for_first_visit) }
    }

    /// Enables every action, and applies the deferred ones in order.
    pub fn resume_actions(&mut self) {
        let (actions, had_gesture) =
            (self.deferred_actions.take(), self.history.gesture().is_some());
        actions.into_iter().flatten().for_each(|(action, gesture)| self.apply(action, gesture));
        if !had_gesture {
            self.history.end_gesture();
        }
    }

    pub fn document(&self) -> &Document {
        self.history.current()
    }

    pub fn apply(&mut self, action: DocumentAction, gesture: Option<Gesture>) {
        let edits_exercise = matches!(
            action,
            DocumentAction::BeginExercise(_)
                | DocumentAction::SetExercise(_)
                | DocumentAction::SetExerciseHoldOut(_)
        );
        let is_draft = self.exercise_dialog == Some(ExerciseDialogMode::Draft);
        if edits_exercise && self.document().exercise.is_some() && !is_draft {
            return;
        }
        self.finish_reconciliation();
        // These actions can invalidate row indices, or hide the selected point.
        if edits_exercise
            || matches!(
                action,
                DocumentAction::Open(_)
                    | DocumentAction::Reset
                    | DocumentAction::Edit(DatasetEdit::DeleteRow(_))
                    | DocumentAction::Fit(FitAction::Group(_))
            )
        {
            self.interaction = InteractionState::default();
        }
        if let (DocumentAction::Fit(action), Some(_)) = (&action, gesture) {
            self.interaction.dragged_curve = action.moved_curve_id();
        }
        let can_change_columns = matches!(action, DocumentAction::Edit(_))
            || matches!(&action, DocumentAction::Fit(action) if action.can_change_columns());
        let document = self.history.current();
        let next = match &mut self.deferred_actions {
            None => {
                // Frees the old results before the reducer allocates new ones.
                self.analysis.clear();
                document.apply_action(action, &self.memo)
            }
            Some(_) if let Some(moved) = document.try_move_curve(&action) => moved,
            Some(deferred) => return deferred.push((action, gesture)),
        };
        if let (true, ViewSettings::Fit(previous), ViewSettings::Fit(settings)) =
            (can_change_columns, &self.document().settings, &next.settings)
        {
            self.notice = settings.describe_ended_settings(previous);
        }
        if next.id != self.document().id {
            (self.tool, self.exercise_dialog) = (DragTool::default(), None);
        }
        self.needs_reconciliation = next.dataset.is_large()
            && next.id == self.document().id
            && next.has_new_point_settings(self.document());
        // A line drag during gradient descent joins the descent's undo step.
        let descent = self.history.gesture().filter(|&running| running == Gesture::Descent);
        self.history.record(next, gesture.map(|gesture| descent.unwrap_or(gesture)));
        if edits_exercise {
            // Undo must not change or remove an exercise whose link may be out.
            self.history.discard_revisions();
        }
        if self.is_continuous_gesture() {
            self.finish_reconciliation();
        }
    }

    pub fn exercise_dialog(&self) -> Option<ExerciseDialogMode> {
        self.exercise_dialog
    }

    /// Shows the document's exercise. If it has none, begins a draft with the random `nonce`.
    pub fn open_exercise_dialog(&mut self, nonce: u16) {
        if self.document().exercise.is_some() {
            return self.publish_exercise();
        }
        self.apply(DocumentAction::BeginExercise(nonce), None);
        self.exercise_dialog = Some(ExerciseDialogMode::Draft);
    }

    /// Shows the teacher's exercise, read-only.
    pub fn publish_exercise(&mut self) {
        self.exercise_dialog = self.document().classroom().map(|_| ExerciseDialogMode::Published);
    }

    /// Opens a draft that succeeds the document's exercise, which stays in My work.
    pub fn begin_next_exercise(&mut self, source: ExerciseSource, nonce: u16) {
        if let Some(next) = self.document().to_new_exercise(source, nonce) {
            self.apply(next.into(), None);
            self.exercise_dialog = Some(ExerciseDialogMode::Draft);
        }
    }

    pub fn close_exercise_dialog(&mut self) {
        self.history.end_gesture();
        self.exercise_dialog = None;
    }

    /// Ends the current gesture, only if `is_descent` matches whether it is `Gesture::Descent`.
    pub fn end_gesture(&mut self, is_descent: bool) {
        if is_descent == (self.history.gesture() == Some(Gesture::Descent)) {
            self.history.end_gesture();
            self.interaction.dragged_curve = None;
        }
    }

    pub fn is_continuous_gesture(&self) -> bool {
        self.history.gesture().is_some_and(Gesture::is_continuous)
    }

    /// Returns `drag_rate` during a continuous gesture, otherwise `UpdateRate::Idle`.
    pub(crate) fn update_rate(&self, drag_rate: UpdateRate) -> UpdateRate {
        if self.is_continuous_gesture() { drag_rate } else { UpdateRate::Idle }
    }

    /// `None` for a Score document.
    pub fn analysis(&self, drag_rate: UpdateRate) -> Option<Shared<FitAnalysis>> {
        let rate = self.update_rate(drag_rate);
        let document = self.document();
        // A presentation hides what the teacher's exercise has not yet revealed.
        let stage = self.presentation.and(document.classroom()).map(|classroom| classroom.stage);
        let document_rules = (document.exercise.as_ref().zip(stage))
            .map_or(document.rules(), |(exercise, stage)| exercise.get_unrevealed_rules(stage));
        let rules = self.presentation.map_or(document_rules, |mode| {
            document_rules.with_presentation_mode(mode.hides_scores)
        });
        let compute = || {
            let redacted = stage.filter(|&stage| stage < RevealStage::TestSet);
            let redacted = redacted.map(|_| document.without_test_points());
            let document = redacted.as_ref().unwrap_or(document);
            let mut analysis = FitAnalysis::with_rules(rules, document, &self.memo.fit, rate)?;
            analysis.overlays.extend(self.model_preview.clone().filter(|_| !rules.hide_best_fit));
            Some(Shared::new(analysis))
        };
        self.analysis.get_or_compute((document.clone(), rules, rate), compute)
    }

    pub fn set_model_preview(&mut self, preview: Option<Shared<CurveOverlay>>) {
        self.model_preview = preview;
        self.analysis.clear();
    }

    /// Opens or closes `section` in every revision of the document, so Undo does not affect it.
    pub(crate) fn set_section_open(&mut self, section: Section, is_open: bool) {
        // The report describes the best fit, so the best fit must be visible.
        if section == Section::Report && is_open {
            self.apply(FitAction::SetToggle(DisplayToggle::BestFit, true).into(), None);
        }
        let document_id = self.document().id.clone();
        self.history.update_all(&|document| match &mut document.settings {
            ViewSettings::Fit(settings) if document.id == document_id => {
                settings.display.set_open(section, is_open)
            }
            ViewSettings::Fit(_) | ViewSettings::Score(_) => {}
        });
    }

    /// Like `set_section_open`, for the Score view's only section.
    pub fn set_more_measures_open(&mut self, is_open: bool) {
        let document_id = self.document().id.clone();
        self.history.update_all(&|document| match &mut document.settings {
            ViewSettings::Score(settings) if document.id == document_id => {
                settings.shows_more_measures = is_open
            }
            ViewSettings::Fit(_) | ViewSettings::Score(_) => {}
        });
    }

    /// Updates the document after a fit completes, stops or restarts, without adding an undo step.
    pub fn reconcile_with_fit(&mut self) {
        self.needs_reconciliation = false;
        self.analysis.clear();
        let reconciled = self.document().apply_action(FitAction::Reconcile.into(), &self.memo);
        self.history.replace_current(reconciled);
    }

    fn finish_reconciliation(&mut self) {
        if self.needs_reconciliation {
            self.reconcile_with_fit();
        }
    }

    pub fn cancel_fit(&mut self) {
        if let Some(analysis) = self.analysis(UpdateRate::EveryFrame) {
            analysis
                .pending_fit_kinds()
                .for_each(|kind| analysis.problem.mark_stopped(kind, "The search was cancelled."));
        }
        self.reconcile_with_fit();
    }

    pub fn retry_fit(&mut self) {
        if let Some(analysis) = self.analysis(UpdateRate::EveryFrame) {
            analysis.problem.retry_stopped();
        }
        self.reconcile_with_fit();
    }

    pub fn undo(&mut self) {
        if self.exercise_dialog.is_none() {
            self.interaction = InteractionState::default();
            self.finish_reconciliation();
            self.history.undo();
        }
    }

    pub(crate) fn redo(&mut self) {
        if self.exercise_dialog.is_none() {
            self.interaction = InteractionState::default();
            self.history.redo();
        }
    }
}
