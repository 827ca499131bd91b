//! The residual plot under the plot.

use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::plot::fit::{ResidualPlot, StaticLayer};
use crate::plot::layer::Layer;
use crate::state::document::DisplayToggle;
use crate::state::fit::{FitAnalysis, UpdateRate};
use crate::ui::chart::Chart;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub analysis: Shared<FitAnalysis>,
    pub static_layer: StaticLayer,
}

pub struct ResidualChart {
    /// The residual layer, or the reason why there is none.
    layer: Result<ResidualPlot, &'static str>,
}

fn build_layer(
    Props { analysis, static_layer }: &Props,
    previous: Option<&ResidualPlot>,
) -> Result<ResidualPlot, &'static str> {
    let is_moving = analysis.update_rate != UpdateRate::Idle;
    if is_moving && static_layer.training.is_dense() {
        return Err("Residuals are pending until you let go.");
    }
    ResidualPlot::new(analysis, static_layer, previous.filter(|_| is_moving))
        .ok_or("Residuals appear when a curve on the plot has a score.")
}

impl Component for ResidualChart {
    type Message = ();
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        Self { layer: build_layer(context.props(), None) }
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let inputs = |Props { analysis, static_layer }: &Props| {
            (
                analysis.problem.clone(),
                analysis.active_curves().cloned().collect::<Vec<_>>(),
                analysis.curves.len(),
                analysis.update_rate,
                analysis.settings.display.is_on(DisplayToggle::ResidualsByFittedValue),
                static_layer.axes.clone(),
            )
        };
        let has_changed = inputs(context.props()) != inputs(old);
        if has_changed {
            self.layer = build_layer(context.props(), self.layer.as_ref().ok());
        }
        has_changed
    }

    fn view(&self, _: &Context<Self>) -> Html {
        match &self.layer {
            Ok(layer) => {
                let description = format!(
                    "Residual plot of {}: its residuals against {}. The table lists them.",
                    layer.curve_id.name(),
                    if layer.x_title().is_empty() { "x" } else { "the fitted values" }
                );
                html! { <Chart class="residuals" layers={vec![Layer::new(layer.clone())]} {description} /> }
            }
            Err(reason) => html! { <p class="residuals muted">{reason}</p> },
        }
    }
}
