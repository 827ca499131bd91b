//! Version 1 (frozen and read-only), and its conversion to version 2.
//!
//! It is postcard, which has no field names: the order of every field and variant here is the
//! format, so none may be moved, added or removed.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Deserialize;

use super::envelope::{LoadError, verify_checksum};
use super::limits::deserialize_bounded_list;
use super::v2::document::{
    SavedDataset, SavedDocument, SavedExercise, SavedItemMetadata, SavedSettings,
};
use super::v2::fit::{SavedCurve, SavedDisplayOptions, SavedFit, SavedInterval, SavedSlider};
use super::v2::score::SavedScore;
use super::v2::table::{
    LabelBlock, SavedColumn, TableChunk, TableMetadata, ValueBlock, encode_numbered_texts,
};
use crate::core::numeric::round_to_digits;

/// Postcard encodes a variant as its index. These arrays map each index to version 2's id.
const PRESETS: [&str; 10] = [
    "six-points",
    "moore",
    "anscombe-1",
    "anscombe-2",
    "anscombe-3",
    "anscombe-4",
    "hubble",
    "planets",
    "penguins",
    "five-houses",
];
const MODELS: [&str; 3] = ["line", "exponential", "power"];
const HOLD_OUTS: [&str; 4] = ["", "every-fourth", "largest-x", "later"];

#[derive(Deserialize)]
struct HeaderV1 {
    title: String,
    rows: u32,
    preset: Option<u32>,
    exercise: ExerciseV1,
    settings: SettingsV1,
}

#[derive(Default, Deserialize, PartialEq)]
struct ExerciseV1 {
    title: String,
    instruction: String,
    lock_data: bool,
    hide_best_fit: bool,
}

#[derive(Deserialize)]
enum SettingsV1 {
    Fit(Box<FitV1>),
    Score { actual: u32, predicted: Vec<u32>, active: Option<u32> },
}

#[derive(Deserialize)]
struct FitV1 {
    x_column: u32,
    y_column: u32,
    model: u32,
    hold_out: u32,
    lines: [LineV1; 2],
    lines_are_fixed: bool,
    sliders: SlidersV1,
    zoom: [Option<(f64, f64)>; 2],
    log_scale: bool,
    squares: bool,
    best_fit: bool,
    least_absolute: bool,
    mean_square: bool,
    residuals: bool,
    landscape_beside_plot: bool,
    is_green_selected: bool,
    learning_rate: f64,
}

#[derive(Deserialize)]
struct LineV1 {
    slope: f64,
    intercept: f64,
    origin: f64,
    hidden: bool,
    sliders: SlidersV1,
}

#[derive(Deserialize, PartialEq)]
struct SlidersV1 {
    /// `(low, high, decimal exponent)` of the slope slider, then of the intercept slider.
    ranges: [(f64, f64, i32); 2],
    origin: f64,
}

#[derive(Deserialize)]
struct TableMetadataV1<'a> {
    rows: u32,
    #[serde(borrow, deserialize_with = "deserialize_bounded_list")]
    columns: Vec<ColumnV1<'a>>,
    labels_title: String,
    labels: String,
    label_ends: Vec<u32>,
    has_header: bool,
    line_runs: Vec<[u32; 2]>,
    #[serde(deserialize_with = "deserialize_bounded_list")]
    ignored_lines: Vec<(u32, String)>,
    excluded_rows: Vec<u32>,
}

#[derive(Deserialize)]
struct ColumnV1<'a> {
    name: String,
    unit: String,
    kind: ColumnTypeV1,
    /// Always empty: the values follow in blocks.
    _values: &'a [u8],
    #[serde(deserialize_with = "deserialize_bounded_list")]
    unparsed: Vec<(u32, String)>,
}

#[derive(Deserialize)]
enum ColumnTypeV1 {
    Number,
    Date,
    Clock,
    YearsSince(u16),
}

