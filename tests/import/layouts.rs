//! Detection of the table's start, header and end.

use crate::support::*;

const POINTS: [&[f64]; 2] = [&[1.0, 2.0, 4.0], &[10.0, 30.0, 35.0]];

#[test]
fn the_table_is_found_among_titles_and_notes() {
    for file in [
        "Pendulum, week 5\n\nx,y\n1,10\n2,30\n4,35\n\nSource: class of 2026\n",
        "Pendulum,\n,\nx,y\n1,10\n,\n2,30\n4,35\n,\nMeasured twice,\n",
        "Exported,2026-03-04\nSamples,3\n\nx,y\n1,10\n2,30\n4,35\n",
        "Samples,3\nRate,50\nx,y\n1,10\n2,30\n4,35\n",
        "Setting,Value\nSamples,3\n\nx,y\n1,10\n2,30\n4,35\n",
        "# 1,2\n# x,y\n# -----\n1,10\n# 3,3\n2,30\n4,35\n",
        "# made by hand\n#x y\n1 10\n2 30\n4 35\n",
        "% x\ty\n1\t10\n2\t30\n4\t35\n",
        "x,y\n-,-\n1,10\n2,30\n4,35\n",
        "sep=;\nx;y\n1;10\n2;30\nx;y\n4;35\n",
        "```\n| x | y |\n|---|--:|\n| 1 | 10 |\n| 2 | 30 |\n| 4 | 35 |\n```\n",
        "x,y\r\r\n1,10\r\r\n2,30\r\r\n4,35\r\r\n",
        "x\ty\n1\t\t10\n2\t30\n4\t\t35\n",
        "\"x\", \"y\"\n1, 10\n2, 30\n4, 35\n",
        "x,y\n1,10\n2,30\n4,35\n\na,b\n7,7\n8,8\n",
        "x,y\n1,10\n2,30\n4,35\nTotal,75\nMean,25\nMax,35\n",
        "x,y\n1,10\n2,30\n4,35\n,75\n",
        "Results for 2026\nData:   x     y\n        1    10\n        2    30\n        4    35\n3 rows in all\n",
    ] {
        assert_imports(file, &POINTS);
        assert_eq!(get_labels(&parse_table(file)), ["x", "y"], "{file:?}");
    }
}

#[test]
fn a_file_without_a_header_keeps_its_first_row() {
    for file in [
        "1,10\n2,30\n4,35",
        "My data\n1, 10\n2, 30\n4, 35",
        "(1,10)\n(2,30)\n(4,35)",
        "(1, 10),\n(2, 30),\n(4, 35)",
        "My data,\n1,10\n2,30\n4,35",
        "# a comment on it\n1 10\n2 30\n4 35",
        "Plot 1\t1\t10\nPlot 2\t2\t30\nPlot 3\t4\t35",
    ] {
        assert_imports(file, &POINTS);
        assert!(!parse_table(file).has_header, "{file:?}");
    }
}

#[test]
fn units_come_from_the_header_or_the_row_below_it() {
    for file in [
        "Arm span (cm),Mass [g]\n1,10\n",
        "Arm span,Mass\ncm,g\n1,10\n",
        "Arm span;Mass\n(cm);[g]\n1;10\n",
        "Body,\nArm span,Mass\ncm,g\n1,10\n",
        "Arm span (cm)   Mass (g)\n1   10\n",
    ] {
        assert_eq!(get_labels(&parse_table(file)), ["Arm span (cm)", "Mass (g)"], "{file:?}");
    }
    assert_eq!(get_labels(&parse_table("t (s) log(v)\n1 2\n")), ["t (s)", "log(v)"]);
    assert_eq!(get_labels(&parse_table("x,y\n-,kg\n1,2\n")), ["x", "y (kg)"]);
    assert_eq!(get_labels(&parse_table("x,y\nunits,\n1,2\n")), ["x (units)", "y"]);
}

