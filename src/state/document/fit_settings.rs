//! The user's settings in the Fit view.

use enum_map::{Enum, EnumMap};

use super::axis_limits::AxisLimits;
use super::curve_id::{CurveId, UserCurveId};
use super::dataset::Dataset;
use super::derived_definitions::DerivedDefinitions;
use super::graph_options::{GraphOptions, GraphPart};
use super::grouping::Grouping;
use super::points::{DataSelection, PartitionedPoints, PointSelection};
use super::row_filter::RowFilter;
use super::slider::Slider;
use super::uncertainty::{InputUncertainty, Uncertainty};
use crate::core::data::ReplicateBar;
use crate::core::fitting::gradient_descent::Scaling;
use crate::core::formula::Formula;
use crate::core::models::{Curve, Model};
use crate::core::numeric::{Axis, Interval, PerAxis, Shared};
use crate::state::cooperative::block_on;

/// The maximum parameter magnitude: above any data, and small enough for a slider's range.
pub const MAX_PARAMETER: f64 = 1e200;
pub const MAX_LABEL_CHARS: usize = 200;
pub const MAX_PREDICTION_INPUTS: usize = 100;

pub fn is_valid_prediction_list(values: &[f64]) -> bool {
    values.len() <= MAX_PREDICTION_INPUTS && values.iter().all(|value| value.is_finite())
}

/// A user-controlled curve, red or green.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UserCurve {
    /// In the order of the model's parameters, as are all per-parameter lists in this module.
    pub values: Vec<f64>,
    pub is_hidden: bool,
    /// `FitSettings::sliders`, widened to include this curve's values.
    pub sliders: Vec<Slider>,
    /// The user entered the intercept at x = 0, so entering a slope next must preserve it.
    pub keeps_intercept_at_zero: bool,
}

/// A boolean display option. None of them changes a curve or a score.
#[derive(Clone, Copy, Debug, Enum, PartialEq)]
pub enum DisplayToggle {
    LogX,
    LogY,
    Squares,
    BestFit,
    BestForY,
    LeastAbsolute,
    MeanSquare,
    Residuals,
    ResidualsByFittedValue,
    ResidualHistogram,
    NormalQuantiles,
    Influence,
    ConfidenceBand,
    AlternativeForms,
    Bootstrap,
}

/// A collapsible section beside the plot.
#[derive(Clone, Copy, Debug, Enum, PartialEq)]
pub enum Section {
    Predict,
    Report,
    Residuals,
    CompareModels,
    Landscape,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DisplayOptions {
    pub toggles: EnumMap<DisplayToggle, bool>,
    pub sections: EnumMap<Section, bool>,
    /// The curve used by the residual plot, the mean square and gradient descent.
    pub active_curve: Option<CurveId>,
    /// The curve that Predict uses.
    pub predictor: Option<CurveId>,
}

impl DisplayOptions {
    pub fn is_on(&self, toggle: DisplayToggle) -> bool {
        self.toggles[toggle]
    }

    pub fn set(&mut self, toggle: DisplayToggle, is_on: bool) {
        self.toggles[toggle] = is_on;
    }

    pub fn is_open(&self, section: Section) -> bool {
        self.sections[section]
    }

    pub(crate) fn set_open(&mut self, section: Section, is_open: bool) {
        self.sections[section] = is_open;
    }

    pub(crate) fn log_axes(&self) -> PerAxis<bool> {
        PerAxis::new(DisplayToggle::LogX, DisplayToggle::LogY).map(|toggle| self.is_on(toggle))
    }
}

/// The custom chart title and axis labels. An empty string selects the default from the data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChartLabels {
    pub title: String,
    pub axes: PerAxis<String>,
}

