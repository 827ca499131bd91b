//! Infers each column's kind from its cells, then from other columns; otherwise prompts the user.

use super::numeric_dates::{detect_digit_order, parse_numeric_date};
use super::units::ColumnUnits;
use super::{TypeCounts, time};
use crate::core::text::TimeUnit;
use crate::core::text::calendar::{format_day_and_month, split_timestamp};
use crate::core::text::cell::{self, Ambiguity, Interpretation, Value, ValueType};
use crate::import::grid::Grid;
use crate::import::layout::TableRows;
use crate::import::outcome::{AmbiguityPrompt, PromptOption};
use crate::import::overrides::{ColumnKind, ImportOverrides, OverrideChange, Separator};

const SAMPLE_ROWS: usize = 500;
/// Headings of free-text columns that must not be used as row labels.
const NON_LABEL_HEADINGS: &str = "comment comments note notes remark remarks email mail";
const DATE_HEADINGS: &str = "date datum fecha datetime";
const DATE_KEYWORDS: &str = "date datum fecha day time timestamp datetime epoch unix ts";
/// Each ambiguous value type, with the column kinds for its first and second interpretations.
const AMBIGUOUS_TYPES: [(ValueType, [ColumnKind; 2]); 3] = [
    (ValueType::Number, [ColumnKind::Number, ColumnKind::NumberWithComma]),
    (ValueType::Date, [ColumnKind::Date, ColumnKind::DateMonthFirst]),
    (ValueType::YearAndTwoDigits, [ColumnKind::Date, ColumnKind::SchoolYear]),
];

/// The inputs of `infer_kinds`.
pub struct InferenceContext<'a> {
    pub grid: &'a Grid,
    pub rows: &'a TableRows,
    pub type_counts: &'a [TypeCounts],
    pub headings: &'a [(String, String)],
    /// `None` for a workbook.
    pub separator: Option<Separator>,
    pub overrides: &'a ImportOverrides,
}

pub struct InferredKinds {
    pub kinds: Vec<ColumnKind>,
    /// `(column, assumption text)` for each column whose inferred kind is uncertain.
    pub assumptions: Vec<(usize, &'static str)>,
    /// The prompt for the first ambiguity that the file's contents do not resolve.
    pub prompt: Option<AmbiguityPrompt>,
}

pub fn infer_kinds(context: &InferenceContext) -> InferredKinds {
    let mut inferred = InferredKinds { kinds: Vec::new(), assumptions: Vec::new(), prompt: None };
    for column in 0..context.type_counts.len() {
        let (kind, assumption) = match context.overrides.get_kind(column) {
            Some(kind) => (kind, None),
            None => context.infer_column_kind(column),
        };
        inferred.kinds.push(kind);
        inferred.assumptions.extend(assumption.map(|text| (column, text)));
    }
    for (value_type, outcomes) in AMBIGUOUS_TYPES {
        let prompt = context.resolve_ambiguity(&mut inferred.kinds, value_type, outcomes);
        inferred.prompt = inferred.prompt.or(prompt);
    }
    if !inferred.kinds.contains(&ColumnKind::RowLabels) {
        let is_unassigned = |&column: &usize| {
            inferred.kinds[column] == ColumnKind::Text
                && context.overrides.get_kind(column).is_none()
        };
        let mut unassigned = (0..inferred.kinds.len()).filter(is_unassigned);
        if let Some(column) = unassigned.find(|&column| context.is_label_column(column)) {
            inferred.kinds[column] = ColumnKind::RowLabels;
        }
    }
    inferred
}

impl InferenceContext<'_> {
    fn sample_values(&self, column: usize) -> impl Iterator<Item = (usize, Value)> + Clone {
        let value = move |row| Some((row, self.grid.value(row, column)?));
        self.rows.iter().filter_map(value).take(SAMPLE_ROWS)
    }

    fn has_heading_keyword(&self, column: usize, keywords: &str) -> bool {
        let mut words = self.headings[column].0.split(|character: char| !character.is_alphabetic());
        words.any(|word| cell::is_listed(word, keywords))
    }

    /// Infers the kind from `column` alone. Ambiguous values get the first interpretation.
    fn infer_column_kind(&self, column: usize) -> (ColumnKind, Option<&'static str>) {
        let (cells, counts) = (&self.grid.columns[column], &self.type_counts[column]);
        let (name, unit) = &self.headings[column];
        let numbers =
            ColumnUnits::new(cells, self.rows, counts, (name, unit)).count_readable(counts);
        let times = counts.count(ValueType::Time);
        let max_count = numbers.max(counts.count_dates()).max(times);
        if counts.count_filled() == 0 {
            (ColumnKind::Unused, None)
        } else if 3 * max_count <= counts.count_filled() {
            (ColumnKind::Text, None)
        } else if max_count == counts.count_dates() {
            (ColumnKind::Date, None)
        } else if max_count == times {
            self.infer_time_kind(column)
        } else if let Some(assumption) = self.detect_numeric_dates(column) {
            (ColumnKind::Date, assumption)
        } else {
            (ColumnKind::Number, None)
        }
    }

