//! Reads single fields of all rows of a batch.

use std::sync::Arc;

use arrow_array::{ArrayRef, FixedSizeListArray, LargeStringArray};
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};
use ttflat_support::{Error, Result, allocate, cancel, error, parallel, quoted};

use super::arrow_types::{self, Cells, KEY_WIDTH, from_arrow, nulls_where};
use super::from_rows::{append, in_row};
use super::index::{Row, Run};
use super::messages::Batch;
use super::path::{Place, Route};
use super::prefetch::prefetch;
use crate::read::{self, read_message};
use crate::schema::{EnumDef, Scalar, Type};
use crate::write::{copy_short, store};

/// The rows of one thread's job.
const JOB_ROWS: usize = 16 << 10;

/// So many messages stay in the cache while one column after another is read from them.
const BLOCK_ROWS: usize = 64;

/// How many rows ahead memory is asked for.
const PREFETCH_ROWS: usize = BLOCK_ROWS;

/// The work of one row, as the bytes that a copy moves in that time. It sets the thread count.
const BYTES_PER_ROW: usize = 128;

/// A column to read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ColumnRequest<'a> {
    /// Its path of fields, such as `out.desc.shape[0]`.
    pub path: &'a str,
    /// Whether an absent value is a null. Otherwise it is an error that names its row.
    pub is_nullable: bool,
}

impl<'a> ColumnRequest<'a> {
    /// A column in which an absent value is a null.
    pub fn nullable(path: &'a str) -> Self {
        Self { path, is_nullable: true }
    }
}

impl<'a> From<&'a str> for ColumnRequest<'a> {
    fn from(path: &'a str) -> Self {
        Self { path, is_nullable: false }
    }
}

/// What a column holds.
#[derive(Clone, Copy)]
enum Content {
    Number(Scalar),
    Member(&'static EnumDef),
    Flags(&'static EnumDef),
    Text,
    Numbers(Scalar),
}

impl Content {
    fn of(ty: Type, path: &str) -> Result<Self> {
        let advice = match ty {
            Type::Scalar(scalar) => return Ok(Self::Number(scalar)),
            Type::Enum(def) if def.is_flags => return Ok(Self::Flags(def)),
            Type::Enum(def) => return Ok(Self::Member(def)),
            Type::Tag(def) => return Ok(Self::Member(&def.tags)),
            Type::String => return Ok(Self::Text),
            Type::Vector(&Type::Scalar(scalar)) => return Ok(Self::Numbers(scalar)),
            Type::Unknown => return Err(read::never_guessed()),
            Type::Vector(_) => "add an index, such as [0]",
            Type::Union(_) => "add one of its members and a field of that",
            Type::Table(_) | Type::Struct(_) => "add one of its fields",
        };
        Err(error!(Type, "{} leads to a {ty}, which makes no column; {advice}", quoted(path)))
    }

    /// The bytes of a row's cell. That of a string or vector has its start and its length.
    fn width(self) -> usize {
        match self {
            Self::Number(scalar) => scalar.size(),
            Self::Member(_) => KEY_WIDTH,
            Self::Flags(_) => 8,
            Self::Text | Self::Numbers(_) => 16,
        }
    }
}

struct Reader<'a> {
    batch: &'a Batch,
    request: ColumnRequest<'a>,
    route: Route,
    content: Content,
}

/// One job's part of one column.
struct Output<'a> {
    cells: &'a mut [u8],
    /// Empty unless the column is nullable.
    is_absent: &'a mut [bool],
    /// Where the column lies in each shape that has occurred.
    places: Vec<Option<Place>>,
}

impl Batch {
    /// One array for each request, with a value for each row.
    ///
    /// An enum is a dictionary of names, and a vector of numbers a list of a fixed size. In a
    /// nullable column, shorter vectors end in nulls.
    pub fn columns<'a>(
        &self,
        requests: impl IntoIterator<Item = impl Into<ColumnRequest<'a>>>,
    ) -> Result<Vec<ArrayRef>> {
        self.read_columns(&requests.into_iter().map(Into::into).collect::<Vec<_>>())
    }

    fn read_columns(&self, requests: &[ColumnRequest<'_>]) -> Result<Vec<ArrayRef>> {
        let (def, revision) = self.layout()?;
        let mut readers = Vec::new();
        let mut results = Vec::new();
        for &request in requests {
            let route = Route::new(def, revision, request.path)?;
            let content = Content::of(route.ty, request.path)?;
            let is_absent = allocate::zeroed(if request.is_nullable { self.len() } else { 0 })?;
            results.push((Cells::new(self.len(), content.width())?, is_absent));
            readers.push(Reader { batch: self, request, route, content });
        }

        let runs = self.runs.iter().flat_map(|run| run.chunks(JOB_ROWS));
        let mut jobs: Vec<(Run, Vec<Output>)> = runs.map(|run| (run, Vec::new())).collect();
        for (reader, (cells, is_absent)) in readers.iter().zip(&mut results) {
            let mut cells = cells.bytes();
            let mut is_absent = &mut is_absent[..];
            for (run, outputs) in &mut jobs {
                outputs.push(Output {
                    cells: cells
                        .split_off_mut(..run.range.len() * reader.content.width())
                        .unwrap_or_default(),
                    is_absent: is_absent.split_off_mut(..run.range.len()).unwrap_or_default(),
                    places: Vec::new(),
                });
            }
        }
        let threads = parallel::threads_for(self.threads, self.len() * BYTES_PER_ROW)?;
        parallel::map(threads, jobs, |_: &mut (), (run, outputs)| {
            read_run(&readers, &run, outputs)
        })?;
        readers
            .iter()
            .zip(results)
            .map(|(reader, (cells, is_absent))| reader.finish(cells, &is_absent))
            .collect()
    }
}

