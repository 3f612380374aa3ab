//! System descriptors of real machines, for users who have no machine to query.
//!
//! `ttflat_tensor::System` lists the machines by name. For some of them, a descriptor was recorded
//! on real hardware. This module is the only place that holds those measurements.

use bytes::Bytes;
use serde_json::{Value, json};
use ttflat_catalog::{Binary, Kind, Revision};
use ttflat_flat::read::Table;
use ttflat_flat::schema::{TableDef, Type};
use ttflat_flat::write;
use ttflat_support::{Result, error};
use ttflat_tensor::System;

use crate::model::memory::Capacity;
use crate::model::y_x;

/// The measured properties of one chip, from which its `ChipDesc` table is built.
#[derive(Clone, Copy)]
pub(crate) struct Chip {
    /// The chip's architecture, as the schema's `Arch` enum names it.
    arch: &'static str,
    /// The rows and columns of worker cores.
    grid: [u64; 2],
    coord_translation_offsets: [u64; 2],
    /// The start and end of the part of each core's L1 that the runtime leaves for tensors. The end
    /// is also the size of the L1.
    pub l1_base: u64,
    pub l1_end: u64,
    erisc_l1_base: u64,
    pub dram_banks: u64,
    dram_bank_size: u64,
    /// The start and end of the part of each DRAM bank that the runtime leaves for tensors.
    pub dram_base: u64,
    pub dram_end: u64,
    /// The alignment of DRAM and PCIe addresses.
    pub dram_alignment: u64,
    /// For each of the two NoCs, the worker core nearest to each DRAM bank. Each core is written as
    /// two digits: y, then x. The lists differ from card to card, because each chip has different
    /// cores disabled at the factory ("harvested").
    nearest_workers: [&'static str; 2],
}

/// The alignment of L1 addresses on every chip.
const L1_ALIGNMENT: u64 = 16;

/// The chip of an n150.
pub(crate) const WORMHOLE: Chip = Chip {
    arch: "Wormhole_b0",
    grid: [8, 8],
    coord_translation_offsets: [18, 18],
    l1_base: 105_664,
    l1_end: 1_499_136,
    erisc_l1_base: 98_304,
    dram_banks: System::N150.dram_banks as u64,
    dram_bank_size: 1 << 30,
    dram_base: 2_968_640,
    dram_end: 1_073_107_840,
    dram_alignment: 32,
    nearest_workers: ["73 00 40 50 04 37 14 74 64 24 44 54"; 2],
};

/// The chip of a p150.
pub(crate) const BLACKHOLE: Chip = Chip {
    arch: "Blackhole",
    grid: [10, 11],
    coord_translation_offsets: [2, 1],
    l1_base: 111_488,
    l1_end: 1_572_864,
    erisc_l1_base: 87_872,
    dram_banks: System::P150.dram_banks as u64,
    dram_bank_size: 4_278_190_080,
    dram_base: 5_848_704,
    dram_end: 4_276_517_760,
    dram_alignment: 64,
    nearest_workers: ["90 00 70 30 96 16 66 46", "00 80 20 50 06 86 26 56"],
};

/// A copy of `WORMHOLE` with new values for the two fields that differ from card to card.
const fn wormhole(dram_end: u64, nearest_workers: &'static str) -> Chip {
    Chip { dram_end, nearest_workers: [nearest_workers; 2], ..WORMHOLE }
}

impl Chip {
    /// The room for tensors in the chip's DRAM.
    pub fn dram(&self) -> Capacity {
        let bytes_per_bank = self.dram_end - self.dram_base;
        Capacity {
            banks: self.dram_banks,
            spare_banks: 0,
            bytes_per_bank,
            alignment: self.dram_alignment,
        }
    }

    /// The room for tensors in the chip's L1.
    pub fn l1(&self) -> Capacity {
        let [rows, columns] = self.grid;
        let bytes_per_bank = self.l1_end - self.l1_base;
        Capacity {
            banks: rows * columns,
            spare_banks: rows,
            bytes_per_bank,
            alignment: L1_ALIGNMENT,
        }
    }

