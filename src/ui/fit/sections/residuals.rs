//! The Residuals section: residual charts, the mean square, influence and least absolute error.

use yew::prelude::*;

use super::residual_charts::{DistributionCharts, render_influence};
use crate::core::numeric::Shared;
use crate::state::fit::FitAnalysis;
use crate::state::fit::cards::{InfluenceCard, ResidualsCard, describe_least_absolute_pull};
use crate::ui::controls::{render_group_label, render_terms};
use crate::ui::editor::Editor;
use crate::ui::fit::cards::FittedCurve;
use crate::ui::fit::choice::{render_choice_select, render_toggle};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
}

#[component]
pub fn ResidualsSection(Props { editor, analysis }: &Props) -> Html {
    let card = ResidualsCard::new(analysis);
    let pull =
        use_memo(analysis.requested_fits.clone(), |_| describe_least_absolute_pull(analysis));
    html! {
        <>
            <div class="switch-grid">
                for &(label, toggle, is_on) in &card.toggles {
                    {render_toggle(editor, label, toggle, is_on)}
                }
            </div>
            <div class="tools" hidden={card.curve_select.is_none() && card.axis_select.is_none()}>
                if let Some(choice) = card.curve_select.clone() {
                    {render_choice_select(editor, "Line to examine", "Of", &choice)}
                }
                if let Some(choice) = card.axis_select.clone() {
                    {render_choice_select(editor, "Residuals against", "Against", &choice)}
                }
            </div>
            for note in &card.notes {
                <p class="note">{render_terms(note)}</p>
            }
            for &kind in &card.distribution_kinds {
                <DistributionCharts key={kind.name()} analysis={analysis.clone()} {kind} />
            }
            if let Some(influence) = InfluenceCard::new(analysis) {
                {render_influence(editor, &influence)}
            }
            for (group, card) in card.least_absolute.iter().cloned() {
                if let Some((index, name)) = group {
                    <p>{render_group_label(index, &name)}</p>
                }
                <FittedCurve {editor} {card} />
            }
            if let Some(text) = pull.as_deref() {
                <p class="note">{text}</p>
            }
        </>
    }
}
