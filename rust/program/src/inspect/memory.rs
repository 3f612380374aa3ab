//! Finds each program's peak memory use, and the operation at which the peak occurs.

use std::cmp::Reverse;

use foldhash::HashSet;
use serde::Serialize;
use ttflat_catalog::Binary;
use ttflat_support::{Result, cancel};
use ttflat_tensor::model::{Memory, TensorDesc};

use super::labels::{InputNames, shard_text, short_location};
use super::selection::{Selector, select_programs};
use crate::model::memory::{
    Capacity, DeviceMemory, Footprint, Lifetime, Purpose, Usage, lifetimes, usage,
};
use crate::model::{Dataflow, TensorType, called_programs, dataflows};

/// At most this many of the tensors that are live at a peak are listed.
const LISTED_TENSORS: usize = 10;

/// How much of one chip's memory a program takes.
///
/// The figures include the tensors of called programs, and round each tensor up to whole tiles and
/// shards. They leave out operations' scratch and circular buffers, kernels, the commands of
/// traces, and gaps between tensors. A view takes no memory of its own.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ProgramMemory<'a> {
    /// The program's name.
    #[serde(skip)]
    pub program: &'a str,
    /// The program's index in the file.
    pub index: usize,
    /// Whether another program calls this one. If so, this program's memory is also counted in the
    /// caller's figures.
    pub called: bool,
    /// The peak in DRAM.
    pub dram: Peak<'a>,
    /// The peak in L1, including the region `L1Small`.
    pub l1: Peak<'a>,
    /// How many operations could not be parsed, and so are not counted.
    pub unknown_operations: usize,
    /// How many tensors have an unknown size or are in an unknown memory, and so are not counted.
    pub unknown_tensors: usize,
}

/// A program's peak use of one kind of memory, DRAM or L1.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Peak<'a> {
    /// The bytes in use at the peak, summed over all banks.
    pub peak: u64,
    /// The bytes available for tensors, if the file describes the machine.
    pub capacity: Option<u64>,
    /// The first operation at which the peak is reached; `None` if the inputs alone reach it.
    pub operation: Option<usize>,
    /// The name of the operation at the peak.
    pub name: Option<&'a str>,
    /// The source location of the operation at the peak.
    pub location: Option<&'a str>,
    /// The scope and the `file:line` in that location.
    pub source: Option<String>,
    /// The part of the peak that the program's inputs take.
    pub inputs: Share,
    /// The part of the peak that the runtime keeps between runs: the results of `load_cached`, and
    /// the slots of traces.
    pub cached: Share,
    /// The rest of the peak.
    pub activations: Share,
    /// The bytes of the peak that only fill up tiles and shards. This leaves out the padding within
    /// `in_calls`.
    pub padding: u64,
    /// The peak of the fullest core, or DRAM bank, if the file describes the machine.
    pub fullest_core: Option<CorePeak>,
    /// How many of the program's tensors are live at the peak.
    pub live_tensors: usize,
    /// The bytes of the peak that belong to tensors inside a called program.
    pub in_calls: u64,
    /// The largest of the tensors that are live at the peak, largest first.
    pub tensors: Vec<LiveTensor>,
    /// The bytes in use during each operation.
    #[serde(skip)]
    pub usage: Usage,
}

/// The part of a peak that has one [`Purpose`].
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The bytes, including `in_calls`.
    pub bytes: u64,
    /// The bytes that belong to tensors inside a called program.
    pub in_calls: u64,
    /// The number of the program's own tensors. They take the other bytes.
    pub tensors: usize,
    /// The bytes of those tensors that only fill up tiles and shards.
    pub padding: u64,
}

/// The peak memory use in a single core's L1, or in a single DRAM bank.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct CorePeak {
    /// The bytes at the peak.
    pub peak: u64,
    /// The bytes that one core or bank has for tensors.
    pub capacity: u64,
    /// The first operation at which the peak is reached; `None` if the inputs alone reach it.
    pub operation: Option<usize>,
}

/// A tensor that is live at a peak.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LiveTensor {
    /// The tensor's `global_id`.
    pub id: u32,
    /// The size, padded to whole tiles and shards.
    pub bytes: u64,
    /// The part of `bytes` that holds no element.
    pub padding: u64,
    /// Why the tensor is in memory.
    pub purpose: Purpose,
    /// The name that the file's MLIR gives to an input. A cached result has the name of the first
    /// input that it is computed from.
    pub name: Option<String>,
    /// The scope and the `file:line` of the operation that defines the tensor.
    pub source: Option<String>,
    /// The shape, type, layout and memory.
    #[serde(flatten)]
    pub ty: TensorType,
    /// A description of the shards, if the tensor is sharded.
    pub shard_spec: Option<String>,
    /// The operation that defines the tensor, or `None` for an input.
    pub defined_by: Option<usize>,
}

