//! Matches each row of the table with a row of the predictions file.

use super::JoinTarget;
use super::keys::{
    EncodedIds, IdColumn, JoinKey, KeyConfidence, NO_ID, find_id_column, find_join_keys,
    is_same_name,
};
use super::report::JoinReport;
use crate::core::data::{ImportNoteKind, Table};
use crate::core::text::cell::truncate_for_display;
use crate::core::text::format_count;
use crate::import::error::JoinError;

/// Limit on the keys tried whose headings differ, since each costs a pass over both tables.
const MAX_KEYS: usize = 6;

pub struct RowMatching {
    /// For each row of the table, the index of the matching row in the file.
    pub rows: Vec<Option<u32>>,
    /// The key columns of the table, and those of the file.
    pub id_columns: [Vec<usize>; 2],
    pub report: JoinReport,
}

/// Occurrence counts of one id in the table and in the file, omitting excluded rows.
#[derive(Clone, Copy, Default)]
struct IdOccurrences {
    counts: [u32; 2],
    /// Whether any row of the table has the id, including excluded rows.
    is_in_table: bool,
    file_row: Option<u32>,
    is_listed: bool,
}

fn iter_included_rows(table: &Table) -> impl Iterator<Item = usize> + Clone {
    (0..table.row_count()).filter(|&row| !table.is_excluded(row))
}

fn match_by_ids(keys: &[JoinKey], codes: &EncodedIds, tables: [&Table; 2]) -> RowMatching {
    let mut ids = vec![IdOccurrences::default(); codes.count];
    for (side, table) in tables.into_iter().enumerate() {
        for (row, &code) in codes.rows[side].iter().enumerate() {
            let Some(id) = ids.get_mut(code as usize) else {
                continue;
            };
            let is_used = !table.is_excluded(row);
            id.counts[side] += u32::from(is_used);
            id.is_in_table |= side == 0;
            if side == 1 && (is_used || id.file_row.is_none()) {
                id.file_row = Some(row as u32);
            }
        }
    }
    let mut report = JoinReport {
        keys: keys.iter().map(JoinKey::format_name).collect(),
        ..JoinReport::default()
    };
    for (side, table) in tables.into_iter().enumerate() {
        for row in iter_included_rows(table) {
            let text = || match codes.rows[side][row] {
                NO_ID => format!("no id in row {}", format_count(row + 1)),
                _ => {
                    let parts = keys.iter().map(|key| {
                        truncate_for_display(&key.columns[side].column.format_text(row))
                    });
                    parts.collect::<Vec<_>>().join(" / ")
                }
            };
            match (ids.get_mut(codes.rows[side][row] as usize), side) {
                (Some(id), _) if id.counts[0] > 1 || id.counts[1] > 1 => {
                    if !std::mem::replace(&mut id.is_listed, true) {
                        report.repeated.add(text);
                    }
                }
                (Some(id), 0) if id.file_row.is_some() => report.matched += 1,
                (_, 0) => report.missing.add(text),
                (Some(id), _) if id.is_in_table => {}
                (_, _) => report.extra.add(text),
            }
        }
    }
    let file_row = |&code: &u32| {
        let id = ids.get(code as usize)?;
        id.file_row.filter(|_| id.counts[0] <= 1 && id.counts[1] <= 1)
    };
    RowMatching {
        rows: codes.rows[0].iter().map(file_row).collect(),
        id_columns: [0, 1].map(|side| keys.iter().map(|key| key.columns[side].index).collect()),
        report,
    }
}

fn match_by_position([table, file]: [&Table; 2]) -> Result<RowMatching, JoinError> {
    let file_rows: Vec<usize> = iter_included_rows(file).collect();
    // The file may contain rows that the user excluded, but never the table's aggregate rows.
    let predicates: [&dyn Fn(&usize) -> bool; 3] =
        [&|_| true, &|&row| table.find_exclusion_reason(row).is_none(), &|&row| {
            !table.is_excluded(row)
        }];
    let rows_with = |predicate| (0..table.row_count()).filter(predicate);
    let Some(predicate) =
        (predicates.into_iter()).find(|&predicate| rows_with(predicate).count() == file_rows.len())
    else {
        return Err(JoinError::RowCountMismatch {
            file_rows: file_rows.len(),
            table_rows: iter_included_rows(table).count(),
        });
    };
    let mut rows = vec![None; table.row_count()];
    for (table_row, &file_row) in rows_with(predicate).zip(&file_rows) {
        rows[table_row] = Some(file_row as u32);
    }
    Ok(RowMatching {
        report: JoinReport {
            matched: iter_included_rows(table).filter(|&row| rows[row].is_some()).count(),
            ..JoinReport::default()
        },
        rows,
        id_columns: Default::default(),
    })
}

