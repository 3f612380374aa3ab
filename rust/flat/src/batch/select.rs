//! The tables of one type in a file, as a batch.

use std::sync::Arc;

use ttflat_support::{Result, cancel, error};

use super::index::{Part, Row, runs_of};
use super::messages::{Batch, Rows};
use super::scan::MessageType;
use crate::binary::Binary;
use crate::read::{DEFAULT_MAX_EXPANSION, MAX_DEPTH, Table, Value, too_deep};
use crate::schema::{Layout, TableDef, Type};

/// Every table of this qualified name in a file, in program order.
///
/// A table that is stored once and used twice comes twice, so the result does not depend on what
/// the file's writer chose to share.
pub fn select(binary: &Binary, table: &str) -> Result<Batch> {
    let root = binary.exact_root()?;
    let ty = MessageType::new(table, Some(binary.revision()))?;
    let mut search = Search {
        wanted: ty.def,
        leads_to_wanted: leading_to(binary.layout(), ty.def),
        rows: Vec::new(),
        budget: binary.bytes().len().max(1 << 16).saturating_mul(DEFAULT_MAX_EXPANSION) / 4,
    };
    search
        .table(&root, 0)
        .map_err(|error| error.in_table(root.def().short_name()).in_file(binary.path()))?;
    let part =
        Part { def: ty.def, revision: ty.revision, rows: search.rows, shapes: Arc::default() };
    Ok(Batch {
        bytes: binary.bytes().clone(),
        ty,
        rows: Rows::TablesOfFile,
        runs: runs_of(vec![part]),
        threads: None,
        path: binary.path().map(ToOwned::to_owned),
        warning: None,
    })
}

/// Whether a value of this type can be one of the marked tables.
fn can_be_marked(ty: Type, marks: &[bool]) -> bool {
    match ty.element() {
        Type::Table(def) => marks[def.id],
        Type::Union(def) => def.tables.iter().any(|member| marks[member.id]),
        _ => false,
    }
}

/// For each type's id, whether it is `wanted` or a table that can hold one at any depth.
fn leading_to(layout: &Layout, wanted: &TableDef) -> Vec<bool> {
    let mut marks = vec![false; layout.len()];
    marks[wanted.id] = true;
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for def in layout.tables() {
            if !marks[def.id] && def.fields().iter().any(|field| can_be_marked(field.ty, &marks)) {
                marks[def.id] = true;
                has_grown = true;
            }
        }
    }
    marks
}

struct Search {
    wanted: &'static TableDef,
    leads_to_wanted: Vec<bool>,
    rows: Vec<Row>,
    /// How many more values may be visited. A small file can describe a huge tree by sharing.
    budget: usize,
}

impl Search {
    fn table(&mut self, table: &Table<'_>, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        if table.def().id == self.wanted.id {
            self.rows.try_reserve(1)?;
            self.rows.push(Row::new(table.position(), None));
        }
        for field in table.def().fields() {
            if can_be_marked(field.ty, &self.leads_to_wanted) {
                self.value(table.get(field)?, depth).map_err(|error| error.in_field(field.name))?;
            }
        }
        Ok(())
    }

    fn value(&mut self, value: Value<'_>, depth: usize) -> Result<()> {
        cancel::tick()?;
        self.budget = self.budget.checked_sub(1).ok_or_else(|| {
            error!(Limit, "this file shares its tables so often that their uses cannot be listed")
        })?;
        match value {
            Value::Table(table) if self.leads_to_wanted[table.def().id] => {
                self.table(&table, depth + 1)
            }
            Value::Vector(vector) => {
                for (index, element) in vector.iter().enumerate() {
                    self.value(element?, depth).map_err(|error| error.in_item(index))?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
