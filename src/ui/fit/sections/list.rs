//! The five sections, each a `<details>`.

use gloo::timers::callback::Timeout;
use web_sys::Element;
use yew::prelude::*;

use super::bootstrap::BootstrapPanel;
use super::compare::CompareSection;
use super::descent::LandscapePanel;
use super::predict::PredictSection;
use super::report::ReportSection;
use super::residuals::ResidualsSection;
use crate::core::numeric::Shared;
use crate::state::document::Section;
use crate::state::fit::FitAnalysis;
use crate::ui::browser::scroll_into_view;
use crate::ui::editor::Editor;
use crate::ui::lazy::lazy;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
    pub landscape: Shared<FitAnalysis>,
}

const POLL_INTERVAL_MS: u32 = 10;

/// Scrolls to an open section once its body, which loads lazily, has its height.
fn scroll_when_rendered(details: Element) {
    let poll = move || match details.query_selector(".section-body > :not(.loading)") {
        _ if !details.has_attribute("open") || !details.is_connected() => {}
        Ok(None) => scroll_when_rendered(details),
        Ok(Some(_)) | Err(_) => scroll_into_view(Some(details)),
    };
    Timeout::new(POLL_INTERVAL_MS, poll).forget();
}

#[component]
pub fn Sections(props: &Props) -> Html {
    let (editor, analysis, display) =
        (&props.editor, &props.analysis, props.landscape.settings.display);
    let section = |section: Section, title: &'static str, subtitle: &'static str, body: Html| {
        let (editor, open) = (editor.clone(), display.is_open(section));
        let ontoggle = move |event: Event| {
            let details: Element = event.target_unchecked_into();
            // `toggle` also fires when a render changes `open`, as when a link is loaded.
            if details.has_attribute("open") != open {
                editor.open_section(section, !open);
                scroll_when_rendered(details);
            }
        };
        html! {
            <details {open} {ontoggle}>
                <summary><b>{title}</b>{" "}<span>{subtitle}</span></summary>
                <div class="section-body">if open { {body} }</div>
            </details>
        }
    };
    html! {
        <div class="card sections">
            {section(Section::Predict, "Predict", "y from x, or unknowns", lazy!(tools: <PredictSection {editor} analysis={analysis.clone()} />))}
            if analysis.rules.lists_section(Section::Report) {
                {section(Section::Report, "Report", "regression, correlation, intervals", lazy!(tools: <ReportSection {editor} analysis={analysis.clone()} />))}
            }
            {section(Section::Residuals, "Residuals", "plots, histogram, outliers", lazy!(tools: <ResidualsSection {editor} analysis={analysis.clone()} />))}
            if analysis.rules.lists_section(Section::CompareModels) {
                {section(Section::CompareModels, "Compare models", "cross-validation, test set", lazy!(tools: <CompareSection {editor} analysis={analysis.clone()} />))}
            }
            if analysis.rules.lists_section(Section::Landscape) {
                {section(Section::Landscape, "Error landscape", "and gradient descent", lazy!(tools: <LandscapePanel {editor} analysis={props.landscape.clone()} />))}
            }
            if analysis.shows_bootstrap() && !display.is_open(Section::Report) {
                {lazy!(tools: <BootstrapPanel {editor} analysis={analysis.clone()} is_hidden=true />)}
            }
        </div>
    }
}
