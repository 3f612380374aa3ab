//! The types that a tensor's elements can have, their names, and the subset that can be packed.

use std::fmt;
use std::str::FromStr;

use ttflat_generated::common as fb;
use ttflat_kernels::{BlockFloat, Element, Format};
use ttflat_support::{Error, Result, error, quoted};

/// The names of one type: in ttnn or NumPy, in tt-mlir's schema, in MLIR, and a short form.
struct Names {
    ttnn: &'static str,
    schema: &'static str,
    mlir: &'static str,
    short: &'static str,
}

/// Declares [`DataType`] and its conversions from one table.
macro_rules! data_types {
    ($($variant:ident: $kind:ident($format:path), $schema:ident, $ttnn:literal, $mlir:literal, $short:literal;)*) => {
        /// The type of a tensor's elements.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum DataType {
            $(#[doc = concat!("`", $ttnn, "`.")] $variant,)*
            /// A type that ttflat knows only by the name that a file's schema gives it.
            Other(&'static str),
            /// The file does not record a type that ttflat can name.
            #[default]
            Unknown,
        }

        impl DataType {
            /// Every type whose storage ttflat knows.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// How the elements are stored, or `None` for `Other` and `Unknown`.
            pub const fn format(self) -> Option<Format> {
                match self {
                    $(Self::$variant => Some(Format::$kind($format)),)*
                    Self::Other(_) | Self::Unknown => None,
                }
            }

            /// Looks up a type by its name in the schema's `DataType` enum. An unfamiliar name
            /// gives `Other`.
            pub fn from_schema_name(name: &'static str) -> Self {
                match name {
                    $(stringify!($schema) => Self::$variant,)*
                    other => Self::Other(other),
                }
            }

            const fn names(self) -> Names {
                match self {
                    $(Self::$variant => {
                        Names { ttnn: $ttnn, schema: stringify!($schema), mlir: $mlir, short: $short }
                    })*
                    Self::Other(name) => Names { ttnn: name, schema: name, mlir: name, short: name },
                    Self::Unknown => Names { ttnn: "?", schema: "?", mlir: "?", short: "?" },
                }
            }
        }

        impl From<Format> for DataType {
            fn from(format: Format) -> Self {
                match format {
                    $(Format::$kind($format) => Self::$variant,)*
                }
            }
        }

        impl From<fb::DataType> for DataType {
            fn from(dtype: fb::DataType) -> Self {
                match dtype {
                    $(fb::DataType::$schema => Self::$variant,)*
                    other => other.variant_name().map_or(Self::Unknown, Self::Other),
                }
            }
        }

        impl TryFrom<DataType> for fb::DataType {
            type Error = Error;

            fn try_from(dtype: DataType) -> Result<Self> {
                match dtype {
                    $(DataType::$variant => Ok(Self::$schema),)*
                    _ => Err(error!(Value, "programs have no type {dtype}")),
                }
            }
        }
    };
}

// Each row has: the variant, its storage format, its name in the schema, its name in ttnn or NumPy,
// its name in MLIR, and a short name.
data_types! {
    BFloat16: Plain(Element::Bf16), BFloat16, "bfloat16", "bf16", "bf16";
    Float32: Plain(Element::F32), Float32, "float32", "f32", "f32";
    UInt32: Plain(Element::U32), UInt32, "uint32", "u32", "u32";
    BFloat8B: Block(BlockFloat::Bfp8B), BFP_BFloat8, "bfloat8_b", "bfp_bf8", "bfp8_b";
    BFloat4B: Block(BlockFloat::Bfp4B), BFP_BFloat4, "bfloat4_b", "bfp_bf4", "bfp4_b";
    UInt8: Plain(Element::U8), UInt8, "uint8", "u8", "u8";
    UInt16: Plain(Element::U16), UInt16, "uint16", "u16", "u16";
    Int32: Plain(Element::I32), Int32, "int32", "si32", "i32";
    Int8: Plain(Element::I8), Int8, "int8", "si8", "i8";
    BFloat2B: Block(BlockFloat::Bfp2B), BFP_BFloat2, "bfloat2_b", "bfp_bf2", "bfp2_b";
    BFloat8A: Block(BlockFloat::Bfp8A), BFP_Float8, "bfloat8_a", "bfp_f8", "bfp8_a";
    BFloat4A: Block(BlockFloat::Bfp4A), BFP_Float4, "bfloat4_a", "bfp_f4", "bfp4_a";
    BFloat2A: Block(BlockFloat::Bfp2A), BFP_Float2, "bfloat2_a", "bfp_f2", "bfp2_a";
    Float16: Plain(Element::F16), Float16, "float16", "f16", "f16";
    Float64: Plain(Element::F64), Float64, "float64", "f64", "f64";
    Int16: Plain(Element::I16), Int16, "int16", "si16", "i16";
    Int64: Plain(Element::I64), Int64, "int64", "si64", "i64";
    UInt64: Plain(Element::U64), UInt64, "uint64", "u64", "u64";
    Bool: Plain(Element::Bool), Bool, "bool", "i1", "bool";
}

impl DataType {
    /// ttnn's name for the type, such as `bfloat8_b`, or NumPy's name if ttnn lacks the type.
    pub const fn name(self) -> &'static str {
        self.names().ttnn
    }

    /// The type's name in the schema's `DataType` enum, such as `BFP_BFloat8`.
    pub const fn schema_name(self) -> &'static str {
        self.names().schema
    }

    /// The type's name in tt-mlir's attributes and tile types, such as `bfp_bf8`.
    pub const fn mlir_name(self) -> &'static str {
        self.names().mlir
    }

    /// Looks up a type by its MLIR name, spelled as in an attribute (`u32`) or as in a tensor type
    /// (`ui32`).
    pub fn from_mlir_name(name: &str) -> Option<Self> {
        match name {
            "ui8" => Some(Self::UInt8),
            "ui16" => Some(Self::UInt16),
            "ui32" => Some(Self::UInt32),
            "ui64" => Some(Self::UInt64),
            "i8" => Some(Self::Int8),
            "i16" => Some(Self::Int16),
            "i32" => Some(Self::Int32),
            "i64" => Some(Self::Int64),
            _ => Self::ALL.iter().copied().find(|dtype| dtype.mlir_name() == name),
        }
    }

    /// The matching `Element` for arrays, or `None` for a block float or an unknown type.
    pub const fn element(self) -> Option<Element> {
        match self.format() {
            Some(Format::Plain(element)) => Some(element),
            _ => None,
        }
    }

    /// Whether this is a block float, in which 16 elements share an exponent. Block floats need the
    /// tile layout.
    pub const fn is_block_float(self) -> bool {
        matches!(self.format(), Some(Format::Block(_)))
    }

    /// Whether this is a floating-point type, block floats included.
    pub fn is_float(self) -> bool {
        self.is_block_float() || self.element().is_some_and(Element::is_float)
    }

    /// Whether this is an integer type. `bool` is not.
    pub fn is_integer(self) -> bool {
        self.element().is_some_and(|element| !element.is_float() && element != Element::Bool)
    }

    /// Finds the type among `choices` that a user's `text` names. The error lists the choices.
    fn parse_among(text: &str, choices: &[Self]) -> Result<Self> {
        let is_named = |name: &str| name.eq_ignore_ascii_case(text.trim());
        for &dtype in choices {
            let names = dtype.names();
            if is_named(names.ttnn) || is_named(names.schema) || is_named(names.short) {
                return Ok(dtype);
            }
        }
        for bare in ["bfp8", "bfp4", "bfp2", "bfloat8", "bfloat4", "bfloat2"] {
            if is_named(bare) {
                let bits = &bare[bare.len() - 1..];
                return Err(error!(
                    Value,
                    "{bare} is ambiguous: do you mean bfloat{bits}_b, with an 8-bit exponent, \
                     or bfloat{bits}_a, with a 5-bit one?"
                ));
            }
        }
        let names: Vec<_> = choices.iter().map(|dtype| dtype.name()).collect();
        Err(error!(Value, "expected a tensor type ({}), found {}", names.join(", "), quoted(text)))
    }
}

