//! The trees that Rust callers write from: our own [`Value`], `serde_json`'s for `json!`, and views.

use serde_json::Value as Json;
use ttflat_support::{Result, quoted};

use super::input::{Input, Item};
use super::value::{Copied, Value};
use crate::read::{Table, read_message, word};
use crate::schema::Scalar;

/// A view of a buffer that outlives the call, so that its address tells it from others.
fn view(table: Table<'_>) -> Item<'_> {
    // The top bit keeps this number apart from those that other inputs count up.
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
            Self::Float(value) => Item::Float(*value),
            Self::Text(text) => Item::Text(text),
            Self::Bytes(bytes) => Item::Bytes(bytes),
            Self::List(_) => Item::List,
            Self::Map(_) => Item::Map,
            Self::Offset(offset) => Item::Offset(*offset),
            Self::Copied(copied) => match &**copied {
                Copied::Numbers { .. } | Copied::NamedList { .. } => Item::List,
                Copied::Set(_) => Item::Set,
                Copied::SharedList { token, .. } => Item::SharedList(*token),
                Copied::Message { def, bytes } => view(read_message(bytes, def, false)?),
                Copied::Other(_) => Item::Other,
            },
        })
    }

    fn elements(&self, mut visit: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        let list = self.unwrapped();
        match (list, list.copied()) {
            (Self::List(elements), _) => elements.iter().try_for_each(visit),
            (Self::Bytes(bytes), _) => bytes.iter().try_for_each(|&byte| visit(&byte.into())),
            (_, Some(Copied::Numbers { scalar, bytes, is_flat: true })) => {
                for number in bytes.chunks_exact(scalar.size()) {
                    visit(&Self::of_scalar(*scalar, word(number)))?;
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
            (Ok(Item::Text(text)), _) => format!("the string {}", quoted(text)),
            (Ok(item), _) => item.to_string(),
            (Err(error), _) => error.to_string(),
        }
    }

    fn packed(&self, wanted: Scalar) -> Result<Option<impl AsRef<[u8]>>> {
        let list = self.unwrapped();
        Ok(match (list, list.copied()) {
            (Self::Bytes(bytes), _) if wanted == Scalar::U8 => Some(&bytes[..]),
            (_, Some(Copied::Numbers { scalar, bytes, .. })) if *scalar == wanted => {
                Some(&bytes[..])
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

    fn quick_int(&self) -> Option<i64> {
        if let Self::Int(value) = *self { value.try_into().ok() } else { None }
    }

    fn quick_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    fn quick_ints(&self, mut take: impl FnMut(i64) -> bool) -> bool {
        let Self::List(elements) = self else { return false };
        elements.iter().all(|element| element.quick_int().is_some_and(&mut take))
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
