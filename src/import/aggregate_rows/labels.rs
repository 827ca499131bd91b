//! Evidence from a row's label that it is an aggregate. A label alone is never sufficient.

use std::borrow::Cow;
use std::ops::Range;

use super::SearchInput;
use super::group::RowGroup;
use crate::core::text::cell::is_listed;
use crate::import::grid::CellContent;

const TOTAL_KEYWORDS: &str = "total totals subtotal sum summe gesamt insgesamt gesamtsumme \
    zwischensumme totale totaux somme totaal suma summa soma totalt razem ogółem celkem toplam итого \
    всего 合計 合计";
const MEAN_KEYWORDS: &str = "mean means average averages avg mittelwert durchschnitt moyenne \
    promedio média gemiddelde średnia";
const OTHER_KEYWORDS: &str = "median std stdev sd deviation variance minimum maximum overall";
/// Words that may accompany a keyword in a label that says nothing else.
const FILLER_WORDS: &str = "grand sub sous class all overall group column general général generale";
/// Keywords that also occur as ordinary row labels.
const AMBIGUOUS_KEYWORDS: &str = "min max n count range all";
/// The number of data rows that a label is compared with.
const NEIGHBOUR_ROWS: usize = 8;
pub(crate) const KEYWORD_BITS: f64 = 12.0;
const AMBIGUOUS_KEYWORD_BITS: f64 = 8.0;
/// For "Max" without a "Min", among labels that may be first names.
const FIRST_NAME_BITS: f64 = 3.0;
/// For "Max" above a total, since a table's summary rows start with its total.
const ABOVE_TOTAL_BITS: f64 = -4.0;
const DATA_LABEL_BITS: f64 = -8.0;

#[derive(PartialEq)]
pub(super) enum LabelKind {
    /// Such as "Total" or "Grand total".
    Total,
    /// Such as "Total sales" or "Total Recall".
    PartialTotal,
    Mean,
    Other,
}

pub struct LabelScorer<'a> {
    table: &'a SearchInput<'a>,
    /// Words from the labels of the last accepted aggregate rows, in any language.
    learnt_keywords: Vec<String>,
    /// Whether the last two aggregates shared a word, which the next is then likely to have.
    has_recurring_keyword: bool,
}

fn split_words(label: &str) -> impl Iterator<Item = &str> {
    let words = label.split(|character: char| !character.is_alphabetic());
    words.filter(|word| !word.is_empty())
}

fn is_known_keyword(word: &str) -> bool {
    let word = word.to_lowercase();
    [TOTAL_KEYWORDS, MEAN_KEYWORDS, OTHER_KEYWORDS]
        .iter()
        .any(|keywords| is_listed(&word, keywords))
}

/// Whether `label` is a single keyword such as "Total".
pub fn is_aggregate_keyword(label: &str) -> bool {
    split_words(label).count() == 1 && split_words(label).all(is_known_keyword)
}

impl<'a> LabelScorer<'a> {
    pub fn new(table: &'a SearchInput<'a>) -> Self {
        Self { table, learnt_keywords: Vec::new(), has_recurring_keyword: false }
    }

