//! Settings that trade precision for speed in an operation or a kernel.

use flatbuffers::WIPOffset;
use ttflat_generated::common::MathFidelity;
use ttflat_generated::ttnn;
use ttflat_support::{Result, error, quoted};

use super::state::Fbb;

/// ttnn's `DeviceComputeKernelConfig`. For a setting that is `None`, the operation uses its own
/// default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ComputeConfig {
    /// How many passes a multiplication takes. More passes use more bits of the operands.
    pub math_fidelity: Option<MathFidelity>,
    /// Whether functions such as `exp` are approximated.
    pub math_approx_mode: Option<bool>,
    /// Whether sums are kept in float32.
    pub fp32_dest_acc_en: Option<bool>,
    /// Whether partial results are added up in L1.
    pub packer_l1_acc: Option<bool>,
    /// Whether the whole destination register is used at once.
    pub dst_full_sync_en: Option<bool>,
}

impl ComputeConfig {
    pub(super) fn write(
        self,
        fbb: &mut Fbb,
    ) -> WIPOffset<ttnn::DeviceComputeKernelConfig<'static>> {
        let args = ttnn::DeviceComputeKernelConfigArgs {
            math_fidelity: self.math_fidelity,
            math_approx_mode: self.math_approx_mode,
            fp32_dest_acc_en: self.fp32_dest_acc_en,
            packer_l1_acc: self.packer_l1_acc,
            dst_full_sync_en: self.dst_full_sync_en,
        };
        ttnn::DeviceComputeKernelConfig::create(fbb, &args)
    }
}

/// Returns `name` in lower case, without underscores or surrounding spaces, so that different
/// spellings of a name compare equal.
pub(super) fn normalized(name: &str) -> String {
    name.trim().replace('_', "").to_ascii_lowercase()
}

/// Parses the name of a math fidelity, such as `HiFi4`, in any letter case.
pub fn math_fidelity(name: &str) -> Result<MathFidelity> {
    let wanted = normalized(name);
    for &member in MathFidelity::ENUM_VALUES {
        if member.variant_name().map(normalized).as_ref() == Some(&wanted) {
            return Ok(member);
        }
    }
    Err(error!(Value, "expected LoFi, HiFi2, HiFi3 or HiFi4, found {}", quoted(name)))
}
