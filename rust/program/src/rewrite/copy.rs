//! Copies a file while an editor changes some of its tables, for example to strip its debug text.
//! Tables that were shared in the source stay shared in the copy.

use foldhash::HashMap;
use serde_json::{Value, json};
use ttflat_catalog::Binary;
use ttflat_flat::read::Table;
use ttflat_flat::write::{
    Editor, Encoder, Fields, FieldsSet, Input, Item, Sharing, Writer, mismatch,
};
use ttflat_support::{Result, cancel};

/// Copies `binary`, and lets `editor` change each table. The editor's new values may include views
/// of `binary`, which they identify by the id `source`.
pub(super) fn copy_with(binary: &Binary, source: u64, editor: &dyn Editor) -> Result<Binary> {
    let root = binary.exact_root()?;
    let mut writer = Writer::new(binary.revision(), Sharing::Never);
    let mut encoder = Encoder::new(&mut writer);
    encoder.editor = Some(editor);
    let copied = encoder.copy(root.def(), &root, source);
    let position = copied.map_err(|error| error.in_table(root.def().short_name()))?;
    writer.finish(position, root.def(), root.def().framing)?;
    Binary::written(writer.into_bytes(), binary.revision())
}

/// An editor that replaces field values in selected tables of the source file.
pub(super) struct FieldReplacer<'a, I> {
    source: u64,
    /// The map of new values for each edited table, by the table's position and the id of its type.
    fields: HashMap<(usize, usize), &'a I>,
}

impl<'a, I> FieldReplacer<'a, I> {
    pub fn new(source: u64, edits: &'a [(Table, I)]) -> Self {
        let mut fields = HashMap::default();
        for (table, new) in edits {
            fields.insert((table.position(), table.def().id), new);
        }
        Self { source, fields }
    }
}

impl<I: Input> Editor for FieldReplacer<'_, I> {
    fn apply(
        &self,
        encoder: &mut Encoder,
        copy: &mut Fields,
        table: &Table,
        source: u64,
    ) -> Result<FieldsSet> {
        cancel::tick()?;
        match self.fields.get(&(table.position(), table.def().id)).filter(|_| source == self.source)
        {
            Some(fields) if matches!(fields.item()?, Item::Map) => encoder.fill(copy, *fields),
            Some(fields) => Err(mismatch("a map of the fields to replace", *fields)),
            None => Ok(FieldsSet::new()),
        }
    }
}

/// A table, and new values for some of its fields.
pub(super) type Edit<'a> = (Table<'a>, serde_json::Value);

/// Applies `edits` to `binary` and changes nothing else. If there are no edits, nothing is copied.
pub(super) fn set_fields(binary: &Binary, edits: &[Edit<'_>]) -> Result<Binary> {
    if edits.is_empty() {
        return Ok(binary.clone());
    }
    let borrowed: Vec<_> = edits.iter().map(|(table, fields)| (*table, fields)).collect();
    copy_with(binary, 0, &FieldReplacer::new(0, &borrowed))
}

/// The fields that [`strip`] empties, by the short name of their table, each with its empty value.
fn empty_values() -> Value {
    json!({
        "Operation": {"debug_info": "", "loc_info": ""},
        "Command": {"debug_info": "", "loc": ""},
        "KernelConfig": {"debug_info": "", "loc": ""},
        "KernelDesc": {"debug_info": ""},
        "KernelBinary": {"debug_source": ""},
        "MLIR": {"source": ""},
        "DebugInfo": {"cpp": "", "mlir_stages": []},
        "GoldenInfo": {"golden_map": []},
    })
}

struct Stripper(Value);

impl Editor for Stripper {
    fn apply(
        &self,
        encoder: &mut Encoder,
        copy: &mut Fields,
        table: &Table,
        _: u64,
    ) -> Result<FieldsSet> {
        cancel::tick()?;
        let def = table.def();
        let mut given = FieldsSet::new();
        let Some(empties) = self.0.get(def.short_name()) else { return Ok(given) };
        given.resize(def.fields().len(), false);
        // Sharing is switched on for these values only, so that all the empty strings are stored
        // once.
        encoder.writer.sharing = Sharing::Always;
        for field in def.fields() {
            if let Some(empty) = empties.get(field.name)
                && table.locate(field.slot).is_some()
            {
                encoder.field(copy, field, &empty)?;
                given[field.index] = true;
            }
        }
        encoder.writer.sharing = Sharing::Never;
        Ok(given)
    }
}

/// Returns a copy of `binary` without its debug text and goldens.
///
/// Those fields become empty and not absent, because the vendor's runtime reads them without
/// checking that they are present.
pub fn strip(binary: &Binary) -> Result<Binary> {
    copy_with(binary, 0, &Stripper(empty_values()))
}

#[cfg(test)]
mod tests {
    use ttflat_catalog::declared_types;
    use ttflat_flat::schema::short_name;

    #[test]
    fn every_emptied_field_is_in_some_revision() {
        for (table, fields) in super::empty_values().as_object().unwrap() {
            for field in fields.as_object().unwrap().keys() {
                let mut versions = declared_types().iter().filter(|d| short_name(d.name) == table);
                assert!(versions.any(|d| d.members().any(|name| name == field)), "{table}.{field}");
            }
        }
    }
}
