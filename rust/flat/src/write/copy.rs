//! Copies a table from another buffer into the writer. Objects that are shared in the source stay
//! shared in the copy, except within the first 4 KiB of a message that is not a file.

use ttflat_support::{Result, cancel, error};

use super::encoder::{Encoder, FieldsSet, Positions};
use super::fields::{Fields, copy_short};
use crate::read::{
    MAX_DEPTH, MAX_MASKED, Subtree, Table, Vector, is_maskable, member_at, prefetch_after,
    too_deep, undeclared, verify_nested, wire,
};
use crate::schema::{Action, Step, TableDef, Type};

/// The kinds of object in the keys of `Encoder::copies`.
#[derive(Clone, Copy)]
enum ObjectType {
    /// A table, or the struct of a union. Their type ids tell them apart.
    Table,
    Text,
    Nested,
    Numbers,
    Structs,
    Tables,
    Unions,
    Tags,
    Texts,
}

impl ObjectType {
    /// Packs all that the copy of an object depends on, apart from the object's position. `detail`
    /// tells apart the types of one kind, and `align` is the alignment that the copy needs. One
    /// object, such as an empty vector, is often shared between fields of different types.
    #[inline(always)]
    fn key(self, detail: usize, align: usize) -> usize {
        detail << 8 | (align.trailing_zeros() as usize) << 4 | self as usize
    }
}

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
            return Err(self.writer.schema.other_layout(def));
        }
        let buf = view.buffer();
        let uses_templates = self.editor.is_none() && buf.len() < MAX_MASKED;
        if uses_templates {
            prefetch_after(buf);
        }
        self.copy_table(&SourceBuffer { buf, id: source, uses_templates }, view.position(), def)
    }

    /// Copies the source object at `pos` by calling `copy`, unless the object was copied earlier.
    /// Returns the position of the copy. `ty` is the result of [`ObjectType::key`].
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
        let key = (source.id, pos, ty);
        if !self.writer.is_small()
            && let Some(position) = self.earlier_copy(key)
        {
            return Ok(position);
        }
        let position = copy(self)?;
        if !self.writer.is_small() {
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
        self.copy_once(source, pos, ObjectType::Table.key(def.id, 4), |this| {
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
                if !(def.is_open || def.declares(bits)) {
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
                    fields.store(step, wire::bits_at(buf, pos, step.size.into())?);
                }
                return Ok(());
            }
            Action::Table(def) => self.copy_table(source, wire::follow(buf, pos)?, def)?,
            Action::Union(def) => {
                let tag = table.locate(step.slot - 1);
                let Some(member) = tag.map_or(Ok(None), |tag| member_at(buf, tag, def))? else {
                    return Ok(());
                };
                self.copy_object(source, pos, member, step)?
            }
            Action::String => self.copy_text(source, wire::follow(buf, pos)?, step)?,
            Action::Values => {
                let size = usize::from(step.element_size);
                let vector = wire::follow(buf, pos)?;
                let (start, count) = wire::vector_at(buf, vector, size)?;
                let bytes = wire::slice_at(buf, start, count * size)?;
                let key = match step.field.ty {
                    Type::Vector(Type::Struct(def)) => {
                        ObjectType::Structs.key(def.id, step.field.vector_align)
                    }
                    _ => ObjectType::Numbers.key(size, step.field.vector_align),
                };
                self.copy_once(source, vector, key, |this| {
                    this.writer.vector(bytes, count, step.field)
                })?
            }
            Action::Nested(def) => self.copy_nested(source, wire::follow(buf, pos)?, def, step)?,
            Action::Objects(element) => {
                let vector = Vector::at(buf, pos, element, table.locate_tag(step.field))?;
                self.copy_objects(source, &vector, step)?
            }
            Action::Skip => return self.skip_field(table, step),
        };
        fields.store(step, position.into());
        Ok(())
    }

    /// Copies a scalar. If the sharing starts late, a stored default is kept, so that the message's
    /// shape does not depend on its values. Otherwise defaults are dropped, so that equal tables
    /// have equal bytes and can be merged.
    #[inline(always)]
    fn copy_scalar(&self, fields: &mut Fields, step: &Step, bits: u64) {
        if self.writer.sharing.starts_late() {
            fields.store(step, bits);
        } else {
            fields.store_unless_default(step, bits);
        }
    }

    /// Handles a slot that cannot be read. A deprecated field, which has no name, is dropped. A
    /// field of an unknown type is an error.
    #[cold]
    fn skip_field(&self, table: &Table<'_>, step: &Step) -> Result<()> {
        if step.field.name.is_empty() { Ok(()) } else { table.value(step.field).map(drop) }
    }

    #[inline(never)]
    fn copy_text(&mut self, source: &SourceBuffer<'_>, pos: usize, step: &Step) -> Result<u32> {
        self.copy_once(source, pos, ObjectType::Text.key(0, 4), |this| {
            this.writer.text(wire::text_at(source.buf, pos)?, Some(step.field))
        })
    }

    /// Copies the table, string or struct of the type `ty` that the offset at `pos` points to.
    #[inline(always)]
    fn copy_object(
        &mut self,
        source: &SourceBuffer<'_>,
        pos: usize,
        ty: Type,
        step: &Step,
    ) -> Result<u32> {
        let buf = source.buf;
        match ty {
            Type::Table(def) => self.copy_table(source, wire::follow(buf, pos)?, def),
            Type::Struct(def) => {
                let start = wire::follow_to_struct(buf, pos, def.size)?;
                self.copy_once(source, start, ObjectType::Table.key(def.id, 4), |this| {
                    this.writer.union_struct(&buf[start..][..def.size], def)
                })
            }
            _ => self.copy_text(source, wire::follow(buf, pos)?, step),
        }
    }

    /// Copies a nested buffer byte for byte, so that it keeps any fields that this schema lacks.
    #[inline(never)]
    fn copy_nested(
        &mut self,
        source: &SourceBuffer<'_>,
        pos: usize,
        def: &'static TableDef,
        step: &Step,
    ) -> Result<u32> {
        self.copy_once(
            source,
            pos,
            ObjectType::Nested.key(def.id, step.field.vector_align),
            |this| {
                let bytes = wire::elements_at(source.buf, pos, 1)?;
                verify_nested(bytes, def, this.depth).map_err(|error| error.shifted(pos + 4))?;
                this.writer.nested(bytes, def, step.field)
            },
        )
    }

    #[inline(never)]
    fn copy_objects(
        &mut self,
        source: &SourceBuffer<'_>,
        vector: &Vector<'_>,
        step: &Step,
    ) -> Result<u32> {
        let align = step.field.vector_align;
        let key = match vector.element() {
            Type::Table(def) => ObjectType::Tables.key(def.id, align),
            Type::Union(def) => {
                ObjectType::Unions.key(vector.tag_position(0) << 16 | def.tags.id, align)
            }
            Type::Tag(def) => ObjectType::Tags.key(def.tags.id, align),
            _ => ObjectType::Texts.key(0, align),
        };
        self.copy_once(source, vector.start(), key, |this| {
            if let Type::Tag(_) = vector.element() {
                return this.writer.inline_vector(vector.bytes(), step.field);
            }
            let mut positions = Positions::new();
            for index in 0..vector.len() {
                cancel::tick()?;
                let ty = match vector.element() {
                    Type::Union(def) => member_at(source.buf, vector.tag_position(index), def)
                        .and_then(|member| {
                            member.ok_or_else(|| {
                                error!(Format, "a vector of unions cannot hold NONE")
                            })
                        }),
                    ty => Ok(ty),
                };
                let copy = ty
                    .and_then(|ty| this.copy_object(source, vector.start() + 4 * index, ty, step));
                positions.push(copy.map_err(|error| error.in_item(index))?);
            }
            this.writer.offset_vector(&positions, step.field)
        })
    }
}
