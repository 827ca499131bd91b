//! xlsx: the sheet list, shared strings and number formats.
//!
//! calamine does not tell which rows are hidden, and a second pass for them doubles the time.

use std::collections::{BTreeMap, BTreeSet};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::container::{Archive, format_corrupt_error, read_entry};
use super::number_format::{EPOCH_1900, EPOCH_1904, NumberFormat};
use super::xlsx_sheet::{SharedParts, read_sheet, read_string};
use super::xml::{get_attribute, iter_tags};
use super::{SheetInfo, Workbook};
use crate::core::data::Categories;
use crate::import::error::ReadError;
use crate::import::grid::Grid;
use crate::import::limits::{self, MAX_CELL_BYTES};
use crate::import::progress::ImportProgress;

pub struct XlsxReader<'a> {
    archive: Archive<'a>,
    /// Each sheet, with the path of its XML part.
    sheets: Vec<(SheetInfo, String)>,
    parts: SharedParts,
    /// The lower-case paths of the sheets read so far, and their total size.
    read_paths: BTreeSet<String>,
    read_bytes: usize,
}

/// Reads `path`, ignoring case and accepting `\` for `/`. Empty if the part is missing.
fn read_xml_part(archive: &mut Archive, path: &str) -> Result<String, ReadError> {
    if let Some(bytes) = read_entry(archive, path)? {
        return String::from_utf8(bytes).map_err(format_corrupt_error);
    }
    let mut names = archive.file_names().flatten();
    let name = names.find(|name| name.replace('\\', "/").eq_ignore_ascii_case(path));
    let name = name.map(|name| name.to_string()).unwrap_or_default();
    drop(names);
    String::from_utf8(read_entry(archive, &name)?.unwrap_or_default()).map_err(format_corrupt_error)
}

fn has_local_name(tag: &BytesStart, name: &str) -> bool {
    tag.local_name().as_ref() == name
}

impl<'a> XlsxReader<'a> {
    pub fn open(mut archive: Archive<'a>) -> Result<Self, ReadError> {
        let relationships = read_xml_part(&mut archive, "xl/_rels/workbook.xml.rels")?;
        let relationships: Vec<_> = iter_tags(&relationships).collect();
        let list_paths = |key: &str| -> BTreeMap<String, String> {
            let to_entry = |relationship: &BytesStart| {
                let target = get_attribute(relationship, "Target")?;
                let path =
                    target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), String::from);
                Some((get_attribute(relationship, key)?, path))
            };
            relationships.iter().filter_map(to_entry).collect()
        };
        let paths_by_id = list_paths("Id");
        let (mut sheets, mut epoch, mut needs_calculation) = (Vec::new(), EPOCH_1900, false);
        for tag in iter_tags(&read_xml_part(&mut archive, "xl/workbook.xml")?) {
            if matches!(get_attribute(&tag, "date1904").as_deref(), Some("1" | "true")) {
                epoch = EPOCH_1904;
            } else if has_local_name(&tag, "calcPr") {
                needs_calculation = ["fullCalcOnLoad", "forceFullCalc"]
                    .iter()
                    .any(|name| matches!(get_attribute(&tag, name).as_deref(), Some("1" | "true")));
            } else if has_local_name(&tag, "sheet") {
                let id = tag.attributes().flatten().find(|id| id.key.as_ref().ends_with(":id"));
                let path =
                    id.and_then(|id| paths_by_id.get(&*id.value).cloned()).unwrap_or_default();
                let is_hidden =
                    get_attribute(&tag, "state").is_some_and(|state| state != "visible");
                sheets.push(((get_attribute(&tag, "name").unwrap_or_default(), is_hidden), path));
            }
        }
        let paths_by_type = list_paths("Type");
        let find_path_by_type = |kind: &str| {
            let entry = paths_by_type.iter().find(|(name, _)| name.ends_with(kind));
            entry.map(|(_, path)| path.clone()).unwrap_or_default()
        };
        let parts = SharedParts {
            strings: parse_shared_strings(&read_xml_part(
                &mut archive,
                &find_path_by_type("/sharedStrings"),
            )?)?,
            formats: parse_formats(&read_xml_part(&mut archive, &find_path_by_type("/styles"))?),
            epoch,
            needs_calculation,
        };
        Ok(Self { archive, sheets, parts, read_paths: BTreeSet::new(), read_bytes: 0 })
    }
}

impl Workbook for XlsxReader<'_> {
    fn list_sheets(&self) -> Vec<SheetInfo> {
        self.sheets.iter().map(|(name, _)| name.clone()).collect()
    }

    fn read_grid(
        &mut self,
        sheet: usize,
        progress: &mut ImportProgress,
    ) -> Result<Grid, ReadError> {
        // A sheet that shares the part of an earlier one can't be a better choice than that one.
        let path = &self.sheets[sheet].1;
        if !self.read_paths.insert(path.to_ascii_lowercase()) {
            return Ok(Grid::default());
        }
        let xml = read_xml_part(&mut self.archive, path)?;
        self.read_bytes += xml.len();
        limits::check_decompressed_size(self.read_bytes)?;
        match xml.as_str() {
            "" => Err(format_corrupt_error("a sheet is missing")),
            xml => read_sheet(xml, &self.parts, progress),
        }
    }
}

fn parse_shared_strings(xml: &str) -> Result<Categories, ReadError> {
    let mut reader = Reader::from_str(xml);
    let (mut strings, mut text) = (Categories::default(), String::new());
    loop {
        match reader.read_event().map_err(format_corrupt_error)? {
            Event::Start(tag) if has_local_name(&tag, "si") => {
                read_string(&mut reader, &mut text)?;
                strings.push(&text[..text.floor_char_boundary(MAX_CELL_BYTES)]);
            }
            Event::Empty(tag) if has_local_name(&tag, "si") => strings.push(""),
            Event::Eof => return Ok(strings),
            _ => {}
        }
    }
}

/// The number format of each cell style.
fn parse_formats(xml: &str) -> Vec<NumberFormat> {
    let id = |tag: &BytesStart| get_attribute(tag, "numFmtId")?.parse::<u32>().ok();
    let (mut codes, mut formats) = (BTreeMap::new(), Vec::new());
    let mut is_in_cell_styles = false;
    for tag in iter_tags(xml) {
        match tag.local_name().as_ref() {
            "numFmt" => codes.extend(id(&tag).zip(get_attribute(&tag, "formatCode"))),
            name @ ("cellXfs" | "cellStyleXfs") => is_in_cell_styles = name == "cellXfs",
            "xf" if is_in_cell_styles => {
                let id = id(&tag).unwrap_or(0);
                formats.push(NumberFormat::new(id, codes.get(&id)));
            }
            _ => {}
        }
    }
    formats
}
