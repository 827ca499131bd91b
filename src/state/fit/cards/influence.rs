//! The points that pull the fitted curves most: by Cook's distance, and under least MAE.

use crate::core::data::Observations;
use crate::core::fitting::BestFit;
use crate::core::numeric::{Point, sort_by_f64_key};
use crate::core::statistics::{Influence, InfluenceError, PointInfluence, find_dominant_x};
use crate::core::text::{format_count, format_significant};
use crate::state::document::{DatasetEdit, DisplayToggle, FitKind};
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::{FitAnalysis, FitGroup};
use crate::state::fit::problem::Problem;

const MAX_LISTED_POINTS: usize = 8;
/// The Cook's distance from which textbooks advise examining a point, whatever the sample size.
const CONCERN_LEVEL: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct InfluentialPoint {
    pub name: String,
    /// The group's index and name. `None` for ungrouped data.
    pub group: Option<(usize, String)>,
    pub point: Point,
    pub row: usize,
    /// Infinite if the fit can't be found without the point.
    pub cooks_distance: f64,
    pub distance_text: String,
    /// `None` when the data is locked.
    pub exclusion: Option<DatasetEdit>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct InfluenceCard {
    /// By descending Cook's distance.
    pub points: Vec<InfluentialPoint>,
    pub summary: String,
    /// Shows the best fit, if it is hidden.
    pub show_best_fit: Option<FitAction>,
}

/// Names the training point of `problem` at `index`: `Point 8`, or `Point 8 (Pluto)`.
fn format_point_name(analysis: &FitAnalysis, problem: &Problem, index: usize) -> String {
    let row = problem.points.training.rows.to_table_row(index);
    match analysis.dataset.table.get_row_label(row) {
        label if label.is_empty() || analysis.is_grouped() => format!("Point {}", row + 1),
        label => format!("Point {} ({label})", row + 1),
    }
}

fn build_point(
    analysis: &FitAnalysis,
    group: &FitGroup,
    influence: PointInfluence,
) -> InfluentialPoint {
    let (training, index) = (&group.problem.points.training, influence.point_index);
    let (observations, row) = (&training.observations, training.rows.to_table_row(index));
    InfluentialPoint {
        name: format_point_name(analysis, &group.problem, index),
        group: analysis.is_grouped().then(|| (group.index, group.name.clone())),
        point: Point::new(observations.x.values[index], observations.y.values[index]),
        row,
        cooks_distance: influence.cooks_distance,
        distance_text: match influence.cooks_distance {
            f64::INFINITY => "decisive".into(),
            distance => format_significant(distance, 3),
        },
        exclusion: (!analysis.rules.lock_data).then_some(DatasetEdit::ToggleExcluded(row)),
    }
}

fn summarise_influence(influences: &[&Influence], points: &[InfluentialPoint]) -> String {
    let count: usize = influences.iter().map(|influence| influence.influential_count).sum();
    let threshold = match influences {
        [influence] => format!("4/n = {}", format_significant(influence.threshold, 2)),
        _ => "4/n for its group".into(),
    };
    let subject = match count {
        0 => "No point has".into(),
        1 => "1 point has".into(),
        _ => format!("{} points have", format_count(count)),
    };
    let mut text =
        format!("{subject} a Cook’s distance above {threshold}, a common rule of thumb.");
    let Some(first) = points.first() else {
        return text;
    };
    if count > points.len() {
        text += &format!(" These are the {} highest.", points.len());
    }
    if first.cooks_distance == f64::INFINITY {
        text += " “Decisive” means that the fit can’t be found without that point.";
    } else if first.cooks_distance < CONCERN_LEVEL {
        text += " None reaches 0.5, the usual level for concern.";
    }
    text + " A ringed point is still in the fit."
}

impl InfluenceCard {
    fn from_message(message: &str) -> Self {
        Self { summary: message.into(), ..Self::default() }
    }

    /// `None` unless influential points are switched on, and the rules allow the best fit.
    pub fn new(analysis: &FitAnalysis) -> Option<Self> {
        if !analysis.settings.display.is_on(DisplayToggle::Influence)
            || analysis.rules.hide_best_fit
        {
            return None;
        }
        if !analysis.shows_best_fit() {
            let show_best_fit = Some(FitAction::SetToggle(DisplayToggle::BestFit, true));
            let card = Self::from_message("A point’s influence is its pull on the best fit.");
            return Some(Self { show_best_fit, ..card });
        }
        if analysis.defers_costly_results() {
            return Some(Self::from_message("Influence is pending until you let go."));
        }
        let groups: Vec<&FitGroup> =
            analysis.visible_groups().filter(|group| group.best.fit().is_some()).collect();
        let Some(solution) = groups.first().and_then(|group| group.best.solution()) else {
            return Some(Self::from_message("Influential points appear when there is a best fit."));
        };
        let groups_per_fit =
            if analysis.problem.shared_parameters.is_empty() { 1 } else { groups.len() };
        let results = solution.influences.get_or_init(|| {
            let fits = groups
                .iter()
                .filter_map(|group| Some((group.best.fit()?, group.problem.observations())));
            let fits: Vec<(&BestFit, &Observations)> = fits.collect();
            fits.chunks(groups_per_fit).map(|fit| Influence::new(fit, MAX_LISTED_POINTS)).collect()
        });
        Some(Self::from_results(analysis, groups.chunks(groups_per_fit).zip(results)))
    }

    /// `results` has each fit's groups, and the influence of their points.
    fn from_results<'a>(
        analysis: &FitAnalysis,
        results: impl Iterator<Item = (&'a [&'a FitGroup], &'a Result<Influence, InfluenceError>)>,
    ) -> Self {
        let (mut influences, mut sentences) = (Vec::new(), Vec::new());
        let mut points: Vec<InfluentialPoint> = Vec::new();
        for (groups, result) in results {
            match (result, groups) {
                (Ok(influence), _) => {
                    influences.push(influence);
                    let listed = influence.points.iter();
                    points.extend(
                        listed
                            .map(|&point| build_point(analysis, groups[point.group_index], point)),
                    );
                }
                (Err(error), [group]) if analysis.is_grouped() => {
                    sentences.push(format!("{}: {error}", group.name))
                }
                (Err(error), _) => sentences.push(error.to_string()),
            }
        }
        sort_by_f64_key(&mut points, |point| -point.cooks_distance);
        points.truncate(MAX_LISTED_POINTS);
        if !influences.is_empty() {
            sentences.insert(0, summarise_influence(&influences, &points));
        }
        Self { points, summary: sentences.join(" "), show_best_fit: None }
    }
}

