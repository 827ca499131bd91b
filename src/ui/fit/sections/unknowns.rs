//! Predict's tables of unknowns.

use yew::prelude::*;

use crate::state::display::NumberPair;
use crate::state::fit::FitAnalysis;
use crate::state::fit::cards::{UnknownRow, UnknownTable, UnknownsCard};
use crate::ui::controls::{render_group_label, render_pair};

fn render_row(row: &UnknownRow, has_names: bool) -> Html {
    html! {
        <tr>
            if has_names {
                <th scope="row">
                    <span translate="no">{format!("{} ", row.name)}</span>
                    if let Some((index, name)) = &row.group { {render_group_label(*index, name)} }
                </th>
            }
            <td translate="no">{&row.known_text}</td>
            <td>
                if let Some(estimate) = &row.estimate {
                    {render_pair(NumberPair::from_estimate(&estimate.value, estimate.error.as_ref()))}
                }
                if !row.caveat.is_empty() { <p class="note">{row.caveat}</p> }
            </td>
        </tr>
    }
}

fn render_table(table: &UnknownTable) -> Html {
    let has_names = table.rows.iter().any(|row| !row.name.is_empty() || row.group.is_some());
    html! {
        <table class="result-table">
            <thead>
                <tr>
                    if has_names { <th scope="col">{"Unknown"}</th> }
                    <th scope="col">{&table.known_title}</th>
                    <th scope="col">{&table.output_title}</th>
                </tr>
            </thead>
            <tbody>{for table.rows.iter().map(|row| render_row(row, has_names))}</tbody>
        </table>
    }
}

pub(super) fn render_unknowns(analysis: &FitAnalysis) -> Html {
    let UnknownsCard { tables, note, .. } = UnknownsCard::new(analysis);
    html! {
        if !tables.is_empty() {
            <div class="unknowns" role="group" aria-label="Unknowns" tabindex="0">
                {for tables.iter().map(render_table)}
            </div>
            <p class="note">{note}</p>
        }
    }
}
