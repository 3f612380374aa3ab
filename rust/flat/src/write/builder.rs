//! Builds a message one table at a time.

use std::fmt;

use ttflat_support::{Result, error};

use super::encoder::{Encoder, OpenTable, find_field};
use super::fields::Fields;
use super::input::{FieldSink, Input};
use super::snapshot::snapshot;
use super::value::{Offset, Value};
use super::writer::{Sharing, Writer};
use crate::append_map::AppendMap;
use crate::framing::Framing;
use crate::schema::{Field, Schema, TableDef};

/// Builds one message.
///
/// Names are looked up in the builder's own schema. A table of any other schema can be written from
/// its [`Resolved`] signature, and is a value for a field that has the same layout.
pub struct Builder {
    schema: Schema,
    writer: Writer,
    is_finished: bool,
}

/// A table whose fields are being added. Any number can be open at once.
#[derive(Debug)]
pub struct TableBuilder {
    fields: Fields,
    schema: Schema,
    builder_id: u64,
    /// The tags and values of unions. They are kept until the table ends, because a union can be
    /// written only when both its tag and its value are known.
    union_parts: Vec<(&'static Field, Value)>,
}

impl TableBuilder {
    /// The definition of the table that is being built.
    pub fn def(&self) -> &'static TableDef {
        self.fields.def()
    }
}

impl Builder {
    /// An empty builder.
    pub fn new(schema: impl Into<Schema>) -> Self {
        let schema = schema.into();
        Self { schema, writer: Writer::new(schema, Sharing::Never), is_finished: false }
    }

    /// The schema in which the builder looks names up.
    #[inline]
    pub fn schema(&self) -> Schema {
        self.schema
    }

    /// The number of bytes written so far.
    pub fn size(&self) -> usize {
        self.writer.written().len()
    }

    /// The id that marks an offset as belonging to this builder. [`Self::reset`] changes the id.
    #[inline]
    pub fn builder_id(&self) -> u64 {
        self.writer.builder_id()
    }

    /// Starts a new message in the same memory. Using an earlier [`Offset`] or [`TableBuilder`] is
    /// an error from then on.
    pub fn reset(&mut self) {
        self.writer.reset();
        self.is_finished = false;
    }

    /// The writer, set up for a table of `schema`.
    #[inline(always)]
    fn writer(&mut self, schema: Schema) -> Result<&mut Writer> {
        if self.is_finished {
            return Err(error!(
                Value,
                "this builder is finished; reset it to start another message"
            ));
        }
        self.writer.schema = schema;
        Ok(&mut self.writer)
    }

    /// Writes a string.
    pub fn create_string(&mut self, text: &str) -> Result<Offset> {
        let position = self.writer(self.schema)?.string(text, None)?;
        Ok(Offset { position, table: None, builder_id: self.builder_id() })
    }

    /// Writes the table with the qualified name `table`, from a map of its fields or a view.
    pub fn create_table(&mut self, table: &str, fields: &impl Input) -> Result<Offset> {
        let def = self.schema.table(table)?;
        let position = Encoder::new(self.writer(self.schema)?).root(def, fields)?;
        Ok(Offset { position, table: Some(def), builder_id: self.builder_id() })
    }

    /// Writes a table of a resolved type. `fill` sets the table's fields.
    #[inline(always)]
    pub fn create_resolved<I: Input>(
        &mut self,
        table: &Resolved,
        fill: impl FnOnce(&mut OpenTable<I>) -> Result<()>,
    ) -> Result<Offset> {
        self.write_table(table.schema, &mut Fields::new(table.def), fill)
    }

    #[inline(always)]
    fn write_table<I: Input>(
        &mut self,
        schema: Schema,
        fields: &mut Fields,
        fill: impl FnOnce(&mut OpenTable<I>) -> Result<()>,
    ) -> Result<Offset> {
        let def = fields.def();
        let mut encoder = Encoder::new(self.writer(schema)?);
        encoder.depth = 1;
        let mut table = OpenTable::new(&mut encoder, fields);
        let filled = fill(&mut table).and_then(|()| table.close());
        let position = filled.and_then(|()| encoder.writer.table(fields));
        let position = position.map_err(|error| error.in_table(def.short_name()))?;
        Ok(Offset { position, table: Some(def), builder_id: self.builder_id() })
    }

    /// Starts the table with the qualified name `table`.
    pub fn start(&self, table: &str) -> Result<TableBuilder> {
        Ok(self.start_in(self.schema, self.schema.table(table)?))
    }

    /// Like [`Self::start`], for a resolved type.
    #[inline]
    pub fn start_resolved(&self, table: &Resolved) -> TableBuilder {
        self.start_in(table.schema, table.def)
    }

    #[inline]
    fn start_in(&self, schema: Schema, def: &'static TableDef) -> TableBuilder {
        TableBuilder {
            fields: Fields::new(def),
            schema,
            builder_id: self.builder_id(),
            union_parts: Vec::new(),
        }
    }

