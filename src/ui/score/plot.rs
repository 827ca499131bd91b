//! One of the three scatter plots of a model's rows, with hover, zoom and pan.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use web_sys::Element;
use yew::prelude::*;

use super::bars::toggle_selection;
use crate::core::numeric::{Interval, PerAxis};
use crate::plot::layer::Layer;
use crate::plot::painter::RenderContext;
use crate::plot::pan_zoom::{PanZoom, PointerPress};
use crate::plot::score::{HoverLayer, ScatterPlot};
use crate::state::document::{Gesture, PointId, ScorePlot};
use crate::state::score::cards::{OrderSelect, PlotText};
use crate::state::score::{ScoreAction, ScoreAnalysis};
use crate::ui::browser::{parse_arrow_key, to_local_pixel};
use crate::ui::chart::{Chart, capture_touches, listen_for_zoom};
use crate::ui::controls::Select;
use crate::ui::editor::Editor;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub analysis: Rc<ScoreAnalysis>,
    pub plot: ScorePlot,
    pub highlighted_row: Option<usize>,
}

pub enum Message {
    Measured(RenderContext),
    PointerDown(PointerEvent),
    PointerMove(PointerEvent),
    PointerUp(PointerEvent),
    PointerLeave,
    Wheel(PanZoom),
    Zoom(PanZoom),
    Pan(PanZoom),
}

#[derive(Default)]
pub struct PlotCard {
    root: NodeRef,
    render_context: Option<RenderContext>,
    drag: Option<PointerPress>,
    /// While true, a touch pans the plot. Otherwise it scrolls the page.
    is_zoomed: Rc<Cell<bool>>,
    listeners: Vec<EventListener>,
}

impl PlotCard {
    fn handle_message(&mut self, props: &Props, message: Message) -> Option<()> {
        let (editor, render_context) = (&props.editor, self.render_context?);
        let scatter = ScatterPlot::new(&props.analysis, props.plot)?;
        let (transform, root) = (scatter.compute_transform(&render_context), &self.root);
        let pixel = |event: &MouseEvent| to_local_pixel(root, event.client_x(), event.client_y());
        let zoom = |PerAxis { x, y }: PerAxis<Option<Interval>>| {
            ScoreAction::Zoom(props.plot, x.zip(y).map(|(x, y)| PerAxis::new(x, y)))
        };
        match (message, &mut self.drag) {
            (Message::PointerDown(event), drag) if event.button() == 0 && event.is_primary() => {
                *drag = Some(PointerPress::new(pixel(&event), transform));
                root.cast::<Element>()?.set_pointer_capture(event.pointer_id()).ok()?;
            }
            (Message::PointerMove(event), Some(drag)) if event.is_primary() => {
                if drag.track_move(pixel(&event)) && self.is_zoomed.get() {
                    editor.apply_gesture(Gesture::Drag, zoom(drag.pan_to(pixel(&event))));
                }
            }
            (Message::PointerMove(event), None) => {
                editor.hover_point(
                    scatter.hit_test(&render_context, pixel(&event)).map(PointId::Row),
                );
            }
            (Message::PointerUp(event), drag) => match drag.take()?.is_drag {
                true => editor.commit_gesture(),
                false => toggle_selection(editor, scatter.hit_test(&render_context, pixel(&event))),
            },
            (Message::PointerLeave, drag) => {
                *drag = None;
                editor.commit_gesture();
                editor.hover_point(None);
            }
            (Message::Wheel(change) | Message::Pan(change), _) => {
                editor.apply_gesture(Gesture::Zoom, zoom(change.apply_to(&transform)));
            }
            (Message::Zoom(change), _) => editor.apply(zoom(change.apply_to(&transform))),
            (Message::Measured(_) | Message::PointerDown(_) | Message::PointerMove(_), _) => {}
        }
        Some(())
    }
}

impl Component for PlotCard {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Measured(render_context) => self.render_context = Some(render_context),
            message => _ = self.handle_message(context.props(), message),
        }
        false
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (Props { editor, analysis, plot, highlighted_row }, link) =
            (context.props(), context.link());
        let Some((scatter, labels)) =
            ScatterPlot::new(analysis, *plot).zip(PlotText::new(analysis, *plot, *highlighted_row))
        else {
            return Html::default();
        };
        let is_zoomed = analysis.settings.zooms[*plot as usize].is_some();
        self.is_zoomed.set(is_zoomed);
        let onkeydown = link.batch_callback(move |event: KeyboardEvent| {
            let (right, up) = parse_arrow_key(&event.key()).filter(|_| is_zoomed)?;
            event.prevent_default();
            Some(Message::Pan(PanZoom::Pan(right, up)))
        });
        let (legend, name) = (scatter.caption(), labels.name);
        let hover_layer = HoverLayer { scatter: scatter.clone(), row: *highlighted_row };
        let order = OrderSelect::new(analysis).filter(|_| *plot == ScorePlot::ErrorInOrder);
        html! {
            <section class={classes!("card", "score-plot", ["against", "by-prediction", "in-order"][*plot as usize])}>
                <div class="card-head">
                    <h2>{analysis.format_title(name)}</h2>
                    <div class="tools plot-tools" {onkeydown}>
                        if let Some(OrderSelect { labels, columns, selected_index: selected }) = order {
                            <Select name="Order" options={labels} {selected} on_select={editor.map_callback(move |index: usize| ScoreAction::SetOrderColumn(columns[index]))} />
                        }
                        <button type="button" class="icon" aria-label={format!("Zoom out: {name}")} title="Zoom out" onclick={link.callback(|_| Message::Zoom(PanZoom::ZoomOut))}>{"−"}</button>
                        <button type="button" class="icon" aria-label={format!("Zoom in: {name}")} title="Zoom in" onclick={link.callback(|_| Message::Zoom(PanZoom::ZoomIn))}>{"+"}</button>
                    </div>
                </div>
                <div
                    ref={&self.root}
                    class={classes!("surface", is_zoomed.then_some("zoomed"))}
                    onpointerdown={link.callback(Message::PointerDown)}
                    onpointermove={link.callback(Message::PointerMove)}
                    onpointerup={link.callback(Message::PointerUp)}
                    onpointercancel={link.callback(|_| Message::PointerLeave)}
                    onpointerleave={link.callback(|_| Message::PointerLeave)}
                >
                    <Chart
                        class="scatter"
                        layers={vec![Layer::new(scatter), Layer::new(hover_layer)]}
                        description={labels.description}
                        on_measure={link.callback(Message::Measured)}
                    />
                </div>
                <div class="plot-key">
                    if let Some(row) = labels.hovered_row_text {
                        <p class="finding">{row}</p>
                    } else {
                        <p class="finding muted">{legend}</p>
                    }
                    if is_zoomed {
                        <button type="button" class="small" aria-label={format!("Reset zoom: {name}")} onclick={editor.action_callback(ScoreAction::Zoom(*plot, None))}>{"Reset zoom"}</button>
                    }
                </div>
            </section>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first_render: bool) {
        if is_first_render {
            let on_zoom = context.link().callback(Message::Wheel);
            self.listeners.extend(listen_for_zoom(&self.root, on_zoom));
            (self.listeners).extend(capture_touches(&self.root, self.is_zoomed.clone()));
        }
    }
}
