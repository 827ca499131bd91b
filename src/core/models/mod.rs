//! Models, and curves: a model with a value for each parameter.

mod built_in_quantities;
mod curve;
mod curve_form;
mod derived_quantity;
mod display_rounding;
mod equation;
mod forms;
mod linearising_transform;
mod model;
mod origin;
mod reported;
mod scoring;
mod sensitivity;
mod units;

pub use built_in_quantities::BuiltInQuantity;
pub use curve::Curve;
pub use curve_form::{CurveForm, FormParameter};
pub use derived_quantity::{DerivedQuantity, ParameterScope};
pub use forms::ParameterSource;
pub use linearising_transform::{INTERCEPT, LinearisingTransform, SLOPE};
pub use model::{MAX_DEGREE, Model};
pub use reported::ReportedCurve;
pub use scoring::PointError;
