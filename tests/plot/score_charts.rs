use mse_lab::core::numeric::{Interval, PerAxis, Point};
use mse_lab::plot::export::build_export_layout;
use mse_lab::plot::geometry::Pixel;
use mse_lab::plot::layer::{Draw, render_image};
use mse_lab::plot::painter::{Painter, RenderContext};
use mse_lab::plot::score::{ScatterPlot, SquaredErrorChart};
use mse_lab::state::document::ScorePlot;
use mse_lab::state::score::cards::describe_error_concentration;
use mse_lab::state::score::{MAX_BARS, ScoreAction};
use plotters::prelude::SVGBackend;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::score_support::{
    MISSING, analyse_session, apply_action, create_houses_session, create_session, open_file,
};

fn render_svg(chart: &dyn Draw) -> String {
    let mut svg = String::new();
    let mut backend = SVGBackend::with_string(&mut svg, (1, 1));
    chart.draw(&mut Painter::new(&mut backend, RenderContext::new(700.0, 200.0), 1.0));
    drop(backend);
    svg
}

#[test]
fn bars_are_proportional_and_the_largest_is_highlighted() {
    let svg =
        render_svg(&SquaredErrorChart::new(&analyse_session(&create_houses_session())).unwrap());
    let xml = roxmltree::Document::parse(&svg).unwrap();
    let rects = xml.descendants().filter(|node| node.has_tag_name("rect"));
    let bars: Vec<_> = rects.take(5).collect();
    let width = |bar: usize| bars[bar].attribute("width").unwrap().parse::<f64>().unwrap();
    for (bar, square) in [100.0, 100.0, 225.0, 900.0, 25.0].into_iter().enumerate() {
        assert!((width(bar) / width(3) - square / 900.0).abs() < 1e-3);
        assert_eq!(bars[bar].attribute("fill") == bars[3].attribute("fill"), bar == 3);
    }
    assert!(["House 4", "900,000,000", "67%", "1.9%"].iter().all(|text| svg.contains(text)));
}

#[test]
fn perfect_predictions_have_no_percentages() {
    let analysis = analyse_session(&create_session(&[&[1.0, 2.0], &[1.0, 2.0]]));
    let errors = analysis.errors.as_ref().unwrap();
    assert_eq!(describe_error_concentration(&analysis, errors), "Every squared error is zero.");
    assert!(!render_svg(&SquaredErrorChart::new(&analysis).unwrap()).contains('%'));
}

#[test]
fn the_summary_gives_the_fraction_due_to_the_largest_errors() {
    let mut predicted = [1.0; 100];
    predicted[70] = 9.0;
    let analysis = analyse_session(&create_session(&[&[0.0; 100], &predicted]));
    assert_eq!(
        describe_error_concentration(&analysis, analysis.errors.as_ref().unwrap()),
        "The 10 largest of 100 make up 50% of the sum. \
        Residuals above twice the RMSE are 1% of the rows and 45% of the sum."
    );
}

#[test]
fn the_plot_has_equal_scales_at_any_aspect_ratio() {
    let scatter =
        ScatterPlot::new(&analyse_session(&create_houses_session()), ScorePlot::PredictedByActual)
            .unwrap();
    for (width, height) in [(700.0, 300.0), (280.0, 500.0)] {
        let transform = scatter.compute_transform(&RenderContext::new(width, height));
        assert_eq!(transform.scales.x, transform.scales.y);
        assert!((transform.area.width() - transform.area.height()).abs() < 1e-9);
    }
}

#[test]
fn a_single_perfect_prediction_is_centred() {
    for value in [0.0, -3.0, 1e60] {
        let scatter = ScatterPlot::new(
            &analyse_session(&create_session(&[&[value], &[value]])),
            ScorePlot::PredictedByActual,
        )
        .unwrap();
        let transform = scatter.compute_transform(&RenderContext::new(400.0, 400.0));
        assert!(
            transform.pixel_from_point(Point::new(value, value)).distance(transform.area.centre())
                < 0.01
        );
        assert!(render_svg(&scatter).contains("<circle"));
    }
}

#[test]
fn hit_testing_accounts_for_skipped_rows() {
    let analysis = analyse_session(&create_session(&[&[MISSING, 1.0, 9.0], &[5.0, 2.0, 7.0]]));
    let (context, scatter) = (
        RenderContext::new(400.0, 100.0),
        ScatterPlot::new(&analysis, ScorePlot::PredictedByActual).unwrap(),
    );
    let point = scatter.compute_transform(&context).pixel_from_point(Point::new(9.0, 7.0));
    assert_eq!(scatter.hit_test(&context, point), Some(2));
    assert_eq!(scatter.hit_test(&context, Pixel::default()), None);
    let bars = SquaredErrorChart::new(&analysis).unwrap();
    assert_eq!(bars.hit_test(&context, Pixel::new(200.0, 75.0)), Some(2));
}