/// States how the most extreme point pulls the line of least MAE. `None` if that line is not shown.
pub fn describe_least_absolute_pull(analysis: &FitAnalysis) -> Option<String> {
    let transform = analysis.settings.model.linearising_transform()?;
    let (mut furthest_name, mut max_magnitude) = (None, 0.0);
    let mut lines = (analysis.curves.iter())
        .filter(|visible| visible.curve_id.fit_kind() == Some(FitKind::LeastAbsolute))
        .peekable();
    lines.peek()?;
    for visible in lines {
        let problem = analysis.get_curve_problem(visible.curve_id);
        let errors = visible.curve.iter_point_errors(problem.observations());
        let magnitudes = errors.map(|error| error.error.abs()).enumerate();
        let largest = magnitudes.max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((index, magnitude)) = largest.filter(|largest| largest.1 > 0.0) else {
            continue;
        };
        if let Some(index) = find_dominant_x(transform.u_values(problem.observations())) {
            return Some(format!(
                "{} is so far out in x that the line of least MAE passes through it, whatever its y. It pulls both that line and least squares.",
                format_point_name(analysis, problem, index)
            ));
        }
        if magnitude > max_magnitude {
            (furthest_name, max_magnitude) =
                (Some(format_point_name(analysis, problem, index)), magnitude);
        }
    }
    Some(match furthest_name {
        Some(name) => format!(
            "{name} has the largest residual from the line of least MAE. Making that residual larger would pull least squares, but not this line."
        ),
        None => "The line of least MAE passes through every point.".into(),
    })
}
