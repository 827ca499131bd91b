//! Encodes a table as short chunks, so that a large one can be processed between animation frames.

use std::iter::once;

use prost::Message;

use super::notation::SavedNotation;
use crate::core::data::heading::deduplicate_names;
use crate::core::data::{
    CategoryEncoder, Column, ExclusionReason, ImportNote, ImportNoteKind, MAX_COLUMNS,
    MAX_MAGNITUDE, MAX_ROWS, SourceColumns, Table,
};
use crate::core::numeric::sort_by_f64_key;
use crate::core::text::calendar::split_timestamp;
use crate::core::text::{ColumnType, TimeOrigin, TimeUnit, Timeline};
use crate::state::saved::envelope::LoadError;

/// Values per block: 2 MB. A block of labels has about the same size.
const BLOCK_VALUES: usize = 250_000;
const BLOCK_LABELS: usize = 100_000;
/// Limit for decimal encoding. Longer columns exceed the link limit, so speed takes priority.
const MAX_DECIMAL_VALUES: usize = 12_000;
const SCALES: [f64; 7] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6];
/// The sentinel for NaN in `ValueBlock::mantissas`.
const MISSING_MANTISSA: i32 = i32::MIN;
const ORIGINS: [(TimeOrigin, &str); 3] = [
    (TimeOrigin::Date, "since-date"),
    (TimeOrigin::DayOfYear, "since-day"),
    (TimeOrigin::TimeOfDay, "since-time"),
];
const CATEGORICAL_KIND: &str = "text";
const NOTE_KINDS: [ImportNoteKind; 3] =
    [ImportNoteKind::Assumption, ImportNoteKind::UnparsedColumn, ImportNoteKind::TextColumns];

/// Has exactly one field set. `metadata` starts a table, and its columns' blocks follow in order.
#[derive(Clone, PartialEq, Message)]
pub struct TableChunk {
    #[prost(message, optional, tag = 1)]
    pub metadata: Option<TableMetadata>,
    #[prost(message, optional, tag = 2)]
    pub values: Option<ValueBlock>,
    /// One label for each row, of a last column that is not in `TableMetadata::columns`. It is the
    /// only text in earlier releases' tables, and saves the indices if every row has its own name.
    #[prost(message, optional, tag = 3)]
    pub labels: Option<LabelBlock>,
    /// The next entries of the first incomplete dictionary.
    #[prost(message, optional, tag = 100)]
    pub categories: Option<LabelBlock>,
}

#[derive(Clone, PartialEq, Message)]
pub struct TableMetadata {
    #[prost(uint32, tag = 1)]
    pub row_count: u32,
    #[prost(message, repeated, tag = 2)]
    pub columns: Vec<SavedColumn>,
    #[prost(string, tag = 3)]
    pub labels_title: String,
    #[prost(bool, tag = 4)]
    pub lacks_header: bool,
    /// Flattened `(row, line number)` pairs.
    #[prost(uint32, repeated, tag = 5)]
    pub line_runs: Vec<u32>,
    #[prost(message, repeated, tag = 6)]
    pub ignored_lines: Vec<NumberedText>,
    #[prost(uint32, repeated, tag = 7)]
    pub excluded_rows: Vec<u32>,
    #[prost(message, repeated, tag = 8)]
    pub auto_excluded: Vec<ExcludedRows>,
    /// Each `number` is an index in `NOTE_KINDS`.
    #[prost(message, repeated, tag = 9)]
    pub notes: Vec<NumberedText>,
    /// The fields of `SourceColumns`, with its links flattened.
    #[prost(uint32, tag = 70)]
    pub source_count: u32,
    /// The source of `TableChunk::labels`. Only earlier releases wrote it.
    #[prost(uint32, optional, tag = 71)]
    pub label_source: Option<u32>,
    #[prost(uint32, repeated, tag = 72)]
    pub source_links: Vec<u32>,
    #[prost(uint32, repeated, tag = 100)]
    pub column_deletions: Vec<u32>,
}

