//! Compares tables field by field, following renames between revisions. For outlines, it compares
//! the attributes and tensor types of MLIR text instead.

use std::borrow::Cow;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use ttflat_catalog::changes;
use ttflat_catalog::changes::{canonical_member, canonical_type, counterpart};
use ttflat_flat::json;
use ttflat_flat::read::{MAX_DEPTH, Table, Value, Vector, too_deep};
use ttflat_flat::schema::{Field, TableDef, Type};
use ttflat_support::{Result, cancel, quoted};
use ttflat_tensor::model::TensorDesc;

use crate::inspect::shard_text;
use crate::model::{Attribute, Attributes, TensorType, is_callee_field, is_reference};

/// One field that differs.
#[derive(Clone, Debug, Serialize)]
pub struct FieldDifference {
    /// The path to the field.
    pub path: String,
    /// A short text for the value in the first file. `None` if the field is absent.
    pub a: Option<String>,
    /// A short text for the value in the second file. `None` if the field is absent.
    pub b: Option<String>,
    /// For the values of a constant, how they changed. `a` and `b` then give the first changed
    /// element.
    pub values: Option<ValueDifference>,
}

/// How the values of a constant changed.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ValueDifference {
    /// How many elements differ.
    pub changed: usize,
    /// How many elements the constant has.
    pub count: usize,
    /// The largest absolute difference. `None` if a changed element is not finite.
    pub largest_error: Option<f64>,
    /// The Pearson correlation of the finite elements. `None` if a changed element is not finite,
    /// or if either file's elements are all equal.
    pub correlation: Option<f64>,
    /// How many of the changed elements are infinite or NaN in either file.
    pub not_finite: usize,
}

impl FieldDifference {
    fn is_in(&self, field: &str) -> bool {
        self.path.split('[').next() == Some(field)
    }
}

/// A vector is printed in full if it has at most this many elements. For a longer vector, only the
/// length is printed.
const SHOWN_ELEMENTS: usize = 16;

/// For a text longer than this, only the first changed line is reported. For a vector longer than
/// this, equality is cached, so that a shared vector is compared only once.
const LONG_VALUE: usize = 256;

/// Whether a field is ignored when programs are compared: debug text, or a number that the compiler
/// assigns, such as a tensor id.
pub(super) fn is_ignored(field: &Field) -> bool {
    matches!(
        field.name,
        "global_id" | "debug_info" | "debug_source" | "loc" | "loc_info" | "program_hash"
    ) || is_callee_field(field.name)
}

/// Whether two tables have the same type, even if it was renamed between their revisions.
pub(super) fn same_type(a: &Table<'_>, b: &Table<'_>) -> bool {
    let (a, b) = (a.def().name, b.def().name);
    a == b || canonical_type(a) == canonical_type(b)
}

