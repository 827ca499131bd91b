//! The charts, drawn as SVG.

#[expect(dead_code, reason = "shared with tests/state")]
#[path = "../common/checks.rs"]
mod checks;
#[expect(dead_code, reason = "shared with tests/state")]
#[path = "../state/export/support.rs"]
mod export_support;
mod fit_charts;
#[expect(dead_code, unused_imports, reason = "shared with tests/state")]
#[path = "../state/fit/support.rs"]
mod fit_support;
mod group_styles;
mod groups;
mod images;
mod replicates;
mod score_charts;
#[expect(dead_code, reason = "shared with tests/state")]
#[path = "../state/score/support.rs"]
mod score_support;
mod snapshots;
