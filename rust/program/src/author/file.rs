//! Puts programs, a system descriptor and goldens into a file.

use serde_json::json;
use ttflat_flat::read::{Table, read_message};
use ttflat_flat::write::{Encoder, Fields, Writer};
use ttflat_flat::{Binary, Revision};
use ttflat_support::{Kind, Result, Severity, error, warnings};

use super::embed::{Transfer, metal_program, ttnn_program};
use super::goldens::{Golden, write_debug_info};
use super::metal::MetalProgram;
use super::state::{ProgramState, cannot_run};
use super::ttnn::TtnnProgram;
use crate::check;
use crate::model::memory::{Capacity, DeviceMemory};
use crate::rewrite::{Conversion, Converter, convert, convert_with_descriptor, with_known_stamp};
use crate::rules::{Grids, Violation};
use crate::system::{Producer, descriptor_message};

/// The programs of one file: at least one, and all of one kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Programs<'a> {
    /// For a `.ttnn` file.
    Ttnn(Vec<&'a TtnnProgram>),
    /// For a `.ttm` file.
    Metal(Vec<&'a MetalProgram>),
}

/// The machine that a file is for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum System<'a> {
    /// One of the [`PRESETS`](crate::system::PRESETS).
    Preset(&'a str),
    /// That of any file with a system descriptor.
    File(&'a Binary),
}

/// All that goes into a file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Contents<'a> {
    /// Its programs.
    pub programs: Programs<'a>,
    /// The machine that they are for.
    pub system: System<'a>,
    /// Expected values, which all programs share.
    pub goldens: &'a [Golden<'a>],
}

impl<'a> Contents<'a> {
    /// A file with no goldens.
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

/// Writes a file for `revision`. For any but the newest, that takes a conversion.
///
/// It is an error if a strict program does not fit the machine, or calls what the file lacks.
pub fn assemble(contents: &Contents<'_>, revision: Revision) -> Result<Conversion> {
    let states = contents.states();
    if states.is_empty() {
        return Err(error!(Value, "expected at least one program"));
    }
    let kind = contents.kind();
    let revision = with_known_stamp(kind, revision)?;
    let preset;
    let descriptor = match contents.system {
        System::Preset(name) => {
            preset = descriptor_message(name, revision)?;
            read_message(&preset, revision.table("tt.target.SystemDesc")?, false)?
        }
        System::File(binary) => descriptor_of(binary)?,
    };

    // Only programs with constants can have much in common.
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
        // The descriptor goes straight to the target, so that it loses nothing on the way.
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

/// A writer that need not grow, since growing would double the memory of a large file.
fn writer_for(states: &[&ProgramState]) -> Result<Writer> {
    /// Above the root and the largest preset.
    const SMALL_TABLES: usize = 16 << 10;
    let mut size = SMALL_TABLES;
    for state in states {
        let listed = state.operations.len() + state.inputs.len() + state.outputs.len();
        size += state.writer.written().len() + 4 * listed;
    }
    Writer::for_generated(Revision::newest(), size)
}

/// A file of the newest revision, whose root says that a build of `target` wrote it.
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
    let root = writer.revision.table(kind.root())?;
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
    writer.finish(position, root)?;
    Ok(Conversion { binary: Binary::written(writer.into_bytes(), Revision::newest())?, changes })
}

/// Refuses what no call of a strict program could know: whether it fits the machine, and whether
/// the file has what it calls.
fn check_whole_file(contents: &Contents<'_>, binary: &Binary) -> Result<()> {
    const RULES: [&str; 4] = ["memory", "missing-program", "missing-library", "signature"];
    let mut strict = contents.states();
    strict.retain(|state| state.is_strict);
    // Reading the file back is slow, so it is done only for a program that may break those rules.
    let mut may_fail = strict.iter().any(|state| state.has_calls);
    match &contents.programs {
        Programs::Metal(_) => may_fail |= !strict.is_empty(),
        Programs::Ttnn(programs) => {
            let grids = Grids::of(&binary.root()?)?;
            let dram = Capacity::of(binary, DeviceMemory::Dram)?;
            let l1 = Capacity::of(binary, DeviceMemory::L1)?;
            for program in programs.iter().filter(|program| program.state.is_strict) {
                let held = program.memory_configs().try_for_each(|config| grids.hold(config));
                held.map_err(|violation| cannot_run(&violation))?;
                let used = &program.memory_use;
                may_fail |= dram.is_some_and(|dram| used.peak.dram > dram.bytes())
                    || l1.is_some_and(|l1| used.may_overflow(l1));
            }
        }
    }
    if !may_fail {
        return Ok(());
    }
    for finding in check::findings(binary)? {
        let Some(program) = finding.program.as_deref() else { continue };
        if !RULES.contains(&finding.rule) || !strict.iter().any(|state| state.name == program) {
            continue;
        }
        let message = format!("in {program}, {}", finding.message);
        match finding.severity {
            Severity::Error => return Err(cannot_run(&Violation::new(finding.rule, message))),
            _ => warnings::warn(message)?,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use ttflat_flat::{OpenOptions, json};
    use ttflat_tensor::model::{DataType, Layout, Memory, TensorDesc};

    use super::*;

    fn json_of(contents: &Contents<'_>, transfer: Transfer) -> Vec<u8> {
        let file = write_file(contents, Revision::newest(), None, &|_| transfer).unwrap();
        let verified =
            Binary::from_bytes(file.binary.bytes().clone(), OpenOptions::default()).unwrap();
        json::to_vec(verified.root().unwrap(), Default::default()).unwrap()
    }

    #[test]
    fn appending_a_buffer_gives_the_same_tree_as_copying_its_tables() {
        let mut programs = Vec::new();
        // Names of every length leave the buffers with every alignment.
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
