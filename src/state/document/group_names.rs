//! The names of groups, and their shorter forms.

use mse_deferred::deferred;

use super::points::PartitionedPoints;
use crate::core::data::Column;
use crate::core::text::format_cell;

/// The name of the group of rows whose cell is empty.
const BLANK_NAME: &str = "(blank)";
/// A legend or a table shows about this many characters of a name.
pub const MAX_GROUP_LABEL_CHARS: usize = 20;

pub(super) fn format_group_name(column: &Column, row: usize) -> String {
    let value = column.values[row];
    let text = || format_cell(value, column.column_type);
    match column.unit.as_str() {
        _ if value.is_nan() => BLANK_NAME.into(),
        _ if column.is_categorical() => column.get_label(row).into(),
        "" => format!("{} {}", column.name, text()),
        unit => format!("{} {unit}", text()),
    }
}

/// `names` must not be empty.
fn find_common_prefix<'a>(names: &[&'a str]) -> &'a str {
    let mut prefix = names[0];
    for name in names {
        while !name.starts_with(prefix) {
            prefix = &prefix[..prefix.floor_char_boundary(prefix.len() - 1)];
        }
    }
    prefix
}

/// The words with which all of `names` begin, such as "Trial". Else the names, or "Value".
pub(super) fn find_common_name(names: &[&str]) -> String {
    let mut prefix = find_common_prefix(names);
    let ends_word = |name: &&str| !name[prefix.len()..].starts_with(char::is_alphabetic);
    if !names.iter().all(ends_word) {
        prefix = prefix.trim_end_matches(char::is_alphabetic);
    }
    match prefix.trim_end_matches(|character: char| !character.is_alphabetic()) {
        "" if names.len() <= 3 => names.join(", "),
        "" => "Value".into(),
        prefix => prefix.into(),
    }
}

impl PartitionedPoints {
    /// Returns the name of the group at `index`. If two names are equal in their first `max_chars`,
    /// an ellipsis replaces the words with which all begin, so that truncation leaves them distinct.
    #[deferred]
    pub fn format_group_label(&self, index: usize, max_chars: usize) -> String {
        let name = &self.groups[index].name;
        let names = self.groups.iter().map(|group| group.name.as_str());
        let names: Vec<&str> = names.filter(|&other| other != BLANK_NAME).collect();
        let has_same_start = |left: &str, right: &str| {
            left.chars().take(max_chars).eq(right.chars().take(max_chars))
        };
        let is_ambiguous =
            |index: usize| names[..index].iter().any(|other| has_same_start(other, names[index]));
        if name == BLANK_NAME || !(0..names.len()).any(is_ambiguous) {
            return name.clone();
        }
        match find_common_prefix(&names).rfind([' ', '_']) {
            Some(separator) => format!("…{}", &name[separator + 1..]),
            None => name.clone(),
        }
    }
}
