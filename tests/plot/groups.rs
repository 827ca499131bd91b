use mse_lab::core::data::Column;
use mse_lab::core::numeric::{Axis, Point};
use mse_lab::plot::export::{
    build_export_layout, render_layers_to_svg, render_svg as render_export_svg,
};
use mse_lab::plot::fit::{
    CurveLayer, GroupLabelBounds, HighlightState, ResidualPlot, StaticLayer, list_omissions,
};
use mse_lab::plot::geometry::Pixel;
use mse_lab::plot::group_style::GroupStyle;
use mse_lab::plot::layer::render_image;
use mse_lab::plot::painter::{RenderContext, UNITS_PER_PIXEL};
use mse_lab::plot::palette::Palette;
use mse_lab::state::document::{DatasetEdit, GroupBy, PointId, Preset};
use mse_lab::state::fit::cards::PointTooltip;
use mse_lab::state::fit::{FitAction, GroupAction};
use plotters::style::RGBAColor;

use crate::fit_support::{FitFixture, render_svg};

pub fn create_group_action(group_by: GroupBy) -> FitAction {
    FitAction::Group(GroupAction::SetGroupBy(group_by))
}

/// Counts the elements named `tag` that are filled with the colour of the group `group_index`.
pub fn count_markers(svg: &str, tag: &str, group_index: usize) -> usize {
    let RGBAColor(red, green, blue, _) = GroupStyle::new(group_index).colour(&Palette::LIGHT);
    let (colour, tree) =
        (format!("#{red:02X}{green:02X}{blue:02X}"), roxmltree::Document::parse(svg).unwrap());
    let nodes = tree.descendants();
    nodes.filter(|node| node.has_tag_name(tag) && node.attribute("fill") == Some(&colour)).count()
}

fn open_penguins_by_species() -> FitFixture {
    let mut lab = FitFixture::from_preset(Preset::PenguinBills);
    lab.apply(create_group_action(GroupBy::Column(2)));
    lab
}

#[test]
fn penguin_bills_have_the_reference_slopes() {
    let analysis = open_penguins_by_species().analyse();
    let statuses =
        [&analysis.best].into_iter().chain(analysis.groups.iter().map(|group| &group.best));
    let slopes: Vec<f64> =
        statuses.map(|status| status.fit().unwrap().curve.line().unwrap().slope).collect();
    assert_eq!(format!("{slopes:.6?}"), "[-0.085021, 0.178834, 0.204844, 0.222212]");
}

