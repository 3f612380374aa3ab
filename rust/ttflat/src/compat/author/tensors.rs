//! Descriptors with flatc's `DataType`, and the handles that show them.

use std::fmt;

use ttflat_flat::write::Offset;
use ttflat_generated::common::DataType;
use ttflat_program::author;
use ttflat_support::Result;
use ttflat_tensor::model::{self, Layout, MemoryConfig, TensorDesc};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Memory {
    Host,
    Device(MemoryConfig),
}

impl From<Memory> for model::Memory {
    fn from(memory: Memory) -> Self {
        match memory {
            Memory::Host => Self::Host,
            Memory::Device(config) => Self::Device(config),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    pub shape: Vec<i64>,
    pub dtype: DataType,
    pub tiled: bool,
    pub memory: Memory,
}

pub fn data_type(name: &str) -> Result<DataType> {
    name.parse::<model::DataType>()?.try_into()
}

pub(super) fn layout(tiled: bool) -> Layout {
    if tiled { Layout::TILE } else { Layout::RowMajor }
}

impl Form {
    pub(super) fn desc(&self) -> TensorDesc {
        let memory = self.memory.clone().into();
        TensorDesc::new(&self.shape, self.dtype.into(), layout(self.tiled), memory)
    }

    pub fn dtype_name(&self) -> &'static str {
        model::DataType::from(self.dtype).name()
    }

    pub fn layout_name(&self) -> &'static str {
        layout(self.tiled).name()
    }

    pub fn memory_name(&self) -> &'static str {
        self.desc().memory.name()
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.desc().fmt(f)
    }
}

#[derive(Clone, Debug)]
pub struct Handle {
    pub(super) inner: author::Handle,
    form: Form,
}

impl Handle {
    pub(super) fn new(inner: author::Handle) -> Result<Self> {
        let desc = inner.desc();
        let form = Form {
            shape: desc.shape.to_vec(),
            dtype: desc.dtype.try_into()?,
            tiled: desc.layout.is_tiled(),
            memory: desc.memory.config().cloned().map_or(Memory::Host, Memory::Device),
        };
        Ok(Self { inner, form })
    }

    pub fn id(&self) -> u32 {
        self.inner.id()
    }

    pub fn form(&self) -> &Form {
        &self.form
    }

    pub fn is(&self, other: &Self) -> bool {
        self.inner == other.inner
    }

    pub fn offset(&self) -> Offset {
        self.inner.offset()
    }
}