impl From<Element> for DataType {
    fn from(element: Element) -> Self {
        Format::Plain(element).into()
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for DataType {
    type Err = Error;

    /// Accepts ttnn's name, the schema's name, or a short name such as `bf16`, in any letter case.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse_among(text, Self::ALL)
    }
}

/// Declares [`PackedType`], whose variants are named as in [`DataType`].
macro_rules! packed_types {
    ($($variant:ident),*) => {
        /// A [`DataType`] that a tensor can be packed to.
        ///
        /// The first nine variants have the same numbers as in a `.tensorbin`. The other variants
        /// cannot be saved to a file.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum PackedType {
            $(#[doc = concat!("[`DataType::", stringify!($variant), "`].")] $variant,)*
        }

        const PACKED_TYPES: &[PackedType] = &[$(PackedType::$variant),*];
        const PACKED_DATA_TYPES: &[DataType] = &[$(DataType::$variant),*];
    };
}

packed_types!(
    BFloat16, Float32, UInt32, BFloat8B, BFloat4B, UInt8, UInt16, Int32, Int8, BFloat2B, BFloat8A,
    BFloat4A, BFloat2A
);

/// How many of the packed types a `.tensorbin` can hold.
const FILE_TYPES: usize = 9;

impl PackedType {
    /// This type as a [`DataType`].
    pub fn data_type(self) -> DataType {
        PACKED_DATA_TYPES[self as usize]
    }

