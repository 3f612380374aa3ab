//! Finds the tiles of a tensor in a `.tensorbin`, and reads or writes them a subchunk at a time.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use ttflat_kernels::{self as kernels, Array, Destination, Element, Format, Geometry, PackOptions};
use ttflat_support::files::{load_regular, open_regular};
use ttflat_support::{Result, cancel, error};
use ttflat_tensor::{Tensor, TensorSpec, element_count};

use crate::array::{Chunking, Grid, Region, at_least_2d, grow_to, one_thread, with_rank};
use crate::checkpoint::reader::ArrayReader;
use ttflat_tensor::LossSums;

/// The location of one distinct shard: the indices at which the shard starts in the whole tensor,
/// and the shard's byte offset in the file.
pub(crate) type Place = (Vec<usize>, u64);

/// How a tensor's tiles are laid out. A row-major tensor counts as having tiles of one element.
pub(crate) struct Tiling {
    pub spec: TensorSpec,
    pub chunking: Chunking,
    /// Where the tiles lie within one shard.
    pub grid: Grid,
    pub places: Vec<Place>,
}

impl Tiling {
    pub fn new<'a>(
        spec: &TensorSpec,
        whole: &[usize],
        places: impl Iterator<Item = (&'a [usize], usize)>,
    ) -> Result<Self> {
        let (shard, format) = (at_least_2d(spec.shape()), spec.dtype().format());
        let (rank, tile) = (shard.len(), spec.tile());
        let (height, width) = tile.map_or((1, 1), |tile| (tile.height(), tile.width()));
        let item_size = tile.map_or(exact_element(spec).size(), |tile| tile.bytes(format));
        // A geometry with the same padding and one-byte elements gives the strides in elements.
        let padded = Geometry::new(&shard, spec.alignment(), None, Format::Plain(Element::U8))?;
        let mut strides = padded.strides().unwrap_or_default();
        for (axis, stride) in strides.iter_mut().enumerate() {
            let per_tile = [1, width].get(rank - 1 - axis).copied().unwrap_or(height * width);
            if axis + 2 < rank
                && shard[axis] > 1
                && *stride % (height * padded.matrix().1).max(1) != 0
            {
                return Err(error!(Value, "its padding starts a matrix in the middle of a tile"));
            }
            *stride = (*stride / per_tile).saturating_mul(item_size);
        }
        let unit = with_rank(&[height, width], rank, 1);
        Ok(Self {
            spec: spec.clone(),
            chunking: Chunking { whole: at_least_2d(whole), shard, unit },
            grid: Grid { strides, order: Grid::row_major(rank), item_size },
            places: places.map(|(start, at)| (with_rank(start, rank, 0), at as u64)).collect(),
        })
    }

    /// The geometry for packing `subchunk` as if it were a tensor of its own.
    pub fn geometry(&self, subchunk: &Region) -> Result<Geometry> {
        Geometry::new(&subchunk.shape, &[], self.spec.tile(), self.spec.dtype().format())
    }

    /// Yields each subchunk of `chunk`, along with the location of its shard.
    pub fn subchunks<'a>(&'a self, chunk: &'a Region) -> impl Iterator<Item = (Region, &'a Place)> {
        let subchunks =
            |place: &'a Place| self.chunking.subchunks(chunk, &place.0).map(move |b| (b, place));
        self.places.iter().flat_map(subchunks)
    }

    /// The element type to convert to when comparing this tensor with source values of the type
    /// `source`.
    pub fn common_element(&self, source: Element) -> Element {
        match exact_element(&self.spec) {
            Element::Bf16 if source != Element::Bf16 => Element::F32,
            element => element,
        }
    }
}

/// The smallest plain type that can hold every value of a tensor with this `spec`.
pub(crate) fn exact_element(spec: &TensorSpec) -> Element {
    match spec.dtype().format() {
        Format::Plain(element) => element,
        Format::Block(_) => Element::Bf16,
    }
}

/// Decodes the tiles of one subchunk into `buffer`, in row-major order.
fn decode<'a>(
    packed: &[u8],
    geometry: &Geometry,
    shape: &[usize],
    element: Element,
    buffer: &'a mut Vec<u8>,
) -> Result<&'a [u8]> {
    let bytes = grow_to(buffer, element_count(shape) * element.size());
    let to = Destination { bytes, element, shape, start: &vec![0; shape.len()] };
    kernels::unpack(packed, geometry, to, one_thread())?;
    Ok(bytes)
}

/// An open `.tensorbin` file, whose values can be read a subchunk at a time.
pub(crate) struct TensorFile {
    pub tensor: Tensor,
    path: PathBuf,
    file: File,
    data_start: usize,
    tiles: Vec<u8>,
    values: Vec<u8>,
}

