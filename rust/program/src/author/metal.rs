//! A TTMetal program: its buffers, queues and commands.

use flatbuffers::WIPOffset;
use foldhash::HashMap;
use ttflat_flat::write::Input;
use ttflat_generated::common::DataType;
use ttflat_generated::{metal, shim};
use ttflat_kernels::Array;
use ttflat_support::{Result, error};

use super::form::{constant_bytes, shape_of};
use super::kernels::has_port;
use super::metal_buffers::{Allocator, Extent, device_buffer, host_buffer};
use super::script::{Script, Tables, reference_of};
use super::{Form, Handle, Kernel, Memory, Placement};

const TABLES: Tables =
    Tables { step: "tt.target.metal.Command", reference: "tt.target.metal.BufferRef" };

type Reference = WIPOffset<metal::BufferRef<'static>>;

/// A TTMetal program that is being written. A call that fails adds nothing to it.
pub struct MetalProgram {
    pub(super) script: Script,
    /// The name and commands of each queue.
    pub(super) queues: Vec<(String, Vec<u32>)>,
    /// The queue that commands go into.
    pub(super) current: usize,
    extents: HashMap<u32, Extent>,
    allocator: Allocator,
}

/// Writes the table `$table` from its fields, and adds it as the command `$name`.
macro_rules! command {
    ($program:ident, $name:expr, $table:ident, $args:ident { $($fields:tt)* }) => {{
        let args = metal::$args { $($fields)* };
        let body = metal::$table::create($program.script.fbb()?, &args);
        $program.push(metal::CommandType::$table, body, Some($name))?;
    }};
}

impl MetalProgram {
    /// An empty program, with one queue of the same name.
    pub fn new(name: &str, is_private: bool) -> Result<Self> {
        let (script, queues) =
            (Script::new(name, is_private, &TABLES)?, vec![(name.to_owned(), Vec::new())]);
        Ok(Self {
            script,
            queues,
            current: 0,
            extents: HashMap::default(),
            allocator: Allocator::default(),
        })
    }

    /// How many commands it has.
    pub fn command_count(&self) -> usize {
        self.script.step_count()
    }

    /// Sends the commands that follow to the queue of this name, which is made if need be.
    pub fn queue(&mut self, name: &str) {
        self.current =
            self.queues.iter().position(|queue| queue.0 == name).unwrap_or(self.queues.len());
        if self.current == self.queues.len() {
            self.queues.push((name.to_owned(), Vec::new()));
        }
    }

    fn push<T>(
        &mut self,
        type_type: metal::CommandType,
        body: WIPOffset<T>,
        name: Option<&str>,
    ) -> Result<()> {
        let body = body.as_union_value();
        let accepted = self.script.accept(type_type.0, body, name)?;
        let args = metal::CommandArgs {
            type_type,
            type_: Some(body),
            loc: accepted.location,
            debug_info: accepted.text,
        };
        let command = metal::Command::create(self.script.fbb()?, &args);
        self.queues[self.current].1.push(command.value());
        Ok(())
    }

    fn declare(&mut self, form: Form, placement: Option<Placement>) -> Result<Handle> {
        let (global_id, fbb) = (self.script.next_id(), self.script.fbb()?);
        let (desc, extent) = match placement {
            Some(placement) => device_buffer(fbb, &form, placement, &self.allocator)?,
            None => host_buffer(fbb, &form)?,
        };
        let address = extent.range.map_or(0, |range| range.1);
        let reference = metal::BufferRef::create(
            fbb,
            &metal::BufferRefArgs { global_id, address, desc: Some(desc) },
        );
        self.allocator.take(&extent);
        self.extents.insert(global_id, extent);
        Ok(self.script.declare(reference.value(), form))
    }

    fn on_host(&mut self, shape: Vec<i64>, dtype: DataType) -> Result<Handle> {
        self.declare(Form { shape, dtype, tiled: false, memory: Memory::Host }, None)
    }

    /// Adds an input, which is a row-major buffer of the host.
    pub fn input(&mut self, shape: Vec<i64>, dtype: DataType) -> Result<Handle> {
        let buffer = self.on_host(shape, dtype)?;
        Ok(self.script.add_input(buffer))
    }

    /// Adds an output. The command that returns them ends the queue in use when it is saved.
    pub fn output(&mut self, buffer: &Handle) -> Result<()> {
        self.script.add_output(buffer)
    }

    fn allocate_on_host(&mut self, buffer: Handle, bytes: Option<&[u8]>) -> Result<Handle> {
        let payload =
            |bytes| self.script.writer.payload(bytes, "tt.target.metal.HostAllocCommand", "data");
        let data = bytes.map(payload).transpose()?;
        command!(
            self,
            "memref.alloc",
            HostAllocCommand,
            HostAllocCommandArgs { dst: reference_of(&buffer), data }
        );
        Ok(buffer)
    }

    /// A buffer of the host, with no values yet.
    pub fn host_buffer(&mut self, shape: Vec<i64>, dtype: DataType) -> Result<Handle> {
        let buffer = self.on_host(shape, dtype)?;
        self.allocate_on_host(buffer, None)
    }

    /// A buffer of the host with the values of `array`.
    pub fn constant(&mut self, array: &Array, dtype: Option<DataType>) -> Result<Handle> {
        let (stored, bytes) = constant_bytes(array, dtype)?;
        let buffer = self.on_host(shape_of(array), dtype.unwrap_or(stored))?;
        self.allocate_on_host(buffer, Some(&bytes))
    }

