//! The "Filter rows" panel, and the filter's entry in the row count.

use std::rc::Rc;

use yew::prelude::*;

use crate::core::data::{Column, Table};
use crate::core::numeric::{Axis, Interval, PerAxis, Shared};
use crate::core::text::{format_count, format_count_with_noun};
use crate::state::document::{RowFilter, ViewSettings};
use crate::state::fit::cards::{ColumnFilter, RangeFields, select_filter_column};
use crate::state::fit::{FitAction, FitAnalysis};
use crate::state::session::DragTool;
use crate::ui::browser::focus_element;
use crate::ui::controls::{FormulaField, Select, render_checkbox};
use crate::ui::editor::Editor;
use crate::ui::field::{TextField, create_entry_callback};

#[derive(PartialEq, Properties)]
pub struct PanelProps {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
    pub tool: DragTool,
}

#[component]
pub fn FilterPanel(PanelProps { editor, analysis, tool }: &PanelProps) -> Html {
    let (table, filter, data) =
        (&analysis.dataset.table, &analysis.settings.filter, &analysis.settings.data);
    // A selection lasts while the column indices keep their meaning.
    let layout = (editor.session().document().id.clone(), table.columns.len());
    let initial = use_memo(layout.clone(), |_| select_filter_column(table, filter, data.columns.y));
    let selected = use_state(|| None);
    let column = match &*selected {
        Some((selected_layout, index)) if *selected_layout == layout => *index,
        _ => *initial,
    }
    .min(table.columns.len() - 1);
    let controls =
        use_memo((table.clone(), column), |(table, column)| ColumnFilter::new(table, *column));
    // The typed text and its canonical form, with the columns that x and y stood for. It is shown
    // as typed until either changes.
    let typed = use_mut_ref(<(String, String, PerAxis<usize>)>::default);
    let value = match (filter.format(table), &*typed.borrow()) {
        (current, (text, canonical, plotted))
            if current == *canonical && *plotted == data.columns =>
        {
            text.clone()
        }
        (current, _) => current,
    };
    let on_entry = {
        let (editor, table, plotted) = (editor.clone(), table.clone(), data.columns);
        Callback::from(move |text: String| {
            let filter = RowFilter::parse(&text, &table, plotted)?;
            typed.replace((text, filter.format(&table), plotted));
            editor.apply(FitAction::SetFilter(filter));
            Ok(())
        })
    };
    let options = Vec::from_iter(table.columns.iter().map(|column| column.label()));
    // The panel may open outside the viewport, and the focus scrolls to it.
    let panel = use_node_ref();
    use_effect_with(panel.clone(), |panel| focus_element(panel.cast()));
    let on_select = Callback::from(move |index| selected.set(Some((layout.clone(), index))));
    html! {
        <div ref={panel} class="filter-panel" tabindex="-1" role="group" aria-label="Filter">
            <div class="tools">
                <span class="muted">{"Keep rows where"}</span>
                <FormulaField name="Row filter" {value} placeholder={format!("such as {}", controls.format_example())} {on_entry} describe_reading={Callback::from(|_| None)} />
                <button type="button" class="small" disabled={filter.is_empty()} onclick={editor.action_callback(FitAction::SetFilter(RowFilter::default()))}>{"Clear filter"}</button>
            </div>
            <div class="tools">
                <Select name="Filter column" caption="By" {options} selected={column} {on_select} />
                {render_choices(editor, &controls, filter)}
                {render_bounds(editor, &controls, filter)}
            </div>
            {render_range_fields(editor, data.range, analysis.column(Axis::X), *tool)}
        </div>
    }
}

/// A control's change builds on these, since on many rows the last render may precede the last change.
fn get_current_selection(editor: &Editor) -> (RowFilter, Option<Interval>) {
    match &editor.session().document().settings {
        ViewSettings::Fit(settings) => (settings.filter.clone(), settings.data.range),
        ViewSettings::Score(_) => Default::default(),
    }
}

