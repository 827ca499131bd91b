//! The error landscape, with a draggable marker for each line.

use yew::prelude::*;

use crate::core::models::{Curve, INTERCEPT, SLOPE};
use crate::core::numeric::{Line, Shared};
use crate::plot::fit::{LossSurface, LossSurfaceMarkers};
use crate::plot::layer::Layer;
use crate::plot::painter::RenderContext;
use crate::state::document::{Gesture, UserCurveId};
use crate::state::fit::cards::describe_landscape;
use crate::state::fit::{FitAction, FitAnalysis};
use crate::ui::browser::{parse_arrow_key, set_style, to_local_pixel};
use crate::ui::chart::Chart;
use crate::ui::editor::Editor;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Shared<FitAnalysis>,
    /// The iterates of the current gradient descent run.
    pub path: Vec<Line>,
}

pub enum Message {
    Measured(RenderContext),
    PointerDown(PointerEvent, UserCurveId),
    PointerMove(PointerEvent),
    Apply(FitAction),
    Release,
}

#[derive(Default)]
pub struct LandscapeMap {
    root: NodeRef,
    markers: [NodeRef; 2],
    render_context: Option<RenderContext>,
    dragged_curve: Option<UserCurveId>,
}

impl LandscapeMap {
    fn create_drag_action(
        &self,
        analysis: &FitAnalysis,
        event: &PointerEvent,
    ) -> Option<FitAction> {
        let (curve_id, landscape, settings) =
            (self.dragged_curve?, LossSurface::new(analysis)?, &analysis.settings);
        let pixel = to_local_pixel(&self.root, event.client_x(), event.client_y());
        let mut curve = Curve::from_line(
            settings.model.clone(),
            landscape.line_from_pixel(&landscape.compute_transform(&self.render_context?), pixel),
        );
        for (value, slider) in curve.values.iter_mut().zip(&settings.sliders) {
            *value = slider.snap(*value);
        }
        Some(FitAction::SetCurve(curve_id, curve))
    }
}

fn handle_arrow_key(event: &KeyboardEvent, curve_id: UserCurveId) -> Option<Message> {
    let (right, up) = parse_arrow_key(&event.key())?;
    event.prevent_default();
    let (parameter, steps) =
        (if right == 0.0 { INTERCEPT } else { SLOPE }, if event.shift_key() { 10.0 } else { 1.0 });
    Some(Message::Apply(FitAction::StepSlider(curve_id, parameter, (right + up) * steps)))
}

impl Component for LandscapeMap {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let Props { editor, analysis, .. } = context.props();
        let apply = |action| editor.apply_gesture(Gesture::Drag, action);
        match message {
            Message::Measured(render_context) => {
                return self.render_context.replace(render_context) != Some(render_context);
            }
            Message::PointerDown(event, curve_id) => {
                let _ = event
                    .target_unchecked_into::<web_sys::Element>()
                    .set_pointer_capture(event.pointer_id());
                self.dragged_curve = Some(curve_id);
            }
            Message::PointerMove(event) => {
                self.create_drag_action(analysis, &event).into_iter().for_each(apply)
            }
            Message::Apply(action) => apply(action),
            Message::Release => {
                self.dragged_curve = None;
                editor.commit_gesture();
            }
        }
        false
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (Props { analysis, path, .. }, link) = (context.props(), context.link());
        let Some(landscape) = LossSurface::new(analysis) else {
            return Html::default();
        };
        let marks = LossSurfaceMarkers::new(landscape.clone(), analysis, path.clone());
        html! {
            <div ref={&self.root} class="landscape-map">
                <Chart layers={vec![Layer::new(landscape), Layer::new(marks)]} description={describe_landscape(analysis)} on_measure={link.callback(Message::Measured)} />
                for (curve_id, _) in analysis.user_curves() {
                    <div
                        key={curve_id.lowercase_name()}
                        ref={&self.markers[curve_id as usize]}
                        class="mark"
                        role="application"
                        tabindex="0"
                        aria-label={format!("{} mark. Left and right arrows turn the line; up and down shift it.", curve_id.name())}
                        onpointerdown={link.callback(move |event| Message::PointerDown(event, curve_id))}
                        onpointermove={link.callback(Message::PointerMove)}
                        onlostpointercapture={link.callback(|_| Message::Release)}
                        onkeydown={link.batch_callback(move |event| handle_arrow_key(&event, curve_id))}
                        onkeyup={link.callback(|_| Message::Release)}
                    />
                }
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        let analysis = &context.props().analysis;
        let Some((landscape, render_context)) = LossSurface::new(analysis).zip(self.render_context)
        else {
            return;
        };
        let transform = landscape.compute_transform(&render_context);
        for (curve_id, line) in analysis
            .user_curves()
            .filter_map(|(curve_id, visible)| Some((curve_id, visible.curve.line()?)))
        {
            let position = landscape.pixel_from_line(&transform, line);
            set_style(
                &self.markers[curve_id as usize],
                "translate",
                &format!("{}px {}px", position.x as i32, position.y as i32),
            );
        }
    }
}
