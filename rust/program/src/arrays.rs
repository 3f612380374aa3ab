//! Arrays as the payloads of constants and goldens.

use std::borrow::Cow;

use ttflat_kernels::{Array, Element};
use ttflat_support::limits::MAX_SIZE;
use ttflat_support::{Result, allocate, error};
use ttflat_tensor::model::DataType;
use ttflat_tensor::{Packing, pack};

/// The element type in which a file stores the bytes of a constant. `element` is the type of the
/// given array, and `dtype` is the tensor type that the caller asked for.
///
/// Without `dtype`, a type that devices lack becomes the nearest type that they have.
pub(crate) fn stored_element(element: Element, dtype: Option<DataType>) -> Element {
    match (dtype.map(DataType::element), element) {
        (Some(Some(wanted)), _) => wanted,
        (_, Element::Bool | Element::Bf16) => Element::Bf16,
        // A block-float constant is stored as float32, and the runtime converts it.
        (Some(None), _) | (None, Element::F16 | Element::F64) => Element::F32,
        (None, Element::I16 | Element::I64) => Element::I32,
        (None, Element::U64) => Element::U32,
        (None, element) => element,
    }
}

/// The row-major bytes of `array`, converted to `element`. `field` names the payload in the error
/// if the bytes are too many for a file.
pub(crate) fn payload_bytes<'a>(
    array: &'a Array,
    element: Element,
    field: &str,
) -> Result<Cow<'a, [u8]>> {
    let size = array.shape().iter().fold(element.size(), |size, &n| size.saturating_mul(n));
    if size > MAX_SIZE {
        return Err(error!(
            Limit,
            "this would pass the 2 GiB that a FlatBuffer can hold; \
             the largest payload is {field}, with {size} bytes"
        ));
    }
    if element == array.element() {
        return array.to_contiguous();
    }
    let packing = Packing { tile: None, ..Packing::new(DataType::from(element).try_into()?) };
    Ok(Cow::Owned(allocate::copy(pack(array, &packing)?.data())?))
}
