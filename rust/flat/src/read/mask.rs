//! A fast path that verifies a tree of tables by comparing it with a tree that was verified before.
//!
//! Whether a tree is valid depends only on the bytes that the verifier reads: offsets, vtables,
//! lengths, tags and text. These are the *significant* bytes, and a *mask* records them for one
//! valid tree. Another tree with the same significant bytes has the same *shape*: it is valid too,
//! and has each value at the same position. Strings of varying length would give every message a
//! different shape. So if a table has strings, each of its child tables gets a separate mask.
//!
//! Without masks, verifying took 1.7 times as long for mixed operations, 2.2 times for operations
//! of one kind, and 4.6 times for a small message of one shape (including reading three columns).

use foldhash::HashMap;
use ttflat_support::Result;

use super::message::{Envelope, read_without_advice};
use super::verify::{Subtree, Tracker, Verifier};
use crate::framing::Framing;
use crate::schema::TableDef;

/// Only messages smaller than this use masks, because larger messages seldom repeat a shape.
pub const MAX_MASKED: usize = 4096;

/// The maximum number of masks for one [`MaskKey`]. `MAX_MASKS` is the maximum over all keys.
const MAX_MASKS_PER_KEY: usize = 16;
const MAX_MASKS: usize = 2048;

/// The number of bytes that are compared at once.
const BLOCK: usize = 16;

/// The bytes of a verified tree, and the bits among them that the verifier depended on.
struct Mask<T> {
    /// The expected bytes and the significant bits of each block. The last block ends at the end of
    /// the message.
    blocks: Box<[[[u8; BLOCK]; 2]]>,
    /// The expected bytes and significant bits of the message's first `BLOCK` bytes. `blocks` are
    /// counted from the end of the message, so they can miss a few bytes at the start. This is
    /// `Some` only if those bytes include significant ones.
    head: Option<[[u8; BLOCK]; 2]>,
    /// A message fits only if its length, ANDed with `size_mask`, equals `size_bits`.
    size_mask: usize,
    size_bits: usize,
    /// The amount of the verifier's budget that this tree uses.
    cost: usize,
    has_hit: bool,
    /// Data that the owner of the masks attaches to this shape, such as a copy template.
    extra: T,
}

/// A tracker that records which bits of a message the verifier reads, and the largest alignment
/// that the verifier requires.
struct Reads {
    bits: Vec<u8>,
    align: usize,
}

impl Tracker for &mut Reads {
    fn read(&mut self, pos: usize, size: usize) {
        self.bits[pos..][..size].fill(0xFF);
    }

    fn read_text(&mut self, pos: usize, text: &[u8]) {
        // Any ASCII character is as valid as another, so only the top bit of an ASCII byte is
        // significant.
        for (bits, byte) in self.bits[pos..].iter_mut().zip(text) {
            *bits |= if byte.is_ascii() { 0x80 } else { 0xFF };
        }
    }

    fn needs_alignment(&mut self, align: usize) {
        self.align = self.align.max(align);
    }
}

impl<T> Mask<T> {
    fn new(message: &[u8], reads: &Reads, cost: usize, extra: T) -> Option<Self> {
        let first = reads.bits.iter().position(|&bits| bits != 0)?;
        let blocks = message.as_rchunks().1.iter().zip(reads.bits.as_rchunks().1).rev();
        let blocks = blocks.take((message.len() - first).div_ceil(BLOCK)).rev();
        let has_head = first < message.len() % BLOCK;
        // If the mask covers the start of the message, the size must match exactly. Otherwise the
        // size only has to keep the tree aligned.
        let size_mask = if has_head || first == 0 { usize::MAX } else { reads.align - 1 };
        Some(Self {
            blocks: blocks.map(|(&bytes, &bits)| [bytes, bits]).collect(),
            head: has_head.then_some([*message.first_chunk()?, *reads.bits.first_chunk()?]),
            size_mask,
            size_bits: message.len() & size_mask,
            cost,
            has_hit: false,
            extra,
        })
    }

    /// Whether `message` ends with a tree of this shape.
    #[inline(always)]
    fn fits(&self, message: &[u8]) -> bool {
        let blocks = message.as_rchunks::<BLOCK>().1;
        let Some(skipped) = blocks.len().checked_sub(self.blocks.len()) else { return false };
        // There is no early exit, so that the compiler vectorises the loop.
        let mut differing = [0; BLOCK];
        let mut compare = |bytes: &[u8; BLOCK], [known, bits]: &[[u8; BLOCK]; 2]| {
            for index in 0..BLOCK {
                differing[index] |= (bytes[index] ^ known[index]) & bits[index];
            }
        };
        for (bytes, known) in blocks[skipped..].iter().zip(&self.blocks) {
            compare(bytes, known);
        }
        if let (Some(bytes), Some(head)) = (message.first_chunk(), &self.head) {
            compare(bytes, head);
        }
        differing == [0; BLOCK] && message.len() & self.size_mask == self.size_bits
    }
}

