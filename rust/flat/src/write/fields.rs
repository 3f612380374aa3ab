//! Collects the fields of a table before it is written, and works out the table's byte layout and
//! its vtable.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use smallvec::SmallVec;
use ttflat_support::{Result, error};

use crate::schema::{Action, Field, Plan, Step, TableDef};

/// The number of words that [`Fields`] holds without a heap allocation, which is enough for nearly
/// every table.
const INLINE_WORDS: usize = 16;

/// The values of a table under construction, in an array of 64-bit words. The table's plan says
/// which word holds each field. Fields may come in any order, and any number of tables may be under
/// construction at once.
#[derive(Clone, Debug)]
pub struct Fields {
    pub(super) def: &'static TableDef,
    pub(super) plan: &'static Plan,
    /// A presence bit for each slot, followed by the values. For a string, vector or table, the
    /// value is the object's position.
    pub(super) words: SmallVec<[u64; INLINE_WORDS]>,
}

impl Fields {
    /// A table with no field stored.
    #[inline(always)]
    pub fn new(def: &'static TableDef) -> Self {
        let plan = def.plan();
        let mut fields = Self { def, plan, words: SmallVec::from_buf([0; INLINE_WORDS]) };
        if plan.words > INLINE_WORDS {
            fields.words = SmallVec::from_vec(vec![0; plan.words]);
        }
        fields
    }

    /// The definition of the table.
    #[inline(always)]
    pub fn def(&self) -> &'static TableDef {
        self.def
    }

    /// Stores a value of up to 8 bytes, even if it is the default.
    #[inline(always)]
    pub(crate) fn store(&mut self, step: &Step, bits: u64) {
        let words = &mut self.words[..];
        words[usize::from(step.word)] = bits;
        words[usize::from(step.slot / 64)] |= 1 << (step.slot % 64);
    }

    /// Stores a scalar or an enum, unless it is the default.
    #[inline(always)]
    pub(crate) fn store_unless_default(&mut self, step: &Step, bits: u64) {
        if step.default != Some(bits) {
            self.store(step, bits);
        }
    }

    /// Marks a struct as stored, and returns its zeroed bytes for the caller to fill.
    #[inline(always)]
    pub(crate) fn store_struct(&mut self, step: &Step) -> &mut [u8] {
        self.store(step, 0);
        let bytes = bytemuck::cast_slice_mut(&mut self.words[usize::from(step.word)..]);
        &mut bytes[..usize::from(step.size)]
    }

    #[inline(always)]
    pub(crate) fn stored(&self, step: &Step) -> Option<u64> {
        let is_stored = self.words[usize::from(step.slot / 64)] >> (step.slot % 64) & 1 != 0;
        is_stored.then(|| self.words[usize::from(step.word)])
    }

    /// Makes a field absent again.
    #[inline]
    pub fn remove(&mut self, field: &Field) {
        let step = self.plan.step(field);
        self.words[usize::from(step.slot / 64)] &= !(1 << (step.slot % 64));
        self.words[usize::from(step.word)..][..usize::from(step.size).div_ceil(8)].fill(0);
    }

    /// The wire value of a stored scalar, or the position of a stored string, vector or table.
    pub fn get(&self, field: &Field) -> Option<u64> {
        self.stored(self.plan.step(field))
    }

    /// Sets a scalar, enum or tag. A default value, or the tag `NONE`, is not stored.
    pub fn put_scalar(&mut self, field: &Field, bits: u64) {
        let step = self.plan.step(field);
        if bits != 0 || !matches!(step.action, Action::Tag(_)) {
            self.store_unless_default(step, bits);
        }
    }

    /// Sets a field to the string, vector or table at `position`.
    pub fn put_offset(&mut self, field: &Field, position: u32) {
        self.store(self.plan.step(field), position.into());
    }

    /// Sets a struct field from its wire bytes.
    pub fn put_struct(&mut self, field: &Field, bytes: &[u8]) {
        self.store_struct(self.plan.step(field)).copy_from_slice(bytes);
    }

    /// The bits that say which slots are stored.
    #[inline(always)]
    pub(super) fn presence(&self) -> &[u64] {
        &self.words[..self.plan.presence_words]
    }
}

