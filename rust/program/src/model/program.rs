//! Programs and their steps, whichever revision or kind holds them.

use ttflat_flat::Binary;
use ttflat_flat::read::{DEFAULT_MAX_EXPANSION, Table, check_structure};
use ttflat_support::Result;

use super::names::{operation_body, operation_name};
use super::operands::{Operand, Operands, Role, id_of, is_reference, operands};

/// A TTNN or TTMetal program.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    /// Its place in the file.
    pub index: usize,
    /// Its name, which may be empty.
    pub name: &'a str,
    /// Its table. In the earliest `.ttm` files, that of a command queue.
    pub table: Table<'a>,
}

/// A TTNN operation or a TTMetal command.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// Its `Operation` or `Command`.
    pub table: Table<'a>,
    /// Which of its program's queues it is in.
    pub queue: usize,
}

/// The programs of a binary; none for a system descriptor.
///
/// A file that would take far longer to walk than its size suggests is refused here.
pub fn programs(binary: &Binary) -> Result<Vec<Program<'_>>> {
    programs_within(binary, DEFAULT_MAX_EXPANSION)
}

/// [`programs`], with another limit on how far shared tables may expand.
pub(crate) fn programs_within(binary: &Binary, max_expansion: usize) -> Result<Vec<Program<'_>>> {
    let root = binary.root()?;
    check_structure(root, max_expansion)?;
    let mut programs = Vec::new();
    for table in [root.tables("programs")?, root.tables("command_queues")?].concat() {
        let name = table.text("name")?.unwrap_or("");
        programs.push(Program { index: programs.len(), name, table });
    }
    Ok(programs)
}

impl<'a> Program<'a> {
    /// Whether it is a TTNN program, rather than a TTMetal one.
    pub fn is_ttnn(&self) -> bool {
        self.table.def().field("operations").is_some()
    }

    /// Whether only other programs call it.
    pub fn is_private(&self) -> Result<bool> {
        Ok(self.table.int("private")? == Some(1))
    }

    /// Its operations, or the commands of all its queues, in order.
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

    /// Its `inputs` or `outputs`; for TTMetal, the buffers of its device programs.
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
    /// See [`operation_name`].
    pub fn name(&self) -> Result<Option<&'a str>> {
        operation_name(&self.table)
    }

    /// The table of its own fields. An outline has none.
    pub fn body(&self) -> Result<Option<Table<'a>>> {
        operation_body(&self.table)
    }

    /// The tensors or buffers that it touches. An outline has none.
    pub fn operands(&self) -> Result<Operands<'a>> {
        self.body()?.map_or(Ok(Operands::new()), |body| operands(&body))
    }

    /// Its MLIR text; may be empty.
    pub fn mlir(&self) -> Result<&'a str> {
        Ok(self.table.text("debug_info")?.unwrap_or(""))
    }

    /// Where in the source it came from; may be empty.
    pub fn location(&self) -> Result<&'a str> {
        Ok(self.table.text("loc_info")?.or(self.table.text("loc")?).unwrap_or(""))
    }
}

/// The MLIR of the whole file that has this `root` and `program`. It may be empty.
pub(crate) fn module_text<'a>(root: &Table<'a>, program: &Program<'a>) -> Result<&'a str> {
    // Until August 2025 each program pointed to the module, which they all shared.
    match root.child(&["mlir"])?.or(program.table.child(&["debug_info", "mlir"])?) {
        Some(module) => Ok(module.text("source")?.unwrap_or_default()),
        None => Ok(""),
    }
}
