use mse_lab::core::data::AxisViewport;
use mse_lab::core::formula::Formula;
use mse_lab::core::models::{Curve, Model};
use mse_lab::core::numeric::{Interval, Line, PerAxis, Point};
use mse_lab::core::text::ColumnType;
use mse_lab::plot::curve_sampling::sample_curve;
use mse_lab::plot::fit::*;
use mse_lab::plot::geometry::{Pixel, distance_to_path};
use mse_lab::plot::layer::render_image;
use mse_lab::plot::painter::{RenderContext, UNITS_PER_PIXEL};
use mse_lab::plot::scale::{PlotTransform, Scale};
use mse_lab::plot::ticks::compute_ticks;
use mse_lab::state::document::UserCurveId::{Green, Red};
use mse_lab::state::document::{CurveId, DisplayToggle, HoldOut, Preset};
use mse_lab::state::fit::{FitAction, FitAnalysis};

use crate::fit_support::{FitFixture, assert_near, render_svg};

fn create_line(slope: f64, intercept: f64) -> Curve {
    Curve::from_line(Model::Line, Line::new(slope, intercept))
}

fn create_axis(low: f64, high: f64, log: bool) -> AxisViewport {
    AxisViewport { interval: Interval::new(low, high), is_log: log }
}

fn create_transform(x: AxisViewport, y: AxisViewport) -> PlotTransform {
    PlotTransform::new(RenderContext::new(700.0, 500.0).area, PerAxis::new(x, y), None)
}

fn format_ticks(axis: AxisViewport, column_type: ColumnType) -> String {
    let labels: Vec<String> = compute_ticks(Scale::new(axis), column_type, 7)
        .into_iter()
        .map(|tick| tick.label)
        .collect();
    labels.join("|")
}

/// Returns the width and height, in pixels, of each rectangle filled with `colour`.
fn find_filled_rects(lab: &FitFixture, colour: &str) -> Vec<(f64, f64)> {
    let text = render_svg(&[&create_curve_layer(lab.analyse())]);
    let document = roxmltree::Document::parse(&text).unwrap();
    let rects = document
        .descendants()
        .filter(|node| node.has_tag_name("rect") && node.attribute("fill") == Some(colour));
    let parse_length = |node: roxmltree::Node, name| {
        node.attribute(name).unwrap().parse::<f64>().unwrap() / UNITS_PER_PIXEL
    };
    rects.map(|node| (parse_length(node, "width"), parse_length(node, "height"))).collect()
}

fn create_curve_layer(analysis: FitAnalysis) -> CurveLayer {
    CurveLayer {
        static_layer: StaticLayer::new(&analysis),
        analysis: analysis.into(),
        highlight: HighlightState::default(),
        group_labels: GroupLabelBounds::default(),
    }
}

#[test]
fn narrow_log_and_degenerate_axes_have_ticks() {
    assert_eq!(format_ticks(create_axis(2.0, 8.0, true), ColumnType::Number), "2|3|4|5|6|7|8");
    assert_eq!(
        format_ticks(create_axis(900.0, 2e7, true), ColumnType::Number),
        "1K|10K|100K|1M|10M"
    );
    assert_eq!(
        format_ticks(create_axis(0.0, 3e-7, false), ColumnType::Number).matches('|').count(),
        6
    );
    assert_eq!(
        format_ticks(create_axis(1e9 + 1.0, 1e9 + 4.0, false), ColumnType::Number)
            .split('|')
            .next(),
        Some("1,000,000,001.0")
    );
    for (low, high, log) in
        [(0.0, 0.0, true), (0.0, 0.0, false), (-1.0, f64::INFINITY, true), (f64::NAN, 1.0, false)]
    {
        assert!(format_ticks(create_axis(low, high, log), ColumnType::Number).contains('|'));
    }
}

#[test]
fn an_axis_has_one_number_style() {
    for (low, high, is_log, expected) in [
        (0.0, 2.0, false, "0|0.5|1.0|1.5|2.0"),
        (-0.1, 0.1, false, "−0.10|−0.05|0|0.05|0.10"),
        (0.0, 2e-4, false, "0|0.00005|0.00010|0.00015|0.00020"),
        (0.0, 2e-7, false, "0|0.00000005|0.00000010|0.00000015|0.00000020"),
        (0.0, 15_000.0, false, "0|5,000|10,000|15,000"),
        (0.0, 2e6, false, "0|0.5M|1.0M|1.5M|2.0M"),
        (0.0, 1.5e20, false, "0|0.5 × 10²⁰|1.0 × 10²⁰|1.5 × 10²⁰"),
        (1e-5, 0.1, true, "10⁻⁵|10⁻⁴|10⁻³|10⁻²|10⁻¹"),
        (0.1, 1e4, true, "0.1|1|10|100|1,000|10,000"),
        (1e11, 1e15, true, "10¹¹|10¹²|10¹³|10¹⁴|10¹⁵"),
    ] {
        assert_eq!(format_ticks(create_axis(low, high, is_log), ColumnType::Number), expected);
    }
}

