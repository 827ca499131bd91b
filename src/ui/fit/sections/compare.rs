//! The "Compare models" section: the models by cross-validated MSE, and the test set.

use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::state::compare::{ComparisonCard, ComparisonRequest, ModelRow};
use crate::state::document::RandomSplit;
use crate::state::fit::cards::TestSetCard;
use crate::state::fit::{CurveOverlay, FitAnalysis};
use crate::ui::controls::{render_terms, render_value};
use crate::ui::editor::Editor;
use crate::ui::field::{TextField, create_entry_callback};
use crate::ui::fit::cards::TestScoreTable;
use crate::ui::fit::choice::render_choice_select;
use crate::ui::worker::{Job, use_streaming_job};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
}

fn set_preview(editor: &Editor, preview: Option<Shared<CurveOverlay>>) {
    editor.update_session(|session| session.set_model_preview(preview));
}

#[component]
pub fn CompareSection(Props { editor, analysis }: &Props) -> Html {
    let request = ComparisonRequest::new(analysis);
    let job = use_streaming_job(request.clone(), analysis.update_rate, Job::Compare);
    // A preview must not outlive its data or this section.
    let preview_editor = editor.clone();
    use_effect_with(request.clone(), |_| move || set_preview(&preview_editor, None));
    let card = request.map(|request| ComparisonCard::new(analysis, &request, &job.output));
    html! {
        <>
            if let Some(card) = &card {
                if let Some(verdict) = &card.verdict {
                    <p class="model-verdict"><b>{&verdict.headline}</b>{&verdict.detail}</p>
                }
                {job.render_status(&card.progress)}
                {render_ranking(editor, card)}
                for note in &card.notes {
                    <p class="note">{render_terms(note)}</p>
                }
            } else {
                <p class="note">{"There are no points that can be fitted yet."}</p>
            }
            {render_test_set(editor, TestSetCard::new(analysis))}
        </>
    }
}

fn render_ranking(editor: &Editor, card: &ComparisonCard) -> Html {
    let leave_editor = editor.clone();
    let clear_preview = Callback::from(move |()| set_preview(&leave_editor, None));
    html! {
        <div class="model-ranking">
            <table>
                <thead>
                    <tr>
                        <th scope="col" colspan="2">{"MSE "}<span translate="no">{&card.mse_unit}</span></th>
                        <th scope="col">{"○\u{a0}training"}</th>
                        <th scope="col">{"●\u{a0}cross-validated"}</th>
                        if card.has_test_set {
                            <th scope="col">{"test"}</th>
                        }
                    </tr>
                </thead>
                <tbody onpointerleave={clear_preview.reform(|_| ())} onfocusout={clear_preview.reform(|_| ())}>
                    {for card.rows.iter().map(|row| render_row(editor, row))}
                </tbody>
            </table>
        </div>
    }
}

fn render_row(editor: &Editor, row: &ModelRow) -> Html {
    let (preview_editor, preview) = (editor.clone(), row.preview.clone());
    let show_preview = Callback::from(move |()| set_preview(&preview_editor, preview.clone()));
    let onclick = row.action.clone().map(|action| {
        let editor = editor.clone();
        Callback::from(move |_: MouseEvent| {
            editor.apply(action.clone());
            set_preview(&editor, None);
        })
    });
    let class = classes!(row.is_selected.then_some("selected"), row.is_best.then_some("leading"));
    html! {
        <tr key={row.name.as_str()} {class} {onclick} onpointerenter={show_preview.reform(|_| ())} onfocusin={show_preview.reform(|_| ())}>
            <th scope="row">
                <button type="button" aria-pressed={row.is_selected.to_string()} disabled={row.action.is_none()}>{&row.name}</button>
            </th>
            <td class="gap">{row.positions.map(render_dumbbell)}</td>
            <td class="trained">{render_value(&row.training_mse)}</td>
            <td class="validated">
                if let Some(summary) = row.failure {
                    <span class="muted">{summary}</span>
                }
                <span hidden={row.failure.is_some()}>{render_value(&row.cross_validated_mse)}</span>
            </td>
            if let Some(mse) = &row.test_mse {
                <td>{render_value(mse)}</td>
            }
        </tr>
    }
}

/// Renders the training and the cross-validated MSE as two joined marks.
fn render_dumbbell(positions: [f64; 2]) -> Html {
    let [training, validated] = positions.map(|position| format!("{}%", (100.0 * position) as u32));
    html! {
        <svg aria-hidden="true">
            <line x1={training.clone()} x2={validated.clone()} y1="50%" y2="50%" />
            <circle cx={training} cy="50%" r="3.5" />
            <circle cx={validated} cy="50%" r="3.5" />
        </svg>
    }
}

fn render_test_set(editor: &Editor, card: TestSetCard) -> Html {
    html! {
        <>
            <div class="tools test-set">
                {render_choice_select(editor, "Test set", "Test set", &card.hold_out)}
                {card.random_split.map(|split| render_split_fields(editor, split)).unwrap_or_default()}
            </div>
            if let Some(scores) = card.scores {
                <TestScoreTable {scores} />
            }
        </>
    }
}

fn render_split_fields(editor: &Editor, split: RandomSplit) -> Html {
    let on_size = create_entry_callback(editor, move |text| TestSetCard::parse_size(split, text));
    let on_seed = create_entry_callback(editor, move |text| TestSetCard::parse_seed(split, text));
    html! {
        <span class="captioned">
            <span class="muted">{"Size"}</span>
            <TextField name="Test size" value={format!("{}%", split.percent)} on_entry={on_size} />
            <span class="muted">{"Seed"}</span>
            <TextField name="Seed" value={split.seed.to_string()} on_entry={on_seed} />
        </span>
    }
}
