//! The best fit's card, in which a parameter can be fixed.

use yew::prelude::*;

use super::estimate::render_estimate;
use super::fitted_curve::FittedCurve;
use super::group_table::{render_group_table, render_group_test};
use crate::core::models::INTERCEPT;
use crate::core::numeric::Shared;
use crate::state::document::CurveId;
use crate::state::document::DisplayToggle;
use crate::state::fit::FitAction;
use crate::state::fit::FitAnalysis;
use crate::state::fit::cards::{BestFitCard, FittedCurveCard, ParameterRow, get_method_name};
use crate::ui::browser::reveal_in_column;
use crate::ui::controls::render_terms;
use crate::ui::editor::Editor;
use crate::ui::field::{TextField, create_entry_callback};
use crate::ui::fit::choice::render_toggle;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
}

#[component]
pub fn BestFitPanel(Props { editor, analysis }: &Props) -> Html {
    let is_hold_open = use_state(|| false);
    let Some(card) = BestFitCard::new(analysis) else {
        return Html::default();
    };
    let has_hold_button = card.can_fix_parameters && card.method_name.is_some();
    let (was_open, set_open) = (*is_hold_open, is_hold_open.setter());
    // A held parameter keeps its field, so that it can be freed.
    let has_field = |row: &ParameterRow| {
        card.can_fix_parameters && (!has_hold_button || was_open || !row.fixed_text.is_empty())
    };
    let buttons = html! {
        <>
            if card.can_start_manual_fit {
                <button type="button" onclick={editor.action_callback(FitAction::StartManualFit).reform(|_| reveal_in_column(".line-cards .slider"))}>{"Fit it by hand"}</button>
            }
            if has_hold_button {
                <button type="button" aria-expanded={was_open.to_string()} onclick={move |_| set_open.set(!was_open)}>{"Hold a parameter"}</button>
            }
            if card.can_force_origin {
                <button type="button" class={(!card.can_start_manual_fit && !has_hold_button).then_some("small")} onclick={editor.action_callback(FitAction::FixParameter(INTERCEPT, Some(0.0)))}>
                    {"Through the origin"}
                </button>
            }
            if let Some(is_on) = card.best_for_y {
                {render_toggle(editor, "Best for y", DisplayToggle::BestForY, is_on)}
            }
        </>
    };
    html! {
        <div class="card best-card">
            <FittedCurve {editor} card={FittedCurveCard { equations: card.format_equations(analysis), ..card.card.clone() }} method_name={card.method_name} {buttons}>
                if let Some(table) = &card.group_table {
                    {render_group_table(editor, table)}
                    <div class="group-holds">
                        for row in card.parameters.iter().filter(|row| has_field(row)) {
                            <span key={row.name.clone()}><span class="muted">{&row.value.label}</span>{render_hold_field(editor, row)}</span>
                        }
                    </div>
                    {card.group_test.as_ref().map(render_group_test).unwrap_or_default()}
                } else {
                    <div class="parameters">
                        for row in &card.parameters {
                            <span class="muted">{&row.value.label}</span>
                            {render_estimate(row)}
                            if has_field(row) {
                                {render_hold_field(editor, row)}
                            } else {
                                <span />
                            }
                        }
                    </div>
                }
                if card.method_name.is_none() {
                    <p class="note">{render_terms(get_method_name(analysis))}</p>
                }
            </FittedCurve>
            if let Some(card) = FittedCurveCard::new(analysis, CurveId::BEST_FOR_Y) {
                <FittedCurve {editor} {card} />
            }
        </div>
    }
}

fn render_hold_field(editor: &Editor, row: &ParameterRow) -> Html {
    let target = row.clone();
    let on_entry = create_entry_callback(editor, move |text| target.parse_fixed_value(text));
    html! { <TextField name={format!("Hold {} at", row.name)} value={row.fixed_text.clone()} placeholder="hold at" {on_entry} /> }
}
