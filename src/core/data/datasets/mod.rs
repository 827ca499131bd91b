//! Built-in datasets. The first line of each file cites its source. Each further line is a row:
//! two numbers and an optional label.

use std::ops::Range;

use mse_deferred::deferred;

use crate::core::data::table::{Column, Table};
use crate::core::text::ColumnType;

const MOORE_FIRST_YEAR: u16 = 1971;
/// Rows for the years up to 2018. Later rows form the test set.
const MOORE_TRAINING_ROWS: usize = 48;
const ANSCOMBE_SET_ROWS: usize = 11;
const PARABOLA_TRAINING_ROWS: usize = 8;
const PERIOD_UNCERTAINTIES: [f64; 6] = [0.03, 0.03, 0.02, 0.02, 0.01, 0.01];
const ALL_ROWS: Range<usize> = 0..usize::MAX;

/// The name and unit of each column.
type Headers = [(&'static str, &'static str); 2];
const XY_HEADERS: Headers = [("x", ""), ("y", "")];

fn parse_dataset(text: &str, rows: Range<usize>, headers: Headers, label_title: &str) -> Table {
    let mut values = [Vec::new(), Vec::new()];
    let mut labels = Vec::new();
    for line in text.lines().skip(1 + rows.start).take(rows.len()) {
        let mut cells = line.splitn(3, ' ');
        for (column, cell) in values.iter_mut().zip(&mut cells) {
            column.push(cell.parse().unwrap_or(f64::NAN));
        }
        if let Some(name) = cells.next() {
            labels.push(name);
        }
    }
    let columns = headers.into_iter().zip(values);
    let columns = columns.map(|((name, unit), values)| Column::new(name, unit, values));
    let labels = (!labels.is_empty()).then(|| Column::from_row_labels(label_title, labels));
    Table::new(columns.chain(labels).collect())
}

#[deferred]
fn load_transistor_counts(rows: Range<usize>) -> Table {
    let headers = [("Year", "years"), ("Transistors per chip", "transistors")];
    let mut table = parse_dataset(include_str!("moore.txt"), rows, headers, "");
    let mut labels = Vec::new();
    for row in 0..table.row_count() {
        labels.push(format!(
            "{}, {}",
            table.get_row_label(row),
            table.columns[0].values[row] as u32
        ));
        table.columns[0].values.make_mut()[row] -= f64::from(MOORE_FIRST_YEAR);
    }
    table.columns[0].column_type = ColumnType::YearsSince(MOORE_FIRST_YEAR);
    table.columns[2] = Column::from_row_labels("Processor", labels.iter().map(String::as_str));
    table
}

pub fn load_six_points() -> Table {
    parse_dataset(include_str!("six_points.txt"), ALL_ROWS, XY_HEADERS, "")
}

/// 1971 to 2018, with x in years since 1971.
pub fn load_moore() -> Table {
    load_transistor_counts(0..MOORE_TRAINING_ROWS)
}

/// 2019 to 2023, with x in years since 1971.
pub fn load_moore_test() -> Table {
    load_transistor_counts(MOORE_TRAINING_ROWS..ALL_ROWS.end)
}

/// Loads one set of Anscombe's quartet. `set` is in 0..4.
#[deferred]
pub fn load_anscombe(set: usize) -> Table {
    let rows = set * ANSCOMBE_SET_ROWS..(set + 1) * ANSCOMBE_SET_ROWS;
    parse_dataset(include_str!("anscombe.txt"), rows, XY_HEADERS, "")
}

#[deferred]
pub fn load_hubble() -> Table {
    let headers = [("Distance", "Mpc"), ("Velocity", "km/s")];
    parse_dataset(include_str!("hubble.txt"), ALL_ROWS, headers, "")
}

#[deferred]
pub fn load_planets() -> Table {
    let headers = [("Distance from the Sun", "million km"), ("Orbital period", "days")];
    parse_dataset(include_str!("planets.txt"), ALL_ROWS, headers, "Planet")
}

