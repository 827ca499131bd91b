//! The charts' colours. The style sheets use the same ones.

use plotters::style::RGBAColor;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    pub background: RGBAColor,
    pub foreground: RGBAColor,
    /// Axis labels.
    pub muted: RGBAColor,
    /// The data.
    pub blue: RGBAColor,
    /// Red and green differ in lightness too, for greyscale and colour blindness.
    pub red: RGBAColor,
    pub green: RGBAColor,
    /// The least-squares line.
    pub violet: RGBAColor,
    /// The least-absolute-error line, and highlights.
    pub amber: RGBAColor,
    /// Each group's colour as 0xRRGGBB. None is red or green, and each is legible as text.
    pub groups: [u32; 12],
}

pub(crate) const fn from_hex(rgb: u32) -> RGBAColor {
    RGBAColor((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, 1.0)
}

pub(crate) const fn with_alpha(colour: RGBAColor, alpha: f64) -> RGBAColor {
    RGBAColor(colour.0, colour.1, colour.2, alpha)
}

/// Interpolates linearly between `from` and `to` by `fraction`. The result is opaque.
pub(crate) fn blend_colours(from: RGBAColor, to: RGBAColor, fraction: f64) -> RGBAColor {
    let mix =
        |from: u8, to: u8| (f64::from(from) * (1.0 - fraction) + f64::from(to) * fraction) as u8;
    RGBAColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2), 1.0)
}

impl Palette {
    pub const LIGHT: Self = Self {
        background: from_hex(0xffffff),
        foreground: from_hex(0x1b2130),
        muted: from_hex(0x566076),
        blue: from_hex(0x1d5fc2),
        red: from_hex(0xd0341f),
        green: from_hex(0x06694a),
        violet: from_hex(0x7038c8),
        amber: from_hex(0x9a5b00),
        groups: [
            0x1d5fc2, 0xb35c00, 0x8a35c2, 0x007a96, 0xc2258a, 0x756c00, 0x2f3644, 0x7a4526,
            0x23288f, 0x7d1f5e, 0x55708c, 0x6259dc,
        ],
    };

    pub const DARK: Self = Self {
        background: from_hex(0x1a1f2b),
        foreground: from_hex(0xe9ecf3),
        muted: from_hex(0xa3adc2),
        blue: from_hex(0x64a3ff),
        red: from_hex(0xff705a),
        green: from_hex(0x63e6b3),
        violet: from_hex(0xc3a0ff),
        amber: from_hex(0xf5bd55),
        groups: [
            0x64a3ff, 0xffa63d, 0xcf8cff, 0x3fd0ee, 0xff7fcb, 0xd9cf4a, 0xe9ecf3, 0xc9a184,
            0x9596ff, 0xf5c4e2, 0x8fa9ba, 0xb5d8ff,
        ],
    };
}
