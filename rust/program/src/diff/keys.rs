//! What each operation is, as hashes that do not depend on ids or on the revision.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use foldhash::HashMap;
use smallvec::SmallVec;
use ttflat_flat::read::{Budget, Table, Value, Visitor};
use ttflat_flat::schema::changes::{canonical_member, canonical_type};
use ttflat_flat::schema::{Field, TableDef, Type};
use ttflat_support::{Result, cancel};
use xxhash_rust::xxh3::xxh3_64;

use super::fields::is_incidental;
use super::text::neutral_text;
use crate::by_type::ByType;
use crate::model::{Body, Dataflow, IdMap, Operation, Role, Use, is_reference};

/// Tables that lie deeper seldom tell two operations apart, so they are not hashed.
const HASHED_DEPTH: usize = 7;

pub(super) fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// Where a tensor comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// It appears here for the first time.
    #[default]
    New,
    /// The program's input at this position.
    Input(u32),
    /// An operation, and the place among its results.
    Result(u32, u32),
}

/// A tensor, by where it comes from and by a hash of all that went into it.
#[derive(Clone, Copy, Default)]
pub(super) struct Source {
    pub origin: Origin,
    pub history: u64,
}

impl Source {
    pub fn describe(self) -> String {
        match self.origin {
            Origin::New => "a new tensor".to_owned(),
            Origin::Input(index) => format!("input {index}"),
            Origin::Result(index, 0) => format!("a result of operation {index}"),
            Origin::Result(index, place) => format!("result {place} of operation {index}"),
        }
    }
}

/// The hashes by which an operation finds its partner, from strict to loose.
pub(super) struct OperationKeys {
    /// Its content, and that of all that went into its operands.
    pub history: u64,
    /// Its kind, its attributes and the types of its results.
    pub content: u64,
    /// Its table, or its name in MLIR.
    pub kind: u64,
    pub location: u64,
    /// Where the tensor of each of its uses comes from.
    pub sources: SmallVec<[Source; 3]>,
    pub only_frees: bool,
}

/// The keys of a program's operations, and where its outputs come from.
pub(super) struct ProgramKeys {
    pub operations: Vec<OperationKeys>,
    pub outputs: Vec<Source>,
}

/// Reading a tensor that nothing defined does not make it a result.
fn may_define(used: &Use<'_>) -> bool {
    !matches!(used.role, Role::Reads | Role::Frees)
}

/// The hashes of the names in a table, as every revision has them.
struct TableNames {
    table: u64,
    fields: Vec<u64>,
    /// The fields that count.
    counted: Vec<&'static Field>,
}

impl TableNames {
    fn of(def: &'static TableDef) -> Self {
        let counts = |field: &&Field| match field.ty {
            Type::Table(def) if is_reference(def) => false,
            ty => !matches!(ty.element(), Type::Tag(_)) && !is_incidental(field),
        };
        let name = |field: &Field| hash(canonical_member(field.table, field.name));
        Self {
            table: hash(canonical_type(def.name)),
            fields: def.fields().iter().map(name).collect(),
            counted: def.fields().iter().filter(counts).collect(),
        }
    }
}

/// Hashes for one file. They only guide the alignment, so a collision cannot hide a difference.
#[derive(Default)]
pub(super) struct Hasher {
    budget: Budget,
    /// The hashes of payloads, which are often shared, by position.
    payloads: HashMap<usize, u64>,
    names: ByType<Rc<TableNames>>,
    /// The hashes of enum values, by the id of their type and their position in it.
    members: HashMap<(usize, usize), u64>,
}

impl Visitor<'_> for Hasher {
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }
}

