//! Converts, pads and tiles in one pass.

use crate::block::{self, Group};
use crate::convert::convert;
use crate::geometry::GROUP;
use crate::panels::{Source, encode_all};
use crate::simd::{Isa, Kernel, load, store};
use crate::{Array, Element, Execution, Format, Geometry, Level, Result, Tile, ensure};

/// The choices of [`pack`] that do not show in the packed layout.
#[derive(Clone, Copy, Debug, Default)]
pub struct PackOptions {
    /// What fills the padding. It is converted as the data is.
    pub pad_value: f64,
    /// Round to bfloat16 before anything else, as some of ttnn's own paths do.
    pub via_bfloat16: bool,
    /// Threads and instruction set.
    pub execution: Execution,
}

/// Fills `out`, which has [`Geometry::bytes`] bytes, with the packed form of `array`.
pub fn pack(
    array: &Array,
    geometry: &Geometry,
    options: PackOptions,
    out: &mut [u8],
) -> Result<()> {
    ensure!(
        array.shape == geometry.shape,
        "expected the shape {:?}, found {:?}",
        geometry.shape,
        array.shape
    );
    let (format, level) = (geometry.format, options.execution.level);
    let element = staged_element(array.element, format, options.via_bfloat16)?;
    let pad = pad_bytes(options.pad_value, element)?;

    let Some(tile) = geometry.tile else {
        let Format::Plain(target) = format else { unreachable!("block floats have tiles") };
        let encode = |rows: &[&[u8]], out: &mut [u8], _| {
            // Staging has already refused the integers that do not fit.
            let _fits = convert(level, (element, rows[0]), (target, out));
        };
        if !geometry.is_dense() {
            return encode_all(
                &Source { array, element, pad },
                geometry,
                options.execution,
                out,
                &encode,
            );
        }
        let array = &array.coalesced();
        let geometry = &Geometry::new(&array.shape, &[], None, format)?;
        return encode_all(
            &Source { array, element, pad },
            geometry,
            options.execution,
            out,
            &encode,
        );
    };
    let encode_strip = |rows: &[&[u8]], out: &mut [u8], _| {
        level.run(EncodeStrip { rows, element, tile: tile.as_stored(), format, out });
    };
    let encode_transposed = |rows: &[&[u8]], out: &mut [u8], _| {
        let (size, mut turned) = (element.size(), [[0; 32 * 8]; 32]);
        for (index, out) in out.chunks_exact_mut(tile.bytes(format)).enumerate() {
            for (row, values) in rows.iter().enumerate() {
                let values = values[index * tile.width() * size..].chunks_exact(size);
                for (turned, value) in turned[..tile.width()].iter_mut().zip(values) {
                    turned[row * size..][..size].copy_from_slice(value);
                }
            }
            encode_strip(
                &turned.each_ref().map(|row| &row[..rows.len() * size])[..tile.width()],
                out,
                0,
            );
        }
    };
    let source = Source { array, element, pad };
    match tile.transposed() {
        true => encode_all(&source, geometry, options.execution, out, &encode_transposed),
        false => encode_all(&source, geometry, options.execution, out, &encode_strip),
    }
}

fn pad_bytes(value: f64, element: Element) -> Result<[u8; 8]> {
    let mut pad = [0; 8];
    match element {
        _ if value.to_bits() == 0 => {}
        Element::F16 => pad[..2].copy_from_slice(&half::f16::from_f64(value).to_le_bytes()),
        Element::Bool => pad[0] = u8::from(value != 0.0),
        Element::I64 | Element::U64 => {
            let least = if element == Element::I64 { -(2_f64.powi(63)) } else { 0.0 };
            ensure!(
                value >= least && value < least + 2_f64.powi(64),
                "pad_value is {value}, which {} cannot hold",
                element.name()
            );
            pad = (value as i128 as u64).to_le_bytes();
        }
        _ => convert(
            Level::PORTABLE,
            (Element::F64, &value.to_le_bytes()),
            (element, &mut pad[..element.size()]),
        )
        .map_err(|misfit| misfit.error("pad_value", element))?,
    }
    Ok(pad)
}

/// The type that elements are brought to before they are encoded.
fn staged_element(input: Element, format: Format, via_bfloat16: bool) -> Result<Element> {
    match format {
        Format::Block(_) | Format::Plain(Element::F32 | Element::Bf16) => {
            Ok(if via_bfloat16 || input == Element::Bf16 { Element::Bf16 } else { Element::F32 })
        }
        Format::Plain(target) => {
            ensure!(!via_bfloat16, "via_bfloat16 is for float types, not {}", target.name());
            ensure!(
                target == input || target.range().is_some(),
                "cannot convert to {}",
                target.name()
            );
            Ok(target)
        }
    }
}

