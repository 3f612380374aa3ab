//! Copies a table of another buffer. What was shared there is shared in the copy.

use foldhash::HashMap;
use ttflat_support::{Result, error};

use super::encode::{Encoder, Positions};
use crate::read;
use crate::read::{MAX_DEPTH, Table, Value, too_deep};
use crate::schema::{Field, TableDef, Type};

/// Where each object went, by its buffer, its position there and the type it was read as.
pub type Copies = HashMap<(u64, usize, usize), u32>;

impl Encoder<'_> {
    pub fn copy(&mut self, def: &'static TableDef, view: &Table<'_>, source: u64) -> Result<u32> {
        if !view.def().same_layout(def) {
            return Err(error!(
                Revision,
                "this {} has another layout than in revision {}; use convert to change revisions",
                def.short_name(),
                self.writer.revision
            ));
        }
        self.copy_object(None, Type::Table(def), Value::Table(*view), source)
    }

    /// A string, table or vector. `ty` is its type in the revision being written.
    fn copy_object(
        &mut self,
        field: Option<&'static Field>,
        ty: Type,
        value: Value<'_>,
        source: u64,
    ) -> Result<u32> {
        let key = match (value, field) {
            (Value::Table(table), _) => (source, table.position(), table.def().id),
            (Value::Text(text), _) => (source, text.as_ptr().addr(), usize::MAX),
            (Value::Vector(vector), Some(field)) => {
                (source, vector.start(), vector_kind(field, &vector))
            }
            _ => return Err(error!(Value, "a vector of unions cannot hold NONE")),
        };
        if let Some(&position) = self.copies.get_or_insert_default().get(&key) {
            return Ok(position);
        }
        let position = match (value, ty, field) {
            (Value::Table(table), Type::Table(def), _) => self.copy_table(def, &table, source)?,
            (Value::Table(table), _, _) => {
                self.copy_table(self.writer.revision.table(table.def().name)?, &table, source)?
            }
            (Value::Vector(vector), _, Some(field)) if vector.element().is_offset() => {
                let copy = |(index, element): (usize, Result<Value>)| {
                    self.copy_object(Some(field), ty.element(), element?, source)
                        .map_err(|error| error.in_item(index))
                };
                let positions: Result<Positions> = vector.iter().enumerate().map(copy).collect();
                self.writer.offset_vector(&positions?, field)?
            }
            (Value::Vector(vector), _, Some(field)) => {
                self.writer.inline_vector(vector.bytes(), field)?
            }
            _ => self.writer.string(value.text().unwrap_or_default(), field)?,
        };
        self.copies.get_or_insert_default().insert(key, position);
        Ok(position)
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
        self.depth += 1;
        let first = self.writer.cells.len();
        let edited =
            self.editor.map(|editor| editor.apply(self, def, table, source)).transpose()?;
        let is_edited = |field: &Field| {
            edited.as_ref().is_some_and(|given| given.get(field.index) == Some(&true))
        };
        for (field, original) in def.fields().iter().zip(table.def().fields()) {
            let Some(pos) = table.locate(original.slot).filter(|_| !is_edited(field)) else {
                continue;
            };
            match table.get(original)? {
                Value::Absent => {}
                Value::Struct(value) => self.writer.put_struct(field, value.bytes()),
                value if field.ty.is_offset() => {
                    let position = self.copy_object(Some(field), field.ty, value, source);
                    self.writer.put_offset(field, position.map_err(|e| e.in_field(field.name))?);
                }
                // The stored bits, so that a NaN keeps its payload.
                _ => self
                    .writer
                    .put_scalar(field, read::bits_at(table.buffer(), pos, field.ty.size())?),
            }
        }
        self.depth -= 1;
        self.writer.end_table(def, first)
    }
}

/// A number for what a vector holds, unlike that of any table. An empty vector is often shared
/// between fields of different types.
fn vector_kind(field: &Field, vector: &read::Vector<'_>) -> usize {
    let holds = match field.ty.element() {
        Type::Table(def) => def.id << 2,
        Type::Union(_) => vector.tag_position(0) << 2 | 1,
        Type::String => 2,
        inline => (inline.size() << 4 | inline.align()) << 2 | 3,
    };
    usize::MAX - 1 - holds
}
