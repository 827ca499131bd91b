//! The Group by select, and the offer to group that appears under the plot.

use yew::prelude::*;

use super::choice::render_choice_select;
use crate::core::numeric::Shared;
use crate::state::fit::cards::{GroupOffer, GroupSelect, YColumnOption};
use crate::state::fit::{FitAnalysis, UpdateRate};
use crate::ui::editor::Editor;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
}

fn render_y_option(editor: &Editor, option: &YColumnOption) -> Html {
    let onchange = option.toggle_action.clone().map(|action| editor.action_callback(action));
    html! {
        <label class="check">
            <input type="checkbox" checked={option.is_checked} disabled={onchange.is_none()} {onchange} />
            <span translate="no">{&option.label}</span>
        </label>
    }
}

#[component]
pub fn GroupControls(Props { editor, analysis }: &Props) -> Html {
    let Some(card) = GroupSelect::new(analysis) else {
        return Html::default();
    };
    html! {
        <>
            {render_choice_select(editor, "Group by", "Group by", &card.select)}
            if !card.y_columns.is_empty() {
                <div class="y-columns" role="group" aria-label="Columns shown as groups">
                    for option in &card.y_columns { {render_y_option(editor, option)} }
                </div>
            }
            if let Some(message) = &card.limit_message {
                <p class={classes!("group-limit", if card.is_rejected { "caution" } else { "note" })} role={card.is_rejected.then_some("alert")}>{message}</p>
            }
        </>
    }
}

#[component]
pub fn GroupOfferLine(Props { editor, analysis }: &Props) -> Html {
    // The offer is kept during a drag, so that the plot does not change its height.
    let cache = use_mut_ref(|| None::<GroupOffer>);
    if analysis.update_rate == UpdateRate::Idle {
        cache.replace(GroupOffer::new(analysis));
    }
    let Some(offer) = cache.borrow().clone() else {
        return Html::default();
    };
    html! {
        <p class="group-offer">
            {offer.message}{" "}
            <button type="button" class="link" onclick={editor.action_callback(offer.action)}>{offer.button_label}</button>
        </p>
    }
}