    /// A buffer of the device.
    pub fn buffer(&mut self, form: Form, placement: Placement) -> Result<Handle> {
        let buffer = self.declare(form, Some(placement))?;
        command!(
            self,
            "ttmetal.create_buffer",
            CreateBufferCommand,
            CreateBufferCommandArgs { ref_: reference_of(&buffer) }
        );
        Ok(buffer)
    }

    fn device_reference(&self, buffer: &Handle) -> Result<(Reference, Extent)> {
        let reference = self.script.live(buffer)?.zip(self.extents.get(&buffer.id()).copied());
        reference
            .filter(|found| found.1.range.is_some())
            .ok_or_else(|| error!(Value, "%{} is not on the device", buffer.id()))
    }

    /// Copies the bytes of a host buffer to a device buffer, or the other way, or within the host.
    pub fn copy(&mut self, source: &Handle, target: &Handle) -> Result<()> {
        let (src, dst) = (self.script.live(source)?, self.script.live(target)?);
        let [from, to] = [source, target].map(|buffer| self.extents[&buffer.id()]);
        if from.bytes != to.bytes {
            let (source, target) = (source.form(), target.form());
            return Err(error!(
                Value,
                "{source} has {} bytes, but {target} has {}", from.bytes, to.bytes
            ));
        }
        match (from.range, to.range) {
            (None, Some(_)) => command!(
                self,
                "ttmetal.enqueue_write_buffer",
                EnqueueWriteBufferCommand,
                EnqueueWriteBufferCommandArgs { src, dst }
            ),
            (Some(_), None) => command!(
                self,
                "ttmetal.enqueue_read_buffer",
                EnqueueReadBufferCommand,
                EnqueueReadBufferCommandArgs { src, dst }
            ),
            (None, None) => {
                command!(self, "memref.copy", MemrefCopyCommand, MemrefCopyCommandArgs { src, dst })
            }
            (Some(_), Some(_)) => {
                return Err(error!(
                    Value,
                    "only a kernel can copy from one device buffer to another"
                ));
            }
        }
        Ok(())
    }

    /// Runs kernels on device buffers. Those in L1 get the circular buffer ports 0, 1, and so on.
    pub fn launch(&mut self, kernels: &[Kernel], buffers: &[Handle]) -> Result<()> {
        let found: Vec<_> =
            buffers.iter().map(|buffer| self.device_reference(buffer)).collect::<Result<_>>()?;
        let grid = found
            .iter()
            .fold([1, 1], |[y, x], (_, extent)| [y.max(extent.grid[0]), x.max(extent.grid[1])]);
        let fbb = self.script.writer.generated(
            kernels.iter().map(|kernel| kernel.size() + 512).sum::<usize>() + 64 * buffers.len(),
        )?;
        let write = |(index, kernel): (usize, &Kernel)| {
            kernel
                .write(fbb, buffers, grid)
                .map_err(|error| error.in_item(index).in_field("kernels"))
        };
        let kernels: Vec<_> = kernels.iter().enumerate().map(write).collect::<Result<_>>()?;
        let kernels = Some(fbb.create_vector(&kernels));
        let port = |(port, buffer)| {
            metal::CBRef::create(fbb, &metal::CBRefArgs { port, buffer_ref: reference_of(buffer) })
        };
        let cbs: Vec<_> =
            (0..).zip(buffers.iter().filter(|buffer| has_port(buffer))).map(port).collect();
        let arg_refs: Vec<_> = found.iter().map(|(reference, _)| shim::erase(*reference)).collect();
        command!(
            self,
            "ttmetal.enqueue_program",
            EnqueueProgramCommand,
            EnqueueProgramCommandArgs {
                arg_refs_type: Some(
                    fbb.create_vector(&vec![metal::ArgRef::BufferRef.0; buffers.len()])
                ),
                arg_refs: Some(fbb.create_vector(&arg_refs)),
                cbs: Some(fbb.create_vector(&cbs)),
                program: Some(metal::ProgramDesc::create(fbb, &metal::ProgramDescArgs { kernels })),
                fabric_connection_configs: None,
            }
        );
        Ok(())
    }

    /// Frees a device buffer, and its addresses for later ones.
    pub fn deallocate(&mut self, buffer: &Handle) -> Result<()> {
        let (reference, extent) = self.device_reference(buffer)?;
        command!(
            self,
            "ttmetal.deallocate_buffer",
            DeallocateBufferCommand,
            DeallocateBufferCommandArgs { ref_: Some(reference) }
        );
        self.allocator.release(&extent);
        Ok(())
    }

    /// Waits for the commands so far.
    pub fn finish(&mut self) -> Result<()> {
        command!(self, "ttmetal.finish", FinishCommand, FinishCommandArgs {});
        Ok(())
    }

    /// Adds any command, by the qualified name of its table and a map of its fields.
    pub fn command(&mut self, table: &str, fields: &impl Input) -> Result<()> {
        let mut add = || {
            let (tag, def, _) = self.script.start_body(table, fields)?;
            let body = WIPOffset::<()>::new(self.script.writer.end_table(def, 0)?);
            self.push(metal::CommandType(tag), body, None)
        };
        add().map_err(|error| error.in_field(ttflat_flat::schema::short_name(table).to_owned()))
    }

    pub(super) fn size_of(&self, buffer: &Handle) -> u64 {
        self.extents[&buffer.id()].bytes
    }
}
