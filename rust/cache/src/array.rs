//! Describes plain (unpacked) arrays and where their elements lie in a file. This module also cuts
//! a tensor into parts that are small enough to work on.
//!
//! A *chunk* is the part of a tensor that is read or written at once. A *subchunk* is the part of a
//! chunk that is converted at once, and is small enough for the CPU's cache.
//!
//! The shapes of regions, grids and chunks have at least two axes; see [`at_least_2d`].

use std::borrow::Cow;
use std::fmt;
use std::num::NonZeroUsize;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use ttflat_kernels::{self as kernels, Array, Element, Execution, Format, Geometry, PackOptions};
use ttflat_support::{Result, error, quoted};
use ttflat_tensor::element_count;

/// The type of an array's elements. A type is serialized as its name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum ElementType {
    /// A type that ttflat can convert. It has the same name as in NumPy.
    Supported(Element),
    /// Any other type, named as in the checkpoint's file. A tensor of such a type cannot be packed,
    /// and must be skipped.
    Unsupported(String),
}

impl Default for ElementType {
    fn default() -> Self {
        Self::Supported(Element::U8)
    }
}

impl From<String> for ElementType {
    fn from(name: String) -> Self {
        let element = Element::ALL.into_iter().find(|element| element.name() == name);
        element.map_or(Self::Unsupported(name), Self::Supported)
    }
}

impl From<ElementType> for String {
    fn from(dtype: ElementType) -> Self {
        dtype.to_string()
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Supported(element) => element.name(),
            Self::Unsupported(name) => name,
        })
    }
}

/// The type, shape and storage order of a plain array.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrayHeader {
    /// The type of the elements.
    pub dtype: ElementType,
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// Whether the array is stored in column-major order, so that the first index varies fastest.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fortran_order: bool,
    /// Whether the elements are big-endian.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub big_endian: bool,
}

impl ArrayHeader {
    /// The header of a little-endian array in row-major order.
    pub fn new(element: Element, shape: &[usize]) -> Self {
        Self { dtype: ElementType::Supported(element), shape: shape.to_vec(), ..Self::default() }
    }

    /// The type of the elements. Fails if ttflat cannot convert that type.
    pub fn element(&self) -> Result<Element> {
        match &self.dtype {
            ElementType::Supported(element) => Ok(*element),
            ElementType::Unsupported(name) => {
                Err(error!(Format, "ttflat cannot convert the type {}", quoted(name)))
            }
        }
    }

    /// The size of the array in bytes, or 0 if its type is not supported.
    pub fn size(&self) -> u64 {
        let size = self.element().map_or(0, Element::size);
        ttflat_tensor::element_count(&self.shape).saturating_mul(size) as u64
    }
}

/// The maximum number of elements in a subchunk. A subchunk of this size stays in the CPU's cache
/// from one pass to the next.
const MAX_SUBCHUNK: usize = 128 << 10;

/// The maximum number of elements in a chunk.
const MAX_CHUNK: usize = 4 << 20;

/// Returns `values`, padded at the front with `filler` to a length of at least `rank`.
pub(crate) fn with_rank(values: &[usize], rank: usize, filler: usize) -> Vec<usize> {
    [&vec![filler; rank.saturating_sub(values.len())], values].concat()
}

/// Gives a scalar or a vector the shape of a one-row matrix, which packs to the same bytes.
pub(crate) fn at_least_2d(shape: &[usize]) -> Vec<usize> {
    with_rank(shape, 2, 1)
}

/// A rectangular part of a tensor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub start: Vec<usize>,
    pub shape: Vec<usize>,
}

impl Region {
    pub fn whole(shape: &[usize]) -> Self {
        Self { start: vec![0; shape.len()], shape: shape.to_vec() }
    }

    /// The region's start, relative to `origin`.
    pub fn start_from(&self, origin: &[usize]) -> Vec<usize> {
        self.start.iter().zip(origin).map(|(start, origin)| start - origin).collect()
    }

    fn overlap(&self, start: &[usize], shape: &[usize]) -> Option<Self> {
        let axis = |axis: usize| {
            let first = self.start[axis].max(start[axis]);
            let end = (self.start[axis] + self.shape[axis]).min(start[axis] + shape[axis]);
            (first < end).then(|| (first, end - first))
        };
        let (start, shape) = (0..shape.len()).map(axis).collect::<Option<_>>()?;
        Some(Self { start, shape })
    }
}

