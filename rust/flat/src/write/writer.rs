//! The one writer: it stores strings, vectors and tables from their wire form.
//!
//! Trees, views, columns and conversions all feed it. A table's children are written first, then
//! its [`Fields`] are filled, and [`Writer::table`] lays them out by the table's plan.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use flatbuffers::{FlatBufferBuilder, WIPOffset};
use ttflat_support::{Result, error};

use super::buffer::Buffer;
use super::copy_template::CopyTemplate;
use super::fields::{Fields, copy_short};
use super::inline::{Packed, zeroed};
use super::pool::{Class, Pool};
use super::stamp;
use super::vtable::{Placement, Placements};
use crate::read::{MAX_SIZE, Masks, Table, Tree, wire};
use crate::schema::{Field, Revision, SchemaId, TableDef};

/// Up to this size, searching a message for equal objects costs more than the bytes that it saves.
pub(crate) const SMALL_MESSAGE: usize = 4096;

/// Whether equal strings, vectors and tables are stored once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// They are, as in a whole file.
    Always,
    /// They are once the message has 4 KiB.
    WhenLarge,
    /// They are not, since the caller shares what it wants to.
    Never,
}

/// Writes one message. Its methods return positions, which count back from the message's end.
pub struct Writer {
    buffer: Buffer,
    /// The revision that it writes.
    pub revision: Revision,
    /// Whether equal objects are stored once.
    pub sharing: Sharing,
    token: u64,
    /// How many messages it has started.
    messages: u64,
    /// The largest alignment in the message, 8 at least.
    align: usize,
    placements: Placements,
    /// For copies of views. They refer to the vtables of `placements`.
    templates: Masks<CopyTemplate>,
    pool: Pool,
}

