//! Chunking a tensor into regions that fit in cache, and finds a region's bytes in a file.
//!
//! Every shape here has at least two axes; see [`at_least_2d`].

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use ttflat_kernels::Element;
use ttflat_support::{Result, error, quoted};
use ttflat_tensor::count;

/// The type of an array's elements. It is serialized as its name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum ElementType {
    /// A type that ttflat can convert. Its name is NumPy's.
    Supported(Element),
    /// Any other type, under the name that the file gives it. Such a tensor can only be skipped.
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
    /// Its shape.
    pub shape: Vec<usize>,
    /// Whether its first index runs fastest.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fortran_order: bool,
    /// Whether its elements are big-endian.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub big_endian: bool,
}

impl ArrayHeader {
    /// A little-endian array whose last index runs fastest.
    pub fn new(element: Element, shape: &[usize]) -> Self {
        Self { dtype: ElementType::Supported(element), shape: shape.to_vec(), ..Self::default() }
    }

    /// Its type, if ttflat can convert it.
    pub fn element(&self) -> Result<Element> {
        match &self.dtype {
            ElementType::Supported(element) => Ok(*element),
            ElementType::Unsupported(name) => {
                Err(error!(Format, "ttflat cannot convert the type {}", quoted(name)))
            }
        }
    }

    /// Its size in bytes, or 0 if its type is unknown.
    pub fn size(&self) -> u64 {
        let size = self.element().map_or(0, Element::size);
        ttflat_tensor::count(&self.shape).saturating_mul(size) as u64
    }
}

/// Elements that are converted together, so that each pass finds them in cache.
const MAX_SUBCHUNK: usize = 128 << 10;

/// The most elements that are read together.
const MAX_CHUNK: usize = 4 << 20;

/// `values` with `filler` in front, up to `rank` entries.
pub(crate) fn with_rank(values: &[usize], rank: usize, filler: usize) -> Vec<usize> {
    [&vec![filler; rank.saturating_sub(values.len())], values].concat()
}

/// A scalar or a vector as a matrix of one row, which is packed to the same bytes.
pub(crate) fn at_least_2d(shape: &[usize]) -> Vec<usize> {
    with_rank(shape, 2, 1)
}

/// A box within a tensor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub start: Vec<usize>,
    pub shape: Vec<usize>,
}

impl Region {
    pub fn whole(shape: &[usize]) -> Self {
        Self { start: vec![0; shape.len()], shape: shape.to_vec() }
    }

    /// Its first indices, counted from `origin`.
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

/// How the tiles_of of a box, be they elements or tiles, lie in a file.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    /// The bytes from one item_size to the next along each axis.
    pub strides: Vec<usize>,
    /// The axes, from the one that runs fastest.
    pub order: Vec<usize>,
    /// The bytes of a item_size.
    pub item_size: usize,
}

impl Grid {
    /// Cells with no gaps between them.
    pub fn dense(shape: &[usize], order: Vec<usize>, item_size: usize) -> Self {
        let (mut strides, mut stride) = (vec![0; shape.len()], item_size);
        for &axis in &order {
            (strides[axis], stride) = (stride, stride.saturating_mul(shape[axis]));
        }
        Self { strides, order, item_size }
    }

    /// The order in which the last axis runs fastest.
    pub fn row_major(rank: usize) -> Vec<usize> {
        (0..rank).rev().collect()
    }

    /// Each contiguous run of `region`: its offset, and its place in a buffer that holds the
    /// region densely and in the same order.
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

    /// Copies `region` from a buffer that holds it densely to its place in `whole`.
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
    /// Regions to read or write at once, in the order of a plain array whose axes run in `order`.
    pub fn chunks(&self, order: &[usize]) -> impl Iterator<Item = Region> + use<> {
        // A chunk that scatters over the packed file is larger, so that its runs there are long.
        let scatters = order[0] != order.len() - 1 || self.whole.last() != self.shard.last();
        let budget = if scatters { MAX_CHUNK } else { MAX_SUBCHUNK };
        self.cut(Region::whole(&self.whole), order.to_vec(), budget)
    }

    /// The part of `chunk` within the shard that starts at `origin`, in regions to convert at once.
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

    /// The tiles that hold `subchunk`, within the shard that starts at `origin`.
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
        // Padding counts, since it takes as much room as values do once it is packed.
        let mut step = self.unit.clone();
        for (place, &axis) in order.iter().enumerate() {
            let room = if place == 0 { MAX_CHUNK } else { budget } / (count(&step) / step[axis]);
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
            // Either whole shards, or a part of one: tiles are counted from a shard's start.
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

/// The first `size` bytes of a buffer that only ever grows.
pub(crate) fn grow_to(buffer: &mut Vec<u8>, size: usize) -> &mut [u8] {
    if buffer.len() < size {
        buffer.resize(size, 0);
    }
    &mut buffer[..size]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_are_small_start_on_tiles_and_add_up_to_each_shard() {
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
                    assert!(count(&chunk.shape) <= MAX_CHUNK);
                    for subchunk in chunking.subchunks(&chunk, &origin) {
                        let start = subchunk.start_from(&origin);
                        assert!(start.iter().zip(&chunking.unit).all(|(at, unit)| at % unit == 0));
                        elements += count(&subchunk.shape);
                        tiles += count(&chunking.tiles_of(&subchunk, &origin).shape);
                    }
                }
                assert_eq!(elements, count(&chunking.shard));
                assert_eq!(
                    tiles,
                    count(&chunking.tiles_of(&Region::whole(&chunking.shard), &[0; 3]).shape)
                );
            }
        }
    }
}
