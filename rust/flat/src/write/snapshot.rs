//! Copies an [`Input`] that will be written later, so that changes to the original in the meantime
//! have no effect.

use foldhash::HashMap;
use ttflat_support::limits::MAX_SIZE;
use ttflat_support::{Result, allocate, cancel, error};

use super::encoder::Encoder;
use super::input::{Input, Item};
use super::numbers::ColumnFloats;
use super::value::{Copied, Value};
use super::writer::{Sharing, Writer};
use crate::read::{MAX_DEPTH, Table, read_message};
use crate::schema::Schema;

/// How deeply lists and maps are copied. Each level of tables needs at most a map and a list.
/// Deeper values are not copied, and cause an error when the snapshot is written.
const MAX_NESTING: usize = 2 * MAX_DEPTH + 4;

/// Makes an owned copy of `input`. Writing the copy gives the same bytes, or the same error, as
/// writing `input` now.
pub fn snapshot<I: Input>(input: &I, schema: impl Into<Schema>) -> Result<Value> {
    Copier { schema: schema.into(), column: None, copies: HashMap::default() }.copy(input, 0)
}

/// Like [`snapshot`], for the values of a column. Their floats, at any depth, may stand for
/// integers and missing values as `floats` says.
pub fn snapshot_column<I: Input>(
    input: &I,
    schema: impl Into<Schema>,
    floats: ColumnFloats,
) -> Result<Value> {
    Copier { schema: schema.into(), column: Some(floats), copies: HashMap::default() }
        .copy(input, 0)
}

struct Copier<I> {
    schema: Schema,
    column: Option<ColumnFloats>,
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
            Item::Float(value) => Value::float(value, self.floats_of(input)),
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
            Item::View(view, _) => self.table(&view)?.into(),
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
            _ => match (input.wire_value(), input.decimal()) {
                (Some(bits), _) => Copied::Bits(bits).into(),
                (_, Some(text)) => Copied::Decimal(text).into(),
                _ => Copied::Other(input.describe()).into(),
            },
        })
    }

    /// The rules for a float, or for the floats of an array, if they are in a column.
    fn floats_of(&self, input: &I) -> Option<ColumnFloats> {
        self.column.map(|column| column.narrowed(input.float_digits()))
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
        let column = self.floats_of(input);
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
            return Ok(Copied::Numbers { scalar, bytes, is_flat, column }.into());
        }
        let mut elements = Vec::new();
        // An array of narrow floats gives its elements as plain floats.
        let outer = std::mem::replace(&mut self.column, column);
        input.elements(|element| {
            elements.try_reserve(1)?;
            elements.push(self.copy(element, depth)?);
            Ok(())
        })?;
        self.column = outer;
        Ok(Value::List(elements.into()))
    }

    fn table(&self, view: &Table<'_>) -> Result<Copied> {
        let mut writer = Writer::new(self.schema, Sharing::Never);
        let position = Encoder::new(&mut writer).copy(view.def(), view, 0)?;
        writer.finish(position, view.def(), view.def().framing)?;
        let message = writer.into_bytes();
        let copy = read_message(&message, view.def(), false)?;
        let buffer = message.slice_ref(copy.buffer());
        Ok(Copied::Table { def: view.def(), buffer, position: copy.position() })
    }
}
