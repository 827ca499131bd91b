//! Selecting a file's cells by keyboard.

use mse_lab::import::{ImportOverrides, import_table};
use mse_lab::state::table::RangeSelection;

#[test]
fn keys_move_and_extend_the_selection() {
    let file = format!("Title,,,,\n,x,y,,z\n{}", ",1,2,,3\n".repeat(5_000));
    let outcome = import_table(file.as_bytes(), &ImportOverrides::default(), &mut |_| ());
    let report = outcome.report.unwrap();
    let press_key = |selection: RangeSelection, key, has_shift, has_control| {
        selection.move_to(selection.find_key_target(&report, key, has_control).unwrap(), has_shift)
    };
    let start = press_key(RangeSelection::from_report(&report), "ArrowLeft", false, false);
    assert_eq!((start.cursor, start.to_range()), ((1, 0), None));
    let corner = press_key(start, "ArrowRight", false, false);
    let extended = press_key(press_key(corner, "ArrowRight", true, true), "ArrowDown", true, true);
    assert_eq!(extended.to_range().unwrap().to_string(), "B2:C5002");
    assert_eq!(press_key(extended, "ArrowRight", false, true).cursor, (5_001, 4));
    assert_eq!(start.find_key_target(&report, "a", false), None);
}
