//! Building by name, driven by a layout.
//!
//! [`dumps`] writes a whole tree at once. [`Builder`] makes one table at a time. Both take their
//! values through [`Input`], so Python objects and JSON go through the same rules.

pub mod author;
mod builder;
mod cells;
mod conversion;
mod convert;
mod copy;
mod edit;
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
pub use conversion::{Change, ChangeKind, Conversion, target};
pub use convert::convert;
pub use edit::{replace, strip};
pub use input::{Input, Item, Offset};
pub use root::{dumps, dumps_table, with_message};
pub use signature::Signature;
