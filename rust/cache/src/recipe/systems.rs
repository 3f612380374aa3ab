//! The systems that tt-metal's models know by name.

use ttflat_support::{Result, error, quoted};

#[derive(Clone, Copy)]
pub(super) struct System {
    pub name: &'static str,
    /// What `tt_transformers` calls its cache folder.
    pub folder: &'static str,
    pub devices: usize,
    pub dram_banks: usize,
    /// The most columns of the output head in one file, for each device. On Wormhole the model's
    /// width decides it.
    pub head_columns: Option<usize>,
}

const fn system(
    name: &'static str,
    folder: &'static str,
    devices: usize,
    dram_banks: usize,
    head_columns: Option<usize>,
) -> System {
    System { name, folder, devices, dram_banks, head_columns }
}

const SYSTEMS: [System; 9] = [
    system("n150", "N150", 1, 12, None),
    system("n300", "N300", 2, 12, None),
    system("n150x4", "N150x4", 4, 12, None),
    system("llmbox", "T3K", 8, 12, None),
    system("p100", "P100", 1, 7, Some(16032)),
    system("p150", "P150", 1, 8, Some(16032)),
    system("p300", "P300", 2, 8, Some(16032)),
    system("p150x4", "P150x4", 4, 8, Some(4008)),
    system("p150x8", "P150x8", 8, 8, Some(1002)),
];

/// The system of this name or folder name, in any letter case.
pub(super) fn find(name: &str) -> Result<System> {
    let is_named = |own: &str| own.eq_ignore_ascii_case(name.trim());
    let found = SYSTEMS.into_iter().find(|system| is_named(system.name) || is_named(system.folder));
    found.ok_or_else(|| {
        let names = SYSTEMS.map(|system| system.name).join(", ");
        error!(Value, "expected a system ({names}), found {}", quoted(name))
    })
}
