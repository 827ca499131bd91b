//! Mouse, pen and touch handling on the plot.

use web_sys::Element;
use yew::prelude::*;

use super::props::{PlotMode, Props};
use super::surface::PlotSurface;
use crate::plot::fit::{DragState, HitTarget, create_placement_action};
use crate::plot::geometry::Pixel;
use crate::plot::pan_zoom::PanZoom;
use crate::state::document::{DatasetEdit, Gesture, PointId};
use crate::state::fit::{FitAction, GroupAction};
use crate::state::session::DragTool;
use crate::ui::browser::to_local_pixel;

/// Hit radii in pixels, for targets 30 px wide with a mouse and 44 px wide with touch.
const MOUSE_HIT_RADIUS: f64 = 15.0;
const TOUCH_HIT_RADIUS: f64 = 22.0;
/// In the lesson, a vertical swipe drags a line only if the finger first rests on it this long.
const TOUCH_HOLD_MS: f64 = 250.0;

impl PlotSurface {
    fn get_event_pixel(&self, event: &MouseEvent) -> Pixel {
        to_local_pixel(&self.root, event.client_x(), event.client_y())
    }

    fn hit_test(&self, props: &Props, pixel: Pixel, hit_radius: f64) -> Option<HitTarget> {
        if let Some(group_index) = self.group_labels.find_group_index(pixel)
            && !props.analysis.rules.lock_data
        {
            return Some(HitTarget::GroupLabel(group_index));
        }
        let target = HitTarget::from_pixel(
            pixel,
            hit_radius,
            &props.analysis,
            &self.static_layer,
            &self.transform()?,
        );
        Some(if !props.can_move_lines() && target.user_curve_id().is_some() {
            HitTarget::Background
        } else {
            target
        })
    }

    /// Returns the target that a drag from `pixel` would move, given the `nearest` hit.
    fn find_drag_target(
        &self,
        props: &Props,
        nearest: HitTarget,
        pixel: Pixel,
        hit_radius: f64,
    ) -> Option<HitTarget> {
        // Points in dense data are not draggable, or no background would remain to pan from.
        let can_move_points = props.can_move_points() && !self.static_layer.training.is_dense();
        let find_line = || {
            HitTarget::find_nearest_line(
                pixel,
                hit_radius,
                &props.analysis,
                &self.static_layer,
                &self.transform()?,
            )
        };
        match nearest {
            _ if props.tool == DragTool::SelectRange => Some(HitTarget::Range),
            HitTarget::Point(PointId::Row(_)) if can_move_points => Some(nearest),
            HitTarget::Point(_)
            | HitTarget::GroupLabel(_)
            | HitTarget::Background
            | HitTarget::Range => {
                let line = find_line().filter(|_| props.can_move_lines()).map(|(line, _)| line);
                line.or(props.can_zoom().then_some(HitTarget::Background))
            }
            HitTarget::Line(_) | HitTarget::Handle { .. } => Some(nearest),
        }
    }

