//! Where a table's fields are stored, given which of them it has.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use smallvec::SmallVec;

use super::fields::Fields;
use crate::schema::Step;

/// A writer that has met more combinations of fields than this starts afresh at its next message.
const MAX_PLACEMENTS: usize = 4096;

/// Up to 4 bytes of a field, and where they go in its table.
struct Piece {
    /// Where it starts among the bytes of the words of the [`Fields`].
    source: u32,
    /// The 32-bit word of the table that it lies in, and how many bits into that word.
    target: u16,
    shift: u32,
    /// All ones if it is an offset, and else 0.
    is_offset: u32,
    /// All ones if an earlier piece lies in the same word, and else 0.
    is_continued: u32,
}

/// How to lay out the tables of one type that store the same fields.
pub(super) struct Placement {
    /// The address of the table's plan.
    plan: usize,
    presence: SmallVec<[u64; 1]>,
    /// The size of such a table, a multiple of 4.
    pub size: usize,
    /// What its first field is aligned to, 4 at least.
    pub align: usize,
    pieces: Box<[Piece]>,
    vtable: usize,
}

impl Placement {
    /// Fills `table`, which is at `position` and has its vtable at `vtable`. The loop has no branch
    /// that depends on a field.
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

/// A vtable, and where it lies if the current message has it.
pub(super) struct Vtable {
    /// Padded to a multiple of 4.
    pub bytes: Box<[u8]>,
    /// The number of the message that it was last written into, and its position there.
    pub message: u64,
    pub position: u32,
}

/// The placements that a writer has met, which it keeps from one message to the next.
#[derive(Default)]
pub(super) struct Placements {
    known: HashTable<Placement>,
    /// Tables of different types share a vtable if it has the same bytes.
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
    #[inline(always)]
    pub fn get(&mut self, fields: &Fields) -> (&Placement, &mut Vtable) {
        let plan = std::ptr::from_ref(fields.plan).addr();
        let presence = fields.presence();
        let is_it = |known: &Placement| {
            known.plan == plan
                && known.presence[0] == presence[0]
                && (presence.len() == 1 || *known.presence == *presence)
        };
        let index = match self.known.find_bucket_index(hash(plan, presence), is_it) {
            Some(index) => index,
            None => self.insert(fields),
        };
        let placement = self.known.get_bucket(index).expect("the index is that of an entry");
        (placement, &mut self.vtables[placement.vtable])
    }

    /// Places the fields widest first, which needs no padding between them.
    #[cold]
    fn insert(&mut self, fields: &Fields) -> usize {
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
        self.known.insert_unique(hash_of(&placement), placement, hash_of).bucket_index()
    }

    /// Whether it should be replaced before the next message, to bound its memory.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.known.len() > MAX_PLACEMENTS
    }
}

/// The pieces of a field that starts `offset` bytes into its table.
fn pieces_of(step: &Step, offset: usize) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut done = 0;
    while done < usize::from(step.size) {
        // A struct of narrow members can start inside a word, and then straddles the next.
        let (source, target) = (8 * usize::from(step.word) + done, offset + done);
        pieces.push(Piece {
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
