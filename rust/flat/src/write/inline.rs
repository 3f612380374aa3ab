//! Encodes the values that are stored inline (scalars, enums, structs and fixed arrays), and parses
//! flatc's number literals.

use smallvec::SmallVec;
use ttflat_support::{Error, Result, error, quoted};

use super::fields::store;
use super::input::{Input, Item, each_element, find_loosely, mismatch};
use super::numbers::{decimal_bits, whole_decimal};
use crate::schema::{
    ArrayDef, EnumDef, Scalar, Schema, StringHash, StructDef, StructField, Type, same_name,
    short_name,
};

/// A small buffer for the wire bytes of a struct or vector. Nearly all of them fit without a heap
/// allocation.
pub type Packed = SmallVec<[u8; 64]>;

/// Returns `len` zeros. If they fit in the `SmallVec`'s inline array, the whole array is cleared,
/// which costs less than calling `memset` for `len` elements.
#[inline(always)]
pub(crate) fn zeroed<T: Copy + Default, const N: usize>(len: usize) -> SmallVec<[T; N]>
where
    [T; N]: smallvec::Array<Item = T>,
{
    if len <= N {
        SmallVec::from_buf_and_len([T::default(); N], len)
    } else {
        SmallVec::from_elem(T::default(), len)
    }
}

/// The fast path of [`bits`], for a plain integer or an enum member's name. It avoids making an
/// [`Item`].
#[inline(always)]
pub(crate) fn fast_bits(ty: Type, input: &impl Input) -> Option<u64> {
    match ty {
        Type::Scalar(scalar) => scalar.encode_i64(input.fast_int()?),
        Type::Enum(def) => input.fast_member(def),
        Type::Tag(def) => input.fast_member(&def.tags),
        _ => None,
    }
}

/// Converts `input` to the wire value of a scalar, enum or union tag.
#[inline(always)]
pub(crate) fn bits<I: Input>(ty: Type, input: &I, item: Item, schema: Schema) -> Result<u64> {
    // flatc also accepts a number in quotes.
    let item = match item {
        Item::Text(text) if I::LENIENT => parse_literal(text.trim()).unwrap_or(item),
        Item::Float(_) if !is_float(ty) => match input.column_float() {
            Some((value, column)) => {
                column.checked_integer(value)?.map_or(item, |whole| Item::Int(whole.into()))
            }
            None => item,
        },
        Item::Other => return other_bits(ty, input, schema),
        _ => item,
    };
    item_bits(ty, input, item, schema)
}

#[inline(always)]
fn is_float(ty: Type) -> bool {
    matches!(ty, Type::Scalar(scalar) if scalar.is_float())
}

/// The part of [`bits`] for an [`Item::Other`], which may be a wire value or a decimal.
#[inline(never)]
fn other_bits<I: Input>(ty: Type, input: &I, schema: Schema) -> Result<u64> {
    if let Some(bits) = input.wire_value() {
        return Ok(bits);
    }
    match (ty, input.decimal()) {
        (Type::Scalar(scalar), Some(text)) if scalar.is_float() => {
            decimal_bits(scalar, &text).ok_or_else(|| out_of_range(scalar, input))
        }
        (_, text) => {
            let whole = text.and_then(|text| whole_decimal(&text));
            item_bits(ty, input, whole.map_or(Item::Other, Item::Int), schema)
        }
    }
}

#[inline(always)]
fn item_bits<I: Input>(ty: Type, input: &I, item: Item, schema: Schema) -> Result<u64> {
    match ty {
        // The JSON parser reads "-0" as a float to keep the sign, but "-0" is also valid for an
        // integer field.
        Type::Scalar(scalar) if I::LENIENT && !scalar.is_float() && is_negative_zero(&item) => {
            Ok(0)
        }
        Type::Scalar(scalar) => scalar_bits(scalar, input, item),
        Type::Tag(_) if matches!(item, Item::Null | Item::Text("NONE")) => Ok(0),
        Type::Tag(def) => enum_bits(ty, &def.tags, input, item, schema),
        Type::Enum(def) => enum_bits(ty, def, input, item, schema),
        _ => Err(mismatch(ty, input)),
    }
}