    /// ttnn's name for the type, such as `bfloat8_b`.
    pub fn name(self) -> &'static str {
        self.data_type().name()
    }

    /// The type's name in tt-mlir's `DataType` enum, such as `BFP_BFloat8`.
    pub fn schema_name(self) -> &'static str {
        self.data_type().schema_name()
    }

    /// How the elements are stored.
    pub fn format(self) -> Format {
        self.data_type().format().expect("only `Other` and `Unknown` have no format")
    }

    /// The `Element` that matches this type. A block float has no such match, and gives
    /// `for_block_float` instead.
    pub fn element_or(self, for_block_float: Element) -> Element {
        self.data_type().element().unwrap_or(for_block_float)
    }

    /// The element type that unpacking gives by default: float32 for bfloat16 and block floats, and
    /// otherwise the stored type.
    pub fn unpacked(self) -> Element {
        match self.format() {
            Format::Block(_) | Format::Plain(Element::Bf16) => Element::F32,
            Format::Plain(element) => element,
        }
    }

    /// The type that has this number in a `.tensorbin`.
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        PACKED_TYPES[..FILE_TYPES].get(usize::from(code)).copied()
    }

    /// The type's number in a `.tensorbin`, or an error if no file can hold the type.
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

impl From<PackedType> for DataType {
    fn from(dtype: PackedType) -> Self {
        dtype.data_type()
    }
}

impl TryFrom<DataType> for PackedType {
    type Error = Error;

    fn try_from(dtype: DataType) -> Result<Self> {
        if let Some(&packed) = PACKED_TYPES.iter().find(|packed| packed.data_type() == dtype) {
            return Ok(packed);
        }
        let names: Vec<_> = PACKED_DATA_TYPES.iter().map(|dtype| dtype.name()).collect();
        Err(error!(Value, "expected a tensor type ({}), found \"{dtype}\"", names.join(", ")))
    }
}

impl fmt::Display for PackedType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for PackedType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        DataType::parse_among(text, PACKED_DATA_TYPES)?.try_into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_member_of_the_newest_schema_has_a_type_of_the_same_name() {
        for &member in fb::DataType::ENUM_VALUES {
            let dtype = DataType::from(member);
            assert_eq!(Some(dtype.schema_name()), member.variant_name());
            assert_eq!(fb::DataType::try_from(dtype).unwrap(), member);
        }
    }

    #[test]
    fn every_name_leads_back_to_its_type() {
        for &dtype in DataType::ALL {
            assert_eq!(dtype.name().parse::<DataType>().unwrap(), dtype);
            assert_eq!(DataType::from_schema_name(dtype.schema_name()), dtype);
            assert_eq!(DataType::from_mlir_name(dtype.mlir_name()), Some(dtype));
            assert_eq!(dtype.format().map(DataType::from), Some(dtype));
        }
        for element in Element::ALL {
            assert_eq!(DataType::from(element).name(), element.name());
        }
    }

    #[test]
    fn a_type_of_another_schema_keeps_its_name() {
        let dtype = DataType::from_schema_name("FP8_E4M3");
        assert_eq!(dtype.schema_name(), "FP8_E4M3");
        assert_eq!(dtype.format(), None);
        assert!(fb::DataType::try_from(dtype).is_err());
    }
}
