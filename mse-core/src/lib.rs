//! `core` and `import` as a package, because an optimisation level applies to a whole package:
//! they are built for speed, and the rest of the page for the least size.

#[path = "../../src/core/mod.rs"]
pub mod core;
#[path = "../../src/import/mod.rs"]
pub mod import;
