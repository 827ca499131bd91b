//! Renders a large point series as a density image (a 2D histogram over device pixels).

use mse_deferred::deferred;
use plotters::style::RGBAColor;

use super::group_style::GroupStyle;
use super::painter::RenderContext;
use super::palette::blend_colours;
use super::scale::PlotTransform;
use crate::core::numeric::raster::{
    PackedPixel, apply_box_filter, count_group_cells, count_pixels, locate_pixels,
};
use crate::core::numeric::{BLOCK_SIZE, PerAxis, Shared, Values};
use crate::state::cooperative::{ROWS_PER_STEP, Task, yield_now};

/// The RGBA value for each result of `quantise_count`.
type ColourMap = [[u8; 4]; 256];

/// An RGBA bitmap and its position, in device pixels.
pub struct Image {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
    pixels: Vec<u32>,
}

impl Image {
    pub fn rgba(&self) -> &[[u8; 4]] {
        bytemuck::cast_slice(&self.pixels)
    }

    /// Overlays two images in their bounding box, and averages the pixels that both cover.
    fn overlay(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        let width = (self.left + self.width).max(other.left + other.width) - left;
        let height = (self.top + self.height).max(other.top + other.height) - top;
        let mut pixels = vec![0; width * height];
        for part in [self, other] {
            for (row, line) in part.pixels.chunks_exact(part.width).enumerate() {
                let start = (part.top - top + row) * width + part.left - left;
                overlay_row(&mut pixels[start..], line);
            }
        }
        Self { left, top, width, height, pixels }
    }
}

/// A pixel is either 0 or opaque.
fn overlay_row(target: &mut [u32], source: &[u32]) {
    for (target, &source) in target.iter_mut().zip(source).filter(|(_, source)| **source != 0) {
        let (below, above) = (target.to_ne_bytes(), source.to_ne_bytes());
        let average = std::array::from_fn(|channel| below[channel].midpoint(above[channel]));
        *target = if *target == 0 { source } else { u32::from_ne_bytes(average) };
    }
}

/// A series of points that is drawn as density.
pub struct DenseSeries {
    /// In scale space: logarithms on a log axis.
    pub(super) coordinates: PerAxis<Values>,
    /// With these, each pixel has the colour of its most frequent group instead of `colour`.
    pub(super) group_indices: Option<Shared<Vec<u8>>>,
    pub(super) transform: PlotTransform,
    pub(super) context: RenderContext,
    pub(super) colour: RGBAColor,
}

/// Renders `all_series` as one image. `None` if there are none.
pub async fn render_density(all_series: Vec<DenseSeries>) -> Option<Image> {
    match all_series.is_empty() {
        true => None,
        false => create_render_task(all_series).await,
    }
}

#[deferred]
fn create_render_task(all_series: Vec<DenseSeries>) -> Task<'static, Option<Image>> {
    Box::pin(async move {
        let mut images = Vec::new();
        for series in all_series {
            images.push(series.render().await);
            yield_now().await;
        }
        images.into_iter().reduce(Image::overlay)
    })
}

impl DenseSeries {
    async fn render(&self) -> Image {
        let Self { coordinates, transform, context, .. } = self;
        let to_device_pixels =
            |length: f64| (length * context.pixel_ratio).round().max(1.0) as usize;
        let size =
            PerAxis::new(transform.area.width(), transform.area.height()).map(to_device_pixels);
        let (width, height) = (size.x, size.y);
        let mut counts = vec![0_u32; width * height];
        // The box filter makes a single outlier large enough to see.
        let radius = to_device_pixels(context.scale_length(1.2));
        let mut group_grid =
            self.group_indices.as_ref().map(|_| GroupGrid::new(width, height, radius));
        let (bounds, mut pixels) = (transform.scales.map(|scale| scale.bounds), Vec::new());
        let blocks = coordinates.x.chunks(BLOCK_SIZE).zip(coordinates.y.chunks(BLOCK_SIZE));
        for (start, (xs, ys)) in (0_usize..).step_by(BLOCK_SIZE).zip(blocks) {
            locate_pixels(PerAxis::new(xs, ys), bounds, size, &mut pixels);
            count_pixels(&pixels, width, &mut counts);
            if let Some((grid, indices)) = group_grid.as_mut().zip(self.group_indices.as_ref()) {
                grid.count_points(&pixels, &indices[start..][..xs.len()]);
            }
            if start.is_multiple_of(ROWS_PER_STEP) {
                yield_now().await;
            }
        }
        let max_count = apply_box_filter(&mut counts, width, radius);
        yield_now().await;
        match group_grid {
            Some(grid) => grid.apply_colours(&mut counts, width, max_count, context),
            None => {
                let colour_map = build_colour_map(max_count, context, self.colour, 1.0);
                let blocks = counts.chunks_mut(BLOCK_SIZE);
                blocks.for_each(|block| apply_colour_map(block, &colour_map));
            }
        }
        let (left, top) =
            (to_device_pixels(transform.area.left), to_device_pixels(transform.area.top));
        Image { left, top, width, height, pixels: counts }
    }
}

