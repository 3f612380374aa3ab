//! ttnn's tensors: packing them, spreading them over a mesh, and `.tensorbin` files.
//!
//! [`model`] has the data types, tensor descriptors and memory configs, which are shared with
//! programs and caches.
//!
//! ```
//! use ttflat::kernels::{Array, Element, Execution};
//! use ttflat::tensor::{PackedType, Packing, Tensor, pack};
//!
//! let values: Vec<u8> = (0..6).flat_map(|n| (n as f32).to_le_bytes()).collect();
//! let array = Array::contiguous(&values, Element::F32, &[2, 3])?;
//! let mut file = Vec::new();
//! pack(&array, &Packing::new(PackedType::BFloat8B))?.write(&mut file)?;
//!
//! let tensor = Tensor::from_bytes(file.into(), None)?;
//! assert_eq!(tensor.spec().desc().to_string(), "bfloat8_b[2, 3] tile dram");
//! let mut unpacked = vec![0; values.len()];
//! tensor.unpack_into(Element::F32, &mut unpacked, Execution::default())?;
//! assert_eq!(unpacked, values);
//! # Ok::<(), ttflat::Error>(())
//! ```

pub use ttflat_tensor::{
    Buffer, BufferType, CoreRange, Distribution, FileInfo, MemoryConfig, MemoryLayout, NdShardSpec,
    Orientation, PackedType, Packing, PackingPlan, Piece, Placement, Shard, ShardSpec, Strategy,
    Tensor, TensorInfo, TensorSpec, Topology, element_count, is_meant_as_tensor, model, pack,
    resolve_axis,
};
