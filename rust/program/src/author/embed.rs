//! Writes the `Program` table of a finished program into a file.

use flatbuffers::WIPOffset;
use ttflat_flat::schema::TableDef;
use ttflat_flat::write::{Encoder, Writer};
use ttflat_generated::{common, metal, ttnn};
use ttflat_support::{Result, cancel};

use super::handle::Handle;
use super::lists::{List, list, text};
use super::metal::MetalProgram;
use super::state::ProgramState;

pub(super) type DebugInfo = WIPOffset<common::DebugInfo<'static>>;

/// How the tables of a program get into a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Transfer {
    /// Its whole buffer is appended as it is. Offsets are relative, so they stay right.
    Append,
    /// They are copied one by one, so that equal objects of different programs are stored once.
    Copy,
}

/// Finds, or makes, the file's copy of a program's tables.
struct Source<'a, 'w> {
    program: &'a ProgramState,
    encoder: Encoder<'w>,
    /// Where the appended buffer starts, if it was appended.
    base: Option<u32>,
}

impl<'a, 'w> Source<'a, 'w> {
    fn new(writer: &'w mut Writer, program: &'a ProgramState, transfer: Transfer) -> Result<Self> {
        let base = match transfer {
            Transfer::Append => Some(writer.append(&program.writer)?),
            Transfer::Copy => None,
        };
        Ok(Self { program, encoder: Encoder::new(writer), base })
    }

    /// The positions in the file of the tables at `positions` in the program.
    fn tables(&mut self, positions: &[u32], def: &'static TableDef) -> Result<Vec<u32>> {
        let mut moved = Vec::with_capacity(positions.len() + 1);
        for &position in positions {
            moved.push(match self.base {
                Some(base) => base + position,
                None => {
                    cancel::tick()?;
                    let table = self.program.view(position, def)?;
                    self.encoder.copy(def, &table, self.program.writer.token())?
                }
            });
        }
        Ok(moved)
    }

    fn references<T: 'static>(&mut self, tensors: &[Handle]) -> Result<List<T>> {
        let positions: Vec<_> = tensors.iter().map(|tensor| tensor.reference.position).collect();
        let positions = self.tables(&positions, self.program.reference_def)?;
        list(self.encoder.writer, &positions)
    }
}

pub(super) fn ttnn_program(
    writer: &mut Writer,
    program: &ProgramState,
    transfer: Transfer,
    debug_info: DebugInfo,
) -> Result<u32> {
    let mut source = Source::new(writer, program, transfer)?;
    let operations = source.tables(&program.operations, program.operation_def)?;
    let inputs = source.references(&program.inputs)?;
    let outputs = source.references(&program.outputs)?;
    let args = ttnn::ProgramArgs {
        name: text(writer, &program.name)?,
        inputs,
        outputs,
        operations: list(writer, &operations)?,
        dylibs: list(writer, &[])?,
        debug_info: Some(debug_info),
        private: program.is_private,
        mesh_shape: Some(&common::Dim2d::new(1, 1)),
        semaphore_inputs: list(writer, &[])?,
    };
    Ok(ttnn::Program::create(writer.generated(0)?, &args).value())
}

/// What callers of a TTMetal program see of its inputs or outputs.
fn signature(
    writer: &mut Writer,
    program: &MetalProgram,
    buffers: &[Handle],
) -> Result<List<metal::TensorRef<'static>>> {
    let mut tensors = Vec::new();
    for buffer in buffers {
        let fbb = writer.generated(0)?;
        let memory = metal::MemoryDescArgs { data_type: buffer.desc.dtype.try_into()? };
        let layout =
            metal::LayoutDescArgs { memory_desc: Some(metal::MemoryDesc::create(fbb, &memory)) };
        let desc = metal::TensorDescArgs {
            shape: Some(fbb.create_vector_from_iter(buffer.desc.shape.iter().map(|&n| n as i32))),
            mesh_shape: Some(fbb.create_vector(&[1, 1])),
            layout: Some(metal::LayoutDesc::create(fbb, &layout)),
        };
        let desc = Some(metal::TensorDesc::create(fbb, &desc));
        let args = metal::TensorRefArgs { size: program.size_of(buffer), desc };
        tensors.push(metal::TensorRef::create(fbb, &args).value());
    }
    list(writer, &tensors)
}

fn return_command(writer: &mut Writer, results: List<metal::BufferRef<'static>>) -> Result<u32> {
    let loc = text(writer, "loc(unknown)")?;
    let debug_info = text(writer, "\"func.return\"()")?;
    let fbb = writer.generated(0)?;
    let body = metal::ReturnCommand::create(fbb, &metal::ReturnCommandArgs { results });
    let args = metal::CommandArgs {
        type_type: metal::CommandType::ReturnCommand,
        type_: Some(body.as_union_value()),
        loc,
        debug_info,
    };
    Ok(metal::Command::create(fbb, &args).value())
}

pub(super) fn metal_program(
    writer: &mut Writer,
    program: &MetalProgram,
    transfer: Transfer,
    debug_info: DebugInfo,
) -> Result<u32> {
    let state = &program.state;
    let mut source = Source::new(writer, state, transfer)?;
    let inputs = source.references(&state.inputs)?;
    let outputs = source.references(&state.outputs)?;
    let mut queues = Vec::new();
    for (index, queue) in program.queues.iter().enumerate() {
        let mut commands = source.tables(&queue.commands, state.operation_def)?;
        let writer = &mut *source.encoder.writer;
        if index == program.current {
            commands.push(return_command(writer, outputs)?);
        }
        let args = metal::CommandQueueArgs {
            name: text(writer, &queue.name)?,
            queue_id: index as u32,
            commands: list(writer, &commands)?,
        };
        queues.push(metal::CommandQueue::create(writer.generated(0)?, &args).value());
    }
    let command_queues = list(writer, &queues)?;
    let device = metal::DeviceProgramArgs { inputs, outputs, command_queues, mesh: None };
    let device = metal::DeviceProgram::create(writer.generated(0)?, &device).value();
    let args = metal::ProgramArgs {
        name: text(writer, &state.name)?,
        inputs: signature(writer, program, &state.inputs)?,
        outputs: signature(writer, program, &state.outputs)?,
        device_programs: list(writer, &[device])?,
        debug_info: Some(debug_info),
        private: state.is_private,
        mesh_shape: Some(&common::Dim2d::new(1, 1)),
    };
    Ok(metal::Program::create(writer.generated(0)?, &args).value())
}
