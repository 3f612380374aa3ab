//! Reads a plain array a region at a time.
//!
//! It is read rather than mapped, since mapped pages would count as resident until the end, and
//! a file that shrinks under a map ends the process.

use std::borrow::Cow;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use ttflat_kernels::{self as kernels, Array, Element, Execution, Format, Geometry, PackOptions};
use ttflat_support::{Result, error};

use crate::digest::Digest;
use crate::grid::{Cuts, Grid, Region, lifted, sized, with_rank};
use crate::source::open_regular;
use crate::{Control, Entry, Form};

trait Input: Read + Seek + Send {}
impl<T: Read + Seek + Send> Input for T {}

/// Tensors are spread over the threads, so each gets one.
pub(crate) fn one_thread() -> Execution {
    Execution { threads: Some(NonZeroUsize::MIN), ..Execution::default() }
}

/// The elements of `array` in order as `element`s, copied to `buffer` only if need be.
pub(crate) fn staged<'a>(
    array: &Array<'a>,
    element: Element,
    buffer: &'a mut Vec<u8>,
    is_in_order: bool,
) -> Result<Cow<'a, [u8]>> {
    if is_in_order && array.element() == element {
        return Ok(array.to_contiguous()?);
    }
    let geometry = Geometry::new(array.shape(), &[], None, Format::Plain(element))?;
    let out = sized(buffer, geometry.bytes());
    let options = PackOptions { execution: one_thread(), ..PackOptions::default() };
    kernels::pack(array, &geometry, options, out)?;
    Ok(Cow::Borrowed(out))
}

/// How an array of `form` lies in its file, when it is seen with at least `rank` axes and,
/// if `transposed`, its last two swapped. Gives that shape too.
pub(crate) fn view(form: &Form, transposed: bool, rank: usize) -> Result<(Vec<usize>, Grid)> {
    let mut shape = with_rank(&lifted(&form.shape), rank, 1);
    let (last, mut order) = (shape.len() - 1, Grid::row_major(shape.len()));
    if form.fortran_order {
        order[..form.shape.len()].reverse();
    }
    if transposed {
        shape.swap(last - 1, last);
        let swapped = |axis: usize| if axis + 1 >= last { 2 * last - 1 - axis } else { axis };
        order.iter_mut().for_each(|axis| *axis = swapped(*axis));
    }
    let grid = Grid::dense(&shape, order, form.element()?.size());
    Ok((shape, grid))
}

/// The elements of a tensor that is to be packed.
pub struct Values<'a> {
    input: Box<dyn Input + 'a>,
    path: Option<PathBuf>,
    start: u64,
    digest: Digest,
    buffer: Vec<u8>,
    pub(crate) form: Form,
    pub(crate) element: Element,
}

/// A region of [`Values`], in memory.
pub(crate) struct Slab<'a> {
    array: Array<'a>,
    start: &'a [usize],
    is_in_order: bool,
}

impl Slab<'_> {
    /// The elements of `band` in order, as `element`s.
    pub fn band<'a>(
        &'a self,
        band: &Region,
        element: Element,
        buffer: &'a mut Vec<u8>,
    ) -> Result<Cow<'a, [u8]>> {
        let part = self.array.part(&band.start_from(self.start), &band.shape)?;
        let has_whole_rows = band.shape.last() == self.array.shape().last();
        staged(&part, element, buffer, self.is_in_order && has_whole_rows)
    }
}

impl<'a> Values<'a> {
    fn new(input: impl Input + 'a, path: Option<PathBuf>, start: u64, form: Form) -> Result<Self> {
        let (digest, element) = (Digest::new(start..start + form.size()), form.element()?);
        Ok(Self { input: Box::new(input), path, start, digest, buffer: Vec::new(), form, element })
    }

    /// A tensor of a checkpoint.
    pub fn open(entry: &Entry, control: &Control) -> Result<Self> {
        let open = || {
            let (file, size) = open_regular(&entry.path)?;
            if size != entry.file_size {
                return Err(error!(Format, "the file has changed since its header was read"));
            }
            let (file, start) = match &entry.member {
                Some(member) => member.open(file, control)?,
                None => (file, 0),
            };
            Self::new(file, Some(entry.path.clone()), start + entry.offset, entry.form.clone())
        };
        open().map_err(|error| error.in_file(&*entry.path))
    }

    /// An array in memory.
    pub fn from_array(array: &Array<'a>) -> Result<Self> {
        let form = Form::new(array.element(), array.shape());
        Self::new(Cursor::new(array.to_contiguous()?), None, 0, form)
    }

    /// Fills `out` with all elements in order, as `element`s.
    pub fn read_all(&mut self, element: Element, out: &mut [u8]) -> Result<()> {
        let (shape, grid) = view(&self.form, false, 0)?;
        let unit = vec![1; shape.len()];
        let cuts = Cuts { whole: shape.clone(), shard: shape.clone(), unit };
        let to = Grid::dense(&shape, Grid::row_major(shape.len()), element.size());
        let mut buffer = Vec::new();
        for region in cuts.slabs(&grid.order) {
            let slab = self.read(&grid, &region)?;
            to.scatter(&region, &slab.band(&region, element, &mut buffer)?, out);
        }
        Ok(())
    }

    /// Reads `region`, in the coordinates of a [`view`].
    pub(crate) fn read<'b>(&'b mut self, grid: &Grid, region: &'b Region) -> Result<Slab<'b>> {
        let bytes = sized(&mut self.buffer, ttflat_tensor::count(&region.shape) * grid.cell);
        let read = grid.runs(region).try_for_each(|(offset, run)| -> Result<()> {
            let run = &mut bytes[run];
            self.input.seek(SeekFrom::Start(self.start + offset))?;
            self.input.read_exact(run)?;
            self.digest.offer(self.start + offset, run);
            Ok(())
        });
        read.map_err(|error| error.in_file(self.path.as_deref()))?;
        let array = dense_array(bytes, self.element, &region.shape, &grid.order)?;
        Ok(Slab {
            array: array.big_endian(self.form.big_endian),
            start: &region.start,
            is_in_order: !self.form.big_endian && grid.order.is_sorted_by(|a, b| a > b),
        })
    }

    /// The XXH3 of its bytes as they lie in the file.
    pub(crate) fn digest(&mut self, control: &Control) -> Result<String> {
        self.digest.finish(&mut self.input, control).map_err(|e| e.in_file(self.path.as_deref()))
    }
}

/// An array with no gaps whose axes run in `order`.
pub(crate) fn dense_array<'a>(
    bytes: &'a [u8],
    element: Element,
    shape: &[usize],
    order: &[usize],
) -> Result<Array<'a>> {
    let strides = Grid::dense(shape, order.to_vec(), element.size()).strides;
    let strides: Vec<_> = strides.into_iter().map(|stride| stride as isize).collect();
    Ok(Array::strided(bytes, element, shape, &strides)?)
}
