//! Copies a table from another buffer into the writer. Objects that are shared in the source stay
//! shared in the copy, except within the first 4 KiB of a message that is not a file.

use ttflat_support::{Result, cancel, error};

use super::encoder::{Encoder, FieldsSet, Positions};
use super::fields::{Fields, copy_short};
use super::writer::Sharing;
use crate::read::{
    MAX_DEPTH, MAX_MASKED, Subtree, Table, Value, Vector, is_maskable, member_at, prefetch_after,
    too_deep, undeclared, wire,
};
use crate::schema::{Action, Step, TableDef, Type};

/// The type id for strings in the keys of `Encoder::copies`. Tables use their own ids, and vectors
/// use ids that count down from this one.
const STRING_TYPE_ID: usize = usize::MAX;

/// The buffer that is copied from.
struct SourceBuffer<'a> {
    buf: &'a [u8],
    /// Identifies this buffer, because one encoder may copy from several buffers.
    id: u64,
    uses_templates: bool,
}

impl Encoder<'_> {
    /// Copies `view` as a table of the type `def`. `source` identifies the view's buffer, because
    /// one encoder may copy from several buffers.
    #[inline]
    pub fn copy(&mut self, def: &'static TableDef, view: &Table<'_>, source: u64) -> Result<u32> {
        if !view.def().same_layout(def) {
            return Err(error!(
                Revision,
                "this {} has another layout than in revision {}; use convert to change revisions",
                def.short_name(),
                self.writer.revision
            ));
        }
        let buf = view.buffer();
        let uses_templates = self.editor.is_none() && buf.len() < MAX_MASKED;
        if uses_templates {
            prefetch_after(buf);
        }
        self.copy_table(&SourceBuffer { buf, id: source, uses_templates }, view.position(), def)
    }

    /// Copies the source object at `pos` by calling `copy`, unless the object was copied earlier.
    /// Returns the position of the copy. `ty` is the object's type id.
    #[inline(always)]
    fn copy_once(
        &mut self,
        source: &SourceBuffer<'_>,
        pos: usize,
        ty: usize,
        copy: impl FnOnce(&mut Self) -> Result<u32>,
    ) -> Result<u32> {
        // For speed, a small message skips the lookup and may copy a shared object several times.
        // The waste is bounded, because each copy grows the message and lookups start at 4 KiB.
        let key = (!self.writer.is_small()).then_some((source.id, pos, ty));
        if let Some(position) = key.and_then(|key| self.earlier_copy(key)) {
            return Ok(position);
        }
        let position = copy(self)?;
        if let Some(key) = key {
            self.note_copy(key, position)?;
        }
        Ok(position)
    }

    #[inline(never)]
    fn earlier_copy(&self, key: (u64, usize, usize)) -> Option<u32> {
        self.copies.as_ref()?.get(&key).copied()
    }

    #[inline(never)]
    fn note_copy(&mut self, key: (u64, usize, usize), position: u32) -> Result<()> {
        let copies = self.copies.get_or_insert_default();
        copies.try_reserve(1)?;
        copies.insert(key, position);
        Ok(())
    }

    #[inline(always)]
    fn copy_table(
        &mut self,
        source: &SourceBuffer<'_>,
        pos: usize,
        def: &'static TableDef,
    ) -> Result<u32> {
        if source.uses_templates && self.writer.is_blank() && is_maskable(def, self.depth) {
            return self.copy_first_tree(source, pos, def);
        }
        self.copy_fields(source, pos, def)
    }

    #[inline(never)]
    fn copy_first_tree(
        &mut self,
        source: &SourceBuffer<'_>,
        pos: usize,
        def: &'static TableDef,
    ) -> Result<u32> {
        let tree = Subtree { pos, def, depth: self.depth };
        if let Some(position) = self.writer.copy_by_template(source.buf, tree)? {
            return Ok(position);
        }
        let position = self.copy_fields(
            &SourceBuffer { uses_templates: def.plan().has_text, ..*source },
            pos,
            def,
        )?;
        self.writer.note_plain_copy(source.buf, tree);
        Ok(position)
    }

    fn copy_fields(
        &mut self,
        source: &SourceBuffer<'_>,
        pos: usize,
        def: &'static TableDef,
    ) -> Result<u32> {
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.copy_once(source, pos, def.id, |this| {
            let table = Table::at(source.buf, pos, def)?;
            let mut fields = Fields::new(def);
            this.depth += 1;
            let edited = match this.editor {
                Some(editor) => Some(editor.apply(this, &mut fields, &table, source.id)?),
                None => None,
            };
            for (step, offset) in def.plan().entries(table.vtable()) {
                let is_edited = |edited: &FieldsSet| edited.get(step.field.index) == Some(&true);
                if offset != 0 && !edited.as_ref().is_some_and(is_edited) {
                    this.copy_field(source, &table, step, pos + offset, &mut fields)
                        .map_err(|error| error.in_field(step.field.name))?;
                }
            }
            this.depth -= 1;
            this.writer.table(&mut fields)
        })
    }

    /// Copies the field `step` of `table`, whose value is at `pos`. A scalar is copied bit for bit,
    /// so that a NaN keeps its payload.
    #[inline(always)]
    fn copy_field(
        &mut self,
        source: &SourceBuffer<'_>,
        table: &Table<'_>,
        step: &Step,
        pos: usize,
        fields: &mut Fields,
    ) -> Result<()> {
        let buf = source.buf;
        let position = match step.action {
            Action::Number => {
                self.copy_scalar(fields, step, wire::bits_at(buf, pos, step.size.into())?);
                return Ok(());
            }
            Action::Enum(def) => {
                let bits = wire::bits_at(buf, pos, step.size.into())?;
                if !def.declares(bits) {
                    return Err(undeclared(def, bits).at(pos));
                }
                self.copy_scalar(fields, step, bits);
                return Ok(());
            }
            Action::Struct => {
                copy_short(wire::slice_at(buf, pos, step.size.into())?, fields.store_struct(step));
                return Ok(());
            }
            Action::Tag(def) => {
                if member_at(buf, pos, def)?.is_some() {
                    fields.store(step, buf[pos].into());
                }
                return Ok(());
            }
            Action::Table(def) => self.copy_table(source, wire::follow(buf, pos)?, def)?,
            Action::Union(def) => {
                let tag = table.locate(step.slot - 1);
                let Some(member) = tag.map_or(Ok(None), |tag| member_at(buf, tag, def))? else {
                    return Ok(());
                };
                self.copy_table(source, wire::follow(buf, pos)?, member)?
            }
            Action::String => self.copy_text(source, wire::follow(buf, pos)?, step)?,
            Action::Values => {
                let (size, align) = (step.element_size.into(), step.element_align.into());
                let vector = wire::follow(buf, pos)?;
                let (start, count) = wire::vector_at(buf, vector, size)?;
                let bytes = wire::slice_at(buf, start, count * size)?;
                // The type id includes the element's size and alignment, because an empty vector is
                // often shared between fields of different types.
                self.copy_once(
                    source,
                    vector,
                    STRING_TYPE_ID - 1 - ((size << 8 | align) << 2),
                    |this| this.writer.vector(bytes, count, align, step.field),
                )?
            }
            Action::Objects(element) => {
                let vector = Vector::at(buf, pos, element, table.locate_tag(step.field))?;
                self.copy_objects(source, &vector, step)?
            }
            Action::Skip => return self.skip_field(table, step),
        };
        fields.store(step, position.into());
        Ok(())
    }

    /// Copies a scalar. With `Sharing::WhenLarge`, a stored default is kept, so that the message's
    /// shape does not depend on its values. Otherwise defaults are dropped, so that equal tables
    /// have equal bytes and can be merged.
    #[inline(always)]
    fn copy_scalar(&self, fields: &mut Fields, step: &Step, bits: u64) {
        match self.writer.sharing {
            Sharing::WhenLarge => fields.store(step, bits),
            _ => fields.store_unless_default(step, bits),
        }
    }

    /// Handles a slot that cannot be read. A deprecated field, which has no name, is dropped. An
    /// operation in an outline is an error, because its layout is unknown.
    #[cold]
    fn skip_field(&self, table: &Table<'_>, step: &Step) -> Result<()> {
        if step.field.name.is_empty() { Ok(()) } else { table.value(step.field).map(drop) }
    }

    #[inline(never)]
    fn copy_text(&mut self, source: &SourceBuffer<'_>, pos: usize, step: &Step) -> Result<u32> {
        self.copy_once(source, pos, STRING_TYPE_ID, |this| {
            this.writer.text(wire::text_at(source.buf, pos)?, Some(step.field))
        })
    }

    #[inline(never)]
    fn copy_objects(
        &mut self,
        source: &SourceBuffer<'_>,
        vector: &Vector<'_>,
        step: &Step,
    ) -> Result<u32> {
        let holds = match vector.element() {
            Type::Table(def) => def.id << 2 | 1,
            Type::Union(_) => vector.tag_position(0) << 2 | 2,
            Type::Tag(_) => 3,
            _ => 7,
        };
        self.copy_once(source, vector.start(), STRING_TYPE_ID - 1 - holds, |this| {
            if let Type::Tag(_) = vector.element() {
                return this.writer.inline_vector(vector.bytes(), step.field);
            }
            let mut positions = Positions::new();
            for index in 0..vector.len() {
                cancel::tick()?;
                let copy = match vector.get(index)? {
                    Value::Table(table) => this.copy_table(source, table.position(), table.def()),
                    Value::Text(_) => wire::follow(source.buf, vector.start() + 4 * index)
                        .and_then(|pos| this.copy_text(source, pos, step)),
                    _ => Err(error!(Format, "a vector of unions cannot hold NONE")),
                };
                positions.push(copy.map_err(|error| error.in_item(index))?);
            }
            this.writer.offset_vector(&positions, step.field)
        })
    }
}
