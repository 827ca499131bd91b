//! The saved uncertainty of a column that y may be calculated from.

use prost::Message;

use crate::state::document::{InputUncertainty, Uncertainty};

/// Has at most one of the fields after `column`.
#[derive(Clone, Copy, PartialEq, Message)]
pub struct SavedInputUncertainty {
    #[prost(uint32, tag = 1)]
    pub column: u32,
    #[prost(uint32, optional, tag = 2)]
    pub uncertainty_column: Option<u32>,
    #[prost(double, optional, tag = 3)]
    pub fixed: Option<f64>,
    #[prost(double, optional, tag = 4)]
    pub relative: Option<f64>,
}

impl SavedInputUncertainty {
    pub(super) fn from_input(input: &InputUncertainty) -> Self {
        let mut saved = Self { column: input.column as u32, ..Self::default() };
        match input.uncertainty {
            Uncertainty::None | Uncertainty::Blank => {}
            Uncertainty::Column(column) => saved.uncertainty_column = Some(column as u32),
            Uncertainty::Fixed(sigma) => saved.fixed = Some(sigma),
            Uncertainty::Relative(fraction) => saved.relative = Some(fraction),
        }
        saved
    }

    pub(super) fn into_input(self) -> InputUncertainty {
        let uncertainty =
            (self.uncertainty_column.map(|column| Uncertainty::Column(column as usize)))
                .or(self.fixed.map(Uncertainty::Fixed))
                .or(self.relative.map(Uncertainty::Relative));
        InputUncertainty {
            column: self.column as usize,
            uncertainty: uncertainty.unwrap_or(Uncertainty::Blank),
        }
    }
}
