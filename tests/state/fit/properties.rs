//! Property test: any action sequence renders no NaN or overflow text and can be fully undone.

use mse_lab::core::measures::compare_scores;
use mse_lab::plot::export::{build_export_layout, render_svg as poster_svg};
use mse_lab::plot::fit::LossSurface;
use mse_lab::state::document::{DatasetEdit, Document, PointId, Preset};
use mse_lab::state::fit::cards::{
    BestFitCard, DescentCard, FitCards, FitReport, PointTooltip, PredictCard, ResidualTable,
    ResidualsCard, TestSetCard, format_score_announcement,
};
use mse_lab::state::session::{DocumentAction, Memo};
use proptest::prelude::*;
use proptest::sample::select;

use super::support::{FitFixture, create_seeded_config, render_svg};
use crate::fit_actions::generate_fit_action;

fn generate_number() -> impl Strategy<Value = f64> {
    prop_oneof![
        6 => (-40..120).prop_map(|tenths| f64::from(tenths) / 10.0),
        1 => (-10.0..10.0_f64, -59..59).prop_map(|(mantissa, exponent)| mantissa * 10_f64.powi(exponent)),
    ]
}

fn generate_action() -> impl Strategy<Value = DocumentAction> {
    let cell = prop_oneof![5 => generate_number(), 1 => Just(f64::NAN)];
    prop_oneof![
        30 => generate_fit_action(generate_number).prop_map(DocumentAction::from),
        5 => (0..9_usize, 0..2_usize, cell).prop_map(|(row, column, value)| DatasetEdit::SetCells { row, cells: vec![(column, value)] }.into()),
        4 => (0..4_usize).prop_map(|row| DatasetEdit::DeleteRow(row).into()),
        2 => (0..9_usize).prop_map(|row| DatasetEdit::ToggleExcluded(row).into()),
        1 => Just(DocumentAction::Reset),
        1 => select(Preset::FIT_PRESETS.to_vec()).prop_map(|preset| Document::from_preset(preset, &Memo::default()).into()),
    ]
}

fn collect_display_text(lab: &FitFixture) -> String {
    let analysis = lab.analyse();
    let FitCards { lines, verdict, .. } = FitCards::new(&analysis, None);
    let best = BestFitCard::new(&analysis);
    let (predict, report, closer) =
        (PredictCard::new(&analysis), FitReport::new(&analysis), ResidualsCard::new(&analysis));
    let mut texts = vec![
        format!(
            "{lines:?} {verdict:?} {report:?} {:?} {:?} {:?}",
            predict.format_summaries(),
            closer.notes,
            TestSetCard::new(&analysis).scores
        ),
        format!(
            "{:?}",
            best.as_ref().map(|best| (&best.parameters, &best.card.scores, &best.card.equations))
        ),
        format!(
            "{:?} {:?}",
            PointTooltip::new(&analysis, PointId::Row(0)),
            DescentCard::new(&analysis, None, false)
        ),
        format_score_announcement(&analysis),
        poster_svg(&build_export_layout(lab.0.document(), &lab.0.memo)),
    ];
    texts.extend(LossSurface::new(&analysis).map(|landscape| render_svg(&[&landscape])));
    let table = ResidualTable(analysis.into());
    texts.push(format!("{:?} {:?}", table.build_row(0), table.build_footer()));
    texts.concat()
}

proptest! {
    #![proptest_config(create_seeded_config(40))]

    #[test]
    fn random_actions_render_valid_text_and_undo_to_the_initial_state(actions in prop::collection::vec(generate_action(), 60)) {
        let mut lab = FitFixture::from_preset(Preset::SixPoints);
        let start = lab.0.document().clone();
        for action in actions {
            let analysis = lab.apply(action).analyse();
            for (_, user) in analysis.user_curves() {
                // Recompute the score, so that the view's adjustments cannot mask a lower loss.
                let direct = analysis.problem.can_score().then(|| user.curve.compute_scores(analysis.problem.observations()));
                if let Some((best, user)) = analysis.best.fit().zip(direct.flatten()) {
                    prop_assert!(compare_scores(best.scores.loss(), user.loss()).is_le(), "{best:?} is beaten by {user:?}");
                }
            }
            let display_text = collect_display_text(&lab);
            for forbidden in ["NaN", "inf", "2147483647", "+ −"] {
                let context = display_text.find(forbidden).map(|index| &display_text[display_text.floor_char_boundary(index.saturating_sub(200))..index]);
                prop_assert_eq!(context, None, "{}", forbidden);
            }
        }
        while lab.0.history.can_undo() {
            lab.0.undo();
        }
        prop_assert_eq!(lab.0.document(), &start);
    }
}
