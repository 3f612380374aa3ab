//! Describes when and why a buffer of a program is in memory.

use std::sync::Arc;

use serde::Serialize;
use ttflat_tensor::model::TensorDesc;

/// Why a tensor is in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// The program's caller allocated the tensor.
    Input,
    /// The runtime keeps the tensor between runs, as a result of `load_cached` or a trace's slot.
    Cached,
    /// The tensor is any other result.
    Activation,
}

impl Purpose {
    /// Every purpose, in the order in which reports show them.
    pub const ALL: [Self; 3] = [Self::Input, Self::Cached, Self::Activation];
}

/// The span of operations during which a buffer occupies memory. Views have none of their own.
#[derive(Clone, Copy, Debug)]
pub struct Lifetime<'f> {
    /// The id of the first tensor in the buffer.
    pub id: u32,
    /// The descriptor that gives the buffer's size.
    pub desc: &'f Arc<TensorDesc>,
    /// Why the buffer is in memory.
    pub purpose: Purpose,
    /// The index of the operation that allocates the buffer, or `None` for an input.
    pub defined_by: Option<usize>,
    /// The index of the first operation during which the buffer is free, if there is one.
    pub end: Option<usize>,
    /// Whether the program returns the buffer.
    pub is_returned: bool,
    /// For a cached result, its number among those of the file. Lifetimes with the same number
    /// describe one buffer.
    pub cache_entry: Option<usize>,
    /// If the operation at `end` is a call that frees the buffer, the index of the called program's
    /// first operation during which the buffer is free.
    pub end_in_call: Option<usize>,
}

impl Lifetime<'_> {
    /// Whether the buffer is live during `operation` or, given `None`, at the start of the program.
    pub fn is_live_at(&self, operation: Option<usize>) -> bool {
        self.defined_by <= operation && (self.end.is_none() || operation < self.end)
    }
}
