//! Reads columns from a batch. Each column holds one field of all rows, as one array in the form
//! that NumPy needs.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, FixedSizeListArray, LargeStringArray, PrimitiveArray};
use arrow_buffer::{Buffer, NullBuffer, NullBufferBuilder, OffsetBuffer};
use ttflat_support::{Error, Result, allocate, cancel, error, parallel, quoted};

use super::arrow_types::{from_arrow, nulls_where, number_array, number_type};
use super::gather::{Selection, dictionary};
use super::memory::Pages;
use super::messages::Batch;
use super::path::{self, ResolvedSegment};
use crate::read::{BYTES_PER_VALUE, unreadable};
use crate::schema::{Scalar, Type};

/// The number of rows in one job, the unit of work for a thread. It is small enough that a job's
/// arrays stay in the CPU cache until they are copied into the result.
const JOB_ROWS: usize = 8 << 10;

/// Reading one row takes about as long as copying this many bytes. This estimate is used to choose
/// the number of threads.
const BYTES_PER_ROW: usize = 128;

/// A column to read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ColumnRequest<'a> {
    /// The column's path of fields, such as `out.desc.shape[0]`.
    pub path: &'a str,
    /// If true, an absent value becomes a null. If false, an absent value is an error that names
    /// its row.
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

/// A value that replaces the absent values in a column of numbers.
#[derive(Clone, Copy, Debug)]
pub enum Fill {
    /// True or false.
    Bool(bool),
    /// An integer.
    Int(i128),
    /// A float.
    Float(f64),
}

impl Fill {
    /// Finds a type that can represent exactly both this fill value and every value of the type
    /// `column`. Returns `None` if there is no such type.
    ///
    /// The result is `column` itself where possible, and otherwise `i64` or `f64`.
    pub fn common_type(self, column: Scalar) -> Option<Scalar> {
        let is_float = column.is_float() || matches!(self, Self::Float(_));
        let wider = if is_float { Scalar::F64 } else { Scalar::I64 };
        if self.fits(column) {
            Some(column)
        } else {
            // Neither wider type holds every value of another 64-bit type.
            (column.size() < 8 && self.fits(wider)).then_some(wider)
        }
    }

    /// Whether `scalar` holds this value exactly. A float never fits an integer type, and a number
    /// never fits `bool`.
    fn fits(self, scalar: Scalar) -> bool {
        match (self, scalar) {
            (Self::Bool(_), _) | (Self::Float(_), Scalar::F64) => true,
            (Self::Float(value), Scalar::F32) => value.is_nan() || f64::from(value as f32) == value,
            (Self::Float(_), _) | (Self::Int(_), Scalar::Bool) => false,
            (Self::Int(value), Scalar::F32 | Scalar::F64) => {
                // The cast back saturates, which would make `i128::MAX` look exact.
                let is_exact = value != i128::MAX && value as f64 as i128 == value;
                is_exact && Self::Float(value as f64).fits(scalar)
            }
            (Self::Int(value), _) => scalar.range().contains(&value),
        }
    }
}

/// The size in bytes of one value in a column of the type `ty`, or 0 if the size varies. Fails if
/// `ty` cannot be a column.
fn width(ty: Type, path: &str) -> Result<usize> {
    let advice = match ty {
        Type::Scalar(scalar) => return Ok(scalar.size()),
        Type::Enum(def) if def.is_flags => return Ok(0),
        Type::Enum(_) | Type::Tag(_) => return Ok(size_of::<i16>()),
        Type::String => return Ok(0),
        _ if matches!(ty.list_element(), Some(Type::Scalar(_))) => return Ok(0),
        Type::Unknown(reason) => return Err(unreadable(reason)),
        Type::Vector(_) | Type::Array(_) => "add an index, such as [0]",
        Type::Union(_) => "add one of its members and a field of that",
        Type::Table(_) | Type::Nested(_) | Type::Struct(_) => "add one of its fields",
    };
    Err(error!(Type, "{} leads to a {ty}, which makes no column; {advice}", quoted(path)))
}

/// One job's result for one column, apart from fixed-width values, which the job copies straight
/// into the final array.
struct JobArray {
    len: usize,
    nulls: Option<NullBuffer>,
    /// For a column of variable width, the strings or lists. For an enum column, the members'
    /// names.
    rest: Option<ArrayRef>,
}

/// A requested column with its resolved type and width. Its methods join the jobs' results into one
/// array.
struct RequestedColumn<'a> {
    batch: &'a Batch,
    request: ColumnRequest<'a>,
    ty: Type,
    width: usize,
}

