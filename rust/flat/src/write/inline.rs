//! Encodes the values that are stored in place: scalars, enums and structs.

use smallvec::SmallVec;
use ttflat_support::{Error, Result, error, quoted};

use super::input::{each_element, loosely, mismatch};
use super::{Input, Item};
use crate::Revision;
use crate::read::Value;
use crate::schema::{
    EnumDef, Scalar, StructDef, StructField, Type, revisions_with, same_name, short_name,
};

/// Wire bytes. Nearly all structs and vectors fit without an allocation.
pub type Packed = SmallVec<[u8; 64]>;

/// `len` zeros. Clearing the whole array costs less than a call to `memset` for a part of it.
#[inline(always)]
pub fn zeroed<T: Copy + Default, const N: usize>(len: usize) -> SmallVec<[T; N]>
where
    [T; N]: smallvec::Array<Item = T>,
{
    match len <= N {
        true => SmallVec::from_buf_and_len([T::default(); N], len),
        false => SmallVec::from_elem(T::default(), len),
    }
}

/// [`bits`] for the usual integer or member's name, without the cost of an [`Item`].
#[inline(always)]
pub fn quick_bits(ty: Type, input: &impl Input) -> Option<u64> {
    match ty {
        Type::Scalar(scalar) => scalar.encode_int(input.quick_int()?.into()),
        Type::Enum(def) => def.value(input.quick_text()?),
        _ => None,
    }
}

/// The wire form of a scalar, enum or union tag.
#[inline(always)]
pub fn bits<I: Input>(ty: Type, input: &I, item: Item, revision: Revision) -> Result<u64> {
    match ty {
        Type::Scalar(scalar) => scalar_bits(scalar, input, item),
        Type::Tag(_) if matches!(item, Item::Null | Item::Text("NONE")) => Ok(0),
        Type::Tag(def) => enum_bits(ty, &def.tags, input, item, revision),
        Type::Enum(def) => enum_bits(ty, def, input, item, revision),
        _ => Err(mismatch(ty, input)),
    }
}

#[inline(always)]
fn scalar_bits(scalar: Scalar, input: &impl Input, item: Item) -> Result<u64> {
    let bits = match item {
        Item::Int(value) => scalar.encode_int(value),
        Item::Bool(value) if scalar == Scalar::Bool => Some(value.into()),
        Item::Float(value) if scalar.is_float() => scalar.encode_float(value),
        Item::Text(text) if scalar.is_float() => match not_finite(text) {
            Some(value) => scalar.encode_float(value),
            None => return Err(wrong_scalar(scalar, input)),
        },
        _ => return Err(wrong_scalar(scalar, input)),
    };
    bits.ok_or_else(|| out_of_range(scalar, input))
}

/// JSON has no infinity or NaN, so they come as the strings "inf", "-inf" and "nan".
fn not_finite(text: &str) -> Option<f64> {
    let is_word = !text.bytes().any(|byte| byte.is_ascii_digit());
    text.trim().parse().ok().filter(|_| is_word)
}

#[cold]
fn wrong_scalar(scalar: Scalar, input: &impl Input) -> Error {
    match scalar {
        Scalar::Bool => mismatch("true or false", input),
        Scalar::F32 | Scalar::F64 => mismatch(format_args!("a number ({})", scalar.name()), input),
        _ => mismatch(format_args!("an integer ({})", scalar.name()), input),
    }
}

#[cold]
fn out_of_range(scalar: Scalar, input: &impl Input) -> Error {
    let (name, found) = (scalar.name(), input.describe());
    if scalar.is_float() {
        return error!(Value, "expected a number within the range of {name}, found {found}");
    }
    let (least, most) = scalar.range().into_inner();
    error!(Value, "expected {least} to {most} ({name}), found {found}")
}

