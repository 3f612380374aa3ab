//! A vector inside a buffer.

use std::fmt;

use ttflat_support::{Result, error};

use super::{Value, wire};
use crate::schema::{Scalar, Type};

/// A [`Vector`] without its buffer, for holders that cannot keep a borrow.
#[derive(Clone, Copy, Debug)]
pub struct VectorPlace {
    start: u32,
    len: u32,
    /// Where the tags of a vector of unions start.
    tags: u32,
    element: &'static Type,
}

impl VectorPlace {
    /// The vector again. With any other buffer than its own, its reads give nonsense or errors.
    #[inline]
    pub fn within(self, buf: &[u8]) -> Vector<'_> {
        Vector { buf, place: self }
    }
}

/// A view of one vector. Elements are read on demand.
#[derive(Clone, Copy)]
pub struct Vector<'a> {
    buf: &'a [u8],
    place: VectorPlace,
}

impl<'a> Vector<'a> {
    /// The vector that the offset at `pos` leads to. `tags` is the offset to a union's tags.
    #[inline]
    pub(super) fn at(
        buf: &'a [u8],
        pos: usize,
        element: &'static Type,
        tags: Option<usize>,
    ) -> Result<Self> {
        let (start, len) = wire::vector_at(buf, wire::follow(buf, pos)?, element.size())?;
        let (tags, tag_count) = match tags {
            Some(tags) => wire::vector_at(buf, wire::follow(buf, tags)?, 1)?,
            None => (0, 0),
        };
        if matches!(element, Type::Union(_)) && tag_count != len {
            let error =
                error!(Format, "expected a tag for each of {len} values, found {tag_count}");
            return Err(error.at(start - 4));
        }
        let place =
            VectorPlace { start: start as u32, len: len as u32, tags: tags as u32, element };
        Ok(Self { buf, place })
    }

    /// What finds this vector again in the same buffer.
    #[inline]
    pub fn place(&self) -> VectorPlace {
        self.place
    }

    /// Where its first element lies in the buffer.
    #[inline]
    pub fn start(&self) -> usize {
        self.place.start as usize
    }

    /// How many elements it has.
    #[inline]
    pub fn len(&self) -> usize {
        self.place.len as usize
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The type of its elements.
    #[inline]
    pub fn element(&self) -> Type {
        *self.place.element
    }

    /// Whether it is a payload: a plain `[u8]`.
    #[inline]
    pub fn is_bytes(&self) -> bool {
        matches!(self.element(), Type::Scalar(Scalar::U8))
    }

    /// Its elements as they are stored.
    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.buf.get(self.start()..self.start() + self.len() * self.element().size()).unwrap_or(&[])
    }

    #[doc(hidden)]
    pub fn tag_position(&self, index: usize) -> usize {
        self.place.tags as usize + index
    }

    /// An element; absent past the end. An error's path starts at its index.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Result<Value<'a>> {
        if index >= self.len() {
            return Ok(Value::Absent);
        }
        let pos = self.start() + index * self.element().size();
        Value::read(self.buf, pos, self.element(), Some(self.tag_position(index)))
            .map_err(|error| error.in_item(index))
    }

    /// Its elements in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Result<Value<'a>>> {
        (0..self.len()).map(move |index| self.get(index))
    }
}

impl fmt::Debug for Vector<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}; {}] at byte {}", self.element(), self.len(), self.start())
    }
}
