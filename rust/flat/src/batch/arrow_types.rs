//! The Arrow forms of numbers, enums and flags, which columns and record batches have in common.

use std::sync::Arc;

use arrow_array::types::{
    Float32Type, Float64Type, Int8Type, Int16Type, Int32Type, Int64Type, UInt8Type, UInt16Type,
    UInt32Type, UInt64Type,
};
use arrow_array::{
    ArrayRef, ArrowPrimitiveType, BooleanArray, DictionaryArray, PrimitiveArray, StringArray,
};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer, ScalarBuffer};
use arrow_schema::{ArrowError, DataType};
use ttflat_support::{Error, Result, allocate, error};

use crate::read::Value;
use crate::schema::{EnumDef, Scalar, Type};

/// Zeroed bytes that are aligned for any number.
pub(super) struct Cells {
    words: Vec<u64>,
    size: usize,
}

impl Cells {
    pub fn new(count: usize, width: usize) -> Result<Self> {
        let size = count.saturating_mul(width);
        Ok(Self { words: allocate::zeroed(size.div_ceil(8))?, size })
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.size]
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn into_buffer(self) -> Buffer {
        Buffer::from_vec(self.words).slice_with_length(0, self.size)
    }
}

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

/// The numbers whose wire bytes are `cells`.
pub(super) fn numbers(scalar: Scalar, cells: Cells, nulls: Option<NullBuffer>) -> ArrayRef {
    number_array(scalar, cells.into_buffer(), nulls)
}

/// The numbers whose wire bytes are `buffer`, which must be aligned for them.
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

/// The bytes of a key into the names of an enum.
pub(super) const KEY_WIDTH: usize = 2;

pub(super) fn member_type() -> DataType {
    DataType::Dictionary(Box::new(DataType::Int16), Box::new(DataType::Utf8))
}

/// The key of the member of an enum or union whose wire form is `bits`; `None` for no member.
#[inline(always)]
pub(super) fn member_key(ty: Type, bits: u64) -> Result<Option<u64>> {
    Ok(if let Value::Enum(_, index) = Value::from_bits(ty, bits)? {
        Some(index as u64)
    } else {
        None
    })
}

/// The names that `keys` stand for. The dictionary has every member, whether it occurs or not.
pub(super) fn members(def: &EnumDef, keys: Cells, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
    let keys = PrimitiveArray::<Int16Type>::new(ScalarBuffer::from(keys.into_buffer()), nulls);
    let names = StringArray::from_iter_values(def.members.iter().map(|member| member.0));
    Ok(Arc::new(DictionaryArray::try_new(keys, Arc::new(names)).map_err(from_arrow)?))
}

/// The names of the flags in `bits` with spaces between, as flatc spells them.
pub(super) fn flag_names(def: &'static EnumDef, bits: u64) -> Result<String> {
    Value::from_bits(Type::Enum(def), bits)?;
    Ok(def.flags(bits).collect::<Vec<_>>().join(" "))
}

/// A null for each row that `is_valid` refuses; `None` if there are none.
pub(super) fn nulls_where(len: usize, is_valid: impl FnMut(usize) -> bool) -> Option<NullBuffer> {
    Some(NullBuffer::new(BooleanBuffer::collect_bool(len, is_valid)))
        .filter(|nulls| nulls.null_count() > 0)
}

pub(super) fn from_arrow(cause: ArrowError) -> Error {
    error!(Format, "{cause}").with_source(cause)
}
