//! Detects aggregate rows (totals, means and so on) arithmetically, to exclude them from the data.
//!
//! Data rows can match a statistic by chance, so evidence is measured in bits: a match with chance
//! probability p scores −log₂ p. The row's shape and label add or subtract a few bits.
//! An aggregate that is out of date is recognised by its label and distance instead (`stale`).

mod evidence;
mod group;
mod labels;
mod max_scores;
mod scratch;
mod stale;

use std::ops::Range;

use super::grid::Grid;
use super::layout::TableRows;
use crate::core::data::ExclusionReason;
use evidence::{Statistic, StatisticMatch};
use group::RowGroup;
use labels::{LabelKind, LabelScorer};

pub use labels::is_aggregate_keyword;

/// Minimum evidence to accept a run of aggregate rows: odds of about 8,000 to 1.
const ACCEPT_THRESHOLD_BITS: f64 = 13.0;
/// Minimum evidence to extend a run at the end of a table, when notes follow it.
const TRAILING_THRESHOLD_BITS: f64 = 8.0;
/// Bonus when earlier aggregates were accepted, or when a run has both a minimum and a maximum.
const CORROBORATION_BITS: f64 = 4.0;
const MULTIPLE_COMPARISON_BITS: f64 = 3.0;
const MAX_RUN_LENGTH: usize = 12;

/// The table that `find_aggregate_rows` searches.
pub struct SearchInput<'a> {
    pub grid: &'a Grid,
    pub rows: &'a TableRows,
    /// Each column's values, with NaN for none.
    pub columns: Vec<&'a [f64]>,
    /// The grid's columns that hold text.
    pub text_columns: Vec<usize>,
    /// Rows to skip, sorted.
    pub ignored: &'a [usize],
}

/// Consecutive aggregate rows, with their combined evidence.
struct AggregateRun {
    rows: Range<usize>,
    reasons: Vec<ExclusionReason>,
    evidence_bits: f64,
    /// Whether its first row is a sum or a mean in every column.
    is_sum_or_mean: bool,
}

/// Runs below the acceptance threshold, each of which aggregates the rows since the previous one.
struct PendingRuns {
    runs: Vec<AggregateRun>,
    evidence_bits: f64,
    group: RowGroup,
}

struct AggregateSearch<'a> {
    table: &'a SearchInput<'a>,
    labels: LabelScorer<'a>,
    detected: Vec<(usize, ExclusionReason)>,
    /// The rows since the last aggregate, since the last higher-level one, and since the start.
    levels: [RowGroup; 3],
    /// The rows since the last blank row or heading.
    since_gap: Option<RowGroup>,
    pending: Option<PendingRuns>,
}

/// Returns the rows of `table` that are not observations, each with its exclusion reason.
pub fn find_aggregate_rows(table: &SearchInput) -> Vec<(usize, ExclusionReason)> {
    let max_score_row = max_scores::find_max_score_row(table);
    let mut ignored = table.ignored.to_vec();
    if let Some(row) = max_score_row
        && let Err(index) = ignored.binary_search(&row)
    {
        ignored.insert(index, row);
    }
    let (columns, text_columns) = (table.columns.clone(), table.text_columns.clone());
    let table = &SearchInput { ignored: &ignored, columns, text_columns, ..*table };
    let mut detected = search_aggregates(table);
    let is_excluded = |row: usize| {
        ignored.binary_search(&row).is_ok()
            || detected.binary_search_by_key(&row, |&(row, _)| row).is_ok()
    };
    let scratch_rows = scratch::find_scratch_rows(table, &is_excluded);
    detected.extend(scratch_rows.into_iter().map(|row| (row, ExclusionReason::Note)));
    detected.extend(max_score_row.map(|row| (row, ExclusionReason::MaxScore)));
    detected
}

