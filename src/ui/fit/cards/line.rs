//! The card of a user curve (red or green): its equation, sliders and scores.

use std::rc::Rc;

use mse_deferred::deferred;
use yew::prelude::*;

use super::equations::render_alternative_forms;
use super::mse_bar::MseBarSegment;
use crate::core::models::INTERCEPT;
use crate::core::text::InputFormat;
use crate::state::document::UserCurveId;
use crate::state::fit::FitAction;
use crate::state::fit::cards::{LineControls, LineDetails, format_mse_caption};
use crate::ui::browser::get_target_input;
use crate::ui::controls::{render_equation, render_labelled_value};
use crate::ui::editor::Editor;
use crate::ui::field::{TextField, create_entry_callback};
use crate::ui::fit::slider::ParameterSlider;

/// `controls` and `details` are `None` while the curve is hidden.
#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub curve_id: UserCurveId,
    pub controls: Option<LineControls>,
    pub details: Option<Rc<LineDetails>>,
    /// Whether a tab above the card has the curve's name, checkbox and MSE.
    #[prop_or_default]
    pub has_tab: bool,
}

pub(super) fn render_visibility_checkbox(
    editor: &Editor,
    curve_id: UserCurveId,
    checked: bool,
) -> Html {
    let onchange = editor.map_callback(move |event: Event| {
        FitAction::SetHidden(curve_id, !get_target_input(&event).checked())
    });
    html! { <input type="checkbox" aria-label={format!("Show {} line", curve_id.lowercase_name())} {checked} {onchange} /> }
}

#[component]
pub fn LineCard(props: &Props) -> Html {
    let (editor, curve_id, visible) =
        (&props.editor, props.curve_id, props.controls.as_ref().zip(props.details.as_ref()));
    let shape = visible.map_or("hidden", |(controls, _)| controls.css_class);
    html! {
        <div class={classes!("card", "line-card", curve_id.lowercase_name(), shape)}>
            <div class="card-head">
                if !props.has_tab {
                    <label class="check line-name">
                        {render_visibility_checkbox(editor, curve_id, visible.is_some())}
                        {curve_id.name()}
                        <span class="swatch" />
                    </label>
                } else if let Some(mse) = visible.and_then(|(controls, _)| controls.mse.as_ref()) {
                    <p class="mse-caption">{format_mse_caption(mse)}</p>
                }
                if let Some((_, details)) = visible {
                    {render_equation(&details.equations.primary)}
                }
            </div>
            if let Some((controls, details)) = visible {
                {render_alternative_forms(editor, &details.equations)}
                for (parameter, control) in controls.parameters.iter().cloned().enumerate() {
                    <ParameterSlider {editor} {curve_id} {parameter} {control} />
                }
                if let Some((intercept, control)) = details.intercept_at_zero.zip(controls.parameters.get(INTERCEPT)) {
                    {render_intercept_field(editor, curve_id, intercept, control.input_format.clone())}
                }
                if let Some(mse) = controls.mse.clone() {
                    <p class={classes!("scores", mse.has_long_unit().then_some("stacked"))}>
                        if !props.has_tab { {render_labelled_value(&mse, "headline")} }
                        <span class="minor">for score in &details.secondary_scores { {render_labelled_value(score, "")} }</span>
                    </p>
                }
                if let Some(bar) = &details.decomposition {
                    <div class="mse-parts">
                        <ul class="mse-bar" aria-label={format!("What {}’s MSE is made of", curve_id.lowercase_name())}>
                            for part in &bar.segments { <MseBarSegment part={part.clone()} /> }
                        </ul>
                        // Replaces the captions where the bar is too narrow for them.
                        <p class="mse-legend" aria-hidden="true">for part in &bar.segments { <span class={part.kind}>{&part.amount.label}</span> }</p>
                    </div>
                }
                for score in &details.other_scores {
                    <p class="other-score">{render_labelled_value(score, "")}</p>
                }
                if let Some(warning) = details.error_message {
                    <p class="note">{warning}</p>
                }
            }
        </div>
    }
}

/// Renders the field for the value at x = 0, for a line whose origin is shifted.
#[deferred]
fn render_intercept_field(
    editor: &Editor,
    curve_id: UserCurveId,
    intercept: f64,
    format: InputFormat,
) -> Html {
    let value = format.format(Some(intercept));
    let on_entry = create_entry_callback(editor, move |text| {
        Ok(FitAction::SetInterceptAtZero(curve_id, format.parse(text)?))
    });
    html! {
        <p class="at-zero">
            <span class="muted" aria-hidden="true">{"Height at 0"}</span>
            <TextField name={format!("{} height at 0", curve_id.name())} {value} {on_entry} />
        </p>
    }
}