/// The strides that locate an array's items in a file. An item is an element or a whole tile.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    /// For each axis, the distance in bytes from one item to the next.
    pub strides: Vec<usize>,
    /// The axes in storage order, starting with the axis whose index varies fastest.
    pub order: Vec<usize>,
    /// The size of one item in bytes.
    pub item_size: usize,
}

impl Grid {
    /// A grid with no gaps between its items.
    pub fn dense(shape: &[usize], order: Vec<usize>, item_size: usize) -> Self {
        let (mut strides, mut stride) = (vec![0; shape.len()], item_size);
        for &axis in &order {
            (strides[axis], stride) = (stride, stride.saturating_mul(shape[axis]));
        }
        Self { strides, order, item_size }
    }

    /// The `order` of a row-major array, whose last axis runs fastest.
    pub fn row_major(rank: usize) -> Vec<usize> {
        (0..rank).rev().collect()
    }

    /// Yields each contiguous run of bytes in `region`, as its offset in the file and its range in
    /// a buffer. The buffer holds the region without gaps, in the same order of axes.
    pub fn runs<'a>(&'a self, region: &'a Region) -> impl Iterator<Item = (u64, Range<usize>)> {
        let (mut run, mut outer) = (self.item_size, &self.order[..]);
        while let [axis, rest @ ..] = outer
            && (self.strides[*axis] == run || region.shape[*axis] == 1)
        {
            (run, outer) = (run * region.shape[*axis], rest);
        }
        let first: usize = region.start.iter().zip(&self.strides).map(|(i, step)| i * step).sum();
        (0..outer.iter().map(|&axis| region.shape[axis]).product()).map(move |number: usize| {
            let (mut offset, mut rest) = (first, number);
            for &axis in outer {
                offset += rest % region.shape[axis] * self.strides[axis];
                rest /= region.shape[axis];
            }
            (offset as u64, number * run..(number + 1) * run)
        })
    }

    /// Copies the items of `region` to their places in `whole`, which is laid out as this grid.
    /// `dense` holds those items without gaps.
    pub fn scatter(&self, region: &Region, dense: &[u8], whole: &mut [u8]) {
        for (offset, run) in self.runs(region) {
            whole[offset as usize..][..run.len()].copy_from_slice(&dense[run]);
        }
    }
}

/// How one tensor is cut into chunks and subchunks. No cut goes through a tile.
#[derive(Clone, Debug)]
pub(crate) struct Chunking {
    pub whole: Vec<usize>,
    pub shard: Vec<usize>,
    /// A tile's length along each axis.
    pub unit: Vec<usize>,
}

impl Chunking {
    /// Cuts the whole tensor into chunks, and yields them in storage order. `order` lists the axes
    /// of the plain array, starting with the axis whose index varies fastest.
    pub fn chunks(&self, order: &[usize]) -> impl Iterator<Item = Region> + use<> {
        // If a chunk's tiles are scattered over the packed file, a larger chunk is used, so that
        // each write is still long.
        let is_scattered = order[0] != order.len() - 1 || self.whole.last() != self.shard.last();
        let budget = if is_scattered { MAX_CHUNK } else { MAX_SUBCHUNK };
        self.cut(Region::whole(&self.whole), order.to_vec(), budget)
    }

    /// Cuts the overlap of `chunk` and one shard into subchunks. The shard starts at `origin`.
    pub fn subchunks(
        &self,
        chunk: &Region,
        origin: &[usize],
    ) -> impl Iterator<Item = Region> + use<> {
        let part = chunk.overlap(origin, &self.shard);
        part.map(|part| self.cut(part, Grid::row_major(origin.len()), MAX_SUBCHUNK))
            .into_iter()
            .flatten()
    }

    /// The tiles that hold `subchunk`. The result is measured in tiles, and is relative to
    /// `origin`, the start of the shard.
    pub fn tiles_of(&self, subchunk: &Region, origin: &[usize]) -> Region {
        let in_tiles = |values: &[usize]| {
            values.iter().zip(&self.unit).map(|(value, unit)| value.div_ceil(*unit)).collect()
        };
        Region { start: in_tiles(&subchunk.start_from(origin)), shape: in_tiles(&subchunk.shape) }
    }