fn is_negative_zero(item: &Item) -> bool {
    matches!(*item, Item::Float(value) if value == 0.0 && value.is_sign_negative())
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
    let name = scalar.name();
    let found = input.describe();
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
    schema: Schema,
) -> Result<u64> {
    let named = |name: &str| member_value::<I>(def, name, schema);
    match item {
        Item::Text(names) if def.is_flags => {
            names.split_whitespace().try_fold(0, |bits, name| Ok(bits | named(name)?))
        }
        Item::Text(name) => named(name),
        Item::Int(number) => match def.base.encode_int(number) {
            Some(0) if def.is_open || matches!(ty, Type::Tag(_)) => Ok(0),
            // JSON may be the dump of a message from a newer schema. In a caller's own values, an
            // undeclared number is more likely a mistake.
            Some(bits) if def.declares(bits) || (def.is_open && I::LENIENT) => Ok(bits),
            _ => Err(error!(Value, "{} has no number {number} in {schema}", def.name)),
        },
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

fn member_value<I: Input>(def: &EnumDef, name: &str, schema: Schema) -> Result<u64> {
    if let Some(value) = def.value(name) {
        return Ok(value);
    }
    // flatc also accepts a member with the enum's name in front, as in `Enum.Member`.
    let unqualified = match name.rsplit_once('.') {
        Some((owner, member)) if short_name(owner) == short_name(def.name) => member,
        _ => name,
    };
    match find_loosely(def.members.iter().map(|member| member.0), unqualified) {
        Some(index) if I::LENIENT => Ok(def.members[index].1),
        _ => {
            schema.member_by_other_name(def, name).ok_or_else(|| unknown_member(def, name, schema))
        }
    }
}

#[cold]
fn unknown_member(def: &EnumDef, name: &str, schema: Schema) -> Error {
    if let Some(error) = schema.lacks(def.name, name) {
        return error;
    }
    let names: Vec<_> = def.members.iter().take(24).map(|member| member.0).collect();
    let more = if names.len() < def.members.len() { ", ..." } else { "" };
    let owner = short_name(def.name);
    error!(
        Value,
        "expected a member of {owner} ({}{more}), found {}",
        names.join(", "),
        quoted(name)
    )
}

/// Writes a scalar, enum, tag or struct into `out`, which must be zeroed and have the value's size.
#[inline(always)]
pub(crate) fn write<I: Input>(ty: Type, input: &I, out: &mut [u8], schema: Schema) -> Result<()> {
    let Some(bits) = fast_bits(ty, input) else { return write_item(ty, input, out, schema) };
    store(bits, out);
    Ok(())
}

#[inline(never)]
fn write_item<I: Input>(ty: Type, input: &I, out: &mut [u8], schema: Schema) -> Result<()> {
    match ty {
        Type::Struct(def) => write_struct(def, input, out, schema),
        Type::Array(def) => write_array(def, None, input, out, schema),
        _ => bits(ty, input, input.item()?, schema).map(|bits| store(bits, out)),
    }
}

/// If a field has a `hash` function and `input` is text, returns the hash that the field stores.
#[inline(always)]
pub(crate) fn hashed(hash: Option<StringHash>, input: &impl Input) -> Option<u64> {
    let hash = hash?;
    if let Ok(Item::Text(text)) = input.item() { Some(hash.of(text)) } else { None }
}

/// Like [`write()`], for a value or an element of a field that may have a `hash` function.
#[inline(always)]
pub(crate) fn write_or_hash<I: Input>(
    ty: Type,
    hash: Option<StringHash>,
    input: &I,
    out: &mut [u8],
    schema: Schema,
) -> Result<()> {
    match (ty, hashed(hash, input)) {
        (Type::Array(def), _) => write_array(def, hash, input, out, schema),
        (_, Some(bits)) => {
            store(bits, out);
            Ok(())
        }
        (_, None) => write(ty, input, out, schema),
    }
}

/// Writes a fixed array, from a list that has exactly the array's length.
#[inline(never)]
fn write_array<I: Input>(
    def: &ArrayDef,
    hash: Option<StringHash>,
    input: &I,
    out: &mut [u8],
    schema: Schema,
) -> Result<()> {
    let size = def.element.size();
    let mut copy = |bytes: &[u8]| {
        if bytes.len() == out.len() {
            out.copy_from_slice(bytes);
        }
        bytes.len() / size
    };
    let count = match (input.item()?, def.element) {
        (Item::Bytes(bytes), Type::Scalar(Scalar::U8)) => copy(bytes),
        (Item::List, element) => {
            let packed =
                if let Type::Scalar(scalar) = element { input.packed(scalar)? } else { None };
            match packed {
                Some(packed) => copy(packed.as_ref()),
                None => {
                    let mut outs = out.chunks_exact_mut(size);
                    each_element(input, |value| {
                        outs.next()
                            .map_or(Ok(()), |out| write_or_hash(element, hash, value, out, schema))
                    })?
                }
            }
        }
        _ => return Err(mismatch(format_args!("a list of {} values", def.len), input)),
    };
    if count != def.len {
        return Err(error!(Value, "expected a list of {} values, found {count}", def.len));
    }
    Ok(())
}

/// Whether `found`, the field names of a named tuple, are those of the struct `def`. A name that
/// Python does not allow may have gained underscores at its end, or have become its position.
pub(super) fn has_field_names(def: &StructDef, found: &[String]) -> bool {
    let is_it = |(index, (field, found)): (usize, (&StructField, &String))| {
        found.strip_prefix(field.name).is_some_and(|rest| rest.bytes().all(|byte| byte == b'_'))
            || (field.name.starts_with('_') && *found == format!("_{index}"))
    };
    def.fields.len() == found.len() && def.fields.iter().zip(found).enumerate().all(is_it)
}

/// Writes a struct from a map or a list of its members.
pub(crate) fn write_struct<I: Input>(
    def: &StructDef,
    input: &I,
    out: &mut [u8],
    schema: Schema,
) -> Result<()> {
    match input.item()? {
        Item::Map => struct_from_map(def, input, out, schema),
        // A named tuple must have the struct's own field names. One struct may be (y, x) and
        // another (x, y), and passing one for the other must fail.
        Item::List if input.field_names().is_none_or(|found| has_field_names(def, &found)) => {
            struct_from_list(def, input, out, schema)
        }
        _ => Err(mismatch(signature(def), input)),
    }
}

/// A struct's name and fields, such as `Point(x, y)`.
fn signature(def: &StructDef) -> String {
    let names: Vec<_> = def.fields.iter().map(|field| field.name).collect();
    format!("{}({})", short_name(def.name), names.join(", "))
}

fn struct_from_map<I: Input>(
    def: &StructDef,
    map: &I,
    out: &mut [u8],
    schema: Schema,
) -> Result<()> {
    let names = || def.fields.iter().map(|field| field.name);
    let mut given = zeroed::<bool, 16>(def.fields.len());
    map.entries(|key, value| {
        let exact = names().position(|name| same_name(name, key));
        let Some(index) = exact.or_else(|| find_loosely(names(), key).filter(|_| I::LENIENT))
        else {
            return Err(error!(Type, "{} has no field {}", signature(def), quoted(key)));
        };
        if std::mem::replace(&mut given[index], true) {
            return Err(error!(Value, "{} is given twice", def.fields[index].name));
        }
        write_field(&def.fields[index], value, out, schema)
    })?;
    match given.iter().position(|given| !given) {
        Some(missing) => {
            Err(error!(Value, "{} needs {}", signature(def), def.fields[missing].name))
        }
        None => Ok(()),
    }
}

fn struct_from_list<I: Input>(
    def: &StructDef,
    list: &I,
    out: &mut [u8],
    schema: Schema,
) -> Result<()> {
    let mut count = 0;
    list.elements(|value| {
        if let Some(field) = def.fields.get(count) {
            write_field(field, value, out, schema)?;
        }
        count += 1;
        Ok(())
    })?;
    if count != def.fields.len() {
        return Err(error!(Value, "expected {}, found {count} values", signature(def)));
    }
    Ok(())
}

#[inline(always)]
fn write_field<I: Input>(
    field: &StructField,
    value: &I,
    out: &mut [u8],
    schema: Schema,
) -> Result<()> {
    write_or_hash(field.ty, field.hash, value, &mut out[field.offset..][..field.ty.size()], schema)
        .map_err(|error| value.locate(error).in_field(field.name))
}

/// The fast path of [`parse_literal`], for a decimal integer of up to 18 digits.
#[inline(always)]
pub(crate) fn plain_integer(word: &[u8]) -> Option<i64> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    if digits.is_empty() || digits.len() > 18 {
        return None;
    }
    let mut value = 0;
    for digit in digits {
        if !digit.is_ascii_digit() {
            return None;
        }
        value = 10 * value + i64::from(digit - b'0');
    }
    // Leave "-0" to the slow path, which reads it as a float to keep its sign.
    if digits.len() == word.len() { Some(value) } else { (value != 0).then_some(-value) }
}

/// Parses `word` as a boolean, an integer or a finite float, in decimal or hexadecimal.
pub(crate) fn parse_literal(word: &str) -> Option<Item<'static>> {
    if let Ok(flag) = word.parse() {
        return Some(Item::Bool(flag));
    }
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    let sign = if word.starts_with('-') { -1 } else { 1 };
    let float = match unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X")) {
        Some(hex) if hex.starts_with('+') => return None,
        Some(hex) => match u64::from_str_radix(hex, 16) {
            Ok(value) => return Some(Item::Int(i128::from(sign) * i128::from(value))),
            Err(_) => f64::from(sign) * hexf_parse::parse_hexf64(unsigned, false).ok()?,
        },
        None => match word.parse() {
            Ok(value) if word != "-0" => return Some(Item::Int(value)),
            _ => word.parse::<f64>().ok()?,
        },
    };
    float.is_finite().then_some(Item::Float(float))
}

/// Parses "inf", "-inf" or "nan". JSON has no literals for those values, so they come as strings.
fn not_finite(text: &str) -> Option<f64> {
    let is_word = !text.bytes().any(|byte| byte.is_ascii_digit());
    text.trim().parse().ok().filter(|_| is_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_integer_agrees_with_the_general_one() {
        for word in ["0", "-0", "-", "", "007", "-12", "1e3", "+4", "999999999999999999", "1-"] {
            if let Some(quick) = plain_integer(word.as_bytes()) {
                assert!(
                    matches!(parse_literal(word), Some(Item::Int(value)) if value == quick.into())
                );
            }
        }
        assert_eq!(plain_integer(b"-12"), Some(-12));
        assert_eq!(plain_integer(b"-0"), None);
    }

    #[test]
    fn hexadecimal_numbers_are_read() {
        assert!(matches!(parse_literal("-0x1F"), Some(Item::Int(-31))));
        assert!(matches!(parse_literal("0x1.8p1"), Some(Item::Float(3.0))));
        assert!(parse_literal("0x").is_none() && parse_literal("1e999").is_none());
    }
}
