//! The visible range of a chart, in data coordinates.

use crate::core::numeric::{Interval, NiceStep, PerAxis};
use crate::core::text::ColumnType;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AxisViewport {
    pub interval: Interval,
    pub is_log: bool,
}

pub type Viewport = PerAxis<AxisViewport>;

impl AxisViewport {
    /// Covers `extent` plus a margin. A linear axis extends to zero if zero is close.
    pub fn from_extent(extent: Option<Interval>, is_log: bool, column_type: ColumnType) -> Self {
        let extent = extent.unwrap_or(Interval::new(1.0, 9.0));
        if is_log {
            let margin = (extent.high.ln() - extent.low.ln()).max(1.0) * 0.07;
            let interval = Interval::new(extent.low / margin.exp(), extent.high * margin.exp());
            return Self { interval, is_log };
        }
        let width = match (extent.width(), extent.high.abs()) {
            (0.0, 0.0) => 10.0,
            (0.0, magnitude) => magnitude * 10.0,
            (width, magnitude) => width.max(magnitude * 1e-14),
        };
        let mut interval = Interval::new(extent.low - 0.04 * width, extent.high + 0.04 * width);
        if column_type == ColumnType::Number {
            if extent.clamp(0.0).abs() <= 0.45 * width {
                interval = interval.union(Interval::from_point(0.0));
            }
            let step = NiceStep::from_min_size(interval.width() / 10.0);
            // Snap each end to a round number, unless that adds more than 16% of the width.
            let snap = |rounded: f64, end: f64| match (rounded - end).abs() <= 0.16 * width {
                true => rounded,
                false => end,
            };
            let low = if interval.low < 0.0 && extent.low >= 0.0 {
                interval.low
            } else {
                snap(step.floor(interval.low), interval.low)
            };
            interval = Interval::new(low, snap(step.ceil(interval.high), interval.high));
        }
        Self { interval, is_log }
    }
}
