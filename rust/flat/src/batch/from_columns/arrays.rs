//! Reads Arrow arrays of whatever type a producer chose.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{
    Array, ArrayRef, GenericListArray, OffsetSizeTrait, downcast_dictionary_array,
    downcast_integer_array,
};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;
use bytes::Bytes;
use ttflat_support::{Result, allocate};

use crate::write::{Copied, Value};

/// The lists of an array.
pub(super) struct Lists {
    /// Where each list starts in `elements`, and where the last one ends.
    pub offsets: Vec<usize>,
    pub elements: ArrayRef,
}

pub(super) fn lists(array: &dyn Array) -> Option<Lists> {
    fn of<O: OffsetSizeTrait>(array: &GenericListArray<O>) -> Lists {
        let first = array.offsets()[0].as_usize();
        let offsets: Vec<_> =
            array.offsets().iter().map(|offset| offset.as_usize() - first).collect();
        Lists { elements: array.values().slice(first, offsets[array.len()]), offsets }
    }
    match array.data_type() {
        DataType::List(_) => Some(of(array.as_list::<i32>())),
        DataType::LargeList(_) => Some(of(array.as_list::<i64>())),
        &DataType::FixedSizeList(_, size) => {
            let offsets = (0..=array.len()).map(|row| row * size as usize).collect();
            Some(Lists { offsets, elements: array.as_fixed_size_list().values().clone() })
        }
        _ => None,
    }
}

impl Lists {
    pub fn range(&self, row: usize) -> Range<usize> {
        self.offsets[row]..self.offsets[row + 1]
    }
}

/// The text of a row, if the array holds text.
#[inline]
pub(super) fn text_at(array: &dyn Array, row: usize) -> Option<&str> {
    match array.data_type() {
        DataType::Utf8 => Some(array.as_string::<i32>().value(row)),
        DataType::LargeUtf8 => Some(array.as_string::<i64>().value(row)),
        DataType::Utf8View => Some(array.as_string_view().value(row)),
        _ => None,
    }
}

fn bytes_at(array: &dyn Array, row: usize) -> Option<&[u8]> {
    match array.data_type() {
        DataType::Binary => Some(array.as_binary::<i32>().value(row)),
        DataType::LargeBinary => Some(array.as_binary::<i64>().value(row)),
        DataType::BinaryView => Some(array.as_binary_view().value(row)),
        DataType::FixedSizeBinary(_) => Some(array.as_fixed_size_binary().value(row)),
        _ => None,
    }
}

fn list_at(array: &dyn Array, row: usize) -> Option<ArrayRef> {
    match array.data_type() {
        DataType::List(_) => Some(array.as_list::<i32>().value(row)),
        DataType::LargeList(_) => Some(array.as_list::<i64>().value(row)),
        DataType::ListView(_) => Some(array.as_list_view::<i32>().value(row)),
        DataType::LargeListView(_) => Some(array.as_list_view::<i64>().value(row)),
        DataType::FixedSizeList(..) => Some(array.as_fixed_size_list().value(row)),
        _ => None,
    }
}

/// One row as a value for the encoder. This is the slow twin of every conversion in `wire`.
pub(super) fn value_at(array: &dyn Array, row: usize) -> Result<Value> {
    if array.is_null(row) {
        return Ok(Value::Null);
    }
    if let Some(text) = text_at(array, row) {
        return Ok(text.into());
    }
    if let Some(bytes) = bytes_at(array, row) {
        return Ok(Bytes::from(allocate::copy(bytes)?).into());
    }
    if let Some(list) = list_at(array, row) {
        return (0..list.len()).map(|index| value_at(&list, index)).collect();
    }
    Ok(match array.data_type() {
        DataType::Null => Value::Null,
        DataType::Boolean => array.as_boolean().value(row).into(),
        DataType::Float16 => array.as_primitive::<Float16Type>().value(row).to_f64().into(),
        DataType::Float32 => array.as_primitive::<Float32Type>().value(row).into(),
        DataType::Float64 => array.as_primitive::<Float64Type>().value(row).into(),
        DataType::Struct(fields) => {
            let names = fields.iter().map(|field| field.name().as_str());
            let values = array.as_struct().columns().iter().map(|child| value_at(child, row));
            map_without_nulls(names.zip(values))?
        }
        DataType::Dictionary(..) => downcast_dictionary_array!(
            array => value_at(array.values(), array.keys().value(row).as_usize())?,
            other => unusable(other),
        ),
        _ => downcast_integer_array!(
            array => array.value(row).into(),
            other => unusable(other),
        ),
    })
}

/// A null field is left out, since a struct may have the fields of several members of a union.
pub(super) fn map_without_nulls<'a>(
    entries: impl Iterator<Item = (&'a str, Result<Value>)>,
) -> Result<Value> {
    let mut kept = Vec::new();
    for (name, value) in entries {
        match value? {
            Value::Null => {}
            value => kept.push((name, value)),
        }
    }
    Ok(Value::map(kept))
}

fn unusable(data_type: &DataType) -> Value {
    Copied::Other(format!("a value of the Arrow type {data_type}")).into()
}
