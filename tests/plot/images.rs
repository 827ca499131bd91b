use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mse_lab::core::data::{Column, Table};
use mse_lab::plot::export::{build_export_layout, render_svg};
use mse_lab::state::document::{
    ChartLabels, Dataset, DisplayToggle, Document, GraphPart, Preset, Uncertainty,
};
use mse_lab::state::fit::FitAction;
use mse_lab::state::session::Memo;

use crate::export_support::{
    create_fit_document, create_labelled_documents, create_preset_document, get_settings_mut,
    round_trip_snapshot,
};

fn export_svg_text(document: &Document) -> String {
    render_svg(&build_export_layout(&round_trip_snapshot(document), &Memo::default()))
}

pub fn extract_text(document: &Document) -> String {
    let svg = export_svg_text(document);
    let tree = roxmltree::Document::parse(&svg).unwrap();
    let texts = tree.descendants().filter(|node| node.has_tag_name("text"));
    let texts: Vec<&str> = texts.filter_map(|node| node.text()).map(str::trim).collect();
    texts.join(" ")
}

#[test]
fn a_fit_has_its_title_equations_and_scores() {
    let mut document = create_preset_document(Preset::SixPoints);
    get_settings_mut(&mut document).display.set(DisplayToggle::BestFit, true);
    let text = extract_text(&document);
    for expected in ["Six points", "Red y = ", "MSE = 1.125", "Best fit y = "] {
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
}

#[test]
fn moores_law_has_its_attribution_and_x_unit() {
    let text = extract_text(&create_preset_document(Preset::Moore));
    assert!(text.contains("x is in years since 1971"));
    assert!(text.contains("Data: Wikipedia contributors, CC BY-SA 4.0."));
}

#[test]
fn a_score_has_its_measures_with_units() {
    let text = extract_text(&create_preset_document(Preset::FiveHouses));
    assert!(text.contains("MSE = 270,000,000 $²"), "{text}");
    assert!(!text.contains("Data:"), "{text}");
}

#[test]
fn empty_data_exports_an_image() {
    let dataset = Dataset::new_empty(&["x", "y"]);
    let fit = Document::new_fit(dataset.clone(), &Memo::default());
    assert!(extract_text(&fit).contains("0 points"));
    assert!(extract_text(&Document::new_score(dataset)).contains("Nothing is scored"));
}

#[test]
fn names_are_xml_escaped() {
    for document in create_labelled_documents("</text><script>\0\u{b}\u{ffff}&\"]]>") {
        assert!(!export_svg_text(&document).contains("<script"));
        assert!(extract_text(&document).contains("</text><script>&\"]]>"));
    }
}

#[test]
fn dense_points_are_one_embedded_png_at_twice_the_size() {
    let column = |function: fn(f64) -> f64| (0..30_000).map(f64::from).map(function).collect();
    let svg = export_svg_text(&create_fit_document(Table::new(vec![
        Column::new("a", "", column(f64::sin)),
        Column::new("b", "", column(f64::cos)),
    ])));
    let tree = roxmltree::Document::parse(&svg).unwrap();
    assert!(!svg.contains("<circle"));
    let image = tree.descendants().find(|node| node.has_tag_name("image"));
    let image = image.unwrap();
    let href = image.attribute(("http://www.w3.org/1999/xlink", "href"));
    let data = href.unwrap().strip_prefix("data:image/png;base64,");
    let bytes = STANDARD.decode(data.unwrap()).unwrap();
    let png = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let width: f64 = image.attribute("width").unwrap().parse().unwrap();
    assert_eq!(f64::from(png.info().width), 2.0 * width);
}

#[test]
fn the_caption_states_whether_error_bars_are_drawn() {
    for (row_count, has_bars) in [(50_u32, true), (600, false), (2_002, false)] {
        let column = |name, step: f64| {
            let values: Vec<f64> =
                (0..row_count).map(|row| (f64::from(row) * step).sin()).collect();
            Column::new(name, "", values)
        };
        let document = create_fit_document(Table::new(vec![column("x", 1.0), column("y", 0.3)]));
        let with_bars = FitAction::SetUncertainty(Uncertainty::Fixed(0.1));
        let text = extract_text(&document.apply_action(with_bars.into(), &Memo::default()));
        assert_eq!(text.contains("The bars are"), has_bars, "{text}");
        assert_eq!(text.contains("are not drawn"), !has_bars, "{text}");
    }
}

fn apply_fit_action(document: &Document, action: FitAction) -> Document {
    document.apply_action(action.into(), &Memo::default())
}

#[test]
fn each_optional_part_is_omitted_on_its_own() {
    let parts = [
        (GraphPart::Mse, "MSE = "),
        (GraphPart::Caption, "6 points."),
        (GraphPart::ProductName, "Made with MSE Lab."),
    ];
    for (omitted, _) in parts {
        let document = create_preset_document(Preset::Calibration);
        let text =
            extract_text(&apply_fit_action(&document, FitAction::SetGraphPart(omitted, false)));
        assert!(text.contains("R² = "), "{text}");
        for (part, expected) in parts {
            assert_eq!(text.contains(expected), part != omitted, "{omitted:?}: {text}");
        }
    }
}

#[test]
fn the_data_credit_remains_without_the_caption_and_product_name() {
    let omit = |document, part| apply_fit_action(&document, FitAction::SetGraphPart(part, false));
    let document = GraphPart::ALL.into_iter().fold(create_preset_document(Preset::Moore), omit);
    assert!(extract_text(&document).ends_with("Data: Wikipedia contributors, CC BY-SA 4.0."));
}

#[test]
fn the_residual_plot_follows_the_page_until_it_is_chosen() {
    let get_height = |document: &Document| {
        let layout = build_export_layout(&round_trip_snapshot(document), &Memo::default());
        layout.create_context().area.height()
    };
    let plain = create_preset_document(Preset::Calibration);
    let on_page = apply_fit_action(&plain, FitAction::SetToggle(DisplayToggle::Residuals, true));
    let choose = |document, is_included| {
        apply_fit_action(document, FitAction::SetGraphPart(GraphPart::ResidualPlot, is_included))
    };
    assert!(get_height(&on_page) > get_height(&plain) + 100.0);
    assert_eq!(get_height(&choose(&plain, true)), get_height(&on_page));
    assert_eq!(get_height(&choose(&on_page, false)), get_height(&plain));
}

#[test]
fn a_long_title_wraps_without_losing_text() {
    for title in ["Absorbance of copper sulfate at 635 nm ".repeat(5), "吸光度と濃度".repeat(20)]
    {
        let labels = ChartLabels { title: title.clone(), ..ChartLabels::default() };
        let document = create_preset_document(Preset::Calibration);
        let document = apply_fit_action(&document, FitAction::SetChartLabels(labels));
        assert!(!export_svg_text(&document).contains(title.trim()));
        assert!(extract_text(&document).replace(' ', "").contains(&title.replace(' ', "")));
    }
}
