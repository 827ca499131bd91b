//! Renders the table's header, rows and totals.

use std::ops::Range;

use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::cells::{TableCell, TableHeading};
use super::props::Props;
use crate::core::text::format_count;
use crate::state::document::{DatasetEdit, PointId};
use crate::state::table::{
    ColumnFormat, ComputedCell, TableLayout, can_offer_deletion, describe_exclusion_reason,
    get_unparsed_text,
};
use crate::ui::browser::focus_element;
use crate::ui::editor::Editor;

/// Renders the table, with only `visible_rows` in its body.
pub fn render_table(props: &Props, layout: &TableLayout, visible_rows: Range<usize>) -> Html {
    let existing = visible_rows.clone().filter(|&row| row < props.dataset.table.row_count());
    let computed: Vec<Vec<ComputedCell>> = existing.map(|row| props.cells.emit(row)).collect();
    let data_format = |index: usize| {
        ColumnFormat::from_data(&props.dataset.table.columns[index], visible_rows.clone())
    };
    let computed_format = |column: usize| {
        ColumnFormat::from_computed(computed.iter().filter_map(|row| row.get(column)))
            .with_separator_from(&props.dataset.table)
    };
    let data_formats: Vec<ColumnFormat> = layout.iter_columns().map(data_format).collect();
    let computed_formats: Vec<ColumnFormat> =
        (0..props.headers.len()).map(computed_format).collect();
    let rows = visible_rows.clone().map(|index| {
        let row_cells = computed.get(index - visible_rows.start);
        let cell = |(column, &format)| {
            render_computed_cell(
                row_cells.and_then(|cells: &Vec<ComputedCell>| cells.get(column)),
                format,
            )
        };
        render_row(
            props,
            layout,
            index,
            &data_formats,
            computed_formats.iter().enumerate().map(cell).collect(),
        )
    });
    let totals = props.footer.iter().map(|(heading, values)| {
        let cell =
            |(value, format): (&String, &ColumnFormat)| html! { <td>{format.pad_decimals(value)}</td> };
        html! {
            <tr>
                <th scope="row" colspan={(1 + layout.iter_columns().count()).to_string()}>{heading}</th>
                {for values.iter().zip(&computed_formats).map(cell)}
                if !props.is_locked { <td /> }
            </tr>
        }
    });
    html! {
        <table aria-label={props.name} aria-rowcount={(props.row_count() + 1 + props.footer.len()).to_string()}>
            <thead>{render_header(props, layout)}</thead>
            <tbody>{for rows}</tbody>
            <tfoot>{for totals}</tfoot>
        </table>
    }
}

fn render_computed_cell(cell: Option<&ComputedCell>, format: ColumnFormat) -> Html {
    match cell {
        Some(&(ComputedCell::Number(value) | ComputedCell::Prediction { value, .. })) => {
            html! { <td>{format.format_for_display(value)}</td> }
        }
        Some(&ComputedCell::Unscored(value)) => {
            html! { <td class="unscored">{format.format_for_display(value)}</td> }
        }
        Some(ComputedCell::Text(text)) if text.ends_with('%') => {
            html! { <td class="muted">{format.localise(text.clone())}</td> }
        }
        Some(ComputedCell::Text(text)) => html! { <td class="muted">{text}</td> },
        None => html! { <td /> },
    }
}

