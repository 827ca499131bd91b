//! The plot, the landscape and the ranking. Hovering an answer in one highlights it in the others.

use std::rc::Rc;

use yew::prelude::*;

use super::hover_chart::HoverChart;
use super::ranking::RankingTable;
use crate::core::numeric::Shared;
use crate::plot::class::{AnswerCurves, AnswerMarkers, HoveredCurve};
use crate::plot::fit::StaticLayer;
use crate::plot::geometry::Pixel;
use crate::plot::layer::Layer;
use crate::plot::painter::RenderContext;
use crate::state::class::ClassResults;
use crate::state::class::cards::ClassRanking;
use crate::state::document::{ClassAction, CurveId, RevealStage};
use crate::state::fit::FitAnalysis;
use crate::ui::editor::Editor;

/// The inputs of the charts and the ranking, used as their memo key.
#[derive(Clone, PartialEq)]
pub struct RevealState {
    pub results: Shared<ClassResults>,
    pub analysis: Shared<FitAnalysis>,
    pub stage: RevealStage,
    pub shows_average: bool,
    pub shows_names: bool,
}

/// The data of the three linked views in which an answer can be hovered.
struct BoardLayers {
    lines: AnswerCurves,
    dots: Option<AnswerMarkers>,
    ranking: Rc<ClassRanking>,
}

impl BoardLayers {
    fn new(reveal_state: &RevealState) -> Self {
        let RevealState { results, analysis, stage, shows_average, shows_names } =
            reveal_state.clone();
        let best = analysis.find_curve(CurveId::BEST).filter(|_| stage >= RevealStage::BestFit);
        let best = best.map(|best| best.curve.clone());
        let best_line = best.as_ref().and_then(|curve| curve.line());
        Self {
            // The landscape would reveal the scores, so it is hidden until that stage.
            dots: AnswerMarkers::new(&results, &analysis, shows_average, best_line)
                .filter(|_| stage >= RevealStage::Scores),
            ranking: ClassRanking::new(&results, &analysis, stage, shows_names).into(),
            lines: AnswerCurves {
                static_layer: StaticLayer::new(&analysis),
                results,
                shows_average,
                best,
            },
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub reveal_state: RevealState,
    pub header: Html,
    pub stage_buttons: Html,
    pub summary: Html,
    pub collector: Html,
}

#[component]
pub fn ClassBoard(props: &Props) -> Html {
    let (layers, hovered) =
        (use_memo(props.reveal_state.clone(), BoardLayers::new), use_state_eq(|| None));
    let on_hover = use_callback(hovered.setter(), |answer, hovered| hovered.set(answer));
    let on_delete = use_callback(
        (props.editor.clone(), props.reveal_state.results.clone()),
        |answer: usize, (editor, results)| {
            editor.apply(ClassAction::Remove(results.answers[answer].submission_indices.clone()))
        },
    );
    let make_hover_handler =
        |hit_test: fn(&BoardLayers, &RenderContext, Pixel) -> Option<usize>| {
            let layers = layers.clone();
            on_hover.reform(move |position: Option<(RenderContext, Pixel)>| {
                position.and_then(|(context, pixel)| hit_test(&layers, &context, pixel))
            })
        };
    let BoardLayers { lines, dots, ranking } = &*layers;
    let row = ranking.rows.iter().find(|row| Some(row.answer_index) == *hovered);
    let hovered_line = HoveredCurve {
        static_layer: lines.static_layer.clone(),
        curve: row
            .map(|row| (lines.results.answers[row.answer_index].curve.clone(), row.label.clone())),
    };
    html! {
        <div class="class-view">
            <div class="class-main">
                <div class="card class-plot">
                    {props.header.clone()}
                    <HoverChart
                        class="class-lines"
                        layers={vec![Layer::new(lines.static_layer.clone()), Layer::new(lines.clone()), Layer::new(hovered_line)]}
                        description="Plot of the points and of every student’s line. The table has each line."
                        on_hover={make_hover_handler(|layers, context, pixel| layers.lines.hit_test(context, pixel))}
                    />
                    {props.stage_buttons.clone()}
                </div>
                {props.summary.clone()}
            </div>
            <div class="class-side">
                if let Some(dots) = dots {
                    <div class="card class-map">
                        <HoverChart
                            class="class-dots"
                            layers={vec![Layer::new(dots.surface.clone()), Layer::new(dots.clone()), Layer::new(dots.to_hover_layer(*hovered))]}
                            description="The error landscape, with a dot for each student’s line."
                            on_hover={make_hover_handler(|layers, context, pixel| layers.dots.as_ref()?.hit_test(context, pixel))}
                        />
                    </div>
                }
                if !ranking.rows.is_empty() {
                    <RankingTable {ranking} hovered={*hovered} on_hover={&on_hover} {on_delete} />
                }
                {props.collector.clone()}
            </div>
        </div>
    }
}
