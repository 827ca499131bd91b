//! Shapes in CSS pixels, drawn by any plotters backend.

use plotters::element::{DashedPathElement, Drawable};
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::Pos;
pub use plotters::style::text_anchor::{HPos, VPos};
use plotters::style::{
    Color, FontDesc, FontStyle, FontTransform, RGBAColor, ShapeStyle, TextStyle,
};

use super::geometry::{Pixel, Rect};
pub use super::marker_shape::MarkerShape;
use super::marker_shape::VERTEX_UNITS_PER_RADIUS;
use super::palette::Palette;
use super::text_metrics::{BOLD_WIDTH_FACTOR, estimate_char_width, truncate_to_width};

/// Backend units per CSS pixel. Plotters takes integer coordinates, so subpixel units prevent
/// jitter in slowly moving lines. The backend's owner applies the inverse scale.
pub const UNITS_PER_PIXEL: f64 = 16.0;
const FONT_FAMILY: &str =
    "Inter, -apple-system, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif";

/// An (x, y) position in backend units.
pub type Coordinates = (i32, i32);

/// An object-safe plotters backend, so that each chart is compiled once for all backends.
/// Drawing errors are ignored, so that one failed shape does not abort the image.
pub trait DynBackend {
    fn paint_path(&mut self, path: &[Coordinates], style: ShapeStyle, dash: Option<(u32, u32)>);
    fn paint_rect(&mut self, from: Coordinates, to: Coordinates, style: ShapeStyle);
    fn paint_circle(&mut self, centre: Coordinates, radius: u32, style: ShapeStyle);
    fn paint_text(&mut self, text: &str, position: Coordinates, style: &TextStyle);
}

impl<B: DrawingBackend> DynBackend for B {
    fn paint_path(&mut self, path: &[Coordinates], style: ShapeStyle, dash: Option<(u32, u32)>) {
        let points = path.iter().copied();
        let _ = match dash {
            Some((on, off)) => {
                DashedPathElement::new(points.clone(), on, off, style).draw(points, self, (0, 0))
            }
            None if style.filled => self.fill_polygon(points, &style),
            None => self.draw_path(points, &style),
        };
    }

    fn paint_rect(&mut self, from: Coordinates, to: Coordinates, style: ShapeStyle) {
        // plotters-svg gives a rectangle's outline no width.
        let _ = match style.filled {
            true => self.draw_rect(from, to, &style, true),
            false => self.draw_path([from, (to.0, from.1), to, (from.0, to.1), from], &style),
        };
    }

    fn paint_circle(&mut self, centre: Coordinates, radius: u32, style: ShapeStyle) {
        let _ = self.draw_circle(centre, radius, &style, style.filled);
    }

    fn paint_text(&mut self, text: &str, position: Coordinates, style: &TextStyle) {
        let _ = self.draw_text(text, style, position);
    }
}

/// A chart's bounds, pixel ratio, font size and palette.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderContext {
    pub area: Rect,
    /// Device pixels per CSS pixel.
    pub pixel_ratio: f64,
    /// The page's font size in pixels. Labels and markers scale with it.
    pub em: f64,
    pub palette: &'static Palette,
}

impl RenderContext {
    pub fn new(width: f64, height: f64) -> Self {
        Self {
            area: Rect::from_corners(Pixel::default(), Pixel::new(width, height)),
            pixel_ratio: 1.0,
            em: 14.0,
            palette: &Palette::LIGHT,
        }
    }

    /// Scales a length in `pixels`, specified for a 14-pixel font, to the current font size.
    pub(crate) fn scale_length(&self, pixels: f64) -> f64 {
        pixels * self.em / 14.0
    }

    /// Returns an upper estimate in pixels, because measuring text would force a page layout.
    pub(crate) fn estimate_text_width(&self, text: &str) -> f64 {
        text.chars().map(estimate_char_width).sum::<f64>() * self.em
    }

    /// Rounds `rect` to whole device pixels, so that it is filled without antialiasing.
    pub(crate) fn snap_to_pixels(&self, rect: Rect) -> Rect {
        let snap = |length: f64| (length * self.pixel_ratio).round() / self.pixel_ratio;
        let corner = Pixel::new(snap(rect.left), snap(rect.top));
        Rect::from_corners(corner, corner.translate(snap(rect.width()), snap(rect.height())))
    }
}

/// Widths and dashes are in pixels at 14-pixel text.
#[derive(Clone, Copy, Debug)]
pub struct LineStyle {
    pub colour: RGBAColor,
    pub width: f64,
    pub dash: Option<(f64, f64)>,
}

impl LineStyle {
    pub(crate) fn solid(colour: RGBAColor, width: f64) -> Self {
        Self { colour, width, dash: None }
    }

    pub(crate) fn with_dash(self, on: f64, off: f64) -> Self {
        let dash = Some((on, off));
        Self { dash, ..self }
    }
}

#[derive(Clone, Copy)]
pub struct LabelStyle {
    pub colour: RGBAColor,
    pub h_align: HPos,
    pub v_align: VPos,
    pub is_bold: bool,
    /// Rotated 90° anticlockwise.
    pub is_rotated: bool,
    /// As a multiple of the page's text size.
    pub font_scale: f64,
}

impl LabelStyle {
    pub(crate) fn new(colour: RGBAColor, h_align: HPos, v_align: VPos) -> Self {
        Self { colour, h_align, v_align, is_bold: false, is_rotated: false, font_scale: 0.92 }
    }

    pub(crate) fn with_bold(self) -> Self {
        Self { is_bold: true, ..self }
    }
}

