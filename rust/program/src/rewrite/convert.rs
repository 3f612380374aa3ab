//! Rewrites a file for another revision, by name, and accounts for all that does not carry over.

use std::rc::Rc;

use foldhash::HashMap;
use ttflat_flat::read::{MAX_DEPTH, Struct, Table, Value, Vector, too_deep};
use ttflat_flat::schema::changes::{canonical_type, counterpart};
use ttflat_flat::schema::{
    EnumDef, Field, Stamp, StructDef, TableDef, Type, UnionDef, changes, short_name,
};
use ttflat_flat::write::{Packed, Writer, no_hash};
use ttflat_flat::{Binary, Revision, json};
use ttflat_support::Result;

use super::report::ChangeKind::{self, Harmless, Lost, Missing};
use super::report::{Change, Conversion};

/// Rewrites `binary` for the revision `to`. What was shared stays shared.
pub fn convert(binary: &Binary, to: Revision) -> Result<Conversion> {
    let (root, kind) = (binary.exact_root()?, binary.kind());
    let (def, stamp) = (to.table(kind.root())?, to.stamp(kind)?.ok_or_else(|| no_hash(to, kind))?);
    if let Some(bytes) = binary.restamped(to, stamp).filter(|_| def.same_layout(root.def())) {
        return Ok(Conversion { binary: Binary::written(bytes, to)?, changes: Vec::new() });
    }
    let mut converter = Converter {
        writer: Writer::new(to, false),
        done: HashMap::default(),
        sources: HashMap::default(),
        path: Vec::new(),
        changes: Vec::new(),
        known: HashMap::default(),
    };
    let position = converter.table(&root, def).map_err(|error| error.in_file(binary.path()))?;
    converter.writer.finish(position, def);
    Ok(Conversion {
        binary: Binary::written(converter.writer.into_bytes(), to)?,
        changes: converter.changes,
    })
}

enum Step {
    Field(&'static str, &'static str),
    Item(usize),
}

/// A value in the target's form.
enum Converted {
    Inline(Packed),
    Offset(u32),
    /// A member of a union: its tag and position.
    Member(u8, u32),
    /// A vector of unions: the positions of its tags and values.
    Members(u32, u32),
}

struct Converter {
    writer: Writer,
    /// Where each object went, by its address and the address of what it became.
    done: HashMap<[usize; 3], (u32, u32)>,
    /// For each pair of tables, the source's field for each of the target's.
    sources: HashMap<[usize; 2], Rc<[Option<&'static Field>]>>,
    path: Vec<Step>,
    changes: Vec<Change>,
    known: HashMap<(ChangeKind, &'static str, &'static str, String), usize>,
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Absent | Value::Text("") | Value::Flags(_, 0) => true,
        Value::Vector(vector) => vector.is_empty(),
        Value::Table(table) if table.def().short_name() == "MLIR" => {
            table.text("source").is_ok_and(|text| text.is_none_or(str::is_empty))
        }
        Value::Table(table) if matches!(table.def().short_name(), "GoldenInfo" | "DebugInfo") => {
            table
                .def()
                .fields()
                .iter()
                .all(|field| table.get(field).is_ok_and(|inner| is_empty(&inner)))
        }
        _ => false,
    }
}

/// The value at a dotted path.
fn follow<'a>(table: &Table<'a>, path: &str) -> Result<Value<'a>> {
    let step =
        |value: Value<'a>, name| value.table().map_or(Ok(Value::Absent), |table| table.field(name));
    path.split('.').try_fold(Value::Table(*table), step)
}

fn brief(value: &Value) -> String {
    match value {
        Value::Table(table) => format!("a {}", table.def().short_name()),
        Value::Vector(vector) => {
            format!("a vector of {}", short_name(&vector.element().to_string()))
        }
        Value::Struct(value) => format!("a {}", short_name(value.def().name)),
        Value::Text(_) => "text".to_owned(),
        Value::Enum(..) | Value::Flags(..) | Value::Absent => json::summary(value, Type::String),
        _ => "a number".to_owned(),
    }
}

impl Converter {
    fn inside<T>(&mut self, step: Step, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.path.push(step);
        let result = work(self);
        match self.path.pop() {
            Some(Step::Field(_, name)) => result.map_err(|error| error.in_field(name)),
            Some(Step::Item(index)) => result.map_err(|error| error.in_item(index)),
            None => result,
        }
    }

