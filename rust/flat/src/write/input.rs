//! What the builders take their values from.

use std::fmt;

use ttflat_support::{Error, Result, error, quoted};

use super::offset::Offset;
use super::value::Value;
use crate::read::Table;
use crate::schema::{EnumDef, Scalar, Step, StructDef, TableDef};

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

/// Says what it is, to follow "found" in a message.
impl fmt::Display for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("nothing"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Text(text) => write!(f, "the string {}", quoted(text)),
            Self::Bytes(_) => f.write_str("bytes"),
            Self::List => f.write_str("a list"),
            Self::SharedList(_) => f.write_str("the offset of a vector"),
            Self::Set => f.write_str("a set"),
            Self::Map => f.write_str("a dict"),
            Self::Offset(offset) => {
                write!(f, "the offset of a {}", offset.table.map_or("string", |table| table.name))
            }
            Self::View(view, _) => write!(f, "a view of a {}", view.def().name),
            Self::Other => f.write_str("something else"),
        }
    }
}

/// Takes the fields of one table from an [`Input`].
pub trait FieldSink<I> {
    /// Sets a field by its name.
    fn set(&mut self, key: &str, value: &I) -> Result<()>;

    /// Sets a field that the input has looked up itself.
    fn set_step(&mut self, step: &'static Step, value: &I) -> Result<()>;

    /// Sets a scalar or enum that the input has encoded itself.
    fn set_bits(&mut self, step: &Step, bits: u64) -> Result<()>;
}

/// A value of some dynamic kind, such as a Python object. [`Value`] is one, so few need another.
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

    /// The wire bytes of a list that already holds exactly `scalar`s. It may refuse a list that is
    /// too large to copy.
    fn packed(&self, _scalar: Scalar) -> Result<Option<impl AsRef<[u8]>>> {
        Ok(None::<&[u8]>)
    }

    /// The field names of a list that has them, as a named tuple does.
    fn field_names(&self) -> Option<Vec<String>> {
        None
    }

    /// Adds what is known of this value's place to an error.
    fn locate(&self, error: Error) -> Error {
        error
    }

    // What follows is for the inputs of ttflat itself. Each quick method may decline, and then the
    // general ones above give the same bytes.

    /// Whether [`Self::item`] would give a map, if that is quick to tell.
    #[doc(hidden)]
    fn is_plain_map(&self) -> bool {
        false
    }

    /// Whether this is text without quotes, which can name a member but is no string.
    #[doc(hidden)]
    fn is_bare_word(&self) -> bool {
        false
    }

    /// The wire value of the member of `def` that this names, if that is quick to tell.
    #[doc(hidden)]
    #[inline(always)]
    fn quick_member(&self, def: &'static EnumDef) -> Option<u64> {
        def.value(self.quick_text()?)
    }

    /// Hands over each element, and says whether all were integers that `take` accepted.
    #[doc(hidden)]
    fn quick_ints(&self, _take: impl FnMut(i64) -> bool) -> bool {
        false
    }

    /// [`Self::quick_ints`] for the members of a struct, in their order.
    #[doc(hidden)]
    #[inline(always)]
    fn quick_members(&self, _def: &'static StructDef, take: impl FnMut(i64) -> bool) -> bool {
        self.quick_ints(take)
    }

    /// Hands each entry of a map to `table`, which is a `def`.
    #[doc(hidden)]
    #[inline(always)]
    fn fields(&self, _def: &'static TableDef, table: &mut impl FieldSink<Self>) -> Result<()> {
        self.entries(|key, value| table.set(key, value))
    }

    /// The type for which [`Self::packed`] gives bytes, and whether those have one dimension.
    #[doc(hidden)]
    fn packed_as(&self) -> Option<(Scalar, bool)> {
        None
    }

    /// What tells this list or map from every other that is alive.
    #[doc(hidden)]
    fn address(&self) -> Option<usize> {
        None
    }

    /// The values of an [`Item::SharedList`] that were copied when it was made.
    #[doc(hidden)]
    fn owned(&self) -> Option<&Value> {
        None
    }
}

/// The error for a value of the wrong kind.
#[cold]
pub fn mismatch(expected: impl fmt::Display, found: &impl Input) -> Error {
    found.locate(error!(Type, "expected {expected}, found {}", found.describe()))
}

/// Visits each element of a list, putting its index into any error.
#[inline]
pub(super) fn each_element<I: Input>(
    list: &I,
    mut visit: impl FnMut(&I) -> Result<()>,
) -> Result<usize> {
    let mut count = 0;
    list.elements(|element| {
        visit(element).map_err(|error| element.locate(error).in_item(count))?;
        count += 1;
        Ok(())
    })?;
    Ok(count)
}

/// The position of the one name that `given` is, apart from letter case and spaces around it.
pub(super) fn find_loosely<'a>(names: impl Iterator<Item = &'a str>, given: &str) -> Option<usize> {
    let mut found = names.enumerate().filter(|(_, name)| name.eq_ignore_ascii_case(given.trim()));
    found.next().filter(|_| found.next().is_none()).map(|(index, _)| index)
}
