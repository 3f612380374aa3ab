//! Where each element of a tensor goes: the padded matrix, its tiles and their bytes.

use std::ops::Range;

use crate::{BlockFloat, Element, Error, Result, ensure};

/// Elements that share an exponent, and the width of a face.
pub(crate) const GROUP: usize = 16;

/// The shape of a tile, and whether it is stored transposed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    height: usize,
    width: usize,
    transposed: bool,
}

impl Default for Tile {
    fn default() -> Self {
        Self { height: 32, width: 32, transposed: false }
    }
}

impl Tile {
    /// One of the 16 kinds of tile.
    pub fn new(height: usize, width: usize, transposed: bool) -> Result<Self> {
        ensure!(
            height.is_power_of_two() && height <= 32 && matches!(width, 16 | 32),
            "expected a tile 1, 2, 4, 8, 16 or 32 high and 16 or 32 wide, found {height}x{width}"
        );
        ensure!(
            !transposed || height >= GROUP,
            "a transposed tile must be 16 or 32 high, not {height}"
        );
        Ok(Self { height, width, transposed })
    }

    /// Rows in a tile.
    pub fn height(self) -> usize {
        self.height
    }

    /// Columns in a tile.
    pub fn width(self) -> usize {
        self.width
    }

    /// Whether the elements inside each tile are transposed.
    pub fn transposed(self) -> bool {
        self.transposed
    }

    /// A transposed tile is stored exactly as this plain tile of its transposed contents.
    pub(crate) fn as_stored(self) -> Self {
        if self.transposed {
            Self { height: self.width, width: self.height, transposed: false }
        } else {
            self
        }
    }

    /// The groups of a plain tile that hold `row`: the first, and the step to the next face.
    #[inline(always)]
    pub(crate) fn groups_of_row(self, row: usize) -> (usize, usize) {
        (row / GROUP * self.width + row % GROUP, self.height.min(GROUP))
    }

    /// The bytes before a block-float tile's codes. Exponents are padded to the chip's alignment.
    #[inline(always)]
    pub(crate) fn exponent_bytes(self) -> usize {
        (self.height * self.width / GROUP).next_multiple_of(16)
    }

    /// The bytes of one tile.
    pub fn bytes(self, format: Format) -> usize {
        let elements = self.height * self.width;
        match format {
            Format::Plain(element) => elements * element.size(),
            Format::Block(block) => self.exponent_bytes() + elements * block.bits() / 8,
        }
    }
}

/// How elements are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Each by itself.
    Plain(Element),
    /// In groups of 16 that share an exponent. This needs tiles.
    Block(BlockFloat),
}

/// A tensor's logical shape, and the padded matrix that stores it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub(crate) shape: Vec<usize>,
    /// For each axis but the last, how many rows one step along it takes.
    row_strides: Vec<usize>,
    pub(crate) height: usize,
    pub(crate) width: usize,
    pub(crate) tile: Option<Tile>,
    pub(crate) format: Format,
    bytes: usize,
}

impl Geometry {
    /// `alignment` is as in a `.tensorbin`, and is rounded up to the tile. No tile is row-major.
    pub fn new(
        shape: &[usize],
        alignment: &[usize],
        tile: Option<Tile>,
        format: Format,
    ) -> Result<Self> {
        ensure!(!alignment.contains(&0), "expected an alignment above 0, found {alignment:?}");
        ensure!(
            tile.is_some() || matches!(format, Format::Plain(_)),
            "block floats need the tile layout"
        );
        let too_large = || Error(format!("the shape {shape:?} is too large to address"));
        let (tile_height, tile_width) = tile.map_or((1, 1), |tile| (tile.height, tile.width));
        let from_end =
            |list: &[usize], back: usize| list.len().checked_sub(back).map_or(1, |i| list[i]);
        let padded = |length: usize, back: usize| {
            let least = [tile_width, tile_height].get(back - 1).copied().unwrap_or(1);
            length.checked_next_multiple_of(
                from_end(alignment, back).checked_next_multiple_of(least)?,
            )
        };

        let width = padded(from_end(shape, 1), 1).ok_or_else(too_large)?;
        let (mut height, mut row_strides) = (1_usize, Vec::with_capacity(shape.len()));
        for back in 2..=shape.len().max(alignment.len()).max(2) {
            row_strides.extend((back <= shape.len()).then_some(height));
            let rows = height.checked_mul(from_end(shape, back));
            height = rows.and_then(|rows| padded(rows, back)).ok_or_else(too_large)?;
        }
        row_strides.reverse();
        ensure!(
            height % tile_height == 0,
            "the alignment {alignment:?} gives {height} rows, which is not a whole number of tiles"
        );

        let mut geometry =
            Self { shape: shape.to_vec(), row_strides, height, width, tile, format, bytes: 0 };
        geometry.bytes = ((height / tile_height).checked_mul(width / tile_width))
            .and_then(|units| units.checked_mul(geometry.unit().2))
            .filter(|&bytes| bytes <= isize::MAX as usize / 16)
            .ok_or_else(too_large)?;
        Ok(geometry)
    }

