//! Where a table's fields are stored, given which of them it has.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

/// A field that a table stores.
#[derive(Clone, Copy)]
pub(crate) struct StoredField {
    pub slot: u16,
    pub size: usize,
    pub align: usize,
}

/// A vtable that is ready to be written, with what follows from it.
pub(crate) struct Vtable {
    /// Its bytes, padded to a multiple of 4.
    pub bytes: Box<[u8]>,
    /// The hash of those bytes.
    pub hash: u64,
    /// The size of a table that has it, a multiple of 4.
    pub table_size: usize,
    /// Whether such a table has a field that is aligned to 8 bytes.
    pub is_wide: bool,
}

impl Vtable {
    /// Places the fields widest first, which needs no padding between them.
    pub fn new(mut fields: Vec<StoredField>) -> Self {
        fields.sort_by_key(|field| std::cmp::Reverse(field.align));
        let slots = fields.iter().map(|field| usize::from(field.slot) + 1).max().unwrap_or(0);
        let mut words = vec![0_u16; (2 + slots).next_multiple_of(2)];
        let mut end: usize = 4;
        for field in &fields {
            words[2 + usize::from(field.slot)] = end as u16;
            end += field.size;
        }
        let table_size = end.next_multiple_of(4);
        words[0] = 4 + 2 * slots as u16;
        words[1] = table_size as u16;
        let bytes: Box<[u8]> = words.into_iter().flat_map(u16::to_le_bytes).collect();
        Self {
            hash: FixedState::default().hash_one(&bytes),
            bytes,
            table_size,
            is_wide: fields.first().is_some_and(|field| field.align == 8),
        }
    }

    /// How far into its table a stored field lies.
    #[inline(always)]
    pub fn offset(&self, slot: u16) -> usize {
        u16::from_le_bytes(self.bytes.as_chunks().0[2 + usize::from(slot)]).into()
    }
}
