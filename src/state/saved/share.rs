//! The output of the Share dialog: link, embed code and file.

use super::{
    FILE_EXTENSION, Route, RouteTarget, ShareScope, describe_shared_content, encode_link,
    has_unshared_data, redact_document,
};
use crate::state::document::Document;

/// Some mail and chat programs truncate longer links.
const SAFE_LINK_CHARS: usize = 2_000;
/// Fits the Fit view's title, plot and both line cards.
const IFRAME_HEIGHT_PX: u32 = 720;

#[derive(Clone, Debug, PartialEq)]
pub struct ShareLinks {
    pub link: String,
    pub embed_code: String,
    pub warning: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ShareOutput {
    pub document: Document,
    /// `None` when the data is too large for a link and must be shared as a file.
    pub links: Option<ShareLinks>,
    pub file_name: String,
    /// A sentence that describes the shared content.
    pub content_summary: String,
    /// Whether a wider `ShareScope` would include more columns.
    pub has_optional_data: bool,
}

fn escape_html_attribute(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;")
}

impl ShareLinks {
    /// `base_url` is the site's URL, without a fragment.
    pub(crate) fn new(target: RouteTarget, title: &str, base_url: &str) -> Self {
        let [link, source] = [false, true].map(|is_embedded| {
            let target = target.clone();
            format!("{base_url}{}", Route { target, is_embedded }.to_fragment())
        });
        let (source, title) = (
            escape_html_attribute(&source),
            escape_html_attribute(if title.is_empty() { "MSE Lab" } else { title }),
        );
        Self {
            embed_code: format!(
                r#"<iframe src="{source}" title="{title}" width="100%" height="{IFRAME_HEIGHT_PX}" allow="clipboard-write" style="border:0"></iframe>"#
            ),
            warning: (link.len() > SAFE_LINK_CHARS)
                .then_some("Some mail and chat programs cut off a link this long."),
            link,
        }
    }
}

impl ShareOutput {
    pub(crate) fn new(document: &Document, scope: ShareScope, base_url: &str) -> Self {
        let shared = redact_document(document, scope);
        let title = shared.exercise.as_ref().map_or("", |exercise| &exercise.spec.title);
        let target =
            encode_link(&shared).map(|payload| RouteTarget::View(shared.view(), Some(payload)));
        Self {
            links: target.map(|target| ShareLinks::new(target, title, base_url)),
            file_name: format!("{}.{FILE_EXTENSION}", shared.title()),
            content_summary: describe_shared_content(&shared),
            has_optional_data: has_unshared_data(document),
            document: shared,
        }
    }
}
