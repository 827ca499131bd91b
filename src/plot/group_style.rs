//! Each group's colour, marker shape and dash pattern, by its index.

use plotters::style::RGBAColor;

use super::marker_shape::MarkerShape;
use super::painter::LineStyle;
use super::palette::{Palette, from_hex};

/// Each group's marker, and its dash and gap lengths in pixels. A dash of 0 is a solid line. The
/// diamond is last because test points are diamonds too.
const STYLES: [(MarkerShape, u8, u8); 12] = [
    (MarkerShape::Circle, 0, 0),
    (MarkerShape::TriangleUp, 8, 4),
    (MarkerShape::Square, 3, 3),
    (MarkerShape::Plus, 20, 5),
    (MarkerShape::TriangleDown, 5, 7),
    (MarkerShape::Cross, 13, 3),
    (MarkerShape::Star, 2, 6),
    (MarkerShape::Hourglass, 32, 4),
    (MarkerShape::TriangleRight, 6, 2),
    (MarkerShape::BowTie, 15, 9),
    (MarkerShape::TriangleLeft, 26, 10),
    (MarkerShape::Diamond, 9, 10),
];

/// The style of the group with this index. Ungrouped points have the style of group 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupStyle(usize);

impl GroupStyle {
    pub const COUNT: usize = STYLES.len();

    /// Styles repeat from `COUNT` onwards.
    pub fn new(group_index: usize) -> Self {
        Self(group_index % Self::COUNT)
    }

    pub fn colour(self, palette: &Palette) -> RGBAColor {
        from_hex(palette.groups[self.0])
    }

    pub fn marker_shape(self) -> MarkerShape {
        STYLES[self.0].0
    }

    pub fn line_style(self, palette: &Palette, width: f64) -> LineStyle {
        let (solid, (_, dash, gap)) =
            (LineStyle::solid(self.colour(palette), width), STYLES[self.0]);
        if dash == 0 { solid } else { solid.with_dash(dash.into(), gap.into()) }
    }

    /// The CSS class that sets the text colour.
    pub fn format_css_class(self) -> String {
        format!("group-{}", self.0)
    }
}
