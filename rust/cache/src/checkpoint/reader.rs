//! Reads a plain array a region at a time.

use std::borrow::Cow;
use std::fmt;

use bytes::Bytes;
use ttflat_kernels::{Array, Element};
use ttflat_support::{Result, allocate, cancel};

use super::codes::Codes;
use super::decoder::Decoder;
use super::entry::{ByteSource, Entry, FileBytes};
use crate::array::{
    ArrayHeader, Chunking, Grid, Region, at_least_2d, grow_to, in_order, with_rank,
};
use crate::digest::Digest;

/// Returns the shape in which an array is packed, and the grid that locates its elements in the
/// source file. The shape has at least `rank` axes. The last two axes are swapped if `transposed`.
pub(crate) fn storage_layout(
    header: &ArrayHeader,
    transposed: bool,
    rank: usize,
) -> Result<(Vec<usize>, Grid)> {
    let mut shape = with_rank(&at_least_2d(&header.shape), rank, 1);
    let (last, mut order) = (shape.len() - 1, Grid::row_major(shape.len()));
    if header.fortran_order {
        order[..header.shape.len()].reverse();
    }
    if transposed {
        shape.swap(last - 1, last);
        let swapped = |axis: usize| if axis + 1 >= last { 2 * last - 1 - axis } else { axis };
        order.iter_mut().for_each(|axis| *axis = swapped(*axis));
    }
    let grid = Grid::dense(&shape, order, header.element()?.size());
    Ok((shape, grid))
}

/// Reads the elements of a tensor that is to be packed.
pub struct ArrayReader {
    source: Box<dyn ByteSource>,
    digest: Digest,
    buffer: Vec<u8>,
    pub(crate) header: ArrayHeader,
    pub(crate) element: Element,
}

impl fmt::Debug for ArrayReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ArrayReader").field("header", &self.header).finish_non_exhaustive()
    }
}

/// A region of an [`ArrayReader`] that has been read into memory.
pub(crate) struct Chunk<'a> {
    array: Array<'a>,
    start: &'a [usize],
    is_in_order: bool,
}

impl Chunk<'_> {
    /// The elements of `subchunk` in row-major order, as the type `element`.
    pub fn subchunk<'a>(
        &'a self,
        subchunk: &Region,
        element: Element,
        buffer: &'a mut Vec<u8>,
    ) -> Result<Cow<'a, [u8]>> {
        let part = self.array.part(&subchunk.start_from(self.start), &subchunk.shape)?;
        let has_whole_rows = subchunk.shape.last() == self.array.shape().last();
        in_order(&part, element, buffer, self.is_in_order && has_whole_rows)
    }
}

impl ArrayReader {
    pub(crate) fn new(source: Box<dyn ByteSource>, header: ArrayHeader) -> Result<Self> {
        let digest = Digest::new(0..header.size());
        let element = header.element()?;
        Ok(Self { source, digest, buffer: Vec::new(), header, element })
    }

    /// A reader with no values, for working out shapes.
    pub(crate) fn placeholder(header: &ArrayHeader) -> Result<Self> {
        let header = ArrayHeader::new(header.element()?, &header.shape);
        Self::new(Box::new(Bytes::new()), header)
    }

    /// Opens a tensor of a checkpoint. Reading fails if the tensor's file has changed since the
    /// checkpoint was opened.
    pub fn open(entry: &Entry) -> Result<Self> {
        let shape = &entry.header.shape;
        let open = || {
            let source: Box<dyn ByteSource> = match (&entry.scaling, entry.fp8) {
                (Some(scaling), _) => Box::new(Decoder::scaled(scaling, shape, &row_major_bytes)?),
                (None, Some(fp8)) => {
                    Box::new(Decoder::unscaled(stored_bytes(entry)?, Codes::Fp8(fp8), shape))
                }
                (None, None) => stored_bytes(entry)?,
            };
            Self::new(source, entry.header.clone())
        };
        open().map_err(|error| error.in_file((!entry.is_in_memory()).then_some(&*entry.path)))
    }

    /// The type and shape of the array.
    pub fn header(&self) -> &ArrayHeader {
        &self.header
    }

