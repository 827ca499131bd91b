//! Encodes a link as a QR code.

use qrcodegen::{QrCode, QrCodeEcc, QrSegment, Version};

/// Version 25 is 117 modules wide. A larger projected code does not scan from across a room.
const MAX_VERSION: u8 = 25;
/// The blank border that the standard asks for, in modules.
const QUIET_ZONE: i32 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct QrImage {
    /// Side length in modules, including the quiet zone.
    pub size: i32,
    /// SVG path data for the dark modules.
    pub path: String,
}

impl QrImage {
    /// `None` when the link is too long for a code that scans.
    pub(crate) fn from_link(link: &str) -> Option<Self> {
        let (segments, max_version) = (QrSegment::make_segments(link), Version::new(MAX_VERSION));
        let code = QrCode::encode_segments_advanced(
            &segments,
            QrCodeEcc::Low,
            Version::MIN,
            max_version,
            None,
            true,
        )
        .ok()?;
        let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
        let dark = modules.filter(|&(x, y)| code.get_module(x, y));
        Some(Self {
            size: code.size() + 2 * QUIET_ZONE,
            path: dark
                .map(|(x, y)| format!("M{} {}h1v1h-1z", x + QUIET_ZONE, y + QUIET_ZONE))
                .collect(),
        })
    }
}
