//! A chart that reports the pointer position for hit testing.

use yew::prelude::*;

use crate::plot::geometry::Pixel;
use crate::plot::layer::Layer;
use crate::plot::painter::RenderContext;
use crate::ui::browser::to_local_pixel;
use crate::ui::chart::Chart;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub class: &'static str,
    pub layers: Vec<Layer>,
    pub description: AttrValue,
    /// Receives the pointer position, or `None` when the pointer leaves.
    pub on_hover: Callback<Option<(RenderContext, Pixel)>>,
}

#[component]
pub fn HoverChart(props: &Props) -> Html {
    let (root, context) = (use_node_ref(), use_mut_ref(|| None));
    let (root_ref, context_ref) = (root.clone(), context.clone());
    let on_move = props.on_hover.reform(move |event: PointerEvent| {
        Some((
            (*context_ref.borrow())?,
            to_local_pixel(&root_ref, event.client_x(), event.client_y()),
        ))
    });
    // A touch fires `pointerleave` when it ends, but the tapped answer should stay highlighted.
    let on_leave = props
        .on_hover
        .filter_reform(|event: PointerEvent| (event.pointer_type() != "touch").then_some(None));
    html! {
        <div ref={root} class={props.class} onpointerdown={&on_move} onpointermove={on_move} onpointerleave={move |event| _ = on_leave.emit(event)}>
            <Chart layers={props.layers.clone()} description={&props.description} on_measure={move |measured| _ = context.replace(Some(measured))} />
        </div>
    }
}
