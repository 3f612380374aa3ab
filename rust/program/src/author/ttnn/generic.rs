//! Adds any operation, given the name of its table and a map of its fields.

use flatbuffers::WIPOffset;
use ttflat_flat::read::Table;
use ttflat_flat::schema::{Field, Type, short_name};
use ttflat_flat::write::{Fields, Input};
use ttflat_generated::{common, ttnn};
use ttflat_support::{Result, error};
use ttflat_tensor::model::Memory;

use super::program::{ResultOptions, TtnnProgram};
use super::reduction::DEFAULT_EPSILON;
use crate::author::state::{Handle, OpenBody, TensorUse, ids_and_roles};
use crate::model::ops::OpSpec;
use crate::model::{Role, attribute_of_value, read_memory_config, schema_name};
use crate::rules::{self, AttributeSource, Call, Checked};

impl TtnnProgram {
    /// Adds an operation of any kind, and returns its results. `table` is the qualified name of its
    /// table type, and `fields` is a map of its field values. Pass each tensor as its
    /// [`Handle::offset`]. Declare result tensors beforehand with [`Self::tensor`].
    ///
    /// `out` may be left out if the result always has the descriptor of the first operand, as a
    /// softmax's does. A device, memory config, type or layout that is left out is taken from
    /// `out`. No conversion is added around the operation.
    pub fn op(&mut self, table: &str, fields: &impl Input) -> Result<Vec<Handle>> {
        self.op_with(ResultOptions::default(), table, fields)
    }

    /// Like [`Self::op`], with the name in `options`, and with their memory if `out` is left out.
    /// The type is that in the field `dtype` or `output_dtype`.
    pub fn op_with(
        &mut self,
        options: ResultOptions,
        table: &str,
        fields: &impl Input,
    ) -> Result<Vec<Handle>> {
        self.wanting(options, |this| this.any_operation(table, fields))
            .map_err(|error| error.in_field(short_name(table).to_owned()))
    }

    fn any_operation(&mut self, table: &str, fields: &impl Input) -> Result<Vec<Handle>> {
        let mut body = self.state.open_body(table, fields)?;
        let def = body.fields.def();
        let spec = OpSpec::of_table(def);
        if let Some(out) = self.out_of(&mut body, spec)? {
            for field in def.fields().iter().filter(|field| !body.given[field.index]) {
                self.fill_default(&mut body.fields, field, spec, &out)?;
            }
        }
        let position = self.state.writer.table(&mut body.fields)?;
        let mut uses = self.state.uses_in(position, def)?;
        let table = self.state.view(position, def)?;
        let spec = OpSpec::of_schema_name(schema_name(&table)?);
        spec.apply_effects(&mut uses, &|name| attribute_of_value(table.field(name).ok()?).ok()?);
        let roles = ids_and_roles(&uses);
        let checked = self.apply_rules(table, spec, &roles)?;
        self.state.record_violation(checked);

        self.memory_log.has_calls |= spec.is_plain_call;
        let mut results = Vec::new();
        for used in uses.iter().filter(|used| used.is_result) {
            let tensor = self.state.handle(used.tensor.id);
            if !used.view_of.is_some_and(|base| self.memory_log.share(tensor.id, base)) {
                let size = self.intern(&tensor.desc)?.size;
                self.record_allocation(&tensor, size, false);
            }
            results.push(tensor);
        }
        // Fail before `push` marks any existing tensor as freed or defined, because a rollback does
        // not undo that.
        self.state.fail_if_violated()?;
        self.is_main_next = true;
        self.push(ttnn::OpType(body.tag), WIPOffset::<()>::new(position), None, &roles)?;
        for used in &uses {
            self.record_release(used.tensor.id, used.role, used.frees_buffer);
        }
        Ok(results)
    }

    fn holds_tensor(&self, field: &Field) -> bool {
        matches!(field.ty, Type::Table(def) if def.name == self.state.reference_def.name)
    }

    /// The tensor that the caller gave for `field`, if the field holds one tensor.
    fn given_tensor(&self, body: &OpenBody, field: &Field) -> Option<Handle> {
        self.state.handle_at(body.fields.get(field)? as u32).filter(|_| self.holds_tensor(field))
    }

