//! Writes a file to `Blob` storage in parts, so that it is never entirely in wasm memory.

use std::io::{self, Write};

use js_sys::Array;
use web_sys::Blob;

use crate::ui::download::{concat_blobs, create_blob};

const PART_BYTES: usize = 4_000_000;

#[derive(Default)]
pub struct BlobWriter {
    parts: Array,
    buffer: Vec<u8>,
}

impl BlobWriter {
    /// Returns `None` if the browser cannot allocate the blob.
    pub fn into_blob(mut self, media_type: &str) -> Option<Blob> {
        self.flush().ok()?;
        concat_blobs(media_type, &self.parts)
    }
}

impl Write for BlobWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= PART_BYTES {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let part = create_blob("", &self.buffer).ok_or(io::ErrorKind::OutOfMemory)?;
        self.parts.push(&part);
        self.buffer.clear();
        Ok(())
    }
}
