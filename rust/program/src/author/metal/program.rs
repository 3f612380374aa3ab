//! A TTMetal program: its buffers, queues and commands.

use std::collections::hash_map::Entry;
use std::fmt;
use std::ops::Range;

use flatbuffers::WIPOffset;
use foldhash::HashMap;
use ttflat_flat::schema::{TableDef, short_name};
use ttflat_flat::write::Input;
use ttflat_generated::{metal, shim};
use ttflat_kernels::Array;
use ttflat_support::{Result, error};
use ttflat_tensor::model::{DataType, Layout, Memory, TensorDesc};

use super::buffers::{
    Allocator, Extent, Placement, WrittenBufferDesc, device_buffer, host_buffer, is_in_l1,
};
use super::kernels::Kernel;
use crate::author::state::{Handle, ProgramState, ids_and_roles};
use crate::model::ops::mlir_name_of;
use crate::payloads::{payload_bytes, stored_element};
use crate::rules;
use crate::rules::commands::{Resources, queue_count};
use crate::system::{BLACKHOLE, WORMHOLE};

/// The address ranges in which buffers are allocated. The target machine is not known until the
/// program is saved, so these hold only addresses that are free on every preset machine.
const L1: Range<u64> = BLACKHOLE.l1_base..WORMHOLE.l1_end;
const DRAM: Range<u64> = BLACKHOLE.dram_base..WORMHOLE.dram_end;

pub(in crate::author) struct Queue {
    pub name: String,
    /// The position of each command.
    pub commands: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Buffer {
    extent: Extent,
    address: u64,
}

/// A TTMetal program that is being written. A call that fails adds nothing to it.
pub struct MetalProgram {
    pub(in crate::author) state: ProgramState,
    pub(in crate::author) queues: Vec<Queue>,
    /// The index of the queue that new commands are added to.
    pub(in crate::author) current: usize,
    queue_numbers: HashMap<String, usize>,
    /// The `BufferDesc` tables written so far, by tensor descriptor and grid, so that each is
    /// written only once. A buffer on the host has no grid.
    descriptors: HashMap<(TensorDesc, Option<[i64; 2]>), WrittenBufferDesc>,
    /// The size and address of each buffer, by its id.
    buffers: HashMap<u32, Buffer>,
    resources: Resources,
    dram: Allocator,
    l1: Allocator,
}

/// Writes the table `$table` from its fields, and adds it as a command.
macro_rules! command {
    ($program:ident, $table:ident($args:ident { $($fields:tt)* })) => {{
        let args = metal::$args { $($fields)* };
        let body = metal::$table::create($program.state.fbb()?, &args);
        let def = $program.state.writer.schema.table(concat!("tt.target.metal.", stringify!($table)))?;
        let name = mlir_name_of(stringify!($table));
        $program.push(metal::CommandType::$table, def, body.value(), Some(&name))
    }};
}

impl MetalProgram {
    /// Creates an empty program with one queue, which is also called `name`.
    pub fn new(name: &str, is_private: bool) -> Result<Self> {
        let command = "tt.target.metal.Command";
        let mut program = Self {
            state: ProgramState::new(name, is_private, command, "tt.target.metal.BufferRef")?,
            queues: Vec::new(),
            current: 0,
            queue_numbers: HashMap::default(),
            descriptors: HashMap::default(),
            buffers: HashMap::default(),
            resources: Resources::default(),
            dram: Allocator::new(DRAM),
            l1: Allocator::new(L1),
        };
        program.queue(name)?;
        Ok(program)
    }

    /// Sets whether it is an error to add a command that cannot run. This is on by default. Turn it
    /// off to write a program that reproduces a fault.
    pub fn set_strict(&mut self, is_strict: bool) {
        self.state.is_strict = is_strict;
    }

    /// The number of commands in all queues.
    pub fn command_count(&self) -> usize {
        self.state.operations.len()
    }

    /// Sends the commands that follow to the queue with this name, and creates the queue if it is
    /// new. The runtime supports only one queue, so creating a second queue is an error in a strict
    /// program.
    pub fn queue(&mut self, name: &str) -> Result<()> {
        if !self.queue_numbers.contains_key(name) {
            if self.queues.len() == 1 {
                self.state.record_violation(queue_count(2));
                self.state.fail_if_violated()?;
            }
            self.queue_numbers.insert(name.to_owned(), self.queues.len());
            self.queues.push(Queue { name: name.to_owned(), commands: Vec::new() });
        }
        self.current = self.queue_numbers[name];
        Ok(())
    }

