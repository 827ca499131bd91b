//! The summary of each joined file: "tree.csv · 97 rows matched on id · 3 ids missing".

use crate::core::text::{format_count, format_count_with_noun};
use crate::import::join::{IdList, JoinReport};
use crate::state::score::analysis::ScoreAnalysis;

#[derive(Clone, Debug, PartialEq)]
pub struct JoinSummary {
    pub match_text: String,
    pub lists: Vec<JoinIdList>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct JoinIdList {
    pub summary: String,
    pub description: &'static str,
    pub ids: String,
}

fn build_id_list(
    (ids, category, description): (&IdList, &str, &'static str),
) -> Option<JoinIdList> {
    let remaining = ids.count.saturating_sub(ids.sample.len());
    (ids.count > 0).then(|| JoinIdList {
        summary: format_count_with_noun(ids.count, &format!("{category} id")),
        description,
        ids: match ids.sample.join(", ") {
            _ if ids.sample.is_empty() => "The ids themselves are not shared.".into(),
            text if remaining == 0 => text,
            text => format!("{text} and {} more", format_count(remaining)),
        },
    })
}

impl JoinSummary {
    fn new(model: &str, report: &JoinReport) -> Self {
        let source = Some(report.file_name.as_str()).filter(|name| !name.is_empty());
        let method = match &report.keys[..] {
            [] => "by position, for want of a shared id".into(),
            [key] => format!("on {key}"),
            [others @ .., last] => format!("on {} and {last}", others.join(", ")),
        };
        let lists = [
            (
                &report.missing,
                "missing",
                "In the table but not in the file. No model is scored on these rows.",
            ),
            (&report.extra, "extra", "In the file but not in the table, and so not used."),
            (
                &report.repeated,
                "repeated",
                "On several rows of the file or of the table. No model is scored on these rows.",
            ),
        ];
        let rows = format_count_with_noun(report.matched, "row");
        Self {
            match_text: format!("{}: {rows} matched {method}", source.unwrap_or(model)),
            lists: lists.into_iter().filter_map(build_id_list).collect(),
            warnings: report.warnings.clone(),
        }
    }

    /// Returns a summary for each joined file whose first model is scored.
    pub fn list_all(analysis: &ScoreAnalysis) -> Vec<Self> {
        let settings = &analysis.settings;
        let scored =
            (settings.joins.iter()).filter(|(column, _)| settings.predicted.contains(column));
        let summarise =
            |(column, report): &(usize, _)| Self::new(&analysis.column(*column).name, report);
        scored.map(summarise).collect()
    }
}
