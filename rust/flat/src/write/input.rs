//! Defines [`Input`], the trait through which builders read values, and implements it for
//! [`Value`], `serde_json` values and views.

use std::fmt;

use bytes::Bytes;
use serde_json::Value as Json;
use ttflat_support::{Error, Result, error, quoted};

use super::numbers::ColumnFloats;
use super::value::{Copied, Offset, Value};
use crate::read::{Table, word};
use crate::schema::{EnumDef, Scalar, Step, StructDef, TableDef, Type};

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
    /// A list that is stored only once, even if several fields use it. The number is the id of the
    /// builder that made the list.
    SharedList(u64),
    /// Elements in no order. Only a field of bit flags accepts a set.
    Set,
    /// Values by name; see [`Input::entries`].
    Map,
    /// A string or table that has already been written.
    Offset(Offset),
    /// A table in another buffer. The number identifies that buffer, because one call may copy
    /// tables from several buffers.
    View(Table<'a>, u64),
    /// A value that no field accepts.
    Other,
}

/// Describes the item for an error message of the form "expected X, found ITEM".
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

/// Receives the fields of one table from an [`Input`].
pub trait FieldSink<I> {
    /// Sets a field by its name.
    fn set(&mut self, key: &str, value: &I) -> Result<()>;

    /// Sets the field that `step` describes. This skips the lookup by name, for an input that has
    /// already found the field.
    fn set_step(&mut self, step: &'static Step, value: &I) -> Result<()>;

    /// Sets a scalar or enum field to `bits`, for an input that has already encoded the value.
    fn set_bits(&mut self, step: &Step, bits: u64) -> Result<()>;
}

/// A dynamically typed value that can be written, such as a Python object. Most Rust callers can
/// use [`Value`] instead of implementing this trait.
pub trait Input: Clone {
    /// Whether names may differ from the schema's in letter case and surrounding spaces, and
    /// numbers may be in quotes, as in hand-written JSON.
    const LENIENT: bool = false;

    /// The kind of this value, with its contents if it is a scalar, text or bytes.
    fn item(&self) -> Result<Item<'_>>;

    /// Returns the value if it is an integer, faster than [`Self::item`] does. An implementation
    /// may always return `None`.
    fn fast_int(&self) -> Option<i64> {
        None
    }

    /// Returns the value if it is text, faster than [`Self::item`] does. An implementation may
    /// always return `None`.
    fn fast_text(&self) -> Option<&str> {
        None
    }

    /// Whether visiting this list's elements runs code of the caller's, which may refill one
    /// array for each element.
    fn is_lazy(&self) -> bool {
        false
    }

    /// Visits each element of a list.
    fn elements(&self, visit: impl FnMut(&Self) -> Result<()>) -> Result<()>;

    /// Visits each name and value of a map.
    fn entries(&self, visit: impl FnMut(&str, &Self) -> Result<()>) -> Result<()>;

    /// Describes this value for an error message of the form "expected X, found VALUE".
    fn describe(&self) -> String;

    /// If this list already stores its elements as numbers of the type `scalar`, returns their wire
    /// bytes, which the writer may hold until the message is finished. Raw bytes count as a list of
    /// `u8`. May fail if the list is too large to copy.
    fn packed(&self, _scalar: Scalar) -> Result<Option<impl AsRef<[u8]> + Into<Bytes>>> {
        Ok(None::<Bytes>)
    }

    /// The names of this list's elements, if it has names as a Python named tuple does.
    fn field_names(&self) -> Option<Vec<String>> {
        None
    }

    /// Adds this value's location, such as its position in a JSON text, to an error.
    fn locate(&self, error: Error) -> Error {
        error
    }

    // The methods below are optional, and exist for ttflat's own inputs. Each fast path may
    // decline, and the general methods above then give the same bytes.

    /// A fast test for [`Item::Map`]. True means that the value is a map, but false proves nothing.
    fn is_plain_map(&self) -> bool {
        false
    }