    /// The chip's `ChipDesc` as JSON, with the fields of every revision. `prune` later removes the
    /// fields that the target revision lacks.
    fn fields(&self) -> Value {
        let [noc0, noc1] = self.nearest_workers.map(|cores| {
            let digits = |core: &str| Vec::from_iter(core.bytes().map(|digit| digit - b'0'));
            Vec::from_iter(cores.split(' ').map(digits))
        });
        json!({
            "arch": self.arch,
            "grid_size": self.grid,
            "coord_translation_offsets": self.coord_translation_offsets,
            "l1_size": self.l1_end,
            "num_dram_channels": self.dram_banks,
            "dram_channel_size": self.dram_bank_size,
            "noc_l1_address_align_bytes": L1_ALIGNMENT,
            "pcie_address_align_bytes": self.dram_alignment,
            "noc_dram_address_align_bytes": self.dram_alignment,
            "l1_unreserved_base": self.l1_base,
            "erisc_l1_unreserved_base": self.erisc_l1_base,
            "dram_unreserved_base": self.dram_base,
            "dram_unreserved_end": self.dram_end,
            "supported_data_types": [
                "Float32", "Float16", "BFloat16", "BFP_Float8", "BFP_BFloat8", "BFP_Float4",
                "BFP_BFloat4", "BFP_Float2", "BFP_BFloat2", "UInt32", "UInt16", "UInt8", "Int32",
            ],
            "supported_tile_sizes": [[4, 16], [16, 16], [32, 16], [4, 32], [16, 32], [32, 32]],
            "dst_physical_size_tiles": 16,
            "num_cbs": 64,
            "num_compute_threads": 1,
            "num_datamovement_threads": 2,
            "dram_grid_size": [1, self.dram_banks],
            "dram_bank_to_logical_worker_noc0": noc0,
            "dram_bank_to_logical_worker_noc1": noc1,
            // Only earlier revisions have these two fields. The lists of helper cores are empty
            // because they were never measured.
            "dst_register_size_tiles": 8,
            "physical_helper_cores": {"dram": [], "eth": [], "eth_inactive": []},
        })
    }
}

/// The `cpu_descs` of an ordinary host.
fn host_cpus() -> Value {
    json!([{"role": "Host", "target_triple": "x86_64-pc-linux"}])
}

/// A typical value for `field` of a `SystemDesc` or `ChipDesc`. For a chip, the value comes from
/// the preset of the same architecture. Conversion to another revision uses this to fill in a field
/// that the source revision lacks.
pub(crate) fn typical_value(table: &Table<'_>, field: &str) -> Result<Option<Value>> {
    match (table.def().short_name(), field) {
        ("SystemDesc", "cpu_descs") => Ok(Some(host_cpus())),
        ("ChipDesc", _) => typical_chip_value(table, field),
        _ => Ok(None),
    }
}

fn typical_chip_value(chip: &Table<'_>, field: &str) -> Result<Option<Value>> {
    let typical = match chip.text("arch")? {
        Some("Wormhole_b0") => WORMHOLE.fields(),
        Some("Blackhole") => BLACKHOLE.fields(),
        _ => return Ok(None),
    };
    let mut value = typical.get(field).cloned();
    let bank_count = chip.int("num_dram_channels")?.filter(|&count| count > 0);
    match (field, &mut value, bank_count) {
        ("dram_grid_size", Some(grid), Some(count)) => *grid = json!([1, count]),
        (_, Some(Value::Array(workers)), _) if field.starts_with("dram_bank_to") => {
            // This chip may have fewer banks or cores than the preset, because some are disabled.
            // Keep one worker for each bank, and clamp the workers' coordinates to the grid.
            let count = bank_count.map_or(workers.len(), |count| count as usize);
            if count > workers.len() {
                return Ok(None);
            }
            workers.truncate(count);
            if let Some((height, width)) = y_x(chip.field("grid_size")?) {
                for worker in workers {
                    for (axis, length) in [height, width].into_iter().enumerate() {
                        let position = worker[axis].as_i64().unwrap_or(0);
                        worker[axis] = json!(position.min(length - 1).max(0));
                    }
                }
            }
        }
        _ => {}
    }
    Ok(value)
}

/// The names of the systems that have a recorded descriptor.
pub const PRESETS: [&str; 4] =
    [RECORDED[0].name, RECORDED[1].name, RECORDED[2].name, RECORDED[3].name];

/// An Ethernet link between two chips: `[chip, y, other_chip, other_y]`. Each `y` is the coordinate
/// of the Ethernet core on that chip.
type Link = [u8; 4];

/// The recorded descriptor of a [`System`].
struct Preset {
    /// The system's name, which must equal [`System::name`].
    name: &'static str,
    chips: &'static [Chip],
    /// The host has direct access to the first `mapped_chips` chips.
    mapped_chips: usize,
    links: &'static [Link],
}

/// The presets. The tt-xla project recorded these values on real machines in August 2026.
#[rustfmt::skip]
const RECORDED: &[Preset] = &[
    Preset { name: "n150", chips: &[WORMHOLE], mapped_chips: 1, links: &[] },
    Preset {
        name: "n300",
        chips: &[
            wormhole(1_073_151_840, "73 00 30 40 04 77 26 64 54 14 34 44"),
            wormhole(1_073_160_672, "73 00 30 40 04 77 14 64 54 26 34 44"),
        ],
        mapped_chips: 1,
        links: &[[0, 9, 1, 1]],
    },
    Preset {
        name: "llmbox",
        chips: &[
            wormhole(1_073_125_440, "73 00 12 40 04 77 14 64 54 24 36 44"),
            wormhole(1_073_125_440, "73 00 40 12 04 77 14 64 54 24 44 36"),
            wormhole(1_073_125_440, "73 00 40 50 04 77 14 36 64 24 44 54"),
            wormhole(1_073_125_440, "73 00 30 40 04 77 26 64 54 14 34 44"),
            wormhole(1_073_143_040, "73 02 30 40 26 77 04 64 54 14 34 44"),
            wormhole(1_073_143_040, "73 00 30 40 04 77 14 64 54 24 34 44"),
            wormhole(1_073_143_040, "73 02 30 40 26 77 04 64 54 14 34 44"),
            wormhole(1_073_143_040, "73 00 40 50 04 37 14 74 64 24 44 54"),
        ],
        mapped_chips: 4,
        links: &[
            [0, 0, 2, 0], [0, 1, 2, 1], [0, 9, 5, 1], [0, 14, 1, 14], [0, 15, 1, 15], [1, 6, 3, 6], [1, 7, 3, 7],
            [1, 9, 6, 1], [2, 9, 7, 1], [2, 14, 3, 14], [2, 15, 3, 15], [3, 9, 4, 1], [4, 6, 7, 6], [5, 6, 6, 6],
        ],
    },
    Preset { name: "p150", chips: &[BLACKHOLE], mapped_chips: 1, links: &[] },
];

/// The recorded descriptor of a system, found by any of the system's names.
fn preset(name: &str) -> Result<&'static Preset> {
    let system: System = name.parse()?;
    RECORDED.iter().find(|preset| preset.name == system.name).ok_or_else(|| {
        error!(
            Value,
            "the system {} has no recorded descriptor; those that have one are {}. Run \
             `ttrt query --save-artifacts` on the machine, and use the .ttsys file that it writes",
            system.name,
            PRESETS.join(", ")
        )
    })
}

