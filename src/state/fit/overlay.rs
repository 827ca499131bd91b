//! Curves that are drawn behind the document's own, and are neither scored nor saved.

use crate::core::models::Curve;

#[derive(Debug)]
pub struct CurveOverlay {
    /// Named curves are dashed and labelled. Unnamed ones are faint, to show their spread.
    pub name: Option<String>,
    pub curves: Vec<Curve>,
}
