//! The rings around influential points, as a chart over the plot.

use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::plot::axes::Axes;
use crate::plot::fit::InfluenceMarks;
use crate::plot::layer::Layer;
use crate::state::fit::FitAnalysis;
use crate::state::fit::cards::InfluenceCard;
use crate::ui::chart::Chart;

pub type InfluenceInput = (Shared<FitAnalysis>, Axes);

pub fn render_influence_marks((analysis, axes): &InfluenceInput) -> Html {
    let Some(card) = InfluenceCard::new(analysis) else {
        return Html::default();
    };
    let layers = vec![Layer::new(InfluenceMarks::new(&card, axes))];
    html! { <Chart class="influence-marks" {layers} description={card.summary} /> }
}
