//! The name that MLIR gives to an operation's table.

use ttflat_flat::read::{Table, Value};
use ttflat_support::Result;

/// The tables, and members of their `type`, whose name in MLIR is not theirs in snake case.
const IRREGULAR: &[(&str, &str)] = &[
    ("AdamWOp", "ttnn.adamw"),
    ("AnnotateOp", "debug.annotate"),
    ("BreakpointOp", "debug.breakpoint"),
    ("CpuCommand", "func.call"),
    ("CpuOp", "func.call"),
    ("CumProdOp", "ttnn.cumprod"),
    ("CumSumOp", "ttnn.cumsum"),
    ("EltwiseTernaryWhereOp", "ttnn.where"),
    ("EmbeddingBackwardOp", "ttnn.embedding_bw"),
    ("Equal", "ttnn.eq"),
    ("FuncCallOp", "func.call"),
    ("GreaterEqual", "ttnn.ge"),
    ("GreaterThan", "ttnn.gt"),
    ("HostAllocCommand", "memref.alloc"),
    ("IsFinite", "ttnn.isfinite"),
    ("LessEqual", "ttnn.le"),
    ("LessThan", "ttnn.lt"),
    ("LoadCachedOp", "ttcore.load_cached"),
    ("MemorySnapshotOp", "debug.memory_snapshot"),
    ("MemrefCopyCommand", "memref.copy"),
    ("NotEqual", "ttnn.ne"),
    ("Pow", "ttnn.pow_tensor"),
    ("PrepareMoEComputeW0W1WeightsOp", "ttnn.prepare_moe_compute_w0_w1_weights"),
    ("PrepareMoEComputeW2WeightsOp", "ttnn.prepare_moe_compute_w2_weights"),
    ("PrintOp", "debug.print"),
    ("ReductionArgMaxOp", "ttnn.argmax"),
    ("ReductionProdOp", "ttnn.prod"),
    ("RegionEndOp", "debug.region_end"),
    ("RegionStartOp", "debug.region_start"),
    ("ReturnCommand", "func.return"),
    ("SDPABackwardOp", "ttnn.sdpa_bw"),
    ("SDPAForwardOp", "ttnn.sdpa_fw"),
    ("TopKOp", "ttnn.topk"),
    ("TopKRouterGptOp", "ttnn.topk_router_gpt"),
];

/// `RMSNorm` as `rms_norm`, and `MaxPool2d` as `max_pool2d`.
fn push_snake_case(out: &mut String, name: &str) {
    let letters = name.as_bytes();
    for (index, letter) in name.char_indices() {
        if index > 0 && letter.is_ascii_uppercase() {
            let ends_acronym = letters.get(index + 1).is_some_and(u8::is_ascii_lowercase);
            if !letters[index - 1].is_ascii_uppercase() || ends_acronym {
                out.push('_');
            }
        }
        out.push(letter.to_ascii_lowercase());
    }
}

/// The name in MLIR of a table or, where a table serves several operations, of its member.
pub(crate) fn mlir_name_of(name: &str) -> String {
    if let Some((_, irregular)) = IRREGULAR.iter().find(|(own, _)| *own == name) {
        return (*irregular).to_owned();
    }
    let (dialect, stem) = match name.strip_suffix("Command") {
        Some(stem) => ("ttmetal.", stem),
        None => ("ttnn.", name.strip_suffix("Op").unwrap_or(name)),
    };
    let mut text = dialect.to_owned();
    push_snake_case(&mut text, stem);
    text
}

/// The name in the schema of the operation that has `body` as the table of its own fields.
pub(crate) fn schema_name(body: &Table<'_>) -> Result<&'static str> {
    Ok(match body.field("type")? {
        Value::Enum(def, index) => def.members[index].0,
        _ => body.def().short_name(),
    })
}

/// The name in MLIR of that operation.
pub(crate) fn mlir_name(body: &Table<'_>) -> Result<String> {
    Ok(mlir_name_of(schema_name(body)?))
}

#[cfg(test)]
mod tests {
    use ttflat_flat::Revision;

    use super::*;

    #[test]
    fn regular_names_are_in_snake_case() {
        for (name, expected) in [
            ("RMSNormOp", "ttnn.rms_norm"),
            ("NLPCreateQKVHeadsDecodeOp", "ttnn.nlp_create_qkv_heads_decode"),
            ("MaxPool2dWithIndicesOp", "ttnn.max_pool2d_with_indices"),
            ("SliceStaticOp", "ttnn.slice_static"),
            ("GeluBW", "ttnn.gelu_bw"),
            ("Log1p", "ttnn.log1p"),
            ("EnqueueProgramCommand", "ttmetal.enqueue_program"),
        ] {
            assert_eq!(mlir_name_of(name), expected);
        }
    }

    #[test]
    fn every_irregular_name_is_in_the_newest_revision() {
        let listing = Revision::newest().layout().listing();
        let words: Vec<_> = listing.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        for (name, _) in IRREGULAR {
            assert!(words.contains(name), "{name}");
        }
    }
}
