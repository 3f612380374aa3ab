//! Puts programs, a system descriptor and goldens into a file.

use std::collections::BTreeMap;

use flatbuffers::{ForwardsUOffset, Vector, WIPOffset};
use serde_json::json;
use ttflat_flat::read::Table;
use ttflat_flat::write::{Encoder, Writer};
use ttflat_flat::{Binary, Revision};
use ttflat_generated::{common, metal, ttnn};
use ttflat_kernels::Array;
use ttflat_support::{Kind, Result, error};

use super::form::shape_of;
use super::script::Script;
use super::{Handle, MetalProgram, TtnnProgram, data_type};
use crate::rewrite::{Conversion, convert, graft};
use crate::system::producer;

/// The programs of one file.
#[allow(missing_docs)]
pub enum Programs<'a> {
    Ttnn(Vec<&'a TtnnProgram>),
    Metal(Vec<&'a MetalProgram>),
}

/// What a golden tensor is the expected value of.
#[derive(Clone, Debug)]
pub enum GoldenKey {
    /// The result of the operation with this location.
    Location(String),
    /// This tensor or buffer.
    Handle(Handle),
}

/// An expected value on one device.
#[allow(missing_docs)]
pub struct Golden<'a> {
    pub key: GoldenKey,
    pub device: u32,
    pub array: Array<'a>,
}

/// All that goes into a file.
pub struct Contents<'a> {
    /// At least one.
    pub programs: Programs<'a>,
    /// Any file whose system descriptor is wanted.
    pub system: &'a Binary,
    /// Expected values, which all programs share.
    pub goldens: &'a [Golden<'a>],
}

type List<T> = Option<WIPOffset<Vector<'static, ForwardsUOffset<T>>>>;
type DebugInfo = Option<WIPOffset<common::DebugInfo<'static>>>;

/// Writes a file, and converts it to `revision`.
pub fn assemble(contents: &Contents<'_>, revision: Revision) -> Result<Conversion> {
    let (kind, scripts): (_, Vec<_>) = match &contents.programs {
        Programs::Ttnn(programs) => {
            (Kind::Ttnn, programs.iter().map(|program| &program.script).collect())
        }
        Programs::Metal(programs) => {
            (Kind::Ttm, programs.iter().map(|program| &program.script).collect())
        }
    };
    if scripts.is_empty() {
        return Err(error!(Value, "expected at least one program"));
    }
    let (newest, system) = (Revision::newest(), system_for(contents.system, revision)?);
    let (descriptor, mut writer) = (descriptor_of(&system.binary)?, Writer::new(newest, true));
    let mut encoder = Encoder::new(&mut writer);
    let debug_info = debug_info(encoder.writer, contents.goldens, &scripts)?;
    let programs: Result<Vec<_>> = match &contents.programs {
        Programs::Ttnn(programs) => {
            programs.iter().map(|program| ttnn_program(&mut encoder, program, debug_info)).collect()
        }
        Programs::Metal(programs) => programs
            .iter()
            .map(|program| metal_program(&mut encoder, program, debug_info))
            .collect(),
    };
    let (programs, root) = (programs?, newest.table(kind.root())?);

    // Another revision's descriptor is added after the conversion, so that none of it is lost.
    let own_descriptor = newest.table(descriptor.def().name)?;
    let is_own = descriptor.def().same_layout(own_descriptor);
    let system_desc =
        is_own.then(|| encoder.copy(own_descriptor, &descriptor, u64::MAX)).transpose()?;
    let (patch, commit) = producer(revision);
    let mlir = json!({"name": if kind == Kind::Ttnn { "ttnn" } else { "ttmetal" }, "source": ""});
    let mut header = json!({"version": [0, 0, patch], "ttmlir_git_hash": commit, "mlir": mlir});
    if kind == Kind::Ttm {
        header["dylibs"] = json!([]);
    }
    encoder.fill(root, &&header)?;
    for field in root.fields() {
        let position = match field.name {
            "programs" => Some(writer.offset_vector(&programs, field)?),
            "system_desc" => system_desc,
            _ => None,
        };
        position.into_iter().for_each(|position| writer.put_offset(field, position));
    }
    let position = writer.end_table(root, 0)?;
    writer.finish(position, root);
    let mut conversion = convert(&Binary::written(writer.into_bytes(), newest)?, revision)?;
    if !is_own {
        conversion.binary = graft(&conversion.binary, "system_desc", &descriptor)?;
    }
    conversion.changes.extend(system.changes);
    Ok(conversion)
}

