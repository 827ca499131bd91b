//! The dialog that adds, edits or deletes a calculated column.

use yew::prelude::*;

use crate::core::formula::ColumnFormula;
use crate::core::numeric::{Axis, PerAxis};
use crate::state::document::{Dataset, DatasetEdit, NewColumn, format_formula_hint};
use crate::state::fit::FitAction;
use crate::state::fit::cards::ColumnForm;
use crate::ui::browser::{find_element, focus_element, get_target_input};
use crate::ui::controls::{Dialog, FormulaField, Select};
use crate::ui::editor::Editor;

const AXIS_OPTIONS: [(&str, Option<Axis>); 3] =
    [("as y", Some(Axis::Y)), ("as x", Some(Axis::X)), ("later", None)];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub dataset: Dataset,
    pub plotted: PerAxis<usize>,
    /// Whether to edit an existing column instead of adding one.
    pub is_editing: bool,
    pub on_close: Callback<()>,
}

pub enum Message {
    /// `None` while the formula has a parse error.
    Formula(Option<ColumnFormula>),
    Name(String),
    Unit(String),
    SelectAxis(usize),
    /// An index into `Dataset::calculated_columns`.
    SelectColumn(usize),
    Submit,
    Delete,
}

#[derive(Default)]
pub struct AddColumnDialog {
    form: NodeRef,
    /// The column being edited, as it is in the dataset.
    original: Option<ColumnForm>,
    error_message: Option<String>,
    formula: Option<ColumnFormula>,
    name: String,
    unit: String,
    /// The index into `AXIS_OPTIONS`, once the user has selected one.
    selected_axis_index: Option<usize>,
}

impl AddColumnDialog {
    fn load_form(&mut self, original: Option<ColumnForm>) {
        if let Some(form) = original.clone() {
            (self.formula, self.name, self.unit) = (Some(form.formula), form.name, form.unit);
        }
        self.original = original;
    }

    fn render_column_select(&self, context: &Context<Self>) -> Option<Html> {
        let (dataset, edited) = (&context.props().dataset, self.original.as_ref()?.column);
        let mut columns = dataset.calculated_columns.iter().map(|calculated| calculated.column);
        let options: Vec<String> =
            columns.clone().map(|column| dataset.table.columns[column].label()).collect();
        let selected = columns.position(|column| column == edited)?;
        let on_select = context.link().callback(Message::SelectColumn);
        Some(
            html! { <div class="tools"><Select name="Column" caption="Column" {options} {selected} {on_select} /></div> },
        )
    }

    fn build_column(&self) -> Option<NewColumn> {
        Some(NewColumn {
            name: self.name.clone(),
            unit: self.unit.clone(),
            formula: self.formula.clone()?,
        })
    }

    fn resolve_axis_index(&self, plotted: PerAxis<usize>) -> usize {
        let axis = self.build_column().map(|column| column.infer_axis(plotted));
        let default_index =
            AXIS_OPTIONS.iter().position(|(_, option_axis)| axis.is_some() && *option_axis == axis);
        self.selected_axis_index.or(default_index).unwrap_or(0)
    }
}

