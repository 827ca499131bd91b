//! The Residuals section: distributions, influential points and the note on least MAE.

use mse_lab::core::data::Column;
use mse_lab::core::models::SLOPE;
use mse_lab::core::numeric::Point;
use mse_lab::state::document::{CurveId, DisplayToggle, GroupBy, Preset, Uncertainty};
use mse_lab::state::fit::cards::{
    DistributionKind, DistributionShape, InfluenceCard, ResidualDistribution, ResidualsCard,
    describe_least_absolute_pull,
};
use mse_lab::state::fit::{FitAction, GroupAction};

use super::support::{FitFixture, assert_near};

fn build_influence_card(lab: &mut FitFixture) -> InfluenceCard {
    let analysis = lab.show(DisplayToggle::BestFit).show(DisplayToggle::Influence).analyse();
    InfluenceCard::new(&analysis).unwrap()
}

fn list_distances(card: &InfluenceCard) -> Vec<(&str, &str)> {
    card.points.iter().map(|point| (point.name.as_str(), point.distance_text.as_str())).collect()
}

/// Two groups on parallel lines. Row 6 is an outlier at the end of the first.
fn create_grouped_fixture() -> FitFixture {
    let x = vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 1.0, 2.0, 3.0, 4.0, 5.0];
    let y = vec![1.1, 1.9, 3.1, 3.9, 5.1, 9.0, 11.0, 12.1, 12.8, 14.1, 15.0];
    let labels = Column::from_labels("Kind", (0..11).map(|row| if row < 6 { "A" } else { "B" }));
    let mut lab =
        FitFixture::from_columns(vec![Column::new("x", "", x), Column::new("y", "g", y), labels]);
    lab.apply(FitAction::Group(GroupAction::SetGroupBy(GroupBy::Column(2))));
    lab
}

#[test]
fn an_influential_point_is_marked_and_stays_until_it_is_left_out() {
    let mut lab = FitFixture::from_preset(Preset::Anscombe3);
    let card = build_influence_card(&mut lab);
    assert_eq!(list_distances(&card), [("Point 3", "1.39")]);
    assert!(card.summary.starts_with("1 point has a Cook’s distance above 4/n = 0.36"));
    assert_eq!(lab.analyse().problem.point_count(), 11);
    lab.apply(card.points[0].exclusion.clone().unwrap());
    assert_near(lab.analyse().best.fit().unwrap().curve.values[SLOPE], 0.3454, 1e-3);
}

#[test]
fn a_point_that_alone_determines_the_slope_is_decisive() {
    let card = build_influence_card(&mut FitFixture::from_preset(Preset::Anscombe4));
    assert_eq!(list_distances(&card), [("Point 8", "decisive")]);
}

/// The expected distances come from refitting without the point, in rational arithmetic.
#[test]
fn influence_follows_separate_and_shared_fits() {
    let mut lab = create_grouped_fixture();
    let separate = build_influence_card(&mut lab).points.remove(0);
    assert_eq!((separate.row, separate.group), (5, Some((0, "A".into()))));
    assert_near(separate.cooks_distance, 2.17530842, 1e-6);
    lab.apply(FitAction::Group(GroupAction::SetShared(SLOPE, true)));
    assert_near(build_influence_card(&mut lab).points[0].cooks_distance, 1.69923535, 1e-6);
}

#[test]
fn the_note_on_least_mae_is_true_of_the_point_that_it_names() {
    for (preset, row, point, is_pulled) in [
        (Preset::Anscombe3, 2, Point::new(13.0, 20.0), false),
        (Preset::Anscombe4, 7, Point::new(19.0, 20.0), true),
    ] {
        let mut lab = FitFixture::from_preset(preset);
        let analysis = lab.show(DisplayToggle::LeastAbsolute).analyse();
        let note = describe_least_absolute_pull(&analysis).unwrap();
        assert!(note.starts_with(&format!("Point {} ", row + 1)), "{note}");
        assert_eq!(note.contains("pulls both"), is_pulled, "{note}");
        let moved = lab.apply(FitAction::SetPoint { row, point }).analyse();
        let [before, after] = [analysis, moved].map(|analysis| {
            analysis.find_curve(CurveId::LEAST_ABSOLUTE).unwrap().curve.values[SLOPE]
        });
        assert_eq!((after - before).abs() > 1e-9, is_pulled);
    }
}

#[test]
fn each_group_has_a_histogram_in_the_same_bins() {
    let analysis = create_grouped_fixture().analyse();
    let distributions = ResidualDistribution::list(&analysis, DistributionKind::Histogram);
    let [first, second] = [0, 1].map(|index| match &distributions[index].shape {
        DistributionShape::Histogram(histogram, _) => {
            (histogram.range(), histogram.counts.iter().sum::<usize>())
        }
        DistributionShape::NormalQuantiles(..) => panic!("expected a histogram"),
    });
    assert_eq!((first.0, first.1, second.1), (second.0, 6, 5));
    assert_eq!(distributions[1].title, "Residual (g)");
    assert!(
        distributions[1].description.starts_with("Histogram of 5 residuals of B, from −0.2 to 0.1")
    );
}

#[test]
fn weighted_residuals_are_divided_by_their_uncertainties() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    let analysis = lab.apply(FitAction::SetUncertainty(Uncertainty::Fixed(0.5))).analyse();
    let distribution =
        ResidualDistribution::list(&analysis, DistributionKind::NormalQuantiles).remove(0);
    assert_eq!(distribution.title, "Red residual ÷ uncertainty");
    assert_eq!(distribution.description, "Normal Q–Q plot of 6 residuals, from −4 to 3.");
}

#[test]
fn a_link_keeps_the_charts_and_the_step_count() {
    let mut lab = FitFixture::from_preset(Preset::SixPoints);
    lab.show(DisplayToggle::Residuals).show(DisplayToggle::ResidualsByFittedValue);
    lab.show(DisplayToggle::NormalQuantiles).show(DisplayToggle::Influence);
    let expected = ResidualsCard::new(&lab.apply(FitAction::SetDescentSteps(Some(50))).analyse());
    let reopened = lab.reopen_from_link().analyse();
    assert_eq!(ResidualsCard::new(&reopened), expected);
    assert_eq!(reopened.settings.descent_steps, Some(50));
}
