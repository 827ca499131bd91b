//! The saved settings of the Fit view.

use enum_map::EnumMap;
use prost::Message;

use super::derived::{SavedDerivedQuantity, decode_derived, encode_derived};
use super::filter::{SavedCondition, decode_filter, encode_filter};
use super::grouping::SavedGrouping;
use super::input_uncertainty::SavedInputUncertainty;
use crate::core::data::ReplicateBar;
use crate::core::fitting::gradient_descent::Scaling;
use crate::core::formula::Formula;
use crate::core::models::{MAX_DEGREE, Model};
use crate::core::numeric::{Interval, PerAxis};
use crate::state::document::{
    AxisLimits, ChartLabels, CurveId, DataSelection, DisplayOptions, DisplayToggle, FitSettings,
    GraphOptions, HoldOut, RandomSplit, Section, Slider, Uncertainty, UserCurve,
};
use crate::state::saved::envelope::LoadError;

#[derive(Clone, PartialEq, Message)]
pub struct SavedFit {
    #[prost(uint32, tag = 1)]
    pub x_column: u32,
    #[prost(uint32, tag = 2)]
    pub y_column: u32,
    #[prost(string, tag = 3)]
    pub model: String,
    #[prost(string, tag = 4)]
    pub hold_out: String,
    #[prost(message, optional, tag = 110)]
    pub grouping: Option<SavedGrouping>,
    /// Red, then green.
    #[prost(message, repeated, tag = 5)]
    pub curves: Vec<SavedCurve>,
    /// The x origin that the curves' parameters and the sliders are relative to.
    #[prost(double, tag = 6)]
    pub origin: f64,
    #[prost(message, repeated, tag = 7)]
    pub sliders: Vec<SavedSlider>,
    #[prost(bool, tag = 8)]
    pub curves_follow_data: bool,
    #[prost(message, optional, tag = 9)]
    pub zoom_x: Option<SavedInterval>,
    #[prost(message, optional, tag = 10)]
    pub zoom_y: Option<SavedInterval>,
    #[prost(message, required, tag = 11)]
    pub display: SavedDisplayOptions,
    #[prost(double, tag = 12)]
    pub learning_rate: f64,
    /// The degree, for the model id "polynomial".
    #[prost(uint32, tag = 13)]
    pub degree: u32,
    /// The formula for the model id "own". For other models, the user's last custom formula.
    /// In the form of `Formula::stored_text`.
    #[prost(string, optional, tag = 14)]
    pub formula: Option<String>,
    #[prost(message, repeated, tag = 15)]
    pub fixed_values: Vec<SavedFixedParameter>,
    #[prost(uint32, optional, tag = 16)]
    pub uncertainty_column: Option<u32>,
    #[prost(double, optional, tag = 17)]
    pub fixed_uncertainty: Option<f64>,
    #[prost(double, optional, tag = 30)]
    pub relative_uncertainty: Option<f64>,
    #[prost(bool, tag = 31)]
    pub is_uncertainty_blank: bool,
    #[prost(uint32, optional, tag = 32)]
    pub uncertainty_subject: Option<u32>,
    #[prost(double, optional, tag = 33)]
    pub x_min: Option<f64>,
    #[prost(double, optional, tag = 34)]
    pub x_max: Option<f64>,
    #[prost(double, optional, tag = 35)]
    pub y_min: Option<f64>,
    #[prost(double, optional, tag = 36)]
    pub y_max: Option<f64>,
    /// The terms of the row filter.
    #[prost(message, repeated, tag = 130)]
    pub filter: Vec<SavedCondition>,
    #[prost(message, repeated, tag = 131)]
    pub input_uncertainties: Vec<SavedInputUncertainty>,
    #[prost(message, optional, tag = 18)]
    pub range: Option<SavedInterval>,
    #[prost(double, optional, tag = 19)]
    pub prediction_x: Option<f64>,
    #[prost(double, optional, tag = 20)]
    pub prediction_y: Option<f64>,
    /// The values that follow `prediction_x` in its list, as do those for `prediction_y`.
    #[prost(double, repeated, tag = 151)]
    pub further_prediction_x: Vec<f64>,
    #[prost(double, repeated, tag = 152)]
    pub further_prediction_y: Vec<f64>,
    #[prost(message, repeated, tag = 150)]
    pub derived_quantities: Vec<SavedDerivedQuantity>,
    #[prost(string, tag = 21)]
    pub title: String,
    #[prost(string, tag = 22)]
    pub x_label: String,
    #[prost(string, tag = 23)]
    pub y_label: String,
    #[prost(bool, optional, tag = 120)]
    pub graph_includes_residual_plot: Option<bool>,
    #[prost(bool, tag = 121)]
    pub graph_omits_mse: bool,
    #[prost(bool, tag = 122)]
    pub graph_omits_caption: bool,
    #[prost(bool, tag = 123)]
    pub graph_omits_product_name: bool,
    #[prost(string, tag = 124)]
    pub replicate_bar: String,
    #[prost(bool, tag = 24)]
    pub is_descent_unscaled: bool,
    /// The `RandomSplit` of the hold-out id "random".
    #[prost(uint32, tag = 140)]
    pub test_percent: u32,
    #[prost(uint32, tag = 141)]
    pub test_seed: u32,
    #[prost(uint32, optional, tag = 160)]
    pub descent_steps: Option<u32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct SavedCurve {
    /// In the order of the model's parameters.
    #[prost(double, repeated, tag = 1)]
    pub values: Vec<f64>,
    #[prost(bool, tag = 2)]
    pub is_hidden: bool,
    /// Empty if equal to `SavedFit::sliders`.
    #[prost(message, repeated, tag = 3)]
    pub sliders: Vec<SavedSlider>,
    #[prost(bool, tag = 4)]
    pub keeps_height_at_zero: bool,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct SavedSlider {
    #[prost(double, tag = 1)]
    pub low: f64,
    #[prost(double, tag = 2)]
    pub high: f64,
    #[prost(sint32, tag = 3)]
    pub decimal_exponent: i32,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct SavedInterval {
    #[prost(double, tag = 1)]
    pub low: f64,
    #[prost(double, tag = 2)]
    pub high: f64,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct SavedFixedParameter {
    #[prost(uint32, tag = 1)]
    pub parameter: u32,
    #[prost(double, tag = 2)]
    pub value: f64,
}

#[derive(Clone, PartialEq, Message)]
pub struct SavedDisplayOptions {
    #[prost(bool, tag = 1)]
    pub log_x: bool,
    #[prost(bool, tag = 2)]
    pub log_y: bool,
    #[prost(bool, tag = 3)]
    pub squares: bool,
    #[prost(bool, tag = 4)]
    pub best_fit: bool,
    #[prost(bool, tag = 5)]
    pub least_absolute: bool,
    #[prost(bool, tag = 6)]
    pub mean_square: bool,
    #[prost(bool, tag = 7)]
    pub residuals: bool,
    #[prost(bool, tag = 8)]
    pub landscape: bool,
    /// A curve id, as is `predictor`.
    #[prost(string, tag = 9)]
    pub active: String,
    #[prost(string, tag = 10)]
    pub predictor: String,
    /// The group indices of `active` and `predictor`.
    #[prost(uint32, tag = 110)]
    pub active_group: u32,
    #[prost(uint32, tag = 111)]
    pub predictor_group: u32,
    #[prost(bool, tag = 11)]
    pub best_for_y: bool,
    #[prost(bool, tag = 12)]
    pub confidence_band: bool,
    #[prost(bool, tag = 13)]
    pub other_forms: bool,
    #[prost(bool, tag = 160)]
    pub residuals_by_fitted_value: bool,
    #[prost(bool, tag = 161)]
    pub residual_histogram: bool,
    #[prost(bool, tag = 162)]
    pub normal_quantiles: bool,
    #[prost(bool, tag = 163)]
    pub influence: bool,
    #[prost(bool, tag = 150)]
    pub bootstrap: bool,
    #[prost(bool, tag = 14)]
    pub predict: bool,
    #[prost(bool, tag = 15)]
    pub report: bool,
    /// Read but not written: the section that Residuals and Compare models replace.
    #[prost(bool, tag = 16)]
    pub look_closer: bool,
    #[prost(bool, tag = 140)]
    pub residuals_section: bool,
    #[prost(bool, tag = 141)]
    pub compare_models: bool,
}

fn get_hold_out_id(hold_out: HoldOut) -> &'static str {
    match hold_out {
        HoldOut::None => "",
        HoldOut::EveryFourth => "every-fourth",
        HoldOut::LargestX => "largest-x",
        HoldOut::Random(_) => "random",
        HoldOut::PresetTestSet => "later",
    }
}

fn get_replicate_bar_id(bar: ReplicateBar) -> &'static str {
    match bar {
        ReplicateBar::StandardDeviation => "sd",
        ReplicateBar::StandardError => "sem",
    }
}

pub(super) fn encode_sliders(sliders: &[Slider]) -> Vec<SavedSlider> {
    let encode = |&Slider { range: Interval { low, high }, step_exponent: decimal_exponent }| {
        SavedSlider { low, high, decimal_exponent }
    };
    sliders.iter().map(encode).collect()
}

pub(super) fn decode_sliders(sliders: &[SavedSlider]) -> Vec<Slider> {
    let decode = |&SavedSlider { low, high, decimal_exponent }| Slider {
        range: Interval { low, high },
        step_exponent: decimal_exponent,
    };
    sliders.iter().map(decode).collect()
}

pub(super) fn encode_interval(interval: Option<Interval>) -> Option<SavedInterval> {
    interval.map(|Interval { low, high }| SavedInterval { low, high })
}

pub(super) fn decode_interval(interval: Option<SavedInterval>) -> Option<Interval> {
    interval.map(|SavedInterval { low, high }| Interval { low, high })
}

impl SavedDisplayOptions {
    fn toggle_mut(&mut self, toggle: DisplayToggle) -> &mut bool {
        match toggle {
            DisplayToggle::LogX => &mut self.log_x,
            DisplayToggle::LogY => &mut self.log_y,
            DisplayToggle::Squares => &mut self.squares,
            DisplayToggle::BestFit => &mut self.best_fit,
            DisplayToggle::BestForY => &mut self.best_for_y,
            DisplayToggle::LeastAbsolute => &mut self.least_absolute,
            DisplayToggle::MeanSquare => &mut self.mean_square,
            DisplayToggle::Residuals => &mut self.residuals,
            DisplayToggle::ResidualsByFittedValue => &mut self.residuals_by_fitted_value,
            DisplayToggle::ResidualHistogram => &mut self.residual_histogram,
            DisplayToggle::NormalQuantiles => &mut self.normal_quantiles,
            DisplayToggle::Influence => &mut self.influence,
            DisplayToggle::ConfidenceBand => &mut self.confidence_band,
            DisplayToggle::Bootstrap => &mut self.bootstrap,
            DisplayToggle::AlternativeForms => &mut self.other_forms,
        }
    }

    fn section_mut(&mut self, section: Section) -> &mut bool {
        match section {
            Section::Predict => &mut self.predict,
            Section::Report => &mut self.report,
            Section::Residuals => &mut self.residuals_section,
            Section::CompareModels => &mut self.compare_models,
            Section::Landscape => &mut self.landscape,
        }
    }

    fn from_options(display: &DisplayOptions) -> Self {
        let encode_group =
            |id: Option<CurveId>| id.and_then(CurveId::group_index).unwrap_or(0) as u32;
        let mut saved = Self {
            active_group: encode_group(display.active_curve),
            predictor_group: encode_group(display.predictor),
            active: display.active_curve.map_or("", CurveId::id).into(),
            predictor: display.predictor.map_or("", CurveId::id).into(),
            ..Self::default()
        };
        for (toggle, is_on) in display.toggles {
            *saved.toggle_mut(toggle) = is_on;
        }
        for (section, is_open) in display.sections {
            *saved.section_mut(section) = is_open;
        }
        saved
    }

    fn into_options(mut self, has_test_set: bool) -> DisplayOptions {
        if self.look_closer {
            let uses_residuals = self.residuals || self.mean_square || self.least_absolute;
            self.residuals_section = uses_residuals || !has_test_set;
            self.compare_models = has_test_set;
        }
        DisplayOptions {
            toggles: EnumMap::from_fn(|toggle| *self.toggle_mut(toggle)),
            sections: EnumMap::from_fn(|section| *self.section_mut(section)),
            active_curve: CurveId::from_id(&self.active, self.active_group as usize),
            predictor: CurveId::from_id(&self.predictor, self.predictor_group as usize),
        }
    }
}

impl SavedFit {
    pub(crate) fn from_settings(settings: &FitSettings) -> Self {
        let curve = |curve: &UserCurve| SavedCurve {
            values: curve.values.clone(),
            is_hidden: curve.is_hidden,
            sliders: encode_sliders(if curve.sliders == settings.sliders {
                &[]
            } else {
                &curve.sliders
            }),
            keeps_height_at_zero: curve.keeps_intercept_at_zero,
        };
        let encode_fixed = |(value, parameter): (&Option<f64>, u32)| {
            Some(SavedFixedParameter { parameter, value: (*value)? })
        };
        let formula = if let Model::Custom(formula) = &settings.model {
            Some(formula)
        } else {
            settings.last_formula.as_ref()
        };
        let (uncertainty_column, fixed_uncertainty, relative_uncertainty) =
            match settings.data.uncertainty {
                Uncertainty::None | Uncertainty::Blank => (None, None, None),
                Uncertainty::Column(column) => (Some(column as u32), None, None),
                Uncertainty::Fixed(uncertainty) => (None, Some(uncertainty), None),
                Uncertainty::Relative(fraction) => (None, None, Some(fraction)),
            };
        let split = settings.data.hold_out.random_split();
        Self {
            test_percent: split.map_or(0, |split| split.percent),
            test_seed: split.map_or(0, |split| split.seed),
            x_column: settings.data.columns.x as u32,
            y_column: settings.data.columns.y as u32,
            model: settings.model.id().into(),
            hold_out: get_hold_out_id(settings.data.hold_out).into(),
            curves: settings.curves.iter().map(curve).collect(),
            grouping: SavedGrouping::from_grouping(&settings.grouping),
            origin: settings.origin,
            sliders: encode_sliders(&settings.sliders),
            curves_follow_data: settings.auto_initialises_curves,
            zoom_x: encode_interval(settings.zoom.x),
            zoom_y: encode_interval(settings.zoom.y),
            display: SavedDisplayOptions::from_options(&settings.display),
            learning_rate: settings.learning_rate,
            degree: if let Model::Polynomial(degree) = settings.model { degree.into() } else { 0 },
            formula: formula.map(Formula::stored_text),
            fixed_values: settings.fixed_values.iter().zip(0..).filter_map(encode_fixed).collect(),
            uncertainty_column,
            fixed_uncertainty,
            relative_uncertainty,
            is_uncertainty_blank: settings.data.uncertainty == Uncertainty::Blank,
            uncertainty_subject: settings.data.uncertainty_subject.map(|column| column as u32),
            x_min: settings.axis_limits.x.min,
            x_max: settings.axis_limits.x.max,
            y_min: settings.axis_limits.y.min,
            y_max: settings.axis_limits.y.max,
            range: encode_interval(settings.data.range),
            filter: encode_filter(&settings.filter),
            input_uncertainties: settings
                .input_uncertainties
                .iter()
                .map(SavedInputUncertainty::from_input)
                .collect(),
            prediction_x: settings.prediction_inputs.x,
            prediction_y: settings.prediction_inputs.y,
            further_prediction_x: settings.further_prediction_inputs.x.clone(),
            further_prediction_y: settings.further_prediction_inputs.y.clone(),
            derived_quantities: encode_derived(&settings.derived_quantities),
            title: settings.chart_labels.title.clone(),
            x_label: settings.chart_labels.axes.x.clone(),
            y_label: settings.chart_labels.axes.y.clone(),
            graph_includes_residual_plot: settings.graph.includes_residual_plot,
            graph_omits_mse: settings.graph.omits_mse,
            graph_omits_caption: settings.graph.omits_caption,
            graph_omits_product_name: settings.graph.omits_product_name,
            replicate_bar: settings.replicate_bar.map_or("", get_replicate_bar_id).into(),
            is_descent_unscaled: settings.descent_scaling == Scaling::Unscaled,
            descent_steps: settings.descent_steps,
        }
    }

    pub(crate) fn into_settings(self) -> Result<FitSettings, LoadError> {
        let formula = self
            .formula
            .as_deref()
            .map(Formula::from_stored_text)
            .transpose()
            .or(Err(LoadError::Invalid))?;
        let degree = u8::try_from(self.degree).ok().filter(|&degree| degree <= MAX_DEGREE);
        let custom = || formula.clone().map(Model::Custom).filter(|model| model.id() == self.model);
        let model = Model::find_built_in(&self.model, degree.ok_or(LoadError::Invalid)?)
            .or_else(custom)
            .ok_or(LoadError::UnsupportedVersion)?;
        let mut fixed_values = vec![None; model.parameter_count()];
        for SavedFixedParameter { parameter, value } in self.fixed_values {
            *fixed_values.get_mut(parameter as usize).ok_or(LoadError::Invalid)? = Some(value);
        }
        let curves = <[SavedCurve; 2]>::try_from(self.curves).or(Err(LoadError::Invalid))?;
        let split = RandomSplit { percent: self.test_percent, seed: self.test_seed };
        let hold_out = HoldOut::Random(split)
            .list_options()
            .into_iter()
            .find(|&hold_out| get_hold_out_id(hold_out) == self.hold_out);
        Ok(FitSettings {
            data: DataSelection {
                columns: PerAxis::new(self.x_column as usize, self.y_column as usize),
                uncertainty: (self
                    .uncertainty_column
                    .map(|column| Uncertainty::Column(column as usize)))
                .or(self.fixed_uncertainty.map(Uncertainty::Fixed))
                .or(self.relative_uncertainty.map(Uncertainty::Relative))
                .or(self.is_uncertainty_blank.then_some(Uncertainty::Blank))
                .unwrap_or_default(),
                uncertainty_subject: self.uncertainty_subject.map(|column| column as usize),
                range: decode_interval(self.range),
                hold_out: hold_out.ok_or(LoadError::UnsupportedVersion)?,
            },
            filter: decode_filter(&self.filter).ok_or(LoadError::Invalid)?,
            input_uncertainties: self
                .input_uncertainties
                .into_iter()
                .map(SavedInputUncertainty::into_input)
                .collect(),
            last_formula: formula.filter(|_| !matches!(model, Model::Custom(_))),
            model,
            grouping: self.grouping.map(SavedGrouping::into_grouping).unwrap_or_default(),
            origin: self.origin,
            fixed_values,
            curves: curves.map(|curve| UserCurve {
                sliders: decode_sliders(if curve.sliders.is_empty() {
                    &self.sliders
                } else {
                    &curve.sliders
                }),
                values: curve.values,
                is_hidden: curve.is_hidden,
                keeps_intercept_at_zero: curve.keeps_height_at_zero,
            }),
            auto_initialises_curves: self.curves_follow_data,
            sliders: decode_sliders(&self.sliders),
            axis_limits: PerAxis::new(
                AxisLimits { min: self.x_min, max: self.x_max },
                AxisLimits { min: self.y_min, max: self.y_max },
            ),
            zoom: PerAxis::new(self.zoom_x, self.zoom_y).map(decode_interval),
            display: self.display.into_options(!self.hold_out.is_empty()),
            prediction_inputs: PerAxis::new(self.prediction_x, self.prediction_y),
            further_prediction_inputs: PerAxis::new(
                self.further_prediction_x,
                self.further_prediction_y,
            ),
            derived_quantities: decode_derived(self.derived_quantities),
            chart_labels: ChartLabels {
                title: self.title,
                axes: PerAxis::new(self.x_label, self.y_label),
            },
            replicate_bar: (ReplicateBar::ALL.into_iter())
                .find(|&bar| get_replicate_bar_id(bar) == self.replicate_bar),
            graph: GraphOptions {
                includes_residual_plot: self.graph_includes_residual_plot,
                omits_mse: self.graph_omits_mse,
                omits_caption: self.graph_omits_caption,
                omits_product_name: self.graph_omits_product_name,
            },
            learning_rate: self.learning_rate,
            descent_steps: self.descent_steps,
            descent_scaling: if self.is_descent_unscaled {
                Scaling::Unscaled
            } else {
                Scaling::Standardised
            },
        })
    }
}
