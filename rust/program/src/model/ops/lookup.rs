//! Finds the row of an operation by its name in the schema or in MLIR.

use foldhash::HashMap;
use once_cell::race::OnceBox;
use ttflat_flat::schema::TableDef;

use super::rows::rows;
use super::spec::OpSpec;

/// The specs from `rows`, indexed by schema name and by MLIR name.
#[derive(Default)]
struct Index {
    by_schema_name: HashMap<&'static str, OpSpec>,
    by_mlir_name: HashMap<&'static str, OpSpec>,
}

fn index() -> &'static Index {
    static INDEX: OnceBox<Index> = OnceBox::new();
    INDEX.get_or_init(|| {
        let mut index = Index::default();
        for mut spec in rows() {
            if let Some(schema_name) = spec.schema_name {
                if spec.mlir_name.is_empty() {
                    spec.mlir_name = regular_mlir_name(schema_name).leak();
                }
                index.by_schema_name.insert(schema_name, spec);
            }
            index.by_mlir_name.entry(spec.mlir_name).or_insert(spec);
        }
        Box::new(index)
    })
}

impl OpSpec {
    /// The spec of the operation with this name in MLIR, such as `ttnn.add`.
    pub fn of_mlir_name(name: &str) -> &'static Self {
        index().by_mlir_name.get(name).unwrap_or(&Self::UNKNOWN)
    }

    /// The spec of the table type `def`, rather than of a member of its `type` enum. Use this spec
    /// for facts about fields, such as their roles.
    pub fn of_table(def: &TableDef) -> &'static Self {
        index().by_schema_name.get(def.short_name()).unwrap_or(&Self::UNKNOWN)
    }

    /// Looks up a spec by the short name of a table, or by the name of a member of a `type` enum.
    ///
    /// If no row has that schema name, the lookup tries the corresponding MLIR name. This finds
    /// operations that earlier revisions stored differently. For example, the table `ZerosOp`
    /// became the enum member `Zeros`, and both are `ttnn.zeros`.
    pub fn of_schema_name(name: &str) -> &'static Self {
        let row = index().by_schema_name.get(name);
        row.unwrap_or_else(|| Self::of_mlir_name(&regular_mlir_name(name)))
    }
}

/// The MLIR name of an operation. `schema_name` is the short name of a table, or a member of a
/// table's `type` enum.
pub(crate) fn mlir_name_of(schema_name: &str) -> String {
    match index().by_schema_name.get(schema_name) {
        Some(spec) => spec.mlir_name.to_owned(),
        None => regular_mlir_name(schema_name),
    }
}

/// Derives an MLIR name by the convention that most operations follow: `RMSNormOp` becomes
/// `ttnn.rms_norm`, and `EnqueueProgramCommand` becomes `ttmetal.enqueue_program`.
fn regular_mlir_name(schema_name: &str) -> String {
    let (dialect, stem) = match schema_name.strip_suffix("Command") {
        Some(stem) => ("ttmetal.", stem),
        None => ("ttnn.", schema_name.strip_suffix("Op").unwrap_or(schema_name)),
    };
    let mut name = dialect.to_owned();
    let letters = stem.as_bytes();
    for (index, letter) in stem.char_indices() {
        if index > 0 && letter.is_ascii_uppercase() {
            let ends_acronym = letters.get(index + 1).is_some_and(u8::is_ascii_lowercase);
            if !letters[index - 1].is_ascii_uppercase() || ends_acronym {
                name.push('_');
            }
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

#[cfg(test)]
mod tests {
    use ttflat_catalog::Revision;
    use ttflat_flat::schema::Type;

    use super::*;
    use crate::model::ops::{ResultRule, Roles};

    /// The schema name and table type of every operation in `revision`.
    fn operations_of(revision: Revision) -> Vec<(&'static str, &'static TableDef)> {
        let mut operations = Vec::new();
        for holder in ["tt.target.ttnn.Operation", "tt.target.metal.Command"] {
            let Ok(holder) = revision.table(holder) else { continue };
            let Type::Union(bodies) = holder.field("type").unwrap().ty else { panic!() };
            for (_, body) in bodies.tables() {
                operations.push((body.short_name(), body));
                if let Some(Type::Enum(def)) = body.field("type").map(|field| field.ty) {
                    operations.extend(def.members.iter().map(|member| (member.0, body)));
                }
            }
        }
        operations
    }

    /// The names of all table fields that `spec` refers to.
    fn named_fields(spec: &OpSpec) -> Vec<&'static str> {
        let mut fields = spec.filled_fields.to_vec();
        match spec.roles {
            Roles::Listed { results, updated } => {
                fields.extend(results.iter().copied().chain(updated.iter().map(|name| name.0)));
            }
            Roles::UpdatesLastOf(list) => fields.push(list.0),
            Roles::ByFieldName | Roles::All(_) => {}
        }
        if let Some(ResultRule::AlongAxis(field)) = spec.result_rule {
            fields.push(field);
        }
        fields.extend(spec.flag.map(|flag| flag.path().0));
        fields.extend(spec.defaults_to_host.then_some("device"));
        fields.extend(spec.result_is_like_input.then_some("out"));
        fields
    }

    #[test]
    fn every_row_is_for_an_operation_of_the_newest_revision_or_a_retired_one() {
        let newest = operations_of(Revision::newest());
        let mut absent: Vec<_> = rows().iter().filter_map(|spec| spec.schema_name).collect();
        assert_eq!(absent.len(), index().by_schema_name.len(), "an operation has two rows");
        absent.retain(|name| !newest.iter().any(|operation| operation.0 == *name));
        assert_eq!(absent, ["MeshShardOp", "DeallocOp", "HostDeallocCommand", "DispatchCommand"]);
    }

    #[test]
    fn every_field_that_a_row_names_is_in_the_table_of_its_operation() {
        let operations: Vec<_> = Revision::all().flat_map(operations_of).collect();
        for (name, spec) in &index().by_schema_name {
            let tables: Vec<_> = operations.iter().filter(|found| found.0 == *name).collect();
            assert!(!tables.is_empty(), "no revision has {name}");
            for field in named_fields(spec) {
                assert!(
                    tables.iter().any(|found| found.1.field(field).is_some()),
                    "{name}.{field}"
                );
            }
        }
    }

    #[test]
    fn an_operation_of_an_earlier_revision_finds_its_row_by_its_mlir_name() {
        assert_eq!(OpSpec::of_schema_name("ZerosOp").result_rule, Some(ResultRule::Creation));
        assert_eq!(OpSpec::of_schema_name("Conv2dOp").result_rule, None);
    }

    #[test]
    fn mlir_names_are_in_snake_case_unless_a_row_says_otherwise() {
        for (name, expected) in [
            ("RMSNormOp", "ttnn.rms_norm"),
            ("NLPCreateQKVHeadsDecodeOp", "ttnn.nlp_create_qkv_heads_decode"),
            ("MaxPool2dWithIndicesOp", "ttnn.max_pool2d_with_indices"),
            ("SliceStaticOp", "ttnn.slice_static"),
            ("GeluBW", "ttnn.gelu_bw"),
            ("Log1p", "ttnn.log1p"),
            ("EnqueueProgramCommand", "ttmetal.enqueue_program"),
            ("NotEqual", "ttnn.ne"),
        ] {
            assert_eq!(mlir_name_of(name), expected);
        }
    }
}
