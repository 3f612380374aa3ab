//! Parses attribute values in MLIR text. A value whose syntax is not recognized is kept as text.

use std::borrow::Cow;

use super::syntax::{
    between, name_and_parameters, split_at_top_level, split_identifier, split_lengths, split_list,
    split_name,
};
use crate::model::attribute::{Attribute, Attributes};

/// Parses the entries of an attribute dictionary: `name = value, ...`. A name with no value is a
/// flag, and gets the value `true`.
pub fn parse_dictionary(entries: &str) -> Attributes<'_> {
    let mut attributes = Vec::new();
    for entry in split_list(entries).unwrap_or_default() {
        let (name, value) = split_at_top_level(entry, b'=').unwrap_or((entry, None));
        let name = between(name, "\"", "\"").unwrap_or(name);
        attributes.push((name, value.map_or(Attribute::Bool(true), parse_value)));
    }
    attributes
}

pub fn parse_value(text: &str) -> Attribute<'_> {
    known_value(text).unwrap_or(Attribute::Text(text.into()))
}

/// Parses a value, or returns `None` if its syntax is not recognized. The recursion is bounded by
/// `MAX_NESTING`, because each level is inside one more pair of brackets.
fn known_value(text: &str) -> Option<Attribute<'_>> {
    let (value, ty) = split_at_top_level(text, b':').ok()?;
    if let Some(number) = number(value, ty) {
        return Some(number);
    }
    if ty.is_some() {
        return None;
    }
    match *value.as_bytes().first()? {
        b'"' => Some(Attribute::Text(unescaped(between(value, "\"", "\"")?)?)),
        b'[' => list(between(value, "[", "]")?),
        b'(' => list(between(value, "(", ")")?),
        b'{' => Some(Attribute::Map(parse_dictionary(between(value, "{", "}")?))),
        b'#' | b'<' => dialect_value(value),
        b'0'..=b'9' => shape(value),
        _ if value == "true" || value == "false" => Some(Attribute::Bool(value == "true")),
        _ => list(between(value, "array<", ">")?.split_once(':').map_or("", |(_, items)| items)),
    }
}

fn number(value: &str, ty: Option<&str>) -> Option<Attribute<'static>> {
    if !value.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        return None;
    }
    // MLIR prints infinities, NaNs and some other floats as hexadecimal bit patterns.
    if let Some(digits) = value.strip_prefix("0x") {
        return Some(Attribute::Float(match ty? {
            "f64" => f64::from_bits(u64::from_str_radix(digits, 16).ok()?),
            "f32" => f32::from_bits(u32::from_str_radix(digits, 16).ok()?).into(),
            "bf16" => f32::from_bits(u32::from(u16::from_str_radix(digits, 16).ok()?) << 16).into(),
            _ => return None,
        }));
    }
    if !value.contains('.') {
        return value.parse().ok().map(Attribute::Int);
    }
    if ty == Some("f32") {
        return value.parse::<f32>().ok().map(|value| Attribute::Float(value.into()));
    }
    value.parse().ok().map(Attribute::Float)
}

fn list(items: &str) -> Option<Attribute<'_>> {
    Some(Attribute::List(split_list(items).ok()?.into_iter().map(parse_value).collect()))
}

/// Parses a shape such as `1x32x64` into a list of integers.
fn shape(text: &str) -> Option<Attribute<'static>> {
    let (lengths, "") = split_lengths(text)? else { return None };
    Some(Attribute::List(lengths.into_iter().map(|length| Attribute::Int(length.into())).collect()))
}

/// Reads `#dialect.name<parameters>`, `#dialect<name parameters>` or `<parameters>`.
fn dialect_value(text: &str) -> Option<Attribute<'_>> {
    let (name, mut parameters) = name_and_parameters(text)?;
    if name.starts_with('#') && !name.contains('.') {
        parameters = split_identifier(parameters).1.trim_start();
    }
    if name.ends_with(".shape") {
        return shape(parameters);
    }
    let items = split_list(parameters).ok()?;
    let is_named = |item: &&str| split_name(item).is_ok_and(|(_, rest)| rest.starts_with(" = "));
    match items[..] {
        [] => None,
        _ if items.iter().all(is_named) => Some(Attribute::Map(parse_dictionary(parameters))),
        [only] => Some(parse_value(only)),
        _ => Some(Attribute::List(items.into_iter().map(parse_value).collect())),
    }
}

/// Decodes the escapes in the contents of a string literal. MLIR escapes a byte as `\` and two
/// hexadecimal digits.
pub fn unescaped(text: &str) -> Option<Cow<'_, str>> {
    if !text.contains('\\') {
        return Some(text.into());
    }
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let (byte, length) = match *escape.as_bytes().first()? {
            b'n' => (b'\n', 1),
            b't' => (b'\t', 1),
            byte @ (b'\\' | b'"') => (byte, 1),
            _ => (u8::from_str_radix(escape.get(..2)?, 16).ok()?, 2),
        };
        bytes.push(byte);
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).ok().map(Cow::Owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_gives_its_value() {
        let cases = [
            ("-3 : si32", "-3"),
            ("9.99999974E-6 : f32", "1e-5"),
            ("0xFF800000 : f32", "-inf"),
            ("[64 : i32, 2 : i32]", "[64, 2]"),
            ("array<i64: 0, 2, 1>", "[0, 2, 1]"),
            ("array<i32>", "[]"),
            ("#ttnn.shape<7>", "[7]"),
            ("#ttnn<mesh_offset 0x0>", "[0, 0]"),
            ("#ttnn.layout<tile>", "tile"),
            ("#ttnn.memory_config<<dram>, <interleaved>>", "[dram, interleaved]"),
            ("#ttnn.config<grid = #ttnn.core_coord<8, 7>, on = true>", "{grid=[8, 7], on=true}"),
            (r#""a\22\\, b""#, r#"a"\, b"#),
            ("dense<1.0> : tensor<2xf32>", "dense<1.0> : tensor<2xf32>"),
            ("@main", "@main"),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_value(text).to_string(), expected, "{text}");
        }
    }
}
