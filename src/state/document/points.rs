//! Partitions the complete rows into training, test and out-of-range samples.

use std::cell::OnceCell;

use mse_deferred::deferred;

use super::dataset::{Dataset, PointId};
use super::random_split::RandomSplit;
use super::row_filter::{FilteredRows, RowFilter};
use super::uncertainty::{InputUncertainty, Uncertainty};
use crate::core::data::group_indices::{GroupKeys, select_groups};
use crate::core::data::{Column, Observations, ReplicateSet, Table, TableSelection};
use crate::core::numeric::{Interval, PerAxis, Point, Shared, Values};
use crate::state::cooperative::yield_now;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum HoldOut {
    #[default]
    None,
    EveryFourth,
    /// The last quarter of the range of x.
    LargestX,
    Random(RandomSplit),
    /// A preset's separate test set, such as later years.
    PresetTestSet,
}

impl HoldOut {
    pub const ALL: [Self; 5] = Self::None.list_options();

    /// One hold-out of each kind, with `self` standing for its own kind.
    pub(crate) const fn list_options(self) -> [Self; 5] {
        let random = match self.random_split() {
            Some(_) => self,
            None => Self::Random(RandomSplit::DEFAULT),
        };
        [Self::None, Self::EveryFourth, Self::LargestX, random, Self::PresetTestSet]
    }

    pub(crate) const fn random_split(self) -> Option<RandomSplit> {
        if let Self::Random(split) = self { Some(split) } else { None }
    }

    pub(crate) fn is_valid(self) -> bool {
        self.random_split().is_none_or(RandomSplit::is_valid)
    }

    /// Returns the option label, with `verb` before a preset test set's name. `None` for
    /// `PresetTestSet` if `dataset` has none.
    pub(crate) fn format_label(self, dataset: &Dataset, verb: &str) -> Option<String> {
        Some(match self {
            Self::None => "None".into(),
            Self::EveryFourth => "Every fourth row".into(),
            Self::LargestX => "Last quarter of x".into(),
            Self::Random(split) => format!("Random {}%", split.percent),
            Self::PresetTestSet => format!("{verb}{}", dataset.preset?.metadata().test_set?.0),
        })
    }
}

/// The columns and rows of the dataset that are fitted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DataSelection {
    pub columns: PerAxis<usize>,
    pub uncertainty: Uncertainty,
    /// The column that `uncertainty` describes: y or an input of its formula. A column of
    /// uncertainties is converted to its unit. `None` applies `uncertainty` to y unconverted.
    pub uncertainty_subject: Option<usize>,
    /// Only these x are fitted. Either end may be infinite.
    pub range: Option<Interval>,
    pub hold_out: HoldOut,
}

/// The settings that determine the ungrouped points of a dataset.
#[derive(Clone, Debug, PartialEq)]
pub struct PointSelection {
    pub data: DataSelection,
    pub filter: RowFilter,
    pub input_uncertainties: Vec<InputUncertainty>,
}

/// Complete pairs from a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub table: Shared<Table>,
    pub rows: TableSelection,
    pub observations: Observations,
    /// The group index of each point. `None` for ungrouped points.
    pub group_indices: Option<Shared<Vec<u8>>>,
}

impl Sample {
    pub(super) fn new(table: &Shared<Table>, rows: TableSelection) -> Self {
        Self {
            table: table.clone(),
            observations: Observations::from_columns(
                rows.columns[0].clone(),
                rows.columns[1].clone(),
            ),
            rows,
            group_indices: None,
        }
    }

    pub(super) fn empty(table: &Shared<Table>) -> Self {
        let mut rows = TableSelection::default();
        rows.columns.resize(2, Shared::default());
        Self::new(table, rows)
    }

    /// Returns the points at the ascending `indices`, with their uncertainties and groups.
    pub(super) fn select(&self, indices: &[u32]) -> Self {
        let indices_iter = || indices.iter().map(|&index| index as usize);
        let sigmas = (self.observations.uncertainties())
            .map(|sigmas| Values::new(indices_iter().map(|index| sigmas[index]).collect()));
        let mut sample = Self::new(&self.table, self.rows.select(indices));
        sample.observations = sample.observations.with_uncertainties_unchecked(sigmas);
        sample.group_indices =
            (self.group_indices.as_ref()).map(|groups| Shared::new(select_groups(groups, indices)));
        sample
    }