impl Hasher {
    pub fn program(&mut self, flow: &Dataflow<'_>) -> Result<ProgramKeys> {
        let mut tensors = IdMap::default();
        for (index, input) in (0..).zip(&flow.inputs) {
            let source = Source { origin: Origin::Input(index), history: hash(index) };
            tensors.insert(input.tensor.id, source);
        }
        let mut operations = Vec::with_capacity(flow.operations.len());
        for (index, operation) in (0..).zip(&flow.operations) {
            cancel::tick()?;
            let (kind, mut content) = self.kind_and_content(operation)?;
            let mut sources = SmallVec::<[Source; 3]>::new();
            let mut defined = SmallVec::<[u32; 2]>::new();
            for used in &operation.uses {
                let known = tensors.get(used.tensor.id).filter(|_| used.role != Role::Defines);
                if known.is_none() && may_define(used) {
                    let desc = &used.tensor.desc;
                    content =
                        hash((content, &desc.shape, desc.dtype, desc.layout, desc.memory.name()));
                    defined.push(used.tensor.id);
                }
                sources.push(known.copied().unwrap_or_default());
            }
            let history = sources.iter().fold(content, |all, source| hash((all, source.history)));
            for (place, id) in (0..).zip(defined) {
                let origin = Origin::Result(index, place);
                tensors.insert(id, Source { origin, history: hash((history, place)) });
            }
            let location = hash(operation.step.location()?);
            let only_frees = operation.only_frees();
            operations.push(OperationKeys {
                history,
                content,
                kind,
                location,
                sources,
                only_frees,
            });
        }
        let source = |output: &Use<'_>| tensors.get(output.tensor.id).copied().unwrap_or_default();
        Ok(ProgramKeys { operations, outputs: flow.outputs.iter().map(source).collect() })
    }

    fn kind_and_content(&mut self, operation: &Operation<'_>) -> Result<(u64, u64)> {
        Ok(match &operation.body {
            Body::Table(table) => (self.names(table.def()).table, self.table(table)?),
            Body::Text(parsed) => {
                (hash(operation.name), hash((parsed.name, &parsed.symbols, &parsed.dictionaries)))
            }
            _ => (hash(operation.name), hash(neutral_text(operation.step.mlir()?))),
        })
    }

    fn names(&mut self, def: &'static TableDef) -> Rc<TableNames> {
        self.names.get(def, |def| Rc::new(TableNames::of(def))).clone()
    }

    /// Fields are summed, and those at their default left out, so that slots do not matter.
    fn table(&mut self, table: &Table<'_>) -> Result<u64> {
        let names = self.names(table.def());
        let mut sum = names.table;
        let is_stored = |field: &&Field| {
            table.locate(field.slot).is_some() || matches!(field.ty, Type::Enum(_))
        };
        self.each_field(table, names.counted.iter().copied().filter(is_stored), |this, field| {
            let value = this.value(&table.value(field)?)?;
            if value != 0 {
                sum = sum.wrapping_add(hash((names.fields[field.index], value)));
            }
            Ok(())
        })?;
        Ok(sum)
    }

    fn value(&mut self, value: &Value<'_>) -> Result<u64> {
        Ok(match *value {
            Value::Table(table)
                if is_reference(table.def()) || self.budget.depth() > HASHED_DEPTH =>
            {
                0
            }
            Value::Table(table) => self.table(&table)?,
            Value::Vector(vector) if vector.is_bytes() => {
                *self.payloads.entry(vector.start()).or_insert_with(|| xxh3_64(vector.bytes()))
            }
            Value::Vector(vector) => {
                let mut all = 0;
                self.elements(&vector, |this, _, element| {
                    all = hash((all, this.value(&element)?));
                    Ok(())
                })?;
                all
            }
            Value::Struct(value) => hash(value.bytes()),
            Value::Enum(def, index) => {
                let name = || hash(canonical_member(def.name, def.members[index].0));
                *self.members.entry((def.id, index)).or_insert_with(name)
            }
            Value::Text(text) => hash(text),
            Value::Float(number) => number.to_bits(),
            _ => value.int().unwrap_or(0) as u64,
        })
    }
}
