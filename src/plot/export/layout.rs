//! The layout of an exported image: a title, charts, a legend with scores, and notes.

use crate::plot::density::DenseSeries;
use crate::plot::geometry::{Pixel, Rect};
use crate::plot::group_style::GroupStyle;
use crate::plot::layer::{Draw, Layer};
use crate::plot::painter::{HPos, LabelStyle, LineStyle, Painter, RenderContext, VPos};
use crate::plot::palette::Palette;
use crate::plot::text_metrics::BOLD_WIDTH_FACTOR;

const MARGIN: f64 = 28.0;
/// The centre of the title's first line, from the top of the image.
const TITLE_TOP: f64 = 36.0;
const TITLE_LINE_HEIGHT: f64 = 28.0;
const TITLE_FONT_SCALE: f64 = 1.45;
const NOTE_FONT_SCALE: f64 = 0.92;
const LINE_HEIGHT: f64 = 23.0;
/// Width reserved for line swatches, between the margin and the legend's names.
const SWATCH_WIDTH: f64 = 44.0;
const MAX_NAME_WIDTH: f64 = 280.0;
const COLUMN_GAP: f64 = 18.0;
pub(super) const PALETTE: &Palette = &Palette::LIGHT;

/// One row of the legend.
pub(super) struct LegendEntry {
    pub style: Option<LineStyle>,
    /// The group whose marker is drawn on the swatch.
    pub group: Option<GroupStyle>,
    pub name: String,
    pub equation: String,
    pub scores: Vec<String>,
}

#[derive(Default)]
pub struct ExportLayout {
    pub(super) width: f64,
    title_lines: Vec<String>,
    /// Layers in drawing order, each with its bounds relative to the top of the charts.
    layers: Vec<(Layer, Rect)>,
    chart_height: f64,
    pub(super) legend: Vec<LegendEntry>,
    /// Result lines use the foreground colour. The notes below them use the muted colour.
    result_lines: Vec<String>,
    notes: Vec<String>,
}

fn estimate_text_width(text: &str) -> f64 {
    RenderContext::new(0.0, 0.0).estimate_text_width(text)
}

/// Joins `tokens` with `separator`, wrapping lines at `max_width` pixels.
fn wrap_text(
    tokens: &mut dyn Iterator<Item = &str>,
    separator: &str,
    max_width: f64,
) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for token in tokens {
        match lines.last_mut() {
            Some(line)
                if estimate_text_width(line)
                    + estimate_text_width(separator)
                    + estimate_text_width(token)
                    <= max_width =>
            {
                *line += separator;
                *line += token;
            }
            _ => lines.extend(split_long_token(token, max_width)),
        }
    }
    lines
}

/// Splits `token` into lines of at most `max_width` pixels: at spaces, or else between characters.
fn split_long_token(token: &str, max_width: f64) -> Vec<String> {
    if estimate_text_width(token) <= max_width {
        return vec![token.into()];
    }
    match token.contains(' ') {
        true => wrap_text(&mut token.split(' '), " ", max_width),
        false => wrap_text(&mut token.split_inclusive(|_| true), "", max_width),
    }
}

impl ExportLayout {
    pub(super) fn set_title(&mut self, title: &str) {
        let max_width = (self.width - 2.0 * MARGIN) / (TITLE_FONT_SCALE * BOLD_WIDTH_FACTOR);
        self.title_lines = wrap_text(&mut title.split_whitespace(), " ", max_width);
    }

    pub(super) fn add_note(&mut self, text: &str) {
        let max_width = (self.width - 2.0 * MARGIN) / NOTE_FONT_SCALE;
        self.notes.extend(wrap_text(&mut text.split_terminator(' '), " ", max_width));
    }

    /// Adds a row of charts. Each has its left and right edges as fractions of the width.
    pub(super) fn add_charts(
        &mut self,
        layers: impl IntoIterator<Item = (Layer, [f64; 2])>,
        height: f64,
    ) {
        let top = self.chart_height;
        for (layer, fractions) in layers {
            let [left, right] =
                fractions.map(|fraction| (MARGIN + fraction * (self.width - 2.0 * MARGIN)).round());
            self.layers.push((
                layer,
                Rect::from_corners(Pixel::new(left, top), Pixel::new(right, top + height)),
            ));
        }
        self.chart_height += height;
    }

    pub(super) fn add_sentence(&mut self, text: &str) {
        self.add_result(&[text.into()], "");
    }

    pub(super) fn add_result(&mut self, tokens: &[String], separator: &str) {
        self.result_lines.extend(wrap_text(
            &mut tokens.iter().map(String::as_str),
            separator,
            self.width - 2.0 * MARGIN,
        ));
    }

