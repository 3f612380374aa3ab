//! Writes strings, vectors and tables from their wire form, within the size limit.

use std::sync::atomic::{AtomicU64, Ordering};

use flatbuffers::{FlatBufferBuilder, WIPOffset};
use ttflat_support::{Error, Result, error};

use super::buffer::Buffer;
use super::cell::{self, Cell, word};
use super::pool::{Class, Pool};
use super::stamp;
use crate::read::{MAX_SIZE, slot_position, string_at, u32_at};
use crate::schema::{Field, Revision, Stamp, StructField, TableDef, Type, Vtable, short_name};

/// Room for the envelope, and for the length and padding of the object being written.
const HEADROOM: usize = 64;

/// How many vtables each type of table keeps ready. Any others are worked out at each use.
const MAX_KEPT_VTABLES: usize = 48;

/// Writes one message. Its methods return positions, which count back from the message's end.
pub struct Writer {
    buffer: Buffer,
    /// The revision that it writes.
    pub revision: Revision,
    /// Tells this writer's offsets from those of another, or from before a reset.
    pub token: u64,
    /// The cells of every table under construction, innermost last.
    pub cells: Vec<Cell>,
    /// Whether equal objects are stored once.
    pub sharing: bool,
    pool: Pool,
    /// The largest string or vector so far, for the error if the message grows too large.
    largest: Payload,
}

#[derive(Clone, Copy, Default)]
struct Payload {
    size: usize,
    field: Option<&'static Field>,
}

