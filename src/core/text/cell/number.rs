//! Number parsing: digit grouping, sign variants, exponents, units and footnote flags.

use super::{Ambiguity, Multiplier, Value, ValueType, unit};

const MINUS_SIGNS: [char; 5] = ['-', '−', '–', '‐', '－'];
const GROUP_SEPARATORS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
const SUPERSCRIPT_DIGITS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// Every integer of this many digits fits in a `u64`.
const MAX_LITERAL_DIGITS: usize = 19;
const POWERS_OF_TEN: [f64; MAX_LITERAL_DIGITS] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18,
];

/// A canonical decimal literal such as `-12.50`. These fields determine its text exactly.
#[derive(Clone, Copy)]
pub struct DecimalLiteral {
    pub value: Value,
    pub decimal_places: u8,
    pub has_comma: bool,
    /// Length of the literal in bytes.
    pub length: usize,
}

/// Fast path: parses the decimal literal at the start of `bytes`, if there is one.
#[inline(always)]
pub fn parse_decimal_literal(bytes: &[u8], allows_comma: bool) -> Option<DecimalLiteral> {
    let start = usize::from(bytes.first() == Some(&b'-'));
    let mut digits: u64 = 0;
    let mut take_digits = |mut index: usize| {
        while let Some(digit @ 0..=9) = bytes.get(index).map(|byte| byte.wrapping_sub(b'0')) {
            digits = digits.wrapping_mul(10).wrapping_add(u64::from(digit));
            index += 1;
        }
        index
    };
    let separator_index = take_digits(start);
    let has_comma = allows_comma && bytes.get(separator_index) == Some(&b',');
    let (length, decimal_places) = if has_comma || bytes.get(separator_index) == Some(&b'.') {
        let end = take_digits(separator_index + 1);
        (end, Some(end - separator_index - 1).filter(|&decimal_places| decimal_places > 0)?)
    } else {
        (separator_index, 0)
    };
    let integer_digits = separator_index - start;
    let starts_with_zero = *bytes.get(start)? == b'0';
    if integer_digits == 0
        || integer_digits + decimal_places > MAX_LITERAL_DIGITS
        || (starts_with_zero && integer_digits > 1)
    {
        return None;
    }
    let could_be_grouped = decimal_places == 3 && integer_digits <= 3 && !starts_with_zero;
    // Both operands of the division are exact, so the quotient is correctly rounded.
    let magnitude = match digits >> f64::MANTISSA_DIGITS {
        0 if could_be_grouped && has_comma => digits as i64 as f64,
        0 => digits as i64 as f64 / POWERS_OF_TEN[decimal_places],
        _ => str::from_utf8(&bytes[start..length]).ok()?.parse().ok()?,
    };
    let value = Value {
        value_type: ValueType::Number,
        utc_offset_minutes: 0,
        ambiguity: match decimal_places {
            0 => Ambiguity::Unambiguous,
            _ if could_be_grouped => Ambiguity::Ambiguous,
            _ if has_comma => Ambiguity::SecondOnly,
            _ => Ambiguity::FirstOnly,
        },
        amount: if start == 1 { -magnitude } else { magnitude },
    };
    Some(DecimalLiteral { value, decimal_places: decimal_places as u8, has_comma, length })
}

/// Fast path for scientific notation such as `1.5e-3`.
pub(crate) fn parse_scientific(text: &str) -> Option<Value> {
    let mantissa = parse_decimal_literal(text.as_bytes(), false)?;
    let has_exponent = matches!(text.as_bytes().get(mantissa.length), Some(b'e' | b'E'));
    Some(Value {
        ambiguity: if mantissa.decimal_places > 0 {
            Ambiguity::FirstOnly
        } else {
            Ambiguity::Unambiguous
        },
        amount: has_exponent.then(|| text.parse().ok())??,
        ..mantissa.value
    })
}

/// Parses `$ -`, the accounting format for zero. Returns the currency.
pub(crate) fn parse_accounting_zero(text: &str) -> Option<&str> {
    let currency = text.strip_suffix('-').or(text.strip_prefix('-'))?.trim();
    unit::is_currency(currency).then_some(currency)
}

