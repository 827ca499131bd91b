//! The Score view's charts.

mod bars;
mod scatter;

pub use bars::SquaredErrorChart;
pub use scatter::{HoverLayer, ScatterPlot};
