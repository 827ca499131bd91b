//! Whole rows, headers and totals in a pasted block.

use mse_lab::core::data::ExclusionReason;
use mse_lab::state::document::{Dataset, DatasetEdit};

use super::support::*;

const MARKS: &str = "Name,Age,Note,Hours,Mark\nAna,14,a,1.5,13\nBo,17,b,2.5,31\nCy,15,c,4.5,47\n";

fn format_row(dataset: &Dataset, row: usize) -> String {
    let values = Vec::from_iter(
        dataset
            .table
            .list_numeric_columns()
            .into_iter()
            .map(|index| dataset.table.columns[index].values[row]),
    );
    format!("{} {values:?}", dataset.table.get_row_label(row))
}

#[test]
fn a_block_as_wide_as_the_file_fills_its_columns() {
    let dataset = import_dataset(MARKS);
    for text in [
        "Di\t16\td\t7\t60\n",
        "Di\t16\td\t7\t60\t\t\r\n",
        "Name\tAge\tNote\tHours\tMark\nDi\t16\td\t7\t60",
        "Mark\tHours\tName\tAge\n60\t7\tDi\t16",
    ] {
        let pasted = paste(&dataset, 3, &[1, 2], text);
        assert_eq!(
            (pasted.table.row_count(), &*format_row(&pasted, 3)),
            (4, "Di [16.0, 7.0, 60.0]"),
            "{text}"
        );
    }
    assert_eq!(format_row(&paste(&dataset, 3, &[1, 2], "7\t60"), 3), " [NaN, 7.0, 60.0]");
}

#[test]
fn the_parts_of_a_pasted_date_are_joined() {
    let log =
        import_dataset("Date,Time,y\n2026-01-01,10:00,1\n2026-01-01,16:00,2\n2026-01-02,10:00,4\n");
    assert_eq!(
        format_row(&paste(&log, 3, &[0, 1], "2026-01-02\t22:00\t9"), 3),
        " [36.0, 22.0, 9.0]"
    );
    let parts = import_dataset("Year,Month,Day,y\n2026,1,1,5\n2026,1,20,2\n2026,2,3,4\n");
    let pasted = paste(&parts, 3, &[3, 4], "2026\t2\t10\t9");
    assert_eq!(format_row(&pasted, 3), " [2026.0, 2.0, 10.0, 40.0, 9.0]");
}

#[test]
fn a_pasted_total_is_excluded() {
    let dataset = import_dataset(MARKS);
    let of_all_rows = paste(&dataset, 3, &[1, 2], "Di\t16\td\t7\t60\nTotal\t\t\t15.5\t151");
    assert_eq!(*of_all_rows.table.auto_excluded_rows, [(4, ExclusionReason::Total)]);
    let of_the_block = paste(&dataset, 3, &[1, 2], "7.5\t61\n8.25\t77\n9.5\t83\n25.25\t221");
    assert_eq!(*of_the_block.table.excluded_rows, [6]);
}

#[test]
fn new_data_does_not_inherit_an_exclusion() {
    let dataset = import_dataset(&format!("{MARKS}Total,46,,8.5,91\n"));
    let dataset = dataset.apply_edit(DatasetEdit::ToggleExcluded(1)).unwrap();
    assert_eq!(*dataset.table.excluded_rows, [1, 3]);
    let pasted = paste(&dataset, 1, &[1, 2], "3\t33\n5\t52\n6\t57");
    assert!(pasted.table.excluded_rows.is_empty() && pasted.table.auto_excluded_rows.is_empty());
    assert_eq!(
        [1, 3].map(|row| format_row(&pasted, row)),
        ["Bo [17.0, 3.0, 33.0]", " [NaN, 6.0, 57.0]"]
    );
    let unchanged = paste(&dataset, 1, &[1, 2], "2.5\t31\n4.5\t48");
    assert_eq!(*unchanged.table.excluded_rows, [1, 3]);
}

#[test]
fn the_unit_in_a_pasted_header_applies_to_its_cells() {
    let dataset = import_dataset("Time (min),y\n1,5\n2,7\n4,8\n");
    assert_eq!(format_row(&paste(&dataset, 3, &[0, 1], "Time (s)\ty\n300\t9"), 3), " [5.0, 9.0]");
}
