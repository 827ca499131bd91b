//! Exercise creation, submission codes and class results.

mod code_fuzz;
mod codes;
mod exercise_creation;
mod exported_parameters;
mod published_exercise;
mod results;
mod students;
mod submission_parser;
mod support;
