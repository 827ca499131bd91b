//! Identifies and opens the workbook in a zip archive or an OLE compound file.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use crate::core::data::MAX_FILE_BYTES;
use crate::import::error::ReadError;
use crate::import::limits;

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const OFFICE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";

pub type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub enum Container<'a> {
    Xlsx(Archive<'a>),
    Ods(Archive<'a>),
    /// The records of the workbook.
    Xls(Vec<u8>),
}

pub fn is_container(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_SIGNATURE) || bytes.starts_with(OFFICE_SIGNATURE)
}

/// Returns a generic message, since the library's error text would not help the user.
pub(crate) fn format_corrupt_error(_cause: impl Sized) -> ReadError {
    ReadError::CorruptWorkbook
}

pub(crate) fn open_container(bytes: &[u8]) -> Result<Container<'_>, ReadError> {
    if bytes.starts_with(OFFICE_SIGNATURE) {
        return open_office_file(bytes);
    }
    // The central directory is at the end of a zip archive, so failure suggests truncation.
    let mut archive =
        ZipArchive::new(Cursor::new(bytes)).map_err(|_| ReadError::TruncatedWorkbook)?;
    let declared_size = archive.decompressed_size().unwrap_or(0);
    limits::check_decompressed_size(usize::try_from(declared_size).unwrap_or(usize::MAX))?;
    let media_type = read_entry(&mut archive, "mimetype")?.unwrap_or_default();
    let has = |name| archive.index_for_name(name).is_some();
    let is_open_document = |kind: &str| media_type.ends_with(kind.as_bytes());
    let file_type = if has("xl/workbook.xml") {
        return Ok(Container::Xlsx(archive));
    } else if has("word/document.xml") {
        "a Word file"
    } else if has("ppt/presentation.xml") || is_open_document(".presentation") {
        "a presentation"
    } else if is_open_document(".text") {
        "a text document"
    } else if has("content.xml") {
        return Ok(Container::Ods(archive));
    } else if has("xl/workbook.bin") {
        "a binary Excel workbook (xlsb)"
    } else if has("Index/Document.iwa") {
        "a file of Apple’s Numbers, Pages or Keynote"
    } else {
        return Err(ReadError::ZipArchive);
    };
    Err(ReadError::UnsupportedFormat(file_type))
}

/// Reads the entry `name`, if present. Checks the actual size, as the declared size can be false.
pub(crate) fn read_entry(archive: &mut Archive, name: &str) -> Result<Option<Vec<u8>>, ReadError> {
    let Some(index) = archive.index_for_name(name) else {
        return Ok(None);
    };
    let entry = archive.by_index(index).map_err(format_corrupt_error)?;
    let mut bytes = Vec::with_capacity(entry.size().min(MAX_FILE_BYTES as u64) as usize);
    let mut limited = entry.take(MAX_FILE_BYTES as u64 + 1);
    limited.read_to_end(&mut bytes).map_err(format_corrupt_error)?;
    limits::check_decompressed_size(bytes.len())?;
    Ok(Some(bytes))
}

fn open_office_file(bytes: &[u8]) -> Result<Container<'static>, ReadError> {
    const SECTOR_BYTES: usize = 512;
    let to_error = |cause| match bytes.len().is_multiple_of(SECTOR_BYTES) {
        true => format_corrupt_error(cause),
        false => ReadError::TruncatedWorkbook,
    };
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(to_error)?;
    let Some(name) = ["Workbook", "Book"].into_iter().find(|name| file.is_stream(name)) else {
        return Err(match () {
            () if file.exists("EncryptedPackage") => ReadError::PasswordProtected,
            () if file.exists("WordDocument") => ReadError::UnsupportedFormat("a Word file"),
            () if file.exists("PowerPoint Document") => {
                ReadError::UnsupportedFormat("a presentation")
            }
            () => ReadError::UnsupportedFormat("an Office file that is not a workbook"),
        });
    };
    let mut records = Vec::new();
    let stream = file.open_stream(name).map_err(to_error)?;
    stream.take(bytes.len() as u64).read_to_end(&mut records).map_err(to_error)?;
    Ok(Container::Xls(records))
}
