//! The dialog that shows how a file was read, and lets the user change that.

use std::rc::Rc;

use yew::prelude::*;

use super::file_grid::FileGrid;
use crate::core::data::Table;
use crate::core::numeric::Shared;
use crate::import::{
    CellRange, ImportOverrides, ImportReport, OverrideChange, Separator, SourceFormat,
};
use crate::state::session::{ENCODINGS, format_table_size};
use crate::ui::browser::get_target_input;
use crate::ui::controls::{Dialog, Select};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: AttrValue,
    /// The table that is in use. `None` if it is not from the file that is shown.
    pub table: Option<Shared<Table>>,
    /// The latest import's report and overrides. `None` if the file is no longer available.
    pub import: Option<(Rc<ImportReport>, ImportOverrides)>,
    /// The error message, if the latest import produced no table.
    pub error: Option<AttrValue>,
    pub is_busy: bool,
    pub on_override: Callback<OverrideChange>,
    pub on_close: Callback<()>,
}

#[component]
pub fn ImportDialog(props: &Props) -> Html {
    let (table, on_override) = (&props.table, &props.on_override);
    let notes =
        table.iter().flat_map(|table| &table.notes).map(|note| html! { <li>{&note.text}</li> });
    let lines = table.iter().flat_map(|table| &table.ignored_lines);
    let lines = lines
        .map(|(line, text)| html! { <li>{format!("Line {line} was passed over: “{text}”")}</li> });
    let status = match table {
        _ if props.is_busy => "reading…".to_owned(),
        Some(table) => format_table_size(table),
        None => "not opened yet. Select the table’s cells.".to_owned(),
    };
    html! {
        <Dialog title="How it was read" class="how-read" on_close={&props.on_close}>
            <p role="status">
                <b>{&props.title}</b>{": "}
                {status}
            </p>
            if let Some(error) = &props.error {
                <p role="alert" class="problem">{error}{" The table in use is unchanged."}</p>
            }
            if let Some((report, overrides)) = &props.import {
                <div class="tools">{render_source_controls(report, on_override)}{render_row_controls(report, on_override)}{render_range_controls(report, on_override)}</div>
                <FileGrid report={report.clone()} {on_override} />
                <div class="tools">
                    {render_checkbox("Swap rows and columns", report.is_transposed, on_override.reform(OverrideChange::Transposed))}
                    if let Some(range) = report.range.as_ref().filter(|_| report.has_row_variables) {
                        {render_name_column_checkbox(report, range.columns.start, on_override)}
                    }
                    if report.has_sentinels || overrides.keeps_sentinels {
                        {render_checkbox("Codes such as −999 are numbers", overrides.keeps_sentinels, on_override.reform(OverrideChange::KeepSentinels))}
                    }
                </div>
                <ul>{for notes}</ul>
            } else {
                <ul tabindex="0">{for notes}{for lines}</ul>
            }
            <footer>
                <p class="muted">
                    if props.import.is_some() {
                        {"Your columns, edits and added predictions follow their cells. Undo takes a change back."}
                    } else {
                        {"The file itself is not kept. Open it again to see its cells and change how they are read."}
                    }
                </p>
                <button type="button" class="primary" onclick={props.on_close.reform(|_| ())}>{"Done"}</button>
            </footer>
        </Dialog>
    }
}

