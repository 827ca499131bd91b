//! Detection of aggregate rows (totals, means, extrema), and false positives.

use mse_lab::core::data::{ExclusionReason, ImportNoteKind};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use crate::support::*;

const CLASS_ROWS: &str = "Ana,6.6,68\nBen,11.5,87\nCy,2.6,51\nDi,11.4,88\nEd,4.4,54\nFlo,5.7,62\nGus,10.1,78\nHal,5.5,65\n";
const ROW_LABELS: [&str; 12] =
    ["Ana", "Bo", "Chen", "Dara", "Emil", "Farah", "Gus", "Hana", "Ivo", "Jo", "Kemal", "Lea"];

fn detect_exclusions(file: &str) -> Vec<(u32, ExclusionReason)> {
    parse_table(file).auto_excluded_rows.to_vec()
}

#[test]
fn aggregate_rows_are_detected_regardless_of_label() {
    use ExclusionReason::*;
    let cases: [(&str, &[ExclusionReason]); 9] = [
        ("Yhteensä,57.8,553\n", &[Total]),
        ("Keskiarvo,7.2,69.1\n* yksi uusinta\n", &[Average]),
        ("Suurin,11.5,88\nPienin,2.6,51\n", &[Extreme, Extreme]),
        ("Hajonta,3.36,14.05\n", &[Dispersion]),
        ("Mediaani,6.15,66.5\nMäärä,8,8\n", &[Average, Count]),
        ("Kaikki,57.8,69.125\n", &[Total]),
        ("Summa,57.8,553\nNeljännes,5.2,60\nSuurin,11.5,88\n", &[Total, Note, Extreme]),
        ("Summa,57.8,553\nKeskiarvo,7.2,69.1\nKerroin,0.47,0.2\n", &[Total, Average, Note]),
        ("\nSlope:,3.07,0.2\n", &[Note]),
    ];
    for (footer, expected) in cases {
        let expected: Vec<_> = (8..).zip(expected.iter().copied()).collect();
        assert_eq!(
            detect_exclusions(&format!("Name,x,y\n{CLASS_ROWS}{footer}")),
            expected,
            "{footer}"
        );
    }
    assert_eq!(
        detect_exclusions(&format!("Name,x,y\nKaikki,57.8,553\n{CLASS_ROWS}")),
        [(0, Total)]
    );
}

#[test]
fn totals_above_their_rows_are_found_among_rates_and_rounding() {
    let districts = [
        (186, 106, 111, 1.35),
        (6318, 113, 114, 1.64),
        (2181, 54, 57, 1.67),
        (6930, 45, 46, 1.70),
        (157, 24, 25, 1.76),
        (6439, 72, 76, 1.78),
        (65, 72, 79, 1.57),
        (1252, 59, 63, 1.64),
        (172, 54, 57, 1.56),
        (678, 43, 45, 1.77),
    ];
    let rows = districts
        .iter()
        .zip(ROW_LABELS)
        .map(|((area, men, women, rate), name)| format!("{name},{area},{men},{women},{rate}\n"));
    let preamble =
        "Place,Area,Men,Women,Rate\nLand,242910,28856,29946,1.72\nNorth,24379,641,674,1.61\n";
    let file = preamble.to_owned() + &rows.collect::<String>();
    assert_eq!(
        detect_exclusions(&file),
        [(0, ExclusionReason::Total), (1, ExclusionReason::Total)]
    );
}

#[test]
fn near_duplicate_rows_are_not_excluded() {
    let settings = "993,16100,1370,77,200,6.2,1415,8000,27,45.5";
    let row = |hour: usize| format!("{hour},{},A,{settings},{settings}\n", 10 + hour * hour % 7);
    assert_eq!(detect_exclusions(&(1..20).map(row).collect::<String>()), []);
}

