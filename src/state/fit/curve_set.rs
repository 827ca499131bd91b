//! The curves that together predict every visible point once.

use super::analysis::{FitAnalysis, VisibleCurve};
use super::memo::CurveScores;
use crate::core::measures::Scores;
use crate::state::display::Computed;
use crate::state::document::CurveId;

/// One user curve, or one kind of fit to each group that has one.
pub struct CurveSet<'a> {
    /// Never empty.
    pub curves: Vec<&'a VisibleCurve>,
    /// Whether each curve predicts only the points of its group.
    pub is_by_group: bool,
}

fn merge_scores(total: Computed<Scores>, term: Computed<Scores>) -> Computed<Scores> {
    match (total, term) {
        (Computed::Ready(total), Computed::Ready(term)) => Computed::Ready(total.merge(term)),
        (Computed::Pending, _) | (_, Computed::Pending) => Computed::Pending,
        (Computed::Undefined, _) | (_, Computed::Undefined) => Computed::Undefined,
    }
}

impl<'a> CurveSet<'a> {
    /// Joins the adjacent `curves` that are fits of one kind.
    pub fn list(
        analysis: &FitAnalysis,
        curves: impl Iterator<Item = &'a VisibleCurve>,
    ) -> Vec<Self> {
        let mut sets: Vec<Self> = Vec::new();
        for visible in curves {
            match sets.last_mut().filter(|set| set.curve_id().id() == visible.curve_id.id()) {
                Some(set) => set.curves.push(visible),
                None => sets.push(Self {
                    curves: vec![visible],
                    is_by_group: analysis.is_grouped() && visible.curve_id.fit_kind().is_some(),
                }),
            }
        }
        sets
    }

    /// The id of the first curve, whose name and CSS class are those of the set.
    pub fn curve_id(&self) -> CurveId {
        self.curves[0].curve_id
    }

    /// The index in `curves` of the curve that predicts the points of `group`.
    pub fn find_curve_index(&self, group: Option<usize>) -> Option<usize> {
        let mut curves = self.curves.iter();
        curves.position(|visible| !self.is_by_group || visible.curve_id.group_index() == group)
    }

    pub fn find_curve(&self, group: Option<usize>) -> Option<&'a VisibleCurve> {
        Some(self.curves[self.find_curve_index(group)?])
    }

    /// The scores over the points of all its curves.
    pub fn compute_scores(&self) -> CurveScores {
        let all = || self.curves.iter().map(|visible| visible.scores);
        let merge = |select: fn(CurveScores) -> Computed<Scores>| {
            all().map(select).reduce(merge_scores).unwrap_or(Computed::Undefined)
        };
        if let [only] = self.curves[..] {
            return only.scores;
        }
        // A group may have no test points.
        let tested = all().map(|scores| scores.test).filter(|test| *test != Computed::Undefined);
        let training = merge(|scores| scores.training);
        CurveScores {
            mse: training.map(|scores| scores.mse),
            training,
            test: tested.reduce(merge_scores).unwrap_or(Computed::Undefined),
            original: merge(|scores| scores.original),
        }
    }
}
