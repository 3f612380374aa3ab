//! Puts finished programs, a system descriptor and goldens into a file.

use flatbuffers::WIPOffset;
use serde_json::json;
use ttflat_catalog::{Binary, Kind, Revision};
use ttflat_flat::read::{Table, read_message};
use ttflat_flat::schema::TableDef;
use ttflat_flat::write::{Encoder, Fields, Writer};
use ttflat_generated::{common, metal, ttnn};
use ttflat_support::{Result, Severity, cancel, error, warnings};

use super::goldens::{Golden, write_debug_info};
use super::metal::MetalProgram;
use super::state::{Handle, List, ProgramState, cannot_run, list, text};
use super::ttnn::TtnnProgram;
use crate::check;
use crate::rewrite::{Conversion, Converter, convert, convert_with_descriptor, ensure_schema_id};
use crate::rules::{Grids, Rule, Violation};
use crate::system::{Producer, descriptor_message};

/// The programs of one file: at least one, and all of one kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Programs<'a> {
    /// TTNN programs, which make a `.ttnn` file.
    Ttnn(Vec<&'a TtnnProgram>),
    /// TTMetal programs, which make a `.ttm` file.
    Metal(Vec<&'a MetalProgram>),
}

/// The machine that a file is for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum System<'a> {
    /// A name or alias of a system, such as `n300` or `T3K`. The system must be one of the
    /// [`PRESETS`](crate::system::PRESETS), whose descriptors are built in.
    Preset(&'a str),
    /// An existing binary, whose system descriptor is copied into the new file.
    File(&'a Binary),
}

/// Everything that goes into a file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Contents<'a> {
    /// The programs to write, in order.
    pub programs: Programs<'a>,
    /// The machine that the programs are for.
    pub system: System<'a>,
    /// The expected values of tensors. The file stores one set of them for all programs.
    pub goldens: &'a [Golden<'a>],
}

impl<'a> Contents<'a> {
    /// Creates the contents of a file that has no goldens.
    pub fn new(programs: Programs<'a>, system: System<'a>) -> Self {
        Self { programs, system, goldens: &[] }
    }

    fn kind(&self) -> Kind {
        match self.programs {
            Programs::Ttnn(_) => Kind::Ttnn,
            Programs::Metal(_) => Kind::Ttm,
        }
    }

    fn states(&self) -> Vec<&'a ProgramState> {
        match &self.programs {
            Programs::Ttnn(programs) => programs.iter().map(|program| &program.state).collect(),
            Programs::Metal(programs) => programs.iter().map(|program| &program.state).collect(),
        }
    }
}

/// Writes a file for `revision`. Programs are always written in the newest revision, and are then
/// converted if `revision` is a different one.
///
/// It is an error if a strict program does not fit the machine, or calls a program or library that
/// the file lacks.
pub fn assemble(contents: &Contents<'_>, revision: Revision) -> Result<Conversion> {
    let states = contents.states();
    if states.is_empty() {
        return Err(error!(Value, "expected at least one program"));
    }
    let kind = contents.kind();
    let revision = ensure_schema_id(kind, revision)?;
    let preset;
    let descriptor = match contents.system {
        System::Preset(name) => {
            preset = descriptor_message(name, revision)?;
            read_message(&preset, revision.table("tt.target.SystemDesc")?, false)?
        }
        System::File(binary) => descriptor_of(binary)?,
    };

    // Copying a program table by table is slower than appending its buffer, but stores equal
    // constants only once. So programs are copied only if several of them have constants.
    let may_share = states.iter().filter(|state| state.has_payloads).count() > 1;
    let transfer_of = |state: &ProgramState| match may_share && state.has_payloads {
        true => Transfer::Copy,
        false => Transfer::Append,
    };
    let newest = Revision::newest();
    let conversion = if revision.table(kind.root())?.same_layout(newest.table(kind.root())?) {
        let file = write_file(contents, revision, Some(descriptor), &transfer_of)?;
        Conversion { binary: convert(&file.binary, revision)?.binary, changes: file.changes }
    } else {
        // The system descriptor is converted straight to `revision`. If it were first converted to
        // the newest revision, as the programs are, it would lose any field that the newest
        // revision lacks.
        let file = write_file(contents, revision, None, &transfer_of)?;
        convert_with_descriptor(&file.binary, revision, Some(descriptor))?
    };
    check_whole_file(contents, &conversion.binary)?;
    Ok(conversion)
}

