//! Where each element of a tensor goes: the padded matrix, its tiles and their bytes.

use std::ops::Range;

use crate::block::{BlockFloat, GROUP};
use crate::element::Element;
use crate::error::{Error, ErrorKind, Result, ensure};

/// The bytes of the largest tile: 32x32 elements of 8 bytes.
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
    /// One of the 16 kinds of tile.
    pub fn new(height: usize, width: usize, transposed: bool) -> Result<Self> {
        ensure!(
            height.is_power_of_two() && height <= 32 && matches!(width, 16 | 32),
            Shape,
            "expected a tile 1, 2, 4, 8, 16 or 32 high and 16 or 32 wide, found {height}x{width}"
        );
        ensure!(
            !transposed || height >= GROUP,
            Shape,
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

    /// The tile that is not transposed, but stores the same bytes when given transposed contents.
    pub(crate) fn as_stored(self) -> Self {
        if self.transposed {
            Self { height: self.width, width: self.height, transposed: false }
        } else {
            self
        }
    }

    /// The number in the tile of the first group of `row`, and how much higher that of its second is.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// Each by itself.
    Plain(Element),
    /// In groups of 16 that share an exponent. This needs tiles.
    Block(BlockFloat),
}

/// What is stored as a whole: a tile or, in a row-major tensor, one element.
#[derive(Clone, Copy)]
pub(crate) struct Unit {
    pub height: usize,
    pub width: usize,
    pub bytes: usize,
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
        ensure!(
            !alignment.contains(&0),
            Shape,
            "expected an alignment above 0, found {alignment:?}"
        );
        ensure!(
            tile.is_some() || matches!(format, Format::Plain(_)),
            Type,
            "block floats need the tile layout"
        );
        let too_large = || {
            Error::new(
                ErrorKind::Shape,
                format_args!("the shape {shape:?} is too large to address"),
            )
        };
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
            Shape,
            "the alignment {alignment:?} gives {height} rows, which is not a whole number of tiles"
        );

        let mut geometry =
            Self { shape: shape.to_vec(), row_strides, height, width, tile, format, bytes: 0 };
        let units = (height / tile_height).saturating_mul(width / tile_width);
        geometry.bytes = units.saturating_mul(geometry.unit().bytes);
        // Unpacking makes a tensor up to 16 times as large.
        if geometry.bytes > isize::MAX as usize / 16 {
            return Err(too_large());
        }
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

    /// The offset of `row`, or `None` if it is padding; and how many rows from there on belong to
    /// the same matrix, or are padding too.
    fn run_at(&self, row: usize, strides: &[isize]) -> (Option<isize>, usize) {
        // Each axis narrows the search to a block of rows, in which `row` has the number `within`.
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
