//! The Fit view's settings and derived state.
//!
//! `FitSettings` selects `PartitionedPoints` from the dataset. With a model they form a `Problem`,
//! which caches the fits. `FitAnalysis` is a snapshot of the results, and `cards` formats it.

mod actions;
mod analysis;
mod bootstrap;
pub mod cards;
mod column_change;
mod curve_set;
mod derived;
mod descent;
mod group_actions;
mod group_analysis;
mod initial_curves;
mod input_uncertainties;
mod labels;
mod memo;
mod overlay;
mod plotted_points;
mod prediction;
mod problem;
mod reconcile;
mod reported_origin;
mod request;
mod unknowns;
mod viewport;

pub use actions::FitAction;
pub use analysis::{FitAnalysis, FitGroup, VisibleCurve};
pub use bootstrap::BootstrapRequest;
pub use curve_set::CurveSet;
pub use derived::DerivedResult;
pub use descent::{DescentRun, iter_displayed_steps};
pub use group_actions::GroupAction;
pub use memo::FitMemo;
pub use memo::{CurveScores, UpdateRate};
pub use overlay::CurveOverlay;
pub use prediction::Prediction;
pub use problem::{FitSolution, FitStatus, MAX_INTERACTIVE_POINTS, Problem};
pub use request::{FitRequest, FitResponse};
pub use unknowns::UnknownResult;

pub use crate::state::document::FitKind;
