//! The editable, virtualised table under a view. Only visible rows are rendered.

mod cells;
mod cursor;
mod keypad;
mod props;
mod rows;
mod type_ahead;

use std::rc::Rc;

use web_sys::HtmlElement;
use yew::prelude::*;

use super::browser::{find_element, set_style};
use super::controls::Menu;
use super::notices::Notifier;
use crate::state::document::{DatasetEdit, PointId};
use crate::state::table::{
    CellCursor, PageButton, TableLayout, TableView, can_add_columns, find_column_page,
};
use cursor::{focus_cell, focus_heading, get_event_row, handle_key_down, handle_paste};
pub use keypad::render_entry_bar;
use props::Props;
use type_ahead::TypeAheadBuffer;

const VISIBLE_ROW_COUNT: usize = 12;
/// Browsers limit an element's height, so beyond this row count the scroll distance is scaled.
const MAX_SCROLLED_ROWS: usize = 100_000;

pub enum Message {
    Scrolled,
    /// A key moves the cursor to a cell that is not rendered yet.
    DeferFocus(CellCursor),
    /// Scrolls a row into view and focuses one of its cells.
    FocusCell(CellCursor),
    PasteError(String),
    /// A page of all columns, or `None` for the default ones.
    ShowPage(Option<usize>),
    AddColumn {
        is_categorical: bool,
    },
}

#[derive(Default)]
pub struct DataTable {
    scroller: NodeRef,
    first_row: usize,
    /// The scroll position that `first_row` was last synchronised with.
    scroll_top: i32,
    must_scroll: bool,
    pending_focus: Option<CellCursor>,
    /// The `page` argument of `TableLayout::new`.
    page: Option<usize>,
    /// The index of a column that was just added, until its heading has the focus.
    new_column: Option<usize>,
    type_ahead: TypeAheadBuffer,
    /// The visible and the scrollable row count, as last written to the CSS properties.
    applied_size: Option<(usize, usize)>,
}

/// Returns the index of the first visible row when the table is scrolled to its end.
fn max_first_row(props: &Props) -> usize {
    props.row_count().saturating_sub(VISIBLE_ROW_COUNT)
}

impl DataTable {
    fn scroll_to_row(&mut self, row: usize) {
        let first_row = self.first_row.clamp((row + 1).saturating_sub(VISIBLE_ROW_COUNT), row);
        self.must_scroll |= first_row != self.first_row;
        self.first_row = first_row;
    }

    fn render_tools(context: &Context<Self>, layout: &TableLayout) -> Html {
        let (props, link) = (context.props(), context.link());
        let new_row = CellCursor { row: props.dataset.table.row_count(), field: 0 };
        let add_column =
            |is_categorical| link.callback(move |_| Message::AddColumn { is_categorical });
        let has_row_button = !props.is_locked && max_first_row(props) > 0;
        let has_column_menu = !props.is_locked && can_add_columns(&props.dataset);
        html! {
            if has_row_button || has_column_menu || !layout.page_buttons.is_empty() {
                <div class="tools table-tools">
                    if has_row_button {
                        <button type="button" onclick={link.callback(move |_| Message::FocusCell(new_row))}>{"Add a row"}</button>
                    }
                    if has_column_menu {
                        <Menu name="New column" class="choices">
                            <button type="button" onclick={add_column(false)}>{"For numbers"}</button>
                            <button type="button" onclick={add_column(true)}>{"For text"}</button>
                        </Menu>
                    }
                    for PageButton { label, page } in layout.page_buttons.clone() {
                        <button type="button" onclick={link.callback(move |_| Message::ShowPage(page))}>{label}</button>
                    }
                </div>
            }
        }
    }

    fn get_scroll_range(scroller: &HtmlElement) -> f64 {
        f64::from(scroller.scroll_height() - scroller.client_height()).max(1.0)
    }
}

