//! Divides the points into groups, by the values of a column or by their y column.

use mse_deferred::deferred;

use super::dataset::Dataset;
use super::group_names::{find_common_name, format_group_name};
use super::grouping::{GroupBy, Grouping, MAX_GROUPS};
use super::points::{DataSelection, PartitionedPoints, PointGroup, PointSelection, Sample};
use crate::core::data::group_indices::{GroupKeys, partition_by_group, renumber_groups};
use crate::core::data::{Column, TableSelection};
use crate::core::numeric::{PerAxis, Shared, Values};
use crate::state::cooperative::{ROWS_PER_STEP, Task, yield_now};

/// Distributes the points of `sample` over `part_count` parts, by `get_part` of their group. A
/// preset's test set has no groups, and so is in none of the parts.
async fn split_by_group(
    sample: &Sample,
    part_count: usize,
    get_part: &dyn Fn(usize) -> usize,
) -> Vec<Sample> {
    let parts: [usize; MAX_GROUPS] = std::array::from_fn(get_part);
    let groups = sample.group_indices.as_ref().map_or(&[][..], |groups| &groups[..]);
    let mut samples = Vec::new();
    for indices in partition_by_group(groups, &parts, part_count) {
        yield_now().await;
        samples.push(sample.select(&indices));
    }
    samples
}

/// Merges the `parts`, each with its group index, in order of row and then of group.
async fn stack_samples(parts: &[(usize, &Sample)], template: &Sample) -> Sample {
    let count: usize = parts.iter().map(|(_, part)| part.len()).sum();
    let (mut x, mut y) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let (mut rows, mut groups) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let (mut sigmas, mut cursors) = (Vec::new(), vec![0; parts.len()]);
    for row in (0..template.table.row_count()).take_while(|_| count > 0) {
        if row.is_multiple_of(ROWS_PER_STEP / MAX_GROUPS) {
            yield_now().await;
        }
        for (&(group, part), cursor) in parts.iter().zip(&mut cursors) {
            let is_in_row = *cursor < part.len() && part.rows.to_table_row(*cursor) == row;
            if is_in_row && part.table == template.table {
                let point = part.point(*cursor);
                x.push(point.x);
                y.push(point.y);
                sigmas.extend(part.observations.uncertainties().map(|sigmas| sigmas[*cursor]));
                rows.push(row as u32);
                groups.push(group as u8);
                *cursor += 1;
            }
        }
    }
    let sigmas = (!rows.is_empty() && sigmas.len() == rows.len()).then(|| Values::new(sigmas));
    let mut sample =
        Sample::new(&template.table, TableSelection::from_rows(vec![x.into(), y.into()], rows));
    sample.observations = sample.observations.with_uncertainties_unchecked(sigmas);
    sample.group_indices = Some(groups.into());
    sample
}

impl PartitionedPoints {
    /// Returns `points`, which `selection` gives, divided by `grouping` and without hidden groups.
    pub(crate) async fn apply_grouping(
        points: &Shared<Self>,
        dataset: &Dataset,
        selection: &PointSelection,
        grouping: &Grouping,
    ) -> Shared<Self> {
        match grouping.group_by {
            GroupBy::None => points.clone(),
            GroupBy::Column(_) | GroupBy::YColumns(_) => {
                Self::create_grouping_task(points, dataset, selection, grouping).await.into()
            }
        }
    }

