//! Scales, ticks, clipping, and each chart as a layer that plotters draws on any backend.

pub mod axes;
pub mod class;
pub mod curve_sampling;
pub mod density;
pub mod export;
pub mod fit;
pub mod geometry;
pub mod group_style;
pub mod histogram;
pub mod layer;
pub mod marker_shape;
pub mod painter;
pub mod palette;
pub mod pan_zoom;
pub mod point_series;
pub mod scale;
pub mod score;
mod text_metrics;
pub mod ticks;