#[test]
fn coincidental_sums_are_not_excluded() {
    for file in [
        "x,y\n1,1\n2,2\n3,3\n",
        "name,x,y\nAna,1,10\nBen,2,20\nCy,3,30\n",
        "name,x,y\nAna,1,1.37\nBen,2,2.74\nCy,3,4.11\nDi,6,8.22\n",
        "name,n\nA,1\nB,1\nC,2\nD,4\nE,8\nF,16\nG,32\nH,64\nI,128\nJ,256\n",
        "name,x,y\nAna,1,2.718\nBen,2,5.436\nCy,3,8.154\nDi,4,10.872\nEd,5,13.59\nFlo,3,8.154\n",
        "x,y\n0,0\n1,2.1\n2,4.3\n3,5.9\n\n0,0\n1,1.9\n2,4.1\n3,6.2\n",
        "name,x,y\nPupil A,6.6,68\nPupil B,11.5,87\nPupil C,2.6,51\nPupil D,8.1,74\nPupil E,7.2,70\n",
        &format!("Name,x,y\n{CLASS_ROWS}Ivy,7,69\n"),
        &format!("Name,x,y\n{CLASS_ROWS}Ivy,11.4,88\n"),
    ] {
        assert_eq!(detect_exclusions(file), [], "{file}");
    }
}

#[test]
fn a_row_labelled_total_within_the_data_range_is_included_with_a_note() {
    let table = parse_table(format!("Name,x,y\n{CLASS_ROWS}Total,4,70\n"));
    assert!(table.excluded_rows.is_empty());
    assert!(
        get_notes(&table, ImportNoteKind::Assumption)[0].starts_with("Row 9 is called “Total”")
    );
}

#[test]
fn a_stale_aggregate_is_excluded_by_label_and_distance() {
    use ExclusionReason::*;
    for (footer, expected) in [
        ("Total,40,300\n", Total),
        ("GRAND TOTAL:,52.3,488\n", Total),
        ("Insgesamt,90,900\n", Total),
        ("Total of marks,50,500\n", Total),
        ("Yhteensä,52.3,488\n", Total),
        ("Class average,7.5,69.7\n", Average),
    ] {
        let file = format!("Name,x,y\n{CLASS_ROWS}{footer}");
        assert_eq!(detect_exclusions(&file), [(8, expected)], "{footer}");
    }
    assert_eq!(detect_exclusions(&format!("Name,x,y\nTotal,50,500\n{CLASS_ROWS}")), [(0, Total)]);
    let groups = format!("Name,x,y\n{CLASS_ROWS}Subtotal,50,500\n{}", CLASS_ROWS.repeat(2));
    assert_eq!(detect_exclusions(&groups), [(8, Total)]);
    for last_row in ["Zed,40,300", "Total Recall,20,140"] {
        assert_eq!(detect_exclusions(&format!("Name,x,y\n{CLASS_ROWS}{last_row}")), []);
    }
}

#[test]
fn a_row_of_maximum_scores_is_excluded_with_the_total() {
    use ExclusionReason::*;
    for label in ["Out of", "Out\u{a0}of", "Points Possible", "Max. marks", "Barème", "Max"] {
        let file = format!("Name,x,y\n{label},20,100\n{CLASS_ROWS}Yhteensä,57.8,553\n");
        assert_eq!(detect_exclusions(&file), [(0, MaxScore), (9, Total)], "{label}");
    }
    assert_eq!(detect_exclusions(&format!("Name,x,y\nOut of Africa,5,60\n{CLASS_ROWS}")), []);
}

#[test]
fn a_person_named_max_is_included() {
    let rows =
        "Name,x,y\nAda,6,58\nBen,9,81\nCleo,4,47\nDev,10,76\nEva,7,66\nFinn,3,39\nMax,10,81\n";
    assert_eq!(detect_exclusions(rows), []);
    for total in ["Total,39,367", "Total,49,448"] {
        assert_eq!(detect_exclusions(&format!("{rows}{total}")), [(7, ExclusionReason::Total)]);
    }
    let with_remarks =
        format!("{rows}Total,39,367\n").replace("81\n", "81,good\n").replace("367", "367,checked");
    assert_eq!(detect_exclusions(&with_remarks), [(7, ExclusionReason::Total)]);
    assert_eq!(detect_exclusions(&format!("{rows}Min,3,39")).len(), 2);
}