#[test]
fn date_and_time_axes_have_formatted_ticks() {
    assert_eq!(
        format_ticks(create_axis(-2.0, 49.0, false), ColumnType::YearsSince(1971)),
        "1970|1980|1990|2000|2010|2020"
    );
    assert_eq!(
        format_ticks(create_axis(2024.0, 2024.99, false), ColumnType::Date),
        "Jan 2024|Mar 2024|May 2024|Jul 2024|Sep 2024|Nov 2024"
    );
    assert_eq!(
        format_ticks(create_axis(2023.0, 2023.0 + 1.1 / 365.0, false), ColumnType::Date),
        "1 Jan|06:00|12:00|18:00|2 Jan"
    );
    assert_eq!(
        format_ticks(create_axis(9.0, 10.0, false), ColumnType::TimeOfDay),
        "09:00|09:10|09:20|09:30|09:40|09:50|10:00"
    );
}

#[test]
fn a_clipped_line_keeps_its_slope() {
    let transform = create_transform(create_axis(0.0, 7.0, false), create_axis(0.0, 10.0, false));
    for slope in [5.0, 1e6, 1e15, 1e60] {
        let path = sample_curve(
            &transform,
            &Curve::from_line(Model::Line, Line { slope, intercept: 5.0, origin: 3.0 }),
        )
        .concat();
        let offset = 100.0 * 5.0 / slope;
        assert_eq!(path.len(), 2);
        assert!(path[0].distance(Pixel::new(300.0 - offset, 500.0)) < 0.02, "{path:?}");
        assert!(path[1].distance(Pixel::new(300.0 + offset, 0.0)) < 0.02, "{path:?}");
    }
    assert!(sample_curve(&transform, &create_line(1.0, 50.0)).is_empty());
}

#[test]
fn every_model_is_sampled_accurately_on_every_scale() {
    for model in Model::list_built_in(3) {
        let values = [0.8, 0.5, 0.3, 2.0, 1.0][..model.parameter_count()].to_vec();
        let curve = Curve { model, values, origin: 0.0 };
        for (is_log_x, is_log_y) in [(false, false), (false, true), (true, false), (true, true)] {
            let start = |is_log| if is_log { 0.01 } else { -1.0 };
            let transform = create_transform(
                create_axis(start(is_log_x), 7.0, is_log_x),
                create_axis(start(is_log_y), 60.0, is_log_y),
            );
            let polylines = sample_curve(&transform, &curve);
            for x in [0.2, 0.5, 1.0, 2.0, 3.5] {
                let pixel = transform.pixel_from_point(Point::new(x, curve.predict(x).unwrap()));
                let is_traced =
                    polylines.iter().any(|polyline| distance_to_path(polyline, pixel) < 0.4);
                assert!(is_traced || !transform.area.contains(pixel), "{curve:?} at {x}");
            }
        }
    }
}

#[test]
fn poles_and_undefined_intervals_split_the_polyline() {
    let transform =
        create_transform(create_axis(-5.0, 5.0, false), create_axis(-10.0, 10.0, false));
    for (text, polyline_count) in [
        ("a/(x - 0.123)", 2),
        ("a/(1000x - 123)", 2),
        ("a tan(x)", 5),
        ("a sqrt(x^2 - 4)", 2),
        ("a x^3", 1),
    ] {
        let curve = Curve {
            model: Model::Custom(Formula::parse(text).unwrap()),
            values: vec![1.0],
            origin: 0.0,
        };
        assert_eq!(sample_curve(&transform, &curve).len(), polyline_count, "{text}");
    }
}

#[test]
fn added_points_do_not_overlap() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    for row in 6..12 {
        let analysis = lab.analyse();
        let layer = StaticLayer::new(&analysis);
        let transform = layer.axes.compute_transform(&RenderContext::new(800.0, 600.0));
        let position = find_free_position(&layer, &transform);
        assert!(
            layer.training.iter_pixels(&transform).all(|point| point.distance(position) > 20.0)
        );
        lab.apply(create_placement_action(row, None, position, &transform, &analysis));
    }
}

#[test]
fn squares_are_square_and_average_to_the_mean_square() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    lab.apply(FitAction::SetHidden(Green, true)).show(DisplayToggle::MeanSquare);
    let mut rects = find_filled_rects(&lab, "#D0341F");
    assert_eq!(rects.len(), 7);
    assert!(rects.iter().all(|(width, height)| (width - height).abs() < 0.1));
    let (side, _) = rects.pop().unwrap();
    assert_near(
        rects.iter().map(|(width, height)| width * height).sum::<f64>() / 6.0,
        side * side,
        0.005,
    );
}

