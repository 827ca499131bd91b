//! The cards of the fitted curves.

use super::description::get_method_name;
use super::equation::Equations;
use super::group_table::GroupTable;
use super::group_test::{GroupTest, join_names};
use super::line::{MAE, RMSE, format_measure, format_mse, format_original_mse};
use super::parameters::ParameterRow;
use super::variable_names::select_variable_names;
use super::warnings::{list_fit_notes, list_fit_warnings};
use crate::core::data::ResponseScale;
use crate::core::fitting::BestFit;
use crate::core::formula::TypesetText;
use crate::core::measures::Scores;
use crate::core::models::{INTERCEPT, Model};
use crate::core::text::{format_count_with_noun, format_r_squared, format_score};
use crate::state::display::{Computed, FormattedValue};
use crate::state::document::{CurveId, DisplayToggle, FitKind, UserCurveId};
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::{FitAnalysis, VisibleCurve};
use crate::state::fit::curve_set::CurveSet;
use crate::state::fit::problem::FitStatus;

/// The content common to the cards of the best fit, the best fit for y and the least-MAE line.
#[derive(Clone, Debug, PartialEq)]
pub struct FittedCurveCard {
    pub curve_id: CurveId,
    pub status: FitStatus,
    pub equations: Option<Equations>,
    /// Each group's index, name and equation. Empty for ungrouped data, and for the best fit.
    pub group_equations: Vec<(usize, String, TypesetText)>,
    /// Over all groups, as are `scores`.
    pub primary_score: FormattedValue,
    pub scores: Vec<FormattedValue>,
    pub notes: Vec<String>,
    /// Reasons to distrust the fit or its standard errors.
    pub warnings: Vec<String>,
    /// The actions of the "Use for red" and "Use for green" buttons.
    pub copy_actions: Vec<(UserCurveId, FitAction)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BestFitCard {
    pub card: FittedCurveCard,
    /// `Some` on the user's data and on groups, where the card leads with the equation, in the
    /// columns' names, and the parameters.
    pub method_name: Option<&'static str>,
    pub parameters: Vec<ParameterRow>,
    /// For grouped data, it replaces the estimates in `parameters`.
    pub group_table: Option<GroupTable>,
    pub group_test: Option<GroupTest>,
    pub can_fix_parameters: bool,
    pub can_force_origin: bool,
    pub can_start_manual_fit: bool,
    /// The state of the "Best for y" toggle. `None` unless the model fits ln y.
    pub best_for_y: Option<bool>,
}

/// The DOM id suffix of the score that the fit `curve_id` minimises.
fn get_score_id(curve_id: CurveId) -> &'static str {
    match curve_id {
        CurveId::Fit(FitKind::LeastAbsolute, _) => "mae",
        CurveId::Fit(FitKind::BestForY, _) => "mse-original",
        CurveId::Fit(FitKind::Best, _) | CurveId::User(_) => "mse",
    }
}

/// Returns the score that the fit minimises, and the others.
fn format_scores(
    analysis: &FitAnalysis,
    visible: &VisibleCurve,
) -> Option<(FormattedValue, Vec<FormattedValue>)> {
    Some(match visible.curve_id {
        CurveId::Fit(FitKind::LeastAbsolute, _) => {
            (format_measure(analysis, visible, MAE), vec![format_mse(analysis, visible)])
        }
        CurveId::Fit(FitKind::BestForY, _) => {
            (format_original_mse(analysis, visible)?, vec![format_mse(analysis, visible)])
        }
        CurveId::Fit(FitKind::Best, _) | CurveId::User(_) => {
            (format_mse(analysis, visible), vec![format_measure(analysis, visible, RMSE)])
        }
    })
}

fn find_curve_set(analysis: &FitAnalysis, kind: FitKind) -> Option<CurveSet<'_>> {
    let fits = analysis.curves.iter().filter(|visible| visible.curve_id.fit_kind() == Some(kind));
    CurveSet::list(analysis, fits).pop()
}

/// Lists each distinct message once, after the names of its groups unless it applies to all.
fn merge_messages(names: &[String], messages: &[Vec<String>]) -> Vec<String> {
    let mut merged = Vec::new();
    for message in messages.iter().flatten() {
        let owners = names.iter().zip(messages).filter(|(_, own)| own.contains(message));
        let owners: Vec<String> = owners.map(|(name, _)| name.clone()).collect();
        let text = match owners.len() == names.len() {
            true => message.clone(),
            false => format!("{}: {message}", join_names(&owners)),
        };
        if !merged.contains(&text) {
            merged.push(text);
        }
    }
    merged
}

