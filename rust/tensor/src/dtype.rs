//! The types that a tensor can have, and their names.

use std::fmt;
use std::str::FromStr;

use ttflat_kernels::{BlockFloat, Element, Format};
use ttflat_support::{Error, Result, error, quoted};

/// The type of a tensor. The first nine are numbered as in a `.tensorbin`; no file holds the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum DataType {
    BFloat16,
    Float32,
    UInt32,
    BFloat8B,
    BFloat4B,
    UInt8,
    UInt16,
    Int32,
    Int8,
    BFloat2B,
    BFloat8A,
    BFloat4A,
    BFloat2A,
}

use DataType::*;

const FILE_TYPES: usize = 9;

/// Each type with its format and its names: ttnn's, tt-mlir's, and a short one.
const TYPES: [(DataType, Format, [&str; 3]); 13] = [
    (BFloat16, Format::Plain(Element::Bf16), ["bfloat16", "BFloat16", "bf16"]),
    (Float32, Format::Plain(Element::F32), ["float32", "Float32", "f32"]),
    (UInt32, Format::Plain(Element::U32), ["uint32", "UInt32", "u32"]),
    (BFloat8B, Format::Block(BlockFloat::Bfp8B), ["bfloat8_b", "BFP_BFloat8", "bfp8_b"]),
    (BFloat4B, Format::Block(BlockFloat::Bfp4B), ["bfloat4_b", "BFP_BFloat4", "bfp4_b"]),
    (UInt8, Format::Plain(Element::U8), ["uint8", "UInt8", "u8"]),
    (UInt16, Format::Plain(Element::U16), ["uint16", "UInt16", "u16"]),
    (Int32, Format::Plain(Element::I32), ["int32", "Int32", "i32"]),
    (Int8, Format::Plain(Element::I8), ["int8", "Int8", "i8"]),
    (BFloat2B, Format::Block(BlockFloat::Bfp2B), ["bfloat2_b", "BFP_BFloat2", "bfp2_b"]),
    (BFloat8A, Format::Block(BlockFloat::Bfp8A), ["bfloat8_a", "BFP_Float8", "bfp8_a"]),
    (BFloat4A, Format::Block(BlockFloat::Bfp4A), ["bfloat4_a", "BFP_Float4", "bfp4_a"]),
    (BFloat2A, Format::Block(BlockFloat::Bfp2A), ["bfloat2_a", "BFP_Float2", "bfp2_a"]),
];

impl DataType {
    /// ttnn's name for it, such as `bfloat8_b`.
    pub fn name(self) -> &'static str {
        TYPES[self as usize].2[0]
    }

    /// Its name in tt-mlir's `DataType` enum, such as `BFP_BFloat8`.
    pub fn schema_name(self) -> &'static str {
        TYPES[self as usize].2[1]
    }

    /// How its elements are stored.
    pub fn format(self) -> Format {
        TYPES[self as usize].1
    }

    /// The plain type that it unpacks to unless another is asked for.
    pub fn unpacked(self) -> Element {
        match self.format() {
            Format::Block(_) | Format::Plain(Element::Bf16) => Element::F32,
            Format::Plain(element) => element,
        }
    }

    pub(crate) fn from_code(code: u8) -> Option<Self> {
        TYPES[..FILE_TYPES].get(usize::from(code)).map(|row| row.0)
    }

    /// Its number in a `.tensorbin`.
    pub fn code(self) -> Result<u8> {
        if (self as usize) < FILE_TYPES {
            return Ok(self as u8);
        }
        Err(error!(
            Value,
            "a .tensorbin cannot hold {self}, because ttnn has no such type; it packs in memory only"
        ))
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for DataType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is = |name: &&str| name.eq_ignore_ascii_case(text.trim());
        if let Some(row) = TYPES.iter().find(|row| row.2.iter().any(is)) {
            return Ok(row.0);
        }
        if let Some(bare) =
            ["bfp8", "bfp4", "bfp2", "bfloat8", "bfloat4", "bfloat2"].into_iter().find(is)
        {
            let bits = &bare[bare.len() - 1..];
            return Err(error!(
                Value,
                "{bare} is ambiguous: do you mean bfloat{bits}_b, with an 8-bit exponent, \
                 or bfloat{bits}_a, with a 5-bit one?"
            ));
        }
        let names = TYPES.map(|row| row.2[0]).join(", ");
        Err(error!(Value, "expected a tensor type ({names}), found {}", quoted(text)))
    }
}
