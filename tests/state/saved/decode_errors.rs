//! Each type of invalid link or file gives a specific error.

use mse_lab::core::data::{Column, Table};
use mse_lab::core::models::Model;
use mse_lab::core::numeric::{Interval, PerAxis};
use mse_lab::state::document::{Document, MAX_TITLE_CHARS, Preset, Uncertainty};
use mse_lab::state::saved::*;

use super::support::*;

fn create_three_point_document() -> Document {
    create_user_document("Three", vec![1.0, 2.0, 3.0], vec![2.0, 4.0, 7.0])
}

fn get_table_mut(document: &mut Document) -> &mut Table {
    document.dataset.table.make_mut()
}

fn round_trip_mutated(mutate: fn(&mut Document)) -> Result<Document, LoadError> {
    let mut document = create_three_point_document();
    mutate(&mut document);
    open_link(&encode_link(&document).unwrap())
}

#[test]
fn documents_that_violate_invariants_are_invalid() {
    let mutations: [fn(&mut Document); 20] = [
        |d| get_fit_settings_mut(d).data.columns.y = 2,
        |d| get_fit_settings_mut(d).curves[0].values[0] = f64::NAN,
        |d| get_fit_settings_mut(d).origin = f64::INFINITY,
        |d| get_fit_settings_mut(d).curves[1].values.push(1.0),
        |d| get_fit_settings_mut(d).fixed_values[0] = Some(f64::NAN),
        |d| get_fit_settings_mut(d).model = Model::Polynomial(200),
        |d| get_fit_settings_mut(d).data.uncertainty = Uncertainty::Column(2),
        |d| get_fit_settings_mut(d).data.uncertainty = Uncertainty::Fixed(0.0),
        |d| get_fit_settings_mut(d).prediction_inputs.x = Some(f64::INFINITY),
        |d| get_fit_settings_mut(d).learning_rate = -1.0,
        |d| get_table_mut(d).columns.clear(),
        |d| get_table_mut(d).columns[1] = Column::new("y", "", vec![1.0]),
        |d| get_table_mut(d).columns[1] = Column::new("y", "", vec![1.0; 4]),
        |d| get_table_mut(d).columns[0].values.make_mut()[0] = 1e61,
        |d| get_table_mut(d).excluded_rows = vec![2, 1].into(),
        |d| get_table_mut(d).excluded_rows = vec![3].into(),
        |d| get_table_mut(d).line_runs = vec![(0, u32::MAX)],
        |d| {
            *d = create_student_document(d.clone(), "Short");
            d.exercise.as_mut().unwrap().spec.title = "a".repeat(MAX_TITLE_CHARS + 1);
        },
        |d| d.dataset.preset = Some(Preset::FiveHouses),
        |d| {
            *d = Document::new_score(d.dataset.clone());
            get_table_mut(d).columns.pop();
        },
    ];
    assert!(round_trip_mutated(|_| {}).is_ok());
    for (index, mutate) in mutations.into_iter().enumerate() {
        assert_eq!(round_trip_mutated(mutate).err(), Some(LoadError::Invalid), "spoiler {index}");
    }
}

#[test]
fn an_invalid_zoom_or_slider_is_reset_and_the_curve_is_preserved() {
    let mut decoded = round_trip_mutated(|document| {
        let settings = get_fit_settings_mut(document);
        settings.zoom =
            PerAxis::new(Some(Interval::from_point(1.0)), Some(Interval::new(0.0, f64::INFINITY)));
        settings.curves[0].sliders[0].step_exponent = i32::MIN;
    });
    let mut original = create_three_point_document();
    assert_eq!(
        get_fit_settings_mut(decoded.as_mut().unwrap()),
        get_fit_settings_mut(&mut original)
    );
}

#[test]
fn newer_and_oversized_links_give_distinct_errors() {
    let link = encode_link(&create_three_point_document()).unwrap();
    assert_eq!(open_link(&link.replacen('2', "3", 1)).err(), Some(LoadError::UnsupportedVersion));
    let oversized = link + &"A".repeat(MAX_LINK_CHARS);
    assert_eq!(open_link(&oversized).err(), Some(LoadError::Oversized));
}

#[test]
fn truncated_and_newer_files_give_distinct_errors() {
    let mut file: Vec<u8> =
        encode_file(&create_three_point_document()).unwrap().flatten().collect();
    let error = decode_file(&file[..file.len() - 9]).unwrap_err();
    assert!(error.starts_with("This file is cut off"), "{error}");
    file[8] = VERSION + 1;
    assert!(decode_file(&file).unwrap_err().contains("newer version"));
}