pub struct Painter<'a> {
    backend: &'a mut dyn DynBackend,
    pub context: RenderContext,
    /// The divisor that the backend applies to font sizes.
    font_divisor: f64,
}

fn to_units(length: f64) -> i32 {
    (length * UNITS_PER_PIXEL).round() as i32
}

fn to_coordinates(pixel: Pixel) -> Coordinates {
    (to_units(pixel.x), to_units(pixel.y))
}

impl<'a> Painter<'a> {
    pub fn new(backend: &'a mut dyn DynBackend, context: RenderContext, font_divisor: f64) -> Self {
        Self { backend, context, font_divisor }
    }

    fn to_scaled_units(&self, pixels: f64) -> u32 {
        to_units(self.context.scale_length(pixels)) as u32
    }

    pub(crate) fn stroke_path(&mut self, path: &[Pixel], line_style: LineStyle) {
        let path: Vec<Coordinates> = path.iter().copied().map(to_coordinates).collect();
        let dash =
            line_style.dash.map(|(on, off)| (self.to_scaled_units(on), self.to_scaled_units(off)));
        let style = line_style.colour.stroke_width(self.to_scaled_units(line_style.width));
        if path.len() > 1 {
            self.backend.paint_path(&path, style, dash);
        }
    }

    pub(crate) fn fill_polygon(&mut self, outline: &[Pixel], colour: RGBAColor) {
        let outline: Vec<Coordinates> = outline.iter().copied().map(to_coordinates).collect();
        self.backend.paint_path(&outline, colour.filled(), None);
    }

    pub(crate) fn fill_rect(&mut self, rect: Rect, colour: RGBAColor) {
        let (from, to) = (to_coordinates(rect.top_left()), to_coordinates(rect.bottom_right()));
        self.backend.paint_rect(from, to, colour.filled());
    }

    pub(crate) fn stroke_rect(&mut self, rect: Rect, line_style: LineStyle) {
        let (from, to) = (to_coordinates(rect.top_left()), to_coordinates(rect.bottom_right()));
        let style = line_style.colour.stroke_width(self.to_scaled_units(line_style.width));
        self.backend.paint_rect(from, to, style);
    }

    /// Draws a horizontal or vertical line, snapped to device pixels.
    pub(crate) fn draw_hairline(&mut self, from: Pixel, to: Pixel, colour: RGBAColor) {
        let context = self.context;
        let width = context.pixel_ratio.floor().max(1.0) / context.pixel_ratio;
        let rect = Rect::from_corners(from, to).inflate(width / 2.0);
        self.fill_rect(context.snap_to_pixels(rect), colour);
    }

    pub(crate) fn draw_marker(
        &mut self,
        position: Pixel,
        shape: MarkerShape,
        radius: f64,
        colour: RGBAColor,
    ) {
        let unit = self.context.scale_length(radius) / VERTEX_UNITS_PER_RADIUS;
        let to_pixel =
            |&(x, y): &(i8, i8)| position.translate(f64::from(x) * unit, f64::from(y) * unit);
        match shape.vertices() {
            [] => self.backend.paint_circle(
                to_coordinates(position),
                self.to_scaled_units(radius),
                colour.filled(),
            ),
            vertices => self.fill_polygon(&Vec::from_iter(vertices.iter().map(to_pixel)), colour),
        }
    }

    /// Draws a marker with an outline in the background colour, for contrast.
    pub(crate) fn draw_outlined_marker(
        &mut self,
        position: Pixel,
        shape: MarkerShape,
        radius: f64,
        colour: RGBAColor,
    ) {
        self.draw_marker(position, shape, radius + 1.5, self.context.palette.background);
        self.draw_marker(position, shape, radius, colour);
    }

    pub(crate) fn draw_hollow_marker(
        &mut self,
        position: Pixel,
        shape: MarkerShape,
        radius: f64,
        colour: RGBAColor,
    ) {
        self.draw_marker(position, shape, radius, colour);
        self.draw_marker(position, shape, radius - 2.0, self.context.palette.background);
    }

    pub(crate) fn draw_ring(&mut self, position: Pixel, radius: f64, line_style: LineStyle) {
        let style = line_style.colour.stroke_width(self.to_scaled_units(line_style.width));
        self.backend.paint_circle(to_coordinates(position), self.to_scaled_units(radius), style);
    }

    pub(crate) fn draw_text(&mut self, text: &str, position: Pixel, label: LabelStyle) {
        let size = self.context.em * label.font_scale * UNITS_PER_PIXEL * self.font_divisor;
        let weight = if label.is_bold { FontStyle::Bold } else { FontStyle::Normal };
        let mut font = FontDesc::new(FONT_FAMILY.into(), size.round(), weight);
        if label.is_rotated {
            font = font.transform(FontTransform::Rotate270);
        }
        let style = font.color(&label.colour).pos(Pos::new(label.h_align, label.v_align));
        // These characters are invalid in XML, and plotters-svg does not remove them.
        let is_text = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
        let text: String = text.chars().filter(is_text).collect();
        self.backend.paint_text(&text, to_coordinates(position), &style);
    }

    /// Draws `text`, truncated with an ellipsis if it is wider than `max_width` pixels.
    pub(crate) fn draw_truncated_text(
        &mut self,
        text: &str,
        position: Pixel,
        label: LabelStyle,
        max_width: f64,
    ) {
        let width_factor = if label.is_bold { BOLD_WIDTH_FACTOR } else { 1.0 };
        let max_ems = max_width / (self.context.em * label.font_scale * width_factor);
        self.draw_text(&truncate_to_width(text, max_ems), position, label);
    }
}