/// Fills the outputs. Its error is that of the earliest row, however the rows were split.
fn read_run(readers: &[Reader<'_>], run: &Run, mut outputs: Vec<Output<'_>>) -> Result<()> {
    for output in &mut outputs {
        output.places = vec![None; run.part.shapes.len()];
    }
    for start in (0..run.range.len()).step_by(BLOCK_ROWS) {
        let block = start..run.range.len().min(start + BLOCK_ROWS);
        let mut failures = Vec::new();
        for (reader, output) in readers.iter().zip(&mut outputs) {
            failures.extend(reader.read_block(run, block.clone(), output).err());
        }
        if let Some((_, error)) = failures.into_iter().min_by_key(|(index, _)| *index) {
            return Err(error);
        }
    }
    Ok(())
}

impl Reader<'_> {
    /// An error comes with the index of its row.
    fn read_block(
        &self,
        run: &Run,
        block: std::ops::Range<usize>,
        output: &mut Output<'_>,
    ) -> std::result::Result<(), (usize, Error)> {
        let bytes = &self.batch.bytes[..];
        let width = self.content.width();
        let is_number = matches!(self.content, Content::Number(_));
        let rows = run.rows();
        for (index, &row) in block.clone().zip(&rows[block]) {
            match output.places.get(row.shape()) {
                Some(&Some(Place::At { position, .. })) if is_number => {
                    if let Some(later) = rows.get(index + PREFETCH_ROWS) {
                        prefetch(bytes, later.start() + position as usize);
                    }
                    // A message of this shape was there, so the value lies within the buffer.
                    let value = &bytes[row.start() + position as usize..][..width];
                    copy_short(value, &mut output.cells[index * width..][..width]);
                }
                _ => self.read_cell(run, row, index, output).map_err(|error| {
                    (
                        index,
                        self.batch.locate_error(
                            error.in_field(self.request.path.to_owned()),
                            run.first + index,
                            row,
                        ),
                    )
                })?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn place(&self, run: &Run, row: Row, places: &mut [Option<Place>]) -> Result<Place> {
        match places.get_mut(row.shape()) {
            Some(Some(place)) => Ok(*place),
            Some(unknown) => {
                let example =
                    read_message(run.part.shapes[row.shape()].message(), run.part.def, false)?;
                Ok(*unknown.insert(self.route.follow(example)?))
            }
            None => self.route.follow(self.batch.table(row, run.part.def)?),
        }
    }

    fn read_cell(&self, run: &Run, row: Row, index: usize, output: &mut Output<'_>) -> Result<()> {
        let width = self.content.width();
        let cell = &mut output.cells[index * width..][..width];
        let start = self.batch.message_start(row);
        let bits = match self.place(run, row, &mut output.places)? {
            Place::Absent => None,
            Place::Default(bits) => Some(bits),
            Place::At { position, len } if self.route.ty.is_offset() => {
                store((start + position as usize) as u64, &mut cell[..8]);
                store(len.into(), &mut cell[8..]);
                return Ok(());
            }
            Place::At { position, .. } => Some(read::bits_at(
                &self.batch.bytes[start..],
                position as usize,
                self.route.ty.size(),
            )?),
        };
        let bits = match (bits, self.content) {
            (Some(bits), Content::Member(_)) => arrow_types::member_key(self.route.ty, bits)?,
            (Some(bits), Content::Flags(_)) => {
                read::Value::from_bits(self.route.ty, bits).map(|_| Some(bits))?
            }
            _ => bits,
        };
        match bits {
            Some(bits) => store(bits, cell),
            None if self.request.is_nullable => output.is_absent[index] = true,
            None => {
                return Err(error!(
                    Value,
                    "row {} has no value here; give one with fill=",
                    run.first + index
                ));
            }
        }
        Ok(())
    }

    /// The array that the cells stand for.
    fn finish(&self, cells: Cells, is_absent: &[bool]) -> Result<ArrayRef> {
        let nulls = nulls_where(is_absent.len(), |index| !is_absent[index]);
        match self.content {
            Content::Number(scalar) => Ok(arrow_types::numbers(scalar, cells, nulls)),
            Content::Member(def) => arrow_types::members(def, cells, nulls),
            Content::Flags(def) => {
                let names = cells.words().iter().map(|&bits| arrow_types::flag_names(def, bits));
                self.texts(names, nulls)
            }
            Content::Text => {
                self.check_size(self.spans(&cells, 1).map(<[u8]>::len).sum())?;
                self.texts(self.spans(&cells, 1).map(Ok), nulls)
            }
            Content::Numbers(scalar) => self.vectors(scalar, &cells, nulls),
        }
    }

    /// Refuses a huge column from a small buffer, whose rows share one value or are padded to one.
    fn check_size(&self, size: usize) -> Result<()> {
        let limit = read::max_expanded_bytes(self.batch.bytes.len());
        if size > limit {
            let path = quoted(self.request.path);
            return Err(error!(
                Limit,
                "the column {path} would take {size} bytes, and {limit} are allowed; take a smaller slice"
            ));
        }
        Ok(())
    }

    /// The bytes of each row's string or vector, whose elements have `size` bytes.
    fn spans(&self, cells: &Cells, size: usize) -> impl Iterator<Item = &[u8]> {
        let span = move |&[start, len]: &[u64; 2]| {
            &self.batch.bytes[start as usize..][..len as usize * size]
        };
        cells.words().as_chunks().0.iter().map(span)
    }

    fn in_row(&self, error: Error, index: usize) -> Error {
        let error =
            error.in_field(self.request.path.to_owned()).in_table(self.batch.ty.def.short_name());
        in_row(error, index).in_file(self.batch.path())
    }

    fn texts(
        &self,
        texts: impl Iterator<Item = Result<impl AsRef<[u8]>>>,
        nulls: Option<NullBuffer>,
    ) -> Result<ArrayRef> {
        let mut bytes = Vec::new();
        let mut offsets = allocate::with_capacity(self.batch.len() + 1)?;
        offsets.push(0_i64);
        for (index, text) in texts.enumerate() {
            cancel::tick()?;
            let start = bytes.len();
            append(&mut bytes, text?.as_ref())?;
            if simdutf8::basic::from_utf8(&bytes[start..]).is_err() {
                return Err(self.in_row(error!(Format, "expected UTF-8 text"), index));
            }
            offsets.push(bytes.len() as i64);
        }
        let array = LargeStringArray::try_new(
            OffsetBuffer::new(offsets.into()),
            Buffer::from_vec(bytes),
            nulls,
        );
        Ok(Arc::new(array.map_err(from_arrow)?))
    }

    fn vectors(
        &self,
        scalar: Scalar,
        cells: &Cells,
        nulls: Option<NullBuffer>,
    ) -> Result<ArrayRef> {
        let length = |row: usize| cells.words()[2 * row + 1] as usize;
        let rows = self.batch.len();
        let longest = (0..rows).map(length).max().unwrap_or(0);
        let odd_row = (0..rows).find(|&row| length(row) != length(0));
        if let Some(row) = odd_row.filter(|_| !self.request.is_nullable) {
            let error = error!(
                Value,
                "row {row} has {} elements and row 0 has {}; pad them with fill=, or take one, as in [0]",
                length(row),
                length(0)
            );
            return Err(self.in_row(error, row));
        }
        self.check_size(rows.saturating_mul(longest * scalar.size()))?;
        let mut values = Cells::new(rows, longest * scalar.size())?;
        let outputs = values.bytes().chunks_exact_mut((longest * scalar.size()).max(1));
        for (output, vector) in outputs.zip(self.spans(cells, scalar.size())) {
            cancel::tick()?;
            output[..vector.len()].copy_from_slice(vector);
        }
        let padding = odd_row.and_then(|_| {
            nulls_where(rows * longest, |index| index % longest < length(index / longest))
        });
        let values = arrow_types::numbers(scalar, values, padding);
        let element = arrow_schema::Field::new_list_field(arrow_types::number_type(scalar), true);
        let array = FixedSizeListArray::try_new_with_length(
            Arc::new(element),
            longest as i32,
            values,
            nulls,
            rows,
        );
        Ok(Arc::new(array.map_err(from_arrow)?))
    }
}
