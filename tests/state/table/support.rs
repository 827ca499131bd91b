use mse_lab::core::data::{Column, Table};
use mse_lab::import::{ImportOverrides, import_table};
use mse_lab::state::document::cell_input::CellInput;
use mse_lab::state::document::{Dataset, DatasetEdit, Document, create_paste_edit};
use mse_lab::state::saved::{LinkPayload, encode_link};

pub fn parse_table(file: &str) -> Table {
    import_table(file.as_bytes(), &ImportOverrides::default(), &mut |_| {}).result.unwrap()
}

pub fn import_dataset(file: &str) -> Dataset {
    Dataset::from_user_table("Mine", parse_table(file))
}

/// Enters `text` at `row` into `columns`. Returns the validation error message on failure.
pub fn enter_text(
    dataset: &Dataset,
    row: usize,
    columns: &[usize],
    text: &str,
) -> Result<Dataset, String> {
    let entry = CellInput { row, columns: columns.into(), text: text.into() };
    entry.validate(&dataset.table)?;
    Ok(dataset.apply_edit(DatasetEdit::EnterText(entry)).unwrap())
}

/// Formats each column's label and cells as text, so that NaN equals NaN.
pub fn format_columns(dataset: &Dataset) -> Vec<String> {
    let columns = dataset.table.columns.iter();
    let format_column = |column: &Column| match column.is_categorical() {
        true => {
            let labels = (0..column.values.len()).map(|row| column.get_label(row));
            format!("{} [{}]", column.label(), Vec::from_iter(labels).join("|"))
        }
        false => format!("{} {:?}", column.label(), *column.values),
    };
    columns.map(format_column).collect()
}

pub fn paste(dataset: &Dataset, row: usize, columns: &[usize], text: &str) -> Dataset {
    let input = CellInput { row, columns: columns.into(), text: text.into() };
    dataset.apply_edit(create_paste_edit(&dataset.table, input).unwrap()).unwrap()
}

pub fn round_trip_link(document: &Document) -> Document {
    match LinkPayload::parse(&encode_link(document).unwrap()).unwrap() {
        LinkPayload::Inline(document, _) => *document,
        LinkPayload::Reference(..) => panic!("a reference"),
    }
}