    /// If this [`Item::Other`] is a decimal number, returns its text, such as `-12.50` or `125E-1`.
    fn decimal(&self) -> Option<String> {
        None
    }

    /// If this [`Item::Other`] is the wire value of a scalar or an enum, returns that value.
    #[inline(always)]
    fn wire_value(&self) -> Option<u64> {
        None
    }

    /// The bits of precision of this float, or of the floats in this array.
    fn float_digits(&self) -> u32 {
        f64::MANTISSA_DIGITS
    }

    /// If this is a float from a column, returns it with the rules of that column.
    #[inline(always)]
    fn column_float(&self) -> Option<(f64, ColumnFloats)> {
        None
    }

    /// Whether this is a NaN from a column that marks a missing value of the type `ty`.
    #[inline(always)]
    fn is_missing(&self, ty: Type, is_optional: bool) -> bool {
        let column = self.column_float().filter(|(value, _)| value.is_nan());
        column.is_some_and(|(_, column)| column.nan.is_missing(ty, is_optional))
    }

    /// Whether this is unquoted text, which can name an enum member but is not accepted as a
    /// string.
    fn is_bare_word(&self) -> bool {
        false
    }

    /// A fast path for an enum: if this value is the name of a member of `def`, returns that
    /// member's wire value.
    #[inline(always)]
    fn fast_member(&self, def: &'static EnumDef) -> Option<u64> {
        def.value(self.fast_text()?)
    }

    /// A fast path for a list of integers: passes each element to `take`. Returns true only if all
    /// elements were integers and `take` accepted them all.
    fn fast_ints(&self, _take: impl FnMut(i64) -> bool) -> bool {
        false
    }

    /// Like [`Self::fast_ints`], for a list of floats.
    fn fast_floats(&self, _take: impl FnMut(f64) -> bool) -> bool {
        false
    }

    /// Like [`Self::fast_ints`], for the members of a struct in their declared order.
    #[inline(always)]
    fn fast_members(&self, _def: &'static StructDef, take: impl FnMut(i64) -> bool) -> bool {
        self.fast_ints(take)
    }

    /// Sets a field of `table` from each name and value of this map. `def` is the table's type.
    #[inline(always)]
    fn fields(&self, _def: &'static TableDef, table: &mut impl FieldSink<Self>) -> Result<()> {
        self.entries(|key, value| table.set(key, value))
    }

    /// If this list is an array of numbers, returns the scalar type to pass to [`Self::packed`],
    /// and whether the array has only one dimension.
    fn packed_as(&self) -> Option<(Scalar, bool)> {
        None
    }

    /// An address that identifies this list or map for as long as it exists. A snapshot uses the
    /// address to copy a shared container only once.
    fn address(&self) -> Option<usize> {
        None
    }

    /// For an [`Item::SharedList`], returns the copy of the elements that was taken when the shared
    /// list was created.
    fn owned(&self) -> Option<&Value> {
        None
    }
}

/// The error for a value of the wrong kind.
#[cold]
pub fn mismatch(expected: impl fmt::Display, found: &impl Input) -> Error {
    found.locate(error!(Type, "expected {expected}, found {}", found.describe()))
}

/// Visits each element of a list, and returns the number of elements. An error gets the index of
/// the element that caused it.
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

/// Finds the index of `given` in `names`, ignoring letter case and surrounding spaces. Returns
/// `None` unless exactly one name matches.
pub(super) fn find_loosely<'a>(names: impl Iterator<Item = &'a str>, given: &str) -> Option<usize> {
    let mut found = names.enumerate().filter(|(_, name)| name.eq_ignore_ascii_case(given.trim()));
    found.next().filter(|_| found.next().is_none()).map(|(index, _)| index)
}