/// Writes a scalar into `out`, which must have the scalar's size.
#[inline(always)]
pub(crate) fn store(bits: u64, out: &mut [u8]) {
    match out.len() {
        4 => out.copy_from_slice(&(bits as u32).to_le_bytes()),
        2 => out.copy_from_slice(&(bits as u16).to_le_bytes()),
        1 => out[0] = bits as u8,
        _ => out.copy_from_slice(&bits.to_le_bytes()),
    }
}

/// Does the same as `out.copy_from_slice(bytes)`, but avoids a call to `memcpy` for the common
/// sizes of 4 to 32 bytes.
#[inline(always)]
pub(crate) fn copy_short(bytes: &[u8], out: &mut [u8]) {
    #[inline(always)]
    fn both_ends<const N: usize>(bytes: &[u8], out: &mut [u8]) {
        let last = bytes.len() - N;
        out[..N].copy_from_slice(&bytes[..N]);
        out[last..bytes.len()].copy_from_slice(&bytes[last..]);
    }
    match bytes.len() {
        8..=16 => both_ends::<8>(bytes, out),
        4..8 => both_ends::<4>(bytes, out),
        17..=32 => both_ends::<16>(bytes, out),
        _ => out.copy_from_slice(bytes),
    }
}

/// A writer that has cached more placements than this clears its cache before the next message.
const MAX_PLACEMENTS: usize = 4096;

/// A piece of a field's value that lies within one 32-bit word of the written table, with where to
/// read the piece and where to write it.
struct FieldPiece {
    /// The byte offset of the piece within the words of the [`Fields`].
    source: u32,
    /// The index of the table's 32-bit word that receives the piece. `shift` is the bit offset
    /// within that word.
    target: u16,
    shift: u32,
    /// All ones if the piece is an offset, and otherwise 0.
    is_offset: u32,
    /// All ones if an earlier piece goes into the same word, and otherwise 0.
    is_continued: u32,
}

/// Where each field goes in a table. All tables of one type that store the same set of fields share
/// a placement.
pub(super) struct Placement {
    /// The address of the table's plan.
    plan: usize,
    presence: SmallVec<[u64; 1]>,
    /// The size of such a table, a multiple of 4.
    pub size: usize,
    /// The largest alignment among the stored fields, and at least 4.
    pub align: usize,
    pieces: Box<[FieldPiece]>,
    vtable: usize,
}

impl Placement {
    /// Writes `fields` into `table`, the bytes reserved for the table. `position` and `vtable` are
    /// the positions of the table and of its vtable. The loop uses bit masks to avoid a branch for
    /// each field.
    #[inline(always)]
    pub fn write(&self, fields: &Fields, position: u32, vtable: u32, table: &mut [u8]) {
        let values: &[u8] = bytemuck::cast_slice(&fields.words);
        let words = table.as_chunks_mut().0;
        words[0] = vtable.wrapping_sub(position).to_le_bytes();
        let mut word = 0;
        for piece in &self.pieces {
            let source = piece.source as usize;
            let value = u32::from_le_bytes(values[source..source + 4].try_into().expect("4 bytes"));
            let offset = (position - 4 * u32::from(piece.target)).wrapping_sub(value);
            let value = value ^ (value ^ offset) & piece.is_offset;
            word = word & piece.is_continued | value << piece.shift;
            words[usize::from(piece.target)] = word.to_le_bytes();
        }
    }

    /// A hash of the values of `fields`.
    #[inline(always)]
    pub fn hash(&self, fields: &Fields, hasher: &RandomState) -> u64 {
        hasher.hash_one(&fields.words[..fields.plan.words]) ^ self.vtable as u64
    }
}

/// A vtable, and its position if it has been written into the current message.
pub(super) struct Vtable {
    /// The vtable's bytes, padded to a multiple of 4.
    pub bytes: Box<[u8]>,
    /// The serial number of the last message that the vtable was written into. `position` is the
    /// vtable's position in that message.
    pub message: u64,
    pub position: u32,
}

/// A writer's cache of placements and vtables, which is kept from one message to the next.
#[derive(Default)]
pub(super) struct Placements {
    known: HashTable<Placement>,
    /// Each distinct vtable. Tables of different types share one if their vtables have the same
    /// bytes.
    pub vtables: Vec<Vtable>,
    by_bytes: HashMap<Box<[u8]>, usize>,
}

