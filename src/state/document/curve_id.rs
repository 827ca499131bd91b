//! Identifiers of the curves in the Fit view.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum UserCurveId {
    #[default]
    Red,
    Green,
}

impl UserCurveId {
    pub const ALL: [Self; 2] = [Self::Red, Self::Green];

    pub fn name(self) -> &'static str {
        match self {
            Self::Red => "Red",
            Self::Green => "Green",
        }
    }

    /// In lower case, as in ids and within sentences.
    pub fn lowercase_name(self) -> &'static str {
        match self {
            Self::Red => "red",
            Self::Green => "green",
        }
    }
}

/// The loss that a fitted curve minimises.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FitKind {
    Best,
    BestForY,
    LeastAbsolute,
}

impl FitKind {
    pub const ALL: [Self; 3] = [Self::Best, Self::BestForY, Self::LeastAbsolute];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CurveId {
    User(UserCurveId),
    /// A fit to the group with this index. Ungrouped data is group 0.
    Fit(FitKind, usize),
}

impl CurveId {
    /// The fits of ungrouped data. In grouped data they are those of the first group.
    pub const BEST: Self = Self::Fit(FitKind::Best, 0);
    pub const BEST_FOR_Y: Self = Self::Fit(FitKind::BestForY, 0);
    pub const LEAST_ABSOLUTE: Self = Self::Fit(FitKind::LeastAbsolute, 0);

    /// The name without the group. See `FitAnalysis::format_curve_name`.
    pub fn name(self) -> &'static str {
        match self {
            Self::User(user_id) => user_id.name(),
            Self::Fit(FitKind::Best, _) => "Best fit",
            Self::Fit(FitKind::BestForY, _) => "Best for y",
            Self::Fit(FitKind::LeastAbsolute, _) => "Least MAE",
        }
    }

    /// The DOM id prefix, the CSS class and the persisted id, all without the group.
    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::User(user_id) => user_id.lowercase_name(),
            Self::Fit(FitKind::Best, _) => "best",
            Self::Fit(FitKind::BestForY, _) => "best-for-y",
            Self::Fit(FitKind::LeastAbsolute, _) => "lad",
        }
    }

    /// The inverse of `id`. A user curve ignores `group`.
    pub(crate) fn from_id(id: &str, group: usize) -> Option<Self> {
        let fits = FitKind::ALL.map(|kind| Self::Fit(kind, group));
        UserCurveId::ALL.map(Self::User).into_iter().chain(fits).find(|curve| curve.id() == id)
    }

    pub(crate) fn user_curve_id(self) -> Option<UserCurveId> {
        match self {
            Self::User(user_id) => Some(user_id),
            Self::Fit(..) => None,
        }
    }

    pub fn fit_kind(self) -> Option<FitKind> {
        match self {
            Self::User(_) => None,
            Self::Fit(kind, _) => Some(kind),
        }
    }

    /// `None` for a user curve, which belongs to all groups.
    pub fn group_index(self) -> Option<usize> {
        match self {
            Self::User(_) => None,
            Self::Fit(_, group) => Some(group),
        }
    }
}
