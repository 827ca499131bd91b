//! Serial logs with labelled values or a leading timestamp.

use crate::support::*;

const READINGS: [(u32, f64, f64); 4] =
    [(0, 20.5, 56.0), (5, 22.25, 54.5), (10, 24.0, 52.0), (15, 26.5, 51.5)];

/// Repeats `template` for each reading, replacing `{s}`, `{a}` and `{b}`.
fn build_log(template: &str) -> String {
    let format_record = |(seconds, a, b): (u32, f64, f64)| {
        let line = template.replace("{s}", &format!("{seconds:02}"));
        line.replace("{a}", &a.to_string()).replace("{b}", &b.to_string()) + "\n"
    };
    READINGS.map(format_record).concat()
}

#[test]
fn each_log_format_gives_the_same_values() {
    const CLOCK: &str = "Time (s since 14:02)";
    for (preamble, template, labels) in [
        (
            "",
            "Time: {s} s | Temp: {a} C | Humidity: {b} %",
            ["Time (s)", "Temp (C)", "Humidity (%)"],
        ),
        ("Starting\nBaud: 9600\n", "t={s} T={a} h={b}", ["t", "T", "h"]),
        ("", "t:{s},a:{a},b:{b}", ["t", "a", "b"]),
        ("", "t = {s} s, Air temp = {a} *C, RH = {b}%", ["t (s)", "Air temp (°C)", "RH (%)"]),
        ("", "t: {s} s Temp: {a} C Heat index: {b}", ["t (s)", "Temp (C)", "Heat index"]),
        ("", "t: {s}\nTemp: {a}\nRH: {b}\n-----", ["t", "Temp", "RH"]),
        ("", "14:02:{s}.000 -> Temp: {a}\tRH: {b}", [CLOCK, "Temp", "RH"]),
        ("", "[14:02:{s}] INFO: a={a}; b={b}", [CLOCK, "a", "b"]),
        ("a,b\n", "14:02:{s} {a},{b},", [CLOCK, "a", "b"]),
        ("14:01:59 -> a, b\n", "14:02:{s} -> {a}, {b}", [CLOCK, "a", "b"]),
        (
            "Greenhouse test run\n",
            "14:02:{s} {a}\t{b}",
            ["Column 1 (s since 14:02)", "Column 2", "Column 3"],
        ),
        ("", "14:02:{s} {a};{b}", ["Column 1 (s since 14:02)", "Column 2", "Column 3"]),
    ] {
        let file = preamble.to_owned() + &build_log(template);
        let table = parse_table(&file);
        assert_eq!(get_labels(&table), labels, "{file}");
        let expected = [[0.0, 5.0, 10.0, 15.0], READINGS.map(|r| r.1), READINGS.map(|r| r.2)];
        assert_eq!(get_values(&table), expected, "{file}");
    }
}

#[test]
fn messages_are_ignored_and_failed_readings_are_missing() {
    let table = parse_table("a: 1 b: 5\nSensor reset\na: 2 b: nan\na: 3 b: 7\na: 4\n");
    assert_values(&table, &[&[1.0, 2.0, 3.0, 4.0], &[5.0, MISSING, 7.0, MISSING]]);
    assert_eq!(table.ignored_lines, [(2, "Sensor reset".into())]);
    assert_eq!([0, 1, 3].map(|row| table.find_source_line(row).unwrap()), [1, 3, 5]);
}

#[test]
fn a_delimited_table_is_not_parsed_as_a_log() {
    for template in ["14:02:{s}, {a}, {b}", "2026-03-04 14:02:{s},{a},{b}", "run,{s},{a},{b},k=5"] {
        let values = get_values(&parse_table(build_log(template)));
        assert_eq!(values[1..], [READINGS.map(|r| r.1), READINGS.map(|r| r.2)], "{template}");
    }
    let decimal_commas = parse_table(build_log("14:02:{s} {a} {b}").replace('.', ","));
    assert_eq!(get_values(&decimal_commas)[1], READINGS.map(|r| r.1));
}

#[test]
fn a_label_in_another_case_is_the_same_column_unless_both_recur() {
    let table = parse_table("A: 1 B: 5\na: 2 b: 6\na: 3 b: 7\na: 4 b: 9\n");
    assert_values(&table, &[&[1.0, 2.0, 3.0, 4.0], &[5.0, 6.0, 7.0, 9.0]]);
    let table = parse_table("t: 1 T: 5\nt: 2 T: 6\nt: 3 T: 8\n");
    assert_values(&table, &[&[1.0, 2.0, 3.0], &[5.0, 6.0, 8.0]]);
}