#[test]
fn headers_can_be_numbers_or_dates() {
    assert_eq!(get_labels(&parse_table("dose,10,20\n1,5,6\n2,7,8\n")), ["dose", "10", "20"]);
    assert_eq!(
        get_labels(&parse_table("Country,2020,2021\nPeru,5,6\nChad,7,8\n")),
        ["2020", "2021"]
    );
    assert_eq!(parse_table("Town,2020-01-01,2020-02-01\nA,5,6\nB,7,8\nC,1,2\n").row_count(), 3);
    assert_eq!(parse_table("Ana,1990,2010\nBen,1985,2020\n").row_count(), 2);
}

#[test]
fn duplicate_column_names_get_a_suffix() {
    assert_eq!(get_labels(&parse_table("t,v,v\n1,2,3\n")), ["t", "v", "v 2"]);
    assert_eq!(get_labels(&parse_table("v,v,v 2,v\n1,2,3,4\n")), ["v", "v 3", "v 2", "v 4"]);
    let wide = parse_table(format!("{}\n{}", ["v"; 2000].join(","), ["1"; 2000].join(",")));
    assert_eq!(wide.columns[1999].name, "v 2000");
}

#[test]
fn a_concentration_in_square_brackets_is_a_name() {
    let table = parse_table("[A],[NaOH] (M),ln [A],1/[S],Current [A],f [Hz]\n1,2,3,4,5,6\n");
    assert_eq!(
        get_labels(&table),
        ["[A]", "[NaOH] (M)", "ln [A]", "1/[S]", "Current (A)", "f (Hz)"]
    );
}

#[test]
fn rows_record_their_labels_and_source_lines() {
    let file = "Title\n\nx,name,y\n1,\"Doe,\nJo\",10\n\n2,Ben,30\n4,,35\nThe end\n";
    for line_ending in ["\n", "\r\n", "\r"] {
        let table = parse_table(file.replace('\n', line_ending));
        assert_values(&table, &POINTS);
        assert_eq!([0, 1, 2].map(|row| table.find_source_line(row).unwrap()), [4, 7, 8]);
        assert_eq!(table.ignored_lines, [(1, "Title".into()), (9, "The end".into())]);
        assert_eq!(
            [&table.columns[2].name, table.get_row_label(1), table.get_row_label(2)],
            ["name", "Ben", ""]
        );
    }
}

#[test]
fn aligned_text_can_have_names_with_spaces_or_without_a_heading() {
    let cities = parse_table(
        "City        x   y\nNew York    1   10\nOslo        2   30\nSan Jose    4   35\n",
    );
    assert_values(&cities, &POINTS);
    assert_eq!(cities.get_row_label(0), "New York");
    let from_r = parse_table("\"x\" \"y\"\n\"a b\" 1 10\n\"c\" 2 30\n\"d\" 4 35\n");
    assert_values(&from_r, &POINTS);
    assert_eq!(get_labels(&from_r), ["x", "y"]);
}

#[test]
fn rows_with_missing_values_are_retained() {
    assert_imports(
        "name,x,y\nAna,,\nBen,NA,2\nCy,3,4\nDi,5\n",
        &[&[MISSING, MISSING, 3.0, 5.0], &[MISSING, 2.0, 4.0, MISSING]],
    );
    assert_imports("x,y\n1,oops\n2,3\n4,5\n", &[&[1.0, 2.0, 4.0], &[MISSING, 3.0, 5.0]]);
    assert_imports(
        "x,y\n1,2\noff,off\n4,5\n6,7\n",
        &[&[1.0, MISSING, 4.0, 6.0], &[2.0, MISSING, 5.0, 7.0]],
    );
}

#[test]
fn a_misaligned_row_is_not_parsed() {
    let extra = parse_table("x,y\n1,10\n2,1,300\n4,35\n");
    assert_values(&extra, &[&[1.0, MISSING, 4.0], &[10.0, MISSING, 35.0]]);
    assert_eq!(*extra.columns[1].unparsed_cells, [(1, "2 | 1 | 300".into())]);
    assert_imports(
        "a b c\n1 2 3\n4   6\n7 8 9\n",
        &[&[1.0, 4.0, 7.0], &[2.0, MISSING, 8.0], &[3.0, 6.0, 9.0]],
    );
    assert_imports(
        "a b c\n1 2 3\n4 6\n700 8 9\n",
        &[&[1.0, MISSING, 700.0], &[2.0, MISSING, 8.0], &[3.0, MISSING, 9.0]],
    );
}

