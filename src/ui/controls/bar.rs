//! A bar that is partly filled, in the current `--accent` colour.

use yew::prelude::*;

use crate::ui::browser::set_style;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// From 0 to 1.
    pub fraction: f64,
}

#[component]
pub fn FractionBar(props: &Props) -> Html {
    let bar = use_node_ref();
    use_effect_with(
        (bar.clone(), (props.fraction.clamp(0.0, 1.0) * 1e3).round()),
        |(bar, thousandths)| {
            set_style(bar, "background-size", &format!("{}% 100%", thousandths / 10.0));
        },
    );
    html! { <span class="bar" ref={bar}></span> }
}
