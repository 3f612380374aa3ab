//! Verifies a tree of tables by comparing it with one of the same shape that was verified before.
//!
//! The verifier's verdict depends only on the bytes that it reads: offsets, vtables, lengths, tags
//! and text. A tree that equals a verified one in those bytes is valid too, and has each of its
//! values in the same place. Strings of any length give every message its own shape, so where a
//! table has strings, the tables below it get masks of their own.
//!
//! Without masks, verifying took 1.7 times as long for mixed operations, 2.2 times for those of one
//! kind, and 4.6 times, with three columns, for a small message of one shape.

use foldhash::HashMap;
use ttflat_support::Result;

use super::message::{check_prefix, read_message, root_position};
use super::verify::{Record, Tree, Verifier};
use crate::schema::TableDef;

/// A larger message seldom repeats a shape.
pub const MAX_MASKED: usize = 4096;

/// The most masks that are kept for trees of one type and size, and in all.
const MAX_ALIKE: usize = 16;
const MAX_MASKS: usize = 2048;

/// So many bytes are compared at once.
const BLOCK: usize = 16;

/// A verified tree, and which of its bits made it valid.
struct Mask<T> {
    /// Its bytes, in blocks that end at the end of its message, each with the bits that count.
    blocks: Box<[[[u8; BLOCK]; 2]]>,
    /// The first block of the message, if some bytes that count lie before the first of `blocks`.
    head: Option<[[u8; BLOCK]; 2]>,
    /// The bits of the message's size that count, and their values.
    size_mask: usize,
    size_bits: usize,
    /// What verifying it takes of the verifier's budget.
    cost: usize,
    has_hit: bool,
    /// What the user of the masks keeps for this shape.
    extra: T,
}

/// What the verifier has read of one message.
struct Reads {
    bits: Vec<u8>,
    align: usize,
}

impl Record for &mut Reads {
    fn read(&mut self, pos: usize, size: usize) {
        self.bits[pos..][..size].fill(0xFF);
    }

