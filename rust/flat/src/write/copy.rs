//! Copies a table of another buffer. What was shared there is shared in the copy.

use ttflat_support::{Result, cancel, error};

use super::encoder::{Encoder, FieldsSet, Positions};
use crate::read::{self, MAX_DEPTH, Table, Value, Vector, too_deep};
use crate::schema::{Field, TableDef, Type};

/// What a string is known by among the copies, in place of the id of a table.
const TEXT: usize = usize::MAX;

impl Encoder<'_> {
    /// Copies `view` as a `def`. `source` tells its buffer from the others of this call.
    pub fn copy(&mut self, def: &'static TableDef, view: &Table<'_>, source: u64) -> Result<u32> {
        if !view.def().same_layout(def) {
            return Err(error!(
                Revision,
                "this {} has another layout than in revision {}; use convert to change revisions",
                def.short_name(),
                self.writer.revision
            ));
        }
        self.copy_table(def, view, source)
    }

    /// The position that the object `key` was copied to, by `copy` if it is new.
    fn copy_once(
        &mut self,
        key: (u64, usize, usize),
        copy: impl FnOnce(&mut Self) -> Result<u32>,
    ) -> Result<u32> {
        if let Some(&position) = self.copies.get_or_insert_default().get(&key) {
            return Ok(position);
        }
        let position = copy(self)?;
        self.copies.get_or_insert_default().insert(key, position);
        Ok(position)
    }

    /// A string, table or vector of `field`. `ty` is its type in the revision being written.
    fn copy_object(
        &mut self,
        field: &'static Field,
        ty: Type,
        value: Value<'_>,
        source: u64,
    ) -> Result<u32> {
        match (value, ty) {
            (Value::Table(table), Type::Table(def)) => self.copy_table(def, &table, source),
            (Value::Table(table), Type::Union(def)) => {
                let member = def.tables.iter().find(|member| member.name == table.def().name);
                self.copy_table(member.copied().unwrap_or(table.def()), &table, source)
            }
            (Value::Text(text), _) => self
                .copy_once((source, text.as_ptr().addr(), TEXT), |this| {
                    this.writer.string(text, Some(field))
                }),
            (Value::Vector(vector), _) => {
                let key = (source, vector.start(), vector_kind(field, &vector));
                self.copy_once(key, |this| this.copy_vector(field, &vector, source))
            }
            _ => Err(error!(Format, "a vector of unions cannot hold NONE")),
        }
    }

    fn copy_vector(
        &mut self,
        field: &'static Field,
        vector: &Vector<'_>,
        source: u64,
    ) -> Result<u32> {
        if !vector.element().is_offset() {
            return self.writer.inline_vector(vector.bytes(), field);
        }
        let mut positions = Positions::new();
        for (index, element) in vector.iter().enumerate() {
            cancel::tick()?;
            let position = self.copy_object(field, field.ty.element(), element?, source);
            positions.push(position.map_err(|error| error.in_item(index))?);
        }
        self.writer.offset_vector(&positions, field)
    }

    fn copy_table(
        &mut self,
        def: &'static TableDef,
        table: &Table<'_>,
        source: u64,
    ) -> Result<u32> {
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.copy_once((source, table.position(), table.def().id), |this| {
            this.depth += 1;
            let first = this.writer.cells.len();
            let edited = match this.editor {
                Some(editor) => editor.apply(this, def, table, source)?,
                None => FieldsSet::new(),
            };
            for (field, original) in def.fields().iter().zip(table.def().fields()) {
                if edited.get(field.index) != Some(&true) {
                    this.copy_field(field, table, original, source)?;
                }
            }
            this.depth -= 1;
            this.writer.end_table(def, first)
        })
    }

    fn copy_field(
        &mut self,
        field: &'static Field,
        table: &Table<'_>,
        original: &Field,
        source: u64,
    ) -> Result<()> {
        let Some(position) = table.locate(original.slot) else { return Ok(()) };
        match table.get(original)? {
            Value::Absent => {}
            Value::Struct(value) => self.writer.put_struct(field, value.bytes()),
            value if field.ty.is_offset() => {
                let copy = self.copy_object(field, field.ty, value, source);
                self.writer.put_offset(field, copy.map_err(|error| error.in_field(field.name))?);
            }
            // The stored bits, so that a NaN keeps its payload.
            _ => self
                .writer
                .put_scalar(field, read::bits_at(table.buffer(), position, field.ty.size())?),
        }
        Ok(())
    }
}

/// A number for what a vector holds, unlike that of any table. An empty vector is often shared
/// between fields of different types.
fn vector_kind(field: &Field, vector: &Vector<'_>) -> usize {
    let holds = match field.ty.element() {
        Type::Table(def) => def.id << 2,
        Type::Union(_) => vector.tag_position(0) << 2 | 1,
        Type::String => 2,
        inline => (inline.size() << 4 | inline.align()) << 2 | 3,
    };
    TEXT - 1 - holds
}
