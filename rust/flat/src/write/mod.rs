//! Building by name, driven by a layout.
//!
//! [`dumps`] writes a whole tree at once. [`Builder`] makes one table at a time. Both take their
//! values through [`Input`], so Python objects and JSON go through the same rules.

mod builder;
mod cells;
mod copy;
mod encode;
mod inline;
mod input;
mod pool;
mod root;
mod signature;
mod union;
mod value;
mod writer;

pub use builder::{Builder, Draft, Fields};
pub use encode::{Editor, Encoder, Given};
pub use inline::Packed;
pub use input::{Input, Item, Offset, mismatch};
pub use root::{dumps, dumps_table, no_hash, with_message};
pub use signature::Signature;
pub use writer::{Writer, word};
