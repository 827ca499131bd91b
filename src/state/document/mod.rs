//! The document: all persisted state, and no derived values.

mod axis_limits;
mod calculated;
pub mod cell_input;
mod classroom;
mod column_references;
mod column_units;
mod curve_id;
mod dataset;
mod derived_definitions;
mod exercise;
mod exercise_visibility;
mod fit_settings;
mod formula_diagnostic;
mod graph_options;
mod group_names;
mod grouped_points;
mod grouping;
mod history;
mod hold_out;
mod pasted_block;
mod pasted_totals;
mod points;
mod presets;
mod random_split;
mod reimport;
mod replicates;
mod row_filter;
mod score_settings;
mod slider;
mod uncertainty;
mod view_settings;

pub use axis_limits::{AxisLimits, is_valid_axis_range};
pub use calculated::{CalculatedColumn, MAX_CALCULATED_COLUMNS, NewColumn, format_formula_hint};
pub use classroom::{
    ClassAction, Classroom, CodeBasis, MAX_ANSWERS, MAX_CODE_CHARS, MAX_NAME_CHARS, RevealStage,
    Submission, format_answer_limit_error,
};
pub(super) use classroom::{is_code_separator, is_dash, normalise_code_character};
pub use curve_id::{CurveId, FitKind, UserCurveId};
pub use dataset::{Dataset, DatasetEdit, PointId};
pub use derived_definitions::{
    DerivedDefinition, DerivedDefinitions, DerivedEdit, MAX_DERIVED_LABEL_CHARS,
    MAX_DERIVED_QUANTITIES,
};
pub use exercise::{
    Exercise, ExerciseRole, ExerciseRules, ExerciseSource, ExerciseSpec, InitialState,
    MAX_INSTRUCTION_CHARS, MAX_TITLE_CHARS,
};
pub use fit_settings::{
    ChartLabels, DisplayOptions, DisplayToggle, FitSettings, MAX_LABEL_CHARS, MAX_PARAMETER,
    MAX_PREDICTION_INPUTS, Section, UserCurve, is_valid_prediction_list,
};
pub use formula_diagnostic::FormulaDiagnostic;
pub use graph_options::{GraphOptions, GraphPart};
pub use group_names::MAX_GROUP_LABEL_CHARS;
pub use grouping::{GroupBy, Grouping, MAX_GROUPS};
pub use history::{Gesture, History, UNDO_BUDGET_BYTES};
pub use hold_out::remove_test_rows;
pub use pasted_totals::create_paste_edit;
pub use points::{DataSelection, HoldOut, PartitionedPoints, PointGroup, PointSelection, Sample};
pub use presets::{Preset, PresetMetadata, RANDOM_TITLE};
pub use random_split::RandomSplit;
pub use replicates::MAX_REPLICATE_SETS;
pub(super) use row_filter::serialise_formula;
pub use row_filter::{FilteredRows, RowFilter};
pub use score_settings::{ScorePlot, ScoreSettings, ScoreZoom};
pub use slider::Slider;
pub use uncertainty::{InputUncertainty, Uncertainty, list_measured_inputs};
pub use view_settings::{View, ViewSettings};

use mse_deferred::deferred;

use crate::core::data::{Column, Table};
use crate::core::numeric::Shared;

const COSTLY_ANSWER_COUNT: usize = 200;

/// An identity shared by all revisions of a document. Each new value is unique.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DocumentId(Shared<()>);

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub dataset: Dataset,
    pub settings: ViewSettings,
    pub exercise: Option<Exercise>,
    /// The user-assigned name in My work.
    pub name: Option<String>,
    pub id: DocumentId,
}

impl Document {
    /// Creates a document with a new `DocumentId`.
    pub fn new(dataset: Dataset, settings: ViewSettings) -> Self {
        Self { dataset, settings, exercise: None, name: None, id: DocumentId::default() }
    }

    /// Returns `next` with this document's assignment, if any, as its exercise.
    pub(crate) fn propagate_assignment(&self, next: Self) -> Self {
        Self { exercise: self.assignment().cloned(), ..next }
    }

    /// The exercise, if the user's role is student.
    pub fn assignment(&self) -> Option<&Exercise> {
        self.exercise.as_ref().filter(|exercise| exercise.role == ExerciseRole::Student)
    }

    /// Whether the assignment has an instruction, which replaces the default prompt.
    pub(crate) fn has_instruction(&self) -> bool {
        self.assignment().is_some_and(|exercise| !exercise.spec.instruction.trim().is_empty())
    }