#[derive(Deserialize)]
enum BlockV1<'a> {
    Bits(&'a [u8]),
    Decimals { decimal_places: u8, mantissas: Vec<i32> },
}

fn decode_prefix<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, LoadError> {
    let (value, rest) = postcard::take_from_bytes(bytes).or(Err(LoadError::Invalid))?;
    *bytes = rest;
    Ok(value)
}

fn look_up_id(ids: &[&str], number: u32) -> Result<String, LoadError> {
    let id = ids.get(number as usize).ok_or(LoadError::Invalid)?;
    Ok((*id).into())
}

impl SlidersV1 {
    fn upgrade(&self) -> Vec<SavedSlider> {
        let slider = |(low, high, decimal_exponent)| SavedSlider { low, high, decimal_exponent };
        self.ranges.map(slider).into()
    }
}

impl FitV1 {
    fn upgrade(self) -> Result<SavedFit, LoadError> {
        let model = look_up_id(&MODELS, self.model)?;
        // Version 1's power law had an origin in ln x. Version 2's has none, so sliders are reset.
        let origin = if model == "power" { 0.0 } else { self.sliders.origin };
        let sliders = |sliders: &SlidersV1| {
            if sliders.origin == origin { sliders.upgrade() } else { Vec::new() }
        };
        let curve = |line: &LineV1| SavedCurve {
            values: vec![
                line.slope,
                match origin - line.origin {
                    0.0 => line.intercept,
                    shift => round_to_digits(line.intercept + line.slope * shift, 14),
                },
            ],
            is_hidden: line.hidden,
            sliders: sliders(&line.sliders),
            ..SavedCurve::default()
        };
        let [zoom_x, zoom_y] =
            (self.zoom).map(|zoom| zoom.map(|(low, high)| SavedInterval { low, high }));
        Ok(SavedFit {
            x_column: self.x_column,
            y_column: self.y_column,
            hold_out: look_up_id(&HOLD_OUTS, self.hold_out)?,
            curves: self.lines.iter().map(curve).collect(),
            origin,
            sliders: sliders(&self.sliders),
            curves_follow_data: !self.lines_are_fixed,
            zoom_x,
            zoom_y,
            display: SavedDisplayOptions {
                log_x: self.log_scale && model == "power",
                log_y: self.log_scale,
                squares: self.squares,
                // In version 1, showing the least-MAE line also showed the best fit.
                best_fit: self.best_fit || self.least_absolute,
                least_absolute: self.least_absolute,
                mean_square: self.mean_square,
                residuals: self.residuals,
                landscape: self.landscape_beside_plot,
                active: if self.is_green_selected { "green" } else { "" }.into(),
                // In version 1, this curve was always shown with the best fit.
                best_for_y: model != "line",
                look_closer: self.least_absolute || self.hold_out != 0,
                ..SavedDisplayOptions::default()
            },
            model,
            learning_rate: self.learning_rate,
            ..SavedFit::default()
        })
    }
}

/// Decodes the header and advances `bytes`. The header does not record whether a table follows,
/// so the result assumes that one does.
pub(crate) fn decode_header(bytes: &mut &[u8]) -> Result<SavedDocument, LoadError> {
    let header: HeaderV1 = decode_prefix(bytes)?;
    let mut settings = SavedSettings::default();
    match header.settings {
        SettingsV1::Fit(fit) => settings.fit = Some(fit.upgrade()?),
        SettingsV1::Score { actual, predicted, active } => {
            settings.score =
                Some(SavedScore { actual, predicted, active, ..SavedScore::default() });
        }
    }
    let exercise = Some(header.exercise).filter(|exercise| *exercise != ExerciseV1::default());
    Ok(SavedDocument {
        dataset: SavedDataset {
            title: header.title,
            preset: header.preset.map(|number| look_up_id(&PRESETS, number)).transpose()?,
            is_user_data: true,
            calculated: Vec::new(),
        },
        settings,
        exercise: exercise.map(|exercise| SavedExercise {
            title: exercise.title,
            instruction: exercise.instruction,
            lock_data: exercise.lock_data,
            hide_best_fit: exercise.hide_best_fit,
            ..SavedExercise::default()
        }),
        metadata: Some(SavedItemMetadata {
            row_count: header.rows,
            ..SavedItemMetadata::default()
        }),
        ..SavedDocument::default()
    })
}