/// Measures the memory use of each program. The file may be exact or an outline.
///
/// The runtime does not free an input that its caller retains, so inputs stay live.
pub fn memory(binary: &Binary) -> Result<Vec<ProgramMemory<'_>>> {
    memory_of(binary, &dataflows(binary)?, false)
}

/// The [`memory`] reports of the programs that `which` chooses, each with a unique name. If a name
/// is already taken by an earlier program, `#` and the program's index are appended. Set
/// `free_inputs` for a caller that gives up its inputs.
pub fn memory_by_name<'a>(
    binary: &'a Binary,
    which: Option<Selector>,
    free_inputs: bool,
) -> Result<Vec<(String, ProgramMemory<'a>)>> {
    let chosen: HashSet<_> =
        select_programs(binary, which)?.iter().map(|program| program.index).collect();
    let mut names = HashSet::default();
    let mut reports = memory_of(binary, &dataflows(binary)?, free_inputs)?;
    reports.retain(|report| chosen.contains(&report.index));
    let named = |report: ProgramMemory<'a>| {
        let mut name = report.program.to_owned();
        while !names.insert(name.clone()) {
            name = format!("{name}#{}", report.index);
        }
        (name, report)
    };
    Ok(reports.into_iter().map(named).collect())
}

/// Does the work of [`memory`] with dataflows that have already been read. `flows` must hold all
/// programs of `binary`.
pub(crate) fn memory_of<'a>(
    binary: &Binary,
    flows: &[Dataflow<'a>],
    free_inputs: bool,
) -> Result<Vec<ProgramMemory<'a>>> {
    let Some(first) = flows.first() else { return Ok(Vec::new()) };
    let names = InputNames::new(binary, &first.program)?;
    let lifetimes = lifetimes(flows, free_inputs);
    let called = called_programs(flows);
    let dram = PeakFinder::new(binary, DeviceMemory::Dram)?;
    let l1 = PeakFinder::new(binary, DeviceMemory::L1)?;
    let is_unknown = |lifetime: &&Lifetime<'_>| match DeviceMemory::of(lifetime.desc) {
        Some(DeviceMemory::Dram) => dram.footprint(lifetime).is_none(),
        Some(DeviceMemory::L1) => l1.footprint(lifetime).is_none(),
        None => matches!(lifetime.desc.memory, Memory::Unknown | Memory::DeviceWithoutConfig),
    };
    let usages = dram.usages(flows, &lifetimes)?.into_iter().zip(l1.usages(flows, &lifetimes)?);
    let mut reports = Vec::with_capacity(flows.len());
    for (index, (dram_usage, l1_usage)) in usages.enumerate() {
        cancel::tick()?;
        let (flow, lifetimes) = (&flows[index], &lifetimes[index]);
        let names = names.of(flow);
        reports.push(ProgramMemory {
            program: flow.program.name,
            index,
            called: called.contains(&index),
            dram: dram.peak(flow, &names, lifetimes, dram_usage)?,
            l1: l1.peak(flow, &names, lifetimes, l1_usage)?,
            unknown_operations: flow.unknown_operations(),
            unknown_tensors: lifetimes.iter().filter(is_unknown).count(),
        });
    }
    Ok(reports)
}

/// The bytes of a tensor of the size `bytes` that hold no element. Each element of a block float
/// counts with its share of an exponent.
fn padding(desc: &TensorDesc, bytes: u64) -> u64 {
    let page = desc.pages().map_or(0, |pages| pages.bytes);
    let tile = desc.layout.tile_shape();
    let per_page = match desc.layout.is_tiled() {
        true => i64::from(tile.y()) * i64::from(tile.x()),
        false => desc.shape.last().copied().unwrap_or(1),
    };
    let data = u128::from(desc.volume().unwrap_or(0)) * u128::from(page);
    bytes.saturating_sub(data.div_ceil(per_page.max(1) as u128) as u64)
}

fn source_of(flow: &Dataflow<'_>, operation: Option<usize>) -> Result<Option<String>> {
    let location = operation.map(|index| flow.operations[index].step.location()).transpose()?;
    Ok(location.map(short_location).filter(|text| !text.is_empty()))
}

