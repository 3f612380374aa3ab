//! Imports Arrow data from any library, through the PyCapsule interface.
//!
//! No array is validated here, because validating a slice costs as much as validating its whole
//! parent. The column readers check each value that they use.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::{CStr, c_int, c_void};

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, DataType};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use ttflat::{Error, cancel, error};

use crate::errors::{Result, carry, interruptible};
use crate::once::intern;

pub fn unreadable(cause: ArrowError) -> Error {
    error!(Value, "this Arrow data cannot be read: {cause}").with_source(cause)
}

/// Whether `object` has one of the methods that [`Chunks::of`] imports from.
pub fn exports_arrow(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    let py = object.py();
    Ok(object.hasattr(intern!(py, "__arrow_c_stream__"))?
        || object.hasattr(intern!(py, "__arrow_c_array__"))?)
}

/// An iterator over the chunks of an Arrow table or column. Advance it with the GIL released,
/// because the producer may compute chunks on threads that need the GIL.
pub struct Chunks {
    pub metadata: HashMap<String, String>,
    data_type: DataType,
    has_null_type: bool,
    is_started: bool,
    source: ChunkSource,
}

enum ChunkSource {
    Stream(FFI_ArrowArrayStream),
    Array(FFI_ArrowArray),
}

impl Chunks {
    /// Imports the Arrow data of `object`, or returns `None` if it offers none.
    pub fn of(object: &Bound<'_, PyAny>) -> Result<Option<Self>> {
        let py = object.py();
        if let Some(method) = object.getattr_opt(intern!(py, "__arrow_c_stream__"))? {
            let capsule = method.call0()?.cast_into::<PyCapsule>().map_err(PyErr::from)?;
            let pointer = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
            // SAFETY: the PyCapsule interface guarantees that a capsule of this name holds a valid
            // stream. `from_raw` moves the stream out, and leaves a released stream for the capsule
            // to drop.
            let stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer.as_ptr().cast()) };
            return interruptible(py, || Self::of_stream(stream)).map(Some);
        }
        let Some(method) = object.getattr_opt(intern!(py, "__arrow_c_array__"))? else {
            return Ok(None);
        };
        let (schema, array): (Bound<'_, PyCapsule>, Bound<'_, PyCapsule>) =
            method.call0()?.extract()?;
        let pointer = array.pointer_checked(Some(c"arrow_array"))?;
        // SAFETY: a capsule of this name holds a valid array, which `from_raw` moves out.
        let array = unsafe { FFI_ArrowArray::from_raw(pointer.as_ptr().cast()) };
        if array.is_released() {
            return Err(error!(Value, "this Arrow array has been read already").into());
        }
        Ok(Some(Self::new(schema_in(&schema)?, ChunkSource::Array(array))?))
    }

    fn of_stream(mut stream: FFI_ArrowArrayStream) -> ttflat::Result<Self> {
        let (Some(get_schema), Some(_)) = (stream.get_schema(), stream.release()) else {
            return Err(error!(Value, "this Arrow stream has been read already"));
        };
        let mut schema = FFI_ArrowSchema::empty();
        // SAFETY: the stream is not released, and the callback gets an empty schema to fill.
        let status = unsafe { get_schema(&raw mut stream, &raw mut schema) };
        check_status(&mut stream, status)?;
        Self::new(&schema, ChunkSource::Stream(stream))
    }

    fn new(schema: &FFI_ArrowSchema, source: ChunkSource) -> ttflat::Result<Self> {
        let data_type = DataType::try_from(schema).map_err(unreadable)?;
        // Ignore metadata that is not UTF-8. Only ttflat's own metadata is needed, and that is
        // always text.
        let metadata = schema.metadata().map(HashMap::from_iter).unwrap_or_default();
        Ok(Self {
            data_type,
            metadata,
            has_null_type: has_null_type(schema),
            is_started: false,
            source,
        })
    }

    /// Imports the next chunk. Arrow's own stream reader is not used, because it accepts only
    /// tables and rejects polars' arrays of the null type.
    fn next_chunk(&mut self) -> ttflat::Result<Option<ArrayData>> {
        cancel::check()?;
        let mut array = FFI_ArrowArray::empty();
        match &mut self.source {
            ChunkSource::Array(only) => std::mem::swap(only, &mut array),
            ChunkSource::Stream(stream) => {
                // SAFETY: the stream is not released, and the callback gets an empty array to fill.
                let status = stream.get_next().map(|next| unsafe { next(stream, &raw mut array) });
                check_status(stream, status.unwrap_or(libc::EINVAL))?;
            }
        }
        let is_first = !std::mem::replace(&mut self.is_started, true);
        if array.is_released() {
            // A stream with no chunks yields one empty chunk, so that its column names are still
            // checked.
            return Ok(is_first.then(|| ArrayData::new_empty(&self.data_type)));
        }
        // SAFETY: the producer guarantees that the array is valid and has its schema's type. We own
        // the array, and `FFI_ArrowArray` and `ArrayHead` both follow the layout of C's
        // `ArrowArray`.
        let data = unsafe {
            if self.has_null_type {
                drop_buffers_of_nulls((&raw mut array).cast(), &self.data_type);
            }
            from_ffi_and_data_type(array, self.data_type.clone())
        };
        data.map(Some).map_err(unreadable)
    }
}

