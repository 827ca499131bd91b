//! Binds the lesson's HTML to its named values. docs/lesson.md lists the attributes.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, Node};

use crate::state::lesson::NamedValues;

/// Returns the elements under `root` that have `attribute`, each with the attribute's value.
pub fn find_by_attribute(root: &Element, attribute: &str) -> Vec<(Element, String)> {
    let mut elements = Vec::new();
    if let Ok(nodes) = root.query_selector_all(&format!("[{attribute}]")) {
        for node in (0..nodes.length()).filter_map(|index| nodes.get(index)) {
            let element: Element = node.unchecked_into();
            let value = element.get_attribute(attribute).unwrap_or_default();
            elements.push((element, value));
        }
    }
    elements
}

#[derive(Clone, Copy)]
enum BindingKind {
    Text,
    Hint,
    Visibility,
    Current,
    Disabled,
    Validity,
    Control,
}

const ATTRIBUTES: [(&str, BindingKind); 7] = [
    ("data-live", BindingKind::Text),
    ("data-hint", BindingKind::Hint),
    ("data-when", BindingKind::Visibility),
    ("data-current", BindingKind::Current),
    ("data-disabled", BindingKind::Disabled),
    ("data-invalid", BindingKind::Validity),
    ("name", BindingKind::Control),
];

pub struct Binding {
    element: Element,
    kind: BindingKind,
    /// A key of `NamedValues`, or a condition.
    key: String,
    rendered_value: Option<String>,
}

impl Binding {
    pub fn find_all(root: &Element) -> Vec<Self> {
        let mut bindings = Vec::new();
        for (attribute, kind) in ATTRIBUTES {
            for (element, key) in find_by_attribute(root, attribute) {
                let rendered_value = None;
                bindings.push(Self { element, kind, key, rendered_value });
            }
        }
        bindings
    }

    pub fn update(&mut self, values: &NamedValues) {
        let flag = |is_on| if is_on { "true" } else { "" };
        let value = match self.kind {
            BindingKind::Visibility => flag(!values.evaluate_condition(&self.key)),
            BindingKind::Current | BindingKind::Disabled => {
                flag(values.evaluate_condition(&self.key))
            }
            _ => values.get(&self.key),
        };
        if self.rendered_value.as_deref() != Some(value) {
            self.write_value(value);
            self.rendered_value = Some(value.into());
        }
    }

    fn write_value(&self, value: &str) {
        let element = &self.element;
        let attribute = match self.kind {
            BindingKind::Text => return set_text(element, value),
            BindingKind::Hint => {
                let hint = document().get_element_by_id(&format!("hint-{value}"));
                let text = hint.and_then(|hint| hint.text_content());
                return element.set_text_content(text.as_deref());
            }
            BindingKind::Control => return set_control(element, value),
            BindingKind::Visibility => "hidden",
            BindingKind::Current => "aria-current",
            BindingKind::Disabled => "aria-disabled",
            BindingKind::Validity => "aria-invalid",
        };
        let _ = match value {
            "" => element.remove_attribute(attribute),
            _ => element.set_attribute(attribute, value),
        };
    }
}

/// Reuses the text node if possible: inserting a node re-evaluates the lesson's `:has()` rules.
fn set_text(element: &Element, text: &str) {
    match element.first_child() {
        Some(child)
            if child.node_type() == Node::TEXT_NODE
                && child.next_sibling().is_none()
                && !text.is_empty() =>
        {
            child.set_node_value(Some(text));
        }
        _ => element.set_text_content(Some(text)),
    }
}

fn set_control(element: &Element, value: &str) {
    match element.dyn_ref::<HtmlInputElement>() {
        Some(radio) if radio.type_() == "radio" => radio.set_checked(radio.value() == value),
        // Writing the same text again would move the caret.
        Some(field) if field.value() != value => field.set_value(value),
        _ => {}
    }
}
