//! The figures of each architecture's chips, as the fields of a `ChipDesc`.

use serde_json::{Value, json};
use ttflat_flat::read::Table;
use ttflat_support::Result;

/// The worker core nearest to each DRAM bank, as the digits of its y and x. Harvesting moves them.
type Banks = &'static str;

fn cores(banks: Banks) -> Value {
    let mut cores = Vec::new();
    for core in banks.split(' ') {
        cores.push(core.bytes().map(|digit| digit - b'0').collect::<Vec<_>>());
    }
    json!(cores)
}

/// A Wormhole chip, with the two figures that differ from card to card.
pub(super) fn wormhole(dram_unreserved_end: u32, banks: Banks) -> Value {
    json!({
        "arch": "Wormhole_b0",
        "grid_size": [8, 8],
        "coord_translation_offsets": [18, 18],
        "l1_size": 1_499_136,
        "num_dram_channels": 12,
        "dram_channel_size": 1 << 30,
        "noc_l1_address_align_bytes": 16,
        "pcie_address_align_bytes": 32,
        "noc_dram_address_align_bytes": 32,
        "l1_unreserved_base": 105_664,
        "erisc_l1_unreserved_base": 98_304,
        "dram_unreserved_base": 2_968_640,
        "dram_unreserved_end": dram_unreserved_end,
        "supported_data_types": [
            "Float32", "Float16", "BFloat16", "BFP_Float8", "BFP_BFloat8", "BFP_Float4", "BFP_BFloat4",
            "BFP_Float2", "BFP_BFloat2", "UInt32", "UInt16", "UInt8", "Int32",
        ],
        "supported_tile_sizes": [[4, 16], [16, 16], [32, 16], [4, 32], [16, 32], [32, 32]],
        "dst_physical_size_tiles": 16,
        "num_cbs": 64,
        "num_compute_threads": 1,
        "num_datamovement_threads": 2,
        "dram_grid_size": [1, 12],
        "dram_bank_to_logical_worker_noc0": cores(banks),
        "dram_bank_to_logical_worker_noc1": cores(banks),
        // Only earlier revisions have these two. The helper cores were never measured.
        "dst_register_size_tiles": 8,
        "physical_helper_cores": {"dram": [], "eth": [], "eth_inactive": []},
    })
}

/// The chip of an n150.
pub(super) fn typical_wormhole() -> Value {
    wormhole(1_073_107_840, "73 00 40 50 04 37 14 74 64 24 44 54")
}

/// The chip of a p150.
pub(super) fn blackhole() -> Value {
    let mut chip = wormhole(4_276_517_760, "90 00 70 30 96 16 66 46");
    chip["arch"] = json!("Blackhole");
    chip["grid_size"] = json!([10, 11]);
    chip["coord_translation_offsets"] = json!([2, 1]);
    chip["l1_size"] = json!(1_572_864);
    chip["num_dram_channels"] = json!(8);
    chip["dram_channel_size"] = json!(4_278_190_080_u32);
    chip["pcie_address_align_bytes"] = json!(64);
    chip["noc_dram_address_align_bytes"] = json!(64);
    chip["l1_unreserved_base"] = json!(111_488);
    chip["erisc_l1_unreserved_base"] = json!(87_872);
    chip["dram_unreserved_base"] = json!(5_848_704);
    chip["dram_grid_size"] = json!([1, 8]);
    chip["dram_bank_to_logical_worker_noc1"] = cores("00 80 20 50 06 86 26 56");
    chip
}

/// The `cpu_descs` of an ordinary host.
pub(super) fn host_cpus() -> Value {
    json!([{"role": "Host", "target_triple": "x86_64-pc-linux"}])
}

/// What a descriptor of the same architecture has in a `field` that `table` lacks, if it is known.
pub(crate) fn typical_value(table: &Table<'_>, field: &str) -> Result<Option<Value>> {
    match (table.def().short_name(), field) {
        ("SystemDesc", "cpu_descs") => Ok(Some(host_cpus())),
        ("ChipDesc", _) => typical_chip_value(table, field),
        _ => Ok(None),
    }
}

fn typical_chip_value(chip: &Table<'_>, field: &str) -> Result<Option<Value>> {
    let typical = match chip.text("arch")? {
        Some("Wormhole_b0") => typical_wormhole(),
        Some("Blackhole") => blackhole(),
        _ => return Ok(None),
    };
    let mut value = typical.get(field).cloned();
    let bank_count = chip.int("num_dram_channels")?.filter(|&count| count > 0);
    match (field, &mut value, bank_count) {
        ("dram_grid_size", Some(grid), Some(count)) => *grid = json!([1, count]),
        (_, Some(Value::Array(workers)), _) if field.starts_with("dram_bank_to") => {
            // A harvested chip has fewer banks or cores than the typical one.
            let count = bank_count.map_or(workers.len(), |count| count as usize);
            if count > workers.len() {
                return Ok(None);
            }
            workers.truncate(count);
            if let Some((height, width)) = chip.field("grid_size")?.y_x() {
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
