//! One page about a binary.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use ttflat_flat::Binary;
use ttflat_flat::read::Table;
use ttflat_support::Result;

use crate::model::{TensorType, programs};

/// Who wrote a binary, for what machine, and what it holds.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct Summary<'a> {
    pub kind: &'static str,
    pub size: usize,
    pub exact: bool,
    /// The id of its revision, or of the nearest if it is not exact.
    pub revision: &'static str,
    pub revision_date: &'static str,
    /// The compiler's version.
    pub version: Option<String>,
    pub schema_hash: Option<&'a str>,
    pub ttmlir_git_hash: Option<&'a str>,
    pub machine: Option<Machine<'a>>,
    pub programs: usize,
    pub operations: usize,
    pub signatures: Vec<Signature<'a>>,
    pub operation_counts: BTreeMap<&'a str, usize>,
}

/// The system descriptor in brief. All but the count of chips is of the first chip.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct Machine<'a> {
    pub chips: usize,
    pub arch: Option<&'a str>,
    /// Cores along y, then x.
    #[serde(serialize_with = "as_list")]
    pub grid_size: Option<(i64, i64)>,
    pub l1_size: Option<i64>,
    pub dram_size: Option<i64>,
}

fn as_list<S: Serializer>(pair: &Option<(i64, i64)>, serializer: S) -> Result<S::Ok, S::Error> {
    pair.map(|(y, x)| vec![y, x]).serialize(serializer)
}

/// A program's name, inputs and outputs.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct Signature<'a> {
    pub name: &'a str,
    pub private: bool,
    pub inputs: Vec<TensorType>,
    pub outputs: Vec<TensorType>,
    pub operations: usize,
}

/// Summarises a binary without touching its payloads.
pub fn summary(binary: &Binary) -> Result<Summary<'_>> {
    let root = binary.root()?;
    let (mut signatures, mut operation_counts) = (Vec::new(), BTreeMap::new());
    for program in programs(binary)? {
        let steps = program.steps()?;
        for step in &steps {
            *operation_counts.entry(step.name()?.unwrap_or("?")).or_default() += 1;
        }
        let types =
            |field| program.table.tables(field)?.iter().map(TensorType::of).collect::<Result<_>>();
        signatures.push(Signature {
            name: program.name,
            private: program.table.int("private")? == Some(1),
            inputs: types("inputs")?,
            outputs: types("outputs")?,
            operations: steps.len(),
        });
    }
    Ok(Summary {
        kind: binary.kind().name(),
        size: binary.bytes().len(),
        exact: binary.is_exact(),
        revision: binary.revision().id(),
        revision_date: binary.revision().date(),
        version: version(&root)?,
        schema_hash: root.text("schema_hash")?,
        ttmlir_git_hash: root.text("ttmlir_git_hash")?,
        machine: root
            .child(&["system_desc"])?
            .map(|system| machine(&system))
            .transpose()?
            .flatten(),
        programs: signatures.len(),
        operations: signatures.iter().map(|signature| signature.operations).sum(),
        signatures,
        operation_counts,
    })
}

fn version(root: &Table<'_>) -> Result<Option<String>> {
    let version = root.field("version")?;
    let parts = ["major", "minor", "patch", "release"].map(|name| version.member(name).int());
    let parts: Vec<_> = parts.iter().flatten().map(i64::to_string).collect();
    Ok((!parts.is_empty()).then(|| parts.join(".")))
}

fn machine<'a>(system: &Table<'a>) -> Result<Option<Machine<'a>>> {
    let chips = system.tables("chip_descs")?;
    let Some(chip) = chips.first() else { return Ok(None) };
    let dram = chip.int("num_dram_channels")?.zip(chip.int("dram_channel_size")?);
    Ok(Some(Machine {
        chips: system.ints("chip_desc_indices")?.len().max(chips.len()),
        arch: chip.text("arch")?,
        grid_size: chip.field("grid_size")?.y_x(),
        l1_size: chip.int("l1_size")?,
        dram_size: dram.map(|(channels, size)| channels.saturating_mul(size)),
    }))
}
