//! The controls above the plot.

use mse_deferred::deferred;

use super::formula_input::FormulaInput;
use super::replicates::list_replicate_options;
use super::uncertainty_field::UncertaintyField;
use crate::core::formula::TypesetText;
use crate::core::models::Model;
use crate::core::numeric::{Axis, PerAxis};
use crate::state::document::{
    CurveId, Dataset, DatasetEdit, DisplayToggle, FilteredRows, MAX_GROUPS, RowFilter, Uncertainty,
};
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::{FitAnalysis, VisibleCurve};
use crate::state::fit::group_actions::GroupAction;
use crate::state::table::GroupSummary;

const DEGREES: std::ops::RangeInclusive<u8> = 2..=6;

/// The options of a select element, each with its action.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SelectOptions {
    pub labels: Vec<String>,
    /// The heading of each option's group. Empty if the options are not grouped.
    pub group_names: Vec<&'static str>,
    pub actions: Vec<FitAction>,
    pub selected_index: usize,
}

/// The toolbar's second row: the column and uncertainty selects.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnSelects {
    pub columns: PerAxis<SelectOptions>,
    pub uncertainty: SelectOptions,
    pub uncertainty_field: Option<UncertaintyField>,
}

/// The counts of fitted and held-out rows.
#[derive(Clone, Debug, PartialEq)]
pub struct PointCount {
    pub columns: PerAxis<usize>,
    pub used: usize,
    pub held_out: usize,
    pub groups: GroupSummary,
    pub filter: RowFilter,
    pub filtered_rows: FilteredRows,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Toolbar {
    pub dataset: Dataset,
    pub count: PointCount,
    pub can_change_data: bool,
    pub has_toggles: bool,
    /// `None` when the exercise locks the model.
    pub model: Option<SelectOptions>,
    pub degree: Option<SelectOptions>,
    /// `Some` for an editable custom model.
    pub formula: Option<FormulaInput>,
    /// The symbolic equation of a model that is not linear or linearised.
    pub equation: Option<TypesetText>,
    pub shows_squares: bool,
    pub best_fit: Option<bool>,
    pub log_scale: bool,
    pub log_axes: PerAxis<bool>,
    pub columns: Option<ColumnSelects>,
    /// For the Data menu, while there are no uncertainties.
    pub add_uncertainty: Option<FitAction>,
    /// The domain error's message, and the edit that excludes its rows.
    pub domain_error: Option<(String, DatasetEdit)>,
}

impl SelectOptions {
    /// Each option is `(label, action, is_selected)`.
    pub(super) fn from_options(options: impl Iterator<Item = (String, FitAction, bool)>) -> Self {
        let mut select = Self::default();
        for (label, action, is_selected) in options {
            if is_selected {
                select.selected_index = select.labels.len();
            }
            select.labels.push(label);
            select.actions.push(action);
        }
        select
    }

    /// The curves on the plot, if there are several to choose from.
    pub(super) fn from_curves(
        analysis: &FitAnalysis,
        selected: Option<&VisibleCurve>,
        action: fn(CurveId) -> FitAction,
    ) -> Option<Self> {
        let option = |visible: &VisibleCurve| {
            (
                analysis.format_curve_name(visible.curve_id),
                action(visible.curve_id),
                Some(visible) == selected,
            )
        };
        Self::from_options(analysis.curves.iter().map(option)).filter_multiple()
    }