/// Returns the aggregate rows of `table`, sorted.
fn search_aggregates(table: &SearchInput) -> Vec<(usize, ExclusionReason)> {
    let mut search = AggregateSearch {
        table,
        labels: LabelScorer::new(table),
        detected: Vec::new(),
        levels: [(); 3].map(|()| RowGroup::new(0, table)),
        since_gap: None,
        pending: None,
    };
    let mut next = 1;
    for (rows, follows_gap) in find_candidate_rows(table) {
        for row in rows.clone() {
            if row < next {
                continue;
            }
            let previous_count = search.detected.len();
            next = search.test_row(row);
            if follows_gap && row == rows.start && search.detected.len() == previous_count {
                search.since_gap = Some(RowGroup::new(row, table));
            }
        }
    }
    if search.detected.is_empty() {
        search.detect_leading_totals();
    }
    search.detect_footnotes();
    search.detected
}

/// Returns the row ranges to test, each with whether a blank row or note precedes it. Without
/// text columns, only the ends of each run of same-shaped rows are tested.
fn find_candidate_rows(table: &SearchInput) -> Vec<(Range<usize>, bool)> {
    let mut ranges = Vec::new();
    for (start, run) in table.rows.runs() {
        for (same_shape, _) in table.grid.iter_shapes(run.clone()) {
            let rows = start + (same_shape.start - run.start)..start + (same_shape.end - run.start);
            let follows_gap = start > 0 && rows.start == start;
            if table.text_columns.is_empty() && rows.len() > 2 * MAX_RUN_LENGTH {
                ranges.push((rows.start..rows.start + MAX_RUN_LENGTH, follows_gap));
                ranges.push((rows.end - MAX_RUN_LENGTH..rows.end, false));
            } else {
                ranges.push((rows, follows_gap));
            }
        }
    }
    ranges
}

