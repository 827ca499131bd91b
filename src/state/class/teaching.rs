//! Creates exercises from documents, and derives the teacher's and the student's documents.

use super::code::compute_code_basis;
use super::handout::{create_handout, create_teacher_view};
use crate::state::document::{
    Classroom, Document, Exercise, ExerciseRole, ExerciseRules, ExerciseSource, ExerciseSpec,
    HoldOut, InitialState, View, ViewSettings,
};
use crate::state::fit::{FitAction, FitKind, FitMemo};
use crate::state::saved::{LinkPayload, Route, RouteTarget};

impl Document {
    fn to_initial_state(&self) -> InitialState {
        InitialState { dataset: self.dataset.clone(), settings: self.settings.clone() }
    }

    /// Returns this document at the start of `exercise`, as its role sees it.
    pub(in crate::state) fn restart_exercise(&self, mut exercise: Exercise) -> Self {
        let InitialState { dataset, settings } = match &mut exercise.role {
            ExerciseRole::Teacher(classroom) => {
                classroom.has_test_rows_in_dataset = false;
                create_teacher_view(&exercise.initial_state, exercise.spec.rules)
            }
            ExerciseRole::Student => InitialState::clone(&exercise.initial_state),
        };
        Self { dataset, settings, exercise: Some(exercise), ..self.clone() }
    }

    /// Creates a document at the start of `exercise`, with a new `DocumentId`.
    fn from_exercise(exercise: Exercise) -> Self {
        let InitialState { dataset, settings } = InitialState::clone(&exercise.initial_state);
        Self::new(dataset, settings).restart_exercise(exercise)
    }

    /// The exercise, if the user's role is teacher.
    pub fn teacher_exercise(&self) -> Option<&Exercise> {
        self.classroom().and(self.exercise.as_ref())
    }

    /// Returns the student's document, in the exercise's initial state.
    pub fn to_student_document(&self) -> Option<Self> {
        let mut exercise = self.exercise.clone()?;
        if exercise.role != ExerciseRole::Student {
            let handout = create_handout(&exercise.initial_state, exercise.spec.rules);
            (exercise.initial_state, exercise.role) = (handout.into(), ExerciseRole::Student);
        }
        Some(Self::from_exercise(exercise))
    }

    /// Returns a student document with the current dataset and settings, restricted by `rules`.
    pub fn with_rules(&self, rules: ExerciseRules) -> Self {
        Self::from_exercise(Exercise {
            spec: ExerciseSpec { rules, ..ExerciseSpec::default() },
            initial_state: self.to_initial_state().into(),
            role: ExerciseRole::Student,
            nonce: 0,
        })
    }

    /// Returns a new document without an exercise, with what this one's was set from.
    pub fn to_exercise_source(&self) -> Option<Self> {
        let start = &self.teacher_exercise()?.initial_state;
        Some(Self::new(start.dataset.clone(), start.settings.clone()))
    }

    /// Creates a teacher's document from a student `link`, to collect submissions on another device.
    pub fn from_exercise_link(link: &str) -> Result<Self, String> {
        const NO_EXERCISE_MESSAGE: &str = "That is not the link of an exercise in Fit.";
        let (_, fragment) = link.trim().split_once('#').ok_or(NO_EXERCISE_MESSAGE)?;
        let Some(RouteTarget::View(View::Fit, Some(payload))) =
            Route::parse(fragment).map(|route| route.target)
        else {
            return Err(NO_EXERCISE_MESSAGE.into());
        };
        let exercise =
            match LinkPayload::parse(&payload).map_err(|error| error.format_message("link"))? {
                LinkPayload::Inline(document, _) => document.exercise,
                LinkPayload::Reference(..) => None,
            };
        let role = ExerciseRole::Teacher(Classroom { is_open: true, ..Classroom::default() });
        Ok(Self::from_exercise(Exercise { role, ..exercise.ok_or(NO_EXERCISE_MESSAGE)? }))
    }

    /// Makes the current state an exercise. Does nothing if the document already has one.
    pub(in crate::state) fn begin_exercise(&self, nonce: u16) -> Self {
        if self.exercise.is_some() {
            return self.clone();
        }
        let rules = ExerciseRules::default_for_view(self.view());
        self.restart_exercise(Exercise {
            spec: ExerciseSpec { rules, ..ExerciseSpec::default() },
            initial_state: self.to_initial_state().into(),
            role: ExerciseRole::Teacher(Classroom::default()),
            nonce,
        })
    }

    /// Returns a new document with a new exercise, which has the text and rules of this one's.
    pub(in crate::state) fn to_new_exercise(
        &self,
        source: ExerciseSource,
        nonce: u16,
    ) -> Option<Self> {
        let existing = self.teacher_exercise()?;
        Some(Self::from_exercise(Exercise {
            spec: existing.spec.clone(),
            initial_state: match source {
                ExerciseSource::Original => existing.initial_state.clone(),
                ExerciseSource::Screen => self.without_test_points().to_initial_state().into(),
            },
            role: ExerciseRole::Teacher(Classroom::default()),
            nonce,
        }))
    }

    /// Replaces the spec of a draft exercise, which is begun if there is none.
    pub(in crate::state) fn with_exercise_spec(&self, spec: ExerciseSpec) -> Self {
        let draft = self.begin_exercise(0);
        match draft.teacher_exercise().filter(|_| spec.is_within_limits()).cloned() {
            Some(exercise) if exercise.spec.rules == spec.rules => {
                Self { exercise: Some(Exercise { spec, ..exercise }), ..draft }
            }
            Some(exercise) => draft.restart_exercise(Exercise { spec, ..exercise }),
            None => self.clone(),
        }
    }

    /// Replaces the hold-out of a draft exercise. Codes of the link so far remain valid, because a
    /// student may have scanned it.
    pub(in crate::state) fn with_exercise_hold_out(
        &self,
        hold_out: HoldOut,
        memo: &FitMemo,
    ) -> Option<Self> {
        let mut exercise = self.exercise.clone()?;
        let mut start = InitialState::clone(&exercise.initial_state);
        let (ExerciseRole::Teacher(classroom), ViewSettings::Fit(settings)) =
            (&mut exercise.role, &mut start.settings)
        else {
            return None;
        };
        let mut reconciled = settings.clone();
        reconciled.apply(FitAction::SetHoldOut(hold_out), &mut start.dataset, memo);
        // Sliders that were derived from the previous fit are better than those of a guess.
        match memo.get_problem(&start.dataset, &reconciled).poll_status(FitKind::Best).solution() {
            Some(_) => *settings = reconciled,
            None => (settings.data, settings.zoom) = (reconciled.data, reconciled.zoom),
        }
        let previous = compute_code_basis(&exercise.initial_state);
        let is_new = previous.as_ref().is_some_and(|basis| !classroom.draft_bases.contains(basis));
        classroom.draft_bases.extend(previous.filter(|_| is_new));
        exercise.initial_state = start.into();
        Some(self.restart_exercise(exercise))
    }
}
