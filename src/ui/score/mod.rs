//! The Score view. Its bar chart is also a figure of the lesson.

mod add_predictions;
mod arithmetic;
mod bars;
mod measures;
mod plot;
mod ranking;
mod summary;
mod toolbar;
mod view;

pub use view::{render_score_view, render_squared_errors};
