//! The subset of [`DataType`] that tensors can be packed to.

use std::fmt;
use std::str::FromStr;

use ttflat_kernels::{Element, Format};
use ttflat_support::{Error, Result, error};

use crate::model::DataType;

/// Declares [`PackedType`], whose variants are named as in [`DataType`].
macro_rules! packed_types {
    ($($variant:ident),*) => {
        /// A [`DataType`] that a tensor can be packed to.
        ///
        /// The first nine are numbered as in a `.tensorbin`. No file can hold the rest.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum PackedType {
            $(#[doc = concat!("[`DataType::", stringify!($variant), "`].")] $variant,)*
        }

        const ALL: &[PackedType] = &[$(PackedType::$variant),*];
        const DATA_TYPES: &[DataType] = &[$(DataType::$variant),*];
    };
}

packed_types!(
    BFloat16, Float32, UInt32, BFloat8B, BFloat4B, UInt8, UInt16, Int32, Int8, BFloat2B, BFloat8A,
    BFloat4A, BFloat2A
);

/// How many of the types a `.tensorbin` can hold.
const FILE_TYPES: usize = 9;

impl PackedType {
    /// The same type among all types.
    pub fn data_type(self) -> DataType {
        DATA_TYPES[self as usize]
    }

    /// ttnn's name for it, such as `bfloat8_b`.
    pub fn name(self) -> &'static str {
        self.data_type().name()
    }

    /// Its name in tt-mlir's `DataType` enum, such as `BFP_BFloat8`.
    pub fn schema_name(self) -> &'static str {
        self.data_type().schema_name()
    }

    /// How its elements are stored.
    pub fn format(self) -> Format {
        self.data_type().format().expect("only `Other` and `Unknown` have no format")
    }

    /// The plain type that it unpacks to unless another is asked for.
    pub fn unpacked(self) -> Element {
        match self.format() {
            Format::Block(_) | Format::Plain(Element::Bf16) => Element::F32,
            Format::Plain(element) => element,
        }
    }

    /// The type that has this number in a `.tensorbin`.
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        ALL[..FILE_TYPES].get(usize::from(code)).copied()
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

impl From<PackedType> for DataType {
    fn from(dtype: PackedType) -> Self {
        dtype.data_type()
    }
}

impl TryFrom<DataType> for PackedType {
    type Error = Error;

    fn try_from(dtype: DataType) -> Result<Self> {
        if let Some(&packed) = ALL.iter().find(|packed| packed.data_type() == dtype) {
            return Ok(packed);
        }
        let names: Vec<_> = DATA_TYPES.iter().map(|dtype| dtype.name()).collect();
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
        DataType::parse_among(text, DATA_TYPES)?.try_into()
    }
}
