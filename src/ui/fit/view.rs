//! The Fit view's layout: the plot, the cards and sections beside it, and the table.

use yew::prelude::*;

use super::arithmetic::ArithmeticCard;
use super::cards::{BestFitPanel, LineCard, VerdictCard, render_line_tab};
use super::filter::FilterPanel;
use super::grouping::{GroupControls, GroupOfferLine};
use super::input_uncertainties::InputUncertaintyRow;
use super::plot::{Plot, PlotMode};
use super::sections::Sections;
use super::throttle::{ThrottledCards, use_throttled_cards};
use super::toolbar::{ToolbarRows, render_point_count};
use crate::core::numeric::Shared;
use crate::state::document::{Section, UserCurveId};
use crate::state::fit::cards::{
    FitCards, LineControls, choose_slider_curve, format_score_announcement,
};
use crate::state::fit::{FitAnalysis, UpdateRate};
use crate::state::glossary::MEAN_SQUARED_ERROR;
use crate::state::session::{DragTool, InteractionState};
use crate::ui::announcer::Announcer;
use crate::ui::browser::{PHONE_QUERY, use_media_query};
use crate::ui::class::SubmissionCard;
use crate::ui::controls::render_selected_terms;
use crate::ui::editor::Editor;
use crate::ui::fit_runner::FitRunner;
use crate::ui::lazy::lazy;

#[derive(PartialEq, Properties)]
struct Props {
    editor: Editor,
    analysis: Shared<FitAnalysis>,
    interaction: InteractionState,
    tool: DragTool,
}

pub fn render_fit_view(editor: &Editor) -> Html {
    let session = editor.session();
    html! {
        if let Some(analysis) = session.analysis(UpdateRate::EveryFrame) {
            <FitView {editor} {analysis} interaction={session.interaction} tool={session.tool} />
        }
    }
}

/// Renders the user curves' cards and the verdict. On a phone they share one card, with tabs.
#[hook]
fn use_line_cards(props: &Props, cards: &FitCards) -> Html {
    let (editor, live, has_tab) = (&props.editor, &props.analysis, use_media_query(PHONE_QUERY));
    let (preferred_id, render) = (use_mut_ref(|| UserCurveId::Red), use_force_update());
    if let Some(dragged_id) = props.interaction.dragged_curve {
        preferred_id.replace(dragged_id);
    }
    let selected_id = choose_slider_curve(live, *preferred_id.borrow());
    let curves = UserCurveId::ALL.into_iter().filter(|&id| live.rules.shows_line_card(id));
    let curves: Vec<_> = curves.map(|id| (id, LineControls::new(live, id))).collect();
    let on_select = Callback::from(move |curve_id| {
        preferred_id.replace(curve_id);
        render.force_update();
    });
    let content = html! {
        <>
            if has_tab {
                <div class="line-tabs">
                    for (curve_id, controls) in &curves {
                        {render_line_tab(editor, *curve_id, controls.as_ref(), selected_id == Some(*curve_id), &on_select)}
                    }
                </div>
            }
            for (curve_id, controls) in curves {
                <LineCard key={curve_id.name()} {editor} {curve_id} {controls} details={&cards.lines[curve_id as usize]} {has_tab} />
            }
            if let Some(verdict) = &cards.verdict {
                <VerdictCard {verdict} selected_id={selected_id.filter(|_| has_tab)} />
            }
        </>
    };
    if has_tab {
        html! { <div class="card tabbed">{content}</div> }
    } else {
        content
    }
}

#[component]
fn FitView(props: &Props) -> Html {
    let (editor, live, interaction, tool) =
        (&props.editor, &props.analysis, props.interaction, props.tool);
    let ThrottledCards { analysis, cards } = use_throttled_cards(editor, live);
    let (rules, display, toolbar) = (live.rules, live.settings.display, &cards.toolbar);
    let line_cards = use_line_cards(props, &cards);
    // The landscape uses the live analysis, so that its marker stays in sync with the line.
    let landscape_analysis = if display.is_open(Section::Landscape) { live } else { &analysis };
    let is_filter_open = use_state_eq(|| false);
    let is_filter_open = (!rules.lock_data && !rules.hide_tools).then_some(is_filter_open);
    let describe =
        use_callback(analysis.clone(), |(), analysis| format_score_announcement(analysis));
    html! {
        <div class={classes!("fit", rules.shows_entry_layout(&live.dataset).then_some("typed"), live.dataset.preset.is_none().then_some("own-data"))}>
            <div class="workbench">
                <div class="card plot-card">
                    <ToolbarRows {editor} toolbar={toolbar.clone()} document_id={editor.session().document().id.clone()} is_filter_open={is_filter_open.clone()}>
                        {lazy!(tools: <GroupControls {editor} analysis={analysis.clone()} />)}
                    </ToolbarRows>
                    if !rules.lock_data && !analysis.settings.list_other_inputs(&analysis.dataset).is_empty() {
                        {lazy!(tools: <InputUncertaintyRow {editor} analysis={analysis.clone()} />)}
                    }
                    if is_filter_open.is_some_and(|is_open| *is_open) {
                        {lazy!(tools: <FilterPanel {editor} analysis={analysis.clone()} {tool} />)}
                    }
                    if let Some((challenge, instruction)) = cards.prompt.as_ref().filter(|_| !editor.session().document().has_instruction()) {
                        <p class="invitation"><b>{challenge}</b>{" "}{render_selected_terms(instruction, &[MEAN_SQUARED_ERROR])}</p>
                    }
                    <Plot {editor} analysis={live.clone()} {interaction} {tool} mode={PlotMode::Full}>
                        if toolbar.columns.is_none() {
                            {render_point_count(editor, toolbar)}
                        }
                        <p class="about">{&cards.caption}</p>
                        if toolbar.columns.is_some() {
                            {lazy!(tools: <GroupOfferLine {editor} analysis={analysis.clone()} />)}
                        }
                    </Plot>
                </div>
                <div class="side">
                    <div class={classes!("line-cards", live.user_curves().next().is_none().then_some("best-first"))}>
                        {line_cards}
                        if analysis.shows_best_fit() {
                            {lazy!(tools: <BestFitPanel {editor} analysis={analysis.clone()} />)}
                        }
                    </div>
                    if let Some(exercise) = editor.session().document().assignment().cloned() {
                        {lazy!(sharing: <SubmissionCard {exercise} analysis={analysis.clone()} />)}
                    }
                    if !rules.hide_tools {
                        <Sections {editor} analysis={analysis.clone()} landscape={landscape_analysis.clone()} />
                    }
                </div>
            </div>
            if !rules.hide_tools {
                {lazy!(tools: <ArithmeticCard {editor} {analysis} {interaction} />)}
            }
            <FitRunner {editor} analysis={live.clone()} />
            <Announcer {describe} />
        </div>
    }
}