    fn read_text(&mut self, pos: usize, text: &[u8]) {
        // Any ASCII character can take the place of another.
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
        // The start of a message lies as far from the tree only in a message of the same size.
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
        // There is no early exit, so that this is vectorised.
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

/// Whether a table at this depth is looked for among the masks. The strings of a message's own
/// table, such as a location, differ too often.
#[inline(always)]
pub fn is_maskable(def: &TableDef, depth: usize) -> bool {
    depth > 0 || !def.plan().has_text
}

/// The address of a tree's type, and its distance from the end of the message beside its depth.
type Key = (usize, usize);

#[inline(always)]
fn key(message: &[u8], (pos, def, depth): Tree) -> Key {
    (std::ptr::from_ref(def).addr(), message.len().wrapping_sub(pos) << 8 | depth)
}

/// Masks for the trees of small messages.
pub struct Masks<T> {
    /// Those that fit most often come first.
    by_key: HashMap<Key, Vec<Mask<T>>>,
    count: usize,
    /// Making a mask costs [`PRICE`]. A miss earns 1, and the first hit of a mask twice its price.
    credit: usize,
}

const PRICE: usize = 32;

impl<T> Default for Masks<T> {
    fn default() -> Self {
        Self { by_key: HashMap::default(), count: 0, credit: 0 }
    }
}

impl<T> Masks<T> {
    /// The mask that a tree fits, and how many were tried before it.
    #[inline(always)]
    fn find(&mut self, message: &[u8], tree: Tree) -> Option<(&Mask<T>, usize)> {
        let masks = self.by_key.get_mut(&key(message, tree))?;
        let index = (0..masks.len()).find(
            #[inline(always)]
            |&index| masks[index].fits(message),
        )?;
        if !masks[index].has_hit {
            masks[index].has_hit = true;
            self.credit += 2 * PRICE;
        }
        if index > 0 {
            masks.swap(index, index - 1);
        }
        Some((&masks[index.saturating_sub(1)], index))
    }

    /// What is kept for the shape of a tree, if it has a mask. The tree is then valid.
    #[inline(always)]
    pub fn get(&mut self, message: &[u8], tree: Tree) -> Option<&T> {
        self.find(message, tree).map(|(mask, _)| &mask.extra)
    }

    /// Notes a tree that fitted no mask. Now and then it makes one, if the tree is valid and
    /// `extra` gives something for it. `extra` may add to the bits that count.
    #[inline(never)]
    pub fn miss(&mut self, message: &[u8], tree: Tree, extra: impl FnOnce(&mut [u8]) -> Option<T>) {
        self.credit += 1;
        let Some(credit) = self.credit.checked_sub(PRICE) else { return };
        self.credit = credit;
        let (pos, def, depth) = tree;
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
        masks.truncate(MAX_ALIKE - 1);
        masks.extend(Mask::new(message, &reads, cost, extra));
        self.count += 1;
    }
}

/// Verifies one message of a table after another, by masks where it can.
#[derive(Default)]
pub struct MaskedVerifier {
    masks: Masks<()>,
    /// The key of the last message, if all of it fitted the mask that is now the key's first.
    whole: Option<Key>,
    is_repeat: bool,
}

impl MaskedVerifier {
    /// [`read_message`] for one whole message. Returns whether it has the shape of the one before.
    #[inline(always)]
    pub fn check(&mut self, message: &[u8], def: &'static TableDef, verify: bool) -> Result<bool> {
        self.is_repeat = false;
        if verify && message.len() < MAX_MASKED {
            check_prefix(message)?;
            let pos = root_position(message)?;
            if Verifier::new(message, &mut *self).table(message, pos, def, 0).is_ok() {
                return Ok(self.is_repeat);
            }
        }
        (self.whole, self.is_repeat) = (None, false);
        read_message(message, def, verify).map(|_| false)
    }

    /// If the last message repeated a shape, a test for further messages of its size and shape.
    #[inline(always)]
    pub fn repeats(&self) -> Option<impl Fn(&[u8]) -> bool> {
        let mask = self.masks.by_key.get(&self.whole.filter(|_| self.is_repeat)?)?.first()?;
        Some(|message: &[u8]| mask.fits(message))
    }

    /// Checks a tree within `budget`, and returns what is left of that.
    #[inline]
    fn tree(&mut self, message: &[u8], tree: Tree, budget: usize) -> Result<usize> {
        let (depth, previous) = (tree.2, self.whole.take());
        if let Some((mask, tried)) = self.masks.find(message, tree)
            && let Some(left) = budget.checked_sub(mask.cost)
        {
            self.whole = (depth == 0 && tried <= 1).then(|| key(message, tree));
            self.is_repeat = tried == 0 && previous.is_some() && previous == self.whole;
            return Ok(left);
        }
        self.unmasked_tree(message, tree, budget)
    }

    #[inline(never)]
    fn unmasked_tree(&mut self, message: &[u8], tree: Tree, budget: usize) -> Result<usize> {
        fn plain(record: impl Record, buf: &[u8], tree: Tree, budget: usize) -> Result<usize> {
            let mut verifier = Verifier { record, budget };
            verifier.new_table(buf, tree.0, tree.1, tree.2).map(|()| verifier.budget)
        }
        let left = match tree.1.plan().has_text {
            true => plain(&mut *self, message, tree, budget)?,
            false => plain((), message, tree, budget)?,
        };
        // The mask of a whole message also covers its size prefix and its root offset.
        let envelope = if tree.2 == 0 { 8 } else { 0 };
        self.masks.miss(message, tree, |bits| bits.get_mut(..envelope).map(|bits| bits.fill(0xFF)));
        Ok(left)
    }
}

impl Record for &mut MaskedVerifier {
    #[inline(always)]
    fn check_tree(&mut self, buf: &[u8], tree: Tree, budget: usize) -> Option<Result<usize>> {
        is_maskable(tree.1, tree.2).then(|| self.tree(buf, tree, budget))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::Revision;
    use crate::write::dumps_table;

    #[test]
    fn the_mask_of_a_whole_message_fits_no_longer_one() {
        let revision = Revision::newest();
        let def = revision.table("tt.target.ttnn.TensorDesc").unwrap();
        for rank in 0..8 {
            let message = dumps_table(def, &&json!({"shape": vec![1; rank]}), revision).unwrap();
            let mut verifier = MaskedVerifier::default();
            while !verifier.check(&message, def, true).unwrap() {}
            let envelope = [message.len() + 4, root_position(&message).unwrap() + 4];
            let envelope = envelope.map(|word| (word as u32).to_le_bytes());
            let longer = [envelope.as_flattened(), &message].concat();
            assert!(!verifier.check(&longer, def, true).unwrap(), "rank {rank}");
        }
    }

    #[test]
    fn a_mask_passes_only_what_the_verifier_passes() {
        let revision = Revision::newest();
        let tensors = json!([{"global_id": 1, "desc": {"shape": [2, 3]}}, {"global_id": 2}]);
        let concat = json!({"inputs": tensors, "dim": 1});
        let cached = json!({"inputs": tensors, "callee_name": "é and ASCII"});
        for (table, tree) in [
            ("ConcatOp", concat.clone()),
            ("Operation", json!({"type_type": "ConcatOp", "type": concat, "loc_info": "é"})),
            ("Operation", json!({"type_type": "LoadCachedOp", "type": cached})),
        ] {
            let def = revision.table(&format!("tt.target.ttnn.{table}")).unwrap();
            let message = dumps_table(def, &&tree, revision).unwrap();
            let root = read_message(&message, def, true).unwrap();
            let body = root.child(&["type"]).unwrap();
            let tree =
                body.map_or((root.position(), def, 0), |body| (body.position(), body.def(), 1));
            let mut masked = 0;
            for bit in 0..8 * message.len() {
                let mut verifier = MaskedVerifier::default();
                while verifier.masks.get(&message, tree).is_none() {
                    verifier.check(&message, def, true).unwrap();
                }
                let mut changed = message.to_vec();
                changed[bit / 8] ^= 1 << (bit % 8);
                masked += usize::from(verifier.masks.get(&changed, tree).is_some());
                let verdict = |result: Result<()>| result.map_err(|error| error.to_string());
                assert_eq!(
                    verdict(verifier.check(&changed, def, true).map(drop)),
                    verdict(read_message(&changed, def, true).map(drop)),
                    "bit {bit} of {table}"
                );
            }
            assert!(masked > 100, "only {masked} changed messages fitted a mask");
        }
    }
}
