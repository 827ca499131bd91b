//! The cache of derived values, keyed by the identity of their inputs.

use crate::state::fit::FitMemo;
use crate::state::score::ScoreMemo;

#[derive(Default)]
pub struct Memo {
    pub fit: FitMemo,
    pub score: ScoreMemo,
}
