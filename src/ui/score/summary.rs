//! The scores, the ranking, and the excluded rows and columns.

use std::rc::Rc;

use yew::prelude::*;

use super::measures::{MoreMeasuresSection, render_tiles};
use super::ranking::RankingTable;
use crate::state::score::cards::{
    ActualColumnPrompt, ComparisonVerdict, JoinSummary, RankingCard, UnscoredColumns,
    build_primary_tiles, describe_missing_scores, format_tiles_heading, is_ranking_visible,
    list_notes,
};
use crate::state::score::{ScoreAction, ScoreAnalysis};
use crate::ui::browser::focus_main;
use crate::ui::data::RowCount;
use crate::ui::editor::Editor;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Rc<ScoreAnalysis>,
}

#[component]
pub fn ScoreSummary(Props { editor, analysis }: &Props) -> Html {
    let (comparison, is_locked) = (&analysis.comparison, analysis.rules.lock_data);
    let ranking = html! {
        if let Some(card) = RankingCard::new(analysis) {
            <RankingTable {editor} {card} comparison={ComparisonVerdict::new(analysis)} />
        }
    };
    let (visible, collapsed, title) = match is_ranking_visible(analysis) {
        true => (ranking, Html::default(), "More measures"),
        false => (Html::default(), ranking, "More measures and a baseline"),
    };
    html! {
        <div class="score-headline">
            if let Some(prompt) = ActualColumnPrompt::new(analysis) {
                {render_actual_prompt(editor, prompt)}
            }
            if analysis.errors.is_none() {
                <p class="note">{describe_missing_scores(analysis)}</p>
            }
            if let Some(owner) = format_tiles_heading(analysis) {
                <h2>{owner}</h2>
            }
            {render_tiles("main", &build_primary_tiles(analysis))}
            <>{visible}</>
            for note in list_notes(analysis) {
                <p class="note">{note}</p>
            }
            <>{for JoinSummary::list_all(analysis).iter().map(render_join_summary)}</>
            <div class="summary-foot">
                <RowCount {editor} table={analysis.dataset.table.clone()} columns={comparison.columns.clone()} used_count={comparison.rows.len()} noun="row" {is_locked} />
                if let Some(columns) = UnscoredColumns::new(analysis) {
                    {render_unscored_columns(editor, columns, is_locked)}
                }
                if let Some(preset) = analysis.dataset.unmodified_preset() {
                    <p>{preset.metadata().description}</p>
                }
                <MoreMeasuresSection {editor} {analysis} {title}>{collapsed}</MoreMeasuresSection>
            </div>
        </div>
    }
}

/// Returns the click callback for a button that `action` removes, moving the focus to `<main>`.
fn apply_and_focus_main(editor: &Editor, action: ScoreAction) -> Callback<MouseEvent> {
    editor.action_callback(action).reform(|_| focus_main())
}

fn render_actual_prompt(editor: &Editor, prompt: ActualColumnPrompt) -> Html {
    html! {
        <div class="note asking" role="group" aria-label={prompt.question}>
            <p><b>{prompt.question}</b>{" "}{prompt.detail}</p>
            <div class="tools">
                for (column, name) in prompt.options {
                    <button type="button" onclick={apply_and_focus_main(editor, ScoreAction::SetActual(column))}>{name}</button>
                }
            </div>
        </div>
    }
}

fn render_unscored_columns(editor: &Editor, unscored: UnscoredColumns, is_locked: bool) -> Html {
    html! {
        <div class="row-count">
            <details name="omissions">
                <summary>{unscored.summary}</summary>
                <ul tabindex="0">
                    for column in unscored.columns {
                        <li>
                            <span>{column.reason}</span>
                            if !is_locked {
                                <button type="button" class="small" onclick={apply_and_focus_main(editor, ScoreAction::ToggleModel(column.column))}>{"Score it"}</button>
                            }
                        </li>
                    }
                </ul>
            </details>
        </div>
    }
}

fn render_join_summary(line: &JoinSummary) -> Html {
    html! {
        <div class="joined">
            <div class="row-count">
                <span>{&line.match_text}</span>
                for list in &line.lists {
                    <details name="omissions">
                        <summary>{&list.summary}</summary>
                        <ul tabindex="0"><li>{list.description}</li><li>{&list.ids}</li></ul>
                    </details>
                }
            </div>
            for warning in &line.warnings {
                <p class="note">{warning}</p>
            }
        </div>
    }
}