/// Parses a number with an optional prefix or suffix. Returns the value and its unit or flag.
pub(crate) fn parse_with_affixes(text: &str) -> Option<(Value, &str)> {
    let is_digit = |character: char| to_ascii_digit(character).is_some();
    let first_digit = text.find(is_digit)?;
    // The point in `.5` is a decimal separator; the point in `Rs.5` is part of the prefix.
    let before = &text[..first_digit];
    let before = before
        .strip_suffix(['.', ','])
        .filter(|rest| !rest.ends_with(char::is_alphabetic))
        .unwrap_or(before);
    let (body, rest) = split_digits(&text[before.len()..]);
    let (exponent, after) = split_exponent(rest).unwrap_or((0, rest));
    // Accept a trailing separator: `5.` is 5, and `12,-` is 12.00.
    let without_cents = after
        .strip_prefix(['.', ','])
        .map(|cents| cents.trim_start_matches(MINUS_SIGNS))
        .filter(|rest| {
            rest.is_empty() || rest.starts_with(|character| !char::is_alphanumeric(character))
        });
    let (sign, unit, scale) = parse_sign_and_unit(before, without_cents.unwrap_or(after))?;
    let parse_body = |decimal_mark, group_mark| {
        let is_other_mark = without_cents.is_some() && after.starts_with(group_mark);
        let is_invalid = is_other_mark && body.contains(['.', ',']);
        let digits = parse_grouped_digits(body, decimal_mark, group_mark, exponent + scale)
            .filter(|_| !is_invalid);
        digits.map(|magnitude| sign * magnitude)
    };
    let with_point = parse_body('.', ',');
    // The comma in `$1,234` is a group separator. A mantissa never has group separators.
    let is_english = matches!(unit, "$" | "£") && before.contains(unit) && body.contains(',');
    let (with_point, with_comma) = match (with_point, parse_body(',', '.')) {
        (Some(_), Some(with_comma)) if exponent != 0 && body.contains(',') => {
            (None, Some(with_comma))
        }
        (Some(_), Some(with_comma))
            if scale != 0 && ["Mio", "Mrd"].iter().any(|word| after.contains(word)) =>
        {
            (None, Some(with_comma))
        }
        (Some(point), comma) if scale != 0 && comma != Some(point) => (with_point, None),
        (Some(_), _) if is_english || (exponent != 0 && body.contains('.')) => (with_point, None),
        both => both,
    };
    Some((Value::from_interpretations(ValueType::Number, with_point, with_comma)?, unit))
}

/// Splits `text` after the last digit of a run of digits and single separators.
fn split_digits(text: &str) -> (&str, &str) {
    let (mut end, mut follows_mark) = (0, false);
    for (index, character) in text.char_indices() {
        if to_ascii_digit(character).is_some() {
            (end, follows_mark) = (index + character.len_utf8(), false);
        } else if !follows_mark
            && (matches!(character, '.' | ',' | '．') || is_group_separator(character))
        {
            follows_mark = true;
        } else {
            break;
        }
    }
    text.split_at(end)
}

/// Includes Cyrillic `а`: a no-break space decodes to it if the encoding is misdetected.
fn is_group_separator(character: char) -> bool {
    GROUP_SEPARATORS.contains(&character) || character == '\u{430}'
}

/// Parses `e-3`, Fortran's `D+02`, `×10^14` or `× 10⁻³`. Returns the exponent and remainder.
fn split_exponent(text: &str) -> Option<(i32, &str)> {
    let times_ten = || {
        let rest = text.trim_start().strip_prefix(['×', 'x', '*', '·'])?;
        let exponent = rest.trim_start().strip_prefix("10")?;
        let is_superscript = exponent
            .starts_with(|character| character == '⁻' || SUPERSCRIPT_DIGITS.contains(character));
        exponent.strip_prefix('^').or(is_superscript.then_some(exponent))
    };
    let fortran = || {
        let rest = text.strip_prefix(['D', 'd'])?;
        rest.starts_with(['+', '-']).then_some(rest)
    };
    let signed = text.strip_prefix(['e', 'E']).or_else(fortran).or_else(times_ten)?;
    let negated =
        signed.strip_prefix(|character| character == '⁻' || MINUS_SIGNS.contains(&character));
    let unsigned = negated.or(signed.strip_prefix('+')).unwrap_or(signed);
    let digit = |character: char| {
        let superscript =
            || SUPERSCRIPT_DIGITS.chars().position(|superscript| superscript == character);
        character.to_digit(10).or_else(|| Some(superscript()? as u32))
    };
    let rest = unsigned.trim_start_matches(|character| digit(character).is_some());
    let digits = unsigned.chars().map_while(digit);
    let exponent = digits.fold(0, |exponent, digit| (exponent * 10 + digit as i32).min(9999));
    (rest.len() < unsigned.len())
        .then_some((if negated.is_some() { -exponent } else { exponent }, rest))
}