/// Whether masks are used for a table at this depth. A message's top table gets no mask if it has
/// strings, because strings such as source locations differ in length too often.
#[inline(always)]
pub fn is_maskable(def: &TableDef, depth: usize) -> bool {
    depth > 0 || !def.plan().has_text
}

/// Selects the masks to try for a tree. The first word is the address of the top table's
/// definition. The second word packs the tree's depth and its distance from the end of the message.
type MaskKey = (usize, usize);

#[inline(always)]
fn key(message: &[u8], Subtree { pos, def, depth }: Subtree) -> MaskKey {
    (std::ptr::from_ref(def).addr(), message.len().wrapping_sub(pos) << 8 | depth)
}

/// A cache of masks for the trees in small messages. Each mask carries data of the type `T`.
pub struct Masks<T> {
    /// The masks for each key, roughly ordered by how often they match.
    by_key: HashMap<MaskKey, Vec<Mask<T>>>,
    count: usize,
    /// Limits the time spent on making masks that never match. Making a mask costs [`MASK_COST`]
    /// credits. Each tree that fits no mask earns 1 credit, and a mask's first match earns twice
    /// the mask's cost.
    credit: usize,
}

const MASK_COST: usize = 32;

impl<T> Default for Masks<T> {
    fn default() -> Self {
        Self { by_key: HashMap::default(), count: 0, credit: 0 }
    }
}

impl<T> Masks<T> {
    /// Returns the mask that a tree fits, and the number of masks that were tried before it.
    #[inline(always)]
    fn find(&mut self, message: &[u8], tree: Subtree) -> Option<(&Mask<T>, usize)> {
        let masks = self.by_key.get_mut(&key(message, tree))?;
        let index = (0..masks.len()).find(
            #[inline(always)]
            |&index| masks[index].fits(message),
        )?;
        if !masks[index].has_hit {
            masks[index].has_hit = true;
            self.credit += 2 * MASK_COST;
        }
        if index > 0 {
            masks.swap(index, index - 1);
        }
        Some((&masks[index.saturating_sub(1)], index))
    }

    /// Looks for a mask that `tree` fits, and returns the data attached to that mask. A result of
    /// `Some` also proves that the tree is valid.
    #[inline(always)]
    pub fn get(&mut self, message: &[u8], tree: Subtree) -> Option<&T> {
        self.find(message, tree).map(|(mask, _)| &mask.extra)
    }

    /// Records that `tree` fitted no mask, and tries to make a mask for it. That succeeds only if
    /// there is enough credit, the tree is valid, and `extra` returns the data to attach. `extra`
    /// receives the significant bits of the message, and may set more of them.
    #[inline(never)]
    pub fn record_miss(
        &mut self,
        message: &[u8],
        tree: Subtree,
        extra: impl FnOnce(&mut [u8]) -> Option<T>,
    ) {
        self.credit += 1;
        let Some(credit) = self.credit.checked_sub(MASK_COST) else { return };
        self.credit = credit;
        let Subtree { pos, def, depth } = tree;
        let mut reads = Reads { bits: vec![0; message.len()], align: 4 };
        let mut verifier = Verifier::new(message, &mut reads);
        let budget = verifier.budget;
        let Ok(()) = verifier.table(message, pos, def, depth) else { return };
        let cost = budget - verifier.budget;
        let Some(extra) = extra(&mut reads.bits) else { return };
        if self.count == MAX_MASKS {
            (self.by_key, self.count) = Default::default();
        }
        let masks = self.by_key.entry(key(message, tree)).or_default();
        masks.truncate(MAX_MASKS_PER_KEY - 1);
        masks.extend(Mask::new(message, &reads, cost, extra));
        self.count += 1;
    }
}

/// Verifies a sequence of messages, using masks where possible.
#[derive(Default)]
pub struct MaskedVerifier {
    masks: Masks<()>,
    /// The mask key of the previous message. It is `Some` only if that whole message fitted a mask,
    /// and that mask is now first in the key's list.
    last_root_key: Option<MaskKey>,
    is_repeat: bool,
}

impl MaskedVerifier {
    /// Checks one message as [`read_without_advice`] does. Returns whether the message has the same
    /// shape as the previous message. All messages must have the same framing.
    #[inline(always)]
    pub fn check(
        &mut self,
        message: &[u8],
        def: &'static TableDef,
        framing: Framing,
        verify: bool,
    ) -> Result<bool> {
        self.is_repeat = false;
        if verify
            && message.len() < MAX_MASKED
            && let Ok(envelope @ Envelope { buffer, root }) = Envelope::open(message, framing)
            && envelope.has_identifier(def, framing)
            && Verifier::new(buffer, &mut *self).table(buffer, root, def, 0).is_ok()
        {
            return Ok(self.is_repeat);
        }
        (self.last_root_key, self.is_repeat) = (None, false);
        read_without_advice(message, def, framing, verify).map(|_| false)
    }