fn new_token() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Writer {
    /// An empty writer.
    pub fn new(revision: Revision, sharing: Sharing) -> Self {
        Self {
            buffer: Buffer::new(),
            revision,
            sharing,
            token: new_token(),
            messages: 1,
            align: 8,
            placements: Placements::default(),
            templates: Masks::default(),
            pool: Pool::default(),
        }
    }

    /// A writer of a whole file that generated code writes too, with room for about `size` bytes.
    pub fn for_generated(revision: Revision, size: usize) -> Result<Self> {
        Ok(Self { buffer: Buffer::for_generated(size)?, ..Self::new(revision, Sharing::Always) })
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
        self.pool.clear();
        if self.placements.is_full() {
            (self.placements, self.templates) = Default::default();
        }
        self.messages += 1;
        self.align = 8;
    }

    /// Frees its buffer if that has more than `size` bytes. It must be between messages.
    #[inline]
    pub(super) fn shrink_to(&mut self, size: usize) {
        if self.buffer.capacity() > size {
            self.buffer = Buffer::new();
            self.pool = Pool::default();
        }
    }

    /// Makes room for `size` bytes at once, so that they are not copied as the message grows.
    pub fn reserve(&mut self, size: usize) -> Result<()> {
        self.buffer.reserve(size)
    }

    /// The message so far.
    #[inline]
    pub fn written(&self) -> &[u8] {
        self.buffer.written()
    }

    /// Tells this writer's offsets from those of another, or from before a reset.
    #[inline]
    pub fn token(&self) -> u64 {
        self.token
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

    /// Fails if a vector of `size` bytes for `field` would pass the limit of a FlatBuffer.
    pub(crate) fn check_payload(&mut self, size: usize, field: &'static Field) -> Result<()> {
        self.buffer.note_payload(size, Some(field));
        self.buffer.check_room(size)
    }

    /// Whether the message is still too small for anything in it to be shared.
    #[inline(always)]
    pub(super) fn is_small(&self) -> bool {
        self.sharing == Sharing::WhenLarge && self.buffer.len() < SMALL_MESSAGE
    }

    #[inline(always)]
    fn shares(&self) -> bool {
        !self.is_small() && self.sharing != Sharing::Never
    }

    /// The position of an equal string or vector, or else that of `write`. `key` is what is hashed.
    #[inline(never)]
    fn shared(
        &mut self,
        class: Class,
        key: &[u8],
        is_equal: impl Fn(&[u8], u32) -> bool,
        write: impl FnOnce(&mut Self) -> Result<u32>,
    ) -> Result<u32> {
        if key.len() > MAX_SIZE {
            return write(self);
        }
        let hash = self.pool.hasher.hash_one(key);
        if let Some(position) = self.pool.find(hash, class, |at| is_equal(self.buffer.at(at), at)) {
            return Ok(position);
        }
        let position = write(self)?;
        self.pool.insert(hash, class, position)?;
        Ok(position)
    }

    /// A string. `field` is for the error if it is too large.
    #[inline]
    pub fn string(&mut self, text: &str, field: Option<&'static Field>) -> Result<u32> {
        self.text(text.as_bytes(), field)
    }

    /// [`Self::string`] for bytes that the caller has checked to be UTF-8.
    #[inline]
    pub(crate) fn text(&mut self, text: &[u8], field: Option<&'static Field>) -> Result<u32> {
        let write = |writer: &mut Self| {
            writer.buffer.note_payload(text.len(), field);
            let (position, out) = writer.buffer.claim(4 + text.len() + 1, 4)?;
            out[..4].copy_from_slice(&(text.len() as u32).to_le_bytes());
            copy_short(text, &mut out[4..4 + text.len()]);
            out[4 + text.len()] = 0;
            Ok(position)
        };
        if !self.shares() {
            return write(self);
        }
        self.shared(Class::TEXT, text, |stored, _| holds(stored, text.len(), text), write)
    }

    /// A vector of scalars, enums, tags or structs, from their wire bytes.
    pub fn inline_vector(&mut self, bytes: &[u8], field: &'static Field) -> Result<u32> {
        let element = field.ty.element();
        self.vector(bytes, bytes.len() / element.size(), element.align().max(4), field)
    }

    /// [`Self::inline_vector`] for a caller that has the field's step at hand.
    #[inline(always)]
    pub(crate) fn vector(
        &mut self,
        bytes: &[u8],
        count: usize,
        align: usize,
        field: &'static Field,
    ) -> Result<u32> {
        if !self.shares() {
            return self.new_vector(bytes, count, align, field);
        }
        let class = Class::inline(field.ty.element().size(), align);
        let write = |writer: &mut Self| writer.new_vector(bytes, count, align, field);
        self.shared(class, bytes, |stored, _| holds(stored, count, bytes), write)
    }

    /// Makes room for a vector, and returns its position and the bytes of its elements.
    #[inline(always)]
    fn claim_vector(
        &mut self,
        size: usize,
        count: usize,
        align: usize,
        field: &'static Field,
    ) -> Result<(u32, &mut [u8])> {
        self.align = self.align.max(align);
        self.buffer.note_payload(size, Some(field));
        let (position, out) = self.buffer.claim(4 + size, align)?;
        let (length, elements) = out.split_at_mut(4);
        length.copy_from_slice(&(count as u32).to_le_bytes());
        Ok((position, elements))
    }

    #[inline(always)]
    fn new_vector(
        &mut self,
        bytes: &[u8],
        count: usize,
        align: usize,
        field: &'static Field,
    ) -> Result<u32> {
        let (position, out) = self.claim_vector(bytes.len(), count, align, field)?;
        copy_short(bytes, out);
        Ok(position)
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
        let (count, align) = (bytes.len() / element.size(), element.align().max(4));
        let class = Class::inline(element.size(), align);
        let hash = self.pool.hasher.hash_one(&bytes[..]);
        let is_equal = |position| holds(self.buffer.at(position), count, &bytes);
        if let Some(position) = self.pool.find(hash, class, is_equal).filter(|_| self.shares()) {
            return Ok(position);
        }
        let (position, out) = self.claim_vector(bytes.len(), count, align, field)?;
        while !bytes.is_empty() {
            let start = bytes.len().saturating_sub(PIECE);
            out[start..bytes.len()].copy_from_slice(&bytes[start..]);
            bytes.truncate(start);
            bytes.shrink_to_fit();
        }
        self.pool.insert(hash, class, position)?;
        Ok(position)
    }

    /// The tags for the vector of unions `field`.
    pub fn tag_vector(&mut self, tags: &[u8], field: &'static Field) -> Result<u32> {
        self.new_vector(tags, tags.len(), 4, field)
    }

    /// A vector of strings or tables, from their positions.
    pub fn offset_vector(&mut self, targets: &[u32], field: &'static Field) -> Result<u32> {
        let offsets = |position: u32| {
            let offset =
                move |(index, &target)| position.wrapping_sub(4 * index).wrapping_sub(target);
            (1_u32..).zip(targets).map(offset).map(u32::to_le_bytes)
        };
        let write = |writer: &mut Self| {
            let (position, out) =
                writer.claim_vector(4 * targets.len(), targets.len(), 4, field)?;
            for (out, offset) in out.as_chunks_mut().0.iter_mut().zip(offsets(position)) {
                *out = offset;
            }
            Ok(position)
        };
        if !self.shares() {
            return write(self);
        }
        let is_equal = |stored: &[u8], position| {
            let elements = stored[4..].as_chunks().0.iter().copied().take(targets.len());
            holds(stored, targets.len(), &[]) && elements.eq(offsets(position))
        };
        self.shared(Class::OFFSETS, bytemuck::cast_slice(targets), is_equal, write)
    }

    /// flatc's builder over this message, for generated code that writes `size` bytes and a few
    /// small tables. That builder passes 2 GiB without a word, so each use asks here first.
    pub fn generated(&mut self, size: usize) -> Result<&mut FlatBufferBuilder<'static>> {
        /// Above the largest descriptor, which lists the cores of a 64x64 grid.
        const SMALL_TABLES: usize = 64 << 10;
        self.buffer.check_room(size + SMALL_TABLES)?;
        self.buffer.builder_with_room(size)
    }

    /// A `[u8]` for generated code. The table and field are for the error if it is too large.
    pub fn payload<T>(&mut self, bytes: &[u8], table: &str, field: &str) -> Result<WIPOffset<T>> {
        let def = self.revision.table(table)?;
        let field = def.field(field).ok_or_else(|| self.revision.lacks(table, Some(field)))?;
        self.inline_vector(bytes, field).map(WIPOffset::new)
    }

    /// Takes over all that `other` has written, and returns what its positions have moved by.
    pub fn append(&mut self, other: &Self) -> Result<u32> {
        self.align = self.align.max(other.align);
        let base = self.buffer.len().next_multiple_of(other.align);
        let bytes = other.written();
        let out = self.buffer.extend(base - self.buffer.len() + bytes.len())?;
        let (copy, padding) = out.split_at_mut(bytes.len());
        copy.copy_from_slice(bytes);
        padding.fill(0);
        Ok(base as u32)
    }

    /// Writes a table. The root of a file also gets the stamp of the revision.
    #[inline(always)]
    pub fn table(&mut self, fields: &mut Fields) -> Result<u32> {
        if fields.def.root_of.is_some() {
            self.schema_id(fields)?;
        }
        let shares = self.shares();
        let (placement, vtable) = self.placements.get(fields);
        if vtable.message != self.messages {
            let (position, out) = self.buffer.claim(vtable.bytes.len(), 4)?;
            copy_short(&vtable.bytes, out);
            (vtable.message, vtable.position) = (self.messages, position);
        }
        self.align = self.align.max(placement.align);
        if shares {
            return shared_table(
                &mut self.buffer,
                &mut self.pool,
                placement,
                vtable.position,
                fields,
            );
        }
        new_table(&mut self.buffer, placement, vtable.position, fields)
    }

    /// Whether a bare message has been started, and has nothing in it yet.
    #[inline(always)]
    pub(super) fn is_blank(&self) -> bool {
        self.sharing == Sharing::WhenLarge && self.buffer.len() == 0
    }

    /// Starts a blank message with the copy of a tree of `message`, if it has a template for that.
    #[inline]
    pub(super) fn copy_by_template(&mut self, message: &[u8], tree: Tree) -> Result<Option<u32>> {
        let template = self.templates.get(message, tree).filter(|found| found.takes(message));
        let Some(template) = template else { return Ok(None) };
        let (position, out) = self.buffer.claim(template.bytes.len(), 4)?;
        template.write(message, out);
        self.align = template.align;
        for &(index, position) in &template.vtables {
            let vtable = &mut self.placements.vtables[index];
            (vtable.message, vtable.position) = (self.messages, position);
        }
        Ok(Some(position))
    }

    /// Notes that all it has written is the copy of a tree for which it had no template.
    pub(super) fn note_plain_copy(&mut self, message: &[u8], tree @ (pos, def, _): Tree) {
        let is_small = self.is_small();
        self.templates.miss(message, tree, |bits| {
            let copy = Table::at(self.buffer.written(), 0, def).ok().filter(|_| is_small)?;
            let vtables = self.placements.vtables.iter().enumerate();
            let vtables = vtables.filter(|(_, vtable)| vtable.message == self.messages);
            let vtables = vtables.map(|(index, vtable)| (index, vtable.position)).collect();
            let source = Table::at(message, pos, def).ok()?;
            CopyTemplate::new((&source, &copy), (self.align, vtables), bits)
        });
    }

    /// Makes a root table say which revision it is of.
    #[cold]
    fn schema_id(&mut self, root: &mut Fields) -> Result<()> {
        let field = &root.def.fields()[usize::from(SchemaId::SLOT)];
        let given = root.get(field).map(|at| wire::string_at(self.buffer.at(at as u32), 0));
        if let Some(stamp) = stamp::replacement(self.revision, root.def, given.transpose()?)? {
            root.put_offset(field, self.string(stamp, Some(field))?);
        }
        Ok(())
    }

    /// Puts the envelope around the table at `position`. The size becomes a multiple of 8.
    #[inline]
    pub fn finish(&mut self, position: u32, def: &TableDef) -> Result<&[u8]> {
        let identifier = def.root_of.map(|kind| self.revision.identifier(kind));
        let before = self.buffer.len();
        let least = before + if identifier.is_some() { 12 } else { 8 };
        let size = (least + self.align - 1) & !(self.align - 1);
        let (_, envelope) = self.buffer.claim(size - before, 4)?;
        let words = envelope.as_chunks_mut().0;
        words[0] = (size as u32 - 4).to_le_bytes();
        words[1] = (size as u32 - 4 - position).to_le_bytes();
        for (index, word) in words[2..].iter_mut().enumerate() {
            *word = identifier.filter(|_| index == 0).copied().unwrap_or_default();
        }
        Ok(self.written())
    }

    /// The finished bytes, without a copy.
    pub fn into_bytes(self) -> bytes::Bytes {
        self.buffer.into_bytes()
    }
}

