//! Lists the programs of a `.ttnn` or `.ttm` file of any revision, and their steps: the TTNN
//! operations or TTMetal commands.

use ttflat_catalog::Binary;
use ttflat_flat::read::{DEFAULT_MAX_EXPANSION, Table, check_structure};
use ttflat_flat::schema::{TableDef, Type};
use ttflat_support::Result;

use super::descriptor::member_name;
use super::operands::{Operand, Operands, id_of, is_reference, operands};
use super::ops::Role;

/// The field for the debug data that programs share. That data is read at most once for each
/// program, so a limit on the work leaves it out.
pub(crate) const DEBUG_FIELD: &str = "debug_info";

/// A TTNN or TTMetal program.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    /// The program's index in the file.
    pub index: usize,
    /// The program's name, which may be empty.
    pub name: &'a str,
    /// The `Program` table. The earliest `.ttm` files have no such table, so each of their command
    /// queues is treated as a program.
    pub table: Table<'a>,
}

/// A TTNN operation or a TTMetal command.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// The `Operation` or `Command` table.
    pub table: Table<'a>,
    /// The index of the command queue that holds the step. All operations of a TTNN program have
    /// the same index.
    pub queue: usize,
}

/// The programs of a binary. A system descriptor has none.
///
/// Fails if the file's tables are shared so heavily that walking them would take far longer than
/// the file's size suggests.
pub fn programs(binary: &Binary) -> Result<Vec<Program<'_>>> {
    programs_within(binary, DEFAULT_MAX_EXPANSION)
}

/// Like [`programs`], but the caller sets `max_expansion`, the limit on how much shared tables may
/// lengthen a walk of the file.
pub(crate) fn programs_within(binary: &Binary, max_expansion: usize) -> Result<Vec<Program<'_>>> {
    let root = binary.root()?;
    check_structure(root, DEBUG_FIELD, max_expansion)?;
    let mut programs = Vec::new();
    for table in [root.tables("programs")?, root.tables("command_queues")?].concat() {
        let name = table.text("name")?.unwrap_or("");
        programs.push(Program { index: programs.len(), name, table });
    }
    Ok(programs)
}

impl<'a> Program<'a> {
    /// Whether this is a TTNN program, rather than a TTMetal program.
    pub fn is_ttnn(&self) -> bool {
        self.table.def().field("operations").is_some()
    }

    /// Whether the program is private, which means that only other programs in the file can call
    /// it.
    pub fn is_private(&self) -> Result<bool> {
        Ok(self.table.int("private")? == Some(1))
    }

    /// The program's operations, or the commands of all its queues, in order.
    pub fn steps(&self) -> Result<Vec<Step<'a>>> {
        let mut holders = vec![self.table];
        for device_program in self.table.tables("device_programs")? {
            holders.extend(device_program.tables("command_queues")?);
        }
        let mut steps = Vec::new();
        for (queue, holder) in holders.iter().enumerate() {
            let field =
                if holder.def().field("operations").is_some() { "operations" } else { "commands" };
            steps.extend(
                holder.elements(field, |value| Some(Step { table: value.table()?, queue }))?,
            );
        }
        Ok(steps)
    }

    /// The program's input or output tensors. `side` is `inputs` or `outputs`. For TTMetal, this
    /// lists the input or output buffers of all its device programs.
    pub fn boundary(&self, side: &'static str) -> Result<Vec<Operand<'a>>> {
        let mut holders = self.table.tables("device_programs")?;
        if holders.is_empty() {
            holders.push(self.table);
        }
        let role = if side == "inputs" { Role::Defines } else { Role::Reads };
        let mut found = Vec::new();
        for holder in holders {
            for reference in holder.tables(side)? {
                if is_reference(reference.def()) {
                    found.push(Operand { field: side, role, id: id_of(&reference)?, reference });
                }
            }
        }
        Ok(found)
    }
}

impl<'a> Step<'a> {
    /// The step's name, as [`operation_name`] gives it.
    pub fn name(&self) -> Result<Option<&'a str>> {
        operation_name(&self.table)
    }

    /// The table in the step's `type` union, such as a `MatmulOp`. This is `None` in an outline.
    pub fn body(&self) -> Result<Option<Table<'a>>> {
        operation_body(&self.table)
    }

    /// The tensors or buffers that the step uses. This is empty in an outline.
    pub fn operands(&self) -> Result<Operands<'a>> {
        self.body()?.map_or(Ok(Operands::new()), |body| operands(&body))
    }

    /// The step's MLIR text, which may be empty.
    pub fn mlir(&self) -> Result<&'a str> {
        Ok(self.table.text("debug_info")?.unwrap_or(""))
    }

    /// The step's location in the source, which may be empty.
    pub fn location(&self) -> Result<&'a str> {
        Ok(self.table.text("loc_info")?.or(self.table.text("loc")?).unwrap_or(""))
    }
}

/// The text of the file's MLIR module, or an empty string if there is none.
pub(crate) fn module_text<'a>(root: &Table<'a>, program: &Program<'a>) -> Result<&'a str> {
    // Until August 2025 the module was not in the root table. Instead, every program's `debug_info`
    // pointed to it.
    match root.child(&["mlir"])?.or(program.table.child(&["debug_info", "mlir"])?) {
        Some(module) => Ok(module.text("source")?.unwrap_or_default()),
        None => Ok(""),
    }
}

const DIALECTS: [&str; 5] = ["ttnn.", "ttcore.", "func.", "ttmetal.", "tt."];

/// Whether `def` is the table type of a step: a TTNN `Operation` or a TTMetal `Command`.
pub fn is_operation(def: &TableDef) -> bool {
    matches!(def.name, "tt.target.ttnn.Operation" | "tt.target.metal.Command")
}

/// The name in an operation's MLIR text, such as `ttnn.add`. If the text has no name, this is the
/// name of the operation's table.
pub fn operation_name<'a>(operation: &Table<'a>) -> Result<Option<&'a str>> {
    if let Some(name) = operation.field("debug_info")?.text().and_then(name_in_mlir) {
        return Ok(Some(name));
    }
    Ok(operation_body(operation)?.map(|body| body.def().short_name()))
}

/// The table in an operation's `type` union, such as a `MatmulOp`. This is `None` in an outline.
pub fn operation_body<'a>(operation: &Table<'a>) -> Result<Option<Table<'a>>> {
    let is_known =
        operation.def().field("type").is_some_and(|field| !matches!(field.ty, Type::Unknown(_)));
    Ok(if is_known { operation.field("type")?.table() } else { None })
}

/// The name that the schema gives to an operation. This is the value of the `type` enum in `body`,
/// such as `Relu`. If there is no such enum, it is the table's name, such as `MatmulOp`.
pub(crate) fn schema_name(body: &Table<'_>) -> Result<&'static str> {
    Ok(member_name(body, "type")?.unwrap_or(body.def().short_name()))
}

/// The first word of `text` that starts with a known dialect. Attributes (`#`), types (`!`) and
/// symbols (`@`) keep their sigils, so they do not match.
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
