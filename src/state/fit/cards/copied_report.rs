//! The text of Copy report. It is built on request, since its last parts are costly.

use super::bootstrap::BootstrapCard;
use super::grouped_report::GroupedReport;
use super::unknowns::UnknownsCard;
use crate::state::document::FitKind;
use crate::state::fit::analysis::FitAnalysis;

/// The report, then the best fit's unknowns and its bootstrap.
pub fn format_copied_report(analysis: &FitAnalysis) -> String {
    let mut lines =
        Vec::from_iter(GroupedReport::new(analysis).map(|report| report.to_plain_text(analysis)));
    let predictor_kind = analysis.predictor().and_then(|visible| visible.curve_id.fit_kind());
    if predictor_kind == Some(FitKind::Best) {
        lines.extend(UnknownsCard::new(analysis).format_summaries(usize::MAX));
    }
    lines.extend(BootstrapCard::new(analysis, "").list_report_lines());
    lines.join("\n")
}
