//! A model's rows as points: predicted against actual, and the errors against the prediction or in
//! order. Each plot has the line on which perfect predictions would lie.

use crate::core::data::{AxisViewport, Column, Series};
use crate::core::numeric::{Interval, PerAxis, Point, Shared};
use crate::core::text::ColumnType;
use crate::plot::axes::Axes;
use crate::plot::density::DenseSeries;
use crate::plot::fit::MAX_RESIDUAL_MARKS;
use crate::plot::geometry::{Pixel, Rect};
use crate::plot::layer::Draw;
use crate::plot::painter::{
    HPos, LabelStyle, LineStyle, MarkerShape, Painter, RenderContext, VPos,
};
use crate::plot::palette::with_alpha;
use crate::plot::point_series::PointSeries;
use crate::plot::scale::PlotTransform;
use crate::state::document::ScorePlot;
use crate::state::score::{ModelErrors, ScoreAnalysis};

/// Maximum distance from the pointer to a hovered point, in pixels.
const HIT_RADIUS: f64 = 22.0;
/// Viewport margin, as a fraction of the data extent.
const MARGIN: f64 = 0.07;

#[derive(Clone, Debug, PartialEq)]
pub struct ScatterPlot {
    pub plot: ScorePlot,
    axes: Axes,
    values: PerAxis<Shared<Series>>,
    errors: Shared<ModelErrors>,
}

/// Highlights the hovered point on a separate layer, so that the others are not redrawn.
#[derive(Clone, Debug, PartialEq)]
pub struct HoverLayer {
    pub scatter: ScatterPlot,
    pub row: Option<usize>,
}

/// Adds `MARGIN` to `extent`. It is not extended to zero, which would shrink the residuals.
fn with_margin(extent: Interval) -> Interval {
    Interval::new(extent.lerp(-MARGIN), extent.lerp(1.0 + MARGIN))
}

impl ScatterPlot {
    /// `None` when nothing is scored.
    pub fn new(analysis: &ScoreAnalysis, plot: ScorePlot) -> Option<Self> {
        let errors = analysis.errors.clone()?;
        let describe = |column: &Column| (column.label(), column.column_type);
        let actual = (&errors.comparison.actual, describe(analysis.actual_column()));
        let predicted = (&errors.predicted, describe(analysis.column(errors.column)));
        let error_column = Column::new("Residual", analysis.error_unit(), Vec::new());
        let error = (&errors.errors, describe(&error_column));
        let order = (analysis.settings.order_column).map(|column| analysis.column(column));
        let order = order.map_or(("Row".into(), ColumnType::Number), |column| {
            (column.title(), column.column_type)
        });
        let axis_data = match plot {
            ScorePlot::PredictedByActual => PerAxis::new(actual, predicted),
            ScorePlot::ErrorByPrediction => PerAxis::new(predicted, error),
            ScorePlot::ErrorInOrder => PerAxis::new((&analysis.order, order), error),
        };
        let values = PerAxis::new(axis_data.x.0.clone(), axis_data.y.0.clone());
        let (x_extent, y_extent) =
            (values.x.extent.unwrap_or(Interval::from_point(0.0)), values.y.extent?);
        let extents = match plot {
            ScorePlot::PredictedByActual => PerAxis::splat(x_extent.union(y_extent)),
            ScorePlot::ErrorByPrediction | ScorePlot::ErrorInOrder => PerAxis::new(
                x_extent,
                Interval::new(-y_extent.max_magnitude(), y_extent.max_magnitude()),
            ),
        };
        let intervals = analysis.settings.zooms[plot as usize].unwrap_or(extents.map(with_margin));
        let viewport = intervals.map(|interval| AxisViewport { interval, is_log: false });
        let column_types = PerAxis::new(axis_data.x.1.1, axis_data.y.1.1);
        let axes = Axes {
            is_x_integer: plot == ScorePlot::ErrorInOrder
                && analysis.settings.order_column.is_none(),
            ..Axes::with_column_types(
                viewport,
                axis_data.map(|(_, (title, _))| title),
                column_types,
            )
        };
        Some(Self { plot, axes, values, errors })
    }

    /// For predicted against actual, insets the context so that the plot area is square.
    fn inset_context(&self, context: &RenderContext) -> RenderContext {
        if self.plot != ScorePlot::PredictedByActual {
            return *context;
        }
        let inner = self.axes.compute_transform(context).area;
        let excess = (inner.width() - inner.height()) / 2.0;
        let (x_inset, y_inset) = (excess.max(0.0), (-excess).max(0.0));
        let area = Rect::from_corners(
            context.area.top_left().translate(x_inset, y_inset),
            context.area.bottom_right().translate(-x_inset, -y_inset),
        );
        RenderContext { area, ..*context }
    }

    pub fn compute_transform(&self, context: &RenderContext) -> PlotTransform {
        self.axes.compute_transform(&self.inset_context(context))
    }

    fn build_series(&self) -> PointSeries {
        PointSeries::new(&self.values.x, &self.values.y, self.axes.viewport)
    }

    pub fn hit_test(&self, context: &RenderContext, pixel: Pixel) -> Option<usize> {
        let (index, _) = self.build_series().find_nearest(
            &self.compute_transform(context),
            pixel,
            HIT_RADIUS,
        )?;
        Some(self.errors.comparison.rows.to_table_row(index))
    }

