//! Reads the dataflow of a program from its tables.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;
use ttflat_flat::schema::{Field, TableDef};
use ttflat_support::{Error, Result, cancel};
use ttflat_tensor::model::TensorDesc;

use super::dataflow::{Body, Dataflow, Operation, Tensor, Use};
use super::descriptor::read_descriptor;
use super::id_map::IdMap;
use super::operands::{Operand, Operands, Role, add_operands, is_callee_field, operand_fields};
use super::program::{Program, Step};
use crate::by_type::ByType;

/// The fields of an operation's table that take part in the dataflow.
struct BodyFields {
    operands: Vec<(&'static Field, Role)>,
    callees: Vec<&'static Field>,
}

impl BodyFields {
    fn of(def: &'static TableDef) -> Self {
        let callees = def.fields().iter().filter(|field| is_callee_field(field.name));
        Self { operands: operand_fields(def).collect(), callees: callees.collect() }
    }
}

/// Reads the programs of one file.
#[derive(Default)]
pub(super) struct TableReader<'a> {
    /// The descriptors read so far, by position. Many tensors share one.
    descriptors: HashMap<usize, Arc<TensorDesc>>,
    /// The distinct ones among them, so that equal descriptors are one in memory.
    distinct: HashSet<Arc<TensorDesc>>,
    /// The latest reference to each tensor of the current program.
    tensors: IdMap<Arc<Tensor<'a>>>,
    bodies: ByType<BodyFields>,
    /// Why the first descriptor that could not be read could not.
    pub damage: Option<Error>,
}

impl<'a> TableReader<'a> {
    pub fn read(&mut self, program: &Program<'a>) -> Result<Dataflow<'a>> {
        self.tensors = IdMap::default();
        let inputs = self.boundary(program, "inputs")?;
        let steps = program.steps()?;
        let mut operations = Vec::with_capacity(steps.len());
        for step in steps {
            cancel::tick()?;
            operations.push(self.operation(step).unwrap_or_else(|error| Operation {
                step,
                name: step.name().ok().flatten(),
                body: Body::Damaged(error),
                uses: SmallVec::new(),
                callees: Vec::new(),
            }));
        }
        let outputs = self.boundary(program, "outputs")?;
        Ok(Dataflow { program: *program, inputs, outputs, operations })
    }

    /// The `inputs` or `outputs` of a program, which an outline has too.
    pub fn boundary(&mut self, program: &Program<'a>, side: &'static str) -> Result<Vec<Use<'a>>> {
        Ok(program.boundary(side)?.iter().map(|operand| self.use_of(operand)).collect())
    }

    fn operation(&mut self, step: Step<'a>) -> Result<Operation<'a>> {
        let mut operation = Operation {
            step,
            name: step.name()?,
            body: Body::Missing,
            uses: SmallVec::new(),
            callees: Vec::new(),
        };
        let Some(body) = step.body()? else { return Ok(operation) };
        operation.body = Body::Table(body);
        let fields = self.bodies.get(body.def(), BodyFields::of);
        let mut operands = Operands::new();
        for &(field, role) in &fields.operands {
            add_operands(&body, field, role, &mut operands)?;
        }
        for field in &fields.callees {
            operation.callees.extend(body.get(field)?.int().map(|number| number as usize));
        }
        for operand in &operands {
            operation.uses.push(self.use_of(operand));
        }
        Ok(operation)
    }

    fn use_of(&mut self, operand: &Operand<'a>) -> Use<'a> {
        let &Operand { field, role, id, reference } = operand;
        let known = self.tensors.get(id);
        let is_result = role == Role::Defines || role == Role::Unknown && known.is_none();
        let position = Some(reference.position());
        let tensor = match known {
            Some(known) if known.reference.map(|table| table.position()) == position => {
                known.clone()
            }
            _ => {
                let desc = self.descriptor(operand).unwrap_or_else(|error| {
                    self.damage.get_or_insert(error);
                    Arc::default()
                });
                let tensor = Arc::new(Tensor { id, desc, reference: Some(reference) });
                self.tensors.insert(id, tensor.clone());
                tensor
            }
        };
        Use { tensor, field, role, is_result }
    }

    fn descriptor(&mut self, operand: &Operand<'a>) -> Result<Arc<TensorDesc>> {
        let position = operand.reference.child(&["desc"])?.unwrap_or(operand.reference).position();
        if let Some(known) = self.descriptors.get(&position) {
            return Ok(known.clone());
        }
        let desc = read_descriptor(&operand.reference)?;
        let desc = self.distinct.get(&desc).cloned().unwrap_or_else(|| Arc::new(desc));
        self.distinct.insert(desc.clone());
        self.descriptors.insert(position, desc.clone());
        Ok(desc)
    }
}
