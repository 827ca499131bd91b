//! Tables, series, observations, built-in data sets and column inference.

mod categories;
pub mod column_inference;
mod column_input;
pub mod datasets;
pub mod group_indices;
pub mod heading;
mod observations;
mod replicates;
mod series;
mod source_columns;
mod table;
mod table_selection;
mod viewport;

pub use crate::core::numeric::MAX_MAGNITUDE;
pub use categories::{Categories, CategoryEncoder};
pub use observations::{
    Observations, ResponseScale, is_valid_uncertainty, sample_stratified_indices,
};
pub use replicates::{ReplicateBar, ReplicateSet, collect_replicates};
pub use series::Series;
pub use source_columns::SourceColumns;
pub use table::{
    Column, ExclusionReason, ImportNote, ImportNoteKind, MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS,
    Table,
};
pub use table_selection::TableSelection;
pub use viewport::{AxisViewport, Viewport};
