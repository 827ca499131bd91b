//! Predict: y from x, and x from y.

use yew::prelude::*;

use super::unknowns::render_unknowns;
use crate::core::numeric::{Axis, PerAxis, Shared};
use crate::state::display::NumberPair;
use crate::state::fit::FitAnalysis;
use crate::state::fit::cards::{PredictCard, PredictRow};
use crate::ui::controls::{render_group_label, render_pair, render_terms};
use crate::ui::editor::Editor;
use crate::ui::field::{TextField, create_entry_callback};
use crate::ui::fit::choice::render_choice_select;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
}

#[component]
pub fn PredictSection(Props { editor, analysis }: &Props) -> Html {
    let (card, groups) = (PredictCard::new(analysis), PredictCard::list_group_rows(analysis));
    html! {
        <div class="predict">
            if let Some(choice) = card.curve_select.clone() {
                <p class="whole">{render_choice_select(editor, "Predict with", "Predict with", &choice)}</p>
            }
            {render_prediction_row(editor, Axis::X, "Predict y at x", &card.rows.x)}
            {render_group_results(Axis::X, &card.rows.x, &groups)}
            {render_prediction_row(editor, Axis::Y, "Find x at y", &card.rows.y)}
            {render_group_results(Axis::Y, &card.rows.y, &groups)}
            if let Some(error) = card.error_message {
                <p class="whole note">{error}</p>
            }
            <div class="whole">{render_unknowns(analysis)}</div>
        </div>
    }
}

/// Renders every group's result for the input on `axis`. A list of inputs has its own table.
fn render_group_results(
    axis: Axis,
    row: &PredictRow,
    groups: &[(usize, String, PerAxis<PredictRow>)],
) -> Html {
    if groups.is_empty() || row.result.is_none() || row.is_list {
        return Html::default();
    }
    let render_group = |(index, name, rows): &(usize, String, PerAxis<PredictRow>)| {
        let row = &rows[axis];
        html! {
            <tr>
                <th scope="row" title={name.clone()}>{render_group_label(*index, name)}</th>
                <td class="estimate">
                    if let Some(answer) = &row.result {
                        {render_pair(NumberPair::from_estimate(answer, row.error.as_ref()))}
                    } else {
                        <span class="muted">{"no fit"}</span>
                    }
                </td>
                <td class="muted">
                    if let Some((_, bounds)) = row.intervals.first() {
                        {render_pair(NumberPair::from_interval(bounds))}
                    }
                    if row.is_extrapolated {
                        <div>{"outside its data"}</div>
                    }
                </td>
            </tr>
        }
    };
    let has_intervals = groups.iter().any(|(.., rows)| !rows[axis].intervals.is_empty());
    html! {
        <div class="whole group-table">
            <table class="by-row">
                <thead class="muted">
                    <tr>
                        <th scope="col">{"Group"}</th>
                        <th scope="col">{&row.output_name}</th>
                        <td>{has_intervals.then_some("95% prediction interval")}</td>
                    </tr>
                </thead>
                <tbody>{for groups.iter().map(render_group)}</tbody>
            </table>
        </div>
    }
}

fn render_prediction_row(
    editor: &Editor,
    axis: Axis,
    name: &'static str,
    row: &PredictRow,
) -> Html {
    let parser = row.clone();
    let on_entry = create_entry_callback(editor, move |text| parser.parse_input(axis, text));
    html! {
        <>
            <span class="muted asked">{&row.column.name}</span>
            <TextField {name} placeholder="one, or a list" value={row.input_text.clone()} {on_entry} />
            <span class="predicted">
                {if row.is_list { format!("{} → ", row.first_input()) } else { "→ ".into() }}
                if let Some(answer) = &row.result {
                    {render_pair(NumberPair::from_estimate(answer, row.error.as_ref()))}
                } else {
                    <span class="muted">{&row.output_name}</span>
                }
            </span>
            if !row.note.is_empty() {
                <div class="whole note">
                    for (label, bounds) in &row.intervals {
                        <p>{render_terms(&format!("95% {label}: "))}{render_pair(NumberPair::from_interval(bounds))}</p>
                    }
                    <p>{&row.note}</p>
                </div>
            }
        </>
    }
}