    pub(super) fn filter_multiple(self) -> Option<Self> {
        (self.labels.len() > 1).then_some(self)
    }
}

fn build_model_select(current: &Model) -> SelectOptions {
    let degree = if let Model::Polynomial(degree) = current { *degree } else { *DEGREES.start() };
    let models = Model::list_built_in(degree);
    let group_names = models.iter().map(Model::group_name).chain(["Any formula"]).collect();
    let built_in = models
        .map(|model| (model.name().into(), FitAction::SetModel(model.clone()), model == *current));
    let custom =
        ("Your own".into(), FitAction::UseCustomModel, matches!(current, Model::Custom(_)));
    SelectOptions {
        group_names,
        ..SelectOptions::from_options(built_in.into_iter().chain([custom]))
    }
}

#[deferred]
fn build_degree_select(current: u8) -> SelectOptions {
    let all = current.min(*DEGREES.start())..=current.max(*DEGREES.end());
    SelectOptions::from_options(all.map(|degree| {
        let model = Model::Polynomial(degree);
        let label = match degree {
            2 | 3 => format!("{degree} ({})", model.format_full_name()),
            _ => degree.to_string(),
        };
        (label, FitAction::SetModel(model), degree == current)
    }))
}

#[deferred]
fn build_column_selects(analysis: &FitAnalysis) -> ColumnSelects {
    let data = analysis.settings.data;
    let table = &analysis.dataset.table;
    let columns =
        || table.columns.iter().enumerate().filter(|(_, column)| !column.is_categorical());
    let for_axis = |axis: Axis| {
        SelectOptions::from_options(columns().map(|(index, column)| {
            (column.label(), FitAction::SetColumn(axis, index), index == data.columns[axis])
        }))
    };
    let option = |label: String, uncertainty| {
        (label, FitAction::SetUncertainty(uncertainty), uncertainty == data.uncertainty)
    };
    let others = columns().filter(|&(index, _)| {
        data.uncertainty == Uncertainty::Column(index)
            || data.columns.into_iter().all(|used| used != index)
    });
    let uncertainty_field = UncertaintyField::new(analysis);
    let one_value = if uncertainty_field.is_some() { data.uncertainty } else { Uncertainty::Blank };
    let (settings, inputs) =
        (&analysis.settings, analysis.settings.list_y_inputs(&analysis.dataset));
    let first_input = inputs.first().filter(|_| settings.propagated_input().is_none());
    let none = match analysis.settings.replicate_bar {
        Some(_) => ("none".into(), FitAction::Group(GroupAction::CLEAR_REPLICATES), false),
        None => option("none".into(), Uncertainty::None),
    };
    let uncertainties = [none]
        .into_iter()
        .chain(others.map(|(index, column)| option(column.label(), Uncertainty::Column(index))))
        .chain([option("one value".into(), one_value)])
        .chain(first_input.map(|&input| {
            let uncertainty = settings.find_input_uncertainty(input).unwrap_or(Uncertainty::Blank);
            ("from its inputs".into(), FitAction::SetInputUncertainty(input, uncertainty), false)
        }))
        .chain(list_replicate_options(analysis));
    ColumnSelects {
        columns: Axis::BOTH.map(for_axis),
        uncertainty: SelectOptions::from_options(uncertainties),
        uncertainty_field,
    }
}

/// Whether a preset that opens on its best fit has a text column with few enough labels to be
/// groups. A preset that is fitted by hand keeps its toolbar to one row.
fn is_preset_with_groups(dataset: &Dataset) -> bool {
    let max_count = MAX_GROUPS.min(dataset.table.row_count() / 2);
    let mut categories =
        dataset.table.columns.iter().filter_map(|column| column.categories.as_ref());
    dataset.preset.is_some_and(|preset| preset.metadata().shows_best_fit)
        && categories.any(|labels| (2..=max_count).contains(&labels.len()))
}

impl Toolbar {
    pub fn new(analysis: &FitAnalysis) -> Self {
        let (settings, dataset, rules) = (&analysis.settings, &analysis.dataset, analysis.rules);
        let (model, has_uncertainty) = (
            (!rules.lock_model).then_some(&settings.model),
            settings.data.uncertainty != Uncertainty::None,
        );
        let has_column_selects = dataset.preset.is_none()
            || dataset.table.list_numeric_columns().len() > 2
            || has_uncertainty
            || is_preset_with_groups(dataset)
            || analysis.is_grouped();
        let domain_error = analysis.problem.domain_error.as_ref().map(|domain_error| {
            let mut rows = [&dataset.table.excluded_rows[..], &domain_error.rows].concat();
            rows.sort_unstable();
            (domain_error.message.clone(), DatasetEdit::SetExcludedRows(rows))
        });
        Self {
            dataset: dataset.clone(),
            count: PointCount {
                columns: settings.data.columns,
                groups: GroupSummary::new(&analysis.problem.points),
                used: analysis.problem.point_count(),
                held_out: analysis.problem.points.held_out_count(),
                filter: settings.filter.clone(),
                filtered_rows: analysis.problem.points.filtered_rows.clone(),
            },
            can_change_data: !rules.lock_data,
            has_toggles: !rules.hide_tools,
            model: model.map(build_model_select),
            degree: if let Some(Model::Polynomial(degree)) = model {
                Some(build_degree_select(*degree))
            } else {
                None
            },
            formula: if let Some(Model::Custom(formula)) = model {
                Some(FormulaInput::new(formula, analysis.column(Axis::X)))
            } else {
                None
            },
            equation: settings
                .model
                .linearising_transform()
                .is_none()
                .then(|| settings.model.format_equation()),
            shows_squares: settings.display.is_on(DisplayToggle::Squares),
            best_fit: (!rules.hide_best_fit)
                .then(|| settings.display.is_on(DisplayToggle::BestFit)),
            log_scale: settings.display.is_on(DisplayToggle::LogY),
            log_axes: settings.display.log_axes(),
            columns: (has_column_selects && !rules.lock_data)
                .then(|| build_column_selects(analysis)),
            add_uncertainty: (!has_uncertainty)
                .then_some(FitAction::SetUncertainty(Uncertainty::Blank)),
            domain_error,
        }
    }
}
