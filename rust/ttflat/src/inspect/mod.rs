//! What is inside a binary, in terms that hold for every revision.

mod model;
mod summary;

pub use model::{Program, Step, TensorType, programs};
pub use summary::{Machine, Signature, Summary, summary};
