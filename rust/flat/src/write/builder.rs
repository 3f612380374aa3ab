//! Building a message one table at a time.

use smallvec::SmallVec;
use ttflat_support::{Result, error};

use super::cells::Cell;
use super::encode::{Encoder, Filling, find_field};
use super::writer::Writer;
use super::{Input, Offset, Signature};
use crate::Revision;
use crate::schema::{Field, TableDef};

/// Builds one message for one revision.
pub struct Builder {
    writer: Writer,
    finished: bool,
}

/// A table whose fields are being added. Any number can be open at once.
pub struct Draft {
    def: &'static TableDef,
    token: u64,
    cells: SmallVec<[Cell; 8]>,
}

impl Draft {
    /// The table that it will be.
    pub fn def(&self) -> &'static TableDef {
        self.def
    }
}

/// The table that [`Builder::create`] is writing.
pub struct Fields<'b, I> {
    encoder: Encoder<'b>,
    filling: Filling<I>,
    names: &'b [String],
    resolved: &'b [Option<&'static Field>],
}

impl<I: Input> Fields<'_, I> {
    /// Sets the field whose name has this index in the signature.
    #[inline(always)]
    pub fn set_nth(&mut self, index: usize, value: &I) -> Result<()> {
        match self.resolved[index] {
            Some(field) => self.filling.set_field(&mut self.encoder, field, value),
            None => self.set(&self.names[index], value),
        }
    }

    /// Sets any field, once.
    #[inline(never)]
    pub fn set(&mut self, name: &str, value: &I) -> Result<()> {
        self.filling.set(&mut self.encoder, name, value)
    }
}

impl Builder {
    /// An empty builder.
    pub fn new(revision: Revision) -> Self {
        Self { writer: Writer::new(revision, false), finished: false }
    }

    /// The revision that it writes.
    pub fn revision(&self) -> Revision {
        self.writer.revision
    }

    /// The bytes written so far.
    pub fn size(&self) -> usize {
        self.writer.written().len()
    }

    /// What marks a value as belonging to this builder, until it is reset.
    pub fn token(&self) -> u64 {
        self.writer.token
    }

    /// Starts a new message in the same memory. Earlier offsets and drafts become errors.
    pub fn reset(&mut self) {
        self.writer.reset();
        self.finished = false;
    }

    #[inline]
    fn encoder(&mut self) -> Result<Encoder<'_>> {
        if self.finished {
            return Err(error!(
                Value,
                "this builder is finished; reset it to start another message"
            ));
        }
        // A failed call leaves the cells of its unfinished tables behind.
        self.writer.cells.clear();
        Ok(Encoder::new(&mut self.writer))
    }

    fn offset(&self, position: u32, table: Option<&'static TableDef>) -> Offset {
        Offset { position, table, token: self.token() }
    }

    /// Writes a string.
    pub fn create_string(&mut self, text: &str) -> Result<Offset> {
        let position = self.encoder()?.writer.string(text, None)?;
        Ok(self.offset(position, None))
    }

    /// Writes a table, whose fields `fill` sets.
    #[inline]
    pub fn create<I: Input>(
        &mut self,
        signature: &Signature,
        fill: impl FnOnce(&mut Fields<I>) -> Result<()>,
    ) -> Result<Offset> {
        let resolved = signature.resolve(self.revision())?;
        let (def, names, resolved) = (resolved.def, &signature.names, &resolved.fields);
        let encoder = Encoder { depth: 1, ..self.encoder()? };
        let fields = &mut Fields { encoder, filling: Filling::new(def), names, resolved };
        let position = (fill(fields))
            .and_then(|()| fields.filling.finish(&mut fields.encoder))
            .and_then(|()| fields.encoder.writer.end_table(def, 0))
            .map_err(|error| error.in_table(def.short_name()))?;
        Ok(Offset { position, table: Some(def), token: fields.encoder.writer.token })
    }

    /// Starts the table with the qualified name `table`.
    pub fn start(&self, table: &str) -> Result<Draft> {
        Ok(Draft {
            def: self.revision().table(table)?,
            token: self.token(),
            cells: SmallVec::new(),
        })
    }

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
    ///
    /// The tag and the value of a union need each other, so they are only checked here. The
    /// caller keeps them, and passes them to [`Self::end`].
    pub fn add<I: Input>(
        &mut self,
        draft: &mut Draft,
        name: &str,
        value: &I,
    ) -> Result<&'static Field> {
        self.check_draft(draft)?;
        let field = find_field::<I>(draft.def, name, self.revision())?;
        let mut encoder = self.encoder()?;
        match field.is_union_part() {
            true => encoder.check_union_part(field, value),
            false => encoder.field(field, value),
        }
        .map_err(|error| error.in_table(draft.def.short_name()))?;
        if draft.cells.iter().any(|cell| cell.slot == field.slot) {
            draft.cells.retain(|cell| cell.slot != field.slot);
        }
        self.writer.cells.iter().for_each(|&cell| draft.cells.push(cell));
        Ok(field)
    }

    /// Writes a draft, with the tags and values of its unions.
    pub fn end<I: Input>(
        &mut self,
        draft: &Draft,
        unions: &[(&'static Field, I)],
    ) -> Result<Offset> {
        self.check_draft(draft)?;
        let mut encoder = self.encoder()?;
        encoder.writer.cells.extend_from_slice(&draft.cells);
        let position = (encoder.unions(draft.def, unions))
            .and_then(|()| encoder.writer.end_table(draft.def, 0))
            .map_err(|error| error.in_table(draft.def.short_name()))?;
        Ok(self.offset(position, Some(draft.def)))
    }

    /// Completes the message around `table`, size-prefixed. A root table gets its identifier.
    pub fn finish(&mut self, table: Offset) -> Result<&[u8]> {
        self.encoder()?.writer.check_token(table.token)?;
        let def = table.table.ok_or_else(|| error!(Type, "expected a table, found a string"))?;
        self.finished = true;
        Ok(self.writer.finish(table.position, def))
    }
}
