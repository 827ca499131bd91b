//! Document strategies, and helpers to compare documents and to encode links.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use mse_lab::core::data::{Column, Table};
use mse_lab::core::models::SLOPE;
use mse_lab::core::numeric::{Interval, PerAxis};
use mse_lab::plot::export::{build_export_layout, render_layers_to_svg, render_svg};
use mse_lab::plot::fit::LossSurface;
use mse_lab::plot::painter::RenderContext;
use mse_lab::state::document::cell_input::CellInput;
use mse_lab::state::document::{
    Dataset, DatasetEdit, Document, ExerciseRules, ExerciseSpec, InitialState, Preset, UserCurveId,
    ViewSettings,
};
use mse_lab::state::fit::cards::{BestFitCard, FitCards, FitReport, PredictCard, ResidualsCard};
use mse_lab::state::fit::{FitAction, FitAnalysis, UpdateRate};
use mse_lab::state::saved::{LinkPayload, LoadError, Route, RouteTarget, encode_link};
use mse_lab::state::score::ScoreAction;
use mse_lab::state::session::{DocumentAction, Memo, Session};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::fit_actions::generate_fit_action;

pub fn create_seeded_config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn create_user_document(title: &str, x: Vec<f64>, y: Vec<f64>) -> Document {
    let table = Table::new(vec![Column::new("x", "", x), Column::new("y", "", y)]);
    Document::new_manual_fit(Dataset::from_user_table(title, table), &Memo::default())
}

/// Returns a document with `row_count` rows of 16 bytes each.
pub fn create_large_document(title: &str, row_count: usize) -> Document {
    let column = |step: f64| (0..row_count).map(|row| (row as f64 * step).sin()).collect();
    create_user_document(title, column(1.0), column(0.3))
}

pub fn set_cell_action(row: usize, column: usize, value: f64) -> DocumentAction {
    let cells = vec![(column, value)];
    DatasetEdit::SetCells { row, cells }.into()
}

pub fn set_slope_action(value: f64) -> DocumentAction {
    FitAction::MoveSlider(UserCurveId::Red, SLOPE, value).into()
}

/// Returns `Debug` output (all fields, exact `f64`s), because tables compare by identity.
pub fn format_document(document: &Document) -> String {
    // Re-encode the categories, since those that no row uses are not saved.
    let encode_labels = |dataset: &Dataset| {
        let mut encoded = dataset.clone();
        for column in encoded.table.make_mut().columns.iter_mut().filter(|c| c.is_categorical()) {
            let labels = (0..column.values.len()).map(|row| column.get_label(row));
            let Column { values, categories, .. } = Column::from_labels("", labels);
            (column.values, column.categories) = (values, categories);
        }
        encoded
    };
    let mut document = document.clone();
    document.dataset = encode_labels(&document.dataset);
    if let Some(exercise) = &mut document.exercise {
        let (dataset, settings) = (
            encode_labels(&exercise.initial_state.dataset),
            exercise.initial_state.settings.clone(),
        );
        exercise.initial_state = InitialState { dataset, settings }.into();
    }
    format!("{document:?}")
}

pub fn open_link(link: &str) -> Result<Document, LoadError> {
    match LinkPayload::parse(link)? {
        LinkPayload::Inline(document, _) => Ok(*document),
        LinkPayload::Reference(..) => Err(LoadError::NotFound),
    }
}

pub fn decode_link_body(link: &str) -> Vec<u8> {
    URL_SAFE_NO_PAD.decode(&link[2..link.len() - 8]).unwrap()
}

/// Encodes `body` as a version 2 link with a valid checksum.
pub fn encode_link_body(body: &[u8]) -> String {
    format!("2.{}{:08x}", URL_SAFE_NO_PAD.encode(body), adler2::adler32_slice(body))
}

/// Returns the URL fragment that encodes the complete `document`.
pub fn create_link_fragment(document: &Document) -> String {
    let (target, is_embedded) = (RouteTarget::View(document.view(), encode_link(document)), false);
    Route { target, is_embedded }.to_fragment()
}

pub fn create_preset_document(create_preset_document: Preset) -> Document {
    Document::from_preset(create_preset_document, &Memo::default())
}

/// Converts `document` to an exercise and returns the student's initial document.
pub fn create_student_document(document: Document, title: &str) -> Document {
    let spec = ExerciseSpec { title: title.into(), ..ExerciseSpec::default() };
    let assigned = document.apply_action(DocumentAction::SetExercise(spec), &Memo::default());
    assigned.to_student_document().unwrap()
}

pub fn get_red_slope(document: &Document) -> f64 {
    get_fit_settings_mut(&mut document.clone()).user_curve(UserCurveId::Red).values[SLOPE]
}

pub fn create_zoom_action() -> DocumentAction {
    FitAction::Zoom(PerAxis::splat(Some(Interval::new(0.0, 5.0)))).into()
}

