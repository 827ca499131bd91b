//! The files opened since page load, and the options and report of each import.

use std::rc::Rc;

use super::carry_over::carry_over_settings;
use super::memo::Memo;
use crate::core::data::{ImportNoteKind, Table};
use crate::core::numeric::Shared;
use crate::core::text::format_count_with_noun;
use crate::import::{ImportOverrides, ImportReport, OverrideChange, SourceFormat};
use crate::state::document::{Dataset, Document, DocumentId};
use crate::state::saved::ItemId;

/// Undo can restore the table of an earlier import, so recent records are retained.
const MAX_IMPORT_RECORDS: usize = 40;
/// Limit on the values in the tables of earlier records: 128 MB.
const MAX_RETAINED_VALUES: usize = 16_000_000;
const MAX_ANNOUNCED_NOTES: usize = 3;

/// The selectable encodings, as (WHATWG label, display name).
pub const ENCODINGS: [(&str, &str); 14] = [
    ("UTF-8", "UTF-8"),
    ("UTF-16LE", "UTF-16"),
    ("windows-1252", "Western (Windows)"),
    ("macintosh", "Western (Mac)"),
    ("windows-1250", "Central European"),
    ("windows-1251", "Cyrillic"),
    ("windows-1253", "Greek"),
    ("windows-1254", "Turkish"),
    ("windows-1255", "Hebrew"),
    ("windows-1256", "Arabic"),
    ("Shift_JIS", "Japanese"),
    ("GBK", "Chinese, simplified"),
    ("Big5", "Chinese, traditional"),
    ("EUC-KR", "Korean"),
];

/// A file or a paste. `F` is the browser's handle to its bytes.
pub struct SourceFile<F> {
    pub name: String,
    pub content: F,
}

/// One import of a file.
pub struct ImportRecord<F> {
    pub file: Rc<SourceFile<F>>,
    pub overrides: ImportOverrides,
    pub report: Rc<ImportReport>,
    id: u32,
    document_id: DocumentId,
    /// The My work item that stores the table and its edits.
    pub item: Option<ItemId>,
    /// The document that this import produced, with any earlier edits merged.
    result: Document,
    /// The table as imported, for detecting the user's edits.
    table: Shared<Table>,
    /// The latest edited document before this import. While `result` is unedited, the next import
    /// merges from it, so that narrowing a selection and widening it again loses nothing.
    origin: Option<EditedImport>,
}

/// A document, and the import that its table was edited from.
#[derive(Clone)]
struct EditedImport {
    document: Document,
    table: Shared<Table>,
    report: Rc<ImportReport>,
}

impl<F> ImportRecord<F> {
    /// Returns the source of the edits in `current`, whose table this import produced.
    fn find_edits(&self, current: &Document) -> EditedImport {
        let is_unedited = current.dataset == self.result.dataset
            && current.settings.has_same_content(&self.result.settings);
        match &self.origin {
            Some(origin) if is_unedited => origin.clone(),
            Some(_) | None => EditedImport {
                document: current.clone(),
                table: self.table.clone(),
                report: self.report.clone(),
            },
        }
    }
}

/// Whether two imports of one sheet split it into the same cells.
fn has_same_cells(left: &ImportReport, right: &ImportReport) -> bool {
    let get_separator = |report: &ImportReport| match report.source_format {
        SourceFormat::Text { separator, .. } => Some(separator),
        SourceFormat::Workbook { .. } => None,
    };
    get_separator(left) == get_separator(right)
}

pub struct OpenedFiles<F> {
    imports: Vec<ImportRecord<F>>,
}

impl<F> Default for OpenedFiles<F> {
    fn default() -> Self {
        Self { imports: Vec::new() }
    }
}

fn get_worksheet(report: &ImportReport) -> Option<(usize, &str)> {
    match &report.source_format {
        SourceFormat::Workbook { sheets, sheet } if sheets.len() > 1 => {
            Some((*sheet, &sheets[*sheet]))
        }
        SourceFormat::Workbook { .. } | SourceFormat::Text { .. } => None,
    }
}

impl<F> OpenedFiles<F> {
    /// Returns the import that produced the table of `document`. A table loaded from storage has no
    /// import id, so it matches the latest import with the same `DocumentId`.
    pub fn find_import(&self, document: &Document) -> Option<&ImportRecord<F>> {
        let document_imports =
            || self.imports.iter().filter(|record| record.document_id == document.id);
        match document.dataset.table.import_id {
            Some(id) => document_imports().find(|record| record.id == id),
            None => document_imports().next_back(),
        }
    }

    /// Returns the item that stores worksheet `sheet` of `file`, if that sheet has been opened.
    pub(crate) fn find_sheet_item(&self, file: &Rc<SourceFile<F>>, sheet: usize) -> Option<ItemId> {
        let is_match = |record: &&ImportRecord<F>| {
            Rc::ptr_eq(&record.file, file)
                && get_worksheet(&record.report).is_some_and(|(index, _)| index == sheet)
        };
        self.imports.iter().rfind(is_match)?.item
    }

