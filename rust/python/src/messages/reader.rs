//! Turns the bytes of one message into a view.

use bytes::Bytes;
use pyo3::prelude::*;
use ttflat::read::read_message;
use ttflat::schema::TableDef;
use ttflat::{Kind, OpenOptions};
use ttflat_flat::read::ShapeCache;

use crate::errors::Result;
use crate::views::binary::Binary;
use crate::views::source::Message;
use crate::views::view::ViewClass;

/// A view of a message that is not a whole file. It is verified if there are `shapes`.
#[inline(always)]
pub fn read_bare<'py>(
    py: Python<'py>,
    message: Message,
    def: &'static TableDef,
    shapes: Option<&mut ShapeCache>,
) -> Result<Bound<'py, PyAny>> {
    if let Some(shapes) = shapes {
        shapes.verify(message.bytes())?;
    }
    let position = read_message(message.bytes(), def, false)?.position();
    ViewClass::of(py, def)?.view(py, message, position)
}

/// A view of the root of a file of this kind.
pub fn read_root(
    py: Python<'_>,
    bytes: Bytes,
    kind: Kind,
    options: OpenOptions,
) -> Result<Bound<'_, PyAny>> {
    ttflat::Binary::check_kind(&bytes, kind)?;
    Binary::open_bytes(py, bytes, options)?.root(py)
}
