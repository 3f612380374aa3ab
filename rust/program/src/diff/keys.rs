//! What each operation is, as hashes that do not depend on ids or on the revision.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use smallvec::SmallVec;
use ttflat_flat::read::{Table, Value};
use ttflat_flat::schema::Type;
use ttflat_flat::schema::changes::{canonical_member, canonical_type};
use ttflat_support::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::fields::is_incidental;
use crate::model::{Operand, Program, Role, Step, TensorType, is_reference};

pub(super) fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// Where a tensor comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Nowhere,
    Input(u32),
    /// A step, and the place among its results.
    Step(u32, u32),
}

/// A tensor, by where it comes from and by a hash of all that went into it.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub origin: Origin,
    pub history: u64,
}

pub(super) struct Keyed<'a> {
    pub step: Step<'a>,
    /// From strict to loose: its history, its content and location, its content, its table.
    pub keys: [u64; 4],
    /// For each operand, where it came from.
    pub sources: SmallVec<[Source; 3]>,
    pub only_frees: bool,
}

pub(super) struct Flow<'a> {
    pub steps: Vec<Keyed<'a>>,
    pub outputs: Vec<Source>,
}

/// An operation's MLIR text without its location and the numbers of its values.
pub(super) fn neutral_text(step: &Step<'_>) -> Result<String> {
    let text = step.table.text("debug_info")?.unwrap_or("");
    let mut pieces = text.split(" loc(").next().unwrap_or(text).split('%');
    let first = pieces.next().unwrap_or("");
    let rest = pieces.flat_map(|piece| {
        ["%", piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')]
    });
    Ok(std::iter::once(first).chain(rest).collect())
}

/// Reading a tensor that nothing defined does not make it a result.
fn may_define(operand: &Operand<'_>) -> bool {
    !matches!(operand.role, Role::Reads | Role::Frees)
}

/// Hashes for one file. They only guide the alignment, so a collision cannot hide a difference.
#[derive(Default)]
pub(super) struct Hasher {
    /// Of payloads and descriptors, which are often shared, by position.
    known: HashMap<usize, u64>,
}

impl Hasher {
    pub fn flow<'a>(&mut self, program: &Program<'a>, by_text: bool) -> Result<Flow<'a>> {
        let nowhere = Source { origin: Origin::Nowhere, history: 0 };
        let input = |(index, input): (u32, &Operand)| {
            (input.id, Source { origin: Origin::Input(index), history: hash(index) })
        };
        let mut tensors: HashMap<_, _> =
            (0..).zip(&program.boundary("inputs")?).map(input).collect();
        let all = program.steps()?;
        let mut steps = Vec::with_capacity(all.len());
        for (index, step) in (0..).zip(all) {
            let (body, operands) =
                if by_text { (None, Default::default()) } else { (step.body()?, step.operands()?) };
            let (table, mut content) = match body {
                Some(body) => (hash(canonical_type(body.def().name)), self.table(&body, 0)?),
                None => (hash(step.name()?), hash(neutral_text(&step)?)),
            };
            let mut sources = SmallVec::<[Source; 3]>::new();
            for operand in &operands {
                let known = tensors.get(&operand.id).filter(|_| operand.role != Role::Defines);
                if known.is_none() && may_define(operand) {
                    content = hash((content, self.descriptor(&operand.reference)?));
                }
                sources.push(known.copied().unwrap_or(nowhere));
            }
            let history =
                sources.iter().fold(content, |history, source| hash((history, source.history)));
            let results = operands.iter().zip(&sources).filter(|(operand, source)| {
                source.origin == Origin::Nowhere && may_define(operand)
            });
            for (place, (result, _)) in (0..).zip(results) {
                tensors.insert(
                    result.id,
                    Source { origin: Origin::Step(index, place), history: hash((history, place)) },
                );
            }
            let only_frees = operands.iter().any(|operand| operand.role == Role::Frees);
            steps.push(Keyed {
                step,
                keys: [history, hash((content, step.location()?)), content, table],
                sources,
                only_frees,
            });
        }
        let source = |output: &Operand| {
            tensors.get(&output.id).copied().filter(|_| !by_text).unwrap_or(nowhere)
        };
        Ok(Flow { steps, outputs: program.boundary("outputs")?.iter().map(source).collect() })
    }

    fn descriptor(&mut self, reference: &Table<'_>) -> Result<u64> {
        let position = reference.child(&["desc"])?.unwrap_or(*reference).position();
        if let Some(&known) = self.known.get(&position) {
            return Ok(known);
        }
        Ok(*self.known.entry(position).or_insert(hash(TensorType::of(reference)?)))
    }

    /// Fields are summed, and those at their default left out, so that slots do not matter.
    fn table(&mut self, table: &Table<'_>, depth: usize) -> Result<u64> {
        let mut sum = hash(canonical_type(table.def().name));
        for field in table.def().fields() {
            let is_set = table.locate(field.slot).is_some() || matches!(field.ty, Type::Enum(_));
            if is_set && !matches!(field.ty.element(), Type::Tag(_)) && !is_incidental(field) {
                let value = self.value(&table.get(field)?, depth)?;
                sum = sum.wrapping_add(if value == 0 {
                    0
                } else {
                    hash((canonical_member(field.table, field.name), value))
                });
            }
        }
        Ok(sum)
    }

    fn value(&mut self, value: &Value<'_>, depth: usize) -> Result<u64> {
        /// What lies deeper seldom tells two operations apart.
        const DEPTH: usize = 6;
        Ok(match *value {
            Value::Table(table) if is_reference(table.def()) || depth > DEPTH => 0,
            Value::Table(table) => self.table(&table, depth + 1)?,
            Value::Vector(vector) if vector.is_bytes() => {
                *self.known.entry(vector.start() - 4).or_insert_with(|| xxh3_64(vector.bytes()))
            }
            Value::Vector(vector) => vector.iter().try_fold(0, |all, element| {
                Result::<_>::Ok(hash((all, self.value(&element?, depth)?)))
            })?,
            Value::Struct(value) => hash(value.bytes()),
            Value::Enum(def, index) => hash(canonical_member(def.name, def.members[index].0)),
            Value::Text(text) => hash(text),
            Value::Float(number) => number.to_bits(),
            _ => value.int().unwrap_or(0) as u64,
        })
    }
}