#[test]
fn errors_are_plotted_against_the_prediction_and_in_time_order() {
    let mut session = open_file("Week,Sales,Forecast\n9,10,12\n4,20,15\n,30,31\n");
    let context = RenderContext::new(400.0, 300.0);
    let row_at = |analysis, plot, x, y| {
        let scatter = ScatterPlot::new(&analysis, plot).unwrap();
        scatter.hit_test(
            &context,
            scatter.compute_transform(&context).pixel_from_point(Point::new(x, y)),
        )
    };
    assert_eq!(row_at(analyse_session(&session), ScorePlot::ErrorByPrediction, 15.0, 5.0), Some(1));
    assert_eq!(row_at(analyse_session(&session), ScorePlot::ErrorInOrder, 9.0, -2.0), Some(0));
    let by_row = apply_action(&mut session, ScoreAction::SetOrderColumn(None));
    assert_eq!(row_at(by_row, ScorePlot::ErrorInOrder, 3.0, -1.0), Some(2));
}

#[test]
fn a_zoomed_plot_draws_only_the_points_in_view() {
    let plot = ScorePlot::PredictedByActual;
    let zoom = ScoreAction::Zoom(plot, Some(PerAxis::splat(Interval::new(140e3, 220e3))));
    let svg_text = render_svg(
        &ScatterPlot::new(&apply_action(&mut create_houses_session(), zoom), plot).unwrap(),
    );
    assert_eq!(svg_text.matches("<circle").count(), 2);
}

#[test]
fn wide_labels_do_not_overlap_the_bars() {
    // Glyph widths in Arial, in ems.
    for (letter, width) in [("W", 0.944), ("N", 0.722), ("東", 1.0), ("m", 0.833)] {
        for length in [8, 60] {
            let name = letter.repeat(length);
            let file = format!("name,actual,predicted\n{name},1,2\nb,5,9\n");
            let svg =
                render_svg(&SquaredErrorChart::new(&analyse_session(&open_file(&file))).unwrap());
            let xml = roxmltree::Document::parse(&svg).unwrap();
            let first = |tag| xml.descendants().find(|node| node.has_tag_name(tag)).unwrap();
            let pixels = |tag| first(tag).attribute("x").unwrap().parse::<f64>().unwrap() / 16.0;
            let letters = first("text").text().unwrap().trim().chars().count();
            assert!(letters >= 8);
            assert!(pixels("text") + letters as f64 * width * 0.92 * 14.0 < pixels("rect"));
        }
    }
}

#[test]
fn the_exported_image_has_ranks_and_distinguishes_close_scores() {
    let [a, b, c] = [3180.16, 3180.07, 3180.23].map(|mse: f64| [mse.sqrt(), 1000.0 - mse.sqrt()]);
    let session = create_session(&[&[0.0, 1000.0], &a, &b, &c]);
    let svg_text =
        mse_lab::plot::export::render_svg(&build_export_layout(session.document(), &session.memo));
    let parts = [
        "1  B",
        "MSE = 3180.07",
        "2  A",
        "MSE = 3180.16",
        "3  C",
        "MSE = 3180.23",
        "4  Guessing the mean",
    ];
    let offsets = parts.map(|part| svg_text.find(part).expect(part));
    assert!(offsets.is_sorted());
    let session = create_houses_session();
    let svg_text =
        mse_lab::plot::export::render_svg(&build_export_layout(session.document(), &session.memo));
    assert!(svg_text.contains("RMSE = $16,432"));
    assert!(!svg_text.contains("\n1.5\n"), "a tick between two rows");
    let session = crate::score_support::create_two_model_session();
    let svg_text =
        mse_lab::plot::export::render_svg(&build_export_layout(session.document(), &session.memo));
    assert!(svg_text.contains("gap +90,000,000 (−230,000,000 to 400,000,000), too close to call"));
}

#[test]
fn each_dense_plot_is_rasterised_in_the_export() {
    let column = |function: fn(f64) -> f64| Vec::from_iter((0..3_000).map(f64::from).map(function));
    let session = create_session(&[&column(f64::sin), &column(f64::cos)]);
    let poster = build_export_layout(session.document(), &session.memo);
    let image = render_image(&poster, &poster.create_context()).unwrap();
    let (last_rows, half) = (image.rgba().chunks(image.width).rev().take(100), image.width / 2);
    for side in [0..half, half..image.width] {
        assert!(last_rows.clone().any(|row| row[side.clone()].iter().any(|pixel| pixel[3] > 0)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1971),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_largest_error_bars_match_a_full_sort(
        errors in prop::collection::vec(-30..30_i32, MAX_BARS + 1..200),
    ) {
        let predicted: Vec<f64> = errors.iter().copied().map(f64::from).collect();
        let bars = analyse_session(&create_session(&[&vec![0.0; errors.len()], &predicted])).errors.unwrap().bars.clone();
        let mut rows: Vec<usize> = (0..errors.len()).collect();
        rows.sort_by_key(|&row| -errors[row].abs());
        let actual: Vec<usize> = bars.iter().map(|bar| bar.row).collect();
        prop_assert_eq!(&actual[..], &rows[..MAX_BARS]);
    }
}
