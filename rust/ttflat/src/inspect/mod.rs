//! What is inside a binary, in terms that hold for every revision.

mod extract;
mod graph;
mod listing;
mod model;
mod operands;
mod payloads;
mod size;
mod summary;

pub use extract::{Contents, Extracted, extract};
pub use graph::graph;
pub use listing::{Row, Selector, list, select_programs};
pub(crate) use model::programs_within;
pub use model::{Program, Step, TensorType, programs};
pub(crate) use operands::is_reference;
pub use operands::{Operand, Operands, Role, operands};
pub use payloads::{Payload, Placed, constants, element_of, goldens};
pub use size::{Item, Sizes, size};
pub use summary::{Machine, Signature, Summary, summary};
