//! The actions, and the reducer that maps a document and an action to the next document.

use mse_deferred::deferred;

use super::memo::Memo;
use crate::state::document::{
    ClassAction, DatasetEdit, Document, ExerciseRole, ExerciseSpec, HoldOut, ViewSettings,
};
use crate::state::fit::FitAction;
use crate::state::score::ScoreAction;

#[derive(Clone, Debug, PartialEq)]
pub enum DocumentAction {
    Open(Box<Document>),
    Edit(DatasetEdit),
    Fit(FitAction),
    Score(ScoreAction),
    /// Makes the current dataset and settings an exercise with this nonce, unless there is one.
    BeginExercise(u16),
    /// Replaces the exercise's spec. A session applies this and the next action only to a draft.
    SetExercise(ExerciseSpec),
    SetExerciseHoldOut(HoldOut),
    Class(ClassAction),
    /// Restores the initial state of the exercise or preset. On user data, reinitialises the curves.
    Reset,
}

impl From<Document> for DocumentAction {
    fn from(document: Document) -> Self {
        Self::Open(Box::new(document))
    }
}

impl From<DatasetEdit> for DocumentAction {
    fn from(edit: DatasetEdit) -> Self {
        Self::Edit(edit)
    }
}

impl From<FitAction> for DocumentAction {
    fn from(action: FitAction) -> Self {
        Self::Fit(action)
    }
}

impl From<ClassAction> for DocumentAction {
    fn from(action: ClassAction) -> Self {
        Self::Class(action)
    }
}

impl From<ScoreAction> for DocumentAction {
    fn from(action: ScoreAction) -> Self {
        Self::Score(action)
    }
}

impl Document {
    /// Returns the document with `action` applied. An inapplicable action changes nothing.
    #[deferred]
    pub fn apply_action(&self, action: DocumentAction, memo: &Memo) -> Self {
        let mut next = self.clone();
        match (action, &mut next.settings) {
            (DocumentAction::Open(document), _) => return *document,
            (DocumentAction::Reset, _) => return self.reset_to_initial(memo),
            (DocumentAction::BeginExercise(nonce), _) => return self.begin_exercise(nonce),
            (DocumentAction::SetExercise(spec), _) => return self.with_exercise_spec(spec),
            (DocumentAction::SetExerciseHoldOut(hold_out), _) => {
                return self.with_exercise_hold_out(hold_out, &memo.fit).unwrap_or(next);
            }
            (DocumentAction::Class(action), _) => {
                if let Some(ExerciseRole::Teacher(classroom)) =
                    next.exercise.as_mut().map(|exercise| &mut exercise.role)
                {
                    classroom.apply(action);
                }
            }
            (DocumentAction::Edit(DatasetEdit::DeleteColumn(column)), ViewSettings::Fit(_)) => {
                return self.apply_action(FitAction::DeleteColumn(column).into(), memo);
            }
            (
                DocumentAction::Edit(DatasetEdit::DeleteColumn(column)),
                ViewSettings::Score(settings),
            ) => {
                settings.delete_column(column, &mut next.dataset);
            }
            (DocumentAction::Edit(edit), settings) => {
                let Some(dataset) = self.dataset.apply_edit(edit) else {
                    return next;
                };
                next.dataset = dataset;
                if let ViewSettings::Fit(settings) = settings {
                    settings.reconcile_with_data(&self.dataset, &next.dataset, &memo.fit);
                }
            }
            (DocumentAction::Fit(action), _) if !self.is_action_allowed(&action) => {}
            (DocumentAction::Fit(action), ViewSettings::Fit(settings)) => {
                settings.apply(action, &mut next.dataset, &memo.fit)
            }
            (DocumentAction::Score(action), ViewSettings::Score(settings)) => {
                settings.apply(action, &mut next.dataset)
            }
            (DocumentAction::Fit(_), ViewSettings::Score(_))
            | (DocumentAction::Score(_), ViewSettings::Fit(_)) => {}
        }
        if self.rules().lock_data && next.dataset != self.dataset {
            return self.clone();
        }
        next
    }

    /// The part of `apply_action` that a drag needs. `None` unless `action` moves a user curve.
    pub(super) fn try_move_curve(&self, action: &DocumentAction) -> Option<Self> {
        let mut next = self.clone();
        let (DocumentAction::Fit(action), ViewSettings::Fit(settings)) =
            (action, &mut next.settings)
        else {
            return None;
        };
        action.moved_curve_id()?;
        settings.apply_curve_move(action);
        Some(next)
    }

    fn is_action_allowed(&self, action: &FitAction) -> bool {
        let rules = self.rules();
        !(rules.lock_data && action.changes_data()
            || rules.lock_model && action.changes_model()
            || rules.hide_preset_test_set
                && *action == FitAction::SetHoldOut(HoldOut::PresetTestSet))
    }

    fn reset_to_initial(&self, memo: &Memo) -> Self {
        let mut next = self.clone();
        match (&self.exercise, self.dataset.preset, &mut next.settings) {
            (Some(exercise), ..) => return self.restart_exercise(exercise.clone()),
            // A new document, so that the edited dataset stays in My work.
            (None, Some(preset), _) if self.dataset.is_user_data => {
                return Self::from_preset(preset, memo);
            }
            (None, Some(preset), settings) => *settings = Self::from_preset(preset, memo).settings,
            (None, None, ViewSettings::Fit(settings)) => {
                settings.reinitialise(&self.dataset, &memo.fit)
            }
            (None, None, ViewSettings::Score(_)) => {}
        }
        next
    }
}