/// The point count of each group in square cells of several pixels. The cells are at least as wide
/// as the box filter's radius, so every coloured pixel has a point in its cell or an adjacent one.
struct GroupGrid {
    /// The base-2 logarithm of a cell's side in pixels.
    shift: u32,
    column_count: usize,
    cell_count: usize,
    /// Indexed by group, then by row and column.
    counts: Vec<Vec<u32>>,
}

impl GroupGrid {
    /// The weight of a cell's own points, in addition to the weight of 1 in its 3 × 3 neighbourhood.
    const CENTRE_WEIGHT: u32 = 4;
    /// Limits the shift towards the foreground colour, so that the hues stay distinct.
    const MAX_DARKENING: f64 = 0.4;

    fn new(width: usize, height: usize, radius: usize) -> Self {
        let shift = (2 * radius).next_power_of_two().ilog2();
        let column_count = (width >> shift) + 1;
        let cell_count = column_count * ((height >> shift) + 1);
        Self { shift, column_count, cell_count, counts: Vec::new() }
    }

    fn count_points(&mut self, pixels: &[PackedPixel], group_indices: &[u8]) {
        let cell_layout = (self.shift, self.column_count);
        count_group_cells(pixels, group_indices, cell_layout, &mut self.counts, self.cell_count);
    }

    /// Replaces each of `pixels`, a count, by its RGBA value in its cell's most frequent group.
    fn apply_colours(
        &self,
        pixels: &mut [u32],
        width: usize,
        max_count: u32,
        context: &RenderContext,
    ) {
        let (mut leaders, mut colour_maps) = (vec![(0, 0); self.cell_count], Vec::new());
        for (group, counts) in self.counts.iter().enumerate() {
            let mut sums = counts.to_vec();
            apply_box_filter(&mut sums, self.column_count, 1);
            Self::update_leaders(&mut leaders, group, counts, &sums);
            let colour = GroupStyle::new(group).colour(context.palette);
            colour_maps.push(build_colour_map(max_count, context, colour, Self::MAX_DARKENING));
        }
        for (row, pixels) in pixels.chunks_exact_mut(width).enumerate() {
            let leaders = &leaders[(row >> self.shift) * self.column_count..];
            self.apply_row_colours(pixels, leaders, &colour_maps);
        }
    }

    /// Each of `leaders` is a cell's highest weighted count so far, and the group that has it.
    #[inline(never)]
    fn update_leaders(leaders: &mut [(u32, usize)], group: usize, counts: &[u32], sums: &[u32]) {
        for (leader, (count, sum)) in leaders.iter_mut().zip(counts.iter().zip(sums)) {
            let weighted_count = sum + Self::CENTRE_WEIGHT * count;
            if weighted_count > leader.0 {
                *leader = (weighted_count, group);
            }
        }
    }

    #[inline(never)]
    fn apply_row_colours(&self, pixels: &mut [u32], leaders: &[(u32, usize)], maps: &[ColourMap]) {
        for (column, pixel) in pixels.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
            let (_, group) = leaders[column >> self.shift];
            *pixel = u32::from_ne_bytes(maps[group][quantise_count(*pixel)]);
        }
    }
}

/// Replaces each count by its RGBA value from `colour_map`.
#[inline(never)]
fn apply_colour_map(counts: &mut [u32], colour_map: &ColourMap) {
    for count in counts {
        *count = u32::from_ne_bytes(colour_map[quantise_count(*count)]);
    }
}

/// Returns 0 for a zero count, then 8 levels per doubling, from the high bits of its `f32`.
#[inline(always)]
fn quantise_count(count: u32) -> usize {
    (((count as i32 as f32).to_bits() >> 20).saturating_sub((127 << 3) - 1) & 255) as usize
}

/// `darkening`, from 0 to 1, scales the shift of the densest pixels towards the foreground colour.
fn build_colour_map(
    max_count: u32,
    context: &RenderContext,
    colour: RGBAColor,
    darkening: f64,
) -> ColourMap {
    let palette = context.palette;
    let max_level = quantise_count(max_count.max(8)) as f64 - 1.0;
    std::array::from_fn(|level| {
        if level == 0 {
            return [0; 4];
        }
        let fraction = ((level - 1) as f64 / max_level).min(1.0);
        let RGBAColor(red, green, blue, _) = match fraction {
            ..0.6 => blend_colours(palette.background, colour, 0.64 + 0.6 * fraction),
            _ => blend_colours(colour, palette.foreground, darkening * (fraction - 0.6) / 0.6),
        };
        [red, green, blue, 255]
    })
}
