//! Parses the lesson's HTML and substitutes its placeholders before it is rendered.

use super::named_values::NamedValues;

/// The chapters that the table of contents links to, in order.
pub fn parse_chapter_names(contents: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut rest = contents;
    while let Some((name, after)) =
        rest.split_once("href=\"#learn/").and_then(|(_, link)| link.split_once('"'))
    {
        names.push(name);
        rest = after;
    }
    names
}

/// Replaces each `{{name}}` in `html` from `values`. The error is the first undefined name.
pub fn fill_template<'a>(html: &'a str, values: &NamedValues) -> Result<String, &'a str> {
    let (mut output, mut rest) = (String::new(), html);
    while let Some((before, after)) = rest.split_once("{{") {
        let (name, after) = after.split_once("}}").ok_or("{{")?;
        output += before;
        output += values.find(name).ok_or(name)?;
        rest = after;
    }
    Ok(output + rest)
}
