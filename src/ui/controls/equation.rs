//! An equation, with its exponents as superscripts, and optionally with stacked fractions.

use yew::prelude::*;

use crate::core::formula::{MathLayout, MathNode, TypesetText};

/// Text that keeps an equation correct when it is copied or read aloud.
fn render_hidden(text: &'static str) -> Html {
    html! { <span class="visually-hidden">{text}</span> }
}

fn render_superscript(exponent: Html) -> Html {
    html! { <sup>{render_hidden("^(")}{exponent}{render_hidden(")")}</sup> }
}

fn render_nodes(layout: &MathLayout) -> Html {
    let render_node = |node: &MathNode| match node {
        MathNode::Text(text) => Html::from(text),
        MathNode::InlineOnly(text) => render_hidden(text),
        MathNode::Superscript(exponent) => render_superscript(render_nodes(exponent)),
        MathNode::Fraction { numerator, denominator } => html! {
            <span class="fraction">
                <span>{render_nodes(numerator)}</span>
                <span>{render_hidden("/")}{render_nodes(denominator)}</span>
            </span>
        },
    };
    layout.nodes.iter().map(render_node).collect()
}

pub(super) fn render_stacked_equation(layout: &MathLayout) -> Html {
    html! { <span class="equation with-fractions" translate="no">{render_nodes(layout)}</span> }
}

pub fn render_equation(equation: &TypesetText) -> Html {
    html! {
        <span class="equation" translate="no">
            for segment in &equation.segments {
                if segment.is_superscript {
                    {render_superscript(Html::from(&segment.text))}
                } else {
                    {&segment.text}
                }
            }
        </span>
    }
}
