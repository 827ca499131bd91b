//! Ranks the models and the baseline by one measure, with paired differences from the best model.

use super::comparison::{ModelComparison, ScoredModel};
use crate::core::measures::{Measure, PairedDifference, compute_ranks, order_by_rank};
use crate::core::numeric::Shared;

#[derive(Clone, Debug)]
pub struct RankingEntry {
    pub model: Shared<ScoredModel>,
    /// The value of the ranking's measure. If `None`, the entry is last and has no rank.
    pub value: Option<f64>,
    /// 1-based. Tied entries have the same rank.
    pub rank: Option<usize>,
    /// The paired difference from the best model. `None` for that model itself.
    pub difference: Option<PairedDifference>,
}

#[derive(Debug)]
pub struct Ranking {
    /// The requested measure, or MSE if that is undefined for every model.
    pub measure: Measure,
    /// Best first. Ties are in column order, with the baseline last.
    pub entries: Vec<RankingEntry>,
}

impl Ranking {
    pub(crate) fn new(comparison: &ModelComparison, requested: Measure) -> Self {
        let is_defined = (comparison.models()).any(|model| model.value(requested).is_some());
        let measure = if is_defined { requested } else { Measure::Mse };
        let entrants = &comparison.scored_models;
        let get_loss =
            |model: &Shared<ScoredModel>| Some(measure.distance_from_ideal(model.value(measure)?));
        let ranks = compute_ranks(&entrants.iter().map(get_loss).collect::<Vec<_>>());
        let create_entry = |index: usize| RankingEntry {
            model: entrants[index].clone(),
            value: entrants[index].value(measure),
            rank: ranks[index],
            difference: None,
        };
        let compare_values = order_by_rank(&ranks);
        let entries = compare_values.into_iter().map(create_entry).collect();
        let mut ranking = Self { measure, entries };
        ranking.compute_differences();
        ranking
    }

    fn compute_differences(&mut self) -> Option<()> {
        let best = self.best_entry()?.clone();
        let reference = (&best.model.predictions(), best.value?);
        for other in &mut self.entries {
            if let Some(value) = other.value.filter(|_| other.model != best.model) {
                other.difference = (self.measure)
                    .compute_paired_difference([reference, (&other.model.predictions(), value)]);
            }
        }
        Some(())
    }

    /// Best first, without the baseline.
    pub fn models(&self) -> impl Iterator<Item = &RankingEntry> + Clone {
        (self.entries.iter()).filter(|entry| !entry.model.is_baseline())
    }

    /// The best of the models, even if the baseline is better still.
    pub(crate) fn best_entry(&self) -> Option<&RankingEntry> {
        self.models().next()
    }

    pub fn baseline(&self) -> Option<&RankingEntry> {
        (self.entries.iter()).find(|entry| entry.model.is_baseline())
    }

    pub(crate) fn is_tied(&self, entry: &RankingEntry) -> bool {
        let same_rank = (self.entries.iter()).filter(|other| other.rank == entry.rank);
        entry.rank.is_some() && same_rank.count() > 1
    }
}