/// Decodes a table's first chunk and advances `bytes`.
fn decode_table_metadata(bytes: &mut &[u8]) -> Result<TableChunk, LoadError> {
    let table: TableMetadataV1 = decode_prefix(bytes)?;
    let column = |column: ColumnV1| {
        let (kind, first_year) = match column.kind {
            ColumnTypeV1::Number => ("", 0),
            ColumnTypeV1::Date => ("date", 0),
            ColumnTypeV1::Clock => ("clock", 0),
            ColumnTypeV1::YearsSince(year) => ("years-since", year.into()),
        };
        SavedColumn {
            name: column.name,
            unit: column.unit,
            kind: kind.into(),
            first_year,
            unparsed: encode_numbered_texts(&column.unparsed),
            ..SavedColumn::default()
        }
    };
    let starts = [0].iter().chain(&table.label_ends);
    let lengths = starts.zip(&table.label_ends).map(|(start, end)| end.wrapping_sub(*start));
    // A table without names may have more or fewer ends than rows.
    let labels = (!table.labels.is_empty())
        .then(|| LabelBlock { lengths: lengths.collect(), text: table.labels });
    Ok(TableChunk {
        metadata: Some(TableMetadata {
            row_count: table.rows,
            columns: table.columns.into_iter().map(column).collect(),
            labels_title: table.labels_title,
            lacks_header: !table.has_header,
            line_runs: table.line_runs.into_flattened(),
            ignored_lines: encode_numbered_texts(&table.ignored_lines),
            excluded_rows: table.excluded_rows,
            ..TableMetadata::default()
        }),
        labels,
        ..TableChunk::default()
    })
}

/// Decodes a subsequent chunk and advances `bytes`.
fn decode_value_block(bytes: &mut &[u8]) -> Result<TableChunk, LoadError> {
    let mut block = ValueBlock::default();
    match decode_prefix(bytes)? {
        BlockV1::Bits(bits) => block.bits = bits.to_vec(),
        BlockV1::Decimals { decimal_places, mantissas } => {
            (block.decimal_places, block.mantissas) = (decimal_places.into(), mantissas)
        }
    }
    Ok(TableChunk { values: Some(block), ..TableChunk::default() })
}

/// Takes the next chunk of the table off the front of `bytes`. The first is the outline.
pub(crate) fn take_piece(bytes: &mut &[u8], is_first: bool) -> Result<TableChunk, LoadError> {
    (if is_first { decode_table_metadata } else { decode_value_block })(bytes)
}

/// Starts the address of a stored item, which is followed by its id and its latest header.
pub(crate) const REFERENCE_PREFIX: &str = "kept/";

/// A link could end in `_`, which Markdown removes. The checksum shows whether it did.
pub(crate) fn decode_link_body(code: &str) -> Result<Vec<u8>, LoadError> {
    let decode = |code: &str| {
        let bytes = URL_SAFE_NO_PAD.decode(code).or(Err(LoadError::Corrupt))?;
        Ok(verify_checksum(&bytes)?.to_vec())
    };
    decode(code).or_else(|_: LoadError| decode(&format!("{code}_")))
}

/// A header does not say whether its data is a preset's: it is, unless a table follows.
pub(crate) fn set_data_source(document: &mut SavedDocument, table_count: usize) {
    document.dataset.is_user_data = table_count > 0;
}

/// A record's id is its creation time in microseconds.
pub(crate) fn creation_time_ms(id: u64) -> u64 {
    id / 1_000
}
