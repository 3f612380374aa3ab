//! Writes the tables of one revision as those of another, field by field and by name.

use std::rc::Rc;

use foldhash::HashMap;
use ttflat_flat::json;
use ttflat_flat::read::{MAX_DEPTH, Table, Value, too_deep, word};
use ttflat_flat::schema::{Field, SchemaId, TableDef, Type, changes, short_name};
use ttflat_flat::write::{Encoder, Fields, Packed, Writer};
use ttflat_support::{Result, cancel};

use super::log::{ChangeLog, PathStep};
use super::report::Change;
use super::report::ChangeKind::{Harmless, Lost, Missing};
use crate::rules::is_required;
use crate::system::typical_value;

pub(super) const SOURCE_LACKS_IT: &str = "the target has this field, and the source lacks it";

/// The strings that the runtime reads only to log them, so that an empty one serves.
const LABELS: [&str; 5] = ["loc_info", "loc", "debug_info", "name", "callee_name"];

/// A value in the target's form.
#[derive(Clone)]
pub(super) enum Converted {
    Inline(Packed),
    Offset(u32),
    Union { tag: u8, position: u32 },
    UnionVector { tags: u32, values: u32 },
}

/// An object of the source by its address, and what it is converted to.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Object {
    Table {
        address: usize,
        source_type: usize,
        target_type: usize,
    },
    Text {
        address: usize,
    },
    /// Numbers that need no conversion, which any fields may share.
    Numbers {
        address: usize,
        element_size: usize,
    },
    /// Any other vector, which is shared only within one field.
    Vector {
        address: usize,
        tags: usize,
        field: usize,
    },
}

/// For each field of the target's table, the field of the source's that it comes from.
type FieldSources = Rc<[Option<&'static Field>]>;

pub(crate) struct Converter<'a> {
    pub(super) writer: &'a mut Writer,
    pub(super) log: ChangeLog,
    /// What each object became, so that what was shared stays shared.
    pub(super) done: HashMap<Object, Converted>,
    /// By the addresses of the source's and the target's definition.
    sources: HashMap<[usize; 2], FieldSources>,
    /// Stands in for the `system_desc` of the root.
    descriptor: Option<Table<'a>>,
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

/// The value at a dotted path.
fn follow<'a>(table: &Table<'a>, path: &str) -> Result<Value<'a>> {
    let mut value = Value::Table(*table);
    for name in path.split('.') {
        let Value::Table(table) = value else { return Ok(Value::Absent) };
        value = table.field(name)?;
    }
    Ok(value)
}

/// What sort of value this is, for a message that many values of a field can share.
pub(super) fn describe(value: &Value) -> String {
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
            fields.put_scalar(tag_field, tag.into());
            fields.put_offset(field, position);
        }
        Some(Converted::UnionVector { tags, values }) => {
            fields.put_offset(tag_field, tags);
            fields.put_offset(field, values);
        }
    }
}

impl<'a> Converter<'a> {
    /// A converter to the revision of `writer`.
    pub fn new(writer: &'a mut Writer, descriptor: Option<Table<'a>>) -> Self {
        let log = ChangeLog::default();
        Self { writer, log, done: HashMap::default(), sources: HashMap::default(), descriptor }
    }

    pub fn into_changes(self) -> Vec<Change> {
        self.log.changes
    }

