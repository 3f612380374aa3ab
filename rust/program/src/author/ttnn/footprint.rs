//! The device memory that a program's live tensors take, counted as they come and go.
//!
//! The machine is known only when the program is saved. So this counts for the roomiest preset,
//! the p150, and what does not fit there fits nowhere.

use ttflat_tensor::model::TensorDesc;

use crate::model::memory::{self, Capacity, DeviceMemory, byte_size};
use crate::rules::{Checked, Violation};

const L1: Capacity =
    Capacity { banks: 110, spare_banks: 0, bytes_per_bank: 1_461_376, alignment: 16 };
const DRAM: Capacity =
    Capacity { banks: 8, spare_banks: 0, bytes_per_bank: 4_270_669_056, alignment: 64 };

/// Bytes of DRAM in all, and of L1 on the fullest core.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footprint {
    pub dram: u64,
    pub l1: u64,
}

impl Footprint {
    pub fn of(desc: &TensorDesc) -> Self {
        // A size that overflows is above every capacity, and sums of this one cannot overflow.
        let too_large = 2 * DRAM.bytes();
        let size = |capacity, pick: fn(memory::Footprint) -> u64| {
            memory::Footprint::of(desc, Some(capacity)).map_or(too_large, pick).min(too_large)
        };
        match DeviceMemory::of(desc) {
            Some(DeviceMemory::Dram) => Self { dram: size(DRAM, |room| room.bytes), l1: 0 },
            Some(DeviceMemory::L1) => Self { dram: 0, l1: size(L1, |room| room.per_bank) },
            None => Self::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MemoryUse {
    live: Footprint,
    pub peak: Footprint,
}

/// The violation of a program whose tensors need `bytes` of `place`, which no chip has.
fn too_large(bytes: u64, place: &str) -> Violation {
    let needed = byte_size(bytes);
    Violation::new(
        "memory",
        format!("the live tensors need {needed} of {place}, more than any chip has"),
    )
}

impl MemoryUse {
    /// Whether the program has already been found too large for any machine.
    fn fits_nowhere(&self) -> bool {
        self.peak.l1 > L1.bytes_per_bank || self.peak.dram > DRAM.bytes()
    }

    /// Whether the program could be too large for an L1 of this capacity.
    pub fn may_overflow(&self, l1: Capacity) -> bool {
        self.peak.l1.saturating_mul(L1.banks.div_ceil(l1.banks)) > l1.bytes_per_bank
    }

    /// Adds a tensor. Only the first that no machine has room for is a violation.
    pub fn allocate(&mut self, tensor: Footprint) -> Checked {
        let was_reported = self.fits_nowhere();
        self.live.dram += tensor.dram;
        self.live.l1 += tensor.l1;
        self.peak.dram = self.peak.dram.max(self.live.dram);
        self.peak.l1 = self.peak.l1.max(self.live.l1);
        if was_reported || !self.fits_nowhere() {
            Ok(())
        } else if self.live.l1 > L1.bytes_per_bank {
            Err(too_large(self.live.l1, "L1 on each core"))
        } else {
            Err(too_large(self.live.dram, "DRAM"))
        }
    }

    pub fn free(&mut self, tensor: Footprint) {
        self.live.dram = self.live.dram.saturating_sub(tensor.dram);
        self.live.l1 = self.live.l1.saturating_sub(tensor.l1);
    }
}
