//! The Report section's content: a report for each visible group, and their copied text.

use super::best::FittedCurveCard;
use super::data_summary::describe_unused_rows;
use super::description::describe_time_units;
use super::group_test::{GroupTest, format_shared_names, join_names};
use super::report::FitReport;
use crate::state::document::{CurveId, GroupBy};
use crate::state::fit::analysis::{FitAnalysis, FitGroup};
use crate::state::fit::problem::FitStatus;

#[derive(Clone, Debug, PartialEq)]
pub struct GroupReport {
    pub index: usize,
    /// `None` for ungrouped data.
    pub name: Option<String>,
    /// The error is the reason that the group has no fit.
    pub report: Result<FitReport, &'static str>,
}

/// At least one group has a report. Ungrouped data is one group.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupedReport {
    pub groups: Vec<GroupReport>,
}

impl GroupedReport {
    /// `None` unless a best fit is shown.
    pub fn new(analysis: &FitAnalysis) -> Option<Self> {
        let build = |group: &FitGroup| GroupReport {
            index: group.index,
            name: analysis.is_grouped().then(|| group.name.clone()),
            report: FitReport::new(&analysis.select_group(group)).ok_or(match group.best {
                FitStatus::Infeasible(reason) => reason,
                FitStatus::Pending | FitStatus::Solved(_) | FitStatus::Stopped(_) => {
                    "It has no fit."
                }
            }),
        };
        let report = Self { groups: analysis.visible_groups().map(build).collect() };
        report.first_report().is_some().then_some(report)
    }

    pub fn iter_reports(&self) -> impl Iterator<Item = &FitReport> {
        self.groups.iter().filter_map(|group| group.report.as_ref().ok())
    }

    /// The first group's report, whose method and formula are those of all groups.
    pub fn first_report(&self) -> Option<&FitReport> {
        self.iter_reports().next()
    }

    /// The notes that every report has.
    pub fn list_common_notes(&self) -> Vec<String> {
        let mut notes = self.first_report().map(|first| first.notes.clone()).unwrap_or_default();
        notes.retain(|note| self.iter_reports().all(|report| report.notes.contains(note)));
        notes
    }

    pub fn to_plain_text(&self, analysis: &FitAnalysis) -> String {
        let Some(first) = self.first_report() else {
            return String::new();
        };
        if !analysis.is_grouped() {
            return first.text.clone();
        }
        let mut lines = vec![first.format_heading(analysis)];
        if let GroupBy::Column(column) = analysis.settings.grouping.group_by {
            lines.push(format!("Grouped by {}.", analysis.dataset.table.columns[column].name));
        }
        lines.extend(
            format_shared_names(analysis).map(|names| format!("Shared by the groups: {names}.")),
        );
        for group in &self.groups {
            let text = group.report.as_ref().map_or_else(|reason| *reason, |report| &report.text);
            lines.push(format!("\nGroup: {}\n{text}", group.name.as_deref().unwrap_or_default()));
        }
        lines.push("\nAll groups".into());
        let card = FittedCurveCard::new(analysis, CurveId::BEST);
        lines.extend(card.map(|card| card.primary_score.to_plain_text()));
        lines.extend(GroupTest::new(analysis).map(|test| test.to_plain_text()));
        let hidden = analysis.groups.iter().filter(|group| group.is_hidden);
        if let names @ [_, ..] = &hidden.map(|group| group.name.clone()).collect::<Vec<_>>()[..] {
            lines.push(format!("Hidden, and so not fitted: {}.", join_names(names)));
        }
        lines.push(describe_unused_rows(analysis));
        lines.extend(describe_time_units(analysis));
        lines.join("\n")
    }
}
