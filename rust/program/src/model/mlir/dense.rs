//! Decodes the elements of a constant in MLIR text: `dense<...>` or `dense_resource<...>`.

use ttflat_kernels::Element;

use super::module::Module;
use super::operation::ParsedOperation;
use super::syntax::{between, name_and_parameters, split_at_top_level};
use super::types::parse_tensor_type;

/// The attribute `value` of a constant, still as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dense<'a> {
    /// A list, one number for all elements, or quoted hexadecimal bytes.
    pub literal: &'a str,
    /// How many of the hexadecimal bytes come before the elements.
    header: usize,
    ty: &'a str,
}

/// The elements of a constant, in row-major order.
pub struct Elements {
    pub element: Element,
    pub shape: Vec<usize>,
    /// The little-endian bytes of every element, or of one element that stands for all.
    pub bytes: Vec<u8>,
}

impl Elements {
    /// Whether one element stands for all.
    pub fn is_splat(&self) -> bool {
        self.bytes.len() == self.element.size()
    }
}

impl<'a> Dense<'a> {
    /// The values of the constant whose own text is `operation`. That text leaves out large values,
    /// so they are looked up in the `function` of `module`.
    pub fn of(operation: &'a str, module: &Module<'a>, function: &str) -> Option<Self> {
        let line = match operation.contains("dense_resource<") {
            true => module.function(function)?.constant(operation)?,
            false => operation,
        };
        let (value, ty) = split_at_top_level(
            ParsedOperation::parse_any(line).ok()?.attribute_text("value")?,
            b':',
        )
        .ok()?;
        let (literal, header) = match name_and_parameters(value)? {
            ("dense", literal) => (literal, 0),
            ("dense_resource", name) => (module.resource(name)?, 4),
            _ => return None,
        };
        Some(Self { literal, header, ty: ty.unwrap_or_default() })
    }

    /// Returns `None` if the type or the syntax is not recognized. Numbers that are written out
    /// become float32, unless they are integers.
    pub fn elements(&self) -> Option<Elements> {
        let desc = parse_tensor_type(self.ty)?;
        let (stored, shape) = (desc.dtype.element()?, desc.lengths()?.to_vec());
        if let Some(digits) = between(self.literal, "\"0x", "\"") {
            let bytes = hex::decode(digits.get(2 * self.header..)?).ok()?;
            // MLIR packs booleans as bits.
            return (stored != Element::Bool).then_some(Elements { element: stored, shape, bytes });
        }
        let element = if stored.is_float() { Element::F32 } else { stored };
        let mut bytes = Vec::new();
        for word in self.literal.split([',', '[', ']', ' ']).filter(|word| !word.is_empty()) {
            let bits = match (word, word.strip_prefix("0x"), stored) {
                ("true" | "false", ..) => i128::from(word == "true"),
                (_, Some(digits), Element::F32) => i128::from_str_radix(digits, 16).ok()?,
                (_, Some(digits), Element::Bf16) => i128::from_str_radix(digits, 16).ok()? << 16,
                (_, _, Element::Bf16) => {
                    half::bf16::from_f32(word.parse().ok()?).to_f32().to_bits().into()
                }
                _ if stored.is_float() => word.parse::<f32>().ok()?.to_bits().into(),
                _ => word.parse().ok()?,
            };
            bytes.extend(&bits.to_le_bytes()[..element.size()]);
        }
        Some(Elements { element, shape, bytes })
    }
}
