//! Whether the live tensors of a file's programs fit in its machine's memory.

use std::cell::LazyCell;
use std::sync::Arc;

use foldhash::HashMap;
use ttflat_catalog::{Binary, Kind};
use ttflat_support::{Result, Severity, cancel};
use ttflat_tensor::model::{BufferType, TensorDesc};

use super::footprint::{Capacity, DeviceMemory, Footprint, byte_size};
use super::lifetimes::{Lifetime, Purpose};
use super::tracker::lifetimes;
use super::usage::{Usage, usage};
use crate::model::calls::called_programs;
use crate::model::dataflow::Dataflow;

/// A program whose live tensors do not fit in DRAM or L1.
#[derive(Clone, Debug)]
pub struct CapacityProblem {
    /// The index of the program.
    pub program: usize,
    /// The memory that is too small.
    pub memory: DeviceMemory,
    /// The index of the operation at which memory use peaks, or `None` if the inputs alone reach
    /// the peak.
    pub operation: Option<usize>,
    /// `Error` if the program certainly does not fit. `Warning` if it might still fit, depending on
    /// facts that the file does not record.
    pub severity: Severity,
    /// The message for the user, with the peak usage and the capacity.
    pub message: String,
}

/// Finds the programs that do not fit the machine. `flows` are all the programs of `binary`. A
/// called program is counted in its caller, and is not reported by itself.
///
/// Callers are taken to retain their inputs. A problem is only a warning if the program might still
/// fit. That is so if an unreadable operation may free tensors, or if the machine has further chips
/// over which the caller may spread the inputs in DRAM.
pub fn capacity_problems(binary: &Binary, flows: &[Dataflow<'_>]) -> Result<Vec<CapacityProblem>> {
    let descriptors = descriptors(flows);
    let mut limits = limits(binary)?;
    // If all tensors would fit at once, their lifetimes need not be computed.
    limits.retain(|limit| limit.total(&descriptors) > limit.capacity.bytes_per_bank);
    if limits.is_empty() {
        return Ok(Vec::new());
    }
    let retained = lifetimes(flows, false);
    let freed = LazyCell::new(|| lifetimes(flows, true));
    let has_one_chip = chip_count(binary)? == 1;
    let called = called_programs(flows);
    let is_all_read = flows.iter().all(|flow| flow.unknown_operations() == 0);
    let mut problems = Vec::<CapacityProblem>::new();
    // L1 can have two limits, but each program is reported at most once for each memory. This maps
    // a program and a memory to the index of their report in `problems`.
    let mut places = HashMap::default();
    for limit in limits {
        cancel::check()?;
        let footprints: HashMap<_, _> = descriptors
            .iter()
            .map(|(&address, (desc, _))| (address, limit.footprint(desc)))
            .collect();
        let footprint = |lifetime: &Lifetime<'_>| footprints[&Arc::as_ptr(lifetime.desc)];
        let unless_input = |lifetime: &Lifetime<'_>| match lifetime.purpose {
            Purpose::Input => Footprint::default(),
            _ => footprint(lifetime),
        };
        let all = usage(flows, &retained, footprint);
        let without_inputs = LazyCell::new(|| usage(flows, &retained, unless_input));
        let with_freed_inputs = LazyCell::new(|| usage(flows, &freed, footprint));
        let fits =
            |usage: &Usage| usage.peak(|own| own.per_bank).0 <= limit.capacity.bytes_per_bank;
        for program in (0..flows.len()).filter(|program| !called.contains(program)) {
            if fits(&all[program]) {
                continue;
            }
            let may_spread = limit.memory == DeviceMemory::Dram && !has_one_chip;
            let caveat = if !is_all_read {
                Some("unless an operation that could not be read frees some")
            } else if may_spread && fits(&without_inputs[program]) {
                Some("unless its inputs are spread over several chips")
            } else {
                None
            };
            let severity = if caveat.is_some() { Severity::Warning } else { Severity::Error };
            let (peak, operation) = all[program].peak(|footprint| footprint.per_bank);
            let mut message = limit.describe(peak, caveat);
            if fits(&with_freed_inputs[program]) {
                message += "; that includes inputs that it deallocates, which stay if its caller \
                            retains them";
            }
            let memory = limit.memory;
            let problem = CapacityProblem { program, memory, operation, severity, message };
            let place = *places.entry((program, memory)).or_insert(problems.len());
            match problems.get_mut(place) {
                Some(earlier) if earlier.severity == Severity::Warning && caveat.is_none() => {
                    *earlier = problem;
                }
                Some(_) => {}
                None => problems.push(problem),
            }
        }
    }
    Ok(problems)
}

