//! Builds Help from the pages that the section "Manual" of README.md links to.
//!
//! `docs/NAME.md` becomes `help-NAME.html`, beside index.html, so its relative links work both in
//! the Help dialog and when the file is opened by itself.

mod markdown;

use std::path::Path;
use std::{fs, io};

use markdown::{Page, convert_page, escape_html, list_linked_pages};

const CONTENTS_NAME: &str = "contents";
const STYLE_SHEETS: [&str; 2] = ["static/css/base.css", "static/css/help.css"];

pub struct SiteFile {
    /// Relative to index.html.
    pub path: String,
    pub content: Vec<u8>,
}

/// Like `fs::read`, with the path in the error message.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path)
        .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

fn read_text(path: &Path) -> io::Result<String> {
    String::from_utf8(read_file(path)?).map_err(io::Error::other)
}

/// Returns the Markdown of the contents page, with links relative to docs/.
fn extract_contents(readme: &str) -> io::Result<String> {
    let section = readme.split("\n## ").find_map(|section| section.strip_prefix("Manual"));
    let section = section.ok_or_else(|| io::Error::other("README.md has no section “Manual”"))?;
    Ok(format!("# Contents{}", section.replace("](docs/", "](")))
}

fn render_page(page: &Page, navigation: &[(String, String)]) -> String {
    let render_link = |(name, label): &(String, String)| {
        let current = if *name == page.name { r#" aria-current="page""# } else { "" };
        format!(r#"<a href="help-{name}.html"{current}>{}</a>"#, escape_html(label))
    };
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8" />
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'self'; img-src 'self'" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<meta name="color-scheme" content="light dark" />
<title>{title} · MSE Lab</title>
<link rel="icon" type="image/svg+xml" href="icon.svg" />
<link rel="stylesheet" href="help.css" />
</head>
<body class="manual-page">
<header><a href="./">Open MSE Lab</a></header>
<main class="manual">
<nav aria-label="Help pages">{links}</nav>
<article tabindex="0" aria-label="{title}">
{body}</article>
</main>
</body>
</html>
"#,
        title = escape_html(&page.title),
        links = navigation.iter().map(render_link).collect::<String>(),
        body = page.html,
    )
}

/// Returns Help's pages, their pictures and their style sheet, for the project in `root`.
pub fn build_site_files(root: &Path) -> io::Result<Vec<SiteFile>> {
    let contents = extract_contents(&read_text(&root.join("README.md"))?)?;
    let mut navigation = vec![(CONTENTS_NAME.to_owned(), "Contents".to_owned())];
    navigation.extend(list_linked_pages(&contents));
    let names: Vec<&str> = navigation.iter().map(|(name, _)| name.as_str()).collect();
    let (docs_directory, mut files) = (root.join("docs"), Vec::new());
    for &name in &names {
        let page = match name {
            CONTENTS_NAME => convert_page(name, &contents, &names),
            _ => {
                convert_page(name, &read_text(&docs_directory.join(format!("{name}.md")))?, &names)
            }
        };
        let content = render_page(&page, &navigation).into_bytes();
        files.push(SiteFile { path: format!("help-{name}.html"), content });
        for path in page.picture_paths {
            files.push(SiteFile { content: read_file(&docs_directory.join(&path))?, path });
        }
    }
    let sheets: io::Result<Vec<_>> =
        STYLE_SHEETS.iter().map(|sheet| read_file(&root.join(sheet))).collect();
    files.push(SiteFile { path: "help.css".into(), content: sheets?.concat() });
    Ok(files)
}
