//! The data table, with the terms and the sum of each MSE.

use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::state::fit::cards::{Equations, ResidualTable};
use crate::state::fit::{FitAnalysis, UpdateRate};
use crate::state::session::InteractionState;
use crate::state::table::{get_table_title, list_default_columns};
use crate::ui::browser::find_element;
use crate::ui::controls::{render_equation, render_terms};
use crate::ui::editor::Editor;
use crate::ui::table::{DataTable, render_entry_bar};
use crate::ui::visibility::VisibilityObserver;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
    pub interaction: InteractionState,
}

#[derive(Default)]
pub struct ArithmeticCard {
    root: NodeRef,
    observer: Option<VisibilityObserver>,
    is_off_screen: bool,
}

impl Component for ArithmeticCard {
    /// Whether the rows are on screen.
    type Message = bool;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    /// Skips the updates of a drag while the rows are off screen.
    fn changed(&mut self, context: &Context<Self>, _: &Props) -> bool {
        !self.is_off_screen || context.props().analysis.update_rate == UpdateRate::Idle
    }

    fn update(&mut self, context: &Context<Self>, is_on_screen: bool) -> bool {
        self.is_off_screen = !is_on_screen;
        is_on_screen && context.props().analysis.update_rate != UpdateRate::Idle
    }

    fn view(&self, context: &Context<Self>) -> Html {
        html! {
            <section ref={&self.root} class="card arithmetic">{render_content(context.props())}</section>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first_render: bool) {
        // The card's own top edge touches the viewport's bottom, which counts as visible.
        if is_first_render && let Some(rows) = find_element(&self.root, ".rows") {
            self.observer = VisibilityObserver::new(&rows, context.link().callback(|is_on| is_on));
        }
    }
}

fn render_content(Props { editor, analysis, interaction }: &Props) -> Html {
    let (arithmetic, dataset) = (ResidualTable(analysis.clone()), &analysis.dataset);
    let title = get_table_title(dataset);
    let columns = list_default_columns(dataset, analysis.list_table_columns());
    let (legend, headers, footer) =
        (arithmetic.legend(), arithmetic.build_header(), arithmetic.build_footer());
    html! {
        <>
            <div class="card-head">
                <h2>{title}</h2>
                <p class="muted">{render_terms(legend)}</p>
            </div>
            {render_entry_bar(html! {
                <p>
                    if let Some((curve_id, equation)) = Equations::find_main(analysis) {
                        <b class={curve_id.id()}>{analysis.format_curve_name(curve_id)}</b>{" "}{render_equation(&equation)}
                    }
                </p>
            })}
            <DataTable
                name={title}
                {editor}
                dataset={dataset.clone()}
                interaction={*interaction}
                {columns}
                {headers}
                cells={Callback::from(move |row| arithmetic.build_row(row))}
                {footer}
                filtered_rows={analysis.problem.points.filtered_rows.clone()}
                is_locked={analysis.rules.lock_data}
            />
        </>
    }
}
