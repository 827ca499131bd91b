//! The plot: its canvases, and its pointer and keyboard handling.

mod buttons;
mod influence;
mod keys;
mod legend;
mod pointer;
mod props;
mod residuals;
mod surface;
mod tooltip;
mod transition;

use gloo::events::EventListener;
use mse_deferred::deferred;
use yew::prelude::*;

use crate::plot::fit::{CurveLayer, HighlightState, StaticLayer, list_omissions};
use crate::plot::layer::Layer;
use crate::plot::painter::RenderContext;
use crate::plot::pan_zoom::PanZoom;
use crate::state::document::{DisplayToggle, PointId};
use crate::state::fit::FitAnalysis;
use crate::state::fit::cards::{PointTooltip, describe_plot};
use crate::ui::browser::prefers_reduced_motion;
use crate::ui::chart::{Chart, capture_touches, listen_for_zoom};
use crate::ui::deferred::is_deferred_loaded;
use crate::ui::lazy::lazy;
use buttons::PlotButtons;
use influence::{InfluenceInput, render_influence_marks};
use keys::PlotCommand;
use legend::render_group_legend;
pub use props::PlotMode;
use props::Props;
use residuals::ResidualChart;
use surface::PlotSurface;
use tooltip::Tooltip;
use transition::ScaleTransition;

pub enum Message {
    Measured(RenderContext),
    PointerDown(PointerEvent),
    PointerMove(PointerEvent),
    PointerUp,
    PointerLeave,
    DoubleClick(MouseEvent),
    Wheel(PanZoom),
    KeyUp,
    Command(PlotCommand),
    Animate(f64),
}

pub struct Plot {
    surface: PlotSurface,
    transition: Option<ScaleTransition>,
    /// Created once, so that the buttons do not re-render on every frame.
    on_command: Callback<PlotCommand>,
    listeners: Vec<EventListener>,
}

impl Plot {
    /// Returns the CSS class that sets the stacking order, and the layers.
    fn build_layers(&self, props: &Props) -> (&'static str, Vec<Layer>) {
        let mut static_layer = self.surface.static_layer.clone();
        static_layer.axes.transition = self.transition.as_ref().map(ScaleTransition::blend);
        let curve_layer = CurveLayer {
            analysis: props.analysis.clone(),
            static_layer: static_layer.clone(),
            group_labels: self.surface.group_labels.clone(),
            highlight: HighlightState {
                point: props.interaction.active_point(),
                hovered: self.surface.hover.user_curve_id(),
                dragged: props.interaction.dragged_curve,
                shows_all_predictions: props.mode != PlotMode::Full,
                shows_handles: props.can_move_lines(),
                is_export: false,
            },
        };
        let class = if static_layer.is_above_curves() { "points-on-top" } else { "" };
        (class, vec![Layer::new(static_layer), Layer::new(curve_layer)])
    }

    #[deferred]
    fn render_tooltip(&self, props: &Props) -> Option<Html> {
        let id = props.interaction.active_point().filter(|_| !self.surface.is_dragging())?;
        let (details, transform) =
            (PointTooltip::new(&props.analysis, id)?, self.surface.transform()?);
        let row = match props.interaction.selected {
            Some(selected @ (PointId::Row(row) | PointId::Cell { row, .. }))
                if id == selected && props.can_exclude_points() =>
            {
                Some(row)
            }
            _ => None,
        };
        Some(
            html! { <Tooltip editor={&props.editor} {details} {transform} {row} is_row_shared={matches!(id, PointId::Cell { .. })} can_remove={props.can_move_points()} /> },
        )
    }

    fn render_influence(&self, props: &Props) -> Option<Html> {
        let is_on = props.analysis.settings.display.is_on(DisplayToggle::Influence);
        (is_on && self.transition.is_none()).then(|| {
            let input = (props.analysis.clone(), self.surface.static_layer.axes.clone());
            lazy!(tools: render_influence_marks(input: InfluenceInput))
        })
    }

    fn render_footer(&self, props: &Props) -> Html {
        let (analysis, editor) = (&props.analysis, &props.editor);
        let missing = list_omissions(analysis, &self.surface.static_layer);
        let notes = missing.iter().flat_map(|omission| [omission.message.as_str(), &omission.hint]);
        let notes: Vec<&str> =
            notes.chain([props.pointer_hint()]).filter(|note| !note.is_empty()).collect();
        html! {
            <div class="plot-foot">
                <div class="captions">
                    {props.children.clone()}
                    <p class="plot-note">{notes.join(" ")}</p>
                    <p class="key-hint">{props.key_hint()}</p>
                </div>
                if props.can_zoom() {
                    <PlotButtons
                        {editor}
                        is_moving_points={analysis.can_move_points().then(|| props.can_move_points())}
                        is_zoomed={analysis.settings.has_custom_viewport()}
                        on_command={&self.on_command}
                    />
                }
            </div>
        }
    }
}

