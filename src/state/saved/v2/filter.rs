//! The saved form of a row filter.

use prost::Message;

use crate::core::formula::{CellValue, Comparison, Condition, Operand};
use crate::state::document::{CalculatedColumn, RowFilter, serialise_formula};

#[derive(Clone, PartialEq, Message)]
pub struct SavedCondition {
    /// "all", "any" or "not" of `conditions`; "in", with a column and then its values in
    /// `operands`; or the symbol of a comparison of two `operands`.
    #[prost(string, tag = 1)]
    pub kind: String,
    #[prost(message, repeated, tag = 2)]
    pub conditions: Vec<SavedCondition>,
    #[prost(message, repeated, tag = 3)]
    pub operands: Vec<SavedOperand>,
}

/// With no field, it is an empty cell.
#[derive(Clone, PartialEq, Message)]
pub struct SavedOperand {
    /// Alone, a column's index. With `text`, a bound on the indices that the formula uses.
    #[prost(uint32, optional, tag = 1)]
    pub column: Option<u32>,
    #[prost(double, optional, tag = 2)]
    pub number: Option<f64>,
    /// A label, or a formula in which `#0` is the first column.
    #[prost(string, optional, tag = 3)]
    pub text: Option<String>,
}

impl SavedOperand {
    fn from_operand(operand: &Operand) -> Self {
        match operand {
            &Operand::Column(column) => Self { column: Some(column as u32), ..Self::default() },
            &Operand::Number(number) => Self { number: Some(number), ..Self::default() },
            Operand::Formula(formula) => {
                let (column_count, text) = serialise_formula(formula);
                Self { column: Some(column_count as u32), number: None, text: Some(text) }
            }
        }
    }

    fn to_operand(&self) -> Option<Operand> {
        match (self.column, &self.text) {
            (Some(column), None) => Some(Operand::Column(column as usize)),
            (Some(count), Some(text)) => {
                Some(Operand::Formula(CalculatedColumn::from_text(count as usize, text)?.formula))
            }
            (None, _) => self.number.map(Operand::Number),
        }
    }

    fn from_value(value: &CellValue) -> Self {
        match value {
            CellValue::Empty => Self::default(),
            &CellValue::Number(number) => Self { number: Some(number), ..Self::default() },
            CellValue::Label(label) => Self { text: Some(label.clone()), ..Self::default() },
        }
    }

    fn to_value(&self) -> CellValue {
        let label = self.text.clone().map(CellValue::Label);
        label.or(self.number.map(CellValue::Number)).unwrap_or(CellValue::Empty)
    }
}

fn encode_conditions(conditions: &[Condition]) -> Vec<SavedCondition> {
    let encode = |condition: &Condition| {
        let (kind, conditions, operands) = match condition {
            Condition::All(conditions) => ("all", &conditions[..], Vec::new()),
            Condition::Any(conditions) => ("any", &conditions[..], Vec::new()),
            Condition::Not(inner) => ("not", std::slice::from_ref(&**inner), Vec::new()),
            Condition::OneOf(column, values) => {
                let mut operands = vec![SavedOperand::from_operand(&Operand::Column(*column))];
                operands.extend(values.iter().map(SavedOperand::from_value));
                ("in", &[][..], operands)
            }
            Condition::Compare(left, comparison, right) => {
                (comparison.symbol(), &[][..], [left, right].map(SavedOperand::from_operand).into())
            }
        };
        SavedCondition { kind: kind.into(), conditions: encode_conditions(conditions), operands }
    };
    conditions.iter().map(encode).collect()
}

fn decode_conditions(saved: &[SavedCondition]) -> Option<Vec<Condition>> {
    let decode = |saved: &SavedCondition| {
        let mut conditions = decode_conditions(&saved.conditions)?;
        Some(match (saved.kind.as_str(), &saved.operands[..]) {
            ("all", []) => Condition::All(conditions),
            ("any", []) => Condition::Any(conditions),
            ("not", []) => Condition::Not(conditions.pop()?.into()),
            ("in", [column, values @ ..]) => {
                let values = values.iter().map(SavedOperand::to_value);
                Condition::OneOf(column.column? as usize, values.collect())
            }
            (symbol, [left, right]) => {
                let comparison =
                    Comparison::ALL.into_iter().find(|other| other.symbol() == symbol)?;
                Condition::Compare(left.to_operand()?, comparison, right.to_operand()?)
            }
            _ => return None,
        })
    };
    saved.iter().map(decode).collect()
}

pub(super) fn encode_filter(filter: &RowFilter) -> Vec<SavedCondition> {
    encode_conditions(&filter.terms)
}

/// `None` if a condition is malformed.
pub(super) fn decode_filter(saved: &[SavedCondition]) -> Option<RowFilter> {
    Some(RowFilter { terms: decode_conditions(saved)? })
}
