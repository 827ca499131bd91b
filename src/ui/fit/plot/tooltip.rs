//! The tooltip of a point.

use yew::prelude::*;

use crate::plot::scale::PlotTransform;
use crate::state::document::DatasetEdit;
use crate::state::fit::cards::PointTooltip;
use crate::ui::browser::set_style;
use crate::ui::controls::render_group_label;
use crate::ui::editor::Editor;

/// The height of a tooltip with its buttons, in pixels.
const TOOLTIP_HEIGHT_PX: f64 = 150.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub details: PointTooltip,
    pub transform: PlotTransform,
    /// The row that its buttons act on, if it has any.
    pub row: Option<usize>,
    /// Whether the row has a point in each of several y columns.
    pub is_row_shared: bool,
    pub can_remove: bool,
}

#[component]
pub fn Tooltip(
    Props { editor, details, transform, row, is_row_shared, can_remove }: &Props,
) -> Html {
    let (card, area) = (use_node_ref(), transform.area);
    let (position, card_ref) =
        (area.clamp(transform.pixel_from_point(details.point)), card.clone());
    use_effect(move || {
        set_style(&card_ref, "--x", &format!("{}px", position.x as i32));
        set_style(&card_ref, "--y", &format!("{}px", position.y as i32));
        set_style(
            &card_ref,
            "--across",
            &format!("{}%", (100.0 * (position.x - area.left) / area.width()) as i32),
        );
    });
    // If it fits on both sides of the point, the tooltip goes on the side opposite the residual.
    let has_space = (position.y - area.top).min(area.bottom - position.y) >= TOOLTIP_HEIGHT_PX;
    let is_below = if has_space { details.is_below_curve } else { position.y < area.centre().y };
    html! {
        <div ref={card} class={classes!("tooltip", is_below.then_some("under"))}>
            if let Some((index, name)) = &details.group {
                <p>{render_group_label(*index, name)}</p>
            }
            if details.group.as_ref().is_none_or(|(_, name)| *name != details.name) {
                <p class="point-name">{&details.name}</p>
            }
            <p>{&details.values}</p>
            if let Some(mean) = &details.mean {
                <p>{mean}</p>
            }
            for (curve_id, error) in &details.errors {
                <p><b class={(details.group.is_none() || curve_id.fit_kind().is_none()).then(|| curve_id.id())}>{curve_id.name()}</b>{error}</p>
            }
            if let Some(row) = *row {
                <div class="tools">
                    <button type="button" class="small" onclick={editor.action_callback(DatasetEdit::ToggleExcluded(row))}>
                        {if details.is_excluded { "Put back" } else if *is_row_shared { "Leave out this row" } else { "Leave out" }}
                    </button>
                    if *can_remove {
                        <button type="button" class="small" onclick={editor.action_callback(DatasetEdit::DeleteRow(row))}>{"Remove"}</button>
                    }
                </div>
            }
        </div>
    }
}
