//! ttnn's tensors: packing them, spreading them over a mesh, and `.tensorbin` files.

#[doc(hidden)]
pub use ttflat_tensor::PackedType as DataType;
pub use ttflat_tensor::{
    Buffer, BufferType, CoreRange, Distribution, FileFacts, MemoryConfig, MemoryLayout,
    NdShardSpec, Orientation, PackedType, Packing, Placement, Plan, Shard, ShardSpec, Spec,
    Strategy, Tensor, Topology, is_meant_as_tensor, layout_tile, model, pack, resolve_axis,
};
