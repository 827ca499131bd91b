//! A figure of the lesson: the app's own components on a small document, mounted in its HTML.

use web_sys::Element;
use yew::prelude::*;

use super::bindings::find_by_attribute;
use crate::core::numeric::Shared;
use crate::state::document::DisplayToggle;
use crate::state::fit::cards::{LineControls, TestScores};
use crate::state::fit::{DescentRun, FitAction, FitAnalysis, UpdateRate};
use crate::state::lesson::{LessonProgress, NamedValues, Scene, update_live_values};
use crate::state::session::Memo;
use crate::ui::controls::render_checkbox;
use crate::ui::editor::Editor;
use crate::ui::fit::{
    LandscapePanel, LineCard, Plot, PlotMode, PredictSection, TestScoreTable, use_throttled_cards,
};
use crate::ui::score::render_squared_errors;

pub struct LessonFigure {
    pub name: String,
    pub editor: Editor,
    /// The elements to fill, each with its `data-part`.
    slots: Vec<(Element, String)>,
    /// Cached, so that a change in one figure does not re-render the others.
    pub portals: Html,
}

impl LessonFigure {
    pub fn new(
        host: &Element,
        name: String,
        progress: &LessonProgress,
        on_change: Callback<()>,
    ) -> Option<Self> {
        let document = Scene(&name).build_document(progress, &Memo::default())?;
        Some(Self {
            name,
            editor: Editor::new(&|_| document.clone(), on_change),
            slots: find_by_attribute(host, "data-part"),
            portals: Html::default(),
        })
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene(&self.name)
    }

    pub fn restart(&self, progress: &LessonProgress) {
        let document = self.scene().build_document(progress, &self.editor.session().memo);
        if let Some(document) = document {
            self.editor.apply(document);
        }
    }

    pub fn refresh(&mut self, progress: &LessonProgress, values: &mut NamedValues) {
        let document = self.editor.document();
        let analysis = FitAnalysis::compute_blocking(&document, &self.editor.session().memo.fit);
        let pace = self.editor.session().update_rate(UpdateRate::EveryFrame);
        let analysis = analysis.map(|mut analysis| {
            analysis.overlays = self.scene().build_overlays(progress);
            Shared::new(FitAnalysis { has_ids: false, update_rate: pace, ..analysis })
        });
        update_live_values(self.scene(), &document, analysis.as_deref(), values);
        let portals = self.slots.iter().map(|(slot, name)| {
            let part = match &analysis {
                Some(analysis) => render_fit_part(name, &self.editor, analysis.clone()),
                None => Some(render_squared_errors(&self.editor)),
            };
            create_portal(part.unwrap_or_default(), slot.clone())
        });
        self.portals = portals.collect();
    }
}

fn render_fit_part(name: &str, editor: &Editor, analysis: Shared<FitAnalysis>) -> Option<Html> {
    let interaction = editor.interaction();
    Some(match name {
        "plot" => html! { <Plot {editor} {analysis} {interaction} mode={PlotMode::Figure} /> },
        "still" => html! { <Plot {editor} {analysis} {interaction} mode={PlotMode::ReadOnly} /> },
        "line" => html! { <FigureLine {editor} {analysis} /> },
        "landscape" => html! { <div class="card"><LandscapePanel {editor} {analysis} /></div> },
        "log-scale" => {
            let checked = analysis.settings.display.is_on(DisplayToggle::LogY);
            render_checkbox("Log scale", checked, editor.map_callback(FitAction::SetLogScale))
        }
        "unseen" => html! { <TestScoreTable scores={TestScores::new(&analysis)?} /> },
        "predict" => html! { <PredictSection {editor} analysis={analysis.clone()} /> },
        _ => return None,
    })
}

#[derive(PartialEq, Properties)]
struct LineProps {
    editor: Editor,
    analysis: Shared<FitAnalysis>,
}

#[component]
fn FigureLine(LineProps { editor, analysis }: &LineProps) -> Html {
    let curve_id = DescentRun::select_curve(analysis);
    let cards = use_throttled_cards(editor, analysis).cards;
    html! { <LineCard {editor} {curve_id} controls={LineControls::new(analysis, curve_id)} details={&cards.lines[curve_id as usize]} /> }
}
