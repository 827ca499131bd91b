//! The input parser: reads typed or pasted text with the cell grammar, in a column's format.

mod error;
mod format;
mod list;
mod time;
mod value;

pub use error::InputError;
pub use format::{InputFormat, parse_number};
pub(crate) use value::parse_value;
