//! The bootstrap's job and card.

use mse_lab::core::data::Column;
use mse_lab::core::models::{INTERCEPT, Model};
use mse_lab::core::numeric::Axis;
use mse_lab::state::document::{DisplayToggle, GroupBy, Preset};
use mse_lab::state::fit::cards::{BootstrapCard, BootstrapRow, format_copied_report};
use mse_lab::state::fit::{FitAction, GroupAction};
use mse_lab::state::streaming_job::StreamingJob;

use super::derived_quantities::add_quantity;
use super::support::{FitFixture, assert_near};
use super::unknowns::enter_list;

/// Runs the pending job, as the page does.
fn run_bootstrap(lab: &mut FitFixture, selected: &str) -> BootstrapCard {
    let analysis = lab.show(DisplayToggle::BestFit).show(DisplayToggle::Bootstrap).analyse();
    if let Some(request) = analysis.create_bootstrap_request() {
        assert!(analysis.store_bootstrap_output(&request.run_blocking()));
    }
    assert_eq!(lab.analyse().create_bootstrap_request(), None);
    BootstrapCard::new(&lab.analyse(), selected)
}

fn get_bounds(row: &BootstrapRow) -> [f64; 2] {
    row.bounds.clone().unwrap().map(|bound| bound.value.unwrap())
}

fn list_ids(card: &BootstrapCard) -> Vec<String> {
    card.rows.iter().filter_map(|row| row.bounds.as_ref()?[0].id.clone()).collect()
}

#[test]
fn parameters_derived_quantities_and_predictions_have_intervals() {
    let mut lab = FitFixture::from_preset(Preset::Penguins);
    add_quantity(&mut lab, "twice = 2 slope");
    enter_list(&mut lab, Axis::X, "0");
    let card = run_bootstrap(&mut lab, "");
    assert_eq!(list_ids(&card), ["bootstrap-slope-low", "bootstrap-intercept-low"]);
    assert_eq!(card.notes, ["2,000 resamples of the rows. None failed."]);
    let [low, high] = get_bounds(&card.rows[0]);
    assert!((low - 46.87).abs() < 0.25 && (high - 52.53).abs() < 0.25, "{low} {high}");
    assert_eq!(get_bounds(&card.rows[2]), [2.0 * low, 2.0 * high]);
    assert_eq!(card.histogram.unwrap().histogram.counts.iter().sum::<usize>(), 2_000);
    assert!(format_copied_report(&lab.analyse()).contains("Slope: 95% percentile interval: 4"));

    // The prediction at x = 0 is the printed intercept.
    let prediction = run_bootstrap(&mut lab, &card.options[3]).histogram.unwrap();
    assert_near(prediction.interval.low, get_bounds(&card.rows[1])[0], 1e-9);
    assert_eq!(run_bootstrap(lab.reopen_from_link(), "").rows, card.rows);
}

#[test]
fn an_inverse_prediction_is_solved_on_each_resampled_curve() {
    let mut lab = FitFixture::from_preset(Preset::Cooling);
    add_quantity(&mut lab, "ln(a/(50 - c))/k");
    enter_list(&mut lab, Axis::Y, "50");
    let card = run_bootstrap(&mut lab, "Time at Temperature = 50");
    let (interval, [low, high]) = (card.histogram.unwrap().interval, get_bounds(&card.rows[3]));
    assert_eq!(card.selected_index, 5);
    assert_near(interval.low, low, 1e-9);
    assert_near(interval.high, high, 1e-9);
}

#[test]
fn failed_resamples_are_counted_and_a_fixed_parameter_has_no_interval() {
    let mut lab = FitFixture::from_points(&[(1.0, 1.0), (2.0, 3.0), (3.0, 4.0)]);
    // One resample in nine repeats a single row.
    let note = run_bootstrap(&mut lab, "").notes.remove(0);
    let count: u32 = note.trim_end_matches('.').rsplit(' ').next().unwrap().parse().unwrap();
    assert!((180..265).contains(&count), "{note}");
    let card = run_bootstrap(lab.apply(FitAction::FixParameter(INTERCEPT, Some(0.0))), "");
    assert_eq!(list_ids(&card), ["bootstrap-slope-low"]);
    assert_near(get_bounds(&card.rows[0])[0], 1.0, 1e-12);
    assert!(card.notes[0].ends_with("None failed."));

    let mut lab = FitFixture::from_points(&[(1.0, 1.0), (2.0, 3.0), (3.0, 5.0)]);
    let notes = run_bootstrap(&mut lab, "").notes;
    assert_eq!(notes, ["The fit is perfect, so every resample gives the same one."]);
}

pub fn open_enzyme() -> FitFixture {
    let rates = [19.6, 33.9, 49.2, 67.5, 79.1, 89.6, 8.1, 14.0, 25.6, 39.4, 57.8, 72.1];
    let mut lab = FitFixture::from_columns(vec![
        Column::new("Substrate", "mM", [0.5, 1.0, 2.0, 4.0, 8.0, 16.0].repeat(2)),
        Column::new("Rate", "µmol/min", rates.to_vec()),
        Column::from_labels("Treatment", [["Control"; 6], ["Inhibitor"; 6]].concat()),
    ]);
    lab.apply(FitAction::SetModel(Model::MichaelisMenten))
        .apply(FitAction::Group(GroupAction::SetGroupBy(GroupBy::Column(2))));
    lab
}

#[test]
fn groups_are_resampled_separately_and_a_shared_parameter_is_listed_once() {
    let mut lab = open_enzyme();
    let card = run_bootstrap(&mut lab, "");
    assert_eq!(card.options, ["Vmax, Control", "Km, Control", "Vmax, Inhibitor", "Km, Inhibitor"]);
    assert!(get_bounds(&card.rows[1])[1] < 3.0 && get_bounds(&card.rows[3])[0] > 4.0);

    let card = run_bootstrap(lab.apply(FitAction::Group(GroupAction::SetShared(0, true))), "");
    assert_eq!(
        list_ids(&card),
        ["bootstrap-Vmax-low", "group-1-bootstrap-Km-low", "group-2-bootstrap-Km-low"]
    );
    let analysis = lab.analyse();
    let [first, second] =
        [0, 1].map(|index| analysis.get_drawn_replicates(&analysis.groups[index]));
    assert_eq!(first.len(), 20);
    assert!(first.iter().zip(second).all(|(first, second)| first.values[0] == second.values[0]));
}

#[test]
fn a_change_of_data_discards_the_resamples_and_a_hidden_fit_hides_them() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    run_bootstrap(&mut lab, "");
    let mut analysis = lab.analyse();
    assert_eq!(analysis.get_drawn_replicates(&analysis.groups[0]).len(), 40);
    analysis.rules.hide_best_fit = true;
    assert!(analysis.get_drawn_replicates(&analysis.groups[0]).is_empty());
    assert_eq!(BootstrapCard::new(&analysis, ""), BootstrapCard::default());

    let analysis = lab.apply(FitAction::SwapColumns).analyse();
    assert!(analysis.get_drawn_replicates(&analysis.groups[0]).is_empty());
    assert!(analysis.create_bootstrap_request().is_some());
}
