//! The machines that have a preset, and their descriptors in any revision.

use bytes::Bytes;
use serde_json::{Value, json};
use ttflat_flat::schema::{TableDef, Type};
use ttflat_flat::{Binary, Revision, write};
use ttflat_support::{Kind, Result, error, quoted};

use super::architectures::{blackhole, host_cpus, typical_wormhole, wormhole};

/// The presets. Their figures are those that tt-xla measured on such machines in August 2026.
pub const PRESETS: [&str; 4] = ["n150", "n300", "llmbox", "p150"];

/// An Ethernet link: a chip and the y of its core, then the same for the other end.
type Link = [u8; 4];

struct Machine {
    chips: Vec<Value>,
    /// How many of the chips, from the first, the host reaches directly.
    mapped_chips: usize,
    links: &'static [Link],
}

fn machine(name: &str) -> Result<Machine> {
    Ok(match name.trim().to_ascii_lowercase().as_str() {
        "n150" => Machine { chips: vec![typical_wormhole()], mapped_chips: 1, links: &[] },
        "n300" => {
            let chips = vec![
                wormhole(1_073_151_840, "73 00 30 40 04 77 26 64 54 14 34 44"),
                wormhole(1_073_160_672, "73 00 30 40 04 77 14 64 54 26 34 44"),
            ];
            Machine { chips, mapped_chips: 1, links: &[[0, 9, 1, 1]] }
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
            Machine { chips, mapped_chips: 4, links }
        }
        "p150" => Machine { chips: vec![blackhole()], mapped_chips: 1, links: &[] },
        _ => {
            let presets = PRESETS.join(", ");
            return Err(error!(Value, "expected a system ({presets}), found {}", quoted(name)));
        }
    })
}

/// Drops the fields that a revision does not have.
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

/// What a build of a revision says about itself in a file's root, as far as that is known.
pub(crate) struct Producer {
    /// Its `version.patch`, from which a file with an unknown hash gets its layout.
    pub patch: u32,
    /// Its `ttmlir_git_hash`.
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

/// The fields of a preset's `SystemDesc`, among them some that `revision` does not have.
fn descriptor_tree(name: &str, revision: Revision) -> Result<Value> {
    let Machine { chips, mapped_chips, links } = machine(name)?;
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
        "chip_descs": chips,
    }))
}

fn dumps(mut tree: Value, table: &str, revision: Revision) -> Result<Bytes> {
    let def = revision.table(table)?;
    prune(&mut tree, def);
    write::dumps_table(def, &&tree, revision)
}

/// A preset's `SystemDesc` alone, for a schema that may have no root for descriptor files.
pub(crate) fn descriptor_message(name: &str, revision: Revision) -> Result<Bytes> {
    dumps(descriptor_tree(name, revision)?, "tt.target.SystemDesc", revision)
}

/// The descriptor of a preset, for a revision that has schema hashes.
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
