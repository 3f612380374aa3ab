//! Whether today's TTNN runtime can run an operation whose shapes are right.
//!
//! These facts come from the runtime's source and from running it on a mock device.

use ttflat_flat::read::Value;
use ttflat_tensor::model::{
    BufferType, DataType, Layout, Memory, MemoryConfig, MemoryLayout, TensorDesc,
};

use super::call::Call;
use super::declared::{is_true_division, result_is_as_declared};
use super::operations::{Family, Rule};
use super::violation::{Checked, violation};
use super::{quantization, shapes, tensors};

/// The height and width of a tile.
const TILE: i64 = 32;

/// Only the last this many axes of elementwise operands broadcast.
const MAX_BROADCAST_RANK: usize = 6;

/// Whether the device's matmul takes operands with these batches as they are.
pub(crate) fn batches_match(a: &[i64], b: &[i64]) -> bool {
    let [batch_a, batch_b] = [a, b].map(shapes::batch);
    let is_single = |batch: &[i64]| batch.iter().all(|&length| length == 1);
    is_single(batch_b) || (a.len() == b.len() && (batch_a == batch_b || is_single(batch_a)))
}

/// Whether the device broadcasts elementwise operands of these shapes.
pub(crate) fn broadcasts(a: &[i64], b: &[i64]) -> Checked {
    if a == b {
        return Ok(());
    }
    let outer = |shape: &[i64]| {
        let outer = &shape[..shape.len().saturating_sub(MAX_BROADCAST_RANK)];
        outer.iter().copied().skip_while(|&length| length == 1).collect::<Vec<_>>()
    };
    if a.contains(&0) || b.contains(&0) || outer(a) != outer(b) {
        return Err(violation!("shape", "the device cannot broadcast {a:?} with {b:?}"));
    }
    Ok(())
}

/// Whether a concat of these tensors along `axis` keeps their tiles whole.
pub(crate) fn joins_whole_tiles(inputs: &[&TensorDesc], axis: usize) -> bool {
    inputs.iter().all(|input| axis + 2 < input.shape.len() || input.shape[axis] % TILE == 0)
}

/// Whether a slice that starts at `begins` keeps its tiles whole.
pub(crate) fn cuts_whole_tiles(begins: &[i64], steps: &[i64]) -> bool {
    begins.iter().rev().take(2).all(|begin| begin % TILE == 0) && steps.iter().all(|&s| s == 1)
}

/// Whether the device can repeat the elements of `input`. It reshapes a vector first, which it
/// cannot do in uint8.
pub(crate) fn can_interleave(input: &TensorDesc) -> bool {
    input.dtype != DataType::UInt8 || input.shape.len() != 1
}

/// Checks what the runtime needs of a call, apart from its fields and its tensors themselves.
pub(crate) fn can_run(rule: &Rule, call: &Call<'_>) -> Checked {
    let Some(result) = call.result.filter(|result| result.dtype != DataType::Unknown) else {
        return Ok(());
    };
    takes_operands(rule, call, result)?;
    result_is_as_declared(rule, call, result)
}

fn takes_operands(rule: &Rule, call: &Call<'_>, result: &TensorDesc) -> Checked {
    let name = rule.name;
    if rule.family == Family::Creation {
        return creation(name, call);
    }
    let Some(&input) = call.operands.first() else { return Ok(()) };
    if let Some(needs) = rule.needs {
        // A norm's weight and bias have rules of their own, and a reshape may be on the host.
        match rule.family {
            Family::Norm => needs.met_by(name, &call.operands[..1])?,
            Family::Reshape if input.memory == Memory::Host => {}
            _ if is_true_division(rule, call) => {}
            _ => needs.met_by(name, &call.operands)?,
        }
        if input.memory.is_device() && result.memory == Memory::Host {
            return Err(violation!(
                "placement",
                "{name} gives a tensor on the device, not {result}"
            ));
        }
    }
    match (rule.family, &call.operands[1..]) {
        (Family::Binary, [other]) => broadcasts(&input.shape, &other.shape),
        (Family::Unary, _) if name == "ttnn.clamp_scalar" => clamp(call),
        (Family::Matmul, [b, ..]) => matmul(name, call, input, b),
        (Family::Norm, parameters) => norm(name, input, parameters),
        (Family::Embedding, [weight]) => embedding(input, weight),
        (Family::Quantization, _) => {
            quantization::supported(name, input, result.dtype, call.has("axis"))
        }
        (Family::RepeatInterleave, _) if !can_interleave(input) => {
            Err(violation!("type", "{name} takes no vector of uint8, found {input}"))
        }
        (Family::Transpose, _) if input.shape.len() == 1 && input.layout.is_tiled() => {
            Err(violation!("shape", "{name} takes no vector in tiles, found {input}"))
        }
        (Family::Move, _) => movement(name, input, result),
        (Family::Concat | Family::Slice, _) => whole_tiles(rule, call, input),
        _ => Ok(()),
    }
}

