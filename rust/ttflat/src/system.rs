//! System descriptors of real machines, for those who have none.

pub use ttflat_program::system::{PRESETS, system_desc};