    /// Records an import and returns the document that replaces `current`. A re-import of the same
    /// worksheet keeps the `DocumentId` and the edits. Any sheet keeps the selected columns.
    pub fn create_document(
        &mut self,
        current: &Document,
        (file, overrides): (Rc<SourceFile<F>>, ImportOverrides),
        (mut table, report): (Table, Rc<ImportReport>),
        memo: &Memo,
    ) -> Document {
        let previous =
            self.find_import(current).filter(|previous| Rc::ptr_eq(&previous.file, &file));
        let origin = previous
            .filter(|previous| get_worksheet(&previous.report) == get_worksheet(&report))
            .map(|previous| previous.find_edits(current));
        let id = self.get_next_id();
        table.import_id = Some(id);
        let title = match get_worksheet(&report) {
            Some((_, sheet)) => format!("{}: {sheet}", file.name),
            None => file.name.clone(),
        };
        let dataset = Dataset::from_user_table(&title, table);
        let table = dataset.table.clone();
        let (mut document, source, columns) = match &origin {
            Some(origin) => {
                let has_same_cells = has_same_cells(&origin.report, &report);
                let (merged, columns) = (origin.document.dataset).merge_reimport(
                    &origin.table,
                    &dataset,
                    has_same_cells,
                );
                (replace_dataset(current, merged, memo), Some(&origin.document), columns)
            }
            None => (current.with_dataset(dataset, memo), previous.map(|_| current), Vec::new()),
        };
        if let Some(settings) =
            source.and_then(|source| carry_over_settings(source, &document, &columns, memo))
        {
            document.settings = settings;
        }
        let (document_id, result) = (document.id.clone(), document.clone());
        self.add_record(ImportRecord {
            file,
            overrides,
            report,
            id,
            document_id,
            item: None,
            result,
            table,
            origin,
        });
        document
    }

    fn get_next_id(&self) -> u32 {
        self.imports.last().map_or(0, |last| last.id + 1)
    }

    /// Appends `record`, and drops the oldest records that exceed the limits.
    fn add_record(&mut self, record: ImportRecord<F>) {
        let count_values =
            |record: &ImportRecord<F>| record.table.row_count() * record.table.columns.len();
        while self.imports.len() >= MAX_IMPORT_RECORDS
            || self.imports.iter().map(count_values).sum::<usize>() > MAX_RETAINED_VALUES
        {
            self.imports.remove(0);
        }
        self.imports.push(record);
    }

    /// Returns `current` with `table`, the transpose of its edited table.
    pub(crate) fn create_transposed_document(
        &mut self,
        current: &Document,
        mut table: Table,
        memo: &Memo,
    ) -> Document {
        let (previous, id) = (self.find_import(current), self.get_next_id());
        table.import_id = previous.map(|_| id);
        let dataset = Dataset::from_user_table(&current.dataset.title, table);
        let document = replace_dataset(current, dataset, memo);
        if let Some(previous) = previous {
            let mut report = previous.report.clone();
            let is_transposed = !report.is_transposed;
            Rc::make_mut(&mut report).is_transposed = is_transposed;
            let record = ImportRecord {
                file: previous.file.clone(),
                overrides: previous
                    .overrides
                    .with_change(OverrideChange::Transposed(is_transposed)),
                report,
                id,
                document_id: document.id.clone(),
                item: None,
                result: document.clone(),
                table: document.dataset.table.clone(),
                origin: Some(previous.find_edits(current)),
            };
            self.add_record(record);
        }
        document
    }

    /// Associates the latest import with the My work `item`.
    pub(crate) fn set_latest_item(&mut self, item: Option<ItemId>) {
        if let Some(last) = self.imports.last_mut() {
            last.item = item;
        }
    }
}

/// Replaces the dataset, infers its settings, and keeps the `DocumentId` and the name.
fn replace_dataset(current: &Document, dataset: Dataset, memo: &Memo) -> Document {
    Document {
        id: current.id.clone(),
        name: current.name.clone(),
        ..current.with_dataset(dataset, memo)
    }
}

/// Returns the status message for an import: what was not parsed, and what was assumed.
pub(crate) fn format_import_notes(table: &Table) -> Option<String> {
    let notes = table.notes.iter().filter(|note| note.kind != ImportNoteKind::TextColumns);
    let texts: Vec<&str> = notes.map(|note| note.text.as_str()).collect();
    let message = texts[..texts.len().min(MAX_ANNOUNCED_NOTES)].join(" ");
    match texts.len() {
        0 => None,
        1..=MAX_ANNOUNCED_NOTES => Some(format!("{message} See “How it was read” to change this.")),
        note_count => Some(format!(
            "{message} “How it was read” has {} more.",
            format_count_with_noun(note_count - MAX_ANNOUNCED_NOTES, "note")
        )),
    }
}

/// Such as "8 rows of 2 columns, and 1 row left out."
pub fn format_table_size(table: &Table) -> String {
    let (rows, columns) = (table.row_count() - table.excluded_rows.len(), table.columns.len());
    let size = format!(
        "{} of {}",
        format_count_with_noun(rows, "row"),
        format_count_with_noun(columns, "column")
    );
    match table.excluded_rows.len() {
        0 => format!("{size}."),
        excluded_count => {
            format!("{size}, and {} left out.", format_count_with_noun(excluded_count, "row"))
        }
    }
}
