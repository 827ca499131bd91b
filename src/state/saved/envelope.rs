//! The version prefix and checksum suffix of all saved data.

/// The format version that is written. Adding an optional field does not change it.
pub const VERSION: u8 = 2;

/// A version that can be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FormatVersion {
    V1,
    V2,
}

impl FormatVersion {
    pub(crate) fn from_number(number: Option<u64>) -> Result<Self, LoadError> {
        match number {
            Some(1) => Ok(Self::V1),
            Some(2) => Ok(Self::V2),
            Some(3..) => Err(LoadError::UnsupportedVersion),
            Some(0) | None => Err(LoadError::Corrupt),
        }
    }

    /// Returns the version in the first byte, and the remaining bytes.
    pub(crate) fn split_prefix(bytes: &[u8]) -> Result<(Self, &[u8]), LoadError> {
        let (&number, rest) = bytes.split_first().ok_or(LoadError::Corrupt)?;
        Ok((Self::from_number(Some(number.into()))?, rest))
    }
}

/// The reason why a saved document cannot be loaded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LoadError {
    /// The checksum is wrong.
    Corrupt,
    /// The checksum matches, but the contents fail decoding or validation.
    Invalid,
    /// It has a later version, or names a preset or model that this release lacks.
    UnsupportedVersion,
    Oversized,
    /// The URL refers to a record that is not in this browser's storage.
    NotFound,
    /// The browser's storage failed. A retry may succeed.
    StorageUnavailable,
}

impl LoadError {
    /// Returns the user-facing message. `source_name` names what was being opened, such as "link".
    pub(crate) fn format_message(self, source_name: &str) -> String {
        let cause = match self {
            Self::Corrupt => "is cut off or damaged. Ask for it again, and copy all of it.",
            Self::Invalid => "holds data or settings that are not valid, so it was not opened.",
            Self::UnsupportedVersion => {
                "was made by a newer version of MSE Lab. Reload to update, \
                or open it on the site that it came from."
            }
            Self::Oversized => {
                "is too long to be one of MSE Lab’s. Big data is shared as a .mselab file."
            }
            Self::NotFound => {
                "is not in this browser’s storage. Data too big for a link stays where it \
                was opened: open its file again, or ask for a .mselab file."
            }
            Self::StorageUnavailable => {
                "could not be read, because the browser’s storage did not answer. Try again."
            }
        };
        format!("This {source_name} {cause}")
    }
}

/// Adler-32, because CRC-32's tables would add 16 KB to the page.
pub(super) fn compute_checksum(bytes: &[u8]) -> u32 {
    adler2::adler32_slice(bytes)
}

/// Yields `parts`, followed by their little-endian checksum.
pub(super) fn append_checksum(
    mut parts: impl Iterator<Item = Vec<u8>>,
) -> impl Iterator<Item = Vec<u8>> {
    let mut checksum = Some(adler2::Adler32::new());
    std::iter::from_fn(move || match parts.next() {
        Some(part) => {
            checksum.as_mut()?.write_slice(&part);
            Some(part)
        }
        None => Some(checksum.take()?.checksum().to_le_bytes().into()),
    })
}

pub(super) fn verify_checksum(bytes: &[u8]) -> Result<&[u8], LoadError> {
    match bytes.split_last_chunk() {
        Some((body, &expected)) if compute_checksum(body) == u32::from_le_bytes(expected) => {
            Ok(body)
        }
        _ => Err(LoadError::Corrupt),
    }
}