    #[deferred]
    fn create_grouping_task<'a>(
        points: &'a Shared<Self>,
        dataset: &'a Dataset,
        selection: &'a PointSelection,
        grouping: &'a Grouping,
    ) -> Task<'a, Self> {
        Box::pin(async move {
            if let GroupBy::Column(column) = grouping.group_by {
                let grouped = points.group_by_column(dataset, selection.data, column, grouping);
                let refuse = || Self { has_too_many_groups: true, ..Self::clone(points) };
                return grouped.await.unwrap_or_else(refuse);
            }
            let parts = Self::select_y_columns(points, dataset, selection, grouping).await;
            points.stack_columns(dataset, selection.data, &parts, grouping).await
        })
    }

    /// Returns the index and the points of each y column. `points` are those of `selection`.
    async fn select_y_columns(
        points: &Shared<Self>,
        dataset: &Dataset,
        selection: &PointSelection,
        grouping: &Grouping,
    ) -> Vec<(usize, Shared<Self>)> {
        let (data, mut parts) = (selection.data, Vec::new());
        let is_own_subject = data.uncertainty_subject == Some(data.columns.y);
        for y in dataset.table.list_numeric_columns() {
            if y == data.columns.y {
                parts.push((y, points.clone()));
            } else if y != data.columns.x && grouping.group_by.columns().contains(&y) {
                let data = DataSelection {
                    columns: PerAxis::new(data.columns.x, y),
                    uncertainty_subject: is_own_subject.then_some(y),
                    ..data
                };
                let selection = PointSelection { data, ..selection.clone() };
                parts.push((y, Self::new(dataset, selection).await.into()));
            }
        }
        parts
    }

    /// Returns ungrouped points with these `samples`, and this one's filter and uncertainties.
    fn with_samples(&self, samples: [Sample; 3]) -> Self {
        Self {
            filtered_rows: self.filtered_rows.clone(),
            input_uncertainties: self.input_uncertainties.clone(),
            ..Self::from_samples(samples)
        }
    }

    /// `None` if there are more than `MAX_GROUPS` groups.
    async fn group_by_column(
        &self,
        dataset: &Dataset,
        selection: DataSelection,
        column: usize,
        grouping: &Grouping,
    ) -> Option<Self> {
        let column = &dataset.table.columns[column];
        let mut keys = GroupKeys::default();
        let mut all = self.clone();
        for sample in [&mut all.training, &mut all.test, &mut all.out_of_range] {
            if sample.table == self.training.table {
                let indices = keys.encode_rows(&column.values, &sample.rows, MAX_GROUPS)?;
                sample.group_indices = Some(indices.into());
            }
        }
        yield_now().await;
        // Number the groups by first appearance in the table, which excluding a row leaves unchanged.
        let (mut ranks, mut names) = ([None; MAX_GROUPS], Vec::new());
        let mut hidden_keys = GroupKeys::default();
        for (row, &value) in
            column.values.iter().enumerate().filter(|&(row, _)| !self.is_filtered_out(row))
        {
            if names.len() == keys.count() {
                break;
            } else if let Some(key) = keys.find_index(value).filter(|&key| ranks[key].is_none()) {
                ranks[key] = Some(names.len() as u8);
                let name = format_group_name(column, row);
                if grouping.hidden_names.contains(&name) {
                    hidden_keys.insert(value, MAX_GROUPS);
                }
                names.push(name);
            }
        }
        let new_indices = ranks.map(|rank| rank.unwrap_or(0));
        for sample in [&mut all.training, &mut all.test, &mut all.out_of_range] {
            if let Some(groups) = &mut sample.group_indices {
                renumber_groups(
                    Shared::make_mut(groups).as_mut_slice(),
                    &new_indices[..keys.count()],
                );
            }
        }
        let is_hidden = |group: usize| {
            names.get(group).is_some_and(|name| grouping.hidden_names.contains(name))
        };
        let mut samples = all.samples().map(Sample::clone);
        for sample in &mut samples {
            if hidden_keys.count() > 0 && sample.group_indices.is_some() {
                let get_part = |group| usize::from(is_hidden(group));
                *sample = split_by_group(sample, 1, &get_part).await.remove(0);
            }
        }
        let mut visible = all.with_samples(samples);
        if !self.rows_without_weight.is_empty() {
            visible.attach_uncertainties(dataset, selection);
        }
        let group_count = if grouping.pools_y_columns { 0 } else { names.len() };
        let mut parts: [Vec<Sample>; 3] = Default::default();
        for (parts, sample) in parts.iter_mut().zip(visible.samples()) {
            yield_now().await;
            *parts = split_by_group(sample, group_count, &|group| group).await;
        }
        let create_group = |(index, name): (usize, &String)| {
            let mut points =
                visible.with_samples(parts.each_ref().map(|parts| parts[index].clone()));
            points.test.table = self.training.table.clone();
            PointGroup {
                name: name.clone(),
                is_hidden: is_hidden(index),
                y_column: selection.columns.y,
                points: points.into(),
            }
        };
        visible.groups = names[..group_count].iter().enumerate().map(create_group).collect();
        visible.hidden_count = all.count_points() - visible.count_points();
        visible.hidden_keys = Some((column.values.clone(), hidden_keys));
        Some(visible)
    }

    /// `parts` has each y column's index and points.
    async fn stack_columns(
        &self,
        dataset: &Dataset,
        selection: DataSelection,
        parts: &[(usize, Shared<Self>)],
        grouping: &Grouping,
    ) -> Self {
        let columns = &dataset.table.columns;
        let (mut groups, mut visible, mut hidden_count) = (Vec::new(), Vec::new(), 0);
        for (index, (y_column, part)) in parts.iter().enumerate() {
            let name = columns[*y_column].name.clone();
            let is_hidden = grouping.hidden_names.contains(&name);
            let points = if is_hidden {
                hidden_count += part.count_points();
                Self::from_samples([(); 3].map(|()| Sample::empty(&self.training.table))).into()
            } else {
                visible.push((index, part));
                part.clone()
            };
            groups.push(PointGroup { name, is_hidden, y_column: *y_column, points });
        }
        let mut samples = self.samples().map(Sample::clone);
        for (role, sample) in samples.iter_mut().enumerate() {
            let parts = visible.iter().map(|(index, part)| (*index, part.samples()[role]));
            *sample = stack_samples(&Vec::from_iter(parts), sample).await;
        }
        let mut stacked = Self::from_samples(samples);
        for (_, part) in visible {
            stacked.rows_without_weight.extend(&part.rows_without_weight);
        }
        stacked.rows_without_weight.sort_unstable();
        stacked.rows_without_weight.dedup();
        let names: Vec<&str> = groups.iter().map(|group| group.name.as_str()).collect();
        let name = find_common_name(&names);
        if grouping.pools_y_columns {
            groups.clear();
        }
        Self {
            stacked_column: Some(Column { name, ..columns[selection.columns.y].clone() }),
            y_columns: parts.iter().map(|(column, _)| *column).collect(),
            groups,
            hidden_count,
            filtered_rows: self.filtered_rows.clone(),
            ..stacked
        }
    }
}