impl TensorFile {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = load_regular(path)?;
        let tensor = Tensor::from_bytes(bytes.clone(), Some(path))?;
        let data_start = tensor.data().as_ptr().addr().saturating_sub(bytes.as_ptr().addr());
        let file = open_regular(path)?;
        let path = path.to_owned();
        Ok(Self { tensor, path, file, data_start, tiles: Vec::new(), values: Vec::new() })
    }

    /// The tiling of the whole tensor. Fails if the file's shards do not make up one tensor.
    pub fn tiling(&self) -> Result<Tiling> {
        let tensor = &self.tensor;
        let tiling = || {
            tensor.unpacked_size(Element::F32, ttflat_support::limits::DEFAULT_MAX_EXPANSION)?;
            let places = tensor.pieces()?.iter().map(|piece| {
                (&piece.start[..], self.data_start + tensor.shards()[piece.holders[0]].offset)
            });
            Tiling::new(tensor.spec(), tensor.shape()?, places)
        };
        tiling().map_err(|error| error.in_file(&*self.path))
    }

    /// Reads the elements of `subchunk` from the shard at `place`, in row-major order.
    pub fn read(
        &mut self,
        tiling: &Tiling,
        subchunk: &Region,
        place: &Place,
        element: Element,
    ) -> Result<&[u8]> {
        let (origin, position) = place;
        let geometry = tiling.geometry(subchunk)?;
        let tiles = grow_to(&mut self.tiles, geometry.bytes());
        let region = tiling.chunking.tiles_of(subchunk, origin);
        let read = tiling.grid.runs(&region).try_for_each(|(offset, run)| -> Result<()> {
            self.file.seek(SeekFrom::Start(position + offset))?;
            Ok(self.file.read_exact(&mut tiles[run])?)
        });
        read.map_err(|error| error.in_file(&*self.path))?;
        decode(tiles, &geometry, &subchunk.shape, element, &mut self.values)
    }

    /// Gathers statistics over all stored values, such as the counts of NaNs and infinities. This
    /// works even if the shards do not form one tensor.
    pub fn scan(&mut self) -> Result<LossSums> {
        let (spec, mut sums) = (self.tensor.spec(), LossSums::default());
        let offsets: BTreeSet<_> = self.tensor.shards().iter().map(|shard| shard.offset).collect();
        let places = offsets.into_iter().map(|offset| (&[][..], self.data_start + offset));
        let (tiling, element) = (Tiling::new(spec, spec.shape(), places)?, exact_element(spec));
        for chunk in tiling.chunking.chunks(&tiling.grid.order) {
            for (subchunk, place) in tiling.subchunks(&chunk) {
                cancel::check()?;
                let values = self.read(&tiling, &subchunk, place, element)?;
                sums.add(element, values, values);
            }
        }
        Ok(sums)
    }
}

/// Packs one tensor, and measures the error of each subchunk while that subchunk is still in the
/// CPU's cache.
///
/// `grid` says where the elements of `values` lie. `write` is called with the file offset and the
/// contents of each run of packed bytes. `on_read` is called before each chunk is read, with the
/// chunk's size in bytes, and can stop the work by returning an error.
pub(crate) fn encode(
    values: &mut ArrayReader,
    grid: &Grid,
    tiling: &Tiling,
    via_bfloat16: bool,
    mut on_read: impl FnMut(u64) -> Result<()>,
    mut write: impl FnMut(u64, &[u8]) -> Result<()>,
) -> Result<LossSums> {
    let element = tiling.common_element(values.element);
    let options = PackOptions { via_bfloat16, execution: one_thread(), ..PackOptions::default() };
    let (mut sums, [mut converted, mut packed, mut decoded]) =
        (LossSums::default(), <[_; 3]>::default());
    for region in tiling.chunking.chunks(&grid.order) {
        on_read((element_count(&region.shape) * grid.item_size) as u64)?;
        let chunk = values.read(grid, &region)?;
        for (subchunk, (origin, position)) in tiling.subchunks(&region) {
            let (source, geometry) =
                (chunk.subchunk(&subchunk, element, &mut converted)?, tiling.geometry(&subchunk)?);
            let tiles = grow_to(&mut packed, geometry.bytes());
            let array = Array::contiguous(&source, element, &subchunk.shape)?;
            kernels::pack(&array, &geometry, options, tiles)?;
            let stored = decode(tiles, &geometry, &subchunk.shape, element, &mut decoded)?;
            sums.add(element, &source, stored);
            let in_shard = tiling.chunking.tiles_of(&subchunk, origin);
            for (offset, run) in tiling.grid.runs(&in_shard) {
                write(position + offset, &tiles[run])?;
            }
        }
    }
    Ok(sums)
}