    /// Checks a command against the rules, and adds it to the current queue. `body` is the position
    /// of the command's specific table, such as a `CreateBufferCommand`.
    fn push(
        &mut self,
        tag: metal::CommandType,
        def: &'static TableDef,
        body: u32,
        name: Option<&str>,
    ) -> Result<()> {
        let uses = ids_and_roles(&self.state.uses_in(body, def)?);
        let table = self.state.view(body, def)?;
        let violation = rules::body_violation(&table)?.or(self.resources.violation(&table)?);
        self.state.record_violation(violation.map_or(Ok(()), Err));
        self.state.fail_if_violated()?;
        self.resources.record(&self.state.view(body, def)?)?;

        let labels = self.state.record_operands(name, def.name, &uses, None)?;
        let args = metal::CommandArgs {
            type_type: tag,
            type_: Some(WIPOffset::new(body)),
            loc: labels.location,
            debug_info: labels.text,
        };
        let command = metal::Command::create(self.state.fbb()?, &args).value();
        self.state.operations.push(command);
        self.queues[self.current].commands.push(command);
        Ok(())
    }

    /// The descriptor of a device buffer on `grid`, or of a host buffer if `grid` is `None`. Each
    /// descriptor is written on first use and then reused.
    fn describe(&mut self, desc: &TensorDesc, grid: Option<[i64; 2]>) -> Result<WrittenBufferDesc> {
        let slot = match self.descriptors.entry((desc.clone(), grid)) {
            Entry::Occupied(known) => return Ok(known.get().clone()),
            Entry::Vacant(slot) => slot,
        };
        let fbb = self.state.fbb()?;
        let described = match grid {
            Some(grid) => device_buffer(fbb, desc, grid)?,
            None => host_buffer(fbb, desc)?,
        };
        Ok(slot.insert(described).clone())
    }

    fn declare(&mut self, described: WrittenBufferDesc, address: u64) -> Result<Handle> {
        let global_id = self.state.next_id();
        let args = metal::BufferRefArgs { global_id, address, desc: Some(described.offset) };
        let reference = metal::BufferRef::create(self.state.fbb()?, &args);
        self.buffers.insert(global_id, Buffer { extent: described.extent, address });
        Ok(self.state.declare(reference.value(), described.desc))
    }

    fn declare_on_host(&mut self, shape: &[i64], dtype: DataType) -> Result<Handle> {
        let desc = TensorDesc::new(shape, dtype, Layout::RowMajor, Memory::Host);
        let described = self.describe(&desc, None)?;
        self.declare(described, 0)
    }

    /// Adds an input, which is a row-major buffer of the host.
    pub fn input(&mut self, shape: &[i64], dtype: DataType) -> Result<Handle> {
        let buffer = self.declare_on_host(shape, dtype)?;
        self.state.add_input(&buffer);
        self.resources.add_buffer(buffer.id);
        Ok(buffer)
    }

    /// Adds an output. When the program is saved, a `ReturnCommand` for all outputs is appended to
    /// the most recently selected queue.
    pub fn output(&mut self, buffer: &Handle) -> Result<()> {
        self.state.add_output(buffer)
    }

    /// Allocates a buffer on the host, with no values yet.
    pub fn host_buffer(&mut self, shape: &[i64], dtype: DataType) -> Result<Handle> {
        let buffer = self.declare_on_host(shape, dtype)?;
        command!(
            self,
            HostAllocCommand(HostAllocCommandArgs { dst: buffer.reference(), data: None })
        )?;
        Ok(buffer)
    }

    /// Allocates a buffer on the host with the values of `array`.
    pub fn constant(&mut self, array: &Array, dtype: Option<DataType>) -> Result<Handle> {
        let element = stored_element(array.element(), dtype);
        let bytes = payload_bytes(array, element, "HostAllocCommand.data")?;
        let desc = TensorDesc::of_array(array.shape(), dtype.unwrap_or(element.into()));
        let buffer = self.declare_on_host(&desc.shape, desc.dtype)?;
        let data = Some(self.state.payload(&bytes, "tt.target.metal.HostAllocCommand", "data")?);
        command!(self, HostAllocCommand(HostAllocCommandArgs { dst: buffer.reference(), data }))?;
        Ok(buffer)
    }

    fn allocator_for(&mut self, desc: &TensorDesc) -> &mut Allocator {
        if is_in_l1(desc) { &mut self.l1 } else { &mut self.dram }
    }

    /// Creates a buffer on the device.
    pub fn buffer(&mut self, desc: &TensorDesc, placement: Placement) -> Result<Handle> {
        let described = self.describe(desc, Some(placement.grid))?;
        let size = described.extent.bytes_per_bank;
        let allocator = self.allocator_for(desc);
        let Some(address) = placement.address.or_else(|| allocator.lowest_free(size)) else {
            let place = if is_in_l1(desc) { "each core's L1" } else { "each DRAM bank" };
            return Err(error!(
                Value,
                "there is no room for {size} more bytes in {place}; deallocate, or give an address"
            ));
        };
        let buffer = self.declare(described, address)?;
        command!(self, CreateBufferCommand(CreateBufferCommandArgs { ref_: buffer.reference() }))?;
        self.allocator_for(desc).take(address, size);
        Ok(buffer)
    }

