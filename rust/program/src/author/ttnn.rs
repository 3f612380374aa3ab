//! A TTNN program: its tensors, its device, and operations given as tables.

use flatbuffers::WIPOffset;
use ttflat_flat::schema::{TableDef, Type};
use ttflat_flat::write::Input;
use ttflat_generated::{common, ttnn};
use ttflat_support::{Result, error};
use ttflat_tensor::{CoreRange, MemoryConfig, MemoryLayout};

use super::script::{Script, Tables};
use super::{Fbb, Form, Handle, member};
use crate::check::shapes;

const TABLES: Tables =
    Tables { step: "tt.target.ttnn.Operation", reference: "tt.target.ttnn.TensorRef" };

/// Operations whose one result is just like their first tensor.
const KEEP_THEIR_FORM: [&str; 13] = [
    "BatchNormInferenceOp",
    "CumProdOp",
    "CumSumOp",
    "DropoutOp",
    "EltwiseBinaryCompositeScalarOp",
    "EltwiseUnaryCompositeOp",
    "EltwiseUnaryOp",
    "GroupNormOp",
    "LayerNormOp",
    "RMSNormOp",
    "RotaryEmbeddingLlamaOp",
    "ScatterOp",
    "SoftmaxOp",
];

pub(super) type Reference = Option<WIPOffset<ttnn::TensorRef<'static>>>;
pub(super) type Config = Option<WIPOffset<ttnn::MemoryConfig<'static>>>;
pub(super) type Device = Option<WIPOffset<common::DeviceRef<'static>>>;

/// A TTNN program that is being written. A call that fails adds nothing to it.
pub struct TtnnProgram {
    pub(super) script: Script,
    pub(super) operations: Vec<u32>,
    device: Device,
}

/// Writes the table `$table` from its fields, and adds it as the operation `$name`.
macro_rules! operation {
    ($program:ident, $name:expr, $table:ident, $args:ident { $($fields:tt)* }) => {{
        let args = ttnn::$args { $($fields)* };
        let body = ttnn::$table::create($program.script.fbb()?, &args);
        $program.push(ttnn::OpType::$table, body, Some($name))?;
    }};
}
pub(super) use operation;

impl TtnnProgram {
    /// An empty program. The runtime does not offer a private one to its callers.
    pub fn new(name: &str, is_private: bool) -> Result<Self> {
        Ok(Self {
            script: Script::new(name, is_private, &TABLES)?,
            operations: Vec::new(),
            device: None,
        })
    }

    /// How many operations it has.
    pub fn operation_count(&self) -> usize {
        self.script.step_count()
    }

    /// A tensor that is yet to be the result of [`Self::op`].
    pub fn tensor(&mut self, form: Form) -> Result<Handle> {
        Ok(self.result(form)?.0)
    }

    /// Adds an input.
    pub fn input(&mut self, form: Form) -> Result<Handle> {
        let handle = self.tensor(form)?;
        Ok(self.script.add_input(handle))
    }

    /// Adds an output.
    pub fn output(&mut self, tensor: &Handle) -> Result<()> {
        self.script.add_output(tensor)
    }

    /// A new tensor, its reference and its memory config.
    pub(super) fn result(&mut self, form: Form) -> Result<(Handle, Reference, Config)> {
        let (shape, global_id) = (form.checked_shape()?, self.script.next_id());
        let memory_config = self.config(&form)?;
        let fbb = self.script.fbb()?;
        let storage_type = if memory_config.is_some() {
            ttnn::StorageType::Device
        } else {
            ttnn::StorageType::Host
        };
        let tile_shape = form.tile_shape();
        let memory = ttnn::MemoryDescArgs {
            storage_type,
            tile_shape: Some(&tile_shape),
            data_type: form.dtype,
            memory_config,
        };
        let memory_desc = Some(ttnn::MemoryDesc::create(fbb, &memory));
        let layout = ttnn::LayoutDesc::create(
            fbb,
            &ttnn::LayoutDescArgs { oob_val: common::OOBVal::Undef, memory_desc },
        );
        let shape = Some(fbb.create_vector(&shape));
        let desc = ttnn::TensorDescArgs {
            shape,
            mesh_shape: Some(fbb.create_vector(&[1, 1])),
            layout: Some(layout),
            shard_status: ttnn::ShardStatus::Unsharded,
            local_shape: shape,
        };
        let desc = Some(ttnn::TensorDesc::create(fbb, &desc));
        let reference = ttnn::TensorRef::create(fbb, &ttnn::TensorRefArgs { global_id, desc });
        Ok((self.script.declare(reference.value(), form), Some(reference), memory_config))
    }