    /// Converts the reader to a source of little-endian bytes in row-major order. A big-endian or
    /// column-major array is first read into memory in full.
    pub(crate) fn into_row_major(mut self) -> Result<Box<dyn ByteSource>> {
        if !self.header.fortran_order && !self.header.big_endian {
            return Ok(self.source);
        }
        let mut bytes = allocate::zeroed(self.header.size() as usize)?;
        self.read_all(self.element, &mut bytes)?;
        Ok(Box::new(Bytes::from(bytes)))
    }

    /// Fills `out` with all elements in row-major order, as the type `element`.
    pub fn read_all(&mut self, element: Element, out: &mut [u8]) -> Result<()> {
        let (shape, grid) = storage_layout(&self.header, false, 0)?;
        let unit = vec![1; shape.len()];
        let chunking = Chunking { whole: shape.clone(), shard: shape.clone(), unit };
        let to = Grid::dense(&shape, Grid::row_major(shape.len()), element.size());
        let mut buffer = Vec::new();
        for region in chunking.chunks(&grid.order) {
            cancel::check()?;
            let chunk = self.read(&grid, &region)?;
            to.scatter(&region, &chunk.subchunk(&region, element, &mut buffer)?, out);
        }
        self.source.verify()
    }

    /// Reads `region` into memory. `grid` must come from [`storage_layout`], and `region` is a part
    /// of the shape that the same call returned.
    pub(crate) fn read<'b>(&'b mut self, grid: &Grid, region: &'b Region) -> Result<Chunk<'b>> {
        let bytes =
            grow_to(&mut self.buffer, ttflat_tensor::element_count(&region.shape) * grid.item_size);
        for (offset, run) in grid.runs(region) {
            let run = &mut bytes[run];
            self.source.read_at(offset, run)?;
            self.digest.offer(offset, run);
        }
        let array = dense_array(bytes, self.element, &region.shape, &grid.order)?;
        Ok(Chunk {
            array: array.big_endian(self.header.big_endian),
            start: &region.start,
            is_in_order: !self.header.big_endian && grid.order.is_sorted_by(|a, b| a > b),
        })
    }

    /// The XXH3 hash of the array's bytes in storage order. Fails if the array's file has changed.
    pub(crate) fn digest(&mut self) -> Result<String> {
        let digest = self.digest.finish_with(|at, out| self.source.read_at(at, out))?;
        self.source.verify()?;
        Ok(digest)
    }
}

fn stored_bytes(entry: &Entry) -> Result<Box<dyn ByteSource>> {
    Ok(match &entry.memory {
        Some(memory) => Box::new(memory.clone()),
        None => Box::new(FileBytes::open(entry).map_err(|error| error.in_file(&*entry.path))?),
    })
}

/// Opens the bytes of a tensor of codes or scales, undecoded, but little-endian and row-major.
fn row_major_bytes(entry: &Entry) -> Result<Box<dyn ByteSource>> {
    let bytes = stored_bytes(entry)?;
    if entry.header.fortran_order || entry.header.big_endian {
        return ArrayReader::new(bytes, entry.header.clone())?.into_row_major();
    }
    Ok(bytes)
}

/// Reads all values of a small tensor.
pub(super) fn read_floats(entry: &Entry) -> Result<Vec<f32>> {
    let count = ttflat_tensor::element_count(&entry.header.shape);
    let mut bytes = allocate::zeroed(count.saturating_mul(4))?;
    ArrayReader::open(entry)?.read_all(Element::F32, &mut bytes)?;
    Ok(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
}

/// Views `bytes` as an array with no gaps. `order` lists the axes from fastest to slowest varying.
pub(crate) fn dense_array<'a>(
    bytes: &'a [u8],
    element: Element,
    shape: &[usize],
    order: &[usize],
) -> Result<Array<'a>> {
    let strides = Grid::dense(shape, order.to_vec(), element.size()).strides;
    let strides: Vec<_> = strides.into_iter().map(|stride| stride as isize).collect();
    Array::strided(bytes, element, shape, &strides)
}
