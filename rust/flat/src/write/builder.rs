//! Building a message one table at a time.

use std::fmt;

use ttflat_support::{Result, error};

use super::encoder::{Encoder, find_field};
use super::fields::Fields;
use super::input::{FieldSink, Input};
use super::offset::Offset;
use super::open_table::OpenTable;
use super::snapshot::snapshot;
use super::value::Value;
use super::writer::{Sharing, Writer};
use crate::schema::{Field, Revision, TableDef};

/// Builds one message for one revision.
pub struct Builder {
    writer: Writer,
    is_finished: bool,
}

/// A table whose fields are being added. Any number can be open at once.
#[derive(Debug)]
pub struct TableBuilder {
    fields: Fields,
    token: u64,
    /// The tag and the value of a union need each other, so both wait for the end of the table.
    union_parts: Vec<(&'static Field, Value)>,
}

impl TableBuilder {
    /// The table that it will be.
    pub fn def(&self) -> &'static TableDef {
        self.fields.def()
    }
}

impl Builder {
    /// An empty builder.
    pub fn new(revision: Revision) -> Self {
        Self { writer: Writer::new(revision, Sharing::Never), is_finished: false }
    }

    /// The revision that it writes.
    #[inline]
    pub fn revision(&self) -> Revision {
        self.writer.revision
    }

    /// The bytes written so far.
    pub fn size(&self) -> usize {
        self.writer.written().len()
    }

    /// What marks a value as belonging to this builder, until it is reset.
    #[inline]
    pub fn token(&self) -> u64 {
        self.writer.token()
    }

    /// Starts a new message in the same memory. Earlier offsets and drafts become errors.
    pub fn reset(&mut self) {
        self.writer.reset();
        self.is_finished = false;
    }

    #[inline(always)]
    fn writer(&mut self) -> Result<&mut Writer> {
        if self.is_finished {
            return Err(error!(
                Value,
                "this builder is finished; reset it to start another message"
            ));
        }
        Ok(&mut self.writer)
    }

    /// Writes a string.
    pub fn create_string(&mut self, text: &str) -> Result<Offset> {
        let position = self.writer()?.string(text, None)?;
        Ok(Offset { position, table: None, token: self.token() })
    }

    /// Writes the table with the qualified name `table`, from a map of its fields or a view.
    pub fn create_table(&mut self, table: &str, fields: &impl Input) -> Result<Offset> {
        let def = self.revision().table(table)?;
        let position = Encoder::new(self.writer()?).root(def, fields)?;
        Ok(Offset { position, table: Some(def), token: self.token() })
    }

    /// Writes a table that the caller has looked up in this builder's revision. `fill` sets its
    /// fields.
    #[doc(hidden)]
    #[inline(always)]
    pub fn create_resolved<I: Input>(
        &mut self,
        def: &'static TableDef,
        fill: impl FnOnce(&mut OpenTable<I>) -> Result<()>,
    ) -> Result<Offset> {
        self.write_table(&mut Fields::new(def), fill)
    }

    #[inline(always)]
    fn write_table<I: Input>(
        &mut self,
        fields: &mut Fields,
        fill: impl FnOnce(&mut OpenTable<I>) -> Result<()>,
    ) -> Result<Offset> {
        let def = fields.def();
        let mut encoder = Encoder::new(self.writer()?);
        encoder.depth = 1;
        let mut table = OpenTable::new(&mut encoder, fields);
        let filled = fill(&mut table).and_then(|()| table.close());
        let position = filled.and_then(|()| encoder.writer.table(fields));
        let position = position.map_err(|error| error.in_table(def.short_name()))?;
        Ok(Offset { position, table: Some(def), token: self.token() })
    }

    /// Starts the table with the qualified name `table`.
    pub fn start(&self, table: &str) -> Result<TableBuilder> {
        Ok(self.start_resolved(self.revision().table(table)?))
    }

    /// [`Self::start`] for a table that the caller has looked up in this builder's revision.
    #[doc(hidden)]
    #[inline]
    pub fn start_resolved(&self, def: &'static TableDef) -> TableBuilder {
        TableBuilder { fields: Fields::new(def), token: self.token(), union_parts: Vec::new() }
    }

    #[inline(always)]
    fn check_draft(&self, draft: &TableBuilder) -> Result<()> {
        if draft.token == self.token() {
            return Ok(());
        }
        Err(error!(
            Value,
            "this {} was started before its builder was reset",
            draft.def().short_name()
        ))
    }

    /// Sets a field, or sets it anew, and returns it.
    pub fn add<I: Input>(
        &mut self,
        draft: &mut TableBuilder,
        name: &str,
        value: &I,
    ) -> Result<&'static Field> {
        let field = find_field::<I>(draft.def(), name, self.revision())?;
        self.add_resolved(draft, field, value)?;
        Ok(field)
    }

    /// [`Self::add`] for one of the fields of [`TableBuilder::def`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn add_resolved<I: Input>(
        &mut self,
        draft: &mut TableBuilder,
        field: &'static Field,
        value: &I,
    ) -> Result<()> {
        self.check_draft(draft)?;
        if field.is_union_part() {
            return self.add_union_part(draft, field, value);
        }
        let mut encoder = Encoder::new(self.writer()?);
        // A value that is refused must leave the earlier one in place.
        let earlier = draft.fields.get(field).map(|_| draft.fields.clone());
        draft.fields.remove(field);
        encoder.field(&mut draft.fields, field, value).map_err(|error| {
            match earlier {
                Some(earlier) => draft.fields = earlier,
                None => draft.fields.remove(field),
            }
            error.in_table(draft.def().short_name())
        })
    }

    fn add_union_part<I: Input>(
        &mut self,
        draft: &mut TableBuilder,
        field: &'static Field,
        value: &I,
    ) -> Result<()> {
        let checked = Encoder::new(self.writer()?).check_union_part(field, value);
        let kept = checked.and_then(|()| {
            snapshot(value, self.revision()).map_err(|error| error.in_field(field.name))
        });
        let kept = kept.map_err(|error| error.in_table(draft.def().short_name()))?;
        draft.union_parts.retain(|(other, _)| other.index != field.index);
        draft.union_parts.push((field, kept));
        Ok(())
    }

    /// Writes a draft.
    #[inline]
    pub fn end_table(&mut self, draft: &TableBuilder) -> Result<Offset> {
        self.check_draft(draft)?;
        self.write_table(&mut draft.fields.clone(), |table| {
            draft.union_parts.iter().try_for_each(|(field, value)| {
                table.set_step(draft.def().plan().step(field), value)
            })
        })
    }

    /// Completes the message around `table`, size-prefixed. A root table gets its identifier.
    pub fn finish(&mut self, table: Offset) -> Result<&[u8]> {
        self.writer()?.check_token(table.token)?;
        let def = table.table.ok_or_else(|| error!(Type, "expected a table, found a string"))?;
        let message = self.writer.finish(table.position, def)?;
        self.is_finished = true;
        Ok(message)
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Builder for revision {}, {} bytes", self.revision(), self.size())
    }
}
