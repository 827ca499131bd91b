//! A button that opens a panel beneath it.

use gloo::events::EventListener;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};
use yew::prelude::*;

use crate::ui::browser::{find_element, focus_element};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: &'static str,
    /// The panel's CSS class. With "choices", a click on any button in it closes the panel.
    pub class: &'static str,
    /// Whether the button shows only an arrow, as beside the control that it extends.
    #[prop_or_default]
    pub is_compact: bool,
    /// Rendered only while it is open.
    pub children: Html,
}

#[component]
pub fn Menu(props: &Props) -> Html {
    let (root, is_open) = (use_node_ref(), use_state_eq(|| false));
    let (root_ref, setter) = (root.clone(), is_open.setter());
    use_effect_with(*is_open, move |&is_open| {
        let listen = |name| {
            let (root, setter) = (root_ref.clone(), setter.clone());
            EventListener::new(&document(), name, move |event| {
                if should_close(event, &root) {
                    setter.set(false);
                }
            })
        };
        let listeners = is_open.then(|| ["pointerdown", "focusin", "keydown"].map(listen));
        || drop(listeners)
    });
    let (root_ref, setter) = (root.clone(), is_open.setter());
    let on_select = move |event: MouseEvent| {
        let target: Element = event.target_unchecked_into();
        if matches!(target.closest(".choices button"), Ok(Some(_))) {
            focus_element(find_element(&root_ref, "button"));
            setter.set(false);
        }
    };
    let (setter, was_open) = (is_open.setter(), *is_open);
    html! {
        <div class={classes!("menu", props.is_compact.then_some("compact"))} ref={root}>
            <button type="button" aria-expanded={was_open.to_string()} onclick={move |_| setter.set(!was_open)}>
                <span class={props.is_compact.then_some("visually-hidden")}>{props.name}</span>
            </button>
            if was_open {
                <div class={classes!("menu-panel", props.class)} onclick={on_select}>{props.children.clone()}</div>
            }
        </div>
    }
}

fn should_close(event: &Event, root: &NodeRef) -> bool {
    if let Some(event) = event.dyn_ref::<KeyboardEvent>() {
        let is_escape = event.key() == "Escape";
        focus_element(find_element(root, "button").filter(|_| is_escape));
        return is_escape;
    }
    let target = event.target_dyn_into::<Node>();
    !root.get().is_some_and(|root| root.contains(target.as_ref()))
}