    fn config(&mut self, form: &Form) -> Result<Config> {
        let Some(config) = form.checked_config()? else { return Ok(None) };
        let ranges = config
            .shard_spec
            .iter()
            .map(|spec| &spec.grid)
            .chain(config.nd_shard_spec.iter().map(|spec| &spec.grid));
        let size = ranges.map(Vec::len).sum::<usize>() * size_of::<ttnn::CoreRange>();
        memory_config(self.script.writer.generated(size)?, config).map(Some)
    }

    /// The device, if `form` is on it. Its `GetDeviceOp` is added when it is first needed.
    pub(super) fn device_for(&mut self, form: &Form) -> Result<Device> {
        if form.config().is_none() {
            return Ok(None);
        }
        if self.device.is_none() {
            let fbb = self.script.fbb()?;
            let (mesh, offset) = (common::Dim2d::new(1, 1), common::Dim2d::new(0, 0));
            let chip_ids = Some(fbb.create_vector(&[0_u32]));
            let out = Some(common::DeviceRef::create(fbb, &common::DeviceRefArgs { global_id: 0 }));
            operation!(
                self,
                "ttnn.get_device",
                GetDeviceOp,
                GetDeviceOpArgs { mesh: Some(&mesh), offset: Some(&offset), chip_ids, out }
            );
            self.device = out;
        }
        Ok(self.device)
    }

    /// The reference of a tensor that an operation of the device can read.
    pub(super) fn on_device(&self, tensor: &Handle) -> Result<Reference> {
        let reference = self.script.live(tensor)?;
        match tensor.form().config() {
            Some(_) => Ok(reference),
            None => Err(error!(Value, "%{} is on the host; use to_device first", tensor.id())),
        }
    }

    pub(super) fn push<T>(
        &mut self,
        type_type: ttnn::OpType,
        body: WIPOffset<T>,
        name: Option<&str>,
    ) -> Result<Vec<Handle>> {
        let body = body.as_union_value();
        let accepted = self.script.accept(type_type.0, body, name)?;
        let args = ttnn::OperationArgs {
            type_type,
            type_: Some(body),
            debug_info: accepted.text,
            loc_info: accepted.location,
        };
        self.operations.push(ttnn::Operation::create(self.script.fbb()?, &args).value());
        Ok(accepted.results)
    }

    /// Adds any operation, by the qualified name of its table and a map of its fields. Returns its
    /// results. Tensors are given as [`Handle::offset`], and results come from [`Self::tensor`].
    ///
    /// `out` may be left out where it is just like the first tensor. A device and a memory config
    /// that are left out are those of `out`.
    pub fn op(&mut self, table: &str, fields: &impl Input) -> Result<Vec<Handle>> {
        self.any_operation(table, fields)
            .map_err(|error| error.in_field(ttflat_flat::schema::short_name(table).to_owned()))
    }

