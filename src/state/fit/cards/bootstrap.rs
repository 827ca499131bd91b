//! The Report section's bootstrap: percentile intervals, and the histogram of one statistic.

use super::input_parsing::format_coordinate;
use super::parameters::ReportedQuantity;
use crate::core::fitting::{BestFit, ParameterStatus};
use crate::core::models::{Curve, DerivedQuantity, ParameterSource};
use crate::core::numeric::{Axis, Interval};
use crate::core::statistics::{
    Histogram, RESAMPLE_COUNT, Unknown, compute_percentile_interval, estimate_unknowns,
    find_nearby_x,
};
use crate::core::text::{ColumnType, EstimateInput, format_count};
use crate::state::display::{FormattedEstimate, FormattedValue, NumberPair};
use crate::state::fit::analysis::{FitAnalysis, FitGroup};
use crate::state::fit::bootstrap::find_resampling_obstacle;
use crate::state::fit::derived::DerivedResult;

/// The histogram extends at most this many widths of the percentile interval beyond it.
const MAX_TAIL_RATIO: f64 = 0.75;

/// A function of a resampled curve.
enum Statistic {
    Parameter(ParameterSource),
    Derived(DerivedQuantity),
    Prediction(Unknown),
}

/// A statistic of one group.
struct Target<'a> {
    group: &'a FitGroup,
    fit: &'a BestFit,
    replicates: &'a [Curve],
    statistic: Statistic,
    /// Whether it is a parameter that all groups share.
    is_shared: bool,
    /// As in DOM ids. Empty unless it is a parameter.
    name: String,
    label: String,
    unit: String,
    value: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BootstrapRow {
    /// The index and name of the group. `None` for ungrouped data and for a shared parameter.
    pub group: Option<(usize, String)>,
    pub label: String,
    /// The 95% percentile interval. `None` if too few resamples give a value.
    pub bounds: Option<[FormattedValue; 2]>,
    /// The unit that follows `bounds`.
    pub unit: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BootstrapHistogram {
    pub histogram: Histogram,
    pub interval: Interval,
    pub x_title: String,
    pub column_type: ColumnType,
    /// States the interval, and the resamples that are not drawn.
    pub caption: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BootstrapCard {
    /// The parameters and the derived quantities. Empty until the bootstrap has finished.
    pub rows: Vec<BootstrapRow>,
    /// The labels of `rows`, then those of the predictions.
    pub options: Vec<String>,
    pub selected_index: usize,
    pub histogram: Option<BootstrapHistogram>,
    /// The count of failed resamples, or the reason that there are no resamples.
    pub notes: Vec<String>,
}

fn list_group_targets<'a>(analysis: &FitAnalysis, group: &'a FitGroup) -> Option<Vec<Target<'a>>> {
    let (solution, problem) = (group.best.solution()?, &group.problem);
    let (fit, replicates) = (solution.reported_fit(problem)?, solution.replicates.get()?);
    let mut targets = Vec::new();
    let mut add_target = |statistic, is_shared, name, label, unit, value| {
        targets.push(Target {
            group,
            fit,
            replicates,
            statistic,
            is_shared,
            name,
            label,
            unit,
            value,
        });
    };
    let form = &solution.reported_curve(problem).form;
    for (parameter, quantity) in
        form.parameters.iter().zip(ReportedQuantity::list(analysis, fit, form))
    {
        let indices = parameter.source.indices();
        let is_shared = indices.iter().all(|index| problem.shared_parameters.contains(index));
        if let ReportedQuantity { name, label, estimate, status: ParameterStatus::Fitted, unit } =
            quantity
        {
            add_target(
                Statistic::Parameter(parameter.source),
                is_shared,
                name,
                label,
                unit,
                estimate.value,
            );
        }
    }
    for result in DerivedResult::list(analysis, fit) {
        if let Some(ReportedQuantity { name, label, estimate, unit, .. }) =
            ReportedQuantity::from_derived(fit, &result)
            && let (Some(_), Ok(quantity)) = (estimate.standard_error, result.quantity)
        {
            add_target(Statistic::Derived(quantity), false, name, label, unit, estimate.value);
        }
    }
    let unknowns = analysis.list_typed_unknowns();
    let estimates = estimate_unknowns(&solution.curve, None, problem.observations(), &unknowns);
    for (unknown, estimate) in unknowns.into_iter().zip(estimates) {
        let (known, output) =
            (analysis.column(unknown.known_axis), analysis.column(unknown.output_axis()));
        let input = format_coordinate(Some(unknown.known_value), known);
        let label = format!("{} at {} = {input}", output.name, known.name);
        if let Some(estimate) = estimate {
            let unit = output.effective_unit().into();
            add_target(
                Statistic::Prediction(unknown),
                false,
                String::new(),
                label,
                unit,
                estimate.value,
            );
        }
    }
    Some(targets)
}

