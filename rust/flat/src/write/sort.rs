//! Sorts vectors of tables and structs by their keys, so that other FlatBuffers readers can search
//! them. Elements with equal keys keep their order.

use std::cmp::Ordering;

use ttflat_support::{Result, allocate};

use crate::read::{Table, wire, word};
use crate::schema::{Scalar, StructDef, StructField, TableDef, Type};

/// Orders the wire bytes of two values of the type `ty`. Strings are ordered byte by byte.
fn compare(ty: Type, a: &[u8], b: &[u8]) -> Ordering {
    match ty {
        Type::Scalar(scalar) => compare_numbers(scalar, word(a), word(b)),
        Type::Enum(def) => compare_numbers(def.base, word(a), word(b)),
        Type::Struct(def) => {
            first_difference(def.fields.iter().map(|field| compare_field(field, a, b)))
        }
        Type::Array(def) => {
            let pairs = a.chunks(def.element.size()).zip(b.chunks(def.element.size()));
            first_difference(pairs.map(|(a, b)| compare(def.element, a, b)))
        }
        _ => a.cmp(b),
    }
}

fn first_difference(mut orders: impl Iterator<Item = Ordering>) -> Ordering {
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

fn compare_numbers(scalar: Scalar, a: u64, b: u64) -> Ordering {
    // Adding 0 turns -0 into 0, which makes the two equal.
    match scalar {
        Scalar::F32 => {
            (f32::from_bits(a as u32) + 0.0).total_cmp(&(f32::from_bits(b as u32) + 0.0))
        }
        Scalar::F64 => (f64::from_bits(a) + 0.0).total_cmp(&(f64::from_bits(b) + 0.0)),
        _ => scalar.decode_int(a).cmp(&scalar.decode_int(b)),
    }
}

/// Orders two structs by one of their fields.
fn compare_field(field: &StructField, a: &[u8], b: &[u8]) -> Ordering {
    let range = field.offset..field.offset + field.ty.size();
    compare(field.ty, &a[range.clone()], &b[range])
}

/// Returns the structs in `bytes` in the order of their keys, or `None` if they are in that order
/// already.
pub(super) fn structs(def: &StructDef, bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let elements = bytes.chunks_exact(def.size);
    let Some(key) = def.fields.iter().find(|field| field.is_key) else { return Ok(None) };
    if elements.clone().is_sorted_by(|a, b| compare_field(key, a, b).is_le()) {
        return Ok(None);
    }
    let mut order = allocate::with_capacity(elements.len())?;
    order.extend(elements);
    order.sort_by(|a, b| compare_field(key, a, b));
    let mut sorted = allocate::with_capacity(bytes.len())?;
    order.into_iter().for_each(|element| sorted.extend_from_slice(element));
    Ok(Some(sorted))
}

/// Returns `positions` in the order of the keys of their tables. `written` is the message so far. A
/// table that lacks its key comes first, unless that key is a number with a default.
pub(super) fn tables(
    def: &'static TableDef,
    written: &[u8],
    positions: &[u32],
) -> Result<Vec<u32>> {
    let Some(key) = def.plan().key else { return Ok(positions.to_vec()) };
    let default = key.default.map(u64::to_le_bytes);
    let mut order = allocate::with_capacity(positions.len())?;
    for &position in positions {
        let table = Table::at(written, written.len() - position as usize, def)?;
        let bytes = match table.locate(key.slot) {
            Some(_) if matches!(key.ty, Type::String) => Some(table.raw(key)?),
            Some(start) => Some(wire::slice_at(written, start, key.ty.size())?),
            None => default.as_ref().map(|bits| &bits[..key.ty.size()]),
        };
        order.push((bytes, position));
    }
    order.sort_by(|a, b| match (a.0, b.0) {
        (Some(a), Some(b)) => compare(key.ty, a, b),
        (a, b) => a.is_some().cmp(&b.is_some()),
    });
    Ok(order.into_iter().map(|(_, position)| position).collect())
}
