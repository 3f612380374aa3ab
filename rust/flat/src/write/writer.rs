//! The low-level writer, which stores strings, vectors and tables from their wire bytes.
//!
//! Every message goes through this writer, whether it comes from a tree of values, a view, columns
//! or a conversion between schemas. The caller first writes a table's children, then fills the
//! table's [`Fields`], and then calls [`Writer::table`].

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use flatbuffers::{FlatBufferBuilder, WIPOffset};
use ttflat_support::{Result, allocate, error};

use super::buffer::Buffer;
use super::copy_template::CopyTemplate;
use super::dedup::{DedupTable, ObjectKind};
use super::fields::{Fields, Placement, Placements, copy_short};
use super::inline::{Packed, zeroed};
use super::payloads::{MIN_DEFERRED, Message, Payloads};
use super::sort;
use crate::framing::Framing;
use crate::read::{MAX_SIZE, Masks, Subtree, Table, wire};
use crate::schema::{Field, Schema, StructDef, TableDef, Type, UnionDef, no_such_field};

/// If its sharing starts late, a message below this size is not searched for shared objects,
/// because the search costs more than the saved bytes are worth.
pub(crate) const SMALL_MESSAGE: usize = 4096;

/// Whether equal strings, vectors and tables are stored once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// Equal objects are always merged, as in a whole file.
    Always,
    /// Equal objects are merged once the buffer has reached 4 KiB, and deferred vectors always.
    WhenLarge,
    /// Equal objects are never merged, as in flatc's builders, because code that changes a message
    /// in place would change all of them at once. Merging also made writing a model a third slower.
    /// The objects that a copied view shares stay shared once the message has reached 4 KiB.
    AsInSource,
    /// Equal objects are never merged. The caller shares objects by reusing their offsets. A list
    /// from `create_vector` has no offset yet, so the encoder writes it with `Always`.
    Never,
}

impl Sharing {
    /// The sharing for a message whose root table is `def`.
    #[inline(always)]
    pub(crate) fn of(def: &TableDef) -> Self {
        match (def.is_file(), def.merges_equal_objects) {
            (true, _) => Self::Always,
            (false, true) => Self::WhenLarge,
            (false, false) => Self::AsInSource,
        }
    }

    /// Whether a message shares nothing until it has reached 4 KiB.
    #[inline(always)]
    pub(super) fn starts_late(self) -> bool {
        matches!(self, Self::WhenLarge | Self::AsInSource)
    }
}

/// Writes one message. Its methods return positions, which count back from the message's end.
pub struct Writer {
    buffer: Buffer,
    /// The schema that is written.
    pub schema: Schema,
    /// Whether equal objects are stored once.
    pub sharing: Sharing,
    builder_id: u64,
    /// The serial number of the current message.
    messages: u64,
    /// The largest alignment that any object in the message needs, and at least 8.
    align: usize,
    placements: Placements,
    /// Templates for copying views. They refer to the vtables in `placements`.
    templates: Masks<CopyTemplate>,
    dedup: DedupTable,
    /// Whether large vectors go to `payloads`. The result must then be taken with
    /// [`Self::message`].
    pub(super) defers_payloads: bool,
    payloads: Payloads,
    /// Memory in which the encoder collects a vector's elements.
    pub(super) scratch: Vec<u8>,
}

