//! Text whose technical terms link to the glossary.

use yew::prelude::*;

use crate::state::glossary::{TERMS, format_term_address, split_terms};

pub fn render_terms(text: &str) -> Html {
    render_selected_terms(text, TERMS)
}

/// Links only `terms`, where more links would crowd the screen.
pub fn render_selected_terms(text: &str, terms: &[&str]) -> Html {
    let render_part = |(text, term): (&str, Option<&str>)| match term {
        Some(term) => html! { <a class="term" href={format_term_address(term)}>{text}</a> },
        None => text.into(),
    };
    split_terms(text, terms).into_iter().map(render_part).collect()
}
