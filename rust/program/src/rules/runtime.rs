//! Checks that the current TTNN runtime can run an operation, and that it would produce the
//! declared result. The operation's shapes are assumed to have been checked already.
//!
//! These facts come from the runtime's source and from running it on a mock device.

use ttflat_flat::read::Value;
use ttflat_tensor::model::{
    BufferType, DataType, Layout, Memory, MemoryConfig, MemoryLayout, TensorDesc,
};

use super::call::Call;
use super::violation::{Checked, violation};
use super::{quantization, shapes, tensors};
use crate::model::ops::{OpSpec, ResultRule};

/// The height and width of a tile.
const TILE: i64 = 32;

/// Elementwise operands broadcast only along this many of their last axes.
const MAX_BROADCAST_RANK: usize = 6;

/// Whether the device's matmul accepts the batch axes of the shapes `a` and `b` without an explicit
/// repeat to broadcast them.
pub(crate) fn batches_match(a: &[i64], b: &[i64]) -> bool {
    let [batch_a, batch_b] = [a, b].map(shapes::batch);
    let is_single = |batch: &[i64]| batch.iter().all(|&length| length == 1);
    is_single(batch_b) || (a.len() == b.len() && (batch_a == batch_b || is_single(batch_a)))
}

/// Checks that the device can broadcast elementwise operands of these shapes.
pub(crate) fn broadcasts(a: &[i64], b: &[i64]) -> Checked {
    if a == b {
        return Ok(());
    }
    let outer = |shape: &[i64]| {
        let outer = &shape[..shape.len().saturating_sub(MAX_BROADCAST_RANK)];
        outer.iter().copied().skip_while(|&length| length == 1).collect::<Vec<_>>()
    };
    if a.contains(&0) || b.contains(&0) || outer(a) != outer(b) {
        return Err(violation!(Shape, "the device cannot broadcast {a:?} with {b:?}"));
    }
    Ok(())
}

/// Whether a concat of these tensors along `axis` keeps their tiles whole.
pub(crate) fn joins_whole_tiles(inputs: &[&TensorDesc], axis: usize) -> bool {
    // An input with no descriptor has an empty shape, and so may lack the axis.
    let is_whole = |shape: &[i64]| shape.get(axis).is_none_or(|length| length % TILE == 0);
    inputs.iter().all(|input| axis + 2 < input.shape.len() || is_whole(&input.shape))
}

/// Whether a slice starts on a tile boundary and has only steps of 1, so that no tile is
/// rearranged.
pub(crate) fn cuts_whole_tiles(begins: &[i64], steps: &[i64]) -> bool {
    begins.iter().rev().take(2).all(|begin| begin % TILE == 0) && steps.iter().all(|&s| s == 1)
}

/// Whether the device can run `repeat_interleave` on `input`. A uint8 tensor of rank 1 fails,
/// because the device first reshapes a rank-1 input, and reshape does not support uint8.
pub(crate) fn can_interleave(input: &TensorDesc) -> bool {
    input.dtype != DataType::UInt8 || input.shape.len() != 1
}

/// Checks that the runtime can run the operation `call`. Required fields and the descriptors of
/// single tensors are checked elsewhere.
pub(crate) fn can_run(spec: &OpSpec, call: &Call<'_>) -> Checked {
    let Some(result_rule) = spec.result_rule else { return Ok(()) };
    let Some(result) = call.result.filter(|result| result.dtype != DataType::Unknown) else {
        return Ok(());
    };
    takes_operands(spec, result_rule, call, result)?;
    result_is_as_declared(spec, call, result)
}

