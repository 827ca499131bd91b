//! Derives the students' and the teacher's copies of an exercise, and the document that displays
//! the answers.

use crate::state::document::{
    DisplayToggle, Document, ExerciseRules, InitialState, UserCurveId, ViewSettings,
    remove_test_rows,
};

/// Returns the students' copy: a visible red curve, no test rows, and `rules` applied.
pub(crate) fn create_handout(start: &InitialState, rules: ExerciseRules) -> InitialState {
    let (mut dataset, mut settings) = (start.dataset.clone(), start.settings.clone());
    if let ViewSettings::Fit(settings) = &mut settings {
        remove_test_rows(&mut dataset, settings);
        if settings.user_curve(UserCurveId::Red).is_hidden {
            settings.start_manual_fit(&dataset);
        }
        settings.curves[UserCurveId::Green as usize].is_hidden |= rules.hide_second_line;
        settings.auto_initialises_curves = false;
        if rules.hide_mse {
            settings.display.set(DisplayToggle::MeanSquare, false);
        }
        if rules.hide_tools {
            settings.clear_prediction_inputs();
        }
        for (section, is_open) in &mut settings.display.sections {
            *is_open &= rules.lists_section(section);
        }
    }
    InitialState { dataset, settings }
}

/// Returns what the teacher's page starts from. It may be projected, so it is the students' copy,
/// with the fits that `rules` hide switched off.
pub(crate) fn create_teacher_view(start: &InitialState, rules: ExerciseRules) -> InitialState {
    let mut view = create_handout(start, rules);
    if let ViewSettings::Fit(settings) = &mut view.settings
        && rules.hide_best_fit
    {
        settings.display.set(DisplayToggle::BestFit, false);
        settings.display.set(DisplayToggle::LeastAbsolute, false);
    }
    view
}

/// Returns the document on which answers are drawn: the best fit and, optionally, the test set.
pub fn create_results_document(start: &InitialState, shows_test_set: bool) -> Document {
    let (mut dataset, mut settings) = (start.dataset.clone(), start.settings.clone());
    if let ViewSettings::Fit(settings) = &mut settings {
        // Each answer is one curve for all visible points, and so is the best fit beside them.
        settings.grouping.pools_y_columns = true;
        match shows_test_set {
            true => (settings.zoom, settings.axis_limits) = Default::default(),
            false => remove_test_rows(&mut dataset, settings),
        }
        settings.show_only_best_fit();
        settings.display.set(DisplayToggle::Residuals, false);
        settings.display.set(DisplayToggle::Bootstrap, false);
        settings.clear_prediction_inputs();
    }
    Document::new(dataset, settings)
}