/// The runtime reads both limits as the type of the lower one.
fn clamp(call: &Call<'_>) -> Checked {
    let limit = |name| call.stored(name).table()?.field("value").ok();
    let is_ordered = match (limit("min"), limit("max")) {
        (Some(Value::Float(low)), Some(Value::Float(high))) => low <= high,
        // A uint32 is stored as its bits, so the order of integers depends on the tensor's type.
        (Some(Value::Int(low)), Some(Value::Int(high))) => match call.operands[0].dtype {
            DataType::UInt32 => low as u32 <= high as u32,
            _ => low <= high,
        },
        (Some(_), Some(_)) => false,
        _ => true,
    };
    if is_ordered {
        return Ok(());
    }
    Err(violation!("attribute", "expected min to be at most max, and of the same type"))
}

fn creation(name: &str, call: &Call<'_>) -> Checked {
    if name == "ttnn.arange" && matches!(call.stored("step"), Value::Float(0.0)) {
        return Err(violation!("attribute", "{name} needs a step other than 0"));
    }
    if let Some(stored) = call.member_name("input_dtype") {
        tensors::supported_type(DataType::from_schema_name(stored))?;
    }
    Ok(())
}

fn movement(name: &str, input: &TensorDesc, result: &TensorDesc) -> Checked {
    let is_misplaced = match name {
        "ttnn.to_device" => result.memory == Memory::Host,
        "ttnn.from_device" => input.memory == Memory::Host || result.memory.is_device(),
        "ttnn.to_memory_config" => input.memory == Memory::Host || result.memory == Memory::Host,
        _ => input.memory == Memory::Host && result.memory.is_device(),
    };
    if is_misplaced {
        return Err(violation!("placement", "{name} cannot turn {input} into {result}"));
    }
    Ok(())
}

fn matmul(name: &str, call: &Call<'_>, a: &TensorDesc, b: &TensorDesc) -> Checked {
    if !batches_match(&a.shape, &b.shape) {
        return Err(violation!(
            "shape",
            "{name} cannot broadcast the batches of {:?} and {:?}; repeat them first",
            a.shape,
            b.shape
        ));
    }
    for (operand, flag) in [(a, "transpose_a"), (b, "transpose_b")] {
        if operand.shape.len() == 1 && call.is_set(flag) {
            return Err(violation!("shape", "{name} cannot transpose a vector"));
        }
    }
    let is_in_l1_shards =
        |config: &&MemoryConfig| config.is_sharded() && config.buffer_type == BufferType::L1;
    if b.memory.config().filter(is_in_l1_shards).is_some() && !call.has("matmul_program_config") {
        return Err(violation!("memory-config", "{name} needs a program config for a sharded b"));
    }
    Ok(())
}

fn norm(name: &str, input: &TensorDesc, parameters: &[&TensorDesc]) -> Checked {
    if input.memory.config().is_some_and(|c| c.memory_layout == MemoryLayout::HeightSharded) {
        return Err(violation!("memory-config", "{name} takes no height_sharded input"));
    }
    for parameter in parameters {
        if parameter.dtype.is_integer() || parameter.memory == Memory::Host {
            return Err(violation!("type", "{name} needs floats on the device, found {parameter}"));
        }
        if parameter.layout == Layout::RowMajor && parameter.shape.last() != Some(&TILE) {
            let expected = "a weight or bias in tiles, or in rows of 32";
            return Err(violation!("layout", "{name} needs {expected}, found {parameter}"));
        }
    }
    Ok(())
}

fn embedding(indices: &TensorDesc, weight: &TensorDesc) -> Checked {
    let are_indices = matches!(indices.dtype, DataType::UInt32 | DataType::BFloat16);
    if are_indices && weight.dtype == DataType::BFloat16 {
        return Ok(());
    }
    Err(violation!(
        "type",
        "ttnn.embedding needs uint32 indices and a bfloat16 weight, found {} and {}",
        indices.dtype,
        weight.dtype
    ))
}

/// The device cuts and joins parts of tiles in rows, which a block float does not have.
fn whole_tiles(rule: &Rule, call: &Call<'_>, input: &TensorDesc) -> Checked {
    if !input.dtype.is_block_float() {
        return Ok(());
    }
    let is_whole = match (call.number("dim"), call.numbers("begins"), call.numbers("step")) {
        (Some(dim), ..) => {
            joins_whole_tiles(&call.operands, shapes::axis("dim", dim, &input.shape)?)
        }
        (_, Some(begins), Some(steps)) => cuts_whole_tiles(&begins, &steps),
        _ => true,
    };
    if is_whole {
        return Ok(());
    }
    Err(violation!("type", "{} of {} must keep tiles whole", rule.name, input.dtype))
}