fn takes_operands(
    spec: &OpSpec,
    result_rule: ResultRule,
    call: &Call<'_>,
    result: &TensorDesc,
) -> Checked {
    let name = spec.mlir_name;
    if matches!(result_rule, ResultRule::Creation | ResultRule::Arange) {
        return creation(name, call);
    }
    let Some(&input) = call.operands.first() else { return Ok(()) };
    if let Some(constraints) = spec.constraints {
        // Three cases are exempt from `constraints`: a norm's weight and bias, which `norm` checks;
        // a reshape on the host; and a division of int32 into float32.
        match result_rule {
            ResultRule::Norm => constraints.check_operands(name, &call.operands[..1])?,
            ResultRule::Reshape if input.memory == Memory::Host => {}
            _ if is_true_division(spec, call) => {}
            _ => constraints.check_operands(name, &call.operands)?,
        }
        if input.memory.is_device() && result.memory == Memory::Host {
            return Err(violation!(Placement, "{name} gives a tensor on the device, not {result}"));
        }
    }
    match (result_rule, &call.operands[1..]) {
        (ResultRule::Binary, [other]) => broadcasts(&input.shape, &other.shape),
        (ResultRule::Unary, _) if name == "ttnn.clamp_scalar" => clamp(call),
        (ResultRule::Matmul, [b, ..]) => matmul(name, call, input, b),
        (ResultRule::Norm, parameters) => norm(name, input, parameters),
        (ResultRule::Embedding, [weight]) => embedding(input, weight),
        (ResultRule::Quantization, _) => {
            quantization::supported(name, input, result.dtype, call.has("axis"))
        }
        (ResultRule::RepeatInterleave, _) if !can_interleave(input) => {
            Err(violation!(Type, "{name} takes no vector of uint8, found {input}"))
        }
        (ResultRule::Transpose, _) if input.shape.len() == 1 && input.layout.is_tiled() => {
            Err(violation!(Shape, "{name} takes no vector in tiles, found {input}"))
        }
        (ResultRule::Move, _) => movement(name, input, result),
        (ResultRule::Concat | ResultRule::Slice, _) => whole_tiles(spec, call, input),
        _ => Ok(()),
    }
}

