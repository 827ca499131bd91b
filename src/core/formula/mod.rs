//! The formula parser, printer and evaluator, shared by models, columns, filters and derived quantities.
//! Formulas are interpreted as data, never executed as script. docs/maths.md gives the grammar.

mod alternatives;
mod angles;
mod column;
mod column_input;
mod column_names;
mod column_unit;
mod condition;
mod condition_parser;
mod condition_printer;
mod context;
mod derived;
mod dimensions;
mod error;
mod evaluate;
mod expression;
mod identifiers;
mod legacy_names;
mod lexer;
mod model;
mod model_names;
mod parse;
mod print;
mod program;
mod structure;
mod typeset;

pub use alternatives::{AlternativeReading, FormulaReading};
pub use column::ColumnFormula;
pub use column_names::{ColumnScope, quote_column_name};
pub use condition::{CellValue, Comparison, Condition, Operand};
pub use context::ModelContext;
pub use derived::DerivedFormula;
pub use dimensions::Dimension;
pub use error::{FormulaError, FormulaErrorKind};
pub use evaluate::{BLOCK_ROWS, Evaluator, Output};
pub use expression::{MAX_LENGTH, MAX_NESTING, MAX_PARAMETERS};
pub use model::Formula;
pub use structure::{Junction, JunctionKind};
pub use typeset::{MathLayout, MathNode, TextSegment, TypesetText};
