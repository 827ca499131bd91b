//! A file's raw cells, with each row's role and each column's type and unit. A range of them can be
//! selected by pointer or keyboard.

use std::ops::Range;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::column_controls::render_column_controls;
use crate::core::text::{format_count, format_count_with_noun};
use crate::import::{
    CellPosition, CellRange, ColumnKind, ExcerptRow, ImportReport, OverrideChange, RowRole,
    format_column_letters,
};
use crate::state::table::RangeSelection;
use crate::ui::browser::find_element;
use crate::ui::controls::Select;

/// Each column has a select, and rendering thousands would block the page.
const COLUMNS_PER_PAGE: usize = 20;
const CURSOR_ID: &str = "file-grid-cursor";

#[derive(Properties)]
pub struct Props {
    pub report: Rc<ImportReport>,
    pub on_override: Callback<OverrideChange>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.report, &other.report)
    }
}

pub enum Message {
    ShowPage(usize),
    /// A mouse or pen press. With Shift (`true`), it extends the selection.
    Press(CellPosition, bool),
    Drag(CellPosition),
    Release,
    /// A touch, whose drag scrolls. Two taps select opposite corners.
    Tap(CellPosition),
    MoveCursor(CellPosition, bool),
    Apply,
}

pub struct FileGrid {
    scroller: NodeRef,
    page: usize,
    selection: RangeSelection,
    is_dragging: bool,
    has_tapped_corner: bool,
    must_reveal_cursor: bool,
}

/// Scrolls past any preamble, keeping a few rows above the first data row visible.
fn scroll_to_data(scroller: &NodeRef) -> Option<()> {
    let (header, row) = (find_element(scroller, "thead")?, find_element(scroller, "tr.data")?);
    let margin = header.offset_height() + 4 * row.offset_height();
    scroller.cast::<Element>()?.set_scroll_top(row.offset_top() - margin);
    Some(())
}

fn find_cell(element: Option<Element>) -> Option<CellPosition> {
    let position = element?.closest("[data-cell]").ok()??.get_attribute("data-cell")?;
    let (row, column) = position.split_once(' ')?;
    Some((row.parse().ok()?, column.parse().ok()?))
}

fn is_touch(event: &PointerEvent) -> bool {
    event.pointer_type() == "touch"
}

impl FileGrid {
    fn schedule_scroll_to_data(&self) {
        // Deferred, because the enclosing dialog may not be open yet.
        let scroller = self.scroller.clone();
        Timeout::new(0, move || _ = scroll_to_data(&scroller)).forget();
    }

    fn apply_selection(&self, props: &Props) {
        let range = self.selection.to_range();
        if range.is_some() && range != props.report.range {
            props.on_override.emit(OverrideChange::Range(range));
        }
    }

    fn render_row(&self, props: &Props, row: &ExcerptRow, columns: Range<usize>) -> Html {
        let report = &props.report;
        let (class, tag) = match row.role {
            RowRole::Header => ("header", "header"),
            RowRole::Units => ("header", "units"),
            RowRole::Data => ("data", ""),
            RowRole::Excluded(cause) => ("set-aside", cause.id()),
            RowRole::Ignored
                if report.tables.is_empty() || row.cells.iter().all(String::is_empty) =>
            {
                ("outside", "")
            }
            RowRole::Ignored => ("outside", "passed over"),
        };
        let is_in_range =
            |cell| report.range.as_ref().is_none_or(|range: &CellRange| range.contains(cell));
        let row_variable = (report.range.as_ref().filter(|_| report.has_row_variables))
            .and_then(|range| row.row.checked_sub(range.rows.start))
            .and_then(|index| Some((index, report.columns.get(index)?)));
        let highlighted = self.selection.to_range().or_else(|| report.range.clone());
        let render_cell = |column: usize| {
            let cell = (row.row, column);
            let variable = match report.has_row_variables {
                true => row_variable.map(|(_, variable)| variable),
                false => report.columns.get(column),
            };
            let class = match variable.filter(|_| is_in_range(cell)).map(|variable| variable.kind) {
                _ if row.unparsed_columns.contains(&column) => "unread",
                Some(_) if report.has_row_variables && report.header == Some(column) => "heading",
                None | Some(ColumnKind::Unused) => "unused",
                Some(ColumnKind::RowLabels | ColumnKind::Text) => "names",
                Some(_) => "value",
            };
            let is_selected = highlighted.as_ref().is_some_and(|range| range.contains(cell));
            html! {
                <td
                    {class}
                    id={(cell == self.selection.cursor).then_some(CURSOR_ID)}
                    title={(class == "unread").then_some("Not read")}
                    aria-selected={is_selected.then_some("true")}
                    data-cell={format!("{} {column}", row.row)}
                >{&row.cells[column]}</td>
            }
        };
        let number = format_count(row.row + 1);
        html! {
            <tr {class}>
                <th scope="row">
                    if let Some((index, variable)) = row_variable {
                        <div><b>{&number}</b>{render_column_controls((index, &format!("row {number}")), variable, &props.on_override)}</div>
                    } else {
                        {&number}<span>{tag}</span>
                    }
                </th>
                {for columns.map(render_cell)}
            </tr>
        }
    }
}