/// `names` has the name of each input of `flow`.
fn name_of(
    flow: &Dataflow<'_>,
    names: &[Option<String>],
    lifetime: &Lifetime<'_>,
) -> Option<String> {
    let id = match (lifetime.purpose, lifetime.defined_by.map(|at| &flow.operations[at])) {
        (Purpose::Input, _) => lifetime.id,
        (Purpose::Cached, Some(call)) if !call.spec.is_trace => call.operands().next()?.tensor.id,
        _ => return None,
    };
    names[flow.inputs.iter().position(|input| input.tensor.id == id)?].clone()
}

/// Finds each program's peak use of one kind of memory, DRAM or L1.
struct PeakFinder {
    memory: DeviceMemory,
    capacity: Option<Capacity>,
}

impl PeakFinder {
    fn new(binary: &Binary, memory: DeviceMemory) -> Result<Self> {
        Ok(Self { memory, capacity: Capacity::of(binary, memory)? })
    }

    /// The tensor's footprint, or `None` if the tensor is in another memory or its size is unknown.
    fn footprint(&self, lifetime: &Lifetime<'_>) -> Option<Footprint> {
        let desc = lifetime.desc;
        (DeviceMemory::of(desc) == Some(self.memory)).then(|| Footprint::of(desc, self.capacity))?
    }

    fn usages(
        &self,
        flows: &[Dataflow<'_>],
        lifetimes: &[Vec<Lifetime<'_>>],
    ) -> Result<Vec<Usage>> {
        cancel::check()?;
        Ok(usage(flows, lifetimes, |lifetime| self.footprint(lifetime).unwrap_or_default()))
    }

    fn peak<'a>(
        &self,
        flow: &Dataflow<'a>,
        names: &[Option<String>],
        lifetimes: &[Lifetime<'_>],
        usage: Usage,
    ) -> Result<Peak<'a>> {
        let (peak, index) = usage.peak(|footprint| footprint.bytes);
        let is_live = |lifetime: &&Lifetime<'_>| lifetime.is_live_at(index);
        let sized = |lifetime| Some((self.footprint(lifetime)?.bytes, lifetime));
        let mut live: Vec<_> = lifetimes.iter().filter(is_live).filter_map(sized).collect();
        let mut entries = HashSet::default();
        live.retain(|(_, own)| own.cache_entry.is_none_or(|entry| entries.insert(entry)));
        live.sort_by_key(|&(bytes, _)| Reverse(bytes));
        let shares = Purpose::ALL.map(|purpose| {
            let all = usage.at(index)[purpose].bytes;
            let mut share = Share { bytes: all, in_calls: all, ..Share::default() };
            for &(bytes, lifetime) in live.iter().filter(|own| own.1.purpose == purpose) {
                share.tensors += 1;
                share.in_calls = share.in_calls.saturating_sub(bytes);
                share.padding = share.padding.saturating_add(padding(lifetime.desc, bytes));
            }
            share
        });
        let mut tensors = Vec::new();
        for &(bytes, lifetime) in live.iter().take(LISTED_TENSORS) {
            tensors.push(LiveTensor {
                id: lifetime.id,
                bytes,
                padding: padding(lifetime.desc, bytes),
                purpose: lifetime.purpose,
                name: name_of(flow, names, lifetime),
                source: source_of(flow, lifetime.defined_by)?,
                ty: TensorType::from(&**lifetime.desc),
                shard_spec: shard_text(lifetime.desc),
                defined_by: lifetime.defined_by,
            });
        }
        let fullest_core = self.capacity.map(|capacity| {
            let (peak, operation) = usage.peak(|footprint| footprint.per_bank);
            CorePeak { peak, capacity: capacity.bytes_per_bank, operation }
        });
        let operation = index.map(|index| &flow.operations[index]);
        let location = operation.map(|operation| operation.step.location()).transpose()?;
        let total =
            |figure: fn(&Share) -> u64| shares.iter().map(figure).fold(0, u64::saturating_add);
        let [inputs, cached, activations] = shares;
        Ok(Peak {
            peak,
            capacity: self.capacity.map(|capacity| capacity.bytes()),
            operation: index,
            name: operation.and_then(|operation| operation.name),
            location: location.filter(|location| !location.is_empty()),
            source: source_of(flow, index)?,
            inputs,
            cached,
            activations,
            padding: total(|share| share.padding),
            fullest_core,
            live_tensors: live.len(),
            in_calls: total(|share| share.in_calls),
            tensors,
            usage,
        })
    }
}