    /// Runs `work` one step further down the path, which its changes and errors then name.
    pub(super) fn inside<T>(
        &mut self,
        step: PathStep,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.log.path.push(step);
        let result = work(self);
        self.log.path.pop();
        result.map_err(|error| match step {
            PathStep::Field { name, .. } => error.in_field(name),
            PathStep::Item(index) => error.in_item(index),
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

    /// Writes `table` as a `def`, and returns its position.
    pub(super) fn table(&mut self, table: &Table, def: &'static TableDef) -> Result<u32> {
        let key = Object::Table {
            address: table.buffer().as_ptr().addr() + table.position(),
            source_type: table.def().id,
            target_type: def.id,
        };
        if let Some(&Converted::Offset(position)) = self.done.get(&key) {
            return Ok(position);
        }
        if self.log.path.len() > 2 * MAX_DEPTH {
            return Err(too_deep());
        }
        cancel::tick()?;
        let mut fields = Fields::new(def);
        let sources = self.field_sources(table.def(), def);
        let is_root = def.root_of.is_some();
        // A tag goes with its value, and the writer gives the root its stamp.
        for field in def.fields() {
            let is_stamp = is_root && field.slot == SchemaId::SLOT;
            if !(is_tag(field) || is_stamp) {
                self.field(table, sources[field.index], &mut fields, field)?;
            }
        }
        for old in table.def().fields() {
            let is_kept = sources.iter().flatten().any(|source| source.index == old.index);
            let is_stamp = is_root && old.name == SchemaId::HASH_FIELD;
            if !(is_kept || is_tag(old) || is_stamp) {
                let step = PathStep::Field { table: old.table, name: old.name };
                self.inside(step, |this| this.drop_field(table, old))?;
            }
        }
        let position = self.writer.table(&mut fields)?;
        self.done.insert(key, Converted::Offset(position));
        Ok(position)
    }

    /// Gives a root the stand-in descriptor.
    pub fn descriptor_field(&mut self, fields: &mut Fields) -> Result<()> {
        let root = fields.def();
        let (Some(descriptor), Some(field)) = (self.descriptor, root.field("system_desc")) else {
            return Ok(());
        };
        let step = PathStep::Field { table: root.name, name: field.name };
        let converted = self.inside(step, |this| {
            this.value(Value::Table(descriptor), Value::Absent, field, field.ty)
        })?;
        put(fields, field, converted);
        Ok(())
    }

    /// Gives `fields` its `field`, from the field `source` of `table`.
    fn field(
        &mut self,
        table: &Table,
        source: Option<&Field>,
        fields: &mut Fields,
        field: &'static Field,
    ) -> Result<()> {
        let def = fields.def();
        if def.root_of.is_some() && field.name == "system_desc" && self.descriptor.is_some() {
            return self.descriptor_field(fields);
        }
        self.inside(PathStep::Field { table: def.name, name: field.name }, |this| {
            let value = match (source, changes::stand_in(def.name, field.name)) {
                (Some(source), _) => table.get(source)?,
                (None, Some(path)) => follow(table, path)?,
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

    /// Writes an empty string if `field` is a label that the runtime reads. Returns whether it is.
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

    /// A field that both revisions have, and in which the source has nothing.
    fn absent_value(&mut self, fields: &mut Fields, field: &'static Field) -> Result<()> {
        if !self.fill_label(fields, field)? && field.default.is_some() {
            self.log.record(Missing, "the source has no value here, and the target needs one");
        }
        Ok(())
    }

    /// A field that only the target has.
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
            // The runtime expects a vector even when there is nothing in it.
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
            _ if field.name == "program_hash" => (None, "; it is derived from the function"),
            _ => (None, ""),
        };
        // An added schema may give a known name to a field of another type.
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

    /// A field that only the source has.
    fn drop_field(&mut self, table: &Table, old: &Field) -> Result<()> {
        let value = table.get(old)?;
        if is_empty(&value)? {
            return Ok(());
        }
        let text = || json::summary(&value, old.ty);
        if let Some(path) = changes::stand_in(old.table, old.name) {
            if json::summary(&follow(table, path)?, old.ty) != text() {
                self.record_lost(&value);
            }
            return Ok(());
        }
        // The first member of an enum is a choice like any other; 0 and false usually mean "off".
        let is_default = old.default.is_some() && table.bits(old)? == old.default;
        let is_number = matches!(old.ty, Type::Scalar(_));
        if is_default && (is_number || changes::is_harmless(old.table, old.name)) {
            return Ok(());
        }
        if changes::plain_value(old.table, old.name).is_some_and(|plain| plain == text()) {
            self.log
                .record(Harmless, "the target has no such field, and behaves as this value says");
        } else if changes::is_derived(old.table, old.name) {
            self.log.record(Harmless, "the target has no such field; it follows from others");
        } else {
            self.record_lost(&value);
        }
        Ok(())
    }

    pub(super) fn record_lost(&mut self, value: &Value) {
        let message = format!("the target has no such field, so {} is lost", describe(value));
        self.log.record(Lost, &message);
    }
}
