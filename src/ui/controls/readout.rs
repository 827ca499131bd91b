//! A number with its label and its unit.

use yew::prelude::*;
use yew::virtual_dom::VTag;

use crate::core::text::format_for_input;
use crate::state::display::{FormattedValue, NumberPair};

/// Renders a `<data>` element: the rounded number as text, and the exact number in `value`.
pub fn render_value(readout: &FormattedValue) -> Html {
    // `html!` would write `value` as a property, which leaves an empty attribute behind.
    let mut data = VTag::new("data");
    for (name, value) in
        [("id", readout.id.clone()), ("value", readout.value.map(format_for_input))]
    {
        value.into_iter().for_each(|value| data.add_attribute(name, value));
    }
    data.add_attribute("translate", "no");
    data.add_child(readout.text.clone().into());
    data.into()
}

pub fn render_labelled_value(readout: &FormattedValue, class: &'static str) -> Html {
    html! {
        <span class={classes!("score", class)}>
            if !readout.label.is_empty() {
                <span class="label">{format!("{} ", readout.label)}</span>
            }
            {render_value(readout)}
            if !readout.unit.is_empty() {
                <span class="unit" translate="no">{format!(" {}", readout.unit)}</span>
            }
        </span>
    }
}

/// Renders both numbers of `pair`, then their shared power of ten and unit.
pub fn render_pair(pair: NumberPair) -> Html {
    let [open, close] = pair.brackets();
    html! {
        <>
            <span translate="no">{open}</span>
            {render_value(pair.first)}
            if let Some(second) = pair.second {
                <span>{pair.separator}</span>
                {render_value(second)}
            }
            <span translate="no">{close}</span>
            if !pair.unit().is_empty() {
                <span class="unit" translate="no">{format!(" {}", pair.unit())}</span>
            }
        </>
    }
}
