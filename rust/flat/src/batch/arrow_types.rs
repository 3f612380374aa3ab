//! Arrow types and arrays for FlatBuffers scalars, shared by reading and writing.

use std::sync::Arc;

use arrow_array::types::{
    Float32Type, Float64Type, Int8Type, Int16Type, Int32Type, Int64Type, UInt8Type, UInt16Type,
    UInt32Type, UInt64Type,
};
use arrow_array::{ArrayRef, ArrowPrimitiveType, BooleanArray, PrimitiveArray};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer, ScalarBuffer};
use arrow_schema::{ArrowError, DataType};
use ttflat_support::{Error, error};

use crate::schema::Scalar;

/// The Arrow type of a scalar.
pub fn number_type(scalar: Scalar) -> DataType {
    match scalar {
        Scalar::Bool => DataType::Boolean,
        Scalar::I8 => DataType::Int8,
        Scalar::U8 => DataType::UInt8,
        Scalar::I16 => DataType::Int16,
        Scalar::U16 => DataType::UInt16,
        Scalar::I32 => DataType::Int32,
        Scalar::U32 => DataType::UInt32,
        Scalar::I64 => DataType::Int64,
        Scalar::U64 => DataType::UInt64,
        Scalar::F32 => DataType::Float32,
        Scalar::F64 => DataType::Float64,
    }
}

/// Wraps `buffer`, which holds the wire bytes of numbers, as an Arrow array. The buffer must be
/// aligned for those numbers.
pub fn number_array(scalar: Scalar, buffer: Buffer, nulls: Option<NullBuffer>) -> ArrayRef {
    fn typed<T: ArrowPrimitiveType>(buffer: Buffer, nulls: Option<NullBuffer>) -> ArrayRef {
        Arc::new(PrimitiveArray::<T>::new(ScalarBuffer::from(buffer), nulls))
    }
    match scalar {
        Scalar::Bool => {
            let bits = BooleanBuffer::collect_bool(buffer.len(), |index| buffer[index] != 0);
            Arc::new(BooleanArray::new(bits, nulls))
        }
        Scalar::I8 => typed::<Int8Type>(buffer, nulls),
        Scalar::U8 => typed::<UInt8Type>(buffer, nulls),
        Scalar::I16 => typed::<Int16Type>(buffer, nulls),
        Scalar::U16 => typed::<UInt16Type>(buffer, nulls),
        Scalar::I32 => typed::<Int32Type>(buffer, nulls),
        Scalar::U32 => typed::<UInt32Type>(buffer, nulls),
        Scalar::I64 => typed::<Int64Type>(buffer, nulls),
        Scalar::U64 => typed::<UInt64Type>(buffer, nulls),
        Scalar::F32 => typed::<Float32Type>(buffer, nulls),
        Scalar::F64 => typed::<Float64Type>(buffer, nulls),
    }
}

/// Builds a null buffer from `is_valid`, or returns `None` if every row is valid.
pub(super) fn nulls_where(len: usize, is_valid: impl FnMut(usize) -> bool) -> Option<NullBuffer> {
    Some(NullBuffer::new(BooleanBuffer::collect_bool(len, is_valid)))
        .filter(|nulls| nulls.null_count() > 0)
}

pub(super) fn from_arrow(cause: ArrowError) -> Error {
    error!(Format, "{cause}").with_source(cause)
}
