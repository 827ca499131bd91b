//! The controls above the plot.

use mse_deferred::deferred;
use yew::prelude::*;

use super::add_column::AddColumnDialog;
use super::choice::{render_choice_select, render_toggle};
use super::filter::FilterSummary;
use super::model_formula::ModelFormulaField;
use super::score_lines::ScoreLinesButton;
use crate::core::numeric::Shared;
use crate::state::document::{DisplayToggle, DocumentId};
use crate::state::fit::FitAction;
use crate::state::fit::cards::{ColumnSelects, Toolbar};
use crate::ui::browser::reveal_in_column;
use crate::ui::controls::{Menu, render_checkbox, render_equation};
use crate::ui::data::{DataPicker, RowCount};
use crate::ui::editor::Editor;
use crate::ui::field::{TextField, create_entry_callback};
use crate::ui::lazy::lazy;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub toolbar: Shared<Toolbar>,
    #[prop_or_default]
    pub document_id: DocumentId,
    /// Rendered after the column selects.
    #[prop_or_default]
    pub children: Html,
    /// Whether the filter panel is open. `None` hides its button.
    #[prop_or_default]
    pub is_filter_open: Option<UseStateHandle<bool>>,
}

fn render_filter_button(is_open: Option<&UseStateHandle<bool>>) -> Option<Html> {
    let (was_open, setter) = (**is_open?, is_open?.setter());
    let onclick = move |_| {
        setter.set(!was_open);
        if !was_open {
            reveal_in_column(".filter-panel");
        }
    };
    Some(html! {
        <button type="button" aria-expanded={was_open.to_string()} class="filter-button" {onclick}>{"Filter rows"}</button>
    })
}

#[component]
pub fn ToolbarRows(
    Props { editor, toolbar, document_id, is_filter_open, children }: &Props,
) -> Html {
    html! {
        <div class="toolbar">
            if toolbar.can_change_data {
                <DataSourceControls {editor} toolbar={toolbar.clone()} is_filter_open={is_filter_open.clone().filter(|_| toolbar.columns.is_none())} document_id={document_id.clone()} />
            }
            if let Some(choice) = toolbar.model.clone() {
                <div class="tools model">{render_choice_select(editor, "Model", "Model", &choice)}</div>
            }
            if toolbar.has_toggles {
                <div class="tools switches">
                    {render_toggle(editor, "Squares", DisplayToggle::Squares, toolbar.shows_squares)}
                    if let Some(is_on) = toolbar.best_fit {
                        {render_toggle(editor, "Best fit", DisplayToggle::BestFit, is_on)}
                    }
                    <div class="log-scale">
                        {render_checkbox("Log scale", toolbar.log_scale, editor.map_callback(FitAction::SetLogScale))}
                        <Menu name="Log axes" class="log-axes" is_compact=true>
                            {render_toggle(editor, "Log x axis", DisplayToggle::LogX, toolbar.log_axes.x)}
                            {render_toggle(editor, "Log y axis", DisplayToggle::LogY, toolbar.log_axes.y)}
                        </Menu>
                    </div>
                </div>
            }
            if let Some(choices) = &toolbar.columns {
                <div class="columns">
                    {render_column_selects(editor, choices, children, render_filter_button(is_filter_open.as_ref()))}
                    {render_point_count(editor, toolbar)}
                </div>
            }
            if let Some(parsed) = toolbar.equation.clone() {
                <div class="tools model-form">
                    if let Some(choice) = toolbar.degree.clone() {
                        {render_choice_select(editor, "Degree", "Degree", &choice)}
                    }
                    if let Some(input) = toolbar.formula.clone() {
                        {lazy!(tools: <ModelFormulaField {editor} {input} />)}
                    } else {
                        <p class="understood">{render_equation(&parsed)}</p>
                    }
                </div>
            }
            if let Some((reason, exclude_action)) = toolbar.domain_error.clone() {
                <div class="refusal">
                    <p role="alert">{reason}</p>
                    if toolbar.can_change_data {
                        <button type="button" onclick={editor.action_callback(exclude_action)}>{"Leave them out"}</button>
                    }
                </div>
            }
        </div>
    }
}

#[component]
fn DataSourceControls(Props { editor, toolbar, document_id, is_filter_open, .. }: &Props) -> Html {
    // `Some(is_editing)` while the column dialog is open.
    let dialog = use_state(|| None);
    let set_dialog = |state: Option<bool>| {
        let setter = dialog.setter();
        Callback::from(move |()| setter.set(state))
    };
    let on_close = set_dialog(None);
    html! {
        <div class="tools source">
            <DataPicker document_id={document_id.clone()} dataset={toolbar.dataset.clone()}>
                <button type="button" onclick={set_dialog(Some(false)).reform(|_| ())}>{"Add a column"}</button>
                if !toolbar.dataset.calculated_columns.is_empty() {
                    <button type="button" onclick={set_dialog(Some(true)).reform(|_| ())}>{"Edit a column"}</button>
                }
                if let Some(action) = toolbar.add_uncertainty.clone() {
                    <button type="button" onclick={editor.action_callback(action)}>{"Add error bars"}</button>
                }
                {render_filter_button(is_filter_open.as_ref()).unwrap_or_default()}
                <button type="button" onclick={editor.action_callback(FitAction::SwapColumns)}>{"Swap x and y"}</button>
                {lazy!(tools: <ScoreLinesButton {editor} />)}
            </DataPicker>
            if let Some(is_editing) = *dialog {
                {lazy!(tools: <AddColumnDialog {editor} dataset={toolbar.dataset.clone()} plotted={toolbar.count.columns} {is_editing} {on_close} />)}
            }
        </div>
    }
}

#[deferred]
fn render_column_selects(
    editor: &Editor,
    choices: &ColumnSelects,
    children: &Html,
    filter_button: Option<Html>,
) -> Html {
    let uncertainty_field = choices.uncertainty_field.clone().map(|field| {
        let parser = field.clone();
        let on_entry = create_entry_callback(editor, move |text| parser.parse_input(text));
        html! {
            <>
                <TextField name="Uncertainty" value={field.text} placeholder={field.placeholder} {on_entry} />
                if let Some(caption) = field.caption {
                    <span class="muted">{caption}</span>
                }
            </>
        }
    });
    html! {
        <div class="tools">
            {render_choice_select(editor, "y column", "", &choices.columns.y)}
            <span class="uncertainty">
                {render_choice_select(editor, "Uncertainty column", "±", &choices.uncertainty)}
                {uncertainty_field}
            </span>
            {render_choice_select(editor, "x column", "against", &choices.columns.x)}
            {children.clone()}
            {filter_button}
        </div>
    }
}

pub fn render_point_count(editor: &Editor, toolbar: &Toolbar) -> Html {
    let count = &toolbar.count;
    html! {
        <RowCount
            {editor}
            table={toolbar.dataset.table.clone()}
            columns={Vec::from_iter(count.columns)}
            used_count={count.used}
            test_count={count.held_out}
            groups={count.groups.clone()}
            noun="point"
            filtered_rows={count.filtered_rows.clone()}
            is_locked={!toolbar.can_change_data}
        >
            if !count.filter.is_empty() {
                {lazy!(tools: <FilterSummary {editor} table={toolbar.dataset.table.clone()} filter={count.filter.clone()} filtered_count={count.filtered_rows.count} is_locked={!toolbar.can_change_data} />)}
            }
        </RowCount>
    }
}