#[test]
fn the_graph_has_each_groups_estimates() {
    let lab = FitFixture::from_preset(Preset::Enzyme);
    lab.analyse();
    let text = render_export_svg(&build_export_layout(lab.0.document(), &lab.0.memo));
    for expected in [
        "Control: Vmax = 100.4 ± 1.1",
        "Km = 2.022 ± 0.068",
        "Inhibitor: Vmax = 98.8 ± 1.6",
        "Km = 5.85 ± 0.22",
        "12 points in 2 groups",
        "F(2, 8) = 1139",
    ] {
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
}

#[test]
fn each_group_has_its_marker_in_the_plot_and_the_residual_plot() {
    let analysis = open_penguins_by_species().analyse();
    let static_layer = StaticLayer::new(&analysis);
    let residuals = ResidualPlot::new(&analysis, &static_layer, None).unwrap();
    for svg in [render_svg(&[&static_layer]), render_svg(&[&residuals])] {
        let counts = [("circle", 0), ("polygon", 1), ("polygon", 2)]
            .map(|(tag, group)| count_markers(&svg, tag, group));
        assert_eq!(counts, [151, 123, 68]);
    }
    let residuals = analysis.compute_active_residuals(|points| &points.training);
    let mse = residuals.iter().map(|residual| residual * residual).sum::<f64>() / 342.0;
    assert_eq!(format!("{mse:.6}"), "0.895687");
}

#[test]
fn a_hidden_group_has_no_markers_label_or_keyboard_stop() {
    let mut lab = open_penguins_by_species();
    let analysis = lab.apply(FitAction::Group(GroupAction::SetHidden(1, true))).analyse();
    assert_eq!(
        analysis.find_adjacent_point(Some(PointId::Row(150)), true),
        Some(PointId::Row(274))
    );
    assert_eq!(analysis.find_adjacent_point(None, false), Some(PointId::Row(341)));
    let (static_layer, group_labels) = (StaticLayer::new(&analysis), GroupLabelBounds::default());
    let curve_layer = CurveLayer {
        analysis: analysis.into(),
        static_layer: static_layer.clone(),
        highlight: HighlightState::default(),
        group_labels: group_labels.clone(),
    };
    let svg = render_svg(&[&static_layer, &curve_layer]);
    assert_eq!(count_markers(&svg, "polygon", 1), 0);
    assert!(svg.contains("Adelie") && svg.contains("Chinstrap") && !svg.contains("Gentoo"));
    let pixels = (0..80 * 60)
        .map(|index| Pixel::new(f64::from(index % 80 * 10), f64::from(index / 80 * 10)));
    let hits: Vec<usize> =
        pixels.filter_map(|pixel| group_labels.find_group_index(pixel)).collect();
    assert_eq!([0, 1, 2].map(|group| hits.contains(&group)), [true, false, true]);
}

#[test]
fn a_hidden_group_has_no_left_out_point_on_the_plot() {
    let mut lab = open_penguins_by_species();
    let (adelie_row, gentoo_row) = (0, 151);
    lab.apply(DatasetEdit::SetExcludedRows(vec![adelie_row, gentoo_row]));
    let list_excluded = |lab: &FitFixture| {
        Vec::from_iter(StaticLayer::new(&lab.analyse()).excluded.iter().map(|&(id, _)| id))
    };
    assert_eq!(list_excluded(&lab), [PointId::Row(0), PointId::Row(151)]);
    let analysis = lab.apply(FitAction::Group(GroupAction::SetHidden(1, true))).analyse();
    assert_eq!(list_excluded(&lab), [PointId::Row(0)]);
    let next = analysis.find_adjacent_point(Some(PointId::Row(150)), true);
    assert_eq!(next, Some(PointId::Row(274)));
    assert_eq!(list_omissions(&analysis, &StaticLayer::new(&analysis)).len(), 0);
}

#[test]
fn a_prediction_label_covers_no_marker_on_a_small_plot() {
    let mut lab = FitFixture::from_preset(Preset::Enzyme);
    let analysis = lab.apply(FitAction::SetPredictionInput(Axis::X, Some(3.0))).analyse();
    let (static_layer, context) = (StaticLayer::new(&analysis), RenderContext::new(340.0, 300.0));
    let curve_layer = CurveLayer {
        analysis: analysis.into(),
        static_layer: static_layer.clone(),
        highlight: HighlightState::default(),
        group_labels: GroupLabelBounds::default(),
    };
    let svg = render_layers_to_svg(&[&curve_layer], context);
    let (tree, transform) =
        (roxmltree::Document::parse(&svg).unwrap(), static_layer.axes.compute_transform(&context));
    let is_label = |node: &roxmltree::Node| {
        node.has_tag_name("text") && node.text().is_some_and(|text| text.contains("µmol/min"))
    };
    let labels = Vec::from_iter(tree.descendants().filter(is_label));
    assert_eq!(labels.len(), 2);
    for background in labels.iter().map(|label| label.prev_sibling_element().unwrap()) {
        let [left, top, width, height] = ["x", "y", "width", "height"]
            .map(|name| background.attribute(name).unwrap().parse::<f64>().unwrap())
            .map(|length| length / UNITS_PER_PIXEL);
        for Pixel { x, y } in static_layer.training.iter_pixels(&transform) {
            assert!(!(left..left + width).contains(&x) || !(top..top + height).contains(&y));
        }
    }
}

#[test]
fn a_tooltip_has_the_residual_from_its_own_group() {
    let analysis = FitFixture::from_preset(Preset::Enzyme).analyse();
    let tooltip = PointTooltip::new(&analysis, PointId::Row(11)).unwrap();
    assert_eq!(tooltip.group, Some((1, "Inhibitor".into())));
    let [(_, text)] = &tooltip.errors[..] else { panic!("{:?}", tooltip.errors) };
    assert!(text.contains("predicts 72.36"), "{text}");
}

#[test]
fn dense_groups_have_their_colours_and_some_markers() {
    let rows = || (0..30_000).map(f64::from);
    let mut lab = FitFixture::from_columns(vec![
        Column::new("x", "", rows().map(|row| (row * 0.618).fract()).collect()),
        Column::new("y", "", rows().map(|row| 4.0 * (row % 2.0) + row.sin()).collect()),
        Column::from_labels(
            "Site",
            rows().map(|row| if row % 2.0 == 0.0 { "Low" } else { "High" }),
        ),
    ]);
    let static_layer =
        StaticLayer::new(&lab.apply(create_group_action(GroupBy::Column(2))).analyse());
    let context = RenderContext::new(800.0, 600.0);
    let (image, transform) = (
        render_image(&static_layer, &context).unwrap(),
        static_layer.axes.compute_transform(&context),
    );
    let boundary = transform.pixel_from_point(Point::new(0.5, 2.0)).y as usize - image.top;
    let (upper, lower) = image.rgba().split_at(boundary * image.width);
    for (pixels, is_blue) in [(upper, false), (lower, true)] {
        let opaque: Vec<_> = pixels.iter().filter(|pixel| pixel[3] > 0).collect();
        assert!(opaque.len() > 10_000);
        assert!(opaque.iter().all(|[red, _, blue, _]| (blue > red) == is_blue));
    }
    let svg = render_svg(&[&static_layer]);
    assert_eq!([count_markers(&svg, "circle", 0), count_markers(&svg, "polygon", 1)], [16, 16]);
}

#[test]
fn a_prediction_is_marked_on_each_groups_curve() {
    let mut lab = FitFixture::from_preset(Preset::Enzyme);
    let analysis = lab.apply(FitAction::SetPredictionInput(Axis::X, Some(3.25))).analyse();
    let svg = render_svg(&[&CurveLayer {
        static_layer: StaticLayer::new(&analysis),
        analysis: analysis.into(),
        highlight: HighlightState::default(),
        group_labels: GroupLabelBounds::default(),
    }]);
    let counts = ["3.25", "61.", "35."].map(|text| svg.matches(&format!(">\n{text}")).count());
    assert_eq!(counts, [1, 1, 1]);
}