#[inline(always)]
fn new_table(
    buffer: &mut Buffer,
    placement: &Placement,
    vtable: u32,
    fields: &Fields,
) -> Result<u32> {
    let (position, table) = buffer.claim(placement.size, placement.align)?;
    placement.write(fields, position, vtable, table);
    Ok(position)
}

/// The position of an equal table, which is written if there is none.
#[inline(never)]
fn shared_table(
    buffer: &mut Buffer,
    pool: &mut Pool,
    placement: &Placement,
    vtable: u32,
    fields: &Fields,
) -> Result<u32> {
    let hash = placement.hash(fields, &pool.hasher);
    let class = Class::table(fields.def.id);
    let is_equal = |position| {
        let mut table: Packed = zeroed(placement.size);
        position as usize >= placement.size && {
            placement.write(fields, position, vtable, &mut table);
            buffer.at(position).starts_with(&table)
        }
    };
    if let Some(position) = pool.find(hash, class, is_equal) {
        return Ok(position);
    }
    let position = new_table(buffer, placement, vtable, fields)?;
    pool.insert(hash, class, position)?;
    Ok(position)
}

/// Whether the string or vector that `stored` starts with has `count` elements and these bytes.
#[inline(always)]
fn holds(stored: &[u8], count: usize, bytes: &[u8]) -> bool {
    wire::u32_at(stored, 0).is_ok_and(|stored| stored == count) && stored[4..].starts_with(bytes)
}