/// Removes from `tree` the fields that the table `def` does not have in its revision.
fn prune(tree: &mut Value, def: &TableDef) {
    match tree {
        Value::Array(elements) => {
            for element in elements {
                prune(element, def);
            }
        }
        Value::Object(fields) => {
            fields.retain(|name, _| def.field(name).is_some());
            for (name, value) in fields {
                if let Some(Type::Table(inner)) = def.field(name).map(|field| field.ty.element()) {
                    prune(value, inner);
                }
            }
        }
        _ => {}
    }
}

/// The compiler version and commit to write into a file's root table for a given revision. An
/// unknown version is 0, and an unknown commit is `unknown`.
pub(crate) struct Producer {
    /// The value of the root's `version.patch` field. If a file's schema hash is unknown, a reader
    /// uses this number to choose a schema layout.
    pub patch: u32,
    /// The tt-mlir commit, for the root's `ttmlir_git_hash` field.
    pub commit: &'static str,
}

impl Producer {
    pub fn of(revision: Revision) -> Self {
        let Some(source) = revision.source() else {
            return Self { patch: revision.patch(), commit: revision.commit() };
        };
        let base = Revision::all().find(|known| known.id() == source);
        Self { patch: base.map_or(0, Revision::patch), commit: "unknown" }
    }
}

