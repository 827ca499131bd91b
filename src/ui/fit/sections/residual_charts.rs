//! The Residuals section's histogram, Q–Q plot and table of influential points.

use yew::prelude::*;

use crate::core::numeric::Shared;
use crate::plot::fit::DistributionChart;
use crate::plot::layer::Layer;
use crate::state::fit::FitAnalysis;
use crate::state::fit::cards::{DistributionKind, InfluenceCard, ResidualDistribution};
use crate::ui::chart::Chart;
use crate::ui::controls::{render_group_label, render_terms};
use crate::ui::editor::Editor;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub analysis: Shared<FitAnalysis>,
    pub kind: DistributionKind,
}

#[component]
pub fn DistributionCharts(Props { analysis, kind }: &Props) -> Html {
    let is_pending = analysis.defers_costly_results();
    let curves: Vec<_> = analysis.active_curves().cloned().collect();
    let inputs = (analysis.problem.clone(), curves, analysis.curves.len(), *kind, is_pending);
    let distributions = use_memo(inputs, |_| match is_pending {
        true => Vec::new(),
        false => ResidualDistribution::list(analysis, *kind),
    });
    let class = match kind {
        DistributionKind::Histogram => "residual-histogram",
        DistributionKind::NormalQuantiles => "residual-quantiles",
    };
    html! {
        <div class="distribution">
            for distribution in distributions.iter() {
                <Chart {class} layers={vec![Layer::new(DistributionChart(distribution.clone()))]} description={distribution.description.clone()} />
            }
            if is_pending {
                <p class={classes!("note", class)}>{"Residuals are pending until you let go."}</p>
            }
            if distributions.is_empty() && !is_pending {
                <p class="note">{"Residuals appear when a curve on the plot has a score."}</p>
            } else {
                <p class="note">{render_terms(kind.note())}</p>
            }
        </div>
    }
}

pub fn render_influence(editor: &Editor, card: &InfluenceCard) -> Html {
    html! {
        <div class="influence">
            if !card.points.is_empty() {
                <table class="plain">
                    <thead><tr><th scope="col">{"Influential point"}</th><th scope="col">{"Cook’s distance"}</th><td /></tr></thead>
                    <tbody>
                        for listed in &card.points {
                            <tr>
                                <th scope="row">
                                    {&listed.name}
                                    if let Some((index, name)) = &listed.group {
                                        {" "}{render_group_label(*index, name)}
                                    }
                                </th>
                                <td>{&listed.distance_text}</td>
                                <td>
                                    if let Some(edit) = listed.exclusion.clone() {
                                        <button type="button" class="small" data-once="" aria-label={format!("Leave out {}", listed.name)} onclick={editor.action_callback(edit)}>{"Leave out"}</button>
                                    }
                                </td>
                            </tr>
                        }
                    </tbody>
                </table>
            }
            <p class="note">
                {render_terms(&card.summary)}
                if let Some(action) = card.show_best_fit.clone() {
                    {" "}
                    <button type="button" class="link" onclick={editor.action_callback(action)}>{"Show the best fit"}</button>
                }
            </p>
        </div>
    }
}
