//! The table of each row's error and squared error, with their sums.

use std::rc::Rc;

use yew::prelude::*;

use crate::state::score::ScoreAnalysis;
use crate::state::score::cards::{HEADINGS, build_footer, build_residual_row, list_table_columns};
use crate::state::session::InteractionState;
use crate::state::table::get_table_title;
use crate::ui::editor::Editor;
use crate::ui::table::{DataTable, render_entry_bar};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Rc<ScoreAnalysis>,
    pub interaction: InteractionState,
}

#[component]
pub fn ErrorTable(props: &Props) -> Html {
    let (analysis, row_analysis) = (&props.analysis, props.analysis.clone());
    let title = get_table_title(&analysis.dataset);
    html! {
        <section class="card workings">
            <div class="card-head">
                <h2>{analysis.format_title(title)}</h2>
                <p class="muted">{"A residual, or prediction error, is actual minus predicted."}</p>
            </div>
            {render_entry_bar(Html::default())}
            <DataTable
                name={title}
                editor={&props.editor}
                dataset={analysis.dataset.clone()}
                interaction={props.interaction}
                columns={list_table_columns(analysis)}
                headers={Vec::from(HEADINGS.map(|heading| (heading.to_owned(), "")))}
                cells={Callback::from(move |row| build_residual_row(&row_analysis, row))}
                footer={build_footer(analysis)}
                is_locked={analysis.rules.lock_data}
            />
        </section>
    }
}
