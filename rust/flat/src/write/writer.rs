//! Writes strings, vectors and tables through the `flatbuffers` builder, within the size limit.

use std::sync::atomic::{AtomicU64, Ordering};

use flatbuffers::{FlatBufferBuilder, Push, WIPOffset};
use ttflat_support::{Error, Result, error};

use super::cells::{self, Cell, Vtables};
use super::pool::{Class, Pool};
use crate::Revision;
use crate::read::MAX_SIZE;
use crate::schema::{Field, TableDef, Type, short_name};

/// Room for the envelope, and for the length and padding of the object being written.
const HEADROOM: usize = 64;

pub struct Writer {
    fbb: FlatBufferBuilder<'static>,
    pub revision: Revision,
    /// Tells this writer's offsets from those of another, or from before a reset.
    pub token: u64,
    /// The cells of every table under construction, innermost last.
    pub cells: Vec<Cell>,
    /// Whether equal objects are stored once.
    pub sharing: bool,
    pool: Pool,
    vtables: Vtables,
    largest: (usize, Option<&'static Field>),
}

fn new_token() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[inline]
pub fn word(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

impl Writer {
    pub fn new(revision: Revision, sharing: bool) -> Self {
        Self {
            fbb: FlatBufferBuilder::with_capacity(512),
            revision,
            token: new_token(),
            cells: Vec::with_capacity(32),
            sharing,
            pool: Pool::default(),
            vtables: Vtables::default(),
            largest: (0, None),
        }
    }

    pub fn reset(&mut self) {
        self.fbb.reset();
        self.cells.clear();
        self.pool.clear();
        self.vtables = Vtables::default();
        (self.token, self.largest) = (new_token(), (0, None));
    }

    pub fn written(&self) -> &[u8] {
        self.fbb.unfinished_data()
    }

    #[inline]
    pub fn check_token(&self, token: u64) -> Result<()> {
        if token == self.token {
            return Ok(());
        }
        Err(error!(
            Value,
            "this offset belongs to another builder, or to this one before its reset"
        ))
    }

    /// The `flatbuffers` builder passes 2 GiB without a word, so every write asks here first.
    #[inline]
    fn reserve(&mut self, size: usize, field: Option<&'static Field>) -> Result<()> {
        let largest = if size > self.largest.0 { (size, field) } else { self.largest };
        if self.written().len() + size + HEADROOM > MAX_SIZE {
            return Err(too_large(largest));
        }
        self.largest = largest;
        Ok(())
    }

    #[inline]
    fn store(
        &mut self,
        class: Class,
        key: &[u8],
        write: impl FnOnce(&mut Self) -> Result<u32>,
    ) -> Result<u32> {
        if !self.sharing || key.len() > MAX_SIZE {
            return write(self);
        }
        let hash = self.pool.hash(class, key);
        if let Some(position) = self.pool.find(hash, class, key, self.written()) {
            return Ok(position);
        }
        let position = write(self)?;
        self.pool.insert(hash, class, key, position);
        Ok(position)
    }

    pub fn string(&mut self, text: &str, field: Option<&'static Field>) -> Result<u32> {
        self.store(Class::Text, text.as_bytes(), |writer| {
            writer.reserve(text.len(), field)?;
            Ok(writer.fbb.create_string(text).value())
        })
    }

    /// A vector of scalars, enums, tags or structs, from their wire bytes.
    pub fn inline_vector(&mut self, bytes: &[u8], field: &'static Field) -> Result<u32> {
        let (size, align) = (field.ty.element().size(), field.ty.element().align());
        self.store(Class::Inline { size: size as u32, align: align as u8 }, bytes, |writer| {
            writer.reserve(bytes.len(), Some(field))?;
            let (fbb, count) = (&mut writer.fbb, bytes.len() / size);
            Ok(match align {
                1 if size == 1 => fbb.create_vector(bytes).value(),
                1 => push_words(fbb, bytes, count, u8::from_le_bytes),
                2 => push_words(fbb, bytes, count, u16::from_le_bytes),
                4 => push_words(fbb, bytes, count, u32::from_le_bytes),
                _ => push_words(fbb, bytes, count, u64::from_le_bytes),
            })
        })
    }

    /// The builder itself, for generated code that writes `size` bytes and a few small tables.
    pub fn generated(&mut self, size: usize) -> Result<&mut FlatBufferBuilder<'static>> {
        /// Above the largest descriptor, which lists the cores of a 64x64 grid.
        const SMALL_TABLES: usize = 64 << 10;
        if self.written().len() + size + SMALL_TABLES > MAX_SIZE {
            return Err(too_large(self.largest));
        }
        Ok(&mut self.fbb)
    }

    /// A `[u8]` for generated code. The table and field are for the error if it is too large.
    pub fn payload<T>(&mut self, bytes: &[u8], table: &str, field: &str) -> Result<WIPOffset<T>> {
        let field = self
            .revision
            .table(table)?
            .field(field)
            .ok_or_else(|| self.revision.lacks(table, Some(field)))?;
        self.inline_vector(bytes, field).map(WIPOffset::new)
    }

    /// The tags for the vector of unions `field`.
    pub fn tag_vector(&mut self, tags: &[u8], field: &'static Field) -> Result<u32> {
        self.reserve(tags.len(), Some(field))?;
        Ok(self.fbb.create_vector(tags).value())
    }

    /// A vector of strings or tables, from their positions.
    pub fn offset_vector(&mut self, positions: &[u32], field: &'static Field) -> Result<u32> {
        self.store(Class::Offsets, bytemuck::cast_slice(positions), |writer| {
            writer.reserve(4 * positions.len(), Some(field))?;
            let offsets = positions.iter().map(|&position| WIPOffset::<()>::new(position));
            Ok(writer.fbb.create_vector_from_iter(offsets).value())
        })
    }

    /// Gives the table under construction a scalar, enum or tag. A default is left out.
    #[inline(always)]
    pub fn put_scalar(&mut self, field: &Field, bits: u64) {
        let is_empty_union = matches!(field.ty, Type::Tag(_)) && bits == 0;
        if field.default != Some(bits) && !is_empty_union {
            let width = field.ty.size() as u16;
            self.cells.push(Cell { bits, slot: field.slot, part: 0, width, is_offset: 0 });
        }
    }

    #[inline]
    pub fn put_offset(&mut self, field: &Field, position: u32) {
        let bits = position.into();
        self.cells.push(Cell { bits, slot: field.slot, part: 0, width: 4, is_offset: 1 });
    }

    #[inline]
    pub fn put_struct(&mut self, field: &Field, bytes: &[u8]) {
        let (slot, width) = (field.slot, field.ty.align() as u16);
        let (mut rest, mut part) = (bytes, 0);
        while let Some(bytes) = rest.split_off(..usize::from(width)) {
            self.cells.push(Cell { bits: word(bytes), slot, part, width, is_offset: 0 });
            part += 1;
        }
    }

    /// Writes the cells from `first` on as a table, and drops them.
    pub fn end_table(&mut self, def: &'static TableDef, first: usize) -> Result<u32> {
        if let Some(kind) = def.root_of {
            self.stamp(def, kind, first)?;
        }
        let mut cells = std::mem::take(&mut self.cells);
        let own = &mut cells[first..];
        cells::sort(own);
        let position =
            self.store(Class::Table(def.id as u16), bytemuck::cast_slice(own), |writer| {
                if writer.written().len() + 8 * own.len() + 4 * def.fields().len() + HEADROOM
                    > MAX_SIZE
                {
                    return Err(too_large(writer.largest));
                }
                Ok(writer.vtables.push_table(&mut writer.fbb, def, own))
            });
        cells.truncate(first);
        self.cells = cells;
        position
    }

    /// Puts the envelope around the table at `position`. The size becomes a multiple of 8.
    pub fn finish(&mut self, position: u32, def: &TableDef) -> &[u8] {
        let identifier = def.root_of.map(|kind| self.revision.identifier(kind));
        let envelope = if identifier.is_some() { 12 } else { 8 };
        while !(self.written().len() + envelope).is_multiple_of(8) {
            self.fbb.push(0_u8);
        }
        if let Some(identifier) = identifier {
            self.fbb.push(u32::from_le_bytes(*identifier));
        }
        self.fbb.push(WIPOffset::<()>::new(position));
        self.fbb.push(self.written().len() as u32);
        self.written()
    }

    /// The finished bytes, without a copy.
    pub fn into_bytes(self) -> bytes::Bytes {
        let (buffer, start) = self.fbb.collapse();
        bytes::Bytes::from(buffer).slice(start..)
    }
}

fn push_words<const N: usize, W: Push + 'static>(
    fbb: &mut FlatBufferBuilder<'static>,
    bytes: &[u8],
    count: usize,
    word: impl Fn([u8; N]) -> W,
) -> u32 {
    let words = bytes.as_chunks::<N>().0;
    fbb.start_vector::<W>(words.len());
    for bytes in words.iter().rev() {
        fbb.push(word(*bytes));
    }
    fbb.end_vector::<W>(count).value()
}

#[cold]
fn too_large((size, field): (usize, Option<&'static Field>)) -> Error {
    let name = field.map(|field| format!("{}.{}", short_name(field.table), field.name));
    error!(
        Limit,
        "this would pass the 2 GiB that a FlatBuffer can hold; the largest payload is {}, with {size} bytes",
        name.as_deref().unwrap_or("a string")
    )
}
