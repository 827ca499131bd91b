//! Filtering rows: the panel's controls, edits to the filtered columns, and what a link holds.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use mse_lab::core::data::Column;
use mse_lab::core::numeric::Axis;
use mse_lab::state::class::AnswerCodec;
use mse_lab::state::class::cards::ExerciseForm;
use mse_lab::state::document::{
    DatasetEdit, Document, GroupBy, HoldOut, Preset, RowFilter, UserCurveId,
};
use mse_lab::state::fit::cards::ColumnFilter;
use mse_lab::state::fit::{FitAction, GroupAction};
use mse_lab::state::saved::{
    LinkPayload, ShareScope, encode_address_bar, encode_link, redact_document,
};
use mse_lab::state::session::DocumentAction;

use super::calculated_columns::create_cell_edit;
use super::reports::assert_reported_value;
use super::support::FitFixture;

const NAMES: [&str; 8] =
    ["Adaeze", "Bertrand", "Chiamaka", "Dmitri", "Eleanor", "Farouk", "Giulia", "Hiroshi"];
const YEAR: usize = 2;
const SEX: usize = 3;

/// The females of 2009 are on y = 2x.
fn create_lab() -> FitFixture {
    let sexes = ["female", "male", "female", "", "female", "female", "female", "male"];
    let mut lab = FitFixture::from_columns(vec![
        Column::new("length", "cm", vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]),
        Column::new("mass", "g", vec![2.0, 9.0, 6.0, 1.0, 3.0, 12.0, 14.0, f64::NAN]),
        Column::new(
            "year",
            "",
            vec![2009.0, 2009.0, 2009.0, 2008.0, 2008.0, 2009.0, 2009.0, 2008.0],
        ),
        Column::from_labels("sex", sexes),
        Column::from_labels("pupil", NAMES),
    ]);
    lab.apply(FitAction::SetColumn(Axis::X, 0)).apply(FitAction::SetColumn(Axis::Y, 1));
    lab
}

pub fn apply_filter<'a>(lab: &'a mut FitFixture, text: &str) -> &'a mut FitFixture {
    let analysis = lab.analyse();
    let filter = RowFilter::parse(text, &analysis.dataset.table, analysis.settings.data.columns);
    lab.apply(FitAction::SetFilter(filter.unwrap()))
}

fn format_filter(lab: &FitFixture) -> String {
    let analysis = lab.analyse();
    analysis.settings.filter.format(&analysis.dataset.table)
}

fn list_fitted_x(lab: &FitFixture) -> Vec<f64> {
    lab.analyse().problem.observations().x.values.to_vec()
}

fn open_link(link: &str) -> Document {
    let Ok(LinkPayload::Inline(document, _)) = LinkPayload::parse(link) else { panic!("{link}") };
    *document
}

/// The bytes of the link's body, as text.
fn decode_link(link: &str) -> String {
    String::from_utf8_lossy(&URL_SAFE_NO_PAD.decode(&link[2..link.len() - 8]).unwrap()).into()
}

#[test]
fn a_filter_is_fitted_counted_reported_saved_and_undone() {
    let mut lab = create_lab();
    assert_reported_value(
        apply_filter(&mut lab, "year=2009 and sex = Female"),
        "best-slope",
        2.0,
        1e-12,
    );
    assert_eq!(lab.analyse().problem.points.filtered_rows.count, 4);
    let report = lab.build_report().text;
    assert!(report.contains("Filter: only rows where year = 2009 and sex = female."), "{report}");
    assert!(report.contains("Left out: 4 rows (filtered out)."), "{report}");
    assert!(!report.contains("missing"), "{report}");
    apply_filter(&mut lab, "not (y/x > 2 or sex in (male, \"\")) and x <= 60 mm");
    assert_eq!(list_fitted_x(&lab), [1.0, 3.0, 5.0, 6.0]);
    assert_eq!(
        open_link(&encode_link(lab.0.document()).unwrap()).settings,
        lab.0.document().settings
    );
    lab.0.undo();
    assert_eq!(list_fitted_x(&lab), [1.0, 3.0, 6.0, 7.0]);
}

#[test]
fn checkboxes_and_bounds_edit_the_same_terms_as_the_text() {
    let mut lab = create_lab();
    let table = apply_filter(&mut lab, "year = 2009").analyse().dataset.table.clone();
    let get_filter = |lab: &FitFixture| lab.analyse().settings.filter.clone();
    let [mass, year, sex] = [1, YEAR, SEX].map(|column| ColumnFilter::new(&table, column));
    let choices =
        Vec::from_iter(sex.choices.iter().map(|choice| (&*choice.label, choice.row_count)));
    assert_eq!(choices, [("female", 5), ("male", 2), ("(empty)", 1)]);
    assert_eq!(year.list_checked(&get_filter(&lab)), [false, true]);
    assert!(mass.choices.is_empty());
    lab.apply(sex.set_checked(&get_filter(&lab), &[true, false, true]));
    assert_eq!(format_filter(&lab), "year = 2009 and sex ≠ male");
    lab.apply(year.set_checked(&get_filter(&lab), &[true, true]));
    lab.apply(mass.parse_bound(&get_filter(&lab), 1, "0.012 kg").unwrap());
    lab.apply(mass.parse_bound(&get_filter(&lab), 0, "3").unwrap());
    assert_eq!(format_filter(&lab), "sex ≠ male and mass ≥ 3 g and mass ≤ 12 g");
    assert_eq!(list_fitted_x(&lab), [3.0, 5.0, 6.0]);
    assert!(mass.parse_bound(&get_filter(&lab), 0, "13").is_err());
    lab.apply(sex.set_checked(&get_filter(&lab), &[false; 3]));
    assert!(list_fitted_x(&lab).is_empty());
}