impl Iterator for Chunks {
    type Item = ttflat::Result<ArrayData>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_chunk().transpose()
    }
}

/// Borrows the Arrow schema inside `capsule`. Fails if the schema was already released.
pub fn schema_in<'a>(capsule: &'a Bound<'_, PyCapsule>) -> Result<&'a FFI_ArrowSchema> {
    let pointer = capsule.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
    // SAFETY: the PyCapsule interface guarantees that a capsule of this name holds a schema for as
    // long as the capsule lives.
    let schema = unsafe { pointer.as_ref() };
    if schema.release().is_none() {
        return Err(error!(Value, "this Arrow schema has been read already").into());
    }
    Ok(schema)
}

/// Converts the status of a stream callback, which is an `errno` value, to an error.
fn check_status(stream: &mut FFI_ArrowArrayStream, status: c_int) -> ttflat::Result<()> {
    if status == 0 {
        return Ok(());
    }
    // SAFETY: after a failure, `get_last_error` returns null, or a C string that stays valid until
    // the next call on the stream.
    let cause = unsafe {
        let text = stream.get_last_error().map(|get| get(stream)).filter(|text| !text.is_null());
        text.map(|text| CStr::from_ptr(text).to_string_lossy().into_owned())
    };
    let cause = cause.unwrap_or_else(|| format!("code {status}"));
    let message = format!("this Arrow stream failed: {cause}");
    Err(match status {
        libc::ENOMEM => error!(OutOfMemory, "{message}"),
        libc::EINVAL | libc::ENOSYS => error!(Value, "{message}"),
        _ => carry(PyOSError::new_err((status, message))),
    })
}

fn has_null_type(schema: &FFI_ArrowSchema) -> bool {
    schema.format() == "n" || schema.children().any(has_null_type)
}

/// The first fields of the C struct `ArrowArray`, which are private in `FFI_ArrowArray`.
#[repr(C)]
struct ArrayHead {
    length: i64,
    null_count: i64,
    offset: i64,
    n_buffers: i64,
    n_children: i64,
    buffers: *const *const c_void,
    children: *const *mut ArrayHead,
}

/// Removes the unused buffer that polars gives to an array of the null type. The Arrow format says
/// that such an array has no buffers.
///
/// # Safety
/// The caller must own `array`, which must be a valid array of the type `data_type`.
unsafe fn drop_buffers_of_nulls(array: *mut ArrayHead, data_type: &DataType) {
    let children = match data_type {
        DataType::Struct(fields) => &fields[..],
        DataType::List(element)
        | DataType::LargeList(element)
        | DataType::FixedSizeList(element, _) => std::slice::from_ref(element),
        _ => &[],
    };
    // SAFETY: a valid array has `n_children` valid children, in the same order as the fields in
    // `data_type`.
    unsafe {
        if data_type == &DataType::Null {
            (*array).n_buffers = 0;
        }
        for (index, child) in children.iter().enumerate().take((*array).n_children as usize) {
            drop_buffers_of_nulls(*(*array).children.add(index), child.data_type());
        }
    }
}
