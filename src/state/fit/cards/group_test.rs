//! The F test that compares the groups, in plain words.

use crate::core::statistics::FTest;
use crate::core::text::format_significant;
use crate::state::display::{Computed, FormattedValue};
use crate::state::fit::analysis::FitAnalysis;

const SIGNIFICANCE_LEVEL: f64 = 0.05;

#[derive(Clone, Debug, PartialEq)]
pub struct GroupTest {
    /// What the test says, or why there is none.
    pub conclusion: String,
    /// F, labelled with its degrees of freedom, and p. Each label ends in `=`, unless p is a bound.
    pub statistics: Option<[FormattedValue; 2]>,
}

pub(super) fn format_p_value(p: f64) -> String {
    match p {
        ..1e-15 => "< 10⁻¹⁵".into(),
        _ => format_significant(p, 2),
    }
}

/// Joins `names` as `a, b and c`.
pub(super) fn join_names(names: &[String]) -> String {
    match names {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// The shared parameters, as the card labels them. `None` if there are none.
pub(super) fn format_shared_names(analysis: &FitAnalysis) -> Option<String> {
    let (problem, model) = (&analysis.problem, &analysis.settings.model);
    problem.shared_parameters.first()?;
    let form = analysis.settings.find_reference_curve(problem).build_primary_form();
    let format_name = |&index: &usize| {
        let parameter = form.parameters.iter().find(|other| other.source.indices()[0] == index)?;
        let label = &parameter.label;
        Some(match label.split_at_checked(1).filter(|_| model.linearising_transform().is_some()) {
            Some((initial, rest)) => format!("the {}{rest}", initial.to_ascii_lowercase()),
            None => label.clone(),
        })
    };
    Some(join_names(&problem.shared_parameters.iter().filter_map(format_name).collect::<Vec<_>>()))
}

impl GroupTest {
    pub const METHOD: &str = "extra-sum-of-squares test against separate fits";

    /// `None` unless the best fits of at least two groups are shown.
    pub fn new(analysis: &FitAnalysis) -> Option<Self> {
        let sums = analysis.problem.nested_sums().filter(|_| analysis.shows_best_fit())?;
        let test = match FTest::new(sums) {
            Ok(test) => test,
            Err(error) => return Some(Self { conclusion: error.to_string(), statistics: None }),
        };
        let noun = analysis.curve_noun();
        let conclusion = match (format_shared_names(analysis), test.p < SIGNIFICANCE_LEVEL) {
            (None, true) => format!("The groups differ: one {noun} would not do for all."),
            (None, false) => format!("One {noun} may well do for all the groups."),
            (Some(names), true) => format!("The data are against the groups sharing {names}."),
            (Some(names), false) => format!("The groups may well share {names}."),
        };
        let format = |label: &str, value: f64, formatter: &dyn Fn(f64) -> String, id: &str| {
            FormattedValue::with_formatter(label, Computed::Ready(value), "", formatter)
                .with_id(analysis.has_ids.then(|| id.into()))
        };
        let [extra, residual] = test.degrees_of_freedom;
        let format_f = |f: f64| match f {
            ..0.001 => format!("{f:.3}"),
            ..1.0 => format_significant(f, 2),
            _ => format_significant(f, 4),
        };
        let p_label = if format_p_value(test.p).starts_with('<') { "p" } else { "p =" };
        let statistics = [
            format(&format!("F({extra}, {residual}) ="), test.f, &format_f, "groups-f"),
            format(p_label, test.p, &format_p_value, "groups-p"),
        ];
        Some(Self { conclusion, statistics: Some(statistics) })
    }

    /// The conclusion and the statistics, for a report or an exported image.
    pub fn to_plain_text(&self) -> String {
        match &self.statistics {
            Some([f, p]) => format!(
                "{} {} {}, {} {} ({}).",
                self.conclusion,
                f.label,
                f.text,
                p.label,
                p.text,
                Self::METHOD
            ),
            None => self.conclusion.clone(),
        }
    }
}
