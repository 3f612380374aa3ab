//! Where each element of a tensor goes in the packed bytes: the padded matrix and its tiles.

use std::ops::Range;

use ttflat_support::{Result, error};

use crate::array::Element;
use crate::block::{BlockFloat, GROUP};

/// The size in bytes of the largest tile: 32x32 elements of 8 bytes.
pub(crate) const MAX_TILE_BYTES: usize = 32 * 32 * 8;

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
    /// A tile that is 1, 2, 4, 8, 16 or 32 high and 16 or 32 wide. A transposed tile must be at
    /// least 16 high.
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

    /// The tile's shape in storage. A transposed tile is stored as an ordinary tile with its height
    /// and width swapped.
    pub(crate) fn as_stored(self) -> Self {
        if self.transposed {
            Self { height: self.width, width: self.height, transposed: false }
        } else {
            self
        }
    }

    /// Locates a row's groups in the tile's storage order. Returns the index of the left group, and
    /// the distance in groups from there to the right group.
    #[inline(always)]
    pub(crate) fn groups_of_row(self, row: usize) -> (usize, usize) {
        (row / GROUP * self.width + row % GROUP, self.height.min(GROUP))
    }

    /// The size in bytes of the exponents at the start of a block-float tile. It includes padding
    /// to the chip's alignment of 16 bytes.
    #[inline(always)]
    pub(crate) fn exponent_bytes(self) -> usize {
        (self.height * self.width / GROUP).next_multiple_of(16)
    }

    /// The size in bytes of one tile in `format`.
    pub fn bytes(self, format: Format) -> usize {
        let elements = self.height * self.width;
        match format {
            Format::Plain(element) => elements * element.size(),
            Format::Block(block) => self.exponent_bytes() + elements * block.bits() / 8,
        }
    }
}

/// How elements are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// Each element has its own bytes.
    Plain(Element),
    /// Groups of 16 elements share an exponent. This needs the tile layout.
    Block(BlockFloat),
}

/// The smallest part of a tensor that is stored in one piece: a tile, or one element of a row-major
/// tensor.
#[derive(Clone, Copy)]
pub(crate) struct Unit {
    pub height: usize,
    pub width: usize,
    pub bytes: usize,
}

/// How a tensor is stored: its logical shape, and the size of its padded matrix. The padded matrix
/// is the tensor with padding added and with all axes but the last flattened into rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub(crate) shape: Vec<usize>,
    /// The stride of each axis but the last, measured in rows of the padded matrix.
    row_strides: Vec<usize>,
    pub(crate) height: usize,
    pub(crate) width: usize,
    pub(crate) tile: Option<Tile>,
    pub(crate) format: Format,
    bytes: usize,
}

impl Geometry {
    /// Computes the geometry for a tensor of `shape`. The layout is row-major if `tile` is `None`.
    /// `alignment` lists the multiples to pad to, as in a `.tensorbin`, and is rounded up to whole
    /// tiles.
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
        let too_large = || error!(Value, "the shape {shape:?} is too large to address");
        let tile_height = tile.map_or(1, Tile::height);
        let tile_width = tile.map_or(1, Tile::width);
        // Axes count from the end: `back` is 1 for the columns and 2 for the rows.
        let from_end =
            |list: &[usize], back: usize| list.len().checked_sub(back).map_or(1, |i| list[i]);
        let pad = |length: usize, back: usize| {
            let least = from_end(&[tile_height, tile_width], back);
            let multiple = from_end(alignment, back).checked_next_multiple_of(least)?;
            length.checked_next_multiple_of(multiple)
        };

        let width = pad(from_end(shape, 1), 1).ok_or_else(too_large)?;
        let mut height = 1_usize;
        let mut row_strides = Vec::with_capacity(shape.len());
        for back in 2..=shape.len().max(alignment.len()).max(2) {
            if back <= shape.len() {
                row_strides.push(height);
            }
            let rows = height.checked_mul(from_end(shape, back)).ok_or_else(too_large)?;
            height = pad(rows, back).ok_or_else(too_large)?;
        }
        row_strides.reverse();
        ensure!(
            height.is_multiple_of(tile_height),
            "the alignment {alignment:?} gives {height} rows, which is not a whole number of tiles"
        );

        let mut geometry =
            Self { shape: shape.to_vec(), row_strides, height, width, tile, format, bytes: 0 };
        let units = (height / tile_height).saturating_mul(width / tile_width);
        geometry.bytes = units.saturating_mul(geometry.unit().bytes);
        // Unpacking makes a tensor up to 16 times as large, and that size must not overflow either.
        if geometry.bytes > isize::MAX as usize / 16 {
            return Err(too_large());
        }
        Ok(geometry)
    }

    /// The height and width of the padded matrix.
    pub fn matrix(&self) -> (usize, usize) {
        (self.height, self.width)
    }

    /// The size of the packed tensor in bytes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether the tensor is row-major and has no padding.
    pub fn is_dense(&self) -> bool {
        let elements =
            self.shape.iter().fold(1_usize, |count, &length| count.saturating_mul(length));
        self.tile.is_none() && elements == self.height * self.width
    }

    /// The stride in bytes of each axis of the packed tensor, or `None` if the tensor is tiled.
    pub fn strides(&self) -> Option<Vec<usize>> {
        if self.tile.is_some() {
            return None;
        }
        let size = self.unit().bytes;
        let mut strides = Vec::with_capacity(self.shape.len());
        for rows in &self.row_strides {
            strides.push(rows.saturating_mul(self.width * size));
        }
        if !self.shape.is_empty() {
            strides.push(size);
        }
        Some(strides)
    }

    pub(crate) fn unit(&self) -> Unit {
        match (self.tile, self.format) {
            (Some(tile), format) => {
                Unit { height: tile.height, width: tile.width, bytes: tile.bytes(format) }
            }
            (None, Format::Plain(element)) => Unit { height: 1, width: 1, bytes: element.size() },
            (None, Format::Block(_)) => unreachable!("`new` refuses block floats without tiles"),
        }
    }

    /// The number of columns, without padding.
    pub(crate) fn columns(&self) -> usize {
        self.shape.last().copied().unwrap_or(1)
    }

    /// Finds `rows` of the padded matrix in an unpadded array with `strides`. `out` receives each
    /// row's byte offset in that array, or `None` for a row of padding.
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

    /// Finds the first of `rows` that is not padding, and returns its byte offset in an array with
    /// `strides`.
    pub(crate) fn first_row(&self, mut rows: Range<usize>, strides: &[isize]) -> Option<isize> {
        while !rows.is_empty() {
            match self.run_at(rows.start, strides) {
                (None, length) => rows.start += length,
                (offset, _) => return offset,
            }
        }
        None
    }

    /// Returns the byte offset of `row` in an array with `strides`, or `None` if the row is
    /// padding. Also returns how many consecutive rows, starting at `row`, lie in the same matrix
    /// of the array or in the same stretch of padding.
    fn run_at(&self, row: usize, strides: &[isize]) -> (Option<isize>, usize) {
        // Each axis narrows the search to a smaller block of rows. `within` is the index of `row`
        // in the current block.
        let mut block_rows = self.height;
        let mut within = row;
        let mut offset = 0;
        let mut run_length = 1;
        for (axis, &rows) in self.row_strides.iter().enumerate() {
            let index = within / rows;
            if index >= self.shape[axis] {
                return (None, block_rows - within);
            }
            offset += index as isize * strides[axis];
            within %= rows;
            block_rows = rows;
            run_length = self.shape[axis] - index;
        }
        if within == 0 { (Some(offset), run_length) } else { (None, block_rows - within) }
    }
}