impl Component for DataTable {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        self.must_scroll |= props.row_count() != old.row_count();
        self.first_row = self.first_row.min(max_first_row(props));
        let is_hidden = |column: &usize| {
            *column < props.dataset.table.columns.len()
                && (self.page.is_some() || !props.columns.contains(column))
        };
        if let Some(column) = self.new_column.filter(is_hidden) {
            self.page = Some(find_column_page(&props.dataset, column));
        }
        let is_typing = || find_element(&self.scroller, "[data-draft]").is_some();
        match props.interaction.active_point() {
            Some(PointId::Row(row)) if props.interaction != old.interaction && !is_typing() => {
                self.scroll_to_row(row.min(props.row_count().saturating_sub(1)));
            }
            _ => {}
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        match (message, self.scroller.cast::<HtmlElement>()) {
            (Message::Scrolled, Some(scroller)) if scroller.scroll_top() != self.scroll_top => {
                self.scroll_top = scroller.scroll_top();
                let fraction = (f64::from(self.scroll_top) / Self::get_scroll_range(&scroller))
                    .clamp(0.0, 1.0);
                self.first_row = (fraction * max_first_row(props) as f64).round() as usize;
            }
            // Yew delivers a component's messages in one batch, possibly before the cells have
            // committed their entries. Re-queuing this message orders it after those.
            (Message::DeferFocus(cursor), _) => {
                context.link().send_message(Message::FocusCell(cursor));
                return false;
            }
            (Message::FocusCell(cursor), _) => {
                // The entry that the key has just committed may have added a row.
                let row_count = props.editor.session().document().dataset.table.row_count();
                let row = cursor.row.min(row_count);
                self.scroll_to_row(row);
                self.pending_focus = Some(CellCursor { row, ..cursor });
            }
            (Message::PasteError(reason), _) => {
                Notifier::from_context(context)
                    .show_error(&format!("Nothing was pasted. {reason}"));
            }
            (Message::ShowPage(page), _) => self.page = page,
            (Message::AddColumn { is_categorical }, _) => {
                self.new_column = Some(props.editor.document().dataset.table.columns.len());
                self.scroll_to_row(0);
                props.editor.apply(DatasetEdit::AddEmptyColumn { is_categorical });
            }
            (Message::Scrolled, _) => return false,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        let visible_rows =
            self.first_row..props.row_count().min(self.first_row + VISIBLE_ROW_COUNT);
        let layout = TableLayout::new(&props.dataset, &props.columns, self.page);
        let view = TableView {
            table: props.dataset.table.clone(),
            columns: layout.editable.clone(),
            visible_rows: visible_rows.clone(),
        };
        let (scroller, type_ahead) = (self.scroller.clone(), self.type_ahead.clone());
        let onkeydown = link.batch_callback(move |event| {
            let should_handle = !type_ahead.try_buffer(&event);
            let cursor = should_handle.then(|| handle_key_down(&event, &scroller, &view))??;
            type_ahead.start_buffering();
            Some(Message::DeferFocus(cursor))
        });
        let (editor, columns) = (props.editor.clone(), layout.editable.clone());
        let on_error = link.callback(Message::PasteError);
        let onpaste = move |event: Event| _ = handle_paste(&event, &editor, &columns, &on_error);
        let (editor, row_count) = (props.editor.clone(), props.dataset.table.row_count());
        let hover: Rc<dyn Fn(&Event)> = Rc::new(move |event| {
            let row = get_event_row(event).filter(|&row| row < row_count);
            editor.hover_point(row.map(PointId::Row));
        });
        let (on_over, on_focus, editor) = (hover.clone(), hover, props.editor.clone());
        let on_leave = Callback::from(move |()| editor.hover_point(None));
        html! {
            <>
                <div
                    ref={&self.scroller}
                    class="rows"
                    role="group"
                    aria-label={props.name}
                    tabindex="0"
                    onscroll={link.callback(|_| Message::Scrolled)}
                    {onkeydown}
                    {onpaste}
                    onpointermove={move |event: PointerEvent| on_over(&event)}
                    onfocusin={move |event: FocusEvent| on_focus(&event)}
                    onpointerleave={on_leave.reform(|_| ())}
                    onfocusout={on_leave.reform(|_| ())}
                >
                    <div>{rows::render_table(props, &layout, visible_rows)}</div>
                </div>
                {Self::render_tools(context, &layout)}
            </>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        let props = context.props();
        let visible_count = props.row_count().min(VISIBLE_ROW_COUNT) + props.footer.len();
        let size = (visible_count, max_first_row(props).min(MAX_SCROLLED_ROWS));
        if self.applied_size.replace(size) != Some(size) {
            set_style(&self.scroller, "--in-sight", &size.0.to_string());
            set_style(&self.scroller, "--beyond", &size.1.to_string());
        }
        if let Some(scroller) =
            self.scroller.cast().filter(|_| std::mem::take(&mut self.must_scroll))
        {
            let fraction = self.first_row as f64 / max_first_row(props).max(1) as f64;
            let scroller: HtmlElement = scroller;
            scroller.set_scroll_top((fraction * Self::get_scroll_range(&scroller)).round() as i32);
            self.scroll_top = scroller.scroll_top();
        }
        self.new_column.take_if(|column| focus_heading(&self.scroller, *column));
        let try_focus = |&mut cursor: &mut CellCursor| focus_cell(&self.scroller, cursor);
        if self.pending_focus.take_if(try_focus).is_some() {
            self.type_ahead.replay();
        }
    }
}