/// The rows that the importer excluded for one reason.
#[derive(Clone, PartialEq, Message)]
pub struct ExcludedRows {
    #[prost(string, tag = 1)]
    pub reason: String,
    #[prost(uint32, repeated, tag = 2)]
    pub rows: Vec<u32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct SavedColumn {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(string, tag = 2)]
    pub unit: String,
    /// Empty for plain numbers.
    #[prost(string, tag = 3)]
    pub kind: String,
    /// For the kind "years-since".
    #[prost(uint32, tag = 4)]
    pub first_year: u32,
    #[prost(message, repeated, tag = 5)]
    pub unparsed: Vec<NumberedText>,
    /// For the kinds in `ORIGINS`: the timestamp of value 0, in milliseconds.
    /// The values are in `unit`.
    #[prost(double, tag = 6)]
    pub start: f64,
    /// Absent while nothing is known about the notation.
    #[prost(message, optional, tag = 30)]
    pub notation: Option<SavedNotation>,
    /// For `CATEGORICAL_KIND`: the size of the dictionary that the values index.
    #[prost(uint32, tag = 100)]
    pub category_count: u32,
    #[prost(bool, tag = 101)]
    pub is_id: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct NumberedText {
    #[prost(uint32, tag = 1)]
    pub number: u32,
    #[prost(string, tag = 2)]
    pub text: String,
}

/// Consecutive values of one column, as either `bits` or `mantissas`.
#[derive(Clone, PartialEq, Message)]
pub struct ValueBlock {
    /// Little-endian `f64`s.
    #[prost(bytes = "vec", tag = 1)]
    pub bits: Vec<u8>,
    /// Value = mantissa / 10^`decimal_places`. Hand-entered numbers take one or two bytes each.
    #[prost(sint32, repeated, tag = 2)]
    pub mantissas: Vec<i32>,
    #[prost(uint32, tag = 3)]
    pub decimal_places: u32,
}

/// Concatenated labels, with the length of each in bytes.
#[derive(Clone, PartialEq, Message)]
pub struct LabelBlock {
    #[prost(string, tag = 1)]
    pub text: String,
    #[prost(uint32, repeated, tag = 2)]
    pub lengths: Vec<u32>,
}

pub(crate) fn encode_numbered_texts(texts: &[(u32, String)]) -> Vec<NumberedText> {
    let saved = |(number, text)| NumberedText { number, text };
    texts.iter().cloned().map(saved).collect()
}

fn decode_numbered_texts(texts: Vec<NumberedText>) -> Vec<(u32, String)> {
    let pair = |NumberedText { number, text }| (number, text);
    texts.into_iter().map(pair).collect()
}

impl SavedColumn {
    fn from_column(column: &Column) -> Self {
        let mut saved = Self {
            name: column.name.clone(),
            unit: column.unit.clone(),
            unparsed: encode_numbered_texts(&column.unparsed_cells),
            notation: SavedNotation::from_notation(column.notation),
            category_count: column.categories.as_ref().map_or(0, |labels| labels.len() as u32),
            is_id: column.is_id,
            ..Self::default()
        };
        let kind = match column.column_type {
            _ if column.is_categorical() => CATEGORICAL_KIND,
            ColumnType::Number => "",
            ColumnType::Date => "date",
            ColumnType::TimeOfDay => "clock",
            ColumnType::YearsSince(year) => {
                saved.first_year = year.into();
                "years-since"
            }
            ColumnType::Elapsed(timeline) => {
                (saved.start, saved.unit) = (timeline.start, timeline.unit.symbol().into());
                ORIGINS[timeline.origin as usize].1
            }
        };
        saved.kind = kind.into();
        saved
    }

