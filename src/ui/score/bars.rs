//! The bar chart of squared errors. Hovering highlights a row, and a click selects it.

use std::rc::Rc;

use yew::prelude::*;

use crate::core::text::format_squared_unit;
use crate::plot::layer::Layer;
use crate::plot::score::SquaredErrorChart;
use crate::state::document::PointId;
use crate::state::score::ScoreAnalysis;
use crate::state::score::cards::describe_error_concentration;
use crate::ui::browser::to_local_pixel;
use crate::ui::chart::Chart;
use crate::ui::editor::Editor;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Rc<ScoreAnalysis>,
    pub highlighted_row: Option<usize>,
}

/// Selects `row`, or deselects it if it is already selected.
pub fn toggle_selection(editor: &Editor, row: Option<usize>) {
    let selected = editor.interaction().selected;
    editor.select_point(row.map(PointId::Row).filter(|&point| Some(point) != selected));
}

#[component]
pub fn BarsCard(Props { editor, analysis, highlighted_row }: &Props) -> Html {
    let (root, context) = (use_node_ref(), use_mut_ref(|| None));
    let (Some(mut bars), Some(errors)) = (SquaredErrorChart::new(analysis), &analysis.errors)
    else {
        return Html::default();
    };
    bars.hovered_row = *highlighted_row;
    let on_row = |handler: fn(&Editor, Option<usize>)| {
        let (editor, root, context, bars) =
            (editor.clone(), root.clone(), context.clone(), bars.clone());
        Callback::from(move |event: MouseEvent| {
            let pixel = to_local_pixel(&root, event.client_x(), event.client_y());
            let context = *context.borrow();
            handler(&editor, context.and_then(|context| bars.hit_test(&context, pixel)));
        })
    };
    let onmousemove = on_row(|editor, row| editor.hover_point(row.map(PointId::Row)));
    let (onclick, onmouseleave) =
        (on_row(toggle_selection), on_row(|editor, _| editor.hover_point(None)));
    let summary = describe_error_concentration(analysis, errors);
    let title = match errors.has_bar_for_every_row() {
        true => "Squared errors",
        false => "Largest squared errors",
    };
    let legend = match format_squared_unit(analysis.error_unit()).as_str() {
        "" => "With each row’s share of the sum.".into(),
        unit => format!("In {unit}, with each row’s share of the sum."),
    };
    html! {
        <section class="card squares">
            <div class="card-head">
                <h2>{analysis.format_title(title)}</h2>
                <p class="muted">{legend}</p>
            </div>
            <div ref={root} {onmousemove} {onclick} {onmouseleave}>
                <Chart
                    class={if errors.bars.len() > 6 { "bars tall" } else { "bars" }}
                    layers={vec![Layer::new(bars)]}
                    description={format!("Bar chart of squared errors. {summary} The table has every row.")}
                    on_measure={move |measured| *context.borrow_mut() = Some(measured)}
                />
            </div>
            <p class="finding">{summary}</p>
        </section>
    }
}
