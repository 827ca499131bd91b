//! A checkbox with its label.

use yew::prelude::*;

use crate::ui::browser::get_target_input;

pub fn render_checkbox(label: &str, checked: bool, on_toggle: Callback<bool>) -> Html {
    let onchange = on_toggle.reform(|event: Event| get_target_input(&event).checked());
    html! { <label class="check"><input type="checkbox" {checked} {onchange} />{label}</label> }
}
