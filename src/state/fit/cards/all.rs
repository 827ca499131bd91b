//! The cards that are always visible. Their updates are throttled during a drag.

use std::rc::Rc;

use super::description::{format_caption, format_prompt};
use super::line::LineDetails;
use super::toolbar::Toolbar;
use super::verdict::FitVerdict;
use crate::core::numeric::Shared;
use crate::state::document::UserCurveId;
use crate::state::fit::analysis::FitAnalysis;
use crate::state::fit::memo::UpdateRate;

pub struct FitCards {
    pub toolbar: Shared<Toolbar>,
    pub prompt: Option<(&'static str, String)>,
    pub caption: String,
    pub lines: [Option<Rc<LineDetails>>; 2],
    pub verdict: Option<Rc<FitVerdict>>,
}

impl FitCards {
    /// During a drag, reuses the toolbar and prompt of `previous`, since a layout shift above the
    /// plot would move it relative to the pointer.
    pub fn new(analysis: &FitAnalysis, previous: Option<&Self>) -> Self {
        let frozen = previous.filter(|_| analysis.update_rate != UpdateRate::Idle);
        Self {
            toolbar: frozen
                .map_or_else(|| Toolbar::new(analysis).into(), |frozen| frozen.toolbar.clone()),
            prompt: frozen.map_or_else(|| format_prompt(analysis), |frozen| frozen.prompt.clone()),
            caption: format_caption(analysis),
            lines: UserCurveId::ALL
                .map(|curve_id| LineDetails::new(analysis, curve_id).map(Rc::new)),
            verdict: FitVerdict::new(analysis).map(Rc::new),
        }
    }
}