    /// The classroom state, if the user's role is teacher.
    pub fn classroom(&self) -> Option<&Classroom> {
        match &self.exercise.as_ref()?.role {
            ExerciseRole::Teacher(classroom) => Some(classroom),
            ExerciseRole::Student => None,
        }
    }

    /// Whether the class's submissions are displayed.
    pub fn is_collecting_submissions(&self) -> bool {
        self.view() == View::Fit && self.classroom().is_some_and(|classroom| classroom.is_open)
    }

    /// Whether going from `previous` to this document takes passes over many rows or answers.
    pub fn is_costly_change_from(&self, previous: &Self) -> bool {
        let count_answers =
            |document: &Self| document.classroom().map_or(0, |c| c.submissions.len());
        let has_new_points = || {
            self.dataset.table != previous.dataset.table || self.has_new_point_settings(previous)
        };
        (self.dataset.is_large() && has_new_points())
            || count_answers(self) > count_answers(previous) + COSTLY_ANSWER_COUNT
    }

    /// Whether this document selects or groups its points differently from `previous`.
    pub(crate) fn has_new_point_settings(&self, previous: &Self) -> bool {
        match (&self.settings, &previous.settings) {
            (ViewSettings::Fit(new), ViewSettings::Fit(old)) => {
                new.to_point_selection() != old.to_point_selection() || new.grouping != old.grouping
            }
            (ViewSettings::Score(_), _) | (_, ViewSettings::Score(_)) => false,
        }
    }

    /// The assignment's rules, or no restrictions if there is no assignment.
    pub fn rules(&self) -> ExerciseRules {
        let rules = self.assignment().map(|exercise| exercise.spec.rules);
        ExerciseRules { hide_preset_test_set: rules.is_some(), ..rules.unwrap_or_default() }
    }

    /// Returns a teacher's document without its exercise's test points. Others are unchanged.
    #[deferred]
    pub(crate) fn without_test_points(&self) -> Self {
        let mut document = self.clone();
        if let (Some(exercise), ViewSettings::Fit(settings)) =
            (&self.exercise, &mut document.settings)
        {
            hold_out::remove_test_points(exercise, &mut document.dataset, settings);
        }
        document
    }

    /// False if the rules hide the tools or the MSE, which exports contain, or during collection.
    pub fn can_export(&self) -> bool {
        let rules = self.rules();
        !(rules.hide_tools || rules.hide_mse || self.is_collecting_submissions())
    }

    pub fn view(&self) -> View {
        self.settings.view()
    }

    pub fn title(&self) -> &str {
        let exercise = self.exercise.as_ref().map(|exercise| exercise.spec.title.trim());
        let custom_title = self.name.as_deref().or(exercise);
        custom_title.filter(|title| !title.is_empty()).unwrap_or(&self.dataset.title)
    }

    /// Returns the distinct tables to persist. Preset tables are built in, so they are omitted.
    pub(crate) fn list_user_tables(&self) -> Vec<&Shared<Table>> {
        let start = self.exercise.as_ref().map(|exercise| &exercise.initial_state.dataset);
        let start = start.filter(|start| start.table != self.dataset.table);
        let datasets = [&self.dataset].into_iter().chain(start);
        let user_datasets = datasets.filter(|dataset| dataset.is_user_data);
        user_datasets.map(|dataset| &dataset.table).collect()
    }

    /// The columns that identify a row in an export.
    pub(crate) fn list_id_columns(&self) -> Vec<usize> {
        match &self.settings {
            // A column that is in use is exported among the data.
            ViewSettings::Fit(_) => {
                let is_unused =
                    |column: &usize| !self.settings.list_used_columns().contains(column);
                Vec::from_iter(self.dataset.table.find_label_column().filter(is_unused))
            }
            ViewSettings::Score(settings) => settings.list_id_columns(&self.dataset.table),
        }
    }

    /// The size in bytes of the user tables' values and categories.
    pub(crate) fn table_bytes(&self) -> u64 {
        let columns = self.list_user_tables().into_iter().flat_map(|table| &table.columns);
        let count_bytes = |column: &Column| {
            8 * column.values.len()
                + column.categories.as_ref().map_or(0, |labels| labels.byte_size())
        };
        columns.map(|column| count_bytes(column) as u64).sum()
    }

    /// Whether `self` and `other` are equal, ignoring display options.
    pub fn has_same_content(&self, other: &Self) -> bool {
        self.dataset.is_same_data(&other.dataset)
            && self.settings.has_same_content(&other.settings)
            && match (&self.exercise, &other.exercise) {
                (Some(left), Some(right)) => left.has_same_content(right),
                (left, right) => left == right,
            }
            && self.name == other.name
    }
}