    /// Records a change at the current path. Equal ones are counted, not repeated.
    fn report(&mut self, kind: ChangeKind, message: String) {
        let mut fields = self
            .path
            .iter()
            .filter_map(|s| if let Step::Field(t, f) = s { Some((*t, *f)) } else { None });
        let (table, name) = fields.next_back().unwrap_or_default();
        let index =
            *self.known.entry((kind, table, name, message.clone())).or_insert(self.changes.len());
        if index == self.changes.len() {
            let step = |step: &Step| match step {
                Step::Field(_, name) => format!(".{name}"),
                Step::Item(index) => format!("[{index}]"),
            };
            let path = self.path.iter().map(step).collect::<String>().split_off(1);
            self.changes.push(Change {
                kind,
                field: format!("{}.{name}", short_name(table)),
                path,
                count: 0,
                message,
            });
        }
        self.changes[index].count += 1;
    }

    fn cannot_hold<T>(&mut self, what: &str, ty: Type) -> Option<T> {
        self.report(
            Lost,
            format!("the target's {} cannot hold {what}", ty.to_string().replace("tt.target.", "")),
        );
        None
    }

    fn table(&mut self, table: &Table, def: &'static TableDef) -> Result<u32> {
        let key = [table.position(), table.def().id, std::ptr::from_ref(def).addr()];
        if let Some(&(position, _)) = self.done.get(&key) {
            return Ok(position);
        }
        if self.path.len() > 2 * MAX_DEPTH {
            return Err(too_deep());
        }
        let (old_fields, first) = (table.def().fields(), self.writer.cells.len());
        let sources = Rc::clone(self.sources.entry([key[1], key[2]]).or_insert_with(|| {
            let source = |field: &Field| {
                counterpart(def.name, field.name, old_fields.iter().map(|f| f.name))
            };
            def.fields().iter().map(|field| source(field).map(|index| &old_fields[index])).collect()
        }));
        // A tag goes with its value, and the stamp is written anew.
        let is_own = |field: &&Field| {
            let is_stamp = def.root_of.is_some()
                && field.slot == Stamp::SLOT
                && field.name == Stamp::HASH_FIELD;
            !is_stamp && !matches!(field.ty.element(), Type::Tag(_))
        };
        for field in def.fields().iter().filter(is_own) {
            let source =
                sources[field.index].filter(|_| def.root_of.is_none() || field.slot != Stamp::SLOT);
            if source.is_some() || sources[field.index].is_none() {
                self.inside(Step::Field(def.name, field.name), |this| {
                    this.fill(table, source, def, field)
                })?;
            }
        }
        let is_dropped =
            |old: &&Field| !sources.iter().flatten().any(|source| source.index == old.index);
        for old in old_fields.iter().filter(is_own).filter(is_dropped) {
            self.inside(Step::Field(old.table, old.name), |this| this.drop_field(table, old))?;
        }
        let position = self.writer.end_table(def, first)?;
        self.done.insert(key, (position, 0));
        Ok(position)
    }

    fn fill(
        &mut self,
        table: &Table,
        source: Option<&Field>,
        def: &'static TableDef,
        field: &'static Field,
    ) -> Result<()> {
        let value = match (source, changes::stand_in(def.name, field.name)) {
            (Some(source), _) => table.get(source)?,
            (None, Some(path)) => follow(table, path)?,
            (None, None) => Value::Absent,
        };
        let converted = match value {
            Value::Absent if source.is_some() && field.default.is_none() => None,
            Value::Absent if source.is_some() => {
                self.report(
                    Missing,
                    "the source has no value here, and the target needs one".to_owned(),
                );
                None
            }
            Value::Absent if changes::is_harmless(def.name, field.name) => {
                self.report(
                    Harmless,
                    "the source has no such field; its default changes nothing".to_owned(),
                );
                // The runtime expects a vector even when there is nothing in it.
                let is_plain_vector = matches!(field.ty, Type::Vector(_)) && !field.is_union_part();
                is_plain_vector
                    .then(|| self.writer.offset_vector(&[], field))
                    .transpose()?
                    .map(Converted::Offset)
            }
            Value::Absent => {
                self.report(
                    Missing,
                    "the target has this field, and the source lacks it".to_owned(),
                );
                None
            }
            value => {
                let tag = source
                    .filter(|source| source.is_union_part())
                    .map(|s| &table.def().fields()[s.index - 1]);
                self.value(
                    value,
                    tag.map_or(Ok(Value::Absent), |tag| table.get(tag))?,
                    field,
                    field.ty,
                )?
            }
        };
        let tag_field = &def.fields()[field.index.saturating_sub(1)];
        match converted {
            None => {}
            Some(Converted::Inline(bytes)) if matches!(field.ty, Type::Struct(_)) => {
                self.writer.put_struct(field, &bytes)
            }
            Some(Converted::Inline(bytes)) => {
                self.writer.put_scalar(field, ttflat_flat::write::word(&bytes))
            }
            Some(Converted::Offset(position)) => self.writer.put_offset(field, position),
            Some(Converted::Member(tag, position)) => {
                self.writer.put_scalar(tag_field, tag.into());
                self.writer.put_offset(field, position);
            }
            Some(Converted::Members(tags, values)) => {
                self.writer.put_offset(tag_field, tags);
                self.writer.put_offset(field, values);
            }
        }
        Ok(())
    }

