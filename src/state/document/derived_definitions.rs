//! The user's derived quantities. They are stored as text, and so outlast a change of model.

use crate::core::formula::MAX_LENGTH;

pub const MAX_DERIVED_QUANTITIES: usize = 20;
/// The limit for a name, and for a unit.
pub const MAX_DERIVED_LABEL_CHARS: usize = 60;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DerivedDefinition {
    /// May be empty.
    pub name: String,
    pub formula: String,
    /// The `Model::id` for which `formula` was written. Other models use its names for other parameters.
    pub model_id: String,
    /// Used only while no unit can be derived from `formula`.
    pub unit: String,
}

impl DerivedDefinition {
    fn take_formula(&mut self, other: Self) {
        if self.model_id != other.model_id {
            self.unit.clear();
        }
        (self.formula, self.model_id) = (other.formula, other.model_id);
    }
}

/// A `usize` is an index into `DerivedDefinitions`.
#[derive(Clone, Debug, PartialEq)]
pub enum DerivedEdit {
    /// Updates the definition that has the same name, or else the same formula. Otherwise appends.
    Add(DerivedDefinition),
    SetName(usize, String),
    /// Takes the formula and the model of the definition.
    SetFormula(usize, DerivedDefinition),
    SetUnit(usize, String),
    Remove(usize),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DerivedDefinitions(pub Vec<DerivedDefinition>);

impl DerivedDefinitions {
    pub(crate) fn is_within_limits(&self) -> bool {
        let is_valid = |DerivedDefinition { name, formula, unit, .. }: &DerivedDefinition| {
            name.chars().count().max(unit.chars().count()) <= MAX_DERIVED_LABEL_CHARS
                && formula.chars().count() <= MAX_LENGTH
        };
        self.0.len() <= MAX_DERIVED_QUANTITIES && self.0.iter().all(is_valid)
    }

    /// The index of the definition that `DerivedEdit::Add` would update.
    pub(crate) fn find_match(&self, new: &DerivedDefinition) -> Option<usize> {
        let has_name = |old: &DerivedDefinition| !new.name.is_empty() && old.name == new.name;
        let has_formula = |old: &DerivedDefinition| {
            (&old.formula, &old.model_id) == (&new.formula, &new.model_id)
        };
        self.0.iter().position(has_name).or_else(|| self.0.iter().position(has_formula))
    }

    /// Ignores an edit that has an invalid index or exceeds a limit.
    pub(crate) fn apply_edit(&mut self, edit: DerivedEdit) {
        let mut edited = self.clone();
        if edited.try_edit(edit).is_some() && edited.is_within_limits() {
            *self = edited;
        }
    }

    fn try_edit(&mut self, edit: DerivedEdit) -> Option<()> {
        match edit {
            DerivedEdit::Add(new) => match self.find_match(&new) {
                Some(index) if !new.name.is_empty() => {
                    self.0[index].name.clone_from(&new.name);
                    self.0[index].take_formula(new);
                }
                Some(_) => {}
                None => self.0.push(new),
            },
            DerivedEdit::SetName(index, name) => self.0.get_mut(index)?.name = name,
            DerivedEdit::SetFormula(index, new) => self.0.get_mut(index)?.take_formula(new),
            DerivedEdit::SetUnit(index, unit) => self.0.get_mut(index)?.unit = unit,
            DerivedEdit::Remove(index) => {
                self.0.get(index)?;
                self.0.remove(index);
            }
        }
        Some(())
    }

    /// Clears the typed units, which were stated for other columns.
    pub(crate) fn clear_units(&mut self) {
        self.0.iter_mut().for_each(|definition| definition.unit.clear());
    }
}