/// Checks that a clamp's `min` is at most its `max`. Both must have the same type, because the
/// runtime reads both with the type of `min`.
fn clamp(call: &Call<'_>) -> Checked {
    let limit = |name| call.stored(name).table()?.field("value").ok();
    let is_ordered = match (limit("min"), limit("max")) {
        (Some(Value::Float(low)), Some(Value::Float(high))) => low <= high,
        // A uint32 limit is stored as an int32 with the same bits, so compare the limits as
        // unsigned if the tensor is uint32.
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
    Err(violation!(Attribute, "expected min to be at most max, and of the same type"))
}

fn creation(name: &str, call: &Call<'_>) -> Checked {
    if name == "ttnn.arange" && matches!(call.stored("step"), Value::Float(0.0)) {
        return Err(violation!(Attribute, "{name} needs a step other than 0"));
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
        return Err(violation!(Placement, "{name} cannot turn {input} into {result}"));
    }
    Ok(())
}

fn matmul(name: &str, call: &Call<'_>, a: &TensorDesc, b: &TensorDesc) -> Checked {
    if !batches_match(&a.shape, &b.shape) {
        return Err(violation!(
            Shape,
            "{name} cannot broadcast the batches of {:?} and {:?}; repeat them first",
            a.shape,
            b.shape
        ));
    }
    for (operand, flag) in [(a, "transpose_a"), (b, "transpose_b")] {
        if operand.shape.len() == 1 && call.is_set(flag) {
            return Err(violation!(Shape, "{name} cannot transpose a vector"));
        }
    }
    let is_in_l1_shards =
        |config: &&MemoryConfig| config.is_sharded() && config.buffer_type == BufferType::L1;
    if b.memory.config().filter(is_in_l1_shards).is_some() && !call.has("matmul_program_config") {
        return Err(violation!(MemoryConfig, "{name} needs a program config for a sharded b"));
    }
    Ok(())
}

fn norm(name: &str, input: &TensorDesc, parameters: &[&TensorDesc]) -> Checked {
    if input.memory.config().is_some_and(|c| c.memory_layout == MemoryLayout::HeightSharded) {
        return Err(violation!(MemoryConfig, "{name} takes no height_sharded input"));
    }
    for parameter in parameters {
        if parameter.dtype.is_integer() || parameter.memory == Memory::Host {
            return Err(violation!(Type, "{name} needs floats on the device, found {parameter}"));
        }
        if parameter.layout == Layout::RowMajor && parameter.shape.last() != Some(&TILE) {
            let expected = "a weight or bias in tiles, or in rows of 32";
            return Err(violation!(Layout, "{name} needs {expected}, found {parameter}"));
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
        Type,
        "ttnn.embedding needs uint32 indices and a bfloat16 weight, found {} and {}",
        indices.dtype,
        weight.dtype
    ))
}

/// Checks that a concat or slice of block floats keeps tiles whole. To cut inside a tile, the
/// device converts to the row-major layout, which block floats do not have.
fn whole_tiles(spec: &OpSpec, call: &Call<'_>, input: &TensorDesc) -> Checked {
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
    Err(violation!(Type, "{} of {} must keep tiles whole", spec.mlir_name, input.dtype))
}

/// Whether the operation divides int32 operands into a float32 result, which the device does with
/// no cast.
fn is_true_division(spec: &OpSpec, call: &Call<'_>) -> bool {
    spec.mlir_name == "ttnn.divide"
        && call.result.is_some_and(|result| result.dtype == DataType::Float32)
        && call.operands.iter().all(|operand| operand.dtype == DataType::Int32)
}

/// The data type that the runtime gives the result. Returns `None` if the type is unknown, or if
/// the runtime simply uses the type in the result's descriptor.
fn given_type(spec: &OpSpec, call: &Call<'_>) -> Option<DataType> {
    if let Some(asked) = call.member_name("dtype").or(call.member_name("output_dtype")) {
        return Some(DataType::from_schema_name(asked));
    }
    match spec.result_rule? {
        ResultRule::Quantization if spec.mlir_name == "ttnn.dequantize" => Some(DataType::BFloat16),
        ResultRule::Quantization => Some(DataType::Int32),
        ResultRule::Creation | ResultRule::Embedding | ResultRule::HasAxis => None,
        ResultRule::Arange | ResultRule::Matmul | ResultRule::Norm => None,
        _ if spec.mlir_name == "ttnn.typecast" || is_true_division(spec, call) => None,
        _ => call.operands.first().map(|input| input.dtype),
    }
}

/// The layout that the runtime gives the result, or `None` if that is unknown.
fn given_layout(spec: &OpSpec, call: &Call<'_>) -> Option<Layout> {
    if let Some(asked) = call.member_name("layout") {
        return Some(Layout::from_schema_name(asked));
    }
    match spec.result_rule? {
        ResultRule::Creation | ResultRule::Embedding | ResultRule::HasAxis | ResultRule::Pad => {
            None
        }
        _ if spec.mlir_name == "ttnn.to_layout" => None,
        _ => call.operands.first().map(|input| input.layout),
    }
}

/// Checks that the result has the type and layout that its descriptor declares. The runtime mostly
/// ignores that descriptor, so a wrong descriptor would cause a failure only in a later operation.
fn result_is_as_declared(spec: &OpSpec, call: &Call<'_>, result: &TensorDesc) -> Checked {
    let name = spec.mlir_name;
    if let Some(given) = given_type(spec, call)
        && given != result.dtype
        && given != DataType::Unknown
    {
        let declared = result.dtype;
        return Err(violation!(Type, "{name} gives {given}, but its result says {declared}"));
    }
    if let Some(given) = given_layout(spec, call)
        && given != result.layout
        && given != Layout::Unknown
    {
        let declared = result.layout;
        return Err(violation!(Layout, "{name} gives {given}, but its result says {declared}"));
    }
    Ok(())
}
