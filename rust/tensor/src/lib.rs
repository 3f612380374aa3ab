//! ttnn's tensors: describing them, packing them, spreading them over a mesh, and `.tensorbin`
//! files. This crate is internal: use `ttflat::tensor`.
//!
//! [`model`] has the descriptor that programs and caches share. A [`Packing`] becomes a [`Plan`]
//! for one shape, which packs an array into a [`Tensor`].

mod buffer;
mod file;
mod header;
mod join;
mod mesh;
pub mod model;
mod packed_type;
mod packing;
mod redistribute;
mod shape;
mod sharding;
mod spec;
mod system;
mod tensor;

pub use buffer::Buffer;
pub use file::is_meant_as_tensor;
pub use mesh::{Distribution, Piece, Placement, Shard, Topology};
pub use model::{
    BufferType, CoreRange, MemoryConfig, MemoryLayout, NdShardSpec, Orientation, ShardSpec,
    Strategy,
};
pub use packed_type::{PackedType, PackedType as DataType};
pub use packing::{Packing, Plan, layout_tile, pack};
pub use shape::{MAX_RANK, count, resolve_axis};
pub use spec::Spec;
pub use system::{Architecture, System};
pub use tensor::{FileFacts, Tensor};
