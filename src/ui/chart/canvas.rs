//! Draws one layer onto one canvas.

use plotters::style::{ShapeStyle, TextStyle};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

use crate::plot::density::Image;
use crate::plot::layer::Draw;
use crate::plot::painter::{Coordinates, DynBackend, Painter, RenderContext, UNITS_PER_PIXEL};

/// plotters-canvas sets the colour for every shape, which for hundreds of error bars costs more
/// than drawing them. This wrapper sets it once per run of filled rectangles.
struct CanvasSurface {
    backend: CanvasBackend,
    context: CanvasRenderingContext2d,
    last_rect_style: Option<ShapeStyle>,
}

impl CanvasSurface {
    fn invalidate_style(&mut self) -> &mut dyn DynBackend {
        self.last_rect_style = None;
        &mut self.backend
    }
}

impl DynBackend for CanvasSurface {
    fn paint_rect(&mut self, from: Coordinates, to: Coordinates, style: ShapeStyle) {
        if style.filled && self.last_rect_style == Some(style) {
            let [x, y, width, height] =
                [from.0, from.1, to.0 - from.0, to.1 - from.1].map(f64::from);
            self.context.fill_rect(x, y, width, height);
        } else {
            self.invalidate_style().paint_rect(from, to, style);
            // The backend skips a transparent shape without setting its colour.
            self.last_rect_style = (style.color.3 > 0.0).then_some(style);
        }
    }

    fn paint_path(&mut self, path: &[Coordinates], style: ShapeStyle, dash: Option<(u32, u32)>) {
        self.invalidate_style().paint_path(path, style, dash);
    }

    fn paint_circle(&mut self, centre: Coordinates, radius: u32, style: ShapeStyle) {
        self.invalidate_style().paint_circle(centre, radius, style);
    }

    fn paint_text(&mut self, text: &str, position: Coordinates, style: &TextStyle) {
        self.invalidate_style().paint_text(text, position, style);
    }
}

/// Sizes `canvas` in device pixels, clears it and draws `layer` over its density `image`.
/// `None` if a canvas call fails.
pub fn paint_layer(
    canvas: &HtmlCanvasElement,
    layer: &dyn Draw,
    image: Option<Image>,
    render_context: RenderContext,
) -> Option<()> {
    let to_device_pixels = |length: f64| (length * render_context.pixel_ratio).round().max(1.0);
    let (width, height) = (
        to_device_pixels(render_context.area.width()),
        to_device_pixels(render_context.area.height()),
    );
    if (canvas.width(), canvas.height()) != (width as u32, height as u32) {
        canvas.set_width(width as u32);
        canvas.set_height(height as u32);
    }
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.reset_transform().ok()?;
    context.clear_rect(0.0, 0.0, width, height);
    if let Some(image) = image {
        let bytes = Clamped(image.rgba().as_flattened());
        let data = ImageData::new_with_u8_clamped_array(bytes, image.width as u32).ok()?;
        context.put_image_data(&data, image.left as f64, image.top as f64).ok()?;
    }
    let scale = render_context.pixel_ratio / UNITS_PER_PIXEL;
    context.scale(scale, scale).ok()?;
    context.set_line_join("round");
    let mut surface = CanvasSurface {
        backend: CanvasBackend::with_canvas_object(canvas.clone())?,
        context,
        last_rect_style: None,
    };
    layer.draw(&mut Painter::new(&mut surface, render_context, 1.0));
    Some(())
}