/// Computes the cards and renders the charts of `document`, as the page does.
pub fn render_document(document: &Document, memo: &Memo) {
    if let Some(analysis) = FitAnalysis::new(document, &memo.fit, UpdateRate::Idle) {
        FitCards::new(&analysis, None);
        BestFitCard::new(&analysis);
        PredictCard::new(&analysis);
        FitReport::new(&analysis);
        ResidualsCard::new(&analysis);
        LossSurface::new(&analysis)
            .map(|landscape| render_layers_to_svg(&[&landscape], RenderContext::new(400.0, 300.0)));
    }
    assert!(render_svg(&build_export_layout(document, memo)).ends_with("</svg>\n"));
}

pub fn generate_number() -> impl Strategy<Value = f64> {
    prop_oneof![
        4 => (-2000..20_000).prop_map(|hundredths| f64::from(hundredths) / 100.0),
        2 => -1e3..1e3,
        1 => (-9.0..9.0, -50..50).prop_map(|(mantissa, exponent): (f64, _)| mantissa * 10f64.powi(exponent)),
        1 => select(vec![0.0, -0.0, 1e60, -2147483648.0, 2147483648.0, 0.1 + 0.2]),
    ]
}

fn generate_cell() -> impl Strategy<Value = f64> {
    prop_oneof![9 => generate_number(), 1 => Just(f64::NAN)]
}

fn generate_spec() -> impl Strategy<Value = ExerciseSpec> {
    ("\\PC{0,9}", "\\PC{0,20}", any::<[bool; 7]>()).prop_map(|(title, instruction, flags)| {
        ExerciseSpec {
            title,
            instruction,
            rules: ExerciseRules {
                lock_data: flags[0],
                hide_best_fit: flags[1],
                lock_model: flags[2],
                hide_hints: flags[3],
                hide_mse: flags[4],
                hide_second_line: flags[5],
                hide_tools: flags[6],
                ..ExerciseRules::default()
            },
        }
    })
}

pub fn generate_action() -> impl Strategy<Value = DocumentAction> {
    let rename = |(column, label)| DatasetEdit::RenameColumn { column, label }.into();
    prop_oneof![
        12 => generate_fit_action(generate_number).prop_map(DocumentAction::from),
        3 => (0..8usize, 0..3usize, generate_cell()).prop_map(|(row, column, value)| set_cell_action(row, column, value)),
        1 => (0..8usize).prop_map(|row| DatasetEdit::DeleteRow(row).into()),
        1 => (0..8usize).prop_map(|row| DatasetEdit::ToggleExcluded(row).into()),
        1 => (0..3usize, "\\PC{0,12}").prop_map(rename),
        1 => any::<bool>().prop_map(|is_categorical| DatasetEdit::AddEmptyColumn { is_categorical }.into()),
        1 => (0..4usize).prop_map(|column| DatasetEdit::DeleteColumn(column).into()),
        2 => (0..8usize, 2..4usize, "[aé1]{0,2}").prop_map(|(row, column, text)| DatasetEdit::EnterText(CellInput { row, columns: vec![column], text }).into()),
        1 => Just(DocumentAction::Reset),
        1 => generate_spec().prop_map(DocumentAction::SetExercise),
        1 => (0..3usize).prop_map(|column| ScoreAction::SetActual(column).into()),
    ]
}

pub fn generate_initial_document() -> impl Strategy<Value = Document> {
    let presets = [&Preset::FIT_PRESETS[..], &Preset::SCORE_PRESETS].concat();
    let user_data = (vec((generate_cell(), generate_cell()), 0..12), any::<bool>()).prop_map(
        |(points, is_score)| {
            let (x, y) = points.into_iter().unzip();
            let document = create_user_document("Typed data", x, y);
            match is_score {
                true => Document::new_score(document.dataset),
                false => document,
            }
        },
    );
    prop_oneof![
        select(presets).prop_map(|preset| Document::from_preset(preset, &Memo::default())),
        user_data
    ]
}

/// Generates a document by applying up to 24 random actions.
pub fn generate_document() -> impl Strategy<Value = Document> {
    (generate_initial_document(), any::<bool>(), vec(generate_action(), 0..25))
        .prop_map(|(start, is_exercise, actions)| {
            let start =
                if is_exercise { create_student_document(start, "Homework") } else { start };
            let mut session = Session::new(|_| start);
            actions.into_iter().for_each(|action| session.apply(action, None));
            session.document().clone()
        })
        .prop_filter("fits in a link", |document| encode_link(document).is_some())
}

pub fn get_fit_settings_mut(document: &mut Document) -> &mut mse_lab::state::document::FitSettings {
    match &mut document.settings {
        ViewSettings::Fit(settings) => settings,
        ViewSettings::Score(_) => panic!("a Score document"),
    }
}