fn descriptor_of(binary: &Binary) -> Result<Table<'_>> {
    let found = binary.root()?.child(&["system_desc"])?;
    found.ok_or_else(|| error!(Value, "this file has no system descriptor").in_file(binary.path()))
}

/// A file whose descriptor has the layout of `revision`.
fn system_for(system: &Binary, revision: Revision) -> Result<Conversion> {
    let def = descriptor_of(system)?.def();
    if def.same_layout(revision.table(def.name)?) {
        return Ok(Conversion { binary: system.clone(), changes: Vec::new() });
    }
    convert(system, revision)
}

fn list<T: 'static>(writer: &mut Writer, positions: &[u32]) -> Result<List<T>> {
    let offsets: Vec<_> = positions.iter().map(|&position| WIPOffset::<T>::new(position)).collect();
    Ok(Some(writer.generated(4 * offsets.len())?.create_vector(&offsets)))
}

fn copy_all<'a>(
    encoder: &mut Encoder,
    script: &Script,
    views: impl Iterator<Item = Result<Table<'a>>>,
) -> Result<Vec<u32>> {
    views
        .map(|view| view.and_then(|view| encoder.copy(view.def(), &view, script.writer.token)))
        .collect()
}

fn references<T: 'static>(
    encoder: &mut Encoder,
    script: &Script,
    handles: &[Handle],
) -> Result<List<T>> {
    let positions =
        copy_all(encoder, script, handles.iter().map(|handle| script.reference_view(handle)))?;
    list(encoder.writer, &positions)
}

fn steps(encoder: &mut Encoder, script: &Script, positions: &[u32]) -> Result<Vec<u32>> {
    copy_all(encoder, script, positions.iter().map(|&position| script.view(position, script.step)))
}

fn text(writer: &mut Writer, text: &str) -> Result<Option<WIPOffset<&'static str>>> {
    Ok(Some(WIPOffset::new(writer.string(text, None)?)))
}

fn ttnn_program(
    encoder: &mut Encoder,
    program: &TtnnProgram,
    debug_info: DebugInfo,
) -> Result<u32> {
    let (script, mesh_shape) = (&program.script, common::Dim2d::new(1, 1));
    let operations = steps(encoder, script, &program.operations)?;
    let args = ttnn::ProgramArgs {
        name: text(encoder.writer, &script.name)?,
        inputs: references(encoder, script, &script.inputs)?,
        outputs: references(encoder, script, &script.outputs)?,
        operations: list(encoder.writer, &operations)?,
        dylibs: list(encoder.writer, &[])?,
        debug_info,
        private: script.is_private,
        mesh_shape: Some(&mesh_shape),
        semaphore_inputs: list(encoder.writer, &[])?,
    };
    Ok(ttnn::Program::create(encoder.writer.generated(0)?, &args).value())
}

/// What callers of a TTMetal program see of its inputs or outputs.
fn signature(
    writer: &mut Writer,
    program: &MetalProgram,
    buffers: &[Handle],
) -> Result<List<metal::TensorRef<'static>>> {
    let tensor = |buffer: &Handle| {
        let fbb = writer.generated(0)?;
        let memory_desc = Some(metal::MemoryDesc::create(
            fbb,
            &metal::MemoryDescArgs { data_type: buffer.form().dtype },
        ));
        let desc = metal::TensorDescArgs {
            shape: Some(fbb.create_vector(&buffer.form().checked_shape()?)),
            mesh_shape: Some(fbb.create_vector(&[1, 1])),
            layout: Some(metal::LayoutDesc::create(fbb, &metal::LayoutDescArgs { memory_desc })),
        };
        let desc = Some(metal::TensorDesc::create(fbb, &desc));
        Ok(metal::TensorRef::create(
            fbb,
            &metal::TensorRefArgs { size: program.size_of(buffer), desc },
        )
        .value())
    };
    let tensors: Vec<_> = buffers.iter().map(tensor).collect::<Result<_>>()?;
    list(writer, &tensors)
}