    /// Partitions the points by index: (`predicate` is false, `predicate` is true).
    #[deferred]
    fn split(&self, predicate: &dyn Fn(usize) -> bool) -> (Self, Self) {
        let subset = |expected| {
            Self::new(&self.table, self.rows.filter(|index| predicate(index) == expected))
        };
        (subset(false), subset(true))
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn point(&self, index: usize) -> Point {
        Point::new(self.observations.x.values[index], self.observations.y.values[index])
    }

    /// Maps point `indices` to table row indices.
    pub(crate) fn to_row_indices(&self, indices: Vec<usize>) -> impl Iterator<Item = u32> {
        indices.into_iter().map(|index| self.rows.to_table_row(index) as u32)
    }
}

#[derive(Clone, Debug)]
pub struct PointGroup {
    pub name: String,
    pub is_hidden: bool,
    pub y_column: usize,
    /// Empty for a hidden group.
    pub points: Shared<PartitionedPoints>,
}

/// The points of all visible groups.
#[derive(Clone, Debug)]
pub struct PartitionedPoints {
    /// The points that curves are fitted to and scored on.
    pub training: Sample,
    pub test: Sample,
    /// The points outside the selected x range.
    pub out_of_range: Sample,
    /// Training rows whose uncertainty is zero, negative or missing.
    pub rows_without_weight: Vec<u32>,
    /// In order of first appearance. Empty for ungrouped points.
    pub groups: Vec<PointGroup>,
    /// The number of points in hidden groups.
    pub hidden_count: usize,
    /// The group column, and those of its values whose groups are hidden.
    pub(super) hidden_keys: Option<(Values, GroupKeys)>,
    /// The group column has more than `MAX_GROUPS` values, so the points are not grouped.
    pub has_too_many_groups: bool,
    /// If several y columns are stacked, their indices by group index. A row then has several points.
    pub y_columns: Vec<usize>,
    /// The name, unit and format that the stacked y columns have in common.
    pub stacked_column: Option<Column>,
    /// Cached results of the methods with these names.
    pub(super) replicate_sets: OnceCell<Option<Shared<Vec<ReplicateSet>>>>,
    pub(super) has_repeated_x: OnceCell<bool>,
    /// These are in no sample.
    pub filtered_rows: FilteredRows,
    pub(super) input_uncertainties: Vec<InputUncertainty>,
}

impl PartitionedPoints {
    pub(crate) async fn new(dataset: &Dataset, selection: PointSelection) -> Self {
        let PointSelection { data: selection, filter, input_uncertainties } = selection;
        let (table, columns) = (&dataset.table, [selection.columns.x, selection.columns.y]);
        let filtered_rows = filter.find_filtered_rows(table).await;
        let mut rows = table.select_complete_rows(&columns);
        if filtered_rows.count > 0 {
            rows = filtered_rows.remove_from(&rows);
        }
        yield_now().await;
        let all = Sample::new(table, rows);
        let (in_range, out_of_range) = match selection.range {
            Some(range) => all.split(&|index| !range.contains(all.point(index).x)),
            None => (all, Sample::empty(table)),
        };
        let test_set = dataset.preset.and_then(|preset| preset.metadata().test_set);
        let (training, test) = match (selection.hold_out, in_range.observations.x.extent, test_set)
        {
            (HoldOut::EveryFourth, ..) => {
                // A link omits the filtered rows, and must give the same split.
                let get_rank = filtered_rows.create_row_ranker();
                in_range.split(&|index| get_rank(in_range.rows.to_table_row(index)) % 4 == 3)
            }
            (HoldOut::LargestX, Some(extent), _) => {
                in_range.split(&|index| in_range.point(index).x > extent.lerp(0.75))
            }
            (HoldOut::Random(split), ..) => {
                let is_test = split.select_test_points(in_range.len());
                in_range.split(&|index| is_test[index])
            }
            (HoldOut::PresetTestSet, _, Some((_, test_set)))
                if columns.iter().all(|&column| column < 2) =>
            {
                let test_table = Shared::new(test_set());
                (in_range, Sample::new(&test_table, test_table.select_complete_rows(&columns)))
            }
            (HoldOut::None | HoldOut::LargestX | HoldOut::PresetTestSet, ..) => {
                (in_range, Sample::empty(table))
            }
        };
        let mut points = Self {
            filtered_rows,
            input_uncertainties,
            ..Self::from_samples([training, test, out_of_range])
        };
        if selection.uncertainty != Uncertainty::None {
            yield_now().await;
            points.attach_uncertainties(dataset, selection);
        }
        points
    }

