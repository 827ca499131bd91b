//! The plot's interaction state: its geometry, the hover target and the current drag.

use std::cell::Cell;
use std::rc::Rc;

use yew::NodeRef;

use crate::plot::fit::{DragState, GroupLabelBounds, HitTarget, StaticLayer};
use crate::plot::painter::RenderContext;
use crate::plot::scale::PlotTransform;

pub struct PlotSurface {
    pub root: NodeRef,
    pub render_context: Option<RenderContext>,
    pub static_layer: StaticLayer,
    pub group_labels: GroupLabelBounds,
    pub hover: HitTarget,
    pub drag: Option<DragState>,
    /// Whether the pointer is dragging a target, in which case touch must not scroll the page.
    pub is_captured: Rc<Cell<bool>>,
    /// The time of a touch on a line, until its first move shows whether it drags or scrolls.
    pub undecided_touch_ms: Option<f64>,
}

impl PlotSurface {
    pub fn new(static_layer: StaticLayer) -> Self {
        Self {
            root: NodeRef::default(),
            render_context: None,
            static_layer,
            group_labels: GroupLabelBounds::default(),
            hover: HitTarget::Background,
            drag: None,
            is_captured: Rc::default(),
            undecided_touch_ms: None,
        }
    }

    pub fn transform(&self) -> Option<PlotTransform> {
        Some(self.static_layer.axes.compute_transform(&self.render_context?))
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some_and(|grip| grip.press.is_drag)
    }
}
