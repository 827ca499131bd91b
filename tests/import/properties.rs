//! Property tests: every dialect round-trips, and no input makes the importer panic.

use std::io::{Cursor, Read, Write};

use mse_lab::core::data::MAX_MAGNITUDE;
use mse_lab::core::data::column_inference::{infer_fit_columns, infer_score_columns};
use mse_lab::import::{
    ColumnKind, ImportError, ImportOutcome, OverrideChange, Separator, transpose_table,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::support::*;
use crate::workbooks::CLASS_FILES;

#[derive(Clone, Debug)]
struct Dialect {
    separator: &'static str,
    /// The decimal mark and the thousands separator.
    number_marks: (&'static str, &'static str),
    /// Prefix and suffix of a negative number.
    negative_affixes: (&'static str, &'static str),
    line_ending: &'static str,
    preamble: &'static str,
    footer: &'static str,
    has_header: bool,
    has_names: bool,
    is_quoted: bool,
    is_utf16: bool,
}

prop_compose! {
    fn generate_dialect()(
        separator in select(&[",", ";", "\t", "|", " ", "   ", "; "][..]),
        number_marks in select(&[(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\u{a0}")][..]),
        negative_affixes in select(&[("-", ""), ("−", ""), ("(", ")"), ("", "-")][..]),
        line_ending in select(&["\n", "\r\n", "\r"][..]),
        preamble in select(&["", "Results of the survey in the spring term\n\n", "# run 7, 2026\n#\n# by hand on a wet and windy day\n"][..]),
        footer in select(&["", "\n", "\n\nSource: our own survey\n"][..]),
        [has_header, has_names, is_quoted, is_utf16] in any::<[bool; 4]>(),
    ) -> Dialect {
        Dialect { separator, number_marks, negative_affixes, line_ending, preamble, footer, has_header, has_names, is_quoted, is_utf16 }
    }
}

impl Dialect {
    fn format_number(&self, hundredths: i32) -> String {
        let mut integer = (hundredths.abs() / 100).to_string();
        for split in (1..integer.len()).rev().skip(2).step_by(3) {
            integer.insert_str(split, self.number_marks.1);
        }
        let (prefix, suffix) = if hundredths < 0 { self.negative_affixes } else { ("", "") };
        format!("{prefix}{integer}{}{:02}{suffix}", self.number_marks.0, hundredths.abs() % 100)
    }

    fn format_line(&self, name: &str, cells: impl Iterator<Item = String>) -> String {
        let quote = |cell: String| match self.is_quoted || cell.contains(self.separator) {
            true => format!("\"{cell}\""),
            false => cell,
        };
        let name = self.has_names.then(|| name.to_string());
        name.into_iter().chain(cells).map(quote).collect::<Vec<_>>().join(self.separator)
    }

    fn encode_file(&self, rows: &[Vec<i32>]) -> Vec<u8> {
        let headers = ["a", "b", "c", "d"].map(String::from).into_iter().take(rows[0].len());
        let header = self.has_header.then(|| self.format_line("name", headers));
        let lines = rows
            .iter()
            .map(|row| self.format_line("Zoë", row.iter().map(|&cell| self.format_number(cell))));
        let lines: Vec<_> = header.into_iter().chain(lines).collect();
        let text = [self.preamble, &lines.join("\n"), self.footer]
            .concat()
            .replace('\n', self.line_ending);
        match self.is_utf16 {
            true => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            false => text.into_bytes(),
        }
    }
}

fn generate_rows() -> impl Strategy<Value = Vec<Vec<i32>>> {
    let cell = || prop_oneof![-999..999, -999_999_999..999_999_999];
    (2..=4usize).prop_flat_map(move |width| vec(vec(cell(), width), 2..12))
}

/// Asserts the invariants of `outcome` that the UI relies on.
fn assert_invariants(outcome: ImportOutcome) {
    match outcome.result {
        Err(ImportError::Rejected(reason)) => assert!(reason.ends_with('.')),
        Err(ImportError::Ambiguous(prompt)) => assert_eq!(prompt.options.len(), 2),
        Ok(table) => {
            for table in transpose_table(&table).into_iter().chain([table]) {
                assert!(table.columns.len() >= 2 && table.row_count() > 0);
                for values in table.columns.iter().map(|column| &column.values) {
                    assert_eq!(values.len(), table.row_count());
                    assert!(
                        values.iter().all(|value| value.is_nan() || value.abs() <= MAX_MAGNITUDE)
                    );
                }
                let ((x, y), scored) = (infer_fit_columns(&table), infer_score_columns(&table));
                assert!(
                    x != y
                        && scored.actual < table.columns.len()
                        && !scored.models.contains(&scored.actual)
                );
            }
        }
    }
}

fn assert_import_invariants(file: &[u8], selections: &[usize]) {
    assert_invariants(run_import(file, selections));
}

const XML_TOKENS: [&str; 9] = ["", "0", "9", "99999999999", "-", "\"", "<", "ZZZZ", "é"];

const TEXT_TOKENS: [&str; 44] = [
    "12:30",
    "2024-03-09",
    "-999",
    "28.01.",
    "1",
    "23",
    "456",
    "2024",
    "0",
    ".",
    ",",
    ",",
    ";",
    "\t",
    " ",
    "  ",
    "|",
    "\n",
    "\n",
    "\n",
    "\r",
    "\"",
    "#",
    "-",
    "/",
    ":",
    "(",
    ")",
    "e",
    "$",
    "%",
    "é",
    "−",
    "１",
    "x",
    "NA",
    "Total",
    "Jan",
    "kg",
    "\u{1}",
    "\u{feff}",
    "\u{a0}",
    "+",
    "1,2\n",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_table_round_trips_in_any_dialect(dialect in generate_dialect(), rows in generate_rows()) {
        let table = parse_table(dialect.encode_file(&rows));
        let column = |index: usize| rows.iter().map(|row| f64::from(row[index]) / 100.0).collect();
        let expected: Vec<Vec<f64>> = (0..rows[0].len()).map(column).collect();
        prop_assert_eq!(get_values(&table), expected);
        prop_assert_eq!(table.has_header, dialect.has_header);
    }

    #[test]
    fn arbitrary_bytes_never_panic(bytes in vec(any::<u8>(), 0..200)) {
        assert_import_invariants(&bytes, &[]);
    }

    #[test]
    fn random_token_sequences_never_panic(tokens in vec(select(&TEXT_TOKENS[..]), 0..60), selections in vec(0..2usize, 0..4)) {
        assert_import_invariants(tokens.concat().as_bytes(), &selections);
    }

    /// Panics are not caught here, because they cannot be caught in wasm.
    #[test]
    fn corrupt_workbooks_never_panic(file in select(&CLASS_FILES[..]), changes in vec(any::<(Index, u8)>(), 1..12)) {
        let mut file = file.to_vec();
        for (index, byte) in changes {
            *index.get_mut(&mut file) = byte;
        }
        assert_import_invariants(&file, &[]);
    }

    /// Corrupting the archive usually fails its checksum, so this corrupts the XML entries instead.
    #[test]
    fn workbooks_with_corrupt_xml_never_panic(
        file in select(vec![CLASS_FILES[0], CLASS_FILES[2]]),
        changes in vec((any::<Index>(), select(&XML_TOKENS[..])), 1..4),
        corrupt_index in any::<Index>(),
    ) {
        let mut archive = ZipArchive::new(Cursor::new(file)).unwrap();
        let (corrupt_index, mut zip) = (corrupt_index.index(archive.len()), ZipWriter::new(Cursor::new(Vec::new())));
        for index in 0..archive.len() {
            let (mut part, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
            part.read_to_end(&mut bytes).unwrap();
            for (offset, token) in changes.iter().filter(|_| index == corrupt_index) {
                let offset = offset.index(bytes.len() + 1);
                bytes.splice(offset..bytes.len().min(offset + 1), token.bytes());
            }
            let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
            zip.start_file(part.name().unwrap(), options).unwrap();
            zip.write_all(&bytes).unwrap();
        }
        assert_import_invariants(&zip.finish().unwrap().into_inner(), &[]);
    }

    #[test]
    fn no_overrides_make_the_reader_panic(
        tokens in vec(select(&TEXT_TOKENS[..]), 0..60),
        [header, first, last, column] in [0..12usize, 0..12, 0..12, 0..4],
        kind in select(&ColumnKind::ALL[..]),
        separator in select(&Separator::ALL[..]),
        enabled in any::<[bool; 6]>(),
    ) {
        let changes = [
            OverrideChange::Separator(separator),
            OverrideChange::Header(header.checked_sub(1)),
            OverrideChange::FirstRow(first),
            OverrideChange::LastRow(last),
            OverrideChange::Kind(column, kind),
            OverrideChange::Transposed(true),
        ];
        let changes: Vec<_> = changes.into_iter().zip(enabled).filter_map(|(change, is_enabled)| is_enabled.then_some(change)).collect();
        assert_invariants(import_with_overrides(tokens.concat(), &changes));
    }
}
