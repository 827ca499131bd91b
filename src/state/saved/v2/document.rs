//! A document without its tables.

use prost::Message;

use super::class::SavedClassroom;
use super::fit::SavedFit;
use super::score::SavedScore;
use crate::core::data::Table;
use crate::core::numeric::Shared;
use crate::state::document::{
    CalculatedColumn, Dataset, Document, Exercise, ExerciseRole, ExerciseRules, ExerciseSpec,
    InitialState, MAX_CALCULATED_COLUMNS, Preset, ViewSettings,
};
use crate::state::saved::envelope::LoadError;

#[derive(Clone, PartialEq, Message)]
pub struct SavedDocument {
    #[prost(message, required, tag = 1)]
    pub dataset: SavedDataset,
    #[prost(message, required, tag = 2)]
    pub settings: SavedSettings,
    #[prost(message, optional, tag = 3)]
    pub exercise: Option<SavedExercise>,
    #[prost(string, optional, tag = 4)]
    pub name: Option<String>,
    /// Only in the address bar: the id of the "My work" item that the URL resumes.
    #[prost(uint64, optional, tag = 5)]
    pub item: Option<u64>,
    /// Only in a record.
    #[prost(message, optional, tag = 6)]
    pub metadata: Option<SavedItemMetadata>,
}

#[derive(Clone, PartialEq, Message)]
pub struct SavedDataset {
    #[prost(string, tag = 1)]
    pub title: String,
    #[prost(string, optional, tag = 2)]
    pub preset: Option<String>,
    /// Whether a table follows. If not, the preset's table is used.
    #[prost(bool, tag = 3)]
    pub is_user_data: bool,
    #[prost(message, repeated, tag = 4)]
    pub calculated: Vec<SavedCalculation>,
}

/// A calculated column's formula. Its values are also stored in the table.
#[derive(Clone, PartialEq, Message)]
pub struct SavedCalculation {
    #[prost(uint32, tag = 1)]
    pub column: u32,
    /// Columns are referenced by index: `#0` is the first.
    #[prost(string, tag = 2)]
    pub formula: String,
}

/// Has exactly one of its fields.
#[derive(Clone, PartialEq, Message)]
pub struct SavedSettings {
    #[prost(message, optional, tag = 1)]
    pub fit: Option<SavedFit>,
    #[prost(message, optional, tag = 2)]
    pub score: Option<SavedScore>,
}

#[derive(Clone, PartialEq, Message)]
pub struct SavedExercise {
    #[prost(string, tag = 1)]
    pub title: String,
    #[prost(string, tag = 2)]
    pub instruction: String,
    #[prost(bool, tag = 3)]
    pub lock_data: bool,
    #[prost(bool, tag = 4)]
    pub hide_best_fit: bool,
    /// Absent if equal to the document's dataset.
    #[prost(message, optional, tag = 5)]
    pub start_dataset: Option<SavedDataset>,
    /// Absent if equal to the document's settings.
    #[prost(message, optional, tag = 6)]
    pub start_settings: Option<SavedSettings>,
    /// Present only in the teacher's document.
    #[prost(message, optional, tag = 7)]
    pub classroom: Option<SavedClassroom>,
    #[prost(bool, tag = 8)]
    pub lock_model: bool,
    #[prost(bool, tag = 9)]
    pub hide_hints: bool,
    #[prost(bool, tag = 10)]
    pub hide_mse: bool,
    #[prost(bool, tag = 11)]
    pub hide_second_line: bool,
    #[prost(bool, tag = 12)]
    pub hide_tools: bool,
    #[prost(uint32, tag = 80)]
    pub nonce: u32,
}

/// The metadata that lets "My work" list a record without reading its tables.
#[derive(Clone, PartialEq, Message)]
pub struct SavedItemMetadata {
    #[prost(uint64, tag = 1)]
    pub revision: u64,
    /// Milliseconds since 1970.
    #[prost(uint64, tag = 2)]
    pub modified_ms: u64,
    #[prost(uint32, tag = 3)]
    pub row_count: u32,
    /// Zero when unknown.
    #[prost(uint64, tag = 4)]
    pub table_bytes: u64,
    /// Fingerprints of the links that resolve to this item.
    #[prost(uint64, repeated, tag = 5)]
    pub link_fingerprints: Vec<u64>,
}

type TableIterator<'a> = &'a mut dyn Iterator<Item = Shared<Table>>;

impl SavedDataset {
    fn from_dataset(dataset: &Dataset) -> Self {
        let saved = |calculated: &CalculatedColumn| SavedCalculation {
            column: calculated.column as u32,
            formula: calculated.to_text(&|column| column),
        };
        Self {
            calculated: dataset.calculated_columns.iter().map(saved).collect(),
            title: dataset.title.clone(),
            preset: dataset.preset.map(|preset| preset.metadata().id.into()),
            is_user_data: dataset.is_user_data,
        }
    }

