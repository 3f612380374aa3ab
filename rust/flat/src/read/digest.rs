//! Computes digests (content hashes) of tables. A digest does not depend on where objects are
//! stored or how they are shared.

use foldhash::HashMap;
use ttflat_support::Result;
use xxhash_rust::xxh3::xxh3_128;

use super::view::{Table, Value};
use super::visit::{Budget, Visitor};
use crate::schema::{Field, TableDef};

/// A string of up to this many bytes is hashed again at each use, which is faster than looking up a
/// cached digest.
const SHORT: usize = 256;

/// Computes digests of the tables in one buffer. A shared object is hashed only once.
///
/// Tables have the same digest if they hold the same values. An empty vector counts as absent.
pub struct Digests {
    budget: Budget,
    is_ignored: fn(&TableDef, &Field) -> bool,
    /// The cached digests of tables, long strings and vectors. A table's key is made from its
    /// position and type id. The key of a string or vector is its address and element size.
    known: HashMap<(usize, usize), u128>,
    /// The digests of the fields or elements of each object that is still being hashed. Nested
    /// objects use this as a stack.
    parts: Vec<u8>,
}

impl Visitor<'_> for Digests {
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }
}

impl Default for Digests {
    fn default() -> Self {
        Self::ignoring(|_, _| false)
    }
}

impl Digests {
    /// Creates a hasher that leaves out the fields for which `is_ignored` returns true.
    pub fn ignoring(is_ignored: fn(&TableDef, &Field) -> bool) -> Self {
        Self {
            budget: Budget::unlimited(),
            is_ignored,
            known: HashMap::default(),
            parts: Vec::new(),
        }
    }

    /// The digest of `table` and everything that it refers to.
    pub fn of(&mut self, table: &Table<'_>) -> Result<u128> {
        self.parts.clear();
        self.value(Value::Table(*table))
    }

    fn value(&mut self, value: Value<'_>) -> Result<u128> {
        let key = match value {
            Value::Absent => return Ok(u128::MAX),
            Value::Vector(vector) if vector.is_empty() => return Ok(u128::MAX),
            Value::Bool(flag) => return Ok(flag.into()),
            Value::Int(number) => return Ok((number as u64).into()),
            Value::UInt(bits) | Value::Flags(_, bits) => return Ok(bits.into()),
            Value::Float(number) => return Ok(number.to_bits().into()),
            Value::Enum(def, index) => return Ok(xxh3_128(def.members[index].0.as_bytes())),
            Value::Struct(value) => return Ok(xxh3_128(value.bytes())),
            Value::Text(text) if text.len() <= SHORT => return Ok(xxh3_128(text.as_bytes())),
            Value::Text(text) => (text.as_ptr().addr(), 1),
            Value::Vector(vector) => (vector.bytes().as_ptr().addr(), vector.element().size()),
            // The second part of a table's key is larger than any element size, so it cannot equal
            // a vector's key.
            Value::Table(table) => (table.position(), usize::MAX - table.def().id),
        };
        if let Some(&digest) = self.known.get(&key) {
            return Ok(digest);
        }
        let digest = self.object(value)?;
        self.known.insert(key, digest);
        Ok(digest)
    }

    fn add_part(&mut self, value: Value<'_>) -> Result<()> {
        let part = self.value(value)?;
        self.parts.extend(part.to_le_bytes());
        Ok(())
    }

    fn object(&mut self, value: Value<'_>) -> Result<u128> {
        let start = self.parts.len();
        match value {
            Value::Table(table) => {
                let (def, is_ignored) = (table.def(), self.is_ignored);
                let counted = def.fields().iter().filter(|field| !is_ignored(def, field));
                self.each_field(&table, counted, |this, field| this.add_part(table.value(field)?))?;
                self.parts.extend(def.name.as_bytes());
            }
            Value::Vector(vector) if vector.element().is_offset() => {
                self.elements(&vector, |this, _, element| this.add_part(element))?;
            }
            Value::Vector(vector) => return Ok(xxh3_128(vector.bytes())),
            _ => return Ok(xxh3_128(value.text().unwrap_or_default().as_bytes())),
        }
        let digest = xxh3_128(&self.parts[start..]);
        self.parts.truncate(start);
        Ok(digest)
    }
}
