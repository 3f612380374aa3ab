//! `Call` gives the rules a uniform view of an operation's operands, result and attributes, whether
//! they come from a table or from MLIR text.

use smallvec::SmallVec;
use ttflat_flat::read::{Table, Value};
use ttflat_tensor::model::TensorDesc;

use crate::model::{Attribute, Attributes};

/// The place from which an operation's attributes are read.
pub(crate) enum AttributeSource<'a> {
    Table(Table<'a>),
    Text(Attributes<'a>),
}

pub(crate) struct Call<'a> {
    /// The tensors that the operation reads, in the order of its fields.
    pub operands: SmallVec<[&'a TensorDesc; 4]>,
    /// The operation's first result.
    pub result: Option<&'a TensorDesc>,
    pub attributes: AttributeSource<'a>,
}

/// These methods treat an attribute that cannot be read as absent, because `check` reports the
/// damage separately.
impl<'a> Call<'a> {
    pub fn table(&self) -> Option<&Table<'a>> {
        match &self.attributes {
            AttributeSource::Table(table) => Some(table),
            AttributeSource::Text(_) => None,
        }
    }

    /// Reads the field `name` from the operation's table, or else from the nested `params` table.
    /// If the operation was read from MLIR text, every field is absent.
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
        let AttributeSource::Text(attributes) = &self.attributes else { return None };
        attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// The attribute `name`, if it is an integer or a `bool`.
    pub fn number(&self, name: &str) -> Option<i64> {
        self.printed(name).map_or_else(|| self.stored(name).int(), Attribute::int)
    }

    /// The attribute `name`, if it is a float or an integer.
    pub fn real(&self, name: &str) -> Option<f64> {
        match (self.printed(name), self.stored(name)) {
            (Some(&Attribute::Float(value)), _) | (_, Value::Float(value)) => Some(value),
            _ => self.number(name).map(|number| number as f64),
        }
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.number(name).is_some_and(|flag| flag != 0)
    }

    /// The attribute `name`, if it is a list of integers.
    pub fn numbers(&self, name: &str) -> Option<Vec<i64>> {
        match self.printed(name) {
            Some(attribute) => attribute.ints(),
            None => self.stored(name).vector()?.iter().map(|item| item.ok()?.int()).collect(),
        }
    }

    /// Whether the operation has an attribute of this name, of any type.
    pub fn has(&self, name: &str) -> bool {
        self.printed(name).is_some() || !matches!(self.stored(name), Value::Absent)
    }

    /// The name of the enum member in the field `name` of the operation's table.
    pub fn member_name(&self, name: &str) -> Option<&'static str> {
        match self.stored(name) {
            Value::Enum(def, index) => Some(def.members[index].0),
            _ => None,
        }
    }
}