impl Batch {
    /// Reads one array for each request, with a value for each row.
    ///
    /// An enum becomes a dictionary of names, and a vector of numbers becomes a fixed-size list. In
    /// a nullable column, shorter vectors are padded with nulls.
    pub fn columns<'a>(
        &self,
        requests: impl IntoIterator<Item = impl Into<ColumnRequest<'a>>>,
    ) -> Result<Vec<ArrayRef>> {
        self.read_columns(&requests.into_iter().map(Into::into).collect::<Vec<_>>())
    }

    fn read_columns(&self, requests: &[ColumnRequest<'_>]) -> Result<Vec<ArrayRef>> {
        let (def, schema) = self.layout()?;
        let (mut columns, mut paths, mut memory) = (Vec::new(), Vec::new(), Vec::new());
        for &request in requests {
            let resolved = path::resolve(def, schema, request.path, |ty, _| Ok(ty))?;
            let ty = resolved.last().copied().map_or(Type::Table(def), ResolvedSegment::ty);
            let width = width(ty, request.path)?;
            columns.push(RequestedColumn { batch: self, request, ty, width });
            paths.push(resolved);
            memory.push(Pages::new(self.len() * width)?);
        }
        let selection = Selection::flat(def, &paths)?;

        let mut rests: Vec<&mut [u8]> = memory.iter_mut().map(AsMut::as_mut).collect();
        let budget = self.shared_budget();
        let mut pieces = Vec::new();
        for window in self.windows() {
            let window = window?;
            let mut jobs = Vec::new();
            for rows in window.jobs(JOB_ROWS) {
                let outs = columns.iter().zip(&mut rests);
                let outs =
                    outs.flat_map(|(column, rest)| rest.split_off_mut(..rows.len() * column.width));
                jobs.push((rows.clone(), outs.collect::<Vec<_>>()));
            }
            let threads = parallel::threads_for(self.threads, window.len() * BYTES_PER_ROW)?;
            pieces.extend(parallel::map(threads, jobs, |_: &mut (), (rows, outs)| {
                let arrays = window.gather(&selection, rows.clone(), &budget)?;
                let pieces = columns.iter().zip(arrays).zip(outs);
                let pieces: Vec<_> =
                    pieces.map(|((column, array), out)| column.piece(array, out)).collect();
                let first = window.first_row - self.first_row + rows.start;
                check_present(&columns, &pieces, first).map(|()| pieces)
            })?);
        }
        let joined = columns.iter().zip(memory).enumerate().map(|(index, (column, values))| {
            column.join(values, &pieces.iter().map(|job| &job[index]).collect::<Vec<_>>())
        });
        joined.collect()
    }
}

