//! The Fit view's charts.

mod bootstrap_curves;
mod curve_labels;
mod curve_layer;
mod curve_styles;
mod descent;
mod distribution;
mod drag;
mod error_bars;
mod guides;
mod influence;
mod loss_surface;
mod notes;
mod overlays;
mod point_placement;
mod residual_marks;
mod residuals;
mod static_layer;

pub use curve_labels::{LabelledPath, draw_curve_labels};
pub use curve_layer::{CurveLayer, GroupLabelBounds, HighlightState};
pub use descent::DescentChart;
pub use distribution::DistributionChart;
pub use drag::{DragState, HitTarget};
pub use influence::InfluenceMarks;
pub use loss_surface::{LossSurface, LossSurfaceMarkers};
pub use notes::{PlotNote, list_omissions};
pub use point_placement::{create_placement_action, find_free_position};
pub use residuals::ResidualPlot;
pub use static_layer::{MAX_RESIDUAL_MARKS, StaticLayer};
