use mse_lab::core::data::{Column, Table};
use mse_lab::import::{ImportOverrides, import_table};
use mse_lab::state::document::{Dataset, Document, FitSettings, Preset, ViewSettings};
use mse_lab::state::saved::DocumentSnapshot;
use mse_lab::state::session::Memo;

pub fn parse_table(file: &str) -> Table {
    import_table(file.as_bytes(), &ImportOverrides::default(), &mut |_| {}).result.unwrap()
}

pub fn create_preset_document(create_preset_document: Preset) -> Document {
    Document::from_preset(create_preset_document, &Memo::default())
}

pub fn create_fit_document(table: Table) -> Document {
    Document::new_fit(Dataset::from_user_table("Mine", table), &Memo::default())
}

pub fn get_settings_mut(document: &mut Document) -> &mut FitSettings {
    match &mut document.settings {
        ViewSettings::Fit(settings) => settings,
        ViewSettings::Score(_) => panic!("not a Fit document"),
    }
}

/// Returns a Fit and a Score document with `text` as every title, name, unit and row label.
pub fn create_labelled_documents(text: &str) -> [Document; 2] {
    let mut table = Table::new(vec![
        Column::new(text, text, vec![-1.5, 2.0, 4.0]),
        Column::new(text, text, vec![-3.0, 5.0, 6.0]),
    ]);
    table.columns.push(Column::from_row_labels(text, [text; 3]));
    let dataset = Dataset::from_user_table(text, table);
    [Document::new_fit(dataset.clone(), &Memo::default()), Document::new_score(dataset)]
}

/// Serialises and deserialises `document`, as when it is posted to the export worker.
pub fn round_trip_snapshot(document: &Document) -> Document {
    let bytes = postcard::to_allocvec(&DocumentSnapshot::for_export(document)).unwrap();
    let snapshot: DocumentSnapshot = postcard::from_bytes(&bytes).unwrap();
    snapshot.into_document().unwrap()
}