#[deferred]
pub fn load_penguins() -> Table {
    let headers = [("Flipper length", "mm"), ("Body mass", "g")];
    parse_dataset(include_str!("penguins.txt"), ALL_ROWS, headers, "Species")
}

/// The columns are bill length, bill depth, species, sex and year.
#[deferred]
pub fn load_penguin_bills() -> Table {
    let (mut numbers, mut species, mut sexes) = ([const { Vec::new() }; 3], Vec::new(), Vec::new());
    let mut heading = ["", ""];
    for line in include_str!("penguin_bills.txt").lines().skip(1) {
        let mut cells = line.splitn(3, ' ');
        match [(); 3].map(|()| cells.next().unwrap_or_default()) {
            ["#", year, name] => heading = [year, name],
            [length, depth, sex] => {
                for (column, cell) in numbers.iter_mut().zip([length, depth, heading[0]]) {
                    column.push(cell.parse().unwrap_or(f64::NAN));
                }
                species.push(heading[1]);
                sexes.push(match sex {
                    "f" => "female",
                    "m" => "male",
                    _ => "",
                });
            }
        }
    }
    let [lengths, depths, years] = numbers;
    Table::new(vec![
        Column::new("Bill length", "mm", lengths),
        Column::new("Bill depth", "mm", depths),
        Column::from_labels("Species", species),
        Column::from_labels("Sex", sexes),
        Column::new("Year", "", years),
    ])
}

#[deferred]
pub fn load_enzyme() -> Table {
    let headers = [("Substrate", "mM"), ("Rate", "µmol/min")];
    let mut table = parse_dataset(include_str!("enzyme.txt"), ALL_ROWS, headers, "Treatment");
    table.columns[2].is_id = false;
    table
}

#[deferred]
pub fn load_five_houses() -> Table {
    let headers = [("Actual", "$"), ("Predicted", "$")];
    parse_dataset(include_str!("five_houses.txt"), ALL_ROWS, headers, "House")
}

#[deferred]
pub fn load_calibration() -> Table {
    let headers = [("Concentration", "mg/L"), ("Absorbance", "")];
    parse_dataset(include_str!("calibration.txt"), ALL_ROWS, headers, "")
}

#[deferred]
pub fn load_pendulum() -> Table {
    let mut table =
        parse_dataset(include_str!("pendulum.txt"), ALL_ROWS, [("L", "m"), ("T", "s")], "");
    table.columns.push(Column::new("Uncertainty of T", "s", PERIOD_UNCERTAINTIES.into()));
    table
}

#[deferred]
pub fn load_cooling() -> Table {
    parse_dataset(
        include_str!("cooling.txt"),
        ALL_ROWS,
        [("Time", "min"), ("Temperature", "°C")],
        "",
    )
}

#[deferred]
pub fn load_parabola() -> Table {
    parse_dataset(include_str!("parabola.txt"), 0..PARABOLA_TRAINING_ROWS, XY_HEADERS, "")
}

#[deferred]
pub fn load_parabola_test() -> Table {
    parse_dataset(
        include_str!("parabola.txt"),
        PARABOLA_TRAINING_ROWS..ALL_ROWS.end,
        XY_HEADERS,
        "",
    )
}

/// Generates a linear trend with noise from `seed`, with y rounded to one decimal place.
pub fn generate_random_points(seed: u64) -> Table {
    let mut random = fastrand::Rng::with_seed(seed);
    let (count, noise) = (random.u8(7..=10), 1.0 + random.f64());
    let slope = (0.3 + 0.9 * random.f64()) * if random.bool() { 1.0 } else { -1.0 };
    let x: Vec<f64> = (1..=count).map(f64::from).collect();
    let mut sample_y =
        |x: f64| 9.0 + slope * (x - 5.0) + noise * 2.0 * (random.f64() - random.f64());
    let y = x.iter().map(|&x| (sample_y(x) * 10.0).round() / 10.0).collect();
    Table::new(vec![Column::new("x", "", x), Column::new("y", "", y)])
}
