//! Renders layers as SVG text.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use plotters::prelude::SVGBackend;

use super::ExportLayout;
use crate::plot::density::Image;
use crate::plot::layer::{Draw, render_image};
use crate::plot::painter::{Painter, RenderContext, UNITS_PER_PIXEL};

/// plotters-svg divides font sizes by this.
const FONT_DIVISOR: f64 = 1.24;

fn encode_png(image: &Image) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width as u32, image.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.rgba().as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

fn format_image_element(image: &Image, pixel_ratio: f64) -> String {
    let [x, y, width, height] = [image.left, image.top, image.width, image.height]
        .map(|length| length as f64 / pixel_ratio);
    let data =
        STANDARD.encode(encode_png(image).expect("an image has as many pixels as its size says"));
    format!(
        r#"<image x="{x}" y="{y}" width="{width}" height="{height}" xlink:href="data:image/png;base64,{data}"/>"#
    )
}

pub fn render_svg(layout: &ExportLayout) -> String {
    render_layers_to_svg(&[layout], layout.create_context())
}

pub fn render_layers_to_svg(layers: &[&dyn Draw], context: RenderContext) -> String {
    let (width, height) = (context.area.width(), context.area.height());
    let to_units = |length: f64| (length * UNITS_PER_PIXEL) as u32;
    let mut drawing = String::new();
    let mut backend = SVGBackend::with_string(&mut drawing, (to_units(width), to_units(height)));
    for layer in layers {
        layer.draw(&mut Painter::new(&mut backend, context, FONT_DIVISOR));
    }
    drop(backend);
    let image = layers.iter().find_map(|layer| render_image(*layer, &context));
    let image =
        image.map_or_else(String::new, |image| format_image_element(&image, context.pixel_ratio));
    let scale = 1.0 / UNITS_PER_PIXEL;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<rect width="{width}" height="{height}" fill="white"/>{image}
<g transform="scale({scale})" stroke-linejoin="round">
{drawing}</g>
</svg>
"#
    )
}
