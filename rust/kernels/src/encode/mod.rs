//! Encodes rows of elements into tiles. The unit of work is a group: 16 consecutive elements of a
//! row. A `GroupWriter` writes groups in one output format, and an `Order` decides which group
//! comes next. [`TileEncoder`] picks the writer and the order.

mod order;
mod writer;

pub(crate) use self::order::FaceColumn;
use self::order::{Order, Strip};
use self::writer::{BlockWriter, PlainWriter};
use crate::array::Element;
use crate::block::{BlockFloat, GROUP, Group};
use crate::geometry::{Format, MAX_TILE_BYTES, Tile};
use crate::simd::{Isa, Kernel, Level, Lines, Transpose, load, store};

/// Encodes rows whose type is `element` into tiles of `format`.
#[derive(Clone, Copy)]
pub(crate) struct TileEncoder {
    pub level: Level,
    pub element: Element,
    pub tile: Tile,
    pub format: Format,
}

impl TileEncoder {
    /// Encodes one row of tiles.
    pub fn encode_strip(self, rows: &[&[u8]], out: &mut [u8]) {
        if self.tile.transposed() {
            self.encode_transposed_strip(rows, out);
        } else {
            let tile_bytes = self.tile.bytes(self.format);
            self.level.run(Encode { encoder: self, order: Strip { rows, out, tile_bytes } });
        }
    }

    /// Transposes the contents of each tile, and encodes the result as an ordinary tile.
    fn encode_transposed_strip(self, rows: &[&[u8]], out: &mut [u8]) {
        let ordinary = Self { tile: self.tile.as_stored(), ..self };
        let size = self.element.size();
        let width = self.tile.width();
        let row_bytes = width * size;
        let pitch = rows.len() * size;
        let mut contents = [0; MAX_TILE_BYTES];
        let mut transposed = [0; MAX_TILE_BYTES];
        for (index, out) in out.chunks_exact_mut(self.tile.bytes(self.format)).enumerate() {
            for (row, to) in rows.iter().zip(contents.chunks_exact_mut(row_bytes)) {
                to.copy_from_slice(&row[index * row_bytes..][..row_bytes]);
            }
            let lines = Lines {
                bytes: &contents,
                origin: 0,
                stride: row_bytes as isize,
                count: rows.len(),
                length: width,
                size,
            };
            self.level.run(Transpose { lines, out: &mut transposed, pitch });
            let rows: [_; 32] = std::array::from_fn(|row| &transposed[row * pitch..][..pitch]);
            ordinary.encode_strip(&rows[..width], out);
        }
    }

    /// Whether [`Self::encode_face_column`] supports this encoder's kind of tile.
    pub fn takes_face_columns(self) -> bool {
        !self.tile.transposed() && self.tile.height() >= GROUP
    }

    /// Encodes a column of faces.
    #[inline]
    pub fn encode_face_column(self, column: FaceColumn) {
        self.level.run(Encode { encoder: self, order: column });
    }
}

/// The kernel that picks a writer for `encoder`'s element type and format, and uses that writer on
/// the groups of `order`.
struct Encode<O> {
    encoder: TileEncoder,
    order: O,
}

impl<O: Order> Kernel for Encode<O> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self, isa: I) {
        // Elements that need converting have been loaded as float32 or bfloat16.
        match (self.encoder.element, self.encoder.format) {
            (element, Format::Plain(target)) if element == target => match element.size() {
                1 => self.write_plain::<16, 16>(isa, |group| *group),
                2 => self.write_plain::<32, 32>(isa, |group| *group),
                4 => self.write_plain::<64, 64>(isa, |group| *group),
                _ => self.write_plain::<128, 128>(isa, |group| *group),
            },
            (Element::F32, Format::Plain(_)) => self.write_plain(
                isa,
                #[inline(always)]
                |group| isa.round(load(group)),
            ),
            (_, Format::Plain(_)) => self.write_plain(
                isa,
                #[inline(always)]
                |group| store(isa.widen(group)),
            ),
            (Element::F32, Format::Block(block)) => self.write_blocks(isa, block, load),
            (_, Format::Block(block)) => self.write_blocks(
                isa,
                block,
                #[inline(always)]
                |group| isa.widen(group),
            ),
        }
    }
}

impl<O: Order> Encode<O> {
    #[inline(always)]
    fn write_plain<const IN: usize, const OUT: usize>(
        self,
        isa: impl Isa,
        convert: impl Fn(&[u8; IN]) -> [u8; OUT] + Copy,
    ) {
        self.order.write(isa, self.encoder.level, self.encoder.tile, PlainWriter(convert));
    }

    #[inline(always)]
    fn write_blocks<const IN: usize>(
        self,
        isa: impl Isa,
        block: BlockFloat,
        load: impl Fn(&[u8; IN]) -> Group + Copy,
    ) {
        let TileEncoder { level, tile, .. } = self.encoder;
        let exponent_bytes = tile.exponent_bytes();
        macro_rules! write_with {
            ($bits:literal, $short:literal) => {{
                let writer = BlockWriter::<$bits, $short, _, _> { isa, load, exponent_bytes };
                self.order.write(isa, level, tile, writer)
            }};
        }
        match block {
            BlockFloat::Bfp8B => write_with!(8, false),
            BlockFloat::Bfp4B => write_with!(4, false),
            BlockFloat::Bfp2B => write_with!(2, false),
            BlockFloat::Bfp8A => write_with!(8, true),
            BlockFloat::Bfp4A => write_with!(4, true),
            BlockFloat::Bfp2A => write_with!(2, true),
        }
    }
}