#[test]
fn aggregate_rows_are_excluded() {
    let rows = "name,x,y\nAna,1,10\nBen,2,30\n";
    for (suffix, line) in [
        ("Cy,4,35\nTotal:,7,75\n", 5),
        ("Cy,4,35\n,7,75\n", 5),
        ("Cy,4,35\nClass average,2.3,25\n", 5),
        ("Cy,4,35\nTotal sales,7,75\n", 5),
        ("Subtotal,3,40\nCy,4,35\n", 4),
        ("Max,4,35\nAverage,2.3,25\n", 5),
    ] {
        let table = parse_table(format!("{rows}{suffix}"));
        assert_values(&table, &POINTS);
        assert_eq!(table.find_source_line(table.excluded_rows[0] as usize), Some(line), "{suffix}");
    }
}

#[test]
fn data_rows_that_resemble_aggregates_are_included() {
    assert_imports("name,x,y\nAna,1,10\nBen,2,30\nMax,4,35\n", &POINTS);
    assert_imports("rating,x,y\nAverage,1,10\nGood,2,30\nAverage,4,35\n", &POINTS);
    assert_imports("film,x,y\nUp,1,10\nJaws,2,30\nTotal Recall,4,35\n", &POINTS);
    assert!(parse_table("x,y\n1,2\n2,4\n3,6\n6,12\n").excluded_rows.is_empty());
}

#[test]
fn a_single_column_gets_row_numbers() {
    let table = parse_table("Mass (g)\n5.5\nNA\n7\n");
    assert_eq!(get_labels(&table), ["Row", "Mass (g)"]);
    assert_values(&table, &[&[1.0, 2.0, 3.0], &[5.5, MISSING, 7.0]]);
    let with_units = crate::support::parse_table("Mass\n12 g\n13 g\n");
    assert_eq!(get_labels(&with_units), ["Row", "Mass (g)"]);
    assert_values(
        &import_with_selections("Mass\n1 234\n2 050\n", &[1]),
        &[&[1.0, 2.0], &[1234.0, 2050.0]],
    );
}

#[test]
fn comments_and_email_addresses_are_not_used_as_row_labels() {
    for file in [
        "h,m,Why\n2,55,extra time\n4,63,\n6,71,ill\n3,60,",
        "h,m,Comment\n2,55,extra time\n4,63,ill",
        "Email Address,h,m\na@example.org,2,55\nb@example.org,4,63",
    ] {
        assert!(parse_table(file).find_label_column().is_none(), "{file:?}");
    }
}

#[test]
fn an_unlabelled_row_of_means_is_excluded() {
    for file in [
        "h,a\n150,151\n160,158\n170,173\n180,178\n\n165,165",
        "n,h,a\nAl,150,151\nBo,160,158\nCy,170,173\nDi,180,178\n,165,165",
    ] {
        assert_eq!(*parse_table(file).excluded_rows, [4], "{file:?}");
    }
    assert!(
        parse_table("h,a\n150,151\n160,158\n170,173\n180,178\n165,165").excluded_rows.is_empty()
    );
}

