//! The sentence that names the best model, the simplest adequate one, and any that overfit.

use super::request::RankedModel;
use crate::core::text::{format_count_with_noun, format_significant};

/// A cross-validated MSE above this multiple of the lowest is a large gap, even where a few
/// outlying predictions make its paired interval too wide to exclude zero.
const LARGE_MSE_RATIO: f64 = 2.0;

pub(super) struct VerdictEntry {
    pub name: String,
    pub ranked: RankedModel,
    pub parameter_count: usize,
    pub training_mse: f64,
    pub cross_validated_mse: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ModelVerdict {
    pub headline: String,
    /// The rest of the sentence, from the space after `headline`.
    pub detail: String,
}

/// Joins `names` as "A, B and C".
pub(super) fn join_names(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [name] => (*name).into(),
        [leading @ .., last] => format!("{} and {last}", leading.join(", ")),
    }
}

impl VerdictEntry {
    /// Whether it has more parameters and a lower training MSE than `best`, but predicts worse.
    fn overfits(&self, best: &Self) -> bool {
        self.parameter_count > best.parameter_count
            && self.training_mse < best.training_mse
            && (self.ranked.is_clearly_worse
                || self.cross_validated_mse > LARGE_MSE_RATIO * best.cross_validated_mse)
    }
}

fn describe_simplest(simplest: &VerdictEntry, best: &VerdictEntry, point_count: usize) -> String {
    let (name, ratio) = (&simplest.name, simplest.cross_validated_mse / best.cross_validated_mse);
    if ratio <= LARGE_MSE_RATIO {
        return format!(" but {name} is the simplest model that is not clearly worse");
    }
    let points = format_count_with_noun(point_count, "point");
    let gap = match ratio.is_finite() {
        true => format!("{} times the MSE", format_significant(ratio, 2)),
        false => "a higher MSE".into(),
    };
    format!(
        " though on {points} the simplest model that is not clearly worse is {name}, with {gap}"
    )
}

impl ModelVerdict {
    /// `entries` are the ranked models in candidate order. `None` if there are none.
    pub(super) fn new(entries: &[VerdictEntry], point_count: usize) -> Option<Self> {
        let best = entries.iter().min_by_key(|entry| (entry.ranked.rank, entry.parameter_count))?;
        // One wild prediction can widen a model's interval until it includes zero, so only the
        // best model of each parameter count is eligible.
        let is_eligible = |entry: &&VerdictEntry| {
            let mut peers =
                entries.iter().filter(|peer| peer.parameter_count == entry.parameter_count);
            !entry.ranked.is_clearly_worse
                && peers.all(|peer| peer.ranked.rank >= entry.ranked.rank)
        };
        let simplest =
            entries.iter().filter(is_eligible).min_by_key(|entry| entry.parameter_count)?;
        let has_simpler = entries.iter().any(|entry| entry.parameter_count < best.parameter_count);
        let mut detail = match simplest.parameter_count < best.parameter_count {
            true => describe_simplest(simplest, best, point_count),
            false if has_simpler => " and every simpler model is clearly worse".into(),
            false => " and no model is simpler".into(),
        };
        let overfitted = entries.iter().filter(|entry| entry.overfits(best));
        let names: Vec<&str> = overfitted.map(|entry| entry.name.as_str()).collect();
        if !names.is_empty() {
            let verb = if names.len() == 1 { "overfits" } else { "overfit" };
            detail += &format!("; {} {verb}", join_names(&names));
        }
        Some(Self {
            headline: format!("{} predicts new points best,", best.name),
            detail: detail + ".",
        })
    }
}