/// Wraps a table as an item. The table's buffer stays in place while the table is written, so the
/// buffer's address can serve as its id.
fn view(table: Table<'_>) -> Item<'_> {
    // Other inputs number their buffers from 0. Setting the top bit avoids a clash with those ids.
    Item::View(table, table.buffer().as_ptr().addr() as u64 | 1 << 63)
}

impl Input for Table<'_> {
    #[inline]
    fn item(&self) -> Result<Item<'_>> {
        Ok(view(*self))
    }

    fn elements(&self, _: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        Ok(())
    }

    fn entries(&self, _: impl FnMut(&str, &Self) -> Result<()>) -> Result<()> {
        Ok(())
    }

    fn describe(&self) -> String {
        view(*self).to_string()
    }
}

impl Input for Value {
    fn item(&self) -> Result<Item<'_>> {
        Ok(match self {
            Self::Null => Item::Null,
            Self::Bool(value) => Item::Bool(*value),
            Self::Int(value) => Item::Int(*value),
            Self::Float(value) | Self::ColumnFloat(value, _) => Item::Float(*value),
            Self::Text(text) => Item::Text(text),
            Self::Bytes(bytes) => Item::Bytes(bytes),
            Self::List(_) => Item::List,
            Self::Map(_) => Item::Map,
            Self::Offset(offset) => Item::Offset(*offset),
            Self::Copied(copied) => match &**copied {
                Copied::Numbers { .. } | Copied::NamedList { .. } => Item::List,
                Copied::Set(_) => Item::Set,
                Copied::SharedList { builder_id, .. } => Item::SharedList(*builder_id),
                Copied::Table { def, buffer, position } => view(Table::at(buffer, *position, def)?),
                Copied::Decimal(_) | Copied::Bits(_) | Copied::Other(_) => Item::Other,
            },
        })
    }

    fn elements(&self, mut visit: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        let list = self.unwrapped();
        match (list, list.copied()) {
            (Self::List(elements), _) => elements.iter().try_for_each(visit),
            (Self::Bytes(bytes), _) => bytes.iter().try_for_each(|&byte| visit(&byte.into())),
            (_, Some(Copied::Numbers { scalar, bytes, is_flat: true, column })) => {
                for number in bytes.chunks_exact(scalar.size()) {
                    visit(&Self::of_scalar(*scalar, word(number), *column))?;
                }
                Ok(())
            }
            (_, Some(Copied::Numbers { .. })) => visit(&Copied::Other("a list".to_owned()).into()),
            _ => Ok(()),
        }
    }

    fn entries(&self, mut visit: impl FnMut(&str, &Self) -> Result<()>) -> Result<()> {
        let Self::Map(entries) = self else { return Ok(()) };
        entries.iter().try_for_each(|(name, value)| visit(name, value))
    }

    fn describe(&self) -> String {
        match (self.item(), self.copied()) {
            (_, Some(Copied::Other(description) | Copied::NamedList { description, .. })) => {
                description.clone()
            }
            (_, Some(Copied::Decimal(text))) => format!("the decimal {text:.80}"),
            (Ok(Item::Text(text)), _) => format!("the string {}", quoted(text)),
            (Ok(item), _) => item.to_string(),
            (Err(error), _) => error.to_string(),
        }
    }

    fn packed(&self, wanted: Scalar) -> Result<Option<impl AsRef<[u8]> + Into<Bytes>>> {
        let list = self.unwrapped();
        Ok(match (list, list.copied()) {
            (Self::Bytes(bytes), _) if wanted == Scalar::U8 => Some(bytes.clone()),
            (_, Some(Copied::Numbers { scalar, bytes, .. })) if *scalar == wanted => {
                Some(bytes.clone())
            }
            _ => None,
        })
    }

    fn field_names(&self) -> Option<Vec<String>> {
        match self.copied()? {
            Copied::NamedList { names, .. } => Some(names.clone()),
            _ => None,
        }
    }

    fn is_plain_map(&self) -> bool {
        matches!(self, Self::Map(_))
    }

    fn decimal(&self) -> Option<String> {
        if let Copied::Decimal(text) = self.copied()? { Some(text.clone()) } else { None }
    }

    fn wire_value(&self) -> Option<u64> {
        if let Copied::Bits(bits) = self.copied()? { Some(*bits) } else { None }
    }

    fn column_float(&self) -> Option<(f64, ColumnFloats)> {
        if let Self::ColumnFloat(value, column) = *self { Some((value, column)) } else { None }
    }

    fn fast_int(&self) -> Option<i64> {
        if let Self::Int(value) = *self { value.try_into().ok() } else { None }
    }

    fn fast_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    fn fast_ints(&self, mut take: impl FnMut(i64) -> bool) -> bool {
        let Self::List(elements) = self else { return false };
        elements.iter().all(|element| element.fast_int().is_some_and(&mut take))
    }

    fn packed_as(&self) -> Option<(Scalar, bool)> {
        match self.unwrapped().copied()? {
            Copied::Numbers { scalar, is_flat, .. } => Some((*scalar, *is_flat)),
            _ => None,
        }
    }
}