    /// Rows and columns of the padded matrix.
    pub fn matrix(&self) -> (usize, usize) {
        (self.height, self.width)
    }

    /// The size of the packed tensor.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether the packed bytes are simply the elements in order.
    pub fn is_dense(&self) -> bool {
        let elements =
            self.shape.iter().fold(1_usize, |count, &length| count.saturating_mul(length));
        self.tile.is_none() && elements == self.height * self.width
    }

    /// For a row-major tensor, the bytes from one element to the next along each axis.
    pub fn strides(&self) -> Option<Vec<usize>> {
        let size = self.tile.is_none().then(|| self.unit().2)?;
        let rows = self.row_strides.iter().map(|rows| rows.saturating_mul(self.width * size));
        Some(rows.chain(self.shape.last().map(|_| size)).collect())
    }

    /// The height, width and bytes of what is stored as a whole: a tile, or one element.
    pub(crate) fn unit(&self) -> (usize, usize, usize) {
        match (self.tile, self.format) {
            (Some(tile), format) => (tile.height, tile.width, tile.bytes(format)),
            (None, Format::Plain(element)) => (1, 1, element.size()),
            (None, Format::Block(_)) => unreachable!("`new` refuses block floats without tiles"),
        }
    }

    /// The logical columns.
    pub(crate) fn columns(&self) -> usize {
        self.shape.last().copied().unwrap_or(1)
    }

    /// For each of `rows`, its offset in an array with `strides`, or `None` if it is padding.
    pub(crate) fn locate_rows(
        &self,
        rows: Range<usize>,
        strides: &[isize],
        out: &mut Vec<Option<isize>>,
    ) {
        out.clear();
        let step = self.row_strides.len().checked_sub(1).map_or(0, |axis| strides[axis]);
        while out.len() < rows.len() {
            let (start, length) = self.run_at(rows.start + out.len(), strides);
            let length = length.min(rows.len() - out.len()) as isize;
            out.extend((0..length).map(|index| start.map(|start| start + index * step)));
        }
    }

    /// The offset of the first of `rows` that is not padding.
    pub(crate) fn first_row(&self, mut rows: Range<usize>, strides: &[isize]) -> Option<isize> {
        while !rows.is_empty() {
            match self.run_at(rows.start, strides) {
                (None, length) => rows.start += length,
                (offset, _) => return offset,
            }
        }
        None
    }

    /// The offset of a row, and how many rows from there on are of one matrix, or are padding.
    fn run_at(&self, row: usize, strides: &[isize]) -> (Option<isize>, usize) {
        let (mut rest, mut block, mut offset, mut length) = (row, self.height, 0, 1);
        for ((&rows, &count), stride) in self.row_strides.iter().zip(&self.shape).zip(strides) {
            let index = rest / rows;
            if index >= count {
                return (None, block - rest);
            }
            offset += index as isize * stride;
            (rest, block, length) = (rest % rows, rows, count - index);
        }
        if rest == 0 { (Some(offset), length) } else { (None, block - rest) }
    }
}