/// The shared parameters, each once, then each group's other statistics, then the predictions.
fn list_targets(analysis: &FitAnalysis) -> Vec<Target<'_>> {
    let mut sections: [Vec<Target>; 3] = Default::default();
    let groups = analysis.visible_groups().filter_map(|group| list_group_targets(analysis, group));
    for target in groups.flatten() {
        match target.statistic {
            _ if target.is_shared && sections[0].iter().any(|other| other.name == target.name) => {}
            _ if target.is_shared => sections[0].push(target),
            Statistic::Parameter(_) | Statistic::Derived(_) => sections[1].push(target),
            Statistic::Prediction(_) => sections[2].push(target),
        }
    }
    sections.into_iter().flatten().collect()
}

impl Target<'_> {
    /// The finite values of the statistic. Parameters refer to the reported origin.
    fn compute_values(&self) -> Vec<f64> {
        let shifted =
            self.replicates.iter().filter_map(|curve| curve.with_origin(self.fit.curve.origin));
        let mut values: Vec<f64> = match &self.statistic {
            Statistic::Parameter(source) => {
                shifted.map(|curve| source.evaluate(&curve.values)).collect()
            }
            Statistic::Derived(quantity) => quantity.evaluate_each(&shifted.collect::<Vec<_>>()),
            Statistic::Prediction(Unknown { known_axis, known_value, .. }) => {
                let predict = |curve: &Curve| match known_axis {
                    Axis::X => curve.predict(*known_value),
                    Axis::Y => find_nearby_x(curve, *known_value, self.value),
                };
                self.replicates.iter().filter_map(predict).collect()
            }
        };
        values.retain(|value| value.is_finite());
        values
    }

    fn find_column_type(&self, analysis: &FitAnalysis) -> ColumnType {
        match self.statistic {
            Statistic::Parameter(_) | Statistic::Derived(_) => ColumnType::Number,
            Statistic::Prediction(unknown) => analysis.column(unknown.output_axis()).column_type,
        }
    }

    fn build_row(&self, analysis: &FitAnalysis, interval: Option<Interval>) -> BootstrapRow {
        let input = EstimateInput {
            value: self.value,
            intervals: interval.into_iter().collect(),
            column_type: self.find_column_type(analysis),
            ..EstimateInput::default()
        };
        let mut formatted = FormattedEstimate::new(&input, &self.unit);
        let group = (analysis.is_grouped() && !self.is_shared).then_some(self.group);
        let format_id = |end: &str| {
            let id = format!("bootstrap-{}-{end}", self.name);
            analysis.format_group_id(group, &id).filter(|_| !self.name.is_empty())
        };
        let bounds = formatted.intervals.pop();
        // The value lacks the unit if it is a date or an amount of money.
        let has_unit = formatted.value.unit.ends_with(&self.unit);
        BootstrapRow {
            group: group.map(|group| (group.index, group.name.clone())),
            label: self.label.clone(),
            bounds: bounds.map(|[low, high]| {
                [low.with_id(format_id("low")), high.with_id(format_id("high"))]
            }),
            unit: if has_unit { self.unit.clone() } else { String::new() },
        }
    }

    fn format_option(&self) -> String {
        match self.group.name.as_str() {
            name if name.is_empty() || self.is_shared => self.label.clone(),
            name => format!("{}, {name}", self.label),
        }
    }

    fn build_histogram(&self, analysis: &FitAnalysis) -> Option<BootstrapHistogram> {
        let values = self.compute_values();
        let interval = compute_percentile_interval(&values)?;
        let limits =
            Interval::new(interval.lerp(-MAX_TAIL_RATIO), interval.lerp(1.0 + MAX_TAIL_RATIO));
        let inside = values.iter().copied().filter(|&value| limits.contains(value));
        let range = inside.map(Interval::from_point).fold(interval, Interval::union);
        let histogram = Histogram::new(range, values.len()).count_values(&values);
        let row = self.build_row(analysis, Some(interval));
        let mut caption = format!("95% percentile interval: {}.", row.format_interval());
        if let Statistic::Prediction(_) = self.statistic {
            caption += &format!(
                " It is that of the {}, without a new reading’s scatter.",
                analysis.curve_noun()
            );
        }
        if let outside @ 1.. = values.len() - histogram.counts.iter().sum::<usize>() {
            caption += &format!(" Beyond the axis: {} of the resamples.", format_count(outside));
        }
        if let undefined @ 1.. = self.replicates.len() - values.len() {
            caption +=
                &format!(" It is undefined in {} of the resamples.", format_count(undefined));
        }
        let x_title = match row.unit.as_str() {
            "" => self.label.clone(),
            unit => format!("{} ({unit})", self.label),
        };
        let column_type = self.find_column_type(analysis);
        Some(BootstrapHistogram { histogram, interval, x_title, column_type, caption })
    }
}

