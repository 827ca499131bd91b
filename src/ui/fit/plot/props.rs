//! The plot's properties, and the interactions that they enable.

use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::state::fit::FitAnalysis;
use crate::state::session::{DragTool, InteractionState};
use crate::ui::editor::Editor;

#[derive(Clone, Copy, PartialEq)]
pub enum PlotMode {
    /// With zooming, panning, and buttons beneath.
    Full,
    /// In the lesson. Its points can be moved, unless they are locked.
    Figure,
    /// In the lesson. Nothing can be dragged, but points can still be hovered.
    ReadOnly,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
    pub interaction: InteractionState,
    #[prop_or_default]
    pub tool: DragTool,
    pub mode: PlotMode,
    /// A caption.
    #[prop_or_default]
    pub children: Html,
}

impl Props {
    pub fn can_zoom(&self) -> bool {
        self.mode == PlotMode::Full
    }

    pub fn can_move_lines(&self) -> bool {
        self.mode != PlotMode::ReadOnly
    }

    pub fn can_move_points(&self) -> bool {
        self.analysis.can_move_points()
            && (self.mode == PlotMode::Figure || self.tool == DragTool::MovePoints)
    }

    pub fn can_exclude_points(&self) -> bool {
        self.mode != PlotMode::ReadOnly && !self.analysis.rules.lock_data
    }

    /// Returns the drag hint for the active tool, or "" if it needs none.
    pub fn pointer_hint(&self) -> &'static str {
        match self.tool {
            DragTool::MovePoints if self.can_move_points() => {
                "Drag a point. Double-click to add or remove one."
            }
            DragTool::SelectRange => "Drag across the plot to choose the range of x to fit.",
            DragTool::MovePoints | DragTool::Pan => "",
        }
    }

    pub fn key_hint(&self) -> &'static str {
        match (self.can_move_points(), self.can_exclude_points()) {
            (true, _) => {
                "N and P choose a point, arrows move it, L leaves it out, Delete removes it, A adds one."
            }
            (false, true) => "N and P choose a point, and L leaves it out.",
            (false, false) => "N and P choose the next and the previous point.",
        }
    }
}
