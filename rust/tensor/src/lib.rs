//! ttnn's tensors: describing them, packing them, spreading them over a mesh, and `.tensorbin`
//! files. This crate is internal: use `ttflat::tensor`.
//!
//! [`model`] has the types that describe a tensor, both in programs and in caches. A [`Packing`]
//! holds the options for packing. Applying those options to a shape gives a [`PackingPlan`], which
//! packs an array into a [`Tensor`].

mod buffer;
mod file;
mod header;
mod loss;
mod mesh;
pub mod model;
mod packing;
mod spec;
mod system;
mod tensor;

pub use buffer::Buffer;
pub use file::is_meant_as_tensor;
pub use loss::{Loss, LossSums};
pub use mesh::{Distribution, Piece, Placement, Shard, Topology};
pub use model::{
    BufferType, CoreRange, MAX_RANK, MemoryConfig, MemoryLayout, NdShardSpec, Orientation,
    PackedType, ShardSpec, Strategy, element_count, resolve_axis,
};
pub use packing::{Packing, PackingPlan, pack};
pub use spec::TensorSpec;
pub use system::{Architecture, System};
pub use tensor::{FileInfo, Tensor, TensorInfo};
