//! The core of `TtnnProgram`: it tracks tensors, descriptors and the device, and appends
//! operations.

use std::fmt;
use std::sync::Arc;

use flatbuffers::WIPOffset;
use foldhash::HashMap;
use smallvec::SmallVec;
use ttflat_flat::write::Writer;
use ttflat_generated::{common, ttnn};
use ttflat_support::{Result, error};
use ttflat_tensor::model::{CoreRange, DataType, Memory, MemoryConfig, MemoryLayout, TensorDesc};

use crate::author::state::{Fbb, Handle, ProgramState, TensorUse};
use crate::model::Role;
use crate::model::memory::{Allocation, MemoryLog, TensorSize};
use crate::model::ops::{OpSpec, OperandConstraints};
use crate::rules::{self, Checked, Rule, Violation, tensors};
use crate::system::BLACKHOLE;

type Device = Option<WIPOffset<common::DeviceRef<'static>>>;

/// A TTNN program that is being written. A call that fails adds nothing to it.
///
/// A result has the type, layout and memory of its first tensor operand, except that operands of
/// two different integer types give the wider type. If the device does not support the operands as
/// given, the operation is surrounded by the necessary casts, repeats and layout changes. An
/// operation that still cannot run is an error, unless [`set_strict`](Self::set_strict) allows it.
pub struct TtnnProgram {
    pub(in crate::author) state: ProgramState,
    pub(in crate::author) memory_log: MemoryLog,
    descriptors: Descriptors,
    device: Device,
    /// Whether a public method is running. Methods call one another, and only the outermost call is
    /// checked and rolled back.
    is_in_call: bool,
}

/// The result of the operation that is about to be written.
pub(super) struct PendingResult {
    pub handle: Handle,
    pub out: Option<WIPOffset<ttnn::TensorRef<'static>>>,
    pub config: Config,
}

/// Writes the table `$table` from its fields, and adds it as the operation `$name`. Evaluates to
/// the handle of the result.
macro_rules! operation {
    ($program:ident, $name:expr, $operands:expr => $result:ident,
     $table:ident($args:ident { $($fields:tt)* })) => {{
        let args = ttflat_generated::ttnn::$args { out: $result.out, $($fields)* };
        let body = ttflat_generated::ttnn::$table::create($program.state.fbb()?, &args);
        let tag = ttflat_generated::ttnn::OpType::$table;
        $program.push_computation(tag, body, $name, &$operands, $result.handle)
    }};
}
pub(super) use operation;

/// Returns a copy of `desc` with `shape`. A shard spec fits only one shape, so if the shape of a
/// sharded tensor changes, its memory becomes interleaved DRAM.
pub(super) fn reshaped(desc: &TensorDesc, shape: &[i64]) -> TensorDesc {
    let mut result = desc.with_shape(shape);
    if *shape != *desc.shape && is_sharded(desc) {
        result.memory = Memory::dram();
    }
    result
}

pub(super) fn is_sharded(desc: &TensorDesc) -> bool {
    desc.memory.config().is_some_and(|config| config.is_sharded() || config.nd_shard_spec.is_some())
}

/// The type that holds the values of both `dtype` and `other`.
pub(super) fn widened(dtype: DataType, other: DataType) -> Result<DataType> {
    rules::common_type(dtype, other)
        .ok_or_else(|| error!(Value, "{dtype} and {other} do not mix; use typecast first"))
}

/// The constraints on the operands of the operation with this MLIR name.
pub(super) fn constraints_of(name: &str) -> Result<OperandConstraints> {
    OpSpec::of_mlir_name(name)
        .constraints
        .ok_or_else(|| error!(Value, "there is no rule for {name}"))
}

impl TtnnProgram {
    /// Creates an empty program. A private program can be called only by other programs of its
    /// file.
    pub fn new(name: &str, is_private: bool) -> Result<Self> {
        let operation = "tt.target.ttnn.Operation";
        Ok(Self {
            state: ProgramState::new(name, is_private, operation, "tt.target.ttnn.TensorRef")?,
            memory_log: MemoryLog::new(BLACKHOLE.dram(), BLACKHOLE.l1()),
            descriptors: Descriptors::default(),
            device: None,
            is_in_call: false,
        })
    }

    /// Sets whether it is an error to add an operation that cannot run. This is on by default. Turn
    /// it off to write a program that reproduces a fault.
    pub fn set_strict(&mut self, is_strict: bool) {
        self.state.is_strict = is_strict;
    }

