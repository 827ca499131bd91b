//! Help's pages, as built from README.md and docs/.

use std::path::Path;

use mse_lab::state::glossary::{TERMS, format_term_address, split_terms};
use mse_manual::{SiteFile, build_site_files};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn build_files() -> Vec<SiteFile> {
    build_site_files(Path::new(ROOT)).unwrap()
}

fn list_attribute_values<'a>(html: &'a str, attribute: &str) -> Vec<&'a str> {
    let prefix = format!(" {attribute}=\"");
    html.split(&prefix).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

fn assert_address_exists(files: &[SiteFile], address: &str) {
    let (path, id) = address.split_once('#').unwrap_or((address, ""));
    let file = files.iter().find(|file| file.path == path);
    let text = String::from_utf8_lossy(&file.unwrap_or_else(|| panic!("{address}")).content);
    assert!(id.is_empty() || list_attribute_values(&text, "id").contains(&id), "{address}");
}

#[test]
fn every_link_and_picture_resolves() {
    let (files, mut addresses) = (build_files(), Vec::new());
    for file in files.iter().filter(|file| file.path.ends_with(".html")) {
        let html = str::from_utf8(&file.content).unwrap();
        for attribute in ["href", "src"] {
            addresses.extend(list_attribute_values(html, attribute));
        }
    }
    addresses.retain(|address| !["./", "icon.svg"].contains(address) && !address.contains("://"));
    addresses.iter().for_each(|address| assert_address_exists(&files, address));
    for expected in ["pictures/lab-report.png", "help-maths.html#statistics", "help-glossary.html"]
    {
        assert!(addresses.contains(&expected), "{expected}");
    }
}

#[test]
fn every_term_on_screen_has_a_glossary_entry() {
    let files = build_files();
    TERMS.iter().for_each(|term| assert_address_exists(&files, &format_term_address(term)));
    let mut link_count = 0;
    for entry in std::fs::read_dir(format!("{ROOT}/static/lesson")).unwrap() {
        let html = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        for address in list_attribute_values(&html, "href") {
            if address.starts_with("help-") {
                assert_address_exists(&files, address);
                link_count += 1;
            }
        }
    }
    assert!(link_count > 0);
}

#[test]
fn only_the_first_use_of_each_term_is_linked() {
    let parts = split_terms("Residuals: a residual, and the root mean squared error.", TERMS);
    let expected = [
        ("Residuals", Some("residual")),
        (": a residual, and the ", None),
        ("root mean squared error", Some("root mean squared error")),
        (".", None),
    ];
    assert_eq!(parts, expected);
    assert_eq!(split_terms("ŷ is autocorrelation", TERMS), [("ŷ is autocorrelation", None)]);
}