    /// If the last two messages had the same shape, returns a function that tests the buffer of
    /// another message for that shape. That buffer must have the same size.
    #[inline(always)]
    pub fn repeats(&self) -> Option<impl Fn(&[u8]) -> bool> {
        let mask =
            self.masks.by_key.get(&self.last_root_key.filter(|_| self.is_repeat)?)?.first()?;
        Some(|message: &[u8]| mask.fits(message))
    }

    /// Verifies a tree, and returns the part of `budget` that remains.
    #[inline]
    fn tree(&mut self, message: &[u8], tree: Subtree, budget: usize) -> Result<usize> {
        let (depth, previous) = (tree.depth, self.last_root_key.take());
        if let Some((mask, tried)) = self.masks.find(message, tree)
            && let Some(left) = budget.checked_sub(mask.cost)
        {
            self.last_root_key = (depth == 0 && tried <= 1).then(|| key(message, tree));
            self.is_repeat = tried == 0 && previous.is_some() && previous == self.last_root_key;
            return Ok(left);
        }
        self.unmasked_tree(message, tree, budget)
    }

    #[inline(never)]
    fn unmasked_tree(&mut self, message: &[u8], tree: Subtree, budget: usize) -> Result<usize> {
        fn plain(tracker: impl Tracker, buf: &[u8], tree: Subtree, budget: usize) -> Result<usize> {
            let mut verifier = Verifier { tracker, budget };
            verifier.new_table(buf, tree.pos, tree.def, tree.depth).map(|()| verifier.budget)
        }
        let left = match tree.def.plan().has_text {
            true => plain(&mut *self, message, tree, budget)?,
            false => plain((), message, tree, budget)?,
        };
        // The mask of a whole buffer also covers its root offset, identifier and any size prefix.
        let envelope = match tree.depth {
            0 if tree.def.identifier.is_some() => 12,
            0 => 8,
            _ => 0,
        };
        self.masks.record_miss(message, tree, |bits| {
            bits.get_mut(..envelope).map(|bits| bits.fill(0xFF))
        });
        Ok(left)
    }
}

impl Tracker for &mut MaskedVerifier {
    #[inline(always)]
    fn check_tree(&mut self, buf: &[u8], tree: Subtree, budget: usize) -> Option<Result<usize>> {
        is_maskable(tree.def, tree.depth).then(|| self.tree(buf, tree, budget))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::read::read_framed;
    use crate::test_schema;
    use crate::write::dumps_message;

    #[test]
    fn the_mask_of_a_whole_message_fits_no_longer_one() {
        let ty = test_schema::messages("Descriptor");
        for rank in 0..8 {
            let message = dumps_message(ty, &&json!({"shape": vec![1; rank]})).unwrap();
            let mut verifier = MaskedVerifier::default();
            while !verifier.check(&message, ty.def, ty.framing, true).unwrap() {}
            let envelope =
                [message.len() + 4, Envelope::open(&message, ty.framing).unwrap().root + 4];
            let envelope = envelope.map(|word| (word as u32).to_le_bytes());
            let longer = [envelope.as_flattened(), &message].concat();
            assert!(!verifier.check(&longer, ty.def, ty.framing, true).unwrap(), "rank {rank}");
        }
    }

    #[test]
    fn a_mask_passes_only_what_the_verifier_passes() {
        let tensors = json!([{"id": 1, "desc": {"shape": [2, 3]}}, {"id": 2}]);
        let concat = json!({"inputs": tensors, "dim": 1});
        let cached = json!({"inputs": tensors, "callee": "é and ASCII"});
        for (table, tree) in [
            ("Join", concat.clone()),
            ("Step", json!({"type_type": "Join", "type": concat, "location": "é"})),
            ("Step", json!({"type_type": "Call", "type": cached})),
        ] {
            let ty = test_schema::messages(table);
            let message = dumps_message(ty, &&tree).unwrap();
            let root = read_framed(&message, ty.def, ty.framing, true).unwrap();
            let body = root.child(&["type"]).unwrap();
            let (top, depth) = body.map_or((root, 0), |body| (body, 1));
            let tree = Subtree { pos: top.position(), def: top.def(), depth };
            let mut masked = 0;
            for bit in 0..8 * message.len() {
                let mut verifier = MaskedVerifier::default();
                while verifier.masks.get(&message, tree).is_none() {
                    verifier.check(&message, ty.def, ty.framing, true).unwrap();
                }
                let mut changed = message.to_vec();
                changed[bit / 8] ^= 1 << (bit % 8);
                masked += usize::from(verifier.masks.get(&changed, tree).is_some());
                let verdict = |result: Result<()>| result.map_err(|error| error.to_string());
                assert_eq!(
                    verdict(verifier.check(&changed, ty.def, ty.framing, true).map(drop)),
                    verdict(read_without_advice(&changed, ty.def, ty.framing, true).map(drop)),
                    "bit {bit} of {table}"
                );
            }
            assert!(masked > 100, "only {masked} changed messages fitted a mask");
        }
    }
}
