//! What is inside a binary, in terms that hold for every revision.

mod extract;
mod graph;
mod listing;
mod payloads;
mod size;
mod summary;

pub use extract::{Contents, Extracted, extract};
pub use graph::graph;
pub use listing::{Row, Selector, list, select_programs};
pub use payloads::{Payload, Placed, constants, element_of, goldens};
pub use size::{Item, Sizes, size};
pub use summary::{Machine, Signature, Summary, summary};
