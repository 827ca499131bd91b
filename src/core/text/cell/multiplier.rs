//! Suffixes that scale a number, as in `7k`, `$1.97b` and `3,5 Mio. €`.

use super::{is_listed, unit};

/// Case-insensitive words, by decimal exponent. The first of each list is canonical.
const WORDS: [(&str, i32); 4] = [
    ("thousand thousands k tsd", 3),
    ("million millions millionen millones milioni miljoen mn mln mio mill", 6),
    ("billion billions milliard milliards milliarden miliardi miljard bn bln mrd mld md", 9),
    ("trillion trillions trn", 12),
];
/// Case-sensitive symbols that are also units or footnote flags.
const SYMBOLS: [(&str, i32); 4] = [("K", 3), ("m M mm MM", 6), ("b B G", 9), ("t T tn", 12)];

#[derive(Clone, Copy)]
pub(crate) struct Multiplier<'a> {
    pub exponent: i32,
    /// The currency or noun beside the multiplier. May be empty.
    pub unit: &'a str,
    /// False if the suffix could also be a unit or a footnote flag.
    pub is_certain: bool,
}

impl<'a> Multiplier<'a> {
    /// Parses text such as `k`, `million people`, `M€` or `$ bn`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let is_letter = |character: char| character.is_ascii_alphabetic();
        let after_word = text.trim_start_matches(is_letter);
        let (word, rest) =
            (&text[..text.len() - after_word.len()], after_word.trim_start_matches(['.', ' ']));
        let is_delimited =
            rest.is_empty() || rest.len() < after_word.len() || unit::is_currency(rest);
        let leading = Self::from_parts(word, rest).filter(|_| is_delimited);
        leading.or_else(|| {
            let (currency, word) = text.split_at(text.trim_end_matches(is_letter).len());
            Self::from_parts(word, currency.trim()).filter(|_| unit::is_currency(currency.trim()))
        })
    }

    fn from_parts(word: &str, unit: &'a str) -> Option<Self> {
        let symbol =
            SYMBOLS.iter().find(|(symbols, _)| symbols.split(' ').any(|symbol| symbol == word));
        if let Some(&(_, exponent)) = symbol {
            let is_certain = !unit.is_empty() && unit::is_currency(unit);
            return (is_certain || unit.is_empty()).then_some(Self { exponent, unit, is_certain });
        }
        // `mN` is a millinewton.
        let &(_, exponent) =
            WORDS.iter().find(|(words, _)| is_listed(word, words) && !word.ends_with('N'))?;
        let is_noun = !unit.contains(|character: char| character.is_ascii_digit());
        is_noun.then_some(Self { exponent, unit, is_certain: true })
    }

    /// Returns the English word for 10^`exponent`.
    pub(crate) fn get_name(exponent: i32) -> Option<&'static str> {
        WORDS.iter().find(|&&(_, other)| other == exponent)?.0.split(' ').next()
    }

    /// Whether `cell` ends in a multiplier. After a currency, `Cell::parse` has applied it.
    pub(crate) fn is_suffix_of(cell: &str) -> bool {
        let suffix = cell.rsplit(|character: char| character.is_ascii_digit()).next();
        suffix.is_some_and(|suffix| Multiplier::parse(suffix.trim_matches([' ', ')'])).is_some())
    }
}