impl AggregateSearch<'_> {
    fn is_near_end(&self, row: usize) -> bool {
        row + MAX_RUN_LENGTH >= self.table.rows.count()
    }

    /// Tests whether an aggregate run starts at `row`. Returns the next row to test.
    #[inline(never)]
    fn test_row(&mut self, row: usize) -> usize {
        if self.table.ignored.binary_search(&row).is_ok() {
            return row + 1;
        }
        let table = self.table;
        let pending_group = self.pending.as_mut().map(|pending| &mut pending.group);
        // Before the first detection all levels are equal, so only the first is updated.
        let levels = if self.detected.is_empty() { 1 } else { self.levels.len() };
        let groups = self.levels[..levels].iter_mut().chain(&mut self.since_gap);
        groups.chain(pending_group).for_each(|group| group.extend_to(row, table));

        let has_keyword = self.labels.matches_recurring_keyword(row);
        let prior_bits = match has_keyword {
            _ if self.detected.is_empty() => 0.0,
            Some(false) if !self.is_near_end(row) => -ACCEPT_THRESHOLD_BITS,
            Some(_) | None => CORROBORATION_BITS,
        };
        let mut weak = None;
        let mut tried_starts = [usize::MAX; 4];
        for (level, group) in self.levels.iter().chain(&self.since_gap).enumerate() {
            let is_new = !tried_starts.contains(&group.start);
            tried_starts[level] = group.start;
            match is_new.then(|| self.detect_run(row, group)).flatten() {
                Some(run) if run.evidence_bits + prior_bits >= ACCEPT_THRESHOLD_BITS => {
                    return self.accept_run(run, level % self.levels.len());
                }
                run => weak = weak.or(run),
            }
        }
        if has_keyword == Some(true) {
            // A labelled subtotal ends its group even if its values do not match.
            self.since_gap = Some(RowGroup::new(row + 1, table));
        }
        self.update_pending_runs(row, weak.filter(|_| has_keyword.is_none()))
    }

    /// Accumulates runs below the threshold, since later groups may corroborate them.
    fn update_pending_runs(&mut self, row: usize, weak: Option<AggregateRun>) -> usize {
        let next = self.pending.as_ref().and_then(|pending| {
            let run = self.detect_run(row, &pending.group)?;
            Some((run.evidence_bits + pending.evidence_bits, run))
        });
        let next = next.filter(|(evidence_bits, run)| run.is_sum_or_mean && *evidence_bits > 0.0);
        let (mut runs, evidence_bits, run) = match (next, weak) {
            (Some((evidence_bits, run)), _) => {
                let earlier = self.pending.take().map(|pending| pending.runs);
                (earlier.unwrap_or_default(), evidence_bits, run)
            }
            (None, Some(run)) if run.is_sum_or_mean => (Vec::new(), run.evidence_bits, run),
            (None, _) => return row + 1,
        };
        if evidence_bits >= ACCEPT_THRESHOLD_BITS {
            self.extend_levels(row);
            for earlier in runs {
                for (row, reason) in earlier.rows.zip(earlier.reasons) {
                    self.detected.push((row, reason));
                    let wider = self.levels[1..].iter_mut();
                    wider.for_each(|group| group.remove_row(row, self.table));
                }
            }
            return self.accept_run(run, 0);
        }
        let group = RowGroup::new(run.rows.end, self.table);
        runs.push(run);
        let evidence_bits = (evidence_bits - 2.0).max(0.0);
        self.pending = Some(PendingRuns { runs, evidence_bits, group });
        row + 1
    }

    fn extend_levels(&mut self, row: usize) {
        let levels = self.levels.iter_mut();
        levels.for_each(|group| group.extend_to(row, self.table));
    }

    fn accept_run(&mut self, run: AggregateRun, level: usize) -> usize {
        let end = run.rows.end;
        self.extend_levels(run.rows.start);
        if self.levels[0].row_count > 0 {
            self.labels.learn_keywords(run.rows.clone(), &self.levels[0]);
        }
        self.detected.extend(run.rows.zip(run.reasons));
        for (index, group) in self.levels.iter_mut().enumerate() {
            match index <= level.min(1) {
                true => *group = RowGroup::new(end, self.table),
                false => group.skip_to(end),
            }
        }
        (self.since_gap, self.pending) = (None, None);
        end
    }

    /// Returns the run of aggregates of `group` that starts at `row`, if any.
    fn detect_run(&self, row: usize, group: &RowGroup) -> Option<AggregateRun> {
        let is_near_end = self.is_near_end(row);
        if group.row_count == 0 || !(is_near_end || evidence::could_match(self.table, group, row)) {
            return None;
        }
        let run = self.find_longest_run(row, group)?;
        let first = self.score_row(row, group, true)?;
        if first.evidence_bits < TRAILING_THRESHOLD_BITS && run.rows.len() > 1 {
            // `row` may be the last data row, if the later rows match the group including it.
            let mut extended = group.clone();
            extended.extend_to(row + 1, self.table);
            let rest = self.find_longest_run(row + 1, &extended);
            if rest.is_some_and(|rest| {
                rest.evidence_bits >= ACCEPT_THRESHOLD_BITS && rest.rows.end >= run.rows.end
            }) {
                return None;
            }
        }
        Some(run)
    }

    fn score_row(&self, row: usize, group: &RowGroup, is_first: bool) -> Option<StatisticMatch> {
        evidence::find_best_match(self.table, &self.labels, group, row, is_first)
    }

    fn find_longest_run(&self, row: usize, group: &RowGroup) -> Option<AggregateRun> {
        let row_count = self.table.rows.count();
        let first = self.score_row(row, group, true)?;
        // At the end of an ungrouped table, a percentile or ratio may lie between two aggregates.
        let may_skip = self.is_near_end(row) && self.detected.is_empty() && group.row_count >= 4;
        let mut matches = vec![Some(first)];
        for next in row + 1..row_count.min(row + MAX_RUN_LENGTH) {
            let is_new = |new: &StatisticMatch| {
                let mut earlier = matches.iter().flatten();
                earlier.all(|earlier| earlier.statistic != new.statistic)
            };
            let matched = self.score_row(next, group, false).filter(is_new);
            if matched.is_none() && !may_skip {
                break;
            }
            matches.push(matched);
        }
        let ends_table = row + matches.len() == row_count && matches.iter().all(Option::is_some);
        // If data follows, each row must pass the threshold alone, since it may be a data row.
        let group_count_bits =
            ((1 + self.detected.len()) as f64).log2().min(TRAILING_THRESHOLD_BITS);
        let threshold = if may_skip {
            TRAILING_THRESHOLD_BITS
        } else {
            ACCEPT_THRESHOLD_BITS + group_count_bits
        };
        let meets_threshold = |matched: &Option<StatisticMatch>| {
            matched.is_some_and(|matched| matched.evidence_bits >= threshold)
        };
        if !ends_table {
            matches.truncate(matches.iter().rposition(meets_threshold).unwrap_or(0) + 1);
        }
        if matches.iter().any(Option::is_none) && first.evidence_bits < ACCEPT_THRESHOLD_BITS {
            matches.truncate(1);
        }
        let rows = row..row + matches.len();
        let all_matches = || matches.iter().flatten();
        let has_statistic = |statistic| all_matches().any(|matched| matched.statistic == statistic);
        let are_extremes = has_statistic(Statistic::Min) && has_statistic(Statistic::Max);
        let pair_bits =
            if are_extremes && self.table.columns.len() > 1 { CORROBORATION_BITS } else { 0.0 };
        // Multiple-comparison penalty: each row is tested against 12 statistics.
        let others = all_matches().skip(1).map(|matched| match matched.statistic {
            Statistic::Min | Statistic::Max if are_extremes => matched.evidence_bits,
            _ => (matched.evidence_bits - MULTIPLE_COMPARISON_BITS).max(0.0),
        });
        let is_named_sum = first.has_keyword && first.statistic == Statistic::Sum;
        // Multiple-comparison penalty: log₂ n bits for n candidate positions.
        let search_penalty = match rows.end == row_count || is_named_sum {
            true => 0.0,
            false => (group.row_count as f64).log2() * if first.has_keyword { 0.5 } else { 1.0 },
        };
        let reason = |matched: &Option<StatisticMatch>| {
            matched.map_or(ExclusionReason::Note, |matched| matched.statistic.to_exclusion_reason())
        };
        Some(AggregateRun {
            rows,
            reasons: matches.iter().map(reason).collect(),
            evidence_bits: first.evidence_bits + others.sum::<f64>() + pair_bits - search_penalty,
            is_sum_or_mean: first.is_sum_or_mean,
        })
    }

    /// Detects totals in the first rows, as in official statistics (country, then region).
    fn detect_leading_totals(&mut self) {
        const MAX_LEADING_TOTALS: usize = 3;
        let (table, row_count) = (self.table, self.table.rows.count());
        let mut rest = self.levels[0].clone();
        rest.extend_to(row_count, table);
        for row in 0..MAX_LEADING_TOTALS.min(row_count.saturating_sub(3)) {
            rest.remove_row(row, table);
            if !evidence::could_match(table, &rest, row)
                && self.labels.classify_label(row, &rest) != LabelKind::Total
            {
                continue;
            }
            let mut below = RowGroup::new(row + 1, table);
            below.extend_to(row_count, table);
            let is_total = |matched: StatisticMatch| {
                matched.statistic == Statistic::Sum
                    && matched.evidence_bits >= ACCEPT_THRESHOLD_BITS + CORROBORATION_BITS
            };
            if self.score_row(row, &below, true).is_some_and(is_total) {
                return self.detected.extend((0..=row).map(|row| (row, ExclusionReason::Total)));
            }
        }
    }

    /// Classifies a few trailing rows with values as notes if they follow several aggregates, or if
    /// they follow a blank row and have labels such as `Slope:`.
    fn detect_footnotes(&mut self) {
        const MAX_FOOTNOTES: usize = 4;
        let (table, row_count) = (self.table, self.table.rows.count());
        let after_detected = self.detected.last().map_or(0, |&(row, _)| row + 1);
        let is_one_run =
            self.detected.len() > 1 && self.detected[0].0 + self.detected.len() == after_detected;
        let after_gap = table.rows.runs().last().map_or(0, |(start, _)| start);
        let is_labelled = |row| self.labels.get_label(row).contains(':');
        let start = match after_gap.max(after_detected) {
            _ if is_one_run => after_detected,
            start if start + MAX_FOOTNOTES >= row_count && (start..row_count).all(is_labelled) => {
                start
            }
            _ => return,
        };
        let note_count = row_count - start;
        let is_like_data = |row| self.labels.has_same_first_word(row, 0..1);
        if note_count <= MAX_FOOTNOTES
            && 3 * note_count < start
            && !(start..row_count).any(is_like_data)
        {
            self.detected.extend((start..row_count).map(|row| (row, ExclusionReason::Note)));
        }
    }
}
