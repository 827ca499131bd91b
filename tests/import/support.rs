use mse_lab::core::data::{ImportNoteKind, Table};
use mse_lab::core::text::format_cell;
use mse_lab::import::{
    AmbiguityPrompt, ImportError, ImportOutcome, ImportOverrides, ImportReport, OverrideChange,
    import_table,
};

pub const MISSING: f64 = f64::NAN;

/// Imports `file`, resolving each successive ambiguity prompt with an index from `selections`.
pub fn run_import(file: impl AsRef<[u8]>, selections: &[usize]) -> ImportOutcome {
    let mut outcome = import_table(file.as_ref(), &ImportOverrides::default(), &mut |_| {});
    for &option_index in selections {
        if let Err(ImportError::Ambiguous(prompt)) = &outcome.result {
            outcome =
                import_table(file.as_ref(), &prompt.options[option_index].overrides, &mut |_| {});
        }
    }
    outcome
}

pub fn import_with_overrides(file: impl AsRef<[u8]>, changes: &[OverrideChange]) -> ImportOutcome {
    let changes = changes.iter().cloned();
    let overrides =
        changes.fold(ImportOverrides::default(), |overrides, change| overrides.with_change(change));
    import_table(file.as_ref(), &overrides, &mut |_| {})
}

#[track_caller]
pub fn import_with_selections(file: impl AsRef<[u8]>, selections: &[usize]) -> Table {
    match run_import(&file, selections).result {
        Ok(table) => table,
        Err(error) => panic!("{:.300?} gave {error:?}", String::from_utf8_lossy(file.as_ref())),
    }
}

#[track_caller]
pub fn parse_table(file: impl AsRef<[u8]>) -> Table {
    import_with_selections(file, &[])
}

#[track_caller]
pub fn import_report(file: impl AsRef<[u8]>) -> ImportReport {
    run_import(file, &[]).report.unwrap()
}

#[track_caller]
pub fn expect_prompt(file: &str, selections: &[usize]) -> AmbiguityPrompt {
    match run_import(file, selections).result {
        Err(ImportError::Ambiguous(prompt)) => prompt,
        other => panic!("{file:?} gave {other:?}"),
    }
}

#[track_caller]
pub fn assert_rejected(file: impl AsRef<[u8]>, cause: &str) {
    let prefix = String::from_utf8_lossy(&file.as_ref()[..file.as_ref().len().min(200)]);
    match run_import(&file, &[]).result {
        Err(ImportError::Rejected(reason)) => {
            assert!(reason.contains(cause), "{prefix:?}: {reason}")
        }
        _ => panic!("{prefix:?} was not refused for {cause:?}"),
    }
}

pub fn get_notes(table: &Table, kind: ImportNoteKind) -> Vec<&str> {
    let notes = table.notes.iter().filter(|note| note.kind == kind);
    notes.map(|note| note.text.as_str()).collect()
}

/// Returns each numeric column's values, omitting excluded rows.
pub fn get_values(table: &Table) -> Vec<Vec<f64>> {
    let included_rows = || (0..table.row_count()).filter(|&row| !table.is_excluded(row));
    let columns = table.columns.iter().filter(|column| !column.is_categorical());
    columns.map(|column| included_rows().map(|row| column.values[row]).collect()).collect()
}

/// Returns the headings of the numeric columns.
pub fn get_labels(table: &Table) -> Vec<String> {
    table.list_numeric_columns().into_iter().map(|index| table.columns[index].label()).collect()
}

pub fn format_cells(table: &Table, column: usize) -> Vec<String> {
    let column = &table.columns[column];
    column.values.iter().map(|&value| format_cell(value, column.column_type)).collect()
}

/// Compares `Debug` output, so that NaN equals NaN.
#[track_caller]
pub fn assert_values(table: &Table, expected: &[&[f64]]) {
    assert_eq!(format!("{:?}", get_values(table)), format!("{expected:?}"));
}

#[track_caller]
pub fn assert_imports(file: &str, expected: &[&[f64]]) {
    assert_eq!(
        format!("{:?}", get_values(&parse_table(file))),
        format!("{expected:?}"),
        "{file:?}"
    );
}
