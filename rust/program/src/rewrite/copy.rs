//! Copies a file while an editor changes some of its tables. What was shared stays shared.

use foldhash::HashMap;
use ttflat_flat::Binary;
use ttflat_flat::read::Table;
use ttflat_flat::write::{
    Editor, Encoder, Fields, FieldsSet, Input, Item, Sharing, Writer, mismatch,
};
use ttflat_support::{Result, cancel};

/// `source` is the number that views of `binary` have among the editor's values.
pub(super) fn copy_with(binary: &Binary, source: u64, editor: &dyn Editor) -> Result<Binary> {
    let root = binary.exact_root()?;
    let mut writer = Writer::new(binary.revision(), Sharing::Never);
    let mut encoder = Encoder::new(&mut writer);
    encoder.editor = Some(editor);
    let copied = encoder.copy(root.def(), &root, source);
    let position = copied.map_err(|error| error.in_table(root.def().short_name()))?;
    writer.finish(position, root.def())?;
    Binary::written(writer.into_bytes(), binary.revision())
}

/// Gives some tables of one buffer the fields of a map.
pub(super) struct NewFields<'a, I> {
    source: u64,
    /// By the table's position and the id of its type.
    fields: HashMap<(usize, usize), &'a I>,
}

impl<'a, I> NewFields<'a, I> {
    pub fn new(source: u64, edits: &'a [(Table, I)]) -> Self {
        let mut fields = HashMap::default();
        for (table, new) in edits {
            fields.insert((table.position(), table.def().id), new);
        }
        Self { source, fields }
    }
}

impl<I: Input> Editor for NewFields<'_, I> {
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

/// `binary` with these edits and no other change. Without edits, nothing is copied.
pub(super) fn set_fields(binary: &Binary, edits: &[Edit<'_>]) -> Result<Binary> {
    if edits.is_empty() {
        return Ok(binary.clone());
    }
    let borrowed: Vec<_> = edits.iter().map(|(table, fields)| (*table, fields)).collect();
    copy_with(binary, 0, &NewFields::new(0, &borrowed))
}
