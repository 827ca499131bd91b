//! The controls for one column's kind and unit, in the grid of "How it was read".

use yew::prelude::*;

use crate::import::{ColumnKind, ColumnReport, OverrideChange};
use crate::ui::browser::get_target_input;
use crate::ui::controls::Select;

/// `name` completes the accessible names, such as "column B".
pub fn render_column_controls(
    (column, name): (usize, &str),
    column_report: &ColumnReport,
    on_override: &Callback<OverrideChange>,
) -> Html {
    let options = column_report.unit_options.clone();
    let kinds: Vec<String> = ColumnKind::ALL.map(|kind| kind.name().to_owned()).into();
    let on_kind =
        on_override.reform(move |kind: usize| OverrideChange::Kind(column, ColumnKind::ALL[kind]));
    let unit_name = format!("Unit of {name}");
    let unit = match options.iter().position(|option| *option == column_report.unit) {
        _ if column_report.kind.is_text() || column_report.kind == ColumnKind::Unused => {
            Html::default()
        }
        Some(selected) => {
            let labels = options.clone();
            let on_unit = on_override
                .reform(move |unit: usize| OverrideChange::Unit(column, options[unit].clone()));
            html! { <Select name={unit_name} options={labels} {selected} on_select={on_unit} /> }
        }
        None => {
            let onchange = on_override.reform(move |event: Event| {
                OverrideChange::Unit(column, get_target_input(&event).value())
            });
            html! { <input type="text" aria-label={unit_name} placeholder="Unit" maxlength="40" size="6" value={column_report.unit.clone()} {onchange} /> }
        }
    };
    html! {
        <>
            <Select name={format!("Kind of {name}")} options={kinds} selected={column_report.kind as usize} on_select={on_kind} />
            {unit}
        </>
    }
}
