use mse_lab::core::data::datasets::*;
use mse_lab::core::text::ColumnType;

#[test]
fn every_row_is_complete() {
    let quartet = (0..4).map(|set| (load_anscombe(set), 11));
    let others = [
        (load_six_points(), 6),
        (load_moore(), 48),
        (load_moore_test(), 5),
        (load_hubble(), 24),
        (load_planets(), 8),
        (load_penguins(), 342),
        (load_five_houses(), 5),
    ];
    for (table, row_count) in quartet.chain(others) {
        assert_eq!(table.columns.iter().filter(|column| !column.is_categorical()).count(), 2);
        assert_eq!(table.columns[1].values.len(), row_count);
        assert_eq!(table.select_complete_rows(&[0, 1]).len(), row_count);
    }
}

#[test]
fn chips_are_named_and_counted_from_1971() {
    let (training, later) = (load_moore(), load_moore_test());
    assert_eq!(training.get_row_label(1), "Intel 8008, 1972");
    assert_eq!(later.get_row_label(4), "AMD Instinct MI300A, 2023");
    assert_eq!(training.columns[0].values[0], 0.0);
    assert_eq!(*later.columns[0].values, [48.0, 49.0, 50.0, 51.0, 52.0]);
    assert_eq!(later.columns[0].column_type, ColumnType::YearsSince(1971));
}

#[test]
fn rows_have_names_where_the_source_gives_them() {
    assert_eq!(load_planets().get_row_label(2), "Earth");
    assert_eq!(load_penguins().get_row_label(341), "Chinstrap");
    assert_eq!(load_five_houses().get_row_label(3), "House 4");
    assert!(load_six_points().find_label_column().is_none());
}

#[test]
fn penguin_bills_have_a_species_sex_and_year() {
    let table = load_penguin_bills();
    let count_rows = |predicate: &dyn Fn(usize) -> bool| {
        (0..table.row_count()).filter(|&row| predicate(row)).count()
    };
    let [.., species, sex, year] = &table.columns[..] else { panic!("expected five columns") };
    assert_eq!(table.select_complete_rows(&[0, 1]).len(), 342);
    for (name, expected) in [("Adelie", 151), ("Gentoo", 123), ("Chinstrap", 68)] {
        assert_eq!(count_rows(&|row| species.get_label(row) == name), expected);
    }
    assert_eq!(count_rows(&|row| sex.get_label(row) == "female" && year.values[row] == 2009.0), 58);
}
