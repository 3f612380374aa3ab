//! The rule of each TTNN operation whose meaning is known, by its name in MLIR.
//!
//! To give an operation a rule, add a row here. Its required fields are in `required_fields.txt`.

use foldhash::HashMap;

use super::needs::Domain::{Floats, Integers, Numbers};
use super::needs::{
    ANY_TYPE, BUT_UINT8, FLOATS, FLOATS_AND_INT32, FLOATS_AND_WORDS, Needs, WIDE_FLOATS,
    WIDE_FLOATS_AND_INT32, WIDE_INTEGERS, WORDS,
};
use crate::lazy::Lazy;

/// How an operation's result follows from its operands and attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// One operand, and a result of the same shape.
    Unary,
    /// Two operands that broadcast.
    Binary,
    /// Three operands that broadcast.
    Ternary,
    /// As `Unary`, along the axis that this attribute names.
    AlongAxis(&'static str),
    /// Only the attribute `dim` is checked against the first operand.
    HasAxis,
    Concat,
    /// No operand; the attributes describe the result.
    Creation,
    Embedding,
    Matmul,
    /// The same values in another type, layout or memory.
    Move,
    Norm,
    Pad,
    Permute,
    Quantization,
    Reduction,
    Repeat,
    RepeatInterleave,
    Reshape,
    Slice,
    Transpose,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    /// The operation's name in MLIR.
    pub name: &'static str,
    pub family: Family,
    /// What every operand must be. `None` leaves that to the family.
    pub needs: Option<Needs>,
}

const ANYTHING: Needs = Needs::new(Numbers, ANY_TYPE);
const FLOAT_FUNCTION: Needs = Needs::new(Floats, FLOATS);
const ARITHMETIC: Needs = Needs::new(Numbers, BUT_UINT8).tiled();
const WIDE_FLOAT_TILES: Needs = Needs::new(Floats, WIDE_FLOATS).tiled();

/// Names without their dialect, and the rule that they share.
#[rustfmt::skip]
const ROWS: &[(&str, Family, Option<Needs>)] = &[
    ("abs relu relu6", Family::Unary, Some(ANYTHING)),
    ("neg", Family::Unary, Some(Needs::new(Numbers, FLOATS_AND_INT32))),
    ("sign", Family::Unary, Some(Needs::new(Numbers, FLOATS))),
    ("logical_not", Family::Unary, Some(Needs::new(Numbers, BUT_UINT8))),
    ("bitwise_not", Family::Unary, Some(Needs::new(Integers, WIDE_INTEGERS).tiled())),
    ("clamp_scalar", Family::Unary, Some(Needs::new(Numbers, FLOATS_AND_WORDS))),
    ("acos asin asinh atan cbrt ceil cos erf erfc exp expm1 floor gelu", Family::Unary, Some(FLOAT_FUNCTION)),
    ("hardsigmoid isfinite leaky_relu log log1p mish reciprocal rsqrt", Family::Unary, Some(FLOAT_FUNCTION)),
    ("sigmoid silu sin sqrt tan tanh", Family::Unary, Some(FLOAT_FUNCTION)),
    ("pow_scalar dropout", Family::Unary, Some(ANYTHING)),

    ("add subtract multiply eq ne ge gt le lt", Family::Binary, Some(ARITHMETIC.mixing_floats())),
    ("logical_and logical_or logical_xor", Family::Binary, Some(ARITHMETIC.mixing_floats())),
    ("maximum minimum remainder", Family::Binary, Some(ARITHMETIC)),
    ("divide", Family::Binary, Some(Needs::new(Numbers, FLOATS).tiled().mixing_floats())),
    ("pow_tensor", Family::Binary, Some(Needs::new(Numbers, FLOATS).tiled())),
    ("atan2", Family::Binary, Some(FLOAT_FUNCTION.tiled())),
    ("bitwise_and bitwise_or bitwise_xor", Family::Binary, Some(Needs::new(Integers, WIDE_INTEGERS).tiled())),
    ("logical_left_shift logical_right_shift", Family::Binary, Some(Needs::new(Integers, WORDS).tiled())),
    ("where", Family::Ternary, Some(Needs::new(Numbers, FLOATS_AND_WORDS).tiled())),

    ("matmul linear", Family::Matmul, Some(FLOAT_FUNCTION.tiled().mixing_floats())),
    ("softmax", Family::AlongAxis("dimension"), Some(WIDE_FLOAT_TILES)),
    ("layer_norm rms_norm", Family::Norm, Some(WIDE_FLOAT_TILES.mixing_floats())),
    ("sum max min", Family::Reduction, Some(Needs::new(Numbers, WIDE_FLOATS_AND_INT32))),
    ("mean", Family::Reduction, Some(Needs::new(Floats, WIDE_FLOATS))),
    ("cumsum cumprod", Family::AlongAxis("dim"), Some(ANYTHING.tiled())),
    ("argmax gather scatter sort topk", Family::HasAxis, None),
    ("embedding", Family::Embedding, None),
    ("quantize dequantize requantize", Family::Quantization, None),

    ("concat", Family::Concat, Some(ANYTHING)),
    ("pad", Family::Pad, None),
    ("permute", Family::Permute, Some(ANYTHING)),
    ("repeat", Family::Repeat, Some(ANYTHING)),
    ("repeat_interleave", Family::RepeatInterleave, Some(ANYTHING)),
    ("reshape", Family::Reshape, Some(Needs::new(Numbers, BUT_UINT8))),
    ("slice_static", Family::Slice, Some(ANYTHING)),
    ("transpose", Family::Transpose, Some(ANYTHING)),

    ("from_device to_device to_layout to_memory_config typecast", Family::Move, None),
    ("arange constant empty full ones rand zeros", Family::Creation, None),
];

static RULES: Lazy<HashMap<&str, Rule>> = Lazy::new(|| {
    let mut rules = HashMap::default();
    for &(names, family, needs) in ROWS {
        for short in names.split(' ') {
            rules.insert(short, Rule { name: format!("ttnn.{short}").leak(), family, needs });
        }
    }
    rules
});

/// The rule of the operation with this name, with or without its dialect.
pub(crate) fn rule(name: &str) -> Option<&'static Rule> {
    RULES.get(name.strip_prefix("ttnn.").unwrap_or(name))
}

#[cfg(test)]
mod tests {
    use ttflat_flat::Revision;
    use ttflat_flat::schema::Type;

    use super::super::names::mlir_name_of;
    use super::*;

    #[test]
    fn every_rule_is_for_an_operation_of_the_newest_revision() {
        let operation = Revision::newest().table("tt.target.ttnn.Operation").unwrap();
        let Type::Union(bodies) = operation.field("type").unwrap().ty else { panic!() };
        let mut names = Vec::new();
        for body in &bodies.tables {
            match body.field("type").map(|field| field.ty) {
                Some(Type::Enum(def)) => {
                    names.extend(def.members.iter().map(|m| mlir_name_of(m.0)))
                }
                _ => names.push(mlir_name_of(body.short_name())),
            }
        }
        for rule in RULES.values() {
            assert!(names.iter().any(|name| name == rule.name), "{}", rule.name);
        }
    }
}