fn render_row(
    props: &Props,
    layout: &TableLayout,
    row: usize,
    formats: &[ColumnFormat],
    computed: Vec<Html>,
) -> Html {
    let (editor, table) = (&props.editor, &props.dataset.table);
    let (exists, is_excluded) = (row < table.row_count(), table.is_excluded(row));
    let name = match layout.heading_column.map_or("", |column| table.columns[column].get_label(row))
    {
        _ if !exists => "New".into(),
        "" => format_count(row + 1),
        // Messages name rows by number, so it is shown unless the name already ends in it.
        name if name.ends_with(&format!(" {}", row + 1)) => name.into(),
        name => format!("{} {name}", format_count(row + 1)),
    };
    let data = layout.iter_columns().zip(formats).enumerate().map(|(field, (index, format))| {
        let column = &table.columns[index];
        let value = format.format_cell(column, row);
        let class = column.is_categorical().then_some("text");
        if props.is_locked || field >= layout.editable.len() {
            return html! { <td {class}>{value}</td> };
        }
        let unparsed_text = get_unparsed_text(column, row).map(|text| AttrValue::from(text.to_owned()));
        html! {
            <td {class} data-field={field.to_string()}>
                <TableCell {editor} column={index} {row} name={format!("{}, row {}", column.name, row + 1)} {value} {unparsed_text} />
            </td>
        }
    });
    let class = classes!(
        (props.interaction.active_point() == Some(PointId::Row(row))).then_some("lit"),
        (is_excluded || props.filtered_rows.contains(row)).then_some("left-out"),
        (!exists).then_some("new"),
    );
    html! {
        <tr key={row} {class} data-row={row.to_string()} aria-rowindex={(row + 2).to_string()}>
            <th scope="row">
                <div>
                    <span class="name">{name}</span>
                    if let Some(reason) = table.find_exclusion_reason(row).filter(|_| is_excluded) {
                        <span class="cause" title={format!("Left out: {}.", describe_exclusion_reason(reason))}>{reason.id()}</span>
                    }
                </div>
            </th>
            // Separate lists, or adding or removing a column would remount the cell being edited.
            {data.collect::<Html>()}
            {Html::from_iter(computed)}
            if !props.is_locked {
                <td class="row-tools">if exists { <RowControls {editor} {row} {is_excluded} /> }</td>
            }
        </tr>
    }
}

fn render_header(props: &Props, layout: &TableLayout) -> Html {
    let Props { editor, dataset, .. } = props;
    let table = &dataset.table;
    let title = layout.heading_column.map_or("Row", |column| &table.columns[column].name);
    let data = layout.iter_columns().enumerate().map(|(field, column)| {
        let label = table.columns[column].label();
        let calculation = dataset.find_calculated_column(column);
        let title = calculation.map(|calculated| format!("Calculated as {}", calculated.typeset_formula(table)));
        let class = classes!("given", table.columns[column].is_categorical().then_some("text"));
        if props.is_locked || layout.preset_columns.contains(&column) {
            return html! { <th {class} {title}><span class="heading">{label}</span></th> };
        }
        let (position, has_delete_button) = (field + 1, can_offer_deletion(dataset, column));
        html! {
            <th class={classes!(class, calculation.map(|_| "calculated"))} {title} data-field={calculation.is_none().then(|| field.to_string())}>
                <TableHeading {editor} {column} {position} {label} {has_delete_button} />
            </th>
        }
    });
    html! {
        <tr>
            <th><span class="name">{title}</span></th>
            {data.collect::<Html>()}
            {props.headers.iter().map(|(heading, class)| html! { <th class={*class}>{heading}</th> }).collect::<Html>()}
            if !props.is_locked { <th class="row-tools">{"Use"}</th> }
        </tr>
    }
}

#[derive(PartialEq, Properties)]
struct RowControlsProps {
    editor: Editor,
    row: usize,
    is_excluded: bool,
}

#[component]
fn RowControls(props: &RowControlsProps) -> Html {
    let (editor, row) = (props.editor.clone(), props.row);
    let toggle = editor.action_callback(DatasetEdit::ToggleExcluded(row));
    let delete = move |event: MouseEvent| {
        // The last row's button is about to be removed, which would drop the keyboard focus.
        if row + 1 == editor.document().dataset.table.row_count() {
            let rows = event.target_unchecked_into::<Element>().closest(".rows");
            focus_element(rows.ok().flatten().map(JsCast::unchecked_into));
        }
        editor.apply(DatasetEdit::DeleteRow(row));
    };
    html! {
        <span>
            <label class="check">
                <input type="checkbox" aria-label={format!("Use row {}", row + 1)} checked={!props.is_excluded} onchange={toggle} />
            </label>
            <button type="button" class="icon" data-once="" aria-label={format!("Delete row {}", row + 1)} onclick={delete}>{"×"}</button>
        </span>
    }
}
