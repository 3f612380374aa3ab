//! Drops debug text and goldens from a file.

use serde_json::{Value, json};
use ttflat_flat::Binary;
use ttflat_flat::read::Table;
use ttflat_flat::write::{Editor, Encoder, Fields, FieldsSet, Sharing};
use ttflat_support::{Result, cancel};

use super::copy::copy_with;

/// For each table by its short name, what its fields are emptied to.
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
        // All the empty strings of the file become one.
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

/// A copy of `binary` without its debug text and goldens.
///
/// They become empty rather than absent, because the vendor's runtime does not check for absence.
pub fn strip(binary: &Binary) -> Result<Binary> {
    copy_with(binary, 0, &Stripper(empty_values()))
}

#[cfg(test)]
mod tests {
    use ttflat_flat::schema::{declared_types, short_name};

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
