//! Collects all tables of one type in a file, or in the rows of a batch, into a batch.

use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use foldhash::HashMap;
use ttflat_support::{Result, cancel, error};

use super::messages::{Batch, LoadOptions};
use super::part::{InnerTable, Part, Rows};
use crate::read::{Budget, Table, Visitor};
use crate::schema::{Field, Layout, MessageType, Schema, TableDef, Type};

const ADVICE: &str = "its uses of that table cannot be listed";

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
    let mut budget = Budget::fixed(bytes.len(), ADVICE);
    let mut rows = Vec::new();
    let wanted = Wanted::new(ty.schema, ty.def);
    let found =
        Search { budget: &mut budget, wanted: &wanted, bytes, rows: &mut rows }.table(&root);
    found.map_err(|error| error.in_table(root.def().short_name()).in_file(path))?;
    let (bytes, rows, path) = (bytes.clone(), Rows::Tables(rows), path.map(Arc::from));
    Ok(Batch::of_parts(ty, [Part { bytes, def: ty.def, schema: ty.schema, rows, path }], None))
}

impl Batch {
    /// Finds every table with the name `table` in the rows, as [`select`] does in a file. The rows
    /// themselves count too.
    ///
    /// The tables stay where they are. Those of a compressed batch file are copied, so that the
    /// rest of the file need not stay in memory.
    pub fn select(&self, table: &str) -> Result<Self> {
        let mut budget = self.budget(ADVICE);
        let mut searches = HashMap::default();
        let mut found = Vec::new();
        for window in self.windows() {
            let mut selected = window?.select_loaded(table, &mut budget, &mut searches)?;
            if self.compression().is_some() {
                let options = LoadOptions { verify: false, threads: self.threads };
                selected = Self::from_bytes(selected.to_vec()?, selected.ty, options)?;
            }
            found.push(selected);
        }
        Self::concat(&found)
    }

    /// `wanted` caches the search for each schema by that schema's key.
    fn select_loaded(
        &self,
        table: &str,
        budget: &mut Budget,
        wanted: &mut HashMap<usize, Wanted>,
    ) -> Result<Self> {
        let schema = self.parts().next().map_or(self.ty.schema, |(part, _)| part.schema);
        let schema = self.ty.schema().unwrap_or(schema);
        let ty = MessageType::of(schema.table(table)?, schema);
        // Each entry has a part of this batch, and the tables in some consecutive rows of it.
        let mut groups: Vec<(&Part, Vec<InnerTable>)> = Vec::new();
        for (index, (part, row)) in self.parts().enumerate() {
            cancel::tick()?;
            let mut search = || {
                let key = part.schema.key();
                if !wanted.contains_key(&key) || part.def.is_file() {
                    let own = wanted_in(part, ty)?;
                    wanted.entry(key).or_insert_with(|| Wanted::new(part.schema, own));
                }
                let is_same = |(other, _): &(&Part, _)| {
                    std::ptr::eq(&other.bytes[..], &part.bytes[..]) && other.schema == part.schema
                };
                if !groups.last().is_some_and(is_same) {
                    groups.pop_if(|(_, rows)| rows.is_empty());
                    groups.push((part, Vec::new()));
                }
                let rows = &mut groups.last_mut().expect("a group was just added").1;
                Search { budget, wanted: &wanted[&key], bytes: &part.bytes, rows }
                    .table(&part.locate(row)?.table()?)
            };
            search().map_err(|error| self.locate_error(error, index))?;
        }
        let parts = groups.into_iter().map(|(part, rows)| Part {
            bytes: part.bytes.clone(),
            def: wanted[&part.schema.key()].def,
            schema: part.schema,
            rows: Rows::Tables(rows),
            path: part.path.clone(),
        });
        Ok(Self::of_parts(ty, parts, self.threads))
    }
}

/// The table of `ty` in the schema of `part`. Fails unless it has the same layout there.
fn wanted_in(part: &Part, ty: MessageType) -> Result<&'static TableDef> {
    if !std::ptr::eq(part.schema.table(part.def.name)?, part.def) {
        return Err(error!(
            Revision,
            "this file's schema is unknown, so its tables cannot be listed"
        ));
    }
    let own = part.schema.table(ty.def.name)?;
    ty.accept(MessageType::of(own, part.schema)).map(|()| own)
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

/// The table to look for in one schema.
struct Wanted {
    def: &'static TableDef,
    leads_to_it: Vec<bool>,
}

impl Wanted {
    fn new(schema: Schema, def: &'static TableDef) -> Self {
        Self { def, leads_to_it: leading_to(schema.layout(), def) }
    }
}

/// Appends the wanted tables, which lie within `bytes`, to `rows`.
struct Search<'a> {
    budget: &'a mut Budget,
    wanted: &'a Wanted,
    bytes: &'a [u8],
    rows: &'a mut Vec<InnerTable>,
}

impl Visitor<'_> for Search<'_> {
    fn budget(&mut self) -> &mut Budget {
        self.budget
    }

    fn enters(&mut self, field: &Field, _: usize) -> bool {
        can_be_marked(field.ty, &self.wanted.leads_to_it)
    }
}

impl Search<'_> {
    fn table(&mut self, table: &Table<'_>) -> Result<()> {
        if table.def().id == self.wanted.def.id {
            self.rows.try_reserve(1)?;
            self.rows.push(InnerTable {
                start: table.buffer().as_ptr().addr() - self.bytes.as_ptr().addr(),
                size: table.buffer().len() as u32,
                position: table.position() as u32,
            });
        }
        if self.wanted.leads_to_it[table.def().id] {
            self.children(table, Self::table)
        } else {
            Ok(())
        }
    }
}
