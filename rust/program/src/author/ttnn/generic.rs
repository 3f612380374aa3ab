//! Any operation, from the name of its table and a map of its fields.

use flatbuffers::WIPOffset;
use ttflat_flat::schema::{Field, TableDef, Type, short_name};
use ttflat_flat::write::{Fields, Input};
use ttflat_generated::{common, ttnn};
use ttflat_support::{Result, error};

use super::program::TtnnProgram;
use super::reduction::DEFAULT_EPSILON;
use crate::author::handle::Handle;
use crate::author::state::{OpenBody, Use};
use crate::model::Role;
use crate::rules::{self, Call, Checked, Settings};

/// Operations whose one result is just like their first tensor.
const RESULT_IS_LIKE_INPUT: [&str; 13] = [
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

/// Operations whose `dtype` and `layout` describe their result, whatever its descriptor says.
const FIELDS_DESCRIBE_RESULT: [&str; 6] =
    ["ArangeOp", "EmptyOp", "NamedFullOp", "RandOp", "ToLayoutOp", "TypecastOp"];

impl TtnnProgram {
    /// Adds any operation, by the qualified name of its table and a map of its fields. Returns its
    /// results. Tensors are given as [`Handle::offset`], and results come from [`Self::tensor`].
    ///
    /// `out` may be left out where it is just like the first tensor. A device, memory config, type
    /// or layout that is left out is that of `out`. No conversion is added around the operation.
    pub fn op(&mut self, table: &str, fields: &impl Input) -> Result<Vec<Handle>> {
        self.call(|this| this.any_operation(table, fields))
            .map_err(|error| error.in_field(short_name(table).to_owned()))
    }

    fn any_operation(&mut self, table: &str, fields: &impl Input) -> Result<Vec<Handle>> {
        let mut body = self.state.open_body(table, fields)?;
        let def = body.fields.def();
        if let Some(out) = self.out_of(&mut body)? {
            for field in def.fields().iter().filter(|field| !body.given[field.index]) {
                self.fill_default(&mut body.fields, field, &out)?;
            }
        }
        let position = self.state.writer.table(&mut body.fields)?;
        let uses = self.state.uses_in(position, def)?;
        let checked = self.apply_rules(position, def, &uses)?;
        self.state.advise(checked);

        let mut results = Vec::new();
        for &(id, role) in &uses {
            let tensor = self.state.handle(id);
            let footprint =
                self.descriptors.intern(&mut self.state.writer, &tensor.desc)?.footprint;
            if role == Role::Frees {
                self.memory_use.free(footprint);
            } else if role == Role::Defines {
                self.state.advise(self.memory_use.allocate(footprint));
                results.push(tensor);
            }
        }
        // A refusal comes before any earlier tensor changes its state.
        self.state.enforce()?;
        self.push(ttnn::OpType(body.tag), WIPOffset::<()>::new(position), None, &uses)?;
        Ok(results)
    }

    fn holds_tensor(&self, field: &Field) -> bool {
        matches!(field.ty, Type::Table(def) if def.name == self.state.reference_def.name)
    }

    /// The tensor that a field of `body` was given.
    fn given_tensor(&self, body: &OpenBody, field: &Field) -> Option<Handle> {
        self.state.handle_at(body.fields.get(field)? as u32).filter(|_| self.holds_tensor(field))
    }

    /// The `out` of `body`, which is inferred if it was left out.
    fn out_of(&mut self, body: &mut OpenBody) -> Result<Option<Handle>> {
        let def = body.fields.def();
        let Some(field) = def.field("out").filter(|field| self.holds_tensor(field)) else {
            return Ok(None);
        };
        if body.given[field.index] {
            return Ok(self.given_tensor(body, field));
        }
        let first = def.fields().iter().find_map(|field| self.given_tensor(body, field));
        let Some(first) = first.filter(|_| RESULT_IS_LIKE_INPUT.contains(&def.short_name())) else {
            let remedy = "give out=program.tensor(shape, dtype)";
            return Err(error!(Type, "its result cannot be inferred; {remedy}"));
        };
        let out = self.tensor(&first.desc)?;
        body.fields.put_offset(field, out.offset().position);
        Ok(Some(out))
    }

    /// Gives `body` a value for `field`, if one follows from `out`.
    fn fill_default(&mut self, body: &mut Fields, field: &Field, out: &Handle) -> Result<()> {
        let def = body.def();
        let describes_result = FIELDS_DESCRIBE_RESULT.contains(&def.short_name());
        match field.name {
            "device" => {
                if let Some(device) = self.device_for(&out.desc)? {
                    body.put_offset(field, device.value());
                }
            }
            "memcfg" | "memory_config" => {
                let written = self.descriptors.intern(&mut self.state.writer, &out.desc)?;
                if let Some(config) = written.config {
                    body.put_offset(field, config.value());
                }
            }
            "dtype" if describes_result && def.short_name() != "ToLayoutOp" => {
                let dtype = common::DataType::try_from(out.desc.dtype)?;
                body.put_scalar(field, dtype.0.into());
            }
            "layout" if describes_result => {
                let layout = common::TensorLayout::from(out.desc.layout);
                body.put_scalar(field, layout.0.into());
            }
            "epsilon" if matches!(def.short_name(), "LayerNormOp" | "RMSNormOp") => {
                body.put_scalar(field, DEFAULT_EPSILON.to_bits().into());
            }
            "numeric_stable" if def.short_name() == "SoftmaxOp" => body.put_scalar(field, 1),
            _ => {}
        }
        Ok(())
    }

    /// What the rules say about the operation whose table is at `position`.
    fn apply_rules(&self, position: u32, def: &'static TableDef, uses: &[Use]) -> Result<Checked> {
        let table = self.state.view(position, def)?;
        let with_role = |wanted: Role| {
            uses.iter().filter(move |used| used.1 == wanted).map(|used| self.state.desc(used.0))
        };
        let call = Call {
            operands: with_role(Role::Reads).collect(),
            result: with_role(Role::Defines).next(),
            settings: Settings::Table(table),
        };
        let mut checked = Ok(());
        if let Some(rule) = rules::rule(&rules::mlir_name(&table)?) {
            checked = rules::shapes_agree(rule, &call)
                .and_then(|()| rules::runtime::can_run(rule, &call));
        }
        Ok(checked.and(rules::body_violation(&table)?.map_or(Ok(()), Err)))
    }
}
