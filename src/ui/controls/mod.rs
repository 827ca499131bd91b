//! Controls that any view can use.

mod bar;
mod checkbox;
mod dialog;
mod equation;
mod formula_field;
mod group_label;
mod menu;
mod readout;
mod select;
mod terms;

pub use bar::FractionBar;
pub use checkbox::render_checkbox;
pub use dialog::Dialog;
pub use equation::render_equation;
pub use formula_field::{FormulaField, render_formula_error};
pub use group_label::render_group_label;
pub use menu::Menu;
pub use readout::{render_labelled_value, render_pair, render_value};
pub use select::Select;
pub use terms::{render_selected_terms, render_terms};