fn show(value: &Value<'_>, ty: Type) -> Option<String> {
    Some(match value {
        Value::Absent => return None,
        Value::Table(table) => format!("a {}", table.def().short_name()),
        Value::Text(text) if text.len() > LONG_VALUE => quoted(text),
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

/// Whether two values are equal numbers, texts, enums or structs. Numbers of different widths can
/// be equal. Tables and vectors never count as equal here.
fn same_leaf_value(a: &Value<'_>, b: &Value<'_>) -> bool {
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
            let same = |(i, j)| match (x.get(i), y.get(j)) {
                (Ok(Value::Vector(a)), Ok(Value::Vector(b))) => {
                    a.len() == b.len() && first_changed_element(&a, &b).is_none()
                }
                (Ok(a), Ok(b)) => same_leaf_value(&a, &b),
                _ => false,
            };
            x.def().fields.len() == y.def().fields.len()
                && x.def().fields.iter().zip(&y.def().fields).all(same)
        }
        _ => a.int().is_some() && a.int() == b.int(),
    }
}

/// One segment of the path to a field.
pub(super) enum PathSegment {
    Field(Cow<'static, str>),
    Item(usize),
}

impl From<&'static str> for PathSegment {
    fn from(name: &'static str) -> Self {
        Self::Field(name.into())
    }
}

/// Collects the differences between tables.
#[derive(Default)]
pub(super) struct FieldComparer {
    found: Vec<FieldDifference>,
    /// The path to the values that are being compared.
    path: Vec<PathSegment>,
    /// Whether to skip references to tensors, and the fields for which [`is_ignored`] is true.
    is_for_programs: bool,
    /// Whether tensor descriptors are being compared. Inside a descriptor, a field that exists in
    /// only one of the revisions does not count as a difference.
    is_in_descriptor: bool,
    /// The positions of pairs of tables or vectors that are known to be equal.
    equal: HashSet<(usize, usize)>,
    /// The result of [`pair_fields`], by the ids of the old and the new table type.
    field_pairs: HashMap<(usize, usize), Rc<[FieldPair]>>,
}

/// A field of the old or the new table type, with the matching field of the other type if there is
/// one.
#[derive(Clone, Copy)]
enum FieldPair {
    Both(&'static Field, &'static Field),
    OnlyOld(&'static Field),
    OnlyNew(&'static Field),
}

/// Lists the fields to compare. For programs, operands and [ignored](is_ignored) fields are left
/// out.
fn pair_fields(
    old: &'static TableDef,
    new: &'static TableDef,
    is_for_programs: bool,
) -> Vec<FieldPair> {
    let is_compared = |field: &&Field| match field.ty.element() {
        Type::Tag(_) => false,
        Type::Table(def) if is_reference(def) => !is_for_programs,
        _ => !(is_for_programs && is_ignored(field)),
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

/// Finds the counterpart of `field` among `others`, which are the fields of the same table in
/// another revision.
fn field_in(others: &'static [Field], field: &Field) -> Option<&'static Field> {
    if let Some(other) = others.get(field.index).filter(|other| other.name == field.name) {
        return Some(other);
    }
    let index = counterpart(field.table, field.name, others.iter().map(|other| other.name))?;
    Some(&others[index])
}

/// Finds the first line at which `a` and `b` differ, and returns that line of each, with its
/// number.
fn first_changed_line(a: &str, b: &str) -> [Option<String>; 2] {
    let equal = a.lines().zip(b.lines()).take_while(|(a, b)| a == b).count();
    [a, b].map(|text| {
        let line = text.lines().nth(equal).unwrap_or("").trim();
        Some(format!("line {}: {line:?}", equal + 1))
    })
}

/// The first index at which two vectors of numbers or structs differ. Elements past the end of the
/// shorter vector are ignored.
fn first_changed_element(a: &Vector<'_>, b: &Vector<'_>) -> Option<usize> {
    if a.is_bytes() && b.is_bytes() {
        if a.bytes() == b.bytes() {
            return None;
        }
        return a.bytes().iter().zip(b.bytes()).position(|(a, b)| a != b);
    }
    a.iter()
        .zip(b.iter())
        .position(|pair| !matches!(pair, (Ok(a), Ok(b)) if same_leaf_value(&a, &b)))
}

impl FieldComparer {
    pub fn for_programs() -> Self {
        Self { is_for_programs: true, ..Self::default() }
    }

    /// Removes and returns the differences that were reported since the last call.
    pub fn take_found(&mut self) -> Vec<FieldDifference> {
        std::mem::take(&mut self.found)
    }

    pub fn found_count(&self) -> usize {
        self.found.len()
    }

    /// Reports a difference at the current path.
    pub fn report(&mut self, a: Option<String>, b: Option<String>) {
        self.found.push(FieldDifference { path: self.path_text(), a, b, values: None });
    }

    /// Reports how the values of a constant changed, as a difference in its `field`. Whatever has
    /// been reported about that field's bytes or text is dropped.
    pub fn report_values(&mut self, field: &'static str, difference: FieldDifference) {
        self.found.retain(|found| !found.is_in(field));
        self.found.push(FieldDifference { path: field.to_owned(), ..difference });
    }

    /// Whether a difference has been reported in the operation's `field`, or in an item of it.
    pub fn has_reported(&self, field: &str) -> bool {
        self.found.iter().any(|found| found.is_in(field))
    }

    fn path_text(&self) -> String {
        let mut path = String::new();
        for segment in &self.path {
            match segment {
                PathSegment::Field(name) if path.is_empty() => path += name,
                PathSegment::Field(name) => path += &format!(".{name}"),
                PathSegment::Item(index) => path += &format!("[{index}]"),
            }
        }
        path
    }

    /// Reports a difference at the current path extended by `segment`.
    pub fn report_inside(&mut self, segment: PathSegment, a: Option<String>, b: Option<String>) {
        self.path.push(segment);
        self.report(a, b);
        self.path.pop();
    }

    /// Calls [`Self::report_inside`] if the two texts differ.
    pub fn report_if_changed(
        &mut self,
        segment: PathSegment,
        a: Option<String>,
        b: Option<String>,
    ) {
        if a != b {
            self.report_inside(segment, a, b);
        }
    }

    /// Runs `work` with the current path extended by `segment`.
    pub fn inside(
        &mut self,
        segment: PathSegment,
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

    /// Runs `work` with the current path extended by `field[index]`.
    pub fn inside_item(
        &mut self,
        field: &'static str,
        index: usize,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.inside(field.into(), |this| this.inside(PathSegment::Item(index), work))
    }

    /// Compares the field `name` of two tables, if both revisions have it.
    pub fn field(&mut self, a: &Table<'_>, b: &Table<'_>, name: &str) -> Result<()> {
        let (Some(old), Some(new)) = (a.def().field(name), b.def().field(name)) else {
            return Ok(());
        };
        self.inside(new.name.into(), |this| this.values(&a.get(old)?, &b.get(new)?, new.ty))
    }

    /// Compares the tensor descriptors of two tensor references. Only the fields that both
    /// revisions have are compared, because revisions describe tensors differently.
    pub fn descriptors(&mut self, a: &Table<'_>, b: &Table<'_>) -> Result<()> {
        self.is_in_descriptor = true;
        let result = self.tables(a, b);
        self.is_in_descriptor = false;
        result
    }

    /// Runs `compare`, unless the objects at these positions have been found equal before.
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
                    if !same_leaf_value(&old, &new) {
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

    /// Formats the value of a field that the other revision lacks. Returns `None` if there is
    /// nothing to report, because the field is unset, can be derived from other fields, or is part
    /// of a tensor descriptor.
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
                // Only tensor descriptors are shared often enough for the cache to pay off.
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
            (Value::Text(a), Value::Text(b)) if a.len().max(b.len()) > LONG_VALUE && a != b => {
                let [a, b] = first_changed_line(a, b);
                self.report(a, b);
            }
            _ if same_leaf_value(a, b) => {}
            _ => self.report(show(a, ty), show(b, ty)),
        }
        Ok(())
    }

    fn vectors(&mut self, a: &Vector<'_>, b: &Vector<'_>, ty: Type) -> Result<()> {
        if a.element().is_offset() {
            for index in 0..a.len().max(b.len()) {
                let (old, new) = (a.get(index)?, b.get(index)?);
                self.inside(PathSegment::Item(index), |this| {
                    this.values(&old, &new, ty.element())
                })?;
            }
            return Ok(());
        }
        if a.len() <= LONG_VALUE {
            return self.plain_vectors(a, b, ty);
        }
        // A vector is identified by the position of its length, 4 bytes before its elements. No
        // table starts there, so vectors and tables can share one cache.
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
            // Both vectors would be printed alike, such as "20 items", so the first changed element
            // is reported instead.
            Some(index) if old == new => {
                let [old, new] = [a.get(index)?, b.get(index)?].map(|v| show(&v, ty.element()));
                self.report_inside(PathSegment::Item(index), old, new);
            }
            _ => self.report(old, new),
        }
        Ok(())
    }
}

/// Removes the location and the names of SSA values from an operation's MLIR text.
pub(super) fn normalized_text(text: &str) -> String {
    let (text, _location) = text.split_once(" loc(").unwrap_or((text, ""));
    let mut pieces = text.split('%');
    let mut neutral = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        neutral.push('%');
        neutral += piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    }
    neutral
}

/// Reports the attributes that differ. For a dictionary attribute, only the entries that differ are
/// reported.
pub(super) fn compare_attributes(
    comparer: &mut FieldComparer,
    old: &Attributes<'_>,
    new: &Attributes<'_>,
) -> Result<()> {
    let mut unpaired: HashMap<_, _> = new.iter().map(|(k, value)| (*k, value)).collect();
    for (name, value) in old {
        let segment = PathSegment::Field((*name).to_owned().into());
        match (value, unpaired.remove(name)) {
            (Attribute::Map(old), Some(Attribute::Map(new))) => {
                comparer.inside(segment, |comparer| compare_attributes(comparer, old, new))?;
            }
            // The values are compared as text, because a NaN does not equal itself.
            (_, other) => {
                let other = other.map(Attribute::to_string);
                comparer.report_if_changed(segment, Some(value.to_string()), other);
            }
        }
    }
    for (name, value) in new.iter().filter(|(name, _)| unpaired.contains_key(name)) {
        let segment = PathSegment::Field((*name).to_owned().into());
        comparer.report_inside(segment, None, Some(value.to_string()));
    }
    Ok(())
}

/// Reports the parts of two tensor descriptors that differ.
pub(super) fn compare_descriptors(
    comparer: &mut FieldComparer,
    old: &TensorDesc,
    new: &TensorDesc,
) {
    if old == new {
        return;
    }
    let parts = |desc: &TensorDesc| {
        let ty = TensorType::from(desc);
        let tile = desc.layout.tile_shape();
        let layout = match ty.layout {
            Some(_) if desc.layout.is_tiled() => Some(format!("tile {}x{}", tile.y(), tile.x())),
            other => other.map(str::to_owned),
        };
        [
            ("shape", Some(format!("{:?}", ty.shape))),
            ("dtype", ty.dtype.map(str::to_owned)),
            ("layout", layout),
            ("memory", ty.memory.map(str::to_owned)),
            ("shard_spec", shard_text(desc)),
        ]
    };
    for ((name, old), (_, new)) in parts(old).into_iter().zip(parts(new)) {
        comparer.report_if_changed(name.into(), old, new);
    }
}
