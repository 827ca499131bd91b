use mse_lab::core::data::{Column, Table};
use mse_lab::core::formula::Formula;
use mse_lab::core::models::{Curve, Model};
use mse_lab::core::numeric::Line;
use mse_lab::plot::export::render_layers_to_svg;
use mse_lab::plot::layer::Draw;
use mse_lab::plot::painter::RenderContext;
use mse_lab::state::document::{
    CurveId, Dataset, DisplayToggle, Document, Gesture, Preset, UserCurveId,
};
use mse_lab::state::fit::cards::{BestFitCard, FitReport};
use mse_lab::state::fit::{CurveScores, DescentRun, FitAction, FitAnalysis};
use mse_lab::state::saved::{LinkPayload, ShareScope, encode_link, redact_document};
use mse_lab::state::session::{DocumentAction, Session};

pub use crate::checks::{assert_near, create_seeded_config};

pub fn render_svg(layers: &[&dyn Draw]) -> String {
    render_layers_to_svg(layers, RenderContext::new(800.0, 600.0))
}

pub fn set_formula_action(text: &str) -> FitAction {
    FitAction::SetModel(Model::Custom(Formula::parse(text).unwrap()))
}

pub struct FitFixture(pub Session);

impl FitFixture {
    pub fn from_preset(from_preset: Preset) -> Self {
        Self(Session::new(|memo| Document::from_preset(from_preset, memo)))
    }

    /// Opens `columns` with the default settings for an imported file.
    pub fn from_columns(from_columns: Vec<Column>) -> Self {
        Self(Session::new(|memo| {
            Document::new_fit(Dataset::from_user_table("test.csv", Table::new(from_columns)), memo)
        }))
    }

    /// Opens `points` with the red and green user curves visible.
    pub fn from_points(from_points: &[(f64, f64)]) -> Self {
        let (x, y) = from_points.iter().copied().unzip();
        let table = Table::new(vec![Column::new("x", "", x), Column::new("y", "", y)]);
        Self(Session::new(|memo| {
            Document::new_manual_fit(Dataset::from_user_table("Test", table), memo)
        }))
    }

    /// Applies `action`, then runs pending fit requests synchronously.
    pub fn apply(&mut self, action: impl Into<DocumentAction>) -> &mut Self {
        self.0.apply(action.into(), None);
        self.analyse();
        self.0.reconcile_with_fit();
        self
    }

    /// Replaces the document with the one that its shared link opens.
    pub fn reopen_from_link(&mut self) -> &mut Self {
        let link =
            encode_link(&redact_document(self.0.document(), ShareScope::UsedColumns)).unwrap();
        let Ok(LinkPayload::Inline(decoded, _)) = LinkPayload::parse(&link) else {
            panic!("{link}")
        };
        self.apply(*decoded)
    }

    pub fn show(&mut self, toggle: DisplayToggle) -> &mut Self {
        self.apply(FitAction::SetToggle(toggle, true))
    }

    pub fn show_user_curves(&mut self) -> &mut Self {
        self.apply(FitAction::SetHidden(UserCurveId::Red, false))
            .apply(FitAction::SetHidden(UserCurveId::Green, false))
    }

    pub fn analyse_with_best_fit(&mut self) -> FitAnalysis {
        self.show(DisplayToggle::BestFit).analyse()
    }

    pub fn set_line(&mut self, id: UserCurveId, slope: f64, intercept: f64) -> &mut Self {
        let model = self.analyse().settings.model;
        self.apply(FitAction::SetCurve(id, Curve::from_line(model, Line::new(slope, intercept))))
    }

    pub fn analyse(&self) -> FitAnalysis {
        FitAnalysis::compute_blocking(self.0.document(), &self.0.memo.fit).unwrap()
    }

    pub fn get_curve(&self, id: UserCurveId) -> Curve {
        self.analyse().settings.curve(id)
    }

    pub fn get_scores(&self, curve_id: CurveId) -> CurveScores {
        self.analyse().find_curve(curve_id).unwrap().scores
    }

    pub fn get_mse(&self, id: UserCurveId) -> f64 {
        self.get_scores(CurveId::User(id)).mse.ready().unwrap()
    }

    pub fn build_best_card(&self) -> BestFitCard {
        BestFitCard::new(&self.analyse()).unwrap()
    }

    pub fn build_report(&self) -> FitReport {
        FitReport::new(&self.analyse()).unwrap()
    }
}

/// Runs gradient descent until it terminates, as the page does. Calls `on_step` after each step.
pub fn run_descent(lab: &mut FitFixture, mut on_step: impl FnMut(&mut FitFixture)) -> DescentRun {
    let (mut run, initial_actions) = DescentRun::start(&lab.analyse()).unwrap();
    initial_actions
        .into_iter()
        .for_each(|action| lab.0.apply(action.into(), Some(Gesture::Descent)));
    while run.is_in_progress() {
        let step = run.step(&lab.analyse());
        lab.0.apply(step.into(), Some(Gesture::Descent));
        on_step(lab);
        assert!(run.is_current(&lab.analyse()));
    }
    lab.0.end_gesture(true);
    run
}
