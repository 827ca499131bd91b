//! A handle through which components read and change one document.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::state::cooperative::Task;
use crate::state::document::{Document, Gesture, PointId, Section};
use crate::state::fit::{FitAnalysis, UpdateRate};
use crate::state::session::{
    DocumentAction, DragTool, InteractionState, Memo, PresentationMode, Session,
};

struct EditorInner {
    session: Rc<RefCell<Session>>,
    on_change: Callback<()>,
}

/// Compares by pointer identity, so a document change alone never re-renders a component.
#[derive(Clone)]
pub struct Editor(Rc<EditorInner>);

impl yew::html::ImplicitClone for Editor {}

impl PartialEq for Editor {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Editor {
    /// `on_change` should re-render the component that owns the editor.
    pub fn new(create_document: &dyn Fn(&Memo) -> Document, on_change: Callback<()>) -> Self {
        Self::from_shared_session(Rc::new(Session::new(create_document).into()), on_change)
    }

    /// Creates an editor for a `session` that its owner may also modify.
    pub fn from_shared_session(session: Rc<RefCell<Session>>, on_change: Callback<()>) -> Self {
        Self(Rc::new(EditorInner { session, on_change }))
    }

    pub fn session(&self) -> Ref<'_, Session> {
        self.0.session.borrow()
    }

    pub fn document(&self) -> Document {
        self.session().document().clone()
    }

    pub fn update_session(&self, change: impl FnOnce(&mut Session)) {
        change(&mut self.0.session.borrow_mut());
        self.0.on_change.emit(());
    }

    fn dispatch_action(&self, action: DocumentAction, gesture: Option<Gesture>) {
        self.update_session(|session| session.apply(action, gesture));
    }

    /// Applies `action` as one undo step.
    pub fn apply(&self, action: impl Into<DocumentAction>) {
        self.dispatch_action(action.into(), None);
    }

    /// Applies `action` as part of an undo step that lasts until `commit_gesture`.
    pub fn apply_gesture(&self, gesture: Gesture, action: impl Into<DocumentAction>) {
        self.dispatch_action(action.into(), Some(gesture));
    }

    pub fn commit_gesture(&self) {
        self.end_gesture(false);
    }

    pub fn end_descent(&self) {
        self.end_gesture(true);
    }

    fn end_gesture(&self, is_descent: bool) {
        if self.session().history.gesture().is_some() {
            self.update_session(|session| session.end_gesture(is_descent));
        }
    }

    /// Returns the analysis of the current Fit document, which may be newer than the last render.
    pub fn analysis(&self) -> Option<Shared<FitAnalysis>> {
        self.session().analysis(UpdateRate::EveryFrame)
    }

    /// The task can change the document, and does not emit `on_change`.
    pub fn prepare_analysis(&self) -> Task<'static, ()> {
        Session::prepare_analysis(self.0.session.clone())
    }

    pub fn apply_fit_results(&self) {
        self.update_session(Session::reconcile_with_fit);
    }

    pub fn cancel_search(&self) {
        self.update_session(Session::cancel_fit);
    }

    pub fn retry_search(&self) {
        self.update_session(Session::retry_fit);
    }

    pub fn open_section(&self, section: Section, is_open: bool) {
        self.update_session(|session| session.set_section_open(section, is_open));
    }

    /// `None` ends the presentation.
    pub fn set_presentation(&self, presentation: Option<PresentationMode>) {
        if self.session().presentation != presentation {
            self.update_session(|session| session.presentation = presentation);
        }
    }

    pub fn show_more_measures(&self, is_open: bool) {
        self.update_session(|session| session.set_more_measures_open(is_open));
    }

    pub fn set_tool(&self, tool: DragTool) {
        self.update_session(|session| session.tool = tool);
    }

    /// Returns a callback that activates `tool`, or reverts to `DragTool::Pan` if it is already active.
    pub fn toggle_tool_callback(&self, tool: DragTool) -> Callback<MouseEvent> {
        let editor = self.clone();
        Callback::from(move |_| {
            editor.update_session(|session| {
                session.tool = if session.tool == tool { DragTool::Pan } else { tool }
            })
        })
    }

    pub fn undo(&self) {
        self.update_session(Session::undo);
    }

    pub fn redo(&self) {
        self.update_session(Session::redo);
    }

    /// A callback that applies one fixed action.
    pub fn action_callback<E: 'static>(&self, action: impl Into<DocumentAction>) -> Callback<E> {
        self.create_callback(action.into())
    }

    fn create_callback<E: 'static>(&self, action: DocumentAction) -> Callback<E> {
        let editor = self.clone();
        Callback::from(move |_| editor.dispatch_action(action.clone(), None))
    }

    /// Returns a callback that applies the result of `make_action` on its argument.
    pub fn map_callback<T: 'static, A: Into<DocumentAction>>(
        &self,
        make_action: impl Fn(T) -> A + 'static,
    ) -> Callback<T> {
        let editor = self.clone();
        Callback::from(move |input| editor.apply(make_action(input)))
    }

    pub fn interaction(&self) -> InteractionState {
        self.session().interaction
    }

    fn set_interaction(&self, interaction: InteractionState) {
        if self.interaction() != interaction {
            self.update_session(|session| session.interaction = interaction);
        }
    }

    pub fn hover_point(&self, hovered: Option<PointId>) {
        self.set_interaction(InteractionState { hovered, ..self.interaction() });
    }

    pub fn select_point(&self, selected: Option<PointId>) {
        self.set_interaction(InteractionState { selected, hovered: None, ..self.interaction() });
    }
}
