use mse_lab::core::data::Column;
use mse_lab::state::document::DatasetEdit;
use mse_lab::state::document::FilteredRows;
use mse_lab::state::table::{ColumnFormat, ComputedCell, list_exclusions};

use super::support::*;

#[test]
fn cells_in_a_column_have_equal_decimal_places() {
    let cases: [(&[f64], &[&str]); 6] = [
        (&[1.0, 2.5, -0.125, f64::NAN], &["1.000", "2.500", "-0.125", ""]),
        (&[1958.2027, 2001.0], &["1958.2027", "2001.0000"]),
        (&[2300.0, 5.8e13], &["2300", "58000000000000"]),
        (&[13.0 / 3.0, 12.5], &["4.3333", "12.5000"]),
        (&[0.1 + 0.2, 1.0], &["0.3", "1.0"]),
        (&[6.626e-34, 1e-33], &["6.626e-34", "1.000e-33"]),
    ];
    for (values, expected) in cases {
        let column = Column::new("x", "", values.to_vec());
        let format = ColumnFormat::from_data(&column, 0..0);
        let actual: Vec<_> =
            (0..values.len()).map(|row| format.format_cell(&column, row)).collect();
        assert_eq!(actual, expected);
    }
}

#[test]
fn computed_cells_are_exact_if_short_and_otherwise_resolve_their_residuals() {
    let format_value = |cells: &[ComputedCell], value| {
        ColumnFormat::from_computed(cells.iter()).format_for_display(value)
    };
    assert_eq!(format_value(&[10.5625, 1.0].map(ComputedCell::Number), 1.0), "1.0000");
    assert_eq!(format_value(&[100.0 / 3.0, -1e-9].map(ComputedCell::Number), -1e-9), "0.00");
    assert_eq!(format_value(&[ComputedCell::Number(-9e8)], -9e8), "−900,000,000");
    let value = 2001.0 + 1.0 / 3.0;
    assert_eq!(
        format_value(&[ComputedCell::Prediction { value, error: 0.25 }], value),
        "2001.3333"
    );
}

const SAMPLE_CSV: &str = "Trial of 4 May\n\nDose,Mass\n1,2 kg\n2,NA\n3,4 kg\n4,300 lb\n5,6 kg,7\n6,\nNA,NA\n\
                    8,9 kg\n9,11 kg\n10,-999\n11,13 kg\n";

#[test]
fn each_skipped_row_has_a_specific_reason() {
    let [skipped] =
        &list_exclusions(&parse_table(SAMPLE_CSV), &[0, 1], 5, &FilteredRows::default())[..]
    else {
        panic!("one count");
    };
    assert_eq!(skipped.summary, "6 rows skipped");
    assert_eq!(
        skipped.items.iter().map(|item| &item.reason).collect::<Vec<_>>(),
        [
            "Row 2 (line 5): Mass holds “NA”, which is not a number.",
            "Row 4 (line 7): Mass holds “300 lb”, which is not a number like its others.",
            "Row 5 (line 8): “5 | 6 kg | 7” has too many or too few cells for the table’s columns.",
            "Row 6 (line 9): Mass has no number.",
            "Row 7 (line 10): Dose holds “NA”, which is not a number.",
            "Row 10 (line 13): Mass holds -999, a code for a missing value.",
        ]
    );
    let restore_edit = skipped.items[5].restore_edit.clone().unwrap();
    assert_eq!(
        import_dataset(SAMPLE_CSV).apply_edit(restore_edit).unwrap().table.columns[1].values[9],
        -999.0
    );
}

#[test]
fn excluded_rows_and_unparsed_columns_are_counted() {
    let dataset = import_dataset(
        "n,x,y,Mark\nAna,1.5,10,1/9\nBen,2.5,31,2/9\nCy,4.5,35,7/9\nTotal,8.5,76,\n",
    );
    let summaries = |table, used_count| -> Vec<_> {
        list_exclusions(table, &[0, 1], used_count, &FilteredRows::default())
            .into_iter()
            .map(|omission| omission.summary)
            .collect()
    };
    assert_eq!(summaries(&dataset.table, 3), ["1 row of totals left out", "1 column not read"]);
    let item = list_exclusions(&dataset.table, &[0, 1], 3, &FilteredRows::default())
        .remove(0)
        .items
        .remove(0);
    assert_eq!(item.reason, "Row 4 (line 5), “Total”: it holds the totals of other rows.");
    let restored = dataset.apply_edit(item.restore_edit.unwrap()).unwrap();
    assert_eq!(summaries(&restored.table, 4), ["1 column not read"]);
    let reduced = dataset.apply_edit(DatasetEdit::ToggleExcluded(0)).unwrap();
    assert_eq!(summaries(&reduced.table, 2)[0], "2 rows left out");
}
