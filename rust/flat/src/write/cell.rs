//! The fields of a table that has yet to be written.

use crate::read::bits_at;
use crate::schema::{StoredField, TableDef, Vtable};

/// One aligned word of a table under construction. A struct takes several.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// A scalar's wire form, or the position that an offset leads to.
    pub bits: u64,
    /// The slot of its field.
    pub slot: u16,
    /// How many bytes into its struct it lies.
    pub(super) start: u16,
    pub(super) width: u8,
    pub(super) is_offset: bool,
}

impl Cell {
    /// Where it lies in the table at `position`, and the bits that it has there.
    #[inline(always)]
    fn placed(&self, vtable: &Vtable, position: u32) -> (usize, u64) {
        let offset = vtable.offset(self.slot) + usize::from(self.start);
        if self.is_offset {
            return (offset, u64::from(position) - offset as u64 - self.bits);
        }
        (offset, self.bits)
    }

    /// Writes it into `table`, which is at `position`.
    #[inline(always)]
    pub(super) fn write(&self, table: &mut [u8], vtable: &Vtable, position: u32) {
        let (offset, bits) = self.placed(vtable, position);
        store(bits, &mut table[offset..offset + usize::from(self.width)]);
    }

    /// Whether `table`, which is at `position` and has this vtable, holds it.
    #[inline(always)]
    pub(super) fn is_in(&self, table: &[u8], vtable: &Vtable, position: u32) -> bool {
        if self.is_offset && self.bits + vtable.table_size as u64 > u64::from(position) {
            return false;
        }
        let (offset, bits) = self.placed(vtable, position);
        bits_at(table, offset, self.width.into()).is_ok_and(|stored| stored == bits)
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
        4..8 => both_ends::<4>(bytes, out),
        8..=16 => both_ends::<8>(bytes, out),
        2..4 => both_ends::<2>(bytes, out),
        1 => out[0] = bytes[0],
        _ => out.copy_from_slice(bytes),
    }
}

/// The scalar whose wire bytes these are.
#[inline]
pub fn word(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        _ => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// The vtable for a table of these cells.
pub(super) fn vtable_for(def: &TableDef, cells: &[Cell]) -> Vtable {
    let mut stored = Vec::new();
    for field in def.fields() {
        if cells.iter().any(|cell| cell.slot == field.slot) {
            stored.push(StoredField {
                slot: field.slot,
                size: field.ty.size(),
                align: field.ty.align(),
            });
        }
    }
    Vtable::new(stored)
}