    fn into_column(mut self) -> Result<Column, LoadError> {
        let kind = match self.kind.as_str() {
            "" | CATEGORICAL_KIND => ColumnType::Number,
            "date" => ColumnType::Date,
            "clock" => ColumnType::TimeOfDay,
            "years-since" => {
                ColumnType::YearsSince(self.first_year.try_into().or(Err(LoadError::Invalid))?)
            }
            other => {
                let origin = ORIGINS.iter().find(|(_, name)| *name == other);
                ColumnType::Elapsed(Timeline {
                    origin: origin.ok_or(LoadError::UnsupportedVersion)?.0,
                    unit: TimeUnit::from_name(&std::mem::take(&mut self.unit))
                        .ok_or(LoadError::UnsupportedVersion)?,
                    start: Some(self.start)
                        .filter(|&start| split_timestamp(start).is_some())
                        .ok_or(LoadError::Invalid)?,
                })
            }
        };
        Ok(Column {
            column_type: kind,
            notation: self.notation.unwrap_or_default().into_notation(),
            unparsed_cells: decode_numbered_texts(self.unparsed).into(),
            categories: (self.kind == CATEGORICAL_KIND).then(Default::default),
            is_id: self.is_id,
            ..Column::new(&self.name, &self.unit, Vec::new())
        })
    }
}

fn encode_exclusions(table: &Table) -> Vec<ExcludedRows> {
    let with_reason = |reason: ExclusionReason| {
        let rows = table.auto_excluded_rows.iter().filter(|(_, row_reason)| *row_reason == reason);
        let rows: Vec<u32> = rows.map(|&(row, _)| row).collect();
        let reason = reason.id().into();
        (!rows.is_empty()).then_some(ExcludedRows { reason, rows })
    };
    ExclusionReason::ALL.into_iter().filter_map(with_reason).collect()
}

/// Drops unknown reasons from later releases. Those rows stay excluded, as if by the user.
fn decode_exclusions(saved: &[ExcludedRows]) -> Vec<(u32, ExclusionReason)> {
    let mut rows = Vec::new();
    for reason in ExclusionReason::ALL {
        let groups = saved.iter().filter(|group| group.reason == reason.id());
        rows.extend(groups.flat_map(|group| &group.rows).map(|&row| (row, reason)));
    }
    sort_by_f64_key(&mut rows, |&(row, _)| row.into());
    rows
}

impl NumberedText {
    fn from_note(note: &ImportNote) -> Self {
        let number = NOTE_KINDS.iter().position(|&kind| kind == note.kind);
        Self { number: number.unwrap_or(0) as u32, text: note.text.clone() }
    }

    fn into_note(self) -> ImportNote {
        let kind = NOTE_KINDS.get(self.number as usize);
        ImportNote::new(*kind.unwrap_or(&ImportNoteKind::Assumption), self.text)
    }
}

impl TableMetadata {
    fn from_table(table: &Table, columns: &[Column], labels: Option<&Column>) -> Self {
        Self {
            row_count: table.row_count() as u32,
            columns: columns.iter().map(SavedColumn::from_column).collect(),
            labels_title: labels.map(|labels| labels.name.clone()).unwrap_or_default(),
            lacks_header: !table.has_header,
            line_runs: table.line_runs.iter().flat_map(|&(row, line)| [row, line]).collect(),
            ignored_lines: encode_numbered_texts(&table.ignored_lines),
            excluded_rows: table.excluded_rows.to_vec(),
            auto_excluded: encode_exclusions(table),
            notes: table.notes.iter().map(NumberedText::from_note).collect(),
            source_count: table.source_columns.count,
            label_source: None,
            column_deletions: table.source_columns.deletions.clone(),
            source_links: (table.source_columns.links.iter())
                .flat_map(|&(column, source)| [column, source])
                .collect(),
        }
    }

    fn into_table(self) -> Result<Table, LoadError> {
        let columns = self.columns.into_iter().map(SavedColumn::into_column);
        let runs = self.line_runs.as_chunks().0.iter();
        Ok(Table {
            columns: columns.collect::<Result<_, _>>()?,
            has_header: !self.lacks_header,
            line_runs: runs.map(|&[row, line]| (row, line)).collect(),
            ignored_lines: decode_numbered_texts(self.ignored_lines),
            excluded_rows: self.excluded_rows.into(),
            auto_excluded_rows: decode_exclusions(&self.auto_excluded).into(),
            notes: self.notes.into_iter().map(NumberedText::into_note).collect(),
            source_columns: SourceColumns {
                count: self.source_count,
                deletions: self.column_deletions,
                links: self.source_links.as_chunks().0.iter().map(|&[a, b]| (a, b)).collect(),
            },
            import_id: None,
        })
    }
}

fn decode_mantissa(mantissa: i32, scale: f64) -> f64 {
    match mantissa {
        MISSING_MANTISSA => f64::NAN,
        _ => f64::from(mantissa) / scale,
    }
}

impl ValueBlock {
    /// Returns `None` unless every value round-trips bit for bit.
    fn try_encode_decimals(values: &[f64], decimal_places: usize) -> Option<Self> {
        let scale = SCALES[decimal_places];
        let mantissa = |&value: &f64| {
            let mantissa = (value * scale).round() as i32;
            match decode_mantissa(mantissa, scale).to_bits() == value.to_bits() {
                true => Some(mantissa),
                false => value.is_nan().then_some(MISSING_MANTISSA),
            }
        };
        Some(Self {
            bits: Vec::new(),
            mantissas: values.iter().map(mantissa).collect::<Option<_>>()?,
            decimal_places: decimal_places as u32,
        })
    }

