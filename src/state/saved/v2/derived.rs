//! The saved form of the user's derived quantities.

use prost::Message;

use crate::state::document::{DerivedDefinition, DerivedDefinitions};

#[derive(Clone, PartialEq, Message)]
pub struct SavedDerivedQuantity {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(string, tag = 2)]
    pub formula: String,
    #[prost(string, tag = 3)]
    pub unit: String,
    #[prost(string, tag = 4)]
    pub model_id: String,
}

pub(super) fn encode_derived(definitions: &DerivedDefinitions) -> Vec<SavedDerivedQuantity> {
    let encode = |DerivedDefinition { name, formula, unit, model_id }| SavedDerivedQuantity {
        name,
        formula,
        unit,
        model_id,
    };
    definitions.0.iter().cloned().map(encode).collect()
}

pub(super) fn decode_derived(saved: Vec<SavedDerivedQuantity>) -> DerivedDefinitions {
    let decode = |SavedDerivedQuantity { name, formula, unit, model_id }| DerivedDefinition {
        name,
        formula,
        unit,
        model_id,
    };
    DerivedDefinitions(saved.into_iter().map(decode).collect())
}