fn descriptor_of(binary: &Binary) -> Result<Table<'_>> {
    let found = binary.root()?.child(&["system_desc"])?;
    found.ok_or_else(|| error!(Value, "this file has no system descriptor").in_file(binary.path()))
}

/// Creates a writer with room reserved for all the programs, because growing its buffer later would
/// double the memory needed for a large file.
fn writer_for(states: &[&ProgramState]) -> Result<Writer> {
    /// An upper bound on the combined size of the root table and a preset system descriptor.
    const SMALL_TABLES: usize = 16 << 10;
    let mut size = SMALL_TABLES;
    for state in states {
        let listed = state.operations.len() + state.inputs.len() + state.outputs.len();
        size += state.writer.written().len() + 4 * listed;
    }
    Writer::for_generated(Revision::newest(), size)
}

/// Writes a file in the newest revision. Its root has the version and commit of `target`, the
/// revision that the file will be converted to.
fn write_file(
    contents: &Contents<'_>,
    target: Revision,
    descriptor: Option<Table<'_>>,
    transfer_of: &dyn Fn(&ProgramState) -> Transfer,
) -> Result<Conversion> {
    let states = contents.states();
    let mut writer = writer_for(&states)?;
    let debug_info = write_debug_info(&mut writer, contents.goldens, &states)?;
    let mut positions = Vec::new();
    for (index, state) in states.iter().enumerate() {
        let transfer = transfer_of(state);
        positions.push(match &contents.programs {
            Programs::Ttnn(_) => ttnn_program(&mut writer, state, transfer, debug_info)?,
            Programs::Metal(all) => metal_program(&mut writer, all[index], transfer, debug_info)?,
        });
    }

    let kind = contents.kind();
    let root = writer.schema.table(kind.root())?;
    let producer = Producer::of(target);
    let mut header = json!({
        "version": [0, 0, producer.patch],
        "ttmlir_git_hash": producer.commit,
        "mlir": {"name": if kind == Kind::Ttnn { "ttnn" } else { "ttmetal" }, "source": ""},
    });
    if kind == Kind::Ttm {
        header["dylibs"] = json!([]);
    }
    let mut fields = Fields::new(root);
    Encoder::new(&mut writer).fill(&mut fields, &&header)?;
    let field = root.field("programs").ok_or_else(|| target.lacks(root.name, Some("programs")))?;
    let programs = writer.offset_vector(&positions, field)?;
    fields.put_offset(field, programs);
    let mut converter = Converter::new(&mut writer, descriptor);
    converter.descriptor_field(&mut fields)?;
    let changes = converter.into_changes();
    let position = writer.table(&mut fields)?;
    writer.finish(position, root, root.framing)?;
    Ok(Conversion { binary: Binary::written(writer.into_bytes(), Revision::newest())?, changes })
}

/// Checks the strict programs for the faults that show only in a whole file: tensors that do not
/// fit the machine or whose buffer was freed by force, and calls to programs or libraries that the
/// file lacks.
fn check_whole_file(contents: &Contents<'_>, binary: &Binary) -> Result<()> {
    const RULES: [Rule; 5] = [
        Rule::Memory,
        Rule::MissingProgram,
        Rule::MissingLibrary,
        Rule::Signature,
        Rule::UseAfterFree,
    ];
    let mut strict = contents.states();
    strict.retain(|state| state.is_strict);
    // Running `check` on the file is slow, so it is done only if a program may break one of
    // `RULES`.
    let mut may_fail = strict.iter().any(|state| state.needs_check);
    match &contents.programs {
        Programs::Metal(_) => may_fail |= !strict.is_empty(),
        Programs::Ttnn(programs) => {
            let grids = Grids::of(&binary.root()?)?;
            for program in programs.iter().filter(|program| program.state.is_strict) {
                let fits = program.memory_configs().try_for_each(|config| grids.check_fits(config));
                fits.map_err(|violation| cannot_run(&violation))?;
                may_fail |= program.memory_log.may_overflow(binary)?;
            }
        }
    }
    if !may_fail {
        return Ok(());
    }
    for finding in check::findings(binary)? {
        let Some(program) = finding.program.as_deref() else { continue };
        let Some(rule) = RULES.into_iter().find(|rule| rule.name() == finding.rule) else {
            continue;
        };
        if !strict.iter().any(|state| state.name == program) {
            continue;
        }
        let message = format!("in {program}, {}", finding.message);
        match finding.severity {
            Severity::Error => return Err(cannot_run(&Violation::new(rule, message))),
            _ => warnings::warn(message)?,
        }
    }
    Ok(())
}