    fn from_values(values: &[f64]) -> Self {
        let mut decimal_places = (0..SCALES.len()).filter(|_| values.len() <= MAX_DECIMAL_VALUES);
        let decimals = decimal_places
            .find_map(|decimal_places| Self::try_encode_decimals(values, decimal_places));
        decimals.unwrap_or_else(|| Self {
            bits: bytemuck::cast_slice(values).to_vec(),
            ..Self::default()
        })
    }
}

impl LabelBlock {
    /// Splits the labels at indices `0..count` into blocks.
    fn encode_blocks<'a>(
        count: usize,
        get_label: impl Fn(usize) -> &'a str,
    ) -> impl Iterator<Item = Self> {
        (0..count).step_by(BLOCK_LABELS).map(move |first| {
            let labels = (first..count.min(first + BLOCK_LABELS)).map(&get_label);
            Self {
                text: labels.clone().collect(),
                lengths: labels.map(|label| label.len() as u32).collect(),
            }
        })
    }

    /// Calls `consume` with each label. `None` if a length is invalid.
    fn decode(&self, consume: &mut dyn FnMut(&str)) -> Option<()> {
        let mut rest = self.text.as_str();
        for &length in &self.lengths {
            let (label, remainder) = rest.split_at_checked(length as usize)?;
            consume(label);
            rest = remainder;
        }
        Some(())
    }
}

/// Whether `column` can be saved as `TableChunk::labels` with the same category indices.
fn has_distinct_row_labels(column: &Column) -> bool {
    let category_count = column.categories.as_ref().map_or(0, |categories| categories.len());
    column.is_id
        && column.unit.is_empty()
        && category_count > 0
        && column.values.len() == category_count
        && column.values.iter().enumerate().all(|(row, &index)| index == row as f64)
}

/// A label that no row uses is written as empty, so that deleted or withheld text is never saved.
fn encode_categories(column: &Column) -> Option<impl Iterator<Item = LabelBlock>> {
    let categories = column.categories.as_ref()?;
    let mut is_used = vec![false; categories.len()];
    for &index in column.values.iter().filter(|index| !index.is_nan()) {
        is_used[index as usize] = true;
    }
    let get_label = move |index: usize| if is_used[index] { categories.get(index) } else { "" };
    Some(LabelBlock::encode_blocks(categories.len(), get_label))
}

pub(crate) fn encode_chunks(table: &Table) -> impl Iterator<Item = TableChunk> {
    let (labels, columns) = match table.columns.split_last() {
        Some((last, others)) if !others.is_empty() && has_distinct_row_labels(last) => {
            (Some(last), others)
        }
        _ => (None, &table.columns[..]),
    };
    let metadata = Some(TableMetadata::from_table(table, columns, labels));
    let metadata = TableChunk { metadata, ..TableChunk::default() };
    let blocks = columns.iter().flat_map(|column| column.values.chunks(BLOCK_VALUES));
    let values = blocks.map(|values| TableChunk {
        values: Some(ValueBlock::from_values(values)),
        ..TableChunk::default()
    });
    let categories = columns.iter().filter_map(encode_categories).flatten();
    let categories =
        categories.map(|block| TableChunk { categories: Some(block), ..TableChunk::default() });
    let labels = labels.into_iter().flat_map(|column| {
        LabelBlock::encode_blocks(column.values.len(), |row| column.get_label(row))
    });
    let labels = labels.map(|block| TableChunk { labels: Some(block), ..TableChunk::default() });
    once(metadata).chain(values).chain(categories).chain(labels)
}

/// The column of `TableChunk::labels`, while it is decoded.
struct LabelDecoder {
    title: String,
    source: Option<u32>,
    encoder: CategoryEncoder,
    values: Vec<f64>,
}

