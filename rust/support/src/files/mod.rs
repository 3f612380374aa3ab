//! Reads files, writes files and walks folders. Use this module instead of `std::fs` for these
//! tasks.

mod access;
mod guard;
mod identity;
#[cfg(target_os = "linux")]
mod memory;
mod partial;
mod read;
mod stream;
mod walk;
mod write;

pub use guard::{check_inputs, check_kind, check_output, content_of};
pub use identity::{FileVersion, SourceFile, same_file};
#[cfg(target_os = "linux")]
pub use memory::in_memory;
pub use partial::{Partial, remove_if_abandoned};
pub use read::{Contents, load, load_regular, open_regular};
pub use stream::{STANDARD_OUTPUT, is_standard_output};
pub use walk::{Walk, is_sidecar, list, walk};
pub use write::{OutputFile, replace, save, save_bytes, save_file};
