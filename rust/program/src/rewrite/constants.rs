//! New values for a constant or golden of a file.

use ttflat_flat::read::Table;
use ttflat_kernels::Array;
use ttflat_support::{Result, error};
use ttflat_tensor::model::{DataType, TensorDesc};

use crate::arrays::payload_bytes;
use crate::inspect::Payload;

/// `array` as the payload of `table`: a `ConstantOp`, `HostAllocCommand` or `GoldenTensor`.
///
/// The array must have the table's shape. It is converted to `dtype`, or else to the type in
/// which the table stores its values now.
pub fn constant_bytes(
    table: &Table<'_>,
    array: &Array,
    dtype: Option<DataType>,
) -> Result<Vec<u8>> {
    let name = table.def().short_name();
    let Some(payload) = Payload::of(table)? else {
        return Err(error!(Type, "this {name} holds no values that an array could replace"));
    };
    let found = TensorDesc::of_array(array.shape(), DataType::Unknown).shape;
    if *found != *payload.shape {
        return Err(error!(
            Value,
            "expected an array of the shape {:?} for this {name}, found {found:?}", payload.shape
        ));
    }
    array_bytes(array, dtype.unwrap_or(DataType::from_schema_name(payload.dtype)))
}

/// The row-major bytes of `array` in the plain type `dtype`, for a constant of any shape.
pub fn array_bytes(array: &Array, dtype: DataType) -> Result<Vec<u8>> {
    let Some(element) = dtype.element() else {
        return Err(error!(Value, "expected a plain type for a payload, found {dtype}"));
    };
    Ok(payload_bytes(array, element, "the new constant")?.into_owned())
}
