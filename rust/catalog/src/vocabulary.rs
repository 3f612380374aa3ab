//! Finds the members of tt-mlir's enums by the names that ttnn and the rest of ttflat use.

use ttflat_flat::schema::{EnumDef, short_name};
use ttflat_tensor::model::{BufferType, DataType, Layout, MemoryLayout, Orientation, Strategy};

/// The value of the member of `def` that `name` stands for, such as `BFP_BFloat8` for `bfloat8_b`.
/// Only the enums that describe a tensor have such names.
pub(crate) fn member(def: &EnumDef, name: &str) -> Option<u64> {
    let mut members = def.members.iter();
    let found = match short_name(def.name) {
        "DataType" => return def.value(name.parse::<DataType>().ok()?.schema_name()),
        "TensorLayout" => members.find(|own| is_same::<Layout>(own.0, name)),
        "BufferType" => members.find(|own| is_same::<BufferType>(own.0, name)),
        "TensorMemoryLayout" => members.find(|own| is_same::<MemoryLayout>(own.0, name)),
        "ShardOrientation" => members.find(|own| is_same::<Orientation>(own.0, name)),
        "ShardDistributionStrategy" => members.find(|own| is_same::<Strategy>(own.0, name)),
        _ => None,
    };
    found.map(|own| own.1)
}

/// Whether two names parse to the same value. The parsers take the schema's spellings too.
fn is_same<T: std::str::FromStr + PartialEq>(a: &str, b: &str) -> bool {
    a.parse::<T>().is_ok_and(|a| b.parse::<T>().is_ok_and(|b| a == b))
}
