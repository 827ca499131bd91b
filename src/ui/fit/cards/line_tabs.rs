//! On a phone, the user curves share one card: a tab with each MSE, and one curve's sliders.

use yew::prelude::*;

use super::line::render_visibility_checkbox;
use crate::state::document::UserCurveId;
use crate::state::fit::FitAction;
use crate::state::fit::cards::LineControls;
use crate::ui::controls::render_value;
use crate::ui::editor::Editor;

/// `controls` is `None` while the curve is hidden, in which case selecting the tab also shows it.
pub fn render_line_tab(
    editor: &Editor,
    curve_id: UserCurveId,
    controls: Option<&LineControls>,
    is_selected: bool,
    on_select: &Callback<UserCurveId>,
) -> Html {
    let show = editor.action_callback(FitAction::SetHidden(curve_id, false));
    let onclick = on_select.reform(move |event: MouseEvent| {
        show.emit(event);
        curve_id
    });
    let mse = controls.and_then(|controls| controls.mse.as_ref());
    html! {
        <div class={classes!("line-tab", curve_id.lowercase_name())}>
            <button type="button" aria-pressed={is_selected.to_string()} {onclick}>
                <span class="line-name">{curve_id.name()}<span class="swatch" /></span>
                {mse.map(render_value)}
            </button>
            <label class="check">{render_visibility_checkbox(editor, curve_id, controls.is_some())}</label>
        </div>
    }
}
