//! The terms that link to their entries in docs/glossary.md.

/// The prefix of every Help page's file name.
pub const HELP_PREFIX: &str = "help-";
pub const CONTENTS_ADDRESS: &str = "help-contents.html";
pub const MEAN_SQUARED_ERROR: &str = "mean squared error";

/// Each is a heading of the glossary, in lower case.
pub const TERMS: &[&str] = &[
    MEAN_SQUARED_ERROR,
    "root mean squared error",
    "mean absolute error",
    "residual",
    "least-squares regression",
    "weighted least squares",
    "correlation",
    "standard error",
    "confidence interval",
    "prediction interval",
    "training set",
    "test set",
    "cross-validation",
    "bootstrap",
    "cook’s distance",
    "normal distribution",
];

pub fn format_term_address(term: &str) -> String {
    let mut address = String::from("help-glossary.html#");
    address.extend(term.chars().filter(|&c| c != '’').map(|c| if c == ' ' { '-' } else { c }));
    address
}

/// The byte length of `term`, or of its plural, if `text` starts with it in any letter case.
fn match_term(text: &str, term: &str) -> Option<usize> {
    let is_match = text.get(..term.len())?.eq_ignore_ascii_case(term);
    is_match.then(|| term.len() + usize::from(text[term.len()..].starts_with('s')))
}

/// Splits `text` into consecutive parts. The first use of each of `terms` is a part with that term.
pub fn split_terms<'a>(text: &'a str, terms: &[&'a str]) -> Vec<(&'a str, Option<&'a str>)> {
    let (mut parts, mut end) = (Vec::<(&str, Option<&str>)>::new(), 0);
    for (start, _) in text.char_indices() {
        if start < end || text[..start].ends_with(|c: char| c.is_ascii_alphabetic()) {
            continue;
        }
        let found = terms.iter().find_map(|&term| Some((term, match_term(&text[start..], term)?)));
        if let Some((term, length)) = found
            && parts.iter().all(|part| part.1 != Some(term))
        {
            parts.extend([(&text[end..start], None), (&text[start..start + length], Some(term))]);
            end = start + length;
        }
    }
    parts.push((&text[end..], None));
    parts.retain(|part| !part.0.is_empty());
    parts
}