fn metal_program(
    encoder: &mut Encoder,
    program: &MetalProgram,
    debug_info: DebugInfo,
) -> Result<u32> {
    let (script, mesh_shape) = (&program.script, common::Dim2d::new(1, 1));
    let (inputs, outputs) = (
        references(encoder, script, &script.inputs)?,
        references(encoder, script, &script.outputs)?,
    );
    let mut queues = Vec::new();
    for (queue_id, (name, commands)) in (0..).zip(&program.queues) {
        let (mut commands, name) = (steps(encoder, script, commands)?, text(encoder.writer, name)?);
        if queue_id as usize == program.current {
            let (loc, debug_info) =
                (text(encoder.writer, "loc(unknown)")?, text(encoder.writer, "\"func.return\"()")?);
            let fbb = encoder.writer.generated(0)?;
            let body =
                metal::ReturnCommand::create(fbb, &metal::ReturnCommandArgs { results: outputs });
            let command = metal::CommandArgs {
                type_type: metal::CommandType::ReturnCommand,
                type_: Some(body.as_union_value()),
                loc,
                debug_info,
            };
            commands.push(metal::Command::create(fbb, &command).value());
        }
        let queue =
            metal::CommandQueueArgs { name, queue_id, commands: list(encoder.writer, &commands)? };
        queues.push(metal::CommandQueue::create(encoder.writer.generated(0)?, &queue).value());
    }
    let writer = &mut *encoder.writer;
    let device = metal::DeviceProgramArgs {
        inputs,
        outputs,
        command_queues: list(writer, &queues)?,
        mesh: None,
    };
    let device = metal::DeviceProgram::create(writer.generated(0)?, &device).value();
    let args = metal::ProgramArgs {
        name: text(writer, &script.name)?,
        inputs: signature(writer, program, &script.inputs)?,
        outputs: signature(writer, program, &script.outputs)?,
        device_programs: list(writer, &[device])?,
        debug_info,
        private: script.is_private,
        mesh_shape: Some(&mesh_shape),
    };
    Ok(metal::Program::create(writer.generated(0)?, &args).value())
}

impl Golden<'_> {
    fn location<'a>(&'a self, scripts: &[&'a Script]) -> Result<&'a str> {
        let handle = match &self.key {
            GoldenKey::Location(location) => return Ok(location),
            GoldenKey::Handle(handle) => handle,
        };
        let (id, expected, found) = (handle.id(), &handle.form().shape, shape_of(&self.array));
        if *expected != found {
            return Err(error!(
                Value,
                "expected the golden of %{id} to have the shape {expected:?}, found {found:?}"
            ));
        }
        let location = scripts
            .iter()
            .find_map(|script| script.location(handle))
            .filter(|location| !location.is_empty());
        location
            .ok_or_else(|| error!(Value, "%{id} has a golden, but none of these programs makes it"))
    }

    fn write(&self, writer: &mut Writer, name: &str) -> Result<u32> {
        let data =
            Some(writer.payload(&self.array.to_contiguous()?, "tt.target.GoldenTensor", "data")?);
        let (name, fbb, shape) = (text(writer, name)?, writer.generated(0)?, shape_of(&self.array));
        let stride: Vec<i64> =
            (0..shape.len()).map(|axis| shape[axis + 1..].iter().product()).collect();
        let (shape, stride) = (Some(fbb.create_vector(&shape)), Some(fbb.create_vector(&stride)));
        let tensor = common::GoldenTensorArgs {
            name,
            shape,
            stride,
            dtype: data_type(self.array.element().name())?,
            data,
        };
        let value = Some(common::GoldenTensor::create(fbb, &tensor));
        Ok(common::GoldenDeviceTensor::create(
            fbb,
            &common::GoldenDeviceTensorArgs { device: self.device, value },
        )
        .value())
    }
}

fn debug_info(
    writer: &mut Writer,
    goldens: &[Golden<'_>],
    scripts: &[&Script],
) -> Result<DebugInfo> {
    let mut by_location = BTreeMap::<_, BTreeMap<_, _>>::new();
    for golden in goldens {
        let (location, device) = (golden.location(scripts)?, golden.device);
        if by_location
            .entry(location)
            .or_default()
            .insert(device, golden.write(writer, location)?)
            .is_some()
        {
            return Err(error!(Value, "{location} has two goldens for device {device}"));
        }
    }
    let mut entries = Vec::new();
    for (location, devices) in by_location {
        let entry = common::GoldenKVArgs {
            key: text(writer, location)?,
            value: list(writer, &devices.into_values().collect::<Vec<_>>())?,
        };
        entries.push(common::GoldenKV::create(writer.generated(0)?, &entry).value());
    }
    let (golden_map, mlir_stages, fbb) =
        (list(writer, &entries)?, list(writer, &[])?, writer.generated(0)?);
    let golden_info = Some(common::GoldenInfo::create(fbb, &common::GoldenInfoArgs { golden_map }));
    Ok(Some(common::DebugInfo::create(
        fbb,
        &common::DebugInfoArgs { cpp: None, mlir_stages, golden_info },
    )))
}
