//! The Score view's measures, messages and charts.

mod column_inference;
mod column_selection;
mod from_fit;
mod joins;
mod measures;
mod ranking;
mod row_ids;
mod sharing;
mod support;
