//! Names and shapes of earlier releases, which keep compiling. Each is re-exported, hidden, at its
//! old path. New code needs nothing here.

pub(crate) mod author;
pub(crate) mod cache;
pub(crate) mod inspect;
pub(crate) mod tensor;
