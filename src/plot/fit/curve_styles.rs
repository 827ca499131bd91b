//! Each curve's line style and marker shape, so that colour is not the only distinction.

use crate::plot::group_style::GroupStyle;
use crate::plot::painter::{LineStyle, MarkerShape};
use crate::plot::palette::Palette;
use crate::state::document::{CurveId, FitKind, UserCurveId};
use crate::state::fit::FitAnalysis;

const DEFAULT_LINE_WIDTH: f64 = 2.6;

impl CurveId {
    pub(crate) fn line_style(self, palette: &Palette) -> LineStyle {
        match self {
            Self::User(UserCurveId::Red) => LineStyle::solid(palette.red, DEFAULT_LINE_WIDTH),
            Self::User(UserCurveId::Green) => {
                LineStyle::solid(palette.green, DEFAULT_LINE_WIDTH).with_dash(10.0, 6.0)
            }
            Self::Fit(FitKind::Best, _) => LineStyle::solid(palette.violet, 1.5),
            Self::Fit(FitKind::BestForY, _) => {
                LineStyle::solid(palette.violet, 1.8).with_dash(3.0, 5.0)
            }
            Self::Fit(FitKind::LeastAbsolute, _) => {
                LineStyle::solid(palette.amber, 1.8).with_dash(18.0, 4.0)
            }
        }
    }

    /// `None` for a user curve, and for a fit of ungrouped data.
    pub(crate) fn find_group_style(self, analysis: &FitAnalysis) -> Option<GroupStyle> {
        self.group_index().filter(|_| analysis.is_grouped()).map(GroupStyle::new)
    }

    /// As `line_style`, but a group's fit has the group's style, and a best fit has the default
    /// width when the red curve is hidden.
    pub(crate) fn plot_line_style(self, analysis: &FitAnalysis, palette: &Palette) -> LineStyle {
        let (mut style, is_best) =
            (self.line_style(palette), self.fit_kind() == Some(FitKind::Best));
        if is_best && analysis.find_curve(Self::User(UserCurveId::Red)).is_none() {
            style.width = DEFAULT_LINE_WIDTH;
        }
        match self.find_group_style(analysis) {
            Some(group) if is_best => group.line_style(palette, style.width),
            Some(group) => LineStyle { colour: group.colour(palette), width: 1.2, ..style },
            None => style,
        }
    }

    pub(crate) fn marker_shape(self) -> MarkerShape {
        match self {
            Self::User(UserCurveId::Red) => MarkerShape::Circle,
            Self::User(UserCurveId::Green) => MarkerShape::Square,
            Self::Fit(..) => MarkerShape::Diamond,
        }
    }
}
