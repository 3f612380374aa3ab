//! Arrow data in and out, through the PyCapsule interface.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int, c_void};

use arrow_array::cast::AsArray;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchIterator, make_array, new_empty_array};
use arrow_schema::{ArrowError, DataType};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use ttflat::{Error, error};
use ttflat_flat::batch::in_row;
use ttflat_support::cancel;

use crate::errors::{Result, interruptible};
use crate::once::intern;

type Object<'py> = Bound<'py, PyAny>;

fn unreadable(cause: ArrowError) -> Error {
    error!(Value, "this Arrow data cannot be read: {cause}").with_source(cause)
}

/// A capsule with a stream of `batches`, of which there is at least one.
pub fn export(py: Python<'_>, batches: Vec<RecordBatch>) -> PyResult<Bound<'_, PyCapsule>> {
    let schema = batches[0].schema();
    let reader = RecordBatchIterator::new(batches.into_iter().map(Ok), schema);
    PyCapsule::new_with_value(
        py,
        FFI_ArrowArrayStream::new(Box::new(reader)),
        c"arrow_array_stream",
    )
}

/// The record batches of a table or data frame; `None` if `object` offers none.
pub fn import_table(object: &Object<'_>) -> Result<Option<Vec<RecordBatch>>> {
    let Some(arrays) = import(object)? else { return Ok(None) };
    let mut batches = Vec::new();
    let mut count = 0;
    for array in arrays {
        let Some(rows) = array.as_struct_opt() else {
            return Err(error!(
                Type,
                "expected Arrow structs as the rows, found {}",
                array.data_type()
            )
            .into());
        };
        if let Some(row) =
            rows.nulls().and_then(|nulls| nulls.iter().position(|is_valid| !is_valid))
        {
            return Err(in_row(error!(Value, "a row cannot be null"), count + row).into());
        }
        count += rows.len();
        batches.push(RecordBatch::from(rows));
    }
    Ok(Some(batches))
}

/// An array or chunked array of pyarrow, or a series of polars; `None` for anything else.
pub fn import_column(object: &Object<'_>) -> Result<Option<ArrayRef>> {
    for join_chunks in ["combine_chunks", "rechunk"] {
        if let Some(method) = object.getattr_opt(join_chunks)?
            && let Some([array]) = import(&method.call0()?)?.as_deref()
        {
            return Ok(Some(array.clone()));
        }
    }
    import_array(object)
}

/// The one or more chunks of any Arrow data; `None` if `object` offers none.
fn import(object: &Object<'_>) -> Result<Option<Vec<ArrayRef>>> {
    let Some(method) = object.getattr_opt(intern!(object.py(), "__arrow_c_stream__"))? else {
        return Ok(import_array(object)?.map(|array| vec![array]));
    };
    let capsule = method.call0()?.cast_into::<PyCapsule>().map_err(PyErr::from)?;
    let pointer = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
    // SAFETY: by the interface, a capsule of this name holds a valid stream. This moves it out, and
    // leaves a released one for the capsule to drop.
    let stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer.as_ptr().cast()) };
    // A producer may compute its chunks on threads that need the GIL.
    interruptible(object.py(), || read_stream(stream)).map(Some)
}

/// Arrow's own reader would refuse the null arrays of polars; see [`drop_buffers_of_nulls`].
fn read_stream(mut stream: FFI_ArrowArrayStream) -> ttflat::Result<Vec<ArrayRef>> {
    let (Some(get_schema), Some(get_next), Some(_)) =
        (stream.get_schema(), stream.get_next(), stream.release())
    else {
        return Err(error!(Value, "this Arrow stream has been read already"));
    };
    let mut schema = FFI_ArrowSchema::empty();
    // SAFETY: the stream is not released, and the callback gets an empty schema to fill.
    let status = unsafe { get_schema(&raw mut stream, &raw mut schema) };
    check_status(&mut stream, status)?;
    let mut arrays = Vec::new();
    loop {
        cancel::check()?;
        let mut array = FFI_ArrowArray::empty();
        // SAFETY: as above, with an empty array. It stays released at the end of the stream.
        let status = unsafe { get_next(&raw mut stream, &raw mut array) };
        check_status(&mut stream, status)?;
        if array.is_released() {
            break;
        }
        // SAFETY: by the interface, each array of a stream is valid and of the stream's schema.
        arrays.push(unsafe { adopt(array, &schema) }?);
    }
    if arrays.is_empty() {
        arrays.push(new_empty_array(&DataType::try_from(&schema).map_err(unreadable)?));
    }
    Ok(arrays)
}

fn check_status(stream: &mut FFI_ArrowArrayStream, status: c_int) -> ttflat::Result<()> {
    if status == 0 {
        return Ok(());
    }
    // SAFETY: after a failure, the callback gives null or a text that lasts until the next call.
    let message = unsafe {
        let text = stream.get_last_error().map(|get| get(stream)).filter(|text| !text.is_null());
        text.map(|text| CStr::from_ptr(text).to_string_lossy().into_owned())
    };
    Err(error!(
        Value,
        "this Arrow stream failed: {}",
        message.unwrap_or_else(|| format!("code {status}"))
    ))
}

/// The start of the C struct `ArrowArray`, whose fields `FFI_ArrowArray` keeps to itself.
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

/// polars gives an array of the null type one unused buffer, where the format has none.
///
/// # Safety
/// `array` must be a valid array of this schema, which the caller owns.
unsafe fn drop_buffers_of_nulls(array: *mut ArrayHead, schema: &FFI_ArrowSchema) {
    // SAFETY: a valid array has `n_children` valid children, in the order of the schema's.
    unsafe {
        if schema.format() == "n" {
            (*array).n_buffers = 0;
        }
        for (index, child) in schema.children().enumerate().take((*array).n_children as usize) {
            drop_buffers_of_nulls(*(*array).children.add(index), child);
        }
    }
}

/// # Safety
/// `array` must be a valid array of this schema.
unsafe fn adopt(mut array: FFI_ArrowArray, schema: &FFI_ArrowSchema) -> ttflat::Result<ArrayRef> {
    // SAFETY: the caller guarantees it, and both structs have the layout of `ArrowArray`.
    let data = unsafe {
        drop_buffers_of_nulls((&raw mut array).cast(), schema);
        from_ffi(array, schema)
    };
    let data = data.map_err(unreadable)?;
    // A producer can hand over text that is not UTF-8, or keys outside their dictionary.
    data.validate_full().map_err(unreadable)?;
    Ok(make_array(data))
}

/// One array; `None` if `object` offers none.
fn import_array(object: &Object<'_>) -> Result<Option<ArrayRef>> {
    let Some(method) = object.getattr_opt(intern!(object.py(), "__arrow_c_array__"))? else {
        return Ok(None);
    };
    let (schema, array): (Bound<'_, PyCapsule>, Bound<'_, PyCapsule>) =
        method.call0()?.extract()?;
    let schema = schema.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
    let array = array.pointer_checked(Some(c"arrow_array"))?;
    // SAFETY: by the interface, capsules of these names hold a valid array and its schema. The
    // array is moved out. The schema stays in its capsule, which lives until this function ends.
    Ok(Some(unsafe { adopt(FFI_ArrowArray::from_raw(array.as_ptr().cast()), schema.as_ref()) }?))
}
