//! The lesson's logic. Its text is in static/lesson/, and docs/lesson.md specifies the interface.

mod live_values;
mod named_values;
mod placeholders;
mod practice;
mod progress;
mod sampling;
mod scene;
mod template;

pub use live_values::update_live_values;
pub use named_values::NamedValues;
pub use placeholders::compute_placeholders;
pub use practice::{Grade, PracticeProblem};
pub use progress::{LessonProgress, MAX_LESSON_DEGREE};
pub use scene::{Scene, to_standalone_document};
pub use template::{fill_template, parse_chapter_names};
