//! The Report section: the best fit's parameter estimates and goodness of fit.

use super::data_summary::{describe_fitted_range, describe_unused_rows};
use super::description::{describe_time_units, get_method_name};
use super::filter::describe_filter;
use super::group_test::format_p_value;
use super::line::format_mse;
use super::parameters::ReportedQuantity;
use super::predict::PredictCard;
use super::warnings::{RESIDUAL_PATTERN_WARNING, list_fit_notes, list_fit_warnings};
use crate::core::fitting::{BestFit, ParameterStatus};
use crate::core::formula::TypesetText;
use crate::core::models::{Model, ReportedCurve, SLOPE};
use crate::core::numeric::Axis;
use crate::core::statistics::{GoodnessOfFit, find_scatter_ratio};
use crate::core::text::{
    EstimateInput, format_count, format_count_with_noun, format_percent, format_r_squared,
    format_significant,
};
use crate::state::display::{Computed, FormattedEstimate, FormattedValue, format_with_unit};
use crate::state::document::{CurveId, DisplayToggle};
use crate::state::fit::analysis::FitAnalysis;
use crate::state::fit::derived::DerivedResult;

#[derive(Clone, Debug, PartialEq)]
pub struct ReportRow {
    pub label: String,
    /// `124.4339 ± 0.0038 g`.
    pub estimate: String,
    /// t and p.
    pub test_statistics: Vec<FormattedValue>,
    /// `95% confidence interval: 0.53 to 2.21`.
    pub interval: Option<String>,
    /// `estimate` with the error from the scatter, if χ² is far from its degrees of freedom.
    pub scatter_estimate: Option<String>,
    /// The section shows these rows through `DerivedCard`.
    pub is_derived: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FitReport {
    /// "Least-squares regression", or its weighted form.
    pub method_name: &'static str,
    /// With parameter names.
    pub formula: TypesetText,
    /// The parameters of `formula`, then the derived quantities.
    pub rows: Vec<ReportRow>,
    /// The model's second textbook form, and its parameters.
    pub secondary: Option<(TypesetText, Vec<ReportRow>)>,
    /// r, R², s, n and χ².
    pub summary: Vec<FormattedValue>,
    pub slope_description: Option<String>,
    pub pattern_warning: Option<&'static str>,
    /// The card's warnings, other than `pattern_warning`.
    pub warnings: Vec<String>,
    pub shows_residuals: bool,
    /// `None` when the fit has no covariance matrix.
    pub shows_confidence_band: Option<bool>,
    pub notes: Vec<String>,
    /// With rounded values.
    pub equation: TypesetText,
    /// As plain text, for the clipboard. A group's report has only the lines about that group.
    pub text: String,
}

fn build_row(quantity: &ReportedQuantity, fit: &BestFit, p_id: Option<String>) -> ReportRow {
    let t = quantity.estimate.t.map(|t| {
        FormattedValue::with_formatter("t", Computed::Ready(t), "", &|t| format_significant(t, 3))
    });
    let p = quantity.estimate.p.map(|p| {
        FormattedValue::with_formatter("p", Computed::Ready(p), "", &format_p_value).with_id(p_id)
    });
    let formatted = quantity.format();
    ReportRow {
        label: quantity.label.clone(),
        estimate: match quantity.status {
            ParameterStatus::Fitted => formatted.format_with_error(),
            ParameterStatus::Fixed => format!("held at {}", formatted.format_value()),
            ParameterStatus::Undetermined => "not determined".into(),
        },
        test_statistics: t.into_iter().chain(p).collect(),
        interval: formatted
            .format_interval()
            .map(|bounds| format!("95% confidence interval: {bounds}")),
        scatter_estimate: find_scatter_ratio(fit)
            .and_then(|ratio| quantity.format_with_scaled_error(ratio)),
        is_derived: false,
    }
}

/// The derived quantities that have a value.
fn list_derived_rows(analysis: &FitAnalysis, fit: &BestFit) -> Vec<ReportRow> {
    let build = |result: &DerivedResult| {
        let row = build_row(&ReportedQuantity::from_derived(fit, result)?, fit, None);
        Some(ReportRow { is_derived: true, ..row })
    };
    DerivedResult::list(analysis, fit).iter().filter_map(build).collect()
}

fn build_summary(analysis: &FitAnalysis, goodness: &GoodnessOfFit) -> Vec<FormattedValue> {
    // A custom model's parameter named r or s takes precedence for the DOM id.
    let id = |name: &str| {
        analysis
            .format_dom_id(CurveId::BEST, name)
            .filter(|_| !analysis.settings.model.parameters().iter().any(|p| p == name))
    };
    let correlation =
        |r: f64| format!("{}{}", if r < 0.0 { "−" } else { "" }, format_r_squared(r.abs()));
    let statistics = [
        FormattedValue::with_formatter("Correlation r", goodness.r.into(), "", &correlation)
            .with_id(id("r")),
        FormattedValue::with_formatter("R²", goodness.r_squared.into(), "", &format_r_squared),
        FormattedValue::new("Residual SD s", goodness.s.into(), analysis.error_unit())
            .with_id(id("s")),
        FormattedValue::with_formatter("n", Computed::Ready(goodness.count as f64), "", &|_| {
            format_count(goodness.count)
        }),
        FormattedValue::new("χ²", goodness.chi_squared.into(), "").with_id(id("chi-squared")),
    ];
    // Ungrouped data has its MSE on the card.
    let best = analysis.find_curve(CurveId::BEST).filter(|_| analysis.selected_group.is_some());
    let mse = best.map(|best| format_mse(analysis, best));
    statistics.into_iter().chain(mse).filter(|statistic| statistic.value.is_some()).collect()
}

fn describe_slope(analysis: &FitAnalysis, fit: &BestFit) -> Option<String> {
    let (x, y, slope) =
        (analysis.column(Axis::X), analysis.column(Axis::Y), fit.curve.line()?.slope);
    let step = match x.effective_unit() {
        _ if fit.curve.model.linearising_transform()?.is_log_x => {
            format!("Each time {} doubles", x.name)
        }
        unit @ ("years" | "days" | "hours") => format!("With each {}", unit.trim_end_matches('s')),
        unit if unit.starts_with("1/") => format!("For each increase of 1 in {}", x.label()),
        unit => format!("For each increase of {} in {}", format_with_unit("1", unit), x.name),
    };
    let direction = if slope < 0.0 { "falls" } else { "rises" };
    let format_change = |factor: f64| {
        let input = EstimateInput {
            value: factor * slope.abs(),
            standard_error: fit.standard_error(SLOPE).map(|error| factor * error),
            ..EstimateInput::default()
        };
        format!(
            "{direction} by {}",
            FormattedEstimate::new(&input, y.effective_unit()).format_value()
        )
    };
    let change = match fit.curve.model {
        _ if slope == 0.0 => "stays the same".into(),
        Model::Line => format_change(1.0),
        Model::Logarithmic => format_change(std::f64::consts::LN_2),
        Model::Exponential | Model::Power if slope.abs() > 700.0 => {
            format!("{direction} by a factor too large to write")
        }
        Model::Exponential => format!("{direction} by {}", format_percent(slope.exp_m1().abs())),
        Model::Power => format!("is multiplied by {}", format_significant(slope.exp2(), 4)),
        Model::Polynomial(_)
        | Model::LevellingOff
        | Model::Logistic
        | Model::Sine
        | Model::MichaelisMenten
        | Model::DoseResponse
        | Model::GaussianPeak
        | Model::DampedOscillation
        | Model::InversePower
        | Model::Custom(_) => return None,
    };
    Some(format!("{step}, the predicted {} {change}.", y.name))
}

impl FitReport {
    /// `analysis` must have one group: see `GroupedReport`. `None` unless the best fit is shown.
    pub fn new(analysis: &FitAnalysis) -> Option<Self> {
        let (solution, problem, settings) =
            (analysis.find_solution(CurveId::BEST)?, &analysis.problem, &analysis.settings);
        let (fit, reported) = (solution.reported_fit(problem)?, solution.reported_curve(problem));
        let mut notes = list_fit_notes(fit);
        notes.extend(describe_filter(analysis));
        if fit.covariance.is_some() {
            let degrees = format_count_with_noun(fit.degrees_of_freedom, "degree");
            notes.push(match fit.is_weighted() {
                true => format!("Each ± is one standard error, from the stated uncertainties. χ² has {degrees} of freedom."),
                false => format!("Each ± is one standard error, from the scatter, with {degrees} of freedom."),
            });
        }
        if fit.pooled_scores.is_some() {
            notes.push(format!(
                "With a shared parameter, {} pooled over all the groups.",
                if fit.is_weighted() { "s and χ² are" } else { "s is" }
            ));
        }
        if settings.model.response_scale().name() != "y" {
            notes.push(format!(
                "r, R² and s are those of {}.",
                settings.model.response_scale().name()
            ));
        }
        let quantities = ReportedQuantity::list(analysis, fit, &reported.form);
        let build_primary_row = |quantity: &ReportedQuantity| {
            let p_id = analysis.format_dom_id(CurveId::BEST, &format!("{}-p", quantity.name));
            build_row(quantity, fit, p_id)
        };
        let mut warnings = list_fit_warnings(analysis, solution);
        warnings.retain(|warning| warning != RESIDUAL_PATTERN_WARNING);
        let mut report = Self {
            method_name: get_method_name(analysis),
            formula: reported.form.formula.clone(),
            rows: quantities
                .iter()
                .map(build_primary_row)
                .chain(list_derived_rows(analysis, fit))
                .collect(),
            secondary: reported.secondary.as_ref().map(|(form, _)| {
                let quantities = ReportedQuantity::list(analysis, fit, form);
                let rows = quantities.iter().map(|quantity| build_row(quantity, fit, None));
                (form.formula.clone(), rows.collect())
            }),
            warnings,
            summary: build_summary(analysis, &solution.goodness_of_fit(&analysis.problem)?),
            slope_description: describe_slope(analysis, fit),
            pattern_warning: solution
                .has_residual_pattern(&analysis.problem)
                .then_some(RESIDUAL_PATTERN_WARNING),
            shows_residuals: settings.display.is_on(DisplayToggle::Residuals),
            shows_confidence_band: fit
                .covariance
                .as_ref()
                .map(|_| settings.display.is_on(DisplayToggle::ConfidenceBand)),
            notes,
            equation: analysis.mark_radians(reported.equation.clone()),
            text: String::new(),
        };
        report.text = report.to_plain_text(analysis, reported);
        Some(report)
    }

