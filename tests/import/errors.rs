//! Import errors, size limits and progress reporting.

use mse_lab::core::data::{MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS};
use mse_lab::import::{ImportOverrides, import_table};

use crate::support::*;

#[test]
fn errors_name_the_cause() {
    assert_rejected(" \n", "empty");
    assert_rejected("\nname,town\nAna,Oslo\n", "Line 2 reads “name,town”");
    assert_rejected(
        "x,y\n1,5,2,5\n3,5,4,5\n",
        "Line 2 has 4 cells, but the header on line 1 has 2",
    );
    assert_rejected("%PDF-1.7\n1 0 obj\n", "a PDF document");
    assert_rejected("[\n {\"x\": 1,\n \"y\": 2}]", "JSON");
    assert_rejected("<table><tr><td>1</td></tr></table>", "a web page");
    assert_rejected(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "a picture");
    assert_rejected(b"\xFF\xD8\xFF\xE0\0\x10JFIF", "a picture");
    assert_rejected(b"PK\x03\x04 cut off", "cut off");
    assert_rejected("BEGIN:VCALENDAR\nVERSION:2.0\nSEQUENCE:0\n", "a calendar");
    assert_rejected(
        "   February 2026\nSu Mo Tu We Th Fr Sa\n 1  2  3  4  5  6  7\n 8  9 10 11 12 13 14\n\
         15 16 17 18 19 20 21\n22 23 24 25 26 27 28\n",
        "a calendar",
    );
}

#[test]
fn prose_containing_numbers_is_rejected() {
    for text in [
        "Dear Ms Okafor,\n\nClass 7 meets in room 12 on 3 May, 2026.\nIt costs 15 euros.\n\nYours,\nSam\n",
        "The mean of 12 and 14 is 13.",
        "We measured 5 plants, 3 of which died, in 2 weeks",
        "# Widget\n\nVersion 2 of the widget.\n\n## Install\n\n1. Download it\n2. Unpack it\n3. Run it\n\nNeeds 4 GB and 2 cores.\n",
        "Shopping\n2 eggs\nmilk\nbread\nsome of those 3 cheeses\nbutter\n",
        "Sehr geehrte Eltern,\n\nam 12.03.2026 fahren wir um 8:30 ab.\nBitte 5 Euro mitgeben, danke.\n",
        "Sam Lee\n12 High Street\nLeeds\n0113 496 0000\n\nDear Sir,\nI am writing about invoice 4411.\n",
        "Minutes\n\nPresent: 12\nThe chair opened the meeting.\nWe agreed to meet again.\n\n2026\n",
    ] {
        assert_rejected(text, "No table of numbers");
    }
}

#[test]
fn columns_are_limited() {
    let row = |columns| vec!["1"; columns].join(",");
    assert_eq!(parse_table(row(MAX_COLUMNS)).columns.len(), MAX_COLUMNS);
    assert_rejected(row(MAX_COLUMNS + 1), "Line 1 has more columns than the limit of 2000");
    assert_rejected(format!("x\n{}", ",".repeat(2_000_000)), "No table");
}

#[test]
fn bytes_and_rows_are_limited() {
    assert_rejected(vec![0; MAX_FILE_BYTES + 1], "200 MB");
    assert_rejected("1\n".repeat(MAX_ROWS + 1), "5 million rows");
}

#[test]
fn too_many_cells_are_rejected_before_they_are_parsed() {
    let file = format!("{}\n", ["1"; 100].join(",")).repeat(2_000) + &"1\n".repeat(600_000);
    let mut progress = 0.0;
    let outcome = import_table(file.as_bytes(), &Default::default(), &mut |step| progress = step);
    let message = outcome.result.unwrap_err().to_string();
    assert!(message.contains("line 501001") && message.contains("50 million cells"), "{message}");
    assert!(progress < 0.2, "{progress}");
}

#[test]
fn a_very_long_cell_is_truncated() {
    let table = parse_table(format!("name,x,y\n{},1,2\nBo,2,3\n", "é".repeat(3_000_000)));
    assert_eq!(table.get_row_label(0), "é".repeat(1_000));
}

#[test]
fn progress_increases_in_at_most_100_steps() {
    let file = format!("{}1,5;2\n", "1;2\n".repeat(200_000));
    let mut steps = Vec::new();
    import_table(file.as_bytes(), &ImportOverrides::default(), &mut |step| steps.push(step));
    assert!((20..=100).contains(&steps.len()), "{steps:?}");
    assert!(steps.is_sorted() && steps.iter().all(|step| (0.0..=1.0).contains(step)));
}
