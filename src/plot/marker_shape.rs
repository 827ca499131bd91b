//! The shapes of point markers.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkerShape {
    Circle,
    Square,
    Diamond,
    TriangleUp,
    TriangleDown,
    TriangleLeft,
    TriangleRight,
    Plus,
    Cross,
    Star,
    Hourglass,
    BowTie,
}

/// The radius of the circle in the units of `MarkerShape::vertices`.
pub const VERTEX_UNITS_PER_RADIUS: f64 = 20.0;

impl MarkerShape {
    /// The polygon's (x, y) offsets from the centre, with y downwards. Empty for the circle.
    #[rustfmt::skip]
    pub fn vertices(self) -> &'static [(i8, i8)] {
        match self {
            Self::Circle => &[],
            Self::Square => &[(-18, -18), (18, -18), (18, 18), (-18, 18)],
            Self::Diamond => &[(25, 0), (0, 25), (-25, 0), (0, -25)],
            Self::TriangleUp => &[(0, -26), (24, 16), (-24, 16)],
            Self::TriangleDown => &[(0, 26), (24, -16), (-24, -16)],
            Self::TriangleLeft => &[(-26, 0), (16, 24), (16, -24)],
            Self::TriangleRight => &[(26, 0), (-16, 24), (-16, -24)],
            Self::Plus => &[
                (-7, -24), (7, -24), (7, -7), (24, -7), (24, 7), (7, 7),
                (7, 24), (-7, 24), (-7, 7), (-24, 7), (-24, -7), (-7, -7),
            ],
            Self::Cross => &[
                (0, -10), (12, -22), (22, -12), (10, 0), (22, 12), (12, 22),
                (0, 10), (-12, 22), (-22, 12), (-10, 0), (-22, -12), (-12, -22),
            ],
            Self::Star => &[
                (0, -27), (7, -10), (26, -8), (11, 4), (16, 22),
                (0, 12), (-16, 22), (-11, 4), (-26, -8), (-7, -10),
            ],
            Self::Hourglass => &[(-20, -20), (20, -20), (4, 0), (20, 20), (-20, 20), (-4, 0)],
            Self::BowTie => &[(-20, -20), (-20, 20), (0, 4), (20, 20), (20, -20), (0, -4)],
        }
    }
}
