//! A chart of MSE against the iteration number of gradient descent.

use crate::core::data::AxisViewport;
use crate::core::numeric::{Interval, PerAxis, Point, find_min_max};
use crate::core::text::ColumnType;
use crate::plot::axes::Axes;
use crate::plot::geometry::Pixel;
use crate::plot::layer::Draw;
use crate::plot::painter::Painter;
use crate::state::document::{CurveId, UserCurveId};
use crate::state::fit::iter_displayed_steps;

#[derive(Clone, PartialEq)]
pub struct DescentChart {
    /// The MSE before the first step, and after each.
    pub mse_history: Vec<f64>,
    pub user_curve_id: UserCurveId,
    pub metric_name: String,
}

impl Draw for DescentChart {
    fn draw(&self, painter: &mut Painter) {
        let (min, max) = find_min_max(&self.mse_history).unwrap_or((0.0, 1.0));
        let log = min > 0.0 && max > 100.0 * min;
        let x_axis = AxisViewport {
            interval: Interval::new(
                0.0,
                self.mse_history.len().next_multiple_of(20).max(20) as f64,
            ),
            is_log: false,
        };
        let mse_range = Interval::new(if log { min } else { 0.0 }, max);
        let mut y_axis = AxisViewport::from_extent(Some(mse_range), log, ColumnType::Number);
        y_axis.interval.low = y_axis.interval.low.max(0.0);
        let axes = Axes::new(PerAxis::new(x_axis, y_axis), "Step", &self.metric_name);
        axes.draw(painter);
        let transform = axes.compute_transform(&painter.context);
        let path: Vec<Pixel> = iter_displayed_steps(self.mse_history.len())
            .map(|step| transform.pixel_from_point(Point::new(step as f64, self.mse_history[step])))
            .collect();
        let curve_id = CurveId::User(self.user_curve_id);
        let style = curve_id.line_style(painter.context.palette);
        painter.stroke_path(&path, style);
        if let Some(&latest) = path.last() {
            painter.draw_outlined_marker(latest, curve_id.marker_shape(), 4.0, style.colour);
        }
    }
}