    /// Takes the samples in the order of `samples`.
    pub(super) fn from_samples([training, test, out_of_range]: [Sample; 3]) -> Self {
        Self {
            training,
            test,
            out_of_range,
            rows_without_weight: Vec::new(),
            groups: Vec::new(),
            hidden_count: 0,
            hidden_keys: None,
            has_too_many_groups: false,
            y_columns: Vec::new(),
            stacked_column: None,
            replicate_sets: OnceCell::new(),
            has_repeated_x: OnceCell::new(),
            filtered_rows: FilteredRows::default(),
            input_uncertainties: Vec::new(),
        }
    }

    pub(super) fn samples(&self) -> [&Sample; 3] {
        [&self.training, &self.test, &self.out_of_range]
    }

    pub(super) fn count_points(&self) -> usize {
        self.samples().into_iter().map(Sample::len).sum()
    }

    /// Weights the training points, or records the rows whose uncertainty prevents it.
    #[deferred]
    pub(super) fn attach_uncertainties(&mut self, dataset: &Dataset, selection: DataSelection) {
        let Self { training, rows_without_weight, input_uncertainties, .. } = self;
        let rows = (0..training.len()).map(|index| training.rows.to_table_row(index));
        let uncertainties: Option<Vec<f64>> = (selection.uncertainty)
            .compute_combined_values(
                dataset,
                selection.uncertainty_subject,
                input_uncertainties,
                selection.columns.y,
            )
            .map(|values| rows.map(|row| values[row]).collect());
        match uncertainties.map(|values| training.observations.with_uncertainties(values)) {
            Some(Ok(weighted)) => training.observations = weighted,
            Some(Err(indices)) => rows_without_weight.extend(training.to_row_indices(indices)),
            None => {}
        }
    }

    pub fn is_filtered_out(&self, row: usize) -> bool {
        self.filtered_rows.contains(row)
    }

    /// Also true for a row that is excluded or incomplete.
    pub fn is_in_hidden_group(&self, row: usize) -> bool {
        let hidden_keys = self.hidden_keys.as_ref();
        hidden_keys.is_some_and(|(values, keys)| keys.find_index(values[row]).is_some())
    }

    /// Whether the test points are rows of the dataset, rather than a preset's test set.
    pub(crate) fn is_test_from_dataset(&self) -> bool {
        self.test.table == self.training.table
    }

    /// The number of complete dataset rows that are not fitted.
    pub(crate) fn held_out_count(&self) -> usize {
        self.out_of_range.len() + self.test.len() * usize::from(self.is_test_from_dataset())
    }

    pub(crate) fn point_id(&self, sample: &Sample, index: usize) -> PointId {
        let row = sample.rows.to_table_row(index);
        let group = sample.group_indices.as_ref().map(|groups| usize::from(groups[index]));
        match group.and_then(|group| self.y_columns.get(group)) {
            _ if sample.table != self.training.table => PointId::PresetTestRow(row),
            Some(&column) => PointId::Cell { row, column },
            None => PointId::Row(row),
        }
    }

    /// The ids that the points of `row` would have: one, or one for each visible y column.
    pub fn list_point_ids(&self, row: usize) -> impl DoubleEndedIterator<Item = PointId> {
        let is_visible = |index: usize| self.groups.get(index).is_none_or(|group| !group.is_hidden);
        let columns =
            self.y_columns.iter().enumerate().filter(move |&(index, _)| is_visible(index));
        let cells = columns.map(move |(_, &column)| PointId::Cell { row, column });
        cells.chain(self.y_columns.is_empty().then_some(PointId::Row(row)))
    }

    /// The index of the group of the point `id`. `None` if it is in no visible group.
    pub fn find_group_index(&self, id: PointId) -> Option<usize> {
        match id {
            PointId::Row(row) => self.samples().into_iter().find_map(|sample| {
                let groups = sample.group_indices.as_ref().filter(|_| self.y_columns.is_empty())?;
                Some(usize::from(groups[sample.rows.find_row_index(row)?]))
            }),
            PointId::Cell { column, .. } => self.y_columns.iter().position(|&y| y == column),
            PointId::PresetTestRow(_) => None,
        }
    }
}
