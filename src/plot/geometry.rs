//! Points, rectangles and paths, in CSS pixels from the image's top left corner.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pixel {
    pub x: f64,
    pub y: f64,
}

impl Pixel {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(crate) fn translate(self, x: f64, y: f64) -> Self {
        Self::new(self.x + x, self.y + y)
    }

    pub fn distance(self, other: Self) -> f64 {
        let (x, y) = (other.x - self.x, other.y - self.y);
        (x * x + y * y).sqrt()
    }

    pub(crate) fn lerp(self, other: Self, fraction: f64) -> Self {
        self.translate((other.x - self.x) * fraction, (other.y - self.y) * fraction)
    }

    pub(crate) fn distance_to_segment(self, from: Self, to: Self) -> f64 {
        let dot_product = (self.x - from.x) * (to.x - from.x) + (self.y - from.y) * (to.y - from.y);
        let fraction = dot_product / from.distance(to).powi(2).max(1e-12);
        self.distance(from.lerp(to, fraction.clamp(0.0, 1.0)))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub(crate) fn from_corners(a: Pixel, b: Pixel) -> Self {
        Self { left: a.x.min(b.x), top: a.y.min(b.y), right: a.x.max(b.x), bottom: a.y.max(b.y) }
    }

    pub(crate) fn from_centre(centre: Pixel, half_width: f64, half_height: f64) -> Self {
        Self::from_corners(
            centre.translate(-half_width, -half_height),
            centre.translate(half_width, half_height),
        )
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub(crate) fn top_left(self) -> Pixel {
        Pixel::new(self.left, self.top)
    }

    pub(crate) fn bottom_right(self) -> Pixel {
        Pixel::new(self.right, self.bottom)
    }

    pub fn centre(self) -> Pixel {
        self.top_left().lerp(self.bottom_right(), 0.5)
    }

    pub(crate) fn inflate(self, margin: f64) -> Self {
        Self::from_corners(
            self.top_left().translate(-margin, -margin),
            self.bottom_right().translate(margin, margin),
        )
    }

    /// Whether `pixel` is inside, with a tolerance of 0.5 pixels for points on the edge.
    pub fn contains(self, pixel: Pixel) -> bool {
        pixel.distance(self.clamp(pixel)) <= 0.5
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub(crate) fn clamp(self, pixel: Pixel) -> Pixel {
        Pixel::new(pixel.x.max(self.left).min(self.right), pixel.y.max(self.top).min(self.bottom))
    }

    /// Clips the segment to this rectangle (Liang–Barsky). Returns `None` if it lies outside.
    pub(crate) fn clip(self, from: Pixel, to: Pixel) -> Option<[Pixel; 2]> {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (start, step, low, high) in [
            (from.x, to.x - from.x, self.left, self.right),
            (from.y, to.y - from.y, self.top, self.bottom),
        ] {
            if !step.is_finite() || (step == 0.0 && !(low - 0.5..=high + 0.5).contains(&start)) {
                return None;
            }
            if step != 0.0 {
                let (a, b) = ((low - start) / step, (high - start) / step);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            }
        }
        (enter <= leave).then(|| [from.lerp(to, enter), from.lerp(to, leave)])
    }
}

/// The pixel at a fraction of a path's length.
pub(crate) fn interpolate_path(path: &[Pixel], fraction: f64) -> Option<Pixel> {
    let length = |pair: &[Pixel]| pair[0].distance(pair[1]);
    let mut remaining = fraction * path.windows(2).map(length).sum::<f64>();
    for pair in path.windows(2) {
        if remaining < length(pair) {
            return Some(pair[0].lerp(pair[1], remaining / length(pair)));
        }
        remaining -= length(pair);
    }
    path.last().copied()
}

pub fn distance_to_path(path: &[Pixel], pixel: Pixel) -> f64 {
    let distance = |pair: &[Pixel]| pixel.distance_to_segment(pair[0], pair[1]);
    path.windows(2).map(distance).fold(f64::INFINITY, f64::min)
}