/// The fields of a preset's `SystemDesc`. They may include fields that `revision` lacks, which
/// [`prune`] removes.
fn descriptor_tree(name: &str, revision: Revision) -> Result<Value> {
    let &Preset { chips, mapped_chips, links, .. } = preset(name)?;
    if !revision.layout().tables().any(|def| def.field("schema_hash").is_some()) {
        return Err(error!(
            Revision,
            "the presets lack fields that descriptors had before 2025-06-09, \
             so revision {revision} cannot have one"
        ));
    }
    let field = revision.table("tt.target.SystemDesc")?.field("chip_capabilities");
    let direct = match field.map(|field| field.ty.element()) {
        Some(Type::Enum(flags)) if flags.value("PCIE").is_some() => "PCIE HostMMIO",
        _ => "HostMMIO",
    };
    let mut capabilities = vec![direct; mapped_chips];
    capabilities.resize(chips.len(), "");
    let mut channels = Vec::new();
    for [first, first_y, second, second_y] in links {
        channels.push(json!([first, [first_y, 0], second, [second_y, 0]]));
    }
    Ok(json!({
        "cpu_descs": host_cpus(),
        "chip_desc_indices": Vec::from_iter(0..chips.len()),
        "chip_capabilities": capabilities,
        "chip_coords": [[0, 0, 0, 0]],
        "chip_channels": channels,
        "chip_descs": Vec::from_iter(chips.iter().map(Chip::fields)),
    }))
}

fn dumps(mut tree: Value, table: &str, revision: Revision) -> Result<Bytes> {
    let def = revision.table(table)?;
    prune(&mut tree, def);
    write::dumps_table(def, &&tree, revision)
}

/// Serializes a preset's `SystemDesc` on its own, without the root table of a `.ttsys` file. A
/// schema from outside the catalog may not define that root table.
pub(crate) fn descriptor_message(name: &str, revision: Revision) -> Result<Bytes> {
    dumps(descriptor_tree(name, revision)?, "tt.target.SystemDesc", revision)
}

/// Builds the `.ttsys` file of a system. `name` is any of the system's names, such as `n300` or
/// `T3K`. Fails if the system is not one of the [`PRESETS`], or if `revision` predates schema
/// hashes.
pub fn system_desc(name: &str, revision: Revision) -> Result<Binary> {
    let producer = Producer::of(revision);
    let tree = json!({
        "version": [0, 0, producer.patch],
        "ttmlir_git_hash": producer.commit,
        "product_identifier": "unknown",
        "system_desc": descriptor_tree(name, revision)?,
    });
    Binary::written(dumps(tree, Kind::Ttsys.root(), revision)?, revision)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::memory::DeviceMemory;

    #[test]
    fn each_recorded_descriptor_agrees_with_the_table_of_systems() {
        assert_eq!(PRESETS.len(), RECORDED.len());
        for preset in RECORDED {
            let system: System = preset.name.parse().unwrap();
            assert_eq!((system.name, system.devices), (preset.name, preset.chips.len()));
            assert!(preset.chips.iter().all(|chip| chip.dram_banks == system.dram_banks as u64));
        }
    }

    #[test]
    fn a_chip_has_the_capacities_that_are_read_from_its_descriptor() {
        for preset in RECORDED {
            let binary = system_desc(preset.name, Revision::newest()).unwrap();
            let read = |memory| Capacity::of(&binary, memory).unwrap();
            assert_eq!(read(DeviceMemory::Dram), Some(preset.chips[0].dram()));
            assert_eq!(read(DeviceMemory::L1), Some(preset.chips[0].l1()));
        }
    }

    #[test]
    fn blackhole_starts_its_memories_latest_and_wormhole_ends_them_first() {
        for chip in RECORDED.iter().flat_map(|preset| preset.chips) {
            assert!(chip.l1_base <= BLACKHOLE.l1_base && chip.dram_base <= BLACKHOLE.dram_base);
            assert!(chip.l1_end >= WORMHOLE.l1_end && chip.dram_end >= WORMHOLE.dram_end);
            assert!(chip.dram_banks >= BLACKHOLE.dram_banks);
        }
    }
}
