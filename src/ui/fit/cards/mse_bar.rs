//! The stacked bar of the MSE decomposition.

use yew::prelude::*;

use crate::state::fit::cards::BarSegment;
use crate::ui::browser::set_style;
use crate::ui::controls::render_labelled_value;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub part: BarSegment,
}

#[component]
pub fn MseBarSegment(Props { part }: &Props) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), part.width), |(node, width)| {
        set_style(node, "width", &format!("{}%", f64::from(*width) / 10.0));
    });
    html! {
        <li ref={node} class={classes!(part.kind, (part.width == 0).then_some("none"))} title={part.amount.to_plain_text()}>
            <span aria-hidden="true">{part.caption}</span>
            {render_labelled_value(&part.amount, "visually-hidden")}
        </li>
    }
}
