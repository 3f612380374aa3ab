//! A TTNN program: its tensors, its device, and how an operation is added.

use std::fmt;
use std::sync::Arc;

use flatbuffers::WIPOffset;
use smallvec::SmallVec;
use ttflat_generated::{common, ttnn};
use ttflat_support::{Result, error};
use ttflat_tensor::model::{DataType, Memory, MemoryConfig, TensorDesc};

use super::descriptors::{Config, Descriptors};
use super::footprint::MemoryUse;
use crate::author::handle::Handle;
use crate::author::state::{ProgramState, Use};
use crate::model::Role;
use crate::model::memory::DeviceMemory;
use crate::rules::{self, Needs};

type Device = Option<WIPOffset<common::DeviceRef<'static>>>;

/// A TTNN program that is being written. A call that fails adds nothing to it.
///
/// A result has the type, layout and memory of the first tensor that goes into it, except that
/// integers of two types give the wider. Where the device cannot compute on the operands as they
/// are, casts, repeats and changes of layout are added around the operation. What cannot run even
/// so is an error, unless [`set_strict`](Self::set_strict) allows it.
pub struct TtnnProgram {
    pub(in crate::author) state: ProgramState,
    pub(in crate::author) memory_use: MemoryUse,
    pub(super) descriptors: Descriptors,
    device: Device,
    /// Whether a call is under way, of which further calls are only steps.
    is_in_call: bool,
}

/// The result of the operation that is about to be written.
pub(super) struct Output {
    pub handle: Handle,
    pub out: Option<WIPOffset<ttnn::TensorRef<'static>>>,
    pub config: Config,
}

/// Adds the operation `$name`, which has the table `$table`, and gives its result.
macro_rules! operation {
    ($program:ident, $name:expr, $operands:expr => $result:ident,
     $table:ident($args:ident { $($fields:tt)* })) => {{
        let args = ttnn::$args { out: $result.out, $($fields)* };
        let body = ttnn::$table::create($program.state.fbb()?, &args);
        $program.push_computation(ttnn::OpType::$table, body, $name, &$operands, $result.handle)
    }};
}
pub(super) use operation;

/// `desc` with another shape. Shards fit only one shape, so the result is then in DRAM.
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

/// What the operation `name` needs of its operands.
pub(super) fn needs_of(name: &str) -> Result<Needs> {
    let needs = rules::rule(name).and_then(|rule| rule.needs);
    needs.ok_or_else(|| error!(Value, "there is no rule for {name}"))
}

impl TtnnProgram {
    /// An empty program. The runtime does not offer a private one to its callers.
    pub fn new(name: &str, is_private: bool) -> Result<Self> {
        let operation = "tt.target.ttnn.Operation";
        Ok(Self {
            state: ProgramState::new(name, is_private, operation, "tt.target.ttnn.TensorRef")?,
            memory_use: MemoryUse::default(),
            descriptors: Descriptors::default(),
            device: None,
            is_in_call: false,
        })
    }

    /// Sets whether what cannot run is an error, as it is at first. A reproducer may need to hold it.
    pub fn set_strict(&mut self, is_strict: bool) {
        self.state.is_strict = is_strict;
    }

    /// How many operations it has.
    pub fn operation_count(&self) -> usize {
        self.state.operations.len()
    }

    /// A tensor that is yet to be a result of [`Self::op`].
    pub fn tensor(&mut self, desc: &TensorDesc) -> Result<Handle> {
        self.call(|this| Ok(this.new_tensor(desc, false)?.handle))
    }

    /// Adds an input.
    pub fn input(&mut self, desc: &TensorDesc) -> Result<Handle> {
        // The caller places an input in DRAM, and may spread it over several chips.
        let is_counted = DeviceMemory::of(desc) == Some(DeviceMemory::L1);
        let handle = self.call(|this| Ok(this.new_tensor(desc, is_counted)?.handle))?;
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

    /// Runs one call of the user's. It is undone if it fails.
    pub(super) fn call<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.is_in_call {
            return work(self);
        }
        let checkpoint = self.state.checkpoint();
        let device = self.device;
        let memory_use = self.memory_use;
        self.is_in_call = true;
        let result = work(self).and_then(|result| self.state.enforce().map(|()| result));
        self.is_in_call = false;
        if result.is_err() {
            self.state.roll_back(&checkpoint);
            self.device = device;
            self.memory_use = memory_use;
        }
        result
    }

    /// A new tensor that takes up memory from now on.
    pub(super) fn result(&mut self, desc: &TensorDesc) -> Result<Output> {
        self.new_tensor(desc, true)
    }

    fn new_tensor(&mut self, desc: &TensorDesc, is_allocated: bool) -> Result<Output> {
        let written = self.descriptors.intern(&mut self.state.writer, desc)?;
        self.state.advise(written.support.clone());
        if is_allocated {
            self.state.advise(self.memory_use.allocate(written.footprint));
        }
        let args =
            ttnn::TensorRefArgs { global_id: self.state.next_id(), desc: Some(written.offset) };
        let out = ttnn::TensorRef::create(self.state.fbb()?, &args);
        let handle = self.state.declare(out.value(), Arc::clone(&written.desc));
        Ok(Output { handle, out: Some(out), config: written.config })
    }

    /// The device, if `desc` is on it. Its `GetDeviceOp` is added when it is first needed.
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

    /// Fails unless an operation of the device can read `tensor`.
    pub(super) fn expect_on_device(&self, tensor: &Handle) -> Result<()> {
        self.state.expect_live(tensor)?;
        if tensor.desc.memory.is_device() {
            return Ok(());
        }
        Err(error!(Value, "%{} is on the host; use to_device first", tensor.id))
    }

    /// Fails unless the operation `name` means anything for `tensor`.
    pub(super) fn expect_operand(&self, name: &str, needs: &Needs, tensor: &Handle) -> Result<()> {
        self.expect_on_device(tensor)?;
        Ok(needs.applies_to(name, &tensor.desc)?)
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
        let mut uses = SmallVec::<[Use; 4]>::new();
        uses.extend(operands.iter().map(|operand| (operand.id, Role::Reads)));
        uses.push((result.id, Role::Defines));
        self.push(tag, body, Some(name), &uses)?;
        Ok(result)
    }

    /// Adds an operation whose own table is written. `name` is its name in MLIR, if it gets text.
    pub(super) fn push<T>(
        &mut self,
        tag: ttnn::OpType,
        body: WIPOffset<T>,
        name: Option<&str>,
        uses: &[Use],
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
