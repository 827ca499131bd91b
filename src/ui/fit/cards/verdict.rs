//! Which curve fits better, and what to try next.

use std::rc::Rc;

use yew::prelude::*;

use crate::state::document::UserCurveId;
use crate::state::fit::cards::{FitQuality, FitVerdict};
use crate::state::workspace::dataset_options::DatasetOption;
use crate::ui::saved::use_tab;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub verdict: Rc<FitVerdict>,
    /// The curve whose sliders are shown, if the other's are not.
    pub selected_id: Option<UserCurveId>,
}

#[component]
pub fn VerdictCard(Props { verdict, selected_id }: &Props) -> Html {
    let tab = use_tab();
    let class = match verdict.quality {
        FitQuality::Far => "",
        FitQuality::Close => "close",
        FitQuality::Optimal => "won",
    };
    html! {
        <div class={classes!("card", "verdict", class)}>
            <p class="ruling">
                if let Some(leader) = verdict.best_curve_id {
                    <span class={leader.lowercase_name()}>{leader.name()}</span>
                }
                {&verdict.headline}
            </p>
            <p class="detail">{verdict.get_advice(*selected_id)}</p>
            if verdict.offers_new_points {
                <button type="button" class="small" title="New random points to fit" onclick={move |_| tab.open_option(DatasetOption::Random)}>{"New round"}</button>
            }
        </div>
    }
}
