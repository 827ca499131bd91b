//! Bits as text that can be typed by hand: Crockford's base 32 in groups of five, with a checksum.

use crc::{CRC_15_CAN, Crc, NoTable};

use crate::state::document::{is_code_separator, normalise_code_character};

pub(crate) const PREFIX: &str = "MSE";
/// Omits I, L and O, which are decoded as 1, 1 and 0.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const SYMBOL_BITS: u32 = 5;
const GROUP_SYMBOLS: usize = 5;
const CHECKSUM_BITS: u32 = 15;
const CHECKSUM_SYMBOLS: usize = (CHECKSUM_BITS / SYMBOL_BITS) as usize;
/// Three groups, so that the parser can recognise every code by one pattern.
const MIN_SYMBOLS: usize = 15;

/// The layout of a code's bits. The checksum identifies it, so it takes no bit of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CodeVersion {
    /// Has no `Stamp`.
    V1,
    V2,
}

impl CodeVersion {
    /// XORed with the checksum. No single wrong symbol among 500 turns one version into the other.
    fn checksum_mask(self) -> u64 {
        match self {
            Self::V1 => 0,
            Self::V2 => 0x5a53,
        }
    }
}

/// A FIFO queue of bits. Values are stored most significant bit first.
#[derive(Default)]
pub struct BitQueue(std::collections::VecDeque<bool>);

/// CRC-15 detects any burst error of up to 15 bits, and therefore any single wrong symbol.
fn compute_checksum(symbols: &[u8]) -> u64 {
    let crc = Crc::<u16, NoTable>::new(&CRC_15_CAN);
    crc.checksum(&[PREFIX.as_bytes(), symbols].concat()).into()
}

fn decode_symbol(character: char) -> Option<u8> {
    let character = normalise_code_character(character);
    let index = ALPHABET.iter().position(|&byte| char::from(byte) == character);
    index.map(|index| index as u8)
}

impl BitQueue {
    pub(crate) fn push(&mut self, value: u64, width: u32) {
        self.0.extend((0..width).rev().map(|bit| value >> bit & 1 == 1));
    }

    pub(crate) fn take(&mut self, width: u32) -> Option<u64> {
        (0..width).try_fold(0, |value, _| Some(value << 1 | u64::from(self.0.pop_front()?)))
    }

    /// Whether only zero padding remains.
    pub(crate) fn is_exhausted(&self) -> bool {
        !self.0.contains(&true)
    }

    fn into_symbols(mut self) -> Vec<u8> {
        self.push(0, SYMBOL_BITS - 1);
        std::iter::from_fn(|| Some(self.take(SYMBOL_BITS)? as u8)).collect()
    }

    fn from_symbols(symbols: &[u8]) -> Self {
        let mut bits = Self::default();
        for &symbol in symbols {
            bits.push(symbol.into(), SYMBOL_BITS);
        }
        bits
    }

    pub(crate) fn into_text(self, version: CodeVersion) -> String {
        let mut symbols = self.into_symbols();
        let length = (symbols.len() + CHECKSUM_SYMBOLS).next_multiple_of(GROUP_SYMBOLS);
        symbols.resize(length.max(MIN_SYMBOLS) - CHECKSUM_SYMBOLS, 0);
        let mut sum = Self::default();
        sum.push(compute_checksum(&symbols) ^ version.checksum_mask(), CHECKSUM_BITS);
        symbols.extend(sum.into_symbols());
        let mut text = String::from(PREFIX);
        for group in symbols.chunks(GROUP_SYMBOLS) {
            text.push('-');
            text.extend(group.iter().map(|&symbol| char::from(ALPHABET[symbol as usize])));
        }
        text
    }

    /// Returns `None` unless the checksum is valid. Ignores case, spaces and dashes.
    pub(crate) fn from_text(text: &str) -> Option<(Self, CodeVersion)> {
        let text = text.to_ascii_uppercase();
        let characters = text.strip_prefix(PREFIX)?.chars();
        let characters = characters.filter(|&character| !is_code_separator(character));
        let symbols: Vec<u8> = characters.map(decode_symbol).collect::<Option<_>>()?;
        if symbols.len() < MIN_SYMBOLS || !symbols.len().is_multiple_of(GROUP_SYMBOLS) {
            return None;
        }
        let (payload, sum) = symbols.split_at(symbols.len() - CHECKSUM_SYMBOLS);
        let mask = Self::from_symbols(sum).take(CHECKSUM_BITS)? ^ compute_checksum(payload);
        let mut versions = [CodeVersion::V1, CodeVersion::V2].into_iter();
        let version = versions.find(|version| version.checksum_mask() == mask)?;
        Some((Self::from_symbols(payload), version))
    }
}

pub(crate) fn is_valid_code(text: &str) -> bool {
    BitQueue::from_text(text).is_some()
}

/// Returns the valid code that `text` becomes without its line breaks and with the right prefix.
pub(crate) fn repair_code(text: &str) -> Option<String> {
    let symbols: String = text.chars().filter(char::is_ascii_alphanumeric).collect();
    let first_word_length = text.chars().take_while(char::is_ascii_alphanumeric).count();
    [symbols.len() % GROUP_SYMBOLS, first_word_length].into_iter().find_map(|prefix_length| {
        let (bits, version) = BitQueue::from_text(&[PREFIX, &symbols[prefix_length..]].concat())?;
        Some(bits.into_text(version))
    })
}
