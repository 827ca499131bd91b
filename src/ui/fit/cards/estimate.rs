//! A parameter's value and standard error.

use yew::prelude::*;

use crate::state::display::NumberPair;
use crate::state::fit::cards::ParameterRow;
use crate::ui::controls::{render_pair, render_value};

pub fn render_estimate(row: &ParameterRow) -> Html {
    html! {
        <span class="estimate">
            {render_pair(NumberPair::from_estimate(&row.value, Some(&row.error)))}
            // Always rendered, since a script may query it by id.
            if row.error.value.is_none() {
                <span hidden=true>{render_value(&row.error)}</span>
            }
            if !row.annotation.is_empty() {
                <span class="muted">{format!(" {}", row.annotation)}</span>
            }
        </span>
    }
}