    #[inline(always)]
    fn check_table_builder(&self, table_builder: &TableBuilder) -> Result<()> {
        if table_builder.builder_id == self.builder_id() {
            return Ok(());
        }
        Err(error!(
            Value,
            "this {} was started before its builder was reset",
            table_builder.def().short_name()
        ))
    }

    /// Sets the field `name` of an open table, replacing any earlier value, and returns the field's
    /// definition.
    pub fn add<I: Input>(
        &mut self,
        table_builder: &mut TableBuilder,
        name: &str,
        value: &I,
    ) -> Result<&'static Field> {
        let field = find_field::<I>(table_builder.def(), name, table_builder.schema)?;
        self.add_resolved(table_builder, field, value)?;
        Ok(field)
    }

    /// Like [`Self::add`], but takes the field's definition instead of its name. `field` must
    /// belong to [`TableBuilder::def`].
    #[inline(always)]
    pub fn add_resolved<I: Input>(
        &mut self,
        table_builder: &mut TableBuilder,
        field: &'static Field,
        value: &I,
    ) -> Result<()> {
        self.check_table_builder(table_builder)?;
        if field.is_union_part() {
            return self.add_union_part(table_builder, field, value);
        }
        let mut encoder = Encoder::new(self.writer(table_builder.schema)?);
        // If the new value is rejected, the earlier value must stay in place.
        let earlier = table_builder.fields.get(field).map(|_| table_builder.fields.clone());
        table_builder.fields.remove(field);
        encoder.field(&mut table_builder.fields, field, value).map_err(|error| {
            match earlier {
                Some(earlier) => table_builder.fields = earlier,
                None => table_builder.fields.remove(field),
            }
            error.in_table(table_builder.def().short_name())
        })
    }

    fn add_union_part<I: Input>(
        &mut self,
        table_builder: &mut TableBuilder,
        field: &'static Field,
        value: &I,
    ) -> Result<()> {
        let checked =
            Encoder::new(self.writer(table_builder.schema)?).check_union_part(field, value);
        let kept = checked.and_then(|()| {
            snapshot(value, table_builder.schema).map_err(|error| error.in_field(field.name))
        });
        let kept = kept.map_err(|error| error.in_table(table_builder.def().short_name()))?;
        table_builder.union_parts.retain(|(other, _)| other.index != field.index);
        table_builder.union_parts.push((field, kept));
        Ok(())
    }

    /// Writes a table that [`Self::start`] began, and returns its offset.
    #[inline]
    pub fn end_table(&mut self, table_builder: &TableBuilder) -> Result<Offset> {
        self.check_table_builder(table_builder)?;
        self.write_table(table_builder.schema, &mut table_builder.fields.clone(), |table| {
            table_builder.union_parts.iter().try_for_each(|(field, value)| {
                table.set_step(table_builder.def().plan().step(field), value)
            })
        })
    }

    /// Finishes the message whose root is `table`, in that table's default framing. The root of a
    /// file also gets its file identifier.
    pub fn finish(&mut self, table: Offset) -> Result<&[u8]> {
        self.finish_framed(table, None)
    }

    /// Like [`Self::finish`], but in `framing` if that is given.
    pub fn finish_framed(&mut self, table: Offset, framing: Option<Framing>) -> Result<&[u8]> {
        self.writer(self.schema)?.check_builder_id(table.builder_id)?;
        let def = table.table.ok_or_else(|| error!(Type, "expected a table, found a string"))?;
        let message = self.writer.finish(table.position, def, framing.unwrap_or(def.framing))?;
        self.is_finished = true;
        Ok(message)
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Builder for {}, {} bytes", self.schema, self.size())
    }
}

/// Names a table and some of its fields. A signature caches their definitions for each schema, so
/// that the names are looked up only once.
pub struct Signature {
    table: String,
    names: Vec<String>,
    /// A process uses few schemas, so the map needs only one bucket.
    resolved: AppendMap<usize, Resolved, 1>,
}

/// The result of looking up a [`Signature`] in one schema.
pub struct Resolved {
    /// The schema.
    pub schema: Schema,
    /// The table's definition.
    pub def: &'static TableDef,
    /// The field for each of the signature's names, or `None` if the schema lacks that field.
    pub fields: Vec<Option<&'static Field>>,
}

impl Signature {
    /// A signature for the table with the qualified name `table`, and the fields called `names`.
    pub fn new(table: String, names: Vec<String>) -> Self {
        Self { table, names, resolved: AppendMap::new() }
    }

    /// The qualified name of the table.
    pub fn table(&self) -> &str {
        &self.table
    }

    /// The names of the fields.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Looks the table and its fields up in `schema`. The result is cached.
    #[inline(always)]
    pub fn resolve(&self, schema: Schema) -> Result<&Resolved> {
        self.resolved.get_or_try_insert(schema.key(), || {
            let def = schema.table(&self.table)?;
            Ok(Resolved {
                schema,
                def,
                fields: self.names.iter().map(|name| def.field(name)).collect(),
            })
        })
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.table, self.names.join(", "))
    }
}