fn render_source_controls(report: &ImportReport, on_override: &Callback<OverrideChange>) -> Html {
    let format_controls = match &report.source_format {
        SourceFormat::Workbook { sheets, .. } if sheets.len() < 2 => Html::default(),
        SourceFormat::Workbook { sheets, sheet } => html! {
            <Select caption="Sheet" name="Sheet" options={sheets.clone()} selected={*sheet} on_select={on_override.reform(OverrideChange::Sheet)} />
        },
        SourceFormat::Text { encoding, separator } => {
            let separators: Vec<String> =
                Separator::ALL.map(|separator| separator.name().to_owned()).into();
            let on_separator =
                on_override.reform(|index: usize| OverrideChange::Separator(Separator::ALL[index]));
            let mut labels = ENCODINGS.map(|(_, label)| label.to_owned()).to_vec();
            let selected = ENCODINGS.iter().position(|(name, _)| name == encoding);
            labels.extend(selected.is_none().then(|| encoding.clone()));
            let detected = encoding.clone();
            let on_encoding = on_override.reform(move |index: usize| {
                OverrideChange::Encoding(
                    ENCODINGS.get(index).map_or(&*detected, |(name, _)| name).into(),
                )
            });
            html! {
                <>
                    <Select caption="Separator" name="Separator" options={separators} selected={*separator as usize} on_select={on_separator} />
                    <Select caption="Encoding" name="Encoding" options={labels} selected={selected.unwrap_or(ENCODINGS.len())} on_select={on_encoding} />
                </>
            }
        }
    };
    html! {
        <>
            {format_controls}
            if report.tables.len() > 1 {
                <Select caption="Table" name="Table" options={report.tables.clone()} selected={report.table} on_select={on_override.reform(OverrideChange::Table)} />
            }
        </>
    }
}

fn render_row_controls(report: &ImportReport, on_override: &Callback<OverrideChange>) -> Html {
    let field = |name: &'static str,
                 row: Option<usize>,
                 make_override: fn(Option<usize>) -> Option<OverrideChange>| {
        let (value, on_override) =
            (row.map(|row| (row + 1).to_string()).unwrap_or_default(), on_override.clone());
        let previous = value.clone();
        let onchange = move |event: Event| {
            let input = get_target_input(&event);
            let row = input.value().parse::<usize>().ok().and_then(|row| row.checked_sub(1));
            match make_override(row).filter(|_| input.check_validity()) {
                Some(change) => on_override.emit(change),
                None => input.set_value(&previous),
            }
        };
        html! {
            <label class="captioned">
                <span class="muted">{name}</span>
                <input type="number" min="1" max={report.row_count.to_string()} placeholder="none" value={value} {onchange} />
            </label>
        }
    };
    html! {
        if !report.has_row_variables {
            <div class="tools">
                {field("Header row", report.header, |row| Some(OverrideChange::Header(row)))}
                if report.range.is_none() {
                    {field("First row", Some(report.first_row), |row| row.map(OverrideChange::FirstRow))}
                    {field("Last row", Some(report.last_row), |row| row.map(OverrideChange::LastRow))}
                }
            </div>
        }
    }
}

fn render_range_controls(report: &ImportReport, on_override: &Callback<OverrideChange>) -> Html {
    let on_range = on_override.reform(OverrideChange::Range);
    let on_clear = on_range.reform(|_: MouseEvent| None);
    let onchange = move |event: Event| {
        let input = get_target_input(&event);
        let (text, range) = (input.value(), CellRange::parse(&input.value()));
        if range.is_some() || text.trim().is_empty() {
            on_range.emit(range);
        } else {
            input.set_custom_validity("Give two opposite corners, such as B3:F20.");
            input.report_validity();
        }
    };
    let oninput = |event: InputEvent| get_target_input(&event).set_custom_validity("");
    let value = report.range.as_ref().map(CellRange::to_string).unwrap_or_default();
    html! {
        <>
            <label class="captioned">
                <span class="muted">{"Cells"}</span>
                <input type="text" size="11" placeholder="e.g. B3:F20" autocomplete="off" spellcheck="false" {value} {onchange} {oninput} />
            </label>
            if report.range.is_some() {
                <button type="button" onclick={on_clear}>{"Clear selection"}</button>
            }
        </>
    }
}

fn render_name_column_checkbox(
    report: &ImportReport,
    first_column: usize,
    on_override: &Callback<OverrideChange>,
) -> Html {
    let on_change = on_override
        .reform(move |is_on: bool| OverrideChange::Header(is_on.then_some(first_column)));
    render_checkbox("The first column holds names", report.header.is_some(), on_change)
}

fn render_checkbox(label: &'static str, is_on: bool, on_change: Callback<bool>) -> Html {
    html! {
        <label class="check">
            <input type="checkbox" checked={is_on} onchange={on_change.reform(move |_| !is_on)} />
            {label}
        </label>
    }
}