    /// The number of operations so far.
    pub fn operation_count(&self) -> usize {
        self.state.operations.len()
    }

    /// Declares a tensor, which a later [`Self::op`] can define as its result.
    pub fn tensor(&mut self, desc: &TensorDesc) -> Result<Handle> {
        self.call(|this| Ok(this.new_tensor(desc)?.0.handle))
    }

    /// Adds an input.
    pub fn input(&mut self, desc: &TensorDesc) -> Result<Handle> {
        let handle = self.call(|this| {
            let (tensor, size) = this.new_tensor(desc)?;
            this.record_allocation(&tensor.handle, size, Allocation::Input);
            Ok(tensor.handle)
        })?;
        self.state.add_input(&handle);
        Ok(handle)
    }

    /// Adds an output.
    pub fn output(&mut self, tensor: &Handle) -> Result<()> {
        self.state.add_output(tensor)
    }

    pub(in crate::author) fn memory_configs(&self) -> impl Iterator<Item = &MemoryConfig> {
        self.descriptors.configs()
    }

    /// Runs the body of a public method. If `work` fails, or breaks a rule in a strict program,
    /// everything that it added is removed.
    pub(super) fn call<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.is_in_call {
            return work(self);
        }
        let savepoint = self.state.savepoint();
        let device = self.device;
        let memory = self.memory_log.savepoint();
        self.is_in_call = true;
        let result = work(self).and_then(|result| self.state.fail_if_violated().map(|()| result));
        self.is_in_call = false;
        if result.is_err() {
            self.state.roll_back(&savepoint);
            self.device = device;
            self.memory_log.roll_back(memory);
        }
        result
    }

    /// Declares the result of the next operation, and counts its memory from now on.
    pub(super) fn result(&mut self, desc: &TensorDesc) -> Result<PendingResult> {
        let (result, size) = self.new_tensor(desc)?;
        self.record_allocation(&result.handle, size, Allocation::Result);
        Ok(result)
    }

    /// Declares a result as [`Self::result`] does, but allows for the runtime returning a view of
    /// `operand` instead of allocating memory. `name` is the operation's name in MLIR.
    pub(super) fn result_or_view(
        &mut self,
        name: &str,
        operand: &Handle,
        desc: &TensorDesc,
    ) -> Result<PendingResult> {
        let (result, size) = self.new_tensor(desc)?;
        let allocation =
            Allocation::of_result(OpSpec::of_mlir_name(name), Some(&operand.desc), desc);
        self.record_allocation(&result.handle, size, allocation);
        Ok(result)
    }

    /// Writes the `TensorRef` of a new tensor. The tensor's memory is not counted yet.
    fn new_tensor(&mut self, desc: &TensorDesc) -> Result<(PendingResult, TensorSize)> {
        let written =
            self.descriptors.intern(&mut self.state.writer, &mut self.memory_log, desc)?;
        self.state.record_violation(written.support.clone());
        let args =
            ttnn::TensorRefArgs { global_id: self.state.next_id(), desc: Some(written.offset) };
        let out = ttnn::TensorRef::create(self.state.fbb()?, &args);
        let handle = self.state.declare(out.value(), Arc::clone(&written.desc));
        Ok((PendingResult { handle, out: Some(out), config: written.config }, written.size))
    }

    /// Returns the `TensorDesc` table for `desc`. Each table is written on first use and then
    /// shared.
    pub(super) fn intern(&mut self, desc: &TensorDesc) -> Result<&WrittenTensorDesc> {
        self.descriptors.intern(&mut self.state.writer, &mut self.memory_log, desc)
    }

    /// Adds a new tensor to the count of memory in use. The machine is not known until the program
    /// is saved, so a call fails only if the live tensors would not fit a p150, the preset with the
    /// most memory.
    pub(super) fn record_allocation(
        &mut self,
        tensor: &Handle,
        size: TensorSize,
        allocation: Allocation,
    ) {
        *self.state.allocation_mut(tensor) = allocation;
        if let Some(problem) = self.memory_log.allocate(size, allocation) {
            let message = format!("even on a p150, {problem}");
            self.state.record_violation(Err(Violation::new(Rule::Memory, message)));
        }
    }

    /// Removes a deallocated tensor from the count of memory in use.
    pub(super) fn record_free(&mut self, tensor: &Handle) -> Result<()> {
        let size = self.intern(&tensor.desc)?.size;
        self.memory_log.free(size, *self.state.allocation_mut(tensor));
        Ok(())
    }

    /// The reference to the device, or `None` if `desc` is on the host. The `GetDeviceOp` is added
    /// when the device is first needed.
    pub(super) fn device_for(&mut self, desc: &TensorDesc) -> Result<Device> {
        if !desc.memory.is_device() {
            return Ok(None);
        }
        if self.device.is_none() {
            let fbb = self.state.fbb()?;
            let mesh = common::Dim2d::new(1, 1);
            let offset = common::Dim2d::new(0, 0);
            let out = Some(common::DeviceRef::create(fbb, &common::DeviceRefArgs { global_id: 0 }));
            let args = ttnn::GetDeviceOpArgs {
                mesh: Some(&mesh),
                offset: Some(&offset),
                chip_ids: Some(fbb.create_vector(&[0_u32])),
                out,
            };
            let body = ttnn::GetDeviceOp::create(fbb, &args);
            self.push(ttnn::OpType::GetDeviceOp, body, Some("ttnn.get_device"), &[])?;
            self.device = out;
        }
        Ok(self.device)
    }

    /// Fails unless `tensor` is live and on the device.
    pub(super) fn expect_on_device(&self, tensor: &Handle) -> Result<()> {
        self.state.expect_live(tensor)?;
        if tensor.desc.memory.is_device() {
            return Ok(());
        }
        Err(error!(Value, "%{} is on the host; use to_device first", tensor.id))
    }

    /// Fails unless `tensor` is live, on the device, and of a type that the operation `name` is
    /// defined for.
    pub(super) fn expect_operand(
        &self,
        name: &str,
        constraints: &OperandConstraints,
        tensor: &Handle,
    ) -> Result<()> {
        self.expect_on_device(tensor)?;
        Ok(constraints.check_domain(name, &tensor.desc)?)
    }

    /// Adds an operation that reads `operands` and defines `result`.
    pub(super) fn push_computation<T>(
        &mut self,
        tag: ttnn::OpType,
        body: WIPOffset<T>,
        name: &str,
        operands: &[&Handle],
        result: Handle,
    ) -> Result<Handle> {
        let mut uses = SmallVec::<[TensorUse; 4]>::new();
        uses.extend(operands.iter().map(|operand| (operand.id, Role::Reads)));
        uses.push((result.id, Role::Defines));
        self.push(tag, body, Some(name), &uses)?;
        Ok(result)
    }

    /// Adds an operation. `body` is its specific table, such as a `MatmulOp`, already written.
    /// `name` is the operation's name in MLIR. Without a name, the operation gets no MLIR text.
    pub(super) fn push<T>(
        &mut self,
        tag: ttnn::OpType,
        body: WIPOffset<T>,
        name: Option<&str>,
        uses: &[TensorUse],
    ) -> Result<()> {
        let labels = self.state.record_operands(name, tag.variant_name().unwrap_or(""), uses)?;
        let args = ttnn::OperationArgs {
            type_type: tag,
            type_: Some(body.as_union_value()),
            debug_info: labels.text,
            loc_info: labels.location,
        };
        let operation = ttnn::Operation::create(self.state.fbb()?, &args);
        self.state.operations.push(operation.value());
        Ok(())
    }
}

impl fmt::Debug for TtnnProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TtnnProgram({:?}, {} operations)", self.state.name, self.operation_count())
    }
}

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
struct Descriptors {
    written: Vec<WrittenTensorDesc>,
    indices: HashMap<Arc<TensorDesc>, usize>,
    configs: HashMap<MemoryConfig, Config>,
}

/// Converts `desc` to the form in which a program stores it. A stored memory config has either a
/// 2-D or an N-D shard spec, never both. With an N-D spec, its memory layout is `NdSharded`.
fn as_stored(desc: &TensorDesc) -> TensorDesc {
    let mut stored = desc.clone();
    if let Memory::Device(config) = &mut stored.memory {
        if config.shard_spec.is_some() {
            config.nd_shard_spec = None;
        } else if config.nd_shard_spec.is_some() {
            config.memory_layout = MemoryLayout::NdSharded;
        }
    }
    stored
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
        let stored = as_stored(desc);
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
