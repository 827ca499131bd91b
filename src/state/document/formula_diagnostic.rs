//! A formula's parse error, with its location in the source text.

use crate::core::formula::FormulaError;

const CONTEXT_CHARS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct FormulaDiagnostic {
    pub message: String,
    /// `highlighted` is the error's range; `prefix` and `suffix` are the context around it.
    pub prefix: String,
    pub highlighted: String,
    pub suffix: String,
}

impl FormulaDiagnostic {
    pub(crate) fn new(text: &str, FormulaError { kind, range }: FormulaError) -> Self {
        let substring = |from: usize, to: usize| text.chars().take(to).skip(from).collect();
        let end = range.end.min(range.start + CONTEXT_CHARS);
        Self {
            message: kind.to_string(),
            prefix: substring(range.start.saturating_sub(CONTEXT_CHARS), range.start),
            highlighted: substring(range.start, end),
            suffix: substring(end, end + CONTEXT_CHARS),
        }
    }
}