#[test]
fn a_filter_follows_renamed_edited_and_deleted_columns() {
    let mut lab = create_lab();
    apply_filter(&mut lab, "year = 2009 and sex = female")
        .apply(DatasetEdit::RenameColumn { column: SEX, label: "Sex of bird".into() })
        .apply(create_cell_edit(4, YEAR, 2009.0))
        .apply(DatasetEdit::DeleteRow(0));
    assert_eq!(format_filter(&lab), "year = 2009 and \"Sex of bird\" = female");
    assert_eq!(list_fitted_x(&lab), [3.0, 5.0, 6.0, 7.0]);
    lab.apply(FitAction::DeleteColumn(YEAR));
    assert_eq!(format_filter(&lab), "\"Sex of bird\" = female");
    lab.0.undo();
    assert!(format_filter(&lab).starts_with("year = 2009 and"));
}

#[test]
fn links_hold_the_passing_rows_and_nothing_of_the_filter() {
    let mut lab = create_lab();
    apply_filter(&mut lab, "pupil not in (Bertrand, Dmitri) and year > 2000")
        .apply(FitAction::SetHoldOut(HoldOut::EveryFourth));
    let (document, fitted_x) = (lab.0.document().clone(), list_fitted_x(&lab));
    assert!(decode_link(&encode_link(&document).unwrap()).contains("Bertrand"));

    let teacher = document.apply_action(DocumentAction::BeginExercise(7), &lab.0.memo);
    let links = ExerciseForm::from_document(&teacher, "").unwrap().sharing.links.unwrap();
    let exercise_link = links.link.rsplit('/').next().unwrap();
    assert!(links.embed_code.contains(exercise_link));
    let shared_link = encode_link(&redact_document(&document, ShareScope::UsedColumns)).unwrap();
    let address = encode_address_bar(&document, None).unwrap();
    for link in
        [exercise_link, &shared_link, &address, &encode_address_bar(&teacher, None).unwrap()]
    {
        let bytes = decode_link(link);
        for secret in NAMES.into_iter().chain(["pupil", "year", "male"]) {
            assert!(!bytes.contains(secret), "{secret} in {bytes:?}");
        }
        assert_eq!(list_fitted_x(create_lab().apply(open_link(link))), fitted_x);
    }
    assert_eq!(open_link(&shared_link).dataset.table.row_count(), 6);
    let [teacher_codec, student_codec] = [teacher, open_link(exercise_link)]
        .map(|document| AnswerCodec::new(document.exercise.as_ref().unwrap()).unwrap());
    let curve = lab.get_curve(UserCurveId::Red);
    assert_eq!(
        teacher_codec.decode(&student_codec.encode(&curve, Default::default())).unwrap().curve,
        curve
    );

    let bytes =
        decode_link(&encode_link(&redact_document(&document, ShareScope::AllColumns)).unwrap());
    assert!(bytes.contains("Adaeze") && !bytes.contains("Bertrand"), "{bytes:?}");
}

#[test]
fn a_link_holds_only_the_group_labels_in_use() {
    let mut lab = create_lab();
    lab.apply(FitAction::Group(GroupAction::SetGroupBy(GroupBy::Column(4))))
        .apply(FitAction::Group(GroupAction::SetHidden(1, true)));
    apply_filter(&mut lab, "sex = female and year = 2009");
    assert_eq!(lab.analyse().problem.points.filtered_rows.count, 4);
    let bytes = decode_link(&encode_address_bar(lab.0.document(), None).unwrap());
    let shared_names = Vec::from_iter(NAMES.into_iter().filter(|name| bytes.contains(name)));
    assert_eq!(shared_names, ["Adaeze", "Chiamaka", "Farouk", "Giulia"]);
    assert!(!bytes.contains("female"), "{bytes:?}");
}

#[test]
fn a_preset_keeps_its_filter_in_a_link() {
    let mut lab = FitFixture::from_preset(Preset::Penguins);
    apply_filter(&mut lab, "Species = Gentoo").reopen_from_link();
    assert_eq!((format_filter(&lab), list_fitted_x(&lab).len()), ("Species = Gentoo".into(), 123));
}