/// Fails if a column that is not nullable lacks a value in a job that starts at the row `first`.
/// The error names the earliest such row.
fn check_present(columns: &[RequestedColumn<'_>], pieces: &[JobArray], first: usize) -> Result<()> {
    let needed = columns.iter().zip(pieces).filter(|(column, _)| !column.request.is_nullable);
    let absent = needed.filter_map(|(column, piece)| {
        Some((first + piece.nulls.as_ref()?.iter().position(|is_valid| !is_valid)?, column))
    });
    absent.min_by_key(|(row, _)| *row).map_or(Ok(()), |(row, column)| {
        let number = column.batch.first_row + row;
        Err(column
            .in_row(error!(Value, "row {number} has no value here; give one with fill="), row))
    })
}

/// Copies the raw bytes of `values`, which are numbers, booleans or dictionary keys, into `out`.
fn copy_values(values: &dyn Array, out: &mut [u8]) {
    match values.as_boolean_opt() {
        Some(flags) => {
            out.iter_mut().zip(flags.values()).for_each(|(out, flag)| *out = flag.into())
        }
        None => out.copy_from_slice(&values.to_data().buffers()[0][..out.len()]),
    }
}

fn into_buffer(values: Pages, size: usize) -> Buffer {
    let buffer = match values {
        Pages::Heap(words) => Buffer::from_vec(words),
        mapped => bytes::Bytes::from_owner(mapped).into(),
    };
    buffer.slice_with_length(0, size)
}

impl RequestedColumn<'_> {
    /// Extracts the values from one job's `array`, where they are nested in single-field structs
    /// that mirror the column's path. Fixed-width values are copied into `out`.
    fn piece(&self, mut array: ArrayRef, out: &mut [u8]) -> JobArray {
        while let Some(parts) = array.as_struct_opt() {
            array = Arc::clone(parts.column(0));
        }
        let (len, nulls) = (array.len(), array.nulls().cloned());
        if self.width == 0 {
            return JobArray { len, nulls, rest: Some(array) };
        }
        copy_values(&array, out);
        let rest = array.as_any_dictionary_opt().map(|members| Arc::clone(members.values()));
        JobArray { len, nulls, rest }
    }

    fn in_row(&self, error: Error, row: usize) -> Error {
        self.batch.locate_error(error.in_field(self.request.path.to_owned()), row)
    }

    fn join(&self, values: Pages, pieces: &[&JobArray]) -> Result<ArrayRef> {
        let mut nulls = NullBufferBuilder::new(self.batch.len());
        for piece in pieces {
            match &piece.nulls {
                Some(own) => nulls.append_buffer(own),
                None => nulls.append_n_non_nulls(piece.len),
            }
        }
        let nulls = nulls.finish().filter(|nulls| nulls.null_count() > 0);
        let values = into_buffer(values, self.batch.len() * self.width);
        let rests: Vec<_> = pieces.iter().filter_map(|piece| piece.rest.as_ref()).collect();
        match (self.ty, self.ty.list_element()) {
            (Type::Scalar(scalar), _) => Ok(number_array(scalar, values, nulls)),
            (_, Some(&Type::Scalar(scalar))) => self.vectors(scalar, &rests, nulls),
            _ if self.width == 0 => texts(&rests, nulls),
            _ => dictionary(PrimitiveArray::new(values.into(), nulls), rests[0]),
        }
    }

    /// Joins the lists of all jobs into fixed-size lists, each as long as the longest.
    fn vectors(
        &self,
        scalar: Scalar,
        pieces: &[&ArrayRef],
        nulls: Option<NullBuffer>,
    ) -> Result<ArrayRef> {
        let rows = self.batch.len();
        let lengths = || pieces.iter().flat_map(|piece| piece.as_list::<i32>().offsets().lengths());
        let (first, longest) = (lengths().next().unwrap_or(0), lengths().max().unwrap_or(0));
        let odd = lengths().enumerate().find(|&(_, len)| len != first);
        if let Some((row, len)) = odd.filter(|_| !self.request.is_nullable) {
            let advice = "pad them with fill=, or take one, as in [0]";
            let (start, number) = (self.batch.first_row, self.batch.first_row + row);
            let error = error!(
                Value,
                "row {number} has {len} elements and row {start} has {first}; {advice}"
            );
            return Err(self.in_row(error, row));
        }
        let row_size = longest * scalar.size();
        let size = rows.saturating_mul(row_size);
        self.batch.budget("take one element, or a smaller slice").check(size / BYTES_PER_VALUE)?;

        let mut values = Pages::new(size)?;
        let mut outs = values.as_mut().chunks_exact_mut(row_size.max(1));
        let mut bytes = Vec::new();
        for lists in pieces.iter().map(|piece| piece.as_list::<i32>()) {
            cancel::check()?;
            bytes.resize(lists.values().len() * scalar.size(), 0);
            copy_values(lists.values(), &mut bytes);
            let mut rest = &bytes[..];
            for (len, out) in lists.offsets().lengths().zip(&mut outs) {
                let vector = rest.split_off(..len * scalar.size()).unwrap_or_default();
                out[..vector.len()].copy_from_slice(vector);
            }
        }
        let padding = odd.and_then(|_| {
            let mut is_valid = lengths().flat_map(|len| (0..longest).map(move |index| index < len));
            nulls_where(rows * longest, |_| is_valid.next().unwrap_or_default())
        });
        let values = number_array(scalar, into_buffer(values, size), padding);
        let element = Arc::new(arrow_schema::Field::new_list_field(number_type(scalar), true));
        let lists =
            FixedSizeListArray::try_new_with_length(element, longest as i32, values, nulls, rows);
        Ok(Arc::new(lists.map_err(from_arrow)?))
    }
}

/// Joins the strings of all jobs. The result has 64-bit offsets, because the total may exceed 2
/// GiB.
fn texts(pieces: &[&ArrayRef], nulls: Option<NullBuffer>) -> Result<ArrayRef> {
    let pieces = || pieces.iter().map(|piece| piece.as_string::<i32>());
    let mut bytes = allocate::with_capacity(pieces().map(|texts| texts.values().len()).sum())?;
    pieces().for_each(|texts| bytes.extend_from_slice(texts.values()));
    let offsets = OffsetBuffer::from_lengths(pieces().flat_map(|texts| texts.offsets().lengths()));
    let texts = LargeStringArray::try_new(offsets, Buffer::from_vec(bytes), nulls);
    Ok(Arc::new(texts.map_err(from_arrow)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fill_gets_a_type_that_holds_it_and_the_column_exactly() {
        use Scalar::*;
        for (column, fill, expected) in [
            (U32, Fill::Int(0), Some(U32)),
            (U32, Fill::Int(-1), Some(I64)),
            (U32, Fill::Int(1 << 63), None),
            (U32, Fill::Float(1.0), Some(F64)),
            (U8, Fill::Bool(true), Some(U8)),
            (U64, Fill::Int(-1), None),
            (I64, Fill::Float(0.5), None),
            (Bool, Fill::Bool(false), Some(Bool)),
            (Bool, Fill::Int(1), Some(I64)),
            (F32, Fill::Float(f64::NAN), Some(F32)),
            (F32, Fill::Float(0.1), Some(F64)),
            (F32, Fill::Int(1 << 70), Some(F32)),
            (F32, Fill::Int((1 << 24) + 1), Some(F64)),
            (F64, Fill::Int((1 << 53) + 1), None),
            (F64, Fill::Int(i128::MAX), None),
        ] {
            assert_eq!(fill.common_type(column), expected, "{fill:?} in {column:?}");
        }
    }
}
