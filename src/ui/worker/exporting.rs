//! The worker's export jobs. Each returns `None` if the browser cannot allocate the file.

use std::io;

use web_sys::Blob;

use super::blob_writer::BlobWriter;
use crate::plot::export::{build_export_layout, render_svg};
use crate::state::document::Document;
use crate::state::export::{SheetCell, SheetFormat, export_calculations, write_cells};
use crate::state::fit::FitAnalysis;
use crate::state::saved::DocumentSnapshot;
use crate::state::session::Memo;
use crate::ui::download::create_blob;

pub fn export_svg(snapshot: DocumentSnapshot) -> Option<Blob> {
    let (document, memo) = restore_and_analyse(snapshot);
    if let Some(analysis) = FitAnalysis::compute_blocking(&document, &memo.fit) {
        analysis.compute_drawn_replicates();
    }
    create_blob("image/svg+xml", render_svg(&build_export_layout(&document, &memo)).as_bytes())
}

pub fn export_arithmetic(
    snapshot: DocumentSnapshot,
    format: SheetFormat,
    progress: &mut dyn FnMut(f32),
) -> Option<Blob> {
    let (document, memo) = restore_and_analyse(snapshot);
    write_blob(format, |file| export_calculations(&document, &memo, format, file, progress))
}

pub fn export_cells(rows: &[Vec<SheetCell>], format: SheetFormat) -> Option<Blob> {
    write_blob(format, |file| write_cells(rows, format, file))
}

fn write_blob(
    format: SheetFormat,
    write: impl FnOnce(&mut BlobWriter) -> io::Result<()>,
) -> Option<Blob> {
    let mut file = BlobWriter::default();
    write(&mut file).ok()?;
    file.into_blob(format.media_type())
}

/// Restores the document from `snapshot`, and runs all of its requested fits into the memo.
fn restore_and_analyse(snapshot: DocumentSnapshot) -> (Document, Memo) {
    let document = snapshot.into_document();
    let (document, memo) = (document.expect("the page sends its own document"), Memo::default());
    FitAnalysis::compute_blocking(&document, &memo.fit);
    (document, memo)
}