    /// Joins the first two text cells of `row`, from any columns.
    pub fn get_label(&self, row: usize) -> Cow<'a, str> {
        let row = self.table.rows.to_grid_row(row);
        let columns = self.table.grid.columns.iter();
        let texts = columns.filter(|cells| cells.metadata(row).content == CellContent::Text);
        let texts = texts.take(2).map(|cells| cells.text(row));
        let joined = texts.reduce(|first, second| format!("{first} {second}").into());
        joined.unwrap_or_default()
    }

    /// Whether the labels of `row` and all `others` share their first word ("Pupil H", "Pupil I").
    pub(crate) fn has_same_first_word(
        &self,
        row: usize,
        mut others: impl Iterator<Item = usize>,
    ) -> bool {
        let label = self.get_label(row);
        let first = split_words(&label).next();
        first.is_some() && others.all(|other| split_words(&self.get_label(other)).next() == first)
    }

    /// Returns the words in the label of `row` that the last data rows of `group` lack.
    fn find_distinct_words(&self, row: usize, group: &RowGroup) -> Vec<String> {
        let others = group.iter_recent_rows().take(NEIGHBOUR_ROWS);
        let others: Vec<_> = others.map(|other| self.get_label(other)).collect();
        let is_distinct =
            |word: &&str| !others.iter().any(|other| split_words(other).any(|w| w == *word));
        split_words(&self.get_label(row)).filter(is_distinct).map(String::from).collect()
    }

    pub(crate) fn learn_keywords(&mut self, rows: Range<usize>, group: &RowGroup) {
        let distinct: Vec<_> = rows.flat_map(|row| self.find_distinct_words(row, group)).collect();
        self.has_recurring_keyword =
            distinct.iter().any(|word| self.learnt_keywords.contains(word));
        self.learnt_keywords = distinct;
    }

    /// Whether the label of `row` has a learnt keyword. `None` if no keyword has recurred.
    pub(crate) fn matches_recurring_keyword(&self, row: usize) -> Option<bool> {
        let has_keyword = || {
            split_words(&self.get_label(row))
                .any(|word| self.learnt_keywords.iter().any(|keyword| keyword == word))
        };
        self.has_recurring_keyword.then(has_keyword)
    }

    /// Classifies the label of `row` by the words in which it differs from those of `group`.
    pub(super) fn classify_label(&self, row: usize, group: &RowGroup) -> LabelKind {
        let distinct = self.find_distinct_words(row, group);
        let is_recurring = self.has_recurring_keyword
            && distinct.iter().any(|word| self.learnt_keywords.contains(word));
        let words = distinct.iter().map(|word| word.to_lowercase());
        let words: Vec<String> = words.filter(|word| !is_listed(word, FILLER_WORDS)).collect();
        match &words[..] {
            [word] if is_listed(word, TOTAL_KEYWORDS) => LabelKind::Total,
            [word] if is_listed(word, MEAN_KEYWORDS) => LabelKind::Mean,
            _ if is_recurring || words.iter().any(|word| is_listed(word, TOTAL_KEYWORDS)) => {
                LabelKind::PartialTotal
            }
            _ => LabelKind::Other,
        }
    }

    /// Returns the evidence for the label "Max" on `row`, or `None` if it can't be a first name.
    fn score_first_name(&self, row: usize, group: &RowGroup) -> Option<f64> {
        let mut below = row + 1..self.table.rows.count().min(row + NEIGHBOUR_ROWS);
        let is_min = |other| self.get_label(other).to_lowercase().starts_with("min");
        let label = self.get_label(row);
        if !split_words(&label).any(|word| word.eq_ignore_ascii_case("max"))
            || below.clone().any(is_min)
        {
            return None;
        }
        if below.next().is_some_and(|next| {
            matches!(self.classify_label(next, group), LabelKind::Total | LabelKind::PartialTotal)
        }) {
            return Some(ABOVE_TOTAL_BITS);
        }
        let mut above = group.iter_recent_rows().take(NEIGHBOUR_ROWS);
        (!self.has_same_first_word(above.next()?, above)).then_some(FIRST_NAME_BITS)
    }

    /// Returns the evidence, in bits, from the label of `row`. `is_first` means that it starts its run.
    pub(crate) fn score_label(&self, row: usize, group: &RowGroup, is_first: bool) -> f64 {
        if is_first && let Some(bits) = self.score_first_name(row, group) {
            return bits;
        }
        let distinct = self.find_distinct_words(row, group);
        let is_keyword =
            |word: &String| is_known_keyword(word) || self.learnt_keywords.contains(word);
        if distinct.iter().any(is_keyword) {
            KEYWORD_BITS
        } else if distinct.iter().any(|word| is_listed(word, AMBIGUOUS_KEYWORDS))
            && distinct.len() == 1
        {
            AMBIGUOUS_KEYWORD_BITS
        } else if distinct.iter().all(|word| word.chars().count() < 3)
            && self.has_same_first_word(row, group.iter_recent_rows().take(2))
        {
            DATA_LABEL_BITS
        } else {
            0.0
        }
    }
}
