//! What the builders take their values from.

use ttflat_support::{Error, Result, error};

use crate::read::Table;
use crate::schema::{Scalar, TableDef};

/// A string or table that a [`Builder`](super::Builder) has written.
#[derive(Clone, Copy, Debug)]
pub struct Offset {
    #[doc(hidden)]
    pub position: u32,
    #[doc(hidden)]
    pub table: Option<&'static TableDef>,
    #[doc(hidden)]
    pub token: u64,
}

impl Offset {
    /// Its table, or `None` for a string.
    pub fn table(self) -> Option<&'static TableDef> {
        self.table
    }
}

/// What an [`Input`] holds.
#[derive(Debug)]
pub enum Item<'a> {
    /// Nothing: the field stays absent.
    Null,
    /// True or false.
    Bool(bool),
    /// An integer.
    Int(i128),
    /// A float.
    Float(f64),
    /// Text, or the name of an enum member.
    Text(&'a str),
    /// Raw bytes.
    Bytes(&'a [u8]),
    /// Elements in order; see [`Input::elements`].
    List,
    /// A list to be stored once however often it is used, and the token of its builder.
    SharedList(u64),
    /// Elements in no order, which only bit flags take.
    Set,
    /// Values by name; see [`Input::entries`].
    Map,
    /// Something already written.
    Offset(Offset),
    /// A table of another buffer, and a number that no other buffer in this call has.
    View(Table<'a>, u64),
    /// Nothing that a field can take.
    Other,
}

/// A value of some dynamic kind: a Python object, or a node of a JSON document.
pub trait Input: Clone {
    /// Whether names may differ in letter case and by stray spaces, as in a file typed by hand.
    const FORGIVING: bool = false;

    /// What this is.
    fn item(&self) -> Result<Item<'_>>;

    /// The integer that [`Self::item`] would give, if that is quick to tell.
    fn quick_int(&self) -> Option<i64> {
        None
    }

    /// The text that [`Self::item`] would give, if that is quick to tell.
    fn quick_text(&self) -> Option<&str> {
        None
    }

    /// Visits each element of a list.
    fn elements(&self, visit: impl FnMut(&Self) -> Result<()>) -> Result<()>;

    /// Visits each name and value of a map.
    fn entries(&self, visit: impl FnMut(&str, &Self) -> Result<()>) -> Result<()>;

    /// What this is, to follow "found" in a message.
    fn describe(&self) -> String;

    /// The wire bytes of a list that already holds exactly `scalar`s.
    fn packed(&self, _scalar: Scalar) -> Option<impl AsRef<[u8]>> {
        None::<&[u8]>
    }

    /// The field names of a list that has them, as a named tuple does.
    fn field_names(&self) -> Option<Vec<String>> {
        None
    }

    /// Adds what is known of this value's place to an error.
    fn locate(&self, error: Error) -> Error {
        error
    }
}

#[cold]
pub fn mismatch(expected: impl std::fmt::Display, found: &impl Input) -> Error {
    found.locate(error!(Type, "expected {expected}, found {}", found.describe()))
}

/// Visits each element of a list, putting its index into any error.
#[inline]
pub fn each_element<I: Input>(list: &I, mut visit: impl FnMut(&I) -> Result<()>) -> Result<usize> {
    let mut count = 0;
    list.elements(|element| {
        visit(element).map_err(|error| element.locate(error).in_item(count))?;
        count += 1;
        Ok(())
    })?;
    Ok(count)
}

/// The position of the one name that `given` is, apart from letter case and spaces around it.
pub fn loosely<'a>(names: impl Iterator<Item = &'a str>, given: &str) -> Option<usize> {
    let mut found = names.enumerate().filter(|(_, name)| name.eq_ignore_ascii_case(given.trim()));
    found.next().filter(|_| found.next().is_none()).map(|(index, _)| index)
}
