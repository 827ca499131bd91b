//! The Export menu.

mod graph;
mod menu;
mod png;

pub use menu::ExportMenu;
