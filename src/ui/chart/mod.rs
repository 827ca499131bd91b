//! A stack of canvases, one for each layer, each redrawn only when its layer changes.

mod canvas;
mod observers;
mod touch;
mod wheel;

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use yew::prelude::*;

pub use canvas::paint_layer;
use observers::{ChartChange, RedrawObservers, measure_chart};
pub use touch::capture_touches;
pub use wheel::listen_for_zoom;

use super::time_slice::{SlicedTask, run_slice};
use crate::plot::density::render_density;
use crate::plot::layer::{Draw, Layer};
use crate::plot::painter::RenderContext;
use crate::state::cooperative::{Task, block_on};

/// An off-screen chart is redrawn after this many milliseconds without a change.
const OFF_SCREEN_DEBOUNCE_MS: u32 = 300;
/// A redraw that takes less than this is shown in the current frame. A longer one continues in slices.
const REDRAW_BUDGET_MS: f64 = 32.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Ordered from bottom to top, unless the style sheet overrides the stacking.
    pub layers: Vec<Layer>,
    /// The accessible description of the chart.
    pub description: AttrValue,
    /// The style sheet must give the chart its size.
    #[prop_or_default]
    pub class: &'static str,
    /// Receives the chart's size and style whenever they change, for hit testing.
    #[prop_or_default]
    pub on_measure: Callback<RenderContext>,
}

pub enum Message {
    Observed(ChartChange),
    Draw,
    /// `draw_task` has drawn these layers.
    Drawn(Vec<Layer>),
}

#[derive(Default)]
pub struct Chart {
    root: NodeRef,
    observers: Option<RedrawObservers>,
    render_context: Option<RenderContext>,
    /// The layer last drawn on each canvas.
    drawn_layers: Vec<Layer>,
    /// A draw that has outlasted its first time slice.
    draw_task: Option<SlicedTask>,
    /// The latest layers, shared with the `beforeprint` listener.
    print_layers: Rc<RefCell<Vec<Layer>>>,
    print_listener: Option<EventListener>,
    is_on_screen: bool,
    animation_frame: Option<AnimationFrame>,
    debounce: Option<Timeout>,
}

/// Returns a task that paints those of `layers` that differ from `drawn_layers`, and returns
/// those now drawn. It changes all canvases in its last step, so that they always have the same axes.
fn create_draw_task(
    root: NodeRef,
    mut layers: Vec<Layer>,
    drawn_layers: &[Layer],
    render_context: RenderContext,
) -> Task<'static, Vec<Layer>> {
    let is_changed = |&index: &usize| drawn_layers.get(index) != Some(&layers[index]);
    let indices: Vec<usize> = (0..layers.len()).filter(is_changed).collect();
    Box::pin(async move {
        let mut images = Vec::new();
        for &index in &indices {
            images.push(render_density(layers[index].list_dense_series(&render_context)).await);
        }
        for (index, image) in indices.into_iter().zip(images) {
            // A new layer has no canvas until the chart has been rendered.
            let Some(canvas) = root.get().and_then(|root| root.child_nodes().get(index as u32))
            else {
                layers.truncate(index);
                break;
            };
            paint_layer(canvas.unchecked_ref(), &layers[index], image, render_context);
        }
        layers
    })
}

impl Chart {
    fn schedule_draw(&mut self, context: &Context<Self>) {
        let draw = context.link().callback(|()| Message::Draw);
        if self.is_on_screen {
            self.animation_frame
                .get_or_insert_with(|| request_animation_frame(move |_| draw.emit(())));
        } else if !self.observers.as_ref().is_none_or(|observers| observers.is_lazy) {
            self.debounce = Some(Timeout::new(OFF_SCREEN_DEBOUNCE_MS, move || draw.emit(())));
        }
    }

    /// A draw in progress is not interrupted, so that a continuous pan is still shown.
    fn start_draw(&mut self, context: &Context<Self>) {
        (self.animation_frame, self.debounce) = (None, None);
        if let (Some(render_context), None) = (self.render_context, &self.draw_task) {
            let (root, layers) = (self.root.clone(), context.props().layers.clone());
            let mut task = create_draw_task(root, layers, &self.drawn_layers, render_context);
            // A new or resized chart shares this browser task with the render that caused it.
            let budget_ms = if self.drawn_layers.is_empty() { 0.0 } else { REDRAW_BUDGET_MS };
            match run_slice(&mut task, budget_ms) {
                Some(layers) => self.finish_draw(context, layers),
                None => {
                    let on_finish = context.link().callback(Message::Drawn);
                    self.draw_task = Some(SlicedTask::spawn(task, on_finish));
                }
            }
        }
    }

    fn finish_draw(&mut self, context: &Context<Self>, layers: Vec<Layer>) {
        self.drawn_layers = layers;
        if self.drawn_layers != context.props().layers {
            self.schedule_draw(context);
        }
    }

    fn invalidate_canvases(&mut self) {
        (self.drawn_layers, self.draw_task) = (Vec::new(), None);
    }
}

impl Component for Chart {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let mut chart = Self::default();
        chart.print_layers.replace(context.props().layers.clone());
        // Registered here, because Yew can yield to the browser before it calls `rendered`.
        let (root, layers, link) =
            (chart.root.clone(), chart.print_layers.clone(), context.link().clone());
        chart.print_listener = Some(EventListener::new(&window(), "beforeprint", move |_| {
            if let Some(render_context) = root.cast().and_then(|root| measure_chart(&root, true)) {
                // Paint synchronously: the page is printed before Yew delivers every message.
                let layers = layers.borrow().clone();
                block_on(create_draw_task(root.clone(), layers, &[], render_context));
                link.send_message(Message::Observed(ChartChange::Measured(render_context)));
            }
        }));
        chart
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        if props.layers != old.layers {
            self.print_layers.replace(props.layers.clone());
            self.schedule_draw(context);
        }
        (props.class, &props.description, props.layers.len())
            != (old.class, &old.description, old.layers.len())
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        let should_draw = match message {
            Message::Draw => true,
            Message::Drawn(layers) => {
                if self.draw_task.take_if(|task| task.is_finished()).is_some() {
                    self.finish_draw(context, layers);
                }
                return false;
            }
            Message::Observed(ChartChange::Visibility(is_on_screen)) => {
                self.is_on_screen = is_on_screen;
                is_on_screen
            }
            Message::Observed(ChartChange::ContextRestored) => {
                self.invalidate_canvases();
                false
            }
            Message::Observed(ChartChange::Measured(render_context)) => {
                if self.render_context.replace(render_context) != Some(render_context) {
                    self.invalidate_canvases();
                    props.on_measure.emit(render_context);
                }
                // Draw immediately, or a resized canvas would appear stretched for one frame.
                self.is_on_screen
            }
        };
        if should_draw {
            self.start_draw(context);
        } else {
            self.schedule_draw(context);
        }
        false
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let canvases = props.layers.iter().map(|_| html! { <canvas></canvas> });
        html! {
            <div ref={&self.root} class={classes!("chart", props.class)} role="img" aria-label={&props.description}>
                {for canvases}
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first_render: bool) {
        if let Some(root) = self.root.cast().filter(|_| is_first_render) {
            self.observers =
                RedrawObservers::new(&root, context.link().callback(Message::Observed));
        }
    }
}
