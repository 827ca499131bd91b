//! The animation from a linear axis to a logarithmic one, and back.

use gloo::render::{AnimationFrame, request_animation_frame};
use mse_deferred::deferred;
use yew::Callback;

use crate::core::data::Viewport;

const DURATION_MS: f64 = 380.0;

pub struct ScaleTransition {
    from: Viewport,
    start_ms: Option<f64>,
    /// The weight of the old scale, from 1 to 0.
    remaining: f64,
    _frame: AnimationFrame,
}

impl ScaleTransition {
    /// `on_frame` receives the frame's timestamp, and should pass it to `advance`.
    pub fn new(from: Viewport, on_frame: Callback<f64>) -> Self {
        Self {
            from,
            start_ms: None,
            remaining: 1.0,
            _frame: request_animation_frame(move |time_ms| on_frame.emit(time_ms)),
        }
    }

    /// Returns the state at `time_ms`, or `None` once the transition has finished.
    #[deferred]
    pub fn advance(self, time_ms: f64, on_frame: Callback<f64>) -> Option<Self> {
        let start_ms = self.start_ms.unwrap_or(time_ms);
        let progress = (time_ms - start_ms) / DURATION_MS;
        (progress < 1.0).then(|| Self {
            start_ms: Some(start_ms),
            remaining: 1.0 - progress * progress * (3.0 - 2.0 * progress),
            ..Self::new(self.from, on_frame)
        })
    }

    #[deferred]
    pub fn blend(&self) -> (Viewport, f64) {
        (self.from, self.remaining)
    }
}
