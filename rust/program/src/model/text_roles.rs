//! What an operation does to each operand, where only its MLIR text is known.

use super::mlir::ParsedOperation;
use super::operands::Role;

/// The role of the operand at `position`. It is the role that the operation's table would give.
pub(super) fn operand_role(name: &str, position: usize) -> Role {
    match (name, position) {
        (
            "ttnn.deallocate"
            | "ttnn.dealloc"
            | "ttmetal.dealloc"
            | "ttmetal.deallocate_buffer"
            | "memref.dealloc",
            _,
        ) => Role::Frees,
        ("ttmetal.dispatch" | "ttmetal.enqueue_program", _) => Role::Updates,
        ("ttnn.adamw", 0 | 2..) => Role::Updates,
        (
            "ttnn.update_cache"
            | "ttnn.fill_cache"
            | "ttnn.paged_update_cache"
            | "ttnn.paged_fill_cache",
            0,
        ) => Role::Updates,
        (
            "ttnn.write_tensor"
            | "ttnn.copy"
            | "ttmetal.enqueue_write_buffer"
            | "ttmetal.enqueue_read_buffer"
            | "memref.copy",
            1,
        ) => Role::Updates,
        _ => Role::Reads,
    }
}

/// Whether this operation makes a tensor for a later one to write its result into.
///
/// Until early 2025, most operations took such a destination as their last operand. The dialect
/// `ttcore` was still called `tt` then, and the device's type was in it.
pub(super) fn makes_destination(parsed: &ParsedOperation<'_>) -> bool {
    let takes_early_device = parsed.operands.iter().any(|value| value.ty.starts_with("!tt.device"));
    match parsed.name {
        "ttnn.empty" | "ttnn.full" => takes_early_device,
        "ttmetal.alloc" => true,
        _ => false,
    }
}
