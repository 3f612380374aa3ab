//! The precision and speed with which an operation computes.

use flatbuffers::WIPOffset;
use ttflat_generated::common::MathFidelity;
use ttflat_generated::ttnn;

use crate::author::state::Fbb;

/// ttnn's `DeviceComputeKernelConfig`. `None` leaves a setting to the operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ComputeConfig {
    /// How many passes a multiplication takes, and so how many bits it uses.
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
