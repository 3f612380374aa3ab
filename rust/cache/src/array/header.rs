//! What the bytes of a plain array mean.

use serde::{Deserialize, Serialize};
use ttflat_kernels::Element;
use ttflat_support::{Result, error, quoted};

/// The type, shape and storage order of a plain array.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrayHeader {
    /// NumPy's name for its type; or the file's own, if ttflat cannot convert that type.
    pub dtype: String,
    /// Its shape.
    pub shape: Vec<usize>,
    /// Whether its first index runs fastest.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fortran_order: bool,
    /// Whether its elements are big-endian.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub big_endian: bool,
}

impl ArrayHeader {
    /// A little-endian array whose last index runs fastest.
    pub fn new(element: Element, shape: &[usize]) -> Self {
        Self { dtype: element.name().into(), shape: shape.to_vec(), ..Self::default() }
    }

    /// Its type, if ttflat can convert it.
    pub fn element(&self) -> Result<Element> {
        (Element::ALL.into_iter().find(|element| element.name() == self.dtype))
            .ok_or_else(|| error!(Format, "ttflat cannot convert the type {}", quoted(&self.dtype)))
    }

    /// Its size in bytes, or 0 if its type is unknown.
    pub fn size(&self) -> u64 {
        let size = self.element().map_or(0, Element::size);
        ttflat_tensor::count(&self.shape).saturating_mul(size) as u64
    }
}
