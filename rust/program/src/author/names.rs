//! Names as users type them.

use ttflat_generated::common::MathFidelity;
use ttflat_support::{Result, error, quoted};

/// A name without letter case, underscores or surrounding spaces.
pub(super) fn normalized(name: &str) -> String {
    name.trim().replace('_', "").to_ascii_lowercase()
}

/// The math fidelity with a name such as `HiFi4`, in any letter case.
pub fn math_fidelity(name: &str) -> Result<MathFidelity> {
    let wanted = normalized(name);
    for &member in MathFidelity::ENUM_VALUES {
        if member.variant_name().map(normalized).as_ref() == Some(&wanted) {
            return Ok(member);
        }
    }
    Err(error!(Value, "expected LoFi, HiFi2, HiFi3 or HiFi4, found {}", quoted(name)))
}