    fn on_device(&self, buffer: &Handle) -> Result<Buffer> {
        self.state.expect_live(buffer)?;
        if !buffer.desc.memory.is_device() {
            return Err(error!(Value, "%{} is not on the device", buffer.id));
        }
        Ok(self.buffers[&buffer.id])
    }

    /// Copies the bytes of `source` to `target`. At least one of the two must be a host buffer.
    pub fn copy(&mut self, source: &Handle, target: &Handle) -> Result<()> {
        self.state.expect_live(source)?;
        self.state.expect_live(target)?;
        let [read, written] = [source, target].map(|buffer| self.size_of(buffer));
        if read != written {
            return Err(error!(
                Value,
                "{} has {read} bytes, but {} has {written}", source.desc, target.desc
            ));
        }
        let src = source.reference();
        let dst = target.reference();
        match (source.desc.memory.is_device(), target.desc.memory.is_device()) {
            (false, true) => {
                command!(
                    self,
                    EnqueueWriteBufferCommand(EnqueueWriteBufferCommandArgs { src, dst })
                )
            }
            (true, false) => {
                command!(self, EnqueueReadBufferCommand(EnqueueReadBufferCommandArgs { src, dst }))
            }
            (false, false) => command!(self, MemrefCopyCommand(MemrefCopyCommandArgs { src, dst })),
            (true, true) => {
                Err(error!(Value, "only a kernel can copy from one device buffer to another"))
            }
        }
    }

    /// Runs kernels on device buffers. The buffers that are in L1 get the circular buffer ports 0,
    /// 1, and so on.
    pub fn launch(&mut self, kernels: &[Kernel], buffers: &[Handle]) -> Result<()> {
        let mut grid = [1, 1];
        for buffer in buffers {
            let own = self.on_device(buffer)?.extent.grid;
            grid = [grid[0].max(own[0]), grid[1].max(own[1])];
        }
        let size = kernels.iter().map(Kernel::size).sum::<usize>() + 64 * buffers.len();
        let fbb = self.state.writer.generated(size)?;
        let mut written = Vec::new();
        for (index, kernel) in kernels.iter().enumerate() {
            let kernel = kernel.write(fbb, buffers, grid);
            written.push(kernel.map_err(|error| error.in_item(index).in_field("kernels"))?);
        }
        let mut ports = Vec::new();
        for (port, buffer) in (0..).zip(buffers.iter().filter(|buffer| is_in_l1(&buffer.desc))) {
            let args = metal::CBRefArgs { port, buffer_ref: buffer.reference() };
            ports.push(metal::CBRef::create(fbb, &args));
        }
        let references = buffers.iter().filter_map(Handle::reference::<metal::BufferRef>);
        let references: Vec<_> = references.map(shim::erase).collect();
        let program = metal::ProgramDescArgs { kernels: Some(fbb.create_vector(&written)) };
        command!(
            self,
            EnqueueProgramCommand(EnqueueProgramCommandArgs {
                arg_refs_type: Some(
                    fbb.create_vector(&vec![metal::ArgRef::BufferRef.0; buffers.len()])
                ),
                arg_refs: Some(fbb.create_vector(&references)),
                cbs: Some(fbb.create_vector(&ports)),
                program: Some(metal::ProgramDesc::create(fbb, &program)),
                fabric_connection_configs: None,
            })
        )
    }

    /// Frees a device buffer, so that later buffers can take its addresses.
    pub fn deallocate(&mut self, buffer: &Handle) -> Result<()> {
        let Buffer { extent, address } = self.on_device(buffer)?;
        let ref_ = buffer.reference();
        command!(self, DeallocateBufferCommand(DeallocateBufferCommandArgs { ref_ }))?;
        self.allocator_for(&buffer.desc).release(address, extent.bytes_per_bank);
        Ok(())
    }

    /// Adds a command that waits until all earlier commands have finished.
    pub fn finish(&mut self) -> Result<()> {
        command!(self, FinishCommand(FinishCommandArgs {}))
    }

    /// Adds a command of any kind. `table` is the qualified name of its table type, and `fields` is
    /// a map of its field values.
    pub fn command(&mut self, table: &str, fields: &impl Input) -> Result<()> {
        self.any_command(table, fields)
            .map_err(|error| error.in_field(short_name(table).to_owned()))
    }

    fn any_command(&mut self, table: &str, fields: &impl Input) -> Result<()> {
        let mut body = self.state.open_body(table, fields)?;
        let position = self.state.writer.table(&mut body.fields)?;
        self.push(metal::CommandType(body.tag), body.fields.def(), position, None)
    }

    pub(in crate::author) fn size_of(&self, buffer: &Handle) -> u64 {
        self.buffers[&buffer.id].extent.bytes
    }
}

impl fmt::Debug for MetalProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MetalProgram({:?}, {} commands)", self.state.name, self.command_count())
    }
}