impl FittedCurveCard {
    /// For grouped data it covers that kind of fit in every group. `None` unless the settings
    /// request this fit.
    pub(crate) fn new(analysis: &FitAnalysis, curve_id: CurveId) -> Option<Self> {
        match curve_id.fit_kind().filter(|_| analysis.is_grouped()) {
            Some(kind) => Self::from_groups(analysis, kind),
            None => Self::from_curve(analysis, curve_id),
        }
    }

    fn from_groups(analysis: &FitAnalysis, kind: FitKind) -> Option<Self> {
        let (curve_id, mut groups) = (CurveId::Fit(kind, 0), analysis.list_group_analyses());
        let cards = groups.iter().map(|group| Self::from_curve(group, curve_id));
        let cards: Vec<Self> = cards.collect::<Option<_>>()?;
        let solved_index = cards.iter().position(|card| card.status.solution().is_some());
        let mut total = cards.get(solved_index.unwrap_or(0))?.clone();
        let names: Vec<String> =
            analysis.visible_groups().map(|group| group.name.clone()).collect();
        let list_notes = |card: &Self| match card.status {
            FitStatus::Infeasible(reason) if card.status != total.status => vec![reason.into()],
            FitStatus::Infeasible(_) | FitStatus::Pending | FitStatus::Stopped(_) => Vec::new(),
            FitStatus::Solved(_) => card.notes.clone(),
        };
        let notes = merge_messages(&names, &cards.iter().map(list_notes).collect::<Vec<_>>());
        let warnings: Vec<_> = cards.iter().map(|card| card.warnings.clone()).collect();
        (total.notes, total.warnings) = (notes, merge_messages(&names, &warnings));
        (total.equations, total.copy_actions) = (None, Vec::new());
        for (group, card) in analysis.visible_groups().zip(cards).filter(|_| kind != FitKind::Best)
        {
            let equation = card.equations.map(|equations| equations.primary);
            total
                .group_equations
                .extend(equation.map(|text| (group.index, group.name.clone(), text)));
        }
        // Without its group, an analysis gives the DOM ids of the whole data.
        let unnamed = FitAnalysis { selected_group: None, ..groups.swap_remove(0) };
        total.primary_score.id = unnamed.format_dom_id(curve_id, get_score_id(curve_id));
        if let Some(set) = find_curve_set(analysis, kind) {
            let merged =
                VisibleCurve { curve_id, scores: set.compute_scores(), ..set.curves[0].clone() };
            (total.primary_score, total.scores) = format_scores(&unnamed, &merged)?;
        }
        Some(total)
    }

    fn from_curve(analysis: &FitAnalysis, curve_id: CurveId) -> Option<Self> {
        let (.., status) =
            analysis.requested_fits.iter().find(|requested| requested.0 == curve_id)?;
        let name = match curve_id {
            CurveId::Fit(FitKind::LeastAbsolute, _) => "MAE".into(),
            CurveId::Fit(FitKind::BestForY, _) => "MSE of y".into(),
            CurveId::Fit(FitKind::Best, _) | CurveId::User(_) => {
                analysis.format_measure_name("MSE")
            }
        };
        let fallback =
            if *status == FitStatus::Pending { Computed::Pending } else { Computed::Undefined };
        let solution = status.solution();
        let fit = solution.and_then(|solution| solution.reported_fit(&analysis.problem));
        let mut card = Self {
            curve_id,
            status: status.clone(),
            equations: None,
            group_equations: Vec::new(),
            primary_score: FormattedValue::new(&name, fallback, "")
                .with_id(analysis.format_dom_id(curve_id, get_score_id(curve_id))),
            scores: Vec::new(),
            notes: fit.map(list_fit_notes).unwrap_or_default(),
            warnings: solution
                .map(|solution| list_fit_warnings(analysis, solution))
                .unwrap_or_default(),
            copy_actions: Vec::new(),
        };
        let Some(visible) = analysis.find_curve(curve_id) else {
            return Some(card);
        };
        card.equations = Some(Equations::new(analysis, visible));
        let copy = |user_id| (user_id, FitAction::SetCurve(user_id, visible.rounded_curve.clone()));
        card.copy_actions = analysis.settings.visible_curve_ids().map(copy).collect();
        (card.primary_score, card.scores) = format_scores(analysis, visible)?;
        if let Some(best) = analysis.best.fit().filter(|_| curve_id == CurveId::LEAST_ABSOLUTE) {
            let (mae, name, mse) = (
                format_score(best.scores.mae),
                analysis.format_measure_name("MSE"),
                format_score(best.scores.mse),
            );
            card.notes.push(format!("Least squares has MAE {mae} and {name} {mse}."));
        }
        Some(card)
    }
}

