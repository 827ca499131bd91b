//! A `<select>` whose options are identified by index.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The accessible name.
    pub name: AttrValue,
    /// The visible label before the select.
    #[prop_or_default]
    pub caption: AttrValue,
    pub options: Vec<String>,
    /// The heading of each option's group. Empty if the options are not grouped.
    #[prop_or_default]
    pub group_names: Vec<&'static str>,
    pub selected: usize,
    pub on_select: Callback<usize>,
}

#[component]
pub fn Select(props: &Props) -> Html {
    let node = use_node_ref();
    let (select, selected) = (node.clone(), props.selected as i32);
    // After user input, a select ignores its options' `selected` attributes.
    use_effect(move || {
        if let Some(select) =
            select.cast::<HtmlSelectElement>().filter(|select| select.selected_index() != selected)
        {
            select.set_selected_index(selected);
        }
    });
    let onchange = props.on_select.reform(|event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize
    });
    let mut options = props.options.iter().map(|option| html! { <option>{option}</option> });
    let mut children = Vec::new();
    for names in props.group_names.chunk_by(|first, second| first == second) {
        let members = options.by_ref().take(names.len());
        children.push(html! { <optgroup label={names[0]}>{for members}</optgroup> });
    }
    children.extend(options);
    let select = html! {
        <select ref={node} aria-label={&props.name} {onchange}>
            {for children}
        </select>
    };
    match props.caption.as_str() {
        "" => select,
        caption => {
            html! { <span class="captioned"><span class="muted">{caption}</span>{select}</span> }
        }
    }
}
