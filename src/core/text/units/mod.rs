//! Unit algebra, and conversion between units of the same dimension.

mod compound;
mod conversion;

pub use compound::CompoundUnit;
pub use conversion::{UnitScale, shift_decimal_point};