    fn cut(
        &self,
        region: Region,
        order: Vec<usize>,
        budget: usize,
    ) -> impl Iterator<Item = Region> + use<> {
        // Padding counts against the budget, since packed padding takes as much room as values.
        let mut step = self.unit.clone();
        for (place, &axis) in order.iter().enumerate() {
            let room =
                if place == 0 { MAX_CHUNK } else { budget } / (element_count(&step) / step[axis]);
            let (length, unit) = (region.shape[axis].max(1), self.unit[axis]);
            step[axis] = length.next_multiple_of(unit).min((room / unit).max(1) * unit);
            if step[axis] < length {
                break;
            }
        }
        let shard = self.shard.clone();
        let mut next = (!region.shape.contains(&0)).then(|| region.start.clone());
        std::iter::from_fn(move || {
            let start = next.take()?;
            let end = |axis: usize| region.start[axis] + region.shape[axis];
            // A step covers whole shards or stays within one shard, because each shard's tiles are
            // counted from that shard's start.
            let length = |axis: usize| match step[axis] / shard[axis] {
                0 => step[axis].min(shard[axis] - start[axis] % shard[axis]),
                shards => shards * shard[axis],
            };
            let shape: Vec<_> =
                (0..start.len()).map(|axis| length(axis).min(end(axis) - start[axis])).collect();
            let mut following = start.clone();
            for &axis in &order {
                following[axis] += shape[axis];
                if following[axis] < end(axis) {
                    next = Some(following);
                    break;
                }
                following[axis] = region.start[axis];
            }
            Some(Region { start, shape })
        })
    }
}

/// Returns the first `size` bytes of `buffer`, after growing the buffer if it is too short.
pub(crate) fn grow_to(buffer: &mut Vec<u8>, size: usize) -> &mut [u8] {
    if buffer.len() < size {
        buffer.resize(size, 0);
    }
    &mut buffer[..size]
}

/// Options that keep a kernel on the calling thread. More threads would not help, since tensors are
/// already processed in parallel.
pub(crate) fn one_thread() -> Execution {
    Execution { threads: Some(NonZeroUsize::MIN), ..Execution::default() }
}

/// Returns the elements of `array` in row-major order, as the type `element`. The result is written
/// to `buffer`, unless the array already has that type and is row-major (`is_in_order`).
pub(crate) fn in_order<'a>(
    array: &Array<'a>,
    element: Element,
    buffer: &'a mut Vec<u8>,
    is_in_order: bool,
) -> Result<Cow<'a, [u8]>> {
    if is_in_order && array.element() == element {
        return array.to_contiguous();
    }
    let geometry = Geometry::new(array.shape(), &[], None, Format::Plain(element))?;
    let out = grow_to(buffer, geometry.bytes());
    let options = PackOptions { execution: one_thread(), ..PackOptions::default() };
    kernels::pack(array, &geometry, options, out)?;
    Ok(Cow::Borrowed(out))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subchunks_are_small_start_on_tiles_and_add_up_to_each_shard() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut length = |most: usize| random.usize(1..=most);
            let most = [[3, 5000, 5000], [1, 3, 900_000], [2, 900_000, 3], [900, 40, 40]];
            let shard = most[length(4) - 1].map(&mut length).to_vec();
            let (axis, devices) = (length(3) - 1, length(3));
            let mut whole = shard.clone();
            whole[axis] *= devices;
            let unit = if length(2) == 1 { vec![1, 32, 32] } else { vec![1, 1, 1] };
            let order = [[2, 1, 0], [1, 2, 0], [0, 1, 2]][length(3) - 1];
            let chunking = Chunking { whole, shard, unit };
            for device in 0..devices {
                let (mut origin, mut elements, mut tiles) = (vec![0; 3], 0, 0);
                origin[axis] = device * chunking.shard[axis];
                for chunk in chunking.chunks(&order) {
                    assert!(element_count(&chunk.shape) <= MAX_CHUNK);
                    for subchunk in chunking.subchunks(&chunk, &origin) {
                        let start = subchunk.start_from(&origin);
                        assert!(start.iter().zip(&chunking.unit).all(|(at, unit)| at % unit == 0));
                        elements += element_count(&subchunk.shape);
                        tiles += element_count(&chunking.tiles_of(&subchunk, &origin).shape);
                    }
                }
                assert_eq!(elements, element_count(&chunking.shard));
                assert_eq!(
                    tiles,
                    element_count(
                        &chunking.tiles_of(&Region::whole(&chunking.shard), &[0; 3]).shape
                    )
                );
            }
        }
    }
}
