//! Student answers, as curves on the plot and as markers on the loss surface.

mod dots;
mod hit_test;
mod lines;

pub use dots::{AnswerMarkers, HoveredMarker};
pub use lines::{AnswerCurves, HoveredCurve};