#[inline(always)]
fn hash(plan: usize, presence: &[u64]) -> u64 {
    let key = presence[1..].iter().fold(presence[0], |key, word| key.rotate_left(23) ^ word);
    let product = u128::from(key ^ (plan as u64).rotate_left(32)) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

impl Placements {
    /// The placement and the vtable for `fields`. Fails if a required field is absent.
    #[inline(always)]
    pub fn get(&mut self, fields: &Fields) -> Result<(&Placement, &mut Vtable)> {
        let plan = std::ptr::from_ref(fields.plan).addr();
        let presence = fields.presence();
        let is_it = |known: &Placement| {
            known.plan == plan
                && known.presence[0] == presence[0]
                && (presence.len() == 1 || *known.presence == *presence)
        };
        let index = match self.known.find_bucket_index(hash(plan, presence), is_it) {
            Some(index) => index,
            None => self.insert(fields)?,
        };
        let placement = self.known.get_bucket(index).expect("the index is that of an entry");
        Ok((placement, &mut self.vtables[placement.vtable]))
    }

    /// Computes and caches the placement for `fields`. The fields with the largest alignment come
    /// first, so no padding is needed between fields.
    #[cold]
    fn insert(&mut self, fields: &Fields) -> Result<usize> {
        // A cached placement stands for one set of fields, so only a new set has to be checked.
        if let Some(field) = fields.plan.required.iter().find(|field| fields.get(field).is_none()) {
            return Err(
                error!(Value, "this field is required, but is not given").in_field(field.name)
            );
        }
        let is_stored = |step: &&Step| fields.stored(step).is_some();
        let mut stored: Vec<_> = fields.plan.steps.iter().filter(is_stored).collect();
        let slots = stored.last().map_or(0, |step| usize::from(step.slot) + 1);
        stored.sort_by_key(|step| std::cmp::Reverse(step.align));

        let mut entries = vec![0_u16; (2 + slots).next_multiple_of(2)];
        let mut pieces = Vec::new();
        let mut end: usize = 4;
        for step in &stored {
            entries[2 + usize::from(step.slot)] = end as u16;
            pieces.extend(pieces_of(step, end));
            end += usize::from(step.size);
        }
        let size = end.next_multiple_of(4);
        entries[0] = 4 + 2 * slots as u16;
        entries[1] = size as u16;
        let bytes = entries.into_iter().flat_map(u16::to_le_bytes).collect();
        let vtable = *self.by_bytes.entry(bytes).or_insert_with_key(|bytes| {
            self.vtables.push(Vtable { bytes: bytes.clone(), message: 0, position: 0 });
            self.vtables.len() - 1
        });

        let placement = Placement {
            plan: std::ptr::from_ref(fields.plan).addr(),
            presence: fields.presence().into(),
            size,
            align: stored.first().map_or(0, |step| step.align).max(4).into(),
            pieces: pieces.into(),
            vtable,
        };
        let hash_of = |placement: &Placement| hash(placement.plan, &placement.presence);
        Ok(self.known.insert_unique(hash_of(&placement), placement, hash_of).bucket_index())
    }

    /// Whether the cache has grown so large that it should be cleared before the next message.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.known.len() > MAX_PLACEMENTS
    }
}

/// Splits a field into pieces at the table's 32-bit word boundaries. The field starts `offset`
/// bytes into the table.
fn pieces_of(step: &Step, offset: usize) -> Vec<FieldPiece> {
    let mut pieces = Vec::new();
    let mut done = 0;
    while done < usize::from(step.size) {
        // A struct with narrow members can start inside a word and continue in the next word.
        let (source, target) = (8 * usize::from(step.word) + done, offset + done);
        pieces.push(FieldPiece {
            source: source as u32,
            target: (target / 4) as u16,
            shift: 8 * (target % 4) as u32,
            is_offset: if step.field.ty.is_offset() { u32::MAX } else { 0 },
            is_continued: if target % 4 == 0 { 0 } else { u32::MAX },
        });
        done += 4 - target % 4;
    }
    pieces
}