    /// The lines that begin the copied text: the method, the columns and the formula.
    pub(super) fn format_heading(&self, analysis: &FitAnalysis) -> String {
        let (x, y) = (analysis.column(Axis::X).label(), analysis.column(Axis::Y).label());
        let method = self.method_name.to_ascii_lowercase();
        format!("Best fit: {method} of {y} on {x}\nFormula: {}", self.formula)
    }

    fn to_plain_text(&self, analysis: &FitAnalysis, reported: &ReportedCurve) -> String {
        let is_whole = analysis.selected_group.is_none();
        let mut lines = Vec::from_iter(is_whole.then(|| self.format_heading(analysis)));
        lines.push(self.equation.to_string());
        lines.extend(self.rows.iter().map(ReportRow::to_plain_text));
        if let Some(((formula, rows), (_, equation))) =
            self.secondary.as_ref().zip(reported.secondary.as_ref())
        {
            lines.extend([format!("Also written as {formula}"), equation.to_string()]);
            lines.extend(rows.iter().map(ReportRow::to_plain_text));
        }
        lines.push(
            self.summary.iter().map(FormattedValue::to_plain_text).collect::<Vec<_>>().join("; "),
        );
        lines.extend(describe_fitted_range(analysis));
        lines.extend(is_whole.then(|| describe_unused_rows(analysis)));
        lines.extend(self.slope_description.clone());
        if analysis.predictor().is_some_and(|visible| visible.curve_id == CurveId::BEST) {
            lines.extend(PredictCard::new(analysis).format_summaries());
        }
        lines.extend(self.pattern_warning.map(String::from));
        lines.extend(self.warnings.iter().chain(&self.notes).cloned());
        lines.extend(describe_time_units(analysis).filter(|_| is_whole));
        lines.join("\n")
    }
}

impl ReportRow {
    fn to_plain_text(&self) -> String {
        let mut parts = vec![format!("{}: {}", self.label, self.estimate)];
        parts.extend(self.test_statistics.iter().map(FormattedValue::to_plain_text));
        parts.extend(self.interval.clone());
        parts.extend(self.scatter_estimate.iter().map(|text| format!("from the scatter: {text}")));
        parts.join("; ").replace("= <", "<")
    }
}