/// Adds R² and the MSE of y over all groups, and the weighted loss, to the best fit's `card`.
fn add_goodness_of_fit(card: &mut FittedCurveCard, analysis: &FitAnalysis) -> Option<()> {
    let set = find_curve_set(analysis, FitKind::Best)?;
    let fits: Vec<&BestFit> = analysis.groups.iter().filter_map(|group| group.best.fit()).collect();
    let scores = fits.iter().map(|fit| fit.scores).reduce(Scores::merge)?;
    let problem = &analysis.problem;
    let format_id = |suffix| analysis.format_total_id(CurveId::BEST, suffix);
    // R² needs the variance of the same points, so every group must have a fit.
    if scores.count == problem.point_count() {
        let determination = match analysis.is_grouped() {
            true => (fits[0].compute_moments(&problem.observations().without_uncertainties()))
                .and_then(|moments| scores.r_squared(moments.variance_y)),
            false => analysis.best.solution()?.goodness_of_fit(problem)?.r_squared,
        };
        let value =
            FormattedValue::with_formatter("R²", determination.into(), "", &format_r_squared);
        card.scores.push(value.with_id(format_id("r-squared")));
        card.notes.extend(
            determination.is_none().then(|| "There is no R², because all y are equal.".into()),
        );
    }
    let merged = VisibleCurve { scores: set.compute_scores(), ..set.curves[0].clone() };
    let original = format_original_mse(analysis, &merged);
    card.scores.extend(original.map(|mse| mse.with_id(format_id("mse-original"))));
    let degrees_of_freedom = match fits[0].pooled_scores {
        Some(_) => fits[0].degrees_of_freedom,
        None => fits.iter().map(|fit| fit.degrees_of_freedom).sum(),
    };
    let minimum = format!(
        "{} = {} on {} of freedom",
        fits[0].objective_name(),
        format_score(scores.chi_squared?),
        format_count_with_noun(degrees_of_freedom, "degree"),
    );
    card.notes.insert(
        0,
        format!("Weighted least squares: given the uncertainties, it has the least {minimum}."),
    );
    Some(())
}

impl BestFitCard {
    pub fn new(analysis: &FitAnalysis) -> Option<Self> {
        let (mut card, settings) =
            (FittedCurveCard::new(analysis, CurveId::BEST)?, &analysis.settings);
        add_goodness_of_fit(&mut card, analysis);
        let can_fix_parameters = !analysis.rules.lock_model;
        let reference = settings.find_reference_curve(&analysis.problem);
        let form = reference.build_primary_form();
        if analysis.is_grouped() {
            card.equations = Some(Equations::from_formula(form.formula.clone()));
        }
        let leads_with_equation = analysis.dataset.preset.is_none() || analysis.is_grouped();
        Some(Self {
            method_name: leads_with_equation.then(|| get_method_name(analysis)),
            parameters: ParameterRow::list(analysis, &form),
            group_table: GroupTable::new(analysis, &reference),
            group_test: GroupTest::new(analysis),
            card,
            can_fix_parameters,
            can_force_origin: can_fix_parameters
                && settings.model == Model::Line
                && reference.origin == 0.0
                && settings.fixed_values[INTERCEPT].is_none(),
            can_start_manual_fit: settings.visible_curve_ids().next().is_none(),
            best_for_y: (settings.model.response_scale() != ResponseScale::Y)
                .then(|| settings.display.is_on(DisplayToggle::BestForY)),
        })
    }

    /// The equations to show: those of `card`, in the columns' names if the card leads with them.
    pub fn format_equations(&self, analysis: &FitAnalysis) -> Option<Equations> {
        let mut equations = self.card.equations.clone()?;
        if self.method_name.is_some() {
            let names = select_variable_names(analysis);
            let others = equations.secondary.iter_mut().chain(&mut equations.alternatives);
            for equation in others.chain([&mut equations.primary]) {
                *equation = equation.rename_variables(names.x, names.y);
            }
        }
        Some(equations)
    }
}
