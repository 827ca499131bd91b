//! The URL fragment: `[embed/]VIEW[/REST]`.

use crate::state::document::View;

const EMBED_PREFIX: &str = "embed/";
/// Punctuation that prose or chat clients append to a link, literal or percent-encoded.
const TRAILING_PUNCTUATION: [&str; 17] =
    [".", ",", ";", ":", "!", "?", ")", "]", "}", ">", "'", "*", "%29", "%5D", "%3E", "%22", "%20"];

#[derive(Clone, Debug, PartialEq)]
pub enum RouteTarget {
    /// A view with an optional payload. Without one, the view keeps its current document.
    View(View, Option<String>),
    /// The lesson, with an optional chapter id.
    Learn(Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub target: RouteTarget,
    /// Whether the page header is hidden, for embedding in an iframe.
    pub is_embedded: bool,
}

impl Route {
    /// `None` when the fragment names no view. An empty one is Fit with an empty payload.
    pub fn parse(fragment: &str) -> Option<Self> {
        let mut fragment = fragment.strip_prefix('#').unwrap_or(fragment);
        while let Some(trimmed) =
            TRAILING_PUNCTUATION.iter().find_map(|suffix| fragment.strip_suffix(suffix))
        {
            fragment = trimmed;
        }
        let embedded = fragment.strip_prefix(EMBED_PREFIX);
        let path = embedded.unwrap_or(fragment);
        let (name, rest) = path.split_once('/').unwrap_or((path, ""));
        let rest = (!rest.is_empty()).then(|| rest.to_owned());
        let target = match name {
            "" if fragment.is_empty() => RouteTarget::View(View::Fit, Some(String::new())),
            "fit" => RouteTarget::View(View::Fit, rest),
            "score" => RouteTarget::View(View::Score, rest),
            "learn" => RouteTarget::Learn(rest),
            _ => return None,
        };
        Some(Self { target, is_embedded: embedded.is_some() })
    }

    pub fn view(&self) -> Option<View> {
        match self.target {
            RouteTarget::View(view, _) => Some(view),
            RouteTarget::Learn(_) => None,
        }
    }

    pub fn to_fragment(&self) -> String {
        let (name, rest) = match &self.target {
            RouteTarget::View(View::Fit, payload) => ("fit", payload),
            RouteTarget::View(View::Score, payload) => ("score", payload),
            RouteTarget::Learn(chapter) => ("learn", chapter),
        };
        let embed = if self.is_embedded { EMBED_PREFIX } else { "" };
        match rest.as_deref().unwrap_or_default() {
            "" => format!("#{embed}{name}"),
            rest => format!("#{embed}{name}/{rest}"),
        }
    }
}
