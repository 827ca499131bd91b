//! The groups' names under the plot, each a button that hides or shows its group.

use mse_deferred::deferred;
use yew::prelude::*;

use crate::state::document::{MAX_GROUP_LABEL_CHARS, PartitionedPoints};
use crate::state::fit::{FitAction, GroupAction};
use crate::ui::controls::render_group_label;
use crate::ui::editor::Editor;

#[deferred]
pub fn render_group_legend(editor: &Editor, points: &PartitionedPoints, is_locked: bool) -> Html {
    let visible_count = points.groups.iter().filter(|group| !group.is_hidden).count();
    let buttons = points.groups.iter().enumerate().map(|(index, group)| {
        let (title, is_disabled) = match group.is_hidden {
            _ if is_locked => (group.name.clone(), true),
            true => (format!("Show {}", group.name), false),
            false if visible_count == 1 => {
                (format!("{} is the only group shown", group.name), true)
            }
            false => (format!("Hide {}", group.name), false),
        };
        let action = FitAction::Group(GroupAction::SetHidden(index, !group.is_hidden));
        html! {
            <button
                type="button"
                {title}
                aria-pressed={(!group.is_hidden).to_string()}
                aria-disabled={is_disabled.then_some("true")}
                onclick={editor.action_callback(action)}
            >
                {render_group_label(index, &points.format_group_label(index, MAX_GROUP_LABEL_CHARS))}
            </button>
        }
    });
    html! { <div class="group-legend" role="group" aria-label="Groups shown">{for buttons}</div> }
}
