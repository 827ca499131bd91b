//! Checks that the HTML references only defined values, and that every defined value is used.

use std::collections::BTreeSet;
use std::fs;

use mse_lab::core::numeric::Line;
use mse_lab::state::fit::FitAnalysis;
use mse_lab::state::lesson::{
    LessonProgress, NamedValues, Scene, compute_placeholders, fill_template, parse_chapter_names,
    update_live_values,
};
use mse_lab::state::session::Memo;

const LESSON_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/static/lesson");

fn read_html(name: &str) -> String {
    fs::read_to_string(format!("{LESSON_DIRECTORY}/{name}.html")).unwrap()
}

pub fn read_lesson_html() -> String {
    let contents = read_html("contents");
    let chapters: String = parse_chapter_names(&contents).into_iter().map(read_html).collect();
    contents + &chapters
}

fn find_delimited<'a>(html: &'a str, start: &str, end: &str) -> BTreeSet<&'a str> {
    let suffixes = html.split(start).skip(1);
    suffixes.map(|rest| rest.split_once(end).unwrap().0).collect()
}

fn find_attribute_values<'a>(html: &'a str, attribute: &str) -> BTreeSet<&'a str> {
    find_delimited(html, &format!(" {attribute}=\""), "\"")
}

#[test]
fn the_contents_list_every_file_and_each_link_has_its_chapter() {
    let (contents, html) = (read_html("contents"), read_lesson_html());
    let names = parse_chapter_names(&contents);
    assert_eq!(names.len() + 1, fs::read_dir(LESSON_DIRECTORY).unwrap().count());
    for name in &names {
        assert!(read_html(name).contains(&format!("id=\"learn/{name}\"")), "{name}");
    }
    for link in parse_chapter_names(&html) {
        assert!(names.contains(&link), "{link}");
    }
}

#[test]
fn no_placeholder_is_unknown_or_unused() {
    let (html, numbers) = (read_lesson_html(), compute_placeholders());
    let referenced = find_delimited(&html, "{{", "}}");
    let defined: BTreeSet<&str> = numbers.entries().map(|(name, _)| name).collect();
    let mismatches: Vec<_> = referenced.symmetric_difference(&defined).collect();
    assert!(mismatches.is_empty(), "unknown or unused: {mismatches:?}");
    assert!(numbers.entries().all(|(_, value)| value != "–"));
}

#[test]
fn template_errors_name_the_missing_placeholder() {
    let mut values = NamedValues::default();
    values.set("a", "1");
    assert_eq!(fill_template("{{a}} + {{a}}.", &values), Ok("1 + 1.".into()));
    assert_eq!(fill_template("{{a}} + {{b}}", &values), Err("b"));
    assert_eq!(fill_template("{{a", &values), Err("{{"));
}

#[test]
fn every_figure_and_live_value_exists() {
    let (html, progress) = (read_lesson_html(), LessonProgress::default());
    let mut values = NamedValues::default();
    progress.write_values("", &mut values);
    let scenes = find_attribute_values(&html, "data-scene");
    for &name in &scenes {
        let memo = Memo::default();
        let document = Scene(name).build_document(&progress, &memo).expect(name);
        let analysis = FitAnalysis::compute_blocking(&document, &memo.fit);
        update_live_values(Scene(name), &document, analysis.as_ref(), &mut values);
    }
    assert_eq!(find_delimited(&html, "name=\"open\" value=\"", "\""), scenes);
    for attribute in ["data-live", "data-hint", "data-invalid"] {
        for name in find_attribute_values(&html, attribute) {
            assert!(values.find(name).is_some(), "{attribute}={name}");
        }
    }
}

/// Returns a (name, value) pair for each control's `value` attribute or each slider position.
fn list_control_values(html: &str) -> Vec<(&str, String)> {
    let mut controls = Vec::new();
    for (tag, _) in html.split('<').filter_map(|rest| rest.split_once('>')) {
        let first = |attribute| find_attribute_values(tag, attribute).pop_first();
        let end = |attribute| first(attribute)?.parse::<u8>().ok();
        let values = match end("min").zip(end("max")) {
            Some((low, high)) => (low..=high).map(|value| value.to_string()).collect(),
            None => vec![first("value").unwrap_or("").to_owned()],
        };
        controls.extend(values.into_iter().filter_map(|value| Some((first("name")?, value))));
    }
    controls
}

/// Returns the named values after activating each control repeatedly, hovering over each topic,
/// and offsetting the Moore's Law line from the optimum in each direction.
fn collect_reachable_states(html: &str) -> Vec<NamedValues> {
    let mut states = Vec::new();
    for (name, value) in list_control_values(html) {
        let mut progress = LessonProgress::default();
        for _ in 0..7 {
            let mut values = NamedValues::default();
            progress.write_values("", &mut values);
            states.push(values);
            progress.handle_input(name, &value);
        }
    }
    // The page sets these itself, and tests/browser/learn.spec.js covers them.
    let topics =
        find_attribute_values(html, "data-topic").into_iter().map(|topic| ("topic", topic));
    for (name, value) in topics.chain([("cleared", "yes"), ("unsaved", "yes")]) {
        let mut values = NamedValues::default();
        values.set(name, value);
        states.push(values);
    }
    let (scene, memo) = (Scene("challenge"), Memo::default());
    let start = scene.build_document(&LessonProgress::default(), &memo).unwrap();
    let moments = FitAnalysis::compute_blocking(&start, &memo.fit).unwrap().problem.moments;
    let best = moments.unwrap().optimum.with_origin(LessonProgress::default().moore_line().origin);
    for (slope_delta, intercept_delta) in
        [(0.0, 0.0), (0.1, 0.0), (-0.1, 0.0), (0.0, 1.0), (0.0, -1.0), (1e200, 0.0)]
    {
        let (mut progress, mut values) = (LessonProgress::default(), NamedValues::default());
        progress
            .set_moore_line(Line::new(best.slope + slope_delta, best.intercept + intercept_delta));
        let document = scene.build_document(&progress, &memo).unwrap();
        let analysis = FitAnalysis::compute_blocking(&document, &memo.fit);
        update_live_values(scene, &document, analysis.as_ref(), &mut values);
        states.push(values);
    }
    states
}

#[test]
fn every_condition_can_be_both_true_and_false() {
    let html = read_lesson_html();
    let states = collect_reachable_states(&html);
    let has_both_outcomes = |condition: &str| {
        let outcomes = states.iter().map(|values| values.evaluate_condition(condition));
        outcomes.collect::<BTreeSet<_>>().len() == 2
    };
    for attribute in ["data-when", "data-current", "data-disabled"] {
        for condition in find_attribute_values(&html, attribute) {
            assert!(has_both_outcomes(condition), "{attribute}={condition}");
        }
    }
    for typo in ["gues=red", "guess=blue", "!step=8", "challenge.advice=steep"] {
        assert!(!has_both_outcomes(typo), "{typo}");
    }
}
