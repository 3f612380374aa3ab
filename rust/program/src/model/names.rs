//! The names of operations.

use ttflat_flat::read::Table;
use ttflat_flat::schema::{TableDef, Type};
use ttflat_support::Result;

const DIALECTS: [&str; 5] = ["ttnn.", "ttcore.", "func.", "ttmetal.", "tt."];

/// Whether `def` is a step of a program: a TTNN operation or a TTMetal command.
pub fn is_operation(def: &TableDef) -> bool {
    matches!(def.name, "tt.target.ttnn.Operation" | "tt.target.metal.Command")
}

/// The name in an operation's MLIR text, such as `ttnn.add`; without one, the name of its table.
pub fn operation_name<'a>(operation: &Table<'a>) -> Result<Option<&'a str>> {
    if let Some(name) = operation.field("debug_info")?.text().and_then(name_in_mlir) {
        return Ok(Some(name));
    }
    Ok(operation_body(operation)?.map(|body| body.def().short_name()))
}

/// The table of an operation's own fields. An outline has none.
pub fn operation_body<'a>(operation: &Table<'a>) -> Result<Option<Table<'a>>> {
    let is_known =
        operation.def().field("type").is_some_and(|field| !matches!(field.ty, Type::Unknown));
    Ok(if is_known { operation.field("type")?.table() } else { None })
}

/// The first name of a known dialect that is not an attribute (`#`), type (`!`) or symbol (`@`).
fn name_in_mlir(text: &str) -> Option<&str> {
    let is_separator = |byte: &u8| {
        !(byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'#' | b'!' | b'@' | b'%'))
    };
    let mut start = 0;
    for word in text.as_bytes().split(is_separator) {
        let is_in =
            |dialect: &&str| word.len() > dialect.len() && word.starts_with(dialect.as_bytes());
        if DIALECTS.iter().any(is_in) {
            return text.get(start..start + word.len());
        }
        start += word.len() + 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::name_in_mlir;

    #[test]
    fn the_name_is_found_in_generic_and_custom_syntax() {
        let generic = r#"%1 = "ttnn.add"(%0) <{dtype = #ttcore.type<bf16>}> : !ttnn.device"#;
        assert_eq!(name_in_mlir(generic), Some("ttnn.add"));
        assert_eq!(name_in_mlir("%2:2 = ttcore.load_cached(@f, [%a])"), Some("ttcore.load_cached"));
        assert_eq!(name_in_mlir("%0 = memref.alloc() : memref<4xf32, #ttcore.shard<4>>"), None);
        assert_eq!(name_in_mlir(""), None);
    }
}