fn chip_count(binary: &Binary) -> Result<usize> {
    let Some(system) = binary.root()?.child(&["system_desc"])? else { return Ok(0) };
    Ok(system.ints("chip_desc_indices")?.len().max(system.tables("chip_descs")?.len()))
}

/// Descriptors by their address, each with an upper bound on how many lifetimes use it.
type DescriptorCounts<'f> = HashMap<*const TensorDesc, (&'f TensorDesc, u64)>;

/// Collects the descriptors of the tensors that can occupy memory: each program's inputs, plus its
/// operations' results (TTNN) or every buffer that its commands use (TTMetal). Each descriptor is
/// listed once, with the number of times it occurs.
fn descriptors<'f>(flows: &'f [Dataflow<'_>]) -> DescriptorCounts<'f> {
    let mut descriptors = DescriptorCounts::default();
    for flow in flows {
        let is_ttnn = flow.program.is_ttnn();
        let uses = flow.operations.iter().flat_map(|operation| &operation.uses);
        for used in uses.filter(|used| used.is_result || !is_ttnn).chain(&flow.inputs) {
            let desc = &used.tensor.desc;
            descriptors.entry(Arc::as_ptr(desc)).or_insert((desc, 0)).1 += 1;
        }
    }
    descriptors
}

/// The bytes of each core's L1 that a TTNN runtime keeps for itself, beyond those that the system
/// descriptor reserves. This was measured with jax-tt-plugin 0.1.3 on a mock Blackhole. tt-mlir's
/// own default is 64 KiB.
const RUNTIME_RESERVE: u64 = 128 << 10;

/// A limit that live tensors must stay within.
pub(super) struct MemoryLimit {
    pub memory: DeviceMemory,
    pub capacity: Capacity,
    /// Whether [`RUNTIME_RESERVE`] was subtracted from the capacity. Tensors in `L1Small` lie
    /// inside that reserve, so they do not count against such a limit.
    pub is_after_reserve: bool,
}

pub(super) fn limits(binary: &Binary) -> Result<Vec<MemoryLimit>> {
    let mut limits = Vec::new();
    for memory in [DeviceMemory::Dram, DeviceMemory::L1] {
        let Some(capacity) = Capacity::of(binary, memory)? else { continue };
        limits.push(MemoryLimit { memory, capacity, is_after_reserve: false });
        if memory == DeviceMemory::L1
            && binary.kind() == Kind::Ttnn
            && capacity.bytes_per_bank > RUNTIME_RESERVE
        {
            let capacity = Capacity {
                banks: capacity.banks + capacity.spare_banks,
                bytes_per_bank: capacity.bytes_per_bank - RUNTIME_RESERVE,
                ..capacity
            };
            limits.push(MemoryLimit { memory, capacity, is_after_reserve: true });
        }
    }
    Ok(limits)
}

impl MemoryLimit {
    pub fn footprint(&self, desc: &TensorDesc) -> Footprint {
        let is_small = desc.memory.config().is_some_and(|c| c.buffer_type == BufferType::L1Small);
        if DeviceMemory::of(desc) != Some(self.memory) || self.is_after_reserve && is_small {
            return Footprint::default();
        }
        Footprint::of(desc, Some(self.capacity)).unwrap_or_default()
    }

    /// An upper bound on the peak: what the fullest bank would hold if no tensor were freed.
    fn total(&self, descriptors: &DescriptorCounts<'_>) -> u64 {
        let size = |&(desc, count)| self.footprint(desc).per_bank.saturating_mul(count);
        descriptors.values().map(size).fold(0, u64::saturating_add)
    }

    pub fn describe(&self, peak: u64, caveat: Option<&str>) -> String {
        let room = self.capacity.bytes_per_bank;
        format!(
            "it cannot fit in {}{}: live tensors take {} of the fullest {}, which is {:.1}% of \
             the {} that {}",
            self.memory.name(),
            caveat.map(|caveat| format!(", {caveat}")).unwrap_or_default(),
            byte_size(peak),
            if self.memory == DeviceMemory::L1 { "core" } else { "bank" },
            100.0 * peak as f64 / room as f64,
            byte_size(room),
            if self.is_after_reserve { "the runtime leaves of it" } else { "it has" },
        )
    }
}
