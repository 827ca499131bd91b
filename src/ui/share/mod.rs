//! Links, files and embed code for other people.

mod file_fallback;
mod panel;
mod snippet;

pub use file_fallback::FileFallback;
pub use panel::SharePanel;
pub use snippet::{CopyableText, copy_text, get_page_url};
