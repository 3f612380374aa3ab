//! Finds, for each operation of one program, the corresponding operation of another.
//!
//! Operations are matched by hashes that depend neither on tensor ids nor on the revision.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use smallvec::SmallVec;
use ttflat_catalog::changes::{canonical_member, canonical_type};
use ttflat_flat::read::{Budget, Table, Value, Visitor};
use ttflat_flat::schema::{Field, TableDef, Type};
use ttflat_support::{Result, cancel};
use xxhash_rust::xxh3::xxh3_64;

use super::align::{Pair, align};
use super::fields::{is_ignored, normalized_text};
use crate::model::{Body, ByType, Dataflow, IdMap, Operation, Role, Use, is_reference};

/// How many levels of nested tables are hashed. Deeper tables seldom tell two operations apart.
const HASHED_DEPTH: usize = 7;

fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// Where a tensor comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// The tensor appears here for the first time.
    #[default]
    New,
    /// The program's input at this position.
    Input(u32),
    /// A result of an operation: the operation's position, and then the tensor's position among
    /// that operation's results.
    Result(u32, u32),
}

/// Identifies a tensor without its id: by its origin, and by a hash of all the operations and
/// inputs that it was computed from.
#[derive(Clone, Copy, Default)]
pub(super) struct Provenance {
    pub origin: Origin,
    pub history: u64,
}

impl Provenance {
    pub fn describe(self) -> String {
        match self.origin {
            Origin::New => "a new tensor".to_owned(),
            Origin::Input(index) => format!("input {index}"),
            Origin::Result(index, 0) => format!("a result of operation {index}"),
            Origin::Result(index, place) => format!("result {place} of operation {index}"),
        }
    }
}

/// The hashes used to match an operation with its counterpart in the other program.
pub(super) struct OperationKeys {
    /// The hash of `content` and of the history of every operand. This is the strictest key.
    pub history: u64,
    /// The hash of the operation's kind, its attributes and the types of its results.
    pub content: u64,
    /// The hash of the operation's table type, or of its name in MLIR. This is the loosest key.
    pub kind: u64,
    pub location: u64,
    /// The provenance of each tensor that the operation uses, in the order of its uses.
    pub sources: SmallVec<[Provenance; 3]>,
    pub only_frees: bool,
}

/// The keys of a program's operations, and the provenance of its outputs.
pub(super) struct ProgramKeys {
    pub operations: Vec<OperationKeys>,
    pub outputs: Vec<Provenance>,
}

/// Whether `used` counts as the definition of a tensor that has not appeared before. Every role
/// does, except reading and freeing.
fn may_define(used: &Use<'_>) -> bool {
    !matches!(used.role, Role::Reads | Role::Frees)
}

/// Hashes of a table type's name and of its field names. Canonical names are hashed, so that a
/// rename between revisions changes no hash.
struct TableNames {
    table: u64,
    fields: Vec<u64>,
    /// The fields whose values are hashed.
    counted: Vec<&'static Field>,
}

impl TableNames {
    fn of(def: &'static TableDef) -> Self {
        let counts = |field: &&Field| match field.ty {
            Type::Table(def) if is_reference(def) => false,
            ty => !matches!(ty.element(), Type::Tag(_)) && !is_ignored(field),
        };
        let name = |field: &Field| hash(canonical_member(field.table, field.name));
        Self {
            table: hash(canonical_type(def.name)),
            fields: def.fields().iter().map(name).collect(),
            counted: def.fields().iter().filter(counts).collect(),
        }
    }
}

/// Hashes the operations of one file. The hashes only guide the alignment, and aligned operations
/// are then compared in full, so a collision cannot hide a difference.
#[derive(Default)]
pub(super) struct OperationHasher {
    budget: Budget,
    /// The hashes of payloads by their position, cached because payloads are often shared.
    payloads: HashMap<usize, u64>,
    names: ByType<Rc<TableNames>>,
    /// The hashes of enum members, by the id of the enum and the member's index.
    members: HashMap<(usize, usize), u64>,
}

impl Visitor<'_> for OperationHasher {
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }
}

impl OperationHasher {
    pub fn program(&mut self, flow: &Dataflow<'_>) -> Result<ProgramKeys> {
        let mut tensors = IdMap::default();
        for (index, input) in (0..).zip(&flow.inputs) {
            let source = Provenance { origin: Origin::Input(index), history: hash(index) };
            tensors.insert(input.tensor.id, source);
        }
        let mut operations = Vec::with_capacity(flow.operations.len());
        for (index, operation) in (0..).zip(&flow.operations) {
            cancel::tick()?;
            let (kind, mut content) = self.kind_and_content(operation)?;
            let mut sources = SmallVec::<[Provenance; 3]>::new();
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
                tensors.insert(id, Provenance { origin, history: hash((history, place)) });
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
            _ => (hash(operation.name), hash(normalized_text(operation.step.mlir()?))),
        })
    }

    fn names(&mut self, def: &'static TableDef) -> Rc<TableNames> {
        self.names.get(def, |def| Rc::new(TableNames::of(def))).clone()
    }

    /// Hashes a table. The hashes of its fields are added up, and fields at their default are left
    /// out, so that the result does not depend on a revision's slot order.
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

/// Records which operations of two programs correspond to each other.
pub(super) struct Pairing {
    /// For each operation of the first program, the operation of the second that it is aligned
    /// with. Aligned operations are in the same order in both programs.
    partners: Vec<Option<u32>>,
    /// For each operation of either program, the operation that it is aligned with. For an
    /// operation that moved and so is not aligned, this is the equal operation in the other
    /// program.
    counterparts: [Vec<Option<u32>>; 2],
}