impl Component for AddColumnDialog {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (props, mut dialog) = (context.props(), Self::default());
        dialog.load_form(
            ColumnForm::find_default(&props.dataset, props.plotted).filter(|_| props.is_editing),
        );
        dialog
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        let edited = self.original.as_ref().map(|form| form.column);
        self.error_message = None;
        match (message, self.build_column()) {
            (Message::Formula(formula), _) => self.formula = formula,
            (Message::Name(name), _) => self.name = name,
            (Message::Unit(unit), _) => self.unit = unit,
            (Message::SelectAxis(index), _) => self.selected_axis_index = Some(index),
            (Message::SelectColumn(index), _) => {
                let calculated = props.dataset.calculated_columns.get(index);
                self.load_form(
                    calculated
                        .and_then(|calculated| ColumnForm::new(&props.dataset, calculated.column)),
                );
            }
            (Message::Submit, Some(new)) => {
                self.error_message = edited
                    .and_then(|column| props.dataset.check_formula_inputs(column, &new.formula));
                if self.error_message.is_none() {
                    let axis = AXIS_OPTIONS[self.resolve_axis_index(props.plotted)].1;
                    match edited {
                        Some(column) => props.editor.apply(DatasetEdit::ReplaceColumn(column, new)),
                        None => props.editor.apply(FitAction::AddColumn(new, axis)),
                    }
                    props.on_close.emit(());
                }
            }
            (Message::Submit, None) => focus_element(find_element(&self.form, "input")),
            (Message::Delete, _) => {
                self.error_message =
                    edited.and_then(|column| props.dataset.check_column_deletion(column));
                if let (Some(column), None) = (edited, &self.error_message) {
                    props.editor.apply(FitAction::DeleteColumn(column));
                    props.on_close.emit(());
                }
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        let (table, plotted, on_formula) =
            (props.dataset.table.clone(), props.plotted, link.callback(Message::Formula));
        let on_entry = Callback::from(move |text: String| {
            let formula = NewColumn::parse_formula(&text, &table, plotted);
            on_formula.emit(formula.clone().ok());
            formula.map(drop)
        });
        let table = props.dataset.table.clone();
        let describe_reading =
            Callback::from(move |text: String| NewColumn::describe_reading(&text, &table, plotted));
        let parsed = self.build_column().map(|column| column.typeset_formula(&props.dataset.table));
        let input_callback = |message: fn(String) -> Message| {
            link.callback(move |event: InputEvent| message(get_target_input(&event).value()))
        };
        let onsubmit = link.callback(|event: SubmitEvent| {
            event.prevent_default();
            Message::Submit
        });
        let derived_unit =
            self.formula.as_ref().map(|formula| props.dataset.format_derived_unit(formula));
        let title = if props.is_editing { "Edit a column" } else { "Add a column" };
        let (key, value) =
            self.original.clone().map(|form| (form.column, form.formula_text)).unwrap_or_default();
        html! {
            <Dialog {title} class="narrow" on_close={&props.on_close}>
                if let Some(reason) = props.dataset.check_column_limit().filter(|_| !props.is_editing) {
                    <p class="refusal" role="alert">{reason}</p>
                } else {
                    <form ref={&self.form} class="stack" {onsubmit}>
                        {self.render_column_select(context).unwrap_or_default()}
                        <div class="labelled">
                            <span>{"Formula"}</span>
                            <FormulaField {key} name="Column formula" {value} placeholder="y^2" {on_entry} {describe_reading} />
                        </div>
                        <p class="muted">{format_formula_hint(&props.dataset.table)}</p>
                        <div class="field-row">
                            <label class="labelled">
                                <span>{"Name"}</span>
                                <input type="text" value={self.name.clone()} placeholder={parsed.map(|text| text.to_string())} oninput={input_callback(Message::Name)} />
                            </label>
                            <label class="labelled"><span>{"Unit"}</span><input type="text" autocapitalize="off" value={self.unit.clone()} placeholder={derived_unit} oninput={input_callback(Message::Unit)} /></label>
                        </div>
                        if let Some(message) = &self.error_message {
                            <p class="refusal" role="alert">{message}</p>
                        }
                        <div class="tools ends">
                            if props.is_editing {
                                <button type="button" onclick={link.callback(|_| Message::Delete)}>{"Delete column"}</button>
                            } else {
                                <Select
                                    name="Plot it"
                                    caption="Plot it"
                                    options={Vec::from(AXIS_OPTIONS.map(|(name, _)| name.to_owned()))}
                                    selected={self.resolve_axis_index(props.plotted)}
                                    on_select={link.callback(Message::SelectAxis)}
                                />
                            }
                            <button type="submit" class="primary">{if props.is_editing { "Save" } else { "Add" }}</button>
                        </div>
                    </form>
                }
            </Dialog>
        }
    }
}
