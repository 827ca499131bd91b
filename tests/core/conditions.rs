use mse_lab::core::data::{Column, Table};
use mse_lab::core::formula::{ColumnScope, Condition, FormulaError};
use mse_lab::core::text::ColumnType;
use proptest::prelude::*;

use crate::support::create_seeded_config;

fn create_table() -> Table {
    let dates = Column::new("day", "", vec![2023.5, 2024.0, 2024.5, 2025.0, 2025.5]);
    Table::new(vec![
        Column::new("year", "", vec![2007.0, 2009.0, 2009.0, 2008.0, f64::NAN]),
        Column::new("Body mass", "g", vec![3000.0, 3500.0, 4000.0, 4500.0, 5000.0]),
        Column::new("R and D", "kg", vec![0.1 + 0.2, 1.0, 2.0, 3.0, 4.0]),
        Column { column_type: ColumnType::Date, ..dates },
        Column::from_labels("sex", ["male", "female", "male", "female", ""]),
        Column::from_labels(
            "country",
            ["Trinidad and Tobago", "Trinidad", "Côte d'Ivoire", "<50K (est.)", "New Zealand"],
        ),
    ])
}

fn parse_condition(text: &str, table: &Table) -> Result<Condition, FormulaError> {
    Condition::parse(text, &ColumnScope::new(&table.columns))
}

#[test]
fn conditions_select_rows_and_print_as_equivalent_text() {
    let table = create_table();
    for (text, expected) in [
        ("", &[0, 1, 2, 3, 4][..]),
        ("year = 2009 and sex = female", &[1]),
        ("YEAR==2009&&Sex=='FEMALE'", &[1]),
        ("year = 2007 or year = 2009 and sex = female", &[0, 1]),
        ("(year = 2007 or year = 2009) and sex = male", &[0, 2]),
        ("not (year = 2009 or sex is male)", &[3, 4]),
        ("sex != male", &[1, 3, 4]),
        ("sex is empty or year is empty", &[4]),
        ("sex is not NA", &[0, 1, 2, 3]),
        ("female = sex", &[1, 3]),
        ("year in (2007, 2008)", &[0, 3]),
        ("sex not in (male, \"\")", &[1, 3]),
        ("Body mass >= 4 kg", &[2, 3, 4]),
        ("Body mass (g) < 3500", &[0]),
        ("3 kg < \"Body mass\" ≤ 4000", &[1, 2]),
        ("Body mass between 3500 and 4.5 kg and sex = female", &[1, 3]),
        ("R and D = 0.3", &[0]),
        ("R and D > 0.3 and R and D < pi/2", &[1]),
        ("(Body mass - 3000)/1000 > R and D - 1", &[0, 1]),
        ("(year - 2000)^2 > 50", &[1, 2, 3]),
        ("day >= 2024-01-01 and day < 2025-01-01", &[1, 2]),
        ("country = Trinidad and Tobago", &[0]),
        ("country = Trinidad and sex = female", &[1]),
        ("country = Côte d'Ivoire or (country = <50K (est.))", &[2, 3]),
        ("country in (New Zealand, Trinidad and Tobago)", &[0, 4]),
    ] {
        let condition =
            parse_condition(text, &table).unwrap_or_else(|error| panic!("{text}: {error}"));
        let passes = condition.evaluate(&table);
        assert_eq!(Vec::from_iter((0..5).filter(|&row| passes[row])), expected, "{text}");
        let printed = condition.format(&ColumnScope::new(&table.columns));
        assert_eq!(
            parse_condition(&printed, &table).map(|other| other.evaluate(&table)),
            Ok(passes),
            "{printed}"
        );
    }
}

#[test]
fn errors_name_the_cause_and_suggest_the_fix() {
    let table = create_table();
    for (text, highlighted, message) in [
        ("sex = femal", "femal", "No row has “femal” in “sex”. Choose from: male, female."),
        ("yaer = 2009", "yaer", "There is no column called “yaer”"),
        ("sxe = female", "sxe", "There is no column called “sxe”"),
        ("female", "female", "as in: sex = female"),
        ("sex = male or female", "female", "as in: sex in (male, female)"),
        ("year", "year", "as in: year > 0"),
        ("year = 2009 and", "and", "Something must follow"),
        ("sex =", "=", "Something must follow"),
        ("year = 2009, sex = male", "2009, sex =", "Put “and” or “or”"),
        ("sex > male", "sex > male", "compare it with = or ≠"),
        ("2 sex > 1", "sex", "holds text"),
        ("Body mass > 4 s", "4 s", "can’t be converted to g"),
        ("Body mass > R and D", "Body mass > R and D", "different units"),
        ("day > 01/04/2024", "01/04/2024", "day or the month first"),
        ("(year = 2009", "(", "never closed"),
        ("sex = \"male", "\"", "never closed"),
        ("1 < 2", "1 < 2", "must use a column"),
    ] {
        let error = parse_condition(text, &table).unwrap_err();
        assert!(error.to_string().contains(message), "{text}: {error}");
        let actual: String = text.chars().take(error.range.end).skip(error.range.start).collect();
        assert_eq!(actual, highlighted, "{text}");
    }
}

proptest! {
    #![proptest_config(create_seeded_config(3_000))]

    #[test]
    fn any_text_gives_an_error_within_it_or_a_condition_that_round_trips(
        parts in prop::collection::vec(prop::sample::select(vec![
            "year", "sex", "day", "male", "2009", "1", "kg", " ", " ", " = ", " = ", "<", "≠", " and ", " or ",
            "not ", " in ", " between ", "(", ")", "[", "]", ",", "\"", "'", "-", "empty", "mean", "year > 1", "sex = male",
        ]), 0..9),
    ) {
        let (table, text) = (create_table(), parts.concat());
        match parse_condition(&text, &table) {
            Ok(condition) => {
                let printed = condition.format(&ColumnScope::new(&table.columns));
                let reparsed = parse_condition(&printed, &table).map(|other| other.evaluate(&table));
                prop_assert_eq!(reparsed, Ok(condition.evaluate(&table)), "{} prints as {}", text, printed);
            }
            Err(error) => prop_assert!(error.range.end <= text.chars().count(), "{}", text),
        }
    }
}
