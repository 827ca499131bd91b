//! The session's controllers, and what an exercise hides.

mod exercise_visibility;
mod first_visit;
mod import_controller;
mod job_controller;
mod preparation;
mod solver_controller;
