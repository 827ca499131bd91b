//! The best fit's parameters by group, and the F test.

use yew::prelude::*;

use super::estimate::render_estimate;
use crate::state::fit::cards::{GroupHeading, GroupTable, GroupTest, GroupedParameter};
use crate::ui::controls::{render_group_label, render_value};
use crate::ui::editor::Editor;

fn render_group_heading(group: &GroupHeading, scope: &'static str) -> Html {
    html! { <th {scope} class="group-name" title={group.name.clone()}>{render_group_label(group.index, &group.label)}</th> }
}

fn render_parameter_heading(parameter: &GroupedParameter, scope: &'static str) -> Html {
    html! {
        <th {scope}>
            {&parameter.cells[0].value.label}
            if !parameter.unit.is_empty() {
                <span class="unit" translate="no">{format!(" {}", parameter.unit)}</span>
            }
        </th>
    }
}

fn render_share_cell(editor: &Editor, parameter: &GroupedParameter) -> Html {
    let onchange = parameter.toggle_action.clone().map(|action| editor.action_callback(action));
    let name = format!("Share {}", parameter.cells[0].name);
    html! {
        <td class="share">
            <label><input type="checkbox" aria-label={name} checked={parameter.is_shared} disabled={onchange.is_none()} {onchange} /></label>
        </td>
    }
}

/// Renders the estimate of the group at `position`. A single estimate spans all groups.
fn render_cell(table: &GroupTable, parameter: &GroupedParameter, position: usize) -> Option<Html> {
    let cell = parameter.cells.get(position)?;
    let span = (parameter.cells.len() < table.groups.len()).then(|| table.groups.len().to_string());
    let class = span.as_ref().map(|_| "common");
    let (colspan, rowspan) = if table.has_group_columns() { (span, None) } else { (None, span) };
    Some(html! { <td {class} {colspan} {rowspan}>{render_estimate(cell)}</td> })
}

fn render_group_columns(editor: &Editor, table: &GroupTable) -> Html {
    html! {
        <table class="by-column">
            <thead>
                <tr>
                    <td />
                    for group in &table.groups { {render_group_heading(group, "col")} }
                    <th scope="col" class="share">{"Shared"}</th>
                </tr>
            </thead>
            <tbody>
                for parameter in &table.parameters {
                    <tr>
                        {render_parameter_heading(parameter, "row")}
                        <>for position in 0..table.groups.len() { {render_cell(table, parameter, position)} }</>
                        {render_share_cell(editor, parameter)}
                    </tr>
                }
                <tr class="muted">
                    <th scope="row">{"Points"}</th>
                    for group in &table.groups { <td>{&group.point_count}</td> }
                    <td />
                </tr>
            </tbody>
        </table>
    }
}

fn render_group_rows(editor: &Editor, table: &GroupTable) -> Html {
    html! {
        <table class="by-row">
            <thead>
                <tr>
                    <td />
                    for parameter in &table.parameters { {render_parameter_heading(parameter, "col")} }
                    <th scope="col" class="muted">{"Points"}</th>
                </tr>
            </thead>
            <tbody>
                for (position, group) in table.groups.iter().enumerate() {
                    <tr>
                        {render_group_heading(group, "row")}
                        for parameter in &table.parameters { {render_cell(table, parameter, position)} }
                        <td class="muted">{&group.point_count}</td>
                    </tr>
                }
            </tbody>
            <tfoot>
                <tr>
                    <th scope="row" class="share">{"Shared"}</th>
                    for parameter in &table.parameters { {render_share_cell(editor, parameter)} }
                    <td />
                </tr>
            </tfoot>
        </table>
    }
}

pub fn render_group_table(editor: &Editor, table: &GroupTable) -> Html {
    html! {
        <div class="group-table" role="region" aria-label="Parameters by group" tabindex="0">
            if table.has_group_columns() {
                {render_group_columns(editor, table)}
            } else {
                {render_group_rows(editor, table)}
            }
        </div>
    }
}

pub fn render_group_test(test: &GroupTest) -> Html {
    html! {
        <div class="group-test">
            <p><b>{&test.conclusion}</b></p>
            if let Some([f, p]) = &test.statistics {
                <p class="note">
                    <span translate="no">{format!("{} ", f.label)}</span>{render_value(f)}
                    <span translate="no">{format!(", {} ", p.label)}</span>{render_value(p)}
                    {format!(" ({}).", GroupTest::METHOD)}
                </p>
            }
        </div>
    }
}
