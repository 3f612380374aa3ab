//! Compares tables field by field, under any name that a field has had.

use std::borrow::Cow;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use ttflat_flat::json;
use ttflat_flat::read::{MAX_DEPTH, Table, Value, Vector, too_deep};
use ttflat_flat::schema::changes::{canonical_member, canonical_type, counterpart};
use ttflat_flat::schema::{Field, TableDef, Type, changes};
use ttflat_support::{Result, cancel, quoted};

use crate::model::{is_callee_field, is_reference};

/// One field that differs.
#[derive(Clone, Debug, Serialize)]
pub struct FieldDifference {
    /// The way to it.
    pub path: String,
    /// Its first value, in brief; none if it is absent.
    pub a: Option<String>,
    /// Its second value.
    pub b: Option<String>,
}

/// Longer vectors are described by their length.
const SHOWN_ELEMENTS: usize = 16;

/// A longer text is compared line by line, and a longer vector only once however it is shared.
const LONG: usize = 256;

/// Whether a field is for people, or is a number that the compiler hands out as it goes.
pub(super) fn is_incidental(field: &Field) -> bool {
    matches!(
        field.name,
        "global_id" | "debug_info" | "debug_source" | "loc" | "loc_info" | "program_hash"
    ) || is_callee_field(field.name)
}

/// Whether two tables are of one type, which two revisions may name differently.
pub(super) fn same_type(a: &Table<'_>, b: &Table<'_>) -> bool {
    let (a, b) = (a.def().name, b.def().name);
    a == b || canonical_type(a) == canonical_type(b)
}

fn show(value: &Value<'_>, ty: Type) -> Option<String> {
    Some(match value {
        Value::Absent => return None,
        Value::Table(table) => format!("a {}", table.def().short_name()),
        Value::Text(text) if text.len() > LONG => quoted(text),
        Value::Text(text) => format!("{text:?}"),
        Value::Vector(vector) if vector.is_bytes() => format!("{} bytes", vector.len()),
        Value::Vector(vector)
            if vector.len() > SHOWN_ELEMENTS
                || !matches!(vector.element(), Type::Scalar(_) | Type::Enum(_)) =>
        {
            format!("{} items", vector.len())
        }
        _ => json::summary(value, ty),
    })
}

/// Whether two values that hold no table are equal. Numbers may differ in width.
fn same_plain(a: &Value<'_>, b: &Value<'_>) -> bool {
    match (*a, *b) {
        (Value::Absent, Value::Absent) => true,
        (Value::Float(a), Value::Float(b)) => {
            a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()
        }
        (Value::UInt(a), Value::UInt(b)) => a == b,
        (Value::Text(a), Value::Text(b)) => a == b,
        (Value::Enum(x, i), Value::Enum(y, j)) => {
            let (old, new) = (x.members[i].0, y.members[j].0);
            (x.name, old) == (y.name, new)
                || canonical_member(x.name, old) == canonical_member(y.name, new)
        }
        (Value::Flags(x, i), Value::Flags(y, j)) => {
            x.flags(i).count() == y.flags(j).count()
                && x.flags(i).all(|flag| y.flags(j).any(|other| other == flag))
        }
        (Value::Struct(x), Value::Struct(y)) => {
            let same =
                |(i, j)| x.get(i).ok().zip(y.get(j).ok()).is_some_and(|(i, j)| same_plain(&i, &j));
            x.def().fields.len() == y.def().fields.len()
                && x.def().fields.iter().zip(&y.def().fields).all(same)
        }
        _ => a.int().is_some() && a.int() == b.int(),
    }
}

/// One step of the way to a field.
pub(super) enum Segment {
    Field(Cow<'static, str>),
    Item(usize),
}

impl From<&'static str> for Segment {
    fn from(name: &'static str) -> Self {
        Self::Field(name.into())
    }
}

/// Collects the differences between tables.
#[derive(Default)]
pub(super) struct Comparer {
    found: Vec<FieldDifference>,
    /// The way to the values that are being compared.
    path: Vec<Segment>,
    /// Whether to leave out references to tensors, and whatever [`is_incidental`].
    is_for_programs: bool,
    /// Whether descriptors are being compared. A field that only one revision's descriptor has is
    /// no difference.
    is_in_descriptor: bool,
    /// The positions of pairs of tables or vectors that are known to be equal.
    equal: HashSet<(usize, usize)>,
    /// By the ids of an old and a new type of table.
    field_pairs: HashMap<(usize, usize), Rc<[FieldPair]>>,
}

