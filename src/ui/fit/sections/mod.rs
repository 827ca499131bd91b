//! The sections beside the plot, which start closed.

mod bootstrap;
mod compare;
mod derived;
mod descent;
mod landscape;
mod list;
mod predict;
mod report;
mod residual_charts;
mod residuals;
mod unknowns;

pub use descent::LandscapePanel;
pub use list::Sections;
pub use predict::PredictSection;
