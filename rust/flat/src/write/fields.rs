//! The fields of a table that has yet to be written.

use smallvec::SmallVec;

use crate::schema::{Action, Field, Plan, Step, TableDef};

/// Nearly every table's words fit without an allocation.
const INLINE_WORDS: usize = 16;

/// The values of a table under construction, each at the word that the table's plan gives it.
/// Fields may come in any order, and any number of tables may be under construction at once.
#[derive(Clone, Debug)]
pub struct Fields {
    pub(super) def: &'static TableDef,
    pub(super) plan: &'static Plan,
    /// A bit for each slot that is stored, and then the values. An offset is the position that it
    /// leads to.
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

    /// The table that it will be.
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

    /// Stores a struct, and returns its bytes for the caller to fill. They start as zeros.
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

    /// The wire form of a scalar that is stored, or the position that a stored offset leads to.
    pub fn get(&self, field: &Field) -> Option<u64> {
        self.stored(self.plan.step(field))
    }

    /// Gives it a scalar, enum or tag. A default, and the tag `NONE`, are left out.
    pub fn put_scalar(&mut self, field: &Field, bits: u64) {
        let step = self.plan.step(field);
        if bits != 0 || !matches!(step.action, Action::Tag(_)) {
            self.store_unless_default(step, bits);
        }
    }

    /// Gives it the string, vector or table at `position`.
    pub fn put_offset(&mut self, field: &Field, position: u32) {
        self.store(self.plan.step(field), position.into());
    }

    /// Gives it a struct, from its wire bytes.
    pub fn put_struct(&mut self, field: &Field, bytes: &[u8]) {
        self.store_struct(self.plan.step(field)).copy_from_slice(bytes);
    }

    /// The bits that say which slots are stored.
    #[inline(always)]
    pub(super) fn presence(&self) -> &[u64] {
        &self.words[..self.plan.presence_words]
    }
}

/// Writes a scalar into `out`, which has its size.
#[inline(always)]
pub(crate) fn store(bits: u64, out: &mut [u8]) {
    match out.len() {
        4 => out.copy_from_slice(&(bits as u32).to_le_bytes()),
        2 => out.copy_from_slice(&(bits as u16).to_le_bytes()),
        1 => out[0] = bits as u8,
        _ => out.copy_from_slice(&bits.to_le_bytes()),
    }
}

/// `out.copy_from_slice(bytes)`, without a call to `memcpy` for the sizes that most values have.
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
