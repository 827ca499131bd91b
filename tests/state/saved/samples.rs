//! Backward compatibility: samples of each released format version display the same values.

use std::fs;
use std::hash::Hasher;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mse_lab::state::class::parse_submissions;
use mse_lab::state::document::{ClassAction, Dataset, Document, Preset, Section, ViewSettings};
use mse_lab::state::lesson::{LessonProgress, Scene};
use mse_lab::state::saved::*;
use mse_lab::state::session::Memo;
use serde_json::Value;

use super::display_snapshot::{assert_snapshot, capture_snapshot};
use super::mock_browser::{MockBrowser, StoredRecord};
use super::support::*;

fn get_sample_path(version: u8, name: &str) -> PathBuf {
    let root = env!("CARGO_MANIFEST_DIR");
    format!("{root}/tests/state/saved/samples/{version}/{name}").into()
}

fn load_samples(version: u8) -> Value {
    serde_json::from_slice(&fs::read(get_sample_path(version, "samples.json")).unwrap()).unwrap()
}

fn decode_base64(text: &Value) -> Vec<u8> {
    STANDARD.decode(text.as_str().unwrap()).unwrap()
}

fn open_fragment(fragment: &str) -> Document {
    let mut browser = MockBrowser::default();
    let tab = browser.open_tab(fragment);
    assert_eq!(browser.tabs[tab].workspace.take_notice(), None, "{fragment}");
    browser.get_document(tab)
}

fn create_browser_with_records(records: &[Value]) -> MockBrowser {
    let mut browser = MockBrowser::default();
    for record in records {
        let chunks = record["pieces"].as_array().unwrap().iter().map(decode_base64).collect();
        let (id, header) = (record["id"].as_u64().unwrap(), decode_base64(&record["head"]));
        browser.records.insert(id, StoredRecord { header, chunks });
    }
    browser
}

const RELEASED_VERSIONS: [u8; 2] = [1, 2];

#[test]
fn released_links_and_files_open_and_round_trip() {
    for samples in RELEASED_VERSIONS.map(load_samples) {
        let file = decode_file(&decode_base64(&samples["file"]["bytes"])).unwrap();
        assert_snapshot(&file, &samples["file"]["shows"], "file");
        for link in samples["links"].as_array().unwrap() {
            let (name, fragment) =
                (link["name"].as_str().unwrap(), link["address"].as_str().unwrap());
            let document = open_fragment(fragment);
            assert_snapshot(&document, &link["shows"], name);
            assert_snapshot(
                &open_link(&encode_link(&document).unwrap()).unwrap(),
                &link["shows"],
                name,
            );
            assert_eq!(Route::parse(fragment).unwrap().is_embedded, name.starts_with("embed"));
            assert_snapshot(
                &open_fragment(&format!("{}).", fragment.trim_end_matches('_'))),
                &link["shows"],
                name,
            );
        }
    }
}

#[test]
fn released_records_open_and_round_trip() {
    for samples in RELEASED_VERSIONS.map(load_samples) {
        let mut browser = create_browser_with_records(samples["records"].as_array().unwrap());
        for record in samples["records"].as_array().unwrap() {
            let (id, tab) = (record["id"].as_u64().unwrap(), browser.open_tab(""));
            browser.update_workspace(tab, |workspace| workspace.open_item(id));
            assert_snapshot(&browser.get_document(tab), &record["shows"], "record");
            browser.update_workspace(tab, |workspace| workspace.rename(id, "Mine"));
            assert_eq!(browser.records[&id].header[0], VERSION);
            assert_snapshot(&browser.load_document(id), &record["shows"], "rewritten record");
        }
    }
}

#[test]
fn stored_classes_keep_their_scores_and_accept_codes_already_issued() {
    for class in load_samples(2)["classes"].as_array().unwrap() {
        let (id, name) = (class["id"].as_u64().unwrap(), class["name"].as_str().unwrap());
        let mut browser = create_browser_with_records(std::slice::from_ref(class));
        let tab = browser.open_tab("");
        browser.update_workspace(tab, |workspace| workspace.open_item(id));
        assert_snapshot(&browser.get_document(tab), &class["shows"], name);
        let submissions = parse_submissions(class["later codes"].as_str().unwrap()).unwrap();
        browser.apply(tab, ClassAction::Add(submissions));
        assert_snapshot(&browser.get_document(tab), &class["then shows"], name);
        assert_snapshot(&browser.load_document(id), &class["then shows"], name);
    }
}

