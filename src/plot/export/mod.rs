//! Lays out a view as one self-contained image, for PNG or SVG export.

mod diagnostics;
mod fit;
mod layout;
mod score;
mod svg;

pub use layout::ExportLayout;
pub use svg::{render_layers_to_svg, render_svg};

use crate::state::document::{Document, GraphPart};
use crate::state::fit::cards::format_default_title;
use crate::state::fit::{FitAnalysis, UpdateRate};
use crate::state::score::ScoreAnalysis;
use crate::state::session::Memo;

pub fn build_export_layout(document: &Document, memo: &Memo) -> ExportLayout {
    let (mut layout, dataset) = (ExportLayout::default(), &document.dataset);
    let (mut title, mut product_name) = (String::from(document.title()), "Made with MSE Lab.");
    if let Some(analysis) = FitAnalysis::new(document, &memo.fit, UpdateRate::Idle) {
        title = match analysis.settings.chart_labels.title.trim() {
            "" => format_default_title(document, &analysis),
            custom => custom.into(),
        };
        if !analysis.settings.includes_graph_part(GraphPart::ProductName) {
            product_name = "";
        }
        fit::populate_layout(&mut layout, analysis.into());
    } else if let Some(analysis) = ScoreAnalysis::new(document, &memo.score) {
        score::populate_layout(&mut layout, &analysis);
    }
    let source = match dataset.preset.map(|preset| preset.metadata().attribution) {
        Some("") | None => String::new(),
        Some(credit) if dataset.unmodified_preset().is_none() => {
            format!("Data, edited: {credit}. ")
        }
        Some(credit) => format!("Data: {credit}. "),
    };
    layout.set_title(&title);
    layout.add_note(&(source + product_name));
    layout
}