/// Lists the positions within `range` of the deallocations if `only_frees` is true, or of all other
/// operations if it is false.
fn positions(keys: &ProgramKeys, range: Range<usize>, only_frees: bool) -> Vec<usize> {
    range.filter(|&index| keys.operations[index].only_frees == only_frees).collect()
}

/// Pairs the operations that are not deallocations.
fn pair_computations(sides: &[ProgramKeys; 2]) -> Vec<Pair> {
    let keys = |side: usize, index: usize| &sides[side].operations[index];
    let history = |side, index| keys(side, index).history;
    let content = |side, index| keys(side, index).content;
    let kind = |side, index| keys(side, index).kind;
    let content_here = |side, index| hash((content(side, index), keys(side, index).location));
    let kind_here = |side, index| hash((kind(side, index), keys(side, index).location));
    let unchanged =
        |pairs: &[Pair]| pairs.iter().filter(|&&(a, b)| content(0, a) == content(1, b)).count();
    let [old, new] = sides.each_ref().map(|side| positions(side, 0..side.operations.len(), false));

    // Source locations help to tell otherwise equal operations apart. But some locations include
    // the operation's index, which shifts after an insertion. So the alignment is also tried
    // without locations, and the better result is kept.
    let mut by_location = Vec::new();
    align(&old, &new, &[&history, &content_here, &content, &kind_here, &kind], &mut by_location);
    if unchanged(&by_location) == old.len().min(new.len()) {
        return by_location;
    }
    let mut by_content = Vec::new();
    align(&old, &new, &[&history, &content, &kind], &mut by_content);
    let score = |pairs: &[Pair]| (unchanged(pairs), pairs.len());
    if score(&by_content) > score(&by_location) { by_content } else { by_location }
}

impl Pairing {
    pub fn of(sides: &[ProgramKeys; 2]) -> Self {
        let counterparts = sides.each_ref().map(|side| vec![None; side.operations.len()]);
        let mut pairing = Self { partners: counterparts[0].clone(), counterparts };
        let computations = pair_computations(sides);
        pairing.add(&computations);
        pairing.link_moved(sides);

        // All deallocations have the same content, so they are matched by the tensor that they
        // free. Identifying that tensor needs the other operations to be paired, so deallocations
        // come last.
        let freed = |side: usize, index: usize| {
            let source = sides[side].operations[index].sources.first();
            hash(source.map(|source| pairing.shared_origin(side, source.origin)))
        };
        let kind = |side: usize, index: usize| sides[side].operations[index].kind;
        let ends = (sides[0].operations.len(), sides[1].operations.len());
        let mut deallocations = Vec::new();
        let mut start = (0, 0);
        for &end in computations.iter().chain([&ends]) {
            let old = positions(&sides[0], start.0..end.0, true);
            let new = positions(&sides[1], start.1..end.1, true);
            align(&old, &new, &[&freed, &kind], &mut deallocations);
            start = (end.0 + 1, end.1 + 1);
        }
        pairing.add(&deallocations);
        pairing
    }

    fn add(&mut self, pairs: &[Pair]) {
        for &(a, b) in pairs {
            self.partners[a] = Some(b as u32);
            self.link(a, b);
        }
    }

    fn link(&mut self, a: usize, b: usize) {
        self.counterparts[0][a] = Some(b as u32);
        self.counterparts[1][b] = Some(a as u32);
    }

    /// Links operations that moved: they are unpaired, but compute the same result in both
    /// programs. A move is still reported as a removal and an addition, but the link lets the
    /// operands of later operations be compared. For example, changing `a - b` to `b - a` also
    /// swaps the operations that convert `a` and `b`.
    fn link_moved(&mut self, sides: &[ProgramKeys; 2]) {
        let [old, new] = [0, 1].map(|side| {
            let mut unpaired = positions(&sides[side], 0..sides[side].operations.len(), false);
            unpaired.retain(|&index| self.counterparts[side][index].is_none());
            unpaired
        });
        let mut added = HashMap::<_, VecDeque<_>>::default();
        for index in new {
            added.entry(sides[1].operations[index].history).or_default().push_back(index);
        }
        for index in old {
            let equals = added.get_mut(&sides[0].operations[index].history);
            if let Some(equal) = equals.and_then(VecDeque::pop_front) {
                self.link(index, equal);
            }
        }
    }

    /// Given an operation's position in the first program, returns its partner's position in the
    /// second.
    pub fn partner(&self, operation: usize) -> Option<usize> {
        self.partners[operation].map(|partner| partner as usize)
    }

    /// Translates an origin to positions in the first program, so that the origins of both sides
    /// can be compared. `None` if the defining operation has no counterpart.
    fn shared_origin(&self, side: usize, origin: Origin) -> Option<Origin> {
        let Origin::Result(operation, place) = origin else { return Some(origin) };
        let counterpart = self.counterparts[side][operation as usize]?;
        Some(Origin::Result(if side == 0 { operation } else { counterpart }, place))
    }

    /// Whether an operand comes from a different input or operation in the second program. An
    /// operand that comes from an added or removed operation does not count, because that operation
    /// is already reported.
    pub fn is_rewired(&self, a: Provenance, b: Provenance) -> bool {
        let origins = self.shared_origin(0, a.origin).zip(self.shared_origin(1, b.origin));
        origins.is_some_and(|(old, new)| old != new) && a.history != b.history
    }
}
