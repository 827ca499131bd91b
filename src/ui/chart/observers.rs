//! Observes the events that require a chart to be redrawn.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, EventTarget, ResizeObserver};
use yew::Callback;

use crate::plot::painter::RenderContext;
use crate::plot::palette::Palette;
use crate::ui::browser::matches_media_query;
use crate::ui::visibility::VisibilityObserver;

const DARK_MODE_QUERY: &str = "screen and (prefers-color-scheme: dark)";

pub enum ChartChange {
    Visibility(bool),
    /// A canvas context was restored, blank, after a GPU reset.
    ContextRestored,
    Measured(RenderContext),
}

pub struct RedrawObservers {
    /// Under `data-lazy-charts`, a chart is not drawn until it is on screen.
    pub is_lazy: bool,
    resize_observer: ResizeObserver,
    _on_resize: Closure<dyn Fn(Array)>,
    _visibility_observer: VisibilityObserver,
    _listeners: Vec<EventListener>,
}

pub fn measure_chart(chart: &Element, for_print: bool) -> Option<RenderContext> {
    let bounds = chart.get_bounding_client_rect();
    let style = window().get_computed_style(chart).ok()??;
    let font_size = style.get_property_value("font-size").ok()?;
    let render_context = RenderContext {
        pixel_ratio: window().device_pixel_ratio().max(if for_print { 2.0 } else { 0.1 }),
        em: font_size.trim_end_matches("px").parse().ok()?,
        palette: if matches_media_query(DARK_MODE_QUERY) && !for_print {
            &Palette::DARK
        } else {
            &Palette::LIGHT
        },
        ..RenderContext::new(bounds.width(), bounds.height())
    };
    (bounds.width() > 0.0).then_some(render_context)
}

impl RedrawObservers {
    pub fn new(chart: &Element, on_change: Callback<ChartChange>) -> Option<Self> {
        let element = chart.clone();
        let remeasure = on_change
            .filter_reform(move |()| measure_chart(&element, false).map(ChartChange::Measured));
        let listen = |target: &EventTarget, name: &'static str| {
            let remeasure = remeasure.clone();
            EventListener::new(target, name, move |_| _ = remeasure.emit(()))
        };
        let mut listeners = Vec::from(["resize", "afterprint"].map(|name| listen(&window(), name)));
        // Moving to another screen changes the pixel ratio without a resize.
        let resolution = format!("(resolution: {}dppx)", window().device_pixel_ratio());
        for query in ["(prefers-color-scheme: dark)", &resolution] {
            listeners.push(listen(&*window().match_media(query).ok()??, "change"));
        }
        // The event does not bubble.
        let (on_restore, options) =
            (on_change.clone(), EventListenerOptions::run_in_capture_phase());
        listeners.push(EventListener::new_with_options(
            chart,
            "contextrestored",
            options,
            move |_| on_restore.emit(ChartChange::ContextRestored),
        ));
        let on_resize = Closure::<dyn Fn(Array)>::new(move |_| _ = remeasure.emit(()));
        let resize_observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
        resize_observer.observe(chart);

        Some(Self {
            is_lazy: chart.closest("[data-lazy-charts]").ok()?.is_some(),
            resize_observer,
            _on_resize: on_resize,
            _visibility_observer: VisibilityObserver::new(
                chart,
                on_change.reform(ChartChange::Visibility),
            )?,
            _listeners: listeners,
        })
    }
}

impl Drop for RedrawObservers {
    fn drop(&mut self) {
        self.resize_observer.disconnect();
    }
}
