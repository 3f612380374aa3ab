//! The Tenstorrent machines that ttflat's commands accept by name, such as `n300`.

use std::str::FromStr;

use ttflat_support::{Error, error, quoted};

/// A family of chips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    /// The chips of n150 and n300 cards.
    Wormhole,
    /// The chips of p100, p150 and p300 cards.
    Blackhole,
}

/// A kind of Tenstorrent machine. It can be parsed from its name, in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct System {
    /// The machine's name in ttflat, such as `llmbox`.
    pub name: &'static str,
    /// The machine's name in tt-metal's model code, such as `T3K`. The model code uses this name
    /// for a cache's folder.
    pub device_name: &'static str,
    /// The family of the machine's chips.
    pub architecture: Architecture,
    /// The number of chips.
    pub devices: usize,
    /// How many DRAM banks each chip has.
    pub dram_banks: usize,
}

impl System {
    /// A card with one Wormhole chip.
    pub const N150: Self = Self::new("n150", "N150", Architecture::Wormhole, 1, 12);
    /// A card with one Blackhole chip.
    pub const P150: Self = Self::new("p150", "P150", Architecture::Blackhole, 1, 8);

    /// Every known machine.
    pub const ALL: [Self; 9] = [
        Self::N150,
        Self::new("n300", "N300", Architecture::Wormhole, 2, 12),
        Self::new("n150x4", "N150x4", Architecture::Wormhole, 4, 12),
        Self::new("llmbox", "T3K", Architecture::Wormhole, 8, 12),
        Self::new("p100", "P100", Architecture::Blackhole, 1, 7),
        Self::P150,
        Self::new("p300", "P300", Architecture::Blackhole, 2, 8),
        Self::new("p150x4", "P150x4", Architecture::Blackhole, 4, 8),
        Self::new("p150x8", "P150x8", Architecture::Blackhole, 8, 8),
    ];

    const fn new(
        name: &'static str,
        device_name: &'static str,
        architecture: Architecture,
        devices: usize,
        dram_banks: usize,
    ) -> Self {
        Self { name, device_name, architecture, devices, dram_banks }
    }
}

impl FromStr for System {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lowered = text.trim().to_ascii_lowercase();
        // tt-xla calls an llmbox `n300-llmbox`, because the machine is built from n300 cards.
        let name = if lowered == "n300-llmbox" { "llmbox" } else { &lowered };
        let is_named =
            |system: &Self| system.name == name || system.device_name.eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            let names = Self::ALL.map(|system| system.name).join(", ");
            error!(Value, "expected a system ({names}), found {}", quoted(text))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_is_found_by_any_of_its_names() {
        for name in ["llmbox", " T3k ", "N300-LLMBOX"] {
            assert_eq!(name.parse::<System>().unwrap().devices, 8);
        }
        let error = "n900".parse::<System>().unwrap_err();
        assert!(error.message().contains("p150x8"), "{error}");
    }
}
