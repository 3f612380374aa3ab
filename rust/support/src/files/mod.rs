//! The one way to read a file, to write one, and to walk a folder.

mod guard;
mod identity;
mod partial;
mod read;
mod source;
mod stream;
mod walk;
mod write;

pub use guard::{
    Replacement, check_inputs, check_kind, check_kind_strictly, check_output, content_of,
};
pub use identity::same_file;
pub use partial::{is_abandoned, is_partial, remove_if_abandoned};
pub use read::{load, load_regular, open_regular};
pub use source::{SourceFile, Stamp};
pub use stream::{STANDARD_OUTPUT, is_standard_output};
pub use walk::{SkipReason, Skipped, Walk, is_sidecar, list, walk};
pub use write::{Interruptible, replace, replace_via, save, save_bytes, save_file, save_unguarded};
