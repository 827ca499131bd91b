//! Numerical methods and data types, with no dependency on the browser or on rendering.

pub mod data;
pub mod fitting;
pub mod formula;
pub mod measures;
pub mod models;
pub mod numeric;
pub mod statistics;
pub mod text;
