//! Observes whether an element intersects the viewport.

use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry};
use yew::Callback;

/// Reports the initial visibility and each change, until it is dropped.
pub struct VisibilityObserver {
    observer: IntersectionObserver,
    _handler: Closure<dyn Fn(Array)>,
}

impl VisibilityObserver {
    pub fn new(element: &Element, on_change: Callback<bool>) -> Option<Self> {
        let handler = Closure::<dyn Fn(Array)>::new(move |entries: Array| {
            let latest: IntersectionObserverEntry = entries.pop().unchecked_into();
            on_change.emit(latest.is_intersecting());
        });
        let observer = IntersectionObserver::new(handler.as_ref().unchecked_ref()).ok()?;
        observer.observe(element);
        Some(Self { observer, _handler: handler })
    }
}

impl Drop for VisibilityObserver {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
