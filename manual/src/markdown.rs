//! Converts one Markdown page to HTML, with GitHub's heading ids and links to Help's files.

use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd, html};

pub(crate) struct Page {
    /// The file name without `.md`.
    pub name: String,
    /// The text of the first heading.
    pub title: String,
    pub html: String,
    /// Relative to docs/.
    pub picture_paths: Vec<String>,
}

pub(crate) fn escape_html(text: &str) -> String {
    let mut escaped = String::new();
    pulldown_cmark_escape::escape_html(&mut escaped, text).expect("writing to a String succeeds");
    escaped
}

fn parse_events(markdown: &str) -> Vec<Event<'_>> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES).collect()
}

/// The plain text of `events`, up to the first `end` tag.
fn collect_text(events: &[Event], end: TagEnd) -> String {
    let mut text = String::new();
    for event in events.iter().take_while(|event| **event != Event::End(end)) {
        if let Event::Text(part) | Event::Code(part) = event {
            text += part;
        }
    }
    text
}

fn format_heading_id(heading: &str) -> String {
    let is_kept = |character: &char| character.is_alphanumeric() || " -_".contains(*character);
    heading.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}

/// Returns the name and the link text of each `NAME.md` that `markdown` links to.
pub(crate) fn list_linked_pages(markdown: &str) -> Vec<(String, String)> {
    let events = parse_events(markdown);
    let parse_link = |(index, event): (usize, &Event)| {
        let Event::Start(Tag::Link { dest_url, .. }) = event else {
            return None;
        };
        Some((dest_url.strip_suffix(".md")?.into(), collect_text(&events[index..], TagEnd::Link)))
    };
    events.iter().enumerate().filter_map(parse_link).collect()
}

/// Resolves `url`, a link in the page `name`. `None` for a file that is not among `page_names`.
fn resolve_link(url: &str, name: &str, page_names: &[&str]) -> Option<String> {
    if url.starts_with("https://") {
        return Some(url.into());
    }
    let (path, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let target = if path.is_empty() { name } else { path.strip_suffix(".md")? };
    page_names.contains(&target).then(|| format!("help-{target}.html{fragment}"))
}

/// A link to a file outside `page_names` becomes plain text, as does any raw HTML.
pub(crate) fn convert_page<'a>(name: &str, markdown: &'a str, page_names: &[&str]) -> Page {
    let events = parse_events(markdown);
    let (mut title, mut picture_paths, mut is_link_omitted) = (None, Vec::new(), false);
    let convert_event = |(index, mut event): (usize, Event<'a>)| {
        match &mut event {
            Event::Start(Tag::Heading { level, id, .. }) => {
                let text = collect_text(&events[index..], TagEnd::Heading(*level));
                *id = Some(format_heading_id(&text).into());
                title.get_or_insert(text);
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                let resolved = resolve_link(dest_url, name, page_names);
                is_link_omitted = resolved.is_none();
                *dest_url = resolved?.into();
            }
            Event::End(TagEnd::Link) if is_link_omitted => return None,
            Event::Start(Tag::Image { dest_url, .. }) => picture_paths.push(dest_url.to_string()),
            // An alignment needs a `style` attribute, which the content security policy forbids.
            Event::Start(Tag::Table(alignments)) => alignments.fill(Alignment::None),
            Event::Html(text) | Event::InlineHtml(text) => return Some(Event::Text(text.clone())),
            _ => {}
        }
        Some(event)
    };
    let mut html = String::new();
    html::push_html(&mut html, events.iter().cloned().enumerate().filter_map(convert_event));
    Page { name: name.into(), title: title.unwrap_or_else(|| name.into()), html, picture_paths }
}
