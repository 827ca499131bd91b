//! The lesson's logic, and its agreement with the HTML in static/lesson/.

mod claims;
mod html_bindings;
mod practice;
mod progress;
mod sampling;
