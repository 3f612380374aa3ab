//! Converts tables from a source revision to a target revision, matching their fields by name.

use std::rc::Rc;

use foldhash::HashMap;
use ttflat_catalog::changes::{canonical_type, counterpart};
use ttflat_catalog::{SchemaId, changes};
use ttflat_flat::read::{MAX_DEPTH, Struct, Table, Value, Vector, too_deep, word};
use ttflat_flat::schema::{
    EnumDef, Field, Scalar, StructDef, TableDef, Type, UnionDef, short_name,
};
use ttflat_flat::write::{Encoder, Fields, Packed, Writer};
use ttflat_flat::{Framing, json};
use ttflat_support::{Result, cancel};

use super::changes::ChangeKind::{Harmless, Lost, Missing};
use super::changes::{Change, ChangeLog, PathSegment};
use crate::rules::is_required;
use crate::system::typical_value;

const SOURCE_LACKS_IT: &str = "the target has this field, and the source lacks it";

/// String fields that the runtime reads only for logging, so an empty string is good enough.
const LABELS: [&str; 5] = ["loc_info", "loc", "debug_info", "name", "callee_name"];

/// A value that has been converted for the target revision, ready to be put into a table.
#[derive(Clone)]
enum Converted {
    Inline(Packed),
    Offset(u32),
    Union { tag: u64, position: u32 },
    UnionVector { tags: u32, values: u32 },
}

/// The key under which a converted object is cached: its address in the source, and whatever else
/// the result depends on.
#[derive(PartialEq, Eq, Hash)]
enum SourceObject {
    Table {
        address: usize,
        source_type: usize,
        target_type: usize,
    },
    Text {
        address: usize,
    },
    /// A vector of numbers that needs no conversion. Different fields may share the copy.
    Numbers {
        address: usize,
        element_size: usize,
        align: usize,
    },
    /// Any other vector. Its conversion depends on the field, so the copy is reused only for the
    /// same field.
    Vector {
        address: usize,
        tags: usize,
        field: usize,
    },
}

/// For each field of the target's table, the source's field that it is converted from.
type FieldSources = Rc<[Option<&'static Field>]>;

pub(crate) struct Converter<'a> {
    writer: &'a mut Writer,
    log: ChangeLog,
    /// The objects that have been converted, so that shared objects stay shared.
    converted: HashMap<SourceObject, Converted>,
    /// Cached field mappings, by the addresses of the source's and the target's table definition.
    sources: HashMap<[usize; 2], FieldSources>,
    /// If present, this table replaces the `system_desc` of the root.
    descriptor: Option<Table<'a>>,
    /// Whether the tables are those of a whole file, from whose programs a hash can be derived.
    is_in_file: bool,
}

/// Whether dropping `value` loses nothing.
fn is_empty(value: &Value) -> Result<bool> {
    let table = match value {
        Value::Absent | Value::Text("") | Value::Flags(_, 0) => return Ok(true),
        Value::Vector(vector) => return Ok(vector.is_empty()),
        Value::Table(table) => table,
        _ => return Ok(false),
    };
    match table.def().short_name() {
        "MLIR" => Ok(table.text("source")?.is_none_or(str::is_empty)),
        "GoldenInfo" | "DebugInfo" => {
            for field in table.def().fields() {
                if !is_empty(&table.get(field)?)? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        _ => Ok(false),
    }
}

/// The value at a dotted path below `table`, or `Absent` if a table on the path is missing.
fn value_at<'a>(table: &Table<'a>, path: &str) -> Result<Value<'a>> {
    let mut value = Value::Table(*table);
    for name in path.split('.') {
        let Value::Table(table) = value else { return Ok(Value::Absent) };
        value = table.field(name)?;
    }
    Ok(value)
}

