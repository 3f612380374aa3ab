//! The core of `TtnnProgram`: it tracks tensors, descriptors and the device, and appends
//! operations.

use std::fmt;
use std::sync::Arc;

use flatbuffers::WIPOffset;
use smallvec::SmallVec;
use ttflat_generated::{common, ttnn};
use ttflat_support::{Result, error};
use ttflat_tensor::model::{DataType, Memory, MemoryConfig, TensorDesc};

use super::descriptors::{Config, Descriptors, WrittenTensorDesc};
use crate::author::state::{GivenName, Handle, ProgramState, TensorUse};
use crate::model::memory::{MemoryLog, TensorSize};
use crate::model::ops::{OpSpec, OperandConstraints};
use crate::model::{AttributeLookup, Role};
use crate::rules::{self, Rule, Violation};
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
    /// How many public methods are running. Methods call one another, and only the outermost call
    /// is checked and rolled back.
    pub(super) depth: usize,
    /// What the caller asked of the result of the running call, if anything.
    pub(super) wanted: Option<ResultOptions>,
    /// Whether the next operation, apart from a `GetDeviceOp`, is the running call's own.
    pub(super) is_main_next: bool,
}

/// The settings of [`TtnnProgram::with`]. Each that is `None` keeps the method's default.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ResultOptions {
    /// The type of the result.
    pub dtype: Option<DataType>,
    /// The memory of the result.
    pub memory: Option<Memory>,
    /// The operation's name, which becomes its location `loc("NAME")`.
    pub name: Option<String>,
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
            depth: 0,
            wanted: None,
            is_main_next: false,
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
            this.record_allocation(&tensor.handle, size, true);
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
        let is_outermost = self.depth == 0;
        let savepoint = is_outermost
            .then(|| (self.state.savepoint(), self.device, self.memory_log.savepoint()));
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        let Some((savepoint, device, memory)) = savepoint else { return result };
        let result = result.and_then(|result| self.state.fail_if_violated().map(|()| result));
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
        self.record_allocation(&result.handle, size, false);
        Ok(result)
    }

    /// Like [`Self::result`], for the operation that a method is named after. The result goes to
    /// the memory that the caller asked for.
    pub(super) fn own_result(&mut self, desc: &TensorDesc) -> Result<PendingResult> {
        let desc = self.claim_result(desc, false);
        self.result(&desc)
    }

    /// Like [`Self::own_result`], but counts no memory if the runtime returns a view of `operand`.
    /// `name` is the operation's name in MLIR.
    pub(super) fn result_or_view(
        &mut self,
        name: &str,
        operand: &Handle,
        desc: &TensorDesc,
        attribute: AttributeLookup<'_, '_>,
    ) -> Result<PendingResult> {
        let desc = self.claim_result(desc, false);
        let (result, size) = self.new_tensor(&desc)?;
        let is_view = OpSpec::of_mlir_name(name).is_view(&operand.desc, &desc, attribute);
        if !(is_view && self.memory_log.share(result.handle.id, operand.id)) {
            self.record_allocation(&result.handle, size, false);
        }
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
    pub(super) fn record_allocation(&mut self, tensor: &Handle, size: TensorSize, is_input: bool) {
        if let Some(problem) = self.memory_log.allocate(tensor.id, size, is_input) {
            let message = format!("even on a p150, {problem}");
            self.state.record_violation(Err(Violation::new(Rule::Memory, message)));
        }
    }

    /// Removes a tensor that an operation may free from the count of memory in use. This cannot be
    /// rolled back.
    pub(super) fn record_release(&mut self, id: u32, role: Role, frees_buffer: bool) {
        self.state.needs_check |= frees_buffer;
        self.memory_log.release(id, role, frees_buffer);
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
        let given = self.wanted.as_ref().and_then(|wanted| wanted.name.as_deref()).map(|name| {
            let is_main =
                tag != ttnn::OpType::GetDeviceOp && std::mem::take(&mut self.is_main_next);
            GivenName { name, is_main }
        });
        let labels =
            self.state.record_operands(name, tag.variant_name().unwrap_or(""), uses, given)?;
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
