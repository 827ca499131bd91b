//! The Class menu, its dialogs and views, and the student's submission form.

mod backup;
mod board;
mod choose_exercise;
mod collector;
mod exercise_dialog;
mod hover_chart;
mod menu;
mod present;
mod ranking;
mod results_menu;
mod submission;
mod view;

pub use exercise_dialog::ExerciseDialog;
pub use menu::ClassMenu;
pub use present::PresentationBar;
pub use submission::SubmissionCard;
pub use view::ClassView;
