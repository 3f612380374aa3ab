//! Lays the words of a table out, through the `flatbuffers` builder.

use bytemuck::{Pod, Zeroable};
use flatbuffers::{FlatBufferBuilder, Push, WIPOffset, field_index_to_field_offset};

use crate::schema::TableDef;

/// One aligned word of a table under construction. A struct takes several.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Cell {
    /// A scalar's wire form, or the position that an offset leads to.
    pub bits: u64,
    pub slot: u16,
    /// Which word of its struct this is.
    pub part: u16,
    pub width: u16,
    pub is_offset: u16,
}

/// Puts cells in the one order that lets equal tables be found. They mostly have it.
#[inline]
pub fn sort(cells: &mut [Cell]) {
    let place = |cell: &Cell| u32::from(cell.slot) << 16 | u32::from(cell.part);
    if !cells.is_sorted_by_key(place) {
        cells.sort_unstable_by_key(place);
    }
}

const KNOWN_VTABLES: usize = 32;

/// All that a vtable depends on: the table's type, which slots it has, and how it is aligned.
#[derive(Clone, Copy, Default, PartialEq)]
struct Shape {
    id: u16,
    misalignment: u8,
    slots: u64,
}

/// Where the vtables of recent shapes lie. The builder would write each anew, and search for it.
#[derive(Default)]
pub struct Vtables([Option<(Shape, u32)>; KNOWN_VTABLES]);

impl Vtables {
    /// Writes sorted cells as a table, and returns its position.
    #[inline]
    pub fn push_table(
        &mut self,
        fbb: &mut FlatBufferBuilder,
        def: &TableDef,
        cells: &[Cell],
    ) -> u32 {
        let slots = cells
            .iter()
            .try_fold(0, |slots, cell| Some(slots | 1_u64.checked_shl(cell.slot.into())?));
        let Some(slots) = slots else { return push_with_vtable(fbb, cells) };
        let misalignment = fbb.unfinished_data().len() as u8 % 8;
        let shape = Shape { id: def.id as u16, misalignment, slots };
        let known =
            &mut self.0[(8 * def.id + def.id / 4 + usize::from(misalignment)) % KNOWN_VTABLES];
        if let Some((_, vtable)) = known.filter(|known| known.0 == shape) {
            push_cells::<false>(fbb, cells);
            let position = fbb.unfinished_data().len().next_multiple_of(4) as u32 + 4;
            return fbb.push(vtable.wrapping_sub(position)).value();
        }
        let position = push_with_vtable(fbb, cells);
        let table = &fbb.unfinished_data()[fbb.unfinished_data().len() - position as usize..];
        let to_vtable = u32::from_le(bytemuck::pod_read_unaligned(&table[..4]));
        *known = Some((shape, position.wrapping_add(to_vtable)));
        position
    }
}

fn push_with_vtable(fbb: &mut FlatBufferBuilder, cells: &[Cell]) -> u32 {
    let start = fbb.start_table();
    push_cells::<true>(fbb, cells);
    fbb.end_table(start).value()
}

/// Widest first needs no padding. The buffer grows downwards, so a struct goes in reverse.
#[inline(always)]
fn push_cells<const IN_VTABLE: bool>(fbb: &mut FlatBufferBuilder, cells: &[Cell]) {
    #[inline(always)]
    fn push<const IN_VTABLE: bool>(fbb: &mut FlatBufferBuilder, cell: &Cell, value: impl Push) {
        if IN_VTABLE && cell.part == 0 {
            fbb.push_slot_always(field_index_to_field_offset(cell.slot), value);
        } else {
            fbb.push(value);
        }
    }
    let widths = cells.iter().fold(0, |widths, cell| widths | cell.width);
    let of_width = |width: u16| {
        let candidates = if widths & width == 0 { &[] } else { cells };
        candidates.iter().rev().filter(move |cell| cell.width == width)
    };
    for cell in of_width(8) {
        push::<IN_VTABLE>(fbb, cell, cell.bits);
    }
    for cell in of_width(4) {
        match cell.is_offset {
            0 => push::<IN_VTABLE>(fbb, cell, cell.bits as u32),
            _ => push::<IN_VTABLE>(fbb, cell, WIPOffset::<()>::new(cell.bits as u32)),
        }
    }
    for cell in of_width(2) {
        push::<IN_VTABLE>(fbb, cell, cell.bits as u16);
    }
    for cell in of_width(1) {
        push::<IN_VTABLE>(fbb, cell, cell.bits as u8);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Revision;

    #[test]
    fn a_known_vtable_gives_the_builders_own_bytes() {
        let mut rng = fastrand::Rng::with_seed(1);
        let defs: Vec<_> = Revision::newest().layout().tables().take(6).collect();
        let (mut quick, mut plain) = (FlatBufferBuilder::new(), FlatBufferBuilder::new());
        let mut vtables = Vtables::default();
        for _ in 0..20_000 {
            let kind = rng.usize(..defs.len());
            let mut cells = Vec::new();
            for slot in [0, 1, 2, 63, 64] {
                let (width, parts) = (1 << ((kind + usize::from(slot)) % 4), 1 + slot % 2);
                if rng.u8(..8) < if slot < 64 { 6 } else { 1 } {
                    let cell = |part| Cell { bits: rng.u64(..), slot, part, width, is_offset: 0 };
                    cells.extend((0..parts).map(cell));
                }
            }
            sort(&mut cells);
            let position = vtables.push_table(&mut quick, defs[kind], &cells);
            assert_eq!(position, push_with_vtable(&mut plain, &cells));
            (0..rng.u8(..3)).for_each(|byte| _ = (quick.push(byte), plain.push(byte)));
        }
        assert!(quick.unfinished_data() == plain.unfinished_data());
    }
}
