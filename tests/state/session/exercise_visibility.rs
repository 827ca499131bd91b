//! The controls that each exercise rule hides.

use mse_lab::state::document::{Dataset, ExerciseRules, Section, UserCurveId};

fn list_hidden_controls(set_rule: fn(&mut ExerciseRules)) -> Vec<&'static str> {
    let mut rules = ExerciseRules::default();
    set_rule(&mut rules);
    let controls = [
        ("red", rules.shows_line_card(UserCurveId::Red)),
        ("green", rules.shows_line_card(UserCurveId::Green)),
        ("predict", rules.lists_section(Section::Predict)),
        ("report", rules.lists_section(Section::Report)),
        ("compare", rules.lists_section(Section::CompareModels)),
        ("landscape", rules.lists_section(Section::Landscape)),
        ("score", rules.allows_scoring()),
        ("entry", rules.shows_entry_layout(&Dataset::new_empty(&["x", "y"]))),
    ];
    let hidden = controls.into_iter().filter(|(_, is_visible)| !is_visible);
    hidden.map(|(name, _)| name).collect()
}

#[test]
fn each_rule_hides_only_its_controls() {
    assert!(list_hidden_controls(|_| {}).is_empty());
    assert_eq!(list_hidden_controls(|rules| rules.hide_second_line = true), ["green"]);
    assert_eq!(
        list_hidden_controls(|rules| rules.hide_best_fit = true),
        ["report", "compare", "landscape"]
    );
    assert_eq!(list_hidden_controls(|rules| rules.hide_mse = true), ["compare", "score"]);
    assert_eq!(list_hidden_controls(|rules| rules.hide_tools = true), ["score"]);
    assert_eq!(list_hidden_controls(|rules| rules.lock_data = true), ["entry"]);
}