    /// The memory that the caller gave in the operation's memory config.
    fn given_memory(&self, body: &OpenBody) -> Result<Option<Memory>> {
        let def = body.fields.def();
        let Some(field) = def.field("memcfg").or(def.field("memory_config")) else {
            return Ok(None);
        };
        let (Some(position), Type::Table(config)) = (body.fields.get(field), field.ty) else {
            return Ok(None);
        };
        Ok(read_memory_config(&self.state.view(position as u32, config)?)?.map(Memory::Device))
    }

    /// The tensor in the `out` field of `body`. If the caller left `out` unset, a new tensor with
    /// the first operand's descriptor is declared, provided that `spec` allows this.
    fn out_of(&mut self, body: &mut OpenBody, spec: &OpSpec) -> Result<Option<Handle>> {
        let def = body.fields.def();
        let memory = self.wanted.as_ref().and_then(|wanted| wanted.memory.clone());
        let field = def.field("out").filter(|field| self.holds_tensor(field));
        let Some(field) = field.filter(|field| !body.given[field.index]) else {
            if memory.is_some() {
                let remedy = "declare the results with program.tensor(shape, dtype, memory=...)";
                return Err(error!(Type, "memory describes an `out` that is left out; {remedy}"));
            }
            return Ok(field.and_then(|field| self.given_tensor(body, field)));
        };
        let first = def.fields().iter().find_map(|field| self.given_tensor(body, field));
        let Some(first) = first.filter(|_| spec.result_is_like_input) else {
            let remedy = "give out=program.tensor(shape, dtype)";
            return Err(error!(Type, "its result cannot be inferred; {remedy}"));
        };
        let dtype = def
            .field("dtype")
            .or(def.field("output_dtype"))
            .and_then(|field| body.fields.get(field));
        let dtype = dtype.map_or(first.desc.dtype, |bits| common::DataType(bits as _).into());
        let mut desc = first.desc.with_dtype(dtype);
        let configured = self.given_memory(body)?;
        if memory.as_ref().zip(configured.as_ref()).is_some_and(|(own, other)| own != other) {
            return Err(error!(Value, "memory and the memory config differ; give one of them"));
        }
        desc.memory = memory.or(configured).unwrap_or(desc.memory);
        let out = self.tensor(&desc)?;
        body.fields.put_offset(field, out.offset().position);
        Ok(Some(out))
    }

    /// Fills in a `field` that the caller left out, if it is the device, the memory config, or one
    /// of `spec.filled_fields`. Most values are taken from the result, `out`.
    fn fill_default(
        &mut self,
        body: &mut Fields,
        field: &Field,
        spec: &OpSpec,
        out: &Handle,
    ) -> Result<()> {
        match field.name {
            "device" => {
                if let Some(device) = self.device_for(&out.desc)? {
                    body.put_offset(field, device.value());
                }
            }
            "memcfg" | "memory_config" => {
                let written = self.intern(&out.desc)?;
                if let Some(config) = written.config {
                    body.put_offset(field, config.value());
                }
            }
            name if !spec.filled_fields.contains(&name) => {}
            "dtype" => {
                let dtype = common::DataType::try_from(out.desc.dtype)?;
                body.put_scalar(field, dtype.0.into());
            }
            "layout" => {
                let layout = common::TensorLayout::from(out.desc.layout);
                body.put_scalar(field, layout.0.into());
            }
            "epsilon" => {
                body.put_scalar(field, DEFAULT_EPSILON.to_bits().into());
            }
            "numeric_stable" => body.put_scalar(field, 1),
            _ => {}
        }
        Ok(())
    }

    /// Checks an operation against the rules.
    fn apply_rules(&self, table: Table<'_>, spec: &OpSpec, uses: &[TensorUse]) -> Result<Checked> {
        let with_role = |wanted: Role| {
            uses.iter().filter(move |used| used.1 == wanted).map(|used| self.state.desc(used.0))
        };
        let call = Call {
            operands: with_role(Role::Reads).collect(),
            result: with_role(Role::Defines).next(),
            attributes: AttributeSource::Table(table),
        };
        let checked =
            rules::shapes_agree(spec, &call).and_then(|()| rules::runtime::can_run(spec, &call));
        Ok(checked.and(rules::body_violation(&table)?.map_or(Ok(()), Err)))
    }
}
