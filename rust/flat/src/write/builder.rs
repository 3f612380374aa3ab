//! Building a message one table at a time.

use std::fmt;

use smallvec::SmallVec;
use ttflat_support::{Result, error};

use super::cell::Cell;
use super::encoder::{Encoder, OpenTable, find_field};
use super::input::{FieldSink, Input};
use super::offset::Offset;
use super::signature::Signature;
use super::snapshot::snapshot;
use super::value::Value;
use super::writer::Writer;
use crate::schema::{Field, Revision, TableDef};

/// Builds one message for one revision.
pub struct Builder {
    writer: Writer,
    is_finished: bool,
}

/// A table whose fields are being added. Any number can be open at once.
#[derive(Debug)]
pub struct Draft {
    def: &'static TableDef,
    token: u64,
    cells: SmallVec<[Cell; 8]>,
    /// The tag and the value of a union need each other, so both wait for the end of the table.
    union_parts: Vec<(&'static Field, Value)>,
}

impl Draft {
    /// The table that it will be.
    pub fn def(&self) -> &'static TableDef {
        self.def
    }

    #[inline(always)]
    fn remove(&mut self, field: &Field) {
        if self.cells.iter().any(|cell| cell.slot == field.slot) {
            self.cells.retain(|cell| cell.slot != field.slot);
        }
    }
}

/// The table that [`Builder::create`] is writing.
pub struct Fields<'b, I> {
    table: OpenTable<'b, 'b, I>,
    names: &'b [String],
    resolved: &'b [Option<&'static Field>],
}

impl<I: Input> Fields<'_, I> {
    /// Sets the field whose name has this index in the signature.
    #[inline(always)]
    pub fn set_nth(&mut self, index: usize, value: &I) -> Result<()> {
        match self.resolved[index] {
            Some(field) => self.table.set_field(field, value),
            None => self.table.set(&self.names[index], value),
        }
    }

    /// Sets any field, once.
    pub fn set(&mut self, name: &str, value: &I) -> Result<()> {
        self.table.set(name, value)
    }
}

impl Builder {
    /// An empty builder.
    pub fn new(revision: Revision) -> Self {
        Self { writer: Writer::new(revision, false), is_finished: false }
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
        self.writer.token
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
        // A failed call leaves the cells of its unfinished tables behind.
        self.writer.cells.clear();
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

    /// Writes a table, whose fields `fill` sets.
    pub fn create<I: Input>(
        &mut self,
        signature: &Signature,
        fill: impl FnOnce(&mut Fields<I>) -> Result<()>,
    ) -> Result<Offset> {
        let resolved = signature.resolve(self.revision())?;
        self.write_table(resolved.def, |encoder| {
            let mut encoder = Encoder { depth: 1, ..Encoder::new(encoder.writer) };
            let table = OpenTable::new(&mut encoder, resolved.def);
            let mut fields = Fields { table, names: signature.names(), resolved: &resolved.fields };
            fill(&mut fields)?;
            fields.table.close()
        })
    }

    /// [`Self::create`] for a table that the caller has looked up in this builder's revision.
    #[doc(hidden)]
    #[inline(always)]
    pub fn create_resolved<I: Input>(
        &mut self,
        def: &'static TableDef,
        fill: impl FnOnce(&mut OpenTable<I>) -> Result<()>,
    ) -> Result<Offset> {
        self.write_table(def, |encoder| {
            let mut table = OpenTable::new(encoder, def);
            fill(&mut table)?;
            table.close()
        })
    }

    #[inline(always)]
    fn write_table(
        &mut self,
        def: &'static TableDef,
        fill: impl FnOnce(&mut Encoder) -> Result<()>,
    ) -> Result<Offset> {
        let mut encoder = Encoder { depth: 1, ..Encoder::new(self.writer()?) };
        let position = fill(&mut encoder).and_then(|()| encoder.writer.end_table(def, 0));
        let position = position.map_err(|error| error.in_table(def.short_name()))?;
        Ok(Offset { position, table: Some(def), token: encoder.writer.token })
    }

    /// Starts the table with the qualified name `table`.
    pub fn start(&self, table: &str) -> Result<Draft> {
        Ok(self.start_resolved(self.revision().table(table)?))
    }

    /// [`Self::start`] for a table that the caller has looked up in this builder's revision.
    #[doc(hidden)]
    #[inline]
    pub fn start_resolved(&self, def: &'static TableDef) -> Draft {
        Draft { def, token: self.token(), cells: SmallVec::new(), union_parts: Vec::new() }
    }

    #[inline(always)]
    fn check_draft(&self, draft: &Draft) -> Result<()> {
        if draft.token == self.token() {
            return Ok(());
        }
        Err(error!(
            Value,
            "this {} was started before its builder was reset",
            draft.def.short_name()
        ))
    }

    /// Sets a field, or sets it anew, and returns it.
    pub fn add<I: Input>(
        &mut self,
        draft: &mut Draft,
        name: &str,
        value: &I,
    ) -> Result<&'static Field> {
        let field = find_field::<I>(draft.def, name, self.revision())?;
        self.add_resolved(draft, field, value)?;
        Ok(field)
    }

