//! Fetches the lesson's HTML and fills in its numbers.

use crate::state::lesson::{compute_placeholders, fill_template, parse_chapter_names};
use crate::ui::browser::fetch_text;

async fn fetch_all_chapters() -> Option<String> {
    let fetch_chapter = |name: &str| fetch_text(&format!("lesson/{name}.html"));
    let mut html = fetch_chapter("contents").await?;
    let requests: Vec<_> = parse_chapter_names(&html).into_iter().map(fetch_chapter).collect();
    // Some hosts respond to a missing file with their index page.
    (!requests.is_empty()).then_some(())?;
    for request in requests {
        html += &request.await?;
    }
    Some(html)
}

/// Returns the lesson's HTML, or a user-facing error message.
pub async fn load_lesson() -> Result<String, String> {
    let html = fetch_all_chapters().await;
    let html = html.ok_or("The lesson could not be loaded. Check your connection.")?;
    fill_template(&html, &compute_placeholders())
        .map_err(|name| format!("The lesson’s text asks for an unknown number, “{name}”."))
}
