//! Prefixes and suffixes of numbers: units, currencies and footnote flags.

use super::is_listed;

const CURRENCY_CODES: &str = "USD EUR GBP CHF JPY CAD AUD INR CNY SEK NOK DKK PLN kr Rs Fr zł Kč";
const PREFIXES: [&str; 12] = ["", "k", "c", "m", "d", "h", "M", "G", "u", "n", "p", "T"];
const METRIC_UNITS: &str =
    "m g s L l mol M N J W Wh V A Hz Pa bar K C F T H S B eV cal ohm rad Ah Bq Gy Sv lx";
const OTHER_UNITS: &str = "in ft yd mi lb lbs oz t ha sec min h hr hrs d yr yrs atm psi mmHg deg \
    degC degF ppm ppb mph kph rpm bpm second minute hour day week month year gram metre meter \
    litre liter mile inch inches feet pound dollar euro degree percent count point unit";
const MULTIPLIERS: &str = "k mn bn mio mrd thousand million billion trillion";
const FOOTNOTE_MARKERS: [char; 5] = ['*', '†', '‡', '§', '#'];

pub(crate) fn is_currency_symbol(character: char) -> bool {
    matches!(character, '$' | '¢'..='¥' | '฿' | '₠'..='\u{20cf}' | '￥' | '円' | '元')
}

/// Whether `text` is a currency symbol or code, such as `$`, `R$` or `EUR`.
pub(crate) fn is_currency(text: &str) -> bool {
    match text.strip_suffix(is_currency_symbol) {
        Some(country) => country.len() <= 2 && country.bytes().all(|b| b.is_ascii_uppercase()),
        None => is_listed(text.trim_end_matches('.'), CURRENCY_CODES),
    }
}

/// Whether `text` is a recognised unit, such as `kg`, `°C`, `m/s2` or `mol dm-3`.
pub(crate) fn is_known_unit(text: &str) -> bool {
    let is_metric = |part: &str| {
        let mut bases = PREFIXES.iter().filter_map(|&prefix| part.strip_prefix(prefix));
        bases.any(|base| METRIC_UNITS.split(' ').any(|unit| unit == base))
    };
    let is_simple = |part: &str| {
        let base =
            part.trim_end_matches(|character: char| character.is_ascii_digit() || character == '-');
        let singular = base.strip_suffix('s').filter(|word| word.len() > 2);
        is_currency(part)
            || (part.len() <= 10 && part.contains(|character| "%‰°µμ²³¹^Ω℃℉Å".contains(character)))
            || (part.len() <= base.len() + 2 && is_metric(base))
            || is_listed(singular.unwrap_or(base), OTHER_UNITS)
            || is_listed(base, OTHER_UNITS)
    };
    let parts = text.strip_prefix("1/").unwrap_or(text);
    let mut parts = parts.split(['/', '·', '*', ' ']);
    !text.is_empty() && parts.all(|part| part == "per" || is_simple(part))
}

/// Whether `suffix` scales the number, as `k` does in `7k`.
fn is_multiplier(suffix: &str) -> bool {
    is_listed(suffix.trim_end_matches('.'), MULTIPLIERS)
}

/// Whether `suffix` may be a footnote reference, as in `520 b`, `12 (p)`, `45[1]` or `7²`.
pub(crate) fn is_footnote_flag(suffix: &str) -> bool {
    let is_bracketed = suffix.starts_with(['(', '[']) && suffix.ends_with([')', ']']);
    let is_short = suffix.chars().count() <= 3
        && suffix.chars().all(|character| character.is_alphabetic() || "¹²³⁴".contains(character));
    (is_short || (is_bracketed && suffix.len() <= 8)) && !is_multiplier(suffix)
}

pub(super) fn strip_footnote_marker(text: &str) -> &str {
    text.trim_end_matches(FOOTNOTE_MARKERS).trim_end()
}

/// Accepts most single non-ASCII characters, since a misdetected encoding turns `£` into `Ł`.
pub(super) fn is_valid_prefix(prefix: &str) -> bool {
    let mut characters = prefix.chars();
    let is_non_ascii = characters.next().is_some_and(|character| {
        !character.is_ascii()
            && !"±×≈≤≥№".contains(character)
            && !('\u{2e80}'..'\u{ff61}').contains(&character)
    });
    prefix == "%" || is_currency(prefix) || (is_non_ascii && characters.next().is_none())
}

/// Accepts the suffixes of `5 apples` and `26.7C`. Rejects `3rd`, `65+`, `5-year` and `2.5½`.
pub(super) fn is_valid_suffix(suffix: &str, is_spaced: bool) -> bool {
    if suffix
        .starts_with(|character: char| character.is_ascii_digit() || "^/-–¼½¾".contains(character))
        || suffix.contains('±')
        || (!is_spaced && is_listed(suffix, "st nd rd th e"))
    {
        return false;
    }
    let max_length = if is_spaced { 12 } else { 3 };
    let is_word = suffix.chars().count() <= max_length
        && suffix.chars().all(|character| character.is_alphabetic() || !character.is_ascii());
    is_word || is_footnote_flag(suffix) || is_known_unit(suffix)
}