/// Parses the text `before` and `after` the digits. Returns the sign (±1), the unit, and the
/// decimal exponent of a multiplier that follows an amount of money.
fn parse_sign_and_unit<'a>(before: &'a str, after: &'a str) -> Option<(f64, &'a str, i32)> {
    let is_bracketed = before.contains('(');
    let is_minus = |character: char| MINUS_SIGNS.contains(&character);
    let is_sign_or_padding = |character: char| {
        is_minus(character) || character.is_whitespace() || "+(".contains(character)
    };
    let after = unit::strip_footnote_marker(after);
    let after = match is_bracketed {
        true => after.strip_suffix(')').or(after.strip_prefix(')'))?,
        false => after,
    };
    let negated = after
        .strip_suffix(is_minus)
        .or(after.strip_prefix(is_minus).filter(|rest| rest.starts_with(' ')));
    let after = negated.unwrap_or(after);
    let minus_count = before.matches(is_minus).count() + usize::from(negated.is_some());
    if minus_count + before.matches('+').count() > 1 {
        return None;
    }
    let multiplier = Multiplier::parse(after.trim());
    let mut exponent = 0;
    let unit = match (before.trim_matches(is_sign_or_padding), after.trim()) {
        ("", "") => "",
        (prefix, "") if unit::is_valid_prefix(prefix) => prefix,
        ("", suffix) if unit::is_valid_suffix(suffix, after.starts_with(char::is_whitespace)) => {
            suffix
        }
        ("", suffix) if multiplier.is_some() => suffix,
        (prefix, _)
            if let Some(multiplier) = multiplier
                && unit::is_currency(prefix) =>
        {
            exponent = multiplier.exponent;
            prefix
        }
        (prefix, flag) if unit::is_currency(prefix) && unit::is_footnote_flag(flag) => prefix,
        _ => return None,
    };
    Some((if is_bracketed || minus_count > 0 { -1.0 } else { 1.0 }, unit, exponent))
}

fn to_ascii_digit(character: char) -> Option<char> {
    match character {
        '0'..='9' => Some(character),
        '０'..='９' => char::from_digit(character as u32 - '０' as u32, 10),
        _ => None,
    }
}

/// Parses `body` with the given separators. `None` if a digit group has an invalid length.
fn parse_grouped_digits(
    body: &str,
    decimal_mark: char,
    group_mark: char,
    exponent: i32,
) -> Option<f64> {
    let mut ascii = String::with_capacity(body.len() + 6);
    let (mut group_count, mut group_length, mut is_integer_part) = (0, 0, true);
    for character in body.chars() {
        let character = if character == '．' { '.' } else { character };
        if let Some(digit) = to_ascii_digit(character) {
            group_length += usize::from(is_integer_part);
            ascii.push(digit);
        } else if character == decimal_mark {
            is_integer_part = false;
            ascii.push('.');
        } else {
            // Indian grouping has inner groups of two digits: 12,34,567.
            let min_length = if group_count == 0 { 1 } else { 2 };
            let is_group =
                is_integer_part && (character == group_mark || is_group_separator(character));
            if !is_group || ascii.starts_with('0') || !(min_length..=3).contains(&group_length) {
                return None;
            }
            (group_count, group_length) = (group_count + 1, 0);
        }
    }
    if group_count > 0 && group_length != 3 {
        return None;
    }
    if exponent != 0 {
        ascii.push('e');
        ascii.push_str(&exponent.to_string());
    }
    ascii.parse().ok()
}