/// Encodes one row of plain tiles.
struct EncodeStrip<'a> {
    rows: &'a [&'a [u8]],
    element: Element,
    tile: Tile,
    format: Format,
    out: &'a mut [u8],
}

impl Kernel for EncodeStrip<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        match (self.element, self.format) {
            (element, Format::Plain(target)) if element == target => match element.size() {
                1 => self.plain::<16, 16>(isa, |group| *group),
                2 => self.plain::<32, 32>(isa, |group| *group),
                4 => self.plain::<64, 64>(isa, |group| *group),
                _ => self.plain::<128, 128>(isa, |group| *group),
            },
            (Element::F32, Format::Plain(_)) => self.plain(
                isa,
                #[inline(always)]
                |group| isa.round(load(group)),
            ),
            (_, Format::Plain(_)) => self.plain(
                isa,
                #[inline(always)]
                |group| store(isa.widen(group)),
            ),
            (Element::F32, Format::Block(_)) => self.any_block(isa, load),
            (_, Format::Block(_)) => self.any_block(
                isa,
                #[inline(always)]
                |group| isa.widen(group),
            ),
        }
    }
}

impl EncodeStrip<'_> {
    /// Visits each group with its tile's bytes and its number there. Rows are read in order,
    /// which suits the prefetcher; the scattered writes stay within the cache.
    #[inline(always)]
    fn each_group<const IN: usize>(
        self,
        isa: impl Isa,
        mut visit: impl FnMut(&[u8; IN], &mut [u8], usize),
    ) {
        let tile_bytes = self.tile.bytes(self.format);
        for (index, row) in self.rows.iter().enumerate() {
            let (first, step) = self.tile.groups_of_row(index);
            let (groups, tiles) = (row.as_chunks::<IN>().0, self.out.chunks_exact_mut(tile_bytes));
            let ahead = self.rows.get(index + 1).copied();
            if self.tile.width() == GROUP {
                groups.iter().zip(tiles).for_each(
                    #[inline(always)]
                    |(group, tile)| visit(group, tile, first),
                );
                continue;
            }
            for (column, ([left, right], tile)) in
                groups.as_chunks().0.iter().zip(tiles).enumerate()
            {
                for line in (0..2 * IN).step_by(64) {
                    match ahead {
                        Some(next) => isa.prefetch(next, 2 * IN * column + line),
                        None => isa.prefetch(self.rows[0], row.len() + 2 * IN * column + line),
                    }
                }
                visit(left, tile, first);
                visit(right, tile, first + step);
            }
        }
    }

    #[inline(always)]
    fn plain<const IN: usize, const OUT: usize>(
        self,
        isa: impl Isa,
        convert: impl Fn(&[u8; IN]) -> [u8; OUT],
    ) {
        self.each_group(
            isa,
            #[inline(always)]
            |group, tile, number| tile.as_chunks_mut().0[number] = convert(group),
        );
    }

    #[inline(always)]
    fn any_block<const IN: usize>(self, isa: impl Isa, load: impl Fn(&[u8; IN]) -> Group) {
        let Format::Block(block) = self.format else { return };
        match block.bits() {
            8 => self.block::<IN, 8>(isa, block.is_short(), load),
            4 => self.block::<IN, 4>(isa, block.is_short(), load),
            _ => self.block::<IN, 2>(isa, block.is_short(), load),
        }
    }

    #[inline(always)]
    fn block<const IN: usize, const BITS: usize>(
        self,
        isa: impl Isa,
        short: bool,
        load: impl Fn(&[u8; IN]) -> Group,
    ) {
        let (groups, codes) =
            (self.tile.height() * self.tile.width() / GROUP, self.tile.exponent_bytes());
        if groups < codes {
            let tiles = self.out.chunks_exact_mut(self.tile.bytes(self.format));
            tiles.for_each(|tile| tile[groups..codes].fill(0));
        }
        if short {
            return self.each_group(isa, |group, tile, number| {
                tile[number] = block::encode::<BITS>(
                    load(group),
                    true,
                    &mut tile[codes + 2 * BITS * number..],
                );
            });
        }
        self.each_group(
            isa,
            #[inline(always)]
            |group, tile, number| {
                tile[number] =
                    isa.encode::<BITS>(load(group), &mut tile[codes + 2 * BITS * number..]);
            },
        );
    }
}