#[test]
fn a_version_1_reference_url_supplies_curves_missing_from_its_record() {
    let samples = load_samples(1);
    let mut browser = create_browser_with_records(samples["records"].as_array().unwrap());
    let tab = browser.open_tab(samples["reference"]["address"].as_str().unwrap());
    assert_snapshot(&browser.get_document(tab), &samples["reference"]["shows"], "reference");
    let table = browser.get_document(tab).dataset.table;
    assert_eq!(table.ignored_lines, [(1, "Measured in May".into())]);
    assert_eq!(*table.columns[1].unparsed_cells, [(2, "dry".into())]);
    assert_eq!(table.find_source_line(5), Some(10));
}

#[test]
fn the_first_samples_still_open() {
    let read = |name| fs::read(get_sample_path(1, name)).unwrap();
    let link = |name| open_link(str::from_utf8(&read(name)).unwrap()).unwrap();
    let mut decoder =
        DocumentDecoder::new(DocumentHeader::from_record(&read("springs.head")).unwrap());
    decoder.decode_batch(&read("springs.pieces")).unwrap();
    let file = decode_file(&read("springs.mselab")).unwrap();
    for springs in [link("springs.link"), file, decoder.finish().unwrap()] {
        let snapshot = capture_snapshot(&springs);
        // The residuals of y = 2x + 1 on the three included rows are 1, 0 and −2.
        assert_eq!(snapshot["figures"]["red-mse"], 5.0 / 3.0);
        assert_eq!(snapshot["exercise"]["title"], "Hooke’s law");
        assert_eq!(snapshot["last name"], "é");
    }
    assert_eq!(capture_snapshot(&link("houses.link"))["models"][0][1], 270_000_000.0);
}

#[test]
fn lesson_progress_opens() {
    for samples in RELEASED_VERSIONS.map(load_samples) {
        let progress = LessonProgress::parse(samples["lesson"]["text"].as_str().unwrap());
        assert_eq!((progress.step(), progress.problem_number(), progress.degree()), (2, 1, 4));
        assert_eq!((progress.get("guess"), progress.get("square2")), ("green", "99"));
        let figure = Scene("challenge").build_document(&progress, &Memo::default()).unwrap();
        let [actual, expected] =
            [&capture_snapshot(&figure)["figures"]["green-mse"], &samples["lesson"]["moore-mse"]];
        assert!((actual.as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-12);
    }
}

/// Links store a preset's id instead of its data. To correct the data, add a new preset.
#[test]
fn preset_data_is_unchanged_for_each_id() {
    let hash = |preset: Preset| {
        let mut hasher = fnv::FnvHasher::default();
        let table = Dataset::from_preset(preset).table;
        for column in table.columns.iter().filter(|column| !column.is_categorical()) {
            hasher.write(bytemuck::cast_slice(&column.values));
        }
        format!("{} {:08x}", preset.metadata().id, hasher.finish() as u32)
    };
    let presets = Preset::FIT_PRESETS.into_iter().chain(Preset::SCORE_PRESETS);
    assert_eq!(
        presets.map(hash).collect::<Vec<_>>(),
        [
            "six-points 1e3ad05e",
            "moore 554bb65c",
            "anscombe-1 acf8bf93",
            "anscombe-2 0a437b31",
            "anscombe-3 e3fa2403",
            "anscombe-4 fa87325f",
            "hubble 4e09d05b",
            "planets 6dad0f4b",
            "penguins 46ada595",
            "penguin-bills 56794a23",
            "calibration 2e5cce8b",
            "pendulum 39059389",
            "cooling 208c4357",
            "enzyme ee63cb94",
            "parabola 0dc4aebe",
            "five-houses 016a3bdb"
        ]
    );
}

#[test]
fn work_saved_with_look_closer_opens_with_the_section_that_has_its_controls() {
    let samples = load_samples(1);
    for (prefix, expected) in
        [("unseen every fourth", [false, true]), ("switch least", [true, false])]
    {
        let mut links = samples["links"].as_array().unwrap().iter();
        let link = links.find(|link| link["name"].as_str().unwrap().starts_with(prefix)).unwrap();
        let document = open_fragment(link["address"].as_str().unwrap());
        let ViewSettings::Fit(settings) = &document.settings else { panic!("{prefix}") };
        let sections = [Section::Residuals, Section::CompareModels];
        assert_eq!(sections.map(|section| settings.display.is_open(section)), expected, "{prefix}");
    }
}