fn new_builder_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Writer {
    /// An empty writer.
    pub fn new(schema: impl Into<Schema>, sharing: Sharing) -> Self {
        Self {
            buffer: Buffer::new(),
            schema: schema.into(),
            sharing,
            builder_id: new_builder_id(),
            messages: 1,
            align: 8,
            placements: Placements::default(),
            templates: Masks::default(),
            dedup: DedupTable::default(),
            defers_payloads: false,
            payloads: Payloads::default(),
            scratch: Vec::new(),
        }
    }

    /// A writer for a file that flatc's generated code also writes into, with room for about `size`
    /// bytes.
    pub fn for_generated(schema: impl Into<Schema>, size: usize) -> Result<Self> {
        Ok(Self { buffer: Buffer::for_generated(size)?, ..Self::new(schema, Sharing::Always) })
    }

    /// Starts a new message in the same memory.
    pub fn reset(&mut self) {
        self.clear();
        self.builder_id = new_builder_id();
    }

    /// Like [`Self::reset`], but keeps the builder id. Use it only if no `Offset` has been given
    /// out.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.buffer.clear();
        self.dedup.clear();
        self.payloads.clear();
        self.defers_payloads = false;
        if self.placements.is_full() {
            (self.placements, self.templates) = Default::default();
        }
        self.messages += 1;
        self.align = 8;
    }

    /// Lets go of the caller's vectors. Call this only between messages.
    #[inline]
    pub(crate) fn return_vectors(&mut self) {
        self.payloads.clear();
    }

    /// Like [`Self::return_vectors`], and frees the buffer if its capacity exceeds `size` bytes.
    #[inline]
    pub(super) fn release(&mut self, size: usize) {
        self.return_vectors();
        if self.buffer.capacity() > size {
            self.buffer = Buffer::new();
            self.dedup = DedupTable::default();
        }
    }

    /// Makes room for `size` more bytes in advance, so that the message is not copied as it grows.
    pub fn reserve(&mut self, size: usize) -> Result<()> {
        self.buffer.reserve(size)
    }

    /// The message so far.
    #[inline]
    pub fn written(&self) -> &[u8] {
        self.buffer.written()
    }

    /// The builder id, which distinguishes this writer's offsets from those of another writer, and
    /// from its own offsets before a reset.
    #[inline]
    pub fn builder_id(&self) -> u64 {
        self.builder_id
    }

    /// Fails unless an offset with this builder id belongs to the current message.
    #[inline]
    pub fn check_builder_id(&self, builder_id: u64) -> Result<()> {
        if builder_id == self.builder_id {
            return Ok(());
        }
        Err(error!(
            Value,
            "this offset belongs to another builder, or to this one before its reset"
        ))
    }

    /// Fails if a vector of `size` bytes for `field` would take the message over the 2 GiB limit.
    pub(crate) fn check_payload(&mut self, size: usize, field: &'static Field) -> Result<()> {
        self.buffer.note_payload(size, Some(field));
        self.buffer.check_room(size + self.payloads.size())
    }

    /// Whether sharing is still postponed because the message is small.
    #[inline(always)]
    pub(super) fn is_small(&self) -> bool {
        self.sharing.starts_late() && self.buffer.len() < SMALL_MESSAGE && self.payloads.is_empty()
    }

    #[inline(always)]
    fn shares(&self) -> bool {
        match self.sharing {
            Sharing::Always => true,
            Sharing::WhenLarge => self.buffer.len() >= SMALL_MESSAGE,
            Sharing::AsInSource | Sharing::Never => false,
        }
    }

    /// Returns the position of an equal string or vector if the message has one, and otherwise
    /// calls `write`. Candidates are found by the hash of `key`. `is_equal` then gets each
    /// candidate's stored bytes and position.
    #[inline(never)]
    fn shared(
        &mut self,
        kind: ObjectKind,
        key: &[u8],
        is_equal: impl Fn(&[u8], u32) -> bool,
        write: impl FnOnce(&mut Self) -> Result<u32>,
    ) -> Result<u32> {
        if key.len() > MAX_SIZE {
            return write(self);
        }
        let hash = self.dedup.hasher.hash_one(key);
        if let Some(position) = self.dedup.find(hash, kind, |at| is_equal(self.buffer.at(at), at)) {
            return Ok(position);
        }
        let position = write(self)?;
        self.dedup.insert(hash, kind, position)?;
        Ok(position)
    }

    /// Writes a string. `field` is used only in the error if the string is too large.
    #[inline]
    pub fn string(&mut self, text: &str, field: Option<&'static Field>) -> Result<u32> {
        self.text(text.as_bytes(), field)
    }

    /// Like [`Self::string`], but takes bytes. The caller must have checked that they are UTF-8.
    #[inline]
    pub(crate) fn text(&mut self, text: &[u8], field: Option<&'static Field>) -> Result<u32> {
        let write = |writer: &mut Self| {
            writer.buffer.note_payload(text.len(), field);
            let (position, out) = writer.buffer.allocate(4 + text.len() + 1, 4)?;
            out[..4].copy_from_slice(&(text.len() as u32).to_le_bytes());
            copy_short(text, &mut out[4..4 + text.len()]);
            out[4 + text.len()] = 0;
            Ok(position)
        };
        if !self.shares() {
            return write(self);
        }
        self.shared(
            ObjectKind::TEXT,
            text,
            |stored, _| stored_equals(stored, text.len(), text),
            write,
        )
    }

    /// Writes a vector of scalars, enums, tags or structs from their wire bytes. Structs that have
    /// a key are sorted.
    pub fn inline_vector(&mut self, bytes: &[u8], field: &'static Field) -> Result<u32> {
        self.vector(bytes, bytes.len() / field.ty.element().size(), field)
    }

    /// Like [`Self::inline_vector`], for a caller that already knows the count.
    #[inline(always)]
    pub(crate) fn vector(
        &mut self,
        bytes: &[u8],
        count: usize,
        field: &'static Field,
    ) -> Result<u32> {
        if field.is_sorted || self.defers(bytes.len()) {
            return self.sorted_or_deferred(bytes, count, field.vector_align, field);
        }
        self.buffered_vector(bytes, count, field.vector_align, field)
    }

    /// Whether a vector of `size` bytes would be kept out of the buffer.
    #[inline(always)]
    pub(super) fn defers(&self, size: usize) -> bool {
        size >= MIN_DEFERRED && self.defers_payloads
    }

    #[inline(never)]
    fn sorted_or_deferred(
        &mut self,
        bytes: &[u8],
        count: usize,
        align: usize,
        field: &'static Field,
    ) -> Result<u32> {
        let sorted = match field.ty {
            Type::Vector(Type::Struct(def)) => sort::structs(def, bytes)?,
            _ => None,
        };
        if !self.defers(bytes.len()) {
            return self.buffered_vector(sorted.as_deref().unwrap_or(bytes), count, align, field);
        }
        self.check_payload(bytes.len(), field)?;
        let elements = sorted.map_or_else(|| allocate::copy(bytes), Ok)?;
        self.defer(elements.into(), count, align, field)
    }

    /// Like [`Self::inline_vector`], for numbers that stay in place until the message is finished.
    /// A large vector is then not copied here.
    pub(super) fn lent_vector(
        &mut self,
        numbers: impl AsRef<[u8]> + Into<Bytes>,
        field: &'static Field,
    ) -> Result<u32> {
        let size = numbers.as_ref().len();
        if !self.defers(size) {
            return self.inline_vector(numbers.as_ref(), field);
        }
        self.defer(numbers.into(), size / field.ty.element().size(), field.vector_align, field)
    }

    fn defer(
        &mut self,
        elements: Bytes,
        count: usize,
        align: usize,
        field: &'static Field,
    ) -> Result<u32> {
        self.check_payload(elements.len() + align, field)?;
        self.align = self.align.max(align);
        let merges = matches!(self.sharing, Sharing::Always | Sharing::WhenLarge);
        Ok(self.payloads.add(elements, count, align, merges))
    }

    /// Writes the bytes of a nested buffer whose root is `def`. The caller must have verified them.
    pub(crate) fn nested(
        &mut self,
        bytes: &[u8],
        def: &'static TableDef,
        field: &'static Field,
    ) -> Result<u32> {
        self.sorted_or_deferred(bytes, bytes.len(), field.vector_align.max(def.max_align()), field)
    }

    /// Writes a nested buffer whose root is `def`. `write_root` gets a writer for that buffer, and
    /// returns the root's position.
    pub fn nested_with(
        &mut self,
        def: &'static TableDef,
        field: &'static Field,
        write_root: impl FnOnce(&mut Self) -> Result<u32>,
    ) -> Result<u32> {
        let mut inner = Self::new(self.schema, Sharing::of(def));
        inner.defers_payloads = self.defers_payloads;
        let position = write_root(&mut inner)?;
        inner.finish(position, def, Framing::Plain)?;
        if inner.payloads.is_empty() {
            return self.nested(inner.written(), def, field);
        }
        let align = field.vector_align.max(def.max_align());
        self.check_payload(inner.message().size() + align, field)?;
        self.align = self.align.max(align);
        Ok(self.payloads.add_nested(inner.buffer.into_bytes(), inner.payloads, align))
    }

    /// Writes the wire bytes of a struct that is the value of a union.
    pub fn union_struct(&mut self, bytes: &[u8], def: &StructDef) -> Result<u32> {
        self.align = self.align.max(def.align);
        // The buffer aligns what follows an object's first 4 bytes, so the struct gets 4 zeros.
        let (position, out) = self.buffer.allocate(4 + bytes.len(), def.align.max(4))?;
        out[..4].fill(0);
        out[4..].copy_from_slice(bytes);
        Ok(position - 4)
    }

    #[inline(always)]
    fn buffered_vector(
        &mut self,
        bytes: &[u8],
        count: usize,
        align: usize,
        field: &'static Field,
    ) -> Result<u32> {
        if !self.shares() {
            return self.new_vector(bytes, count, align, field);
        }
        let kind = ObjectKind::inline(bytes.len() / count.max(1), align);
        let write = |writer: &mut Self| writer.new_vector(bytes, count, align, field);
        self.shared(kind, bytes, |stored, _| stored_equals(stored, count, bytes), write)
    }

    /// Makes room for a vector, and returns its position and the bytes of its elements.
    #[inline(always)]
    fn allocate_vector(
        &mut self,
        size: usize,
        count: usize,
        align: usize,
        field: &'static Field,
    ) -> Result<(u32, &mut [u8])> {
        self.align = self.align.max(align);
        self.buffer.note_payload(size, Some(field));
        let (position, out) = self.buffer.allocate(4 + size, align)?;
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
        let (position, out) = self.allocate_vector(bytes.len(), count, align, field)?;
        copy_short(bytes, out);
        Ok(position)
    }

    /// Like [`Self::inline_vector`], but frees `bytes` piece by piece while copying them, so that a
    /// large vector is never in memory twice.
    pub(super) fn drain_vector(
        &mut self,
        mut bytes: Vec<u8>,
        field: &'static Field,
    ) -> Result<u32> {
        const PIECE: usize = 1 << 20;
        let element = field.ty.element();
        let (count, align) = (bytes.len() / element.size(), field.vector_align);
        if let Type::Struct(def) = element
            && let Some(sorted) = sort::structs(def, &bytes)?
        {
            bytes = sorted;
        }
        if self.defers(bytes.len()) {
            return self.defer(bytes.into(), count, align, field);
        }
        let kind = ObjectKind::inline(element.size(), align);
        let hash = self.shares().then(|| self.dedup.hasher.hash_one(&bytes[..]));
        let is_equal = |position| stored_equals(self.buffer.at(position), count, &bytes);
        if let Some(position) = hash.and_then(|hash| self.dedup.find(hash, kind, is_equal)) {
            return Ok(position);
        }
        let (position, out) = self.allocate_vector(bytes.len(), count, align, field)?;
        while !bytes.is_empty() {
            let start = bytes.len().saturating_sub(PIECE);
            out[start..bytes.len()].copy_from_slice(&bytes[start..]);
            bytes.truncate(start);
            bytes.shrink_to_fit();
        }
        hash.map(|hash| self.dedup.insert(hash, kind, position)).transpose()?;
        Ok(position)
    }

    /// Writes the vector of tags that goes with `field`, a vector of the union `def`.
    pub fn tag_vector(
        &mut self,
        tags: &[u64],
        def: &UnionDef,
        field: &'static Field,
    ) -> Result<u32> {
        let size = def.tags.base.size();
        let bytes: Packed =
            tags.iter().flat_map(|tag| tag.to_le_bytes().into_iter().take(size)).collect();
        self.buffered_vector(&bytes, tags.len(), size.max(4), field)
    }

    /// Writes a vector of strings, tables or unions from their positions. Tables that have a key
    /// are sorted.
    pub fn offset_vector(&mut self, targets: &[u32], field: &'static Field) -> Result<u32> {
        let sorted = match field.ty {
            Type::Vector(Type::Table(def)) if field.is_sorted => {
                Some(sort::tables(def, self.buffer.written(), targets)?)
            }
            _ => None,
        };
        let (targets, align) = (sorted.as_deref().unwrap_or(targets), field.vector_align);
        let offsets = |position: u32| {
            let offset =
                move |(index, &target)| position.wrapping_sub(4 * index).wrapping_sub(target);
            (1_u32..).zip(targets).map(offset).map(u32::to_le_bytes)
        };
        let write = |writer: &mut Self| {
            let (position, out) =
                writer.allocate_vector(4 * targets.len(), targets.len(), align, field)?;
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
            stored_equals(stored, targets.len(), &[]) && elements.eq(offsets(position))
        };
        self.shared(ObjectKind::offsets(align), bytemuck::cast_slice(targets), is_equal, write)
    }

    /// Returns the builder through which flatc's generated code adds to this message. Makes sure
    /// that `size` bytes and a few small tables will fit. The builder itself does not check the
    /// 2 GiB limit, so call this method before each use.
    pub fn generated(&mut self, size: usize) -> Result<&mut FlatBufferBuilder<'static>> {
        /// The bytes allowed for the small tables that generated code writes besides `size`. The
        /// largest of those, a descriptor that lists the cores of a 64x64 grid, needs less.
        const SMALL_TABLES: usize = 64 << 10;
        self.buffer.check_room(size + SMALL_TABLES)?;
        self.buffer.builder_with_room(size)
    }

    /// Writes a vector of bytes, and returns an offset that generated code can use. `table` and
    /// `field` name the vector's field, which the error mentions if the vector is too large.
    pub fn payload<T>(&mut self, bytes: &[u8], table: &str, field: &str) -> Result<WIPOffset<T>> {
        let def = self.schema.table(table)?;
        let field = def.field(field).ok_or_else(|| no_such_field(def, field))?;
        self.inline_vector(bytes, field).map(WIPOffset::new)
    }

    /// Appends all bytes that `other` has written. Add the result to a position in `other` to get
    /// the same object's position in this writer.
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

    /// Writes a table. The root table of a file also gets the string that names its schema. Fails
    /// if a required field is absent.
    #[inline(always)]
    pub fn table(&mut self, fields: &mut Fields) -> Result<u32> {
        if let Some(slot) = fields.def.schema_id_slot {
            self.set_schema_id(fields, slot)?;
        }
        let shares = self.shares();
        let (placement, vtable) = self.placements.get(fields)?;
        if vtable.message != self.messages {
            let (position, out) = self.buffer.allocate(vtable.bytes.len(), 4)?;
            copy_short(&vtable.bytes, out);
            (vtable.message, vtable.position) = (self.messages, position);
        }
        self.align = self.align.max(placement.align);
        if shares {
            return shared_table(
                &mut self.buffer,
                &mut self.dedup,
                placement,
                vtable.position,
                fields,
            );
        }
        new_table(&mut self.buffer, placement, vtable.position, fields)
    }

    /// Whether nothing has been written yet and the sharing starts late. A copy template can be
    /// used only in that state.
    #[inline(always)]
    pub(super) fn is_blank(&self) -> bool {
        self.sharing.starts_late() && self.buffer.len() == 0 && self.payloads.is_empty()
    }

    /// Uses a template to copy `tree` from the source `message`, and returns the copy's position.
    /// The writer must be empty. Returns `None` if no template fits.
    #[inline]
    pub(super) fn copy_by_template(
        &mut self,
        message: &[u8],
        tree: Subtree,
    ) -> Result<Option<u32>> {
        let template = self.templates.get(message, tree).filter(|found| found.accepts(message));
        let Some(template) = template else { return Ok(None) };
        let (position, out) = self.buffer.allocate(template.bytes.len(), 4)?;
        template.write(message, out);
        self.align = template.align;
        for &(index, position) in &template.vtables {
            let vtable = &mut self.placements.vtables[index];
            (vtable.message, vtable.position) = (self.messages, position);
        }
        Ok(Some(position))
    }

    /// Records that `tree` was copied without a template, and may make a template from that copy.
    /// The writer must contain only the copy of `tree`.
    pub(super) fn note_plain_copy(&mut self, message: &[u8], tree: Subtree) {
        let is_small = self.is_small();
        self.templates.record_miss(message, tree, |bits| {
            let copy = Table::at(self.buffer.written(), 0, tree.def).ok().filter(|_| is_small)?;
            let vtables = self.placements.vtables.iter().enumerate();
            let vtables = vtables.filter(|(_, vtable)| vtable.message == self.messages);
            let vtables = vtables.map(|(index, vtable)| (index, vtable.position)).collect();
            let source = Table::at(message, tree.pos, tree.def).ok()?;
            CopyTemplate::new(&source, &copy, self.align, vtables, bits)
        });
    }

    /// Sets the string in `slot` of a file's root table to the name of the writer's schema.
    #[cold]
    fn set_schema_id(&mut self, root: &mut Fields, slot: u16) -> Result<()> {
        let field = root.plan.steps[usize::from(slot)].field;
        let given = root.get(field).map(|at| wire::string_at(self.buffer.at(at as u32), 0));
        if let Some(schema_id) = self.schema.schema_id(root.def, given.transpose()?)? {
            root.put_offset(field, self.string(schema_id, Some(field))?);
        }
        Ok(())
    }

    /// Finishes the message whose root table is at `position`. Writes the length that `framing`
    /// asks for, the root offset, and the table's file identifier if it has one. The message's
    /// buffer is padded to a multiple of 8 bytes.
    #[inline]
    pub fn finish(&mut self, position: u32, def: &TableDef, framing: Framing) -> Result<&[u8]> {
        let before = self.buffer.len();
        let least = before + framing.root_offset() + if def.identifier.is_some() { 8 } else { 4 };
        let buffer_size = (least + self.align - 1) & !(self.align - 1);
        let size = framing.buffer_start() + buffer_size;
        self.buffer.check_room(size - before + self.payloads.size())?;
        let (_, envelope) = self.buffer.allocate(size - before, 4)?;
        let mut words = envelope.as_chunks_mut().0.iter_mut();
        let mut put = |word| words.next().into_iter().for_each(|out| *out = word);
        if framing != Framing::Plain {
            put(framing.encode_length(size + self.payloads.size()));
        }
        put(((buffer_size - framing.root_offset()) as u32 - position).to_le_bytes());
        put(def.identifier.unwrap_or_default());
        words.for_each(|padding| *padding = [0; 4]);
        Ok(self.written())
    }

    /// The finished message, with its deferred vectors.
    #[inline(always)]
    pub(super) fn message(&self) -> Message<'_> {
        Message { head: self.written(), payloads: &self.payloads }
    }

    /// The finished bytes, without a copy.
    pub fn into_bytes(self) -> Bytes {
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
    let (position, table) = buffer.allocate(placement.size, placement.align)?;
    placement.write(fields, position, vtable, table);
    Ok(position)
}

