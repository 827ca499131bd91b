//! A string key-value map: the only interface between the lesson's logic and its HTML.

use crate::core::text::format_score;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedValues(Vec<(String, String)>);

impl NamedValues {
    pub fn find(&self, name: &str) -> Option<&str> {
        let entry = self.entries().find(|entry| entry.0 == name);
        entry.map(|(_, value)| value)
    }

    /// Returns the value of `name`, or an empty string if it is unset.
    pub fn get(&self, name: &str) -> &str {
        self.find(name).unwrap_or("")
    }

    pub fn set(&mut self, name: &str, value: &str) {
        match self.0.iter_mut().find(|entry| entry.0 == name) {
            Some(entry) => entry.1 = value.into(),
            None => self.0.push((name.into(), value.into())),
        }
    }

    /// Sets the key `prefix.field` to `value`.
    pub(crate) fn set_field(&mut self, prefix: &str, field: &str, value: &str) {
        self.set(&format!("{prefix}.{field}"), value);
    }

    /// Sets the key `prefix.field` to `value`, formatted as a score.
    pub(crate) fn set_number(&mut self, prefix: &str, field: &str, value: f64) {
        self.set_field(prefix, field, &format_score(value));
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    /// Evaluates `name=value` (equality) or `name` (non-empty). A leading `!` negates the result.
    pub fn evaluate_condition(&self, condition: &str) -> bool {
        match (condition.strip_prefix('!'), condition.split_once('=')) {
            (Some(negated), _) => !self.evaluate_condition(negated),
            (None, Some((name, value))) => self.get(name) == value,
            (None, None) => !self.get(condition).is_empty(),
        }
    }
}
