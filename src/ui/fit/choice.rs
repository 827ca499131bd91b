//! Selects and checkboxes that send one of Fit's actions.

use yew::prelude::*;

use crate::state::document::DisplayToggle;
use crate::state::fit::FitAction;
use crate::state::fit::cards::SelectOptions;
use crate::ui::browser::reveal_in_column;
use crate::ui::controls::{Select, render_checkbox};
use crate::ui::editor::Editor;

/// `name` is the accessible name, and `caption` the visible one, if any.
pub fn render_choice_select(
    editor: &Editor,
    name: &'static str,
    caption: &'static str,
    choice: &SelectOptions,
) -> Html {
    let actions = choice.actions.clone();
    let on_select = editor.map_callback(move |index: usize| actions[index].clone());
    html! { <Select {name} {caption} options={choice.labels.clone()} group_names={choice.group_names.clone()} selected={choice.selected_index} {on_select} /> }
}

pub fn render_toggle(editor: &Editor, label: &str, toggle: DisplayToggle, is_on: bool) -> Html {
    let on_toggle = editor.map_callback(move |is_on| {
        if is_on && toggle == DisplayToggle::BestFit {
            reveal_in_column(".best-card");
        }
        FitAction::SetToggle(toggle, is_on)
    });
    render_checkbox(label, is_on, on_toggle)
}
