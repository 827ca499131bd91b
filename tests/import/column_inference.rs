//! Inference of the default x and y columns.

use mse_lab::core::data::column_inference::infer_fit_columns;

use crate::support::*;

#[test]
fn the_first_two_suitable_columns_are_selected_for_fitting() {
    for (file, expected) in [
        ("a,b,c\n5,1,9\n7,4,2\n6,8,3", (0, 1)),
        (",a,b\n0,1,9\n1,4,2\n2,8,3", (1, 2)),
        ("n,a\n1,9\n2,2\n3,3", (0, 1)),
        ("x,y,z\n1,9,4\n2,2,6\n3,3,5", (0, 1)),
        ("Week,Height,Leaves\n1,2.1,2\n2,4.5,4\n3,6.1,5", (0, 1)),
        ("y,x\n9,1.5\n2,2\n3,3", (1, 0)),
        ("y1,y2,x\n9,4,1.5\n2,7,2\n3,5,3", (2, 0)),
        ("PupilId,a,b\n107,1,9\n31,4,2\n52,8,3", (1, 2)),
        ("year,a,b\n2026,1,9\n2026,4,2\n2026,8,3", (1, 2)),
        ("rare,a,b\n5,1,9\n,4,2\n,8,3\n,7,7\n,2,1", (1, 2)),
        ("a,day\n5,2026-01-01\n7,2026-01-02", (1, 0)),
        ("day,time,a\n2026-01-01,9:00,5\n2026-01-02,9:30,7", (0, 2)),
        ("x,y\n2.1,1\n3.9,2\n6.2,3", (0, 1)),
        ("t,x,y\n0,5,1\n0.5,7,4\n1,6,8", (0, 1)),
        ("loss,accuracy,epoch\n9,0.1,0\n7,0.4,1\n4,0.5,2\n3,0.9,3", (2, 0)),
        ("Temp,Time (s)\n90,0\n71,30\n60,60\n54,90", (1, 0)),
        ("Length,Time (s)\n10,0.6\n20,0.9\n30,1.1\n40,1.3", (0, 1)),
        ("val,train,step\n,9,0\n8,,0\n,7,1\n6,,1\n,4,2\n5,,2", (2, 0)),
        ("a,b,c\n5,,1\n,2,4\n7,,9\n,3,2\n6,,8", (0, 2)),
        ("Jahr,Monat,Wert\n2024,11,5\n2024,12,9\n2025,1,7\n2025,2,8", (2, 3)),
        ("day,month,year,rain\n30,12,2024,5\n31,12,2024,9\n1,1,2025,7\n2,1,2025,8", (3, 4)),
        ("year,month,day,rain\n2024,3,1,5\n2024,3,2,9\n2024,3,3,7\n2024,3,4,8", (3, 4)),
        ("Time (s),Time (min),v\n0,0,81\n30,0.5,80\n60,1,75\n90,1.5,74", (0, 2)),
        ("Clock,Elapsed ms,v\n9:00:00,0,81\n9:00:30,30001,80\n9:01:00,60001,75", (0, 2)),
        ("Time,T° 600,A1\n0,37,0.1\n15,37.1,0.2\n30,36.9,0.4\n45,37,0.5\n60,37.1,0.7", (0, 2)),
        ("Time,Supply,I\n0,5.01,1\n15,4.99,2\n30,5.02,4\n45,5,5\n60,5.01,7", (0, 2)),
        ("Time,Temp,A1\n0,20,0.1\n15,24,0.2\n30,23,0.4\n45,29,0.5\n60,31,0.7", (0, 1)),
        (
            "Zeitstempel,a,b\n2026-03-01 9:02,150,5\n2026-03-01 9:03,181,9\n2026-03-01 9:31,148,4\n2026-03-02 8:00,175,8",
            (1, 2),
        ),
        (
            "Timestamp,a,b\n2026-03-01 9:00,20.1,55\n2026-03-01 9:10,20.4,54\n2026-03-01 9:20,20.9,51\n2026-03-01 9:30,21.2,50",
            (0, 1),
        ),
    ] {
        assert_eq!(infer_fit_columns(&parse_table(file)), expected, "{file:?}");
    }
}

#[test]
fn interleaved_groups_do_not_make_a_column_look_like_row_numbers() {
    let rows = (0..1_500).map(|row| format!("{row}.5,{}\n", row * (1 + row % 3)));
    let file = format!("Load,Stretch\n{}", rows.collect::<String>());
    assert_eq!(infer_fit_columns(&parse_table(&file)), (0, 1));
}

#[test]
fn a_constant_with_a_final_zero_is_not_selected_as_y() {
    let rows = (1..=60).map(|step| format!("{}.5,101.33,{}\n", step * step, step * 7 % 50));
    let file = format!("Pressure,Reference,Volume\n{}0,0,0\n", rows.collect::<String>());
    assert_eq!(infer_fit_columns(&parse_table(&file)), (0, 2));
}