#[test]
fn the_header_is_detected_below_metadata_rows() {
    for file in [
        "Mode,Scan\nLamp,On\nGain,4\nx,y\n1,10\n2,30\n4,35\n",
        "Mode,Scan\nLamp,On\nx,y\n1,10\n2,30\n4,35\n",
        "Setting,Value\nGain,4\nRate,50\nSpan,2\nLoops,3\nx,y\n1,10\n2,30\n4,35\n",
        "Operator: Sam\nDate: 2026-03-04\nx\ty\n1\t10\n2\t30\n4\t35\n",
        "Inputs,Outputs\nx,y\n1,10\n2,30\n4,35\n",
        "\"x\"\t\"y\"\n\"a\"\t1\t10\n\"b\"\t2\t30\n\"c\"\t4\t35\n",
        "   x   y\na  1  10\nb  2  30\nc  4  35\n",
        "x,y\n\n1,10\n\n2,30\n\n4,35\n",
    ] {
        assert_imports(file, &POINTS);
        assert_eq!(get_labels(&parse_table(file)), ["x", "y"], "{file:?}");
    }
    let logger =
        "TOA5,Station,CR1000\nRecord,Air,Soil\nRN,Deg C,Deg C\n,Avg,Avg\n1,5.5,7\n2,6,7.5\n";
    assert_eq!(get_labels(&parse_table(logger)), ["Record (RN)", "Air (Deg C)", "Soil (Deg C)"]);
    let trials = "Trial 1,,Trial 2,\nt,v,t,v\n1,2,3,4\n5,6,7,9\n";
    assert_eq!(
        get_labels(&parse_table(trials)),
        ["Trial 1 t", "Trial 1 v", "Trial 2 t", "Trial 2 v"]
    );
}

#[test]
fn a_text_row_among_the_data_has_missing_values() {
    for text_row in ["Zoe,krank,krank", "Zoe,ill,away", "\nZoe,sick,sick", "\nZoe,ill,away"] {
        for rows in [["", text_row, ""], [text_row, "", ""], ["", "", text_row.trim()]] {
            let [first, middle, last] =
                rows.map(|row| if row.is_empty() { String::new() } else { format!("{row}\n") });
            let table = parse_table(format!(
                "Name,Hours,Mark\n{first}Ana,1,10\nBen,2,30\n{middle}Cy,4,35\n{last}"
            ));
            assert_eq!(get_labels(&table), ["Hours", "Mark"], "{rows:?}");
            assert_eq!(
                (table.row_count(), table.select_complete_rows(&[0, 1]).len()),
                (4, 3),
                "{rows:?}"
            );
        }
    }
}

#[test]
fn bracketed_text_is_a_unit_only_if_recognised() {
    let table = parse_table(
        "Predicted (tree),Predicted (linear),Mass (g),Mass (kg),Length / cm,Speed[knots],m/s\n1,2,3,4,5,6,7\n",
    );
    let parts: Vec<_> = table.columns.iter().map(|column| (&*column.name, &*column.unit)).collect();
    assert_eq!(
        parts,
        [
            ("Predicted (tree)", ""),
            ("Predicted (linear)", ""),
            ("Mass (g)", "g"),
            ("Mass (kg)", "kg"),
            ("Length", "cm"),
            ("Speed", "knots"),
            ("m/s", "")
        ]
    );
    assert_eq!(get_labels(&table)[2..4], ["Mass (g)", "Mass (kg)"]);
}

#[test]
fn unbalanced_quotes_do_not_merge_rows() {
    assert_imports("name,x,y\nAna,1,10\n\",2,30\n\",4,35\n", &POINTS);
    assert_imports("pipe,x,y\n\"wide,1,10\nthin,2,30\n\"old\",4,35\n", &POINTS);
    assert_imports("x,y,size\n1,10,3\"\n2,30,big\n4,35,5\"\n", &POINTS);
}

#[test]
fn an_aligned_header_may_have_a_blank_line_under_it() {
    let file = "Site    Sample Weight Flag  Gas concentration\n\n\
                MLO     580329   4    0         316.10\n\
                MLO     580405   6    0         317.30\n\
                MLO     580412   4    0         317.60\n";
    assert_eq!(get_labels(&parse_table(file)), ["Sample", "Weight", "Flag", "Gas concentration"]);
}

#[test]
fn a_header_after_an_unnamed_index_implies_a_comma_delimiter() {
    assert_imports(",y\n20,100.0\n90,250.0\n", &[&[20.0, 90.0], &[100.0, 250.0]]);
}