impl LabelDecoder {
    /// Appends the column to `table`, so that the saved column indices keep their meaning.
    fn append_to_table(mut self, table: &mut Table) {
        let index = table.columns.len() as u32;
        table.source_columns.links.extend(self.source.map(|source| (index, source)));
        self.values.resize(table.row_count(), f64::NAN);
        let name = if self.title.is_empty() { "Name" } else { &self.title };
        table.columns.push(Column {
            categories: Some(self.encoder.finish().into()),
            is_id: true,
            ..Column::new(name, "", self.values)
        });
        deduplicate_names(&mut table.columns);
    }
}

/// Incrementally decodes a table from its chunks.
pub struct TableDecoder {
    table: Table,
    row_count: usize,
    complete_columns: usize,
    /// The declared size of each column's dictionary.
    category_counts: Vec<usize>,
    labels: LabelDecoder,
}

impl TableDecoder {
    pub(crate) fn new(metadata: TableMetadata) -> Result<Self, LoadError> {
        let rows = metadata.row_count as usize;
        if rows > MAX_ROWS || metadata.columns.len() > MAX_COLUMNS {
            return Err(LoadError::Invalid);
        }
        Ok(Self {
            category_counts: metadata
                .columns
                .iter()
                .map(|column| column.category_count as usize)
                .collect(),
            labels: LabelDecoder {
                title: metadata.labels_title.clone(),
                source: metadata.label_source,
                encoder: CategoryEncoder::default(),
                values: Vec::new(),
            },
            table: metadata.into_table()?,
            row_count: rows,
            complete_columns: 0,
        })
    }

    pub(crate) fn add_values(&mut self, block: &ValueBlock) -> Option<()> {
        let column = self.table.columns.get_mut(self.complete_columns)?;
        let category_count =
            column.is_categorical().then(|| self.category_counts[self.complete_columns] as f64);
        let values = column.values.make_mut();
        let (start, scale) = (values.len(), *SCALES.get(block.decimal_places as usize)?);
        let (count, remaining) =
            (block.bits.len() / 8 + block.mantissas.len(), self.row_count.saturating_sub(start));
        (count <= remaining).then_some(())?;
        // `row_count` is only a claim, so the whole column is reserved once a full block arrives.
        if count >= BLOCK_VALUES || count == remaining {
            values.reserve_exact(remaining);
        }
        let words = block.bits.as_chunks().0.iter();
        values.extend(words.map(|&word| f64::from_le_bytes(word)));
        values.extend(block.mantissas.iter().map(|&mantissa| decode_mantissa(mantissa, scale)));
        self.complete_columns += usize::from(values.len() == self.row_count);
        let is_valid = |&value: &f64| match category_count {
            _ if value.is_nan() => true,
            Some(count) => value < count && value.to_bits() == f64::from(value as u32).to_bits(),
            None => value.abs() <= MAX_MAGNITUDE,
        };
        values[start..].iter().all(is_valid).then_some(())
    }

    fn find_incomplete_dictionary(&self) -> Option<usize> {
        self.table.columns.iter().zip(&self.category_counts).position(|(column, &count)| {
            column.categories.as_ref().is_some_and(|categories| categories.len() < count)
        })
    }

    pub(crate) fn add_categories(&mut self, block: &LabelBlock) -> Option<()> {
        let index = self.find_incomplete_dictionary()?;
        let categories = self.table.columns[index].categories.as_mut()?.make_mut();
        (categories.len() + block.lengths.len() <= self.category_counts[index]).then_some(())?;
        block.decode(&mut |label| categories.push(label))
    }

    pub(crate) fn add_labels(&mut self, block: &LabelBlock) -> Option<()> {
        let LabelDecoder { encoder, values, .. } = &mut self.labels;
        (values.len() + block.lengths.len() <= self.row_count).then_some(())?;
        block.decode(&mut |label| values.push(encoder.encode(label)))
    }

    /// `None` if values or categories are missing.
    pub(crate) fn finish(mut self) -> Option<Table> {
        let has_values = self.row_count == 0 || self.complete_columns == self.table.columns.len();
        (has_values && self.find_incomplete_dictionary().is_none()).then_some(())?;
        if self.labels.values.iter().any(|index| !index.is_nan()) {
            self.labels.append_to_table(&mut self.table);
        }
        Some(self.table)
    }
}