    fn into_dataset(self, tables: TableIterator) -> Result<Dataset, LoadError> {
        let preset =
            self.preset.map(|id| Preset::from_id(&id).ok_or(LoadError::UnsupportedVersion));
        let preset = preset.transpose()?;
        let table = match self.is_user_data {
            true => tables.next(),
            false => preset.map(|preset| Dataset::from_preset(preset).table),
        };
        let calculated = self.calculated.iter().take(MAX_CALCULATED_COLUMNS + 1);
        let calculated = calculated
            .map(|saved| CalculatedColumn::from_text(saved.column as usize, &saved.formula));
        Ok(Dataset {
            calculated_columns: calculated.collect::<Option<_>>().ok_or(LoadError::Invalid)?,
            table: table.ok_or(LoadError::Invalid)?,
            title: self.title,
            preset,
            is_user_data: self.is_user_data,
        })
    }
}

impl SavedSettings {
    fn from_settings(settings: &ViewSettings) -> Self {
        let (fit, score) = match settings {
            ViewSettings::Fit(fit) => (Some(SavedFit::from_settings(fit)), None),
            ViewSettings::Score(score) => (None, Some(SavedScore::from_settings(score))),
        };
        Self { fit, score }
    }

    fn into_settings(self) -> Result<ViewSettings, LoadError> {
        match (self.fit, self.score) {
            (Some(fit), None) => Ok(ViewSettings::Fit(Box::new(fit.into_settings()?))),
            (None, Some(score)) => Ok(ViewSettings::Score(Box::new(score.into_settings()?))),
            _ => Err(LoadError::Invalid),
        }
    }
}

impl SavedExercise {
    fn from_exercise(exercise: &Exercise, document: &Document) -> Self {
        let (spec, InitialState { dataset, settings }) = (&exercise.spec, &*exercise.initial_state);
        Self {
            title: spec.title.clone(),
            instruction: spec.instruction.clone(),
            lock_data: spec.rules.lock_data,
            hide_best_fit: spec.rules.hide_best_fit,
            lock_model: spec.rules.lock_model,
            hide_hints: spec.rules.hide_hints,
            hide_mse: spec.rules.hide_mse,
            hide_second_line: spec.rules.hide_second_line,
            hide_tools: spec.rules.hide_tools,
            nonce: exercise.nonce.into(),
            start_dataset: (!dataset.is_same_data(&document.dataset))
                .then(|| SavedDataset::from_dataset(dataset)),
            // Equal formulas can differ in their stored text, which submission codes hash.
            start_settings: Some(SavedSettings::from_settings(settings))
                .filter(|saved| *saved != SavedSettings::from_settings(&document.settings)),
            classroom: document.classroom().map(SavedClassroom::from_classroom),
        }
    }

    fn into_exercise(
        self,
        document: &Document,
        tables: TableIterator,
    ) -> Result<Exercise, LoadError> {
        let start = InitialState {
            dataset: match self.start_dataset {
                Some(dataset) => dataset.into_dataset(tables)?,
                None => document.dataset.clone(),
            },
            settings: match self.start_settings {
                Some(settings) => settings.into_settings()?,
                None => document.settings.clone(),
            },
        };
        Ok(Exercise {
            spec: ExerciseSpec {
                title: self.title,
                instruction: self.instruction,
                rules: ExerciseRules {
                    lock_data: self.lock_data,
                    hide_best_fit: self.hide_best_fit,
                    lock_model: self.lock_model,
                    hide_hints: self.hide_hints,
                    hide_mse: self.hide_mse,
                    hide_second_line: self.hide_second_line,
                    hide_tools: self.hide_tools,
                    ..ExerciseRules::default()
                },
            },
            initial_state: start.into(),
            nonce: self.nonce.try_into().or(Err(LoadError::Invalid))?,
            role: match self.classroom {
                Some(classroom) => ExerciseRole::Teacher(classroom.into_classroom()),
                None => ExerciseRole::Student,
            },
        })
    }
}

impl SavedDocument {
    pub(crate) fn from_document(document: &Document) -> Self {
        let exercise = document.exercise.as_ref();
        Self {
            dataset: SavedDataset::from_dataset(&document.dataset),
            settings: SavedSettings::from_settings(&document.settings),
            exercise: exercise.map(|exercise| SavedExercise::from_exercise(exercise, document)),
            name: document.name.clone(),
            item: None,
            metadata: None,
        }
    }

    /// `tables` are the document's user tables, in encoding order. The result is not yet validated.
    pub(crate) fn into_document(self, tables: TableIterator) -> Result<Document, LoadError> {
        let mut document =
            Document::new(self.dataset.into_dataset(tables)?, self.settings.into_settings()?);
        document.name = self.name;
        if let Some(exercise) = self.exercise {
            document.exercise = Some(exercise.into_exercise(&document, tables)?);
        }
        match tables.next() {
            Some(_) => Err(LoadError::Invalid),
            None => Ok(document),
        }
    }
}
