//! Writes each distinct tensor descriptor and memory config of a program once.

use std::sync::Arc;

use flatbuffers::WIPOffset;
use foldhash::HashMap;
use ttflat_flat::write::Writer;
use ttflat_generated::{common, ttnn};
use ttflat_support::{Result, error};
use ttflat_tensor::model::{CoreRange, Memory, MemoryConfig, TensorDesc};

use crate::author::state::Fbb;
use crate::model::memory::{MemoryLog, TensorSize};
use crate::rules::{Checked, tensors};

pub(super) type Config = Option<WIPOffset<ttnn::MemoryConfig<'static>>>;

/// A `TensorDesc` table that has been written, together with derived values that are computed once
/// for all tensors with this descriptor.
pub(super) struct WrittenTensorDesc {
    pub desc: Arc<TensorDesc>,
    pub offset: WIPOffset<ttnn::TensorDesc<'static>>,
    pub config: Config,
    pub size: TensorSize,
    /// `Ok` if the runtime can create a tensor with this descriptor, or else the broken rule.
    pub support: Checked,
}

#[derive(Default)]
pub(super) struct Descriptors {
    written: Vec<WrittenTensorDesc>,
    indices: HashMap<Arc<TensorDesc>, usize>,
    configs: HashMap<MemoryConfig, Config>,
}

impl Descriptors {
    pub fn intern(
        &mut self,
        writer: &mut Writer,
        log: &mut MemoryLog,
        desc: &TensorDesc,
    ) -> Result<&WrittenTensorDesc> {
        let index = match self.indices.get(desc) {
            Some(&index) => index,
            None => {
                let written = self.write(writer, log, desc)?;
                self.indices.insert(Arc::clone(&written.desc), self.written.len());
                self.written.push(written);
                self.written.len() - 1
            }
        };
        Ok(&self.written[index])
    }

    /// The memory configs in use.
    pub fn configs(&self) -> impl Iterator<Item = &MemoryConfig> {
        self.written.iter().filter_map(|written| written.desc.memory.config())
    }

    fn write(
        &mut self,
        writer: &mut Writer,
        log: &mut MemoryLog,
        desc: &TensorDesc,
    ) -> Result<WrittenTensorDesc> {
        tensors::well_formed(desc)?;
        desc.layout.tile()?;
        let stored = match &desc.memory {
            Memory::Device(config) => {
                desc.with_memory(Memory::Device(config.clone().in_program_form()))
            }
            _ => desc.clone(),
        };
        let (storage_type, config) = match &stored.memory {
            Memory::Host => (ttnn::StorageType::Host, None),
            Memory::Device(config) => (ttnn::StorageType::Device, self.config(writer, config)?),
            _ => return Err(error!(Value, "expected the host or a memory config, found {desc}")),
        };
        let fbb = writer.generated(0)?;
        let memory = ttnn::MemoryDescArgs {
            storage_type,
            tile_shape: Some(&desc.layout.tile_shape()),
            data_type: desc.dtype.try_into()?,
            memory_config: config,
        };
        let layout = ttnn::LayoutDescArgs {
            oob_val: common::OOBVal::Undef,
            memory_desc: Some(ttnn::MemoryDesc::create(fbb, &memory)),
        };
        let shape = Some(fbb.create_vector_from_iter(desc.shape.iter().map(|&n| n as i32)));
        let args = ttnn::TensorDescArgs {
            shape,
            mesh_shape: Some(fbb.create_vector(&[1, 1])),
            layout: Some(ttnn::LayoutDesc::create(fbb, &layout)),
            shard_status: ttnn::ShardStatus::Unsharded,
            local_shape: shape,
        };
        Ok(WrittenTensorDesc {
            desc: Arc::new(desc.clone()),
            offset: ttnn::TensorDesc::create(fbb, &args),
            config,
            support: tensors::supported(&stored),
            size: log.add_descriptor(stored),
        })
    }

    fn config(&mut self, writer: &mut Writer, config: &MemoryConfig) -> Result<Config> {
        if let Some(&written) = self.configs.get(config) {
            return Ok(written);
        }
        let flat = config.shard_spec.as_ref().map_or(0, |spec| spec.grid.len());
        let nested = config.nd_shard_spec.as_ref().map_or(0, |spec| spec.grid.len());
        let fbb = writer.generated((flat + nested) * size_of::<ttnn::CoreRange>())?;
        let written = Some(write_config(fbb, config)?);
        self.configs.insert(config.clone(), written);
        Ok(written)
    }
}

fn write_cores(fbb: &mut Fbb, grid: &[CoreRange]) -> WIPOffset<ttnn::CoreRangeSet<'static>> {
    let core = |x, y| ttnn::CoreCoord::new(x as u64, y as u64);
    let range = |&[x0, y0, x1, y1]: &CoreRange| ttnn::CoreRange::new(&core(x0, y0), &core(x1, y1));
    let core_ranges = Some(fbb.create_vector_from_iter(grid.iter().map(range)));
    ttnn::CoreRangeSet::create(fbb, &ttnn::CoreRangeSetArgs { core_ranges })
}

fn shard_shape(shape: &[usize]) -> Result<Vec<i32>> {
    let lengths: Result<_, _> = shape.iter().map(|&length| i32::try_from(length)).collect();
    lengths.map_err(|_| error!(Value, "programs have no shard so large"))
}

fn write_config(
    fbb: &mut Fbb,
    config: &MemoryConfig,
) -> Result<WIPOffset<ttnn::MemoryConfig<'static>>> {
    let mut args = ttnn::MemoryConfigArgs {
        tensor_memory_layout: config.memory_layout.try_into()?,
        buffer_type: config.buffer_type.try_into()?,
        ..Default::default()
    };
    if let Some(spec) = &config.shard_spec {
        let spec = ttnn::ShardSpecArgs {
            core_range_set: Some(write_cores(fbb, &spec.grid)),
            shape: Some(fbb.create_vector(&shard_shape(&spec.shape)?)),
            orientation: spec.orientation.try_into()?,
        };
        args.shard_spec = Some(ttnn::ShardSpec::create(fbb, &spec));
    }
    if let Some(spec) = &config.nd_shard_spec {
        let spec = ttnn::NDShardSpecArgs {
            core_range_set: Some(write_cores(fbb, &spec.grid)),
            shape: Some(fbb.create_vector(&shard_shape(&spec.shape)?)),
            orientation: spec.orientation.try_into()?,
            distribution_strategy: spec.strategy.try_into()?,
        };
        args.nd_shard_spec = Some(ttnn::NDShardSpec::create(fbb, &spec));
    }
    Ok(ttnn::MemoryConfig::create(fbb, &args))
}