    /// `Some(assumption)` if numbers such as `01.2022`, `28.01`, `20240309` or `45360` are dates.
    fn detect_numeric_dates(&self, column: usize) -> Option<Option<&'static str>> {
        let (cells, sample) = (&self.grid.columns[column], self.sample_values(column));
        let all = |predicate: &dyn Fn(usize, f64) -> bool| {
            sample.clone().all(|(row, value)| {
                value.value_type == ValueType::Number
                    && cells.metadata(row).unit == 0
                    && predicate(row, value.amount)
            })
        };
        let year = |row| {
            let date = parse_numeric_date(self.grid, cells, row, None)?;
            Some(split_timestamp(date.amount)?.0.year())
        };
        let has_date_heading = self.has_heading_keyword(column, DATE_HEADINGS)
            || cell::is_listed(&self.headings[column].1, DATE_HEADINGS);
        if has_date_heading && detect_digit_order(cells, self.rows).is_some() {
            return Some(Some("as dates of six digits, such as 240309"));
        }
        if !self.headings[column].1.is_empty()
            && !self.has_heading_keyword(column, "timestamp unix")
        {
            return None;
        }
        let is_recent = |row| year(row).is_some_and(|year| (1900..2100).contains(&year));
        if all(&|row, number| number < 32.0 && is_recent(row)) {
            let has_commas = self.type_counts.iter().any(|counts| {
                counts.find_majority_interpretation(ValueType::Number)
                    == Some(Interpretation::Second)
            });
            let has_zero = sample.clone().any(|(row, _)| cells.text(row).starts_with('0'));
            let has_years = all(&|row, _| cells.text(row).len() == 7);
            let is_padded = has_zero && all(&|row, _| cells.text(row).find('.') == Some(2));
            let is_semicolon_separated = self.separator == Some(Separator::Semicolon);
            let has_date_keyword =
                self.has_heading_keyword(column, DATE_KEYWORDS) && is_semicolon_separated;
            return (has_commas
                || (is_padded && (has_years || has_date_keyword))
                || (has_years && is_semicolon_separated))
                .then_some(None);
        }
        let has_date_keyword = self.has_heading_keyword(column, DATE_KEYWORDS);
        let is_compact = |row, number: f64| (1e7..1e8).contains(&number) && is_recent(row);
        if all(&is_compact) && (has_date_keyword || sample.clone().count() >= 5) {
            Some(Some("as dates written like 20240309"))
        } else if has_date_heading && all(&|_, number| (25_000.0..60_000.0).contains(&number)) {
            Some(Some("as dates, which a spreadsheet saved as numbers of days"))
        } else if has_date_keyword && all(&|row, number| number >= 1e9 && is_recent(row)) {
            Some(Some("as Unix times"))
        } else {
            None
        }
    }

    fn infer_time_kind(&self, column: usize) -> (ColumnKind, Option<&'static str>) {
        let (counts, (name, unit)) = (&self.type_counts[column], &self.headings[column]);
        let heading = format!("{name} {unit}").to_lowercase();
        let heading_contains =
            |patterns: &[&str]| patterns.iter().any(|pattern| heading.contains(pattern));
        let unit = TimeUnit::from_name(unit);
        let [as_hours, as_minutes] = counts.count_unambiguous(ValueType::Time);
        let ambiguous_count = counts.count_with_ambiguity(ValueType::Time, Ambiguity::Ambiguous);
        let mut adjacent = [column.wrapping_sub(1), column + 1].into_iter();
        let is_next_to_dates =
            adjacent.any(|other| self.type_counts.get(other).is_some_and(|t| t.count_dates() > 0));
        let is_labelled_hours = heading_contains(&["h:m", "hour"]) || unit == Some(TimeUnit::Hours);
        let is_labelled_minutes =
            heading_contains(&["m:s", "min:s"]) || unit.is_some_and(|u| u < TimeUnit::Hours);
        if as_hours > as_minutes || (is_labelled_hours && as_minutes == 0) {
            return (ColumnKind::HoursAndMinutes, None);
        } else if as_minutes > 0 || is_labelled_minutes {
            return (ColumnKind::MinutesAndSeconds, None);
        } else if ambiguous_count == 0 || counts.stored > 0 {
            return (ColumnKind::HoursAndMinutes, None);
        }
        let times = self.sample_values(column).map(|(_, value)| value);
        let times: Vec<_> = times.filter(|value| value.value_type == ValueType::Time).collect();
        match time::detect_hours_format(&times, is_next_to_dates) {
            Some(true) => (ColumnKind::HoursAndMinutes, None),
            Some(false) => (ColumnKind::MinutesAndSeconds, Some("as minutes and seconds")),
            None => (ColumnKind::HoursAndMinutes, Some("as hours and minutes")),
        }
    }

    /// Assigns one of `outcomes` to each ambiguous column. Returns a prompt for any unresolved.
    fn resolve_ambiguity(
        &self,
        kinds: &mut [ColumnKind],
        value_type: ValueType,
        outcomes: [ColumnKind; 2],
    ) -> Option<AmbiguityPrompt> {
        let is_ambiguous = |&column: &usize| {
            let counts = &self.type_counts[column];
            kinds[column] == outcomes[0]
                && self.overrides.get_kind(column).is_none()
                && counts.count(value_type)
                    > counts.count_with_ambiguity(value_type, Ambiguity::Unambiguous)
        };
        let ambiguous: Vec<usize> = (0..kinds.len()).filter(is_ambiguous).collect();
        let majority =
            |&column: &usize| self.type_counts[column].find_majority_interpretation(value_type);
        let mut majorities = ambiguous.iter().filter_map(majority);
        let consensus = majorities.next().filter(|&first| majorities.all(|other| other == first));
        let mut unresolved = Vec::new();
        for &column in &ambiguous {
            let has_no_evidence = self.type_counts[column].count_unambiguous(value_type) == [0, 0];
            let implied = || consensus.or_else(|| self.infer_by_convention(column, value_type));
            match majority(&column).or_else(|| implied().filter(|_| has_no_evidence)) {
                Some(interpretation) => kinds[column] = outcomes[interpretation as usize],
                None => unresolved.push(column),
            }
        }
        let (row, value) = self.find_ambiguous_cell(*unresolved.first()?, value_type)?;
        let text = self.grid.text(row, unresolved[0]);
        let (question_text, labels) = get_prompt_text(value, &text);
        let build_option = |(interpretation, label): (Interpretation, &str)| {
            let add_override = |overrides: ImportOverrides, &column: &usize| {
                overrides
                    .with_change(OverrideChange::Kind(column, outcomes[interpretation as usize]))
            };
            PromptOption {
                label: label.into(),
                example: format!("{text} is {}", format_interpretation(value, interpretation)),
                overrides: unresolved.iter().fold(self.overrides.clone(), add_override),
            }
        };
        let interpretations = [Interpretation::First, Interpretation::Second].into_iter();
        Some(AmbiguityPrompt {
            text: format!("Line {} holds {text}. {question_text}", self.grid.get_line_number(row)),
            options: interpretations.zip(labels).map(build_option).collect(),
        })
    }

    /// Returns a cell on which the interpretations differ, preferring one valid under both.
    fn find_ambiguous_cell(&self, column: usize, value_type: ValueType) -> Option<(usize, Value)> {
        let find_matching = |predicate: fn(Ambiguity) -> bool| {
            self.rows.iter().find_map(|row| {
                let value = self.grid.value(row, column)?;
                (value.value_type == value_type && predicate(value.ambiguity))
                    .then_some((row, value))
            })
        };
        find_matching(|ambiguity| ambiguity == Ambiguity::Ambiguous)
            .or_else(|| find_matching(|ambiguity| ambiguity != Ambiguity::Unambiguous))
    }

    /// `1.234` has a decimal point, unless the separator suggests a decimal-comma locale.
    fn infer_by_convention(&self, column: usize, value_type: ValueType) -> Option<Interpretation> {
        let may_use_decimal_comma =
            matches!(self.separator, Some(Separator::Semicolon | Separator::Tab));
        let (row, _) = self.find_ambiguous_cell(column, value_type)?;
        let has_point =
            value_type == ValueType::Number && !self.grid.text(row, column).contains(',');
        (has_point && !may_use_decimal_comma).then_some(Interpretation::First)
    }

    fn is_label_column(&self, column: usize) -> bool {
        let counts = &self.type_counts[column];
        let is_named = self.headings[column].0.to_lowercase().contains("name");
        let is_first = self.type_counts[..column].iter().all(|counts| counts.count_filled() == 0);
        counts.count_filled() > 0
            && (is_first || is_named || 4 * counts.count_filled() >= 3 * self.rows.count())
            && !self.has_heading_keyword(column, NON_LABEL_HEADINGS)
    }
}

fn get_prompt_text(example: Value, text: &str) -> (&'static str, [&'static str; 2]) {
    match example.value_type {
        ValueType::YearAndTwoDigits => (
            "Is it a month, or a year that runs into the next?",
            ["A month", "A school or tax year"],
        ),
        ValueType::Date | ValueType::DayOfYear | ValueType::Time => {
            ("Which comes first in its column?", ["Day first", "Month first"])
        }
        ValueType::Number if example.ambiguity != Ambiguity::Ambiguous => (
            "Its column mixes decimal points and commas. Which should be read?",
            ["Decimal point", "Decimal comma"],
        ),
        ValueType::Number if text.contains(',') => {
            ("What is the comma?", ["Thousands separator", "Decimal comma"])
        }
        ValueType::Number => ("What is the dot?", ["Decimal point", "Thousands separator"]),
    }
}

fn format_interpretation(value: Value, interpretation: Interpretation) -> String {
    match value.interpret(interpretation) {
        None => "skipped".into(),
        Some(number) if value.value_type == ValueType::Number => number.to_string(),
        Some(timestamp_ms) => split_timestamp(timestamp_ms)
            .map_or_else(String::new, |(date, _)| {
                format!("{} {}", format_day_and_month(date), date.year())
            }),
    }
}
