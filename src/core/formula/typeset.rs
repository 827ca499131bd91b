//! The output of the printer: a tree with stacked fractions, and its inline form.

use std::fmt;

use crate::core::text::SUPERSCRIPT_DIGITS;

#[derive(Clone, Debug, PartialEq)]
pub enum MathNode {
    Text(String),
    /// A bracket that the inline form needs, and that a stacked fraction makes redundant.
    InlineOnly(&'static str),
    Superscript(MathLayout),
    Fraction {
        numerator: MathLayout,
        denominator: MathLayout,
    },
}

/// A formula in two dimensions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MathLayout {
    pub nodes: Vec<MathNode>,
}

impl MathLayout {
    pub(super) fn push(&mut self, text: &str) {
        match self.nodes.last_mut() {
            _ if text.is_empty() => {}
            Some(MathNode::Text(last)) => last.push_str(text),
            _ => self.nodes.push(MathNode::Text(text.into())),
        }
    }

    pub fn to_inline(&self) -> TypesetText {
        let mut text = TypesetText::default();
        self.write_inline(&mut text);
        text
    }

    fn write_inline(&self, out: &mut TypesetText) {
        for node in &self.nodes {
            match node {
                MathNode::Text(text) => out.push(text),
                MathNode::InlineOnly(text) => out.push(text),
                MathNode::Superscript(exponent) => out.segments.push(TextSegment {
                    text: exponent.to_inline().to_string(),
                    is_superscript: true,
                }),
                MathNode::Fraction { numerator, denominator } => {
                    numerator.write_inline(out);
                    out.push("/");
                    denominator.write_inline(out);
                }
            }
        }
    }
}

/// A run of baseline or superscript text.
#[derive(Clone, Debug, PartialEq)]
pub struct TextSegment {
    pub text: String,
    pub is_superscript: bool,
}

/// Text with exponents in separate segments, for HTML superscripts. `to_string` writes `^`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TypesetText {
    pub segments: Vec<TextSegment>,
}

impl TypesetText {
    fn push(&mut self, text: &str) {
        match self.segments.last_mut() {
            Some(last) if !last.is_superscript => last.text.push_str(text),
            _ => self.segments.push(TextSegment { text: text.into(), is_superscript: false }),
        }
    }
}

impl fmt::Display for TypesetText {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.segments.iter().try_for_each(|segment| {
            let text = &segment.text;
            let is_atomic =
                text.chars().count() == 1 || text.chars().all(|c| c.is_ascii_digit() || c == '.');
            match (segment.is_superscript, is_atomic) {
                (false, _) => formatter.write_str(text),
                (true, true) => write!(formatter, "^{text}"),
                (true, false) => write!(formatter, "^({text})"),
            }
        })
    }
}

/// Whether `character` can continue a parameter's or function's name.
fn is_name_character(character: char) -> bool {
    character.is_alphabetic() || matches!(character, '0'..='9' | '₀'..='₉' | '_')
}

/// Replaces each variable `x` in `text` by `name`. `has_exponent`: a superscript follows `text`.
fn replace_x(text: &str, name: &str, has_exponent: bool) -> String {
    let is_superscript =
        |character: char| character == '⁻' || SUPERSCRIPT_DIGITS.contains(&character);
    let is_word = name.chars().all(is_name_character);
    let is_phrase = name.chars().all(|character| is_name_character(character) || character == ' ');
    let (mut output, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('x') {
        output.push_str(before);
        rest = after;
        let stem = output.trim_end_matches(|character: char| character.is_ascii_digit());
        if stem.ends_with(is_name_character) || after.starts_with(is_name_character) {
            output.push('x');
            continue;
        }
        if output.ends_with(|c: char| c.is_ascii_digit() || c == ')' || is_superscript(c)) {
            output.push('·');
        }
        let is_base = after.starts_with(is_superscript) || (after.is_empty() && has_exponent);
        let is_bracketed = output.ends_with('(') && after.starts_with(')');
        match is_word || is_bracketed || (is_phrase && !is_base) {
            true => output.push_str(name),
            false => output.push_str(&format!("({name})")),
        }
    }
    output + rest
}

impl TypesetText {
    /// Returns the equation `y = …` or `ln y = …` with the names `x_name` and `y_name`.
    pub fn rename_variables(&self, x_name: &str, y_name: &str) -> Self {
        let mut renamed = self.clone();
        for (index, segment) in renamed.segments.iter_mut().enumerate() {
            let has_exponent = self.segments.get(index + 1).is_some_and(|next| next.is_superscript);
            let (left, right) = match segment.text.split_once("y = ").filter(|_| index == 0) {
                Some((prefix, right)) => (format!("{prefix}{y_name} = "), right),
                None => (String::new(), segment.text.as_str()),
            };
            segment.text = match x_name {
                "x" => left + right,
                _ => left + &replace_x(right, x_name, has_exponent),
            };
        }
        renamed
    }
}
