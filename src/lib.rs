//! MSE Lab: fit a line by hand and see what its error is made of. See docs/architecture.md.

// Much of the crate is used only by `ui`, so only the wasm build can tell what is dead code.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

pub use mse_core::{core, import};

pub mod plot;
pub mod state;
#[cfg(target_arch = "wasm32")]
pub mod ui;
