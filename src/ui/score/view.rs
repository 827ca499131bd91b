//! The Score view's layout: the scores, the error plots and the table.

use std::rc::Rc;

use yew::prelude::*;

use super::arithmetic::ErrorTable;
use super::bars::BarsCard;
use super::plot::PlotCard;
use super::summary::ScoreSummary;
use super::toolbar::ScoreToolbar;
use crate::state::document::{PointId, ScorePlot};
use crate::state::score::ScoreAnalysis;
use crate::state::score::cards::format_score_announcement;
use crate::ui::announcer::Announcer;
use crate::ui::editor::Editor;

fn compute_analysis(editor: &Editor) -> Option<ScoreAnalysis> {
    let session = editor.session();
    ScoreAnalysis::new(session.document(), &session.memo.score)
}

fn get_highlighted_row(editor: &Editor) -> Option<usize> {
    match editor.interaction().active_point()? {
        PointId::Row(row) => Some(row),
        PointId::PresetTestRow(_) | PointId::Cell { .. } => None,
    }
}

pub fn render_squared_errors(editor: &Editor) -> Html {
    html! {
        if let Some(analysis) = compute_analysis(editor).map(Rc::new) {
            <BarsCard {editor} {analysis} highlighted_row={get_highlighted_row(editor)} />
        }
    }
}

pub fn render_score_view(editor: &Editor) -> Html {
    let Some(zoomed) = compute_analysis(editor).map(Rc::new) else {
        return Html::default();
    };
    let (analysis, highlighted_row) =
        (Rc::new(zoomed.without_zooms()), get_highlighted_row(editor));
    let announced = analysis.clone();
    html! {
        <div class={classes!("score-view", analysis.is_compact().then_some("small"))}>
            <div class="card summary">
                <ScoreToolbar {editor} analysis={&analysis} document_id={editor.document().id} />
                <ScoreSummary {editor} analysis={&analysis} />
            </div>
            if analysis.errors.is_some() {
                for plot in ScorePlot::ALL {
                    <PlotCard {editor} analysis={&zoomed} {plot} {highlighted_row} />
                }
            }
            <BarsCard {editor} analysis={&analysis} {highlighted_row} />
            <ErrorTable {editor} analysis={&analysis} interaction={editor.interaction()} />
            <Announcer describe={Callback::from(move |()| format_score_announcement(&announced))} />
        </div>
    }
}
