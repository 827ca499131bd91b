//! The buttons under the plot.

use yew::prelude::*;

use super::keys::PlotCommand;
use crate::state::session::{DocumentAction, DragTool};
use crate::ui::editor::Editor;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    /// `None` when points can't be moved at all.
    pub is_moving_points: Option<bool>,
    pub is_zoomed: bool,
    pub on_command: Callback<PlotCommand>,
}

#[component]
pub fn PlotButtons(props: &Props) -> Html {
    let command = |command: PlotCommand| props.on_command.reform(move |_: MouseEvent| command);
    html! {
        <div class="tools plot-tools">
            // First in a right-aligned row, because adding a point shows it.
            if props.is_zoomed {
                <button type="button" class="small reset-zoom" onclick={command(PlotCommand::ResetZoom)}>{"Reset zoom"}</button>
            }
            if props.is_moving_points == Some(true) {
                <button type="button" class="small" onclick={command(PlotCommand::Add)}>{"Add point"}</button>
            }
            if let Some(is_on) = props.is_moving_points {
                <button type="button" class="small" aria-pressed={is_on.to_string()} onclick={props.editor.toggle_tool_callback(DragTool::MovePoints)}>{"Move points"}</button>
            }
            <button type="button" class="small" onclick={props.editor.action_callback(DocumentAction::Reset)}>{"Reset"}</button>
            <button type="button" class="icon" aria-label="Zoom out" title="Zoom out" onclick={command(PlotCommand::ZoomOut)}>{"−"}</button>
            <button type="button" class="icon" aria-label="Zoom in" title="Zoom in" onclick={command(PlotCommand::ZoomIn)}>{"+"}</button>
        </div>
    }
}
