//! One operation as the rules see it, whether it comes from a table or from MLIR text.

use smallvec::SmallVec;
use ttflat_flat::read::{Table, Value};
use ttflat_tensor::model::TensorDesc;

use crate::model::{Attribute, Attributes};

/// Where an operation's attributes are.
pub(crate) enum Settings<'a> {
    Table(Table<'a>),
    Text(Attributes<'a>),
}

pub(crate) struct Call<'a> {
    /// The tensors that it reads, in the order of its fields.
    pub operands: SmallVec<[&'a TensorDesc; 4]>,
    /// Its first result.
    pub result: Option<&'a TensorDesc>,
    pub settings: Settings<'a>,
}

/// An attribute that cannot be read counts as absent. `check` reports the damage by itself.
impl<'a> Call<'a> {
    pub fn table(&self) -> Option<&Table<'a>> {
        match &self.settings {
            Settings::Table(table) => Some(table),
            Settings::Text(_) => None,
        }
    }

    /// A field of its table, or of the table's `params`.
    pub fn stored(&self, name: &str) -> Value<'a> {
        let Some(table) = self.table() else { return Value::Absent };
        if let Some(field) = table.def().field(name) {
            return table.get(field).unwrap_or(Value::Absent);
        }
        match table.def().field("params").map(|params| table.get(params)) {
            Some(Ok(Value::Table(params))) => params.field(name).unwrap_or(Value::Absent),
            _ => Value::Absent,
        }
    }

    fn printed(&self, name: &str) -> Option<&Attribute<'a>> {
        let Settings::Text(attributes) = &self.settings else { return None };
        attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// An integer or a `bool`.
    pub fn number(&self, name: &str) -> Option<i64> {
        self.printed(name).map_or_else(|| self.stored(name).int(), Attribute::int)
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.number(name).is_some_and(|flag| flag != 0)
    }

    /// A list of integers.
    pub fn numbers(&self, name: &str) -> Option<Vec<i64>> {
        match self.printed(name) {
            Some(attribute) => attribute.ints(),
            None => self.stored(name).vector()?.iter().map(|item| item.ok()?.int()).collect(),
        }
    }

    /// Whether it has an attribute of this name, of whatever type.
    pub fn has(&self, name: &str) -> bool {
        self.printed(name).is_some() || !matches!(self.stored(name), Value::Absent)
    }

    /// The name of an enum value in its table.
    pub fn member_name(&self, name: &str) -> Option<&'static str> {
        match self.stored(name) {
            Value::Enum(def, index) => Some(def.members[index].0),
            _ => None,
        }
    }
}
