//! A fitted curve: its equation and scores, or its solver status.

use yew::prelude::*;

use super::equations::render_alternative_forms;
use crate::state::fit::FitStatus;
use crate::state::fit::cards::FittedCurveCard;
use crate::ui::controls::{
    render_equation, render_group_label, render_labelled_value, render_terms,
};
use crate::ui::editor::Editor;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub card: FittedCurveCard,
    /// If given, the equation and `children` come before the scores.
    #[prop_or_default]
    pub method_name: Option<&'static str>,
    #[prop_or_default]
    pub children: Html,
    /// Rendered beside "Use for red".
    #[prop_or_default]
    pub buttons: Html,
}

fn render_status(editor: &Editor, status: &FitStatus) -> Html {
    let handler = |handler: fn(&Editor)| {
        let editor = editor.clone();
        move |_: MouseEvent| handler(&editor)
    };
    match status {
        FitStatus::Solved(_) => Html::default(),
        FitStatus::Infeasible(reason) => html! { <p class="note">{reason}</p> },
        FitStatus::Pending => html! {
            <p class="search-status muted">
                {"Searching…"}
                <button type="button" class="small" onclick={handler(Editor::cancel_search)}>{"Cancel"}</button>
            </p>
        },
        FitStatus::Stopped(reason) => html! {
            <p class="search-status">
                <span role="alert">{reason}</span>
                <button type="button" class="small" onclick={handler(Editor::retry_search)}>{"Try again"}</button>
            </p>
        },
    }
}

#[component]
pub fn FittedCurve(Props { editor, card, method_name, children, buttons }: &Props) -> Html {
    let equation = (card.equations.as_ref()).map(|equations| render_equation(&equations.primary));
    let (before_scores, after_scores) = match method_name {
        Some(_) => (children.clone(), Html::default()),
        None => (Html::default(), children.clone()),
    };
    html! {
        <div class={classes!("found", card.curve_id.id(), method_name.map(|_| "equation-first"))}>
            <div class="card-head">
                <h2 class="line-name">{card.curve_id.name()}<span class="swatch" /></h2>
                if let Some(name) = *method_name {
                    <span class="note">{render_terms(name)}</span>
                } else {
                    {equation.clone()}
                }
            </div>
            if let Some(equation) = equation.filter(|_| method_name.is_some()) {
                <p class="lead-equation">{equation}</p>
            }
            if !card.group_equations.is_empty() {
                <div>
                    for (index, name, equation) in &card.group_equations {
                        <p class="group-equation">{render_group_label(*index, name)}{render_equation(equation)}</p>
                    }
                </div>
            }
            {card.equations.as_ref().map(|equations| render_alternative_forms(editor, equations)).unwrap_or_default()}
            {before_scores}
            <p class="scores">
                {render_labelled_value(&card.primary_score, "headline")}
                <span class="minor">for score in &card.scores { {render_labelled_value(score, "")} }</span>
            </p>
            {render_status(editor, &card.status)}
            {after_scores}
            for note in &card.notes {
                <p class="note">{render_terms(note)}</p>
            }
            for warning in &card.warnings {
                <p class="caution">{warning}</p>
            }
            <div class="tools">
                {buttons.clone()}
                for (curve_id, action) in card.copy_actions.clone() {
                    <button type="button" class="small" onclick={editor.action_callback(action)}>{format!("Use for {}", curve_id.lowercase_name())}</button>
                }
            </div>
        </div>
    }
}