fn render_choices(editor: &Editor, controls: &Rc<ColumnFilter>, filter: &RowFilter) -> Html {
    if controls.choices.is_empty() {
        return html! {
            if controls.source().is_categorical() {
                <span class="muted">{"It has too many values to list. Type the ones to keep above."}</span>
            }
        };
    }
    let checked = controls.list_checked(filter);
    let create_toggle_callback = |index: usize| {
        let (source, controls) = (editor.clone(), controls.clone());
        editor.map_callback(move |is_checked: bool| {
            let (filter, _) = get_current_selection(&source);
            let mut checked = controls.list_checked(&filter);
            checked[index] = is_checked;
            controls.set_checked(&filter, &checked)
        })
    };
    let is_all_checked = !checked.contains(&false);
    let toggle_all = {
        let (source, controls) = (editor.clone(), controls.clone());
        let toggled = vec![!is_all_checked; checked.len()];
        editor.map_callback(move |_| {
            controls.set_checked(&get_current_selection(&source).0, &toggled)
        })
    };
    html! {
        <>
            <button type="button" class="small" onclick={toggle_all}>
                {if is_all_checked { "Tick none" } else { "Tick all" }}
            </button>
            <ul class="filter-choices" translate="no">
                for (index, choice) in controls.choices.iter().enumerate() {
                    <li>
                        {render_checkbox(&choice.label, checked[index], create_toggle_callback(index))}
                        <small class="muted">{format_count(choice.row_count)}</small>
                    </li>
                }
            </ul>
        </>
    }
}

fn render_bounds(editor: &Editor, controls: &Rc<ColumnFilter>, filter: &RowFilter) -> Html {
    let Some(bounds) = controls.format_bounds(filter) else {
        return Html::default();
    };
    let render_bound = |bound: usize, word: &'static str, placeholder: &'static str| {
        let name = format!("Keep {} {word}", controls.source().name);
        let (source, controls) = (editor.clone(), controls.clone());
        let on_entry = create_entry_callback(editor, move |text| {
            controls.parse_bound(&get_current_selection(&source).0, bound, text)
        });
        html! {
            <>
                <span class="muted">{word}</span>
                <TextField {name} {placeholder} value={bounds[bound].clone()} {on_entry} />
            </>
        }
    };
    html! { <span class="tools range">{render_bound(0, "from", "least")}{render_bound(1, "to", "greatest")}</span> }
}

fn render_range_fields(
    editor: &Editor,
    range: Option<Interval>,
    x: &Column,
    tool: DragTool,
) -> Html {
    let fields = RangeFields::new(range, x);
    let render_bound = |bound: usize, name: &'static str, placeholder: &'static str| {
        let (source, x) = (editor.clone(), x.clone());
        let on_entry = create_entry_callback(editor, move |text| {
            RangeFields::new(get_current_selection(&source).1, &x).parse_bound(bound, text)
        });
        html! { <TextField {name} {placeholder} value={fields.bounds[bound].clone()} {on_entry} /> }
    };
    html! {
        <div class="tools range">
            <span class="muted">{"Fit only x from"}</span>
            {render_bound(0, "Fit from x", "first")}
            <span class="muted">{"to"}</span>
            {render_bound(1, "Fit to x", "last")}
            <button type="button" class="small" aria-pressed={(tool == DragTool::SelectRange).to_string()} onclick={editor.toggle_tool_callback(DragTool::SelectRange)}>
                {"Choose on the plot"}
            </button>
            if fields.is_set() {
                <button type="button" class="small" onclick={editor.action_callback(FitAction::SetRange(None))}>{"Fit all"}</button>
            }
            <span class="muted">{"The other points stay, in grey."}</span>
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct SummaryProps {
    pub editor: Editor,
    pub table: Shared<Table>,
    pub filter: RowFilter,
    pub filtered_count: usize,
    pub is_locked: bool,
}

#[component]
pub fn FilterSummary(props: &SummaryProps) -> Html {
    let clear_action = FitAction::SetFilter(RowFilter::default());
    html! {
        <details name="omissions">
            <summary>{format!("{} filtered out", format_count_with_noun(props.filtered_count, "row"))}</summary>
            <ul tabindex="0">
                <li>
                    <span>{"Only rows where "}<span translate="no">{props.filter.format(&props.table)}</span>{" are used."}</span>
                    if !props.is_locked {
                        <button type="button" class="small" onclick={props.editor.action_callback(clear_action)}>{"Put back"}</button>
                    }
                </li>
            </ul>
        </details>
    }
}