#[test]
fn calculations_below_blank_rows_are_excluded() {
    let points = "x,y\n1,2.1\n2,4.3\n3,5.9\n4,8.2\n5,9.7\n6,12.4\n";
    let class = format!("Name,x,y\n{CLASS_ROWS}");
    for (table, footer, expected_count) in [
        (points, "\n\n1000,62.5\n0.75,360\n730,9.81\n", 3),
        (points, "\n250,0.04\n", 1),
        (points, "\n\n\nWorking\n90,3\n\n0.5,700\n", 2),
        (&class, "\n,5,60\n,3,71\n", 2),
        (&class, "\n\nbeaker,250,0.4\ntare,1000,3\n", 2),
        (points, "\n\n7,14.1\n8,16.3\n", 0),
        (points, "\n\n1,40\n2,80\n3,120\n", 0),
        (points, "\n\n20,41\n50,99\n100,205\n", 0),
        (&class, "\n\nIvy,3.1,80\nJo,9.4,59\n", 0),
    ] {
        let exclusions = detect_exclusions(&format!("{table}{footer}"));
        let first_row = table.lines().count() as u32 - 1;
        let expected: Vec<_> =
            (first_row..).take(expected_count).map(|row| (row, ExclusionReason::Note)).collect();
        assert_eq!(exclusions, expected, "{footer:?}");
    }
}

#[test]
fn subtotals_are_found_after_any_number_of_groups() {
    for label in ["Subtotal", "Välisumma"] {
        let (mut file, mut totals) = ("Name,x,y\n".to_owned(), [0, 0]);
        for group in 0..10_050 {
            let mut sums = [0, 0];
            for row in 0..2 + group % 3 {
                let cells =
                    [10 + (group * 37 + row * 53) % 90, 100 + (group * 71 + row * row * 113) % 800];
                file += &format!("{},{},{}\n", ROW_LABELS[(group + row) % 12], cells[0], cells[1]);
                sums = [sums[0] + cells[0], sums[1] + cells[1]];
            }
            file += &format!("{label},{},{}\n", sums[0], sums[1]);
            totals = [totals[0] + sums[0], totals[1] + sums[1]];
        }
        let table = parse_table(format!("{file}Kaikki,{},{}\n", totals[0], totals[1]));
        let is_aggregate = |&row: &usize| !ROW_LABELS.contains(&table.get_row_label(row));
        let expected: Vec<u32> =
            (0..table.row_count()).filter(is_aggregate).map(|row| row as u32).collect();
        let first_mismatch =
            table.excluded_rows.iter().zip(&expected).find(|(actual, expected)| actual != expected);
        assert_eq!((first_mismatch, table.excluded_rows.len()), (None, expected.len()), "{label}");
    }
}

#[test]
fn a_labelled_total_is_detected_within_rounding_tolerance() {
    assert_eq!(
        detect_exclusions(&format!("Name,x,y\n{CLASS_ROWS}Total,57.9,554\n")),
        [(8, ExclusionReason::Total)]
    );
}

type AggregateFn = fn(&[f64]) -> f64;

fn compute_mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Aggregate functions, with labels in a language absent from the importer's keyword lists.
const AGGREGATES: [(&str, AggregateFn); 5] = [
    ("Jumla", |values| values.iter().sum()),
    ("Wastani", compute_mean),
    ("Juu", |values| values.iter().copied().fold(f64::MIN, f64::max)),
    ("Chini", |values| values.iter().copied().fold(f64::MAX, f64::min)),
    ("Mkengeuko", |values| {
        let squares = values.iter().map(|value| (value - compute_mean(values)).powi(2));
        (squares.sum::<f64>() / (values.len() - 1) as f64).sqrt()
    }),
];

