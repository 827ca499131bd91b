//! The document, its reducer and the derived values, without a browser.

#[path = "../common/checks.rs"]
mod checks;
mod class;
mod export;
mod fit;
#[path = "../common/fit_actions.rs"]
mod fit_actions;
mod lesson;
mod saved;
mod score;
mod session;
mod table;