fn new_token() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Writer {
    /// An empty writer.
    pub fn new(revision: Revision, sharing: bool) -> Self {
        Self {
            buffer: Buffer::new(),
            revision,
            token: new_token(),
            cells: Vec::with_capacity(32),
            sharing,
            pool: Pool::new(),
            largest: Payload::default(),
        }
    }

    /// Starts a new message in the same memory.
    pub fn reset(&mut self) {
        self.clear();
        self.token = new_token();
    }

    /// [`Self::reset`] for a writer that has handed out no offset.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.buffer.clear();
        self.cells.clear();
        self.pool.clear();
        self.largest = Payload::default();
    }

    /// Makes room for `size` bytes at once, so that they are not copied as the message grows.
    pub fn reserve(&mut self, size: usize) -> Result<()> {
        self.buffer.reserve(size.min(MAX_SIZE))
    }

    /// The message so far.
    #[inline]
    pub fn written(&self) -> &[u8] {
        self.buffer.written()
    }

    /// The position of the value of `field`, which the table at `table` must have stored.
    pub(crate) fn position_of_field(&self, table: u32, field: &Field) -> Result<usize> {
        let written = self.written();
        let stored = slot_position(written, written.len() - table as usize, field.slot)?;
        Ok(written.len() - stored.expect("the field was stored"))
    }

    /// Fails unless an offset with this token is one of the current message.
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

    /// Fails if `size` more bytes would pass the limit of a FlatBuffer.
    #[inline(always)]
    pub(super) fn check_room(&self, size: usize) -> Result<()> {
        if self.buffer.len() + size + HEADROOM > MAX_SIZE {
            return Err(too_large(self.largest));
        }
        Ok(())
    }

    #[inline(always)]
    fn check_payload(&mut self, size: usize, field: Option<&'static Field>) -> Result<()> {
        let largest = if size > self.largest.size { Payload { size, field } } else { self.largest };
        if self.buffer.len() + size + HEADROOM > MAX_SIZE {
            return Err(too_large(largest));
        }
        self.largest = largest;
        Ok(())
    }

    /// The position of an equal string or vector if there is one to share, or else that of `write`.
    #[inline(always)]
    fn shared(
        &mut self,
        class: Class,
        key: &[u8],
        is_equal: impl Fn(&[u8], u32) -> bool,
        write: impl FnOnce(&mut Self) -> Result<u32>,
    ) -> Result<u32> {
        let hash = (self.sharing && key.len() <= MAX_SIZE).then(|| self.pool.hash_bytes(key));
        if let Some(hash) = hash
            && let Some(position) =
                self.pool.find(hash, class, |at| is_equal(self.buffer.at(at), at))
        {
            return Ok(position);
        }
        let position = write(self)?;
        if let Some(hash) = hash {
            self.pool.insert(hash, class, position)?;
        }
        Ok(position)
    }

    /// A string. `field` is for the error if it is too large.
    pub fn string(&mut self, text: &str, field: Option<&'static Field>) -> Result<u32> {
        let bytes = text.as_bytes();
        let is_equal = |stored: &[u8], _| holds(stored, bytes.len(), bytes);
        self.shared(Class::TEXT, bytes, is_equal, |writer| {
            writer.check_payload(bytes.len(), field)?;
            let (position, out) = writer.buffer.claim(4 + bytes.len() + 1, false)?;
            out[..4].copy_from_slice(&(bytes.len() as u32).to_le_bytes());
            out[4..4 + bytes.len()].copy_from_slice(bytes);
            out[4 + bytes.len()] = 0;
            Ok(position)
        })
    }

    /// A vector of scalars, enums, tags or structs, from their wire bytes.
    pub fn inline_vector(&mut self, bytes: &[u8], field: &'static Field) -> Result<u32> {
        let size = field.ty.element().size();
        let align = field.ty.element().align();
        let count = if size == 4 { bytes.len() / 4 } else { bytes.len() / size };
        let is_equal = |stored: &[u8], _| holds(stored, count, bytes);
        self.shared(Class::inline(size, align), bytes, is_equal, |writer| {
            writer.vector(bytes, count, align, field)
        })
    }

    /// [`Self::inline_vector`] for a large payload. It frees `bytes` as it goes, so that the
    /// payload is never in memory twice.
    pub(super) fn drain_vector(
        &mut self,
        mut bytes: Vec<u8>,
        field: &'static Field,
    ) -> Result<u32> {
        const PIECE: usize = 1 << 20;
        let element = field.ty.element();
        let count = bytes.len() / element.size();
        let class = Class::inline(element.size(), element.align());
        let hash = self.pool.hash_bytes(&bytes);
        let is_equal = |position| holds(self.buffer.at(position), count, &bytes);
        if let Some(position) = self.pool.find(hash, class, is_equal).filter(|_| self.sharing) {
            return Ok(position);
        }
        self.check_payload(bytes.len(), Some(field))?;
        let (position, out) = self.buffer.claim(4 + bytes.len(), element.align() == 8)?;
        out[..4].copy_from_slice(&(count as u32).to_le_bytes());
        while !bytes.is_empty() {
            let start = bytes.len().saturating_sub(PIECE);
            out[4..][start..bytes.len()].copy_from_slice(&bytes[start..]);
            bytes.truncate(start);
            bytes.shrink_to_fit();
        }
        if self.sharing {
            self.pool.insert(hash, class, position)?;
        }
        Ok(position)
    }

    #[inline(always)]
    fn vector(
        &mut self,
        bytes: &[u8],
        count: usize,
        align: usize,
        field: &'static Field,
    ) -> Result<u32> {
        self.check_payload(bytes.len(), Some(field))?;
        let (position, out) = self.buffer.claim(4 + bytes.len(), align == 8)?;
        out[..4].copy_from_slice(&(count as u32).to_le_bytes());
        out[4..].copy_from_slice(bytes);
        Ok(position)
    }

    /// The tags for the vector of unions `field`.
    pub fn tag_vector(&mut self, tags: &[u8], field: &'static Field) -> Result<u32> {
        self.vector(tags, tags.len(), 1, field)
    }

    /// A vector of strings or tables, from their positions.
    pub fn offset_vector(&mut self, targets: &[u32], field: &'static Field) -> Result<u32> {
        let count = targets.len() as u32;
        let words = |position: u32| {
            let offset =
                move |(index, &target)| position.wrapping_sub(4 * index).wrapping_sub(target);
            std::iter::once(count).chain((1_u32..).zip(targets).map(offset)).map(u32::to_le_bytes)
        };
        let is_equal = |stored: &[u8], position| {
            stored.as_chunks().0.iter().copied().take(1 + targets.len()).eq(words(position))
        };
        self.shared(Class::OFFSETS, bytemuck::cast_slice(targets), is_equal, |writer| {
            writer.check_payload(4 * targets.len(), Some(field))?;
            let (position, out) = writer.buffer.claim(4 + 4 * targets.len(), false)?;
            for (out, word) in out.as_chunks_mut().0.iter_mut().zip(words(position)) {
                *out = word;
            }
            Ok(position)
        })
    }

    /// flatc's builder over this message, for generated code that writes `size` bytes and a few
    /// small tables. That builder passes 2 GiB without a word, so each use asks here first.
    pub fn generated(&mut self, size: usize) -> Result<&mut FlatBufferBuilder<'static>> {
        /// Above the largest descriptor, which lists the cores of a 64x64 grid.
        const SMALL_TABLES: usize = 64 << 10;
        self.check_room(size + SMALL_TABLES)?;
        self.buffer.builder_with_room(size)
    }

    /// A `[u8]` for generated code. The table and field are for the error if it is too large.
    pub fn payload<T>(&mut self, bytes: &[u8], table: &str, field: &str) -> Result<WIPOffset<T>> {
        let def = self.revision.table(table)?;
        let field = def.field(field).ok_or_else(|| self.revision.lacks(table, Some(field)))?;
        self.inline_vector(bytes, field).map(WIPOffset::new)
    }

    /// Gives the table under construction a scalar, enum or tag. A default is left out.
    #[inline(always)]
    pub fn put_scalar(&mut self, field: &Field, bits: u64) {
        let is_empty_union = bits == 0 && matches!(field.ty, Type::Tag(_));
        if field.default != Some(bits) && !is_empty_union {
            self.put_stored_scalar(field, bits);
        }
    }

    /// [`Self::put_scalar`], but a default is stored too.
    #[inline(always)]
    pub(crate) fn put_stored_scalar(&mut self, field: &Field, bits: u64) {
        let width = field.ty.size() as u8;
        self.cells.push(Cell { bits, slot: field.slot, start: 0, width, is_offset: false });
    }

    /// Gives the table under construction the string, vector or table at `position`.
    #[inline(always)]
    pub fn put_offset(&mut self, field: &Field, position: u32) {
        let bits = position.into();
        self.cells.push(Cell { bits, slot: field.slot, start: 0, width: 4, is_offset: true });
    }

    /// Gives the table under construction a struct, from its wire bytes.
    #[inline(always)]
    pub fn put_struct(&mut self, field: &Field, bytes: &[u8]) {
        let width = field.ty.align();
        let mut start = 0;
        while let Some(part) = bytes.get(start..start + width) {
            self.cells.push(Cell {
                bits: word(part),
                slot: field.slot,
                start: start as u16,
                width: width as u8,
                is_offset: false,
            });
            start += width;
        }
    }

    /// Gives the struct `field` an integer as one of its members. Returns false, and does nothing,
    /// unless that member is a whole word of the struct and can hold the value.
    #[inline(always)]
    pub(super) fn put_member(&mut self, field: &Field, member: &StructField, value: i64) -> bool {
        let Type::Scalar(scalar) = member.ty else { return false };
        let Some(bits) = scalar.encode_i64(value).filter(|_| scalar.size() == field.ty.align())
        else {
            return false;
        };
        let width = scalar.size() as u8;
        self.cells.push(Cell {
            bits,
            slot: field.slot,
            start: member.offset as u16,
            width,
            is_offset: false,
        });
        true
    }

    /// Writes the cells from `first` on as a table, and drops them.
    pub fn end_table(&mut self, def: &'static TableDef, first: usize) -> Result<u32> {
        if def.root_of.is_some() {
            self.stamp(def, first)?;
        }
        let mut slots = 0_u64;
        let mut all_slots = 0;
        let mut hash = def.id as u64;
        for cell in &self.cells[first..] {
            slots |= 1_u64.wrapping_shl(cell.slot.into());
            all_slots |= cell.slot;
            let place = u64::from(cell.slot) << 16 | u64::from(cell.start);
            hash = hash.wrapping_add(self.pool.hash_word(cell.bits, place));
        }
        let key = (all_slots < 64).then_some(slots);
        let unkept;
        let vtable = match key.and_then(|key| def.vtables.get(&key)) {
            Some(vtable) => vtable,
            None => {
                unkept = self.new_vtable(def, first, key);
                &unkept
            }
        };
        let position = self.table(def, vtable, hash, first);
        self.cells.truncate(first);
        position
    }

    /// `key` has a bit for each stored slot, if they fit.
    #[cold]
    fn new_vtable(&self, def: &TableDef, first: usize, key: Option<u64>) -> Vtable {
        let make = || cell::vtable_for(def, &self.cells[first..]);
        if let Some(key) = key.filter(|_| def.vtables.count() < MAX_KEPT_VTABLES) {
            def.vtables.insert(key, make());
        }
        make()
    }

    #[inline(always)]
    fn table(&mut self, def: &TableDef, vtable: &Vtable, hash: u64, first: usize) -> Result<u32> {
        let vtable_position = self.vtable(vtable)?;
        let class = Class::table(def.id);
        if self.sharing {
            let is_equal = |position| {
                let table = self.buffer.at(position);
                table.first_chunk() == Some(&vtable_position.wrapping_sub(position).to_le_bytes())
                    && self.cells[first..].iter().all(|cell| cell.is_in(table, vtable, position))
            };
            if let Some(position) = self.pool.find(hash, class, is_equal) {
                return Ok(position);
            }
        }
        self.check_room(vtable.table_size)?;
        let (position, table) = self.buffer.claim(vtable.table_size, vtable.is_wide)?;
        table[..4].copy_from_slice(&vtable_position.wrapping_sub(position).to_le_bytes());
        for cell in &self.cells[first..] {
            cell.write(table, vtable, position);
        }
        if self.sharing {
            self.pool.insert(hash, class, position)?;
        }
        Ok(position)
    }

    /// The position of a vtable, which is written at its first use.
    #[inline(always)]
    fn vtable(&mut self, vtable: &Vtable) -> Result<u32> {
        // Most have two or three words, which a call to `memcmp` or `memcpy` would not repay.
        let words = vtable.bytes.as_chunks::<4>().0;
        let is_equal = |position| {
            let stored = self.buffer.at(position).as_chunks().0;
            stored.len() >= words.len() && words.iter().zip(stored).all(|(a, b)| a == b)
        };
        if let Some(position) = self.pool.find(vtable.hash, Class::VTABLE, is_equal) {
            return Ok(position);
        }
        self.check_room(vtable.bytes.len())?;
        let (position, out) = self.buffer.claim(vtable.bytes.len(), false)?;
        out.copy_from_slice(&vtable.bytes);
        self.pool.insert(vtable.hash, Class::VTABLE, position)?;
        Ok(position)
    }

    /// Makes the root table under construction say which revision it is of.
    #[cold]
    fn stamp(&mut self, def: &'static TableDef, first: usize) -> Result<()> {
        let index = (first..self.cells.len()).find(|&index| self.cells[index].slot == Stamp::SLOT);
        let given = index.map(|index| string_at(self.buffer.at(self.cells[index].bits as u32), 0));
        let Some(replacement) = stamp::replacement(self.revision, def, given.transpose()?)? else {
            return Ok(());
        };
        if let Some(index) = index {
            self.cells.remove(index);
        }
        let field = &def.fields()[usize::from(Stamp::SLOT)];
        let position = self.string(replacement, Some(field))?;
        self.put_offset(field, position);
        Ok(())
    }

    /// Puts the envelope around the table at `position`. The size becomes a multiple of 8.
    #[inline]
    pub fn finish(&mut self, position: u32, def: &TableDef) -> &[u8] {
        let identifier = def.root_of.map(|kind| self.revision.identifier(kind));
        let before = self.buffer.len();
        let size = (before + if identifier.is_some() { 12 } else { 8 }).next_multiple_of(8);
        let mut envelope = [0; 24];
        envelope[..4].copy_from_slice(&(size as u32 - 4).to_le_bytes());
        envelope[4..8].copy_from_slice(&(size as u32 - 4 - position).to_le_bytes());
        envelope[8..12].copy_from_slice(identifier.unwrap_or(&[0; 4]));
        let out =
            self.buffer.extend(size - before).expect("the buffer keeps room for the envelope");
        out.copy_from_slice(&envelope[..size - before]);
        self.written()
    }

    /// The finished bytes, without a copy.
    pub fn into_bytes(self) -> bytes::Bytes {
        self.buffer.into_bytes()
    }
}

/// Whether the string or vector that `stored` starts with has `count` elements and these bytes.
#[inline(always)]
fn holds(stored: &[u8], count: usize, bytes: &[u8]) -> bool {
    u32_at(stored, 0).is_ok_and(|stored| stored == count) && stored[4..].starts_with(bytes)
}

#[cold]
fn too_large(largest: Payload) -> Error {
    let name = match largest.field {
        Some(field) => format!("{}.{}", short_name(field.table), field.name),
        None => "a string".to_owned(),
    };
    error!(
        Limit,
        "this would pass the 2 GiB that a FlatBuffer can hold; the largest payload is {name}, with {} bytes",
        largest.size
    )
}