    fn any_operation(&mut self, table: &str, fields: &impl Input) -> Result<Vec<Handle>> {
        let (tag, def, given) = self.script.start_body(table, fields)?;
        let out = match def
            .field("out")
            .filter(|field| matches!(field.ty, Type::Table(def) if def.name == TABLES.reference))
        {
            Some(field) if given[field.index] => self.script.given_handle(field),
            Some(field) => {
                let out = self.like_first_tensor(def)?;
                self.script.writer.put_offset(field, out.offset().position);
                Some(out)
            }
            None => None,
        };
        for field in def.fields().iter().filter(|field| !given[field.index]) {
            let position = match (field.name, &out) {
                ("device", Some(out)) => self.device_for(out.form())?.map(|offset| offset.value()),
                ("memcfg" | "memory_config", Some(out)) => {
                    self.config(out.form())?.map(|offset| offset.value())
                }
                _ => None,
            };
            position
                .into_iter()
                .for_each(|position| self.script.writer.put_offset(field, position));
        }
        let body = self.script.writer.end_table(def, 0)?;
        if let Some((_, problem)) = shapes::check(&self.script.view(body, def)?)? {
            return Err(error!(Value, "{problem}"));
        }
        self.push(ttnn::OpType(tag), WIPOffset::<()>::new(body), None)
    }

    fn like_first_tensor(&mut self, def: &TableDef) -> Result<Handle> {
        let first = def.fields().iter().find_map(|field| self.script.given_handle(field));
        let first = first.filter(|_| KEEP_THEIR_FORM.contains(&def.short_name()));
        let first = first.ok_or_else(|| {
            error!(Type, "its result cannot be inferred; give out=program.tensor(shape, dtype)")
        })?;
        self.tensor(first.form().clone())
    }
}

fn core_ranges(
    fbb: &mut Fbb,
    grid: &[CoreRange],
) -> Option<WIPOffset<ttnn::CoreRangeSet<'static>>> {
    let core = |x, y| ttnn::CoreCoord::new(x as u64, y as u64);
    let ranges: Vec<_> = grid
        .iter()
        .map(|&[x0, y0, x1, y1]| ttnn::CoreRange::new(&core(x0, y0), &core(x1, y1)))
        .collect();
    let core_ranges = Some(fbb.create_vector(&ranges));
    Some(ttnn::CoreRangeSet::create(fbb, &ttnn::CoreRangeSetArgs { core_ranges }))
}

fn memory_config(
    fbb: &mut Fbb,
    config: &MemoryConfig,
) -> Result<WIPOffset<ttnn::MemoryConfig<'static>>> {
    let lacks = |name: &str| error!(Value, "programs have no {name}");
    let lengths = |shape: &[usize]| {
        shape
            .iter()
            .map(|&length| i32::try_from(length).map_err(|_| lacks("shard so large")))
            .collect::<Result<Vec<_>>>()
    };
    let orientation = |name: &str| member!(ttnn::ShardOrientation, name).ok_or_else(|| lacks(name));
    let mut args = ttnn::MemoryConfigArgs::default();
    let mut layout = config.memory_layout;
    if let Some(spec) = &config.shard_spec {
        let (core_range_set, shape) =
            (core_ranges(fbb, &spec.grid), Some(fbb.create_vector(&lengths(&spec.shape)?)));
        let spec = ttnn::ShardSpecArgs {
            core_range_set,
            shape,
            orientation: orientation(spec.orientation.name())?,
        };
        args.shard_spec = Some(ttnn::ShardSpec::create(fbb, &spec));
    } else if let Some(spec) = &config.nd_shard_spec {
        let strategy = spec.strategy.name();
        let spec = ttnn::NDShardSpecArgs {
            core_range_set: core_ranges(fbb, &spec.grid),
            shape: Some(fbb.create_vector(&lengths(&spec.shape)?)),
            orientation: orientation(spec.orientation.name())?,
            distribution_strategy: member!(ttnn::ShardDistributionStrategy, strategy)
                .ok_or_else(|| lacks(strategy))?,
        };
        (args.nd_shard_spec, layout) =
            (Some(ttnn::NDShardSpec::create(fbb, &spec)), MemoryLayout::NdSharded);
    }
    let (layout, buffer) = (layout.name(), config.buffer_type.name());
    args.tensor_memory_layout =
        member!(ttnn::TensorMemoryLayout, layout).ok_or_else(|| lacks(layout))?;
    args.buffer_type = member!(common::BufferType, buffer).ok_or_else(|| lacks(buffer))?;
    Ok(ttnn::MemoryConfig::create(fbb, &args))
}