impl ChartLabels {
    pub(crate) fn is_within_limits(&self) -> bool {
        [&self.title, &self.axes.x, &self.axes.y]
            .iter()
            .all(|text| text.chars().count() <= MAX_LABEL_CHARS)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FitSettings {
    pub data: DataSelection,
    pub grouping: Grouping,
    pub filter: RowFilter,
    /// The uncertainties that were stated for columns other than `data.uncertainty_subject`. They
    /// apply while y is calculated from that column and from theirs.
    pub input_uncertainties: Vec<InputUncertainty>,
    pub model: Model,
    /// The last custom formula, restored when the custom model is selected again.
    pub last_formula: Option<Formula>,
    /// The x origin of the curves, the sliders and the fixed values.
    pub origin: f64,
    pub fixed_values: Vec<Option<f64>>,
    pub curves: [UserCurve; 2],
    /// True until a user curve is moved or frozen. While true, a new best fit reinitialises both.
    pub auto_initialises_curves: bool,
    /// Stored rather than derived, so that the ranges are stable while a point is dragged.
    pub sliders: Vec<Slider>,
    pub axis_limits: PerAxis<AxisLimits>,
    /// The range that panning or zooming gave each axis. It overrides `axis_limits`.
    pub zoom: PerAxis<Option<Interval>>,
    pub display: DisplayOptions,
    /// The x at which to predict y, and the y at which to solve for x.
    pub prediction_inputs: PerAxis<Option<f64>>,
    /// The rest of each list that begins with one of `prediction_inputs`.
    pub further_prediction_inputs: PerAxis<Vec<f64>>,
    pub derived_quantities: DerivedDefinitions,
    pub chart_labels: ChartLabels,
    pub graph: GraphOptions,
    /// `Some` draws replicates as their mean with these bars. The fit still uses every reading.
    pub replicate_bar: Option<ReplicateBar>,
    pub learning_rate: f64,
    pub descent_scaling: Scaling,
    /// The number of steps of a descent. `None` runs it until it converges.
    pub descent_steps: Option<u32>,
}

impl FitSettings {
    pub(crate) fn to_point_selection(&self) -> PointSelection {
        PointSelection {
            data: self.data,
            filter: self.filter.clone(),
            input_uncertainties: self.input_uncertainties.clone(),
        }
    }

    pub(crate) fn partition_points(&self, dataset: &Dataset) -> PartitionedPoints {
        block_on(PartitionedPoints::new(dataset, self.to_point_selection()))
    }

    /// As `partition_points`, but with the points of all y columns and none of hidden groups.
    pub(crate) fn partition_visible_points(&self, dataset: &Dataset) -> Shared<PartitionedPoints> {
        let (points, selection) =
            (self.partition_points(dataset).into(), self.to_point_selection());
        block_on(PartitionedPoints::apply_grouping(&points, dataset, &selection, &self.grouping))
    }

    pub fn user_curve(&self, curve_id: UserCurveId) -> &UserCurve {
        &self.curves[curve_id as usize]
    }

    pub fn curve(&self, curve_id: UserCurveId) -> Curve {
        Curve {
            model: self.model.clone(),
            values: self.user_curve(curve_id).values.clone(),
            origin: self.origin,
        }
    }

    pub fn visible_curve_ids(&self) -> impl Iterator<Item = UserCurveId> {
        UserCurveId::ALL.into_iter().filter(|&curve_id| !self.user_curve(curve_id).is_hidden)
    }

    /// The values that are typed in Predict for `axis`.
    pub fn list_prediction_inputs(&self, axis: Axis) -> Vec<f64> {
        let further = self.further_prediction_inputs[axis].iter().copied();
        self.prediction_inputs[axis].into_iter().chain(further).collect()
    }

    pub(crate) fn set_prediction_inputs(&mut self, axis: Axis, values: &[f64]) {
        let mut values = values.iter().map(|value| value + 0.0);
        self.prediction_inputs[axis] = values.next();
        self.further_prediction_inputs[axis] = values.collect();
    }

    pub(crate) fn clear_prediction_inputs(&mut self) {
        (self.prediction_inputs, self.further_prediction_inputs) = Default::default();
    }

    pub(crate) fn has_fixed_parameters(&self) -> bool {
        self.fixed_values.iter().any(Option::is_some)
    }

    /// Whether a fixed or shared parameter would change its meaning if the origin moved.
    pub(crate) fn is_origin_locked(&self) -> bool {
        let mut shared = self.grouping.shared_parameters.iter();
        self.model.is_origin_locked(&self.fixed_values)
            || shared.any(|&parameter| self.model.depends_on_origin(parameter))
    }

    pub(crate) fn has_same_content(&self, other: &Self) -> bool {
        let has_same_curves = (self.auto_initialises_curves && other.auto_initialises_curves)
            || UserCurveId::ALL
                .iter()
                .all(|&curve_id| self.curve(curve_id) == other.curve(curve_id));
        has_same_curves
            && self.grouping == other.grouping
            && self.derived_quantities == other.derived_quantities
            && self.further_prediction_inputs == other.further_prediction_inputs
            && (self.graph, self.replicate_bar) == (other.graph, other.replicate_bar)
            && (&self.filter, &self.input_uncertainties)
                == (&other.filter, &other.input_uncertainties)
            && (self.data, &self.model, &self.fixed_values)
                == (other.data, &other.model, &other.fixed_values)
            && (self.prediction_inputs, &self.chart_labels, self.axis_limits)
                == (other.prediction_inputs, &other.chart_labels, other.axis_limits)
    }

    pub fn includes_graph_part(&self, part: GraphPart) -> bool {
        match part {
            GraphPart::ResidualPlot => (self.graph.includes_residual_plot)
                .unwrap_or(self.display.is_on(DisplayToggle::Residuals)),
            GraphPart::Mse => !self.graph.omits_mse,
            GraphPart::Caption => !self.graph.omits_caption,
            GraphPart::ProductName => !self.graph.omits_product_name,
        }
    }

    /// Whether a zoom or a typed limit overrides the range of the data.
    pub fn has_custom_viewport(&self) -> bool {
        self.zoom != PerAxis::default() || self.axis_limits != PerAxis::default()
    }

    pub(crate) fn columns_mut(&mut self) -> Vec<&mut usize> {
        let mut columns = vec![&mut self.data.columns.x, &mut self.data.columns.y];
        if let Uncertainty::Column(column) = &mut self.data.uncertainty {
            columns.push(column);
        }
        columns.extend(&mut self.data.uncertainty_subject);
        columns.extend(self.grouping.group_by.columns_mut());
        self.filter.terms.iter_mut().for_each(|term| term.append_columns_mut(&mut columns));
        for input in &mut self.input_uncertainties {
            columns.push(&mut input.column);
            if let Uncertainty::Column(column) = &mut input.uncertainty {
                columns.push(column);
            }
        }
        columns
    }

    /// Sets a user curve, applies the fixed values and widens its sliders to include it. Does
    /// nothing if `curve` cannot be expressed about the origin or exceeds `MAX_PARAMETER`.
    pub(crate) fn set_curve(&mut self, curve_id: UserCurveId, curve: &Curve) {
        let curve = match curve.origin == self.origin {
            true => Some(curve.clone()),
            false => curve.with_origin_rounded(self.origin),
        };
        let Some(Curve { mut values, .. }) = curve.filter(|curve| curve.model == self.model) else {
            return;
        };
        for (value, fixed) in values.iter_mut().zip(&self.fixed_values) {
            *value = fixed.unwrap_or(*value) + 0.0;
        }
        if values.iter().all(|value| value.abs() <= MAX_PARAMETER) {
            let user = &mut self.curves[curve_id as usize];
            let sliders = self.sliders.iter().zip(&values);
            user.sliders =
                sliders.map(|(slider, &value)| slider.expand_to_include(value)).collect();
            user.values = values;
        }
    }
}