impl Component for Plot {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        Self {
            surface: PlotSurface::new(StaticLayer::new(&context.props().analysis)),
            transition: None,
            on_command: context.link().callback(Message::Command),
            listeners: Vec::new(),
        }
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let (current, previous, surface) =
            (&context.props().analysis, &old.analysis, &mut self.surface);
        if !StaticLayer::has_same_inputs(current, previous) {
            let label_width = surface.static_layer.axes.y_label_chars;
            surface.static_layer = StaticLayer::new(current);
            if surface.drag.is_some() {
                surface.static_layer.axes.y_label_chars = label_width;
            }
            let log_flags = |analysis: &FitAnalysis| analysis.viewport.map(|axis| axis.is_log);
            let is_rescaled = current.problem.points == previous.problem.points
                && log_flags(current) != log_flags(previous);
            // Dense data is not animated: each frame would take too long to draw.
            let should_animate = is_rescaled
                && !surface.static_layer.training.is_dense()
                && !prefers_reduced_motion();
            self.transition = should_animate.then(|| {
                ScaleTransition::new(previous.viewport, context.link().callback(Message::Animate))
            });
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let (props, surface) = (context.props(), &mut self.surface);
        let hover = surface.hover;
        match message {
            Message::Measured(render_context) => {
                return surface.render_context.replace(render_context) != Some(render_context);
            }
            Message::Animate(time) => {
                self.transition = self.transition.take().and_then(|transition| {
                    transition.advance(time, context.link().callback(Message::Animate))
                });
                return true;
            }
            Message::PointerDown(event) => _ = surface.handle_pointer_down(props, &event),
            Message::PointerMove(event) => _ = surface.handle_pointer_move(props, &event),
            Message::PointerUp => surface.handle_pointer_up(props),
            Message::PointerLeave => surface.handle_pointer_leave(props),
            Message::DoubleClick(event) => _ = surface.handle_double_click(props, &event),
            Message::Wheel(change) => _ = surface.handle_wheel(props, change),
            Message::KeyUp => props.editor.commit_gesture(),
            Message::Command(command) => _ = surface.execute_command(props, command),
        }
        surface.hover != hover
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (props, link) = (context.props(), context.link());
        let (analysis, (class, layers)) = (&props.analysis, self.build_layers(props));
        html! {
            <div class="plot">
                <div class="pictures">
                    <div class="plot-area">
                        <div
                            ref={&self.surface.root}
                            class={classes!("plot-surface", self.surface.cursor_class(props))}
                            role="application"
                            aria-label={format!("Plot. {}", props.key_hint())}
                            tabindex="0"
                            onpointerdown={link.callback(Message::PointerDown)}
                            onpointermove={link.callback(Message::PointerMove)}
                            onpointerup={link.callback(|_| Message::PointerUp)}
                            onpointercancel={link.callback(|_| Message::PointerLeave)}
                            onpointerleave={link.callback(|_| Message::PointerLeave)}
                            ondblclick={link.callback(Message::DoubleClick)}
                            onkeydown={link.batch_callback(|event| PlotCommand::from_key(&event).map(Message::Command))}
                            onkeyup={link.callback(|_| Message::KeyUp)}
                        >
                            <Chart {layers} {class} description={describe_plot(analysis)} on_measure={link.callback(Message::Measured)} />
                            {self.render_influence(props).unwrap_or_default()}
                        </div>
                        <div aria-live="polite">if is_deferred_loaded() { {self.render_tooltip(props)} }</div>
                    </div>
                    if analysis.settings.display.is_on(DisplayToggle::Residuals) {
                        {lazy!(tools: <ResidualChart analysis={analysis.clone()} static_layer={self.surface.static_layer.clone()} />)}
                    }
                </div>
                if analysis.is_grouped() {
                    {render_group_legend(&props.editor, &analysis.problem.points, analysis.rules.lock_data)}
                }
                {self.render_footer(props)}
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first_render: bool) {
        let (root, is_holding) = (&self.surface.root, &self.surface.is_captured);
        if is_first_render && context.props().can_zoom() {
            let on_zoom = context.link().callback(Message::Wheel);
            self.listeners.extend(listen_for_zoom(root, on_zoom));
        }
        if is_first_render {
            (self.listeners).extend(capture_touches(root, is_holding.clone()));
        }
    }
}
