//! Pan and zoom, shared by the plots of Fit and Score.

use super::geometry::Pixel;
use super::scale::PlotTransform;
use crate::core::numeric::{Interval, PerAxis};

/// Magnification per click of a zoom button.
const ZOOM_STEP: f64 = 1.6;
/// Pan distance per arrow key press, in pixels.
const PAN_STEP: f64 = 30.0;
/// Pointer displacement, in pixels, above which a press is a drag instead of a click.
const DRAG_THRESHOLD: f64 = 3.0;

#[derive(Clone, Copy)]
pub enum PanZoom {
    ZoomIn,
    ZoomOut,
    /// An anchor, which stays fixed, and a magnification.
    ZoomAt(Pixel, f64),
    /// Moves the viewport (right, up), in units of `PAN_STEP`.
    Pan(f64, f64),
}

impl PanZoom {
    /// Returns the axis intervals that result from applying this change to `frame`.
    pub(crate) fn apply_to(self, frame: &PlotTransform) -> PerAxis<Option<Interval>> {
        let centre = frame.area.centre();
        match self {
            Self::ZoomIn => frame.compute_zoom_intervals(centre, centre, ZOOM_STEP),
            Self::ZoomOut => frame.compute_zoom_intervals(centre, centre, 1.0 / ZOOM_STEP),
            Self::ZoomAt(anchor, magnification) => {
                frame.compute_zoom_intervals(anchor, anchor, magnification)
            }
            Self::Pan(right, up) => {
                let destination = centre.translate(-PAN_STEP * right, PAN_STEP * up);
                frame.compute_zoom_intervals(centre, destination, 1.0)
            }
        }
    }
}

/// A pointer press, with the position and the plot transform at `pointerdown`.
#[derive(Clone, Copy, Debug)]
pub struct PointerPress {
    pub start: Pixel,
    pub transform: PlotTransform,
    pub is_drag: bool,
}

impl PointerPress {
    pub(crate) fn new(start: Pixel, frame: PlotTransform) -> Self {
        Self { start, transform: frame, is_drag: false }
    }

    /// Records a move to `pixel`. Returns whether any move has exceeded `DRAG_THRESHOLD`.
    pub(crate) fn track_move(&mut self, pixel: Pixel) -> bool {
        self.is_drag |= pixel.distance(self.start) > DRAG_THRESHOLD;
        self.is_drag
    }

    /// Returns the axis intervals that put the pressed point under `pixel`.
    pub(crate) fn pan_to(&self, pixel: Pixel) -> PerAxis<Option<Interval>> {
        self.transform.compute_zoom_intervals(self.start, pixel, 1.0)
    }
}
