//! The mounted lesson: its figures, its controls and the reader's progress.

use gloo::utils::window;
use web_sys::Element;
use yew::prelude::*;

use super::bindings::{Binding, find_by_attribute};
use super::figure::LessonFigure;
use crate::state::document::{Document, PointId};
use crate::state::lesson::{LessonProgress, NamedValues, Scene, to_standalone_document};
use crate::ui::browser::{scroll_into_view, wait_for_element};
use crate::ui::saved::lesson_storage;

#[derive(Default)]
pub struct LessonPage {
    figures: Vec<LessonFigure>,
    bindings: Vec<Binding>,
    progress: LessonProgress,
    /// The progress, the values derived from it, and the figures' values.
    values: NamedValues,
    /// The name of the field being edited, until the typing debounce elapses.
    editing_field: String,
    /// The progress that "Clear progress" removed, kept for undo until the next input.
    cleared_progress: Option<LessonProgress>,
}

impl LessonPage {
    /// `on_change` receives the index of a figure that needs `refresh_figure`.
    pub fn new(root: &Element, on_change: &Callback<usize>) -> Self {
        let mut page = Self {
            bindings: Binding::find_all(root),
            progress: lesson_storage::load_progress(),
            ..Self::default()
        };
        for (host, name) in find_by_attribute(root, "data-scene") {
            let index = page.figures.len();
            let on_change = on_change.reform(move |()| index);
            if let Some(mut figure) = LessonFigure::new(&host, name, &page.progress, on_change) {
                figure.refresh(&page.progress, &mut page.values);
                page.figures.push(figure);
            }
        }
        page.highlight_point("worked", page.progress.step());
        page.update_progress_bindings();
        page
    }

    pub fn portals(&self) -> Html {
        let portals = self.figures.iter().map(|figure| figure.portals.clone());
        portals.collect()
    }

    fn find_figure(&self, name: &str) -> Option<&LessonFigure> {
        self.figures.iter().find(|figure| figure.name == name)
    }

    /// Highlights the 1-based `point` in `figure`. An out-of-range value highlights none.
    fn highlight_point(&self, figure: &str, point: usize) {
        if let Some(LessonFigure { editor, .. }) = self.find_figure(figure) {
            editor.select_point(point.checked_sub(1).map(PointId::Row));
        }
    }

    fn update_bindings(&mut self) {
        for binding in &mut self.bindings {
            binding.update(&self.values);
        }
    }

    fn update_progress_bindings(&mut self) {
        self.progress.write_values(&self.editing_field, &mut self.values);
        let unsaved = if lesson_storage::has_save_failed() { "yes" } else { "" };
        self.values.set("unsaved", unsaved);
        self.values.set("cleared", if self.cleared_progress.is_some() { "yes" } else { "" });
        self.update_bindings();
    }

    /// Sets `progress`, and restarts each figure whose source changed, except `skipped_figure`.
    fn set_progress(&mut self, progress: LessonProgress, skipped_figure: &str) {
        let previous = std::mem::replace(&mut self.progress, progress);
        previous.clear_values(&mut self.values);
        let current = &self.progress;
        for figure in self.figures.iter().filter(|figure| figure.name != skipped_figure) {
            let keys = figure.scene().source_keys();
            if keys.split(' ').any(|key| previous.get(key) != current.get(key)) {
                figure.restart(current);
            }
        }
        if previous.step() != current.step() {
            self.highlight_point("worked", current.step());
        }
        self.update_progress_bindings();
    }

    /// Reloads the progress from storage, which another tab may have changed.
    pub fn reload_progress(&mut self) {
        self.set_progress(lesson_storage::load_progress(), "");
    }

    pub fn refresh_figure(&mut self, index: usize) -> Option<()> {
        let figure = self.figures.get_mut(index)?;
        figure.refresh(&self.progress, &mut self.values);
        if figure.editor.session().history.gesture().is_none() {
            let (name, mut progress) = (figure.name.clone(), self.progress.clone());
            figure.scene().record_changes(&figure.editor.document(), &mut progress);
            if progress != self.progress {
                lesson_storage::save_progress(&progress);
                self.set_progress(progress, &name);
            }
        }
        self.update_bindings();
        Some(())
    }

    /// Handles hover or focus on an element whose `data-topic` is `topic`.
    pub fn activate_topic(&mut self, topic: &str) {
        if let Some(point) = topic.strip_prefix("point") {
            self.highlight_point("exercise", point.parse::<u32>().unwrap_or(0) as usize);
        } else {
            self.values.set("topic", topic);
            self.update_bindings();
        }
    }

    pub fn finish_editing(&mut self) {
        self.editing_field.clear();
        self.update_progress_bindings();
    }

    /// Handles `value` from the control `name`. Returns a document to open in its view, if any.
    pub fn handle_control(&mut self, name: &str, value: &str) -> Option<Document> {
        match name {
            "open" => {
                let figure = self.find_figure(value)?;
                if figure.name == "landscape" {
                    wait_for_element(".fit .landscape", |panel| {
                        scroll_into_view(Some(panel.into()))
                    });
                }
                return Some(to_standalone_document(figure.scene(), figure.editor.document()));
            }
            "print" => window().print().ok()?,
            "unclear" => {
                let progress = self.cleared_progress.take()?;
                lesson_storage::save_progress(&progress);
                self.set_progress(progress, "");
            }
            "outlier" => {
                let editor = &self.find_figure(name)?.editor;
                editor.apply(Scene::move_outlier(&editor.document(), value.parse().ok()?)?);
            }
            _ => {
                let mut progress = self.progress.clone();
                progress.handle_input(name, value);
                lesson_storage::save_progress(&progress);
                self.editing_field = name.into();
                let cleared = self.cleared_progress.take();
                self.cleared_progress =
                    (name == "clear").then(|| self.progress.select_undo_state(cleared));
                self.set_progress(progress, "");
                if name == "restart" {
                    self.find_figure(value)?.restart(&self.progress);
                } else if name == "clear" {
                    self.figures.iter().for_each(|figure| figure.restart(&self.progress));
                    self.highlight_point("worked", self.progress.step());
                }
            }
        }
        None
    }
}
