//! A class's export states the parameters of each answer's printed equation.

use mse_lab::state::class::cards::build_results_sheet;
use mse_lab::state::document::RevealStage;
use mse_lab::state::export::SheetCell;

use super::support::*;

#[test]
fn the_exported_intercept_is_at_x_zero_when_the_sliders_have_an_origin() {
    let points = create_user_document(vec![1990.0, 2000.0, 2010.0], vec![480.0, 610.0, 715.0]);
    let teacher = create_exercise(&points);
    assert_eq!(get_settings(&teacher).origin, 2000.0);
    let teacher = add_submissions(&teacher, &[create_submission(&teacher, "Ada", &[11.8, 600.0])]);
    let analysis = analyse_stage(&teacher, RevealStage::Lines);
    let rows = build_results_sheet(&compute_results(&teacher), &analysis);
    let find_cell = |heading: &str| {
        let column = rows[0].iter().position(|cell| *cell == SheetCell::Text(heading.into()));
        rows[1][column.unwrap()].clone()
    };
    assert_eq!(find_cell("Equation"), SheetCell::Text("y = 11.8x − 23000".into()));
    assert_eq!(
        [find_cell("slope"), find_cell("intercept")],
        [11.8, -23_000.0].map(SheetCell::Number)
    );
}