/// A field of either of two types of table, with its counterpart in the other.
#[derive(Clone, Copy)]
enum FieldPair {
    Both(&'static Field, &'static Field),
    OnlyOld(&'static Field),
    OnlyNew(&'static Field),
}

/// The fields to compare. For programs, that leaves out operands and whatever [`is_incidental`].
fn pair_fields(
    old: &'static TableDef,
    new: &'static TableDef,
    is_for_programs: bool,
) -> Vec<FieldPair> {
    let is_compared = |field: &&Field| match field.ty.element() {
        Type::Tag(_) => false,
        Type::Table(def) if is_reference(def) => !is_for_programs,
        _ => !(is_for_programs && is_incidental(field)),
    };
    let mut pairs = Vec::new();
    for field in old.fields().iter().filter(is_compared) {
        let other = field_in(new.fields(), field);
        pairs.push(other.map_or(FieldPair::OnlyOld(field), |other| FieldPair::Both(field, other)));
    }
    for field in new.fields().iter().filter(is_compared) {
        if field_in(old.fields(), field).is_none() {
            pairs.push(FieldPair::OnlyNew(field));
        }
    }
    pairs
}

/// The field among `others` that `field` is in another revision.
fn field_in(others: &'static [Field], field: &Field) -> Option<&'static Field> {
    if let Some(other) = others.get(field.index).filter(|other| other.name == field.name) {
        return Some(other);
    }
    let index = counterpart(field.table, field.name, others.iter().map(|other| other.name))?;
    Some(&others[index])
}

/// The first line in which two texts differ, as each has it.
fn first_changed_line(a: &str, b: &str) -> [Option<String>; 2] {
    let equal = a.lines().zip(b.lines()).take_while(|(a, b)| a == b).count();
    [a, b].map(|text| {
        let line = text.lines().nth(equal).unwrap_or("").trim();
        Some(format!("line {}: {line:?}", equal + 1))
    })
}

/// The first position at which two vectors of numbers or structs differ, as far as both go.
fn first_changed_element(a: &Vector<'_>, b: &Vector<'_>) -> Option<usize> {
    if a.is_bytes() && b.is_bytes() {
        if a.bytes() == b.bytes() {
            return None;
        }
        return a.bytes().iter().zip(b.bytes()).position(|(a, b)| a != b);
    }
    a.iter().zip(b.iter()).position(|pair| !matches!(pair, (Ok(a), Ok(b)) if same_plain(&a, &b)))
}

impl Comparer {
    pub fn for_programs() -> Self {
        Self { is_for_programs: true, ..Self::default() }
    }

    /// The differences that were reported since the last call.
    pub fn take_found(&mut self) -> Vec<FieldDifference> {
        std::mem::take(&mut self.found)
    }

    pub fn found_count(&self) -> usize {
        self.found.len()
    }

    /// Reports a difference at the current place.
    pub fn report(&mut self, a: Option<String>, b: Option<String>) {
        let mut path = String::new();
        for segment in &self.path {
            match segment {
                Segment::Field(name) if path.is_empty() => path += name,
                Segment::Field(name) => path += &format!(".{name}"),
                Segment::Item(index) => path += &format!("[{index}]"),
            }
        }
        self.found.push(FieldDifference { path, a, b });
    }

    /// Reports a difference one step below the current place.
    pub fn report_inside(&mut self, segment: Segment, a: Option<String>, b: Option<String>) {
        self.path.push(segment);
        self.report(a, b);
        self.path.pop();
    }

    /// [`Self::report_inside`], unless the two are equal.
    pub fn report_if_changed(&mut self, segment: Segment, a: Option<String>, b: Option<String>) {
        if a != b {
            self.report_inside(segment, a, b);
        }
    }

    /// Does `work` one step below the current place.
    pub fn inside(
        &mut self,
        segment: Segment,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.path.len() > 2 * MAX_DEPTH {
            return Err(too_deep());
        }
        self.path.push(segment);
        let result = work(self);
        self.path.pop();
        result
    }

    /// Does `work` at `field[index]`, below the current place.
    pub fn inside_item(
        &mut self,
        field: &'static str,
        index: usize,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.inside(field.into(), |this| this.inside(Segment::Item(index), work))
    }

    /// Compares the field `name` of two tables, if both revisions have it.
    pub fn field(&mut self, a: &Table<'_>, b: &Table<'_>, name: &str) -> Result<()> {
        let (Some(old), Some(new)) = (a.def().field(name), b.def().field(name)) else {
            return Ok(());
        };
        self.inside(new.name.into(), |this| this.values(&a.get(old)?, &b.get(new)?, new.ty))
    }

    /// Compares what two references say of their tensors. Revisions describe those differently.
    pub fn descriptors(&mut self, a: &Table<'_>, b: &Table<'_>) -> Result<()> {
        self.is_in_descriptor = true;
        let result = self.tables(a, b);
        self.is_in_descriptor = false;
        result
    }

    /// Runs `compare`, unless it has found the objects at these positions equal before.
    fn unless_known_equal(
        &mut self,
        positions: (usize, usize),
        compare: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.equal.contains(&positions) {
            return Ok(());
        }
        let before = self.found.len();
        compare(self)?;
        if self.found.len() == before {
            self.equal.insert(positions);
        }
        Ok(())
    }

    pub fn tables(&mut self, a: &Table<'_>, b: &Table<'_>) -> Result<()> {
        cancel::tick()?;
        let make_pairs = || pair_fields(a.def(), b.def(), self.is_for_programs).into();
        let types = (a.def().id, b.def().id);
        let pairs = self.field_pairs.entry(types).or_insert_with(make_pairs).clone();
        for &pair in pairs.iter() {
            match pair {
                FieldPair::Both(field, other) => {
                    let (old, new) = (a.get(field)?, b.get(other)?);
                    if !same_plain(&old, &new) {
                        self.inside(field.name.into(), |this| this.values(&old, &new, field.ty))?;
                    }
                }
                FieldPair::OnlyOld(field) => {
                    if let Some(value) = self.unmatched_value(a, field)? {
                        self.report_inside(field.name.into(), Some(value), None);
                    }
                }
                FieldPair::OnlyNew(field) => {
                    if let Some(value) = self.unmatched_value(b, field)? {
                        self.report_inside(field.name.into(), None, Some(value));
                    }
                }
            }
        }
        Ok(())
    }

    /// The value of a field that the other revision lacks, if it says anything.
    fn unmatched_value(&self, table: &Table<'_>, field: &Field) -> Result<Option<String>> {
        let value = table.get(field)?;
        let is_unset = table.locate(field.slot).is_none()
            || value.vector().is_some_and(|vector| vector.is_empty());
        let follows_from_others = changes::is_derived(field.table, field.name)
            || changes::stand_in(field.table, field.name).is_some();
        if self.is_in_descriptor || is_unset || follows_from_others {
            return Ok(None);
        }
        Ok(show(&value, field.ty))
    }

    fn values(&mut self, a: &Value<'_>, b: &Value<'_>, ty: Type) -> Result<()> {
        let is_operand = |value: &Value| match (value, ty.element()) {
            (_, Type::Table(def)) => is_reference(def),
            (Value::Table(table), _) => is_reference(table.def()),
            _ => false,
        };
        match (a, b) {
            _ if self.is_for_programs && (is_operand(a) || is_operand(b)) => {}
            (Value::Table(a), Value::Table(b)) if same_type(a, b) => {
                // Only descriptors are shared often enough to be worth remembering.
                if self.is_in_descriptor {
                    let positions = (a.position(), b.position());
                    self.unless_known_equal(positions, |this| this.tables(a, b))?;
                } else {
                    self.tables(a, b)?;
                }
            }
            (Value::Vector(a), Value::Vector(b)) => self.vectors(a, b, ty)?,
            (Value::Vector(only), Value::Absent) | (Value::Absent, Value::Vector(only))
                if only.is_empty() => {}
            (Value::Text(a), Value::Text(b)) if a.len().max(b.len()) > LONG && a != b => {
                let [a, b] = first_changed_line(a, b);
                self.report(a, b);
            }
            _ if same_plain(a, b) => {}
            _ => self.report(show(a, ty), show(b, ty)),
        }
        Ok(())
    }

    fn vectors(&mut self, a: &Vector<'_>, b: &Vector<'_>, ty: Type) -> Result<()> {
        if a.element().is_offset() {
            for index in 0..a.len().max(b.len()) {
                let (old, new) = (a.get(index)?, b.get(index)?);
                self.inside(Segment::Item(index), |this| this.values(&old, &new, ty.element()))?;
            }
            return Ok(());
        }
        if a.len() <= LONG {
            return self.plain_vectors(a, b, ty);
        }
        // The length lies before the elements, and no table can start there.
        let positions = (a.start() - 4, b.start() - 4);
        self.unless_known_equal(positions, |this| this.plain_vectors(a, b, ty))
    }

    fn plain_vectors(&mut self, a: &Vector<'_>, b: &Vector<'_>, ty: Type) -> Result<()> {
        let first = first_changed_element(a, b);
        if first.is_none() && a.len() == b.len() {
            return Ok(());
        }
        let [old, new] = [a, b].map(|vector| show(&Value::Vector(*vector), ty));
        match first {
            // Both are described by their length alone, so the first changed element says more.
            Some(index) if old == new => {
                let [old, new] = [a.get(index)?, b.get(index)?].map(|v| show(&v, ty.element()));
                self.report_inside(Segment::Item(index), old, new);
            }
            _ => self.report(old, new),
        }
        Ok(())
    }
}
