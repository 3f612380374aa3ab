//! System descriptors of real machines, for those who have none.

mod architectures;
mod presets;

pub(crate) use architectures::typical_value;
pub use presets::{PRESETS, system_desc};
pub(crate) use presets::{Producer, descriptor_message};
