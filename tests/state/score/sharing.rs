//! Serialisation of Score settings in links and saved documents.

use mse_lab::core::measures::Measure;
use mse_lab::core::numeric::{Interval, PerAxis};
use mse_lab::state::document::{Document, ScorePlot};
use mse_lab::state::saved::{LinkPayload, encode_address_bar, encode_link};
use mse_lab::state::score::cards::JoinSummary;
use mse_lab::state::score::{ScoreAction, ScoreAnalysis};
use mse_lab::state::session::{Memo, Session};

use super::support::{add_predictions, apply_action, list_model_mses, open_file};

fn create_configured_session() -> Session {
    let mut session = open_file("patient,id,Week,actual\nAmara,7,1,10\nBen,3,2,25\nChen,4,3,31\n");
    add_predictions(&mut session, "tree.csv", "patient,p\nBen,27\nDilnoza,5\nAmara,12\n").unwrap();
    let zoom = Some(PerAxis::new(Interval::new(1.0, 2.0), Interval::new(-3.0, 4.0)));
    apply_action(&mut session, ScoreAction::RankBy(Measure::Mape));
    apply_action(&mut session, ScoreAction::Zoom(ScorePlot::ErrorInOrder, zoom));
    session.set_more_measures_open(true);
    session
}

fn decode_link(link: Option<String>) -> Document {
    match LinkPayload::parse(&link.unwrap()).unwrap() {
        LinkPayload::Inline(document, _) => *document,
        LinkPayload::Reference(..) => panic!("the link holds no document"),
    }
}

#[test]
fn all_settings_round_trip_through_a_link() {
    let session = create_configured_session();
    assert_eq!(decode_link(encode_link(session.document())).settings, session.document().settings);
}

#[test]
fn a_link_has_the_scores_and_the_counts_but_no_ids() {
    let shared = decode_link(encode_address_bar(create_configured_session().document(), None));
    let debug_text = format!("{shared:?}");
    for private in ["Amara", "Chen", "Dilnoza", "patient", "\"id\""] {
        assert!(!debug_text.contains(private), "{private}");
    }
    let analysis = ScoreAnalysis::new(&shared, &Memo::default().score).unwrap();
    assert_eq!(list_model_mses(&analysis), [("tree", 4.0)]);
    assert_eq!(analysis.ranking.measure, Measure::Mape);
    assert_eq!(analysis.column(analysis.settings.order_column.unwrap()).name, "Week");
    let lists = &JoinSummary::list_all(&analysis)[0].lists;
    assert_eq!([&lists[0].summary, &lists[1].summary], ["1 missing id", "1 extra id"]);
}
