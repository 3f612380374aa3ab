//! Copies an [`Input`] that will be written later, so that changes to the original in the meantime
//! have no effect.

use bytes::Bytes;
use foldhash::HashMap;
use ttflat_support::limits::MAX_SIZE;
use ttflat_support::{Result, allocate, cancel, error};

use super::encoder::Encoder;
use super::input::{Input, Item};
use super::value::{Copied, Value};
use super::writer::{Sharing, Writer};
use crate::read::{MAX_DEPTH, Table};
use crate::schema::Schema;

/// How deeply lists and maps are copied. Each level of tables needs at most a map and a list.
/// Deeper values are not copied, and cause an error when the snapshot is written.
const MAX_NESTING: usize = 2 * MAX_DEPTH + 4;

/// Makes an owned copy of `input`. Writing the copy gives the same bytes, or the same error, as
/// writing `input` now.
pub fn snapshot<I: Input>(input: &I, schema: impl Into<Schema>) -> Result<Value> {
    Copier { schema: schema.into(), copies: HashMap::default() }.copy(input, 0)
}

struct Copier<I> {
    schema: Schema,
    /// Maps the address of each list or map to the original and its copy, so that a shared or
    /// circular container is not copied again and again. Holding the original stops its address
    /// from being reused.
    copies: HashMap<usize, (I, Value)>,
}

impl<I: Input> Copier<I> {
    fn copy(&mut self, input: &I, depth: usize) -> Result<Value> {
        cancel::tick()?;
        if let Some(owned) = input.owned() {
            return Ok(owned.clone());
        }
        Ok(match input.item()? {
            Item::Null => Value::Null,
            Item::Bool(value) => Value::Bool(value),
            Item::Int(value) => Value::Int(value),
            Item::Float(value) => Value::Float(value),
            Item::Text(text) => text.into(),
            Item::Bytes(bytes) if bytes.len() > MAX_SIZE => {
                let size = bytes.len();
                return Err(error!(
                    Limit,
                    "a file can have at most 2 GiB, and this has {size} bytes"
                ));
            }
            Item::Bytes(bytes) => Value::Bytes(allocate::copy(bytes)?.into()),
            Item::Offset(offset) => Value::Offset(offset),
            Item::View(view, _) => {
                Copied::Message { def: view.def(), bytes: self.message(&view)? }.into()
            }
            item @ (Item::List | Item::SharedList(_) | Item::Set | Item::Map)
                if depth < MAX_NESTING =>
            {
                let address = input.address();
                if let Some((_, copy)) = address.and_then(|address| self.copies.get(&address)) {
                    return Ok(copy.clone());
                }
                let copy = self.container(input, &item, depth + 1)?;
                if let Some(address) = address {
                    self.copies.insert(address, (input.clone(), copy.clone()));
                }
                copy
            }
            _ => Copied::Other(input.describe()).into(),
        })
    }

    fn container(&mut self, input: &I, item: &Item, depth: usize) -> Result<Value> {
        if let Item::Map = item {
            let mut entries = Vec::new();
            input.entries(|name, value| {
                entries.push((name.into(), self.copy(value, depth)?));
                Ok(())
            })?;
            return Ok(Value::Map(entries.into()));
        }
        let list = self.list(input, depth)?;
        Ok(match (item, input.field_names()) {
            (Item::Set, _) => Copied::Set(list).into(),
            (&Item::SharedList(builder_id), _) => Copied::SharedList { builder_id, list }.into(),
            (_, Some(names)) => {
                Copied::NamedList { names, description: input.describe(), list }.into()
            }
            _ => list,
        })
    }

    fn list(&mut self, input: &I, depth: usize) -> Result<Value> {
        if let Some((scalar, is_flat)) = input.packed_as()
            && let Some(packed) = input.packed(scalar)?
        {
            let size = packed.as_ref().len();
            if size > MAX_SIZE {
                return Err(error!(
                    Limit,
                    "a file can have at most 2 GiB, and this has {size} bytes"
                ));
            }
            let bytes = allocate::copy(packed.as_ref())?.into();
            return Ok(Copied::Numbers { scalar, bytes, is_flat }.into());
        }
        let mut elements = Vec::new();
        input.elements(|element| {
            elements.try_reserve(1)?;
            elements.push(self.copy(element, depth)?);
            Ok(())
        })?;
        Ok(Value::List(elements.into()))
    }

    fn message(&self, view: &Table<'_>) -> Result<Bytes> {
        let mut writer = Writer::new(self.schema, Sharing::Never);
        let position = Encoder::new(&mut writer).copy(view.def(), view, 0)?;
        writer.finish(position, view.def(), view.def().framing)?;
        Ok(writer.into_bytes())
    }
}
