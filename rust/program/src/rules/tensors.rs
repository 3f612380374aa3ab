//! Which tensors can exist, and which of those the runtime can make.

use ttflat_tensor::model::{
    BufferType, DataType, Layout, Memory, MemoryConfig, MemoryLayout, TensorDesc,
};
use ttflat_tensor::{MAX_RANK, Spec};

use super::needs::ANY_TYPE;
use super::violation::{Checked, violation};

/// Whether a tensor with this descriptor can exist at all.
pub(crate) fn well_formed(desc: &TensorDesc) -> Checked {
    if desc.dtype.is_block_float() && desc.layout == Layout::RowMajor {
        return Err(violation!("layout", "{} needs the tile layout", desc.dtype));
    }
    let is_length = |length: &i64| (0..=i32::MAX.into()).contains(length);
    if desc.shape.len() > MAX_RANK || !desc.shape.iter().all(is_length) {
        return Err(violation!(
            "shape",
            "expected a shape of at most {MAX_RANK} lengths from 0 to 2^31 - 1, found {:?}",
            desc.shape
        ));
    }
    let Some(config) = desc.memory.config() else { return Ok(()) };
    if *config == MemoryConfig::interleaved(config.buffer_type) {
        return Ok(());
    }
    // Whether shards fit does not depend on the type, and ttnn has no spec for some types.
    match Spec::from_desc(&desc.with_dtype(DataType::BFloat16)) {
        Ok(_) => Ok(()),
        Err(error) => Err(violation!("shard-spec", "{}", error.message())),
    }
}

/// Whether the TTNN runtime has tensors of this type.
pub(crate) fn supported_type(dtype: DataType) -> Checked {
    // Nothing is known about a type that only an added schema has.
    if ANY_TYPE.contains(&dtype) || dtype.format().is_none() {
        return Ok(());
    }
    Err(violation!("type", "the runtime has no tensors of {dtype}"))
}

/// Whether the TTNN runtime takes this memory config.
pub(crate) fn supported_config(config: &MemoryConfig) -> Checked {
    if !matches!(config.buffer_type, BufferType::Dram | BufferType::L1) {
        let found = config.buffer_type;
        return Err(violation!("memory-config", "the runtime needs dram or l1, found {found}"));
    }
    let has_spec = config.shard_spec.is_some() || config.nd_shard_spec.is_some();
    match (config.memory_layout, has_spec) {
        (MemoryLayout::NdSharded, _) => {
            Err(violation!("memory-config", "the runtime refuses nd_sharded tensors"))
        }
        (layout, false) if config.is_sharded() => {
            Err(violation!("memory-config", "a {layout} memory config needs a shard spec"))
        }
        (layout, true) if !config.is_sharded() => {
            Err(violation!("memory-config", "an {layout} memory config takes no shard spec"))
        }
        _ => Ok(()),
    }
}

/// Whether the TTNN runtime can make a tensor with this descriptor.
pub(crate) fn supported(desc: &TensorDesc) -> Checked {
    supported_type(desc.dtype)?;
    if let Layout::Tile { height, width } = desc.layout
        && desc.layout != Layout::TILE
    {
        return Err(violation!("layout", "the runtime needs 32x32 tiles, found {height}x{width}"));
    }
    match &desc.memory {
        Memory::Device(config) => supported_config(config),
        _ => Ok(()),
    }
}
