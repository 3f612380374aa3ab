//! Adds any operation, given the name of its table and a map of its fields.

use flatbuffers::WIPOffset;
use ttflat_flat::schema::{Field, TableDef, Type, short_name};
use ttflat_flat::write::{Fields, Input};
use ttflat_generated::{common, ttnn};
use ttflat_support::{Result, error};

use super::program::TtnnProgram;
use super::reduction::DEFAULT_EPSILON;
use crate::author::state::{Handle, OpenBody, TensorUse};
use crate::model::memory::Allocation;
use crate::model::ops::OpSpec;
use crate::model::{Role, schema_name};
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
        self.call(|this| this.any_operation(table, fields))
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
        let uses = self.state.uses_in(position, def)?;
        let checked = self.apply_rules(position, def, &uses)?;
        self.state.record_violation(checked);

        let mut results = Vec::new();
        for &(id, role) in &uses {
            let tensor = self.state.handle(id);
            if role == Role::Frees {
                self.record_free(&tensor)?;
            } else if role == Role::Defines {
                let size = self.intern(&tensor.desc)?.size;
                let operand = uses.iter().find(|used| used.1 != Role::Defines);
                let operand = operand.map(|used| self.state.desc(used.0));
                let allocation = Allocation::of_result(spec, operand, &tensor.desc);
                self.record_allocation(&tensor, size, allocation);
                results.push(tensor);
            }
        }
        // Fail before `push` marks any existing tensor as freed or defined, because a rollback does
        // not undo that.
        self.state.fail_if_violated()?;
        self.push(ttnn::OpType(body.tag), WIPOffset::<()>::new(position), None, &uses)?;
        Ok(results)
    }

    fn holds_tensor(&self, field: &Field) -> bool {
        matches!(field.ty, Type::Table(def) if def.name == self.state.reference_def.name)
    }

    /// The tensor that the caller gave for `field`, if the field holds one tensor.
    fn given_tensor(&self, body: &OpenBody, field: &Field) -> Option<Handle> {
        self.state.handle_at(body.fields.get(field)? as u32).filter(|_| self.holds_tensor(field))
    }

    /// The tensor in the `out` field of `body`. If the caller left `out` unset, a new tensor with
    /// the first operand's descriptor is declared, provided that `spec` allows this.
    fn out_of(&mut self, body: &mut OpenBody, spec: &OpSpec) -> Result<Option<Handle>> {
        let def = body.fields.def();
        let Some(field) = def.field("out").filter(|field| self.holds_tensor(field)) else {
            return Ok(None);
        };
        if body.given[field.index] {
            return Ok(self.given_tensor(body, field));
        }
        let first = def.fields().iter().find_map(|field| self.given_tensor(body, field));
        let Some(first) = first.filter(|_| spec.result_is_like_input) else {
            let remedy = "give out=program.tensor(shape, dtype)";
            return Err(error!(Type, "its result cannot be inferred; {remedy}"));
        };
        let out = self.tensor(&first.desc)?;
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

    /// Checks the operation whose table is at `position` against the rules.
    fn apply_rules(
        &self,
        position: u32,
        def: &'static TableDef,
        uses: &[TensorUse],
    ) -> Result<Checked> {
        let table = self.state.view(position, def)?;
        let with_role = |wanted: Role| {
            uses.iter().filter(move |used| used.1 == wanted).map(|used| self.state.desc(used.0))
        };
        let call = Call {
            operands: with_role(Role::Reads).collect(),
            result: with_role(Role::Defines).next(),
            attributes: AttributeSource::Table(table),
        };
        let spec = OpSpec::of_schema_name(schema_name(&table)?);
        let checked =
            rules::shapes_agree(spec, &call).and_then(|()| rules::runtime::can_run(spec, &call));
        Ok(checked.and(rules::body_violation(&table)?.map_or(Ok(()), Err)))
    }
}
