//! Collects all tables of one type in a file into a batch.

use std::path::Path;

use bytes::Bytes;
use ttflat_support::Result;

use super::messages::{Batch, Part, Row, RowKind, runs_of};
use crate::read::{Budget, Table, Visitor};
use crate::schema::{Field, Layout, MessageType, TableDef, Type};

/// Finds every table of the type `ty` below `root`, parents first. `root` must be a table of the
/// same schema, whose buffer is `bytes`. `path` is the file that errors name.
///
/// A table that is stored once and used twice appears twice, so the result does not depend on what
/// the file's writer chose to share.
pub fn select(
    bytes: &Bytes,
    root: Table<'_>,
    ty: MessageType,
    path: Option<&Path>,
) -> Result<Batch> {
    let mut search = Search {
        wanted: ty.def,
        leads_to_wanted: leading_to(ty.schema.layout(), ty.def),
        rows: Vec::new(),
        budget: Budget::fixed(bytes.len(), "its uses of that table cannot be listed"),
    };
    search.table(&root).map_err(|error| error.in_table(root.def().short_name()).in_file(path))?;
    let part = Part { def: ty.def, schema: ty.schema, rows: search.rows };
    Ok(Batch {
        bytes: bytes.clone(),
        ty,
        rows: RowKind::TablesOfFile,
        runs: runs_of(vec![part]),
        threads: None,
        path: path.map(ToOwned::to_owned),
    })
}

/// Whether a field of the type `ty` can refer directly to a table whose id is marked in `marks`.
fn can_be_marked(ty: Type, marks: &[bool]) -> bool {
    match ty.element() {
        Type::Table(def) | Type::Nested(def) => marks[def.id],
        Type::Union(def) => def.tables().any(|(_, member)| marks[member.id]),
        _ => false,
    }
}

/// Returns a flag for each type id. The flag is true for `wanted`, and for each table that can
/// contain `wanted` at any depth.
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
    budget: Budget,
    wanted: &'static TableDef,
    leads_to_wanted: Vec<bool>,
    rows: Vec<Row>,
}

impl Visitor<'_> for Search {
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    fn enters(&mut self, field: &Field, _: usize) -> bool {
        can_be_marked(field.ty, &self.leads_to_wanted)
    }
}

impl Search {
    fn table(&mut self, table: &Table<'_>) -> Result<()> {
        if table.def().id == self.wanted.id {
            self.rows.try_reserve(1)?;
            self.rows.push(Row::new(table.position(), false));
        }
        if self.leads_to_wanted[table.def().id] {
            self.children(table, Self::table)
        } else {
            Ok(())
        }
    }
}
