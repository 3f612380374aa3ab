//! A tensor or buffer of a program that is being written.

use std::sync::Arc;

use flatbuffers::WIPOffset;
use ttflat_flat::write::Offset;
use ttflat_tensor::model::TensorDesc;

/// A tensor of a [`TtnnProgram`](super::TtnnProgram), or a buffer of a
/// [`MetalProgram`](super::MetalProgram).
#[derive(Clone, Debug)]
pub struct Handle {
    pub(super) id: u32,
    pub(super) desc: Arc<TensorDesc>,
    pub(super) reference: Offset,
}

impl Handle {
    /// Its `global_id`.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its shape, type, layout and memory.
    pub fn desc(&self) -> &TensorDesc {
        &self.desc
    }

    /// Its `TensorRef` or `BufferRef`, as a value for the fields of any other operation.
    pub fn offset(&self) -> Offset {
        self.reference
    }

    /// Its `TensorRef` or `BufferRef`, for a generated builder.
    pub(super) fn reference<T>(&self) -> Option<WIPOffset<T>> {
        Some(WIPOffset::new(self.reference.position))
    }
}

/// Handles are equal if they are the same tensor of the same program.
impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.reference.token == other.reference.token
    }
}

impl Eq for Handle {}