#[derive(Clone, Debug)]
struct FileLayout {
    /// Indices into `AGGREGATES`. The first is the sum or the mean.
    aggregates: Vec<usize>,
    has_labels: bool,
    flag: &'static str,
    unit: &'static str,
    has_decimal_comma: bool,
    preamble: &'static str,
    blank_line: &'static str,
    footer: &'static str,
}

prop_compose! {
    fn generate_layout()(
        first in 0..2usize,
        additional in subsequence(vec![1, 2, 3, 4], 0..=4).prop_shuffle(),
        [has_labels, has_decimal_comma] in any::<[bool; 2]>(),
        flag in select(&["", "*", " b", " (p)"][..]),
        unit in select(&["", " kg", "%", " €"][..]),
        preamble in select(&["", "Matokeo ya darasa\n\n", "Device;X200\nRate;50\n\n"][..]),
        blank_line in select(&["", "\n"][..]),
        footer in select(&["", "* moja ilirudiwa\n", "\nChanzo: shule, 2026\n"][..]),
    ) -> FileLayout {
        let additional = additional.into_iter().filter(|&other| other != first);
        let aggregates = std::iter::once(first).chain(additional).collect();
        FileLayout { aggregates, has_labels, flag, unit, has_decimal_comma, preamble, blank_line, footer }
    }
}

impl FileLayout {
    fn format_file(&self, columns: &[Vec<f64>]) -> String {
        let line = |label: &str, flag: &str, cells: Vec<String>| {
            let cells = format!("{}{flag};{}{}", cells[0], cells[1..].join(";"), self.unit);
            format!(
                "{label};{}\n",
                cells.replace('.', if self.has_decimal_comma { "," } else { "." })
            )
        };
        let row = |row: usize| {
            let cells = columns.iter().map(|values| format!("{:.1}", values[row]));
            line(ROW_LABELS[row % 12], if row % 4 == 1 { self.flag } else { "" }, cells.collect())
        };
        let format_aggregate = |&index: &usize| {
            let (label, statistic) = AGGREGATES[index];
            let cells = columns.iter().map(|values| format!("{:.2}", statistic(values)));
            line(if self.has_labels { label } else { "" }, "", cells.collect())
        };
        let header = ["Jina", "a", "b", "c", "d"][..=columns.len()].join(";");
        let rows: String = (0..columns[0].len()).map(row).collect();
        let aggregates: String = self.aggregates.iter().map(format_aggregate).collect();
        format!("{}{header}\n{rows}{}{aggregates}{}", self.preamble, self.blank_line, self.footer)
    }
}

/// Generates 2 to 4 columns of values k / `scale`, for integers k in `0..=max_value`.
fn generate_columns(
    max_value: i32,
    scale: f64,
    rows: std::ops::Range<usize>,
) -> impl Strategy<Value = Vec<Vec<f64>>> {
    let value = move || (0..=max_value).prop_map(move |count| f64::from(count) / scale);
    (2..=4usize, rows).prop_flat_map(move |(width, rows)| vec(vec(value(), rows), width))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn data_rows_are_recovered_despite_aggregates_notes_flags_and_formats(
        columns in generate_columns(950, 10.0, 4..40),
        layout in generate_layout(),
    ) {
        let file = layout.format_file(&columns);
        prop_assert_eq!(get_values(&parse_table(&file)), columns, "{}", file);
    }

    #[test]
    fn a_table_without_aggregates_has_no_excluded_row(
        columns in prop_oneof![generate_columns(5, 1.0, 3..60), generate_columns(20, 1.0, 3..60), generate_columns(950, 10.0, 3..60)],
        has_names in any::<bool>(),
    ) {
        let row = |row: usize| {
            let cells = columns.iter().map(|values| values[row].to_string());
            let name = has_names.then(|| ROW_LABELS[row % 12].to_owned());
            name.into_iter().chain(cells).collect::<Vec<_>>().join("\t") + "\n"
        };
        let file: String = (0..columns[0].len()).map(row).collect();
        prop_assert_eq!(get_values(&parse_table(&file)), columns, "{}", file);
    }
}