    fn drop_field(&mut self, table: &Table, old: &Field) -> Result<()> {
        let (value, name) = (table.get(old)?, table.def().name);
        let stand_in =
            changes::stand_in(name, old.name).map(|path| follow(table, path)).transpose()?;
        let is_default = old.default.is_some() && table.bits(old)? == old.default;
        // The first member of an enum is a choice like any other; 0 and false usually mean "off".
        let is_off = is_default
            && (matches!(old.ty, Type::Scalar(_)) || changes::is_harmless(name, old.name));
        match stand_in {
            _ if is_empty(&value) => {}
            Some(other) if json::summary(&other, old.ty) == json::summary(&value, old.ty) => {}
            None if is_off => {}
            None if changes::plain_value(name, old.name)
                .is_some_and(|plain| plain == json::summary(&value, old.ty)) =>
            {
                self.report(
                    Harmless,
                    "the target has no such field, and behaves as this value says".to_owned(),
                );
            }
            None if changes::is_derived(name, old.name) => {
                self.report(
                    Harmless,
                    "the target has no such field; it follows from others".to_owned(),
                );
            }
            _ => self.report(
                Lost,
                format!("the target has no such field, so {} is lost", brief(&value)),
            ),
        }
        Ok(())
    }

    /// `value` as a `ty`, or `None` if that cannot hold it. `tag` is the tag, or tags, of a union.
    fn value(
        &mut self,
        value: Value,
        tag: Value,
        field: &'static Field,
        ty: Type,
    ) -> Result<Option<Converted>> {
        let inline =
            |bits: u64| Converted::Inline(Packed::from_slice(&bits.to_le_bytes()[..ty.size()]));
        let same = |a, b| canonical_type(a) == canonical_type(b);
        let number = match (value, ty) {
            (Value::Bool(flag), Type::Scalar(scalar)) => scalar.encode_exactly(flag.into()),
            (Value::Int(number), Type::Scalar(scalar)) => scalar.encode_exactly(number.into()),
            (Value::UInt(number), Type::Scalar(scalar)) => scalar.encode_exactly(number.into()),
            (Value::Float(x), Type::Scalar(scalar))
                if scalar.size() == 8 || f64::from(x as f32) == x || x.is_nan() =>
            {
                scalar.encode_float(x)
            }
            (Value::Enum(old, index), Type::Enum(def)) if same(old.name, def.name) => {
                member(def, old.members[index].0)
            }
            (Value::Flags(old, bits), Type::Enum(def)) if same(old.name, def.name) => {
                let flags = old
                    .flags(bits)
                    .map(|flag| member(def, flag).or_else(|| self.cannot_hold(flag, ty)));
                Some(flags.flatten().fold(0, |all, flag| all | flag))
            }
            (Value::Struct(old), Type::Struct(def)) if same(old.def().name, def.name) => {
                return Ok(Some(Converted::Inline(self.structure(old, def, field)?)));
            }
            (Value::Text(text), Type::String) => {
                let key = [text.as_ptr().addr(), usize::MAX, 0];
                let known = self.done.get(&key).map(|done| Ok(done.0));
                let position = known.unwrap_or_else(|| self.writer.string(text, Some(field)))?;
                self.done.insert(key, (position, 0));
                return Ok(Some(Converted::Offset(position)));
            }
            (Value::Table(table), Type::Table(def)) if same(table.def().name, def.name) => {
                return Ok(Some(Converted::Offset(self.table(&table, def)?)));
            }
            (Value::Table(table), Type::Union(def)) => {
                match union_member(def, &table, tag.text()) {
                    Some(index) => {
                        let position = self.table(&table, def.tables[index])?;
                        return Ok(Some(Converted::Member(
                            def.tags.members[index].1 as u8,
                            position,
                        )));
                    }
                    None => None,
                }
            }
            (Value::Vector(vector), Type::Vector(element)) => {
                return self.vector(&vector, tag, field, element).map(Some);
            }
            _ => None,
        };
        Ok(number.map(inline).or_else(|| self.cannot_hold(&brief(&value), ty)))
    }

