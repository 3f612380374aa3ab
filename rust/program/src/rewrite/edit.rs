//! Rewrites a file with some fields changed. What was shared stays shared.

use foldhash::HashMap;
use serde_json::{Value, json};
use ttflat_flat::Binary;
use ttflat_flat::read::Table;
use ttflat_flat::schema::TableDef;
use ttflat_flat::write::{Editor, Encoder, Given, Input, Item, Writer, mismatch};
use ttflat_support::Result;

fn rewrite(binary: &Binary, source: u64, editor: &dyn Editor) -> Result<Binary> {
    let (root, mut writer) = (binary.exact_root()?, Writer::new(binary.revision(), false));
    let position = Encoder { editor: Some(editor), ..Encoder::new(&mut writer) }.copy(
        root.def(),
        &root,
        source,
    );
    writer.finish(position.map_err(|error| error.in_table(root.def().short_name()))?, root.def());
    Binary::written(writer.into_bytes(), binary.revision())
}

struct Replacements<'a, I> {
    source: u64,
    fields: HashMap<(usize, usize), &'a I>,
}

impl<I: Input> Editor for Replacements<'_, I> {
    fn apply(
        &self,
        encoder: &mut Encoder,
        def: &'static TableDef,
        table: &Table,
        source: u64,
    ) -> Result<Given> {
        match self.fields.get(&(table.position(), def.id)).filter(|_| source == self.source) {
            Some(fields) if matches!(fields.item()?, Item::Map) => encoder.fill(def, *fields),
            Some(fields) => Err(mismatch("a map of the fields to replace", *fields)),
            None => Ok(Given::new()),
        }
    }
}

/// A copy of `binary` in which each of some tables has the fields of a map.
///
/// `source` is the number that views of this binary have in [`Item::View`](ttflat_flat::write::Item::View).
pub fn replace<I: Input>(binary: &Binary, source: u64, edits: &[(Table, I)]) -> Result<Binary> {
    let fields =
        edits.iter().map(|(table, fields)| ((table.position(), table.def().id), fields)).collect();
    rewrite(binary, source, &Replacements { source, fields })
}

/// A field of the root, and a table of another file for it.
struct Graft<'a>(&'a str, &'a Table<'a>);

impl Editor for Graft<'_> {
    fn apply(
        &self,
        encoder: &mut Encoder,
        def: &'static TableDef,
        _: &Table,
        _: u64,
    ) -> Result<Given> {
        let mut given = Given::new();
        if let Some(field) = def.root_of.and_then(|_| def.field(self.0)) {
            let position =
                encoder.copy(encoder.writer.revision.table(self.1.def().name)?, self.1, 1)?;
            encoder.writer.put_offset(field, position);
            given.extend((0..=field.index).map(|index| index == field.index));
        }
        Ok(given)
    }
}

/// A copy of `binary` whose root has `table` as one of its fields.
pub(crate) fn graft(binary: &Binary, field: &str, table: &Table<'_>) -> Result<Binary> {
    rewrite(binary, 0, &Graft(field, table))
}

/// For each table by its short name, what its fields are emptied to.
struct Stripper(Value);

impl Editor for Stripper {
    fn apply(
        &self,
        encoder: &mut Encoder,
        def: &'static TableDef,
        table: &Table,
        _: u64,
    ) -> Result<Given> {
        let mut given = Given::new();
        let Some(empties) = self.0.get(def.short_name()) else { return Ok(given) };
        let is_stored = |field: &&ttflat_flat::schema::Field| table.locate(field.slot).is_some();
        encoder.writer.sharing = true;
        given.resize(def.fields().len(), false);
        for field in def.fields().iter().filter(is_stored) {
            if let Some(empty) = empties.get(field.name) {
                encoder.field(field, &empty)?;
                given[field.index] = true;
            }
        }
        encoder.writer.sharing = false;
        Ok(given)
    }
}

/// A copy of `binary` without its debug text and goldens.
///
/// They become empty rather than absent, because the vendor's runtime does not check for absence.
pub fn strip(binary: &Binary) -> Result<Binary> {
    let empties = json!({
        "Operation": {"debug_info": "", "loc_info": ""},
        "Command": {"debug_info": "", "loc": ""},
        "KernelConfig": {"debug_info": "", "loc": ""},
        "KernelDesc": {"debug_info": ""},
        "KernelBinary": {"debug_source": ""},
        "MLIR": {"source": ""},
        "DebugInfo": {"cpp": "", "mlir_stages": []},
        "GoldenInfo": {"golden_map": []},
    });
    rewrite(binary, 0, &Stripper(empties))
}
