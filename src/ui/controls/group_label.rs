//! A group's name, with the marker and colour that it has on the plot.

use yew::prelude::*;

use crate::plot::group_style::GroupStyle;

pub fn render_group_label(group_index: usize, name: &str) -> Html {
    let style = GroupStyle::new(group_index);
    let path = match style.marker_shape().vertices() {
        [] => "M-20 0a20 20 0 1 0 40 0a20 20 0 1 0-40 0".into(),
        vertices => {
            vertices.iter().fold(String::from("M"), |path, (x, y)| format!("{path} {x} {y}"))
        }
    };
    html! {
        <span class={classes!("group-label", style.format_css_class())} translate="no">
            <svg viewBox="-27 -27 54 54" aria-hidden="true"><path d={path} /></svg>
            {name}
        </span>
    }
}
