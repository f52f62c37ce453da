//! The main crate's converters.

#[path = "../../../src/motion_tools/import/converted.rs"]
pub mod converted;
#[path = "../../../src/motion_tools/import/skl/mod.rs"]
pub mod skl;
#[path = "../../../src/motion_tools/import/slot.rs"]
pub mod slot;
