//! Compares tables field by field, under any name that a field has had.

use foldhash::HashSet;
use serde::Serialize;
use ttflat_flat::json;
use ttflat_flat::read::{MAX_DEPTH, Table, Value, Vector, too_deep};
use ttflat_flat::schema::changes::{canonical_member, canonical_type, counterpart};
use ttflat_flat::schema::{Field, Type, changes};
use ttflat_support::{Result, quoted};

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

/// Whether a field is for people, or is a number that the compiler hands out as it goes.
pub(super) fn is_incidental(field: &Field) -> bool {
    matches!(
        field.name,
        "global_id" | "debug_info" | "debug_source" | "loc" | "loc_info" | "program_hash"
    ) || is_callee_field(field.name)
}

fn show(value: &Value<'_>, ty: Type) -> Option<String> {
    Some(match value {
        Value::Absent => return None,
        Value::Table(table) => format!("a {}", table.def().short_name()),
        Value::Text(text) => quoted(text),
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
            canonical_member(x.name, x.members[i].0) == canonical_member(y.name, y.members[j].0)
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

/// Collects the differences between tables.
#[derive(Default)]
pub(super) struct Comparer {
    pub found: Vec<FieldDifference>,
    /// Leave out references, and whatever [`is_incidental`].
    is_for_programs: bool,
    /// Pairs of objects, by address, that are known to be equal.
    equal: HashSet<(usize, usize)>,
    path: Vec<Result<&'static str, usize>>,
    /// Whether a field that only one revision has goes unreported.
    is_lenient: bool,
}

/// Whether two tables hold the same values.
pub(crate) fn same_table(a: &Table<'_>, b: &Table<'_>) -> Result<bool> {
    let mut comparer = Comparer::default();
    comparer.tables(a, b)?;
    Ok(comparer.found.is_empty())
}

impl Comparer {
    pub fn for_programs() -> Self {
        Self { is_for_programs: true, ..Self::default() }
    }

    pub fn report(&mut self, a: Option<String>, b: Option<String>) {
        let step = |step: &Result<&str, usize>| {
            step.map_or_else(|index| format!("[{index}]"), |name| format!(".{name}"))
        };
        let path =
            self.path.iter().map(step).collect::<String>().trim_start_matches('.').to_owned();
        self.found.push(FieldDifference { path, a, b });
    }

    /// Reports at one step below the current place.
    pub fn report_inside(
        &mut self,
        step: Result<&'static str, usize>,
        a: Option<String>,
        b: Option<String>,
    ) {
        self.path.push(step);
        self.report(a, b);
        self.path.pop();
    }

    pub fn inside(
        &mut self,
        step: Result<&'static str, usize>,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.path.len() > 2 * MAX_DEPTH {
            return Err(too_deep());
        }
        self.path.push(step);
        let result = work(self);
        self.path.pop();
        result
    }

    /// Compares the field `name` of two tables, if both revisions have it.
    pub fn field(&mut self, a: &Table<'_>, b: &Table<'_>, name: &str) -> Result<()> {
        let (Some(x), Some(y)) = (a.def().field(name), b.def().field(name)) else { return Ok(()) };
        self.inside(Ok(y.name), |this| this.values(&a.get(x)?, &b.get(y)?, y.ty))
    }

    /// Compares what two references say of their tensors. Revisions describe those differently.
    pub fn descriptors(&mut self, a: &Table<'_>, b: &Table<'_>) -> Result<()> {
        self.is_lenient = true;
        let result = self.tables(a, b);
        self.is_lenient = false;
        result
    }

    fn once(
        &mut self,
        pair: (usize, usize),
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let before = self.found.len();
        if !self.equal.contains(&pair) {
            work(self)?;
            if self.found.len() == before {
                self.equal.insert(pair);
            }
        }
        Ok(())
    }

    pub fn tables(&mut self, a: &Table<'_>, b: &Table<'_>) -> Result<()> {
        let (old, new) = (a.def().fields(), b.def().fields());
        let is_for_programs = self.is_for_programs;
        let matters = |field: &&Field| {
            !(matches!(field.ty.element(), Type::Tag(_)) || is_for_programs && is_incidental(field))
        };
        let twin = |field: &Field, others: &'static [Field]| match others.get(field.index) {
            Some(other) if other.name == field.name => Some(other),
            _ => counterpart(field.table, field.name, others.iter().map(|other| other.name))
                .map(|index| &others[index]),
        };
        for field in old.iter().filter(matters) {
            self.inside(Ok(field.name), |this| match twin(field, new) {
                Some(other) => this.values(&a.get(field)?, &b.get(other)?, field.ty),
                None => this.lone(a, field).map(|value| {
                    value.into_iter().for_each(|value| this.report(Some(value), None))
                }),
            })?;
        }
        for field in new.iter().filter(matters).filter(|field| twin(field, old).is_none()) {
            self.inside(Ok(field.name), |this| {
                this.lone(b, field)
                    .map(|value| value.into_iter().for_each(|value| this.report(None, Some(value))))
            })?;
        }
        Ok(())
    }

    /// The value of a field that the other revision lacks, if it says anything.
    fn lone(&self, table: &Table<'_>, field: &Field) -> Result<Option<String>> {
        let value = table.get(field)?;
        let is_unset = table.locate(field.slot).is_none()
            || value.vector().is_some_and(|vector| vector.is_empty());
        let follows = changes::is_derived(field.table, field.name)
            || changes::stand_in(field.table, field.name).is_some();
        let is_operand = self.is_for_programs
            && matches!(field.ty.element(), Type::Table(def) if is_reference(def));
        Ok(show(&value, field.ty)
            .filter(|_| !(self.is_lenient || is_unset || follows || is_operand)))
    }

    fn values(&mut self, a: &Value<'_>, b: &Value<'_>, ty: Type) -> Result<()> {
        let is_operand = |value: &Value| match (value, ty.element()) {
            (_, Type::Table(def)) => is_reference(def),
            (Value::Table(table), _) => is_reference(table.def()),
            _ => false,
        };
        match (a, b) {
            _ if self.is_for_programs && (is_operand(a) || is_operand(b)) => {}
            (Value::Table(a), Value::Table(b))
                if canonical_type(a.def().name) == canonical_type(b.def().name) =>
            {
                // Only descriptors are shared often enough to be worth remembering.
                return match self.is_lenient {
                    true => self.once((a.position(), b.position()), |this| this.tables(a, b)),
                    false => self.tables(a, b),
                };
            }
            (Value::Vector(a), Value::Vector(b)) => return self.vectors(a, b, ty),
            (Value::Vector(only), Value::Absent) | (Value::Absent, Value::Vector(only))
                if only.is_empty() => {}
            (Value::Text(x), Value::Text(y)) if x.len() > 256 && x != y => {
                let line = x
                    .lines()
                    .zip(y.lines())
                    .position(|(x, y)| x != y)
                    .unwrap_or(x.lines().count().min(y.lines().count()));
                let [x, y] = [x, y].map(|text| {
                    Some(format!(
                        "line {}: {}",
                        line + 1,
                        quoted(text.lines().nth(line).unwrap_or("").trim())
                    ))
                });
                self.report(x, y);
            }
            _ if same_plain(a, b) => {}
            _ => self.report(show(a, ty), show(b, ty)),
        }
        Ok(())
    }

    fn vectors(&mut self, a: &Vector<'_>, b: &Vector<'_>, ty: Type) -> Result<()> {
        let shown = || [a, b].map(|vector| show(&Value::Vector(*vector), ty));
        if a.element().is_offset() {
            for index in 0..a.len().max(b.len()) {
                self.inside(Err(index), |this| {
                    this.values(&a.get(index)?, &b.get(index)?, ty.element())
                })?;
            }
            return Ok(());
        }
        let compare = |this: &mut Self| {
            let first = match a.is_bytes() && b.is_bytes() {
                true if a.bytes() == b.bytes() => None,
                true => a.bytes().iter().zip(b.bytes()).position(|(a, b)| a != b),
                false => a.iter().zip(b.iter()).position(|(a, b)| {
                    !a.ok().zip(b.ok()).is_some_and(|(a, b)| same_plain(&a, &b))
                }),
            };
            match (first, shown()) {
                (None, _) if a.len() == b.len() => {}
                (Some(index), [x, y]) if x == y => {
                    let [x, y] =
                        [a.get(index)?, b.get(index)?].map(|value| show(&value, ty.element()));
                    this.report_inside(Err(index), x, y);
                }
                (_, [x, y]) => this.report(x, y),
            }
            Ok(())
        };
        if a.len() > 256 {
            self.once((a.start() - 4, b.start() - 4), compare)
        } else {
            compare(self)
        }
    }
}
