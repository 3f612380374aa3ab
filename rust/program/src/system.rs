//! System descriptors of real machines, for those who have none.

use serde_json::{Value, json};
use ttflat_flat::schema::{TableDef, Type};
use ttflat_flat::{Binary, Revision, write};
use ttflat_support::{Kind, Result, error, quoted};

/// The presets. Their figures are those that tt-xla measured on such machines in August 2026.
pub const PRESETS: [&str; 4] = ["n150", "n300", "llmbox", "p150"];

/// The worker core nearest to each DRAM bank, as the digits of its y and x. Harvesting moves them.
type Banks = &'static str;

fn cores(banks: Banks) -> Value {
    banks
        .split(' ')
        .map(|core| json!(core.bytes().map(|digit| digit - b'0').collect::<Vec<_>>()))
        .collect()
}

fn wormhole(dram_unreserved_end: u32, banks: Banks) -> Value {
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
        // Since retired. The first was a constant of the runtime; the second was never measured.
        "dst_register_size_tiles": 8,
        "physical_helper_cores": {"dram": [], "eth": [], "eth_inactive": []},
    })
}

fn blackhole() -> Value {
    let own = json!({
        "arch": "Blackhole",
        "grid_size": [10, 11],
        "coord_translation_offsets": [2, 1],
        "l1_size": 1_572_864,
        "num_dram_channels": 8,
        "dram_channel_size": 4_278_190_080_u32,
        "pcie_address_align_bytes": 64,
        "noc_dram_address_align_bytes": 64,
        "l1_unreserved_base": 111_488,
        "erisc_l1_unreserved_base": 87_872,
        "dram_unreserved_base": 5_848_704,
        "dram_grid_size": [1, 8],
        "dram_bank_to_logical_worker_noc1": cores("00 80 20 50 06 86 26 56"),
    });
    let mut chip = wormhole(4_276_517_760, "90 00 70 30 96 16 66 46");
    own.as_object().into_iter().flatten().for_each(|(key, value)| chip[key] = value.clone());
    chip
}

/// An Ethernet link: a chip and the y of its core, then the same for the other end.
type Link = [u8; 4];

/// The chips, how many of them the host reaches directly, and the links between them.
fn machine(name: &str) -> Option<(Vec<Value>, usize, &'static [Link])> {
    Some(match name.trim().to_ascii_lowercase().as_str() {
        "n150" => (vec![wormhole(1_073_107_840, "73 00 40 50 04 37 14 74 64 24 44 54")], 1, &[]),
        "n300" => {
            let first = wormhole(1_073_151_840, "73 00 30 40 04 77 26 64 54 14 34 44");
            (
                vec![first, wormhole(1_073_160_672, "73 00 30 40 04 77 14 64 54 26 34 44")],
                1,
                &[[0, 9, 1, 1]],
            )
        }
        "llmbox" | "n300-llmbox" => {
            let chips = vec![
                wormhole(1_073_125_440, "73 00 12 40 04 77 14 64 54 24 36 44"),
                wormhole(1_073_125_440, "73 00 40 12 04 77 14 64 54 24 44 36"),
                wormhole(1_073_125_440, "73 00 40 50 04 77 14 36 64 24 44 54"),
                wormhole(1_073_125_440, "73 00 30 40 04 77 26 64 54 14 34 44"),
                wormhole(1_073_143_040, "73 02 30 40 26 77 04 64 54 14 34 44"),
                wormhole(1_073_143_040, "73 00 30 40 04 77 14 64 54 24 34 44"),
                wormhole(1_073_143_040, "73 02 30 40 26 77 04 64 54 14 34 44"),
                wormhole(1_073_143_040, "73 00 40 50 04 37 14 74 64 24 44 54"),
            ];
            #[rustfmt::skip]
            let links = &[
                [0, 0, 2, 0], [0, 1, 2, 1], [0, 9, 5, 1], [0, 14, 1, 14], [0, 15, 1, 15], [1, 6, 3, 6], [1, 7, 3, 7],
                [1, 9, 6, 1], [2, 9, 7, 1], [2, 14, 3, 14], [2, 15, 3, 15], [3, 9, 4, 1], [4, 6, 7, 6], [5, 6, 6, 6],
            ];
            (chips, 4, links)
        }
        "p150" => (vec![blackhole()], 1, &[]),
        _ => return None,
    })
}

/// Drops the fields that a revision does not have.
fn prune(tree: &mut Value, def: &TableDef) {
    let Some(fields) = tree.as_object_mut() else { return };
    fields.retain(|name, _| def.field(name).is_some());
    for (name, value) in fields {
        if let Some(Type::Table(inner)) = def.field(name).map(|field| field.ty.element()) {
            match value {
                Value::Array(elements) => {
                    elements.iter_mut().for_each(|element| prune(element, inner))
                }
                table => prune(table, inner),
            }
        }
    }
}

/// The `version` and `ttmlir_git_hash` that a build of `revision` writes, as far as they are known.
pub(crate) fn producer(revision: Revision) -> (u32, &'static str) {
    if revision.source().is_some() { (0, "unknown") } else { (revision.patch(), revision.commit()) }
}

/// The descriptor of a preset, for a revision that has schema hashes.
pub fn system_desc(name: &str, revision: Revision) -> Result<Binary> {
    let (chips, mapped, links) = machine(name).ok_or_else(|| {
        error!(Value, "expected a system ({}), found {}", PRESETS.join(", "), quoted(name))
    })?;
    let root = revision.table(Kind::Ttsys.root())?;
    if root.field("schema_hash").is_none() {
        return Err(error!(
            Revision,
            "the presets lack fields that descriptors had before 2025-06-09, so revision {revision} cannot have one"
        ));
    }
    let capabilities =
        revision.layout().blocks().get("tt.target.ChipCapability").map(|block| block.concat());
    let direct = if capabilities.is_some_and(|text| text.contains("PCIE")) {
        "PCIE HostMMIO"
    } else {
        "HostMMIO"
    };
    let (patch, commit) = producer(revision);
    let mut tree = json!({
        "version": [0, 0, patch],
        "ttmlir_git_hash": commit,
        "product_identifier": "unknown",
        "system_desc": {
            "cpu_descs": [{"role": "Host", "target_triple": "x86_64-pc-linux"}],
            "chip_desc_indices": (0..chips.len()).collect::<Vec<_>>(),
            "chip_capabilities": (0..chips.len()).map(|chip| if chip < mapped { direct } else { "" }).collect::<Vec<_>>(),
            "chip_coords": [[0, 0, 0, 0]],
            "chip_channels": links.iter().map(|[a, ya, b, yb]| json!([a, [ya, 0], b, [yb, 0]])).collect::<Vec<_>>(),
            "chip_descs": chips,
        },
    });
    prune(&mut tree, root);
    Binary::written(write::dumps_table(root, &&tree, revision)?, revision)
}
