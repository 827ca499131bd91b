//! The ± field, which takes one uncertainty for all points.

use crate::core::data::{Column, is_valid_uncertainty};
use crate::core::text::{InputFormat, shift_decimal_point};
use crate::state::document::Uncertainty;
use crate::state::fit::actions::FitAction;
use crate::state::fit::analysis::FitAnalysis;

#[derive(Clone, Debug, PartialEq)]
pub struct UncertaintyField {
    pub text: String,
    pub placeholder: String,
    /// Such as `of T`, when the value is that of an input of y's formula. For a further input, its unit.
    pub caption: Option<String>,
    format: InputFormat,
    /// The column that it describes, for an input other than `FitSettings::propagated_input`.
    other_input: Option<usize>,
}

impl UncertaintyField {
    /// `None` unless the uncertainty is one value.
    pub fn new(analysis: &FitAnalysis) -> Option<Self> {
        let data = analysis.settings.data;
        let subject = data.uncertainty_subject.unwrap_or(data.columns.y);
        let column = &analysis.dataset.table.columns[subject];
        let caption = (subject != data.columns.y).then(|| format!("of {}", column.name));
        Some(Self { caption, ..Self::from_uncertainty(data.uncertainty, column)? })
    }

    /// The field for an input other than `FitSettings::propagated_input`.
    pub(super) fn from_input(
        uncertainty: Uncertainty,
        input: usize,
        column: &Column,
    ) -> Option<Self> {
        let caption =
            matches!(uncertainty, Uncertainty::Fixed(_)).then(|| column.effective_unit().into());
        Some(Self {
            other_input: Some(input),
            caption,
            ..Self::from_uncertainty(uncertainty, column)?
        })
    }

    fn from_uncertainty(uncertainty: Uncertainty, column: &Column) -> Option<Self> {
        let format = InputFormat::from_unit(column.effective_unit(), column.notation);
        let text = match uncertainty {
            Uncertainty::None | Uncertainty::Column(_) => return None,
            Uncertainty::Blank => String::new(),
            Uncertainty::Fixed(sigma) => format.format(Some(sigma)),
            Uncertainty::Relative(fraction) => {
                format.format(Some(shift_decimal_point(fraction, 2))) + "%"
            }
        };
        let placeholder = match format.unit.as_str() {
            "" | "%" => "value".into(),
            unit => format!("{unit} or %"),
        };
        Some(Self { text, placeholder, caption: None, format, other_input: None })
    }

    /// Parses a value with an optional unit, or a percentage of each value.
    pub fn parse_input(&self, text: &str) -> Result<FitAction, String> {
        let text = text.trim();
        let text = text.strip_prefix("+/-").unwrap_or(text.trim_start_matches('±')).trim();
        let uncertainty = match text {
            "" => Uncertainty::Blank,
            _ if text.contains('%') => {
                Uncertainty::Relative(InputFormat::from_unit("", self.format.notation).parse(text)?)
            }
            _ => Uncertainty::Fixed(self.format.parse(text)?),
        };
        match uncertainty {
            Uncertainty::Fixed(value) | Uncertainty::Relative(value)
                if !is_valid_uncertainty(value) =>
            {
                Err("An uncertainty must be above zero.".into())
            }
            _ => Ok(match self.other_input {
                Some(input) => FitAction::SetInputUncertainty(input, uncertainty),
                None => FitAction::SetUncertainty(uncertainty),
            }),
        }
    }
}