    fn structure(
        &mut self,
        old: Struct,
        def: &'static StructDef,
        outer: &'static Field,
    ) -> Result<Packed> {
        let (mut bytes, old_fields) = (Packed::from_elem(0, def.size), &old.def().fields);
        for field in &def.fields {
            self.inside(Step::Field(def.name, field.name), |this| {
                let Some(index) =
                    counterpart(def.name, field.name, old_fields.iter().map(|f| f.name))
                else {
                    this.report(
                        Missing,
                        "the target has this field, and the source lacks it".to_owned(),
                    );
                    return Ok(());
                };
                if let Some(Converted::Inline(value)) =
                    this.value(old.get(&old_fields[index])?, Value::Absent, outer, field.ty)?
                {
                    bytes[field.offset..][..value.len()].copy_from_slice(&value);
                }
                Ok(())
            })?;
        }
        for field in old_fields
            .iter()
            .filter(|f| counterpart(def.name, f.name, def.fields.iter().map(|f| f.name)).is_none())
        {
            self.inside(Step::Field(def.name, field.name), |this| {
                this.report(
                    Lost,
                    format!("the target has no such field, so {} is lost", brief(&old.get(field)?)),
                );
                Ok(())
            })?;
        }
        Ok(bytes)
    }

    fn vector(
        &mut self,
        vector: &Vector,
        tags: Value,
        field: &'static Field,
        element: &'static Type,
    ) -> Result<Converted> {
        let is_union = matches!(element, Type::Union(_));
        let finish = |(values, tags)| {
            if is_union { Converted::Members(tags, values) } else { Converted::Offset(values) }
        };
        // Vectors of numbers are shared between fields; any other only within one.
        let is_same =
            matches!((vector.element(), element), (Type::Scalar(a), Type::Scalar(b)) if a == *b);
        let holder = if is_same { element.size() } else { std::ptr::from_ref(field).addr() };
        let key =
            [vector.start(), usize::MAX - 1 - tags.vector().map_or(0, |tags| tags.start()), holder];
        if let Some(&done) = self.done.get(&key) {
            return Ok(finish(done));
        }
        let (mut bytes, mut positions) = (Vec::new(), Vec::new());
        for index in 0..if is_same { 0 } else { vector.len() } {
            let (value, tag) = (
                vector.get(index)?,
                tags.vector().map_or(Ok(Value::Absent), |tags| tags.get(index))?,
            );
            match self.inside(Step::Item(index), |this| this.value(value, tag, field, *element))? {
                Some(Converted::Inline(value)) => bytes.extend(value),
                Some(Converted::Offset(position)) => positions.push(position),
                Some(Converted::Member(tag, position)) => {
                    bytes.push(tag);
                    positions.push(position);
                }
                Some(Converted::Members(..)) | None => {}
            }
        }
        let done = match element.is_offset() {
            true if is_union => (
                self.writer.offset_vector(&positions, field)?,
                self.writer.tag_vector(&bytes, field)?,
            ),
            true => (self.writer.offset_vector(&positions, field)?, 0),
            false => (
                self.writer.inline_vector(if is_same { vector.bytes() } else { &bytes }, field)?,
                0,
            ),
        };
        self.done.insert(key, done);
        Ok(finish(done))
    }
}

fn member(def: &EnumDef, name: &'static str) -> Option<u64> {
    counterpart(def.name, name, def.members.iter().map(|member| member.0))
        .map(|index| def.members[index].1)
}

/// The member that holds such a table; of several, the one with the same tag.
fn union_member(def: &UnionDef, table: &Table, tag: Option<&str>) -> Option<usize> {
    let same_name = def.tags.members.iter().position(|member| Some(member.0) == tag);
    let holds =
        |index: &usize| canonical_type(def.tables[*index].name) == canonical_type(table.def().name);
    same_name.filter(holds).or_else(|| (0..def.tables.len()).find(holds))
}
