//! Version 2: Protocol Buffers messages, and their conversion to and from the runtime types.
//!
//! To save a new value, add a field with the next free tag. Its default must reproduce the behaviour
//! of documents saved without it. Never change the meaning of a tag or an id, or reuse one.

pub mod class;
mod derived;
pub mod document;
mod filter;
pub mod fit;
mod grouping;
mod input_uncertainty;
mod notation;
pub mod score;
pub mod table;
