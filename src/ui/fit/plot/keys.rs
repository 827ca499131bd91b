//! The plot's keyboard shortcuts and button commands.

use yew::prelude::*;

use super::props::Props;
use super::surface::PlotSurface;
use crate::plot::fit::{create_placement_action, find_free_position};
use crate::plot::pan_zoom::PanZoom;
use crate::state::document::{DatasetEdit, Gesture, PointId};
use crate::state::fit::FitAction;
use crate::ui::browser::parse_arrow_key;

/// How far an arrow key moves a point, in pixels. Shift makes it five times as far.
const ARROW_STEP_PX: f64 = 10.0;

#[derive(Clone, Copy)]
pub enum PlotCommand {
    Add,
    Next,
    Previous,
    Deselect,
    Delete,
    ToggleExcluded,
    /// Moves the selected point by (right, down) pixels. Pans if no point is selected.
    Move(f64, f64),
    ZoomIn,
    ZoomOut,
    ResetZoom,
}

impl PlotCommand {
    pub fn from_key(event: &KeyboardEvent) -> Option<Self> {
        (!(event.ctrl_key() || event.meta_key() || event.alt_key())).then_some(())?;
        let command = match event.key().as_str() {
            "a" | "A" | "Insert" => Self::Add,
            "n" | "N" | "Enter" | "PageDown" => Self::Next,
            "p" | "P" | "PageUp" => Self::Previous,
            "Escape" => Self::Deselect,
            "Delete" | "Backspace" => Self::Delete,
            "l" | "L" => Self::ToggleExcluded,
            "+" | "=" => Self::ZoomIn,
            "-" => Self::ZoomOut,
            "0" => Self::ResetZoom,
            key => {
                let ((right, up), multiplier) =
                    (parse_arrow_key(key)?, if event.shift_key() { 5.0 } else { 1.0 });
                Self::Move(right * multiplier * ARROW_STEP_PX, -up * multiplier * ARROW_STEP_PX)
            }
        };
        event.prevent_default();
        Some(command)
    }
}

impl PlotSurface {
    pub(super) fn execute_command(&mut self, props: &Props, command: PlotCommand) -> Option<()> {
        // Key repeat can fire before the previous change has been rendered.
        let (editor, analysis, transform) =
            (&props.editor, &props.editor.analysis()?, self.transform()?);
        let row_count = analysis.dataset.table.row_count();
        let selected_id = editor.interaction().selected;
        let selected = match selected_id {
            Some(PointId::Row(row) | PointId::Cell { row, .. }) if row < row_count => Some(row),
            _ => None,
        };
        let editable = selected.filter(|_| props.can_move_points());
        let zoom = |change: PanZoom| FitAction::Zoom(change.apply_to(&transform));
        let select_adjacent = |is_forward: bool| {
            editor.select_point(analysis.find_adjacent_point(selected_id, is_forward))
        };
        match (command, editable) {
            (PlotCommand::Add, _) if props.can_move_points() => {
                editor.apply(create_placement_action(
                    row_count,
                    None,
                    find_free_position(&self.static_layer, &transform),
                    &transform,
                    analysis,
                ));
                editor.select_point(Some(PointId::Row(row_count)));
            }
            (PlotCommand::Delete, Some(row)) => editor.apply(DatasetEdit::DeleteRow(row)),
            (PlotCommand::ToggleExcluded, _) if props.can_exclude_points() => {
                editor.apply(DatasetEdit::ToggleExcluded(selected?))
            }
            (PlotCommand::Move(right, down), Some(row)) => {
                let point = analysis.point(PointId::Row(row))?;
                let to = transform.pixel_from_point(point).translate(right, down);
                editor.apply_gesture(
                    Gesture::Drag,
                    create_placement_action(row, Some(point), to, &transform, analysis),
                );
            }
            (PlotCommand::Move(right, down), None)
                if props.can_zoom() && analysis.is_zoomed_in() =>
            {
                let change = PanZoom::Pan(right / ARROW_STEP_PX, -down / ARROW_STEP_PX);
                editor.apply_gesture(Gesture::Drag, zoom(change));
            }
            (PlotCommand::Next | PlotCommand::Move(..), _) => select_adjacent(true),
            (PlotCommand::Previous, _) => select_adjacent(false),
            (PlotCommand::Deselect, _) => editor.select_point(None),
            (PlotCommand::ZoomIn, _) if props.can_zoom() => editor.apply(zoom(PanZoom::ZoomIn)),
            (PlotCommand::ZoomOut, _) if props.can_zoom() => editor.apply(zoom(PanZoom::ZoomOut)),
            (PlotCommand::ResetZoom, _) => editor.apply(FitAction::ResetZoom),
            _ => {}
        }
        Some(())
    }
}