/// Returns the heading of the file's ids if the table's import discarded a text column so named.
fn find_discarded_id_heading<'a>(table: &Table, file: &'a Table) -> Option<&'a str> {
    let title = file.columns[file.find_label_column()?].name.as_str();
    if table.columns.iter().any(|column| is_same_name(&column.name, title)) {
        return None;
    }
    let notes = (table.notes.iter()).filter(|note| note.kind != ImportNoteKind::Assumption);
    let mut quoted = notes.flat_map(|note| note.text.split(['“', '”']).skip(1).step_by(2));
    quoted.any(|name| is_same_name(name, title)).then_some(title)
}

fn describe_match_failure(key: &JoinKey, report: &JoinReport) -> JoinError {
    let key = key.format_name();
    match (report.missing.sample.first(), report.extra.sample.first()) {
        (Some(table_id), Some(file_id)) => {
            JoinError::DisjointIds { key, file_id: file_id.clone(), table_id: table_id.clone() }
        }
        _ => JoinError::NoUniqueIds { key },
    }
}

pub(crate) fn match_rows(target: &JoinTarget, file: &Table) -> Result<RowMatching, JoinError> {
    let (tables, mut keys) = ([&target.table, file], find_join_keys(target, file));
    let min_row_count = iter_included_rows(tables[0]).count().min(iter_included_rows(file).count());
    let mut other_count = 0;
    keys.retain(|key| {
        other_count += usize::from(!key.has_same_heading());
        key.has_same_heading() || other_count <= MAX_KEYS
    });
    let primary_key = keys.first().copied().filter(|key| key.confidence == KeyConfidence::High);
    let has_precision_loss =
        |key: &JoinKey| key.columns.into_iter().any(IdColumn::has_precision_loss);
    if let Some(key) = primary_key.filter(has_precision_loss) {
        return Err(JoinError::IdPrecisionLoss { key: key.format_name() });
    }
    keys.retain(|key| !has_precision_loss(key));
    let mut best: Option<RowMatching> = None;
    // Non-unique keys, such as shop and week, may form a unique composite key.
    let (mut parts, mut composite) = (Vec::new(), None::<EncodedIds>);
    let mut is_same_order = true;
    for key in keys {
        let codes = key.encode_ids(tables.map(Table::row_count));
        let mut candidates = vec![match_by_ids(&[key], &codes, tables)];
        // A shared heading over unrelated values, such as "comment", is no part of the key.
        let is_part = match key.confidence {
            KeyConfidence::High => true,
            KeyConfidence::Medium => parts.is_empty() || codes.has_common_id(),
            KeyConfidence::Low => false,
        };
        if is_part && key.has_same_heading() {
            is_same_order &= codes.rows[0] == codes.rows[1];
            parts.push(key);
            let combined = composite.map(|earlier| earlier.combine(&codes));
            candidates
                .extend(combined.iter().map(|combined| match_by_ids(&parts, combined, tables)));
            composite = combined.or(Some(codes));
        }
        for matching in candidates {
            let report = &matching.report;
            let is_credible = match (key.confidence, primary_key) {
                (KeyConfidence::High, _) => true,
                // Coincidental matches must not override a high-confidence key.
                (_, Some(_)) => report.keys.len() > 1,
                (KeyConfidence::Medium, None) => 2 * report.matched > min_row_count,
                (KeyConfidence::Low, None) => report.matched == min_row_count,
            };
            if is_credible && (best.as_ref()).is_none_or(|b| report.matched > b.report.matched) {
                best = Some(matching);
            }
        }
        if (best.as_ref()).is_some_and(|best| best.report.matched == min_row_count) {
            break;
        }
    }
    // A shared column that is identical row by row, and mostly non-unique, is categorical.
    let best = best.filter(|best| !is_same_order || 2 * best.report.matched >= min_row_count);
    let discarded = find_discarded_id_heading(tables[0], file);
    match (best, primary_key, discarded) {
        (Some(best), ..) if best.report.matched > 0 => Ok(best),
        (_, _, Some(title)) => Err(JoinError::IdColumnDropped { key: title.into() }),
        (Some(best), Some(key), None) => Err(describe_match_failure(&key, &best.report)),
        _ => {
            let mut matching = match_by_position(tables)?;
            let warning = build_order_warning(file, parts.first(), is_same_order);
            matching.report.warnings.extend(warning);
            Ok(matching)
        }
    }
}

/// Returns a warning if matching by position may be wrong. `shared` is a column of both tables.
fn build_order_warning(
    file: &Table,
    shared: Option<&JoinKey>,
    is_same_order: bool,
) -> Option<String> {
    let reason = match shared {
        Some(_) if is_same_order => return None,
        Some(key) => format!("Both have “{}”, which differs from row to row", key.format_name()),
        None => format!(
            "It has ids such as “{}”, which match no column of the table",
            truncate_for_display(
                &find_id_column(file)?.column.format_text(iter_included_rows(file).next()?)
            )
        ),
    };
    Some(format!("{reason}. Check that the order is the same."))
}