impl BootstrapRow {
    pub const UNDEFINED_TEXT: &str = "too few resamples give a value";

    /// `46.9 to 52.5 g/mm`.
    pub fn format_interval(&self) -> String {
        self.bounds.as_ref().map_or(Self::UNDEFINED_TEXT.into(), |bounds| {
            format!("{} {}", NumberPair::from_interval(bounds), self.unit).trim_end().into()
        })
    }
}

/// Counts each group's failed resamples, or gives the reason that it is not resampled.
fn list_notes(analysis: &FitAnalysis) -> Vec<String> {
    let (mut notes, mut failures) = (Vec::<String>::new(), Vec::<(&String, usize)>::new());
    for group in analysis.visible_groups() {
        let obstacle = group.best.fit().and_then(find_resampling_obstacle);
        notes.extend(obstacle.map(|reason| match group.name.as_str() {
            "" => reason.into(),
            name => format!("{name}: {reason}"),
        }));
        let replicates = group.best.solution().and_then(|solution| solution.replicates.get());
        failures.extend(replicates.map(|curves| (&group.name, RESAMPLE_COUNT - curves.len())));
    }
    let Some(&(_, first_count)) = failures.first() else {
        return notes;
    };
    // Groups that share a parameter fail together.
    let is_one_count = !analysis.is_grouped() || !analysis.problem.shared_parameters.is_empty();
    failures.retain(|&(_, count)| count > 0);
    let format_failure =
        |&(name, count): &(&String, usize)| format!("{} in {name}", format_count(count));
    let counts = match is_one_count {
        true => format_count(first_count),
        false => failures.iter().map(format_failure).collect::<Vec<_>>().join(", "),
    };
    let outcome = match failures.is_empty() {
        true => "None failed.".into(),
        false => format!("Failed, for lack of a unique best fit, and left out: {counts}."),
    };
    let scope = if analysis.is_grouped() { " within each group" } else { "" };
    notes.insert(
        0,
        format!("{} resamples of the rows{scope}. {outcome}", format_count(RESAMPLE_COUNT)),
    );
    notes
}

impl BootstrapCard {
    /// `selected` is the option whose histogram is shown. The default is the first.
    pub fn new(analysis: &FitAnalysis, selected: &str) -> Self {
        if !analysis.shows_bootstrap() {
            return Self::default();
        }
        let targets = list_targets(analysis);
        let options: Vec<String> = targets.iter().map(Target::format_option).collect();
        let selected_index = options.iter().position(|option| option == selected).unwrap_or(0);
        let tabulated =
            targets.iter().filter(|target| !matches!(target.statistic, Statistic::Prediction(_)));
        let build_row = |target: &Target| {
            target.build_row(analysis, compute_percentile_interval(&target.compute_values()))
        };
        Self {
            rows: tabulated.map(build_row).collect(),
            histogram: targets
                .get(selected_index)
                .and_then(|target| target.build_histogram(analysis)),
            options,
            selected_index,
            notes: list_notes(analysis),
        }
    }

    /// The lines of the copied report.
    pub(super) fn list_report_lines(&self) -> Vec<String> {
        let format_row = |row: &BootstrapRow| {
            let group = row.group.as_ref().map_or(String::new(), |(_, name)| format!(", {name}"));
            format!("{}{group}: 95% percentile interval: {}", row.label, row.format_interval())
        };
        let heading =
            (!self.notes.is_empty()).then(|| format!("Bootstrap: {}", self.notes.join(" ")));
        heading.into_iter().chain(self.rows.iter().map(format_row)).collect()
    }
}
