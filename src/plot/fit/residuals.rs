//! Plots a curve's residuals below the main plot: on the same x axis, or against fitted values.

use super::static_layer::StaticLayer;
use crate::core::data::{AxisViewport, ResponseScale, Series};
use crate::core::numeric::{Interval, PerAxis, Shared};
use crate::core::text::ColumnType;
use crate::plot::axes::Axes;
use crate::plot::density::DenseSeries;
use crate::plot::geometry::Pixel;
use crate::plot::layer::Draw;
use crate::plot::painter::{LineStyle, Painter, RenderContext};
use crate::plot::palette::with_alpha;
use crate::plot::point_series::PointSeries;
use crate::state::document::{CurveId, DisplayToggle, PartitionedPoints, Sample};
use crate::state::fit::FitAnalysis;

#[derive(Clone, PartialEq)]
pub struct ResidualPlot {
    points: StaticLayer,
    pub curve_id: CurveId,
    /// Whether each residual is from the curve of the point's group.
    has_group_curves: bool,
    /// The y axis spans `-y_limit` to `y_limit`.
    pub y_limit: f64,
}

fn compute_fitted_values(
    sample: &Sample,
    scale: ResponseScale,
    residuals: &Series,
) -> Shared<Series> {
    let pairs = sample.observations.responses(scale).iter().zip(residuals.values.iter());
    Series::with_missing_values(Shared::new(
        pairs.map(|(actual, residual)| actual - residual).collect(),
    ))
}

/// The range of `fitted`. A flat curve's values differ only by rounding, and give a single point.
fn find_fitted_extent(fitted: &[Shared<Series>], max_residual: f64) -> Option<Interval> {
    let extents = fitted.iter().filter_map(|series| series.extent);
    let extent = extents.filter(|extent| extent.width().is_finite()).reduce(Interval::union)?;
    let is_flat = extent.width() <= 4.0 * f64::EPSILON * (extent.max_magnitude() + max_residual);
    Some(if is_flat { Interval::from_point(extent.high) } else { extent })
}

impl ResidualPlot {
    /// The title of the x axis. Empty if it is the main plot's axis.
    pub fn x_title(&self) -> &str {
        &self.points.axes.titles.x
    }

    /// Plots the active curve's residuals. During a drag, `previous` supplies the axes' ranges.
    /// Returns `None` if there is no active curve with a score.
    pub fn new(
        analysis: &FitAnalysis,
        plot: &StaticLayer,
        previous: Option<&Self>,
    ) -> Option<Self> {
        let visible =
            analysis.active_curve().filter(|visible| visible.scores.training.ready().is_some())?;
        let PartitionedPoints { training, test, .. } = &*analysis.problem.points;
        let [errors, test_errors] = [
            analysis.compute_active_residuals(|points| &points.training),
            analysis.compute_active_residuals(|points| &points.test),
        ]
        .map(|residuals| Series::with_missing_values(residuals.into()));
        let extents = [errors.extent, test_errors.extent].into_iter().flatten();
        let max_magnitude = extents
            .map(Interval::max_magnitude)
            .filter(|magnitude| magnitude.is_finite())
            .fold(0.0, f64::max);
        let is_perfect =
            max_magnitude <= visible.curve.compute_rounding_tolerance(&training.observations);
        let fixed_limit = previous.map(|previous| previous.y_limit);
        let y_limit = fixed_limit.unwrap_or(if is_perfect { 1.0 } else { 1.2 * max_magnitude });
        let y_axis = AxisViewport { interval: Interval::new(-y_limit, y_limit), is_log: false };
        let mut x_series = [training, test].map(|sample| sample.observations.x.clone());
        let (mut x_axis, mut x_title, mut x_type) =
            (plot.axes.viewport.x, "", plot.axes.column_types.x);
        if analysis.settings.display.is_on(DisplayToggle::ResidualsByFittedValue) {
            let scale = analysis.settings.model.response_scale();
            x_series = [(training, &errors), (test, &test_errors)]
                .map(|(sample, residuals)| compute_fitted_values(sample, scale, residuals));
            (x_title, x_type) = match scale {
                ResponseScale::Y => ("Fitted value", plot.axes.column_types.y),
                ResponseScale::LnY => ("Fitted value of ln y", ColumnType::Number),
            };
            x_axis = previous.map_or_else(
                || {
                    AxisViewport::from_extent(
                        find_fitted_extent(&x_series, max_magnitude),
                        false,
                        x_type,
                    )
                },
                |previous| previous.points.axes.viewport.x,
            );
        }
        let viewport = PerAxis::new(x_axis, y_axis);
        let title = match analysis.curves.len() - analysis.active_curves().count() {
            0 => "Residual".into(),
            _ => format!("{} residual", visible.curve_id.name()),
        };
        let mut axes = Axes::with_column_types(
            viewport,
            PerAxis::new(x_title.into(), title),
            PerAxis::new(x_type, ColumnType::Number),
        );
        axes.y_label_chars = plot.axes.y_label_chars;
        let build_series = |sample: &Sample, x, residuals| {
            PointSeries::new(x, residuals, viewport)
                .with_groups(analysis.problem.points.get_group_indices(sample))
        };
        let empty = Series::new(Shared::default());
        Some(Self {
            points: StaticLayer {
                axes,
                training: build_series(training, &x_series[0], &errors),
                test: build_series(test, &x_series[1], &test_errors),
                out_of_range: PointSeries::new(&empty, &empty, viewport),
                excluded: Shared::default(),
                uncertainties: None,
                replicates: None,
                range: None,
            },
            curve_id: visible.curve_id,
            has_group_curves: visible.curve_id.find_group_style(analysis).is_some(),
            y_limit,
        })
    }
}

impl Draw for ResidualPlot {
    fn list_dense_series(&self, context: &RenderContext) -> Vec<DenseSeries> {
        self.points.list_dense_series(context)
    }

    fn draw(&self, painter: &mut Painter) {
        let points = &self.points;
        let (transform, palette) =
            (points.axes.compute_transform(&painter.context), painter.context.palette);
        points.axes.draw(painter);
        let zero = transform.top_from_y(0.0);
        let style = match self.has_group_curves {
            true => LineStyle::solid(palette.muted, 2.0),
            false => self.curve_id.line_style(palette),
        };
        if points.is_sparse() {
            for pixel in points.training.iter_pixels(&transform) {
                painter.draw_hairline(
                    pixel,
                    Pixel::new(pixel.x, zero),
                    with_alpha(style.colour, 0.55),
                );
            }
        }
        let ends = [transform.area.left, transform.area.right].map(|x| Pixel::new(x, zero));
        painter.stroke_path(&ends, LineStyle { width: 2.0, ..style });
        points.draw_points(painter);
    }
}
