//! Report's derived quantities: their values, their editor, and the field that adds one.

use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::state::display::NumberPair;
use crate::state::document::{DerivedEdit, FormulaDiagnostic};
use crate::state::fit::cards::{
    DerivedCard, DerivedCell, DerivedInput, DerivedRow, parse_derived_label,
};
use crate::state::fit::{FitAction, FitAnalysis};
use crate::ui::browser::{focus_element, get_target_input};
use crate::ui::controls::{
    FormulaField, render_equation, render_formula_error, render_group_label, render_pair,
};
use crate::ui::editor::Editor;
use crate::ui::field::{TextField, create_entry_callback};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
}

pub enum Message {
    Input(String),
    Add,
    /// Opens or closes the editor of the definition at this index.
    ToggleEditor(usize),
    Remove(usize),
}

#[derive(Default)]
pub struct DerivedQuantities {
    draft: String,
    error: Option<FormulaDiagnostic>,
    edited_index: Option<usize>,
    input: NodeRef,
}

fn render_cell(cell: &DerivedCell) -> Html {
    html! {
        <p class="derived-value">
            if let Some((index, name)) = &cell.group { {render_group_label(*index, name)}{" "} }
            {match &cell.estimate {
                Ok(estimate) => html! {
                    <>
                        <b>{render_pair(NumberPair::from_estimate(&estimate.value, estimate.error.as_ref()))}</b>
                        if let Some(bounds) = estimate.format_interval() {
                            <span class="note">{" 95% confidence interval: "}<span translate="no">{bounds}</span></span>
                        }
                    </>
                },
                Err(reason) => html! { <span class="muted">{*reason}</span> },
            }}
        </p>
    }
}

fn render_title(row: &DerivedRow) -> Html {
    html! {
        <span>
            if !row.definition.name.is_empty() {
                <span translate={row.index.map(|_| "no")}>{format!("{} = ", row.definition.name)}</span>
            }
            if let Some(formula) = &row.formula {
                {render_equation(formula)}
            } else {
                <span class="equation" translate="no">{&row.definition.formula}</span>
            }
        </span>
    }
}

fn render_editor(
    context: &Context<DerivedQuantities>,
    input: &DerivedInput,
    row: &DerivedRow,
    index: usize,
) -> Html {
    let editor = &context.props().editor;
    let create_label_callback = |create_edit: fn(usize, String) -> DerivedEdit| {
        create_entry_callback(editor, move |text| {
            Ok(FitAction::EditDerived(create_edit(index, parse_derived_label(text)?)))
        })
    };
    let (target, parser, reader) = (editor.clone(), input.clone(), input.clone());
    let on_entry = Callback::from(move |text: String| {
        target.apply(parser.parse_formula(index, &text)?);
        Ok(())
    });
    let describe_reading = Callback::from(move |text: String| reader.describe_reading(&text));
    html! {
        <div class="derived-editor">
            <div class="field-row">
                <label class="labelled">
                    <span>{"Name"}</span>
                    <TextField name="Quantity name" value={row.definition.name.clone()} on_entry={create_label_callback(DerivedEdit::SetName)} />
                </label>
                if row.has_typed_unit {
                    <label class="labelled">
                        <span>{"Unit"}</span>
                        <TextField name="Quantity unit" value={row.definition.unit.clone()} on_entry={create_label_callback(DerivedEdit::SetUnit)} />
                    </label>
                }
            </div>
            <div class="labelled">
                <span>{"Formula"}</span>
                <FormulaField name="Quantity formula" value={row.definition.formula.clone()} placeholder="" {on_entry} {describe_reading} />
            </div>
            <button type="button" class="small" onclick={context.link().callback(move |_| Message::Remove(index))}>{"Remove"}</button>
        </div>
    }
}

impl DerivedQuantities {
    fn render_row(&self, context: &Context<Self>, input: &DerivedInput, row: &DerivedRow) -> Html {
        let edited_index = row.index.filter(|&index| self.edited_index == Some(index));
        let on_toggle = |index| context.link().callback(move |_| Message::ToggleEditor(index));
        let lacks_unit = row.has_typed_unit && row.definition.unit.is_empty();
        html! {
            <li>
                <div class="tools ends">
                    {render_title(row)}
                    if let Some(index) = row.index {
                        <button type="button" class="link" aria-expanded={edited_index.is_some().to_string()} onclick={on_toggle(index)}>
                            {match edited_index {
                                Some(_) => "Done",
                                None if lacks_unit => "Edit or add a unit",
                                None => "Edit",
                            }}
                        </button>
                    }
                </div>
                {for row.cells.iter().map(render_cell)}
                if let Some(message) = &row.error_message {
                    <p class="note">{message}</p>
                }
                if let Some(index) = edited_index {
                    {render_editor(context, input, row, index)}
                }
            </li>
        }
    }
}

impl Component for DerivedQuantities {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let Props { editor, analysis } = context.props();
        match message {
            Message::Input(text) => (self.draft, self.error) = (text, None),
            Message::Add if self.draft.trim().is_empty() => return false,
            Message::Add => {
                match DerivedCard::new(analysis).map(|card| card.input.parse_new(&self.draft)) {
                    Some(Ok(action)) => {
                        self.draft.clear();
                        editor.apply(action);
                    }
                    Some(Err(error)) => self.error = Some(error),
                    None => {}
                }
            }
            Message::ToggleEditor(index) => {
                self.edited_index = Some(index).filter(|&index| self.edited_index != Some(index));
            }
            Message::Remove(index) => {
                if self.edited_index.take() == Some(index) {
                    editor.apply(FitAction::EditDerived(DerivedEdit::Remove(index)));
                    focus_element(self.input.cast());
                }
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Some(DerivedCard { rows, input }) = DerivedCard::new(&context.props().analysis) else {
            return Html::default();
        };
        let link = context.link();
        let onkeydown = link.batch_callback(|event: KeyboardEvent| {
            (event.key() == "Enter").then_some(Message::Add)
        });
        html! {
            <div class="derived">
                <p class="subheading">{"Derived quantities"}</p>
                if !rows.is_empty() {
                    <ul>{for rows.iter().map(|row| self.render_row(context, &input, row))}</ul>
                }
                <div class="tools">
                    <input
                        ref={&self.input}
                        type="text"
                        class="formula-input"
                        autocomplete="off"
                        autocapitalize="off"
                        spellcheck="false"
                        aria-label="Derived formula"
                        aria-invalid={self.error.is_some().then_some("true")}
                        placeholder={input.format_placeholder()}
                        value={self.draft.clone()}
                        oninput={link.callback(|event: InputEvent| Message::Input(get_target_input(&event).value()))}
                        onchange={link.callback(|_| Message::Add)}
                        {onkeydown}
                    />
                    // Keeps the focus in the field, whose `change` would move this button before the click.
                    <button type="button" onmousedown={|event: MouseEvent| event.prevent_default()} onclick={link.callback(|_| Message::Add)}>{"Add"}</button>
                </div>
                if let Some(error) = &self.error {
                    {render_formula_error(error)}
                } else {
                    <p class="note">{input.format_hint()}</p>
                }
            </div>
        }
    }
}
