//! PNG export, drawn and encoded by the browser.

use gloo::utils::{document, window};
use js_sys::{Array, Object, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{CanvasRenderingContext2d, ClipboardItem, HtmlCanvasElement};

use crate::plot::export::{ExportLayout, build_export_layout};
use crate::plot::layer::render_image;
use crate::plot::painter::UNITS_PER_PIXEL;
use crate::ui::chart::paint_layer;
use crate::ui::download::save_blob;
use crate::ui::editor::Editor;
use crate::ui::notices::Notifier;

/// Draws `layout` on `canvas` over a white background. `None` if a canvas call fails.
pub fn paint_export(canvas: &HtmlCanvasElement, layout: &ExportLayout) -> Option<()> {
    let render_context = layout.create_context();
    paint_layer(canvas, layout, render_image(layout, &render_context), render_context)?;
    // The background is composited last, underneath: a density image would overwrite it.
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.set_global_composite_operation("destination-over").ok()?;
    context.set_fill_style_str("white");
    let corner = render_context.area.bottom_right();
    context.fill_rect(0.0, 0.0, corner.x * UNITS_PER_PIXEL, corner.y * UNITS_PER_PIXEL);
    context.set_global_composite_operation("source-over").ok()
}

/// Resolves to a `Blob`, or to null if drawing or encoding fails.
fn encode_png(layout: &ExportLayout) -> Promise {
    Promise::new(&mut |resolve, _| {
        let encode = || {
            let canvas: HtmlCanvasElement =
                document().create_element("canvas").ok()?.unchecked_into();
            paint_export(&canvas, layout)?;
            canvas.to_blob(&resolve).ok()
        };
        if encode().is_none() {
            let _ = resolve.call1(&JsValue::NULL, &JsValue::NULL);
        }
    })
}

pub fn save_png(name: String, editor: &Editor, notifier: Notifier) {
    let file = JsFuture::from(encode_png(&build_export_layout(
        &editor.document(),
        &editor.session().memo,
    )));
    spawn_local(async move {
        save_blob(&name, file.await.ok().and_then(|file| file.dyn_into().ok()), &notifier)
    });
}

/// Copies `layout` to the clipboard and resolves to whether that succeeded. Safari allows this only
/// in a click handler, so the clipboard synchronously receives a promise of the image.
pub fn copy_png(layout: &ExportLayout) -> impl Future<Output = bool> + use<> {
    let write = || {
        let (clipboard, formats) = (
            Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined())?,
            Object::new(),
        );
        Reflect::set(&formats, &"image/png".into(), &encode_png(layout)).ok()?;
        let item = ClipboardItem::new_with_record_from_str_to_blob_promise(formats.unchecked_ref())
            .ok()?;
        Some(JsFuture::from(clipboard.write(&Array::of1(&item))))
    };
    let write_result = write();
    async move {
        match write_result {
            Some(write_result) => write_result.await.is_ok(),
            None => false,
        }
    }
}
