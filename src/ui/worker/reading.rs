//! The worker's jobs that read a file or make a table.

use js_sys::{Intl, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{Blob, FileReaderSync, WorkerGlobalScope};

use super::messages::JobResult;
use crate::core::data::Table;
use crate::import::join::{JoinTarget, join_predictions};
use crate::import::{
    ImportError, ImportOutcome, ImportOverrides, get_size_error, import_table, read_text,
    transpose_table,
};
use crate::state::saved::{DocumentSnapshot, decode_file, is_document_file};

const WARM_UP_ROW_COUNT: usize = 10_000;
const UNREADABLE_MESSAGE: &str =
    "It is a folder, or it has been changed or moved. Choose the file again.";

/// Parses synthetic rows while the file picker is open. Browsers optimise wasm only after it has
/// run for a while, and never during a call, so the real import then runs optimised code.
pub fn warm_up_jit() {
    let rows = "12.345,-6789.01\n".repeat(WARM_UP_ROW_COUNT);
    for _ in 0..2 {
        std::hint::black_box(import_table(
            rows.as_bytes(),
            &ImportOverrides::default(),
            &mut |_| (),
        ));
    }
}

pub fn open_file(
    file: Option<Blob>,
    overrides: &ImportOverrides,
    progress: &mut dyn FnMut(f32),
) -> JobResult {
    match read_bytes(file) {
        Err(reason) => to_error_result(reason),
        Ok(bytes) if is_document_file(&bytes) => decode_file(&bytes)
            .map_or_else(to_error_result, |document| {
                JobResult::Document(DocumentSnapshot::from_document(&document))
            }),
        Ok(bytes) => JobResult::Read(import_table(&bytes, &add_region(overrides), progress).into()),
    }
}

pub fn run_join(
    target: &JoinTarget,
    (name, file): (&str, Option<Blob>),
    overrides: &ImportOverrides,
    progress: &mut dyn FnMut(f32),
) -> JobResult {
    let bytes = read_bytes(file).map_err(ImportError::Rejected);
    let joined = bytes.and_then(|bytes| {
        join_predictions(target, (name, &bytes), &add_region(overrides), progress)
    });
    JobResult::Joined(joined.into())
}

pub fn read_text_file(file: Option<Blob>) -> JobResult {
    JobResult::Text(read_bytes(file).and_then(|bytes| {
        read_text(&bytes, get_region().as_deref()).map_err(|error| error.to_string())
    }))
}

pub fn run_transpose(table: &Table) -> JobResult {
    JobResult::Read(Box::new(ImportOutcome {
        result: transpose_table(table).map_err(ImportError::from),
        report: None,
    }))
}

/// Returns the region of the browser's locale, or the most likely one for its language.
fn get_region() -> Option<String> {
    let language = js_sys::global().unchecked_into::<WorkerGlobalScope>().navigator().language()?;
    Intl::Locale::new(&language).ok()?.maximize().region().map(String::from)
}

fn add_region(overrides: &ImportOverrides) -> ImportOverrides {
    ImportOverrides { region: get_region(), ..overrides.clone() }
}

fn to_error_result(reason: String) -> JobResult {
    JobResult::Read(ImportOutcome::from_error(reason).into())
}

/// Returns the bytes of `file`. A file over the size limit is rejected without being read.
fn read_bytes(file: Option<Blob>) -> Result<Vec<u8>, String> {
    let file = file.ok_or(UNREADABLE_MESSAGE)?;
    if let Some(reason) = get_size_error(file.size() as usize) {
        return Err(reason.to_string());
    }
    let buffer = FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&file));
    Ok(Uint8Array::new(&buffer.map_err(|_| UNREADABLE_MESSAGE)?.into()).to_vec())
}
