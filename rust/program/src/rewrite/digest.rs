//! Digests of what tables hold, wherever they lie and however they are shared.

use foldhash::HashMap;
use ttflat_flat::read::{MAX_DEPTH, Table, Value, too_deep};
use ttflat_flat::schema::Field;
use ttflat_support::{Result, cancel};
use xxhash_rust::xxh3::xxh3_128;

use crate::model::is_operation;

/// The digests of one buffer's tables. Each object is read once.
#[derive(Default)]
pub(super) struct Digests {
    /// By the address of a table, long string or vector, and the size or id of its type.
    known: HashMap<(usize, usize), u128>,
    /// The parts of the objects that are being digested, innermost last.
    parts: Vec<u8>,
}

/// A string up to this length is quicker to digest again than to look up.
const SHORT: usize = 256;

/// Whether `field` only describes an operation, and has no effect on what it computes.
fn is_commentary(table: &Table<'_>, field: &Field) -> bool {
    is_operation(table.def()) && matches!(field.name, "debug_info" | "loc_info" | "loc")
}

impl Digests {
    pub fn of(&mut self, table: &Table<'_>) -> Result<u128> {
        self.value(Value::Table(*table), 0)
    }

    fn value(&mut self, value: Value<'_>, depth: usize) -> Result<u128> {
        let key = match value {
            Value::Absent => return Ok(u128::MAX),
            Value::Bool(flag) => return Ok(flag.into()),
            Value::Int(number) => return Ok((number as u64).into()),
            Value::UInt(bits) | Value::Flags(_, bits) => return Ok(bits.into()),
            Value::Float(number) => return Ok(number.to_bits().into()),
            Value::Enum(def, index) => return Ok(xxh3_128(def.members[index].0.as_bytes())),
            Value::Struct(value) => return Ok(xxh3_128(value.bytes())),
            Value::Text(text) if text.len() <= SHORT => return Ok(xxh3_128(text.as_bytes())),
            Value::Text(text) => (text.as_ptr().addr(), 1),
            Value::Vector(vector) => (vector.bytes().as_ptr().addr(), vector.element().size()),
            // No element is as large as this, so tables and vectors cannot be confused.
            Value::Table(table) => (table.position(), usize::MAX - table.def().id),
        };
        if let Some(&digest) = self.known.get(&key) {
            return Ok(digest);
        }
        if depth > 2 * MAX_DEPTH {
            return Err(too_deep());
        }
        cancel::tick()?;
        let digest = self.object(value, depth)?;
        self.known.insert(key, digest);
        Ok(digest)
    }

    fn object(&mut self, value: Value<'_>, depth: usize) -> Result<u128> {
        let start = self.parts.len();
        match value {
            Value::Table(table) => {
                for field in table.def().fields() {
                    if !is_commentary(&table, field) {
                        let part = self.value(table.get(field)?, depth + 1)?;
                        self.parts.extend(part.to_le_bytes());
                    }
                }
                self.parts.extend(table.def().name.as_bytes());
            }
            Value::Vector(vector) if vector.element().is_offset() => {
                for element in vector.iter() {
                    let part = self.value(element?, depth + 1)?;
                    self.parts.extend(part.to_le_bytes());
                }
            }
            Value::Vector(vector) => return Ok(xxh3_128(vector.bytes())),
            _ => return Ok(xxh3_128(value.text().unwrap_or_default().as_bytes())),
        }
        let digest = xxh3_128(&self.parts[start..]);
        self.parts.truncate(start);
        Ok(digest)
    }
}