    /// Returns the x offsets of the legend's name, equation and score columns. Scores that do not
    /// fit beside the equations start beneath them.
    fn compute_column_offsets(&self) -> [f64; 3] {
        let max_width = |text: &dyn Fn(&LegendEntry) -> String| {
            self.legend.iter().map(|entry| estimate_text_width(&text(entry))).fold(0.0, f64::max)
        };
        let has_swatches =
            self.legend.iter().any(|entry| entry.style.is_some() || entry.group.is_some());
        let names = MARGIN + if has_swatches { SWATCH_WIDTH } else { 0.0 };
        let name_width = BOLD_WIDTH_FACTOR * max_width(&|entry| entry.name.clone());
        let equations = names + name_width.min(MAX_NAME_WIDTH) + COLUMN_GAP;
        let scores_left = equations + max_width(&|entry| entry.equation.clone()) + COLUMN_GAP;
        let fits =
            scores_left + max_width(&|entry| entry.scores.join(" · ")) <= self.width - MARGIN;
        [names, equations, if fits { scores_left } else { equations }]
    }

    fn wrap_scores(&self, entry: &LegendEntry) -> Vec<String> {
        let [_, equations, scores] = self.compute_column_offsets();
        let mut lines = wrap_text(
            &mut entry.scores.iter().map(String::as_str),
            " · ",
            self.width - MARGIN - scores,
        );
        if (scores == equations && !entry.equation.is_empty()) || lines.is_empty() {
            lines.insert(0, String::new());
        }
        lines
    }

    /// Returns the render context for the whole image, with a pixel ratio of 2.
    pub fn create_context(&self) -> RenderContext {
        let legend_lines = self.legend.iter().map(|entry| self.wrap_scores(entry).len());
        let lines = legend_lines.sum::<usize>() + self.result_lines.len() + self.notes.len();
        RenderContext {
            pixel_ratio: 2.0,
            palette: PALETTE,
            ..RenderContext::new(
                self.width,
                self.charts_bottom() + lines as f64 * LINE_HEIGHT + 40.0,
            )
        }
    }

    fn charts_top(&self) -> f64 {
        TITLE_TOP + TITLE_LINE_HEIGHT * self.title_lines.len().max(1) as f64
    }

    fn charts_bottom(&self) -> f64 {
        self.charts_top() + self.chart_height
    }

    /// Yields each layer with `context` restricted to its bounds.
    fn iter_layers(&self, context: RenderContext) -> impl Iterator<Item = (&Layer, RenderContext)> {
        let top = self.charts_top();
        self.layers.iter().map(move |(layer, bounds)| {
            let area = Rect { top: top + bounds.top, bottom: top + bounds.bottom, ..*bounds };
            (layer, RenderContext { area, ..context })
        })
    }
}

/// Leaves the background transparent, because the density image is composited beneath it.
impl Draw for ExportLayout {
    fn list_dense_series(&self, context: &RenderContext) -> Vec<DenseSeries> {
        let layers = self.iter_layers(*context);
        layers.flat_map(|(layer, context)| layer.list_dense_series(&context)).collect()
    }

    fn draw(&self, painter: &mut Painter) {
        let context = painter.context;
        for (layer, layer_context) in self.iter_layers(context) {
            painter.context = layer_context;
            layer.draw(painter);
        }
        painter.context = context;
        let label = |colour, size| LabelStyle {
            font_scale: size,
            ..LabelStyle::new(colour, HPos::Left, VPos::Center)
        };
        let (body_style, right) = (label(PALETTE.foreground, 1.0), self.width - MARGIN);
        for (index, line) in self.title_lines.iter().enumerate() {
            let position = Pixel::new(MARGIN, TITLE_TOP + TITLE_LINE_HEIGHT * index as f64);
            painter.draw_text(
                line,
                position,
                label(PALETTE.foreground, TITLE_FONT_SCALE).with_bold(),
            );
        }
        let [names, equations, scores] = self.compute_column_offsets();
        let mut y = self.charts_bottom() + 20.0;
        for entry in &self.legend {
            if let Some(style) = entry.style {
                painter.stroke_path(&[Pixel::new(MARGIN, y), Pixel::new(names - 10.0, y)], style);
            }
            let mut colour = entry.style.map_or(PALETTE.foreground, |style| style.colour);
            if let Some(group) = entry.group {
                colour = group.colour(PALETTE);
                let centre = Pixel::new(MARGIN.midpoint(names - 10.0), y);
                painter.draw_outlined_marker(centre, group.marker_shape(), 4.5, colour);
            }
            let name = label(colour, 1.0).with_bold();
            painter.draw_truncated_text(&entry.name, Pixel::new(names, y), name, MAX_NAME_WIDTH);
            painter.draw_truncated_text(
                &entry.equation,
                Pixel::new(equations, y),
                body_style,
                right - equations,
            );
            for line in self.wrap_scores(entry) {
                painter.draw_truncated_text(
                    &line,
                    Pixel::new(scores, y),
                    body_style,
                    right - scores,
                );
                y += LINE_HEIGHT;
            }
        }
        for line in &self.result_lines {
            painter.draw_truncated_text(line, Pixel::new(MARGIN, y), body_style, right - MARGIN);
            y += LINE_HEIGHT;
        }
        for note in &self.notes {
            let (position, note_style) =
                (Pixel::new(MARGIN, y + 6.0), label(PALETTE.muted, NOTE_FONT_SCALE));
            painter.draw_truncated_text(note, position, note_style, right - MARGIN);
            y += LINE_HEIGHT;
        }
    }
}