impl Input for &Json {
    fn item(&self) -> Result<Item<'_>> {
        Ok(match self {
            Json::Null => Item::Null,
            Json::Bool(flag) => Item::Bool(*flag),
            Json::Number(number) => number
                .as_i128()
                .map(Item::Int)
                .or(number.as_f64().map(Item::Float))
                .unwrap_or(Item::Other),
            Json::String(text) => Item::Text(text),
            Json::Array(_) => Item::List,
            Json::Object(_) => Item::Map,
        })
    }

    fn elements(&self, mut visit: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        self.as_array().into_iter().flatten().try_for_each(|element| visit(&element))
    }

    fn entries(&self, mut visit: impl FnMut(&str, &Self) -> Result<()>) -> Result<()> {
        self.as_object().into_iter().flatten().try_for_each(|(key, value)| visit(key, &value))
    }

    fn describe(&self) -> String {
        self.to_string().chars().take(48).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::test_schema;
    use crate::write::dumps_message;

    /// An input that panics if anything but a map is read without a fast path. This proves that the
    /// fast paths run.
    #[derive(Clone)]
    struct FastOnly(Value);

    impl Input for FastOnly {
        fn item(&self) -> Result<Item<'_>> {
            assert!(self.is_plain_map(), "{:?} took the general path", self.0);
            Ok(Item::Map)
        }

        fn elements(&self, _: impl FnMut(&Self) -> Result<()>) -> Result<()> {
            panic!("{:?} took the general path", self.0)
        }

        fn entries(&self, mut visit: impl FnMut(&str, &Self) -> Result<()>) -> Result<()> {
            self.0.entries(|key, value| visit(key, &Self(value.clone())))
        }

        fn describe(&self) -> String {
            self.0.describe()
        }

        fn is_plain_map(&self) -> bool {
            self.0.is_plain_map()
        }

        fn fast_int(&self) -> Option<i64> {
            self.0.fast_int()
        }

        fn fast_text(&self) -> Option<&str> {
            self.0.fast_text()
        }

        fn fast_ints(&self, take: impl FnMut(i64) -> bool) -> bool {
            self.0.fast_ints(take)
        }
    }

    #[test]
    fn the_fast_paths_run_and_give_the_bytes_of_the_general_path() {
        let ty = test_schema::messages("Step");
        let memory = json!({"tile": [32, 16], "precision": "Half"});
        let desc = json!({"shape": [2, 3], "format": {"memory": memory}});
        let body = json!({"dimension": -1, "out": {"id": 1, "desc": desc}});
        let tree = json!({"type_type": "Reduce", "type": body, "location": "here"});
        // `serde_json` values have no fast paths.
        let general = dumps_message(ty, &&tree).unwrap();
        let part = |key| (key, crate::write::snapshot(&&tree[key], ty.schema).unwrap());
        let keys = tree.as_object().unwrap().keys().map(String::as_str);
        // The fast path for a union needs the tag before the value.
        let keys = keys.flat_map(|key| match key {
            "type" => vec!["type_type", "type"],
            "type_type" => vec![],
            other => vec![other],
        });
        let fast = dumps_message(ty, &FastOnly(Value::map(keys.map(part)))).unwrap();
        assert_eq!(fast, general);
    }
}