type DebugInfo = WIPOffset<common::DebugInfo<'static>>;

/// How the tables of a program get into a file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Transfer {
    /// The program's whole buffer is appended unchanged. Offsets are relative, so they stay valid.
    Append,
    /// The tables are copied one by one, so that equal objects in different programs are stored
    /// only once.
    Copy,
}

/// Puts a program's tables into the file, by either kind of `Transfer`, and gives their new
/// positions.
struct TableImporter<'a, 'w> {
    program: &'a ProgramState,
    encoder: Encoder<'w>,
    /// The position of the program's buffer in the file, if the buffer was appended.
    base: Option<u32>,
}

impl<'a, 'w> TableImporter<'a, 'w> {
    fn new(writer: &'w mut Writer, program: &'a ProgramState, transfer: Transfer) -> Result<Self> {
        let base = match transfer {
            Transfer::Append => Some(writer.append(&program.writer)?),
            Transfer::Copy => None,
        };
        Ok(Self { program, encoder: Encoder::new(writer), base })
    }

    /// Translates the `positions` of tables in the program's buffer to positions in the file. If
    /// the buffer was not appended, the tables are copied now.
    fn tables(&mut self, positions: &[u32], def: &'static TableDef) -> Result<Vec<u32>> {
        let mut moved = Vec::with_capacity(positions.len() + 1);
        for &position in positions {
            moved.push(match self.base {
                Some(base) => base + position,
                None => {
                    cancel::tick()?;
                    let table = self.program.view(position, def)?;
                    self.encoder.copy(def, &table, self.program.writer.builder_id())?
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

fn ttnn_program(
    writer: &mut Writer,
    program: &ProgramState,
    transfer: Transfer,
    debug_info: DebugInfo,
) -> Result<u32> {
    let mut importer = TableImporter::new(writer, program, transfer)?;
    let operations = importer.tables(&program.operations, program.operation_def)?;
    let inputs = importer.references(&program.inputs)?;
    let outputs = importer.references(&program.outputs)?;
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

/// Writes the input or output list of a TTMetal program's signature, with one `TensorRef` for each
/// of `buffers`.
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

fn metal_program(
    writer: &mut Writer,
    program: &MetalProgram,
    transfer: Transfer,
    debug_info: DebugInfo,
) -> Result<u32> {
    let state = &program.state;
    let mut importer = TableImporter::new(writer, state, transfer)?;
    let inputs = importer.references(&state.inputs)?;
    let outputs = importer.references(&state.outputs)?;
    let mut queues = Vec::new();
    for (index, queue) in program.queues.iter().enumerate() {
        let mut commands = importer.tables(&queue.commands, state.operation_def)?;
        let writer = &mut *importer.encoder.writer;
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

#[cfg(test)]
mod tests {
    use super::*;
    use ttflat_catalog::OpenOptions;
    use ttflat_flat::json;
    use ttflat_tensor::model::{DataType, Layout, Memory, TensorDesc};

    fn json_of(contents: &Contents<'_>, transfer: Transfer) -> Vec<u8> {
        let file = write_file(contents, Revision::newest(), None, &|_| transfer).unwrap();
        let verified =
            Binary::from_bytes(file.binary.bytes().clone(), OpenOptions::default()).unwrap();
        json::to_vec(verified.root().unwrap(), Default::default()).unwrap()
    }

    #[test]
    fn appending_a_buffer_gives_the_same_tree_as_copying_its_tables() {
        let mut programs = Vec::new();
        // The names have different lengths, so that the buffers end at every alignment.
        for length in 0..9 {
            let mut program = TtnnProgram::new(&"p".repeat(length), false).unwrap();
            let desc = TensorDesc::new(&[4, 8], DataType::Float32, Layout::TILE, Memory::dram());
            let mut tensor = program.input(&desc).unwrap();
            for _ in 0..length {
                tensor = program.binary("add", &tensor, 1.0).unwrap();
            }
            program.output(&tensor).unwrap();
            programs.push(program);
        }
        let contents =
            Contents::new(Programs::Ttnn(programs.iter().collect()), System::Preset("n150"));
        assert_eq!(json_of(&contents, Transfer::Append), json_of(&contents, Transfer::Copy));
    }
}
