//! Estimates text width. Measuring it would need a DOM and would force a layout.

use std::borrow::Cow;

pub(crate) const BOLD_WIDTH_FACTOR: f64 = 1.08;

/// Returns a character's width in ems. The sum over a word is an upper bound in all chart fonts.
pub(crate) fn estimate_char_width(character: char) -> f64 {
    match character {
        // Combining accents, joiners and variation selectors.
        '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' => 0.0,
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '’' | '|' | '!' | '·' => {
            0.3
        }
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '/' | '-' => 0.38,
        'm' | 'w' | 'æ' | 'œ' | 'ж' | 'м' | 'ф' | 'ш' | 'щ' | 'ы' | 'ю' | 'M' | '%' => 0.9,
        'W' | '@' | '…' | '—' | 'Æ' | 'Œ' | 'Ж' | 'Ш' | 'Щ' | 'Ы' | 'Ю' => 1.0,
        // Emoji.
        '\u{2600}'..='\u{27bf}' | '\u{1f000}'..='\u{1faff}' => 1.3,
        // Chinese, Japanese and Korean, with their full-width forms.
        '\u{1100}'..='\u{11ff}' | '\u{2e80}'.. => 1.0,
        // The scripts of South and South-East Asia.
        '\u{900}'..='\u{10ff}' => 0.75,
        _ if character.is_uppercase() || character == '&' => 0.74,
        _ => 0.57,
    }
}

fn estimate_width(text: &str) -> f64 {
    text.chars().map(estimate_char_width).sum()
}

/// Truncates `text` with an ellipsis if it is wider than `max_ems`.
pub(crate) fn truncate_to_width(text: &str, max_ems: f64) -> Cow<'_, str> {
    // The tolerance covers rounding error when `max_ems` was computed from this text.
    if estimate_width(text) <= max_ems + 1e-9 {
        return text.into();
    }
    // Names such as "Customer 1042" differ only in the number at their end.
    let number = &text[text.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    let number = if estimate_width(number) + 2.0 <= max_ems { number } else { "" };
    let mut remaining = max_ems - estimate_char_width('…') - estimate_width(number);
    let fits = |&character: &char| {
        remaining -= estimate_char_width(character);
        remaining >= 0.0
    };
    let start: String = text.chars().take_while(fits).collect();
    format!("{start}…{number}").into()
}