fn render_column_header(props: &Props, column: usize) -> Html {
    let (report, letters) = (&props.report, format_column_letters(column));
    let has_controls = match &report.range {
        Some(range) => !report.has_row_variables && range.columns.contains(&column),
        None => !report.tables.is_empty(),
    };
    html! {
        <th scope="col">
            <div class={classes!((!has_controls).then_some("plain"))}>
                <span>{&letters}</span>
                if let Some(variable) = report.columns.get(column).filter(|_| has_controls) {
                    {render_column_controls((column, &format!("column {letters}")), variable, &props.on_override)}
                }
            </div>
        </th>
    }
}

impl Component for FileGrid {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let selection = RangeSelection::from_report(&context.props().report);
        let grid = Self {
            scroller: NodeRef::default(),
            page: selection.anchor.1 / COLUMNS_PER_PAGE,
            selection,
            is_dragging: false,
            has_tapped_corner: false,
            must_reveal_cursor: false,
        };
        grid.schedule_scroll_to_data();
        grid
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let report = &context.props().report;
        // The grid must not move under a selection that was just made in it.
        let is_own_selection = report.range.is_some() && report.range == self.selection.to_range();
        if !is_own_selection && !self.is_dragging {
            self.selection = RangeSelection::from_report(report);
            if report.first_row != old.report.first_row {
                self.schedule_scroll_to_data();
            }
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let previous = self.selection;
        // Scrolling at a press would move another cell under the pointer.
        let may_scroll = matches!(message, Message::Drag(_) | Message::MoveCursor(..));
        match message {
            Message::ShowPage(page) => {
                self.page = page;
                return true;
            }
            Message::Press(cell, is_extending) => {
                (self.selection, self.is_dragging) = (previous.move_to(cell, is_extending), true);
            }
            Message::Drag(cell) if self.is_dragging => self.selection.cursor = cell,
            Message::Release if self.is_dragging => {
                self.is_dragging = false;
                self.apply_selection(context.props());
            }
            Message::Drag(_) | Message::Release => {}
            Message::Tap(cell) => {
                self.selection = previous.move_to(cell, self.has_tapped_corner);
                self.has_tapped_corner = !self.has_tapped_corner;
                self.apply_selection(context.props());
            }
            Message::MoveCursor(cell, is_extending) => {
                self.selection = previous.move_to(cell, is_extending);
                self.page = cell.1 / COLUMNS_PER_PAGE;
            }
            Message::Apply => self.apply_selection(context.props()),
        }
        let is_changed = self.selection != previous;
        self.must_reveal_cursor |= is_changed && may_scroll;
        is_changed
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        let (report, column_count) = (&props.report, props.report.column_count);
        let get_page_columns =
            |page: usize| page * COLUMNS_PER_PAGE..column_count.min((page + 1) * COLUMNS_PER_PAGE);
        let page_count = column_count.div_ceil(COLUMNS_PER_PAGE);
        let page = self.page.min(page_count.saturating_sub(1));
        let columns = get_page_columns(page);
        let format_page_name = |columns: Range<usize>| {
            let [first, last] = [columns.start, columns.end - 1].map(format_column_letters);
            format!("{first} to {last}")
        };
        let mut next_row = 0;
        let rows = report.excerpt.iter().map(|row| {
            let skipped = row.row - std::mem::replace(&mut next_row, row.row + 1);
            html! {
                <>
                    if skipped > 0 {
                        <tr class="passed"><td colspan={(columns.len() + 1).to_string()}>{format!("… {} …", format_count_with_noun(skipped, "more row"))}</td></tr>
                    }
                    {self.render_row(props, row, columns.clone())}
                </>
            }
        });
        let onpointerdown = link.batch_callback(|event: PointerEvent| {
            let target = event.target_dyn_into::<Element>();
            let cell =
                find_cell(target.clone()).filter(|_| event.button() == 0 && !is_touch(&event))?;
            // Captured, so that a drag also ends outside the grid.
            target?.set_pointer_capture(event.pointer_id()).ok()?;
            Some(Message::Press(cell, event.shift_key()))
        });
        let onpointermove = link.batch_callback(|event: PointerEvent| {
            let is_pressed = event.buttons() == 1 && !is_touch(&event);
            let (x, y) = (event.client_x() as f32, event.client_y() as f32);
            find_cell(is_pressed.then(|| document().element_from_point(x, y))?).map(Message::Drag)
        });
        let onpointerup = link.batch_callback(|event: PointerEvent| match is_touch(&event) {
            true => find_cell(event.target_dyn_into()).map(Message::Tap),
            false => Some(Message::Release),
        });
        let (selection, keyed_report) = (self.selection, report.clone());
        let onkeydown = link.batch_callback(move |event: KeyboardEvent| {
            // The controls in the headers handle their own keys.
            event.target_dyn_into::<Element>().filter(|target| target.tag_name() == "TABLE")?;
            let (key, has_control) = (event.key(), event.ctrl_key() || event.meta_key());
            let message = match selection.find_key_target(&keyed_report, &key, has_control) {
                Some(cell) => Message::MoveCursor(cell, event.shift_key()),
                None => (key == "Enter").then_some(Message::Apply)?,
            };
            event.prevent_default();
            Some(message)
        });
        let (cursor_row, cursor_column) = self.selection.cursor;
        let is_cursor_visible = columns.contains(&cursor_column)
            && report.excerpt.iter().any(|row| row.row == cursor_row);
        html! {
            <>
                if page_count > 1 {
                    <Select caption="Columns" name="Columns" options={Vec::from_iter((0..page_count).map(get_page_columns).map(format_page_name))} selected={page} on_select={link.callback(Message::ShowPage)} />
                }
                <div ref={&self.scroller} class={classes!("file-grid", report.tables.is_empty().then_some("unmarked"), self.has_tapped_corner.then_some("tapped"))}>
                    <table
                        role="grid"
                        tabindex="0"
                        aria-label="The file’s cells"
                        aria-describedby="file-grid-hint"
                        aria-multiselectable="true"
                        aria-activedescendant={is_cursor_visible.then_some(CURSOR_ID)}
                        {onpointerdown}
                        {onpointermove}
                        {onpointerup}
                        {onkeydown}
                    >
                        <thead><tr><th scope="col">{"Row"}</th>{for columns.clone().map(|column| render_column_header(props, column))}</tr></thead>
                        <tbody>{for rows}</tbody>
                    </table>
                </div>
                <p id="file-grid-hint" class="muted">
                    <span class="for-mouse">{"Drag over the table’s cells, with their headings, to read only those. Or use Shift with the arrow keys, then Enter."}</span>
                    <span class="for-touch">{"Tap two opposite corners of the table, with its headings, to read only those cells."}</span>
                </p>
            </>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if std::mem::take(&mut self.must_reveal_cursor)
            && let Some(cursor) = document().get_element_by_id(CURSOR_ID)
        {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            options.set_inline(ScrollLogicalPosition::Nearest);
            cursor.scroll_into_view_with_scroll_into_view_options(&options);
        }
    }
}
