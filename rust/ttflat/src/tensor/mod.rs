//! ttnn's tensors: packing them, spreading them over a mesh, and `.tensorbin` files.

mod buffer;
mod dtype;
mod file;
mod header;
mod memory;
mod mesh;
mod packing;
mod spec;
mod whole;

pub use buffer::Buffer;
pub use dtype::DataType;
pub(crate) use file::is_tensor_file;
pub use file::{FileFacts, is_meant_as_tensor};
pub use memory::{
    BufferType, CoreRange, MemoryConfig, MemoryLayout, NdShardSpec, Orientation, ShardSpec,
    Strategy,
};
pub(crate) use mesh::count;
pub use mesh::{Distribution, Placement, Topology, resolve_axis};
pub use packing::{Packing, Plan, layout_tile, pack};
pub(crate) use spec::MAX_RANK;
pub use spec::Spec;
pub use whole::{Shard, Tensor};

use crate::{Error, ErrorKind};

impl From<ttflat_kernels::Error> for Error {
    fn from(error: ttflat_kernels::Error) -> Self {
        Self::new(ErrorKind::Value, error)
    }
}
