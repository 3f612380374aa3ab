//! What an operation needs of the types, layouts and memory of its operands.
//!
//! `check` reports an operand that falls short. Authoring converts it first, where it can.

use ttflat_tensor::model::DataType::{
    self, BFloat4B, BFloat8B, BFloat16, Float32, Int32, UInt8, UInt16, UInt32,
};
use ttflat_tensor::model::{Layout, Memory, TensorDesc};

use super::violation::{Checked, violation};

pub(super) type Types = &'static [DataType];

/// Every type that the TTNN runtime has.
pub(super) const ANY_TYPE: Types =
    &[BFloat16, Float32, BFloat8B, BFloat4B, Int32, UInt32, UInt16, UInt8];
pub(super) const BUT_UINT8: Types = &[BFloat16, Float32, BFloat8B, BFloat4B, Int32, UInt32, UInt16];
pub(super) const FLOATS: Types = &[BFloat16, Float32, BFloat8B, BFloat4B];
pub(super) const FLOATS_AND_INT32: Types = &[BFloat16, Float32, BFloat8B, BFloat4B, Int32];
pub(super) const FLOATS_AND_WORDS: Types = &[BFloat16, Float32, BFloat8B, BFloat4B, Int32, UInt32];
pub(super) const WIDE_FLOATS: Types = &[BFloat16, Float32, BFloat8B];
pub(super) const WIDE_FLOATS_AND_INT32: Types = &[BFloat16, Float32, BFloat8B, Int32];
pub(super) const WIDE_INTEGERS: Types = &[Int32, UInt32, UInt16];
pub(super) const WORDS: Types = &[Int32, UInt32];

/// Which numbers an operation has a meaning for, whether or not the device can compute it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    Floats,
    Integers,
    Numbers,
}

/// Whether the operands may have different types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mixing {
    Never,
    /// Any floats go together.
    Floats,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Needs {
    pub domain: Domain,
    /// The types that the device computes it in.
    pub types: Types,
    pub mixing: Mixing,
    pub tiles: bool,
}

impl Needs {
    pub(super) const fn new(domain: Domain, types: Types) -> Self {
        Self { domain, types, mixing: Mixing::Never, tiles: false }
    }

    pub const fn tiled(self) -> Self {
        Self { tiles: true, ..self }
    }

    pub(super) const fn mixing_floats(self) -> Self {
        Self { mixing: Mixing::Floats, ..self }
    }

    /// Whether the operation `name` means anything for `operand`, where it is.
    pub fn applies_to(&self, name: &str, operand: &TensorDesc) -> Checked {
        let name = name.strip_prefix("ttnn.").unwrap_or(name);
        match self.domain {
            Domain::Floats if operand.dtype.is_integer() => {
                Err(violation!("type", "{name} needs floats, found {operand}"))
            }
            Domain::Integers if operand.dtype.is_float() => {
                Err(violation!("type", "{name} needs integers, found {operand}"))
            }
            _ if operand.memory == Memory::Host => {
                Err(violation!("placement", "{name} needs tensors on the device, found {operand}"))
            }
            _ => Ok(()),
        }
    }

    /// Whether the device can run the operation `name` on these operands as they are.
    pub fn met_by(&self, name: &str, operands: &[&TensorDesc]) -> Checked {
        for operand in operands {
            self.applies_to(name, operand)?;
            // A type that the runtime lacks altogether is reported for the tensor itself.
            if !self.types.contains(&operand.dtype) && ANY_TYPE.contains(&operand.dtype) {
                let types: Vec<_> = self.types.iter().map(|dtype| dtype.name()).collect();
                let types = types.join(", ");
                let text = format!("{name} takes only {types}, found {operand}");
                return Err(violation!("type", "{text}, so it needs a typecast"));
            }
            if self.tiles && operand.layout == Layout::RowMajor {
                return Err(violation!("layout", "{name} needs tiles, found {operand}"));
            }
            let first = operands[0].dtype;
            if !self.can_mix(first, operand.dtype) {
                let other = operand.dtype;
                return Err(violation!("type", "{name} cannot mix {first} and {other}"));
            }
        }
        Ok(())
    }

    pub fn can_mix(&self, a: DataType, b: DataType) -> bool {
        let is_unknown = a.format().is_none() || b.format().is_none();
        a == b || is_unknown || (self.mixing == Mixing::Floats && a.is_float() && b.is_float())
    }

    /// The type in which to compute with values of `dtype`: that type if the device can, or else a
    /// wider one that holds all its values. Where no such cast helps, it is `dtype` again.
    pub fn working_type(&self, dtype: DataType) -> DataType {
        if self.types.contains(&dtype) {
            return dtype;
        }
        let wider = match dtype {
            BFloat8B | BFloat4B => BFloat16,
            UInt8 | UInt16 => Int32,
            _ => dtype,
        };
        if self.types.contains(&wider) { wider } else { dtype }
    }
}

/// The narrowest type that holds the values of both, if they are two floats or two integers and
/// the runtime has such a type.
pub(crate) fn common_type(a: DataType, b: DataType) -> Option<DataType> {
    if a.is_float() != b.is_float() || matches!((a, b), (Int32, UInt32) | (UInt32, Int32)) {
        return None;
    }
    if !ANY_TYPE.contains(&a) || !ANY_TYPE.contains(&b) {
        return Some(a);
    }
    let widest_first = [Float32, BFloat16, BFloat8B, Int32, UInt32, UInt16];
    widest_first.into_iter().find(|&dtype| dtype == a || dtype == b).or(Some(a))
}