/// Returns the position of an equal table if the message has one, and otherwise writes the table.
#[inline(never)]
fn shared_table(
    buffer: &mut Buffer,
    dedup: &mut DedupTable,
    placement: &Placement,
    vtable: u32,
    fields: &Fields,
) -> Result<u32> {
    let hash = placement.hash(fields, &dedup.hasher);
    let kind = ObjectKind::table(fields.def.id);
    let is_equal = |position| {
        let mut table: Packed = zeroed(placement.size);
        // Tables of different schemas can have the same id, and need different alignments.
        let is_aligned = (position as usize - 4).is_multiple_of(placement.align);
        is_aligned && position as usize >= placement.size && {
            placement.write(fields, position, vtable, &mut table);
            buffer.at(position).starts_with(&table)
        }
    };
    if let Some(position) = dedup.find(hash, kind, is_equal) {
        return Ok(position);
    }
    let position = new_table(buffer, placement, vtable, fields)?;
    dedup.insert(hash, kind, position)?;
    Ok(position)
}

/// Whether `stored` begins with a string or vector whose length is `count` and whose contents start
/// with `bytes`.
#[inline(always)]
fn stored_equals(stored: &[u8], count: usize, bytes: &[u8]) -> bool {
    wire::u32_at(stored, 0).is_ok_and(|stored| stored == count) && stored[4..].starts_with(bytes)
}
