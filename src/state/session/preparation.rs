//! Computes the results of a costly change in steps, so that the next render finds them cached.

use std::cell::RefCell;
use std::rc::Rc;

use mse_deferred::deferred;

use super::Session;
use crate::state::cooperative::{Task, yield_now};
use crate::state::document::ViewSettings;
use crate::state::fit::UpdateRate;

impl Session {
    /// The task may be dropped, and `session` may be read or changed, between any two steps. It can
    /// change the document, by `finish_reconciliation`.
    #[deferred]
    pub fn prepare_analysis(session: Rc<RefCell<Self>>) -> Task<'static, ()> {
        Box::pin(async move {
            let (document, memo) =
                (session.borrow().document().clone(), session.borrow().memo.clone());
            if let ViewSettings::Fit(settings) = &document.settings {
                memo.fit.prepare_fit(&document.dataset, settings).await;
            }
            session.borrow_mut().finish_reconciliation();
            yield_now().await;
            let analysis = session.borrow().analysis(UpdateRate::EveryFrame);
            let Some(analysis) = analysis.filter(|analysis| analysis.shows_best_fit()) else {
                return;
            };
            for group in &analysis.groups {
                if let Some(solution) = group.best.solution() {
                    yield_now().await;
                    solution.reported_curve(&group.problem);
                    yield_now().await;
                    solution.has_residual_pattern(&group.problem);
                }
            }
        })
    }
}