    /// [`Self::add`] for one of the fields of [`Draft::def`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn add_resolved<I: Input>(
        &mut self,
        draft: &mut Draft,
        field: &'static Field,
        value: &I,
    ) -> Result<()> {
        self.check_draft(draft)?;
        if field.is_union_part() {
            return self.add_union_part(draft, field, value);
        }
        let encoded = Encoder::new(self.writer()?).field(field, value);
        encoded.map_err(|error| error.in_table(draft.def.short_name()))?;
        draft.remove(field);
        for &cell in &self.writer.cells {
            draft.cells.push(cell);
        }
        Ok(())
    }

    fn add_union_part<I: Input>(
        &mut self,
        draft: &mut Draft,
        field: &'static Field,
        value: &I,
    ) -> Result<()> {
        let checked = Encoder::new(self.writer()?).check_union_part(field, value);
        let kept = checked.and_then(|()| {
            snapshot(value, self.revision()).map_err(|error| error.in_field(field.name))
        });
        let kept = kept.map_err(|error| error.in_table(draft.def.short_name()))?;
        draft.union_parts.retain(|(other, _)| other.index != field.index);
        draft.union_parts.push((field, kept));
        Ok(())
    }

    /// Writes a draft.
    #[inline]
    pub fn end_table(&mut self, draft: &Draft) -> Result<Offset> {
        self.end_with(draft, &draft.union_parts)
    }

    /// [`Self::end_table`], with other values for some tags and values of the draft's unions.
    pub fn end<I: Input>(
        &mut self,
        draft: &Draft,
        unions: &[(&'static Field, I)],
    ) -> Result<Offset> {
        let mut parts = Vec::new();
        for (field, value) in unions {
            parts.push((*field, snapshot(value, self.revision())?));
        }
        // Of two parts for one field, the first counts.
        parts.extend_from_slice(&draft.union_parts);
        self.end_with(draft, &parts)
    }

    #[inline(always)]
    fn end_with(&mut self, draft: &Draft, unions: &[(&'static Field, Value)]) -> Result<Offset> {
        self.check_draft(draft)?;
        self.write_table(draft.def, |encoder| {
            encoder.writer.cells.extend_from_slice(&draft.cells);
            encoder.unions(draft.def, unions)
        })
    }

    /// Completes the message around `table`, size-prefixed. A root table gets its identifier.
    pub fn finish(&mut self, table: Offset) -> Result<&[u8]> {
        self.writer()?.check_token(table.token)?;
        let def = table.table.ok_or_else(|| error!(Type, "expected a table, found a string"))?;
        self.is_finished = true;
        Ok(self.writer.finish(table.position, def))
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Builder for revision {}, {} bytes", self.revision(), self.size())
    }
}

impl<I> fmt::Debug for Fields<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fields").field("names", &self.names).finish_non_exhaustive()
    }
}