#[inline]
fn enum_bits<I: Input>(
    ty: Type,
    def: &EnumDef,
    input: &I,
    item: Item,
    revision: Revision,
) -> Result<u64> {
    let named = |name: &str| {
        let loose = || loosely(def.members.iter().map(|m| m.0), name).map(|i| def.members[i].1);
        (def.value(name).or_else(|| loose().filter(|_| I::FORGIVING)))
            .ok_or_else(|| unknown_member(def, name, revision))
    };
    match item {
        Item::Text(names) if def.is_flags => {
            names.split_whitespace().try_fold(0, |bits, name| Ok(bits | named(name)?))
        }
        Item::Text(name) => named(name),
        Item::Int(number) => (def.base.encode_int(number))
            .filter(|&bits| Value::from_bits(ty, bits).is_ok())
            .ok_or_else(|| error!(Value, "{} has no number {number} in {revision}", def.name)),
        Item::List | Item::Set if def.is_flags => {
            let mut bits = 0;
            each_element(input, |flag| {
                let Item::Text(name) = flag.item()? else { return Err(mismatch("a name", flag)) };
                bits |= named(name)?;
                Ok(())
            })?;
            Ok(bits)
        }
        _ => Err(mismatch(format_args!("a member of {}", def.name), input)),
    }
}

#[cold]
fn unknown_member(def: &EnumDef, name: &str, revision: Revision) -> Error {
    if revisions_with(def.name, Some(name)).is_some() {
        return revision.lacks(def.name, Some(name));
    }
    let names: Vec<_> = def.members.iter().take(24).map(|member| member.0).collect();
    let more = if names.len() < def.members.len() { ", ..." } else { "" };
    let (names, found) = (names.join(", "), quoted(name));
    error!(Value, "expected a member of {} ({names}{more}), found {found}", short_name(def.name))
}

/// Writes a scalar, enum, tag or struct into `out`, which has its size and is zeroed.
#[inline(always)]
pub fn write<I: Input>(ty: Type, input: &I, out: &mut [u8], revision: Revision) -> Result<()> {
    let Some(bits) = quick_bits(ty, input) else { return write_item(ty, input, out, revision) };
    store(bits, out);
    Ok(())
}

#[inline(never)]
fn write_item<I: Input>(ty: Type, input: &I, out: &mut [u8], revision: Revision) -> Result<()> {
    match ty {
        Type::Struct(def) => write_struct(def, input, out, revision),
        _ => bits(ty, input, input.item()?, revision).map(|bits| store(bits, out)),
    }
}

#[inline(always)]
fn store(bits: u64, out: &mut [u8]) {
    match out.len() {
        4 => out.copy_from_slice(&bits.to_le_bytes()[..4]),
        len => out.copy_from_slice(&bits.to_le_bytes()[..len]),
    }
}

#[inline]
pub fn write_struct<I: Input>(
    def: &StructDef,
    input: &I,
    out: &mut [u8],
    revision: Revision,
) -> Result<()> {
    let names = || def.fields.iter().map(|field| field.name);
    let shape = || format!("{}({})", short_name(def.name), names().collect::<Vec<_>>().join(", "));
    match input.item()? {
        Item::Map => {
            let mut given = zeroed::<bool, 16>(def.fields.len());
            input.entries(|key, value| {
                let exact = names().position(|name| same_name(name, key));
                let index = (exact.or_else(|| loosely(names(), key).filter(|_| I::FORGIVING)))
                    .ok_or_else(|| error!(Type, "{} has no field {}", shape(), quoted(key)))?;
                if std::mem::replace(&mut given[index], true) {
                    return Err(error!(Value, "{} is given twice", def.fields[index].name));
                }
                write_field(&def.fields[index], value, out, revision)
            })?;
            match given.iter().position(|given| !given) {
                Some(missing) => {
                    Err(error!(Value, "{} needs {}", shape(), def.fields[missing].name))
                }
                None => Ok(()),
            }
        }
        // Dim2d is (y, x) and CoreCoord is (x, y): mixing them up must not pass.
        Item::List if input.field_names().is_none_or(|found| names().eq(&found)) => {
            let mut count = 0;
            input.elements(|value| {
                count += 1;
                match def.fields.get(count - 1) {
                    Some(field) => write_field(field, value, out, revision),
                    None => Ok(()),
                }
            })?;
            if count != def.fields.len() {
                return Err(error!(Value, "expected {}, found {count} values", shape()));
            }
            Ok(())
        }
        _ => Err(mismatch(shape(), input)),
    }
}

#[inline(always)]
fn write_field<I: Input>(
    field: &StructField,
    value: &I,
    out: &mut [u8],
    revision: Revision,
) -> Result<()> {
    write(field.ty, value, &mut out[field.offset..][..field.ty.size()], revision)
        .map_err(|error| value.locate(error).in_field(field.name))
}