#[test]
fn errors_are_drawn_only_on_the_scale_that_is_scored() {
    let mut lab = FitFixture::from_preset(Preset::Moore);
    assert_eq!(find_filled_rects(&lab, "#D0341F").len(), 48);
    let analysis = lab.apply(FitAction::SetLogScale(false)).analyse();
    assert_eq!(find_filled_rects(&lab, "#D0341F"), []);
    assert!(
        list_omissions(&analysis, &StaticLayer::new(&analysis))[0]
            .hint
            .contains("Turn Log scale on")
    );
}

#[test]
fn points_that_a_log_axis_cannot_show_are_counted() {
    let analysis =
        FitFixture::from_preset(Preset::Hubble).apply(FitAction::SetLogScale(true)).analyse();
    let layer = StaticLayer::new(&analysis);
    assert_eq!(layer.training.marker_count(), Some(19));
    assert!(list_omissions(&analysis, &layer)[0].message.starts_with("5 points with y ≤ 0"));
}

#[test]
fn a_single_outlier_is_opaque_in_the_density_raster() {
    let mut points: Vec<_> = (0..50_000).map(|i| (f64::from(i % 251), f64::from(i % 7))).collect();
    points.push((100.0, 500.0));
    let (layer, context) = (
        StaticLayer::new(&FitFixture::from_points(&points).analyse()),
        RenderContext::new(800.0, 600.0),
    );
    let (image, transform) =
        (render_image(&layer, &context).unwrap(), layer.axes.compute_transform(&context));
    let opacity = |(x, y)| {
        let pixel = transform.pixel_from_point(Point::new(x, y));
        image.rgba()[(pixel.y as usize - image.top) * image.width + pixel.x as usize - image.left]
            [3]
    };
    assert_eq!([(100.0, 500.0), (100.0, 3.0), (100.0, 480.0)].map(opacity), [255, 255, 0]);
}

#[test]
fn dragging_translates_a_line_and_dragging_a_handle_rotates_it() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    let analysis = lab.apply(FitAction::SetHidden(Red, true)).analyse();
    let layer = StaticLayer::new(&analysis);
    let transform = layer.axes.compute_transform(&RenderContext::new(800.0, 600.0));
    let drag = |from, to| {
        let [from, to] = [from, to].map(|(x, y)| transform.pixel_from_point(Point::new(x, y)));
        let target = HitTarget::from_pixel(from, 15.0, &analysis, &layer, &transform);
        DragState::new(target, from, &analysis, &transform).move_action(to, &analysis)
    };
    assert_eq!(
        drag((3.5, 5.5), (3.5, 4.5)),
        Some(FitAction::SetCurve(Green, create_line(1.0, 1.0)))
    );
    assert_eq!(
        drag((6.44, 8.44), (6.44, 2.7)),
        Some(FitAction::SetCurve(Green, create_line(0.0, 2.7)))
    );
    assert_eq!(
        drag((4.0, 4.0), (4.0, 6.52)),
        Some(FitAction::SetPoint { row: 3, point: Point::new(4.0, 6.5) })
    );
}

#[test]
fn contour_levels_increase_from_the_minimum_mse() {
    for preset in Preset::FIT_PRESETS {
        let analysis =
            FitFixture::from_preset(preset).apply(FitAction::SetModel(Model::Line)).analyse();
        let levels = LossSurface::new(&analysis).unwrap().compute_levels();
        assert!(levels[0] > analysis.problem.moments.unwrap().min_mse);
        assert!(levels.is_sorted_by(|a, b| a < b), "{levels:?}");
    }
}

#[test]
fn a_short_axis_has_at_least_two_ticks() {
    for half_width in [0.7, 1.3, 2.4, 6.0, 9.9] {
        let scale = create_transform(
            create_axis(0.0, 1.0, false),
            create_axis(-half_width, half_width, false),
        )
        .scales
        .y;
        assert!(compute_ticks(scale, ColumnType::Number, 2).len() >= 2, "{half_width}");
    }
}

#[test]
fn the_residual_plot_range_includes_test_points() {
    let mut lab = FitFixture::from_points(&[(1.0, 1.0), (2.0, 2.5), (3.0, 3.0), (4.0, 54.0)]);
    lab.apply(FitAction::SetHoldOut(HoldOut::EveryFourth));
    let analysis = lab.set_line(Red, 1.0, 0.0).analyse();
    let residuals = ResidualPlot::new(&analysis, &StaticLayer::new(&analysis), None);
    assert!(residuals.unwrap().y_limit > 50.0);
}

#[test]
fn the_residual_plot_never_uses_a_hidden_curve() {
    let residuals = |lab: &FitFixture| {
        ResidualPlot::new(&lab.analyse(), &StaticLayer::new(&lab.analyse()), None)
            .map(|plot| plot.curve_id)
    };
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    lab.apply(FitAction::SetActiveCurve(CurveId::User(Red))).apply(FitAction::SetHidden(Red, true));
    assert_eq!(residuals(lab.apply(FitAction::SetHidden(Green, true))), None);
    assert_eq!(residuals(lab.show(DisplayToggle::BestFit)), Some(CurveId::BEST));
}
