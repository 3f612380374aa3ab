//! Finds each program's peak memory use, and the operation at which the peak occurs.

use std::cmp::Reverse;

use serde::Serialize;
use ttflat_catalog::Binary;
use ttflat_support::{Result, cancel};
use ttflat_tensor::model::Memory;

use super::listing::shard_text;
use crate::model::memory::{
    Capacity, DeviceMemory, Footprint, Lifetime, Usage, called_programs, lifetimes, usage,
};
use crate::model::{Dataflow, TensorType, dataflows};

/// At most this many of the tensors that are live at a peak are listed.
const LISTED_TENSORS: usize = 10;

/// How much of one chip's memory a program takes.
///
/// The figures include the tensors of called programs, and round each tensor up to whole tiles and
/// shards. They leave out operations' scratch and circular buffers, kernels, traces and gaps
/// between tensors. A result is counted as a separate tensor even if the runtime returns a view of
/// the operand.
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
    /// The shape, type, layout and memory.
    #[serde(flatten)]
    pub ty: TensorType,
    /// A description of the shards, if the tensor is sharded.
    pub shard_spec: Option<String>,
    /// The operation that defines the tensor, or `None` for an input.
    pub defined_by: Option<usize>,
}

/// Measures the memory use of each program. The file may be exact or an outline.
pub fn memory(binary: &Binary) -> Result<Vec<ProgramMemory<'_>>> {
    memory_of(binary, &dataflows(binary)?)
}

/// Does the work of [`memory`] with dataflows that have already been read. `flows` must hold all
/// programs of `binary`.
pub(crate) fn memory_of<'a>(
    binary: &Binary,
    flows: &[Dataflow<'a>],
) -> Result<Vec<ProgramMemory<'a>>> {
    let lifetimes: Vec<_> = flows.iter().map(lifetimes).collect();
    let called = called_programs(flows);
    let dram = PeakFinder::new(binary, DeviceMemory::Dram)?;
    let l1 = PeakFinder::new(binary, DeviceMemory::L1)?;
    cancel::check()?;
    let dram_peaks = dram.peaks(flows, &lifetimes)?;
    cancel::check()?;
    let l1_peaks = l1.peaks(flows, &lifetimes)?;

    let is_unknown = |lifetime: &&Lifetime<'_, '_>| match DeviceMemory::of(&lifetime.tensor.desc) {
        Some(DeviceMemory::Dram) => dram.footprint(lifetime).is_none(),
        Some(DeviceMemory::L1) => l1.footprint(lifetime).is_none(),
        None => {
            matches!(lifetime.tensor.desc.memory, Memory::Unknown | Memory::DeviceWithoutConfig)
        }
    };
    let mut reports = Vec::with_capacity(flows.len());
    for (index, (dram, l1)) in dram_peaks.into_iter().zip(l1_peaks).enumerate() {
        reports.push(ProgramMemory {
            program: flows[index].program.name,
            index,
            called: called.contains(&index),
            dram,
            l1,
            unknown_operations: flows[index].unknown_operations(),
            unknown_tensors: lifetimes[index].iter().filter(is_unknown).count(),
        });
    }
    Ok(reports)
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
    fn footprint(&self, lifetime: &Lifetime<'_, '_>) -> Option<Footprint> {
        let desc = &lifetime.tensor.desc;
        (DeviceMemory::of(desc) == Some(self.memory)).then(|| Footprint::of(desc, self.capacity))?
    }

    fn peaks<'a>(
        &self,
        flows: &[Dataflow<'a>],
        lifetimes: &[Vec<Lifetime<'_, 'a>>],
    ) -> Result<Vec<Peak<'a>>> {
        let usages = usage(flows, lifetimes, |tensor| self.footprint(tensor).unwrap_or_default());
        let programs = flows.iter().zip(lifetimes).zip(usages);
        programs.map(|((flow, lifetimes), usage)| self.peak(flow, lifetimes, usage)).collect()
    }

    fn peak<'a>(
        &self,
        flow: &Dataflow<'a>,
        lifetimes: &[Lifetime<'_, 'a>],
        usage: Usage,
    ) -> Result<Peak<'a>> {
        let (peak, index) = usage.peak(|footprint| footprint.bytes);
        let mut live = Vec::new();
        let mut in_calls = peak;
        for lifetime in lifetimes.iter().filter(|lifetime| lifetime.is_live_at(index)) {
            if let Some(footprint) = self.footprint(lifetime) {
                live.push((footprint.bytes, lifetime));
                in_calls = in_calls.saturating_sub(footprint.bytes);
            }
        }
        live.sort_by_key(|&(bytes, _)| Reverse(bytes));
        let listed = live.iter().take(LISTED_TENSORS).map(|&(bytes, lifetime)| LiveTensor {
            id: lifetime.tensor.id,
            bytes,
            ty: TensorType::from(&*lifetime.tensor.desc),
            shard_spec: shard_text(&lifetime.tensor.desc),
            defined_by: lifetime.defined_by,
        });
        let fullest_core = self.capacity.map(|capacity| {
            let (peak, operation) = usage.peak(|footprint| footprint.per_bank);
            CorePeak { peak, capacity: capacity.bytes_per_bank, operation }
        });
        let operation = index.map(|index| &flow.operations[index]);
        let location = operation.map(|operation| operation.step.location()).transpose()?;
        Ok(Peak {
            peak,
            capacity: self.capacity.map(|capacity| capacity.bytes()),
            operation: index,
            name: operation.and_then(|operation| operation.name),
            location: location.filter(|location| !location.is_empty()),
            fullest_core,
            live_tensors: live.len(),
            in_calls,
            tensors: listed.collect(),
            usage,
        })
    }
}