/// Describes a value for a change message, such as "a number". The contents are left out, so that
/// repeated changes to one field get the same message and are counted together.
fn describe(value: &Value) -> String {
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

fn is_tag(field: &Field) -> bool {
    matches!(field.ty.element(), Type::Tag(_))
}

fn put(fields: &mut Fields, field: &Field, converted: Option<Converted>) {
    let tag_field = &fields.def().fields()[field.index.saturating_sub(1)];
    match converted {
        None => {}
        Some(Converted::Inline(bytes)) => match field.ty {
            Type::Struct(_) => fields.put_struct(field, &bytes),
            _ => fields.put_scalar(field, word(&bytes)),
        },
        Some(Converted::Offset(position)) => fields.put_offset(field, position),
        Some(Converted::Union { tag, position }) => {
            fields.put_scalar(tag_field, tag);
            fields.put_offset(field, position);
        }
        Some(Converted::UnionVector { tags, values }) => {
            fields.put_offset(tag_field, tags);
            fields.put_offset(field, values);
        }
    }
}

impl<'a> Converter<'a> {
    /// Creates a converter whose target is the revision of `writer`.
    pub fn new(writer: &'a mut Writer, descriptor: Option<Table<'a>>) -> Self {
        let log = ChangeLog::default();
        Self {
            writer,
            log,
            converted: HashMap::default(),
            sources: HashMap::default(),
            descriptor,
            is_in_file: true,
        }
    }

    pub fn into_changes(self) -> Vec<Change> {
        self.log.changes
    }

    /// The changes so far.
    pub(super) fn changes(&mut self) -> &mut [Change] {
        &mut self.log.changes
    }

    /// Starts a new message, writes `table` into it as the target's type `def`, and returns it.
    pub(super) fn message(
        &mut self,
        table: &Table,
        def: &'static TableDef,
        framing: Framing,
    ) -> Result<&[u8]> {
        self.writer.reset();
        self.converted.clear();
        self.is_in_file = false;
        let position =
            self.table(table, def).map_err(|error| error.in_table(table.def().short_name()))?;
        self.writer.finish(position, def, framing)
    }

    /// Runs `work` with the path extended by `segment`, so that recorded changes and errors say
    /// where they occurred.
    fn inside<T>(
        &mut self,
        segment: PathSegment,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.log.path.push(segment);
        let result = work(self);
        self.log.path.pop();
        result.map_err(|error| match segment {
            PathSegment::Field { name, .. } => error.in_field(name),
            PathSegment::Item(index) => error.in_item(index),
        })
    }

    fn field_sources(&mut self, source: &'static TableDef, def: &'static TableDef) -> FieldSources {
        let key = [source, def].map(|def| std::ptr::from_ref(def).addr());
        let source_of = |field: &Field| {
            let names = source.fields().iter().map(|field| field.name);
            changes::counterpart(def.name, field.name, names).map(|index| &source.fields()[index])
        };
        let sources = self.sources.entry(key);
        Rc::clone(sources.or_insert_with(|| def.fields().iter().map(source_of).collect()))
    }

    /// Writes `table` as a table of the target's type `def`, and returns its position.
    pub(super) fn table(&mut self, table: &Table, def: &'static TableDef) -> Result<u32> {
        let key = SourceObject::Table {
            address: table.buffer().as_ptr().addr() + table.position(),
            source_type: table.def().id,
            target_type: def.id,
        };
        if let Some(&Converted::Offset(position)) = self.converted.get(&key) {
            return Ok(position);
        }
        if self.log.path.len() > 2 * MAX_DEPTH {
            return Err(too_deep());
        }
        cancel::tick()?;
        let mut fields = Fields::new(def);
        let sources = self.field_sources(table.def(), def);
        let is_root = def.is_file();
        // Two kinds of field are skipped here. A union's tag is written together with its value,
        // and the writer itself gives the root its schema id.
        for field in def.fields() {
            let is_schema_id = is_root && field.slot == SchemaId::SLOT;
            if !(is_tag(field) || is_schema_id) {
                self.field(table, sources[field.index], &mut fields, field)?;
            }
        }
        for old in table.def().fields() {
            let is_kept = sources.iter().flatten().any(|source| source.index == old.index);
            let is_schema_id = is_root && old.name == SchemaId::HASH_FIELD;
            if !(is_kept || is_tag(old) || is_schema_id) {
                let segment = PathSegment::Field { table: old.table, name: old.name };
                self.inside(segment, |this| this.drop_field(table, old))?;
            }
        }
        let position = self.writer.table(&mut fields)?;
        self.converted.insert(key, Converted::Offset(position));
        Ok(position)
    }

    /// Writes the replacement descriptor, if there is one, into the `system_desc` of a root table.
    pub fn descriptor_field(&mut self, fields: &mut Fields) -> Result<()> {
        let root = fields.def();
        let (Some(descriptor), Some(field)) = (self.descriptor, root.field("system_desc")) else {
            return Ok(());
        };
        let segment = PathSegment::Field { table: root.name, name: field.name };
        let converted = self.inside(segment, |this| {
            this.value(Value::Table(descriptor), Value::Absent, field, field.ty)
        })?;
        put(fields, field, converted);
        Ok(())
    }

    /// Converts the field `source` of `table`, and puts the result into `fields` as `field`.
    fn field(
        &mut self,
        table: &Table,
        source: Option<&Field>,
        fields: &mut Fields,
        field: &'static Field,
    ) -> Result<()> {
        let def = fields.def();
        if def.is_file() && field.name == "system_desc" && self.descriptor.is_some() {
            return self.descriptor_field(fields);
        }
        self.inside(PathSegment::Field { table: def.name, name: field.name }, |this| {
            let value = match (source, changes::stand_in(def.name, field.name)) {
                (Some(source), _) => table.get(source)?,
                (None, Some(path)) => value_at(table, path)?,
                (None, None) => Value::Absent,
            };
            let tag = match source {
                Some(source) if source.is_union_part() => {
                    table.get(&table.def().fields()[source.index - 1])?
                }
                _ => Value::Absent,
            };
            match (value, source) {
                (Value::Absent, Some(_)) => this.absent_value(fields, field),
                (Value::Absent, None) => this.new_field(table, fields, field),
                _ => {
                    let converted = this.value(value, tag, field, field.ty)?;
                    put(fields, field, converted);
                    Ok(())
                }
            }
        })
    }

    /// If `field` is one of [`LABELS`] and the runtime requires it, writes an empty string there
    /// and returns true.
    fn fill_label(&mut self, fields: &mut Fields, field: &'static Field) -> Result<bool> {
        if !(matches!(field.ty, Type::String) && LABELS.contains(&field.name) && is_required(field))
        {
            return Ok(false);
        }
        self.log.record(Harmless, "the source has no text here; the runtime gets an empty one");
        if let Some(empty) = self.value(Value::Text(""), Value::Absent, field, field.ty)?
            && let Converted::Offset(position) = empty
        {
            fields.put_offset(field, position);
        }
        Ok(true)
    }

    /// Handles a field that both revisions have, but that is absent in the source's table.
    fn absent_value(&mut self, fields: &mut Fields, field: &'static Field) -> Result<()> {
        if !self.fill_label(fields, field)? && field.default.is_some() {
            self.log.record(Missing, "the source has no value here, and the target needs one");
        }
        Ok(())
    }

    /// Fills in a field that only the target revision has, if a value is known, and records the
    /// change.
    fn new_field(
        &mut self,
        table: &Table,
        fields: &mut Fields,
        field: &'static Field,
    ) -> Result<()> {
        if self.fill_label(fields, field)? {
            return Ok(());
        }
        if changes::is_harmless(field.table, field.name) {
            self.log.record(Harmless, "the source has no such field; its default changes nothing");
            // The runtime expects the vector to be present even if it is empty.
            if matches!(field.ty, Type::Vector(_)) && !field.is_union_part() {
                let position = self.writer.offset_vector(&[], field)?;
                fields.put_offset(field, position);
            }
            return Ok(());
        }
        let plain = changes::plain_value(field.table, field.name);
        let plain = plain.and_then(|text| serde_json::from_str(text).ok());
        let (value, remedy) = match (typical_value(table, field.name)?, plain) {
            (Some(typical), _) => (Some(typical), "; it gets the architecture's typical value"),
            (None, Some(plain)) => (Some(plain), "; it gets the value for a single device"),
            _ if field.name == "program_hash" && self.is_in_file => {
                (None, "; it is derived from the function")
            }
            _ => (None, ""),
        };
        // Writing the value can fail, because an added schema may use a known field name for
        // another type.
        if let Some(value) = value
            && Encoder::new(self.writer).field(fields, field, &&value).is_err()
        {
            fields.remove(field);
            self.log.record(Missing, SOURCE_LACKS_IT);
            return Ok(());
        }
        self.log.record(Missing, &format!("{SOURCE_LACKS_IT}{remedy}"));
        Ok(())
    }

    /// Handles a field that only the source revision has, and records whether its value is lost.
    fn drop_field(&mut self, table: &Table, old: &Field) -> Result<()> {
        let value = table.get(old)?;
        if is_empty(&value)? {
            return Ok(());
        }
        let text = || json::summary(&value, old.ty);
        if let Some(path) = changes::stand_in(old.table, old.name) {
            if json::summary(&value_at(table, path)?, old.ty) != text() {
                self.record_lost(&value);
            }
            return Ok(());
        }
        // Dropping a number or flag at its default loses nothing, because 0 and false usually mean
        // "off". An enum's default is just its first member, which is as meaningful as any other.
        let is_default = old.default.is_some() && table.bits(old)? == old.default;
        let is_number = matches!(old.ty, Type::Scalar(_));
        if is_default && (is_number || changes::is_harmless(old.table, old.name)) {
            return Ok(());
        }
        if changes::plain_value(old.table, old.name).is_some_and(|plain| plain == text()) {
            self.log.record(Harmless, "the target has no such field, but always behaves this way");
        } else if changes::is_derived(old.table, old.name) {
            self.log.record(Harmless, "the target has no such field; it follows from others");
        } else {
            self.record_lost(&value);
        }
        Ok(())
    }

    fn record_lost(&mut self, value: &Value) {
        let message = format!("the target has no such field, so {} is lost", describe(value));
        self.log.record(Lost, &message);
    }
}

fn same_type(a: &'static str, b: &'static str) -> bool {
    canonical_type(a) == canonical_type(b)
}

/// The stored bits of `value` as a `scalar`. `None` unless that type holds the value exactly.
fn exact_number(value: Value, scalar: Scalar) -> Option<u64> {
    match value {
        Value::Bool(flag) => scalar.encode_exactly(flag.into()),
        Value::Int(number) => scalar.encode_exactly(number.into()),
        Value::UInt(number) => scalar.encode_exactly(number.into()),
        Value::Float(x) if scalar.size() == 8 || f64::from(x as f32) == x || x.is_nan() => {
            scalar.encode_float(x)
        }
        _ => None,
    }
}

/// Looks up the member `name` in the enum `def`, following renames between revisions, and returns
/// its stored value.
fn enum_member(def: &EnumDef, name: &'static str) -> Option<u64> {
    let index = counterpart(def.name, name, def.members.iter().map(|member| member.0))?;
    Some(def.members[index].1)
}

/// The index of the union member that has the same type as `value`. If several members have that
/// type, the one named `tag` is preferred.
fn union_member(def: &UnionDef, value: &Value, tag: Option<&str>) -> Option<usize> {
    let holds_it = |index: &usize| match (def.types[*index], value) {
        (Type::Table(def), Value::Table(table)) => same_type(def.name, table.def().name),
        (Type::Struct(def), Value::Struct(value)) => same_type(def.name, value.def().name),
        (member, value) => matches!((member, value), (Type::String, Value::Text(_))),
    };
    let same_name = def.tags.members.iter().position(|member| Some(member.0) == tag);
    same_name.filter(holds_it).or_else(|| (0..def.types.len()).find(holds_it))
}

impl Converter<'_> {
    fn record_unrepresentable(&mut self, what: &str, ty: Type) {
        let ty = ty.to_string().replace("tt.target.", "");
        self.log.record(Lost, &format!("the target's {ty} cannot hold {what}"));
    }

    /// Converts `value` to the type `ty`. If that type cannot hold the value, records the loss and
    /// returns `None`. For a union or a vector of unions, `tag` is the source's tag or vector of
    /// tags.
    fn value(
        &mut self,
        value: Value,
        tag: Value,
        field: &'static Field,
        ty: Type,
    ) -> Result<Option<Converted>> {
        let inline =
            |bits: u64| Converted::Inline(Packed::from_slice(&bits.to_le_bytes()[..ty.size()]));
        let converted = match (value, ty) {
            (_, Type::Scalar(scalar)) => exact_number(value, scalar).map(inline),
            (Value::Enum(old, index), Type::Enum(def)) if same_type(old.name, def.name) => {
                enum_member(def, old.members[index].0).map(inline)
            }
            (Value::Flags(old, bits), Type::Enum(def)) if same_type(old.name, def.name) => {
                let mut kept = 0;
                for flag in old.flags(bits) {
                    match enum_member(def, flag) {
                        Some(bit) => kept |= bit,
                        None => self.record_unrepresentable(flag, ty),
                    }
                }
                Some(inline(kept))
            }
            (Value::Struct(old), Type::Struct(def)) if same_type(old.def().name, def.name) => {
                Some(Converted::Inline(self.structure(old, def, field)?))
            }
            (Value::Text(text), Type::String) => Some(self.text(text, field)?),
            (Value::Table(table), Type::Table(def)) if same_type(table.def().name, def.name) => {
                Some(Converted::Offset(self.table(&table, def)?))
            }
            (Value::Table(table), Type::Nested(def)) if same_type(table.def().name, def.name) => {
                Some(self.nested(&table, def, field)?)
            }
            (_, Type::Union(def)) => match union_member(def, &value, tag.text()) {
                Some(index) => self.member(value, field, def, index)?,
                None => None,
            },
            (Value::Vector(array), Type::Array(def)) if array.len() == def.len => {
                let elements = self.elements(&array, None, field, def.element)?.0;
                (elements.len() == ty.size()).then(|| Converted::Inline(elements.into()))
            }
            (Value::Vector(vector), Type::Vector(element)) => {
                Some(self.vector(&vector, tag.vector(), field, *element)?)
            }
            _ => None,
        };
        if converted.is_none() {
            self.record_unrepresentable(&describe(&value), ty);
        }
        Ok(converted)
    }

    /// Converts `value` to the member of the union `def` that has this `index`.
    fn member(
        &mut self,
        value: Value,
        field: &'static Field,
        def: &UnionDef,
        index: usize,
    ) -> Result<Option<Converted>> {
        let (tag, ty) = (def.tags.members[index].1, def.types[index]);
        let position = match (self.value(value, Value::Absent, field, ty)?, ty) {
            (Some(Converted::Offset(position)), _) => position,
            (Some(Converted::Inline(bytes)), Type::Struct(def)) => {
                self.writer.union_struct(&bytes, def)?
            }
            _ => return Ok(None),
        };
        Ok(Some(Converted::Union { tag, position }))
    }

    /// Returns the cached conversion of the object `key`, and runs `convert` only the first time.
    fn convert_once(
        &mut self,
        key: SourceObject,
        convert: impl FnOnce(&mut Self) -> Result<Converted>,
    ) -> Result<Converted> {
        if let Some(converted) = self.converted.get(&key) {
            return Ok(converted.clone());
        }
        let converted = convert(self)?;
        self.converted.insert(key, converted.clone());
        Ok(converted)
    }

    /// Converts `table` to the root of a nested buffer, which can share no object with the rest.
    fn nested(
        &mut self,
        table: &Table,
        def: &'static TableDef,
        field: &'static Field,
    ) -> Result<Converted> {
        let key = SourceObject::Vector {
            address: table.buffer().as_ptr().addr() + table.position(),
            tags: 0,
            field: std::ptr::from_ref(field).addr(),
        };
        self.convert_once(key, |Converter { writer, log, .. }| {
            let position = writer.nested_with(def, field, |writer| {
                let mut inner = Converter::new(writer, None);
                std::mem::swap(log, &mut inner.log);
                let position = inner.table(table, def);
                *log = inner.log;
                position
            });
            position.map(Converted::Offset)
        })
    }

    fn text(&mut self, text: &str, field: &'static Field) -> Result<Converted> {
        let address = if text.is_empty() { 0 } else { text.as_ptr().addr() };
        self.convert_once(SourceObject::Text { address }, |this| {
            this.writer.string(text, Some(field)).map(Converted::Offset)
        })
    }

    /// Converts a struct member by member. `table_field` is the field of the table that contains
    /// the struct.
    fn structure(
        &mut self,
        old: Struct,
        def: &'static StructDef,
        table_field: &'static Field,
    ) -> Result<Packed> {
        let mut bytes = Packed::from_elem(0, def.size);
        let old_fields = &old.def().fields;
        for field in &def.fields {
            let source = counterpart(def.name, field.name, old_fields.iter().map(|old| old.name));
            let segment = PathSegment::Field { table: def.name, name: field.name };
            let converted = self.inside(segment, |this| {
                let Some(index) = source else {
                    this.log.record(Missing, SOURCE_LACKS_IT);
                    return Ok(None);
                };
                this.value(old.get(&old_fields[index])?, Value::Absent, table_field, field.ty)
            })?;
            if let Some(Converted::Inline(value)) = converted {
                bytes[field.offset..][..value.len()].copy_from_slice(&value);
            }
        }
        for field in old_fields {
            if counterpart(def.name, field.name, def.fields.iter().map(|new| new.name)).is_none() {
                self.inside(PathSegment::Field { table: def.name, name: field.name }, |this| {
                    this.record_lost(&old.get(field)?);
                    Ok(())
                })?;
            }
        }
        Ok(bytes)
    }

    fn vector(
        &mut self,
        vector: &Vector,
        tags: Option<Vector>,
        field: &'static Field,
        element: Type,
    ) -> Result<Converted> {
        let address = vector.bytes().as_ptr().addr();
        if matches!((vector.element(), element), (Type::Scalar(a), Type::Scalar(b)) if a == b) {
            return self.convert_once(
                SourceObject::Numbers {
                    address,
                    element_size: element.size(),
                    align: field.vector_align,
                },
                |this| {
                    cancel::tick()?;
                    this.writer.inline_vector(vector.bytes(), field).map(Converted::Offset)
                },
            );
        }
        let key = SourceObject::Vector {
            address,
            tags: tags.map_or(0, |tags| tags.start()),
            field: std::ptr::from_ref(field).addr(),
        };
        self.convert_once(key, |this| {
            let (bytes, positions, tags) = this.elements(vector, tags, field, element)?;
            Ok(match element {
                Type::Union(def) => Converted::UnionVector {
                    values: this.writer.offset_vector(&positions, field)?,
                    tags: this.writer.tag_vector(&tags, def, field)?,
                },
                _ if element.is_offset() => {
                    Converted::Offset(this.writer.offset_vector(&positions, field)?)
                }
                _ => Converted::Offset(this.writer.inline_vector(&bytes, field)?),
            })
        })
    }

    /// Converts each element of a vector or a fixed array. Returns the bytes of inline elements,
    /// the positions of other elements, and the tags if the elements are unions.
    fn elements(
        &mut self,
        vector: &Vector,
        tags: Option<Vector>,
        field: &'static Field,
        element: Type,
    ) -> Result<(Vec<u8>, Vec<u32>, Vec<u64>)> {
        let mut bytes = Vec::new();
        let mut new_tags = Vec::new();
        let mut positions = Vec::new();
        for index in 0..vector.len() {
            cancel::tick()?;
            let value = vector.get(index)?;
            let tag = tags.map_or(Ok(Value::Absent), |tags| tags.get(index))?;
            let segment = PathSegment::Item(index);
            match self.inside(segment, |this| this.value(value, tag, field, element))? {
                Some(Converted::Inline(value)) => bytes.extend(value),
                Some(Converted::Offset(position)) => positions.push(position),
                Some(Converted::Union { tag, position }) => {
                    new_tags.push(tag);
                    positions.push(position);
                }
                Some(Converted::UnionVector { .. }) | None => {}
            }
        }
        Ok((bytes, positions, new_tags))
    }
}
