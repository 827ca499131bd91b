use mse_lab::core::fitting::gradient_descent::{DescentStatus, Scaling};
use mse_lab::core::models::SLOPE;
use mse_lab::state::document::UserCurveId::{Green, Red};
use mse_lab::state::document::{Gesture, Preset};
use mse_lab::state::fit::cards::{DescentCard, parse_learning_rate, parse_step_count};
use mse_lab::state::fit::{DescentRun, FitAction};

use super::support::{FitFixture, assert_near, run_descent};

fn get_descent_report(lab: &FitFixture, run: &DescentRun) -> String {
    DescentCard::new(&lab.analyse(), Some(run), false).status_message
}

#[test]
fn descent_converges_to_the_best_fit_in_one_undo_step() {
    for mut lab in Preset::FIT_PRESETS.map(FitFixture::from_preset) {
        if lab.analyse().settings.model.linearising_transform().is_none() {
            assert!(
                DescentCard::new(&lab.analyse(), None, false)
                    .status_message
                    .contains("are for a line")
            );
            continue;
        }
        let (best, start) =
            (lab.analyse().best.fit().unwrap().scores.mse, lab.0.document().clone());
        let run = run_descent(&mut lab, |_| {});
        assert_near(lab.get_mse(Red), best, 1e-5);
        lab.0.undo();
        assert_eq!(*lab.0.document(), start);
        assert!(!run.is_current(&lab.analyse()));
    }
}

#[test]
fn moving_green_during_descent_does_not_split_the_undo_step() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    let start = lab.0.document().clone();
    run_descent(&mut lab, |lab| {
        lab.0.apply(FitAction::StepSlider(Green, SLOPE, 1.0).into(), Some(Gesture::Drag));
        lab.0.end_gesture(false);
    });
    lab.0.undo();
    assert_eq!(*lab.0.document(), start);
}

#[test]
fn descent_at_the_minimum_restarts_from_a_suboptimal_line() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    run_descent(&mut lab, |_| {});
    let run = run_descent(lab.apply(FitAction::SetLearningRate(100.0)), |_| {});
    assert!(get_descent_report(&lab, &run).contains("diverged"));
}

#[test]
fn a_stall_keeps_its_reason_when_another_rate_is_typed() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    let run = run_descent(lab.apply(FitAction::SetLearningRate(1.0)), |_| {});
    let reason = get_descent_report(&lab, &run);
    assert!(reason.contains("jumped across the valley"));
    assert_eq!(get_descent_report(lab.apply(FitAction::SetLearningRate(0.1)), &run), reason);
}

#[test]
fn unscaled_descent_oscillates_and_needs_more_steps() {
    let scaled = run_descent(&mut FitFixture::from_preset(Preset::SixPoints), |_| {});
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    lab.apply(FitAction::SetDescentScaling(Scaling::Unscaled))
        .apply(FitAction::SetLearningRate(0.06));
    let unscaled = run_descent(lab.set_line(Red, 0.0, 0.0), |_| {}).descent;
    let slope_increases: Vec<bool> =
        unscaled.path()[..6].windows(2).map(|pair| pair[1].slope > pair[0].slope).collect();
    assert_eq!(slope_increases, [true, false, true, false, true]);
    assert!(unscaled.mse_history().len() > 4 * scaled.descent.mse_history().len());
}

#[test]
fn the_advised_rate_converges() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    lab.apply(FitAction::SetDescentScaling(Scaling::Unscaled));
    let advice = DescentCard::new(&lab.analyse(), None, false).status_message;
    assert!(advice.contains("Try a rate of 0.059,"), "{advice}");
    lab.apply(FitAction::SetLearningRate(parse_learning_rate("0.059").unwrap()));
    assert_eq!(run_descent(&mut lab, |_| {}).descent.status(), DescentStatus::Converged);
}

#[test]
fn a_requested_step_count_gives_the_textbook_iterate() {
    let points = [(1.0, 2.0), (2.0, 3.0), (3.0, 6.0), (4.0, 4.0), (5.0, 8.0), (6.0, 9.0)];
    for (rate, step_count, outcome) in [(0.001, 1500, "not at"), (0.05, 3000, "is at")] {
        let (mut slope, mut intercept) = (0.0, 0.0);
        for _ in 0..step_count {
            let errors = points.map(|(x, y)| (x, slope * x + intercept - y));
            slope -= rate * errors.iter().map(|(x, error)| 2.0 * x * error).sum::<f64>() / 6.0;
            intercept -= rate * errors.iter().map(|(_, error)| 2.0 * error).sum::<f64>() / 6.0;
        }
        let mut lab = FitFixture::from_preset(Preset::SixPoints);
        lab.apply(FitAction::SetDescentScaling(Scaling::Unscaled))
            .apply(FitAction::SetLearningRate(rate))
            .apply(FitAction::SetDescentSteps(Some(step_count)));
        let analysis = lab.set_line(Red, 0.0, 0.0).analyse();
        let (mut run, mut frame_count) = (DescentRun::start(&analysis).unwrap().0, 0);
        while run.is_in_progress() {
            run.advance_frame(&analysis);
            frame_count += 1;
        }
        assert!(frame_count <= 100, "{frame_count}");
        assert_eq!(run.descent.step_count(), step_count as usize);
        assert_near(run.descent.line().slope, slope, 1e-9);
        assert_near(run.descent.line().intercept, intercept, 1e-9);
        assert!(get_descent_report(&lab, &run).contains(outcome));
    }
}

#[test]
fn a_step_count_is_a_whole_number_or_empty() {
    for text in ["1500", "1,500", "1 500", "15e2"] {
        assert_eq!(parse_step_count(text), Ok(Some(1500)), "{text}");
    }
    assert_eq!(parse_step_count(" "), Ok(None));
    for text in ["0", "-3", "2.5", "0.001", "100001", "many"] {
        assert!(parse_step_count(text).is_err(), "{text}");
    }
}
