use mse_lab::core::data::{Column, Table};
use mse_lab::import::join::join_predictions;
use mse_lab::import::{ImportError, ImportOverrides, import_table};
use mse_lab::state::document::{Dataset, Document, Preset, ScoreSettings, ViewSettings};
use mse_lab::state::score::{ScoreAction, ScoreAnalysis};
use mse_lab::state::session::{DocumentAction, Session};

pub const MISSING: f64 = f64::NAN;

pub fn create_houses_session() -> Session {
    Session::new(|memo| Document::from_preset(Preset::FiveHouses, memo))
}

/// Creates a session in which `columns[0]` is the actual column and the rest are models A, B, C…
pub fn create_session(columns: &[&[f64]]) -> Session {
    let names = ["Actual", "A", "B", "C", "D", "E", "F"];
    let column = |(values, name): (&&[f64], &str)| Column::new(name, "", values.to_vec());
    let table = Table::new(columns.iter().zip(names).map(column).collect());
    let settings = ScoreSettings::new(0, (1..columns.len()).collect());
    Session::new(|_| {
        Document::new(
            Dataset::from_user_table("Test", table),
            ViewSettings::Score(Box::new(settings)),
        )
    })
}

pub fn analyse_session(session: &Session) -> ScoreAnalysis {
    ScoreAnalysis::new(session.document(), &session.memo.score).unwrap()
}

pub fn apply_action(session: &mut Session, action: impl Into<DocumentAction>) -> ScoreAnalysis {
    session.apply(action.into(), None);
    analyse_session(session)
}

/// Imports the text `file` into a Score session.
pub fn open_file(file: &str) -> Session {
    let table = import_table(file.as_bytes(), &ImportOverrides::default(), &mut |_| ()).result;
    Session::new(|_| Document::new_score(Dataset::from_user_table("Test", table.unwrap())))
}

/// Joins the predictions in `file`. Returns the error or prompt text on failure.
pub fn add_predictions(
    session: &mut Session,
    name: &str,
    file: &str,
) -> Result<ScoreAnalysis, String> {
    let before = analyse_session(session);
    let target = before.settings.join_target(&before.dataset.table);
    match join_predictions(
        &target,
        (name, file.as_bytes()),
        &ImportOverrides::default(),
        &mut |_| (),
    ) {
        Ok(joined) => Ok(apply_action(session, ScoreAction::AddPredictions(Box::new(joined)))),
        Err(ImportError::Rejected(reason)) => Err(reason),
        Err(ImportError::Ambiguous(prompt)) => Err(prompt.text),
    }
}

/// Each model's name and MSE, in column order.
pub fn list_model_mses(analysis: &ScoreAnalysis) -> Vec<(&str, f64)> {
    let models = analysis.comparison.models();
    models.map(|model| (analysis.model_name(model), model.scores.mse)).collect()
}

/// Creates the five-houses session with a second model whose MSE is not significantly different.
pub fn create_two_model_session() -> Session {
    let mut session = create_houses_session();
    add_predictions(&mut session, "Second.csv", "190000\n365000\n140000\n520000\n270000").unwrap();
    session
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    let is_close = (actual - expected).abs() <= tolerance * expected.abs();
    assert!(is_close, "{actual} is not {expected}");
}