    pub(super) fn cursor_class(&self, props: &Props) -> &'static str {
        match self.hover {
            _ if props.tool == DragTool::SelectRange => "over-range",
            HitTarget::Point(PointId::Row(_)) if props.can_move_points() => "over-point",
            HitTarget::GroupLabel(_) => "over-label",
            HitTarget::Line(_) => "over-line",
            HitTarget::Handle { .. } => "over-handle",
            HitTarget::Point(_) | HitTarget::Range | HitTarget::Background => "",
        }
    }

    pub(super) fn handle_pointer_down(
        &mut self,
        props: &Props,
        event: &PointerEvent,
    ) -> Option<()> {
        (event.button() == 0 && event.is_primary()).then_some(())?;
        let (analysis, is_touch) = (&props.analysis, event.pointer_type() == "touch");
        let (pixel, hit_radius) = (
            self.get_event_pixel(event),
            if is_touch { TOUCH_HIT_RADIUS } else { MOUSE_HIT_RADIUS },
        );
        self.hover = self.hit_test(props, pixel, hit_radius)?;
        let drag_target = self.find_drag_target(props, self.hover, pixel, hit_radius);
        // A touch on the background scrolls the page, unless the plot is zoomed in and can pan.
        let is_captured = drag_target.is_some_and(|drag_target| {
            drag_target != HitTarget::Background || !is_touch || analysis.is_zoomed_in()
        });
        let target = drag_target.unwrap_or(HitTarget::Background);
        // A reader scrolls through the lesson's figures, which have no Undo.
        let is_undecided =
            is_touch && props.mode == PlotMode::Figure && target.user_curve_id().is_some();
        self.undecided_touch_ms = is_undecided.then(|| event.time_stamp());
        self.is_captured.set(is_captured && !is_undecided);
        self.drag = Some(DragState::new(target, pixel, analysis, &self.transform()?));
        self.root.cast::<Element>()?.set_pointer_capture(event.pointer_id()).ok()
    }

    pub(super) fn handle_pointer_move(
        &mut self,
        props: &Props,
        event: &PointerEvent,
    ) -> Option<()> {
        event.is_primary().then_some(())?;
        let pixel = self.get_event_pixel(event);
        let Some(drag) = &mut self.drag else {
            self.hover = self.hit_test(props, pixel, MOUSE_HIT_RADIUS)?;
            props.editor.hover_point(self.hover.point_id());
            return Some(());
        };
        drag.press.track_move(pixel).then_some(())?;
        if let Some(start_ms) = self.undecided_touch_ms.take() {
            let start = drag.press.start;
            let is_horizontal = (pixel.x - start.x).abs() > (pixel.y - start.y).abs();
            self.is_captured.set(is_horizontal || event.time_stamp() - start_ms >= TOUCH_HOLD_MS);
        }
        self.is_captured.get().then_some(())?;
        props.editor.apply_gesture(Gesture::Drag, drag.move_action(pixel, &props.analysis)?);
        Some(())
    }

    pub(super) fn handle_pointer_up(&mut self, props: &Props) {
        self.is_captured.set(false);
        match self.drag.take() {
            Some(drag) if !drag.press.is_drag => {
                props.editor.select_point(self.hover.point_id());
                if let HitTarget::GroupLabel(index) = self.hover {
                    props.editor.apply(FitAction::Group(GroupAction::SetHidden(index, true)));
                }
            }
            Some(drag) => {
                if let Some(action) =
                    drag.release_action(&props.editor.analysis().unwrap_or(props.analysis.clone()))
                {
                    props.editor.apply_gesture(Gesture::Drag, action);
                }
                props.editor.commit_gesture();
                if drag.target == HitTarget::Range {
                    props.editor.set_tool(DragTool::Pan);
                }
            }
            None => {}
        }
    }

    pub(super) fn handle_pointer_leave(&mut self, props: &Props) {
        if let Some(drag) = &mut self.drag {
            drag.press.is_drag = true;
        }
        self.handle_pointer_up(props);
        self.hover = HitTarget::Background;
        props.editor.hover_point(None);
    }

    pub(super) fn handle_double_click(&mut self, props: &Props, event: &MouseEvent) -> Option<()> {
        let (pixel, transform) = (self.get_event_pixel(event), self.transform()?);
        (props.can_move_points() && transform.area.contains(pixel)).then_some(())?;
        match self.hit_test(props, pixel, MOUSE_HIT_RADIUS)?.point_id() {
            Some(PointId::Row(row)) => props.editor.apply(DatasetEdit::DeleteRow(row)),
            Some(PointId::PresetTestRow(_) | PointId::Cell { .. }) => {}
            None => props.editor.apply(create_placement_action(
                props.analysis.dataset.table.row_count(),
                None,
                pixel,
                &transform,
                &props.analysis,
            )),
        }
        Some(())
    }

    pub(super) fn handle_wheel(&mut self, props: &Props, change: PanZoom) -> Option<()> {
        let ranges = change.apply_to(&self.transform()?);
        props.editor.apply_gesture(Gesture::Zoom, FitAction::Zoom(ranges));
        Some(())
    }
}
