//! The document, its reducer, and all values derived from it. No browser.

pub mod class;
pub mod compare;
pub mod cooperative;
pub mod display;
pub mod document;
pub mod export;
pub mod fit;
pub mod glossary;
pub mod lesson;
mod memo_cell;
pub mod saved;
pub mod score;
pub mod session;
pub mod streaming_job;
pub mod table;
pub mod workspace;
