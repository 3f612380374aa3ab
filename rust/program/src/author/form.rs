//! All that a descriptor says about a tensor.

use std::fmt;

use bytes::Bytes;
use ttflat_generated::common::{DataType, Dim2d, TensorLayout};
use ttflat_kernels::{Array, Element, Format};
use ttflat_support::{Result, error};
use ttflat_tensor as tensor;
use ttflat_tensor::{MAX_RANK, MemoryConfig, Packing};

use super::member;
use crate::inspect::element_of;

/// Where a tensor lives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Memory {
    /// In the host's memory.
    Host,
    /// On the device.
    Device(MemoryConfig),
}

/// The shape, type, layout and memory of a tensor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Form {
    pub shape: Vec<i64>,
    pub dtype: DataType,
    /// In 32x32 tiles, or else row-major.
    pub tiled: bool,
    pub memory: Memory,
}

/// A type by ttnn's name for it, or by the schema's.
pub fn data_type(name: &str) -> Result<DataType> {
    let parsed = name.parse::<tensor::DataType>();
    let found = member!(DataType, parsed.as_ref().map_or(name, |dtype| dtype.schema_name()));
    found.ok_or_else(|| {
        parsed.err().unwrap_or_else(|| error!(Value, "programs have no type {name}"))
    })
}

pub(super) fn schema_name(dtype: DataType) -> &'static str {
    dtype.variant_name().unwrap_or("?")
}

impl Form {
    /// ttnn's name for its type, or else NumPy's.
    pub fn dtype_name(&self) -> &'static str {
        let name = schema_name(self.dtype);
        let plain = element_of(name).map(Element::name);
        plain.or(name.parse().ok().map(tensor::DataType::name)).unwrap_or(name)
    }

    /// `tile` or `row_major`.
    pub fn layout_name(&self) -> &'static str {
        if self.tiled { "tile" } else { "row_major" }
    }

    /// `host`, or its kind of device memory.
    pub fn memory_name(&self) -> &'static str {
        self.config().map_or("host", |config| config.buffer_type.name())
    }

    pub(super) fn config(&self) -> Option<&MemoryConfig> {
        if let Memory::Device(config) = &self.memory { Some(config) } else { None }
    }

    /// Its plain element. A block float has none.
    pub(super) fn element(&self) -> Option<Element> {
        element_of(schema_name(self.dtype))
    }

    pub(super) fn format(&self) -> Result<Format> {
        let block = || Ok(schema_name(self.dtype).parse::<tensor::DataType>()?.format());
        self.element().map_or_else(block, |element| Ok(Format::Plain(element)))
    }

    pub(super) fn is_float(&self) -> bool {
        self.element().is_none_or(Element::is_float)
    }

    pub(super) fn layout(&self) -> TensorLayout {
        if self.tiled { TensorLayout::Tile } else { TensorLayout::RowMajor }
    }

    pub(super) fn tile_shape(&self) -> Dim2d {
        if self.tiled { Dim2d::new(32, 32) } else { Dim2d::new(1, 1) }
    }

    /// The same with another shape. Shards fit only one shape, so the result is then interleaved.
    pub(super) fn reshaped(&self, shape: Vec<i64>) -> Self {
        let is_unfit = shape != self.shape && self.config().is_some_and(MemoryConfig::is_sharded);
        let memory =
            if is_unfit { Memory::Device(MemoryConfig::default()) } else { self.memory.clone() };
        Self { shape, memory, ..self.clone() }
    }

    /// Its shape as descriptors hold it, if it can exist.
    pub(super) fn checked_shape(&self) -> Result<Vec<i32>> {
        if self.element().is_none() && !self.tiled {
            return Err(error!(Value, "{} needs the tile layout", self.dtype_name()));
        }
        let length = |&length: &i64| i32::try_from(length).ok().filter(|&length| length >= 0);
        let lengths: Option<Vec<_>> = self.shape.iter().map(length).collect();
        lengths.filter(|lengths| lengths.len() <= MAX_RANK).ok_or_else(|| {
            error!(
                Value,
                "expected a shape of at most {MAX_RANK} lengths from 0 to 2^31 - 1, found {:?}",
                self.shape
            )
        })
    }

    /// Its memory config, with shards checked against its shape as ttnn does.
    pub(super) fn checked_config(&self) -> Result<Option<&MemoryConfig>> {
        let Some(config) = self.config() else { return Ok(None) };
        if *config == (MemoryConfig { buffer_type: config.buffer_type, ..MemoryConfig::default() })
        {
            return Ok(Some(config));
        }
        let packing =
            Packing { memory_config: config.clone(), ..Packing::new(self.dtype_name().parse()?) };
        let packing = Packing { tile: packing.tile.filter(|_| self.tiled), ..packing };
        let shape: Vec<_> = self.shape.iter().map(|&length| length as usize).collect();
        packing.plan(&shape)?;
        Ok(Some(config))
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{:?} {} {}",
            self.dtype_name(),
            self.shape,
            self.layout_name(),
            self.memory_name()
        )
    }
}

pub(super) fn shape_of(array: &Array) -> Vec<i64> {
    array.shape().iter().map(|&length| length as i64).collect()
}

/// The type in which a constant of the type `dtype` is stored, and its row-major bytes.
///
/// Without `dtype`, a type that no device has becomes the nearest that one has.
pub(super) fn constant_bytes(array: &Array, dtype: Option<DataType>) -> Result<(DataType, Bytes)> {
    let wanted = dtype.and_then(|dtype| element_of(schema_name(dtype)));
    let element = wanted.unwrap_or(match array.element() {
        Element::Bool => Element::Bf16,
        Element::F16 | Element::F64 => Element::F32,
        Element::I16 | Element::I64 => Element::I32,
        Element::U64 => Element::U32,
        element => element,
    });
    let stored = data_type(element.name())?;
    if element == array.element() {
        return Ok((stored, array.to_contiguous()?.into_owned().into()));
    }
    let packing = Packing { tile: None, ..Packing::new(element.name().parse()?) };
    Ok((stored, tensor::pack(array, &packing)?.data().clone()))
}