    fn shows_errors(&self) -> bool {
        self.errors.model.scores.count <= MAX_RESIDUAL_MARKS
    }

    /// Returns the caption that explains the plot.
    pub(crate) fn caption(&self) -> &'static str {
        match self.plot {
            ScorePlot::PredictedByActual if self.shows_errors() => {
                "Each upright stroke is a residual. A point above the dashed line was predicted too high."
            }
            ScorePlot::PredictedByActual if self.build_series().is_dense() => {
                "Points are shaded by density. Those above the dashed line were predicted too high."
            }
            ScorePlot::PredictedByActual => {
                "A point above the dashed line was predicted too high, and one below it too low."
            }
            ScorePlot::ErrorByPrediction => {
                "Above zero, the prediction was too low. A bend or a funnel shows where the model fails."
            }
            ScorePlot::ErrorInOrder => {
                "A drift, or long runs on one side of zero, means that the rows are not independent."
            }
        }
    }

    /// Returns the point on the zero-error reference line at `x`.
    fn to_reference_point(&self, x: f64) -> Point {
        match self.plot {
            ScorePlot::PredictedByActual => Point::new(x, x),
            ScorePlot::ErrorByPrediction | ScorePlot::ErrorInOrder => Point::new(x, 0.0),
        }
    }

    /// Draws the segment from the point at `index` to the reference line. Returns the point's
    /// pixel if it is in the plot area.
    fn draw_residual(
        &self,
        painter: &mut Painter,
        transform: &PlotTransform,
        index: usize,
        style: LineStyle,
    ) -> Option<Pixel> {
        let point = Point::new(self.values.x.values[index], self.values.y.values[index]);
        let [from, to] =
            [point, self.to_reference_point(point.x)].map(|end| transform.pixel_from_point(end));
        painter.stroke_path(&transform.area.clip(from, to)?, style);
        transform.area.contains(from).then_some(from)
    }

    fn draw_reference_line(
        &self,
        painter: &mut Painter,
        transform: &PlotTransform,
        is_dense: bool,
    ) {
        let (palette, em, bounds) =
            (painter.context.palette, painter.context.em, transform.scales.x.bounds);
        let [from, to] = [bounds.low, bounds.high]
            .map(|x| transform.pixel_from_point(self.to_reference_point(x)));
        let Some(line) = transform.area.clip(from, to) else {
            return;
        };
        if is_dense {
            painter.stroke_path(&line, LineStyle::solid(with_alpha(palette.background, 0.8), 3.0));
        }
        let style = LineStyle::solid(palette.foreground, 1.3).with_dash(6.0, 4.0);
        painter.stroke_path(&line, style);
        if self.plot == ScorePlot::PredictedByActual {
            let legend = transform.area.top_left().translate(0.7 * em, 1.1 * em);
            painter.stroke_path(&[legend, legend.translate(1.9 * em, 0.0)], style);
            let label = LabelStyle::new(palette.muted, HPos::Left, VPos::Center);
            painter.draw_text("Perfect prediction", legend.translate(2.3 * em, 0.0), label);
        }
    }
}

impl Draw for ScatterPlot {
    fn list_dense_series(&self, context: &RenderContext) -> Vec<DenseSeries> {
        let (series, transform) = (self.build_series(), self.compute_transform(context));
        Vec::from_iter(series.to_dense_series(&transform, context, context.palette.blue))
    }

    fn draw(&self, painter: &mut Painter) {
        let (context, series) = (painter.context, self.build_series());
        let (transform, palette) = (self.compute_transform(&context), context.palette);
        painter.context = self.inset_context(&context);
        self.axes.draw(painter);
        painter.context = context;
        self.draw_reference_line(painter, &transform, series.is_dense());
        // Markers are small and have no outline, so that they do not hide short residuals.
        let radius = series.marker_radius(&transform).min(4.0);
        let draw_point = |painter: &mut Painter, index, style, colour| {
            if let Some(pixel) = self.draw_residual(painter, &transform, index, style) {
                painter.draw_marker(pixel, MarkerShape::Circle, radius, colour);
            }
        };
        if self.shows_errors() {
            let width = if series.visible_indices().len() <= 15 { 2.0 } else { 1.0 };
            let style = LineStyle::solid(with_alpha(palette.blue, 0.4 * width), width);
            for &index in series.visible_indices() {
                draw_point(painter, index, style, palette.blue);
            }
        } else {
            series.draw(painter, &transform, palette.blue);
        }
        if let [worst] = self.errors.find_largest_errors()[..]
            && let Some(index) = self.errors.comparison.rows.find_row_index(worst.row)
        {
            draw_point(painter, index, LineStyle::solid(palette.amber, 2.0), palette.amber);
        }
    }
}

impl Draw for HoverLayer {
    fn draw(&self, painter: &mut Painter) {
        let (scatter, foreground) = (&self.scatter, painter.context.palette.foreground);
        let (transform, style) =
            (scatter.compute_transform(&painter.context), LineStyle::solid(foreground, 2.0));
        if let Some(index) =
            self.row.and_then(|row| scatter.errors.comparison.rows.find_row_index(row))
            && let Some(pixel) = scatter.draw_residual(painter, &transform, index, style)
        {
            painter.draw_marker(pixel, MarkerShape::Circle, 3.0, foreground);
            painter.draw_ring(pixel, 9.5, style);
        }
    }
}
