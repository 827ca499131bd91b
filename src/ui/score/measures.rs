//! The leading model's measures: four headline tiles, and the others in a collapsible section.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use web_sys::Element;
use yew::prelude::*;

use crate::state::score::ScoreAnalysis;
use crate::state::score::cards::{MeasureTile, build_secondary_tiles, compute_next_measure};
use crate::ui::controls::{render_terms, render_value};
use crate::ui::editor::Editor;

/// Delay between the slow measures of a large table, so that the page can draw and handle input.
const YIELD_MS: u32 = 40;

pub fn render_tiles(class: &'static str, tiles: &[MeasureTile]) -> Html {
    html! {
        <div class={classes!("tiles", class)}>
            for MeasureTile { value: figure, note: remark } in tiles {
                <div>
                    <b>{&figure.label}</b>
                    <p class="amount">{render_value(figure)}{format!(" {}", figure.unit)}</p>
                    <p class="meaning">{render_terms(remark)}</p>
                </div>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Rc<ScoreAnalysis>,
    pub title: AttrValue,
    /// Shown under the measures.
    pub children: Html,
}

#[component]
pub fn MoreMeasuresSection(props: &Props) -> Html {
    let (tiles, render) = (build_secondary_tiles(&props.analysis), use_force_update());
    let (analysis, editor) = (props.analysis.clone(), props.editor.clone());
    let open = analysis.settings.shows_more_measures;
    use_effect(move || {
        let timeout = Timeout::new(YIELD_MS, move || {
            if compute_next_measure(&analysis).is_some() {
                render.force_update();
            }
        });
        || drop(timeout)
    });
    let ontoggle = move |event: Event| {
        // `toggle` also fires when a render changes `open`, as when a link is loaded.
        if event.target_unchecked_into::<Element>().has_attribute("open") != open {
            editor.show_more_measures(!open);
        }
    };
    html! {
        <details class="more-measures" {open} {ontoggle}>
            <summary>{&props.title}</summary>
            {render_tiles("more", &tiles)}
            {props.children.clone()}
        </details>
    }
}
